//! Hands that hold cloth.

use glam::Vec3;

use super::tuning::PINCH;
use super::{HandAction, Side};
use crate::cloth::{ClothAction, Holder};
use crate::state::State;

impl State {
    /// Takes the cloth that is nearest to a hand, if any is within its fingers.
    pub(super) fn pinch(&mut self, side: Side, point: Vec3) -> Option<()> {
        let (cloths, holder) = (self.cloths.as_mut()?, Holder::Hand(side));
        let frames = cloths.frames();
        let nearest =
            frames.iter().enumerate().filter_map(|(cloth, frame)| Some((cloth, frame.nearest_vertex(point)?)));
        let (cloth, (vertex, _)) = nearest.filter(|own| own.1.1 <= PINCH).min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
        cloths.act(ClothAction::Grab { holder, cloth, vertex });
        cloths.act(ClothAction::Drag { holder, target: point });
        Some(())
    }

    /// Cloth follows a hand until it opens, takes something else, or is lost. A jump would rip it.
    pub(super) fn lead_cloth(&mut self, side: Side, action: HandAction) {
        let (Some(cloths), holder) = (&mut self.cloths, Holder::Hand(side)) else { return };
        match action {
            HandAction::Move(pose) => cloths.act(ClothAction::Drag { holder, target: pose.position }),
            HandAction::Trigger(_) | HandAction::BearDown(_) => {}
            _ => cloths.act(ClothAction::Release(holder)),
        }
    }
}
