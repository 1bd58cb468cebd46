//! Sleep. Dynamic bodies that are linked by contacts and joints form an island, which sleeps and wakes as one.

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_lanes::in_shares;

use crate::body::{Activity, Body};
use crate::pairs::Pair;
use crate::proxy::Trait;
use crate::shared_sets::SharedSets;
use crate::tolerance::{FLOATING_SLEEP_SPEED, SLEEP_FALLS, SLEEP_TIME};
use crate::world::{BODIES_PER_TASK, World};

/// A sleeping island. It keeps its contacts, so that it costs nothing and wakes with its impulses as they were.
#[derive(Clone, Default)]
pub struct Island {
    bodies: Vec<u32>,
    pairs: Vec<Pair>,
}

/// How near a body is to sleep. All false is a body that is not awake.
#[derive(Clone, Copy, Default)]
pub struct Calm {
    is_awake: bool,
    is_simulated: bool,
    is_restless: bool,
    is_rested: bool,
    drifts: bool,
}

impl Calm {
    /// `body` is awake.
    pub fn of(body: &Body, gravity: f32) -> Self {
        let time_to_start = || if gravity > 0.0 { SLEEP_FALLS * (body.shape.radius / gravity).sqrt() } else { 0.0 };
        let is_still = body.rest_time >= SLEEP_TIME[0] && body.rest_time >= time_to_start().min(SLEEP_TIME[1]);
        let is_rested =
            body.is_dynamic() && (is_still || body.rubble.as_ref().is_some_and(|rubble| rubble.has_settled()));
        let speed = || body.velocity.length() + body.angular_velocity.length() * body.shape.radius;
        let drifts = is_rested && speed() > FLOATING_SLEEP_SPEED;
        Self { is_awake: true, is_simulated: body.is_dynamic(), is_restless: body.is_restless(), is_rested, drifts }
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
        self.sleepers -= bodies.len();
        self.awake.extend(bodies);
        self.pairs.insert(pairs);
        self.needs_sorting = true;
    }

    /// The proxies must be up to date.
    pub(crate) fn wake_touched(&mut self) {
        if self.sleepers == 0 {
            return;
        }
        let struck = |[first, second]: [u32; 2]| {
            let strikes = |body: u32, other: u32| {
                self.proxies[body as usize].is(Trait::Restless) & self.proxies[other as usize].is(Trait::Asleep)
            };
            if strikes(first, second) { Some(second) } else { strikes(second, first).then_some(first) }
        };
        let mut sleepers: Vec<Vec<u32>> = in_shares(self.pairs.runs(), |run| run.links().filter_map(struck).collect());
        sleepers.push(self.joints.iter().filter_map(|(_, joint)| struck([joint.body, joint.base?])).collect());
        sleepers.into_iter().flatten().for_each(|body| self.wake(body));
    }

    /// `of_awake` has one for each of `awake`.
    pub(crate) fn sleep_still_islands(&mut self, of_awake: &[Calm]) {
        if !of_awake.iter().any(|calm| calm.is_rested) {
            return;
        }
        let mut calms = vec![Calm::default(); self.bodies.capacity()];
        self.awake.iter().zip(of_awake).for_each(|(&index, &calm)| calms[index as usize] = calm);
        let mut groups = self.group_awake_bodies(&calms);
        for (&index, calm) in self.awake.iter().zip(of_awake) {
            let group = groups.of(index);
            group.is_busy |= !calm.is_rested | (calm.drifts & !group.is_held_up);
        }

        let mut islands = BTreeMap::new();
        for index in self.awake.extract_if(.., |&mut index| !groups.of(index).is_busy).collect::<Vec<_>>() {
            let group = groups.leaders[index as usize];
            let island = *islands.entry(group).or_insert_with(|| self.islands.insert(Island::default()));
            self.islands[island.index].bodies.push(index);
            let body = &mut self.bodies[index];
            (body.activity, body.velocity, body.angular_velocity) = (Activity::Asleep(island), Vec3::ZERO, Vec3::ZERO);
            (calms[index as usize].is_awake, self.sleepers) = (false, self.sleepers + 1);
        }
        if !islands.is_empty() {
            self.put_away_sleeping_pairs(&calms);
        }
    }

    fn group_awake_bodies(&self, calms: &[Calm]) -> Groups {
        let sets = SharedSets::new(calms.len());
        let calm = |end: Option<u32>| end.map_or(Calm::default(), |index| calms[index as usize]);
        // It gives the body that the other end holds up, if any, and whether that end moves.
        let link = |body: u32, other: Option<u32>| match (calm(Some(body)), other.filter(|_| calm(other).is_simulated))
        {
            (own, Some(other)) if own.is_simulated => {
                sets.join([body, other]);
                None
            }
            (own, Some(other)) => Some((other, own.is_restless)),
            (own, None) => own.is_simulated.then(|| (body, calm(other).is_restless)),
        };
        let mut supports: Vec<Vec<_>> = in_shares(self.pairs.runs(), |run| {
            run.links().filter_map(|[first, second]| link(first, Some(second))).collect()
        });
        supports.push(self.joints.iter().filter_map(|(_, joint)| link(joint.body, joint.base)).collect());

        let mut leaders = Vec::from_iter(0..calms.len() as u32);
        let leaders_of = |task: &[u32]| Vec::from_iter(task.iter().map(|&index| sets.find(index)));
        let found = in_shares(self.awake.chunks(BODIES_PER_TASK), leaders_of).concat();
        self.awake.iter().zip(found).for_each(|(&index, leader)| leaders[index as usize] = leader);
        let mut groups = Groups { leaders, groups: vec![Group::default(); calms.len()] };
        for (body, is_moving) in supports.into_iter().flatten() {
            let group = groups.of(body);
            (group.is_held_up, group.is_busy) = (true, group.is_busy | is_moving);
        }
        for (_, grip) in self.joints.iter().filter(|(_, joint)| joint.kind.is_hand()) {
            groups.of(grip.body).is_busy = true;
        }
        groups
    }

    /// Pairs with no body awake go to their island if they touch, and are found again on waking if they do not.
    fn put_away_sleeping_pairs(&mut self, calms: &[Calm]) {
        let is_awake = |end: u32| calms[end as usize].is_awake;
        for pair in self.pairs.extract(|pair| !(is_awake(pair.first) | is_awake(pair.second))) {
            // It goes with a body that has just fallen asleep, so an island's pairs stay in order.
            let island = pair.ends().into_iter().find_map(|end| match self.bodies[end].activity {
                Activity::Asleep(island) if calms[end as usize].is_simulated => Some(island),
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
}

struct Groups {
    /// By body, the lowest of its group.
    leaders: Vec<u32>,
    groups: Vec<Group>,
}

impl Groups {
    fn of(&mut self, index: u32) -> &mut Group {
        &mut self.groups[self.leaders[index as usize] as usize]
    }
}
