//! Scenes are stepped, and their samples are measured.

use std::f32::consts::TAU;
use std::path::Path;

use glam::{Quat, Vec3};
use kerf_geometry::Pose;
use kerf_lanes::Simd;
use kerf_scene::{Embedded, ToolKind, built_in_materials};
use kerf_sim::{Command, HandAction, Side, Simulation};
use kerf_sound::{Cue, Mixer, Sound, Timbre, cues};

const RATE: u32 = 48_000;
const STEP: usize = RATE as usize / 100;

const FLOOR: &str =
    "world.step_hz = 100\n[[body]]\nmotion = 'static'\nshape.box.size = [20, 1, 20]\nposition = [0, -0.5, 0]\n";

/// The samples of each step, heard from a head at [0, 1, 2].
fn listen(tables: &str, steps: usize, act: impl Fn(usize) -> Vec<HandAction>) -> Vec<Vec<[f32; 2]>> {
    let files = vec![("test.toml", format!("{FLOOR}{tables}").leak().as_bytes())].leak();
    let scene =
        kerf_scene::load(&Embedded(files), Path::new("test.toml"), &[]).unwrap_or_else(|errors| panic!("{errors}"));
    let (mut simulation, mut mixer) = (Simulation::new(&scene, 1, Simd::best()).unwrap(), Mixer::new(RATE));
    mixer.head.position = Vec3::new(0.0, 1.0, 2.0);
    let step = |step: usize| {
        let before = simulation.frame();
        act(step).into_iter().for_each(|action| simulation.send(Command::Hand(Side::Right, action)));
        simulation.step();
        cues(&before, &simulation.frame()).into_iter().for_each(|cue| mixer.play(cue));
        samples(&mut mixer, STEP)
    };
    (0..steps).map(step).collect()
}

fn samples(mixer: &mut Mixer, count: usize) -> Vec<[f32; 2]> {
    let mut samples = vec![[0.0; 2]; count];
    samples.chunks_mut(STEP).for_each(|block| mixer.fill(block));
    samples
}

fn levels(samples: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|ear| (samples.iter().map(|ears| ears[ear] * ears[ear]).sum::<f32>() / samples.len() as f32).sqrt())
}

/// The frequency with the most in it, by a plain Fourier sum.
fn strongest(signal: &[f32], frequencies: impl Iterator<Item = u32>) -> f32 {
    let strength = |frequency: u32| {
        let turned = |(at, &value): (usize, &f32)| {
            glam::Vec2::from_angle(TAU * frequency as f32 * at as f32 / RATE as f32) * value
        };
        signal.iter().enumerate().map(turned).sum::<glam::Vec2>().length().to_bits()
    };
    frequencies.max_by_key(|&frequency| strength(frequency)).unwrap() as f32
}

fn knock(material: &str, size: f32) -> Sound {
    let material = built_in_materials().into_iter().find(|known| known.name == material).unwrap();
    Sound::Impact { timbre: Timbre::of(&material), size, speed: 1.0 }
}

fn heard(sound: Sound, place: Vec3, head: Quat) -> Vec<[f32; 2]> {
    let mut mixer = Mixer::new(RATE);
    mixer.head.rotation = head;
    mixer.play(Cue::Once(sound, place));
    samples(&mut mixer, 20 * STEP)
}

#[test]
fn a_dropped_block_is_heard_when_it_lands_and_on_its_own_side() {
    let block = "[[body]]\nshape.box.size = [0.2, 0.2, 0.2]\nposition = [-3, 1.1, 2]\n";
    let steps = listen(block, 200, |_| Vec::new());
    let first = steps.iter().position(|step| levels(step) != [0.0; 2]).unwrap();
    assert!((first as f32 - 100.0 * (2.0f32 / 9.81).sqrt()).abs() < 1.5, "in step {first}");
    let [left, right] = levels(&steps[first..first + 5].concat());
    assert!(left > 0.005 && left > 2.0 * right, "{left} and {right}");
    assert_eq!(levels(&steps[199]), [0.0; 2]);
}

#[test]
fn a_break_is_heard_in_its_step() {
    let block = "[[body]]\nname = 'a'\nshape.box.size = [0.2, 0.2, 0.2]\nposition = [0, 9, 0]\n\
                 [[fracture]]\nbody = 'a'\ntime = 0.2\npieces = 20\n";
    assert_eq!(listen(block, 30, |_| Vec::new()).iter().position(|step| levels(step)[0] > 0.002), Some(20));
}

#[test]
fn a_saw_is_heard_in_the_wood_and_not_in_the_air() {
    let plank = "[[body]]\nmaterial = 'oak'\nshape.box.size = [1, 0.05, 0.1]\nposition = [0, 0.975, 0]\n\
                 anchor = { min = [-1, 0, -1], max = [-0.4, 2, 1] }\n";
    let [air, wood] = [1.2, 1.04].map(|height: f32| {
        let steps = listen(plank, 200, |step| {
            let grip =
                Vec3::new(0.0, (1.2 - 0.005 * step as f32).max(height), 0.32 + 0.15 * (0.06 * step as f32).sin());
            let fetch = (step == 0).then_some(HandAction::Fetch(ToolKind::HandSaw));
            [HandAction::Move(Pose::from_position(grip))].into_iter().chain(fetch).collect()
        });
        levels(&steps[100..].concat())[0]
    });
    assert!(air == 0.0 && wood > 0.005, "{air} and {wood}");
}

#[test]
fn teeth_are_heard_at_the_rate_of_the_stroke_and_stop_with_their_cues() {
    for speed in [0.4, 1.0] {
        let (mut mixer, mut power) = (Mixer::new(RATE), Vec::new());
        for _ in 0..60 {
            mixer.play(Cue::Held(1, Sound::Saw { speed, load: 1.0, binding: 0.0, is_powered: false }, Vec3::NEG_Z));
            power.extend(samples(&mut mixer, STEP).into_iter().map(|[left, _]| left * left));
        }
        let rate = strongest(&power[10 * STEP..], (60..400).step_by(2));
        assert!((rate * 0.004 / speed - 1.0).abs() < 0.03, "{rate} Hz at {speed} m/s");
        assert_eq!(levels(&samples(&mut mixer, 50 * STEP)[40 * STEP..]), [0.0; 2]);
    }
}

#[test]
fn pitch_goes_against_size_and_steel_rings_longer_than_pine() {
    let pitch = |size: f32| {
        let left: Vec<f32> =
            heard(knock("steel", size), Vec3::NEG_Z, Quat::IDENTITY).iter().map(|ears| ears[0]).collect();
        strongest(&left, (200..3000).step_by(4))
    };
    assert!((pitch(0.1) / pitch(0.4) - 4.0).abs() < 0.1);
    let [steel, pine] = ["steel", "pine"].map(|material| {
        let samples = heard(knock(material, 0.1), Vec3::NEG_Z, Quat::IDENTITY);
        levels(&samples[10 * STEP..])[0] / levels(&samples[..STEP])[0]
    });
    assert!(steel > 5.0 * pine, "{steel} and {pine}");
}

#[test]
fn level_falls_with_distance_and_follows_the_head() {
    let at = |place: Vec3, head: Quat| levels(&heard(knock("oak", 0.1), place, head));
    let [near, far] = [2.0, 8.0].map(|distance| at(Vec3::NEG_Z * distance, Quat::IDENTITY));
    assert!(near[0] == near[1] && (near[0] / far[0] - 4.0).abs() < 0.02);
    let [left, right] = at(Vec3::NEG_Z * 2.0, Quat::from_rotation_y(0.25 * TAU));
    assert!(right > 2.0 * left && (left.hypot(right) / near[0].hypot(near[1]) - 1.0).abs() < 0.02);
}

#[test]
fn a_din_stays_within_full_scale() {
    let mut mixer = Mixer::new(RATE);
    for size in [0.0, 1e-6, 0.3, 1e5, f32::NAN].repeat(40) {
        mixer.play(Cue::Once(knock("glass", size), Vec3::ZERO));
    }
    assert!(samples(&mut mixer, RATE as usize).as_flattened().iter().all(|sample| sample.abs() <= 1.0));
}
