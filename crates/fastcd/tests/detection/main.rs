//! The detector against brute force, geometry with known answers, and published ground truth.

mod brute_force;
mod elementary;
mod public_data;
mod seeded;
mod world;
