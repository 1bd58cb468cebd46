//! What every lane type can do.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Sub};

/// The most lanes of any level. An array padded to a multiple of this suits them all.
pub const MAX_WIDTH: usize = 16;

/// Four numbers that lie together in memory: the unit that is moved between records and lanes.
pub type Quad = [f32; 4];

/// [`Self::WIDTH`] numbers worked on at once. `f32` itself is the scalar level.
///
/// An operation becomes one instruction only when it is inlined into [`Lanes::enable`]. So a function that is generic
/// over `Lanes` is either `#[inline(always)]` or wraps its body in `enable`.
pub trait Lanes:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// The number of lanes.
    const WIDTH: usize;
    /// One truth value a lane.
    type Mask: Mask;
    /// The widest type of this level that has no more than eight lanes.
    type UpToEight: Lanes;

    /// Calls `body` with this level's instructions switched on. Mark the closure `#[inline(always)]`.
    fn enable<R>(body: impl FnOnce() -> R) -> R;
    /// The same value in every lane.
    fn splat(value: f32) -> Self;
    /// The first `WIDTH` values. Panics if there are fewer.
    fn load(values: &[f32]) -> Self;
    /// Overwrites the first `WIDTH` values. Panics if there are fewer.
    fn store(self, values: &mut [f32]);
    /// Reads a quad for each lane, and returns their first, second, third and fourth numbers.
    fn gather(quad_of_lane: impl Fn(usize) -> Quad) -> [Self; 4];
    /// The inverse of [`Lanes::gather`]: hands each lane's quad to `put`.
    fn scatter(columns: [Self; 4], put: impl FnMut(usize, Quad));

    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// `if self < other { self } else { other }`, also for NaN and signed zeros.
    fn lesser(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`, also for NaN and signed zeros.
    fn greater(self, other: Self) -> Self;
    /// `self < other`.
    fn below(self, other: Self) -> Self::Mask;
    /// `self <= other`.
    fn at_most(self, other: Self) -> Self::Mask;
    /// The inverse of [`Mask::bits`]. It ignores the bits past the last lane.
    fn mask(bits: u32) -> Self::Mask;
    /// `if mask { yes } else { no }`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The least lane, of lanes that hold no NaN. A zero comes back positive, whichever lane it was in.
    fn least(self) -> f32;

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// The lanes, followed by zeros.
    #[inline(always)]
    fn to_array(self) -> [f32; MAX_WIDTH] {
        let mut values = [0.0; MAX_WIDTH];
        self.store(&mut values);
        values
    }
}

/// One truth value a lane.
pub trait Mask: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// Bit `i` is lane `i`.
    fn bits(self) -> u32;

    /// Whether any lane is true.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// The true lanes, lowest first.
    #[inline(always)]
    fn lanes(self) -> SetLanes {
        SetLanes(self.bits())
    }
}

/// The true lanes of a [`Mask`], from its [bits](Mask::bits).
pub struct SetLanes(pub u32);

impl Iterator for SetLanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// Implements binary operators for a wrapper of a register, each by one intrinsic.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($wrapper:ident: $($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl std::ops::$operator for $wrapper {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: this type is reached only after its instructions were detected.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )+};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) use operators;
