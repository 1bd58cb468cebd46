//! The narrow phase: where two shapes touch, or will touch within the step.
//!
//! Everything is worked out in the frame of the first shape, and normals point from the first to the second.

mod cylinder;
pub mod edge_pairs;
mod flight;
mod hulls;
mod lasting;
mod manifolds;
mod mesh;
mod patch;
mod round;
pub mod sat;
pub mod sheets;
mod shell;
mod simplex;
mod sweep;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};
use kerf_lanes::Simd;

use crate::shape::polytope::Polytope;
use crate::shape::{Cylinder, Form, Geometry, Piece, Round, Shape, Triangle};
pub use flight::Flight;
use manifolds::Candidates;
use mesh::Face;
use patch::Patch;
use sat::Search;
use sheets::Touches;
use shell::Skins;
pub use sweep::{Approach, Memory};

/// A direction from the first shape to the second, and the gap between their shadows on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub normal: Vec3,
    pub separation: f32,
}

impl Axis {
    fn offset(self) -> Vec3 {
        self.normal * self.separation
    }

    /// For an axis that was found with the shapes the other way round, in the second's frame.
    fn swapped(self, second_in_first: &Pose) -> Self {
        Self { normal: second_in_first.rotation * -self.normal, ..self }
    }
}

/// One convex element of a shape.
#[derive(Clone, Copy)]
pub enum Element<'a> {
    Piece(&'a Piece),
    Face(Face<'a>),
}

/// What the tests themselves know.
#[derive(Clone, Copy)]
enum Primitive<'a> {
    Hull(&'a Polytope),
    Round(Round),
    Triangle(Triangle),
}

impl<'a> Element<'a> {
    /// For a cylinder, its prism, which is in a frame of its own.
    fn primitive(self) -> Primitive<'a> {
        match self {
            Self::Face(face) => Primitive::Triangle(face.triangle),
            Self::Piece(piece) => match &piece.geometry {
                Geometry::Hull(polytope) => Primitive::Hull(polytope),
                Geometry::Round(round) => Primitive::Round(*round),
                Geometry::Cylinder(cylinder) => Primitive::Hull(&cylinder.prism),
            },
        }
    }

    /// Readies a face to meet `piece`.
    fn turned_to(self, piece: &Piece, pose: &Pose, simd: Simd) -> Self {
        match self {
            Self::Face(face) => Self::Face(face.turned_to(piece, pose, simd)),
            Self::Piece(_) => self,
        }
    }

    fn cylinder(self) -> Option<&'a Cylinder> {
        match self {
            Self::Piece(Piece { geometry: Geometry::Cylinder(cylinder), .. }) => Some(cylinder),
            _ => None,
        }
    }
}

/// Calls `visit` with each element of `shape` whose box overlaps `bounds`.
fn for_each_element<'a>(shape: &'a Shape, bounds: &Aabb, mut visit: impl FnMut(Element<'a>)) {
    match &shape.form {
        Form::Convex(piece) if piece.bounds.overlaps(bounds) => visit(Element::Piece(piece)),
        Form::Convex(_) => {}
        Form::Compound { pieces, hierarchy } => {
            hierarchy.for_each_overlap(bounds, |index| visit(Element::Piece(&pieces[index as usize])));
        }
        Form::Surface(surface) => {
            surface.hierarchy.for_each_overlap(bounds, |index| visit(Element::Face(Face::new(surface, index))));
        }
    }
}

/// The tests between elements, with their working memory. Each thread has its own.
pub struct Collider {
    simd: Simd,
    /// A test may stop, with no points, once it has an axis that separates by more than this.
    cutoff: f32,
    /// [`SLOP`](crate::tolerance::SLOP) for the pair in hand.
    slop: f32,
    /// Set while the pair in hand has a shell.
    skins: Option<Skins>,
    patch: Patch,
    search: Search,
    candidates: Candidates,
    touches: Touches,
}

impl Collider {
    pub fn new(simd: Simd) -> Self {
        let (patch, search, candidates, touches) = Default::default();
        Self { simd, cutoff: 0.0, slop: 0.0, skins: None, patch, search, candidates, touches }
    }

    /// Whether the shapes overlap. The first must outrank the second.
    pub fn overlaps(&mut self, first: &Shape, second: &Shape, second_in_first: &Pose) -> bool {
        (self.cutoff, self.slop) = (0.0, 0.0);
        let mut found = false;
        for piece in second.pieces() {
            for_each_element(first, &piece.bounds.transformed(second_in_first), |element| {
                let element = element.turned_to(piece, second_in_first, self.simd);
                found = found || self.between(element, Element::Piece(piece), second_in_first).separation < 0.0;
            });
        }
        found
    }

    /// The best separating axis. Leaves the contact points in `self.patch`.
    fn between(&mut self, first: Element, second: Element, pose: &Pose) -> Axis {
        let Some(skins) = self.skins else { return self.between_cores(first, second, pose) };
        let cutoff = self.cutoff;
        self.cutoff += skins.total();
        let axis = self.between_cores(first, second, pose);
        self.cutoff = cutoff;
        self.inflated(axis, skins.widths[0], skins.widths[1])
    }

    fn between_cores(&mut self, first: Element, second: Element, pose: &Pose) -> Axis {
        if first.cylinder().is_some() || second.cylinder().is_some() {
            self.with_cylinders(first, second, pose)
        } else {
            self.between_primitives(first.primitive(), second.primitive(), pose)
        }
    }

    fn between_primitives(&mut self, first: Primitive, second: Primitive, pose: &Pose) -> Axis {
        use Primitive::{Hull, Round, Triangle};
        self.patch.points.clear();
        match (first, second) {
            (Hull(first), Hull(second)) => self.hull_and_hull(first, second, pose),
            (Hull(hull), Round(round)) => self.hull_and_round(hull, &round.transformed(pose)),
            (Round(first), Round(second)) => self.round_and_round(&first, &second.transformed(pose)),
            (Triangle(triangle), Hull(hull)) => self.triangle_and_hull(&triangle, hull, pose),
            (Triangle(triangle), Round(round)) => self.triangle_and_round(&triangle, &round.transformed(pose)),
            (Round(round), Hull(hull)) => {
                let axis = self.hull_and_round(hull, &round.transformed(&pose.inverse()));
                self.patch.swap_sides(pose);
                axis.swapped(pose)
            }
            (_, Triangle(_)) => unreachable!("a surface outranks every shape that it is paired with"),
        }
    }

    /// The points of a primitive that lie over a triangle, pushed along the triangle's normal.
    fn clip_primitive_to_triangle(&mut self, triangle: &Triangle, primitive: Primitive, pose: &Pose) {
        match primitive {
            Primitive::Hull(hull) => {
                let (vertex, _) = hull.lowest_vertex(pose.rotation.inverse() * triangle.normal(), self.simd);
                self.clip_hull_to_triangle(triangle, hull, hull.faces_at_vertex(vertex), pose);
            }
            Primitive::Round(round) => {
                self.clip_to_triangle(triangle, round.transformed(pose).core().iter().copied());
                self.patch.inflate(0.0, round.radius);
            }
            Primitive::Triangle(_) => self.patch.points.clear(),
        }
    }
}
