//! What a body collides as. A shape is stored about its centre of mass and along its principal axes, the *mass frame*,
//! so that a body's pose is also the frame in which its inertia is diagonal.

mod piece;
pub(crate) mod polytope;
mod ray;
mod surface;
pub(crate) mod table;

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::{Aabb, Pose, Solid};

use crate::tolerance::LEAST_MOMENT;
pub(crate) use piece::{Cylinder, Geometry, Piece, Round};
pub use ray::RayHit;
pub(crate) use surface::{Surface, Triangle};

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Convex(Box<Piece>),
    Compound { pieces: Vec<Piece>, hierarchy: Hierarchy },
    Surface(Surface),
}

/// A [`Solid`] prepared for collision. It is immutable, and copies of a body share one.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(crate) form: Form,
    /// The mass frame, in the solid's own frame.
    pub(crate) mass_frame: Pose,
    pub(crate) volume: f32,
    /// The principal moments of inertia at density 1.
    pub(crate) moments: Vec3,
    pub(crate) bounds: Aabb,
    /// The distance from the origin to the farthest point.
    pub(crate) radius: f32,
    /// How far a turn of one radian can move the surface along its own normal: zero for a sphere.
    pub(crate) swing: f32,
    /// The least inner radius of a piece. A surface has no piece, and sets no bound.
    pub(crate) half_thickness: f32,
    /// Whether it can roll, so that its contact points move while it hardly does.
    pub(crate) is_curved: bool,
}

impl Shape {
    /// Prepares `solid`.
    pub fn new(solid: &Solid) -> Self {
        if solid.parts.is_empty() {
            return Self::from_surface(solid);
        }
        let (axes, moments) = solid.mass.principal_axes();
        let mass_frame = Pose::new(solid.mass.center, axes);
        let mut pieces: Vec<Piece> =
            solid.parts.iter().map(|part| Piece::new(&part.convex, &(mass_frame.inverse() * part.pose))).collect();

        let radius = pieces.iter().map(|piece| piece.center.length() + piece.outer_radius).fold(0.0, f32::max);
        let swing_of = |piece: &Piece| {
            let lever = (piece.outer_radius * piece.outer_radius - piece.inner_radius * piece.inner_radius).max(0.0);
            piece.center.length() + lever.sqrt()
        };
        Self {
            mass_frame,
            volume: solid.mass.volume,
            moments: moments.max(Vec3::splat(LEAST_MOMENT * moments.max_element())),
            bounds: pieces.iter().fold(Aabb::EMPTY, |bounds, piece| bounds.union(&piece.bounds)),
            radius,
            swing: pieces.iter().map(swing_of).fold(0.0, f32::max),
            half_thickness: pieces.iter().map(|piece| piece.inner_radius).fold(f32::MAX, f32::min),
            is_curved: pieces.iter().any(Piece::is_curved),
            form: if pieces.len() == 1 {
                Form::Convex(Box::new(pieces.remove(0)))
            } else {
                let bounds: Vec<Aabb> = pieces.iter().map(|piece| piece.bounds).collect();
                Form::Compound { hierarchy: Hierarchy::build(&bounds), pieces }
            },
        }
    }

    fn from_surface(solid: &Solid) -> Self {
        let radius = piece::farthest(&solid.surface.positions, Vec3::ZERO);
        Self {
            form: Form::Surface(Surface::new(solid.surface.clone())),
            mass_frame: Pose::IDENTITY,
            volume: solid.mass.volume,
            moments: Vec3::ONE,
            bounds: solid.surface.bounds(),
            radius,
            swing: radius,
            half_thickness: f32::MAX,
            is_curved: false,
        }
    }

    /// The convex pieces. A surface has none.
    pub(crate) fn pieces(&self) -> &[Piece] {
        match &self.form {
            Form::Convex(piece) => std::slice::from_ref(piece),
            Form::Compound { pieces, .. } => pieces,
            Form::Surface(_) => &[],
        }
    }

    /// Whether this shape is the first of a pair with `other`: the one whose frame the pair is worked out in, and whose
    /// faces are preferred.
    pub(crate) fn outranks(&self, other: &Self) -> bool {
        let rank = |shape: &Self| (shape.pieces().is_empty(), shape.radius);
        rank(self) >= rank(other)
    }

    /// A box around the shape when its mass frame is at `pose`.
    pub(crate) fn bounds_at(&self, pose: &Pose) -> Aabb {
        let turned = self.bounds.transformed(pose);
        Aabb { min: turned.min.max(pose.position - self.radius), max: turned.max.min(pose.position + self.radius) }
    }
}
