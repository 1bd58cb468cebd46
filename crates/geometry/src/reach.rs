//! Where a solid is, by its mesh, as far as anchors, joints and blows need to know.

use glam::{DVec3, Vec3};

use crate::triangle::{exit_count, nearest_point};
use crate::{Aabb, Pose, Solid};

impl Solid {
    fn holds(&self, point: DVec3) -> bool {
        let winding = || self.surface.exact_triangles().map(|corners| exit_count(point, corners)).sum::<i32>();
        self.mass.volume > 0.0 && winding() > 0
    }

    /// Its point that is nearest to `point`, which is that point itself if it is inside.
    pub fn nearest_point(&self, point: Vec3) -> Vec3 {
        let from = point.as_dvec3();
        if self.holds(from) {
            return point;
        }
        let on_each = self.surface.exact_triangles().map(|corners| nearest_point(from, corners));
        on_each.min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from).as_vec3()
    }

    /// Whether any of it, at `pose`, is in `region` or touches it.
    pub fn reaches_into(&self, pose: &Pose, region: &Aabb) -> bool {
        let bounds = self.surface.bounds().transformed(pose);
        if !bounds.overlaps(region) {
            return false;
        }
        // A region may be far larger than the solid, and its corners would then cost all precision.
        let near = bounds.expanded(bounds.size().length());
        let (min, max) = (region.min.max(near.min).as_dvec3(), region.max.min(near.max).as_dvec3());
        let (center, half) = (min.midpoint(max), 0.5 * (max - min));
        let (rotation, shift) = (pose.rotation.as_dquat(), pose.position.as_dvec3() - center);
        let is_within = |&corner: &u32| {
            (rotation * self.surface.positions[corner as usize].as_dvec3() + shift).abs().cmple(half).all()
        };
        // A corner nearly always settles it, and is far quicker to try than a triangle.
        self.surface.triangles.iter().any(|[corner, ..]| is_within(corner))
            || self
                .surface
                .exact_triangles()
                .any(|corners| meets_box(corners.map(|corner| rotation * corner + shift), half))
            || self.holds(rotation.inverse() * -shift)
    }
}

/// The Separating Axis Test, for a box round the origin.
fn meets_box([a, b, c]: [DVec3; 3], half: DVec3) -> bool {
    let sides = [b - a, c - b, a - c];
    let crossed = sides.into_iter().flat_map(|side| DVec3::AXES.map(|axis| side.cross(axis)));
    DVec3::AXES.into_iter().chain([sides[0].cross(sides[1])]).chain(crossed).all(|axis| {
        let (shadow, reach) = (DVec3::new(a.dot(axis), b.dot(axis), c.dot(axis)), half.dot(axis.abs()));
        shadow.min_element() <= reach && shadow.max_element() >= -reach
    })
}
