//! The rubble workload: a loose block of stones, no two alike, that collapses into a heap. As a scene it is 4 MB, so it
//! is made from a seed. `benches/peers` has this file too.

use glam::Vec3;
use kerf_geometry::Random;

pub const STONES: usize = 5000;
const POINTS: [usize; 2] = [8, 40];

/// In metres. Radii are spread evenly in their logarithm.
const RADII: [f32; 2] = [0.1, 1.0];

/// Of a stone's longest axis: the least that each of the others is.
const FLATTEST: f32 = 0.5;

/// The share of the block that the balls round the stones fill, and its height in metres.
const PACKING: f32 = 0.4;
const HEIGHT: f32 = 30.0;

const HEADING: &str = "format = 1
world = { gravity = [0, -10, 0], step_hz = 60, substeps = 4, sleep = true }
material.rock = { density = 1000, friction = 0.6, restitution = 0 }

[[body]]
motion = 'static'
material = 'rock'
shape.box.size = [500, 2, 500]
position = [0, -1, 0]
";

pub struct Stone {
    pub position: Vec3,
    /// On an ellipsoid, so each is a corner.
    pub points: Vec<Vec3>,
}

/// In no order of place or size, as fracture leaves them.
pub fn stones(count: usize) -> Vec<Stone> {
    let mut random = Random::new(1);
    let radius = |index: usize| RADII[1] * (RADII[0] / RADII[1]).powf(index as f32 / (count - 1) as f32);
    let volume: f32 = (0..count).map(|index| 4.0 * std::f32::consts::FRAC_PI_3 * radius(index).powi(3)).sum();
    let half_width = 0.5 * (volume / (PACKING * HEIGHT)).sqrt();

    // The largest are placed first, and the rest find room between them.
    let mut balls: Vec<(Vec3, f32)> = Vec::new();
    while balls.len() < count {
        let radius = radius(balls.len());
        let center = random.in_box(Vec3::new(half_width, 0.5 * HEIGHT, half_width)) + (0.5 * HEIGHT + radius) * Vec3::Y;
        if balls.iter().all(|&(other, its_radius)| center.distance_squared(other) > (radius + its_radius).powi(2)) {
            balls.push((center, radius));
        }
    }
    (1..count).for_each(|index| balls.swap(index, random.below(index + 1)));

    let stone = |(position, radius): (Vec3, f32)| {
        let axes = radius * Vec3::new(1.0, random.range(FLATTEST, 1.0), random.range(FLATTEST, 1.0));
        let (turn, corners) = (random.rotation(), POINTS[0] + random.below(POINTS[1] - POINTS[0] + 1));
        Stone { position, points: (0..corners).map(|_| turn * (axes * random.unit_vector())).collect() }
    };
    balls.into_iter().map(stone).collect()
}

pub fn scene(stones: &[Stone]) -> String {
    let body = |Stone { position, points }: &Stone| {
        let points: Vec<String> = points.iter().map(|point| format!("{point:.4}").replace(' ', "")).collect();
        format!("\n[[body]]\nmaterial = 'rock'\nposition = {position}\nshape.hull.points = [{}]\n", points.join(","))
    };
    HEADING.to_owned() + &stones.iter().map(body).collect::<String>()
}
