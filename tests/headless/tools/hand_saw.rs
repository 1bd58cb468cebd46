//! What a hand saw does, and does not do.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{EulerRot, Quat, Vec3};
use kerf::{Hand, HandAction};
use kerf_geometry::Random;

use super::{ANCHOR, Bench, HZ, TEETH, plank};

/// One way, in seconds.
const STROKE_TIME: f32 = 0.5;

/// Strokes of 30 cm, from the middle of one.
fn stroke(time: f32) -> Vec3 {
    Vec3::Z * 0.15 * (PI * time / STROKE_TIME).sin()
}

/// Where the grip is when the teeth are `depth` below a height of 1 m.
fn grip(depth: f32) -> Vec3 {
    Vec3::Y * (1.0 - depth) - TEETH
}

fn over(material: &str) -> Bench {
    let mut bench = Bench::new(&[&plank(material), ANCHOR]);
    bench.fetch("hand_saw", grip(-0.01), Quat::IDENTITY);
    bench
}

/// The depth of a 2 mm slot across the plank that has made this much dust.
fn slot_depth(bench: &Bench) -> f32 {
    (bench.dust() / (0.002 * 0.1)) as f32
}

/// Keeps the hand `gap` below the floor of the slot.
fn saw(bench: &mut Bench, strokes: usize, gap: f32) {
    for step in 1..=(strokes as f32 * STROKE_TIME * HZ) as usize {
        let position = grip(slot_depth(bench) + gap) + stroke(step as f32 / HZ);
        bench.follow(1.0 / HZ, |_| (position, Quat::IDENTITY));
    }
}

#[test]
fn a_wandering_hand_parts_a_pine_plank_in_one_flat_cut_without_binding() {
    for seed in 0..12 {
        let (mut random, mut bench) = (Random::new(seed), over("pine"));
        // Sideways and three turns, each with its own rate, and each reaching its limit many times.
        let waves = [(); 4].map(|()| (random.range(0.3, 0.9), random.range(0.0, TAU)));
        let mut steps = 0;
        while bench.pieces("plank").len() == 1 && steps < 2000 {
            steps += 1;
            let time = steps as f32 / HZ;
            let [side, yaw, pitch, roll] = waves.map(|(rate, phase)| (TAU * rate * time + phase).sin());
            let [yaw, pitch, roll] = [yaw, pitch, roll].map(|share| share * 5f32.to_radians());
            let wander = Vec3::X * 0.015 * side + random.in_box(Vec3::splat(0.001));
            let position = grip(slot_depth(&bench) + 0.025) + stroke(time) + wander;
            let felt = bench.follow(1.0 / HZ, |_| (position, Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll)));
            assert_eq!(felt[0].binding, 0.0, "seed {seed}, step {steps}");
        }
        let (strokes, pieces) = (steps as f32 / HZ / STROKE_TIME, bench.pieces("plank"));
        assert!((10.0..=25.0).contains(&strokes) && pieces.len() == 2, "seed {seed}: {strokes} strokes, {pieces:?}");
        // One slot that leans by at most 7°. A box that one plane has cut is still one hull.
        assert!((0.0499..0.0506).contains(&slot_depth(&bench)), "seed {seed}: {}", slot_depth(&bench));
        assert!(pieces.iter().all(|piece| piece.hulls == 1), "seed {seed}: {pieces:?}");
        assert!(bench.0.report().warnings.is_empty());
    }
}

#[test]
fn pressing_alone_or_stroking_in_the_air_cuts_nothing() {
    let mut bench = over("pine");
    let felt = bench.follow(2.0, |time| (grip(-0.01) + stroke(time), Quat::IDENTITY));
    assert!(felt.iter().all(|felt| !felt.touching && felt.cutting_rate == 0.0));
    bench.follow(0.3, |_| (grip(-0.01), Quat::IDENTITY));
    let felt = bench.follow(2.0, |time| (grip(time.min(0.5) * 0.08 - 0.01), Quat::IDENTITY));
    assert!(felt.last().is_some_and(|felt| felt.touching && felt.pressure > 20.0), "{:?}", felt.last());
    assert_eq!(bench.dust(), 0.0);

    // Nor in a slot that is begun, with a hand that trembles.
    saw(&mut bench, 4, 0.02);
    let (mut random, place) = (Random::new(1), grip(slot_depth(&bench) + 0.03));
    bench.follow(0.3, |_| (place, Quat::IDENTITY));
    let depth = slot_depth(&bench);
    bench.follow(3.0, |_| (place + random.in_box(Vec3::splat(0.001)), Quat::IDENTITY));
    assert!(depth > 0.005 && slot_depth(&bench) == depth, "{depth} and then {}", slot_depth(&bench));
}

#[test]
fn the_cut_goes_by_stroke_times_pressure_over_hardness() {
    let depth = |material: &str, strokes: usize, gap: f32| {
        let mut bench = over(material);
        saw(&mut bench, strokes, gap);
        slot_depth(&bench)
    };
    let pine = depth("pine", 8, 0.02);
    for (ratio, expected) in
        [(depth("pine", 4, 0.02), 0.5), (depth("pine", 8, 0.01), 0.5), (depth("oak", 8, 0.02), 1.0 / 2.5)]
    {
        assert!((ratio / pine / expected - 1.0).abs() < 0.15, "{} for {expected}", ratio / pine);
    }
    let steel = depth("steel", 8, 0.02);
    assert!(steel > 0.0 && steel < 0.0005, "{steel}");
}

#[test]
fn its_back_and_its_flat_cut_nothing() {
    for (roll, height) in [(PI, 1.035), (FRAC_PI_2, 1.0), (-FRAC_PI_2, 1.0), (1.4, 1.01)] {
        let (mut bench, rolled) = (Bench::new(&[&plank("pine"), ANCHOR]), Quat::from_rotation_z(roll));
        let place = |above: f32| Vec3::new(0.0, height + above, -TEETH.z);
        bench.fetch("hand_saw", place(0.05), rolled);
        bench.follow(3.0, |time| (place((0.05 - 0.2 * time).max(-0.03)) + stroke(time), rolled));
        assert_eq!(bench.dust(), 0.0, "rolled by {roll}");
        let blade = bench.body("hand_saw").center_of_mass[1];
        assert!(blade > 0.98, "rolled by {roll}, it has sunk to {blade}");
    }
}

#[test]
fn the_slot_guides_the_blade_and_twisting_binds_it() {
    let mut bench = over("pine");
    saw(&mut bench, 6, 0.02);
    let place = grip(slot_depth(&bench) + 0.02);
    let felt = bench.follow(0.5, |_| (place + Vec3::X * 0.04, Quat::from_rotation_y(0.15)));
    assert!(felt.iter().all(|felt| felt.guided && felt.binding == 0.0));
    assert!(bench.body("hand_saw").center_of_mass[0].abs() < 0.0005);

    let (depth, twisted) = (slot_depth(&bench), Quat::from_rotation_z(0.6));
    bench.follow(0.2, |_| (place, twisted));
    let stuck = bench.body("hand_saw").position[2];
    let felt = bench.follow(1.25, |time| (place + stroke(time), twisted));
    assert!(felt.iter().all(|felt| felt.binding == 1.0 && felt.cutting_rate == 0.0));
    let slip = bench.body("hand_saw").position[2] - stuck;
    assert!(slip.abs() < 0.005 && slot_depth(&bench) == depth, "{slip}, and from {depth} to {}", slot_depth(&bench));

    saw(&mut bench, 2, 0.02);
    assert!(slot_depth(&bench) > depth + 0.003);
}

#[test]
fn a_blade_that_is_pulled_out_finds_its_slot_again_from_either_side() {
    for turn in [0.1, PI] {
        let mut bench = over("pine");
        saw(&mut bench, 8, 0.02);
        let depth = slot_depth(&bench);
        let felt = bench.follow(0.5, |_| (grip(-0.1), Quat::IDENTITY));
        assert!(!felt.last().unwrap().guided && depth > 0.015 && bench.pieces("plank").len() == 1);

        let turned = Quat::from_rotation_y(turn);
        bench.act(Hand::Right, HandAction::Lose);
        bench.follow(8.0, |time| {
            (Vec3::new(0.012, (1.02 - 0.04 * time).max(0.925), 0.0) + turned * (stroke(time) - TEETH), turned)
        });
        let volumes: Vec<f32> = bench.pieces("plank").iter().map(|piece| piece.volume / 0.005).collect();
        assert!(matches!(volumes[..], [a, b] if (a.min(b) - 0.199).abs() < 0.001), "{turn}: {volumes:?}");
        assert!((slot_depth(&bench) - 0.05).abs() < 0.0005, "{turn}: {}", slot_depth(&bench));
    }
}

const TABLE: &str = "[[body]]\nmotion = 'static'\nshape.box.size = [2, 0.1, 2]\nposition = [0, 0.85, 0]\n\
                     [[body]]\nname = 'block'\nmaterial = 'pine'\nshape.box.size = [0.3, 0.1, 0.14]\nposition = [0, 0.95, 0]\n";

#[test]
fn a_loose_block_is_dragged_along_unless_the_other_hand_holds_it() {
    let work = |is_held: bool| {
        let mut bench = Bench::new(&[TABLE]);
        bench.fetch("hand_saw", grip(-0.01), Quat::IDENTITY);
        if is_held {
            bench.reach(Hand::Left, Vec3::new(-0.12, 1.0, 0.0), Quat::IDENTITY);
            bench.act(Hand::Left, HandAction::Take { body: "block".into() });
        }
        bench.follow(0.3, |_| (grip(0.025), Quat::IDENTITY));
        // One and a half strokes, in parts.
        let mut travel = 0.0;
        for part in 0..8 {
            let before = bench.body("block").position[2];
            bench.follow(0.1, |time| (grip(0.025) + stroke(time + 0.1 * part as f32), Quat::IDENTITY));
            travel += (bench.body("block").position[2] - before).abs();
        }
        (travel, bench.dust())
    };
    let [(dragged, loose_dust), (held, held_dust)] = [false, true].map(work);
    assert!(dragged > 0.25 && held < 0.03, "{dragged} and {held}");
    assert!(held_dust > 5e-7 && loose_dust < 0.3 * held_dust, "{loose_dust} and {held_dust}");
}

#[test]
fn lost_tracking_sweeps_no_cut() {
    let mut bench = over("pine");
    saw(&mut bench, 2, 0.02);
    bench.follow(0.3, |_| (grip(0.03), Quat::IDENTITY));
    let dust = bench.dust();
    bench.act(Hand::Right, HandAction::Lose);
    (0..10).for_each(|_| bench.0.step());
    bench.follow(0.5, |_| (grip(0.25) + Vec3::Z * 0.1, Quat::IDENTITY));
    assert_eq!(bench.dust(), dust);
    assert!((bench.body("hand_saw").position[1] - grip(0.25).y).abs() < 0.005);
}

#[test]
fn it_cuts_both_of_two_planks_and_only_what_it_reaches() {
    let beside = |name: &str, z: f32| {
        plank("pine").replace("'plank'", name).replace("0.975, 0]", &format!("0.975, {z}]")) + ANCHOR
    };
    let mut bench = Bench::new(&[&beside("'near'", 0.051), &beside("'far'", -0.051), &beside("'beyond'", -0.6)]);
    bench.fetch("hand_saw", grip(-0.01), Quat::IDENTITY);
    bench.follow(25.0, |time| (grip((0.02 + 0.005 * time).min(0.08)) + stroke(time), Quat::IDENTITY));
    assert_eq!(["near", "far", "beyond"].map(|source| bench.pieces(source).len()), [2, 2, 1]);
    assert_eq!(bench.body("beyond").hulls, 1);
}

#[test]
fn a_short_blade_leaves_the_far_part_of_a_wide_board() {
    let board = plank("foam").replace("[1, 0.05, 0.1]", "[1, 0.05, 2]").replace("0.975, 0]", "0.975, -0.9]");
    let mut bench = Bench::new(&[&board, ANCHOR]);
    bench.fetch("hand_saw", grip(-0.01), Quat::IDENTITY);
    bench.follow(6.0, |time| (grip((0.03 * time).min(0.07)) + stroke(time), Quat::IDENTITY));
    let depth_at = |z: f32| bench.0.cast_ray([0.0, 1.5, z], [0.0, -1.0, 0.0], 2.0).unwrap().unwrap();
    // The tip never passes z = −0.41.
    assert!(depth_at(-0.42).body == "plank" && (depth_at(-0.42).distance - 0.5).abs() < 1e-4);
    assert!(bench.pieces("plank").len() == 1 && bench.dust() > 0.2 * 0.05 * 0.002, "{}", bench.dust());
}
