//! The blades that cut cloth. They need no pressure, so they pass through it and do not push it away.

use glam::Vec3;
use kerf_rigid::BodyId;
use kerf_scene::ToolKind;

use crate::state::State;

impl State {
    /// Each held knife, hand saw and running powered saw, with the ends of its edge in its own frame.
    pub fn keen_blades(&self) -> Vec<(BodyId, [Vec3; 2])> {
        let keen = |hand: &super::Hand| {
            let body = self.held_by(hand)?;
            let kind = self.info(body)?.tool?.kind;
            let blade = kind.blade().filter(|_| kind != ToolKind::PoweredSaw || hand.trigger)?;
            Some((body, blade.ends.map(|ahead| Vec3::new(0.0, blade.edge, -ahead))))
        };
        self.tools.hands.iter().filter_map(keen).collect()
    }
}
