//! The numbers that decide how bodies break. When they break is the engine's: see its `stress` module.

/// In widths of the loaded area: the radius that a contact breaks when it only just passes the strength. It is over
/// half, so the hole lets through what made it.
pub const CRATER_WIDTHS: f32 = 1.2;

/// That radius grows with the fourth root of the stress over the strength, by at most this.
pub const MOST_SPREAD: f32 = 2.0;

/// In masses of what strikes: the most that it breaks loose by that growth. A bullet makes a neat hole, and is not stopped
/// by the weight of the shards.
pub const CARRIED_MASSES: f32 = 4.0;

/// How much further cracks run in a material with a radial pattern.
pub const RADIAL_REACH: f32 = 3.0;

/// How many more pieces it makes.
pub const RADIAL_PIECES: f32 = 2.0;

/// Pieces from a contact: at the strength, more for each doubling of the stress, and at most.
pub const CONTACT_PIECES: [f32; 3] = [12.0, 7.0, 50.0];

/// The same for a shard that breaks again, or any piece with less than this share of the whole body.
pub const SHARD_PIECES: [f32; 3] = [3.0, 1.5, 8.0];
pub const SMALL_SHARE: f32 = 0.5;

/// Of the distance to its farthest point: how far a `[[fracture]]` breaks a wall or an anchored body, unless it says.
pub const WALL_REACH: f32 = 0.45;

/// A wall is this many times as long as it is thick, or more.
pub const WALL_SLENDERNESS: f32 = 6.0;

/// Of the same distance: a contact that reaches further breaks all of a free body.
pub const WHOLE_REACH: f32 = 0.7;

/// The fewest pieces that an explosion makes of a body.
pub const LEAST_BLAST_PIECES: usize = 3;

/// Of the whole body's volume, and in metres: contacts and explosions make no pieces that are smaller on average.
pub const GRIT_SHARE: f32 = 1.0e-3;
pub const GRIT_SIZE: f32 = 0.004;

/// Of the whole body's volume: the same for events and tools. Such a piece is a thousandth of the body across, and much
/// less would be lost in the rounding of its position.
pub const FINEST_SHARE: f32 = 1.0e-9;

/// Strength goes with volume to the power of minus one over this. Rock and glass have 5 to 10.
pub const WEIBULL_MODULUS: f32 = 6.0;

/// Rounds of breaking by contact in one step. A bullet needs one for each pane that it passes in that step, and for
/// every three widths that it digs.
pub const CONTACT_ROUNDS: usize = 16;

/// Of the distance to the farthest shard: within this of a blow, its shards are thrown about equally fast.
pub const PUSH_CORE: f32 = 0.3;

/// A fracture whose cloud of dust would have a radius of fewer cells raises none, so that grit fills no cell.
pub const LEAST_CLOUD_CELLS: f32 = 1.0;

/// Radii a second at which such a cloud starts to spread.
pub const CLOUD_GROWTH: f32 = 3.0;

/// Fractures that a frame lists.
pub const LOGGED_FRACTURES: usize = 64;
