//! Saws, slices and a knife in the hand cut cloth.

use glam::{DVec3, Vec3};
use kerf_geometry::Pose;
use kerf_scene::ToolKind;
use kerf_sim::{Command, HandAction, Side, Simulation, Sweep};

use crate::rig::*;

/// It hangs in the XY plane from y = 0.5.
fn curtain() -> String {
    sheet(20, "rotation_deg = [90, 0, 0]\npin = { min = [-1, 0.5, -1], max = [1, 0.5, 1] }")
}

/// The share of the cloth's area that is below y = −0.6.
fn fallen(simulation: &Simulation) -> f32 {
    let cloth = &simulation.frame().cloths[0];
    let low = cloth.topology.triangles.iter().filter(|triangle| cloth.positions[triangle[0] as usize].y < -0.6);
    let corners = low.map(|triangle| triangle.map(|vertex| cloth.topology.uvs[vertex as usize]));
    corners.map(|[a, b, c]| 0.5 * (b - a).perp_dot(c - a).abs()).sum()
}

#[test]
fn a_saw_across_a_curtain_drops_what_is_below_it() {
    let saw = "[[saw]]\nstroke = [{ time = 0, heel = [-0.7, 0.12, -1], tip = [-0.7, 0.12, 1] }, \
               { time = 0.2, heel = [0.7, 0.12, -1], tip = [0.7, 0.12, 1] }]\n";
    let mut simulation = start(&(curtain() + saw));
    advance_cleanly(&mut simulation, 70);
    assert_eq!(simulation.frame().cloths[0].topology.pieces, 2);
    assert!((fallen(&simulation) - 0.62).abs() < 0.02, "{}", fallen(&simulation));
}

#[test]
fn a_slice_through_a_heap_leaves_no_intersection() {
    let mut simulation = start(&format!("{FLOOR}{}", sheet(24, "position = [0, 0.7, 0]\nrotation_deg = [87, 0, 20]")));
    advance(&mut simulation, 80);
    for x in [-0.2, 0.013, 0.21] {
        let edge = |y: f64| [DVec3::new(x, y, -2.0), DVec3::new(x + 0.1, y, 2.0)];
        simulation.send(Command::Slice(Sweep { from: edge(1.0), to: edge(-0.1), kerf: 0.0 }));
        advance_cleanly(&mut simulation, 15);
    }
    let topology = &simulation.frame().cloths[0].topology;
    assert!(topology.pieces >= 4 && (topology.area - 1.0).abs() < 1e-5, "{} pieces", topology.pieces);
}

#[test]
fn a_held_knife_cuts_and_an_idle_powered_saw_only_pushes() {
    for (kind, pieces) in [(ToolKind::Knife, 2), (ToolKind::PoweredSaw, 1)] {
        let mut simulation = start(&curtain());
        let act = |simulation: &mut Simulation, action| simulation.send(Command::Hand(Side::Right, action));
        let at = |step: usize| HandAction::Move(Pose::from_position(Vec3::new(0.11, 0.8 - 0.02 * step as f32, 0.22)));
        act(&mut simulation, at(0));
        act(&mut simulation, HandAction::Fetch(kind));
        for step in 0..80 {
            act(&mut simulation, at(step));
            advance(&mut simulation, 1);
        }
        assert_eq!(simulation.frame().cloths[0].topology.pieces, pieces, "{kind:?}");
    }
}
