//! The numbers that decide how tools feel. Lengths are in metres and angles in radians.

/// In Hz: the springs by which a hand holds, and those by which it steadies work that is being sawn.
pub const HOLD_FREQUENCY: f32 = 12.0;
pub const FIRM_FREQUENCY: f32 = 30.0;

/// How far a hand reaches for something to take.
pub const GRASP: f32 = 0.1;

/// The same for cloth, which comes before the body that it lies on.
pub const PINCH: f32 = 0.08;

/// A tool that is stuck this far behind its hand is wrenched free, and anything else is dropped.
pub const ARM: f32 = 0.7;

/// A hand that is found again further than this from where it was lost has jumped.
pub const JUMP: f32 = 0.01;

/// In N/m, and in N: the pressure on the teeth for each metre that the hand is past them, and the most.
pub const PRESSURE_PER_GAP: f32 = 1500.0;
pub const MOST_PRESSURE: f32 = 40.0;

/// How far the hold is stretched at the most pressure, which for a hand saw gives about that force. However hard a hand
/// leans, it then has the strength left to stroke.
pub const LEAN: f32 = 0.013;

/// In m/s: how fast a hand that bears down by itself sinks.
pub const SINKING_SPEED: f32 = 0.4;

/// In J/m³: the pressure times the stroke that removes a cubic metre at hardness 1. A 2 mm saw that is pressed with
/// 30 N then parts a 10 × 5 cm plank in 16 strokes of 30 cm.
pub const CUTTING_WORK: f64 = 14e6;

/// A knife is as hard to push as a saw with this kerf.
pub const LEAST_WORKING_KERF: f32 = 0.0003;

/// In m/s: the stroke that a running powered saw makes by itself, and the one that a knife's edge is as good as.
pub const POWERED_SPEED: f32 = 25.0;
pub const KNIFE_SPEED: f32 = 0.5;

/// A blade drags with this share of the pressure, and again of the force that it really bears, which is less towards
/// its tip. For a hand saw that is more than a bench grips a block with.
pub const TOOTH_FRICTION: f32 = 0.65;
pub const SMOOTH_FRICTION: f32 = 0.1;

/// In N and m/s: the least pressure and stroke at which teeth bite, and stop skating.
pub const LEAST_PRESSURE: f32 = 2.0;
pub const LEAST_STROKE: f32 = 0.03;

/// A blade does not bite where the surface falls away across it more steeply than this: at 65°, it lies on its flat.
pub const STEEPEST_BITE: f64 = 2.1;

/// How far below the teeth something counts as being under them.
pub const FEELER: f32 = 0.003;

/// The teeth cut material that is no further below them than this.
pub const TOUCH: f64 = 0.0015;

/// Material that is no higher than this above the teeth is ridden over and cut. Any higher, it stops the tip.
pub const GULLET: f64 = 0.005;

/// The least and the most that one step deepens a slot. Less is saved up, since each cut makes a new mesh.
pub const LEAST_FEED: f64 = 0.00005;
pub const MOST_FEED: f64 = 0.01;

/// Where a blade ends within the work, its cut ends on a grid of this size, so that the slot has few corners.
pub const END_GRID: f64 = 0.01;

/// In m²: less material than this is rounding.
pub const NO_AREA: f64 = 1e-8;

/// A slot's walls are looked for this far outside it.
pub const WALL_DEPTH: f64 = 0.0002;

/// A slot goes on guiding a blade that is lifted or drawn this far out of it, since a real hand does both by mistake.
pub const GUIDE_REACH: f64 = 0.03;

/// A blade that comes down this near to an unfinished slot, and this nearly in line, goes back into it.
pub const CAPTURE_DISTANCE: f32 = 0.02;
pub const CAPTURE_ANGLE: f32 = 0.21;
pub const REMEMBERED_SLOTS: usize = 32;

/// The twist, and the hand's distance from the plane, at which a blade starts to bind and is bound fast. A hand that
/// wanders ±5° about both axes and ±15 mm stays short of them, wherever in that range the blade bit.
pub const BINDING_TWIST: [f32; 2] = [0.28, 0.5];
pub const BINDING_OFFSET: [f32; 2] = [0.08, 0.13];

/// In N: the drag on a blade that is bound fast, which is more than a hand pulls with.
pub const BINDING_DRAG: f32 = 250.0;

/// A blade that is in a shallower slot than this jumps out instead of binding.
pub const HOLDING_DEPTH: f64 = 0.003;

/// In m/s: the slowest blow of a hammer that breaks.
pub const LEAST_BLOW: f32 = 2.5;

/// In seconds: a blow breaks as far as the head would go in this, and the next waits for the second.
pub const BLOW_REACH: f32 = 0.025;
pub const BLOW_REST: f64 = 0.25;

/// The pieces that a blow makes for each m/s, and the most.
pub const PIECES_PER_SPEED: f32 = 4.0;
pub const MOST_BLOW_PIECES: usize = 40;

/// Of the head's velocity: what the nearest shards gain.
pub const BLOW_CARRY: f32 = 0.3;

/// A clamp holds what is within this of its point.
pub const CLAMP_REACH: f32 = 0.01;
