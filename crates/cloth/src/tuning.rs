//! The engine's numbers, each with its unit and its reason. A *cell* is the side of a square of two mean triangles.

/// A cloth's thickness in cells, unless it is given, and at most. Neighbours in a flat sheet are 0.7 cells apart.
pub const THICKNESS: f32 = 0.2;
pub const MOST_THICKNESS: f32 = 0.5;

/// In metres: a coarse cloth is no thicker than this unless it is asked to be, or it would be seen to hover.
pub const USUAL_THICKNESS: f32 = 0.005;

/// The most sub-steps in a second. Past it, a cloth is softer than it was asked to be, and no slower.
pub const MOST_SUBSTEP_RATE: f32 = 12_000.0;

/// Contacts are measured afresh at least this many times a second.
pub const ROUND_RATE: f32 = 240.0;

/// In cells: how far a body may move against a cloth between two searches for contacts.
pub const PASS_TRAVEL: f32 = 3.0;

/// The most such searches in a step. A body that is faster still is caught by the continuous test alone.
pub const MOST_PASSES: usize = 8;

/// How much more easily threads shorten than stretch. Real ones buckle between the vertices.
pub const BUCKLING: f32 = 10.0;

/// A loaded thread goes on to stretch by this share more, over about this many seconds. That lag is what brings a load
/// on a cloth to rest: a dashpot as stiff would need many more sub-steps.
pub const CREEP: f32 = 0.4;
pub const CREEP_TIME: f32 = 0.06;

/// The cosine between warp and weft at which they jam, and resist skewing as they do stretching.
pub const SHEAR_LOCK: f32 = 0.5;

/// In tearing strains: where a thread's pull stops growing. It is about to break, and must not stop a bullet first.
pub const YIELD: f32 = 1.15;

/// In 1/s: the damping of wrinkles that are a cell wide. It falls with the fourth power of their width.
pub const WRINKLE_DAMPING: f32 = 20.0;

/// A hinge that is bent by less than this many radians at rest is flat, but for rounding.
pub const FLAT: f32 = 1e-3;

/// In kg/m³.
pub const AIR_DENSITY: f32 = 1.2;

/// The drag along a cloth, as a share of that across it.
pub const SKIN_DRAG: f32 = 0.02;

/// In metres: the size of the eddies in the wind.
pub const EDDY_SIZE: f32 = 1.0;

/// In thicknesses: a pair that is nearer than this has a contact, even if it is not closing.
pub const CONTACT_REACH: f32 = 1.4;

/// In thicknesses: how near a vertex comes to the rim of a face that it is not over. It is under 1, so that cloth
/// slides from one face to the next without a bump.
pub const RIM: f32 = 0.7;

/// In thicknesses: what is kept between parts that are neighbours in the weave, as the lips of a cut are.
pub const LIP_GAP: f32 = 0.1;

/// In seconds: the time in which repulsion would restore the thickness at its first speed.
pub const REPULSION_TIME: f32 = 0.016;

/// A contact moves no vertex by more than this many times its own depth.
pub const LONGEST_LEVER: f32 = 2.0;

/// Two contacts squeeze a vertex if the cosine between their normals is below this.
pub const SQUEEZE: f32 = -0.5;

/// Sweeps over such contacts in each sub-step.
pub const SQUEEZE_SWEEPS: usize = 4;

/// In thicknesses: a pair that closes to less than this has collided, so that rounding never decides a side.
pub const LEAST_GAP: f32 = 0.025;

/// In thicknesses: the gap that an impulse leaves.
pub const IMPACT_GAP: f32 = 0.25;

/// In thicknesses: how far each lip of a new tear or cut draws back. It is less than the least gap.
pub const CRACK: f32 = 0.005;

/// Directions that are tried for that, until the lips are clear of each other.
pub const CRACK_ATTEMPTS: usize = 48;

/// Of the greatest coordinate: points that are nearer than this cannot be told apart.
pub const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// Searches for impacts that are answered with impulses, before what still collides is made rigid.
pub const IMPULSE_SEARCHES: usize = 6;

/// Sweeps over the impacts that are known, after each such search.
pub const IMPULSE_SWEEPS: usize = 8;

/// Searches after which all the cloth is made one zone. Each merges zones, so they would end, but maybe not soon.
pub const MOST_SEARCHES: usize = 64;

/// In radians: the most that a zone turns in a pass. Its vertices go straight, so turning swells it.
pub const ZONE_TURN: f32 = 0.3;

/// In m/s: how fast a vertex is drawn back to what it is tied to.
pub const TIE_SPEED: f32 = 2.0;

/// In m/s: how fast a grab follows its hand.
pub const GRAB_SPEED: f32 = 10.0;

/// The strain that a grab can put on a cell's width of cloth at each vertex that it holds, if the cloth cannot tear.
pub const GRAB_STRAIN: f32 = 0.3;

/// In m/s: a push that changes no speed of a body by more than this does not keep it awake.
pub const GENTLE_PUSH: f32 = 0.01;

/// Of an edge: a cut that passes this near to a vertex goes through it, and leaves no sliver.
pub const SNAP: f32 = 0.2;

/// Of a mean triangle's area: a cut makes none that is smaller, so that a blade cannot grind cloth ever finer.
pub const SMALLEST_CUT: f32 = 0.06;

/// In metres and m/s: cloth that goes further from the origin or faster, or stops being finite, is stopped where it was.
pub const FARTHEST: f32 = 1e7;
pub const FASTEST: f32 = 2e4;
