//! The order of a step. Nothing in it takes time for a body that sleeps.

use kerf_geometry::Aabb;
use kerf_lanes::{Simd, in_shares, with_threads_awake};

use crate::broad::pair_key;
use crate::islands::Calm;
use crate::pairs::Outlook;
use crate::proxy::{Proxy, Trait};
use crate::solver::Problem;
use crate::world::{BODIES_PER_TASK, World, changed_in_task};

/// What a look at a body has found.
enum News {
    NotFinite,
    Needs(Aabb),
}

impl World {
    /// The first half of a step of `dt` seconds: finds what touches or will, and wakes what is struck.
    pub fn find_contacts(&mut self, dt: f32, simd: Simd) {
        self.with_helpers(|world| {
            let fall = world.settings.gravity.length() * dt * dt;
            if dt != world.last_dt {
                world.awake.iter().for_each(|&index| world.bodies.touch(index));
            }
            world.rescale_impulses(dt);
            while world.proxy_revision != world.bodies.revision() {
                world.follow_bodies(dt, fall);
            }
            world.release_parted(simd);
            world.update_pairs(dt, fall, simd);
            world.find_interlocked();
            world.wake_touched();
        });
    }

    /// The second half: moves the bodies, and puts to sleep those that have come to rest.
    pub fn solve(&mut self, dt: f32, simd: Simd) {
        self.with_helpers(|world| {
            world.sort();
            let Self { settings, bodies, awake, pairs, joints, falls, broad, solver, .. } = world;
            let hierarchy = broad.hierarchy();
            let solution = solver.solve(Problem { settings, bodies, awake, pairs, joints, falls, hierarchy, dt }, simd);
            world.colors = solution.colors;
            solution.lost_bodies.iter().for_each(|&index| world.set_aside(index));
            world.find_crushed(dt);
            world.hold_back(&solution, simd);
            world.settle_rubble(dt);
            world.interlocked.iter_mut().for_each(|pair| pair.steps_left = pair.steps_left.saturating_sub(1));
            let calms = world.survey();
            if world.settings.sleep {
                world.sleep_still_islands(&calms);
            }
        });
    }

    fn with_helpers(&mut self, work: impl FnOnce(&mut Self)) {
        if self.awake.len() > BODIES_PER_TASK { with_threads_awake(|| work(self)) } else { work(self) }
    }

    pub(crate) fn sort(&mut self) {
        if std::mem::take(&mut self.needs_sorting) {
            // This sort merges the runs that are in order already.
            self.awake.sort();
        }
    }

    /// Brings the proxies and the boxes up to date. Setting a body aside changes others, and then it is needed again.
    fn follow_bodies(&mut self, dt: f32, fall: f32) {
        let Self { bodies, proxies, broad, .. } = self;
        let since = std::mem::replace(&mut self.proxy_revision, bodies.revision());
        proxies.resize(bodies.capacity(), Proxy::default());
        let follow = |(task, proxies): (usize, &mut [Proxy])| {
            let mut news = Vec::new();
            for (index, body) in changed_in_task(bodies, since, task) {
                if body.is_awake() && !body.is_finite() {
                    news.push((index, News::NotFinite));
                    continue;
                }
                proxies[index as usize % BODIES_PER_TASK].follow(body, dt);
                if body.is_awake() {
                    news.extend(broad.needed_bounds(index, body, dt, fall).map(|bounds| (index, News::Needs(bounds))));
                }
            }
            news
        };
        let news = in_shares(proxies.chunks_mut(BODIES_PER_TASK).enumerate(), follow);
        for (index, news) in news.into_iter().flatten() {
            match news {
                News::NotFinite => self.set_aside(index),
                News::Needs(bounds) => self.broad.set(index, bounds),
            }
        }
    }

    fn update_pairs(&mut self, dt: f32, fall: f32, simd: Simd) {
        let Self { bodies, proxies, filtered, broad, pairs, awake, .. } = self;
        let keys = broad.new_pairs(|a, b| {
            let either_is = |own: Trait| proxies[a as usize].is(own) || proxies[b as usize].is(own);
            either_is(Trait::Yielding) && either_is(Trait::Awake) && !filtered.contains_key(&pair_key(a, b))
        });
        let outlook = Outlook { bodies, proxies, dt, fall, simd };
        broad.tidy_during(awake.len(), |bounds| pairs.update(&keys, bounds, &outlook));
    }

    /// How calm each of `awake` is. It also keeps their boxes round them: the solver can throw a body out of the box
    /// that was made for its step, and queries must still find it.
    fn survey(&mut self) -> Vec<Calm> {
        let (mut calms, gravity) = (vec![Calm::default(); self.awake.len()], self.settings.gravity.length());
        let survey = |(indices, calms): (&[u32], &mut [Calm])| {
            let mut outgrown = Vec::new();
            indices.iter().for_each(|&index| self.bodies[index].shape.prefetch_sizes());
            for (&index, calm) in indices.iter().zip(calms) {
                let (body, held) = (&self.bodies[index], self.broad.bounds(index));
                let now = body.shape.bounds_at(&body.pose);
                outgrown.extend((!held.contains(&now)).then(|| (index, held.union(&now))));
                *calm = Calm::of(body, gravity);
            }
            outgrown
        };
        let tasks = self.awake.chunks(BODIES_PER_TASK).zip(calms.chunks_mut(BODIES_PER_TASK));
        for (index, bounds) in in_shares(tasks, survey).into_iter().flatten() {
            self.broad.set(index, bounds);
        }
        calms
    }
}
