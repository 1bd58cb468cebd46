//! What can be walked on, and what happens when it goes.

use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_crowd::{Role, State};
use kerf_geometry::{Aabb, Convex, Hull, Pose, Solid, TriangleMesh};

use crate::stage::{GRAVITY, Stage, area, distance_to_cuboid, idlers, leaving, spot, walker};

fn raised(region: Aabb, height: f32) -> Aabb {
    region.translated(Vec3::Y * height)
}

/// A wedge that rises along X from the origin to a platform.
fn ramp(run: f32, rise: f32) -> Stage {
    let mut stage = Stage::floored([-8.0, -6.0], [16.0, 6.0]);
    let corners = [-1.0, 1.0].map(|z| [Vec3::new(0.0, 0.0, z), Vec3::new(run, 0.0, z), Vec3::new(run, rise, z)]);
    stage.solid(Solid::from_convex(Convex::Hull(Hull::from_points(corners.as_flattened()).unwrap())), Pose::IDENTITY);
    stage.block([run, 0.0, -3.0], [run + 5.0, rise, 3.0]);
    stage
}

#[test]
fn people_walk_up_a_ramp_with_their_feet_on_it() {
    let mut stage = ramp(6.0, 2.0);
    stage.add(leaving(20, area([-6.0, -4.0], [-2.0, 4.0]), raised(area([9.0, -2.0], [10.0, 2.0]), 2.0)));
    stage.finish(40.0, |stage| {
        for feet in stage.present().into_iter().filter(|feet| (2.0..5.8).contains(&feet.x) && feet.y > 0.1) {
            assert!((feet.y - feet.x / 3.0).abs() < 0.02 && feet.z.abs() < 0.85, "{feet}");
        }
    });
    assert!(stage.world.figures().positions.iter().all(|feet| (feet.y - 2.0).abs() < 0.01));
}

#[test]
fn a_cliff_is_no_ramp() {
    let mut stage = ramp(1.5, 2.0);
    stage.add(leaving(3, area([-6.0, -4.0], [-2.0, 4.0]), raised(area([4.0, -2.0], [5.0, 2.0]), 2.0)));
    assert_eq!(stage.world.crowds()[0].stranded, 3);
}

/// An upper floor at 3.06 m over the lower, and a stair of 17 steps, turned by `angle`, that leads up to it.
pub fn storeys(angle: f32, is_solid: bool) -> Stage {
    let mut stage = Stage::floored([-14.0, -14.0], [14.0, 14.0]);
    let turn = Quat::from_rotation_y(angle);
    stage.cuboid(Vec3::new(10.0, 0.2, 10.0), turn * Vec3::new(0.0, 2.96, 0.0), turn);
    for step in 0..17 {
        let top = 0.18 * (17 - step) as f32;
        let height = if is_solid { top } else { 0.05 };
        let center = Vec3::new(5.14 + 0.28 * step as f32, top - 0.5 * height, 0.0);
        stage.cuboid(Vec3::new(0.28, height, 1.5), turn * center, turn);
    }
    stage
}

#[test]
fn people_take_the_stairs_to_the_place_over_their_heads_and_back() {
    for (angle, is_solid) in [(0.0, true), (0.6, true), (2.4, false)] {
        let (below, above) = (area([-2.0, -2.0], [2.0, 2.0]), raised(area([-2.0, -2.0], [2.0, 2.0]), 3.06));
        for (start, goal) in [(below, above), (above, below)] {
            let mut stage = storeys(angle, is_solid);
            stage.add(leaving(12, start, goal));
            let time = stage.finish(60.0, |stage| {
                for feet in stage.present().into_iter().filter(|feet| (0.7..2.9).contains(&feet.y)) {
                    let feet = Quat::from_rotation_y(-angle) * feet;
                    let tread = 3.06 - 0.18 * ((feet.x - 5.0) / 0.28).floor();
                    assert!((feet.y - tread).abs() < 0.3 && feet.z.abs() < 0.75, "{feet} at {angle} rad");
                }
            });
            assert!(time > 15.0, "{time} s");
            assert!(stage.world.figures().positions.iter().all(|feet| (feet.y - goal.min.y).abs() < 0.01));
        }
    }
}

#[test]
fn kerbs_cracks_shards_and_high_beams_are_passed_and_the_rest_is_not() {
    let is_passed = |build: &dyn Fn(&mut Stage)| {
        let mut stage = Stage::floored([-5.0, -2.0], [0.0, 2.0]);
        build(&mut stage);
        stage.add(walker(spot(-4.0, 0.0), area([4.0, -1.0], [5.0, 1.0])));
        stage.run(9.0);
        assert_eq!(stage.world.crowds()[0].stranded == 0, stage.has_everyone_arrived());
        stage.has_everyone_arrived()
    };
    for (gap, expected) in [(0.003, true), (0.6, false)] {
        assert_eq!(is_passed(&|stage| _ = stage.block([gap, -0.2, -2.0], [5.0, 0.0, 2.0])), expected, "{gap} m wide");
    }
    let bars = [(0.0, 0.3, Role::Fixed, true), (0.0, 0.5, Role::Fixed, false), (1.9, 2.2, Role::Fixed, true)];
    let more = [(1.4, 1.45, Role::Fixed, false), (0.0, 0.1, Role::Rubble, true), (0.0, 0.3, Role::Rubble, false)];
    for (low, high, role, expected) in bars.into_iter().chain(more) {
        let build = |stage: &mut Stage| {
            stage.block([0.0, -0.2, -2.0], [5.0, 0.0, 2.0]);
            stage.block([1.03, low, -2.0], [1.61, high, 2.0]).role = role;
        };
        assert_eq!(is_passed(&build), expected, "{role:?} from {low} to {high} m");
    }
}

#[test]
fn sheets_are_floors_and_walls_from_either_side() {
    let sheet = |corners: [[f32; 3]; 4]| {
        Solid::from_surface(TriangleMesh {
            positions: corners.map(Vec3::from).to_vec(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
        })
    };
    let mut stage = Stage::empty();
    stage.solid(sheet([[-6.0, 0.0, -6.0], [6.0, 0.0, -6.0], [6.0, 0.0, 6.0], [-6.0, 0.0, 6.0]]), Pose::IDENTITY);
    stage.solid(sheet([[0.0, 0.0, -3.0], [0.0, 2.0, -3.0], [0.0, 2.0, 3.0], [0.0, 0.0, 3.0]]), Pose::IDENTITY);
    stage.add(walker(spot(-4.0, 0.0), spot(4.0, 0.0)));
    let time = stage.finish(12.0, |stage| assert!(stage.position(0).x.abs() > 0.17 || stage.position(0).z.abs() > 3.0));
    assert!(time > 10.0 / 1.34, "{time} s");
}

#[test]
fn nobody_starts_inside_a_solid_or_on_someone_else() {
    let mut stage = Stage::floored([-6.0, -6.0], [6.0, 6.0]);
    stage.cuboid(Vec3::new(4.0, 6.0, 3.0), Vec3::Y * 2.9, Quat::from_rotation_y(0.4));
    stage.add(idlers(60, area([-4.0, -4.0], [4.0, 4.0])));
    stage.add(idlers(70, area([-4.0, -4.0], [4.0, 4.0])));
    stage.add(idlers(75, area([-6.0, 4.4], [6.0, 6.0])));
    assert!(stage.closest_pair() >= 0.4);
    assert!(
        stage.present().iter().all(|&feet| feet.y.abs() < 1.0e-3 && distance_to_cuboid(&stage.bodies[1], feet) > 0.17)
    );
}

#[test]
fn a_crowd_keeps_to_a_bridge_with_no_rails() {
    let mut stage = Stage::floored([-9.0, -4.0], [-3.0, 4.0]);
    stage.block([3.0, -0.2, -4.0], [9.0, 0.0, 4.0]);
    let turn = Quat::from_rotation_y(0.3);
    stage.cuboid(Vec3::new(8.0, 0.2, 1.1), Vec3::Y * -0.1, turn);
    stage.add(leaving(40, area([-8.0, -3.0], [-4.0, 3.0]), area([7.0, -4.0], [9.0, 4.0])));
    stage.finish(60.0, |stage| {
        let is_safe =
            |feet: &Vec3| feet.y.abs() < 1.0e-3 && (feet.x.abs() > 2.9 || (turn.inverse() * *feet).z.abs() < 0.45);
        assert!(stage.present().iter().all(is_safe), "{:?}", stage.present());
    });
}

#[test]
fn those_whose_floor_is_sawn_away_fall_and_the_rest_do_not() {
    for (height, is_hard) in [(1.0, false), (4.0, true)] {
        let mut stage = Stage::floored([-6.0, -6.0], [6.0, 6.0]);
        stage.block([-3.0, height - 0.1, -3.0], [3.0, height, 3.0]);
        stage.add(idlers(1, raised(spot(-1.0, 0.0), height + 1.0)));
        stage.add(idlers(1, raised(spot(1.0, 0.0), height + 1.0)));
        stage.run(0.5);
        let half = Solid::from_convex(Convex::Hull(Hull::cuboid(Vec3::new(3.0, 0.1, 6.0))));
        stage.bodies[1].solid = Arc::new(half);
        stage.bodies[1].poses[1].position.x = -1.5;
        let mut knockdowns = stage.step().knockdowns;
        assert_eq!([stage.state(0), stage.state(1)], [State::Standing, State::Falling]);
        while stage.state(1) == State::Falling {
            knockdowns.extend(stage.step().knockdowns);
        }
        let time = stage.world.time() as f32 - 0.5;
        assert!((time - (2.0 * height / GRAVITY).sqrt()).abs() < 0.04, "{time} s");
        assert!((stage.position(0).y - height).abs() < 1.0e-3 && stage.position(1).y.abs() < 1.0e-3);
        assert_eq!(knockdowns.len(), usize::from(is_hard));
        assert!(knockdowns.iter().all(|down| (down.velocity.y + (2.0 * GRAVITY * height).sqrt()).abs() < 0.3));
    }
}

#[test]
fn someone_with_nothing_under_them_is_lost() {
    let mut stage = Stage::floored([-3.0, -3.0], [3.0, 3.0]);
    stage.add(idlers(1, spot(0.0, 0.0)));
    stage.bodies[0].role = Role::Moving;
    stage.run(5.0);
    assert_eq!(stage.state(0), State::Gone);
    assert!(stage.world.crowds()[0].arrival_times.is_empty());
}

#[test]
fn someone_under_rubble_climbs_out_on_their_own_side_of_a_wall() {
    let mut stage = Stage::floored([-6.0, -6.0], [6.0, 6.0]);
    stage.wall([0.0, -6.0], [0.05, 6.0]);
    stage.add(walker(spot(-0.3, 0.0), area([-6.0, 5.0], [0.0, 6.0])));
    stage.block([-2.0, 0.0, -1.5], [0.0, 0.6, 1.5]).role = Role::Rubble;
    stage.finish(12.0, |stage| assert!(stage.position(0).x < 0.0));
}

#[test]
fn someone_climbs_out_wherever_the_edge_of_rubble_lies_in_their_cell() {
    for case in 0..25 {
        let (x, edge) = (0.01 + 0.05 * (case / 5) as f32, 0.03 + 0.05 * (case % 5) as f32);
        let mut stage = Stage::floored([-6.0, -6.0], [6.0, 6.0]);
        stage.add(walker(spot(x, 0.0), area([-6.0, 5.0], [6.0, 6.0])));
        stage.block([-2.0, 0.0, -1.5], [edge, 0.6, 1.5]).role = Role::Rubble;
        stage.finish(12.0, |stage| assert!(stage.position(0).x > x - 0.2));
    }
}

#[test]
fn someone_finds_the_way_out_of_a_nook_that_is_too_narrow_for_the_grid() {
    let mut stage = Stage::floored([-6.0, -6.0], [6.0, 6.0]);
    stage.add(walker(spot(-0.9, 0.0), area([5.0, -6.0], [6.0, 6.0])));
    for (min, max) in [([-2.0, 0.22], [0.0, 1.0]), ([-2.0, -1.0], [0.0, -0.29]), ([-2.0, -1.0], [-1.2, 1.0])] {
        stage.block([min[0], 0.0, min[1]], [max[0], 0.6, max[1]]).role = Role::Rubble;
    }
    stage.finish(12.0, |stage| assert!(stage.position(0).x > 0.0 || stage.position(0).z.abs() < 0.12));
}
