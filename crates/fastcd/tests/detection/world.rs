//! Seeded meshes that deform, tear and fracture, kept apart from any detector.

use glam::{Quat, Vec3};
use kerf_fastcd::{Detector, Kind, MeshId};
use kerf_geometry::{Pose, Random};

#[derive(Clone)]
pub struct Body {
    pub kind: Kind,
    pub triangles: Vec<[u32; 3]>,
    pub start: Vec<Vec3>,
    pub end: Vec<Vec3>,
}

impl Body {
    /// A square of side 1 in the XZ plane, with its corner at the origin, bent by `shape`.
    pub fn sheet(columns: u32, rows: u32, shape: impl Fn(Vec3) -> Vec3) -> Self {
        let at = |column: u32, row: u32| row * (columns + 1) + column;
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let triangles = cells.flat_map(|(x, z)| {
            [[at(x, z), at(x, z + 1), at(x + 1, z)], [at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)]]
        });
        let grid = (0..=rows).flat_map(|z| {
            (0..=columns).map(move |x| Vec3::new(x as f32 / columns as f32, 0.0, z as f32 / rows as f32))
        });
        let start: Vec<Vec3> = grid.map(shape).collect();
        Self { kind: Kind::Deforming, triangles: triangles.collect(), end: start.clone(), start }
    }

    /// Begins the next step, which takes each vertex from where the last one left it to `motion` of that.
    pub fn advance(&mut self, motion: impl FnMut(Vec3) -> Vec3) {
        self.start = std::mem::take(&mut self.end);
        self.end = self.start.iter().copied().map(motion).collect();
    }

    /// Gives the triangles that `is_torn` picks by their centres vertices of their own, moved by `shift`.
    pub fn tear(&mut self, shift: Vec3, is_torn: impl Fn(Vec3) -> bool) {
        let mut copies = vec![None; self.end.len()];
        for corners in &mut self.triangles {
            if is_torn(corners.iter().map(|&vertex| self.end[vertex as usize]).sum::<Vec3>() / 3.0) {
                for vertex in corners {
                    *vertex = *copies[*vertex as usize].get_or_insert_with(|| {
                        self.end.push(self.end[*vertex as usize] + shift);
                        self.end.len() as u32 - 1
                    });
                }
            }
        }
        self.start = self.end.clone();
    }

    /// Splits a triangle into three about its centre.
    pub fn subdivide(&mut self, triangle: usize) {
        let ([a, b, c], center) = (self.triangles[triangle], self.end.len() as u32);
        self.end.push([a, b, c].iter().map(|&vertex| self.end[vertex as usize]).sum::<Vec3>() / 3.0);
        self.start = self.end.clone();
        self.triangles[triangle] = [a, b, center];
        self.triangles.extend([[b, c, center], [c, a, center]]);
    }

    /// Takes away, as a body of their own, the triangles whose first corners `is_taken` picks.
    pub fn split_off(&mut self, is_taken: impl Fn(Vec3) -> bool) -> Self {
        let triangles = self.triangles.extract_if(.., |corners| is_taken(self.end[corners[0] as usize])).collect();
        Self { triangles, ..self.clone() }
    }

    pub fn add_to(&self, detector: &mut Detector) -> MeshId {
        let id = detector.add(self.kind, &self.start, &self.triangles);
        detector.set_positions(id, &self.start, &self.end);
        id
    }
}

/// A smooth random displacement of at most `height`, which changes over about `1 / frequency`.
pub fn swell(random: &mut Random, height: f32, frequency: f32) -> impl Fn(Vec3) -> Vec3 + use<> {
    let waves = [(); 3]
        .map(|()| (random.unit_vector() * frequency, random.unit_vector() * height / 3.0, random.range(0.0, 6.0)));
    move |point| point + waves.iter().map(|&(along, by, phase)| by * (along.dot(point) + phase).sin()).sum::<Vec3>()
}

/// A small random turn about the middle of the unit square, and a shift.
pub fn tumble(random: &mut Random) -> Pose {
    let (rotation, middle) = (Quat::from_scaled_axis(random.unit_vector() * 0.3), Vec3::new(0.5, 0.0, 0.5));
    Pose::new(middle - rotation * middle + random.in_box(Vec3::splat(0.08)), rotation)
}
