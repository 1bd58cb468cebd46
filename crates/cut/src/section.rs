//! A solid's cross-section in a blade's plane: what the teeth rest on, and what a stroke has left to cut.
//!
//! In a plane's own frame, X is across it. A section's x is along −Z, towards the blade's tip, and its y is along Y.

use clipper2_rust::{FillRule, Path64, Paths64, Point64, difference_64, union_subjects_64};
use glam::{DQuat, DVec2, DVec3};
use kerf_geometry::{Pose, Solid};
use rustc_hash::FxHashMap;

use crate::tolerance::{SECTION_GRID, SHELL_SECTION};

/// A plane in a solid's frame.
#[derive(Clone, Copy, Debug)]
pub struct Cutting {
    origin: DVec3,
    rotation: DQuat,
}

impl From<Pose> for Cutting {
    fn from(pose: Pose) -> Self {
        Self { origin: pose.position.as_dvec3(), rotation: pose.rotation.as_dquat().normalize() }
    }
}

impl Cutting {
    /// A point of a section, in the solid's frame.
    pub fn raise(&self, point: DVec2) -> DVec3 {
        self.origin + self.rotation * DVec3::new(0.0, point.y, -point.x)
    }
}

/// An area of a plane.
#[derive(Clone, Debug, Default)]
pub struct Section(Paths64);

/// A section's sides as seen from a line in it, with the material on their left.
pub struct Outline(Vec<[DVec2; 2]>);

impl Section {
    /// Where planes that are these distances across from `plane` go through a solid.
    pub fn of<const N: usize>(solid: &Solid, plane: &Cutting, levels: [f64; N]) -> [Self; N] {
        let [along, up, across] = [DVec3::NEG_Z, DVec3::Y, DVec3::X].map(|axis| plane.rotation * axis);
        let from_origin = |vertex: u32| solid.surface.positions[vertex as usize].as_dvec3() - plane.origin;
        let heights: Vec<f64> =
            (0..solid.surface.positions.len() as u32).map(|at| across.dot(from_origin(at))).collect();
        let (low, high) = levels.iter().fold((f64::MAX, f64::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let is_near = |corners: &&[u32; 3]| {
            let own = DVec3::from(corners.map(|vertex| heights[vertex as usize]));
            own.min_element() <= high && own.max_element() > low
        };
        let near: Vec<&[u32; 3]> = solid.surface.triangles.iter().filter(is_near).collect();
        levels.map(|level| {
            // An edge is named by its vertex below the plane, and then the one above.
            let crossing = |[below, above]: [u32; 2]| {
                let [start, end] = [below, above].map(|vertex| heights[vertex as usize]);
                let point = from_origin(below).lerp(from_origin(above), (level - start) / (end - start));
                DVec2::new(along.dot(point), up.dot(point))
            };
            let side = |&&[a, b, c]: &&[u32; 3]| {
                let rises = |&[from, to]: &[u32; 2]| heights[from as usize] <= level && heights[to as usize] > level;
                Some([
                    [[b, a], [c, b], [a, c]].into_iter().find(rises)?,
                    [[a, b], [b, c], [c, a]].into_iter().find(rises)?,
                ])
            };
            let sides: Vec<[[u32; 2]; 2]> = near.iter().filter_map(side).collect();
            let outlines: Paths64 = if solid.shell.is_some() {
                sides.iter().map(|ends| on_grid(thickened(ends.map(crossing)))).collect()
            } else {
                loops(&sides).map(|edges| on_grid(edges.into_iter().map(crossing))).collect()
            };
            Self(union_subjects_64(&outlines, FillRule::NonZero))
        })
    }

    /// What is in either.
    pub fn joined(self, other: Self) -> Self {
        Self(union_subjects_64(&[self.0, other.0].concat(), FillRule::NonZero))
    }

    /// Whether nothing is left.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out what is within these corners.
    pub fn remove(&mut self, corners: [DVec2; 4]) {
        self.0 = difference_64(&self.0, &vec![on_grid(corners)], FillRule::NonZero);
    }

    /// With x along the unit vector `along` from `origin`.
    pub fn seen_from(&self, origin: DVec2, along: DVec2) -> Outline {
        let place = |point: &Point64| {
            let offset = DVec2::new(point.x as f64, point.y as f64) * SECTION_GRID - origin;
            DVec2::new(along.dot(offset), along.perp_dot(offset))
        };
        let sides = |path: &'_ Path64| {
            path.iter().zip(path.iter().cycle().skip(1)).map(|(from, to)| [place(from), place(to)]).collect::<Vec<_>>()
        };
        Outline(self.0.iter().flat_map(sides).collect())
    }
}

impl Outline {
    /// The stretches of its sides that are in a box.
    pub fn within(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = [DVec2; 2]> {
        self.0.iter().filter_map(move |&side| clipped(clipped(side, 0, min.x, max.x)?, 1, min.y, max.y))
    }

    /// The area of the material in a box.
    pub fn area(&self, min: DVec2, max: DVec2) -> f64 {
        let height = |y: f64| (y - min.y).clamp(0.0, max.y - min.y);
        let under = |[from, to]: [DVec2; 2]| {
            let [start, end] = clipped([from, to], 1, min.y, max.y).unwrap_or([from; 2]);
            let stretches = [[from, start], [start, end], [end, to]];
            stretches.into_iter().map(|[a, b]| 0.5 * (a.x - b.x) * (height(a.y) + height(b.y))).sum::<f64>()
        };
        self.0.iter().filter_map(|&side| clipped(side, 0, min.x, max.x)).map(under).sum()
    }
}

/// The stretch of a side whose coordinate along `axis` is from `low` to `high`.
fn clipped([from, to]: [DVec2; 2], axis: usize, low: f64, high: f64) -> Option<[DVec2; 2]> {
    let (start, end) = (from[axis], to[axis]);
    let limited = |point: DVec2| match point[axis].max(low).min(high) {
        inside if inside == point[axis] => point,
        bound => from.lerp(to, (bound - start) / (end - start)),
    };
    (low <= high && start.max(end) >= low && start.min(end) <= high).then(|| [limited(from), limited(to)])
}

/// Chains sides that each go from one edge to another.
fn loops(sides: &[[[u32; 2]; 2]]) -> impl Iterator<Item = Vec<[u32; 2]>> {
    let mut next: FxHashMap<[u32; 2], [u32; 2]> = sides.iter().map(|&[from, to]| (from, to)).collect();
    let follow = move |&[first, _]: &[[u32; 2]; 2]| {
        std::iter::successors(next.remove(&first), |edge| next.remove(edge)).collect::<Vec<_>>()
    };
    sides.iter().map(follow).filter(|edges| edges.len() >= 3)
}

/// Counter-clockwise.
fn thickened([from, to]: [DVec2; 2]) -> [DVec2; 4] {
    let along = (to - from).normalize_or(DVec2::X) * (0.5 * SHELL_SECTION);
    let (from, to, left) = (from - along, to + along, along.perp());
    [from - left, to - left, to + left, from + left]
}

fn on_grid(points: impl IntoIterator<Item = DVec2>) -> Path64 {
    let cell = |point: DVec2| (point / SECTION_GRID).round();
    points.into_iter().map(cell).map(|cell| Point64::new(cell.x as i64, cell.y as i64)).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kerf_geometry::{Convex, Hull, Random};

    use super::*;

    const FAR: DVec2 = DVec2::splat(10.0);

    #[test]
    fn slices_add_up_to_the_volume_in_any_plane() {
        let (mut random, size) = (Random::new(3), Vec3::new(0.3, 0.5, 0.2));
        let solid = Solid::from_convex(Convex::Hull(Hull::cuboid(size)));
        for _ in 0..10 {
            let plane = Cutting::from(Pose::new(random.in_box(0.1 * size), random.rotation()));
            let sections = Section::of::<400>(&solid, &plane, std::array::from_fn(|at| 0.002 * at as f64 - 0.4));
            let areas =
                sections.iter().map(|section| section.seen_from(DVec2::ONE, DVec2::new(0.6, 0.8)).area(-FAR, FAR));
            assert!((0.002 * areas.sum::<f64>() / 0.03 - 1.0).abs() < 1e-3);
        }
    }

    #[test]
    fn the_area_in_a_box_is_what_removing_the_box_takes() {
        let (mut random, ball) = (Random::new(5), Solid::from_convex(Convex::Sphere { radius: 1.0 }));
        let [mut section] = Section::of(&ball, &Pose::IDENTITY.into(), [0.1]);
        for _ in 0..30 {
            let (origin, along) = (random.in_box(Vec3::ONE).truncate().as_dvec2(), random.unit_vector().truncate());
            let (along, max) = (along.as_dvec2().normalize(), DVec2::new(0.5, 0.2));
            let before = section.seen_from(origin, along);
            section.remove([DVec2::ZERO, max.with_y(0.0), max, max.with_x(0.0)].map(|at| origin + along.rotate(at)));
            let taken = before.area(-FAR, FAR) - section.seen_from(origin, along).area(-FAR, FAR);
            assert!((taken - before.area(DVec2::ZERO, max)).abs() < 1e-7);
        }
    }
}
