//! The memory that a snapshot keeps, reckoned from counts. `tests/memory.rs` holds the figures to what the allocator sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use kerf_geometry::{Corner, Solid};

use crate::state::State;

/// In bytes, each with room to spare.
const BASE: usize = 64 << 10;
const PER_BODY: usize = 900;
const PER_PAIR: usize = 200;
const PER_MANIFOLD: usize = 500;
const PER_JOINT: usize = 400;
const PER_NAME: usize = 120;
const PER_CLOTH_TRIANGLE: usize = 800;
const PER_CELL: usize = 48;
const PER_PARTICLE: usize = 40;
const PER_BLOCKED_FACE: usize = 200;
const PER_PERSON: usize = 400;
const PER_TRIANGLE: usize = 60;
const PER_PATCH_TRIANGLE: usize = 200;
const PER_HULL: usize = 4000;

/// In bytes.
pub struct Footprint {
    /// What is the snapshot's alone.
    pub own: usize,
    /// By address: what other snapshots may keep too.
    pub shared: BTreeMap<usize, usize>,
}

impl State {
    pub fn footprint(&self) -> Footprint {
        let counts = self.rigid.counts();
        let mut own = BASE + PER_BODY * self.infos.len() + PER_PAIR * counts.pairs + PER_JOINT * counts.joints;
        // Those that sleep keep their contacts, and are not counted among the pairs.
        own += PER_MANIFOLD * (counts.manifolds + 3 * counts.asleep);
        for cloths in self.cloths.iter() {
            own += PER_CLOTH_TRIANGLE
                * (0..cloths.count()).map(|cloth| cloths.world.topology(cloth).triangles.len()).sum::<usize>();
        }
        for world in self.fluid.iter().map(|fluid| &fluid.world) {
            let tally = world.tally();
            own += PER_CELL * world.stored_cells()
                + PER_PARTICLE * tally.particles
                + PER_BLOCKED_FACE * tally.blocked_faces;
        }
        let mut shared = BTreeMap::from([(Arc::as_ptr(&self.names).addr(), PER_NAME * self.names.count())]);
        for world in self.crowds.iter().map(|crowds| &crowds.world) {
            own += PER_PERSON * world.crowds().last().map_or(0, |last| last.people.end);
            shared.extend(world.shared_memory());
        }
        // The scene keeps its own shapes, whatever becomes of the snapshots.
        let made = self
            .infos
            .iter()
            .flatten()
            .filter(|info| info.index_in_scene.is_none() || !Arc::ptr_eq(&info.solid, &info.uncut));
        shared.extend(made.map(|info| (Arc::as_ptr(&info.solid).addr(), bytes_of(&info.solid))));
        for (_, cut) in self.sawing.open_cuts() {
            let patch = cut.surface.as_ref().map_or(0, |surface| surface.patch.len());
            shared.insert(Arc::as_ptr(&cut).addr(), PER_PATCH_TRIANGLE * patch + PER_HULL * cut.hulls.len());
            // The saw keeps its own account of the solid for as long as a slot lasts.
            let splits = cut.surface.iter().map(|surface| &surface.split);
            shared.extend(splits.map(|split| (Arc::as_ptr(split).addr(), 2 * bytes_of(&split.solid))));
        }
        Footprint { own, shared }
    }
}

pub fn bytes_of(solid: &Solid) -> usize {
    PER_TRIANGLE * solid.surface.triangles.len()
        + size_of::<[Corner; 3]>() * solid.appearance.corners.len()
        + PER_HULL * solid.parts.len().max(1)
}
