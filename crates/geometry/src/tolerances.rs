//! Every tolerance and limit of this crate.

/// A share of a point set's diagonal. Bumps lower than this are noise: it covers a few `f32` roundings, and files
/// written with six decimals. Any smaller, and a rotated box keeps diagonals across its faces.
pub const FLATNESS_PER_SIZE: f64 = 2e-6;

/// A share of a point set's distance from the origin, added to the above, since `f32` is coarser far away.
pub const FLATNESS_PER_DISTANCE: f64 = 3.0 * f32::EPSILON as f64;

/// A share of the diagonal: the least thickness of a hull. A 2 mm plate 10 m across is still left as it is.
pub const THICKNESS_PER_SIZE: f64 = 1e-4;

/// In flatness tolerances: the least thickness far from the origin, so that the sides of a slab are not noise.
pub const THICKNESS_PER_FLATNESS: f64 = 8.0;

/// Vertices that the exact hull may have before it stops taking points, farthest first. It bounds the time for
/// dense input, and leaves six candidates for each vertex that a finished hull can hold.
pub const MAX_EXACT_VERTICES: usize = 1024;

/// The cosine of the widest angle between a triangle and a face that takes it in. Without it, a face could fold
/// round an edge by way of a sliver.
pub const MERGE_COSINE: f64 = 0.9;

/// A product of inertia below this share of its two moments' geometric mean is rounding.
pub const DIAGONAL_INERTIA: f64 = 1e-6;

/// A closed mesh that fills less than this share of its hull is a two-sided sheet, with no usable mass.
pub const LEAST_FILL: f32 = 1e-5;

/// Sides of the mesh of a round shape. A sphere's mesh then has 99.3% of its volume. A multiple of four.
pub const ROUND_SIDES: usize = 48;
