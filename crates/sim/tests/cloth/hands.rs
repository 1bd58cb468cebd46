use glam::Vec3;
use kerf_geometry::Pose;
use kerf_sim::{Command, HandAction, Side, Simulation};

use crate::rig::*;

fn act(simulation: &mut Simulation, action: HandAction) {
    simulation.send(Command::Hand(Side::Left, action));
}

fn reach(simulation: &mut Simulation, position: Vec3) {
    act(simulation, HandAction::Move(Pose::from_position(position)));
}

fn middle(simulation: &Simulation) -> Vec3 {
    let positions = &simulation.frame().cloths[0].positions;
    positions[positions.len() / 2]
}

#[test]
fn a_hand_lifts_the_cloth_and_not_the_box_under_it_until_it_opens_or_is_lost() {
    for ending in [HandAction::LetGo, HandAction::Lose] {
        let under = "[[body]]\nname = 'box'\nshape.box.size = [0.4, 0.1, 0.4]\nposition = [0, 0.05, 0]\n";
        let mut simulation = start(&format!("{FLOOR}{under}{}", sheet(12, "position = [0, 0.15, 0]")));
        advance(&mut simulation, 30);
        for (height, takes) in [(0.3, false), (0.14, true)] {
            reach(&mut simulation, Vec3::Y * height);
            act(&mut simulation, HandAction::TakeNearest);
            advance(&mut simulation, 1);
            let hand = simulation.frame().hands[Side::Left as usize];
            assert_eq!((hand.holds_cloth, hand.held), (takes, None));
        }
        for step in 0..90 {
            reach(&mut simulation, Vec3::Y * (0.14 + 0.02 * step as f32).min(1.2));
            advance_cleanly(&mut simulation, 1);
        }
        assert!(middle(&simulation).distance(Vec3::Y * 1.2) < 0.01, "{}", middle(&simulation));
        assert!(body(&simulation, "box").pose.position.distance(Vec3::Y * 0.05) < 0.01);

        act(&mut simulation, ending);
        advance(&mut simulation, 45);
        assert!(!simulation.frame().hands[Side::Left as usize].holds_cloth && middle(&simulation).y < 0.6);
    }
}

#[test]
fn a_frame_gives_both_ends_of_a_cord() {
    let cord = "attach = [{ region = { min = [0.49, 0.9, 0.49], max = [0.51, 1.1, 0.51] }, point = [0.5, 1.5, 0.5], length = 0.5 }]";
    let mut simulation = start(&sheet(4, &format!("position = [0, 1, 0]\n{cord}")));
    advance(&mut simulation, 10);
    let [[corner, hook]] = simulation.frame().cords[..] else { panic!("there is one cord") };
    assert!(hook == Vec3::new(0.5, 1.5, 0.5) && (corner.distance(hook) - 0.5).abs() < 0.02, "{corner}");
}
