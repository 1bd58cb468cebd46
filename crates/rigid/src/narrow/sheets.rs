//! Where two triangle meshes come near each other as they move.
//!
//! Two sheets first touch at a vertex and a face, or at two edges. Neither has an inside, so a point belongs on the side
//! that it starts on. Edges and vertices within a flat region are never tested, and one that a neighbour rises past
//! does not push, so nothing catches on them. Each vertex moves in a straight line over the stretch.

use std::cell::Cell;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};

use super::patch::nearest_points;
use crate::shape::{Facet, Surface, Triangle};
use crate::tolerance::{EDGE_ADVANCES, EDGE_RISE, SHEET_SLOP, VERTEX_RISE};

const SIDES: [(usize, usize); 3] = [(0, 1), (1, 2), (2, 0)];

/// A point on each mesh, in that mesh's frame.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// From the first mesh to the second, in the first's frame.
    pub normal: Vec3,
    pub on_first: Vec3,
    pub on_second: Vec3,
}

impl Touch {
    /// Along the normal. It is negative once the points have passed each other.
    pub fn distance(&self, second_in_first: &Pose) -> f32 {
        self.normal.dot(second_in_first.transform_point(self.on_second) - self.on_first)
    }
}

/// What a search has found. Its buffers are kept from pair to pair.
#[derive(Default)]
pub struct Touches {
    pub near: Vec<Touch>,
    /// Where an edge of the second mesh starts out through a face of the first: the way out, for the end behind it.
    pub pierced: Vec<Touch>,
    /// Whether any creases came within reach, also those that do not lead.
    pub came_near: bool,
}

#[derive(Clone, Copy)]
pub struct SheetQuery<'a> {
    pub first: &'a Surface,
    pub second: &'a Surface,
    /// The second in the first's frame, at the start and the end.
    pub poses: [Pose; 2],
    /// The distance at which the sheets touch.
    pub thickness: f32,
    /// How much further apart they may stay and still be found.
    pub margin: f32,
    /// As in [`Flight`](super::Flight).
    pub lift: Vec3,
}

impl SheetQuery<'_> {
    pub fn find(&self, touches: &mut Touches) {
        touches.near.clear();
        touches.pierced.clear();
        touches.came_near = false;
        let center = self.poses[0].position;
        Pass { query: *self, is_swapped: false, center, came_near: Cell::new(false) }.run(touches);

        let swapped_from = touches.near.len();
        let (poses, lift) = (self.poses.map(|pose| pose.inverse()), self.poses[0].rotation.inverse() * self.lift);
        let query = SheetQuery { first: self.second, second: self.first, poses, lift, ..*self };
        Pass { query, is_swapped: true, center: Vec3::ZERO, came_near: Cell::new(false) }.run(touches);
        for touch in &mut touches.near[swapped_from..] {
            let normal = self.poses[0].rotation * -touch.normal;
            *touch = Touch { normal, on_first: touch.on_second, on_second: touch.on_first };
        }

        // What has gone through must be let back.
        let way_out = touches.pierced.iter().map(|touch| touch.normal).sum::<Vec3>().normalize_or_zero();
        touches.near.retain(|touch| touch.normal.dot(way_out) > -0.5);
    }
}

/// Whether two meshes pass through each other. If they do, a crease of one goes through a face of the other.
pub fn are_crossed(first: &Surface, second: &Surface, second_in_first: &Pose) -> bool {
    let passes = [(first, second, *second_in_first), (second, first, second_in_first.inverse())];
    passes.into_iter().any(|(first, second, pose)| {
        let query = SheetQuery { first, second, poses: [pose; 2], thickness: 0.0, margin: 0.0, lift: Vec3::ZERO };
        let pass = Pass { query, is_swapped: false, center: Vec3::ZERO, came_near: Cell::new(false) };
        let (facets, mut found) = (first.facets(), false);
        second.hierarchy.for_each_under(
            |bounds| pass.is_near(bounds),
            |index| {
                let edges = second.triangle(index).edges().into_iter().zip(second.facets()[index as usize].owns_edge);
                for (ends, _) in edges.filter(|(_, is_owned)| *is_owned) {
                    let ends = ends.map(|end| pose.transform_point(end));
                    let goes_through =
                        |face: u32| crossing(ends, &first.triangle(face), facets[face as usize].normal).is_some();
                    found = found || first.hierarchy.any_overlap(&Aabb::from_points(ends), goes_through);
                }
            },
        );
        found
    })
}

/// Where a segment passes through a triangle, and the heights of its ends.
fn crossing(ends: [Vec3; 2], triangle: &Triangle, normal: Vec3) -> Option<(Vec3, [f32; 2])> {
    let [tail, head] = ends.map(|end| normal.dot(end - triangle.corners[0]));
    let point = (tail * head < 0.0).then(|| ends[0].lerp(ends[1], tail / (tail - head)))?;
    is_over_within(triangle, normal, point, 0.0).then_some((point, [tail, head]))
}

/// The second mesh's vertices against the first's faces and, unless the two are swapped, edges against edges.
struct Pass<'a> {
    query: SheetQuery<'a>,
    is_swapped: bool,
    /// The centre of mass of the mesh that was second before any swap.
    center: Vec3,
    came_near: Cell<bool>,
}

/// A vertex of the second mesh.
#[derive(Clone, Copy)]
struct Moving {
    index: u32,
    /// In the first's frame, at the start and the end.
    path: [Vec3; 2],
}

impl Moving {
    fn at(&self, time: f32) -> Vec3 {
        self.path[0] + (self.path[1] - self.path[0]) * time
    }
}

/// A triangle of the second mesh.
struct MovingFace {
    facet: Facet,
    corners: [Moving; 3],
    /// In the first's frame, at the start and the end.
    normals: [Vec3; 2],
}

impl Pass<'_> {
    fn reach(&self) -> f32 {
        self.query.thickness + self.query.margin
    }

    fn slop(&self) -> f32 {
        SHEET_SLOP * self.query.thickness
    }

    fn run(&self, touches: &mut Touches) {
        let SheetQuery { first, second, poses, .. } = self.query;
        let visit = |index: u32| {
            let mut facet = second.facets()[index as usize];
            facet.owns_edge = facet.owns_edge.map(|is_owned| is_owned && !self.is_swapped);
            let is_used = |&corner: &usize| {
                facet.owns_vertex[corner] || facet.owns_edge[corner] || facet.owns_edge[(corner + 2) % 3]
            };
            if !(0..3).any(|corner| is_used(&corner)) {
                return;
            }
            let corners = second.mesh.triangles[index as usize].map(|index| {
                let position = second.mesh.positions[index as usize];
                Moving { index, path: poses.map(|pose| pose.transform_point(position)) }
            });
            let bounds = Aabb::from_points((0..3).filter(is_used).flat_map(|corner| corners[corner].path));
            let moving = MovingFace { facet, corners, normals: poses.map(|pose| pose.rotation * facet.normal) };
            first.hierarchy.for_each_overlap(&bounds.expanded(self.reach()), |face| self.faces(face, &moving, touches));
        };
        second.hierarchy.for_each_under(|bounds| self.is_near(bounds), visit);
        touches.came_near |= self.came_near.get();
    }

    /// Tests the creases that the two triangles own.
    fn faces(&self, index: u32, moving: &MovingFace, touches: &mut Touches) {
        let first = self.query.first;
        let (triangle, facet) = (first.triangle(index), &first.facets()[index as usize]);
        let (vertices, corners) = (first.mesh.triangles[index as usize], &moving.corners);
        let heights = corners.each_ref().map(|corner| corner.path.map(|at| facet.normal.dot(at - triangle.corners[0])));
        let is_in_reach = |[low, high]: [f32; 2]| low <= self.reach() && high >= -self.reach();
        for (tail, head) in SIDES {
            if moving.facet.owns_vertex[tail] && is_in_reach(span([heights[tail]; 2])) {
                touches.near.extend(self.vertex_and_face(&corners[tail], &triangle, facet.normal));
            }
            let edge_heights = span([heights[tail], heights[head]]);
            if !moving.facet.owns_edge[tail] || !is_in_reach(edge_heights) {
                continue;
            }
            let edge = [corners[tail], corners[head]];
            if heights[tail][0] * heights[head][0] < 0.0 {
                touches.pierced.extend(self.piercing(&edge, &triangle, facet.normal));
            }
            let over_moving = |corner: usize| {
                [0, 1].map(|end| moving.normals[end].dot(triangle.corners[corner] - corners[tail].path[end]))
            };
            for (from, to) in SIDES {
                if facet.owns_edge[from]
                    && facet.may_push(from, edge_heights, self.slop())
                    && moving.facet.may_push(tail, span([over_moving(from), over_moving(to)]), self.slop())
                {
                    touches.near.extend(self.edges([vertices[from], vertices[to]], &edge));
                }
            }
        }
    }

    /// Whether a box of the second mesh comes within reach of a triangle's box and of its plane.
    fn is_near(&self, bounds: &Aabb) -> bool {
        let SheetQuery { first, poses, .. } = self.query;
        let swept = bounds.transformed(&poses[0]).union(&bounds.transformed(&poses[1])).expanded(self.reach());
        let facets = first.facets();
        first.hierarchy.any_overlap(&swept, |face| {
            let (normal, corner) = (facets[face as usize].normal, first.triangle(face).corners[0]);
            let [start, end] = poses.map(|pose| {
                let half = 0.5 * bounds.size().dot((pose.rotation.inverse() * normal).abs()) + self.reach();
                let height = normal.dot(pose.transform_point(bounds.center()) - corner);
                [height - half, height + half]
            });
            start[0].min(end[0]) <= 0.0 && start[1].max(end[1]) >= 0.0
        })
    }

    /// `normal` or its opposite, whichever points to the second mesh's side of `point`, where the two coincide.
    fn parting(&self, normal: Vec3, point: Vec3) -> Vec3 {
        let height = normal.dot(self.center - point);
        let side = if height.abs() > self.query.thickness { height } else { normal.dot(self.query.lift) };
        if (side < 0.0) != self.is_swapped { -normal } else { normal }
    }

    fn vertex_and_face(&self, vertex: &Moving, triangle: &Triangle, face_normal: Vec3) -> Option<Touch> {
        let SheetQuery { second, poses, thickness, .. } = self.query;
        let above = face_normal.dot(vertex.path[0] - triangle.corners[0]);
        let normal = if above.abs() < self.slop() {
            self.parting(face_normal, vertex.path[0])
        } else {
            face_normal * above.signum()
        };
        let [start, end] = vertex.path.map(|at| normal.dot(at - triangle.corners[0]));
        let time_at = |height: f32| if end >= height { 1.0 } else { ((start - height) / (start - end)).max(0.0) };
        let touching = if start <= thickness { 0.0 } else { time_at(thickness) };
        // From beyond a ridge a vertex may start inside the face's skin, and yet be on its way out.
        let arrives = start >= thickness || end <= start + self.slop();
        let times = [(touching, true), (time_at(0.0), arrives), (0.0, start <= self.reach())];
        let is_over = |time: f32| is_over_within(triangle, face_normal, vertex.at(time), self.slop());
        let (time, _) = times.into_iter().find(|&(time, counts)| counts && is_over(time))?;

        self.came_near.set(true);
        let outward = poses[usize::from(time > 0.5)].rotation.inverse() * -normal;
        second.leads_at(vertex.index, None, outward, VERTEX_RISE).then(|| Touch {
            normal,
            on_first: vertex.at(time) - normal * (start + (end - start) * time),
            on_second: second.mesh.positions[vertex.index as usize],
        })
    }

    /// Advances the moving edge to where it touches, by steps in which it cannot have done so.
    fn edges(&self, fixed: [u32; 2], moving: &[Moving; 2]) -> Option<Touch> {
        let SheetQuery { first, second, poses, thickness, .. } = self.query;
        let ends = fixed.map(|vertex| first.mesh.positions[vertex as usize]);
        let (mut time, mut advances) = (0.0, 0);
        let (normal, points, other_ends) = loop {
            let other_ends = [moving[0].at(time), moving[1].at(time)];
            let points = nearest_points(ends, other_ends);
            let distance = points[0].distance(points[1]);
            let normal = if distance < self.slop() {
                self.parting((ends[1] - ends[0]).cross(other_ends[1] - other_ends[0]).try_normalize()?, points[0])
            } else {
                (points[1] - points[0]) / distance
            };
            let rate = |end: &Moving| normal.dot(end.path[0] - end.path[1]);
            let closing = rate(&moving[0]).max(rate(&moving[1])).max(0.0);
            if distance - closing * (1.0 - time) > self.reach() {
                return None;
            }
            let gap = distance - thickness;
            if gap <= self.slop() || closing * (1.0 - time) <= self.slop() || advances == EDGE_ADVANCES {
                break (normal, points, other_ends);
            }
            (time, advances) = ((time + gap / closing).min(1.0), advances + 1);
        };

        self.came_near.set(true);
        if !leads(first, fixed, share_along(ends, points[0]), normal) {
            return None;
        }
        let (share, indices) = (share_along(other_ends, points[1]), moving.map(|end| end.index));
        let [from, to] = poses.map(|pose| pose.rotation.inverse() * -normal);
        let [tail, head] = indices.map(|vertex| second.mesh.positions[vertex as usize]);
        let touch = Touch { normal, on_first: points[0], on_second: tail.lerp(head, share) };
        leads(second, indices, share, from.lerp(to, time)).then_some(touch)
    }

    /// For an edge whose ends start on either side of the triangle's plane.
    fn piercing(&self, edge: &[Moving; 2], triangle: &Triangle, face_normal: Vec3) -> Option<Touch> {
        let (crossing, [tail, head]) = crossing(edge.map(|end| end.path[0]), triangle, face_normal)?;
        if tail.abs().min(head.abs()) < self.slop() {
            return None;
        }
        let normal = self.parting(face_normal, crossing);
        let depth = (tail * normal.dot(face_normal)).min(head * normal.dot(face_normal));
        let on_second = self.query.poses[0].inverse_transform_point(crossing + normal * depth);
        Some(Touch { normal, on_first: crossing, on_second })
    }
}

/// The least and the greatest.
fn span([[a, b], [c, d]]: [[f32; 2]; 2]) -> [f32; 2] {
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}

fn share_along([tail, head]: [Vec3; 2], point: Vec3) -> f32 {
    (point - tail).dot(head - tail) / tail.distance_squared(head)
}

/// Whether no neighbour rises past the point `share` of the way along an edge, in the direction `outward`.
fn leads(surface: &Surface, [tail, head]: [u32; 2], share: f32, outward: Vec3) -> bool {
    const END: f32 = 1.0e-3;
    let (vertex, other) = if share < 0.5 { (tail, head) } else { (head, tail) };
    surface.leads_at(vertex, (END..1.0 - END).contains(&share).then_some(other), outward, EDGE_RISE)
}

/// Whether `point` lies over the triangle, or at most `slack` beside it.
pub fn is_over_within(triangle: &Triangle, normal: Vec3, point: Vec3, slack: f32) -> bool {
    let is_inside = |[tail, head]: [Vec3; 2]| {
        let beside = (head - tail).cross(normal).dot(point - tail);
        beside <= 0.0 || beside * beside <= slack * slack * tail.distance_squared(head)
    };
    triangle.edges().into_iter().all(is_inside)
}
