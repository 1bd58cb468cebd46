//! Stretch, bending, drag and friction against their formulas.

use glam::{Quat, Vec3};
use kerf_cloth::{Fabric, Weather, World};

use crate::rig::*;

#[test]
fn a_hanging_strip_stretches_by_its_weight_over_twice_its_stiffness() {
    for (stretch_stiffness, rows) in [(50.0, 20), (1000.0, 20), (1000.0, 50)] {
        let fabric = Fabric { stretch_stiffness, mass_per_area: 0.5, damping: 20.0, ..Fabric::default() };
        let mut world = World::new(&[sheet([0.2 * Vec3::X, -Vec3::Y], [rows / 5, rows], fabric, |at| at.y == 0.0)]);
        run(&mut world, 240, STILL_AIR, &[]);
        let hem: Vec<f32> = world.positions(0).skip((rows * (rows / 5 + 1)) as usize).map(|at| -at.y - 1.0).collect();
        assert_within(hem.iter().sum::<f32>() / hem.len() as f32, 0.5 * G / (2.0 * stretch_stiffness), 0.05);
    }
}

#[test]
fn a_stiff_strip_droops_as_a_cantilever() {
    let (length, bend_stiffness) = (0.2, 0.02);
    let fabric = Fabric { bend_stiffness, damping: 20.0, ..Fabric::default() };
    // Two pinned rows clamp it half way between them.
    let cell = length / 10.5;
    let mut world =
        World::new(&[sheet([4.0 * cell * Vec3::Z, 11.0 * cell * Vec3::X], [4, 11], fabric, |at| at.y < 0.1)]);
    run(&mut world, 240, STILL_AIR, &[]);
    let droop = -world.positions(0).skip(55).map(|at| at.y).sum::<f32>() / 5.0;
    assert_within(droop, fabric.mass_per_area * G * length.powi(4) / (8.0 * bend_stiffness), 0.15);
}

#[test]
fn a_level_sheet_falls_at_the_speed_where_drag_is_its_weight() {
    let fabric = Fabric::default();
    let mut world = World::new(&[sheet([Vec3::X, Vec3::Z], [8, 8], fabric, |_| false)]);
    run(&mut world, 90, STILL_AIR, &[]);
    let terminal = (2.0 * fabric.mass_per_area * G / (1.2 * fabric.drag)).sqrt();
    assert_within(-mean(&world, world.velocities(0)).y, terminal, 0.01);
}

#[test]
fn wind_holds_a_stiff_banner_out_at_the_angle_where_it_balances_the_weight() {
    let fabric = Fabric { bend_stiffness: 0.05, flutter: 0.0, mass_per_area: 1.0, ..Fabric::default() };
    let mut world = World::new(&[sheet([0.3 * Vec3::Z, -0.3 * Vec3::Y], [6, 6], fabric, |at| at.y == 0.0)]);
    run(&mut world, 600, Weather { wind: 3.0 * Vec3::X, ..STILL_AIR }, &[]);
    let center = mean(&world, world.positions(0));
    // The push across it goes with the cosine, and the weight across it with the sine.
    assert_within(center.x / -center.y, 0.5 * 1.2 * fabric.drag * 9.0 / G, 0.02);
}

#[test]
fn cloth_holds_on_a_gentle_slope_and_slides_down_a_steep_one() {
    let fabric = Fabric { drag: 0.0, friction: 0.8, thickness: Some(0.004), ..Fabric::default() };
    let friction = (0.8_f32 * 0.3).sqrt();
    for degrees in [20.0_f32, 25.0, 28.0, 40.0] {
        let (slope, rotation) = (degrees.to_radians(), Quat::from_rotation_z(-degrees.to_radians()));
        let mut world = World::new(&[sheet([rotation * Vec3::X * 0.4, 0.4 * Vec3::Z], [10, 10], fabric, |_| false)]);
        let start = mean(&world, world.positions(0));
        run(&mut world, 60, STILL_AIR, &[slab(rotation, 0.004, 0.3)]);
        let slide = (mean(&world, world.positions(0)) - start).dot(rotation * Vec3::X);
        if slope.tan() < friction {
            assert!(slide.abs() < 1e-3, "it slid {slide} m at {degrees}°");
        } else {
            assert_within(slide, 0.5 * G * (slope.sin() - friction * slope.cos()), 0.03);
        }
    }
}

#[test]
fn cloth_slides_over_cloth_until_friction_has_taken_its_speed() {
    let fabric = Fabric { drag: 0.0, friction: 0.4, thickness: Some(0.004), ..Fabric::default() };
    let mut rag = sheet([0.2 * Vec3::X, 0.2 * Vec3::Z], [7, 7], fabric, |_| false);
    rag.mesh.positions.iter_mut().for_each(|at| *at += Vec3::new(0.11, 0.004, 0.13));
    rag.velocity = 1.5 * Vec3::X;
    let mut world = World::new(&[rag, sheet([Vec3::X, 0.5 * Vec3::Z], [24, 12], fabric, |_| true)]);
    let start = mean(&world, world.positions(0));
    run(&mut world, 45, STILL_AIR, &[]);
    assert_within((mean(&world, world.positions(0)) - start).x, 1.5 * 1.5 / (2.0 * 0.4 * G), 0.1);
}

#[test]
fn cloth_that_starts_exactly_on_a_floor_rises_to_lie_on_it() {
    let mut world = World::new(&[sheet([Vec3::X, Vec3::Z], [12, 12], Fabric::default(), |_| false)]);
    run(&mut world, 30, STILL_AIR, &[slab(Quat::IDENTITY, 0.0, 0.6)]);
    world.positions(0).for_each(|at| assert_within(at.y, world.thickness(0), 0.1));
}

#[test]
fn two_cloths_that_collide_in_a_vacuum_keep_their_momentum() {
    let fabric = Fabric { drag: 0.0, ..Fabric::default() };
    let mut thrown = sheet([0.4 * Vec3::X, Vec3::new(0.0, 0.2, 0.35)], [12, 12], fabric, |_| false);
    thrown.mesh.positions.iter_mut().for_each(|at| *at += Vec3::new(0.05, 0.1, 0.05));
    thrown.velocity = Vec3::new(0.5, -4.0, 0.0);
    let mut world = World::new(&[thrown, sheet([0.5 * Vec3::X, 0.5 * Vec3::Z], [15, 15], fabric, |_| false)]);
    let momentum =
        |world: &World, cloth| world.velocities(cloth).zip(world.masses(cloth)).map(|(v, m)| v * m).sum::<Vec3>();
    let before = momentum(&world, 0);
    run(&mut world, 30, Weather::default(), &[]);
    assert!(momentum(&world, 1).length() > 0.3 * before.length(), "they missed each other");
    assert!((momentum(&world, 0) + momentum(&world, 1)).distance(before) < 1e-3 * before.length());
}
