//! The other tools, clamps, and things that are carried and thrown.

use glam::{Quat, Vec3};
use kerf::{Command, Hand, HandAction, Scene, Simulation};

use super::{ANCHOR, Bench, plank};
use crate::support::{Folder, advance, assert_near};

#[test]
fn tools_lie_where_the_scene_puts_them_and_go_to_sleep() {
    let tool = |(kind, z): (&str, f32)| format!("[[tool]]\nkind = '{kind}'\nposition = [0, 0, {z}]\n");
    let kinds = [("hand_saw", 0.0), ("powered_saw", 1.0), ("knife", 2.0), ("hammer", 3.0), ("vice", 4.0)];
    let mut bench = Bench::new(&[&kinds.map(tool).concat(), &tool(("knife", 5.0))]);
    advance(&mut bench.0, 270);
    for (name, z) in kinds.into_iter().chain([("knife-2", 5.0)]) {
        let body = bench.body(name);
        assert_near(body.position, [0.0, 0.02, z], 0.025);
        assert!(body.asleep || name == "vice", "{body:?}");
        assert!((0.05..4.0).contains(&body.mass) || name == "vice", "{body:?}");
    }
}

#[test]
fn bad_tools_are_refused_at_their_line() {
    for (tool, message) in [
        ("kind = 'hand-saw'", "did you mean `hand_saw`?"),
        ("kind = 'knife'\nkerf = 0.002", "scene.toml:4:8"),
        ("position = [0, 0, 0]", "`kind`"),
    ] {
        Folder::with_scene(&["[[tool]]\n", tool]).refuses("check scene.toml", 1, message);
    }
    let fetch = Command::Hand(Hand::Left, HandAction::Fetch { kind: "hamer".into() });
    assert!(Bench::new(&[]).0.send(fetch).unwrap_err().to_string().contains("did you mean `hammer`?"));
}

#[test]
fn a_powered_saw_needs_its_trigger_and_no_stroke() {
    let (mut bench, place) = (Bench::new(&[&plank("oak"), ANCHOR]), |depth: f32| Vec3::new(0.0, 1.11 - depth, 0.36));
    bench.fetch("powered_saw", place(-0.01), Quat::IDENTITY);
    bench.follow(1.0, |_| (place(0.02), Quat::IDENTITY));
    assert_eq!(bench.dust(), 0.0);
    bench.act(Hand::Right, HandAction::Trigger(true));
    bench.follow(2.0, |time| (place(0.02 + 0.04 * time), Quat::IDENTITY));
    assert_eq!(bench.pieces("plank").len(), 2);
    assert!((bench.dust() / (0.005 * 0.1 * 0.05) - 1.0).abs() < 0.01, "{}", bench.dust());
}

#[test]
fn a_knife_is_pressed_through_cork_and_removes_nothing() {
    let (mut bench, place) = (Bench::new(&[&plank("cork"), ANCHOR]), |depth: f32| Vec3::new(0.0, 1.03 - depth, 0.16));
    bench.fetch("knife", place(-0.01), Quat::IDENTITY);
    bench.follow(2.0, |time| (place(0.05 * time), Quat::IDENTITY));
    advance(&mut bench.0, 90);
    let pieces = bench.pieces("plank");
    assert!(pieces.len() == 2 && bench.dust() < 1e-8, "{pieces:?}");
    assert!(bench.body("plank-piece").center_of_mass[1] < 0.2);
}

#[test]
fn a_hand_saw_cuts_a_shell() {
    let pipe = "[[body]]\nname = 'plank'\nshape.cylinder = { radius = 0.03, height = 1 }\nshell.mass_per_area = 2\nopen = ['+y', '-y']\n\
                rotation_deg = [0, 0, 90]\nposition = [-0.3, 0.97, 0]\n";
    let mut bench = Bench::new(&[pipe, ANCHOR]);
    bench.fetch("hand_saw", Vec3::new(0.0, 1.07, 0.32), Quat::IDENTITY);
    bench.follow(4.0, |time| (Vec3::new(0.0, 1.06 - 0.025 * time, 0.32 + 0.15 * (6.0 * time).sin()), Quat::IDENTITY));
    assert_eq!(bench.pieces("plank").len(), 2);
}

#[test]
fn a_swung_hammer_breaks_what_a_tap_does_not() {
    for (speed, breaks) in [(1.0, false), (5.0, true)] {
        let stone = "[[body]]\nname = 'stone'\nshape.box.size = [0.2, 0.2, 0.2]\nposition = [0, 0.1, 0]\n";
        let (mut bench, place) = (Bench::new(&[stone]), |height: f32| Vec3::new(0.0, height, 0.26));
        bench.fetch("hammer", place(0.8), Quat::IDENTITY);
        bench.follow(1.0, |time| (place((0.8 - speed * time).max(0.15)), Quat::IDENTITY));
        assert_eq!(bench.pieces("stone").len() > 5, breaks, "at {speed} m/s");
    }
}

#[test]
fn a_hand_carries_turns_and_throws() {
    let mut bench =
        Bench::new(&["[[body]]\nname = 'brick'\nshape.box.size = [0.2, 0.1, 0.1]\nposition = [0, 0.05, 0]\n"]);
    bench.reach(Hand::Right, Vec3::new(0.1, 0.05, 0.0), Quat::IDENTITY);
    bench.act(Hand::Right, HandAction::Take { body: "brick".into() });
    let turned = |time: f32| Quat::from_rotation_y(time.min(1.0) * std::f32::consts::FRAC_PI_2);
    bench.follow(1.5, |time| (Vec3::new(0.1, 0.05 + time.min(1.0), 0.0), turned(time)));
    assert_near(bench.body("brick").position, [0.1, 1.05, 0.1], 0.005);

    bench.follow(0.3, |time| (Vec3::new(0.1 + 4.0 * time, 1.05, 0.0), turned(1.0)));
    bench.act(Hand::Right, HandAction::LetGo);
    bench.0.step();
    assert!((bench.body("brick").velocity[0] - 4.0).abs() < 0.4 && bench.0.hand(Hand::Right).held.is_none());
}

#[test]
fn a_vice_clamps_what_is_let_go_in_it_and_gives_it_up_to_a_hand() {
    let mut bench =
        Bench::new(&["[[tool]]\nkind = 'vice'\nposition = [0, 1, 0]\n", &plank("pine").replace("0.975", "1.5")]);
    let gap = |bench: &Bench| bench.0.cast_ray([0.0, 1.13, 0.0], [0.0, 0.0, 1.0], 1.0).unwrap().unwrap().distance;
    assert!((gap(&bench) - 0.14).abs() < 1e-4);
    bench.reach(Hand::Right, Vec3::new(-0.3, 1.5, 0.0), Quat::IDENTITY);
    bench.act(Hand::Right, HandAction::Take { body: "plank".into() });
    bench.follow(1.0, |time| (Vec3::new(-0.3, (1.5 - time).max(1.075), 0.0), Quat::IDENTITY));
    bench.act(Hand::Right, HandAction::LetGo);
    advance(&mut bench.0, 90);
    assert!(bench.body("plank").anchored && (bench.body("plank").position[1] - 1.075).abs() < 0.005);
    assert!((gap(&bench) - 0.05).abs() < 1e-3, "{}", gap(&bench));

    bench.act(Hand::Right, HandAction::Take { body: "plank".into() });
    bench.follow(1.0, |time| (Vec3::new(-0.3, 1.075 + time.min(0.5), 0.0), Quat::IDENTITY));
    assert!(bench.body("plank").position[1] > 1.5 && (gap(&bench) - 0.14).abs() < 1e-4);
}

#[test]
fn a_clamp_holds_the_piece_that_has_its_point_until_it_is_released() {
    let mut bench = Bench::new(&[&plank("pine")]);
    bench.0.send(Command::Clamp { body: "plank".into(), point: [0.15, 1.0, 0.0] }).unwrap();
    let [from, to] = [1.2, 0.8].map(|y| [[0.0, y, -1.0], [0.0, y, 1.0]]);
    bench.0.send(Command::Slice { from, to, kerf: 0.002 }).unwrap();
    advance(&mut bench.0, 90);
    assert!(bench.body("plank").position[1] < 0.1 && bench.body("plank-piece").position[1] > 0.97);
    bench.0.send(Command::Unclamp { body: "plank-piece".into() }).unwrap();
    advance(&mut bench.0, 90);
    assert!(bench.body("plank-piece").position[1] < 0.2);
}

#[test]
fn the_workshop_starts_at_rest_and_a_cut_replays_from_a_snapshot() {
    let mut bench = Bench(Simulation::new(&Scene::open("workshop").unwrap()).unwrap());
    let start = bench.0.bodies();
    advance(&mut bench.0, 270);
    for (before, after) in start.iter().zip(bench.0.bodies()) {
        assert_near(after.position, before.position, 0.015);
        assert!(after.asleep || after.motion == kerf::Motion::Static, "{after:?}");
    }
    assert!(bench.body("plank").anchored);

    let hand = |time: f32| (Vec3::new(0.6, 1.05 - 0.012 * time, 0.54 + 0.15 * (6.0 * time).sin()), Quat::IDENTITY);
    bench.fetch("hand_saw", hand(0.0).0 + Vec3::Y * 0.01, Quat::IDENTITY);
    bench.follow(4.0, hand);
    let snapshot = bench.0.snapshot();
    let mut finish = |threads: usize| {
        bench.0.restore(&snapshot);
        bench.0.set_threads(threads).unwrap();
        bench.follow(7.0, |time| hand(time + 4.0));
        (bench.0.state_hash(), bench.pieces("plank").len(), bench.pieces("hand_saw").len())
    };
    let first = finish(1);
    assert_eq!((first.1, first.2), (2, 1));
    assert_eq!(first, finish(2));
}
