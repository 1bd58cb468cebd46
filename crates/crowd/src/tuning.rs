//! Every tolerance, limit and calibrated number of the engine. People are all about one size, so lengths are in metres.

// The ground.

/// In m: the side of a cell. Half its diagonal must stay under `WALL_CLEARANCE`, so that the centre of a person's cell
/// is on their side of every wall.
pub const CELL: f32 = 0.25;

/// In m: the highest step. It covers two risers, which a cell on a steep stair can span.
pub const STEP_HEIGHT: f32 = 0.4;

/// In m: rubble lower than this is stepped over. Less, and every shard closes a route.
pub const RUBBLE_HEIGHT: f32 = 0.2;

/// In m: the room that a person needs above the floor.
pub const HEADROOM: f32 = 1.8;

/// The cosine (40°) of the steepest floor. Its rise across a cell's diagonal must stay under `STEP_HEIGHT`.
pub const FLOOR_COSINE: f32 = 0.766;

/// In m: a floor that stops this near its cell's side has no ledge there, so that a saw's kerf is no obstacle.
pub const CRACK: f32 = 0.04;

/// In m: a corner of an outline that stands out by less is dropped, so that fine meshes give few walls.
pub const OUTLINE_SLACK: f32 = 0.004;

/// In m: lengths that differ by less are equal. It is what `f32` resolves at `FARTHEST`.
pub const SLOP: f32 = 5.0e-4;

/// In m: how far from the origin a crowd may be.
pub const FARTHEST: f32 = 4000.0;

/// In m: how far beyond every start and goal the ground is surveyed, and so the widest detour.
pub const SURVEY_MARGIN: f32 = 40.0;

/// The work of surveying in one step, in flat tiles. More, and a collapse shows as a slow frame.
pub const SURVEY_BUDGET: usize = 256;

/// In flat tiles: what it costs to survey one with detail in it.
pub const DETAILED_TILE_COST: usize = 32;

/// In m: how far above a region a floor may be and still be in it, for regions drawn at the height of a slab's centre.
pub const REGION_SLACK: f32 = 0.25;

/// Speed is divided by 1 + this × grade². It gives 0.75 m/s on an ordinary stair.
pub const CLIMB_EFFORT: f32 = 1.5;

// Routes.

/// In m: routes keep this far from walls where there is room. Walls are known no farther from a person.
pub const WALL_BERTH: f32 = 0.5;

/// How much dearer a metre is at `WALL_CLEARANCE` than in the open. More, and a corridor's sides go unused.
pub const WALL_COST: f32 = 0.1;

/// The cells that each route being renewed settles in a step, or one for every two people if that is more.
pub const MARCH_BUDGET: usize = 6000;

/// How many routes are renewed at once. It is not the thread count, which must not reach the results.
pub const MARCHES_AT_ONCE: usize = 2;

// Bodies.

/// In m: the height of a person of size 1.
pub const STATURE: f32 = 1.75;

/// In kg: the mass of a person of size 1.
pub const MASS: f32 = 72.0;

/// Sizes are within this share of 1.
pub const SIZE_SPREAD: f32 = 0.08;

/// In m: the least distance between two people's centres.
pub const SHOULDERS: f32 = 0.4;

/// In m: the same for two who have turned sideways to get past each other.
pub const CHEST: f32 = 0.26;

/// In m: the least distance from a person's centre to a wall or a ledge.
pub const WALL_CLEARANCE: f32 = 0.18;

/// In m/s: the fastest that anyone may be asked to go. In `LONGEST_STEP` it must cover less than a cell.
pub const TOP_SPEED: f32 = 6.0;

/// In s: a longer step is divided.
pub const LONGEST_STEP: f32 = 1.0 / 29.0;

/// In s: a longer step is refused, since its parts would take without bound.
pub const LONGEST_CALL: f32 = 10.0;

/// The most people in a world, which keeps a mistyped count from taking all the memory.
pub const MOST_PEOPLE: usize = 2_000_000;

// Steering. These and `WALL_COST` were calibrated together, on corridor speeds and door flows.

/// In s: how long a person keeps behind the one ahead. It sets the flow through doors.
pub const TIME_GAP: f32 = 0.83;

/// In m: the gap that someone in contact seems to leave, when they take half of the lane. More, and jams creep.
pub const BRUSH_GAP: f32 = 0.04;

/// How hard someone in contact turns a person aside, where the pull of their goal is 1.
pub const REPULSION: f32 = 3.0;

/// In m: the gap at which that has fallen to nothing.
pub const REPULSION_RANGE: f32 = 0.5;

/// The share of the repulsion that is felt by the one who is nearer their goal. Less, and jams churn.
pub const RIGHT_OF_WAY: f32 = 0.83;

/// In m of route: the lead that gives the right of way in full. Less, and two abreast trade it back and forth.
pub const CLEAR_LEAD: f32 = 0.15;

/// How hard a wall in contact turns a person aside. More, and a narrow passage is walked in single file.
pub const WALL_REPULSION: f32 = 0.3;

/// In m: the radius of the circle in which a walker notices others.
pub const SIGHT: f32 = 1.9;

/// In m: how far ahead of them its centre is. What is left behind must cover `SHOULDERS` and `REPULSION_RANGE`.
pub const SIGHT_LEAD: f32 = 1.0;

/// In s: how soon a meeting must be for a person to step aside.
pub const FORESIGHT: f32 = 3.0;

/// In m: the distance between centres at which people like to pass.
pub const PASSING_DISTANCE: f32 = 0.65;

/// How hard a meeting head on turns a person aside.
pub const SIDESTEP: f32 = 0.8;

/// Of `SIDESTEP`: how hard a person moves out from behind a fellow. Without it, files leave a corridor's width unused.
pub const STAGGER: f32 = 0.45;

/// In m: the distance at which that has fallen to nothing.
pub const STAGGER_RANGE: f32 = 2.5;

/// In m: how much a person favours passing on the right, which settles a meeting exactly head on.
pub const KEEP_RIGHT: f32 = 0.04;

/// In s: how long a change of course takes. Less, and people in a jam tremble; more, and they overshoot corners.
pub const TURN_TIME: f32 = 0.2;

/// A course weaker than this, where the pull of the goal is 1, slows a person, who would otherwise dart to and fro.
pub const FIRM_COURSE: f32 = 0.9;

/// In m/s²: how fast a walker gathers speed. A runner has more in proportion.
pub const ACCELERATION: f32 = 3.0;

/// In s: how long the body takes to follow a small change of direction, so that a jostle does not show as a twitch.
pub const FACING_TIME: f32 = 0.15;

/// In rad/s: how fast the body turns to face its way.
pub const TURN_RATE: f32 = 5.0;

/// In m/s: under about this speed a person faces where they want to go, and not where they shuffle.
pub const SHUFFLE_SPEED: f32 = 0.35;

/// In m/s: how fast someone who is standing gets out of the way, of people or of solids.
pub const YIELD_SPEED: f32 = 0.8;

/// In m/s: someone slower, whom nothing pushes, has stopped.
pub const REST_SPEED: f32 = 0.02;

/// Of a move's length: how far rounding may leave it pointing into what it slides along.
pub const SLIDE_ERROR: f32 = 1.0e-5;

/// In m: the cell in which people are sorted. Smaller, and there are more rows to look through; larger, more people.
pub const NEIGHBOUR_CELL: f32 = 1.0;

/// In m: the gap that two who are standing leave between them.
pub const STANDING_GAP: f32 = 0.12;

/// In m/s: slower progress counts as being held up.
pub const STALL_SPEED: f32 = 0.15;

/// In s: how long a person is held up before they have turned fully sideways.
pub const PATIENCE: f32 = 3.0;

/// In s: how long the drawn feet take to follow a step in the floor.
pub const RISE_TIME: f32 = 0.08;

/// In cells: how far someone who is caught inside a solid looks for open ground.
pub const ESCAPE_CELLS: i32 = 10;

/// In cells: how far someone who has no route looks for a straight way to one.
pub const NOOK_CELLS: i32 = 6;

// Behaviour.

/// In m: a person is at a point when this near.
pub const NEAR_ENOUGH: f32 = 0.15;

/// In s: people slow down as if to reach a point in this time.
pub const BRAKING_TIME: f32 = 0.6;

/// In people a m²: a goal that holds this many is full, and those who come later stop at the edge of the gathering.
pub const FULL_DENSITY: f32 = 1.5;

/// In s: how long someone is held up by a gathering before they join it, if the goal is full and if it is not.
pub const JOINING_TIMES: [f32; 2] = [0.5, 8.0];

/// In m: the shortest and the longest stroll of a wanderer.
pub const STROLL: [f32; 2] = [1.5, 10.0];

/// In s: the shortest and the longest pause between strolls.
pub const PAUSE: [f32; 2] = [0.5, 4.0];

/// In s: how long someone is held up before they give up a stroll, or start to squeeze out of the front of a jam.
pub const SHORT_PATIENCE: f32 = 1.0;

/// In s: how long someone is held up in a queue before they leave it to join again.
pub const QUEUEING_PATIENCE: f32 = 6.0;

/// In m: how far from the point that people are sent to they look for room to stand.
pub const SENDING_REACH: f32 = 2.0;

/// In s: how often someone who flees, or walks with a leader, looks about again. Looking is dear.
pub const GLANCE_TIME: f32 = 0.4;

/// In m: the distance between companions who walk abreast.
pub const COMPANION_SPACING: f32 = 0.8;

/// In m: the distance between their rows. Less, and the time gap holds back the second.
pub const COMPANION_ROW: f32 = 1.3;

/// In m: a companion this far from their place changes speed and course by the most.
pub const COMPANION_SLACK: f32 = 1.5;

/// The cosine (45°) beyond which a companion's route has parted from the leader's.
pub const COMPANION_AGREEMENT: f32 = 0.7;

/// In m: companions farther apart have lost each other, and go on alone.
pub const COMPANION_RANGE: f32 = 10.0;

/// The shares of their speed between which companions wait and hurry. The first is not 0, so that none waits for ever.
pub const COMPANION_PACE: [f32; 2] = [0.55, 1.3];

/// In m: the distance between people in a queue.
pub const QUEUE_SPACING: f32 = 0.7;

/// In m of route: how near the end of a queue a person joins it, or waits if it is full.
pub const QUEUE_REACH: f32 = 1.0;

/// Darts thrown for each person's starting place, before the crowd is set out in rows instead.
pub const PLACING_TRIES: usize = 200;

/// Of the side of each person's share of the start: how far apart they are put. Darts stop fitting at 0.83.
pub const PLACING_SPACING: f32 = 0.7;

/// How much closer each try at rows is than the last.
pub const PLACING_SHRINK: f32 = 0.97;

/// In m: people are numbered in squares of this side, so that neighbours are near in memory too.
pub const PLACING_BAND: f32 = 8.0;

// Danger.

/// How much faster than they walk people flee.
pub const FLIGHT_PACE: f32 = 2.6;

/// The cosine (75°) of the widest angle between the way from a danger and a route that serves to escape it.
pub const ESCAPE_COSINE: f32 = 0.26;

/// In s: how long people stay away from a danger after the last sign of it.
pub const FRIGHT_TIME: f32 = 5.0;

/// In m: how far beyond a danger's radius people run before they stop.
pub const SAFE_MARGIN: f32 = 2.0;

/// In m: how far ahead someone who flees looks for a clear way.
pub const FLIGHT_SIGHT: f32 = 4.0;

/// In m/s: a body that comes down faster is falling debris. It has then dropped by 0.2 m.
pub const FALLING_SPEED: f32 = 2.0;

/// In kg: lighter debris frightens nobody.
pub const FRIGHTENING_MASS: f32 = 5.0;

/// In m: how far beyond its own size falling debris frightens.
pub const DEBRIS_BERTH: f32 = 2.0;

/// In m/s: a hit that changes a person's velocity by more knocks them down.
pub const KNOCKDOWN_SPEED: f32 = 1.2;

/// In m/s: a landing that is faster knocks a person down. It is a drop of 1.3 m.
pub const HARD_LANDING: f32 = 5.0;

/// In m: how near a moving body people start to give way to it.
pub const BODY_BERTH: f32 = 0.15;

/// The most poses at which a body's move is tested, a person's radius apart. It covers 750 m/s at 60 Hz.
pub const SWEEP_SAMPLES: usize = 64;

/// In m: someone who has fallen this far below every solid is gone.
pub const ABYSS: f32 = 50.0;

/// The most cells of a flow map, which keeps a mistyped cell size from taking all the memory.
pub const MOST_MAP_CELLS: usize = 1 << 24;

/// Over all routes. Each has a sign of 8 bytes for every node of the ground, so this is a gigabyte.
pub const MOST_SIGNS: usize = 1 << 27;

/// In metres: how far from a given place, in plan, open ground is looked for.
pub const SETTING_DOWN_REACH: f32 = 3.0;
