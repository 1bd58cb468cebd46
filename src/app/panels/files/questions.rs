//! The questions that come before edits are lost or a changed file is written over.

use bevy_egui::egui::{Context, Frame, Key, Modal, Modifiers, RichText, Ui};

use crate::app::library::file_name;
use crate::app::panels::theme;
use crate::app::session::{Question, Session};

pub fn show(context: &Context, session: &mut Session) {
    let Some(question) = session.question.take() else { return };
    let names = |files: Vec<&std::path::Path>| files.into_iter().map(file_name).collect::<Vec<_>>().join(", ");
    let (heading, text, answers): (_, _, &[&str]) = match &question {
        Question::Conflict(files, _) => {
            let text =
                format!("{} changed on disk after your edits began.", names(files.iter().map(AsRef::as_ref).collect()));
            ("Which version do you want?", text, &["Keep both", "Overwrite with mine", "Drop my edits"])
        }
        _ => {
            let unsaved = session.document.draft.unsaved();
            (
                "Save your edits?",
                format!("They are to {}.", names(unsaved.iter().map(|(path, _)| path.as_path()).collect())),
                &["Save", "Don't save"],
            )
        }
    };
    let frame = Frame::popup(&context.global_style()).inner_margin(18);
    let modal = Modal::new("question".into()).frame(frame).show(context, |ui| {
        ui.set_width(400.0);
        ui.label(RichText::new(heading).size(17.0).color(theme::BRIGHT));
        ui.label(text);
        ui.add_space(10.0);
        ui.horizontal(|ui| answer(ui, answers)).inner
    });
    match (modal.inner, question) {
        (Some(0), Question::Unsaved(intent)) => session.save(Some(intent)),
        (Some(1), Question::Unsaved(intent)) => session.go_ahead(Some(intent)),
        (Some(0), Question::Conflict(files, then)) => session.keep_both(&files, then),
        (Some(1), Question::Conflict(_, then)) => session.overwrite(then),
        (Some(2), Question::Conflict(files, then)) => session.revert(&files, then),
        (Some(_), _) => {}
        (None, question) => session.question = (!modal.should_close()).then_some(question),
    }
}

/// The place of the one that was clicked, with Cancel last. Enter gives the first, which loses nothing.
fn answer(ui: &mut Ui, answers: &[&str]) -> Option<usize> {
    let clicks: Vec<bool> = answers.iter().chain(&["Cancel"]).map(|&label| ui.button(label).clicked()).collect();
    clicks
        .iter()
        .position(|&clicked| clicked)
        .or(ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter)).then_some(0))
}
