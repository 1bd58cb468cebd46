//! Tools in the hand, driven by poses as a headset's controllers drive them.

mod abuse;
mod hand_saw;
mod handling;

use glam::{Quat, Vec3};
use kerf::{Body, Command, Hand, HandAction, HandState, Simulation};

use crate::support::{FLOOR, Folder};

const HZ: f32 = 90.0;

/// From the grip of a hand saw down to its teeth, and ahead to the middle of them.
const TEETH: Vec3 = Vec3::new(0.0, -0.06, -0.32);

/// 10 × 5 cm along X, with its top at a height of 1 m.
fn plank(material: &str) -> String {
    format!(
        "[[body]]\nname = 'plank'\nmaterial = '{material}'\nshape.box.size = [1, 0.05, 0.1]\nposition = [-0.3, 0.975, 0]\n"
    )
}

const ANCHOR: &str = "anchor = { min = [-0.8, 0, -1], max = [-0.7, 2, 1] }\n";

struct Bench(Simulation);

impl Bench {
    fn new(pieces: &[&str]) -> Self {
        Self(Folder::with_scene(&[&["world.step_hz = 90\n", FLOOR], pieces].concat()).simulation())
    }

    fn act(&mut self, hand: Hand, action: HandAction) {
        self.0.send(Command::Hand(hand, action)).unwrap();
    }

    fn reach(&mut self, hand: Hand, position: Vec3, rotation: Quat) {
        self.act(hand, HandAction::Move { position: position.into(), rotation: rotation.into() });
    }

    fn fetch(&mut self, kind: &str, position: Vec3, rotation: Quat) {
        self.reach(Hand::Right, position, rotation);
        self.act(Hand::Right, HandAction::Fetch { kind: kind.into() });
        self.0.step();
    }

    /// Steps with the right hand at the pose for each time from zero, and gives what it felt.
    fn follow(&mut self, seconds: f32, mut pose: impl FnMut(f32) -> (Vec3, Quat)) -> Vec<HandState> {
        let step = |step: usize| {
            let (position, rotation) = pose(step as f32 / HZ);
            self.reach(Hand::Right, position, rotation);
            self.0.step();
            self.0.hand(Hand::Right)
        };
        (1..=(seconds * HZ).round() as usize).map(step).collect()
    }

    fn body(&self, name: &str) -> Body {
        self.0.body(name).unwrap()
    }

    fn pieces(&self, source: &str) -> Vec<Body> {
        self.0.bodies().into_iter().filter(|body| body.source == source).collect()
    }

    fn dust(&self) -> f64 {
        self.0.report().dust_volume
    }
}
