//! Rays against shapes. A ray that starts inside a convex piece does not hit that piece.

use glam::Vec3;
use kerf_geometry::{Plane, Pose};

use super::{Form, Geometry, Piece, Round, Shape, Triangle};

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// Along the ray, in lengths of its direction.
    pub distance: f32,
    /// The unit normal of the surface there, on the ray's side.
    pub normal: Vec3,
}

impl Shape {
    /// The first hit within `max_distance`, with the ray and the result in the solid's own frame.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        self.cast_ray_at(&self.mass_frame, origin, direction, max_distance)
    }

    /// The same, when the mass frame is at `pose`.
    pub(crate) fn cast_ray_at(&self, pose: &Pose, origin: Vec3, direction: Vec3, max_distance: f32) -> Option<RayHit> {
        let ray = Ray { origin: pose.inverse_transform_point(origin), direction: pose.rotation.inverse() * direction };
        let mut first = None;
        let mut keep = |hit: Option<RayHit>, limit: f32| match hit {
            Some(hit) if (0.0..=limit).contains(&hit.distance) => first.insert(hit).distance,
            _ => limit,
        };
        match &self.form {
            Form::Convex(piece) => _ = keep(ray.against_piece(piece), max_distance),
            Form::Compound { pieces, hierarchy } => {
                hierarchy.cast_ray(ray.origin, ray.direction, max_distance, |index, limit| {
                    keep(ray.against_piece(&pieces[index as usize]), limit)
                });
            }
            Form::Surface(surface) => {
                surface.hierarchy.cast_ray(ray.origin, ray.direction, max_distance, |index, limit| {
                    keep(ray.against_triangle(&surface.triangle(index)), limit)
                });
            }
        }
        first.map(|hit| RayHit { distance: hit.distance, normal: pose.rotation * hit.normal })
    }
}

impl Piece {
    /// Where a straight path first gets `depth` inside, as a share of its length.
    pub(crate) fn enter_core(&self, [from, to]: [Vec3; 2], depth: f32) -> Option<RayHit> {
        let ray = Ray { origin: from, direction: to - from };
        let span = match &self.geometry {
            Geometry::Hull(polytope) => polytope.hull.planes().iter().try_fold(Span::WHOLE, |span, plane| {
                ray.behind(span, &[Plane { offset: plane.offset - depth, ..*plane }])
            }),
            Geometry::Cylinder(cylinder) => {
                let (Round { ends: [bottom, top], radius }, inward) = (cylinder.side, cylinder.axis() * depth);
                ray.in_cylinder(&Round { ends: [bottom + inward, top - inward], radius: radius - depth })
            }
            Geometry::Round(round) => ray.in_round(&Round { radius: round.radius - depth, ..*round }),
        };
        span.map(|span| span.entry).filter(|hit| (0.0..=1.0).contains(&hit.distance))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

/// The stretch of a line that lies inside a convex region.
#[derive(Clone, Copy)]
struct Span {
    entry: RayHit,
    exit: f32,
}

impl Span {
    const WHOLE: Self = Self { entry: RayHit { distance: f32::MIN, normal: Vec3::ZERO }, exit: f32::MAX };

    fn within(self, other: Self) -> Option<Self> {
        let entry = if other.entry.distance > self.entry.distance { other.entry } else { self.entry };
        let exit = self.exit.min(other.exit);
        (entry.distance <= exit).then_some(Self { entry, exit })
    }
}

impl Ray {
    fn against_piece(&self, piece: &Piece) -> Option<RayHit> {
        let span = match &piece.geometry {
            Geometry::Hull(polytope) => self.behind(Span::WHOLE, polytope.hull.planes()),
            Geometry::Cylinder(cylinder) => self.in_cylinder(&cylinder.side),
            Geometry::Round(round) => self.in_round(round),
        };
        span.map(|span| span.entry)
    }

    fn in_round(&self, round: &Round) -> Option<Span> {
        let [first, second] = round.ends.map(|end| in_ball(self.origin - end, self.direction, round.radius));
        let spans = [first, second, self.in_cylinder(round)].into_iter().flatten();
        spans.min_by(|a, b| a.entry.distance.total_cmp(&b.entry.distance))
    }

    fn behind(&self, span: Span, planes: &[Plane]) -> Option<Span> {
        planes.iter().try_fold(span, |span, plane| {
            let (height, rate) = (plane.distance(self.origin), plane.normal.dot(self.direction));
            let distance = -height / rate;
            if rate < 0.0 {
                span.within(Span { entry: RayHit { distance, normal: plane.normal }, ..Span::WHOLE })
            } else if rate > 0.0 {
                span.within(Span { exit: distance, ..Span::WHOLE })
            } else {
                (height <= 0.0).then_some(span)
            }
        })
    }

    fn in_cylinder(&self, &Round { ends: [bottom, top], radius }: &Round) -> Option<Span> {
        let axis = (top - bottom).try_normalize()?;
        let across = |vector: Vec3| vector.reject_from_normalized(axis);
        let tube = in_ball(across(self.origin - bottom), across(self.direction), radius)?;
        let caps = [Plane { normal: axis, offset: axis.dot(top) }, Plane { normal: -axis, offset: -axis.dot(bottom) }];
        self.behind(tube, &caps)
    }

    /// Two triangles work out the side of their shared edge from the same products, so no ray slips between them.
    pub fn against_triangle(&self, triangle: &Triangle) -> Option<RayHit> {
        let sides = triangle.edges().map(|[from, to]| self.direction.dot((from - self.origin).cross(to - self.origin)));
        let inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let normal = triangle.facing(self.origin).normal();
        let rate = normal.dot(self.direction);
        (inside && rate < 0.0)
            .then(|| RayHit { distance: normal.dot(triangle.corners[0] - self.origin) / rate, normal })
    }
}

/// For a ball about the origin. Works from the line's nearest point, which stays exact for a small ball far away.
fn in_ball(origin: Vec3, direction: Vec3, radius: f32) -> Option<Span> {
    let speed_squared = direction.length_squared();
    if speed_squared < f32::MIN_POSITIVE {
        return (origin.length() <= radius).then_some(Span::WHOLE);
    }
    let middle = -origin.dot(direction) / speed_squared;
    let nearest = origin + direction * middle;
    let room = radius * radius - nearest.length_squared();
    (room >= 0.0).then(|| {
        let half = (room / speed_squared).sqrt();
        let normal = (nearest - direction * half) / radius;
        Span { entry: RayHit { distance: middle - half, normal }, exit: middle + half }
    })
}
