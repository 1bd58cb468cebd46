//! What a body collides as. A shape is stored about its centre of mass and along its principal axes, the *mass frame*,
//! so that a body's pose is also the frame in which its inertia is diagonal.

mod creases;
mod piece;
pub(crate) mod polytope;
mod ray;
mod surface;
pub(crate) mod table;

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::{Aabb, Part, Pose, Shell, Solid, TriangleMesh};
use kerf_lanes::prefetch;

use crate::tolerance::{GUARDED_TRAVEL, LEAST_MOMENT, MAX_SKIN, SKIN, SKINS_AS_THICKNESS, STALE_CENTER};
pub(crate) use creases::Facet;
pub(crate) use piece::{Cylinder, Geometry, Piece, Round};
pub use ray::RayHit;
pub(crate) use surface::{Surface, Triangle};

#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Form {
    Convex(Piece),
    Compound { pieces: Vec<Piece>, hierarchy: Hierarchy },
    Surface(Surface),
}

/// A [`Solid`] prepared for collision. It is immutable, and copies of a body share one.
#[derive(Clone, Debug)]
// What every step reads comes first, up to the tag of the form.
#[repr(C)]
pub struct Shape {
    pub(crate) bounds: Aabb,
    /// The distance from the origin to the farthest point.
    pub(crate) radius: f32,
    /// How far a turn of one radian can move the surface along its own normal: zero for a sphere.
    pub(crate) swing: f32,
    /// The least inner radius of a piece, or what a shell's springs take as that. A bare surface sets no bound.
    pub(crate) half_thickness: f32,
    /// The principal moments of inertia at density 1.
    pub(crate) moments: Vec3,
    /// See [`Solid::girth`]. Zero for a surface.
    pub(crate) girth: f32,
    /// How far from a shell's surface things touch it. Zero for any other shape.
    pub(crate) skin: f32,
    /// Whether it can roll, so that its contact points move while it hardly does.
    pub(crate) is_curved: bool,
    pub(crate) form: Form,
    /// The mass frame, in the solid's own frame.
    pub(crate) mass_frame: Pose,
    /// What a density multiplies to give the mass: for a shell, its area.
    pub(crate) volume: f32,
    /// A shell's own, which takes the place of its body's density.
    pub(crate) mass_per_area: Option<f32>,
    /// See [`Shell::outline`].
    pub(crate) outline: Option<Box<Piece>>,
}

impl Shape {
    /// Prepares `solid`.
    pub fn new(solid: &Solid) -> Self {
        if let Some(shell) = &solid.shell {
            return Self::from_shell(solid, shell);
        }
        if solid.parts.is_empty() {
            return Self::from_surface(solid);
        }
        let (axes, moments) = solid.mass.principal_axes();
        let mass_frame = Pose::new(solid.mass.center, axes);
        let pieces = solid.parts.iter().map(|part| Piece::new(&part.convex, &(mass_frame.inverse() * part.pose)));
        Self::from_pieces(pieces.collect(), solid, mass_frame, moments, solid.girth())
    }

    /// Prepares `solid`, which is `before` with a little taken out. This is the shape of `before`. While the centre of
    /// mass has hardly moved, the mass frame and the girth are kept, and so are the parts that have not changed.
    pub(crate) fn sawn(&self, before: &Solid, solid: &Solid) -> Self {
        let has_moved = solid.mass.center.distance(self.mass_frame.position) > STALE_CENTER * self.radius;
        if has_moved || solid.parts.is_empty() {
            return Self::new(solid);
        }
        let piece = |part: &Part| match before.parts.iter().position(|old| old == part) {
            Some(index) => self.pieces()[index].clone(),
            None => Piece::new(&part.convex, &(self.mass_frame.inverse() * part.pose)),
        };
        let about =
            |axis: Vec3| (self.mass_frame.rotation * axis).dot(solid.mass.inertia * (self.mass_frame.rotation * axis));
        Self::from_pieces(
            solid.parts.iter().map(piece).collect(),
            solid,
            self.mass_frame,
            Vec3::AXES.map(about).into(),
            self.girth,
        )
    }

    fn from_pieces(mut pieces: Vec<Piece>, solid: &Solid, mass_frame: Pose, moments: Vec3, girth: f32) -> Self {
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
            girth,
            is_curved: pieces.iter().any(Piece::is_curved),
            skin: 0.0,
            mass_per_area: None,
            outline: None,
            form: if pieces.len() == 1 {
                Form::Convex(pieces.remove(0))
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
            girth: 0.0,
            is_curved: false,
            skin: 0.0,
            mass_per_area: None,
            outline: None,
        }
    }

    fn from_shell(solid: &Solid, shell: &Shell) -> Self {
        let (axes, moments) = solid.mass.principal_axes();
        let mass_frame = Pose::new(solid.mass.center, axes);
        let positions = solid.surface.positions.iter().map(|&at| mass_frame.inverse_transform_point(at)).collect();
        let mesh = TriangleMesh { positions, triangles: solid.surface.triangles.clone() };
        let outline = shell.outline.as_ref().map(|convex| Box::new(Piece::new(convex, &mass_frame.inverse())));
        let reach = piece::farthest(&mesh.positions, Vec3::ZERO);
        let skin = (SKIN * reach).min(MAX_SKIN);
        let padding = skin + outline.as_ref().map_or(0.0, |outline| outline.bulge());
        let bounds = mesh.bounds().expanded(padding);
        let surface = Surface::new(mesh);
        surface.facets();
        Self {
            form: Form::Surface(surface),
            mass_frame,
            volume: shell.area,
            moments: moments.max(Vec3::splat(LEAST_MOMENT * moments.max_element())),
            bounds,
            radius: reach + padding,
            swing: reach,
            half_thickness: SKINS_AS_THICKNESS * skin,
            is_curved: outline.as_ref().is_some_and(|outline| outline.is_curved()),
            girth: 0.0,
            skin,
            mass_per_area: Some(shell.mass_per_area),
            outline,
        }
    }

    pub(crate) fn is_shell(&self) -> bool {
        self.skin > 0.0
    }

    /// How far it may move or overlap before it is checked for having passed into something.
    pub(crate) fn guarded_depth(&self) -> f32 {
        GUARDED_TRAVEL * if self.is_shell() { self.skin } else { self.half_thickness }
    }

    /// The triangles, if it collides as them.
    pub(crate) fn surface(&self) -> Option<&Surface> {
        if let Form::Surface(surface) = &self.form { Some(surface) } else { None }
    }

    /// The convex pieces. A surface has none.
    pub(crate) fn pieces(&self) -> &[Piece] {
        match &self.form {
            Form::Convex(piece) => std::slice::from_ref(piece),
            Form::Compound { pieces, .. } => pieces,
            Form::Surface(_) => &[],
        }
    }

    /// Starts to fetch what every step reads.
    #[inline]
    pub(crate) fn prefetch_sizes(&self) {
        prefetch(&self.bounds);
        prefetch(&self.is_curved);
    }

    /// Starts to fetch what a test of a hull reads, and if it `touches`, what clipping does.
    #[inline]
    pub(crate) fn prefetch_hull(&self, touches: bool) {
        if let Form::Convex(Piece { geometry: Geometry::Hull(polytope), .. }) = &self.form {
            polytope.prefetch(touches);
        }
    }

    /// Whether this shape is the first of a pair with `other`: the one whose frame the pair is worked out in, and whose
    /// faces are preferred. Bare surfaces come before shells, and those before solids.
    #[inline]
    pub(crate) fn outranks(&self, other: &Self) -> bool {
        let kind = |shape: &Self| if shape.surface().is_some() { 1 + u8::from(!shape.is_shell()) } else { 0 };
        (kind(self), self.radius) >= (kind(other), other.radius)
    }

    /// A box around the shape when its mass frame is at `pose`.
    pub(crate) fn bounds_at(&self, pose: &Pose) -> Aabb {
        let turned = self.bounds.transformed(pose);
        Aabb { min: turned.min.max(pose.position - self.radius), max: turned.max.min(pose.position + self.radius) }
    }
}
