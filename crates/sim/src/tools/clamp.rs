//! Clamps and vices. Both anchor a body, so the pieces that reach into them stay held.

use std::sync::Arc;

use glam::{DVec2, Vec3};
use kerf_cut::Section;
use kerf_geometry::{Aabb, Pose};
use kerf_rigid::BodyId;
use kerf_scene::{Motion, Tool, ToolKind};

use super::tuning::CLAMP_REACH;
use crate::frame::BodyInfo;
use crate::state::State;

const MOUTH: Aabb = Tool::VICE_MOUTH;

#[derive(Clone, Copy)]
pub struct Vice {
    body: BodyId,
    pose: Pose,
    /// The middle of its mouth, in the world.
    grasp: Aabb,
    /// What its jaws are closed on.
    work: Option<BodyId>,
}

impl State {
    /// Finds the scene's vices, and clamps what starts in them.
    pub fn set_up_vices(&mut self) {
        let is_vice =
            |id: BodyId| self.info(id).and_then(|info| info.tool).is_some_and(|tool| tool.kind == ToolKind::Vice);
        // Narrow, so that an offcut from just beside the jaws falls, and clear of the bed and the jaws themselves.
        let (center, half) = (MOUTH.center(), MOUTH.size() * Vec3::new(0.05, 0.45, 0.3));
        let middle = Aabb { min: center - half, max: center + half };
        let vices = self.rigid.bodies().filter(|(id, _)| is_vice(*id));
        self.tools.vices = vices
            .map(|(body, at)| Vice { body, pose: at.pose, grasp: middle.transformed(&at.pose), work: None })
            .collect();
        let near: Vec<BodyId> = self.tools.vices.iter().flat_map(|vice| self.rigid.bodies_near(vice.grasp)).collect();
        near.into_iter().for_each(|body| self.offer_to_vices(body));
        self.fit_vices();
    }

    /// Clamps a body that has been let go in an empty vice.
    pub fn offer_to_vices(&mut self, body: BodyId) {
        let has_room = |vice: &&Vice| vice.work.is_none_or(|work| work == body || !self.is_clamped_in(work, vice));
        if let Some(vice) = self.tools.vices.iter().filter(has_room).find(|vice| self.jaws_on(body, vice).is_some()) {
            self.clamp_in(body, vice.grasp);
        }
    }

    pub fn clamp(&mut self, body: BodyId, local_point: Vec3) {
        if let (Some(state), Some(info)) = (self.rigid.body(body), self.info(body).filter(|_| local_point.is_finite()))
        {
            let point = state.pose.transform_point(info.solid.nearest_point(local_point));
            self.clamp_in(body, Aabb::from_points([point]).expanded(CLAMP_REACH));
        }
    }

    fn clamp_in(&mut self, body: BodyId, region: Aabb) {
        let Some(info) = self.info(body).filter(|info| info.can_be_cut() && !info.anchored).cloned() else { return };
        self.free_from_hands(body);
        if self.grip.and_then(|grip| self.rigid.joint(grip)).is_some_and(|grip| grip.body == body) {
            self.release();
        }
        self.rigid.set_fixed(body, true);
        self.set_info(
            body,
            BodyInfo { anchors: [region].into(), anchored: true, clamped: true, ..BodyInfo::clone(&info) },
        );
    }

    /// Frees a body from a clamp, a vice or an anchor.
    pub fn unclamp(&mut self, body: BodyId) {
        let Some(info) = self.info(body).filter(|info| info.motion == Motion::Dynamic && info.anchored).cloned() else {
            return;
        };
        self.rigid.set_fixed(body, false);
        self.set_info(
            body,
            BodyInfo { anchors: Arc::default(), anchored: false, clamped: false, ..BodyInfo::clone(&info) },
        );
        self.fit_vices();
    }

    fn is_clamped_in(&self, body: BodyId, vice: &Vice) -> bool {
        self.info(body).is_some_and(|info| info.clamped && info.anchors[..] == [vice.grasp])
    }

    /// Where the jaws would be if they closed on a body. `None` if it is not between them.
    fn jaws_on(&self, body: BodyId, vice: &Vice) -> Option<[f32; 2]> {
        let (info, state) = (self.info(body).filter(|info| info.can_be_cut())?, self.rigid.body(body)?);
        (state.bounds.overlaps(&vice.grasp) && info.solid.reaches_into(&state.pose, &vice.grasp)).then_some(())?;
        let levels = [MOUTH.min.x, 0.0, MOUTH.max.x].map(f64::from);
        let sections = Section::of(&info.solid, &(state.pose.inverse() * vice.pose).into(), levels);
        let outlines = sections.map(|section| section.seen_from(DVec2::ZERO, DVec2::X));
        let [min, max] = [MOUTH.min, MOUTH.max].map(|corner| DVec2::new(corner.z.into(), corner.y.into()));
        let depths = || outlines.iter().flat_map(|outline| outline.within(min, max)).flatten().map(|at| -at.x as f32);
        Some([depths().reduce(f32::min).unwrap_or(MOUTH.min.z), depths().reduce(f32::max).unwrap_or(MOUTH.max.z)])
    }

    /// Closes each vice on what is clamped in it, or opens it.
    pub(super) fn fit_vices(&mut self) {
        for index in 0..self.tools.vices.len() {
            let vice = self.tools.vices[index];
            if vice.work.is_some_and(|work| self.is_clamped_in(work, &vice)) {
                continue;
            }
            let work = self.rigid.bodies_near(vice.grasp).find(|&body| self.is_clamped_in(body, &vice));
            let Some(info) = self.info(vice.body).filter(|_| work != vice.work).cloned() else { continue };
            let jaws = work.and_then(|work| self.jaws_on(work, &vice)).unwrap_or([MOUTH.min.z, MOUTH.max.z]);
            let solid = Arc::new(Tool::vice_closed_on(jaws));
            self.rigid.reshape_body(vice.body, &info.solid, &solid);
            self.set_info(vice.body, BodyInfo { solid, ..BodyInfo::clone(&info) });
            self.tools.vices[index].work = work;
        }
    }
}
