//! Every tolerance and limit of this crate. A shape's girth is six times its volume over its area: the side of a cube,
//! the diameter of a ball, and three times the thickness of a plate.

/// Tries at one fracture. A try fails if a cell's corner falls within rounding of the surface, which is less than one
/// in a million, or if too few cells meet the solid.
pub const ATTEMPTS: usize = 6;

/// Of the mean volume of a fracture's loose pieces: a smaller piece is a sliver.
pub const SLIVER_VOLUME: f64 = 0.002;

/// Of the parent's girth, or of the mean piece's size if that is less: a piece with less girth is a sliver.
pub const SLIVER_GIRTH: f64 = 0.04;

/// Of the parent's volume: the most that slivers may turn to dust in one cut, of which splintering takes two. The
/// larger ones are kept.
pub const DUST_SHARE: f64 = 0.0005;

/// The most vertices of a piece's hull. It then holds over nine tenths of a ball, and all of most shards.
pub const HULL_VERTICES: usize = 32;

/// Of a piece's girth: bumps lower than this are left out of its hull.
pub const HULL_SLACK: f64 = 0.004;

/// A shard's own hull is smaller than the shard by this share. Rigid shards with no play between them lock like an arch.
pub const HULL_PLAY: f64 = 0.01;

/// A piece collides as one hull if that adds no more than this share to its volume, or to that of its inherited hulls.
pub const CONVEX_EXCESS: f64 = 0.15;

/// Of a piece's girth: an inherited hull that is left with less is dropped. Its neighbours cover for it.
pub const LEAST_PART_GIRTH: f64 = 0.08;

/// Of a solid's diagonal: parts that are this near each other are stuck together, as those of a compound are.
pub const TOUCHING: f64 = 1e-4;

/// Points that are drawn evenly in the solid for each cell. The cells' sites are chosen among them.
pub const SAMPLES_PER_SITE: usize = 12;

/// Each site is the best spaced of this many. One gives slivers, and many give a honeycomb.
pub const SITE_CANDIDATES: usize = 3;

/// Of the reach of a blow: the distance within which shards are about the same size. They grow beyond it.
pub const CORE_SHARE: f64 = 0.15;

/// How much longer splinters are along the grain than across it.
pub const SPLINTER_LENGTH: f64 = 6.0;

/// Of the reach of a blow: it goes right through a wall that is thinner.
pub const THROUGH_DEPTH: f64 = 0.9;

/// The slope of the cone that the sites of such a hole lie on. Each shard can then slide out past those round it.
pub const HOLE_CONE: f64 = 0.15;

/// The share of their depth in the wall that those sites keep, so that cracks are not all square to it.
pub const HOLE_ROUGHNESS: f64 = 0.05;

/// How long and how many the blocks are that a blow first takes out of wood that it does not break whole.
/// Longer ones would run through the gaps in the fence, to the far end of the solid.
pub const CRATER_SPLINTER_LENGTH: f64 = 2.0;
pub const CRATER_BLOCKS: usize = 6;

/// A solid that fills less of a radial pattern's cells is no pane, and breaks into blocks.
pub const LEAST_WEB_FILL: f64 = 0.15;

/// Of a solid's greatest coordinate: a hair, which is three to five roundings of it. A slot is this much larger all round
/// than its blade, so that it never meets a face, an edge or a vertex exactly.
pub const CLEARANCE: f64 = 3e-7;

/// The most hairs that a slot is widened by on each side, to clear what is already at its width.
pub const CLEARANCE_TRIES: usize = 6;

/// Of a solid's diagonal, and of the kerf: a blade that is within the greater of these of its slot's plane is held in it.
pub const PLANE_PER_SIZE: f64 = 2e-5;
pub const PLANE_PER_KERF: f64 = 0.02;

/// Of a solid's diagonal: how far round its section the area that a blade has swept is kept.
pub const SWEPT_BORDER: f64 = 0.01;

/// In hairs: how far the roundings of many cuts can put a vertex from a straight crease or a flat face.
pub const RIM_SLACK: f64 = 2.0;

/// Two cut faces meet at a crease if the cosine between them is less than this.
pub const CREASE_COSINE: f64 = 0.99;

/// The differences in a UV or a colour, and in a normal, that cannot be seen.
pub const SAME_SHADE: f32 = 1e-4;
pub const SAME_NORMAL: f32 = 0.01;

/// Blades whose cuts in one solid can go on side by side.
pub const REMEMBERED_EDGES: usize = 8;

/// Of the volume: a sweep that changes it by less, and meets no new triangle, has only been through the slot.
pub const LEAST_CHANGE: f64 = 1e-13;

/// Of the volume: an inward shell that holds less may be a film that rounding has turned over.
pub const LEAST_CAVITY: f64 = 1e-7;

/// Of the volume that a solid had when the blade bit, or of a shell's area: a smaller offcut is dust.
pub const SAWN_SLIVER: f64 = 1e-5;

/// Of that volume: a smaller offcut counts as a shard.
pub const OFFCUT_SHARE: f64 = 1e-3;

/// The most vertices of a hull that a slot has cut: those of a cylinder's mesh.
pub const SAWN_HULL_VERTICES: usize = 96;

/// Of the girth of the hull that is cut: bumps lower than this are left out, and so is what has less girth than this.
pub const SAWN_HULL_SLACK: f64 = 5e-4;
pub const LEAST_SAWN_GIRTH: f64 = 2e-3;

/// Round a bend, those two are of this many times the girth of the solid's stoutest hull.
pub const BEND_COARSENESS: f64 = 3.0;

/// In metres: the grid that a section is kept on. Its 62 bits reach far beyond any scene.
pub const SECTION_GRID: f64 = 1e-9;

/// In metres: how thick a shell is to a blade that is worked by hand.
pub const SHELL_SECTION: f64 = 0.001;
