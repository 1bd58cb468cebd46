//! Points that are spread evenly through a solid, as its hulls have it.

use glam::{DMat3, DVec3};
use kerf_geometry::triangle::nearest_point;
use kerf_geometry::{Aabb, MassProperties, Polyhedron, Random};

use crate::inherit::sides_of_box;
use crate::stock::Stock;

/// Draws for each point that is wanted. A ball fills half of its box, and a blow at a corner an eighth of that.
const DRAWS_PER_POINT: usize = 32;

/// `count` points within `radius` of `center`, or none if the solid is not.
pub fn within(stock: &Stock, center: DVec3, radius: f64, count: usize, random: &mut Random) -> Vec<DVec3> {
    let mut points = in_hulls(stock, center, radius, count, random);
    if points.len() < count {
        points.extend(on_surface(stock, center, radius, count - points.len(), random));
    }
    points
}

/// For a fin or a tip that is too thin to have a hull.
fn on_surface(stock: &Stock, center: DVec3, radius: f64, count: usize, random: &mut Random) -> Vec<DVec3> {
    let triangles = stock.solid.surface.exact_triangles().map(|corners| (nearest_point(center, corners), corners));
    let near: Vec<_> = triangles.filter(|(nearest, _)| nearest.distance(center) < radius).collect();
    let draw = |_| {
        let (nearest, [a, b, c]) = near[random.below(near.len())];
        let point = a.lerp(b.lerp(c, random.fraction()), random.fraction().sqrt());
        nearest + (point - nearest).clamp_length_max((radius - nearest.distance(center)) * random.fraction().sqrt())
    };
    (0..if near.is_empty() { 0 } else { count }).map(draw).collect()
}

fn in_hulls(stock: &Stock, center: DVec3, radius: f64, count: usize, random: &mut Random) -> Vec<DVec3> {
    let reach = Aabb { min: (center - radius).as_vec3(), max: (center + radius).as_vec3() };
    let (mut tetrahedra, mut total) = (Vec::new(), 0.0);
    let mut add = |shape: &Polyhedron| {
        let apex = shape.corners[0];
        for [a, b, c] in shape.triangles() {
            total += (a - apex).dot((b - apex).cross(c - apex)).max(0.0);
            tetrahedra.push((total, [apex, a, b, c]));
        }
    };
    for region in stock.hulls.iter().filter(|region| region.bounds.overlaps(&reach)) {
        if reach.contains(&region.bounds) {
            add(&region.shape);
        } else if let Some(shape) = region.shape.within(&sides_of_box(&reach)) {
            add(&shape);
        }
    }
    if total <= 0.0 {
        return Vec::new();
    }
    let draw = |_| {
        let share = total * random.fraction();
        let [apex, a, b, c] = tetrahedra[tetrahedra.partition_point(|entry| entry.0 < share)].1;
        // The gaps between sorted even numbers are even barycentric weights.
        let numbers = DVec3::new(random.fraction(), random.fraction(), random.fraction());
        let (low, high) = (numbers.min_element(), numbers.max_element());
        let middle = numbers.element_sum() - low - high;
        apex * low + a * (middle - low) + b * (high - middle) + c * (1.0 - high)
    };
    (0..DRAWS_PER_POINT * count).map(draw).filter(|point| point.distance(center) <= radius).take(count).collect()
}

/// The direction in which the points are least spread: the normal of a wall or a pane.
pub fn thinnest_direction(points: &[DVec3]) -> DVec3 {
    let middle = points.iter().sum::<DVec3>() / points.len() as f64;
    let outer = |at: DVec3| DMat3::from_cols(at * at.x, at * at.y, at * at.z);
    let spread: DMat3 = points.iter().map(|&point| outer(point - middle)).sum();
    let size = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
    // The greatest moment of inertia is about that direction.
    let inertia = (DMat3::IDENTITY - spread / size.max(f64::MIN_POSITIVE)).as_mat3();
    let (axes, moments) = MassProperties { inertia, ..MassProperties::massless(middle.as_vec3()) }.principal_axes();
    (axes.as_dquat() * DVec3::AXES[moments.max_position()]).normalize()
}
