//! SIMD lanes chosen at run time. Internal to Kerf: this crate has no stable interface.
//!
//! A kernel is written once, generic over [`Lanes`], and [`Simd::run`] calls it with the widest type that was asked for.
//! Every operation is exactly rounded and acts on each lane alone, with no fused multiply-add and no approximate
//! reciprocal, so a lane holds the same bits at every level.
//!
//! The lane types are private. Generic code can meet one only through [`Simd::run`], which has checked the processor,
//! and that is what makes their operations safe to call.

mod cache;
mod lanes;
mod level;
#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod shares;
mod threads;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use cache::prefetch;
pub use lanes::{Lanes, MAX_WIDTH, Mask, Quad, SetLanes};
pub use level::{Kernel, Simd, SimdError};
pub use shares::{in_shares, in_shares_with, on_threads, share_of, thread_count};
pub use threads::with_threads_awake;
pub use vector::{Rotations, Vectors};
