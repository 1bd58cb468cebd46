//! The engine against closed forms and brute force.

mod closed_forms;
mod contact_points;
mod determinism;
mod joints;
mod meshes;
mod queries;
mod rig;
mod sat;
mod sheets;
mod shell_shapes;
mod shells;
mod sleep;
mod stacks;
mod tunnelling;
