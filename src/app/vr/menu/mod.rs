//! The menu in the room: where it floats, and how a controller's ray works it.

mod pages;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_egui::EguiInput;
use bevy_egui::egui::{self, Event, PointerButton};
use kerf_geometry::Pose;
use kerf_sim::Side;

use super::board::{Board, Boards, Joinery, Size};
use super::hands::Tracking;
use super::player::heading;

const SIZE: Size = Size { points: Vec2::new(600.0, 400.0), metres_per_point: 0.0012 };

/// From the head to the menu's middle, in metres: beyond a held saw's tip, and high enough to clear a bench.
const OFFSET: Vec3 = Vec3::new(0.0, -0.1, -0.9);

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct MenuPass;

#[derive(Resource)]
pub struct Menu {
    board: Board,
    /// In the room, so that it comes along when the player turns or teleports. None while it is closed.
    pose: Option<Pose>,
    /// The hand that last opened or clicked it, which is the one that a tool goes to.
    hand: Side,
    /// For each hand, the length of its ray and the point on the menu.
    hits: [Option<(f32, Vec2)>; 2],
    is_clicked: bool,
}

impl Menu {
    pub fn is_open(&self) -> bool {
        self.pose.is_some()
    }

    pub fn is_pointed_at(&self, side: Side) -> bool {
        self.distance(side).is_some()
    }

    /// How far along a hand's ray it is.
    pub fn distance(&self, side: Side) -> Option<f32> {
        self.hits[side as usize].map(|(distance, _)| distance)
    }

    pub fn toggle(&mut self, side: Side, head: Pose) {
        let ahead = Pose::new(head.position, heading(head.rotation)) * Pose::from_position(OFFSET);
        (self.pose, self.hand) = ((!self.is_open()).then_some(ahead), side);
    }

    pub fn click(&mut self, side: Side) {
        (self.hand, self.is_clicked) = (side, true);
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(MenuPass, pages::show);
}

fn spawn(mut joinery: Joinery) {
    let board = joinery.board(SIZE, MenuPass);
    joinery.commands.insert_resource(Menu { board, pose: None, hand: Side::Right, hits: [None; 2], is_clicked: false });
}

pub fn follow_rays(mut menu: ResMut<Menu>, tracking: Res<Tracking>) {
    menu.hits = Side::BOTH.map(|side| SIZE.hit(menu.pose?, tracking.controllers[side as usize].poses?.aim));
}

pub fn present(mut menu: ResMut<Menu>, mut boards: Boards, mut inputs: Query<&mut EguiInput>) {
    boards.place(menu.board, menu.pose);
    let is_clicked = std::mem::take(&mut menu.is_clicked);
    let Ok(mut input) = inputs.get_mut(menu.board.camera) else { return };
    let Some((_, point)) = menu.hits[menu.hand as usize].or(menu.hits[0]).or(menu.hits[1]) else {
        input.events.push(Event::PointerGone);
        return;
    };
    let pos = egui::pos2(point.x, point.y);
    input.events.push(Event::PointerMoved(pos));
    if is_clicked {
        // A whole click at once, since pulling a trigger shakes the ray further than egui allows within one.
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: default() };
        input.events.extend([button(true), button(false)]);
    }
}
