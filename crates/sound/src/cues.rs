//! What there is to hear in a step.

use glam::Vec3;
use kerf_scene::{Material, ToolKind};
use kerf_sim::{BodyFrame, Frame, HandFrame};

/// In m/s, and in m/s² on top of that: a smaller change of velocity is a body settling or falling, and not a blow.
const LEAST_JOLT: f32 = 0.15;
const LEAST_DECELERATION: f32 = 20.0;

/// In m/s²: the same for a held body, which its hand can stop nearly this quickly.
const HAND_DECELERATION: f32 = 150.0;

/// The loudest of a step's impacts are heard, since a collapse has thousands.
const MOST_IMPACTS: usize = 4;

/// In m/s: the speed of a scripted saw's teeth.
const SCRIPTED_SPEED: f32 = 25.0;

/// A sound and its place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// It starts, and dies away.
    Once(Sound, Vec3),
    /// It goes on for as long as it is cued under this number.
    Held(usize, Sound, Vec3),
}

/// What is heard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    /// A body is struck.
    Impact {
        /// How it rings.
        timbre: Timbre,
        /// The side of a cube of its volume, in metres.
        size: f32,
        /// The change in its velocity, in m/s.
        speed: f32,
    },
    /// A body comes apart.
    Break {
        /// How its pieces ring.
        timbre: Timbre,
        /// As for an impact.
        size: f32,
        /// How many there are.
        pieces: usize,
    },
    /// A blade at work.
    Saw {
        /// Of the teeth over the work, in m/s.
        speed: f32,
        /// From 0 in the air to 1 under the most pressure.
        load: f32,
        /// From 0 to 1.
        binding: f32,
        /// Whether a motor drives it.
        is_powered: bool,
    },
}

/// How a material rings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timbre {
    /// In Hz·m: the lowest mode of a body, times its size.
    pub pitch: f32,
    /// The cycles in which that mode falls to 1/e.
    pub cycles: f32,
}

impl Timbre {
    /// A scene has no stiffness or loss, so hardness stands in for the one, and being metal or smooth for the other.
    pub fn of(material: &Material) -> Self {
        let hardness = material.hardness.clamp(0.05, 100.0);
        let is_glassy = hardness >= 30.0 && material.roughness < 0.3;
        let cycles = if material.metallic > 0.5 || is_glassy { 250.0 } else { 6.0 + 8.0 * (hardness / 2.0).min(1.0) };
        Self { pitch: 55.0 * hardness.powf(0.3), cycles }
    }
}

/// For the step from `before` to `after`.
pub fn cues(before: &Frame, after: &Frame) -> Vec<Cue> {
    let dt = (after.time - before.time) as f32;
    let (mut impacts, mut new, mut sawn) = (Vec::new(), Vec::new(), None);
    let mut earlier = before.bodies.iter().peekable();
    for body in after.bodies.iter() {
        while earlier.next_if(|old| old.id < body.id).is_some() {}
        match earlier.peek().filter(|old| old.id == body.id) {
            Some(old) => {
                let is_held = after.hands.iter().any(|hand| hand.held == Some(body.id));
                impacts.extend(impact(old, body, if is_held { HAND_DECELERATION } else { LEAST_DECELERATION } * dt));
                sawn = sawn.or((body.info.mass < old.info.mass && body.info.tool.is_none()).then_some(body));
            }
            None => new.extend(body.info.lineage.is_some().then_some(body)),
        }
    }
    impacts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut cues: Vec<Cue> = impacts.into_iter().take(MOST_IMPACTS).map(|(_, cue)| cue).collect();
    cues.extend(new.chunk_by(|a, b| a.info.source == b.info.source).take(MOST_IMPACTS).map(breaking));
    cues.extend((0..).zip(&after.hands).filter_map(|(number, hand)| blade(number, hand, after)));
    if let Some(body) = sawn.filter(|_| !after.hands.iter().any(|hand| hand.blade.is_guided)) {
        let sound = Sound::Saw { speed: SCRIPTED_SPEED, load: 1.0, binding: 0.0, is_powered: true };
        cues.push(Cue::Held(after.hands.len(), sound, middle(body)));
    }
    cues
}

/// With its loudness.
fn impact(before: &BodyFrame, after: &BodyFrame, slack: f32) -> Option<(f32, Cue)> {
    if (before.velocity, before.angular_velocity) == (Vec3::ZERO, Vec3::ZERO) || !after.info.is_free() {
        return None;
    }
    // Only what is lost counts, so a throw and a blast make no knock of their own.
    let lost = |before: Vec3, after: Vec3| (before - after).dot(before.normalize_or_zero()).max(0.0);
    let size = size_of(after);
    let speed = lost(before.velocity, after.velocity) + size * lost(before.angular_velocity, after.angular_velocity);
    let sound = || Sound::Impact { timbre: Timbre::of(&after.info.material), size, speed };
    (speed > LEAST_JOLT + slack).then(|| (speed * size, Cue::Once(sound(), middle(after))))
}

fn breaking(pieces: &[&BodyFrame]) -> Cue {
    let loose = || pieces.iter().filter(|piece| piece.info.is_shard() || pieces.len() <= 2);
    let place = loose().map(|piece| middle(piece)).sum::<Vec3>() / loose().count() as f32;
    let size = pieces.iter().map(|piece| size_of(piece)).sum::<f32>() / pieces.len() as f32;
    let sound = Sound::Break { timbre: Timbre::of(&pieces[0].info.material), size, pieces: pieces.len() };
    Cue::Once(sound, if place.is_finite() { place } else { middle(pieces[0]) })
}

fn blade(number: usize, HandFrame { held, tool, blade, .. }: &HandFrame, frame: &Frame) -> Option<Cue> {
    let body = &frame.bodies[frame.bodies.binary_search_by_key(&(*held)?, |body| body.id).ok()?];
    let is_heard = blade.is_running || *tool == Some(ToolKind::HandSaw) && blade.stroke_speed > 0.0;
    let (speed, binding, is_powered) = (blade.stroke_speed, blade.binding, blade.is_running);
    is_heard.then(|| Cue::Held(number, Sound::Saw { speed, load: blade.load(), binding, is_powered }, middle(body)))
}

fn middle(body: &BodyFrame) -> Vec3 {
    body.pose.transform_point(body.info.solid.mass.center)
}

/// A shell sounds as a solid of a tenth of its width.
fn size_of(body: &BodyFrame) -> f32 {
    body.info.solid.shell.as_ref().map_or(body.info.solid.mass.volume.cbrt(), |shell| 0.1 * shell.area.sqrt())
}
