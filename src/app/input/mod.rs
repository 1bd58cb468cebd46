//! Mouse and keyboard, turned into camera moves, settings and commands.
//!
//! Events are taken one by one in the order that they happened, and never as the state at the end of a frame. A frame
//! can take a second, and a whole drag can begin and end within it.

mod blows;
mod dropping;
mod hand;
mod keys;
mod ladle;
mod saw;
mod selection;
mod stock;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use bevy::ecs::system::SystemParam;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::MouseScrollUnit;
use bevy::prelude::*;
use bevy::window::{WindowCloseRequested, WindowEvent};
use kerf_scene::ToolKind;

use super::Stage;
use super::editor::Editor;
use super::panels::{Claim, Wish, Wishes};
use super::runner::Toucher;
use super::session::{Intent, SceneOpened, Session};
use super::settings::{Settings, Tool};
use super::view::{Bodies, Orbit, pick};
pub use blows::Blows;
use hand::Reach;
pub use hand::{Hand, is_dynamic};
use keys::{COMMAND, FLIGHT, LOOKING, SHIFT, Shortcut};
pub use saw::{Aim, SawChoice};
pub use selection::{Scope, Selection};
pub use stock::{Form, Stock};

/// A frame's commands are played out over what it took beyond this, so that a smooth view adds no delay.
const SMOOTH_FRAME: Duration = Duration::from_millis(35);

/// Nor are they played out over longer than this, however long the window stood still.
const LONGEST_PLAYBACK: Duration = Duration::from_secs(1);

/// The most flying that one frame may do, so that a slow one does not lose the scene.
const LONGEST_FLIGHT: Duration = Duration::from_millis(250);

/// Flying speed, in distances to the focus each second, and what Shift multiplies it by.
const FLIGHT_SPEED: f32 = 0.6;
const HURRY: f32 = 4.0;

/// How fast the arrow keys turn the head, as the logical pixels that a pointer would move in a second.
const LOOKING_SPEED: f32 = 450.0;

/// The logical pixels of a touchpad's scroll that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

/// The first radius of the ball that pours and stirs, as a share of the mean side of the fluid's box.
const LADLE_SHARE: f32 = 0.07;

pub fn plugin(app: &mut App) {
    app.init_resource::<Hand>()
        .init_resource::<Stock>()
        .add_systems(Update, (read_events, dropping::open_dropped).chain().in_set(Stage::Input))
        .add_systems(Update, (suit_new_scene, ask_before_closing).in_set(Stage::Draw));
}

fn ask_before_closing(
    mut requests: MessageReader<WindowCloseRequested>,
    (claim, mut wishes): (Res<Claim>, ResMut<Wishes>),
    mut session: ResMut<Session>,
) {
    // A wish waits for a value that is being typed, but only a window that is drawn grants one.
    requests
        .read()
        .for_each(|_| if claim.keyboard { wishes.0.push(Wish::Quit) } else { session.attempt(Intent::Quit) });
}

fn suit_new_scene(
    mut opened: MessageReader<SceneOpened>,
    session: Res<Session>,
    mut stock: ResMut<Stock>,
    mut settings: ResMut<Settings>,
    mut hand: ResMut<Hand>,
) {
    let Some(is_reload) = opened.read().map(|opened| opened.is_reload).reduce(|all, own| all && own) else { return };
    let scene = &session.status.scene;
    hand.selection = Selection::default();
    if is_reload {
        stock.material =
            scene.materials.iter().find(|own| own.name == stock.material.name).unwrap_or(&scene.materials[0]).clone();
        settings.tool = Some(settings.tool).filter(|tool| tool.suits(scene)).unwrap_or(Tool::Grab);
    } else {
        stock.suit(&session.status.scene.materials, session.extent.body_size);
        let fluid = session.status.scene.fluid.as_ref();
        if let Some(fluid) = fluid {
            stock.ladle_radius = (LADLE_SHARE * fluid.bounds().size().element_product().cbrt()).max(2.0 * fluid.cell);
        }
        hand.picked = None;
        settings.lab = session.status.scene.people.iter().flat_map(|people| &people.crowds).any(|crowd| crowd.lab);
        let has_saw =
            session.status.scene.bodies.iter().any(|body| body.tool.is_some_and(|tool| tool.kind == ToolKind::HandSaw));
        match settings.tool {
            _ if has_saw => settings.tool = Tool::Saw,
            Tool::Saw => settings.tool = Tool::Grab,
            tool if !tool.suits(&session.status.scene) => settings.tool = Tool::Grab,
            _ => {}
        }
    }
}

#[derive(SystemParam)]
struct Controls<'w, 's> {
    session: ResMut<'w, Session>,
    settings: ResMut<'w, Settings>,
    orbit: ResMut<'w, Orbit>,
    hand: ResMut<'w, Hand>,
    stock: ResMut<'w, Stock>,
    bodies: Res<'w, Bodies>,
    claim: Res<'w, Claim>,
    editor: ResMut<'w, Editor>,
    wishes: ResMut<'w, Wishes>,
    /// The keys that are down as of the event in hand.
    down: Local<'s, HashSet<KeyCode>>,
    /// The keys that went down in this frame, so that a tap moves the camera too.
    tapped: Local<'s, HashSet<KeyCode>>,
    pointer_left: Local<'s, bool>,
}

fn read_events(mut events: MessageReader<WindowEvent>, mut controls: Controls, mut last_read: Local<Option<Instant>>) {
    // Bevy's own frame time comes back from the renderer a frame or two late, so it is not the time of these events.
    let now = Instant::now();
    let elapsed = last_read.replace(now).map_or(Duration::ZERO, |before| now - before);
    for event in events.read() {
        controls.take(event);
    }
    controls.fly(elapsed.min(LONGEST_FLIGHT).as_secs_f32());

    let over_view = controls.hand.is_idle() && controls.pointer_is_over_view();
    let aims = over_view && controls.tool() == Tool::Saw;
    controls.with_hand(|hand, reach| hand.aim = aims.then(|| hand.take_aim(reach)).flatten());
    let (tool, mut touch) = (controls.tool(), None);
    controls.with_hand(|hand, reach| touch = hand.ladle(over_view.then_some(tool), elapsed.as_secs_f32(), reach));
    controls.with_hand(|hand, reach| hand.direct(reach));
    let Controls { hand, orbit, bodies, session, .. } = &mut controls;
    session.touch_fluid(Toucher::Pointer, touch);
    hand.pull(orbit);
    let ray = orbit.ray_through(hand.position);
    let (body, cloth) = if over_view { pick(bodies, &session.status.frame, ray) } else { (None, None) };
    (hand.hovered, hand.hovered_cloth) = (body, cloth.map(|hit| hit.cloth));
    session.command(hand.take_commands(), elapsed.saturating_sub(SMOOTH_FRAME).min(LONGEST_PLAYBACK));
}

impl Controls<'_, '_> {
    fn take(&mut self, event: &WindowEvent) {
        match event {
            WindowEvent::CursorMoved(moved) => {
                let flying = self.any_down(FLIGHT.map(|(key, _)| key));
                self.hand.move_to(moved.position, flying, &mut self.orbit);
                let is_coarse = self.any_down(COMMAND);
                self.editor.move_to(moved.position, is_coarse, &self.orbit);
                *self.pointer_left = false;
            }
            WindowEvent::CursorLeft(_) => *self.pointer_left = true,
            // A release counts wherever it happens, or a drag that ended over a panel would stick.
            WindowEvent::MouseButtonInput(input) if !input.state.is_pressed() => {
                self.hand.release(input.button);
                if input.button == MouseButton::Left {
                    self.editor.release(&mut self.session);
                }
            }
            WindowEvent::MouseButtonInput(input) if self.pointer_is_over_view() => {
                let (shift, tool) = (self.shift(), self.tool());
                let edits = self.editor.is_on && input.button == MouseButton::Left && !shift;
                if !(edits && self.editor.press(self.hand.position, &self.session, &self.orbit, &self.bodies)) {
                    self.with_hand(|hand, reach| hand.press(input.button, shift, tool, reach));
                }
            }
            WindowEvent::MouseWheel(wheel)
                if self.hand.is_holding() || self.hand.is_ladling() || self.pointer_is_over_view() =>
            {
                let notches = if wheel.unit == MouseScrollUnit::Line { wheel.y } else { wheel.y / PIXELS_PER_NOTCH };
                let tool = self.tool();
                self.with_hand(|hand, reach| hand.scroll(notches, tool, reach));
            }
            WindowEvent::PinchGesture(pinch) if self.pointer_is_over_view() => {
                self.orbit.zoom((-pinch.0).exp(), &self.session.extent);
            }
            WindowEvent::KeyboardInput(input) => self.take_key(input),
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                self.down.clear();
                self.editor.cancel();
                self.hand.release_all();
            }
            _ => {}
        }
    }

    fn take_key(&mut self, input: &KeyboardInput) {
        if !input.state.is_pressed() {
            self.down.remove(&input.key_code);
            return;
        }
        let command = self.any_down(COMMAND);
        let shortcut = Shortcut::of(input.key_code, &input.logical_key, [command, self.shift()]);
        // A modifier always counts, so that saving and quitting work while a field has the keyboard.
        self.down.extend(COMMAND.into_iter().chain(SHIFT).filter(|&key| key == input.key_code));
        if self.claim.keyboard && !matches!(shortcut, Some(Shortcut::Ask(Wish::Quit | Wish::Save | Wish::SaveAs))) {
            return;
        }
        if !command {
            self.down.insert(input.key_code);
            self.tapped.insert(input.key_code);
        }
        if let Some(shortcut) = shortcut.filter(|shortcut| !input.repeat || shortcut.repeats()) {
            self.obey(shortcut);
        }
    }

    fn obey(&mut self, shortcut: Shortcut) {
        let (session, settings) = (&mut *self.session, &mut *self.settings);
        match shortcut {
            Shortcut::Pause => session.set_paused(!session.paused()),
            Shortcut::Step => session.advance(1),
            Shortcut::StepBack => session.seek(session.seeking().unwrap_or(session.status.place).saturating_sub(1)),
            Shortcut::Reset => {
                self.hand.release_all();
                session.reset();
            }
            Shortcut::Slower => session.set_speed(session.speed() + 1),
            Shortcut::Faster => session.set_speed(session.speed().saturating_sub(1)),
            Shortcut::Home => self.orbit.go_home(session.status.scene.camera.as_ref(), &session.extent),
            Shortcut::Help => settings.help ^= true,
            Shortcut::Panels => settings.panels ^= true,
            Shortcut::Lab => settings.lab ^= true,
            Shortcut::Mute => settings.muted ^= true,
            Shortcut::Dismiss if settings.help => settings.help = false,
            Shortcut::Dismiss if self.editor.cancel() => {}
            Shortcut::Dismiss => session.dismiss_notice(),
            Shortcut::Ask(wish) => self.wishes.0.push(wish),
            Shortcut::Choose(tool) if !tool.suits(&session.status.scene) => {}
            Shortcut::Choose(tool) => settings.tool = tool,
            Shortcut::Toggle(overlay) => settings.toggle(overlay),
            Shortcut::Use(Tool::Delete) if self.editor.is_on => self.wishes.0.push(Wish::Delete),
            Shortcut::Use(_) if self.editor.is_on => {}
            Shortcut::Use(tool) => {
                if self.pointer_is_over_view() {
                    self.with_hand(|hand, reach| hand.apply(tool, reach));
                }
            }
        }
    }

    fn fly(&mut self, seconds: f32) {
        let active = |key: &KeyCode| self.down.contains(key) || self.tapped.contains(key);
        let heading: Vec3 = FLIGHT.iter().filter(|(key, _)| active(key)).map(|(_, heading)| heading).sum();
        let turn: Vec2 = LOOKING.iter().filter(|(key, _)| active(key)).map(|(_, turn)| turn).sum();
        self.tapped.clear();
        let hurry = if self.shift() { HURRY } else { 1.0 };
        let speed = FLIGHT_SPEED * hurry * self.orbit.distance.max(self.session.extent.body_size);
        self.orbit.fly(heading.normalize_or_zero() * speed * seconds);
        if turn != Vec2::ZERO {
            self.orbit.look(turn * LOOKING_SPEED * seconds);
        }
    }

    fn with_hand(&mut self, act: impl FnOnce(&mut Hand, &mut Reach)) {
        let (extent, gravity) = (self.session.extent, self.session.status.scene.world.gravity);
        let (orbit, stock, frame) = (&mut *self.orbit, &mut *self.stock, &*self.session.status.frame);
        act(&mut self.hand, &mut Reach { orbit, stock, bodies: &self.bodies, frame, extent, gravity });
    }

    /// An edit or a recording has no use for the tools that act on the simulation.
    fn tool(&self) -> Tool {
        if self.editor.is_on || self.session.status.is_playback { Tool::Select } else { self.settings.tool }
    }

    fn pointer_is_over_view(&self) -> bool {
        !*self.pointer_left
            && !self.claim.pointer
            && !self.settings.help
            && self.orbit.area.contains(self.hand.position)
    }

    fn shift(&self) -> bool {
        self.any_down(SHIFT)
    }

    fn any_down(&self, keys: impl IntoIterator<Item = KeyCode>) -> bool {
        keys.into_iter().any(|key| self.down.contains(&key))
    }
}
