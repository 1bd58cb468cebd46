use std::f64::consts::PI;

use glam::{Vec2, Vec3, dvec3, vec3};
use kerf_cut::Piece;
use kerf_geometry::{Convex, Corner, Part, Pose, Solid};

use crate::checks::outer_area;
use crate::job::*;
use crate::shapes::*;

const KERF: f32 = 1.0 / 64.0;
const WIDTH: f64 = KERF as f64;

#[track_caller]
fn assert_close(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} for {expected}");
}

fn is_in_a_hull(pieces: &[&Piece], point: Vec3) -> bool {
    let holds = |piece: &Piece, convex: &Convex| matches!(convex, Convex::Hull(hull) if hull.planes().iter().all(|plane| plane.distance(point - piece.origin) < 0.0));
    pieces.iter().any(|piece| piece.solid.parts.iter().any(|part| holds(piece, &part.convex)))
}

#[test]
fn a_slot_stays_when_the_blade_is_pulled_out_and_can_be_gone_on_with() {
    let mut job = Job::alone(&cuboid(2.0, 1.0, 1.0));
    job.stroke(along_z(0.25, 1.0), along_z(0.25, 0.0), KERF, 10);
    job.stroke(along_z(0.25, 0.0), along_z(0.25, 1.0), KERF, 10);
    assert_eq!(job.pieces().len(), 1);
    assert_close(job.removed(), 0.5 * WIDTH, 1e-4);
    for (point, is_solid) in
        [((0.25, 0.25), false), ((0.256, 0.01), false), ((0.25, -0.01), true), ((0.26, 0.4), true), ((0.24, 0.4), true)]
    {
        assert_eq!(is_in_a_hull(&job.pieces(), vec3(point.0, point.1, 0.3)), is_solid, "{point:?}");
    }

    // Across it, and then down the old slot again.
    job.stroke([dvec3(-9.0, 1.0, 0.0), dvec3(9.0, 1.0, 0.0)], [dvec3(-9.0, 0.25, 0.0), dvec3(9.0, 0.25, 0.0)], KERF, 7);
    job.stroke(along_z(0.25, 1.0), along_z(0.25, -0.49), KERF, 10);
    assert_eq!(job.pieces().len(), 1);
    job.stroke(along_z(0.25, -0.49), along_z(0.25, -0.5), KERF, 1);
    let section = 1.0 - 0.25 * WIDTH;
    let [long, short] = job.volumes()[..] else { panic!("{:?}", job.volumes()) };
    assert_close(long, (1.25 - 0.5 * WIDTH) * section, 1e-5);
    assert_close(short, (0.75 - 0.5 * WIDTH) * section, 1e-5);
}

#[test]
fn a_short_blade_leaves_what_is_out_of_its_reach() {
    let mut job = Job::alone(&cuboid(1.0, 1.0, 1.0));
    let short = |y: f64| [dvec3(0.0, y, -0.25), dvec3(0.0, y, 0.25)];
    job.stroke(short(1.0), short(-1.0), KERF, 13);
    assert_eq!(job.pieces().len(), 1);
    assert_close(job.removed(), 0.5 * WIDTH, 1e-4);
    assert_eq!([-0.4, 0.0, 0.4].map(|z| is_in_a_hull(&job.pieces(), Vec3::Z * z)), [true, false, true]);
}

#[test]
fn a_ring_is_one_piece_after_one_cut_and_two_after_two() {
    for kerf in [KERF, 0.0] {
        let mut job = Job::alone(&concave(ring(0.3, 0.0)));
        for (side, pieces) in [(1.0, 1), (-1.0, 2)] {
            // Through a loop of the ring's own vertices.
            let edge = |y: f64| [dvec3(0.0, y, 0.0), dvec3(2.0 * side, y, 0.0)];
            job.stroke(edge(1.0), edge(-1.0), kerf, 11);
            assert_eq!(job.pieces().len(), pieces);
        }
        assert_close(job.volumes()[0], job.volumes()[1], 1e-5);
    }
}

#[test]
fn two_cuts_that_meet_drop_a_notch() {
    for kerf in [KERF, 0.0] {
        let (mut job, width) = (Job::alone(&cuboid(1.0, 1.0, 1.0)), f64::from(kerf));
        job.stroke(along_z(0.25, 1.0), along_z(0.25, 0.25), kerf, 5);
        job.stroke(along_z(1.0, 0.25), along_z(0.25, 0.25), kerf, 5);
        assert_eq!(job.pieces().len(), 2);
        assert_close(job.volumes()[1], (0.25 - 0.5 * width).powi(2), 1e-5);
    }
}

#[test]
fn cuts_along_faces_and_edges_leave_no_film() {
    let cube = cuboid(1.0, 1.0, 1.0);
    for (x, removed) in [(0.5, 0.5 * WIDTH), (0.5 - 0.5 * WIDTH, WIDTH), (0.5 + 0.5 * WIDTH, 0.0), (0.5 + WIDTH, 0.0)] {
        let mut job = Job::alone(&cube);
        job.stroke(along_z(x, 1.0), along_z(x, -1.0), KERF, 8);
        assert!(job.pieces().len() == 1 && (job.removed() - removed).abs() < 1e-6, "{x}: {}", job.removed());
    }
    for kerf in [0.0, KERF] {
        let mut job = Job::alone(&cube);
        job.stroke(along_z(1.0, 1.0), along_z(-1.0, -1.0), kerf, 8);
        let leg = 1.0 - f64::from(kerf) / 2.0_f64.sqrt();
        assert_eq!(job.pieces().len(), 2);
        job.volumes().into_iter().for_each(|volume| assert_close(volume, 0.5 * leg * leg, 1e-5));
    }
}

#[test]
fn a_hollow_solid_opens_and_a_blade_inside_makes_a_cavity() {
    let mut job = Job::alone(&hollow_cube(&[Vec3::ZERO], 0.5));
    job.stroke(along_z(0.0, 1.0), along_z(0.0, 0.0), KERF, 9);
    assert_close(job.removed(), (0.5 - 0.125) * WIDTH, 1e-4);
    job.stroke(along_z(0.0, 0.0), along_z(0.0, -1.0), KERF, 9);
    assert_eq!(job.pieces().len(), 2);

    let (mut job, short) = (Job::alone(&cuboid(1.0, 1.0, 1.0)), |y: f64| [dvec3(0.0, y, -0.25), dvec3(0.0, y, 0.25)]);
    job.stroke(short(0.25), short(-0.25), KERF, 3);
    assert!(job.pieces().len() == 1 && (job.removed() / (0.25 * WIDTH) - 1.0).abs() < 1e-4);
}

#[test]
fn a_curved_stroke_cuts_out_a_disc() {
    for kerf in [0.004, 0.0] {
        let mut job = Job::alone(&cuboid(1.0, 1.0, 0.2));
        let at = |step: usize| along_z(0.3 * (PI * step as f64 / 24.0).cos(), 0.3 * (PI * step as f64 / 24.0).sin());
        for step in 0..49 {
            assert_eq!(job.pieces().len(), if step < 48 { 1 } else { 2 }, "kerf {kerf}, step {step}");
            job.stroke(at(step), at(step + 1), kerf, 2);
        }
        // A regular polygon, by the distance to its sides.
        let area = |apothem: f64| 48.0 * apothem * apothem * (PI / 48.0).tan();
        let (apothem, half) = (0.3 * (PI / 48.0).cos(), 0.5 * f64::from(kerf));
        assert_close(job.volumes()[1], 0.2 * area(apothem - half), 2e-4);
        assert_close(job.volumes()[0], 0.2 * (1.0 - area(apothem + half)), 1e-4);
    }
}

#[test]
fn the_hulls_follow_a_curved_slot_and_grow_only_with_its_length() {
    let (mut job, steps) = (Job::alone(&cuboid(1.0, 1.0, 0.1)), 90);
    let place = |radius: f64, step: f64| dvec3((PI * step / 60.0).cos(), (PI * step / 60.0).sin(), 0.0) * radius;
    let at = |step: usize| along_z(place(0.3, step as f64).x, place(0.3, step as f64).y);
    (0..steps).for_each(|step| job.step(at(step), at(step + 1), 0.004));
    let [Piece { solid, .. }] = job.pieces()[..] else { panic!("not one piece") };
    // Three for each step, and two for what the blade has not reached.
    assert!(solid.parts.len() <= 3 * steps + 2, "{}", solid.parts.len());
    let is_solid = |radius: f64, step: f64| is_in_a_hull(&job.pieces(), place(radius, step).as_vec3());
    let places = || (0..steps).map(|step| step as f64 + 0.37);
    assert!(places().all(|step| !is_solid(0.3, step)));
    for radius in [0.1, 0.29, 0.296, 0.304, 0.31, 0.45] {
        // A sliver that is left out is a crack, which a point can be in.
        let found = places().filter(|&step| is_solid(radius, step)).count();
        assert!(found >= steps * 9 / 10, "{found} at {radius}");
    }
}

#[test]
fn a_twisting_blade_still_parts_a_block() {
    for kerf in [0.004, 0.0] {
        let mut job = Job::alone(&cuboid(1.0, 0.5, 0.5));
        let at = |y: f64| [dvec3(-y, y, -1.0), dvec3(y, y, 1.0)];
        job.stroke(at(0.3), at(-0.3), kerf, 30);
        assert_eq!(job.pieces().len(), 2, "{kerf}");
        assert_close(job.volumes()[0], job.volumes()[1], 1e-3);
        assert!(
            (job.removed() - 0.25 * f64::from(kerf)).abs() < 0.08 * 0.25 * f64::from(kerf) + 1e-6,
            "{}",
            job.removed()
        );
    }
}

#[test]
fn a_blade_that_swings_about_its_middle_cuts_a_bow_tie() {
    let mut job = Job::alone(&cuboid(1.0, 1.0, 1.0));
    let at = |step: usize| [-9.0, 9.0].map(|end| dvec3(0.0, end * (step as f64 / 5.0 - 1.0), end));
    (0..10).for_each(|step| job.step(at(step), at(step + 1), KERF));
    assert_eq!(job.pieces().len(), 1);
    assert_close(job.removed(), 0.5 * WIDTH, 1e-4);
}

#[test]
fn a_hundred_cuts_in_one_log_agree_with_manifold() {
    let log = concave(Convex::Cylinder { radius: 0.15, height: 2.0 }.to_mesh());
    let mut job = Job::beside_manifold(&log);
    for cut in 0..100 {
        let y = -0.95 + 0.019 * f64::from(cut * 37 % 100);
        let edge = |x: f64| [dvec3(x, y, -1.0), dvec3(x, y + 0.002 * f64::from(cut % 3), 1.0)];
        job.stroke(edge(0.2), edge(if cut % 10 == 9 { -0.2 } else { 0.1 - 0.002 * f64::from(cut) }), 0.002, 2);
    }
    assert_eq!(job.pieces().len(), 11);
    assert!(job.pieces().iter().map(|piece| piece.solid.parts.len()).sum::<usize>() <= 201);
}

#[test]
fn a_table_loses_only_the_leg_that_is_cut() {
    let leg = |x: f32| (vec3(x, 0.5, 0.0), vec3(0.2, 1.0, 0.2));
    // Through the leg, and through the joint at its top.
    for (y, left) in [(0.5, 0.5), (1.0, 1.0)] {
        let mut job = Job::alone(&boxes(&[(Vec3::Y * 1.05, vec3(2.4, 0.1, 1.0)), leg(-1.0), leg(1.0)]));
        job.stroke(along_z(1.5, y), along_z(0.95, y), KERF, 4);
        assert_eq!(job.pieces().len(), 1);
        job.stroke(along_z(0.95, y), along_z(0.5, y), KERF, 4);
        assert_eq!(job.pieces().len(), 2);
        assert_close(job.volumes()[1], 0.04 * (left - 0.5 * WIDTH), 1e-5);
    }
}

#[test]
fn a_round_part_that_one_cut_spares_is_whole_for_the_next() {
    let part = |x: f32, convex: Convex| Part { pose: Pose::from_position(Vec3::X * x), convex };
    let block = Convex::Hull(kerf_geometry::Hull::cuboid(Vec3::ONE));
    let mut job = Job::alone(&Solid::from_parts(vec![part(0.0, block), part(0.7, Convex::Sphere { radius: 0.25 })]));
    for x in [-0.25, 0.0] {
        job.stroke(along_z(x, 1.0), along_z(x, 0.0), KERF, 3);
    }
    assert_eq!(job.pieces().len(), 1);
    assert_close(job.removed(), WIDTH, 1e-3);
}

#[test]
fn pieces_weigh_as_their_meshes_do() {
    let mut job = Job::alone(&concave(ring(0.35, 0.4)));
    job.stroke(along_z(0.9, 2.0), along_z(0.4, -2.0), KERF, 7);
    assert!(job.pieces().len() >= 2);
    for Piece { solid, .. } in job.pieces() {
        let own = solid.surface.mass_properties();
        assert!(own.center.distance(solid.mass.center) < 1e-6, "{own:?} for {:?}", solid.mass);
        assert!(
            own.inertia.abs_diff_eq(solid.mass.inertia, 1e-5 * own.inertia.x_axis.x),
            "{own:?} for {:?}",
            solid.mass
        );
    }
}

/// A hand saw: it slides 30 cm to and fro, rocks by 5° each way, and sinks by 0.1 mm a step.
#[test]
fn a_rocking_blade_keeps_to_one_slot_with_few_hulls_and_triangles() {
    let mut job = Job::alone(&cuboid(1.0, 0.05, 0.1));
    let at = |step: usize| {
        let (slide, tilt) = (0.15 * (step as f64 / 9.0).sin(), 5_f64.to_radians() * (step as f64 / 14.0).sin());
        [slide - 0.25, slide + 0.25].map(|z| dvec3(0.2, 0.03 - 1e-4 * step as f64 + z * tilt, z))
    };
    let mut steps = 0;
    while let [Piece { solid, .. }] = job.pieces()[..] {
        assert!(solid.parts.len() <= 4 && solid.surface.triangles.len() < 400, "step {steps}: {solid:?}");
        job.step(at(steps), at(steps + 1), 0.002);
        steps += 1;
    }
    // From when its middle reaches the far side, until it next lies level.
    assert!((550..=572).contains(&steps), "{steps}");
    assert_close(job.removed(), 0.05 * 0.1 * 0.002, 1e-3);
    assert!(job.pieces().iter().all(|piece| piece.solid.parts.len() == 1));
}

#[test]
fn the_outside_keeps_its_texture() {
    let mut solid = concave(ring(0.35, 0.2));
    let uv_at = |point: Vec3| Vec2::new(point.x + 0.5 * point.y, point.z - point.y);
    let corners = |triangle| solid.surface.corners(triangle).map(|at| Corner { uv: uv_at(at), ..Corner::default() });
    solid.appearance.corners = (0..solid.surface.triangles.len()).map(corners).collect();
    let mut job = Job::alone(&solid);
    job.stroke(along_z(0.3, 1.0), along_z(0.1, -1.0), 0.0, 5);
    job.stroke(along_z(-2.0, 0.1), along_z(-1.0, 0.0), 0.0, 5);
    for Piece { solid, origin, .. } in job.pieces() {
        assert_eq!(solid.appearance.corners.len() + solid.appearance.inside, solid.surface.triangles.len());
        for (triangle, corners) in solid.appearance.corners.iter().enumerate() {
            let is_right = |(corner, at): (&Corner, Vec3)| corner.uv.distance(uv_at(at + origin)) < 1e-5;
            assert!(corners.iter().zip(solid.surface.corners(triangle)).all(is_right));
        }
    }
    assert_close(job.pieces().iter().map(|piece| outer_area(&piece.solid)).sum(), outer_area(&solid), 1e-5);
}

#[test]
fn a_shell_is_cut_without_caps() {
    let cube = Convex::Hull(kerf_geometry::Hull::cuboid(Vec3::ONE));
    let mut job = Job::alone(&Solid::convex_shell(cube, &[Vec3::Y], 2.0).unwrap());
    let masses = |job: &Job| job.pieces().iter().map(|piece| f64::from(piece.solid.mass_at(0.0))).collect::<Vec<_>>();
    job.stroke(along_z(0.25, 1.0), along_z(0.25, 0.0), KERF, 5);
    let [slotted] = masses(&job)[..] else { panic!("{:?}", masses(&job)) };
    assert_close(slotted, 2.0 * (5.0 - WIDTH), 1e-5);
    job.stroke(along_z(0.25, 0.0), along_z(0.25, -1.0), KERF, 5);
    assert_eq!(job.pieces().len(), 2);
    assert_close(masses(&job).into_iter().fold(f64::MAX, f64::min), 2.0 * (1.0 + 3.0 * (0.25 - 0.5 * WIDTH)), 1e-5);
}
