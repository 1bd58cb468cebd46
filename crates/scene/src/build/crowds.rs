//! The `[[crowd]]` tables.

use kerf_crowd::{CrowdDefinition, Error, OnArrival, Plan, Queue, Role, World};
use kerf_formats::excerpt;
use kerf_geometry::Aabb;

use super::breaking::{each_region, read_region};
use super::casts::Casts;
use super::given_names;
use crate::crowd::{Crowd, People};
use crate::diagnostics::Diagnostics;
use crate::files::Files;
use crate::limits::MAX_PEOPLE;
use crate::model::{Body, Motion, Scene};
use crate::text::{Fields, Node};

/// `scene` has its world and its bodies.
pub(super) fn read(top: Fields, scene: &Scene, files: &mut Files, diagnostics: &mut Diagnostics) -> Option<People> {
    let tables: Vec<Fields> = top.tables("crowd").into_iter().flatten().collect();
    let (mut names, mut casts, mut total) = (given_names(&tables, "crowds", diagnostics), Casts::default(), 0);
    let mut read_crowd = |fields: Fields| {
        let name = fields.text("name").map_or_else(|| names.claim("crowd"), str::to_owned);
        let (definition, cast) = (read_definition(fields, scene, diagnostics), casts.get(fields, files, diagnostics));
        let (definition, before) = (definition?, total);
        total += definition.count;
        if before <= MAX_PEOPLE && total > MAX_PEOPLE {
            diagnostics.error(fields.place("count"), format!("the crowds pass the limit of {MAX_PEOPLE} people"));
        }
        let (goals, wanders) = match &definition.plan {
            Plan::Go { goals, .. } => (goals.clone(), false),
            Plan::Wander(region) => (vec![*region], true),
        };
        Some((
            Crowd { name: name.into(), cast: cast?, start: definition.start, goals, wanders, lab: fields.flag("lab")? },
            definition,
        ))
    };
    let read: Vec<Option<(Crowd, CrowdDefinition)>> = tables.iter().map(|&fields| read_crowd(fields)).collect();
    let (crowds, definitions): (Vec<Crowd>, Vec<CrowdDefinition>) = read.into_iter().collect::<Option<_>>()?;
    // After an error the ground may be missing.
    if crowds.is_empty() || !diagnostics.errors.is_empty() {
        return None;
    }

    let mut world = World::new(-scene.world.gravity.y).expect("gravity is finite");
    let ground: Vec<kerf_crowd::Body> = (0..).zip(&scene.bodies).map(at_rest).collect();
    for ((fields, crowd), definition) in tables.into_iter().zip(&crowds).zip(&definitions) {
        let subject = format!("crowd `{}`", excerpt(&crowd.name));
        match world.add_crowd(definition, &ground).map(|index| world.crowds()[index].stranded) {
            Ok(0) => {}
            Ok(stranded) => {
                let key = ["queue", "wander"].into_iter().find(|key| fields.given(key).is_some()).unwrap_or("goal");
                let fault = format!("its goal is unreachable for {stranded} of its {}", definition.count);
                diagnostics.warn(fields.place(key), format!("{subject}: {fault}, who wait for a way to open"));
            }
            Err(error) => report(error, &subject, fields, diagnostics),
        }
    }
    Some(People { crowds, world })
}

fn report(error: Error, subject: &str, fields: Fields, diagnostics: &mut Diagnostics) {
    let (key, help) = match error {
        Error::Invalid { name: "line" | "service_time", .. } => ("queue", None),
        Error::Invalid { name, .. } => (name, None),
        Error::NoGround => {
            ("start", Some("put the region at the height of the floor's top; there is no floor unless one is listed"))
        }
        Error::TooManyRoutes(_) => ("start", Some("let crowds share a `goal`, or bring them closer together")),
        Error::NoRoom(_) => ("count", Some("widen `start`: a square metre holds about six")),
        _ => ("start", None),
    };
    diagnostics.error(fields.place(key), format!("{subject}: {error}")).help = help.map(str::to_owned);
}

fn read_definition(fields: Fields, scene: &Scene, diagnostics: &mut Diagnostics) -> Option<CrowdDefinition> {
    let start = fields.table("start").and_then(|start| read_region(start, diagnostics));
    let plan = read_plan(fields, start, diagnostics);
    let group_size = match fields.given("group_size") {
        None => [1; 2],
        Some(given) => given.numbers().or_else(|| Some([given.number()? as f32; 2]))?.map(|size| size as usize),
    };
    Some(CrowdDefinition {
        count: fields.whole("count")? as usize,
        start: start?,
        places: fields.given("places").map_or(&[][..], Node::items).iter().map(Node::vector).collect::<Option<_>>()?,
        plan: plan?,
        start_time: fields.number("start_time")?,
        speed: fields.number("speed")? as f32,
        speed_spread: fields.number("speed_spread")? as f32,
        group_size,
        seed: scene.world.seed,
    })
}

fn read_plan(fields: Fields, start: Option<Aabb>, diagnostics: &mut Diagnostics) -> Option<Plan> {
    let Some(goal) = fields.given("goal") else {
        for key in ["queue", "on_arrival"] {
            if let Some(given) = fields.given(key) {
                diagnostics.error(given.key_place, format!("`{key}` needs a `goal` for the crowd to go to"));
            }
        }
        let wander = fields.given("wander").map_or(start, |_| read_region(fields.table("wander")?, diagnostics));
        return wander.map(Plan::Wander);
    };
    if let Some(wander) = fields.given("wander") {
        diagnostics.error(wander.key_place, "a crowd has a `goal` or a place to `wander` in, and not both");
    }
    let goals: Vec<Option<Aabb>> = each_region(goal).map(|region| read_region(region?, diagnostics)).collect();
    let queue = fields.given("queue").map_or(Some(None), |_| fields.table("queue").and_then(read_queue).map(Some))?;
    let on_arrival = if fields.text("on_arrival")? == "stay" { OnArrival::Stay } else { OnArrival::Leave };
    Some(Plan::Go { goals: goals.into_iter().collect::<Option<_>>()?, queue, on_arrival })
}

fn read_queue(queue: Fields) -> Option<Queue> {
    let line = queue.given("line")?.items().iter().map(|point| point.vector()).collect::<Option<_>>()?;
    Some(Queue { line, service_time: queue.number("service_time")? as f32 })
}

/// Its key is its place in the scene. Loose bodies count as lying still, so that nobody starts inside one.
fn at_rest((key, body): (u64, &Body)) -> kerf_crowd::Body {
    let role = if body.motion != Motion::Dynamic || body.is_anchored() { Role::Fixed } else { Role::Rubble };
    kerf_crowd::Body::at_rest(key, body.solid.clone(), body.pose, role)
}
