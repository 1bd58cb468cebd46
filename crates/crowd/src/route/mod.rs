//! The routes in use. Everyone with the same goals shares one, and it is renewed a little in each step.

mod field;

use std::sync::Arc;

use glam::Vec2;
use kerf_geometry::Aabb;
use rayon::prelude::*;

use crate::error::Error;
use crate::ground::Ground;
use crate::region;
use crate::tuning::{FULL_DENSITY, MARCHES_AT_ONCE, MOST_SIGNS};
pub use field::Reading;
use field::{Bearing, Field};

/// An index into [`Routes`].
pub type RouteId = u32;

#[derive(Clone, Default)]
pub struct Route {
    /// Empty if the route is free for reuse.
    goals: Vec<Aabb>,
    /// Whether a crowd's plan needs it. Any other lasts only while somebody has it.
    is_planned: bool,
    /// How many are on their way.
    pub walking: usize,
    /// How many have stopped at its end.
    pub staying: usize,
    /// The last complete one, which people follow until the next is.
    field: Option<Arc<Field>>,
    next: Option<Arc<Field>>,
}

impl Route {
    pub fn goal_at(&self, place: Vec2, floor: f32) -> Option<&Aabb> {
        self.goals.iter().find(|goal| region::holds(goal, place, floor))
    }

    pub fn bearing(&self, place: Vec2, floor: f32, last: &mut Option<Reading>) -> Option<Bearing> {
        self.field.as_ref().or(self.next.as_ref())?.bearing(place, floor, last)
    }

    /// Whether having no bearing means that there is no way.
    pub fn is_known(&self) -> bool {
        self.field.is_some()
    }

    pub fn is_full(&self) -> bool {
        self.field.as_ref().is_none_or(|field| self.staying as f32 >= FULL_DENSITY * field.goal_area)
    }

    fn version(&self) -> Option<u64> {
        self.field.as_ref().map(|field| field.ground.version)
    }

    fn renew(&mut self, ground: &Arc<Ground>, budget: usize) {
        // A march that has begun keeps its ground, or ground that never stops changing would never get a route.
        let next = self.next.get_or_insert_with(|| Arc::new(Field::begin(ground, &self.goals)));
        Arc::make_mut(next).march(budget);
        if next.is_complete() {
            self.field = self.next.take();
        }
    }
}

#[derive(Clone, Default)]
pub struct Routes(Vec<Route>);

impl Routes {
    pub fn fields(&self) -> impl Iterator<Item = &Arc<Field>> + Clone {
        self.0.iter().flat_map(|route| route.field.iter().chain(&route.next))
    }

    pub fn get(&self, id: RouteId) -> &Route {
        &self.0[id as usize]
    }

    pub fn get_mut(&mut self, id: RouteId) -> &mut Route {
        &mut self.0[id as usize]
    }

    /// Finds or makes the route to these goals.
    pub fn to(&mut self, goals: &[Aabb], is_planned: bool) -> RouteId {
        let goals: Vec<Aabb> = goals.iter().map(region::widened).collect();
        let same = self.0.iter().position(|route| route.goals == goals);
        let id = same.or_else(|| self.0.iter().position(|route| route.goals.is_empty())).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(id + 1), Route::default);
        self.0[id].goals = goals;
        self.0[id].is_planned |= is_planned;
        id as RouteId
    }

    /// Whether those in use and so many `more` fit in memory.
    pub fn check_room(&self, more: usize, ground: &Ground) -> Result<(), Error> {
        let (used, most) =
            (self.0.iter().filter(|route| !route.goals.is_empty()), MOST_SIGNS / ground.node_count.max(1));
        if used.count() + more <= most { Ok(()) } else { Err(Error::TooManyRoutes(most)) }
    }

    /// Counts who has each route, given as its id and whether they have stopped, and frees those that nobody needs.
    pub fn count_users(&mut self, users: impl Iterator<Item = (RouteId, bool)>) {
        self.0.iter_mut().for_each(|route| (route.walking, route.staying) = (0, 0));
        for (id, is_staying) in users {
            let route = self.get_mut(id);
            *(if is_staying { &mut route.staying } else { &mut route.walking }) += 1;
        }
        let unused = self.0.iter_mut().filter(|route| !route.is_planned && route.walking + route.staying == 0);
        unused.for_each(|route| *route = Route::default());
    }

    /// Works on the most outdated routes, of which one that has never been made is the first.
    pub fn renew(&mut self, ground: &Arc<Ground>, budget: usize) {
        let is_due =
            |route: &&mut Route| (route.is_planned || route.walking > 0) && route.version() != Some(ground.version);
        let mut due: Vec<&mut Route> = self.0.iter_mut().filter(is_due).collect();
        due.sort_by_key(|route| route.version());
        due.truncate(MARCHES_AT_ONCE);
        due.into_par_iter().for_each(|route| route.renew(ground, budget));
    }

    /// Makes all of each planned route that has never been made, so that a crowd can set off at once.
    pub fn prepare(&mut self, ground: &Arc<Ground>) {
        let new: Vec<&mut Route> = self.0.iter_mut().filter(|route| route.is_planned && !route.is_known()).collect();
        new.into_par_iter().for_each(|route| route.renew(ground, usize::MAX));
    }
}
