//! Chooses the plane that best cuts a piece.
//!
//! A piece is convex when none of it rises above any of its tangent planes. So the price of a cut is the integral,
//! over the surface of both halves, of how far that half rises above the tangent plane. Unlike the volume of the
//! halves' hulls, it falls at the first cut through a ring or a cup, so no search ahead is needed. It also needs no
//! hulls: one table of the heights of some points (*marks*) over the planes of some samples prices every offset along
//! a direction in one sweep.

use glam::DVec3;

use super::body::Body;
use super::piece::Piece;
use super::samples::Sample;
use crate::HalfSpace;
use crate::tolerances::{CUT_FACES, CUT_OFFSETS, CUT_VALLEYS, CUT_VERTICES, FACE_CUT_BONUS, PARALLEL_COSINE};
use crate::triangle::area_vector;

/// `None` if no plane makes the piece less concave.
pub fn best_plane(piece: &Piece, body: &Body) -> Option<HalfSpace> {
    if piece.samples.is_empty() {
        return None;
    }
    let table = Table::new(piece, body);
    let faces = table.hollow_faces(piece);
    let mut best: Option<(f64, HalfSpace)> = None;
    for normal in directions(&table, &faces) {
        let along = table.marks.iter().map(|mark| normal.dot(*mark));
        let (low, high) = along.fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        // Each offset, with the face that it follows if any.
        let even = (1..=CUT_OFFSETS).map(|step| (low + (high - low) * step as f64 / (CUT_OFFSETS + 1) as f64, None));
        let parallel = faces.iter().filter(|face| face.normal.dot(normal).abs() > PARALLEL_COSINE);
        let mut offsets: Vec<(f64, Option<HalfSpace>)> =
            parallel.map(|face| (face.offset * face.normal.dot(normal).signum(), Some(*face))).collect();
        let is_new = |(offset, _): &(f64, _)| offsets.iter().all(|(face, _)| (face - offset).abs() > 4.0 * body.on_cut);
        offsets.extend(even.filter(is_new).collect::<Vec<_>>());
        offsets.sort_by(|a, b| a.0.total_cmp(&b.0));

        let gains = table.gains(normal, &offsets.iter().map(|&(offset, _)| offset).collect::<Vec<_>>());
        for ((offset, face), gain) in offsets.into_iter().zip(gains) {
            let gain = if face.is_some() { gain * FACE_CUT_BONUS } else { gain };
            if gain > best.map_or(0.0, |(most, _)| most) {
                best = Some((gain, face.unwrap_or(HalfSpace { normal, offset })));
            }
        }
    }
    best.map(|(_, plane)| plane)
}

/// Across the longest side. For a hollow with too little area to be sampled, which has a larger share of a half.
pub fn middle_plane(piece: &Piece) -> HalfSpace {
    let bounds = piece.envelope.bounds;
    HalfSpace::through(bounds.center().as_dvec3(), DVec3::AXES[bounds.size().max_position()])
}

/// Normals worth trying, no two alike.
fn directions(table: &Table, faces: &[HalfSpace]) -> Vec<DVec3> {
    let mut found: Vec<DVec3> = faces.iter().map(|face| face.normal).chain(DVec3::AXES).collect();

    // Across the valleys: between a sample and the one that rises highest above it. Deep ones are drawn more often.
    let step = table.rises.iter().map(|&rise| f64::from(rise)).sum::<f64>() / CUT_VALLEYS as f64;
    let mut due = 0.5 * step;
    for (index, sample) in table.samples.iter().enumerate() {
        due -= f64::from(table.rises[index]);
        if due < 0.0 {
            due = (due + step).max(0.0);
            let height = |other: &&Sample| sample.normal.dot(other.point);
            let across = table.samples.iter().max_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or(sample);
            found.extend([sample.normal - across.normal, across.point - sample.point, sample.normal]);
        }
    }
    for (a, b) in [(DVec3::X, DVec3::Y), (DVec3::Y, DVec3::Z), (DVec3::Z, DVec3::X)] {
        found.extend([a + b, a - b, DVec3::ONE - 2.0 * a, DVec3::ONE]);
    }

    let mut distinct: Vec<DVec3> = Vec::new();
    for direction in found.into_iter().filter_map(DVec3::try_normalize) {
        if distinct.iter().all(|other| other.dot(direction).abs() <= PARALLEL_COSINE) {
            distinct.push(direction);
        }
    }
    distinct
}

struct Table<'a> {
    samples: &'a [Sample],
    /// First the samples, sunk a little so that those on a cutting plane fall on the solid's side; then vertices.
    marks: Vec<DVec3>,
    /// A row for each mark: its height over each sample's plane, as a share of the body's size.
    heights: Vec<f32>,
    /// The greatest of those for each sample.
    rises: Vec<f32>,
    on_cut: f64,
}

impl<'a> Table<'a> {
    fn new(piece: &'a Piece, body: &Body) -> Self {
        let (samples, points) = (&piece.samples[..], &piece.surface.points);
        let mut marks: Vec<DVec3> = samples.iter().map(|at| at.point - 2.0 * body.on_cut * at.normal).collect();
        // Vertices stand in for spikes and wires, which have too little area to be sampled.
        marks.extend(piece.envelope.vertices().iter().map(|vertex| vertex.as_dvec3()));
        marks.extend(points.iter().step_by(points.len().div_ceil(CUT_VERTICES)));

        let (mut heights, mut rises) = (Vec::with_capacity(marks.len() * samples.len()), vec![0.0; samples.len()]);
        let scale = body.size.recip();
        for &mark in &marks {
            heights.extend(samples.iter().map(|at| ((at.normal.dot(mark - at.point) - body.on_cut) * scale) as f32));
            raise(&mut rises, &heights[heights.len() - samples.len()..]);
        }
        Self { samples, marks, heights, rises, on_cut: body.on_cut }
    }

    /// The planes of the flat faces that the piece rises most above.
    fn hollow_faces(&self, piece: &Piece) -> Vec<HalfSpace> {
        let holds = |plane: &HalfSpace, point: DVec3, normal: DVec3| {
            plane.normal.dot(normal) > PARALLEL_COSINE && plane.height(point).abs() <= 2.0 * self.on_cut
        };
        // Each with its number of samples, and the sum of their rises.
        let mut faces: Vec<(HalfSpace, usize, f32)> = Vec::new();
        for (sample, &rise) in self.samples.iter().zip(&self.rises).filter(|(_, rise)| **rise > 0.0) {
            match faces.iter_mut().find(|(plane, ..)| holds(plane, sample.point, sample.normal)) {
                Some((_, count, sum)) => (*count, *sum) = (*count + 1, *sum + rise),
                None => faces.push((HalfSpace::through(sample.point, sample.normal), 1, rise)),
            }
        }
        faces.retain(|&(_, count, _)| count > 2);
        faces.sort_by(|a, b| b.2.total_cmp(&a.2));
        faces.truncate(CUT_FACES);

        // One small triangle's normal is too rough to carry across a large face, so all of them are averaged.
        let mut sums = vec![(DVec3::ZERO, DVec3::ZERO, 0.0); faces.len()];
        for triangle in &piece.surface.triangles {
            let [a, b, c] = triangle.map(|index| piece.surface.points[index as usize]);
            let (vector, middle) = (area_vector([a, b, c]), (a + b + c) / 3.0);
            let (normal, area) = (vector.normalize_or_zero(), vector.length());
            if let Some(face) = faces.iter().position(|(plane, ..)| holds(plane, middle, normal)) {
                sums[face] = (sums[face].0 + vector, sums[face].1 + area * middle, sums[face].2 + area);
            }
        }
        let fitted = |(vector, moment, area): (DVec3, DVec3, f64)| {
            Some(HalfSpace::through(moment / area, vector.try_normalize()?))
        };
        sums.into_iter().filter_map(fitted).collect()
    }

    /// How much the price falls with a cut at each of these rising offsets.
    fn gains(&self, normal: DVec3, offsets: &[f64]) -> Vec<f64> {
        let width = self.samples.len();
        // Band 2k + 1 holds the marks on plane k, which count for neither side, and band 2k those just before it.
        let band_of = |mark: &DVec3| {
            let at = normal.dot(*mark);
            let plane = offsets.partition_point(|&offset| offset + self.on_cut < at);
            2 * plane + usize::from(offsets.get(plane).is_some_and(|&offset| offset - self.on_cut <= at))
        };
        let bands: Vec<usize> = self.marks.iter().map(band_of).collect();
        let mut highest = vec![0.0; (2 * offsets.len() + 1) * width];
        for (row, band) in self.heights.chunks(width).zip(&bands) {
            raise(&mut highest[band * width..][..width], row);
        }

        let mut gains = vec![0.0; offsets.len()];
        for rising in [true, false] {
            let mut rises = vec![0.0; width];
            for step in 0..2 * offsets.len() {
                let band = if rising { step } else { 2 * offsets.len() - step };
                if band % 2 == 1 {
                    let passed = |sample: &usize| (bands[*sample] < band) == rising;
                    let falls = (0..width).filter(passed).map(|sample| self.rises[sample] - rises[sample]);
                    gains[band / 2] += f64::from(falls.sum::<f32>());
                }
                raise(&mut rises, &highest[band * width..][..width]);
            }
        }
        gains
    }
}

fn raise(values: &mut [f32], floors: &[f32]) {
    for (value, &floor) in values.iter_mut().zip(floors) {
        *value = if floor > *value { floor } else { *value };
    }
}
