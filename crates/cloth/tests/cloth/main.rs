//! The engine by itself, against closed forms. The tests of `kerf-sim` add real bodies and the exact brute force.

mod closed_forms;
mod rig;
mod surgery;
