//! What a scene makes happen at set times.

use std::ops::Range;

use glam::Vec3;

/// Something that happens at the start of the step that `time` falls in.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// In seconds.
    pub time: f64,
    /// What happens.
    pub action: Action,
}

/// What an event does.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A `[[fracture]]`.
    Fracture(Fracture),
    /// An `[[explosion]]`.
    Explosion(Explosion),
}

/// Breaks one body, whatever its strength.
#[derive(Clone, Debug, PartialEq)]
pub struct Fracture {
    /// Indices into [`Scene::bodies`](crate::Scene). Of these and their pieces, the nearest to `point` breaks.
    pub bodies: Range<usize>,
    /// In world space. Without one, the largest breaks at its centre of mass.
    pub point: Option<Vec3>,
    /// About how many loose pieces it makes.
    pub pieces: usize,
    /// In N·s: the sum of what the loose pieces get, away from `point`.
    pub impulse: f32,
    /// How far from `point` the body breaks, if the file says.
    pub radius: Option<f32>,
}

/// Breaks whatever is near a point, whatever its strength, and throws what is loose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explosion {
    /// In world space.
    pub point: Vec3,
    /// How far it breaks things, in metres. It throws them from twice as far.
    pub radius: f32,
    /// What it adds to the speed of a piece at its centre, in m/s.
    pub speed: f32,
    /// About how many loose pieces it makes, of all bodies together.
    pub pieces: usize,
}
