//! Sawing, held to closed forms, and to Manifold's subtraction of a solid that is built from the stroke alone.

#[expect(dead_code, reason = "fracture's tests use the rest")]
#[path = "../fracture/checks.rs"]
mod checks;
mod job;
mod open_cuts;
mod random_strokes;
mod rims;
#[expect(dead_code, reason = "fracture's tests use the rest")]
#[path = "../fracture/shapes.rs"]
mod shapes;
mod slots;
