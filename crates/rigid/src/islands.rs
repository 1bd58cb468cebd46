//! Sleep. Dynamic bodies that are linked by contacts and joints form an island, which sleeps and wakes as one.

use glam::Vec3;
use kerf_geometry::DisjointSets;

use crate::body::{Activity, Body};
use crate::pair::Pair;
use crate::slots::Handle;
use crate::tolerance::{FLOATING_SLEEP_SPEED, SLEEP_FALLS, SLEEP_TIME};
use crate::world::World;

/// A sleeping island. It keeps its contacts, so that it costs nothing and wakes with its impulses as they were.
#[derive(Clone, Default)]
pub struct Island {
    bodies: Vec<u32>,
    pairs: Vec<Pair>,
}

impl Island {
    pub fn len(&self) -> usize {
        self.bodies.len()
    }
}

impl World {
    /// Wakes the island that a body sleeps in, if it does.
    pub(crate) fn wake(&mut self, index: u32) {
        let Activity::Asleep(island) = self.bodies[index].activity else { return };
        let Island { bodies, pairs } = self.islands.remove(island).unwrap_or_default();
        for &index in &bodies {
            let body = &mut self.bodies[index];
            body.activity = Activity::Awake;
            body.stir();
            self.broad.forget_pairs(index);
        }
        self.awake.extend(bodies);
        self.pairs.extend(pairs);
        self.needs_sorting = true;
    }

    pub(crate) fn wake_touched(&mut self) {
        if self.islands.len() == 0 {
            return;
        }
        let is_asleep = |index: u32| matches!(self.bodies[index].activity, Activity::Asleep(_));
        let links = self.links().filter_map(|(body, other)| Some([(body, other?), (other?, body)])).flatten();
        let struck = links.filter(|&(body, other)| is_asleep(body) && self.bodies[other].is_restless());
        for (body, _) in struck.collect::<Vec<_>>() {
            self.wake(body);
        }
    }

    /// Each contact and joint, as a body and what it is linked to. `None` is the world.
    fn links(&self) -> impl Iterator<Item = (u32, Option<u32>)> {
        let contacts =
            self.pairs.iter().filter(|pair| pair.contact.is_some()).map(|pair| (pair.first, Some(pair.second)));
        contacts.chain(self.joints.iter().map(|(_, joint)| (joint.body, joint.base)))
    }

    pub(crate) fn sleep_still_islands(&mut self) {
        let gravity = self.settings.gravity.length();
        let time_to_start =
            |body: &Body| if gravity > 0.0 { SLEEP_FALLS * (body.shape.radius / gravity).sqrt() } else { 0.0 };
        let is_rested = |body: &Body| {
            let is_still = body.rest_time >= SLEEP_TIME[0] && body.rest_time >= time_to_start(body).min(SLEEP_TIME[1]);
            body.is_simulated() && (is_still || body.rubble.as_ref().is_some_and(|rubble| rubble.has_settled()))
        };
        if !self.awake.iter().any(|&index| is_rested(&self.bodies[index])) {
            return;
        }
        let mut groups = self.group_awake_bodies();
        for &index in &self.awake {
            let body = &self.bodies[index];
            let drifts =
                (body.velocity.length() + body.angular_velocity.length() * body.shape.radius) > FLOATING_SLEEP_SPEED;
            let group = groups.of(index);
            if !is_rested(body) || (drifts && !group.is_held_up) {
                group.is_busy = true;
            }
        }

        let count = self.awake.len();
        self.awake.retain(|&index| {
            let group = groups.of(index);
            if !group.is_busy {
                let island = *group.island.get_or_insert_with(|| self.islands.insert(Island::default()));
                self.islands[island.index].bodies.push(index);
                let body = &mut self.bodies[index];
                (body.activity, body.velocity, body.angular_velocity) =
                    (Activity::Asleep(island), Vec3::ZERO, Vec3::ZERO);
            }
            group.is_busy
        });
        if self.awake.len() < count {
            self.put_away_sleeping_pairs();
        }
    }

    fn group_awake_bodies(&self) -> Groups {
        let len = self.bodies.capacity();
        let mut groups = Groups { sets: DisjointSets::new(len), groups: vec![Group::default(); len] };
        let simulated = |end: Option<u32>| end.filter(|&index| self.bodies[index].is_simulated());
        let mut supports = Vec::new();
        for (body, other) in self.links() {
            match (simulated(Some(body)), simulated(other)) {
                (Some(body), Some(other)) => groups.sets.join(body as usize, other as usize),
                (Some(body), None) => supports.push((body, other)),
                (None, Some(other)) => supports.push((other, Some(body))),
                (None, None) => {}
            }
        }
        for (body, support) in supports {
            let group = groups.of(body);
            group.is_held_up = true;
            group.is_busy |= support.is_some_and(|support| self.bodies[support].is_restless());
        }
        for (_, grip) in self.joints.iter().filter(|(_, joint)| joint.kind.is_hand()) {
            groups.of(grip.body).is_busy = true;
        }
        groups
    }

    /// Pairs with no body awake go to their island if they touch, and are found again on waking if they do not.
    fn put_away_sleeping_pairs(&mut self) {
        let bodies = &self.bodies;
        for pair in self.pairs.extract_if(.., |pair| !pair.ends().iter().any(|&end| bodies[end].is_awake())) {
            let island = pair.ends().into_iter().find_map(|end| match bodies[end].activity {
                Activity::Asleep(island) => Some(island),
                _ => None,
            });
            if let Some(island) = island.filter(|_| pair.contact.is_some()) {
                self.islands[island.index].pairs.push(pair);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Group {
    /// Whether it touches or hangs from something that cannot be moved.
    is_held_up: bool,
    is_busy: bool,
    island: Option<Handle>,
}

struct Groups {
    sets: DisjointSets,
    groups: Vec<Group>,
}

impl Groups {
    fn of(&mut self, index: u32) -> &mut Group {
        &mut self.groups[self.sets.find(index as usize)]
    }
}
