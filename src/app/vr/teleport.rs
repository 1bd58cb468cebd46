//! The arc with which the player chooses where to stand.

use glam::Vec3;
use kerf_geometry::Pose;

use crate::app::view::Ray;

/// The arc is that of a stone thrown at this many m/s on Earth, which reaches about 9 m.
const SPEED: f32 = 9.0;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// Seconds of flight in each straight piece, and the most pieces.
const PIECE_TIME: f32 = 0.06;
const PIECES: u8 = 40;

/// The cosine of the steepest slope that can be stood on.
const LEAST_LEVEL: f32 = 0.7;

#[derive(Clone, Debug)]
pub struct Throw {
    pub points: Vec<Vec3>,
    /// Where it comes down, if that is somewhere to stand.
    pub landing: Option<Vec3>,
}

impl Throw {
    /// `cast` gives the distance to the first surface along a ray, and its normal. An arc that meets nothing comes down
    /// at the height of the player's own floor, so that a scene needs none.
    pub fn aimed(aim: Pose, floor_height: f32, cast: impl Fn(Ray) -> Option<(f32, Vec3)>) -> Self {
        let on_floor = |ray: Ray| {
            let distance = (floor_height - ray.origin.y) / ray.direction.y;
            (ray.direction.y < 0.0 && distance >= 0.0).then_some((distance, Vec3::Y))
        };
        Self::until(aim, cast)
            .or_else(|| Self::until(aim, on_floor))
            .unwrap_or_else(|| Self { points: flight(aim).collect(), landing: None })
    }

    fn until(aim: Pose, cast: impl Fn(Ray) -> Option<(f32, Vec3)>) -> Option<Self> {
        let mut points = Vec::new();
        for (origin, end) in flight(aim).zip(flight(aim).skip(1)) {
            points.push(origin);
            let (direction, length) = (end - origin).normalize_and_length();
            let ray = Ray { origin, direction };
            if let Some((distance, normal)) = cast(ray).filter(|&(distance, _)| distance <= length) {
                points.push(ray.at(distance));
                return Some(Self { points, landing: (normal.y > LEAST_LEVEL).then(|| ray.at(distance)) });
            }
        }
        None
    }
}

fn flight(aim: Pose) -> impl Iterator<Item = Vec3> {
    let velocity = aim.rotation * Vec3::NEG_Z * SPEED;
    let times = (0..=PIECES).map(|piece| f32::from(piece) * PIECE_TIME);
    times.map(move |time| aim.position + (velocity + GRAVITY * time / 2.0) * time)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEVEL_AIM: Pose = Pose::from_position(Vec3::Y);

    fn plane(normal: Vec3, offset: f32) -> impl Fn(Ray) -> Option<(f32, Vec3)> {
        move |ray| {
            Some(((offset - normal.dot(ray.origin)) / normal.dot(ray.direction), normal)).filter(|hit| hit.0 > 0.0)
        }
    }

    #[test]
    fn it_lands_where_a_stone_would_even_below_the_present_floor() {
        let landing = Throw::aimed(LEVEL_AIM, 0.0, plane(Vec3::Y, -1.0)).landing.unwrap();
        let range = SPEED * (2.0 * 2.0 / 9.81f32).sqrt();
        assert!(landing.distance(Vec3::new(0.0, -1.0, -range)) < 0.02, "{landing}");
    }

    #[test]
    fn a_wall_is_no_place_to_stand_but_empty_space_is() {
        let at_wall = Throw::aimed(LEVEL_AIM, 0.0, plane(Vec3::Z, -2.0));
        assert_eq!(at_wall.landing, None);
        assert!((at_wall.points.last().unwrap().z + 2.0).abs() < 1e-5);
        assert!((Throw::aimed(LEVEL_AIM, 0.25, |_| None).landing.unwrap().y - 0.25).abs() < 1e-5);
    }
}
