//! What must hold over any step, whatever was done in it.

use std::collections::HashMap;
use std::sync::Arc;

use kerf_scene::Motion;
use kerf_sim::{BodyFrame, Command, Frame};

/// Of the volume that a step has cut or broken: the most that may go missing.
const VOLUME_TOLERANCE: f64 = 1e-3;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

pub fn step(before: &Frame, commands: &[Command], after: &Frame) -> Result<(), String> {
    all_is_finite(after)?;
    let (gone, made) = (only_in(before, after), only_in(after, before));
    for body in made.iter().filter(|body| body.info.solid.shell.is_none() && body.info.motion == Motion::Dynamic) {
        require(body.info.solid.surface.is_closed(), || format!("`{}` is not closed", body.info.name))?;
    }
    for (old, new) in before.cloths.iter().zip(&after.cloths) {
        require(new.topology.triangles.len() >= old.topology.triangles.len(), || "cloth has gone".into())?;
    }
    if commands.iter().any(|command| matches!(command, Command::FreshStock)) {
        return Ok(());
    }
    // By the meshes themselves, and not by the masses that the engine has worked out.
    let volume = |body: &&BodyFrame| match body.info.solid.shell {
        None => body.info.solid.surface.signed_volume(),
        Some(_) => 0.0,
    };
    let was_removed =
        |body: &&&BodyFrame| commands.iter().any(|own| matches!(own, Command::Remove { body: id } if *id == body.id));
    let spawned = commands.iter().filter_map(|command| match command {
        Command::Spawn(spawn) => Some(&spawn.solid),
        _ => None,
    });
    let sources = gone.iter().filter(|body| !was_removed(body)).map(|body| &body.info.solid).chain(spawned);
    let solids: Vec<_> = sources.filter(|solid| solid.shell.is_none()).collect();
    // A round body's mesh holds a little less than it does, and its pieces may have either.
    let [least, most] = [f64::min, f64::max]
        .map(|pick| solids.iter().map(|own| pick(own.surface.signed_volume(), own.mass.volume.into())).sum::<f64>());
    let found = made.iter().map(volume).sum::<f64>() + after.debris.dust_volume - before.debris.dust_volume;
    let slack = VOLUME_TOLERANCE * most + 1e-12;
    require((least - slack..=most + slack).contains(&found), || {
        let names: Vec<&str> = gone.iter().take(6).map(|body| body.info.name.as_str()).collect();
        format!("{least} to {most} m³ of {names:?} became {found} by {:.300}", format!("{commands:?}"))
    })
}

/// The bodies whose shapes the other frame does not have. Tools come and go as hands fetch them.
fn only_in<'a>(frame: &'a Frame, other: &Frame) -> Vec<&'a BodyFrame> {
    let known: HashMap<u64, _> = other.bodies.iter().map(|body| (body.id.key(), &body.info.solid)).collect();
    let is_known = |body: &BodyFrame| known.get(&body.id.key()).is_some_and(|own| Arc::ptr_eq(own, &body.info.solid));
    frame.bodies.iter().filter(|body| body.info.tool.is_none() && !is_known(body)).collect()
}

fn all_is_finite(frame: &Frame) -> Result<(), String> {
    for body in frame.bodies.iter() {
        let is_finite = (body.pose.position + body.velocity).is_finite() && body.pose.rotation.is_finite();
        require(is_finite && !body.set_aside && body.info.mass.is_finite(), || format!("`{}`", body.info.name))?;
    }
    let was_stopped = frame.detection.as_ref().is_some_and(|detection| detection.counts.was_stopped);
    let mut vertices = frame.cloths.iter().flat_map(|cloth| cloth.positions.iter());
    require(!was_stopped && vertices.all(|at| at.is_finite()), || "cloth is not finite".into())?;
    if let Some(fluid) = &frame.fluid {
        let is_finite = fluid.picture.values.iter().all(|value| value.is_finite());
        let tally = &fluid.tally;
        require(is_finite && tally.drift().is_finite() && tally.speed.is_finite(), || format!("{tally:?}"))?;
    }
    let mut people = frame.crowd.iter().flat_map(|crowd| &crowd.figures.positions);
    require(people.all(|at| at.is_finite()), || "a person is nowhere".into())
}
