//! `kerf --vr` against Monado, a real OpenXR runtime, with simulated devices and a software graphics driver.

#![cfg(all(feature = "vr", target_os = "linux"))]

mod monado;
#[allow(dead_code)]
#[path = "../window/picture.rs"]
mod picture;
mod start_up;
mod system;
mod wearer;

use std::fs;

use glam::{Quat, Vec3};
use monado::Hand::{Left, Right};
use monado::{Axis, Switch};
use picture::{Hue, Picture};
use serde_json::Value;
use system::{System, poll};
use wearer::{Wearer, vector};

/// The scene's stand, and the plank's size.
const ROOM: Vec3 = Vec3::new(0.0, 0.0, 0.6);
const PLANK: Vec3 = Vec3::new(0.7, 0.03, 0.06);

const CUT_X: f32 = 0.15;
const KERF: f32 = 0.002;

/// Heights of the hand: with the saw's teeth well clear of the plank, just over it, and pressing on it.
const IN_THE_AIR: f32 = 1.25;
const POISED: f32 = 1.06;
const PRESSING: f32 = 0.985;

/// Where the left hand leaves the offcut.
const SHELF: Vec3 = Vec3::new(-0.6, 0.915, 0.3);

fn enter(system: &System, more_arguments: &str) -> Wearer {
    fs::write(system.folder.join("bench.toml"), include_str!("bench.toml")).unwrap();
    Wearer::enter(system, format!("bench.toml --size 480x320 --report report.json {more_arguments}").trim_end(), ROOM)
}

fn report(system: &System) -> Value {
    serde_json::from_slice(&fs::read(system.folder.join("report.json")).unwrap()).unwrap()
}

#[test]
fn the_controllers_alone_saw_a_plank_in_two_take_the_offcut_and_work_the_menu() {
    let Some(system) = System::start("sawing") else { return };
    let mut wearer = enter(&system, "");
    see_in_depth(&system);

    wearer.reach(Right, [0.65, 0.95, 0.3]);
    assert_eq!(wearer.tap(Right, Axis::Squeeze)["right"]["holds"], "hand_saw");
    wave_the_saw(&mut wearer);
    let lost = wearer.switch(Right, Switch::Tracked, false);
    assert_eq!((&lost["right"]["position"], &lost["right"]["holds"]), (&Value::Null, &"hand_saw".into()));
    wearer.switch(Right, Switch::Tracked, true);

    saw_through(&mut wearer);
    wave_the_saw(&mut wearer);

    wearer.reach(Left, [0.25, 0.95, 0.0]);
    assert!(wearer.push(Left, Axis::Trigger, 1.0)["left"]["holds"].as_str().is_some_and(|it| it.starts_with("plank")));
    for place in [[0.25, 1.1, 0.3], [-0.2, 1.1, 0.3], [SHELF.x, 1.1, SHELF.z], [SHELF.x, 0.97, SHELF.z]] {
        wearer.reach(Left, place);
    }
    wearer.push(Left, Axis::Trigger, 0.0);
    wearer.wait_for("the offcut is let go", |frame| frame["left"]["holds"].is_null());

    // Straight at Hammer, the last button of the second row.
    assert_eq!(wearer.switch(Right, Switch::B, true)["menu"], true);
    wearer.reach(Right, [0.26, 1.64, 0.5]);
    wearer.tap(Right, Axis::Trigger);
    wearer.wait_for("the menu has handed over the hammer", |frame| frame["right"]["holds"] == "hammer");

    wearer.kerf.terminate();
    assert!(wearer.kerf.finish().success(), "{}", wearer.kerf.messages());
    let report = report(&system);
    check_bodies(&report);
    check_haptics(&report);
    let profiles =
        ["htc/vive_controller", "valve/index_controller", "oculus/touch_controller", "khr/simple_controller"];
    assert_eq!(
        report["vr"]["profiles"],
        Value::from_iter(profiles.map(|path| format!("/interaction_profiles/{path}")))
    );
}

fn saw_through(wearer: &mut Wearer) {
    wearer.reach(Right, [CUT_X, POISED, 0.3]);
    let has_parted = |stroke: i32| {
        let z = if stroke % 2 == 0 { 0.2 } else { 0.45 };
        wearer.reach(Right, [CUT_X, PRESSING, z])["right"]["partings"] == 1
    };
    let strokes = (0..40).position(has_parted).expect("the plank should part");
    assert!(strokes > 2, "it took only {strokes} strokes");
    wearer.reach(Right, [CUT_X, POISED, 0.3]);
}

#[test]
fn a_cut_is_undone_from_the_menu_and_the_recording_verifies_and_plays_on_the_desktop() {
    let Some(system) = System::start("undoing") else { return };
    let mut wearer = enter(&system, "--record lesson.kerf");
    wearer.reach(Right, [0.65, 0.95, 0.3]);
    wearer.tap(Right, Axis::Squeeze);
    wave_the_saw(&mut wearer);
    saw_through(&mut wearer);
    wave_the_saw(&mut wearer);

    // Straight at Undo, the second button of the last row.
    assert_eq!(wearer.switch(Left, Switch::B, true)["menu"], true);
    wearer.reach(Left, [-0.09, 1.29, 0.5]);
    wearer.tap(Left, Axis::Trigger);
    let undone = wearer.wait_for("the cut is undone", |frame| frame["right"]["partings"] == 0);
    wearer.wait_for("time goes on", |frame| frame["step"].as_u64() > undone["step"].as_u64().map(|step| step + 60));
    wearer.kerf.terminate();
    assert!(wearer.kerf.finish().success(), "{}", wearer.kerf.messages());
    let report = report(&system);
    let planks: Vec<&Value> =
        report["bodies"].as_array().unwrap().iter().filter(|it| it["source"] == "plank").collect();
    let whole = f64::from(PLANK.element_product());
    assert!(matches!(planks[..], [one] if one["volume"].as_f64() > Some(whole * 0.9999)), "{planks:?}");

    drop(wearer);
    for arguments in ["--verify", "--screenshot played.png --steps 30 --size 480x320"] {
        let mut replay = system.spawn("replay", &format!("kerf replay lesson.kerf {arguments}"));
        assert!(replay.finish().success(), "{}", replay.messages());
    }
    assert!(Picture::from_png(&system.folder.join("played.png")).distinct_colors() > 200);
}

/// From two points, a near thing shifts between the eyes by more than a far one does.
fn see_in_depth(system: &System) {
    let [left, right] = poll("both eyes show both markers", || {
        let [left, right] = monado::eyes(&system.screen()).map(|eye| eye.find(Hue::Red).zip(eye.find(Hue::Green)));
        Some([left?, right?])
    });
    let (near_shift, far_shift) = (left.0.0 - right.0.0, left.1.0 - right.1.0);
    assert!(
        near_shift - far_shift > 10,
        "the near marker shifts by {near_shift} pixels and the far one by {far_shift}"
    );
    assert!((left.0.1 - right.0.1).abs() < 3, "the eyes are not level: {left:?} and {right:?}");
}

fn wave_the_saw(wearer: &mut Wearer) {
    for z in [0.3, 0.5, 0.3] {
        wearer.reach(Right, [CUT_X, IN_THE_AIR, z]);
    }
}

fn check_bodies(report: &Value) {
    let bodies = report["bodies"].as_array().unwrap();
    let mut pieces: Vec<&Value> = bodies.iter().filter(|body| body["source"] == "plank").collect();
    let length = |piece: &Value| piece["volume"].as_f64().unwrap() as f32 / (PLANK.y * PLANK.z);
    pieces.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let [offcut, stub] = pieces[..] else { panic!("the plank is in {} pieces", pieces.len()) };
    assert!((length(offcut) - (PLANK.x / 2.0 - CUT_X)).abs() < 0.01, "the offcut is {} m long", length(offcut));
    let sawn_away = PLANK.x - length(offcut) - length(stub);
    assert!((sawn_away - KERF).abs() < 0.1 * KERF, "{sawn_away} m is missing");

    let place = |body: &Value| vector(&body["center_of_mass"]).unwrap();
    assert!(place(offcut).distance(SHELF) < 0.12, "the offcut is at {}", place(offcut));
    assert!(place(stub).distance(Vec3::new(-0.1, 0.955, 0.0)) < 0.01, "the stub is at {}", place(stub));
    let hammer = bodies.iter().find(|body| body["name"] == "hammer").unwrap();
    assert!(place(hammer).y > 1.5, "the hammer is at {}", place(hammer));
}

fn check_haptics(report: &Value) {
    let calls = report["vr"]["haptics"].as_array().unwrap();
    let count = |cause: &str| calls.iter().filter(|call| call["cause"] == cause).count();
    assert!(count("contact") > 0 && count("teeth") > 1 && count("release") == 1, "{calls:?}");
    for call in calls {
        let hand = vector(&call["position"]).unwrap();
        let is_at_cut = (hand.x - CUT_X).abs() < 1e-3 && hand.y < POISED + 1e-3;
        assert!(call["hand"] == "right" && is_at_cut, "felt away from the cut: {call}");
    }
}

/// The menu is the only large dark thing.
fn shows_menu(eye: &Picture) -> bool {
    eye.pixels.iter().filter(|pixel| pixel.iter().all(|value| (20..80).contains(value))).count() > eye.pixels.len() / 16
}

#[test]
fn the_player_moves_about_and_the_session_stops_and_starts_until_the_runtime_dies() {
    let Some(system) = System::start("moving") else { return };
    let mut wearer = enter(&system, "");
    let place = |value: &Value| vector(value).unwrap();

    let head = place(&wearer.reach(Left, [0.0, 1.0, 0.1])["head"]);
    let turned = wearer.tap(Left, Axis::StickX);
    let hand = place(&turned["left"]["position"]) - ROOM;
    assert!(place(&turned["head"]).distance(head) < 1e-3);
    assert!(hand.distance(Vec3::new(0.25, 1.0, -0.433)) < 1e-2, "a turn to the right left the hand at {hand}");

    // Level and backwards from 1 m up, the arc comes down about 4 m away.
    wearer.monado.place(Left, Vec3::Y, Quat::from_rotation_y(std::f32::consts::PI));
    let head = place(&wearer.tap(Left, Axis::StickY)["head"]) - ROOM;
    assert!(head.distance(Vec3::new(-2.03, 1.6, 3.52)) < 0.05, "the teleport ended at {head}");

    assert!(!monado::eyes(&system.screen()).iter().any(shows_menu));
    system.xdotool("search --name ^Kerf: windowfocus --sync key F9");
    wearer.wait_for("leaving has paused the scene", |frame| frame["session"] == "stopped" && frame["paused"] == true);
    system.xdotool("key F9");
    let back =
        wearer.wait_for("coming back has resumed it", |frame| frame["paused"] == false && !frame["head"].is_null());
    assert!(place(&back["head"]).distance(head + ROOM) < 1e-3);
    wearer.monado.switch(Left, Switch::B, true);
    poll("the new session shows the menu to both eyes", || {
        monado::eyes(&system.screen()).iter().all(shows_menu).then_some(())
    });

    drop(wearer.monado);
    assert_eq!(wearer.kerf.finish().code(), Some(1));
    assert!(wearer.kerf.messages().contains("error: the OpenXR runtime"), "see {}", system.folder.display());
    assert_eq!(report(&system)["vr"]["sessions"], 2);
}
