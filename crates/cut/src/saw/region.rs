//! The area that a blade has swept within its plane.

use clipper2_rust::{FillRule, Path64, Paths64, Point64, simplify_paths, union_subjects_64};
use glam::DVec2;

/// The area's reach from its origin is this many units of the integer grid that it is kept on.
const GRID_UNITS: f64 = (1_u64 << 40) as f64;

/// In margins: how far the point of a sharp corner may move as a sweep is grown.
const LONGEST_MITRE: f64 = 3.0;

/// In margins: a corner that is nearer than this to the line between its neighbours is dropped.
const STRAIGHTNESS: f64 = 0.1;

#[derive(Clone)]
pub struct Swept {
    outlines: Paths64,
    /// Nothing outside the rectangle between these corners is kept, so that the marks of a blade's ends do not add up.
    limits: [DVec2; 2],
    /// How far that goes from the origin, along either axis.
    reach: f64,
    /// What each sweep is grown by, so that it clears a face that it ends on.
    margin: f64,
}

impl Swept {
    /// An area that matters only within `border` of the box of `footprint`.
    pub fn new(footprint: impl Iterator<Item = DVec2>, border: f64, margin: f64) -> Self {
        let [min, max] = footprint
            .fold(None, |limits: Option<[DVec2; 2]>, at| {
                Some(limits.map_or([at; 2], |[min, max]| [min.min(at), max.max(at)]))
            })
            .unwrap_or_default();
        let limits = [min - border, max + border];
        Self { outlines: Vec::new(), limits, reach: limits[0].abs().max(limits[1].abs()).max_element(), margin }
    }

    /// Adds what the edge from heel to tip passes over between two places.
    pub fn add(&mut self, [heel, tip]: [DVec2; 2], [next_heel, next_tip]: [DVec2; 2]) {
        let polygons = if let Some(pivot) = crossing([heel, tip], [next_heel, next_tip]) {
            vec![vec![heel, pivot, next_heel], vec![tip, pivot, next_tip]]
        } else if let Some(pivot) = crossing([heel, next_heel], [tip, next_tip]) {
            vec![vec![heel, tip, pivot], vec![next_heel, next_tip, pivot]]
        } else {
            vec![vec![heel, tip, next_tip, next_heel]]
        };
        let scale = GRID_UNITS / self.reach;
        for polygon in polygons {
            let on_grid = |at: DVec2| Point64::new((at.x * scale).round() as i64, (at.y * scale).round() as i64);
            let outline: Path64 = self.within_reach(self.grown(polygon)).into_iter().map(on_grid).collect();
            self.outlines.push(outline);
        }
        let joined = union_subjects_64(&self.outlines, FillRule::NonZero);
        self.outlines = simplify_paths(&joined, STRAIGHTNESS * self.margin * scale, true);
        self.outlines.retain(|outline| outline.len() >= 3);
    }

    /// Counter-clockwise round the area, and clockwise round its holes.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<DVec2>> {
        let at = |point: &Point64| DVec2::new(point.x as f64, point.y as f64) * (self.reach / GRID_UNITS);
        self.outlines.iter().map(move |outline| outline.iter().map(at).collect())
    }

    /// Counter-clockwise. Empty if it has no area to speak of.
    fn grown(&self, mut polygon: Vec<DVec2>) -> Vec<DVec2> {
        polygon.dedup_by(|a, b| a.distance(*b) < self.margin);
        if polygon.len() > 1 && polygon[0].distance(polygon[polygon.len() - 1]) < self.margin {
            polygon.pop();
        }
        let (area, perimeter) = sides(&polygon).fold((0.0, 0.0), |(area, perimeter), [from, to]| {
            (area + (from - polygon[0]).perp_dot(to - polygon[0]), perimeter + from.distance(to))
        });
        if area.abs() <= 1e-3 * self.margin * perimeter {
            return Vec::new();
        } else if area < 0.0 {
            polygon.reverse();
        }
        let outwards: Vec<DVec2> = sides(&polygon).map(|[from, to]| (from - to).perp().normalize()).collect();
        let mut grown = Vec::with_capacity(2 * polygon.len());
        for (corner, &at) in polygon.iter().enumerate() {
            let (before, after) = (outwards[(corner + polygon.len() - 1) % polygon.len()], outwards[corner]);
            let mitre = (before + after) / (1.0 + before.dot(after));
            if mitre.length() <= LONGEST_MITRE {
                grown.push(at + mitre * self.margin);
            } else {
                grown.extend([before + before.perp(), after - after.perp()].map(|offset| at + offset * self.margin));
            }
        }
        grown
    }

    fn within_reach(&self, polygon: Vec<DVec2>) -> Vec<DVec2> {
        let [min, max] = self.limits;
        let borders = [(DVec2::X, max), (DVec2::Y, max), (DVec2::NEG_X, min), (DVec2::NEG_Y, min)];
        borders.into_iter().fold(polygon, |polygon, (outwards, corner)| {
            let mut kept = Vec::with_capacity(polygon.len() + 1);
            for [from, to] in sides(&polygon) {
                let [start, end] = [from, to].map(|at| (at - corner).dot(outwards));
                kept.extend((start <= 0.0).then_some(from));
                kept.extend(((start <= 0.0) != (end <= 0.0)).then(|| from.lerp(to, start / (start - end))));
            }
            kept
        })
    }
}

fn sides(polygon: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..polygon.len()).map(|corner| [polygon[corner], polygon[(corner + 1) % polygon.len()]])
}

fn crossing([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> Option<DVec2> {
    let [start, end] = [a, b].map(|at| (d - c).perp_dot(at - c));
    (start * end < 0.0 && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0)
        .then(|| a.lerp(b, start / (start - end)))
}
