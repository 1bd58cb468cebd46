//! What lets rubble come to rest.
//!
//! - Shards differ in mass by thousands, and a contact is only as stiff as its lighter body, so a splinter under a block
//!   would be squeezed about for ever. While it is pinned, it is lent enough mass to bear its load.
//! - Flat shards would rock on each other's edges for ever, where real ones are rough. The solver gives their contacts a
//!   resistance to rolling.
//! - A shard that still fidgets in one place is damped, and then counts as being at rest.

use glam::Vec3;

use crate::body::Body;
use crate::tolerance::*;
use crate::world::World;

/// What a shard has besides being a body.
#[derive(Clone, Debug)]
pub struct Rubble {
    /// What its mass and inertia are multiplied by.
    pub heft: f32,
    /// Where its centre has been held up near, and for how many seconds.
    haunt: Vec3,
    haunt_time: f32,
}

/// What pressed on a body in a step.
#[derive(Clone, Copy, Default)]
struct Burden {
    /// In N·s, over all its contacts.
    load: f32,
    /// The mass of the heaviest dynamic body among them.
    heaviest: f32,
}

impl Rubble {
    pub fn new(center: Vec3) -> Self {
        Self { heft: 1.0, haunt: center, haunt_time: 0.0 }
    }

    pub fn has_settled(&self) -> bool {
        self.haunt_time >= FIDGET_TIME[1]
    }

    /// For when it is woken or struck.
    pub fn stir(&mut self) {
        self.haunt_time = 0.0;
    }
}

impl World {
    /// After a solve, for the next. With no gravity nothing comes to rest, and nothing here applies.
    pub(crate) fn settle_rubble(&mut self, dt: f32) {
        let gain = self.settings.gravity.length() * dt;
        if !self.has_had_rubble || gain == 0.0 || self.awake.is_empty() {
            return;
        }
        let mut burdens = vec![Burden::default(); self.bodies.capacity()];
        for (pair, contact) in self.pairs.touching().filter_map(|pair| Some((pair, pair.contact.as_ref()?))) {
            let load: f32 = contact.manifolds.iter().map(|manifold| manifold.load).sum();
            for (own, other) in [(pair.first, pair.second), (pair.second, pair.first)] {
                let (burden, other) = (&mut burdens[own as usize], &self.bodies[other]);
                burden.load += load;
                if load > 0.0 && other.is_dynamic() {
                    burden.heaviest = burden.heaviest.max(1.0 / other.inverse_mass);
                }
            }
        }
        for &index in &self.awake {
            self.bodies[index].settle(burdens[index as usize], gain, dt);
        }
    }
}

impl Body {
    /// `gain` is the speed that gravity gives in a step.
    fn settle(&mut self, Burden { load, heaviest }: Burden, gain: f32, dt: f32) {
        let Some(rubble) = &mut self.rubble else { return };
        if rubble.haunt.distance(self.pose.position) < FIDGET_DRIFT * self.shape.radius.sqrt() {
            rubble.haunt_time += if load > 0.0 { dt } else { 0.0 };
        } else {
            (rubble.haunt, rubble.haunt_time) = (self.pose.position, 0.0);
        }
        if rubble.haunt_time > FIDGET_TIME[0] {
            let kept = 1.0 / (1.0 + FIDGET_DAMPING * dt);
            (self.velocity, self.angular_velocity) = (self.velocity * kept, self.angular_velocity * kept);
        }

        // In a jam, more mass makes more load. Without the second bound, both would grow until something broke.
        let needed = (load / (BEARABLE_WEIGHTS * gain)).min(LENT_SHARE * heaviest) / (self.density * self.shape.volume);
        let rate = if needed > rubble.heft { HEFT_RATES[0] } else { HEFT_RATES[1] };
        // A shard in flight must have its own mass, or a collision would make momentum.
        let is_slow = self.velocity.length() < PINNED_FALL_STEPS * gain;
        let heft = if is_slow { (rubble.heft + rate * (needed - rubble.heft)).max(1.0) } else { 1.0 };
        self.set_heft(heft);
    }

    /// Changes nothing unless it is rubble.
    pub fn set_heft(&mut self, heft: f32) {
        if let Some(rubble) = self.rubble.as_mut().filter(|rubble| rubble.heft != heft) {
            rubble.heft = heft;
            self.weigh();
        }
    }
}
