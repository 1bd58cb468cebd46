//! Points spread evenly over a surface.

use glam::DVec3;

use crate::Random;
use crate::triangle::area_vector;

/// A point of a surface, and the area that it stands for.
#[derive(Clone, Copy)]
pub struct Sample {
    pub point: DVec3,
    pub normal: DVec3,
    pub area: f64,
}

/// About `count` samples, at equal steps of area through the triangles. None if there is no area.
pub fn spread(points: &[DVec3], triangles: &[[u32; 3]], count: usize) -> Vec<Sample> {
    let corners = || triangles.iter().map(|triangle| triangle.map(|index| points[index as usize]));
    let area = corners().map(|corners| area_vector(corners).length()).sum::<f64>() / count as f64;
    let (mut samples, mut random) = (Vec::with_capacity(count), Random::new(0));
    let mut fraction = move || f64::from(random.range(0.0, 1.0));
    // Each falls anywhere in its step, since a fixed place would keep time with the rows of a regular mesh.
    let (mut passed, mut next) = (0.0, area * fraction());
    for [a, b, c] in corners() {
        let vector = area_vector([a, b, c]);
        passed += vector.length();
        while next < passed {
            let point = a.lerp(b.lerp(c, fraction()), fraction().sqrt());
            samples.push(Sample { point, normal: vector.normalize_or_zero(), area });
            next = area * (samples.len() as f64 + fraction());
        }
    }
    samples
}
