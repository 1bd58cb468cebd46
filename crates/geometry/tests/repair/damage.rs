//! Faults in how triangles are joined.

use glam::{IVec3, Vec3};
use kerf_geometry::{Random, Source, TriangleMesh, repair};

use crate::check::{assert_repaired, checked, for_seeds};
use crate::shapes::*;

const EXACT: f32 = 1e-5;

fn flip_some(mut mesh: TriangleMesh, one_in: usize, random: &mut Random) -> TriangleMesh {
    mesh.triangles.iter_mut().filter(|_| random.below(one_in) == 0).for_each(|triangle| triangle.reverse());
    mesh
}

fn copy_some(mesh: &TriangleMesh, one_in: usize, random: &mut Random) -> TriangleMesh {
    from_corners(all_corners(mesh).filter(|_| random.below(one_in) == 0).chain([mesh.corners(0)]))
}

fn without(mesh: &TriangleMesh, mut is_lost: impl FnMut([Vec3; 3]) -> bool) -> TriangleMesh {
    from_corners(all_corners(mesh).filter(|&corners| !is_lost(corners))).welded()
}

/// Some triangles become three, with no word to their neighbours.
fn with_junctions(mesh: &TriangleMesh, random: &mut Random) -> TriangleMesh {
    let split = |(index, [a, b, c]): (usize, [Vec3; 3])| {
        let (near, far) = (a.lerp(b, random.range(0.1, 0.9)), b.lerp(c, random.range(0.1, 0.9)));
        if index.is_multiple_of(3) { vec![[a, near, c], [near, b, far], [near, far, c]] } else { vec![[a, b, c]] }
    };
    from_corners(all_corners(mesh).enumerate().flat_map(split))
}

#[test]
fn a_sound_mesh_comes_back_as_it_was() {
    for_seeds(24, |random| {
        let (mesh, volume) = any_solid(random);
        let repaired = checked(&mesh);
        assert_eq!(
            (&repaired.mesh, repaired.repairs.len(), repaired.repeated_vertices, repaired.parts),
            (&mesh, 0, 0, 1)
        );
        assert!((0..).zip(repaired.sources).all(|(index, source)| source == Some(Source::whole(index))));

        let welded = assert_repaired(soup(&mesh), volume, EXACT, "", random);
        assert_eq!(
            (welded.repairs.len(), welded.repeated_vertices),
            (0, 3 * mesh.triangles.len() - mesh.positions.len())
        );
    });
}

#[test]
fn cracks_are_welded() {
    for_seeds(32, |random| {
        let (mesh, volume) = any_solid(random);
        let noise = 10_f32.powf(random.range(-5.5, -2.8));
        let cracked = moved(soup(&mesh), |point| point + random.unit_vector() * noise);
        let repaired = assert_repaired(cracked, volume, EXACT + 3.0 * noise, "nearly coincident", random);
        assert_eq!((repaired.mesh.positions.len(), repaired.repairs.len()), (mesh.positions.len(), 1));
    });
}

#[test]
fn fine_detail_is_not_welded_because_of_a_hole_elsewhere() {
    let speck = cuboid(Vec3::splat(2.0), Vec3::splat(2.0001));
    let mut mesh = soup(&joined([speck, cuboid(Vec3::ZERO, Vec3::ONE)]));
    mesh.triangles.pop();
    let repaired = checked(&mesh);
    assert_eq!((repaired.repairs, repaired.parts), (vec!["filled 1 hole".to_owned()], 2));
}

#[test]
fn degenerate_duplicate_and_double_sided_faces_go() {
    for_seeds(32, |random| {
        let (mesh, volume) = any_solid(random);
        let [a, b, _] = mesh.corners(random.below(mesh.triangles.len()));
        let one_in = 1 + random.below(4);
        for (extra, words) in [
            (from_corners([[a, a, b], [b, b, b], [a, b, a]]), "removed 3 degenerate triangles"),
            (copy_some(&mesh, one_in, random), "duplicate"),
            (inside_out(copy_some(&mesh, one_in, random)), "double-sided"),
            (inside_out(mesh.clone()), "double-sided"),
        ] {
            let repaired = assert_repaired(joined([mesh.clone(), extra]), volume, EXACT, words, random);
            assert_eq!(repaired.mesh.triangles.len(), mesh.triangles.len());
        }
    });
}

#[test]
fn winding_is_put_right_and_a_hollow_stays_hollow() {
    for_seeds(48, |random| {
        let (mesh, volume) = any_solid(random);
        let one_in = 2 + random.below(5);
        assert_repaired(flip_some(mesh.clone(), one_in, random), volume, EXACT, "wrong winding", random);
        assert_repaired(inside_out(mesh), volume, EXACT, "inside-out", random);
    });
}

#[test]
fn a_small_twist_is_cut_out() {
    for_seeds(24, |random| {
        // A Möbius strip of five triangles takes the place of three that lie in a row.
        let (mut ring, volume) = torus(96, 48);
        let row = 2 * (96 * random.below(48) + random.below(95));
        let ([a, b, c], [_, _, d], [_, e, _]) = (ring.triangles[row], ring.triangles[row + 1], ring.triangles[row + 3]);
        for lost in [row + 3, row + 1, row] {
            ring.triangles.remove(lost);
        }
        let rim = [a, b, e, c, d];
        ring.triangles.extend((0..5).map(|first| [0, 1, 2].map(|corner| rim[3 * (first + corner) % 5])));
        assert_repaired(ring, volume, 1e-4, "twisted", random);
    });
}

#[test]
fn junctions_are_closed_with_no_patch() {
    for_seeds(32, |random| {
        let (mesh, volume) = any_solid(random);
        let repaired = assert_repaired(with_junctions(&mesh, random), volume, 10.0 * EXACT, "T-junction", random);
        assert!(repaired.sources.iter().all(Option::is_some), "{:?}", repaired.repairs);
    });
}

#[test]
fn missing_triangles_are_put_back() {
    for_seeds(48, |random| {
        let (mesh, volume) = any_solid(random);
        // No two share a vertex, so that there is one right answer.
        let mut lost: Vec<Vec3> = Vec::new();
        let holed = without(&mesh, |corners| {
            let is_lost =
                lost.is_empty() || (random.below(3) == 0 && !corners.iter().any(|corner| lost.contains(corner)));
            lost.extend(corners.into_iter().filter(|_| is_lost));
            is_lost
        });
        assert_repaired(holed, volume, EXACT, &format!("filled {} hole", lost.len() / 3), random);
    });
}

#[test]
fn flat_holes_of_any_outline_are_filled_flat() {
    let is_at = |y: f32| move |corners: [Vec3; 3]| corners.iter().all(|corner| corner.y == y);
    for_seeds(24, |random| {
        // Concave, with islands, and touching at corners.
        let slab: Vec<IVec3> = cells(IVec3::new(6, 1, 6)).collect();
        let is_lost: Vec<bool> = (0..36).map(|cell| cell == 0 || random.below(3) == 0).collect();
        let cell_of = |corners: [Vec3; 3]| (corners.iter().sum::<Vec3>() / 3.0).as_uvec3();
        let holed =
            without(&voxels(&slab), |at| is_at(1.0)(at) && is_lost[(cell_of(at).x + 6 * cell_of(at).z) as usize]);
        assert_repaired(holed, 36.0, EXACT, "hole", random);
    });
    for (sides, seed) in [(7, 1), (40, 2), (700, 3)] {
        let random = &mut Random::new(seed);
        let rod = lathe(&[(0.0, 0.0), (2.0, 0.0), (2.0, 3.0), (0.0, 3.0)], sides);
        assert_repaired(without(&rod, is_at(3.0)), 12.0 * polygon_area(sides), EXACT, "filled 1 hole", random);
        // A pipe that has lost its ends must still have a bore.
        let pipe = lathe(&[(1.0, 0.0), (2.0, 0.0), (2.0, 3.0), (1.0, 3.0)], sides);
        let walls = without(&without(&pipe, is_at(0.0)), is_at(3.0));
        let repaired = assert_repaired(walls, 9.0 * polygon_area(sides), EXACT, "filled 2 holes", random);
        assert_eq!(repaired.mesh.triangles.len(), 2 * repaired.mesh.positions.len());
    }
}

#[test]
fn bent_holes_are_filled_closely() {
    for_seeds(12, |random| {
        let is_on = |axis: usize, corners: [Vec3; 3]| corners.iter().all(|corner| corner[axis] == 1.0);
        let two_faces_gone = without(&cuboid(Vec3::ZERO, Vec3::ONE), |at| is_on(0, at) || is_on(1, at));
        assert_repaired(two_faces_gone, 1.0, EXACT, "filled 1 hole", random);

        let (ring, volume) = torus(48, 24);
        let middle = ring.positions[random.below(ring.positions.len())];
        let bitten = without(&ring, |corners| corners.iter().any(|corner| corner.distance(middle) < 0.4));
        assert_repaired(bitten, volume, 5e-3, "filled 1 hole", random);
    });
    // A long rim that waves up and down holds as much as a level one.
    let rod = lathe(&[(0.0, 0.0), (2.0, 0.0), (2.0, 9.0), (0.0, 9.0)], 600);
    let open = without(&rod, |corners| corners.iter().all(|corner| corner.y == 9.0));
    let wavy = moved(open, |point| point + Vec3::Y * point.y * point.x * point.z / 90.0);
    assert_repaired(wavy, 36.0 * polygon_area(600), 0.015, "filled 1 hole", &mut Random::new(0));
}

#[test]
fn cubes_that_meet_at_edges_and_corners_are_separated() {
    let random = &mut Random::new(0);
    let at_a_corner = assert_repaired(voxels(&[IVec3::ZERO, IVec3::ONE]), 2.0, EXACT, "1 pinched vertex", random);
    let at_an_edge = assert_repaired(voxels(&[IVec3::ZERO, IVec3::new(1, 1, 0)]), 2.0, EXACT, "1 edge with", random);
    assert_eq!([at_a_corner, at_an_edge].map(|repaired| (repaired.parts, repaired.repairs.len())), [(2, 1); 2]);
    for_seeds(40, |random| {
        let one_in = 2 + random.below(4);
        let cubes: Vec<IVec3> = cells(IVec3::splat(5)).filter(|_| random.below(one_in) > 0).collect();
        let mesh = if random.below(2) == 0 { voxels(&cubes) } else { inside_out(voxels(&cubes)) };
        assert_repaired(mesh, cubes.len() as f32, EXACT, "more than two faces", random);
    });
}

#[test]
fn fins_and_inner_walls_go() {
    for_seeds(24, |random| {
        let (mesh, volume) = any_solid(random);
        let [a, b, c] = mesh.corners(random.below(mesh.triangles.len()));
        let fin = from_corners([[a, b, a + (b - a).cross(c - a).normalize() * 0.3]]);
        assert_repaired(joined([mesh.clone(), fin.clone()]), volume, EXACT, "left out 1 loose sheet", random);
        assert_repaired(joined([mesh, inside_out(fin.clone()), fin]), volume, EXACT, "fins", random);

        let cubes: Vec<IVec3> = cells(IVec3::splat(3)).filter(|cell| cell.y == 0 || random.below(3) > 0).collect();
        let walled = joined(cubes.iter().map(|&cube| voxels(&[cube])));
        assert_repaired(walled, cubes.len() as f32, EXACT, "inner walls", random);
    });
}

#[test]
fn every_fault_at_once() {
    for_seeds(48, |random| {
        let (mut mesh, volume) = any_solid(random);
        mesh.triangles.swap_remove(random.below(mesh.triangles.len()));
        let split = with_junctions(&mesh, random);
        let doubled = flip_some(joined([copy_some(&split, 9, random), split]), 2, random);
        let cracked = moved(doubled, |point| point + random.unit_vector() * 1e-5);
        assert_repaired(cracked, volume, 1e-3, "filled 1 hole", random);
    });
}

#[test]
fn any_heap_of_triangles_gives_a_solid_or_a_reason() {
    let mut solids = 0;
    for_seeds(400, |random| {
        let (mut mesh, _) = any_solid(random);
        let count = mesh.positions.len();
        for _ in 0..random.below(30) {
            let (face, vertex) = (random.below(mesh.triangles.len()), random.below(count));
            match random.below(5) {
                0 => mesh.triangles[face][0] = vertex as u32,
                1 => mesh.triangles.push([0; 3].map(|_| random.below(count) as u32)),
                2 => mesh.positions[vertex] = mesh.positions[random.below(count)],
                3 => mesh.triangles[face].reverse(),
                _ => _ = mesh.triangles.swap_remove(face),
            }
        }
        if repair(&mesh).is_ok() {
            assert!(checked(&mesh).mesh.signed_volume() > 0.0);
            solids += 1;
        }
    });
    assert!(solids > 300, "only {solids}");
}
