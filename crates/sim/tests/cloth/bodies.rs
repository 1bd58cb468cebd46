//! Cloth and bodies push each other.

use glam::Vec3;
use kerf_sim::{Command, Simulation};

use crate::rig::*;

fn momentum(simulation: &Simulation) -> Vec3 {
    let frame = simulation.frame();
    let of_bodies = frame.bodies.iter().map(|body| body.velocity * body.info.mass);
    of_bodies.chain(frame.cloths.iter().map(|cloth| cloth.velocity * cloth.topology.mass)).sum()
}

#[test]
fn a_ball_that_flies_into_a_free_sheet_shares_its_momentum() {
    // From a twelfth of the sheet's mass to ten times it.
    for density in [4, 50, 500] {
        let mut simulation = start(&format!(
            "[world]\ngravity = [0, 0, 0]\n[material.stuff]\ndensity = {density}\n\
             [[body]]\nname = 'ball'\nmaterial = 'stuff'\nshape.sphere.radius = 0.1\nposition = [0.02, 0.2, 0]\nvelocity = [0.2, -3, 0]\n{}",
            sheet(20, "drag = 0")
        ));
        let before = momentum(&simulation);
        advance_cleanly(&mut simulation, 45);
        assert!(
            momentum(&simulation).distance(before) < 0.01 * before.length(),
            "{} from {before}",
            momentum(&simulation)
        );
        // The sheet wraps it, so they end at about the velocity of an inelastic collision.
        let (ball, frame) = (body(&simulation, "ball"), simulation.frame());
        let shared = before.y / (ball.info.mass + 0.2);
        assert!((frame.cloths[0].velocity.y / shared - 1.0).abs() < 0.35, "{} for {shared}", frame.cloths[0].velocity);
    }
}

#[test]
fn a_hammock_catches_a_ball_and_brings_it_to_rest() {
    let ball = "[[body]]\nname = 'ball'\nshape.sphere.radius = 0.1\nposition = [0, 1.4, 0]\n";
    let mut simulation =
        start(&format!("{ball}{}", sheet(24, &format!("position = [0, 1, 0]\ndamping = 5\n{ALL_ROUND}"))));
    let mut heights = Vec::new();
    for _ in 0..40 {
        advance_cleanly(&mut simulation, 1);
        advance(&mut simulation, 9);
        heights.push(body(&simulation, "ball").pose.position.y);
    }
    assert!(heights.iter().all(|&height| (0.6..1.4).contains(&height)), "{heights:?}");
    assert!(heights[35..].iter().all(|height| (height - heights[39]).abs() < 0.02), "{heights:?}");
}

#[test]
fn a_crate_rests_on_a_cloth_on_the_floor() {
    let block = "[[body]]\nname = 'crate'\nshape.box.size = [0.3, 0.3, 0.3]\nposition = [0.01, 0.3, 0.02]\n";
    let mut simulation = start(&format!("{FLOOR}{block}{}", sheet(20, "position = [0, 0.02, 0]\nthickness = 0.004")));
    advance_cleanly(&mut simulation, 30);
    let landed = body(&simulation, "crate").pose.position;
    advance_cleanly(&mut simulation, 60);
    let place = body(&simulation, "crate").pose.position;
    assert!((place.y - (0.15 + 2.0 * 0.004)).abs() < 5e-4 && place.distance(landed) < 0.002, "{landed}, then {place}");
}

#[test]
fn a_weight_on_a_strip_stretches_it_as_a_spring() {
    let mut simulation = start(
        "[[body]]\nname = 'bar'\nshape.box.size = [0.4, 0.05, 0.05]\nposition = [0, -0.54, 0]\n\
         [[cloth]]\nshape.sheet = { size = [0.4, 1], cells = [10, 25] }\nrotation_deg = [90, 0, 0]\n\
         pin = { min = [-1, 0.5, -1], max = [1, 0.5, 1] }\n\
         attach = [{ region = { min = [-1, -0.5, -1], max = [1, -0.5, 1] }, body = 'bar' }]",
    );
    advance(&mut simulation, 120);
    let mut mean = 0.0;
    for _ in 0..240 {
        simulation.step();
        mean += (-0.54 - body(&simulation, "bar").pose.position.y) / 240.0;
    }
    let expected = (1.0 + 0.5 * 0.08) * 9.81 / (600.0 * 0.4);
    assert!((mean / expected - 1.0).abs() < 0.05, "{mean} for {expected}");
}

#[test]
fn a_parachute_slows_its_load_and_its_cords_keep_their_length() {
    let corner = |x: f32, z: f32| {
        format!("{{ region = {{ min = [{x}, 0, {z}], max = [{x}, 0, {z}] }}, body = 'load', length = 1.3 }}")
    };
    let corners = [corner(-0.5, -0.5), corner(0.5, -0.5), corner(-0.5, 0.5), corner(0.5, 0.5)].join(", ");
    let load = "[[body]]\nname = 'load'\nshape.sphere.radius = 0.05\nposition = [0, -1, 0]\n";
    let mut simulation =
        start(&format!("{load}{}", sheet(12, &format!("bend_stiffness = 0.01\nattach = [{corners}]"))));
    advance(&mut simulation, 120);
    let (load, frame) = (body(&simulation, "load"), simulation.frame());
    for vertex in [0, 12, 156, 168] {
        assert!((frame.cloths[0].positions[vertex].distance(load.pose.position) - 1.3).abs() < 0.005);
    }
    // Spread flat, it would fall at the first speed. With nothing, the load would have the second by now.
    let flat = ((load.info.mass + 0.2) * 9.81 / (0.5 * 1.2 * 1.2)).sqrt();
    assert!((flat..0.5 * 2.0 * 9.81).contains(&-load.velocity.y), "{}", load.velocity);
}

#[test]
fn an_attachment_goes_with_the_nearest_piece_and_ends_with_its_body() {
    let mut simulation = start(
        "[[body]]\nname = 'beam'\nshape.box.size = [2, 0.1, 0.1]\nposition = [0, 0.57, 0]\n\
         anchor = { min = [-1, 0, -1], max = [-0.9, 1, 1] }\n\
         [[saw]]\nstroke = [{ time = 0, heel = [0.8, 0.7, -1], tip = [0.8, 0.7, 1] }, { time = 0.1, heel = [0.8, 0.4, -1], tip = [0.8, 0.4, 1] }]\n\
         [[cloth]]\nshape.sheet = { size = [1, 1], cells = [10, 10] }\nrotation_deg = [90, 0, 0]\n\
         attach = [{ region = { min = [-1, 0.5, -1], max = [1, 0.5, 1] }, body = 'beam' }]",
    );
    advance_cleanly(&mut simulation, 40);
    assert!(simulation.frame().bodies.len() == 2 && simulation.frame().cloths[0].center_of_mass.length() < 0.01);
    simulation.send(Command::Remove { body: body(&simulation, "beam").id });
    advance(&mut simulation, 30);
    assert!(simulation.frame().cloths[0].center_of_mass.y < -0.5);
}
