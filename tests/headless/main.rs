//! Kerf as its users meet it with no window: the real binary, and the library. One test binary, as each is slow to link.

mod abuse;
mod baking;
mod cloth;
mod collide;
mod commands;
mod concave;
mod crowd;
mod determinism;
mod fluid;
mod fracture;
mod inspect;
mod keeping;
mod library;
mod manual;
mod outputs;
mod replay;
mod sawing;
mod sequences;
mod shells;
mod support;
mod together;
mod tools;
