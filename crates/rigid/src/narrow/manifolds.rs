//! From any number of contact points to a few manifolds of at most four.

use std::ops::Range;

use glam::Vec3;
use kerf_geometry::Pose;

use crate::manifold::{MAX_POINTS, Manifold, ManifoldPoint, Manifolds};
use crate::tolerance::{MAX_MANIFOLDS, SHARED_NORMAL, SHELL_NORMALS, SHELL_TIERS};

/// A slight slope in no special direction. Among points of about the same depth it picks a corner, and always the same.
const CORNER_BIAS: Vec3 = Vec3::new(0.004, 0.0025, 0.0015);

/// Of the merge distance: how far a point must stand out of a manifold to get another.
const UNEVENNESS: f32 = 0.2;

struct Group {
    normal: Vec3,
    points: Range<usize>,
    least_separation: f32,
    /// The distance from its normal to the nearest that has a manifold already.
    novelty: f32,
}

/// The points that the elements of one pair of shapes have given.
#[derive(Default)]
pub struct Candidates {
    groups: Vec<Group>,
    points: Vec<ManifoldPoint>,
    merged: Vec<ManifoldPoint>,
}

impl Candidates {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.points.clear();
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// The points that were added after there were `len`.
    pub fn since(&self, len: usize) -> &[ManifoldPoint] {
        &self.points[len..]
    }

    /// Takes those points back.
    pub fn truncate(&mut self, len: usize) {
        self.points.truncate(len);
        self.groups.truncate(self.groups.partition_point(|group| group.points.start < len));
    }

    pub fn add(&mut self, normal: Vec3, points: impl Iterator<Item = ManifoldPoint>) {
        let start = self.points.len();
        self.points.extend(points);
        if let Some(least_separation) = self.points[start..].iter().map(|point| point.separation).reduce(f32::min) {
            self.groups.push(Group { normal, points: start..self.points.len(), least_separation, novelty: 2.0 });
        }
    }

    /// Joins groups whose normals agree, deepest first.
    pub fn reduce(&mut self, second_in_first: &Pose, merge_distance: f32) -> Manifolds {
        let mut manifolds = Manifolds::new();
        if let [only] = self.groups.as_slice() {
            manifolds.push(widest_four(only.normal, &self.points, merge_distance));
            return manifolds;
        }
        self.groups.sort_by(|a, b| a.least_separation.total_cmp(&b.least_separation));
        while let Some(&Group { normal, .. }) = self.groups.first()
            && manifolds.len() < MAX_MANIFOLDS
        {
            self.merge_with_first(second_in_first);
            // These points come from several faces, so four of them need not cover the rest, as they do on one.
            while !self.merged.is_empty() && manifolds.len() < MAX_MANIFOLDS {
                let manifold = widest_four(normal, &self.merged, merge_distance);
                self.merged.retain(|point| stands_out(point, &manifold, merge_distance));
                manifolds.push(manifold);
            }
        }
        manifolds
    }

    /// For shells, which can touch all the way round and at thousands of points. Of normals that are about as deep, it
    /// takes those that differ most. Points that share one are sorted into tiers by their gap, counted in `skin`s.
    pub fn reduce_evenly(&mut self, second_in_first: &Pose, merge_distance: f32, skin: f32) -> Manifolds {
        let (mut manifolds, mut further) = (Manifolds::new(), Vec::new());
        while !self.groups.is_empty() && manifolds.len() < SHELL_NORMALS {
            let rank = |group: &Group| group.least_separation - 2.0 * skin * group.novelty;
            let next = self.groups.iter().map(rank).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            self.groups.swap(0, next.map_or(0, |(index, _)| index));
            let normal = self.groups[0].normal;
            self.merge_with_first(second_in_first);
            self.groups.iter_mut().for_each(|group| group.novelty = group.novelty.min(group.normal.distance(normal)));

            self.merged.sort_by(|a, b| a.separation.total_cmp(&b.separation));
            // One manifold is solved as a whole, so a flat patch is best kept in one.
            let (least, whole) = (self.merged[0].separation, widest_four(normal, &self.merged, merge_distance));
            if !self.merged.iter().any(|point| stands_out(point, &whole, merge_distance)) {
                manifolds.push(whole);
                continue;
            }
            let tier_of = |point: &ManifoldPoint| {
                SHELL_TIERS.iter().filter(|&&tier| point.separation - least > tier * skin).count()
            };
            let mut tiers = self.merged.chunk_by(|a, b| tier_of(a) == tier_of(b));
            manifolds.extend(tiers.next().map(|points| widest_four(normal, points, merge_distance)));
            further.extend(tiers.map(|points| (points[0].separation, widest_four(normal, points, merge_distance))));
        }
        further.sort_by(|a, b| a.0.total_cmp(&b.0));
        let room = MAX_MANIFOLDS - manifolds.len();
        manifolds.extend(further.into_iter().take(room).map(|(_, manifold)| manifold));
        manifolds
    }

    /// Moves the points of the first group, and of all whose normals agree with its own, to `merged`.
    fn merge_with_first(&mut self, second_in_first: &Pose) {
        let normal = self.groups[0].normal;
        self.merged.clear();
        let mut is_first = true;
        self.groups.retain(|group| {
            let joins = std::mem::take(&mut is_first) || group.normal.dot(normal) > SHARED_NORMAL;
            if joins {
                self.merged.extend(self.points[group.points.clone()].iter().map(|point| {
                    // The gap is measured along the shared normal from now on, and must stay what it was.
                    let gap = normal.dot(second_in_first.transform_point(point.on_second) - point.on_first);
                    ManifoldPoint { on_first: point.on_first + normal * (gap - point.separation), ..*point }
                }));
            }
            !joins
        });
    }
}

/// Whether `point` would touch sooner than the gaps at the manifold's points imply.
fn stands_out(point: &ManifoldPoint, manifold: &Manifold, merge_distance: f32) -> bool {
    let kept = manifold.points();
    let across = |other: &ManifoldPoint| (other.on_first - kept[0].on_first).reject_from_normalized(manifold.normal);
    if kept.iter().any(|other| across(other).distance(across(point)) <= merge_distance) {
        return false;
    }
    let rise = |other: &ManifoldPoint| other.separation - kept[0].separation;
    let area = |a: &ManifoldPoint, b: &ManifoldPoint| manifold.normal.dot(across(a).cross(across(b)));
    let implied = match kept {
        [_, a, b, ..] => (rise(a) * area(point, b) + rise(b) * area(a, point)) / area(a, b),
        [_, a] => rise(a) * across(point).dot(across(a)) / across(a).length_squared(),
        _ => 0.0,
    };
    rise(point) < implied - UNEVENNESS * merge_distance
}

/// The deepest point, the one furthest from it, and then those that add most area.
fn widest_four(normal: Vec3, points: &[ManifoldPoint], merge_distance: f32) -> Manifold {
    if points.len() == 1 {
        return Manifold::new(normal, points);
    }
    let (deepest, _) = best(points, 0.0, |point| point.on_second.dot(CORNER_BIAS) - point.separation);
    let mut chosen = [deepest; MAX_POINTS];

    let (furthest, span) = best(points, merge_distance, |point| point.on_first.distance(deepest.on_first));
    if span <= merge_distance {
        return Manifold::new(normal, &chosen[..1]);
    }
    chosen[1] = furthest;

    let least_area = merge_distance * span;
    let area = |from: &ManifoldPoint, to: &ManifoldPoint, point: &ManifoldPoint| {
        normal.dot((to.on_first - from.on_first).cross(point.on_first - from.on_first))
    };
    let (third, width) = best(points, least_area, |point| area(&deepest, &furthest, point).abs());
    chosen[2] = third;
    if width <= least_area || points.len() == 3 {
        return Manifold::new(normal, &chosen[..2 + usize::from(width > least_area)]);
    }

    let winding = area(&deepest, &furthest, &third).signum();
    let sides = [(&deepest, &furthest), (&furthest, &third), (&third, &deepest)];
    let outside =
        |point: &ManifoldPoint| sides.iter().map(|(from, to)| -winding * area(from, to, point)).fold(0.0, f32::max);
    let (fourth, gain) = best(points, least_area, outside);
    chosen[3] = fourth;
    Manifold::new(normal, &chosen[..if gain <= least_area { 3 } else { 4 }])
}

/// A later point must win by a clear `lead`, so that rounding does not pick a new set at every rebuild.
#[inline(always)]
fn best(points: &[ManifoldPoint], lead: f32, score: impl Fn(&ManifoldPoint) -> f32) -> (ManifoldPoint, f32) {
    let mut best = (0, score(&points[0]));
    for (index, point) in points.iter().enumerate().skip(1) {
        let score = score(point);
        best = std::hint::select_unpredictable(score > best.1 + lead, (index, score), best);
    }
    (points[best.0], best.1)
}
