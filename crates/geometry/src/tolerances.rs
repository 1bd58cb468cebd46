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

/// A share of a polygon's size. A flatter ear is a sliver along a straight side, and is clipped only if no other is left.
pub const LEAST_EAR_HEIGHT: f64 = 1e-6;

/// The most hulls in a decomposition. It bounds the time to make them, and to collide two such bodies.
pub const MAX_HULLS: usize = 256;

/// The most shells that are decomposed one by one. Past it, some have to share a hull.
pub const MAX_SEPARATE_PARTS: usize = MAX_HULLS;

/// A share of a part's diagonal: how far from it a hull may reach. A hole of a larger radius stays open.
pub const HULL_REACH: f64 = 0.01;

/// The share of a part's volume that its hulls may add before they are wrapped. With `WRAP_EXCESS`, under 15%.
pub const HULL_EXCESS: f64 = 0.09;

/// Cutting goes on to this share of the two above, which leaves merging some room to undo poor cuts.
pub const OVERCUT: f64 = 0.8;

/// A share of a part's diagonal: points this near to a cutting plane are on it, so that a cut along a face that was
/// rounded in a file leaves no film of it on the other side.
pub const ON_CUT: f64 = 2e-5;

/// The cosine between normals of one flat face: a quarter of a degree.
pub const PARALLEL_COSINE: f64 = 0.999_99;

/// Points lifted off the surface to find cavities. One with 0.2% of the area gets a few.
pub const AIR_PROBES: usize = 2048;

/// How many times the measured reach, or the allowed one if that is more, a hull's true reach may be. It is seldom near.
pub const REACH_SLACK: f64 = 1.25;

/// The most distances measured for one hull's reach. It bounds the time, and is enough to search all of a large hull
/// that fits closely for one small hole.
pub const MAX_REACH_PROBES: usize = 65_536;

/// Vertices of a hull while it is cut and merged. A ball's then has 96% of its volume, and most pieces' over 99%.
pub const ENVELOPE_VERTICES: usize = 192;

/// Samples of a piece's surface that price its cuts. The time goes with the square.
pub const CUT_SAMPLES: usize = 320;

/// Vertices of a piece's surface that join the samples as points that may rise above them.
pub const CUT_VERTICES: usize = 96;

/// Evenly spaced planes tried in each direction. Odd, so that one is in the middle.
pub const CUT_OFFSETS: usize = 23;

/// Flat faces whose planes are tried as cuts.
pub const CUT_FACES: usize = 16;

/// Valleys that each suggest three directions to cut in.
pub const CUT_VALLEYS: usize = 10;

/// What the gain of a cut along a face is multiplied by. Such a cut leaves boxes as boxes, and no step behind.
pub const FACE_CUT_BONUS: f64 = 1.25;

/// The nearest hulls that a new one is offered to merge with. It keeps merging linear where many boxes overlap.
pub const MERGE_NEIGHBOURS: usize = 12;

/// A piece's hull with no more vertices than this is kept exactly: wrapping it would save few edges.
pub const EXACT_VERTICES: usize = 24;

/// A share of a hull's area. A face this broad may be stood on, so wrapping keeps it.
pub const BROAD_FACE: f64 = 0.04;

/// A share of a part's diagonal: how far a wrapped hull may stand out of the planes of the exact one.
pub const WRAP_REACH: f64 = 0.003;

/// The share of its volume that wrapping may add to a hull.
pub const WRAP_EXCESS: f64 = 0.03;

/// The most faces of a wrapped hull. Each brings three edges, and a few edges are spare for faces that rounding bends.
pub const WRAP_FACES: usize = 84;

/// Shares of a mesh's diagonal: how far repair reaches to weld the vertices of a border, in turn while any is left.
/// The first covers rounding, and the last a file written with three or four digits.
pub const WELD_REACHES: [f64; 4] = [1e-6, 1e-5, 1e-4, 1e-3];

/// A share of a mesh's diagonal: how far from a border edge a vertex may be and still be meant to lie on it.
pub const JUNCTION_REACH: f64 = 2e-5;

/// No weld or split reaches further than this share of the edges or the face that it changes, so none is folded.
pub const REACH_PER_EDGE: f64 = 0.25;

/// The share of a mesh's area that may be cut out to untwist it. A surface that needs more is meant to be one-sided.
pub const TWISTED_SHARE: f64 = 0.01;

/// The least share of a connected surface's area that is tested for being a cuff. It bounds the number of tests.
pub const CUFF_SHARE: f64 = 0.02;

/// Faces at which such a test finds the winding number, each in time linear in the surface.
pub const CUFF_SAMPLES: usize = 12;

/// A winding number on a surface that is this far from 0 says which way it faces. A flat sheet has 0, and a solid ½.
pub const CLEAR_WINDING: f64 = 0.1;

/// A share of a hole's diagonal. A rim that is this near to a plane is flat.
pub const RIM_FLATNESS: f64 = 1e-4;

/// Vertices of a rim that gets the patch of least area. That takes cubic time: some tens of milliseconds for this.
pub const MAX_LEAST_AREA_RIM: usize = 256;

/// A triangle whose area is less than this share of the squares on its sides is a sliver, which a patch avoids.
pub const SLIVER_HEIGHT: f64 = 1e-6;

/// An open surface is a sheet if patches over bent rims would add more than this share of its area. Terrain has
/// nearly 1, and half a ball 0.5.
pub const SHEET_PATCH_SHARE: f64 = 0.8;

/// A shell's winding says nothing of its inside once this share of its area is wound against the rest, or both ways.
pub const DISPUTED_SHARE: f64 = 0.2;

/// Points of a shell that must all be within another for it to lie inside. One would do if the two never touched.
pub const NESTING_SAMPLES: usize = 12;

/// Lines along each side of the grid that measures how much a shell overlaps itself.
pub const OVERLAP_RAYS: usize = 48;

/// A shell that overlaps itself by less than this share of its volume is left as it is.
pub const SELF_OVERLAP_SHARE: f64 = 1e-3;

/// A union that removes less than this share of the area has found only parts that touch.
pub const NOTHING_REMOVED: f64 = 1e-7;

/// A share of a union's volume. A separate piece that is smaller, and half made of patches, is their by-product.
pub const CRUMB_SHARE: f64 = 0.01;

/// Pairs of triangles in which a mesh's parts may meet. The exact union of more would take minutes.
pub const MAX_CONTACTS: usize = 500_000;
