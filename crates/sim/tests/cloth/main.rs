//! Cloth among real bodies, in scenes.

mod bodies;
mod brute_force;
mod crossings;
mod cutting;
mod determinism;
mod hands;
mod rig;
