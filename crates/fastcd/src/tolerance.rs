//! The crate's tolerances. Each is a share of the features' own size, so none has a unit.

/// Features this near count as touching in the continuous test. It must stay far above the rounding of `f64`, which is
/// what keeps the test from missing; raising it brings more false alarms.
pub const TOUCH: f64 = 1e-10;

/// The continuous test gives up and reports an impact after this many advances. Only features that graze each other
/// within one plane need more than a few.
pub const MOST_ADVANCES: usize = 4096;

/// Bounds the rounding of a triple product of differences, as a share of the product of their largest components and
/// in units of the type's epsilon: six terms, each rounded fewer than 32 times by half an epsilon.
pub const TRIPLE_ROUNDING: f32 = 96.0;

/// Bounds the rounding of a dot product with a sum of differences in `f32`, as a share of the product of the
/// direction's summed components and the differences' largest.
pub const DOT_ROUNDING: f32 = 16.0 * f32::EPSILON;

/// Bounds the rounding of a point's height over a plane in `f64`, as a share of its terms' magnitudes: each is rounded
/// eight times by half an epsilon, and this is twice that.
pub const SIDE_ROUNDING: f64 = 8.0 * f64::EPSILON;

/// Boxes in a proximity query grow by this share of the thickness: half each, and a little for the distance's rounding.
pub const BOX_SHARE_OF_THICKNESS: f32 = 0.501;

/// In radians: the widest cone that culls. What it lacks of a right angle covers the rounding of normals and angles.
pub const WIDEST_CONE: f32 = std::f32::consts::FRAC_PI_2 - 0.01;

/// A triangle with a smaller sine at its first corner has a normal that `f32` cannot find to within the slack above.
pub const THINNEST_SINE: f32 = 1e-3;

/// The edges of a contour must stay this share of its size apart, which covers the rounding of their projection.
pub const CONTOUR_CLEARANCE: f32 = 32.0 * f32::EPSILON;
