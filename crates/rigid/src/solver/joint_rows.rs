//! Each kind of joint as a list of constrained directions, for the poses of this sub-step.

use std::f32::consts::{PI, TAU};

use glam::{Mat3A, Quat, Vec3, Vec3A};
use kerf_geometry::Pose;
use smallvec::SmallVec;

use crate::joint::{Joint, JointKind, MAX_ROWS};
use crate::tolerance::{HOLD_TURN, STOP_OVERLAP};

/// A direction of constraint. Its velocity is `linear·(v − v_base) + on_body·ω − on_base·ω_base`.
#[derive(Clone, Copy, Default)]
pub struct Row {
    pub linear: Vec3A,
    pub on_body: Vec3A,
    pub on_base: Vec3A,
    /// What should be zero, or for a limit, what should not be negative.
    pub error: f32,
    pub is_limit: bool,
}

/// Limits come last, and then a guide's friction, which is marked as one. A joint always has the same rows in the same order, so that each keeps its impulse.
pub type Rows = SmallVec<[Row; MAX_ROWS]>;

impl Row {
    fn turning(axis: Vec3A, error: f32) -> Self {
        Self { on_body: axis, on_base: axis, error, ..Self::default() }
    }

    fn at_least(self, least: f32) -> Self {
        Self { error: self.error - least, is_limit: true, ..self }
    }

    fn at_most(self, most: f32) -> Self {
        Self {
            linear: -self.linear,
            on_body: -self.on_body,
            on_base: -self.on_base,
            error: most - self.error,
            is_limit: true,
        }
    }

    fn between(self, [least, most]: [f32; 2]) -> [Self; 2] {
        [self.at_least(least), self.at_most(most)]
    }
}

/// In world space. `reach` is the furthest that a grip's point counts as being from its target.
pub fn rows(joint: &Joint, body: &Pose, base: &Pose, reach: f32) -> Rows {
    let (on_body, on_base) = (*body * joint.body_frame, *base * joint.base_frame);
    let arm = Vec3A::from(body.rotation * joint.body_frame.position);
    let base_arm = Vec3A::from(base.rotation * joint.base_frame.position);
    let gap = Vec3A::from(body.position - base.position) + (arm - base_arm);
    let (body_axes, axes) = (Mat3A::from_quat(on_body.rotation), Mat3A::from_quat(on_base.rotation));
    let (body_axis, axis) = (body_axes.x_axis, axes.x_axis);
    let relative = on_base.rotation.inverse() * on_body.rotation;
    let relative = if relative.w < 0.0 { -relative } else { relative };

    let pulling = |linear: Vec3A, base_arm: Vec3A, gap: Vec3A| Row {
        linear,
        on_body: arm.cross(linear),
        on_base: base_arm.cross(linear),
        error: linear.dot(gap),
        is_limit: false,
    };
    // Along the body's own axes, which a steady pull such as a pendulum's turns with.
    let pinned =
        |gap| [body_axes.x_axis, body_axes.y_axis, body_axes.z_axis].map(|linear| pulling(linear, base_arm, gap));
    let locked = || [0, 1, 2].map(|index| Row::turning(axes.col(index), 2.0 * relative.xyz()[index]));
    let upright = || [axes.y_axis, axes.z_axis].map(|across| Row::turning(across, across.dot(axis.cross(body_axis))));
    let sliding = |linear| pulling(linear, base_arm + gap, gap);
    let twist_limits = |limits: [f32; 2]| {
        let about = (axis + body_axis) / (1.0 + axis.dot(body_axis)).max(0.1);
        Row::turning(about, twist_angle(relative, limits)).between(limits)
    };

    let mut rows = Rows::new();
    match joint.kind {
        JointKind::Ball { swing_limit, twist_limits: limits } => {
            rows.extend(pinned(gap));
            rows.extend(swing_limit.map(|limit| {
                let lean = axis.cross(body_axis);
                Row::turning(lean.normalize_or_zero(), libm::atan2f(lean.length(), axis.dot(body_axis))).at_most(limit)
            }));
            rows.extend(limits.into_iter().flat_map(twist_limits));
        }
        JointKind::Hinge { limits } => {
            rows.extend(pinned(gap));
            rows.extend(upright());
            rows.extend(limits.into_iter().flat_map(twist_limits));
        }
        JointKind::Slider { limits } => {
            rows.extend([axes.y_axis, axes.z_axis].map(sliding));
            rows.extend(locked());
            rows.extend(limits.into_iter().flat_map(|limits| sliding(axis).between(limits)));
        }
        JointKind::Rope { length } => rows.push(pulling(gap.normalize_or_zero(), base_arm, gap).at_most(length)),
        JointKind::Weld => rows.extend(pinned(gap).into_iter().chain(locked())),
        JointKind::Grip => rows.extend(pinned(gap.clamp_length_max(reach))),
        JointKind::Hold { .. } => {
            let eased = (HOLD_TURN / (2.0 * relative.xyz().length())).min(1.0);
            rows.extend(pinned(gap.clamp_length_max(reach)));
            rows.extend(locked().map(|row| Row { error: eased * row.error, ..row }));
        }
        JointKind::Guide(guide) => {
            // The limit that pushes the body along `linear` at a point of the base.
            let pushing = |point: Vec3, linear: Vec3A, offset: f32| {
                let from_base = axes * Vec3A::from(point);
                let (on_body, on_base) = ((arm - gap + from_base).cross(linear), (base_arm + from_base).cross(linear));
                let error = (linear.dot(gap - from_base) - offset).max(-STOP_OVERLAP);
                Row { linear, on_body, on_base, error, is_limit: true }
            };
            let idle = Row { error: 1.0, is_limit: true, ..Row::default() };
            rows.push(sliding(axis));
            rows.extend(upright());
            rows.extend(guide.stops.map(|stop| {
                stop.map_or(idle, |stop| pushing(stop.point, body_axes * Vec3A::from(-stop.normal), stop.offset))
            }));
            rows.push(pushing(guide.contact, body_axes.z_axis, 0.0));
        }
    }
    rows
}

/// The turn about X, within half a circle of the middle of the limits, so that it jumps only far from both.
fn twist_angle(rotation: Quat, [least, most]: [f32; 2]) -> f32 {
    let angle = 2.0 * libm::atan2f(rotation.x, rotation.w);
    let from_middle = angle - 0.5 * (least + most);
    if from_middle.abs() > PI { angle - TAU.copysign(from_middle) } else { angle }
}
