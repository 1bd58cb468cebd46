//! The widgets for values that fit on one line.

use bevy_egui::egui::{Color32, ComboBox, DragValue, Response, TextEdit, Ui};
use kerf_edit::{Edit, Step, write};
use kerf_scene::keys::{Key, Kind};
use toml::Value;

use super::{Form, Typing};

/// Names that a menu offers.
pub const MOST_CHOICES: usize = 200;

/// In points.
const GAP: f32 = 2.0;
const MENU_WIDTH: f32 = 20.0;

pub fn fits_a_line(kind: &Kind, value: &Value) -> bool {
    match (kind, value) {
        (Kind::List { item: Kind::Number { .. } | Kind::Whole { .. }, min, max }, Value::Array(items)) => {
            min == max && items.len() <= 3
        }
        (_, value) => !value.is_array() && !value.is_table(),
    }
}

impl Form<'_> {
    pub(super) fn field(&mut self, ui: &mut Ui, (key, kind): (&Key, &Kind), value: &Value, address: &[Step]) {
        ui.spacing_mut().item_spacing.x = GAP;
        let width = ui.available_width();
        let (Kind::List { item, .. }, Value::Array(items)) = (kind, value) else {
            return self.single(ui, (key, kind), value, address, width);
        };
        let each = ((width + GAP) / items.len() as f32 - GAP).floor();
        for (index, own) in items.iter().enumerate() {
            self.single(ui, (key, item), own, &Step::Index(index).after(address), each);
        }
    }

    fn single(&mut self, ui: &mut Ui, (key, kind): (&Key, &Kind), value: &Value, address: &[Step], width: f32) {
        let typing = self.typing.as_ref().filter(|typing| typing.address == address && typing.item.is_same(self.item));
        let mut shown = typing.map_or(value, |typing| &typing.value).clone();
        let response = match (kind, &mut shown) {
            (Kind::Bool, Value::Boolean(flag)) => ui.checkbox(flag, ""),
            (Kind::Choice(choices), _) => {
                return self.menu(ui, choices.iter().copied(), Some(value.as_str().unwrap_or("")), address, width);
            }
            (Kind::HexColor, Value::String(text)) => color(ui, text, address, width),
            (Kind::Name | Kind::Text, Value::String(text)) => {
                let names = match key.name {
                    "material" | "base" => self.materials.clone(),
                    "body" | "bodies" | "inside" | "follow" => self.bodies.clone(),
                    _ => Vec::new(),
                };
                let room = if names.is_empty() { width } else { width - MENU_WIDTH - GAP };
                let response = ui.add_sized([room, 18.0], TextEdit::singleline(text).id_salt(address));
                self.menu(ui, names.iter().map(String::as_str), None, address, MENU_WIDTH);
                response
            }
            (_, Value::Integer(_) | Value::Float(_)) => number(ui, (key, kind), &mut shown, width),
            _ => {
                // It is of the wrong type, and the error under the view says so.
                ui.weak(kerf_formats::excerpt(&write::inline(value)));
                return;
            }
        };
        if response.changed() {
            let typing = Typing { item: self.item.clone(), address: address.into(), value: shown, widget: response.id };
            if let Some(other) =
                self.typing.replace(typing).filter(|other| other.address != address || !other.item.is_same(self.item))
            {
                self.edits.push((other.item, Edit::Set(other.address, other.value)));
            }
        }
    }

    /// With no `chosen`, it is only its arrow.
    fn menu<'a>(
        &mut self,
        ui: &mut Ui,
        choices: impl ExactSizeIterator<Item = &'a str>,
        chosen: Option<&str>,
        address: &[Step],
        width: f32,
    ) {
        if choices.len() == 0 {
            return;
        }
        ui.spacing_mut().button_padding.x = if chosen.is_some() { 5.0 } else { 1.0 };
        ComboBox::from_id_salt(address).selected_text(chosen.unwrap_or("")).width(width).height(280.0).show_ui(
            ui,
            |ui| {
                ui.set_min_width(120.0);
                for choice in choices {
                    if ui.selectable_label(Some(choice) == chosen, choice).clicked() {
                        self.edit(Edit::Set(address.into(), choice.into()));
                    }
                }
            },
        );
    }
}

fn number(ui: &mut Ui, (key, kind): (&Key, &Kind), value: &mut Value, width: f32) -> Response {
    let mut number = value.as_float().unwrap_or(value.as_integer().unwrap_or(0) as f64);
    let (range, is_whole) = match *kind {
        Kind::Whole { min, max } => (min as f64..=max as f64, true),
        Kind::Number { min, max } => (min..=max, false),
        _ => (f64::MIN..=f64::MAX, false),
    };
    let is_angle = key.name.ends_with("_deg");
    let speed = if is_angle { 0.5 } else { (0.005 * number.abs()).max(if is_whole { 0.05 } else { 0.005 }) };
    let before = number;
    let drag = DragValue::new(&mut number)
        .range(range)
        .clamp_existing_to_range(false)
        .speed(speed)
        .custom_formatter(|number, _| short(number));
    let drag = drag.custom_parser(|text| {
        text.trim().trim_end_matches('°').replace(',', ".").parse().ok().filter(|typed: &f64| typed.is_finite())
    });
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.x) = (1.0, width);
    let mut response = ui.add_sized([width, 18.0], drag.suffix(if is_angle { "°" } else { "" }));
    // Leaving a field gives back what it showed, which must not round what the file has.
    if number == before || short(before).parse() == Ok(number) {
        response.flags.remove(bevy_egui::egui::response::Flags::CHANGED);
    } else {
        *value = if is_whole { Value::Integer(number.round() as i64) } else { write::exact(number) };
    }
    response
}

/// In about six characters.
fn short(number: f64) -> String {
    let rounded: f64 = format!("{number:.3e}").parse().unwrap_or(number);
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1.0 => ((rounded * 1e4).round() / 1e4).to_string(),
        1.0..1e4 => rounded.to_string(),
        1e4..1e6 => number.round().to_string(),
        _ => format!("{:e}", format!("{number:.1e}").parse().unwrap_or(number)),
    }
}

fn color(ui: &mut Ui, text: &mut String, address: &[Step], width: f32) -> Response {
    let [red, green, blue, _] = Color32::from_hex(text).unwrap_or_default().to_array();
    let mut channels = [red, green, blue];
    ui.spacing_mut().interact_size.x = 30.0;
    let picked = ui.color_edit_button_srgb(&mut channels);
    if picked.changed() {
        *text = format!("#{:02x}{:02x}{:02x}", channels[0], channels[1], channels[2]);
    }
    let typed = ui.add_sized([width - picked.rect.width() - GAP, 18.0], TextEdit::singleline(text).id_salt(address));
    if picked.changed() { picked } else { typed }
}
