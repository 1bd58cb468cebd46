//! Replaces a body by its pieces, which are ordinary bodies: they take over the motion, anchors, joints and name.

use std::sync::Arc;

use glam::Vec3;
use kerf_geometry::{Aabb, Pose, Solid};
use kerf_rigid::{BodyDefinition, BodyId, BodyState, Shape};
use kerf_scene::{MAX_BODIES, Pattern};
use rayon::prelude::*;

use crate::frame::{BodyInfo, Lineage};
use crate::state::{State, definition_of};

/// A piece that is ready to collide.
pub struct Piece {
    solid: Arc<Solid>,
    shape: Arc<Shape>,
    /// In the parent's frame.
    origin: Vec3,
    is_shard: bool,
    anchored: bool,
}

/// For a parent at `pose`.
pub fn make_ready(pieces: Vec<kerf_cut::Piece>, parent: &BodyInfo, pose: &Pose) -> Vec<Piece> {
    let ready = |kerf_cut::Piece { solid, origin, is_shard }| {
        let pose = *pose * Pose::from_position(origin);
        let anchored = parent.anchored && parent.anchors.iter().any(|region| solid.reaches_into(&pose, region));
        Piece { shape: Arc::new(Shape::new(&solid)), solid, origin, is_shard, anchored }
    };
    pieces.into_par_iter().map(ready).collect()
}

impl State {
    /// `push` may change how the pieces start. Returns their ids, unless the world has no room for them.
    pub fn replace(
        &mut self,
        body: BodyId,
        pieces: &[Piece],
        is_broken: bool,
        push: impl FnOnce(&[BodyInfo], &mut [BodyDefinition]),
    ) -> Option<Vec<BodyId>> {
        let (parent, state) = (self.infos[body.index()].clone()?, self.rigid.body(body)?);
        if self.rigid.body_count() + pieces.len() > MAX_BODIES {
            self.warn(format!(
                "`{}` stays in one piece: the world is at its limit of {MAX_BODIES} bodies",
                parent.name
            ));
            return None;
        } else if pieces.is_empty() {
            self.remove(body);
            return Some(Vec::new());
        }
        let infos = self.infos_of(&parent, pieces, is_broken);
        let mut definitions: Vec<BodyDefinition> =
            pieces.iter().zip(&infos).map(|(piece, info)| inherit_motion(piece, info, &state)).collect();
        push(&infos, &mut definitions);
        let heir = |point: Vec3| {
            nearest_solid(pieces.iter().map(|piece| (&*piece.solid, point - piece.origin))).map_or(0, |(heir, _)| heir)
        };
        self.forget_info(body);
        let ids = self.rigid.split_body(body, definitions, heir);
        ids.iter().zip(infos).for_each(|(&id, info)| self.set_info(id, info));
        let heirs: Vec<(BodyId, Vec3)> = ids.iter().zip(pieces).map(|(&id, piece)| (id, piece.origin)).collect();
        self.hand_down_cuts(body, &heirs);
        self.hand_down_ties(body, &heirs);
        let largest = heirs.iter().zip(pieces).max_by(|a, b| a.1.solid.mass_at(1.0).total_cmp(&b.1.solid.mass_at(1.0)));
        self.fluid.iter_mut().zip(largest).for_each(|(fluid, (&heir, _))| fluid.hand_down_probes(body, heir));
        Some(ids)
    }

    /// The heaviest piece that is no shard keeps the parent's name.
    fn infos_of(&mut self, parent: &BodyInfo, pieces: &[Piece], is_broken: bool) -> Vec<BodyInfo> {
        let mass_of = |piece: &Piece| piece.solid.mass_at(parent.material.density);
        let left_whole = (0..pieces.len()).filter(|&index| !pieces[index].is_shard);
        let namesake = left_whole.max_by_key(|&index| mass_of(&pieces[index]).to_bits());
        let whole_name =
            parent.lineage.as_ref().map_or_else(|| parent.name.as_str().into(), |line| line.whole_name.clone());
        let (wanted, grain) = (format!("{whole_name}-piece"), grain_of(parent));
        let info = |(index, piece): (usize, &Piece)| BodyInfo {
            name: if namesake == Some(index) { parent.name.clone() } else { self.claim_name(&wanted) },
            solid: piece.solid.clone(),
            mass: mass_of(piece),
            anchored: piece.anchored,
            clamped: parent.clamped && piece.anchored,
            grain,
            lineage: Some(Lineage {
                whole_name: Arc::clone(&whole_name),
                whole_volume: parent.whole_volume(),
                origin: parent.lineage.as_ref().map_or(Vec3::ZERO, |line| line.origin) + piece.origin,
                is_broken: is_broken || parent.lineage.as_ref().is_some_and(|line| line.is_broken),
                is_shard: piece.is_shard || parent.is_shard(),
            }),
            ..parent.clone()
        };
        pieces.iter().enumerate().map(info).collect()
    }
}

/// Only a body that splinters has one.
pub fn grain_of(info: &BodyInfo) -> Option<Vec3> {
    let longest_side = || Vec3::AXES[info.solid.surface.bounds().size().max_position()];
    info.grain.or_else(|| (info.material.pattern == Pattern::Splinters).then(longest_side))
}

pub fn velocity_at(body: &BodyState, point: Vec3) -> Vec3 {
    body.velocity + body.angular_velocity.cross(point - body.center_of_mass)
}

fn inherit_motion(piece: &Piece, info: &BodyInfo, parent: &BodyState) -> BodyDefinition {
    let pose = parent.pose * Pose::from_position(piece.origin);
    let velocity = velocity_at(parent, pose.transform_point(piece.solid.mass.center));
    definition_of(info, piece.shape.clone(), pose, [velocity, parent.angular_velocity])
}

/// Of some solids, each with a point in its own frame: the one that is nearest to its point, and where.
pub fn nearest_solid<'a>(placed: impl Iterator<Item = (&'a Solid, Vec3)>) -> Option<(usize, Vec3)> {
    let to_box = |bounds: Aabb, point: Vec3| point.clamp(bounds.min, bounds.max).distance(point);
    let bounded =
        placed.enumerate().map(|(index, (solid, point))| (to_box(solid.surface.bounds(), point), index, solid, point));
    let mut bounded: Vec<_> = bounded.collect();
    bounded.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut least, mut nearest) = (f32::INFINITY, None);
    for (bound, index, solid, point) in bounded {
        if bound >= least {
            break;
        }
        let found = solid.nearest_point(point);
        if found.distance(point) < least {
            (least, nearest) = (found.distance(point), Some((index, found)));
        }
    }
    nearest
}
