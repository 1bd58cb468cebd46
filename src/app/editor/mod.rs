//! Editing in the view: what is selected, and the handles that move and turn it.

mod handles;
mod selecting;

use bevy::prelude::*;
use kerf_edit::{Change, Item, Marks};
use kerf_geometry::Pose;
use kerf_scene::keys::Thing;

use super::Stage;
use super::session::{SceneOpened, Session};
use super::view::{Bodies, Orbit};
use handles::Drag;
pub use handles::{Handle, Handles, Shift};
pub use selecting::{is_of, volume_of};

#[derive(Resource, Default)]
pub struct Editor {
    /// Whether the mouse and the panels edit the scene's files, and do not act on the simulation.
    pub is_on: bool,
    selected: Option<Item>,
    drag: Option<Drag>,
    /// Of a drag that has ended, until the scene that it leads to is running.
    settling: Option<(Handles, Shift)>,
    /// Of every item, and the revision of the draft that they are of.
    marks: (u64, Vec<Marks>),
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Editor>().add_systems(Update, follow_scene.after(Stage::Draw));
}

impl Editor {
    /// Editing is of the scene's start, so it goes there. What lay ahead stays until the first edit.
    pub fn switch(&mut self, session: &mut Session) {
        if session.document.draft.main_file().is_none() {
            return session.announce("Only a scene file can be edited. File > Save state as a scene makes one.".into());
        }
        (self.is_on, self.drag) = (!self.is_on, None);
        if self.is_on {
            session.seek(0);
        }
    }

    pub fn selected<'a>(&self, session: &'a Session) -> Option<&'a Item> {
        session.document.draft.items().iter().find(|item| self.selected.as_ref().is_some_and(|own| own.is_same(item)))
    }

    pub fn select(&mut self, item: Option<Item>) {
        (self.selected, self.drag, self.settling) = (item, None, None);
    }

    /// Every item with where it is.
    pub fn marked<'a>(&'a self, session: &'a Session) -> impl Iterator<Item = (&'a Item, &'a Marks)> {
        let draft = &session.document.draft;
        draft.items().iter().zip(&self.marks.1).filter(move |_| self.marks.0 == draft.revision())
    }

    /// Those of the selection, while the scene is at its start.
    pub fn handles(&self, session: &Session) -> Option<Handles> {
        if let Some((handles, shift)) = self.shift() {
            return Some(Handles { pivot: handles.pivot + shift.offset, ..handles });
        }
        let selected = self.selected(session).filter(|_| self.is_on && session.status.frame.step == 0)?;
        let (_, marks) = self.marked(session).find(|(item, _)| item.is_same(selected))?;
        Some(Handles { pivot: marks.pivot?, turns: marks.turns })
    }

    /// The handle that is being dragged.
    pub fn held(&self) -> Option<Handle> {
        self.drag.as_ref().map(|drag| drag.handle)
    }

    /// How far the selection is from where the running scene has it.
    pub fn shift(&self) -> Option<(Handles, Shift)> {
        self.drag.as_ref().map(|drag| (drag.handles, drag.shift)).or(self.settling)
    }

    /// Takes a handle, or else selects what is at the pixel. Gives whether it took a handle.
    pub fn press(&mut self, pixel: Vec2, session: &Session, orbit: &Orbit, bodies: &Bodies) -> bool {
        let handles = self.handles(session).filter(|_| self.settling.is_none());
        self.drag = handles.and_then(|handles| Drag::begin(handles, pixel, orbit));
        if self.drag.is_none() {
            self.select(self.item_at(pixel, session, orbit, bodies).cloned());
        }
        self.drag.is_some()
    }

    pub fn move_to(&mut self, pixel: Vec2, is_coarse: bool, orbit: &Orbit) {
        self.drag.iter_mut().for_each(|drag| drag.follow(pixel, is_coarse, orbit));
    }

    /// Makes an edit of the drag.
    pub fn release(&mut self, session: &mut Session) {
        let Some((drag, item)) = self.drag.take().zip(self.selected(session)) else { return };
        let draft = &session.document.draft;
        let change = match drag.handle {
            _ if drag.shift == Shift::NONE => return,
            Handle::Ring(_) => draft.turning(item, drag.shift.turn),
            _ => draft.moving(item, drag.shift.offset),
        };
        self.settling = session.edit(&change).then_some((drag.handles, drag.shift));
    }

    /// Gives whether there was a drag to give up.
    pub fn cancel(&mut self) -> bool {
        self.drag.take().is_some()
    }

    /// On whatever is in the middle of the view.
    pub fn add(&mut self, thing: &'static Thing, session: &mut Session, (orbit, bodies): (&Orbit, &Bodies)) {
        let ahead =
            bodies.pick(orbit.ray_through(orbit.area.center())).filter(|hit| hit.normal.y > 0.5).map(|hit| hit.point);
        let spot = ahead.unwrap_or(orbit.focus.with_y(session.extent.ground.unwrap_or(orbit.focus.y)));
        let rounded =
            Vec3::new((10.0 * spot.x).round() / 10.0, (1e4 * spot.y).round() / 1e4, (10.0 * spot.z).round() / 10.0);
        self.create(session.document.draft.adding(thing, rounded, self.selected(session)), session);
    }

    /// The copy is just clear of it, along X.
    pub fn duplicate(&mut self, session: &mut Session) {
        let Some(item) = self.selected(session) else { return };
        let scene = &session.status.scene;
        let own = selecting::places_of(item, scene).filter_map(|place| scene.bodies.get(place));
        let boxes = own.map(|body| body.solid.surface.bounds().transformed(&body.pose)).chain(volume_of(item, session));
        let whole = boxes.reduce(|a, b| a.union(&b));
        let width =
            whole.map_or(session.extent.body_size, |whole| 1.1 * whole.size().x.max(0.1 * whole.size().max_element()));
        let rounded: f32 = format!("{width:.1e}").parse().expect("a printed number reads back");
        self.create(session.document.draft.duplicating(item, Vec3::X * rounded), session);
    }

    pub fn delete(&mut self, session: &mut Session) {
        let Some(change) = self.selected(session).map(|item| session.document.draft.deleting(item)) else { return };
        if session.edit(&change) {
            self.select(None);
            if change.edits.len() > 1 {
                session.announce(format!("Deleted it, and {} that depended on it.", change.edits.len() - 1));
            }
        }
    }

    fn create(&mut self, made: Option<(Change, Item)>, session: &mut Session) {
        if let Some((_, item)) = made.filter(|(change, _)| session.edit(change)) {
            self.select(Some(item));
        }
    }
}

/// After the bodies have been drawn where the frame has them, so that those which are dragged can be drawn elsewhere.
fn follow_scene(
    mut editor: ResMut<Editor>,
    session: Res<Session>,
    mut opened: MessageReader<SceneOpened>,
    (mut bodies, mut transforms): (ResMut<Bodies>, Query<&mut Transform>),
) {
    let draft = &session.document.draft;
    for opened in opened.read() {
        editor.settling = None;
        if !opened.is_reload {
            *editor = Editor::default();
        }
    }
    if editor.is_on && editor.marks.0 != draft.revision() {
        editor.marks = (draft.revision(), draft.items().iter().map(|item| draft.marks(item)).collect());
    }
    editor.settling.take_if(|_| !session.is_reloading() && session.error.is_some());
    let Some((item, (_, shift))) = editor.selected(&session).zip(editor.shift()) else { return };
    for body in session.status.frame.bodies.iter().filter(|body| is_of(item, &session.status.scene, &body.info)) {
        bodies.draw_at(
            body.id,
            Pose::new(body.pose.position + shift.offset, shift.turn * body.pose.rotation),
            &mut transforms,
        );
    }
}
