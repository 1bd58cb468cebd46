//! The keys of the selected thing. The rows come from the description of the scene file, so every key has one.

mod fields;

use bevy_egui::egui::{Align, Button, ComboBox, Context, Id, Label, Layout, RichText, Ui};
use kerf_edit::{Address, Change, Edit, Item, Step, sample, sample_for};
use kerf_scene::keys::{Fallback, Key, Kind, Table};
use toml::Value;

use super::{Desk, theme, units};
use crate::app::library::file_name;

/// Items of a list that get rows. A hull may have thousands of points.
const MOST_ITEMS: usize = 32;

/// In points.
const LABEL_WIDTH: f32 = 78.0;
const CROSS_WIDTH: f32 = 16.0;

/// A value that is still being typed or dragged. It becomes one edit when that is over.
pub struct Typing {
    item: Item,
    address: Address,
    value: Value,
    widget: Id,
}

/// One pass over a thing's keys.
struct Form<'a> {
    item: &'a Item,
    typing: &'a mut Option<Typing>,
    /// With their addresses in the thing.
    edits: Vec<(Item, Edit)>,
    /// What a key that names one may choose from.
    materials: Vec<String>,
    bodies: Vec<String>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let session = &*desk.session;
    let draft = &session.document.draft;
    let Some((item, table)) = desk.editor.selected(session).and_then(|item| Some((item, draft.table_of(item)?))) else {
        ui.label(theme::note("Click something in the view or in the outline."));
        return;
    };
    ui.add(Label::new(RichText::new(&item.label).color(theme::BRIGHT).size(15.0)).truncate());
    ui.label(theme::note(format!("{} in {}", item.thing.noun, file_name(&item.file))));
    ui.add_space(4.0);
    let materials = session.status.scene.materials.iter().map(|material| material.name.clone()).collect();
    let bodies = draft.names_of("body").into_iter().take(fields::MOST_CHOICES).map(str::to_owned).collect();
    let mut form = Form { item, typing: &mut desk.typing, edits: Vec::new(), materials, bodies };
    ui.push_id((&item.file, &item.address), |ui| form.table(ui, item.thing.table(), table, &[]));
    // What is being typed comes first, while its address is still right.
    let typed =
        form.typing.take_if(|_| !form.edits.is_empty()).map(|own| (own.item, Edit::Set(own.address, own.value)));
    let changes = typed.into_iter().chain(form.edits).map(|(item, edit)| draft.editing(&item, edit));
    let change = changes.reduce(|all, next| Change { edits: [all.edits, next.edits].concat(), ..all });
    if let Some(change) = change {
        desk.session.edit(&change);
    }
}

/// Also when its row is no longer shown.
pub fn commit_when_done(context: &Context, desk: &mut Desk) {
    let is_done = |typing: &mut Typing| {
        !context.input(|input| input.pointer.any_down()) && !context.memory(|memory| memory.has_focus(typing.widget))
    };
    if let Some(Typing { item, address, value, .. }) = desk.typing.take_if(is_done) {
        let change = desk.session.document.draft.editing(&item, Edit::Set(address, value));
        desk.session.edit(&change);
    }
}

impl Form<'_> {
    fn edit(&mut self, edit: Edit) {
        self.edits.push((self.item.clone(), edit));
    }

    fn table(&mut self, ui: &mut Ui, table: &Table, values: &toml::Table, address: &[Step]) {
        // A fluid's fills are things of their own.
        let own =
            || table.keys.iter().filter(|key| !(address.is_empty() && ["fill", "source", "drain"].contains(&key.name)));
        for (key, value) in own().filter_map(|key| Some((key, values.get(key.name)?))) {
            let is_choice = table.one_of.contains(&key.name);
            let is_removable = !is_choice && !matches!(key.fallback, Fallback::Required);
            let title = |form: &mut Self, ui: &mut Ui| {
                if is_choice { form.choice(ui, table, key, address) } else { label(ui, key) }
            };
            self.row(ui, title, (key, &key.kind), value, (&Step::from(key.name).after(address), is_removable));
        }
        let has_chosen = table.one_of.iter().any(|name| values.contains_key(*name));
        let is_settled = |key: &&Key| values.contains_key(key.name) || has_chosen && table.one_of.contains(&key.name);
        let mut absent = own().filter(|key| !is_settled(key)).peekable();
        if absent.peek().is_some() {
            ComboBox::from_id_salt(address).selected_text(theme::note("Add a key")).height(300.0).show_ui(ui, |ui| {
                for key in absent {
                    if ui.selectable_label(false, words(key.name)).on_hover_text(key.meaning).clicked() {
                        self.edit(Edit::Set(Step::from(key.name).after(address), sample_for(key)));
                    }
                }
            });
        }
    }

    /// The name of a key of which a table has only one, as a menu of the others.
    fn choice(&mut self, ui: &mut Ui, table: &Table, chosen: &Key, address: &[Step]) {
        ComboBox::from_id_salt((address, "choice")).selected_text(words(chosen.name)).show_ui(ui, |ui| {
            for key in table.keys.iter().filter(|key| table.one_of.contains(&key.name)) {
                if ui.selectable_label(key.name == chosen.name, words(key.name)).on_hover_text(key.meaning).clicked()
                    && key.name != chosen.name
                {
                    self.edit(Edit::Set(Step::from(key.name).after(address), sample_for(key)));
                    self.edit(Edit::Remove(Step::from(chosen.name).after(address)));
                }
            }
        });
    }

    /// A value on the line of its title, or on lines of its own under that.
    fn row(
        &mut self,
        ui: &mut Ui,
        title: impl FnOnce(&mut Self, &mut Ui),
        (key, kind): (&Key, &Kind),
        value: &Value,
        (address, is_removable): (&[Step], bool),
    ) {
        let kind = match kind {
            Kind::Either(_, list) if value.is_array() => list,
            Kind::Either(single, _) => single,
            _ => kind,
        };
        let is_short = fields::fits_a_line(kind, value);
        ui.horizontal(|ui| {
            title(self, ui);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let cross = ui.add_visible(
                    is_removable,
                    Button::new(theme::note("✖")).frame(false).min_size([CROSS_WIDTH - 4.0, 0.0].into()),
                );
                if cross.on_hover_text("Take it out of the file").clicked() {
                    self.edit(Edit::Remove(address.into()));
                }
                if is_short {
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        self.field(ui, (key, kind), value, address)
                    });
                }
            });
        });
        if !is_short {
            ui.spacing_mut().indent = 8.0;
            ui.indent(address, |ui| self.parts(ui, (key, kind), value, address));
        }
    }

    fn parts(&mut self, ui: &mut Ui, (key, kind): (&Key, &Kind), value: &Value, address: &[Step]) {
        match (*kind, value) {
            (Kind::Table(table), Value::Table(values)) => self.table(ui, table, values, address),
            (Kind::List { item, min, max }, Value::Array(items)) => {
                for (index, own) in items.iter().enumerate().take(MOST_ITEMS) {
                    let number = |_: &mut Self, ui: &mut Ui| drop(ui.label(theme::note(format!("{}.", index + 1))));
                    self.row(ui, number, (key, item), own, (&Step::Index(index).after(address), items.len() > min));
                }
                if items.len() > MOST_ITEMS {
                    ui.label(theme::note(format!("and {} more, in the file", items.len() - MOST_ITEMS)));
                } else if items.len() < max && ui.small_button("Add one").clicked() {
                    self.edit(items.len().checked_sub(1).map_or(Edit::Push(address.into(), sample(item)), |last| {
                        Edit::Copy(Step::Index(last).after(address))
                    }));
                }
            }
            _ => drop(ui.label(theme::note(kerf_formats::excerpt(&kerf_edit::write::inline(value))))),
        }
    }
}

fn label(ui: &mut Ui, key: &Key) {
    ui.allocate_ui_with_layout([LABEL_WIDTH, 18.0].into(), Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(Label::new(words(key.name)).truncate().show_tooltip_when_elided(false)).on_hover_text(format!(
            "{}: {}",
            key.name,
            key.meaning.replace('`', "")
        ));
    });
}

fn words(key: &str) -> String {
    units::words(key.strip_suffix("_deg").unwrap_or(key))
}
