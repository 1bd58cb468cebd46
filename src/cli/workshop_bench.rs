//! `kerf bench workshop`: what a step costs while a hand saws, from the first cut until the floor is deep in offcuts.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::path::Path;

use glam::{Quat, Vec3};
use kerf_geometry::Pose;
use kerf_lanes::Simd;
use kerf_scene::ToolKind::{self, HandSaw, PoweredSaw};
use kerf_sim::{Command, HandAction, Side, Simulation, default_threads};

use super::output::print;
use crate::{Error, catalog};

/// In seconds: a cut is over once the teeth have been clear for the first, or else after the second.
const CLEAR_TIME: f64 = 1.0;
const LONGEST_CUT: f64 = 15.0;

/// In metres, to either side, once a second.
const STROKE: f32 = 0.15;

/// Makes slice `number` of a body, counted from its free end: the middle of the teeth as they start, and how far they go.
type Work = fn(f32) -> (Pose, f32);

const PLANK: Work = |number| (Pose::from_position(Vec3::new(0.84 - 0.012 * number, 1.0, 0.22)), 0.1);
const LOG: Work = |number| (Pose::from_position(Vec3::new(1.365 - 0.01 * number, 0.89, -0.5)), 0.23);
const STATUE: Work =
    |number| (Pose::new(Vec3::new(-0.95, 1.45 - 0.02 * number, -0.15), Quat::from_rotation_z(-FRAC_PI_2)), 0.33);

pub fn run() -> Result<(), Error> {
    let scene = catalog::open(Path::new("workshop"), &[])?;
    let mut simulation = Simulation::new(&scene, default_threads(), Simd::best()).map_err(Error::new)?;
    let frame = simulation.frame();
    let statue = frame.bodies.iter().filter(|body| body.info.name == "statue");
    statue.for_each(|body| simulation.send(Command::Clamp { body: body.id, local_point: Vec3::ZERO }));

    print("workshop: milliseconds for a whole step while a blade is in the work\n")?;
    print(&format!("| {:40} |  steps | bodies | median |    p99 |  worst |", "work"))?;
    print(&format!("| {:-<40} |{}", "", " -----: |".repeat(5)))?;
    for (title, kind, work, slices) in [
        ("40 cuts in the plank, by hand", HandSaw, PLANK, 0..40),
        ("40 in the log, powered", PoweredSaw, LOG, 0..40),
        ("20 in the statue, powered", PoweredSaw, STATUE, 0..20),
        ("after those 100: the plank, by hand", HandSaw, PLANK, 40..41),
        ("the log, by hand", HandSaw, LOG, 40..41),
        ("the statue, by hand", HandSaw, STATUE, 20..21),
    ] {
        let mut times: Vec<f64> = slices.flat_map(|slice: u8| cut(&mut simulation, kind, work(slice.into()))).collect();
        times.sort_by(f64::total_cmp);
        let last = times.len().checked_sub(1).ok_or_else(|| Error::new(format!("{title}: the blade met nothing")))?;
        let figures: String = [50, 99, 100].map(|rank| format!(" {:6.2} |", times[last * rank / 100])).concat();
        print(&format!("| {title:40} | {:6} | {:6} |{figures}", times.len(), simulation.frame().bodies.len()))?;
    }
    print("")
}

/// Gives the time of each step from the bite to the parting.
fn cut(simulation: &mut Simulation, kind: ToolKind, (teeth, depth): (Pose, f32)) -> Vec<f64> {
    let act = |simulation: &mut Simulation, action| simulation.send(Command::Hand(Side::Right, action));
    let grip =
        kind.blade().map_or(Vec3::ZERO, |blade| Vec3::new(0.0, -blade.edge, blade.ends[0].midpoint(blade.ends[1])));
    for action in [
        HandAction::Move(teeth * Pose::from_position(grip)),
        HandAction::Fetch(kind),
        HandAction::BearDown(depth),
        HandAction::Trigger(true),
    ] {
        act(simulation, action);
    }
    let (mut times, mut time, mut last_touch, mut was_guided) = (Vec::new(), 0.0, 0.0, false);
    while time < LONGEST_CUT && time < last_touch + CLEAR_TIME {
        time += simulation.dt();
        let stroke = if kind == HandSaw { STROKE * (TAU * time as f32).sin() } else { 0.0 };
        act(simulation, HandAction::Move(teeth * Pose::from_position(grip + Vec3::Z * stroke)));
        let (step, feel) = (simulation.step(), simulation.frame().hands[Side::Right as usize].blade);
        times.extend((std::mem::replace(&mut was_guided, feel.is_guided) || feel.is_guided).then_some(step.step_ms));
        last_touch = if feel.is_touching { time } else { last_touch };
    }
    act(simulation, HandAction::PutBack);
    times
}
