//! Kerf.
fn main(){}
