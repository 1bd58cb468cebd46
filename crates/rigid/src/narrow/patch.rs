//! The points at which two convex things touch, and the clipping that finds them.

use glam::Vec3;
use kerf_geometry::{Plane, Pose};

use crate::tolerance::{FACE_ALIGNMENT, PARALLEL_SINE};

#[derive(Clone, Copy, Debug)]
pub struct PatchPoint {
    /// On the first shape. The second's surface is `separation` further along the normal.
    pub position: Vec3,
    pub separation: f32,
}

/// Points that share a normal, in the frame of the first shape. Its buffers are kept from pair to pair.
#[derive(Default)]
pub struct Patch {
    /// From the first shape towards the second.
    pub normal: Vec3,
    pub points: Vec<PatchPoint>,
    polygon: Vec<Vec3>,
    clipped: Vec<Vec3>,
}

impl Patch {
    pub fn set_point(&mut self, normal: Vec3, position: Vec3, separation: f32) {
        self.normal = normal;
        self.points.clear();
        self.add_point(position, separation);
    }

    pub fn add_point(&mut self, position: Vec3, separation: f32) {
        self.points.push(PatchPoint { position, separation });
    }

    /// The part of `incident` (a convex polygon, a segment or a point) that lies over a convex reference face.
    pub fn set_clipped(
        &mut self,
        plane: Plane,
        reference: impl Iterator<Item = Vec3> + Clone,
        incident: impl IntoIterator<Item = Vec3>,
    ) {
        self.polygon.clear();
        self.polygon.extend(incident);
        let mut tail = reference.clone().last().unwrap_or_default();
        for head in reference {
            self.keep_behind(tail, (head - tail).cross(plane.normal));
            tail = head;
        }
        self.normal = plane.normal;
        self.points.clear();
        self.points.extend(self.polygon.iter().map(|&corner| {
            let separation = plane.distance(corner);
            PatchPoint { position: corner - plane.normal * separation, separation }
        }));
    }

    /// One pass of Sutherland and Hodgman's clipping.
    fn keep_behind(&mut self, origin: Vec3, outward: Vec3) {
        let height = |corner: Vec3| outward.dot(corner - origin);
        if self.polygon.iter().all(|&corner| height(corner) <= 0.0) {
            return;
        }
        self.clipped.clear();
        let is_segment = self.polygon.len() == 2;
        let mut previous = self.polygon[self.polygon.len() - 1];
        let mut previous_height = height(previous);
        for (index, &corner) in self.polygon.iter().enumerate() {
            let corner_height = height(corner);
            if (corner_height <= 0.0) != (previous_height <= 0.0) && !(is_segment && index == 0) {
                self.clipped
                    .push(previous + (corner - previous) * (previous_height / (previous_height - corner_height)));
            }
            if corner_height <= 0.0 {
                self.clipped.push(corner);
            }
            (previous, previous_height) = (corner, corner_height);
        }
        std::mem::swap(&mut self.polygon, &mut self.clipped);
    }

    /// The nearest points of two segments, or both ends of the stretch that they share if they are parallel.
    pub fn set_segments(&mut self, normal: Vec3, first: [Vec3; 2], second: [Vec3; 2]) {
        let [on_first, on_second] = nearest_points(first, second);
        self.set_point(normal, on_first, normal.dot(on_second - on_first));

        let (Some(along), Some(other)) =
            ((first[1] - first[0]).try_normalize(), (second[1] - second[0]).try_normalize())
        else {
            return;
        };
        let length = first[0].distance(first[1]);
        let [start, end] = second.map(|point| along.dot(point - first[0]));
        let shared = [start.min(end).max(0.0), start.max(end).min(length)];
        if along.cross(other).length() < PARALLEL_SINE && shared[0] < shared[1] {
            self.points.clear();
            self.points.extend(shared.map(|distance| {
                let position = first[0] + along * distance;
                let opposite = second[0].lerp(second[1], (distance - start) / (end - start));
                PatchPoint { position, separation: normal.dot(opposite - position) }
            }));
        }
    }

    /// Whether some point is about as deep as `separation`. Clipping to a face that only nearly gives the axis can cut
    /// the deepest point off.
    pub fn reaches(&self, separation: f32, slop: f32) -> bool {
        let allowed = separation + (1.0 - FACE_ALIGNMENT) * separation.abs() + slop;
        self.points.iter().any(|point| point.separation <= allowed)
    }

    /// Turns points between two cores into points between those cores grown by a radius each.
    pub fn inflate(&mut self, first_radius: f32, second_radius: f32) {
        for point in &mut self.points {
            point.position += self.normal * first_radius;
            point.separation -= first_radius + second_radius;
        }
    }

    pub fn transform(&mut self, pose: &Pose) {
        self.normal = pose.rotation * self.normal;
        for point in &mut self.points {
            point.position = pose.transform_point(point.position);
        }
    }

    /// For a patch that was found with the shapes the other way round, in the second's frame.
    pub fn swap_sides(&mut self, second_in_first: &Pose) {
        for point in &mut self.points {
            point.position += self.normal * point.separation;
        }
        self.normal = -self.normal;
        self.transform(second_in_first);
    }
}

/// The point of each segment that is nearest to the other. Either may have no length.
pub fn nearest_points(first: [Vec3; 2], second: [Vec3; 2]) -> [Vec3; 2] {
    let (along, other, offset) = (first[1] - first[0], second[1] - second[0], second[0] - first[0]);
    let fraction = |part: f32, whole: f32| if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
    let across = along.cross(other);
    let between_lines = fraction(offset.cross(other).dot(across), across.length_squared());
    let on_second = other * fraction((along * between_lines - offset).dot(other), other.length_squared());
    let on_first = along * fraction((offset + on_second).dot(along), along.length_squared());
    [first[0] + on_first, second[0] + on_second]
}

/// Whether `point` lies over a convex polygon that is counter-clockwise about `normal`.
pub fn is_over(normal: Vec3, mut corners: impl Iterator<Item = Vec3> + Clone, point: Vec3) -> bool {
    let mut tail = corners.clone().last().unwrap_or_default();
    corners.all(|head| {
        let from = std::mem::replace(&mut tail, head);
        (head - from).cross(normal).dot(point - from) <= 0.0
    })
}
