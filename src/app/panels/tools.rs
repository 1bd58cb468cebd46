//! The left mouse button's tool, with the body that it makes or the force of its blow.

use bevy::color::{ColorToComponents, Srgba};
use bevy_egui::egui::{Button, ComboBox, RichText, Slider, Ui};
use kerf_fluid::Kind;
use kerf_scene::ToolKind;
use kerf_sim::Command;

use super::{Desk, theme, units};
use crate::app::input::{Blows, Form, Scope};
use crate::app::settings::Tool;

/// How many times smaller or larger than the scene's bodies a new one may be.
const SIZE_RANGE: f32 = 5.0;

/// The pieces that the hammer may be set to make.
const PIECES: std::ops::RangeInclusive<usize> = 2..=500;

/// Of the scene's typical body.
const WIDEST_KERF: f32 = 0.1;

/// The radius, as a share of the longest side of the fluid's box.
const WIDEST_LADLE: f32 = 0.25;

const MENU_WIDTH: f32 = 126.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let [grab, shoot, spawn, delete, others @ ..] = Tool::OF_SOLIDS.map(|tool| (tool, tool.label()));
    theme::segments(ui, &mut desk.settings.tool, [grab, shoot, spawn, delete]);
    let [hammer, blast, cutting @ ..] = others;
    theme::segments(ui, &mut desk.settings.tool, [hammer, blast, (Tool::Select, Tool::Select.label())]);
    theme::segments(ui, &mut desk.settings.tool, cutting);
    if let Some(fluid) = &desk.session.status.frame.fluid {
        let pour = if fluid.picture.kind == Kind::Smoke { "Puff" } else { Tool::Pour.label() };
        theme::segments(ui, &mut desk.settings.tool, [(Tool::Pour, pour), (Tool::Stir, Tool::Stir.label())]);
    }
    if desk.has_people() {
        theme::segments(ui, &mut desk.settings.tool, [(Tool::Direct, Tool::Direct.label())]);
    }
    ui.add_space(2.0);
    ui.spacing_mut().slider_width = MENU_WIDTH - 28.0;
    match desk.settings.tool {
        Tool::Hammer | Tool::Blast => blows(ui, desk),
        Tool::Slice => blade(ui, desk),
        Tool::Saw | Tool::Clamp => bench(ui, desk),
        Tool::Pour | Tool::Stir => ladle(ui, desk),
        Tool::Direct => selection(ui, desk),
        Tool::Select => {
            let picked = desk.hand.picked_in(&desk.session.status.frame).map(|body| body.info.name.as_str());
            ui.label(theme::note(picked.unwrap_or("Nothing is selected.")));
        }
        Tool::Grab | Tool::Shoot | Tool::Spawn | Tool::Delete => stock(ui, desk),
    }
}

fn blows(ui: &mut Ui, desk: &mut Desk) {
    let (blows, typical) = (&mut desk.stock.blows, Blows::suited_to(desk.session.extent.body_size).reach);
    let shown = if desk.settings.tool == Tool::Blast { blows.of_blast() } else { *blows };
    theme::row(ui, &format!("Reach {}", units::length(shown.reach)), |ui| {
        let slider = Slider::new(&mut blows.reach, typical / SIZE_RANGE..=typical * SIZE_RANGE);
        ui.add(slider.logarithmic(true).show_value(false)).on_hover_text("How far from the spot things break");
    });
    theme::row(ui, &units::counted(shown.pieces, "piece"), |ui| {
        let slider = Slider::new(&mut blows.pieces, PIECES);
        ui.add(slider.logarithmic(true).show_value(false)).on_hover_text("About how many shards a blow makes");
    });
}

fn blade(ui: &mut Ui, desk: &mut Desk) {
    let kerf = &mut desk.stock.kerf;
    theme::row(ui, &if *kerf > 0.0 { format!("Kerf {}", units::length(*kerf)) } else { "Knife".to_owned() }, |ui| {
        let slider = Slider::new(kerf, 0.0..=WIDEST_KERF * desk.session.extent.body_size);
        ui.add(slider.show_value(false)).on_hover_text("The width that the blade removes");
    });
}

fn ladle(ui: &mut Ui, desk: &mut Desk) {
    let (Some(fluid), radius) = (&desk.session.status.scene.fluid, &mut desk.stock.ladle_radius) else { return };
    let widest = (WIDEST_LADLE * fluid.bounds().size().max_element()).max(2.0 * fluid.cell);
    theme::row(ui, &format!("Radius {}", units::length(*radius)), |ui| {
        let slider = Slider::new(radius, fluid.cell..=widest);
        ui.add(slider.logarithmic(true).show_value(false)).on_hover_text("Of the ball that is filled or stirred");
    });
}

fn selection(ui: &mut Ui, desk: &mut Desk) {
    let Some(crowd) = &desk.session.status.frame.crowd else { return };
    theme::segments(
        ui,
        &mut desk.stock.scope,
        [(Scope::Person, "Person"), (Scope::Group, "Group"), (Scope::Crowd, "Crowd")],
    );
    let selected = desk.hand.selection.present(&crowd.figures).count();
    theme::row(ui, &format!("{} selected", units::grouped(selected as u64)), |ui| {
        if ui
            .add_enabled(selected > 0, Button::new("Carry on"))
            .on_hover_text("They go back to their crowd's plan")
            .clicked()
        {
            desk.session.command(vec![desk.hand.selection.release()], Default::default());
        }
    });
}

fn bench(ui: &mut Ui, desk: &mut Desk) {
    let saw = &mut desk.stock.saw;
    theme::row(ui, "Blade", |ui| {
        let menu = ComboBox::from_id_salt("blade").selected_text(units::words(saw.kind.name())).width(MENU_WIDTH);
        menu.show_ui(ui, |ui| {
            for kind in ToolKind::ALL.into_iter().filter(|kind| kind.blade().is_some()) {
                ui.selectable_value(&mut saw.kind, kind, units::words(kind.name()));
            }
        });
    });
    theme::row(ui, &format!("Turn {:.0}°", saw.degrees), |ui| {
        let slider = Slider::new(&mut saw.degrees, -90.0..=90.0).step_by(7.5);
        ui.add(slider.show_value(false)).on_hover_text("From square across the grain");
    });
    ui.horizontal(|ui| {
        for (label, hint, command) in [
            ("Fresh stock", "Put back, as new, whatever has been cut or broken", Command::FreshStock),
            ("Clear offcuts", "Sweep away the loose pieces", Command::ClearOffcuts),
        ] {
            if ui.button(label).on_hover_text(hint).clicked() {
                desk.session.command(vec![command], Default::default());
            }
        }
    });
}

fn stock(ui: &mut Ui, desk: &mut Desk) {
    let stock = &mut *desk.stock;
    let menu = |name: &str, chosen: String| {
        ComboBox::from_id_salt(name).selected_text(chosen).width(MENU_WIDTH).height(280.0).truncate()
    };

    theme::row(ui, "Shape", |ui| {
        menu("shape", stock.form.label().into()).show_ui(ui, |ui| {
            for form in Form::ALL {
                ui.selectable_value(&mut stock.form, form, form.label());
            }
        });
    });
    theme::row(ui, "Material", |ui| {
        menu("material", units::words(&stock.material.name)).show_ui(ui, |ui| {
            for material in &desk.session.status.scene.materials {
                let swatch = RichText::new("■").color(theme::color(Srgba::from_f32_array_no_alpha(material.color)));
                ui.selectable_value(&mut stock.material, material.clone(), (swatch, units::words(&material.name)))
                    .on_hover_text(format!("{} kg/m³", units::rounded(material.density.into())));
            }
        });
    });
    theme::row(ui, &format!("Size {}", units::length(stock.size)), |ui| {
        let typical = desk.session.extent.body_size;
        let slider = Slider::new(&mut stock.size, typical / SIZE_RANGE..=typical * SIZE_RANGE);
        ui.add(slider.logarithmic(true).show_value(false)).on_hover_text("The longest side of a new body");
    });
}
