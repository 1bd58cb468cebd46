//! How the scene is drawn: overlays with their legends, and quality.

use std::collections::BTreeSet;

use bevy::color::Srgba;
use bevy_egui::egui::{Slider, Ui};

use super::{Desk, theme, units};
use crate::app::Quality;
use crate::app::settings::Overlay;
use crate::app::view::{
    Activity, BINORMAL_CONE, BODY_BOX, CLOTH_BOX, CUT_BOX, HULL_ROLES, NORMAL_CONE, PRESSING, SEPARATE, UNCOLORED,
    solver_color,
};

/// The solver colours that the legend has room for.
const MOST_SWATCHES: usize = 10;

pub fn overlays(ui: &mut Ui, desk: &mut Desk) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let of_cloth = if desk.has_cloth() { &Overlay::OF_CLOTH[..] } else { &[] };
    for &overlay in Overlay::OF_BODIES.iter().chain(of_cloth) {
        let mut shown = desk.settings.shows(overlay);
        if ui.checkbox(&mut shown, overlay.label()).on_hover_text(overlay.hint()).changed() {
            desk.settings.toggle(overlay);
        }
        if shown {
            legend(ui, overlay, desk);
        }
    }
    if desk.has_cloth() && [Overlay::Hierarchy, Overlay::Cones].into_iter().any(|overlay| desk.settings.shows(overlay))
    {
        level(ui, desk);
    }
    if desk.coverage.partial {
        ui.label(theme::note("Too many lines: only the nearest are drawn."));
    }
}

fn level(ui: &mut Ui, desk: &mut Desk) {
    let nodes = desk.session.status.frame.detection.iter().flat_map(|detection| &detection.nodes);
    let (deepest, level) = (nodes.map(|node| node.level).max().unwrap_or(0), &mut desk.settings.level);
    theme::row(ui, &format!("Level {level}"), |ui| {
        ui.add(Slider::new(level, 0..=deepest.max(*level)).show_value(false));
    });
}

fn legend(ui: &mut Ui, overlay: Overlay, desk: &Desk) {
    let frame = &desk.session.status.frame;
    let by_color = desk.settings.shows(Overlay::SolverColors);
    let keys: Vec<(Vec<Srgba>, &str)> = match overlay {
        Overlay::Contacts | Overlay::SolverColors if frame.contacts.is_empty() => {
            vec![(vec![], "No awake body touches another.")]
        }
        Overlay::Contacts if !by_color => vec![(vec![PRESSING], "Pressing"), (vec![SEPARATE], "Close")],
        Overlay::SolverColors => {
            let mut used: BTreeSet<Option<u8>> = frame.contacts.iter().map(|contact| contact.color).collect();
            let uncolored = used.remove(&None);
            let colors = used.into_iter().flatten().take(MOST_SWATCHES).map(solver_color).collect();
            [(colors, "In lanes")].into_iter().chain(uncolored.then(|| (vec![UNCOLORED], "One by one"))).collect()
        }
        Overlay::Cuts if frame.cuts.is_empty() => vec![(vec![], "No blade is in a body.")],
        Overlay::Cuts => {
            let hulls = HULL_ROLES.map(|(_, color, label)| (vec![color], label));
            hulls.into_iter().chain([(vec![CUT_BOX], "Cut's box")]).collect()
        }
        Overlay::Sleep => {
            let set_aside = frame.bodies.iter().any(|body| body.set_aside);
            let shown = Activity::ALL.into_iter().filter(|&activity| set_aside || activity != Activity::SetAside);
            shown.map(|activity| (vec![activity.color()], activity.label())).collect()
        }
        Overlay::Hierarchy => vec![(vec![CLOTH_BOX], "Cloth"), (vec![BODY_BOX], "Bodies")],
        Overlay::Cones => vec![(vec![NORMAL_CONE], "Normals"), (vec![BINORMAL_CONE], "Binormals")],
        Overlay::Contacts | Overlay::Hulls | Overlay::Bounds | Overlay::Culled | Overlay::Restructured => return,
    };
    for line in keys.chunks(if overlay == Overlay::SolverColors { 1 } else { 2 }) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.add_space(19.0);
            for (colors, meaning) in line {
                colors.iter().for_each(|&color| theme::swatch(ui, theme::color(color)));
                ui.label(theme::note(*meaning));
                ui.add_space(6.0);
            }
        });
    }
}

pub fn view(ui: &mut Ui, desk: &mut Desk) {
    theme::segments(ui, &mut desk.settings.quality, [(Quality::Low, "Low quality"), (Quality::High, "High quality")]);
    let session = &desk.session;
    ui.horizontal(|ui| {
        if ui.button("Reset camera").on_hover_text("Go back to the first view (F)").clicked() {
            desk.orbit.go_home(session.status.scene.camera.as_ref(), &session.extent);
        }
        ui.label(theme::note(format!("Floor grid {}", units::length(session.extent.grid_cell()))));
    });
}
