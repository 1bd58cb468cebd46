//! A card beside each controller that says what its buttons do now. It shows when the player looks at that hand.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_egui::EguiContext;
use kerf_geometry::Pose;
use kerf_scene::ToolKind;
use kerf_sim::Side;

use super::bindings::{Control, Profile, VIVE};
use super::board::{self, Board, Boards, Joinery, Size};
use super::controls::Holding;
use super::hands::{Tracking, holding};
use super::lifecycle::Link;
use super::menu::Menu;
use crate::app::panels::theme;
use crate::app::session::Session;

const SIZE: Size = Size { points: Vec2::new(250.0, 150.0), metres_per_point: 0.0006 };

/// From the right fist to its card as the player sees it, in metres: outwards, and so clear of the work.
const OFFSET: Vec3 = Vec3::new(0.13, 0.04, 0.0);

/// A hand within this many radians of the middle of the view is being looked at.
const GLANCE: f32 = 0.45;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct HintPass(usize);

#[derive(Resource)]
pub struct Hints {
    pub are_wanted: bool,
    boards: [Board; 2],
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn);
    for side in Side::BOTH {
        app.add_systems(HintPass(side as usize), (move || side).pipe(show));
    }
}

fn spawn(mut joinery: Joinery) {
    let boards = Side::BOTH.map(|side| joinery.board(SIZE, HintPass(side as usize)));
    joinery.commands.insert_resource(Hints { are_wanted: true, boards });
}

pub fn present(hints: Res<Hints>, tracking: Res<Tracking>, session: Res<Session>, menu: Res<Menu>, mut boards: Boards) {
    for side in Side::BOTH {
        let blade = &session.status.frame.hands[side as usize].blade;
        let is_wanted = hints.are_wanted && !blade.is_touching && !blade.is_guided && !menu.is_pointed_at(side);
        let poses = tracking.head.zip(tracking.controllers[side as usize].poses).filter(|_| is_wanted);
        boards
            .place(hints.boards[side as usize], poses.and_then(|(head, hand)| beside(hand.grip.position, head, side)));
    }
}

fn beside(fist: Vec3, head: Pose, side: Side) -> Option<Pose> {
    let sight = fist - head.position;
    let rotation = Transform::IDENTITY.looking_to(sight, head.rotation * Vec3::Y).rotation;
    let offset = if side == Side::Left { OFFSET.with_x(-OFFSET.x) } else { OFFSET };
    (sight.angle_between(head.rotation * Vec3::NEG_Z) < GLANCE).then(|| Pose::new(fist + rotation * offset, rotation))
}

fn show(
    In(side): In<Side>,
    hints: Res<Hints>,
    link: Res<Link>,
    session: Res<Session>,
    mut contexts: Query<&mut EguiContext>,
) {
    let Ok(mut context) = contexts.get_mut(hints.boards[side as usize].camera) else { return };
    let held = holding(&session.status.frame.hands[side as usize]);
    board::show(context.get_mut(), SIZE, 8, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (button, action) in lines(link.profiles[side as usize].unwrap_or(&VIVE), side, held) {
            theme::row(ui, &button, |ui| drop(ui.colored_label(theme::ACCENT, action)));
        }
    });
}

/// Each button that does something now, and what.
fn lines(profile: &Profile, side: Side, held: Holding) -> Vec<(String, &'static str)> {
    let (trigger, squeeze) = match held {
        Holding::Nothing => (Some("Grab"), Some("Pick up")),
        Holding::Work => (Some("Release to drop"), None),
        Holding::Tool(tool) => ((tool == ToolKind::PoweredSaw).then_some("Run the saw"), Some("Put down")),
    };
    let mut lines =
        vec![("Trigger".into(), trigger), ("Grip".into(), squeeze.filter(|_| profile.has(Control::Squeeze)))];
    for (_, name) in [(Control::Pad, "Pad"), (Control::Stick, "Stick")].iter().filter(|each| profile.has(each.0)) {
        let next_tool = (held != Holding::Work).then_some("Next tool");
        let ways = [("up", Some("Teleport")), ("sideways", Some("Turn")), ("down", next_tool)];
        lines.extend(ways.map(|(way, action)| (format!("{name} {way}"), action)));
    }
    lines.push((profile.menu_button[side as usize].into(), Some("Menu")));
    lines.into_iter().filter_map(|(button, action)| Some((button, action?))).collect()
}
