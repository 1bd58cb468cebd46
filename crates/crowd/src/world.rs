//! The crowds, their people and their ground.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use kerf_geometry::Random;

use crate::crowd::{Crowd, CrowdDefinition, Plan};
use crate::error::{Error, require};
use crate::ground::Surveyor;
use crate::hazards::Danger;
use crate::nearness::Meshes;
use crate::person::Person;
use crate::queue::Line;
use crate::route::Routes;
use crate::solids::{self, Body};
use crate::{placing, region};

/// Everything that affects a later step. People are numbered from 0 in the order of adding, for good.
#[derive(Clone)]
pub struct World {
    pub(crate) gravity: f32,
    pub(crate) time: f64,
    pub(crate) surveyor: Surveyor,
    pub(crate) routes: Routes,
    pub(crate) crowds: Vec<Crowd>,
    pub(crate) people: Vec<Person>,
    /// The members of each group of two or more.
    pub(crate) groups: Arc<Vec<Range<usize>>>,
    /// Since the last step.
    pub(crate) alarms: Vec<Danger>,
    pub(crate) meshes: Meshes,
}

impl World {
    /// An empty world at time 0. `gravity` is downwards, in m/s²; people stand along Y whatever it is.
    pub fn new(gravity: f32) -> Result<Self, Error> {
        require(gravity.is_finite(), "gravity", "finite")?;
        Ok(Self {
            gravity: gravity.max(0.0),
            time: 0.0,
            surveyor: Surveyor::default(),
            routes: Routes::default(),
            crowds: Vec::new(),
            people: Vec::new(),
            groups: Arc::default(),
            alarms: Vec::new(),
            meshes: Meshes::default(),
        })
    }

    /// Surveys the ground, sets a crowd on it and finds its routes, all at once. Returns its index in [`Self::crowds`].
    pub fn add_crowd(&mut self, definition: &CrowdDefinition, bodies: &[Body]) -> Result<usize, Error> {
        let bounds = definition.check(self.people.len())?;
        solids::check(bodies)?;
        let mut surveyor = self.surveyor.clone();
        surveyor.cover(&bounds)?;
        surveyor.observe(bodies);
        surveyor.work(usize::MAX);

        let &CrowdDefinition { count, start, start_time, speed, speed_spread, group_size: [fewest, most], .. } =
            definition;
        // Two crowds with one seed must still differ.
        let mut random = Random::new(Random::new(definition.seed).next_u64() ^ self.crowds.len() as u64);
        let (mut sizes, mut left) = (Vec::new(), count);
        while left > 0 {
            sizes.push((fewest + random.below(most - fewest + 1)).min(left));
            left -= sizes[sizes.len() - 1];
        }
        let groups = match &definition.places[..] {
            [] => placing::place(&surveyor.ground, &start, &sizes, &self.people, &mut random)?,
            places => placing::set_down(&surveyor.ground, places, &sizes)?,
        };
        let (goals, queue) = match &definition.plan {
            Plan::Go { goals, queue, .. } => (&goals[..], queue.as_ref()),
            Plan::Wander(region) => (std::slice::from_ref(region), None),
        };
        let mut routes = self.routes.clone();
        let route = routes.to(goals, true);
        let line = queue.map(|queue| {
            let end = region::at_point(queue.line[queue.line.len() - 1]);
            Line::new(queue, routes.to(&[end], true), &surveyor.ground)
        });
        routes.check_room(0, &surveyor.ground)?;
        routes.prepare(&surveyor.ground);
        (self.surveyor, self.routes) = (surveyor, routes);

        let (crowd, first) = (self.crowds.len(), self.people.len());
        for members in groups {
            let group = (members.len() > 1).then_some(self.groups.len() as u32);
            Arc::make_mut(&mut self.groups).extend(group.map(|_| self.people.len()..self.people.len() + members.len()));
            let speed = speed * random.range(1.0 - speed_spread, 1.0 + speed_spread);
            let person = |feet| Person::new(feet, speed, crowd as u32, group, Random::new(random.next_u64()));
            self.people.extend(members.into_iter().map(person));
        }
        // So that a small crowd has the speed that was asked for, too.
        let mean = self.people[first..].iter().map(|person| f64::from(person.speed)).sum::<f64>() / count as f64;
        self.people[first..].iter_mut().for_each(|person| person.speed *= (f64::from(speed) / mean) as f32);
        let first_route = self.routes.get(line.as_ref().map_or(route, |line| line.route));
        let (people, plan) = (first..self.people.len(), definition.plan.clone());
        let mut added = Crowd { people, arrival_times: Vec::new(), stranded: 0, start_time, plan, route, line };
        for person in &mut self.people[first..] {
            let bearing = first_route.bearing(person.place(), person.floor, &mut None);
            person.facing = bearing.and_then(|bearing| bearing.direction.try_normalize()).unwrap_or(person.facing);
            person.is_stranded = !added.has_way(person, &self.routes);
            added.stranded += usize::from(person.is_stranded);
        }
        self.crowds.push(added);
        Ok(crowd)
    }

    /// The large parts that a clone shares: each one's address, and about how many bytes it has.
    pub fn shared_memory(&self) -> impl Iterator<Item = (usize, usize)> {
        let fields = self.routes.fields();
        let grounds = fields.clone().map(|field| &field.ground).chain([&self.surveyor.ground]);
        fields
            .map(|field| (Arc::as_ptr(field).addr(), field.bytes()))
            .chain(grounds.flat_map(|ground| ground.tile_memory()))
    }

    /// Gives the bodies that it has seen new keys, in the same order, so that their ground is not surveyed again.
    pub fn rekey_bodies(&mut self, new_key: impl Fn(u64) -> u64) {
        self.surveyor.rekey(new_key);
    }

    /// In the order of adding.
    pub fn crowds(&self) -> &[Crowd] {
        &self.crowds
    }

    /// The sum of the steps so far, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }
}

impl fmt::Debug for World {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("World").field("time", &self.time).field("people", &self.people.len()).finish_non_exhaustive()
    }
}
