//! Space that several parts hold counts once.

use std::f32::consts::TAU;

use glam::{IVec3, Vec3};
use kerf_geometry::Random;

use crate::check::{assert_repaired, checked, for_seeds};
use crate::shapes::*;

fn cube(half: f32) -> kerf_geometry::TriangleMesh {
    cuboid(Vec3::splat(-half), Vec3::splat(half))
}

#[test]
fn boxes_on_a_grid_weigh_as_the_cells_that_they_cover() {
    for_seeds(60, |random| {
        let mut corner = |count: usize| IVec3::from([0; 3].map(|_| random.below(count) as i32));
        let boxes = [0; 4].map(|_| corner(3)).map(|min| (min, min + 1 + corner(3)));
        let is_covered = |cell: &IVec3| boxes.iter().any(|&(min, max)| cell.cmpge(min).all() && cell.cmplt(max).all());
        let covered: Vec<IVec3> = cells(IVec3::splat(6)).filter(is_covered).collect();
        let mesh = joined(boxes.map(|(min, max)| cuboid(min.as_vec3(), max.as_vec3())));
        let expected = voxels(&covered).mass_properties();
        for mesh in [soup(&mesh), mesh] {
            let found = assert_repaired(mesh, covered.len() as f32, 1e-5, "", random).mesh.mass_properties();
            assert!(
                found.center.abs_diff_eq(expected.center, 1e-4) && found.inertia.abs_diff_eq(expected.inertia, 1e-3)
            );
        }
    });
}

#[test]
fn crossing_parts_are_merged_whichever_way_they_face() {
    for_seeds(24, |random| {
        let shift = random.in_box(Vec3::splat(1.9));
        let mut facing = |mesh| if random.below(2) == 0 { mesh } else { inside_out(mesh) };
        let mesh = joined([facing(cube(1.0)), facing(moved(cube(1.0), |point| point + shift))]);
        let volume = 16.0 - (2.0 - shift.abs()).element_product();
        let repaired = assert_repaired(mesh, volume, 1e-5, "merged 2 overlapping parts", random);
        assert_eq!((repaired.parts, checked(&repaired.mesh).repairs.len()), (1, 0));
    });
}

#[test]
fn a_shell_within_another_is_a_hollow_only_if_it_faces_the_other_way() {
    let random = &mut Random::new(0);
    assert_repaired(joined([cube(3.0), cube(1.0)]), 216.0, 1e-5, "merged 2", random);
    let rattle = joined([cube(3.0), inside_out(cube(2.0)), cube(1.0)]);
    let repaired = assert_repaired(rattle.clone(), 160.0, 1e-5, "", random);
    assert_eq!((repaired.parts, repaired.repairs.len()), (2, 0));
    assert_repaired(inside_out(rattle), 160.0, 1e-5, "3 inside-out parts", random);

    let bar = cuboid(Vec3::new(-4.0, -1.0, -1.0), Vec3::new(4.0, 1.0, 1.0));
    assert_repaired(joined([cube(3.0), inside_out(cube(2.0)), bar]), 176.0, 1e-5, "merged", random);
}

#[test]
fn linked_rings_are_left_alone() {
    let (ring, _) = torus(24, 12);
    let thin = moved(ring, |point| point + point.with_y(0.0).normalize());
    let chain = joined([thin.clone(), moved(thin, |point| Vec3::new(point.x + 3.0, -point.z, point.y))]);
    let repaired = checked(&chain);
    assert_eq!((repaired.mesh, repaired.parts, repaired.repairs.len()), (chain, 2, 0));
}

#[test]
fn a_part_that_runs_through_itself_counts_once() {
    // A pentagram's outline goes twice round its middle. The star is ten triangles that meet at the centre.
    let tip = |at: usize, y: usize| {
        let angle = TAU * (2 * at % 5) as f32 / 5.0;
        Vec3::new(angle.cos(), y as f32, -angle.sin())
    };
    let prism = grid(5, 3, |at, level| if level % 3 == 0 { Vec3::Y * (level / 3) as f32 } else { tip(at, level - 1) });
    let notch = (TAU / 5.0).cos() / (TAU / 10.0).cos();
    assert_repaired(prism, 5.0 * notch * (TAU / 10.0).sin(), 1e-5, "with itself", &mut Random::new(0));
}

#[test]
fn a_part_that_turns_inside_out_keeps_both_ends() {
    // The outline of a bow tie, whose triangles of area 1 and 4 are wound oppositely.
    let outline = [(-1.0, -1.0), (2.0, 2.0), (2.0, -2.0), (-1.0, 1.0)];
    let corner = |at: usize, y: usize| Vec3::new(outline[at % 4].0, y as f32, outline[at % 4].1);
    let middle = |y: usize| Vec3::new(0.5, y as f32, 0.1);
    let prism = grid(4, 3, |at, level| if level % 3 == 0 { middle(level / 3) } else { corner(at, level - 1) });
    assert_repaired(prism, 5.0, 1e-5, "with itself", &mut Random::new(0));
}

#[test]
fn a_cuff_is_solid_and_the_wall_of_a_cup_is_not_one() {
    for_seeds(8, |random| {
        let sides = 6 + random.below(20);
        // The profile's last side, which would close it, is left out.
        let open = |profile: &[(f32, f32)]| {
            let mut mesh = lathe(profile, sides);
            mesh.triangles.truncate(mesh.triangles.len() - 2 * sides);
            mesh
        };
        let leg = || lathe(&[(0.0, 0.0), (2.0, 0.0), (2.0, 9.0), (0.0, 9.0)], sides);
        let boot = from_corners(all_corners(&leg()).filter(|corners| corners.iter().any(|corner| corner.y < 9.0)));
        let cuff = open(&[(3.0, 6.0), (3.0, 8.0), (2.0, 9.0)]);
        let volume = (4.0 * 6.0 + 9.0 * 2.0 + 19.0 / 3.0) * polygon_area(sides);
        assert_repaired(joined([boot.clone(), cuff]), volume, 1e-4, "1 folded-back cuff", random);

        // The same slip, but folded inwards, and with a hole in the floor.
        let lining = open(&[(0.5, 1.0), (1.0, 1.0), (1.0, 8.0), (2.0, 9.0)]);
        let volume = (4.0 * 9.0 - 7.0 - 7.0 / 3.0) * polygon_area(sides);
        assert_repaired(joined([boot, lining]), volume, 1e-4, "wrong winding", random);
    });
}
