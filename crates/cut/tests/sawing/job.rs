//! One solid under the saw, beside the same solid in Manifold.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use kerf_cut::{Edge, Piece, Sweep, Workpiece, saw};
use kerf_geometry::Solid;
use manifold_rust::linalg;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL64;

use crate::checks::is_manifold;

pub struct Job {
    pieces: Vec<(Piece, Workpiece)>,
    pub whole: f64,
    /// What should be left, unless the job has no peer.
    expected: Option<Manifold>,
}

/// An edge along Z, from −9 to 9.
pub fn along_z(x: f64, y: f64) -> Edge {
    [dvec3(x, y, -9.0), dvec3(x, y, 9.0)]
}

pub fn between(from: Edge, to: Edge, share: f64) -> Edge {
    [0, 1].map(|end| from[end].lerp(to[end], share))
}

/// The convex, flat area between two edges, as thick as the kerf.
fn swept(from: Edge, to: Edge, kerf: f64) -> Manifold {
    let normal = (from[1] - from[0]).cross(to[0] + to[1] - from[0] - from[1]).normalize();
    let corners = [from, to].concat().into_iter().flat_map(|at| [-0.5, 0.5].map(|side| at + normal * (side * kerf)));
    Manifold::hull(&corners.map(|DVec3 { x, y, z }| linalg::Vec3::new(x, y, z)).collect::<Vec<_>>())
}

impl Job {
    pub fn alone(solid: &Solid) -> Self {
        let whole = solid.mass.volume.into();
        Self { pieces: Workpiece::new(Arc::new(solid.clone())).into_pieces(), whole, expected: None }
    }

    pub fn beside_manifold(solid: &Solid) -> Self {
        let mesh = MeshGL64 {
            num_prop: 3,
            vert_properties: solid.surface.positions.iter().flat_map(|at| at.as_dvec3().to_array()).collect(),
            tri_verts: solid.surface.triangles.as_flattened().iter().map(|&vertex| vertex.into()).collect(),
            ..MeshGL64::default()
        };
        let expected = Manifold::from_mesh_gl64(&mesh);
        Self { whole: expected.volume(), expected: Some(expected), ..Self::alone(solid) }
    }

    pub fn pieces(&self) -> Vec<&Piece> {
        self.pieces.iter().map(|(piece, _)| piece).collect()
    }

    /// That of the only piece.
    pub fn workpiece(&mut self) -> &mut Workpiece {
        let [(_, workpiece)] = &mut self.pieces[..] else { panic!("not one piece") };
        workpiece
    }

    /// Of each piece's mesh, largest first.
    pub fn volumes(&self) -> Vec<f64> {
        let mut volumes: Vec<f64> = self.pieces().iter().map(|piece| piece.solid.surface.signed_volume()).collect();
        volumes.sort_by(|a, b| b.total_cmp(a));
        volumes
    }

    pub fn removed(&self) -> f64 {
        self.whole - self.volumes().iter().sum::<f64>()
    }

    /// One step, after which every piece must be sound.
    pub fn step(&mut self, from: Edge, to: Edge, kerf: f32) {
        let before: Vec<Arc<Solid>> = self.pieces().iter().map(|piece| piece.solid.clone()).collect();
        let (pieces, has_failed) = saw(std::mem::take(&mut self.pieces), Sweep { from, to, kerf });
        assert!(!has_failed, "{from:?} to {to:?}");
        self.pieces = pieces;
        for Piece { solid, .. } in
            self.pieces().into_iter().filter(|piece| !before.iter().any(|old| Arc::ptr_eq(old, &piece.solid)))
        {
            if solid.shell.is_none() {
                let own = solid.surface.mass_properties();
                assert!(
                    is_manifold(&solid.surface) && own.volume > 0.0 && !solid.parts.is_empty(),
                    "{from:?} to {to:?}"
                );
                assert!(
                    (f64::from(own.volume - solid.mass.volume) / self.whole).abs() < 1e-6,
                    "{own:?} for {:?}",
                    solid.mass
                );
            }
        }
    }

    /// A straight, flat stroke. After every step the pieces must be Manifold's.
    pub fn stroke(&mut self, from: Edge, to: Edge, kerf: f32, steps: usize) {
        let before = self.expected.clone();
        for step in 0..steps {
            let [start, end] = [step, step + 1].map(|step| between(from, to, step as f64 / steps as f64));
            self.step(start, end, kerf);
            if let Some(before) = &before {
                self.expected = Some(before.difference(&swept(from, end, f64::from(kerf).max(1e-8))));
                self.compare(&format!("step {step} of {from:?} to {to:?}, kerf {kerf}"));
            }
        }
    }

    fn compare(&self, case: &str) {
        let expected = self.expected.as_ref().unwrap();
        let removed = self.whole - expected.volume();
        // What is under the sliver limit is removed too.
        let (mut volumes, slivers): (Vec<f64>, Vec<f64>) = expected
            .decompose()
            .iter()
            .map(Manifold::volume)
            .filter(|&volume| volume > 0.0)
            .partition(|&volume| volume > 1e-5 * self.whole);
        let allowed = (0.01 * removed).max(1e-6 * self.whole) + slivers.iter().sum::<f64>();
        assert!((self.removed() - removed).abs() <= allowed, "{case}: removed {} for {removed}", self.removed());

        let mut own = self.volumes();
        own.retain(|&volume| volume > 1e-5 * self.whole);
        volumes.sort_by(|a, b| b.total_cmp(a));
        let agree =
            own.len() == volumes.len() && own.iter().zip(&volumes).all(|(a, b)| (a - b).abs() < 1e-4 * self.whole);
        assert!(agree, "{case}: {own:?} for {volumes:?}");
    }
}
