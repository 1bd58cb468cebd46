//! How well hulls fit a mesh, from seeded points and winding numbers alone. It shares no code with the decomposition.

use glam::{DVec2, Vec3Swizzles};
use kerf_geometry::{Random, TriangleMesh};

/// The points share vertical lines, so that each line's crossings are found once.
const POINTS_PER_LINE: usize = 40;

/// Both are shares of the mesh's volume.
#[derive(Debug)]
pub struct Fit {
    /// In the mesh and in some hull.
    pub coverage: f64,
    /// In some hull but not in the mesh.
    pub excess: f64,
}

impl Fit {
    pub fn measure(mesh: &TriangleMesh, hulls: &[TriangleMesh], points: usize) -> Self {
        let boxes: Vec<_> = hulls.iter().map(TriangleMesh::bounds).collect();
        let bounds = boxes.iter().fold(mesh.bounds(), |all, next| all.union(next));
        let (low, size, mut random) = (bounds.min.as_dvec3(), bounds.size().as_dvec3(), Random::new(1));
        let mut fraction = || f64::from(random.range(0.0, 1.0));
        let (mut solid, mut covered, mut added) = (0.0, 0.0, 0.0);
        for _ in 0..points / POINTS_PER_LINE {
            let line = low.xz() + size.xz() * DVec2::new(fraction(), fraction());
            let near = hulls.iter().zip(&boxes).filter(|(_, bounds)| {
                line.cmpge(bounds.min.xz().as_dvec2()).all() && line.cmple(bounds.max.xz().as_dvec2()).all()
            });
            let of_hulls: Vec<_> = near.flat_map(|(hull, _)| crossings(hull, line)).collect();
            let of_mesh = crossings(mesh, line);
            for _ in 0..POINTS_PER_LINE {
                let height = low.y + size.y * fraction();
                let [in_mesh, in_hull] = [&of_mesh, &of_hulls].map(|crossings| {
                    crossings.iter().filter(|(at, _)| *at > height).map(|(_, turn)| turn).sum::<i32>() > 0
                });
                solid += f64::from(in_mesh);
                covered += f64::from(in_mesh && in_hull);
                added += f64::from(!in_mesh && in_hull);
            }
        }
        Self { coverage: covered / solid, excess: added / solid }
    }
}

/// The height of each triangle on the vertical line, with 1 if it faces up and −1 if it faces down.
fn crossings(mesh: &TriangleMesh, line: DVec2) -> Vec<(f64, i32)> {
    let mut found = Vec::new();
    for triangle in 0..mesh.triangles.len() {
        let corners = mesh.corners(triangle).map(|corner| corner.as_dvec3());
        let [a, b, c] = corners.map(|corner| corner.xz() - line);
        let weights = glam::DVec3::new(c.perp_dot(b), a.perp_dot(c), b.perp_dot(a));
        if weights.min_element() > 0.0 || weights.max_element() < 0.0 {
            let height = weights.dot(corners.map(|corner| corner.y).into()) / weights.element_sum();
            found.push((height, weights.x.signum() as i32));
        }
    }
    found
}
