//! How the built-in scenes of fracture end.

use kerf::{Motion, Scene};

use super::*;

/// Runs until every piece sleeps, which must be within 20 simulated seconds, and checks the volume on the way.
fn settle(name: &str, may_move: &str, mut watch: impl FnMut(&Simulation)) -> Simulation {
    let mut simulation = Simulation::new(&Scene::open(name).unwrap()).unwrap();
    let (before, whole) = (volume(&simulation), simulation.bodies().len());
    loop {
        simulation.step();
        watch(&simulation);
        let bodies = simulation.bodies();
        let is_awake = |body: &&Body| body.motion == Motion::Dynamic && !body.asleep && body.source != may_move;
        let awake: Vec<&Body> = bodies.iter().filter(is_awake).collect();
        if awake.is_empty() && bodies.len() > whole {
            assert!(bodies.iter().all(|body| body.motion == Motion::Static || center(body).y > 0.0), "{name}");
            break;
        }
        assert!(simulation.time() < 20.0, "{name}: {} are awake, such as {:?}", awake.len(), awake.first());
    }
    assert!((volume(&simulation) / before - 1.0).abs() < 1e-4 && simulation.report().warnings.is_empty(), "{name}");
    simulation
}

#[test]
fn the_wrecking_ball_goes_through_the_wall_and_the_boards() {
    let mut farthest = 0.0_f32;
    let simulation =
        settle("wrecking-ball", "ball", |now| farthest = farthest.max(now.body("ball").unwrap().position[2]));
    let (wall, boards) = (pieces_of(&simulation, "wall"), pieces_of(&simulation, "board"));
    assert!(farthest > 2.0 && wall.len() > 30 && boards.len() > 30, "{farthest}, {}, {}", wall.len(), boards.len());
    let standing: f32 = wall.iter().filter(|piece| piece.anchored).map(|piece| piece.volume).sum();
    assert!((0.6..0.9).contains(&(standing / (8.0 * 3.2 * 0.2))), "{standing}");
}

#[test]
fn the_stone_goes_through_the_pane_and_leaves_glass_in_the_frame() {
    let simulation = settle("glass-pane", "", |_| ());
    let (held, fallen): (Vec<_>, Vec<_>) = pieces_of(&simulation, "pane").into_iter().partition(|piece| piece.anchored);
    assert!(!held.is_empty() && fallen.len() > 30 && center(largest(&pieces_of(&simulation, "stone"))).z > 1.0);
}

#[test]
fn the_statue_stands_until_it_is_blown_apart() {
    let simulation = settle("statue", "", |now| assert_eq!(now.body("statue").is_some(), now.time() <= 1.0));
    let pieces = pieces_of(&simulation, "statue");
    assert!(pieces.len() >= 100 && pieces.iter().filter(|piece| center(piece).with_y(0.0).length() > 1.0).count() > 50);
}
