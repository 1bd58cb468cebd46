//! Solids of known volume are damaged in each way, and repair must give that volume back.

mod check;
mod damage;
mod overlap;
mod refusals;
mod shapes;
