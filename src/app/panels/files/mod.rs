//! The File menu, and what it and the keys ask for.

mod chooser;
mod questions;

use std::path::{Path, PathBuf};

use bevy::prelude::Resource;
use bevy_egui::egui::{Button, Context, DragValue, Event, Ui};
use kerf_scene::Camera;

use super::{Desk, theme};
use crate::app::exports::Order;
use crate::app::filming::Film;
use crate::app::library::file_name;
use crate::app::session::{Intent, Question};
use crate::export::Reel;
pub use chooser::Chooser;

/// Something that a menu, a button or a key asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    New,
    Open,
    Save,
    SaveAs,
    Export(Export),
    Quit,
    Edit,
    Undo,
    Redo,
    Duplicate,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    State,
    Recording,
    Bake,
    Sequence,
    Paths,
    Metrics,
    Frames,
    Meshes,
    PieceAsStl,
    PieceAsGlb,
}

/// They wait until a field that is being typed in has been left, so that its value counts.
#[derive(Resource, Default)]
pub struct Wishes(pub Vec<Wish>);

pub fn menu(ui: &mut Ui, desk: &mut Desk) {
    let (session, mut opened) = (&desk.session, None);
    let (has_file, is_idle) = (session.document.draft.main_file().is_some(), session.job.is_none());
    let (is_live, can_redo) =
        (!session.status.is_playback && is_idle, session.document.draft.next_undo_and_redo()[1].is_some());
    let wishes = &mut desk.wishes.0;
    let mut line = |ui: &mut Ui, label: &str, keys: &str, is_possible: bool, wish: Wish| {
        wishes.extend(ui.add_enabled(is_possible, Button::new(label).shortcut_text(keys)).clicked().then_some(wish));
    };
    ui.spacing_mut().interact_size.y = 20.0;
    line(ui, "New…", "Ctrl+N", true, Wish::New);
    line(ui, "Open…", "Ctrl+O", true, Wish::Open);
    ui.add_enabled_ui(!session.recent.files.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for file in &session.recent.files {
                opened = opened.take().or(ui
                    .button(file_name(file))
                    .on_hover_text(file.display().to_string())
                    .clicked()
                    .then(|| file.clone()));
            }
        })
    });
    ui.separator();
    line(ui, "Save", "Ctrl+S", has_file, Wish::Save);
    line(ui, "Save as…", "Ctrl+Shift+S", has_file, Wish::SaveAs);
    line(ui, "Save state as a scene…", "", is_live, Wish::Export(Export::State));
    line(ui, "Save the run as a recording…", "", is_live, Wish::Export(Export::Recording));
    ui.menu_button("Export", |ui| {
        let (frame, has_piece) = (&session.status.frame, desk.hand.picked_in(&session.status.frame).is_some());
        let mut line = |ui: &mut Ui, label, format, is_possible, export| {
            line(ui, label, format, is_possible && is_idle, Wish::Export(export))
        };
        ui.set_max_width(280.0);
        ui.label(theme::note("The run up to now"));
        line(ui, "Bodies as an animation…", "GLB", true, Export::Bake);
        line(
            ui,
            "Cloth and fluid as a sequence…",
            "OBJ, VDB",
            frame.fluid.is_some() || !frame.cloths.is_empty(),
            Export::Sequence,
        );
        line(ui, "People's paths…", "CSV", frame.crowd.is_some(), Export::Paths);
        line(ui, "Metrics…", "CSV", true, Export::Metrics);
        line(ui, "Frames of this view…", "PNG", true, Export::Frames);
        theme::row(ui, "Steps apart", |ui| {
            drop(ui.add(DragValue::new(&mut desk.chooser.every).range(1..=1000).speed(0.05)))
        })
        .on_hover_text("For a sequence, paths and frames");
        ui.separator();
        ui.label(theme::note("As it is now"));
        line(ui, "Everything as meshes…", "OBJ", true, Export::Meshes);
        line(ui, "The selected piece…", "STL", has_piece, Export::PieceAsStl);
        line(ui, "The selected piece…", "GLB", has_piece, Export::PieceAsGlb);
    });
    ui.separator();
    line(ui, "Undo", "Ctrl+Z", session.next_undo().is_some(), Wish::Undo);
    line(ui, "Redo edit", "Ctrl+Y", can_redo, Wish::Redo);
    ui.separator();
    line(ui, "Quit", "Ctrl+Q", true, Wish::Quit);
    opened.into_iter().for_each(|file: PathBuf| desk.session.open_file(&file));
}

/// Grants the wishes, and shows whatever dialog is open. Gives whether one is.
pub fn attend(context: &Context, desk: &mut Desk) -> bool {
    let is_asking = desk.chooser.is_open() || desk.session.question.is_some();
    if is_asking {
        desk.wishes.0.retain(|wish| *wish == Wish::Quit);
    }
    if desk.typing.is_some() && !desk.wishes.0.is_empty() {
        context.memory_mut(|memory| memory.stop_text_input());
    } else if !desk.wishes.0.is_empty() {
        // If Ctrl is pressed and let go within a frame, its letter arrives as text too, and a dialog would take it.
        context.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Text(_))));
        std::mem::take(&mut desk.wishes.0).into_iter().for_each(|wish| grant(wish, desk));
    }
    if let Some(Question::Where(then)) =
        desk.session.question.take_if(|question| matches!(question, Question::Where(_)))
    {
        choose_file(Wish::SaveAs, then, desk);
    }
    questions::show(context, &mut desk.session);
    if let Some((wish, then, path)) = desk.chooser.show(context) {
        use_file(wish, then, &path, desk);
    }
    is_asking || desk.chooser.is_open() || desk.session.question.is_some()
}

fn grant(wish: Wish, desk: &mut Desk) {
    let session = &mut *desk.session;
    match wish {
        Wish::SaveAs if session.document.draft.main_file().is_none() => session.save(None),
        Wish::New | Wish::Open | Wish::SaveAs | Wish::Export(_) => choose_file(wish, None, desk),
        Wish::Save => session.save(None),
        Wish::Quit => session.attempt(Intent::Quit),
        Wish::Edit => {
            desk.hand.release_all();
            desk.editor.switch(session);
        }
        Wish::Undo => {
            desk.hand.release_all();
            desk.editor.cancel();
            session.undo();
        }
        Wish::Redo => session.redo(),
        Wish::Duplicate if desk.editor.is_on => desk.editor.duplicate(session),
        Wish::Delete if desk.editor.is_on => desk.editor.delete(session),
        Wish::Duplicate | Wish::Delete => {}
    }
}

/// What is exported is what is on the screen, so the scene waits for the choice.
fn choose_file(wish: Wish, then: Option<Intent>, desk: &mut Desk) {
    if matches!(wish, Wish::Export(_)) {
        desk.session.set_paused(true);
    }
    let library = &desk.session.library;
    let piece = desk.hand.picked_in(&desk.session.status.frame).map(|body| body.info.name.as_str());
    let included: Vec<String> = desk.session.document.edited_includes().iter().map(|file| file_name(file)).collect();
    let aside = match wish == Wish::SaveAs && !included.is_empty() {
        true => format!(", and {} in place", included.join(", ")),
        false => String::new(),
    };
    desk.chooser.open(wish, then, &library.entries[library.current].argument, piece, &aside);
}

fn use_file(wish: Wish, then: Option<Intent>, path: &Path, desk: &mut Desk) {
    let (session, every, file) = (&mut *desk.session, desk.chooser.every, path.to_owned());
    let order = match wish {
        Wish::New => {
            return crate::starter::write(path)
                .map(|()| session.open_file(path))
                .unwrap_or_else(|error| session.fail("The scene could not be made", error));
        }
        Wish::SaveAs => return session.save_as(path, then),
        Wish::Export(Export::Frames) => {
            return Film::of_the_past(file, every, session)
                .map(|film| desk.filming.0 = Some(film))
                .unwrap_or_else(|error| session.fail("The export failed", error));
        }
        Wish::Export(Export::State) => {
            Order::State(file, Camera { position: desk.orbit.eye(), look_at: desk.orbit.focus })
        }
        Wish::Export(Export::Recording) => Order::Recording(file),
        Wish::Export(Export::Bake) => Order::Reel(Reel::Bake(file)),
        Wish::Export(Export::Sequence) => Order::Reel(Reel::Sequence(file, every)),
        Wish::Export(Export::Paths) => Order::Reel(Reel::Paths(file, every)),
        Wish::Export(Export::Metrics) => Order::Reel(Reel::Metrics(file)),
        Wish::Export(Export::Meshes) => Order::Meshes(file, session.status.frame.clone()),
        Wish::Export(Export::PieceAsStl | Export::PieceAsGlb) => match desk.hand.picked_in(&session.status.frame) {
            Some(body) => Order::Piece(file, body.info.clone()),
            None => return session.fail("The export failed", "the selected piece is gone"),
        },
        _ => return session.open_file(path),
    };
    session.export(order);
}
