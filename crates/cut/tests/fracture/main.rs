//! Fracture, held to what needs no trust in the cutter: edge counts, volumes, moments, and points tested one by one.

mod checks;
mod patterns;
mod properties;
mod public_meshes;
mod shapes;
