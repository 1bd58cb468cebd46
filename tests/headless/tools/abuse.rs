//! Seeded, careless hands in the workshop.

use glam::{Quat, Vec3};
use kerf::{Command, Hand, HandAction, Motion, Scene, Simulation};
use kerf_geometry::Random;

use super::{Bench, TEETH};

const TOOLS: [&str; 4] = ["hand_saw", "powered_saw", "knife", "hammer"];

#[test]
fn careless_hands_lose_no_body_and_no_volume() {
    let scene = Scene::open("workshop").unwrap();
    for seed in 0..4 {
        let (mut random, mut bench) = (Random::new(seed), Bench(Simulation::new(&scene).unwrap()));
        let stock = |bench: &Bench| {
            let mut bodies = bench.0.bodies();
            bodies.retain(|body| body.motion == Motion::Dynamic && !TOOLS.contains(&body.source.as_str()));
            bodies
        };
        let volume = |bench: &Bench| stock(bench).iter().map(|body| f64::from(body.volume)).sum::<f64>() + bench.dust();
        let whole = volume(&bench);
        for _ in 0..25 {
            let mut bodies = stock(&bench);
            bodies.retain(|body| body.volume > 1e-4);
            let target = &bodies[random.below(bodies.len())];
            let (body, point) = (target.name.clone(), target.center_of_mass);
            // Some of these are refused, as for a body that is anchored already.
            let _ = bench.0.send(match random.below(6) {
                0 => Command::Unclamp { body },
                1 => Command::Hand(Hand::Left, HandAction::Move { position: point, rotation: [0.0, 0.0, 0.0, 1.0] }),
                2 => Command::Hand(Hand::Left, HandAction::Take { body }),
                _ => Command::Clamp { body, point },
            });
            let turn = Quat::from_rotation_y(random.range(-3.2, 3.2)) * Quat::from_rotation_z(random.range(-0.7, 0.7));
            let (middle, wobble) =
                (Vec3::from(point) + random.in_box(Vec3::splat(0.05)), random.in_box(Vec3::splat(0.3)));
            let pose = |time: f32| {
                let along = Vec3::new(0.0, 0.15 - 0.15 * time, 0.12 * (9.0 * time).sin());
                (middle + turn * (along - TEETH), turn * Quat::from_scaled_axis(wobble * (4.0 * time).sin()))
            };
            if random.below(3) > 0 {
                bench.fetch(TOOLS[random.below(4)], pose(0.0).0, turn);
            }
            bench.act(Hand::Right, HandAction::Trigger(true));
            bench.follow(1.5, pose);
            bench.act(
                Hand::Right,
                [HandAction::Lose, HandAction::LetGo, HandAction::Trigger(false)][random.below(3)].clone(),
            );
        }
        let report = bench.0.report();
        assert_eq!(report.warnings, [""; 0], "seed {seed}");
        assert!(report.dust_volume > 1e-6 && (volume(&bench) / whole - 1.0).abs() < 1e-4, "seed {seed}");
        let is_wild = |body: &&kerf::Body| body.position[1] < -0.1 || Vec3::from(body.velocity).length() > 30.0;
        let wild: Vec<_> = report.bodies.iter().filter(|body| body.motion == Motion::Dynamic).filter(is_wild).collect();
        assert!(wild.is_empty(), "seed {seed}: {wild:?}");
    }
}
