//! Rewinding and recording, against a simulation that only goes forwards.

mod sessions;

use std::path::PathBuf;
use std::sync::Arc;

use kerf_lanes::Simd;
use kerf_record::{Ending, Moment, Recorder, Recording, Verdict, verify};
use kerf_sim::{Frame, Timeline};
use sessions::{SYSTEMS, commands, open};

const STEPS: u64 = 70;

fn stored(name: &str, bytes: &[u8]) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.kerf"));
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Every moment of a session that goes back to `rewinds[n].1` when it first reaches `rewinds[n].0`.
fn session(tables: &'static str, mut rewinds: &[(u64, u64)], budget: usize) -> Vec<Moment> {
    let (scene, origin, mut simulation) = open(tables);
    let (mut timeline, mut moments) = (Timeline::new(&simulation, budget), vec![Moment::of(&simulation, Some(origin))]);
    while simulation.frame().step < STEPS {
        if let Some(((_, to), later)) = rewinds.split_first().filter(|((from, _), _)| *from == simulation.frame().step)
        {
            while !timeline.approach(&mut simulation, *to) {}
            rewinds = later;
        }
        let commands = commands(&scene, &simulation.frame());
        let times = timeline.step(&mut simulation, &commands);
        moments.push(Moment { commands, times, ..Moment::of(&simulation, None) });
    }
    moments
}

fn recorded(moments: &[Moment]) -> Vec<u8> {
    let mut recorder = Recorder::new(Vec::new()).unwrap();
    moments.iter().for_each(|moment| recorder.record(moment).unwrap());
    recorder.finish().unwrap()
}

fn verdict(recording: &mut Recording) -> Verdict {
    verify(recording, (1, Simd::Scalar), |_| ()).unwrap()
}

#[track_caller]
fn assert_same(seen: &Frame, live: &Frame) {
    let texts = |frame: &Frame| {
        let bodies = frame.bodies.iter().map(|body| {
            let (info, solid) = (&body.info, &body.info.solid);
            let shape = (
                solid.surface.triangles.len(),
                solid.appearance.inside,
                solid.mass,
                (1e8 * solid.surface.signed_volume()).round(),
            );
            format!(
                "{:?}",
                (
                    body.id,
                    body.pose,
                    body.velocity,
                    body.angular_velocity,
                    body.asleep,
                    &info.name,
                    &info.material,
                    &info.lineage,
                    shape
                )
            )
        });
        let cloths = frame.cloths.iter().map(|cloth| format!("{cloth:?}"));
        let people = frame.crowd.iter().map(|crowd| {
            format!("{:?}", (&crowd.crowds, &crowd.fallen, &crowd.figures.positions, &crowd.figures.states))
        });
        let fluid = frame.fluid.iter().map(|fluid| {
            format!("{:?}", (fluid.tally, fluid.picture.tiles(), &fluid.picture.walls, &fluid.picture.spray))
        });
        let rest = format!(
            "{:?}",
            (
                (frame.step, frame.time, frame.hands, frame.held, frame.counts, frame.debris, frame.sawing),
                (&frame.joints, &frame.probes, &frame.sprays, &frame.cords, &frame.warnings, &frame.fractures)
            )
        );
        bodies.chain(cloths).chain(people).chain(fluid).chain([rest]).collect::<Vec<_>>()
    };
    assert_eq!(texts(seen), texts(live));
    for (seen, live) in seen.fluid.iter().zip(&live.fluid) {
        let mut pairs = seen.picture.values.iter().zip(&live.picture.values);
        assert!(pairs.all(|(seen, live)| (seen - live).abs() <= live.abs() / 2000.0 + 1e-6));
    }
}

#[test]
fn rewinding_and_running_on_gives_the_state_of_never_rewinding_and_the_recording_shows_it_all() {
    for (name, tables) in SYSTEMS {
        let (scene, _, mut plain) = open(tables);
        let mut hashes = vec![plain.state_hash()];
        for _ in 0..STEPS {
            commands(&scene, &plain.frame()).into_iter().for_each(|command| plain.send(command));
            plain.step();
            hashes.push(plain.state_hash());
        }
        let moments = session(tables, &[(30, 17), (60, 36), (45, 44), (66, 52)], 1 << 30);
        let without_snapshots = session(tables, &[(69, 40)], 0);
        for moment in moments.iter().chain(&without_snapshots) {
            assert_eq!(moment.state_hash, hashes[moment.frame.step as usize], "{name}, step {}", moment.frame.step);
        }

        let mut recording = Recording::open(&stored(name, &recorded(&moments))).unwrap();
        assert_eq!((recording.marks().len(), recording.ending()), (moments.len(), Ending::Whole));
        let jumps = (0..20).map(|jump| jump * 37 % moments.len());
        (0..moments.len())
            .chain(jumps)
            .for_each(|moment| assert_same(&recording.see(moment).unwrap().frame, &moments[moment].frame));
        let history = recording.history_of(moments.len() - 1);
        assert!(history.iter().map(|&moment| recording.marks()[moment].step).eq(0..=STEPS));
        assert_eq!(verdict(&mut recording), Verdict::Same(hashes[STEPS as usize].clone()), "{name}");
    }
}

#[test]
fn a_stroke_of_the_saw_is_one_deed_and_undoing_it_leaves_the_work_whole() {
    let (scene, _, mut simulation) = open("");
    let mut timeline = Timeline::new(&simulation, 1 << 30);
    let volume = |frame: Arc<Frame>| frame.bodies[1].info.solid.mass.volume;
    let whole = volume(simulation.frame());
    for _ in 0..23 {
        let commands = commands(&scene, &simulation.frame());
        timeline.step(&mut simulation, &commands);
    }
    let &[cut] = timeline.deeds() else { panic!("{:?}", timeline.deeds()) };
    assert!(cut.name == "cut" && volume(simulation.frame()) < whole);

    timeline.cut_back_to(cut.step);
    while !timeline.approach(&mut simulation, cut.step) {}
    timeline.step(&mut simulation, &[kerf_sim::Command::Abandon]);
    (0..30).for_each(|_| _ = timeline.step(&mut simulation, &[]));
    assert_eq!(
        (volume(simulation.frame()), simulation.frame().hands[1].held, timeline.deeds().len()),
        (whole, None, 0)
    );
}

#[test]
fn what_is_unchanged_is_shared_between_frames_and_stored_once_for_a_scene_that_is_read_again() {
    let moments = session(SYSTEMS[2].1, &[], 0);
    let once = recorded(&moments[..1]).len();
    let again: Vec<Moment> = (0..11).map(|_| session(SYSTEMS[2].1, &[], 0).swap_remove(0)).collect();
    assert!(recorded(&again).len() < 4 * once);

    let mut recording = Recording::open(&stored("shared", &recorded(&moments))).unwrap();
    let [before, after] = [20, 21].map(|moment| recording.see(moment).unwrap().frame);
    let split = |frame: &Frame| frame.cuts.last().unwrap().1.surface.as_ref().unwrap().split.clone();
    assert!(Arc::ptr_eq(&before.bodies[0].info, &after.bodies[0].info) && Arc::ptr_eq(&split(&before), &split(&after)));
    assert!(after.bodies[2].info.solid.surface.is_closed());
}

#[test]
fn verifying_names_the_first_step_that_differs_and_playing_needs_no_solver_to_agree() {
    let mut moments = session(SYSTEMS[0].1, &[], 0);
    moments[27].commands.clear();
    let mut recording = Recording::open(&stored("differs", &recorded(&moments))).unwrap();
    assert!(
        matches!(verdict(&mut recording), Verdict::Differs { moment: 27, recorded, .. } if recorded == moments[27].state_hash)
    );
    assert_same(&recording.see(60).unwrap().frame, &moments[60].frame);
}

#[test]
fn a_file_that_ends_anywhere_plays_every_step_that_it_has_whole() {
    let moments = &session(SYSTEMS[1].1, &[], 0)[..40];
    let bytes = recorded(moments);
    let ends: Vec<usize> = (1..=moments.len()).map(|count| recorded(&moments[..count]).len() - 26).collect();
    for length in (0..bytes.len()).step_by(97).chain(ends.iter().flat_map(|&end| [end - 1, end])) {
        let whole = ends.partition_point(|&end| end <= length);
        match Recording::open(&stored("cut-short", &bytes[..length])) {
            Ok(mut recording) => {
                assert_eq!((recording.marks().len(), recording.ending()), (whole, Ending::CutShort));
                assert_same(&recording.see(whole - 1).unwrap().frame, &moments[whole - 1].frame);
            }
            Err(error) => assert!(whole == 0 && error.to_string().contains("cut-short.kerf"), "{error}"),
        }
    }
    for zeros in [8192, ends[31] - ends[30] - 40] {
        let zeroed = [&bytes[..ends[30] + 40], &vec![0; zeros]].concat();
        let mut recording = Recording::open(&stored("zeroed", &zeroed)).unwrap();
        assert!(
            recording.ending() == Ending::CutShort
                && verdict(&mut recording) == Verdict::Same(moments[30].state_hash.clone())
        );
    }
}

#[test]
fn no_damaged_byte_goes_unnoticed() {
    let bytes = recorded(&session(SYSTEMS[0].1, &[], 0)[..4]);
    for place in (0..bytes.len() - 1).step_by(bytes.len() / 150) {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        let Ok(mut recording) = Recording::open(&stored("damaged", &damaged)) else { continue };
        assert!(
            recording.ending() != Ending::Whole || verify(&mut recording, (1, Simd::Scalar), |_| ()).is_err(),
            "byte {place}"
        );
    }
    let newer = [&bytes[..8], &2_u32.to_le_bytes(), &bytes[12..]].concat();
    assert!(Recording::open(&stored("newer", &newer)).err().unwrap().to_string().contains("format 2"));
}

/// Those of format 1 were made by the sessions above. What they show must never change, whatever the solver does.
#[test]
fn format_1_still_plays() {
    let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/format-1");
    let mut recording = Recording::open(&folder.join("every-system.kerf")).unwrap();
    let mut lines = String::new();
    for moment in 0..recording.marks().len() {
        let (frame, (commands, _)) = (recording.see(moment).unwrap().frame, recording.commands(moment).unwrap());
        let volume: f64 = frame.bodies[1..].iter().map(|body| body.info.solid.surface.signed_volume()).sum();
        let height: f32 = frame.bodies.iter().map(|body| body.pose.position.y).sum();
        let cloth: f32 = frame.cloths.iter().flat_map(|cloth| cloth.positions.iter()).map(|at| at.y).sum();
        let fluid: f32 = frame.fluid.iter().flat_map(|fluid| &fluid.picture.values).sum();
        let people: f32 = frame.crowd.iter().flat_map(|crowd| &crowd.figures.positions).map(|at| at.z).sum();
        lines += &format!(
            "{} {} {} {volume:.5} {height:.3} {cloth:.3} {fluid:.1} {people:.3}\n",
            frame.step,
            commands.len(),
            frame.bodies.len()
        );
    }
    assert_eq!(lines, std::fs::read_to_string(folder.join("every-system.txt")).unwrap().replace("\r\n", "\n"));
}
