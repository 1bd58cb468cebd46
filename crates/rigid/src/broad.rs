//! The broad phase: one hierarchy over a roomy box for each body, so that most bodies cost nothing in most steps.
//!
//! It reports only pairs that have begun to overlap. The world keeps a pair until its boxes are seen to have parted.

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::Aabb;
use kerf_lanes::in_shares;

use crate::body::Body;
use crate::tolerance::{BOUNDS_LOOKAHEAD, BOUNDS_PADDING, CONTACT_MARGIN, MOVES_PER_REBUILD};

/// Bodies in one task. Fewer would cost more to hand to a thread than to do.
const QUERIES_PER_TASK: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct BroadPhase {
    /// By body index. Empty for a body that is gone or set aside.
    bounds: Vec<Aabb>,
    /// The boxes whose pairs have been reported.
    reported: Vec<Aabb>,
    /// Bodies whose box differs from the hierarchy's.
    moved: Vec<u32>,
    hierarchy: Hierarchy,
    moves_since_build: usize,
    moves_since_pruning: usize,
}

impl BroadPhase {
    pub fn bounds(&self, body: u32) -> &Aabb {
        &self.bounds[body as usize]
    }

    pub fn set(&mut self, body: u32, bounds: Aabb) {
        if self.bounds.len() <= body as usize {
            self.bounds.resize(body as usize + 1, Aabb::EMPTY);
            self.reported.resize(body as usize + 1, Aabb::EMPTY);
        }
        self.bounds[body as usize] = bounds;
        self.moved.push(body);
    }

    /// Has all of this body's pairs reported again, also those that were reported before.
    pub fn forget_pairs(&mut self, body: u32) {
        self.reported[body as usize] = Aabb::EMPTY;
        self.moved.push(body);
    }

    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    /// Calls `work` after [`Self::new_pairs`], and meanwhile builds the hierarchy again if it has grown loose. `work`
    /// gets every box if it is time to drop the pairs that have parted, with this many bodies awake.
    pub fn tidy_during(&mut self, awake: usize, work: impl FnOnce(Option<&[Aabb]>) + Send) {
        let bounds = Some(&self.bounds[..]).filter(|_| self.moves_since_pruning >= awake.max(1));
        if bounds.is_some() {
            self.moves_since_pruning = 0;
        }
        if self.moves_since_build > MOVES_PER_REBUILD * self.bounds.len() {
            (self.hierarchy, self.moves_since_build) =
                (rayon::join(|| Hierarchy::build(&self.bounds), || work(bounds)).0, 0);
        } else {
            work(bounds);
        }
    }

    /// A new box for a moving body, if the one that it has would not hold it for the step or is far too large.
    /// `fall` is how far gravity moves a body in a step.
    pub fn needed_bounds(&self, index: u32, body: &Body, dt: f32, fall: f32) -> Option<Aabb> {
        let radius = body.shape.radius;
        let now = body.shape.bounds_at(&body.pose).expanded(CONTACT_MARGIN * radius + fall + body.swing(dt));
        let over = |steps: f32| now.union(&now.translated(body.velocity * (dt * steps)));
        let roomy = over(BOUNDS_LOOKAHEAD).expanded(BOUNDS_PADDING * radius);
        let held = self.bounds(index);
        (!held.contains(&over(1.0)) || held.size().cmpgt(roomy.size() * 2.0).any()).then_some(roomy)
    }

    /// Brings the hierarchy up to date, and returns the `wanted` pairs that have begun to overlap, as ascending
    /// [`pair_key`]s.
    pub fn new_pairs(&mut self, wanted: impl Fn(u32, u32) -> bool + Sync) -> Vec<u64> {
        self.moved.sort_unstable();
        self.moved.dedup();
        self.update_hierarchy();

        let search = |bodies: &[u32]| {
            let mut keys = Vec::new();
            for &body in bodies {
                let reported = &self.reported[body as usize];
                self.hierarchy.for_each_overlap(self.bounds(body), |other| {
                    if other != body && !reported.overlaps(&self.reported[other as usize]) && wanted(body, other) {
                        keys.push(pair_key(body, other));
                    }
                });
            }
            keys.sort_unstable();
            keys
        };
        let mut keys = in_shares(self.moved.chunks(QUERIES_PER_TASK), search).concat();
        // This sort merges the runs that are in order already.
        keys.sort();
        keys.dedup();

        for body in self.moved.drain(..) {
            self.reported[body as usize] = self.bounds[body as usize];
        }
        keys
    }

    fn update_hierarchy(&mut self) {
        self.moves_since_build += self.moved.len();
        self.moves_since_pruning += self.moved.len();
        if self.hierarchy.len() != self.bounds.len() {
            self.hierarchy = Hierarchy::build(&self.bounds);
            self.moves_since_build = 0;
        } else if 8 * self.moved.len() > self.bounds.len() {
            self.hierarchy.refit(&self.bounds);
        } else {
            for &body in &self.moved {
                self.hierarchy.update(body, self.bounds[body as usize]);
            }
        }
    }

    /// The bodies whose boxes overlap `bounds`, in ascending order.
    pub fn overlapping(&self, bounds: &Aabb) -> Vec<u32> {
        let mut found = Vec::new();
        self.find_overlapping(bounds, &mut found);
        found
    }

    /// The same, in place of what `found` held.
    pub fn find_overlapping(&self, bounds: &Aabb, found: &mut Vec<u32>) {
        found.clone_from(&self.moved);
        self.hierarchy.for_each_overlap(bounds, |body| found.push(body));
        found.retain(|&body| self.bounds(body).overlaps(bounds));
        found.sort_unstable();
        found.dedup();
    }

    /// Offers each body that the ray may hit to `visit`, which returns the distance that is left to search.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3, max_distance: f32, mut visit: impl FnMut(u32, f32) -> f32) {
        let mut visit = |body: u32, limit: f32| if self.bounds(body).is_empty() { limit } else { visit(body, limit) };
        let limit = self.moved.iter().fold(max_distance, |limit, &body| visit(body, limit));
        self.hierarchy.cast_ray(origin, direction, limit, visit);
    }
}

/// The same for either order. Sorting by it keeps the pairs of neighbouring bodies together.
pub fn pair_key(a: u32, b: u32) -> u64 {
    u64::from(a.min(b)) << 32 | u64::from(a.max(b))
}
