//! Every tolerance and limit of the engine. Lengths are fractions of a shape's size, so that a 1 cm cube and a 4 m
//! boulder are treated alike. "Radius" is the distance from a shape's centre to its farthest point.

/// Of the smaller radius: the gap within which a pair has contact points even if it is not closing. Less, and a
/// jostled stack loses contacts that it needs within the step; more, and the solver carries idle points.
pub const CONTACT_MARGIN: f32 = 0.02;

/// Of the smaller radius: how far a pair may drift before its manifold is rebuilt. Must stay below `CONTACT_MARGIN`,
/// or a point that was left out could touch.
pub const REUSE_DRIFT: f32 = 0.01;

/// Of the smaller radius: lengths that differ by less count as equal, so that a resting pair keeps its features.
pub const SLOP: f32 = 2.0e-4;

/// Of the smaller radius: contact points closer than this become one.
pub const MERGE_DISTANCE: f32 = 2.0e-3;

/// Of the thinner half-thickness: a pair of hulls that moves further in a step is swept to where it first touches.
pub const SHORT_TRAVEL: f32 = 0.05;

/// The most advances of one sweep. Flat features need two or three; a ball grazing an edge halves its distance each time.
pub const SWEEP_ITERATIONS: usize = 20;

/// The cosine (3.6°) within which a contact normal counts as a face's, and gets that face's several points.
pub const FACE_ALIGNMENT: f32 = 0.998;

/// The sine (2.9°) within which two segments count as parallel, or a normal as square to a cylinder's axis.
pub const PARALLEL_SINE: f32 = 0.05;

/// The cosine (2.6°) within which the contacts of several triangles or parts share a manifold.
pub const SHARED_NORMAL: f32 = 0.999;

/// The cosine (26°) within which a new manifold starts from an old one's impulses.
pub const SAME_CONTACT: f32 = 0.9;

/// Of the smaller radius: a pair whose turning moves it further in a step starts cold. Old impulses would land on
/// other features, and add energy.
pub const WARM_SWING: f32 = 0.25;

/// The most manifolds between two bodies. The deepest are kept. Each takes a solver colour from both bodies.
pub const MAX_MANIFOLDS: usize = 16;

/// The sine by which a neighbouring triangle must rise past a contact's plane for the edge to count as an inner one.
pub const INNER_EDGE_SINE: f32 = 1.0e-3;

/// Of the way to a triangle's middle: how far a point on its edge is moved, so that a ray to it meets no neighbour there.
pub const CLEAR_OF_EDGES: f32 = 0.01;

/// Of a ray's length: hits that are closer are one crossing, through a shared edge or a doubled face.
pub const SAME_CROSSING: f32 = 1.0e-4;

/// Of the half-thickness: the overlap with a triangle past which a piece has gone into it, and is not just brushing it.
pub const PIERCING_DEPTH: f32 = 0.5;

/// Of a shell's radius: how far from its surface things touch it. Two sheets need a gap for the contact's spring to work in.
pub const SKIN: f32 = 0.01;

/// In metres: the most that this skin is. A spring gives by the same length whatever the size of what it carries.
pub const MAX_SKIN: f32 = 0.001;

/// In skins: the half-thickness that a shell's contacts count it as having, which puts `SOFT_DEPTH` at a quarter of a skin.
/// At one skin, the preload keeps a heavy load on a stack of sheets rocking.
pub const SKINS_AS_THICKNESS: f32 = 6.0;

/// In skins: how far a pair with a shell may drift before its manifold is rebuilt, where that is less than `REUSE_DRIFT`.
pub const REUSE_SKINS: f32 = 2.0;

/// Of a round shape's own radius: how far inside it the triangles of its mesh may lie.
pub const OUTLINE_GAP: f32 = 0.005;

/// The sine within which two triangles are in one plane, so that the edge between them is never tested.
pub const FLAT_SINE: f32 = 1.0e-4;

/// The cosine (45°) within which two triangles meet in a gentle bend, which can push to one side only.
pub const GENTLE_COSINE: f32 = 0.7;

/// Of the distance at which two sheets touch: lengths that differ by less count as equal.
pub const SHEET_SLOP: f32 = 0.02;

/// The sine by which a neighbour may rise past an edge that pushes another. Less, and crossed sheets rock on each other;
/// more, and they bump over gentle ridges.
pub const EDGE_RISE: f32 = 0.05;

/// The same for a vertex that pushes a face. A rolling shell needs the vertices that are about to come down.
pub const VERTEX_RISE: f32 = 0.5;

/// The most advances of one edge towards another.
pub const EDGE_ADVANCES: usize = 8;

/// Of the smaller radius: how far two meshes move past each other in one search. The pairs of triangles that a search
/// tests go with its square.
pub const STRETCH_TRAVEL: f32 = 0.2;

/// The same, in sides of the coarser mesh's triangles, where that is less.
pub const STRETCH_SIDES: f32 = 1.5;

/// Of the smaller radius: the most overlap that sheets which start out crossed are pushed apart by.
pub const UNTANGLING_DEPTH: f32 = 0.1;

/// The most normals between a shell and another body. The rest of `MAX_MANIFOLDS` is for points that are further off.
pub const SHELL_NORMALS: usize = 12;

/// In skins above the deepest point: where a shell's points of one normal are parted into manifolds. The four widest
/// of them all would miss those that bear the load.
pub const SHELL_TIERS: [f32; 3] = [0.25, 1.5, 8.0];

/// Of two sheets' skins: the distance at which the guard parts them, when a contact has not.
pub const CLEARANCE: f32 = 0.2;

/// The most shifts that the guard tries on two sheets, before it takes their step back.
pub const CLEARING_SHIFTS: usize = 4;

/// The most times that the guard parts one pair in a step, before it puts the two back as they lay to each other.
pub const SHELL_TRIES: usize = 5;

/// The share of their relative motion that such bodies lose.
pub const ZONE_DAMPING: f32 = 0.5;

/// The sides of the prism that finds a cylinder's contacts on its caps and rims.
pub const PRISM_SIDES: usize = 32;

/// Of the sub-step rate: the frequency of the spring that a contact between two dynamic bodies acts as. A stiffer one
/// sinks less, but damps less too: at 0.25 a large pyramid keeps ringing.
pub const CONTACT_FREQUENCY: f32 = 0.14;

/// How much stiffer that spring is against rocking, and against pressing past `SOFT_DEPTH`. Without it twenty cubes
/// buckle like a soft column; past about 3.4, neighbours in a stack rock against each other.
pub const STIFFENING: f32 = 3.0;

/// Of the thinner half-thickness: how far a contact is pressed before it stiffens and gains preload, so that a thin or
/// light body can bear a heavy load.
pub const SOFT_DEPTH: f32 = 0.04;

/// The share of its depth past `SOFT_DEPTH` that a contact adds to its spring's preload in each step. The preload lifts
/// a steady load back to that depth. It must change slowly beside the swing of what it carries, or it feeds that swing.
pub const PRELOAD_RATE: f32 = 0.2;

/// In metres: about where a contact pushes at `MAX_PUSH_SPEED`. More preload would only take longer to die away.
pub const MAX_PRELOAD: f32 = 0.3;

/// Sweeps over a manifold's points in each pass. One would set a box that lands flat spinning.
pub const MANIFOLD_SWEEPS: usize = 4;

/// The same in a bounce, which has no later pass to put it right.
pub const BOUNCE_SWEEPS: usize = 8;

/// The damping ratio of that spring. It is overdamped so that overlap is removed without a bounce.
pub const CONTACT_DAMPING: f32 = 10.0;

/// How much stiffer a contact with an immovable body is, so that a load cannot press anything into the ground.
pub const IMMOVABLE_STIFFENING: f32 = 2.0;

/// In m/s: the fastest that overlapping bodies are pushed apart.
pub const MAX_PUSH_SPEED: f32 = 3.0;

/// Of the sub-step rate: the frequency of a joint's spring. At 0.5 a swinging chain gains energy.
pub const JOINT_FREQUENCY: f32 = 0.25;

/// The damping ratio of a joint's spring.
pub const JOINT_DAMPING: f32 = 2.0;

/// The least inertia of a jointed body, in units of force × arm × sub-step². A quarter is the edge of stability.
pub const BRACING: f32 = 2.0;

/// In Hz: the critically damped spring by which a hand pulls.
pub const GRIP_FREQUENCY: f32 = 8.0;

/// Of the held body's radius: the most that the spring stretches, beyond what its damping takes up. That bounds how
/// hard a hand can press or jerk a body, but not how fast it can carry one.
pub const GRIP_REACH: f32 = 0.25;

/// In metres: the least such stretch, at which the spring pulls with five times a body's weight on Earth.
pub const GRIP_LEAST_REACH: f32 = 0.02;

/// In 1/s: how fast a held body's spin dies away, so that it does not whirl about the held point.
pub const GRIP_SPIN_DAMPING: f32 = 8.0;

/// In steps of free fall: a slower impact does not bounce, or a resting body would chatter.
pub const BOUNCE_THRESHOLD_STEPS: f32 = 2.0;

/// In m/s: the same threshold where there is no gravity.
pub const BOUNCE_THRESHOLD_SPEED: f32 = 0.01;

/// In seconds: the least and the most time that a body must stay still for its island to fall asleep.
pub const SLEEP_TIME: [f32; 2] = [0.5, 10.0];

/// Between those, that time in units of √(radius / gravity). A large body, or one in weak gravity, is slow to start moving.
pub const SLEEP_FALLS: f32 = 1.5;

/// In metres, for a radius of 1 m: how far a body may wander in that time and count as still. Unlike a speed, it
/// ignores jitter. It goes with the square root of the radius, as the speeds of a toppling body do.
pub const SLEEP_DRIFT: f32 = 0.004;

/// In m/s: an island that nothing holds up sleeps only below this speed, since nothing would ever stop it.
pub const FLOATING_SLEEP_SPEED: f32 = 1.0e-6;

/// Of the radius: the room that a body's box has to move in before the broad phase looks at it again.
pub const BOUNDS_PADDING: f32 = 0.1;

/// In steps: how far ahead along its velocity that box reaches.
pub const BOUNDS_LOOKAHEAD: f32 = 3.0;

/// The broad phase rebuilds its hierarchy after this many moves for each body.
pub const MOVES_PER_REBUILD: usize = 4;

/// Of the half-thickness: a body that the solver moves further in a step, or that overlaps another by more, is checked
/// for having passed into it.
pub const GUARDED_TRAVEL: f32 = 0.5;

/// In radians: the most that a curved path or a tumble turns in one straight piece.
pub const TURN_PER_PIECE: f32 = 0.25;

/// The most such pieces in a step.
pub const MAX_PIECES: usize = 32;

/// An impact breaks a zone when it brings this share of the strength as energy for each cubic metre. It is far more than
/// a brittle material's elastic strain, since most of a blow goes into crushing and ringing. A stone block then breaks
/// when it falls 6 m, and a brick 2 m.
pub const BREAKING_STRAIN: f32 = 0.02;

/// In steps: how far ahead an impact is judged. One that is missed by a hair would be stopped whole by the solve.
pub const IMPACT_LOOKAHEAD: f32 = 1.25;

/// The steps in which a bullet reaches and crosses the shards that it has made.
pub const BULLET_STEPS: u8 = 3;

/// The cosine (11°) within which a normal counts as one of a body's axes. A hair of tilt would make a wall far thicker.
pub const SQUARE_ON: f32 = 0.98;

/// In widths of what strikes: how deep it loads a large body.
pub const ZONE_WIDTHS: f32 = 3.0;

/// Both bodies of a contact break if the stronger bears no more than this times what the weaker does.
pub const EQUAL_STRENGTH: f32 = 1.2;

/// A kinematic body has no limit to its force, so it breaks an anchored one. This is the stress over the strength.
pub const RAM_OVERLOAD: f32 = 4.0;

/// In m/s: the least speed at which it does, so that one that slides along a wall leaves it alone.
pub const RAM_SPEED: f32 = 0.01;

/// Of the smaller radius: new pieces that overlap by more are interlocked, and not just touching.
pub const INTERLOCK_DEPTH: f32 = 1.0e-3;

/// Of the distance from the origin: what rounding can add to that overlap.
pub const POSITION_ROUNDING: f32 = 8.0 * f32::EPSILON;

/// Of the thinner shard's girth: the arm over which rubble resists rolling. It stands for the roughness of a broken face.
pub const ROUGHNESS: f32 = 0.04;

/// The most that the loads on a shard add up to, in its own weights, before it is lent mass.
pub const BEARABLE_WEIGHTS: f32 = 30.0;

/// Of the mass of the heaviest body that presses on it: the most that it may then have.
pub const LENT_SHARE: f32 = 1.0 / 3.0;

/// The share of the way to that mass that it goes in a step, up and down. A mass that followed a rocking load would feed it.
pub const HEFT_RATES: [f32; 2] = [0.1, 0.01];

/// In steps of free fall: a faster shard is not pinned.
pub const PINNED_FALL_STEPS: f32 = 6.0;

/// In metres, for a radius of 1 m: a shard whose centre wanders less is only fidgeting. It scales as `SLEEP_DRIFT` does.
pub const FIDGET_DRIFT: f32 = 0.03;

/// In seconds of that: when it starts to be damped, and when it counts as being at rest.
pub const FIDGET_TIME: [f32; 2] = [0.75, 2.0];

/// In 1/s: that damping.
pub const FIDGET_DAMPING: f32 = 20.0;

/// Of the radius: how far sawing may move a centre of mass before the body's frame follows it.
pub const STALE_CENTER: f32 = 1.0e-3;

/// In m, m/s and rad/s: a body past this is set aside as non-finite, before its squares overflow into its neighbours.
pub const FINITE_LIMIT: f32 = 1.0e9;

/// Of the largest moment of inertia: the least that the others may be, which keeps a needle's inverse finite.
pub const LEAST_MOMENT: f32 = 1.0e-7;

/// In metres and radians: the most that a hold's springs stretch and twist, beyond what their damping takes up. That
/// bounds how hard a hand presses with a tool.
pub const HOLD_REACH: f32 = 0.03;
pub const HOLD_TURN: f32 = 0.5;

/// In metres: a blade that is further into the material than this is pushed out no faster.
pub const STOP_OVERLAP: f32 = 0.003;
