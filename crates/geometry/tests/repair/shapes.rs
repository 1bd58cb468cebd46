//! Solids whose volume has a closed form, and ways to put meshes together.

use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use kerf_geometry::{Random, TriangleMesh};

pub fn from_corners(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> TriangleMesh {
    let positions: Vec<Vec3> = triangles.into_iter().flatten().collect();
    let triangles = (0..positions.len() as u32 / 3).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    TriangleMesh { positions, triangles }
}

pub fn all_corners(mesh: &TriangleMesh) -> impl Iterator<Item = [Vec3; 3]> {
    (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle))
}

/// With no vertex shared.
pub fn soup(mesh: &TriangleMesh) -> TriangleMesh {
    from_corners(all_corners(mesh))
}

pub fn joined(meshes: impl IntoIterator<Item = TriangleMesh>) -> TriangleMesh {
    let mut all = TriangleMesh::default();
    for mesh in meshes {
        let first = all.positions.len() as u32;
        all.positions.extend(mesh.positions);
        all.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }
    all
}

pub fn moved(mut mesh: TriangleMesh, mut place: impl FnMut(Vec3) -> Vec3) -> TriangleMesh {
    mesh.positions.iter_mut().for_each(|position| *position = place(*position));
    mesh
}

pub fn inside_out(mut mesh: TriangleMesh) -> TriangleMesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    mesh
}

pub fn shuffled(mut mesh: TriangleMesh, random: &mut Random) -> TriangleMesh {
    for last in 0..mesh.triangles.len() {
        mesh.triangles[last].rotate_left(random.below(3));
        mesh.triangles.swap(last, random.below(last + 1));
    }
    mesh
}

/// A grid of `across` by `along` quads, welded wherever `point` repeats itself.
pub fn grid(across: usize, along: usize, point: impl Fn(usize, usize) -> Vec3) -> TriangleMesh {
    let quad = |cell: usize| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| point(cell % across + i, cell / across + j));
        [[a, b, c], [a, c, d]]
    };
    from_corners((0..across * along).flat_map(quad)).welded()
}

/// The boundary of some unit cubes.
pub fn voxels(cells: &[IVec3]) -> TriangleMesh {
    let mut triangles = Vec::new();
    for (cell, axis, sign) in cells.iter().flat_map(|&cell| (0..6).map(move |side| (cell, side / 2, [1, -1][side % 2])))
    {
        let [out, across, up] = [0, 1, 2].map(|step| IVec3::AXES[(axis + step) % 3]);
        if !cells.contains(&(cell + out * sign)) {
            let base = cell + out * sign.max(0);
            let [a, b, c, d] = [base, base + across, base + across + up, base + up].map(|corner| corner.as_vec3());
            triangles.extend(if sign > 0 { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
        }
    }
    from_corners(triangles).welded()
}

pub fn cells(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.element_product()).map(move |at| IVec3::new(at % size.x, at / size.x % size.y, at / (size.x * size.y)))
}

pub fn cuboid(min: Vec3, max: Vec3) -> TriangleMesh {
    moved(voxels(&[IVec3::ZERO]), |corner| Vec3::select(corner.cmpeq(Vec3::ZERO), min, max))
}

/// A profile of (radius, y), counter-clockwise, turned about Y in `sides` steps.
pub fn lathe(profile: &[(f32, f32)], sides: usize) -> TriangleMesh {
    grid(sides, profile.len(), |side, at| {
        let ((radius, y), angle) = (profile[at % profile.len()], TAU * (side % sides) as f32 / sides as f32);
        Vec3::new(radius * angle.cos(), y, -radius * angle.sin())
    })
}

/// Of a regular polygon of radius 1.
pub fn polygon_area(sides: usize) -> f32 {
    sides as f32 / 2.0 * (TAU / sides as f32).sin()
}

/// A ring about Y whose section is a polygon, and its volume.
pub fn torus(sides: usize, section: usize) -> (TriangleMesh, f32) {
    let angles = (0..section).map(|at| TAU * at as f32 / section as f32);
    let profile: Vec<_> = angles.map(|angle| (2.0 + angle.cos(), angle.sin())).collect();
    (lathe(&profile, sides), 4.0 * polygon_area(sides) * polygon_area(section))
}

/// A block, a ring, a hollow block or a cup, and its volume.
pub fn any_solid(random: &mut Random) -> (TriangleMesh, f32) {
    let sides = 5 + random.below(20);
    match random.below(4) {
        0 => (voxels(&cells(IVec3::new(3, 4, 5)).collect::<Vec<_>>()), 60.0),
        1 => torus(sides, 4 + random.below(9)),
        2 => {
            let is_wall = |cell: &IVec3| cell.min_element() == 0 || cell.max_element() == 4;
            (voxels(&cells(IVec3::splat(5)).filter(is_wall).collect::<Vec<_>>()), 98.0)
        }
        _ => {
            let profile = [(0.0, 0.0), (2.0, 0.0), (2.0, 3.0), (1.5, 3.0), (1.5, 1.0), (0.0, 1.0)];
            (lathe(&profile, sides), 7.5 * polygon_area(sides))
        }
    }
}
