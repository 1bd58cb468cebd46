//! The detector against brute force, geometry with known answers, and published ground truth.

mod brute_force;
mod culling;
mod elementary;
mod public_data;
mod restructuring;
mod seeded;
mod world;
