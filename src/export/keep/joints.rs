//! `[[joint]]`. A joint's angle and travel start at zero, so its limits move by what they are now.

use std::f32::consts::{PI, TAU};

use kerf_edit::write::{number, table, vector};
use kerf_rigid::{JointKind, JointState};
use toml::{Table, Value};

use super::Keeper;

/// In radians: a ball joint that has swung less keeps its limit as good as it was.
const SLIGHT_SWING: f32 = 0.02;

impl Keeper<'_> {
    pub(super) fn joints(&mut self) -> Vec<Table> {
        let joints: Vec<_> =
            self.standing.joints.iter().filter_map(|joint| Some((joint, self.joint_table(joint)?))).collect();
        let has_swung = |joint: &JointState| {
            matches!(joint.kind, JointKind::Ball { swing_limit: Some(_), .. })
                && 2.0 * joint.turn.y.hypot(joint.turn.z) > SLIGHT_SWING
        };
        if joints.iter().any(|(joint, _)| has_swung(joint)) {
            self.notes.push("a ball joint's `swing_limit_deg` is now measured from where it has swung to".into());
        }
        let is_narrowed = |joint: &JointState| match joint.kind {
            JointKind::Ball { twist_limits: Some(limits), .. } | JointKind::Hinge { limits: Some(limits) } => {
                limits.iter().any(|limit| (limit - angle_of(joint.turn)).abs() > PI + SLIGHT_SWING)
            }
            _ => false,
        };
        if joints.iter().any(|(joint, _)| is_narrowed(joint)) {
            self.notes.push("a joint has lost the part of its travel that is over 180° from where it is".into());
        }
        joints.into_iter().map(|(_, table)| table).collect()
    }

    fn joint_table(&self, &JointState { body, base, kind, points, axis, turn, collide }: &JointState) -> Option<Table> {
        let bodies: Vec<&str> =
            [body].into_iter().chain(base).map(|body| self.names.get(&body).copied()).collect::<Option<_>>()?;
        let angle = angle_of(turn);
        // One that has been pressed past a limit starts on it.
        let from_now = |[least, most]: [f32; 2], now: f32| [(least - now).min(0.0), (most - now).max(0.0)];
        let degrees = |limits: [f32; 2]| {
            Value::from(from_now(limits, angle).map(|limit| number(limit.to_degrees().clamp(-180.0, 180.0))).to_vec())
        };
        let (point, axis_key) = (("point", Some(vector(points[0]))), ("axis", Some(vector(axis))));
        let (name, keys) = match kind {
            JointKind::Ball { swing_limit, twist_limits } => {
                let swing = ("swing_limit_deg", swing_limit.map(|limit| number(limit.to_degrees().min(180.0))));
                ("ball", vec![point, axis_key, swing, ("twist_limits_deg", twist_limits.map(degrees))])
            }
            JointKind::Hinge { limits } => ("hinge", vec![point, axis_key, ("limits_deg", limits.map(degrees))]),
            JointKind::Slider { limits } => {
                let limits = limits
                    .map(|limits| from_now(limits, (points[0] - points[1]).dot(axis)).map(number).to_vec().into());
                ("slider", vec![point, axis_key, ("limits", limits)])
            }
            JointKind::Rope { length } => {
                ("rope", vec![("points", Some(points.map(vector).to_vec().into())), ("length", Some(number(length)))])
            }
            JointKind::Weld => ("weld", vec![point]),
            JointKind::Grip | JointKind::Hold { .. } | JointKind::Guide(_) => return None,
        };
        let mut own = table([("kind", name.into()), ("bodies", bodies.into())]);
        let keys = keys.into_iter().chain([("collide", (collide != (name == "rope")).then(|| collide.into()))]);
        own.extend(keys.filter_map(|(key, value)| Some((key.to_owned(), value?))));
        Some(own)
    }
}

/// About the joint's axis.
fn angle_of(turn: glam::Quat) -> f32 {
    (2.0 * turn.x.atan2(turn.w) + PI).rem_euclid(TAU) - PI
}
