//! The left mouse button's tool, and the body that the shoot and spawn tools make.

use bevy::color::{ColorToComponents, Srgba};
use bevy_egui::egui::{ComboBox, RichText, Slider, Ui};

use super::{Desk, theme, units};
use crate::app::input::Form;
use crate::app::settings::Tool;

/// How many times smaller or larger than the scene's bodies a new one may be.
const SIZE_RANGE: f32 = 5.0;

const MENU_WIDTH: f32 = 126.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    theme::segments(ui, &mut desk.settings.tool, Tool::ALL.map(|tool| (tool, tool.label())));
    ui.add_space(2.0);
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
        ui.spacing_mut().slider_width = MENU_WIDTH - 16.0;
        let slider = Slider::new(&mut stock.size, typical / SIZE_RANGE..=typical * SIZE_RANGE);
        ui.add(slider.logarithmic(true).show_value(false)).on_hover_text("The longest side of a new body");
    });
}
