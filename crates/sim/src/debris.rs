//! The account of what has broken, and the limit on loose shards.

use glam::{DVec3, Vec3};

use crate::state::State;

/// What fractures have made so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Debris {
    /// Bodies that have been broken.
    pub fractures: u64,
    /// The most loose shards that the world keeps.
    pub limit: usize,
    /// Of slivers, and of shards past the limit, in m³.
    pub dust_volume: f64,
    /// What that dust took with it, in N·s.
    pub dust_momentum: DVec3,
    /// The same about the world's origin, in N·m·s, without its own spin.
    pub dust_angular_momentum: DVec3,
}

/// What broke a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A stress past its strength.
    Contact,
    /// A `[[fracture]]`.
    Event,
    /// A blow from a tool.
    Hammer,
    /// An `[[explosion]]`, or the tool.
    Explosion,
}

impl Cause {
    /// The word in panels.
    pub fn name(self) -> &'static str {
        match self {
            Self::Contact => "contact",
            Self::Event => "event",
            Self::Hammer => "hammer",
            Self::Explosion => "explosion",
        }
    }
}

/// One fracture.
#[derive(Clone, Debug)]
pub struct FractureRecord {
    /// In simulated seconds.
    pub time: f64,
    /// The name of what broke.
    pub body: String,
    /// What broke it.
    pub cause: Cause,
    /// The bodies that it became.
    pub pieces: usize,
    /// Of the mesh that was cut.
    pub triangles: usize,
    /// The wall time until the pieces were in the world, with their hulls and mass.
    pub milliseconds: f64,
}

impl Debris {
    pub(crate) fn add_dust(&mut self, volume: f64, position: Vec3, momentum: Vec3) {
        self.dust_volume += volume;
        self.dust_momentum += momentum.as_dvec3();
        self.dust_angular_momentum += position.as_dvec3().cross(momentum.as_dvec3());
    }
}

impl State {
    /// Turns the smallest loose shards to dust until the rest are within the limit. One that a joint holds is kept.
    pub fn limit_debris(&mut self) {
        let loose = || self.infos.iter().flatten().filter(|info| info.is_loose_shard());
        let excess = loose().count().saturating_sub(self.debris.limit);
        if excess == 0 {
            return;
        }
        let with_info = self.rigid.bodies().filter_map(|(id, body)| Some((self.infos[id.index()].clone()?, id, body)));
        let mut shards: Vec<_> = with_info.filter(|(info, ..)| info.is_loose_shard()).collect();
        shards.sort_by(|a, b| a.0.solid.mass.volume.total_cmp(&b.0.solid.mass.volume));
        shards.retain(|&(_, id, _)| !self.rigid.is_jointed(id));
        for (info, id, body) in shards.into_iter().take(excess) {
            self.debris.add_dust(info.solid.mass.volume.into(), body.center_of_mass, body.velocity * info.mass);
            self.remove(id);
        }
        let limit = self.debris.limit;
        self.warn(format!(
            "the debris passed `world.max_debris`, which is {limit}, so the smallest shards turned to dust"
        ));
    }
}
