//! Closed meshes, made from formulas.

use std::f32::consts::TAU;

use glam::{IVec3, Vec2, Vec3};
use kerf_geometry::TriangleMesh;

/// The surface swept by a loop of (radius, height), counter-clockwise, as it turns about Y.
pub fn turned(profile: &[Vec2], sectors: u32) -> TriangleMesh {
    let count = profile.len() as u32;
    let mut mesh = TriangleMesh::default();
    for sector in 0..sectors {
        let angle = TAU * sector as f32 / sectors as f32;
        let (sine, cosine) = libm::sincosf(angle);
        mesh.positions.extend(profile.iter().map(|at| Vec3::new(at.x * cosine, at.y, at.x * sine)));
        let at = |turn: u32, point: u32| (sector + turn) % sectors * count + point % count;
        for point in 0..count {
            let [a, b, c, d] = [at(0, point), at(0, point + 1), at(1, point + 1), at(1, point)];
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    mesh.welded()
}

fn on_circle(share: f32) -> Vec2 {
    Vec2::new(libm::cosf(TAU * share), libm::sinf(TAU * share))
}

/// Of radius 1 to the middle of the tube.
pub fn ring(tube: f32) -> TriangleMesh {
    turned(&(0..16).map(|step| Vec2::X + tube * on_circle(step as f32 / 16.0)).collect::<Vec<_>>(), 40)
}

pub fn ball(radius: f32) -> TriangleMesh {
    let arc = (1..16).map(|step| radius * on_circle(step as f32 / 32.0 - 0.25));
    turned(&[-radius * Vec2::Y].into_iter().chain(arc).chain([radius * Vec2::Y]).collect::<Vec<_>>(), 32)
}

/// Of radius 1 and height 2, standing on the origin.
pub fn cup(wall: f32) -> TriangleMesh {
    let profile = [(0.0, 0.0), (1.0, 0.0), (1.0, 2.0), (1.0 - wall, 2.0), (1.0 - wall, wall), (0.0, wall)];
    turned(&profile.map(Vec2::from), 48)
}

/// The outside of the unit cubes, with corners from 0 to `size`, for which `filled` holds.
pub fn blocks(size: IVec3, filled: impl Fn(IVec3) -> bool) -> TriangleMesh {
    let is_solid = |cell: IVec3| cell.cmpge(IVec3::ZERO).all() && cell.cmplt(size).all() && filled(cell);
    let cell = |index: i32| IVec3::new(index % size.x, index / size.x % size.y, index / size.x / size.y);
    let mut mesh = TriangleMesh::default();
    for cell in (0..size.element_product()).map(cell).filter(|&cell| is_solid(cell)) {
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            for (beyond, corner, u, v) in [(cell + out, cell + out, u, v), (cell - out, cell, v, u)] {
                if !is_solid(beyond) {
                    let first = mesh.positions.len() as u32;
                    mesh.positions.extend([corner, corner + u, corner + u + v, corner + v].map(|at| at.as_vec3()));
                    mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
                }
            }
        }
    }
    mesh.welded()
}

pub fn moved(mesh: &TriangleMesh, place: impl Fn(Vec3) -> Vec3) -> TriangleMesh {
    TriangleMesh { positions: mesh.positions.iter().map(|&at| place(at)).collect(), triangles: mesh.triangles.clone() }
}

pub fn inside_out(mut mesh: TriangleMesh) -> TriangleMesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    mesh
}

pub fn together(meshes: impl IntoIterator<Item = TriangleMesh>) -> TriangleMesh {
    let mut all = TriangleMesh::default();
    for mesh in meshes {
        let first = all.positions.len() as u32;
        all.positions.extend(mesh.positions);
        all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
    }
    all
}
