//! Tidying the bench.

use std::collections::BTreeMap;
use std::sync::Arc;

use kerf_rigid::BodyId;
use kerf_scene::MAX_BODIES;

use crate::frame::BodyInfo;
use crate::state::State;

impl State {
    /// Loose pieces turn to dust. One that is held, jointed or has its parent's name is kept.
    pub fn clear_offcuts(&mut self) {
        let is_offcut = |info: &BodyInfo| info.lineage.as_ref().is_some_and(|line| *line.whole_name != info.name);
        for (id, body) in self.rigid.bodies().collect::<Vec<_>>() {
            if let Some(info) = self.info(id).filter(|info| info.is_free() && is_offcut(info)).cloned()
                && !self.rigid.is_jointed(id)
            {
                self.debris.add_dust(info.solid.mass.volume.into(), body.center_of_mass, body.velocity * info.mass);
                self.remove(id);
            }
        }
    }

    /// Each of the scene's bodies that has been cut, broken or removed takes the place of its pieces, with no joints.
    pub fn bring_fresh_stock(&mut self) {
        let originals = self.tools.originals.clone();
        let mut left = BTreeMap::<usize, Vec<BodyId>>::new();
        for (id, _) in self.rigid.bodies() {
            if let Some(index) = self.info(id).and_then(|info| info.index_in_scene) {
                left.entry(index).or_default().push(id);
            }
        }
        for (index, body) in originals.iter().enumerate() {
            let (fresh, pieces) = (BodyInfo::of(body, index), left.remove(&index).unwrap_or_default());
            let is_whole = |&id: &BodyId| self.info(id).is_some_and(|info| Arc::ptr_eq(&info.solid, &body.solid));
            if !fresh.can_be_cut() || pieces.iter().any(is_whole) || self.rigid.body_count() >= MAX_BODIES {
                continue;
            }
            pieces.into_iter().for_each(|piece| self.remove(piece));
            let id = self.add_at_rest(fresh, body.pose);
            self.offer_to_vices(id);
        }
    }
}
