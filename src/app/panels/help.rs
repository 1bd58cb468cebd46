//! The overlay that lists the controls.

use bevy_egui::egui::{self, Align, Context, Frame, Grid, Layout, Modal, RichText, ScrollArea, Ui};

use super::theme;

/// A heading, and under it what to press and what that does.
type Topic = (&'static str, &'static [(&'static str, &'static str)]);

const BODIES: Topic = (
    "Bodies",
    &[
        ("Drag a body or cloth", "Move it; let go on the move to throw"),
        ("Scroll while holding", "Push it away or pull it closer"),
        ("T", "Shoot a body at the pointer"),
        ("B", "Spawn a body at the pointer"),
        ("X or Delete", "Delete the body under the pointer"),
        ("C", "Crack it with the hammer"),
        ("G", "Set off a blast at the pointer"),
        ("1 to 9", "Choose the left button's tool"),
        ("8, then press", "Saw: stroke along the blade"),
        ("9, then click", "Clamp a body, or release it"),
        ("K, then click", "Select a piece to export"),
    ],
);

const FLUID: Topic = (
    "Water and smoke",
    &[("0, then hold", "Pour water, or puff smoke"), ("V, then drag", "Stir"), ("F8", "Show a slice of the velocity")],
);

const PEOPLE: Topic = (
    "People",
    &[
        ("N, then click", "Select, or send the selection there"),
        ("F9, F10", "Show density and flow, or levels"),
        ("L", "Open or close the motion lab"),
    ],
);

const CAMERA: Topic = (
    "Camera",
    &[
        ("Right-drag", "Orbit; or drag the background"),
        ("Middle-drag", "Pan; or drag with Shift"),
        ("Scroll", "Zoom"),
        ("W A S D, Q E", "Fly, sink and rise; Shift is faster"),
        ("Arrow keys", "Look round; or right-drag in flight"),
        ("F", "Go back to the first view"),
    ],
);

const TIME: Topic = (
    "Time",
    &[
        ("Space", "Pause or play"),
        ("Full stop, comma", "One step on, or back"),
        ("Ctrl+Z", "Undo a cut, a blow or an edit"),
        ("− and +", "Slower and faster"),
        ("R", "Reset the scene"),
    ],
);

const EDITING: Topic = (
    "Editing",
    &[
        ("Ctrl+E", "Edit the scene, or stop"),
        ("Ctrl+D, Delete", "Duplicate or delete the selection"),
        ("Ctrl+S, Ctrl+Y", "Save; redo an edit"),
        ("Ctrl+O, Ctrl+N", "Open a file; start a new one"),
    ],
);

const WINDOW: Topic = (
    "Window",
    &[
        ("F2 to F7", "Switch an overlay on or off"),
        ("Drop a file", "Open a scene, mesh or recording"),
        ("P", "Hide or show the panels"),
        ("M", "Mute the sound, or restore it"),
        ("H or F1", "Show or close this help"),
        ("Ctrl+Q", "Quit"),
    ],
);

/// Shows the help, and gives whether it stays open.
pub fn show(context: &Context) -> bool {
    let room = context.content_rect().size() - egui::vec2(60.0, 110.0);
    let modal =
        Modal::new("help".into()).frame(Frame::popup(&context.global_style()).inner_margin(18)).show(context, |ui| {
            ui.set_width(room.x.clamp(100.0, 690.0));
            // A modal is otherwise no taller than egui's default area.
            ui.set_max_height(room.y);
            let heading = ui.horizontal(|ui| {
                ui.label(RichText::new("Controls").size(18.0).color(theme::BRIGHT));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Close").clicked()).inner
            });
            ScrollArea::both().max_height(room.y).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| column(ui, &[BODIES, PEOPLE, TIME]));
                    ui.add_space(18.0);
                    ui.vertical(|ui| column(ui, &[CAMERA, FLUID, EDITING, WINDOW]));
                });
            });
            heading.inner
        });
    !modal.inner && !modal.backdrop_response.clicked()
}

fn column(ui: &mut Ui, topics: &[Topic]) {
    Grid::new(topics[0].0).spacing([14.0, 3.0]).show(ui, |ui| {
        for &(heading, controls) in topics {
            ui.end_row();
            ui.label(theme::title(heading));
            ui.end_row();
            for (input, effect) in controls {
                ui.colored_label(theme::BRIGHT, *input);
                ui.weak(*effect);
                ui.end_row();
            }
        }
    });
}
