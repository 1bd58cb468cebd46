//! Exact tests of every edge against every triangle. They share nothing with the detector.

use glam::Vec3;
use kerf_geometry::Aabb;
use kerf_sim::Frame;
use robust::{Coord, Coord3D, orient2d, orient3d};

fn side(corners: [Vec3; 4]) -> f64 {
    let [a, b, c, d] = corners.map(|Vec3 { x, y, z }| Coord3D { x, y, z });
    orient3d(a, b, c, d)
}

fn agree(signs: [f64; 3]) -> bool {
    signs.iter().all(|&sign| sign >= 0.0) || signs.iter().all(|&sign| sign <= 0.0)
}

/// Whether a segment and a triangle share a point.
fn meets([p, q]: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> bool {
    let (from, to) = (side([a, b, c, p]), side([a, b, c, q]));
    if from != 0.0 || to != 0.0 {
        return from * to <= 0.0 && agree([side([p, q, a, b]), side([p, q, b, c]), side([p, q, c, a])]);
    }
    let across = (b - a).cross(c - a).abs().max_position();
    let turn = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|at| Coord { x: at[(across + 1) % 3], y: at[(across + 2) % 3] });
        orient2d(a, b, c)
    };
    let inward = turn([a, b, c]).signum();
    let is_outside = |from: Vec3, to: Vec3| [p, q].iter().all(|&end| inward * turn([from, to, end]) < 0.0);
    let turns = [a, b, c].map(|corner| turn([p, q, corner]));
    let is_beside = turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0);
    !(is_beside || is_outside(a, b) || is_outside(b, c) || is_outside(c, a))
}

struct Triangle {
    /// A cloth's index, or `None` for a body.
    owner: Option<usize>,
    vertices: [u32; 3],
    corners: [Vec3; 3],
    bounds: Aabb,
}

fn pierces(first: &Triangle, second: &Triangle) -> bool {
    let is_shared = |corner: usize| first.owner == second.owner && second.vertices.contains(&first.vertices[corner]);
    let sides = [[0, 1], [1, 2], [2, 0]].into_iter().filter(|&[from, to]| !is_shared(from) && !is_shared(to));
    sides.into_iter().any(|ends| meets(ends.map(|end| first.corners[end]), second.corners))
}

/// The pairs of triangles, of which at least one is cloth, that touch or cross anywhere but at a shared vertex.
pub fn crossings(frame: &Frame) -> usize {
    let mut triangles = Vec::new();
    let mut add = |owner: Option<usize>, indices: &[[u32; 3]], place: &dyn Fn(usize) -> Vec3| {
        for &vertices in indices {
            let corners = vertices.map(|vertex| place(vertex as usize));
            triangles.push(Triangle { owner, vertices, corners, bounds: Aabb::from_points(corners) });
        }
    };
    for (index, cloth) in frame.cloths.iter().enumerate() {
        add(Some(index), &cloth.topology.triangles, &|vertex| cloth.positions[vertex]);
    }
    for body in frame.bodies.iter() {
        let surface = &body.info.solid.surface;
        add(None, &surface.triangles, &|vertex| body.pose.transform_point(surface.positions[vertex]));
    }
    triangles.sort_by(|a, b| a.bounds.min.x.total_cmp(&b.bounds.min.x));
    let crossed_by = |(index, first): (usize, &Triangle)| {
        let later = triangles[index + 1..].iter().take_while(|second| second.bounds.min.x <= first.bounds.max.x);
        let near =
            later.filter(|second| first.owner.or(second.owner).is_some() && first.bounds.overlaps(&second.bounds));
        near.filter(|second| pierces(first, second) || pierces(second, first)).count()
    };
    triangles.iter().enumerate().map(crossed_by).sum()
}

#[test]
fn it_sees_crossing_and_touching_and_nothing_else() {
    let sheet = |keys: &str| format!("[[cloth]]\nshape.sheet = {{ size = [1, 1], cells = [3, 3] }}\n{keys}\n");
    let with = |keys: &str| crossings(&crate::rig::start(&(sheet("") + &sheet(keys))).frame());
    assert!(
        with("rotation_deg = [30, 10, 0]") > 0
            && with("position = [0.2, 0, 0.1]") > 0
            && with("position = [1, 0, 0]") > 0
    );
    assert_eq!([with("position = [0.2, 1e-7, 0.1]"), with("position = [1.001, 0, 0]")], [0, 0]);
    assert!(crossings(&crate::rig::start(&(sheet("") + "[[body]]\nshape.sphere.radius = 0.1")).frame()) > 0);
}
