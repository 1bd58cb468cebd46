//! However cloth is treated, no step ends with an intersection.

use glam::Vec3;
use kerf_geometry::{Aabb, Random};
use kerf_sim::{ClothAction, Command, Holder, Simulation, Sweep};

use crate::brute_force::crossings;
use crate::rig::*;

fn bounds(simulation: &Simulation) -> Aabb {
    Aabb::from_points(simulation.frame().cloths[0].positions.iter().copied())
}

#[test]
fn dropped_in_a_heap_and_dragged_about() {
    let mut simulation = start(&format!("{FLOOR}{}", sheet(32, "position = [0, 0.8, 0]\nrotation_deg = [87, 0, 20]")));
    advance_cleanly(&mut simulation, 120);
    let heap = bounds(&simulation).size();
    assert!(heap.y < 0.25 && heap.x * heap.z < 0.7, "it is not folded on itself: {heap}");

    let (holder, vertex) = (Holder::Pointer, 16 * 33 + 10);
    simulation.send(Command::Cloth(ClothAction::Grab { holder, cloth: 0, vertex }));
    // Along the floor, up, shaken, and down through its own folds into the floor.
    let stops =
        [[1.0, 0.03, 0.0], [0.0, 0.03, 0.2], [0.0, 0.9, 0.0], [0.5, 0.7, 0.0], [-0.5, 0.8, 0.1], [0.0, 0.01, 0.0]];
    for target in stops.map(Vec3::from) {
        let from = simulation.frame().cloths[0].positions[vertex as usize];
        for step in 1..=25 {
            simulation.send(Command::Cloth(ClothAction::Drag {
                holder,
                target: from.lerp(target, step as f32 / 20.0).clamp(from.min(target), from.max(target)),
            }));
            advance_cleanly(&mut simulation, 1);
        }
        let held = simulation.frame().held_cloths[0];
        assert!(held.point.distance(target) < 0.1, "the hand is at {target}, and the cloth at {}", held.point);
    }
    simulation.send(Command::Cloth(ClothAction::Release(holder)));
    advance_cleanly(&mut simulation, 30);
    assert!(simulation.frame().held_cloths.is_empty());
}

#[test]
fn wrung_through_three_turns() {
    let key = |quarter: usize| {
        format!(
            "{{ time = {}, rotation_deg = [0, {}, 0], position = [0, {}, 0] }}",
            0.3 * quarter as f32,
            90 * quarter,
            -0.52 + 0.02 * quarter as f32
        )
    };
    let mut simulation = start(&format!(
        "[[body]]\nname = 'bar'\nmotion = 'kinematic'\nshape.box.size = [0.6, 0.02, 0.02]\npath = [{}]\n\
         [[cloth]]\nshape.sheet = {{ size = [0.5, 1], cells = [20, 40] }}\nrotation_deg = [90, 0, 0]\n\
         pin = {{ min = [-1, 0.5, -1], max = [1, 0.5, 1] }}\n\
         attach = [{{ region = {{ min = [-1, -0.5, -1], max = [1, -0.5, 1] }}, body = 'bar' }}]",
        (0..=12).map(key).collect::<Vec<_>>().join(", ")
    ));
    assert!(advance_cleanly(&mut simulation, 240) > 300);
    let frame = simulation.frame();
    let waist =
        frame.cloths[0].positions[20 * 21..21 * 21].iter().map(|at| at.with_y(0.0).length()).fold(0.0, f32::max);
    assert!(waist < 0.12, "it is {waist} m from the axis, so it is not wrung");
    let hem = body(&simulation, "bar").pose.transform_point(Vec3::new(0.25, 0.02, 0.0));
    assert!(frame.cloths[0].positions[41 * 21 - 1].distance(hem) < 0.01);
}

#[test]
fn thrown_at_a_spike_and_at_another_cloth() {
    let spike = "[[body]]\nmotion = 'static'\nshape.hull.points = [[0, 0.4, 0], [0.05, 0, 0], [-0.03, 0, 0.04], [-0.03, 0, -0.04]]\n";
    let first = sheet(20, "position = [0.01, 0.6, 0.02]\nvelocity = [0, -12, 0]");
    let second = sheet(16, "position = [0, 1.3, 0]\nvelocity = [1, -25, 0]\nrotation_deg = [50, 20, 0]\ndrag = 0");
    let mut simulation = start(&format!("{FLOOR}{spike}{first}{second}"));
    advance_cleanly(&mut simulation, 60);
    assert!(simulation.frame().cloths.iter().all(|cloth| cloth.positions.iter().all(|at| at.y > 0.0)));
}

#[test]
fn crushed_under_a_falling_block() {
    let block = "[[body]]\nname = 'block'\nshape.box.size = [0.3, 0.2, 0.3]\nposition = [0.05, 2.5, 0.1]\nrotation_deg = [10, 20, 5]\n";
    let mut simulation =
        start(&format!("{FLOOR}{block}{}", sheet(24, "position = [0, 0.65, 0]\nrotation_deg = [87, 0, 10]")));
    advance_cleanly(&mut simulation, 150);
    let block = body(&simulation, "block");
    assert!(
        block.pose.position.y < 0.2 && block.velocity.length() < 0.2,
        "{} at {}",
        block.velocity,
        block.pose.position
    );
}

#[test]
fn torn_by_the_shards_of_a_boulder() {
    let boulder = "[[body]]\nname = 'boulder'\nmaterial = 'stone'\nshape.sphere.radius = 0.15\nposition = [0, 1.6, 0]\nvelocity = [0, -4, 0]\n\
                   [[fracture]]\ntime = 0.05\nbody = 'boulder'\npieces = 8\nimpulse = 30\n";
    let cloth = sheet(24, &format!("position = [0, 1, 0]\ntear_strain = 0.15\n{ALL_ROUND}"));
    let mut simulation = start(&format!("{FLOOR}{boulder}{cloth}"));
    advance_cleanly(&mut simulation, 75);
    let frame = simulation.frame();
    let fallen = frame.bodies.iter().filter(|body| body.info.is_shard() && body.pose.position.y < 0.4).count();
    let topology = &frame.cloths[0].topology;
    assert!(fallen >= 3 && topology.uvs.len() > 25 * 25, "{fallen} shards fell through");
    assert!((topology.area - 1.0).abs() < 1e-5 && (topology.mass - 0.2).abs() < 1e-5);
}

#[test]
fn draped_over_a_block_that_is_sawn_and_then_shattered() {
    let block = "[[body]]\nname = 'block'\nshape.box.size = [0.5, 0.3, 0.4]\nposition = [0, 0.15, 0]\n\
                 [[saw]]\nkerf = 0.004\nstroke = [{ time = 0.6, heel = [0.11, 0.4, -1], tip = [0.11, 0.4, 1] }, \
                 { time = 1, heel = [0.11, -0.01, -1], tip = [0.11, -0.01, 1] }]\n\
                 [[fracture]]\ntime = 1.2\nbody = 'block'\npoint = [-0.1, 0.1, 0]\npieces = 12\nimpulse = 60\n";
    let mut simulation = start(&format!("{FLOOR}{block}{}", sheet(24, "position = [0, 0.35, 0]")));
    advance_cleanly(&mut simulation, 130);
    let frame = simulation.frame();
    assert!(frame.sawing.partings == 1 && frame.bodies.len() >= 8 && frame.cloths[0].topology.pieces >= 2);
}

#[test]
fn a_body_that_starts_in_a_cloth_falls_clear_of_it() {
    let ball = "[[body]]\nname = 'ball'\nshape.sphere.radius = 0.1\nposition = [0, 0.97, 0]\n";
    let mut simulation = start(&format!("{FLOOR}{ball}{}", sheet(20, &format!("position = [0, 1, 0]\n{ALL_ROUND}"))));
    assert!(crossings(&simulation.frame()) > 0);
    advance(&mut simulation, 40);
    advance_cleanly(&mut simulation, 5);
    assert!(body(&simulation, "ball").pose.position.y < 0.5);
}

#[test]
fn pelted_torn_and_sliced_at_random() {
    for seed in 0..6 {
        let mut random = Random::new(seed);
        let mut text = format!("[world]\nwind = {}\n{FLOOR}", random.in_box(Vec3::new(4.0, 0.0, 4.0)));
        text += &sheet(16, &format!("position = [0, 1, 0]\ntear_strain = {}\n{ALL_ROUND}", random.range(0.1, 0.5)));
        text += &sheet(18, &format!("position = [0, 1.8, 0]\nrotation_deg = {}", random.in_box(Vec3::splat(90.0))));
        for level in 0..4 {
            let place = random.in_box(Vec3::splat(0.3)).with_y(2.8 + 0.4 * level as f32);
            let (size, turn) = (random.in_box(Vec3::splat(0.09)) + 0.11, random.in_box(Vec3::splat(90.0)));
            text += &format!("[[body]]\nshape.box.size = {size}\nposition = {place}\nrotation_deg = {turn}\n");
        }
        let mut simulation = start(&text);
        for _ in 0..2 {
            advance_cleanly(&mut simulation, 50);
            let (along, aside) = (random.unit_vector().with_y(0.0).normalize() * 3.0, random.in_box(Vec3::splat(0.2)));
            let edge = |y: f32| [aside - along, aside + along].map(|end| end.with_y(y).as_dvec3());
            simulation.send(Command::Slice(Sweep { from: edge(3.0), to: edge(-0.1), kerf: 0.0 }));
        }
        advance_cleanly(&mut simulation, 20);
        let frame = simulation.frame();
        assert!(
            frame.cloths[0].topology.pieces > 1
                && frame.cloths.iter().all(|cloth| (cloth.topology.area - 1.0).abs() < 1e-5)
        );
    }
}
