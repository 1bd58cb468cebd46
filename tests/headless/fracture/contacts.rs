//! Breaking by contact. The thresholds are the closed forms of docs/fracture.md.

use super::*;
use crate::support::{FLOOR, advance};

const ROCK: &str = "[material.rock]\ndensity = 2500\nstrength = 5e6\n";

fn cube(side: f32, height: f32) -> String {
    format!(
        "[[body]]\nname = 'cube'\nmaterial = 'rock'\nshape.box.size = [{side}, {side}, {side}]\nposition = [0, {height}, 0]\n"
    )
}

fn wall(name: &str, material: &str, z: f32, thickness: f32) -> String {
    format!(
        "[[body]]\nname = '{name}'\nmaterial = '{material}'\nshape.box.size = [6, 3, {thickness}]\nposition = [0, 1.5, {z}]\n\
         anchor = {{ min = [-9, -1, -9], max = [9, 0.05, 9] }}\n"
    )
}

fn ball(radius: f32, speed: f32) -> String {
    format!(
        "[[body]]\nname = 'ball'\nmaterial = 'steel'\nshape.sphere.radius = {radius}\nposition = [0, 1.5, -1.5]\nvelocity = [0, 0, {speed}]\n"
    )
}

#[test]
fn a_dropped_cube_breaks_from_the_same_height_at_any_size_and_step_rate() {
    let critical = 0.02 * 5e6 / (2500.0 * 9.81);
    for (side, step_hz) in [(1.0, 60), (0.1, 60), (0.1, 240)] {
        for (share, breaks) in [(0.9, false), (1.15, true)] {
            let world = format!("[world]\nstep_hz = {step_hz}\n");
            let mut simulation = start(&[&world, FLOOR, ROCK, &cube(side, share * critical + 0.5 * side)]);
            advance(&mut simulation, 3 * step_hz / 2);
            assert_eq!(pieces_of(&simulation, "cube").len() > 1, breaks, "{side} m at {step_hz} Hz from {share}");
        }
    }
}

#[test]
fn a_pillar_is_crushed_when_its_load_over_its_section_passes_its_strength() {
    // The load is 0.4³ m³ of 5,000 kg/m³ and the pillar 0.04 m³ of 2,500, on 0.04 m².
    let stress = (320.0 + 100.0) * 9.81 / 0.04;
    for (share, breaks) in [(1.4, false), (0.9, true)] {
        let scene = format!(
            "[material.weak]\ndensity = 2500\nstrength = {}\n[material.heavy]\ndensity = 5000\n\
             [[body]]\nname = 'pillar'\nmaterial = 'weak'\nshape.box.size = [0.2, 1, 0.2]\nposition = [0, 0.5, 0]\n\
             [[body]]\nmaterial = 'heavy'\nshape.box.size = [0.4, 0.4, 0.4]\nposition = [0, 1.2, 0]\n",
            share * stress
        );
        let mut simulation = start(&[FLOOR, &scene]);
        advance(&mut simulation, 60);
        assert_eq!(pieces_of(&simulation, "pillar").len() > 1, breaks, "{share}");
    }
}

#[test]
fn a_ball_carries_on_through_a_wall_and_the_far_part_stands() {
    for seed in 0..6 {
        for (radius, speed, thickness) in [(0.3, 12.0, 0.2), (0.15, 30.0, 0.2), (0.1, 100.0, 0.3), (0.25, 20.0, 0.4)] {
            let world = format!("[world]\nseed = {seed}\n");
            let mut simulation =
                start(&[&world, FLOOR, ROCK, &wall("wall", "rock", 0.0, thickness), &ball(radius, speed)]);
            let before = volume(&simulation);
            advance(&mut simulation, 40);
            let (ball, pieces) = (simulation.body("ball").unwrap(), pieces_of(&simulation, "wall"));
            let case = format!("seed {seed}, {radius} m at {speed} m/s: {ball:?}");
            assert!(ball.position[2] > 0.6 && ball.velocity[2] > 0.1 * speed && ball.velocity[2] < speed, "{case}");
            let standing = largest(&pieces);
            assert!(standing.anchored && standing.name == "wall" && standing.volume > 0.7 * 18.0 * thickness, "{case}");
            assert!(pieces.len() > 10 && (volume(&simulation) / before - 1.0).abs() < 1e-5, "{case}");
        }
    }
}

#[test]
fn a_slow_ball_and_an_unbreakable_wall_both_leave_it_whole() {
    for (material, speed) in [("rock", 2.0), ("default", 60.0)] {
        let mut simulation = start(&[NO_GRAVITY, ROCK, &wall("wall", material, 0.0, 0.2), &ball(0.15, speed)]);
        advance(&mut simulation, 60);
        assert!(simulation.bodies().len() == 2 && simulation.body("ball").unwrap().position[2] < 0.0, "{material}");
    }
}

#[test]
fn a_collision_that_breaks_keeps_momentum_and_gains_no_energy() {
    let mut simulation = start(&[NO_GRAVITY, ROCK, &cube(0.8, 1.6), &ball(0.2, 40.0)]);
    let energy =
        |bodies: &[Body]| bodies.iter().map(|body| body.mass * Vec3::from(body.velocity).length_squared()).sum::<f32>();
    let before = simulation.bodies();
    advance(&mut simulation, 30);
    let after = simulation.bodies();
    assert!(after.len() > 10 && energy(&after) < energy(&before));
    assert!(momentum(&after).distance(momentum(&before)) < 2e-3 * momentum(&before).length());
}

#[test]
fn a_bullet_breaks_every_pane_in_one_step_but_none_behind_armour() {
    let panes =
        [("first", 0.0), ("second", 0.3), ("third", 0.9)].map(|(name, z)| wall(name, "glass", z, 0.004)).concat();
    let mut simulation = start(&[NO_GRAVITY, &panes, &wall("armour", "default", 0.6, 0.05), &ball(0.02, 200.0)]);
    advance(&mut simulation, 1);
    assert_eq!(pieces_of(&simulation, "third").len(), 1);
    advance(&mut simulation, 10);
    let broken = ["first", "second", "third"].map(|name| pieces_of(&simulation, name).len() > 1);
    assert_eq!(broken, [true, true, false]);
}

#[test]
fn a_kinematic_ram_breaks_an_anchored_wall() {
    let ram =
        "[[body]]\nmotion = 'kinematic'\nshape.sphere.radius = 0.3\nposition = [0, 1.5, -1]\nvelocity = [0, 0, 2]\n";
    let mut simulation = start(&[FLOOR, ROCK, &wall("wall", "rock", 0.0, 0.2), ram]);
    advance(&mut simulation, 15);
    assert_eq!(pieces_of(&simulation, "wall").len(), 1);
    advance(&mut simulation, 120);
    assert!(simulation.cast_ray([0.0, 1.5, -1.0], [0.0, 0.0, 1.0], 2.0).unwrap().is_none());
}

#[test]
fn a_ball_goes_through_a_row_of_panes_whatever_their_shards_do() {
    for (count, gap, speed) in [(3, 1.0, 30.0), (5, 0.2, 100.0), (6, 0.3, 15.0)] {
        for seed in 0..4 {
            let panes: String =
                (0..count).map(|pane| wall(&format!("p{pane}"), "glass", gap * pane as f32, 0.006)).collect();
            let mut simulation = start(&[NO_GRAVITY, &format!("seed = {seed}\n"), &panes, &ball(0.08, speed)]);
            advance(&mut simulation, 25);
            let left = simulation.body("ball").unwrap().velocity[2];
            assert!(left > 0.4 * speed, "{count} panes at {speed} m/s, seed {seed}: {left}");
        }
    }
}

#[test]
fn a_bullet_is_slowed_by_the_plug_in_its_way() {
    for (material, density, thickness, radius) in
        [("glass", 2500.0, 0.006, 0.005), ("pine", 500.0, 0.02, 0.005), ("brick", 1900.0, 0.08, 0.02)]
    {
        let mut simulation = start(&[NO_GRAVITY, &wall("wall", material, 0.0, thickness), &ball(radius, 600.0)]);
        advance(&mut simulation, 4);
        // A ball's mean section is its volume over its width, so the two masses are as density times length.
        let expected = 600.0 / (1.0 + density * thickness / (7850.0 * 2.0 * radius));
        let left = simulation.body("ball").unwrap().velocity[2];
        assert!(left < expected && left > 0.95 * expected, "{material}: {left} for {expected}");
    }
}
