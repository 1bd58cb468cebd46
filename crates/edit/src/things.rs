//! Adding, copying, renaming and deleting things.

use glam::Vec3;
use kerf_scene::keys::{Kind, Thing};
use toml::{Table, Value};

use crate::address::{Address, Edit, Step, get};
use crate::draft::{Change, Draft};
use crate::outline::Item;
use crate::placing::{marks_of, moves};

impl Draft {
    /// Whether the scene can take another of a kind.
    pub fn can_add(&self, thing: &Thing) -> bool {
        let has = |key: &str| self.items().iter().any(|item| item.is(key));
        self.main_file().is_some()
            && match thing.path {
                ["fluid", _] | ["probe"] => has("fluid"),
                ["joint" | "fracture"] => {
                    self.items().iter().any(|item| item.is("body") && self.name_of(item).is_some())
                }
                [key] if matches!(thing.kind(), Kind::Table(_)) => !has(key),
                _ => true,
            }
    }

    /// Adds a kind's example to the main file, standing on `spot`, or in the middle of the fluid if it belongs there. A
    /// joint or a fracture is of `body`. Gives the item that it will be.
    pub fn adding(&self, thing: &'static Thing, spot: Vec3, body: Option<&Item>) -> Option<(Change, Item)> {
        let (file, path): (_, Address) = (self.main_file()?.0, thing.path.iter().map(|&key| key.into()).collect());
        let (example, is_list) = (thing.example.parse::<Table>().ok()?, matches!(thing.kind(), Kind::List { .. }));
        let (step, mut table) = match (thing.kind(), get(&example, &path)?) {
            (Kind::Named(_), named) => named
                .as_table()?
                .iter()
                .next()
                .map(|(name, own)| (Some(self.free_name(thing, name).as_str().into()), own.clone()))?,
            (_, Value::Array(list)) => (Some(Step::Index(self.length_of(file, &path))), list.first()?.clone()),
            (_, table) => (None, table.clone()),
        };
        let item = Item {
            thing,
            file: file.into(),
            address: path.iter().cloned().chain(step).collect(),
            ordinal: 0,
            label: String::new(),
        };

        let named_bodies = self.items().iter().rev().filter(|own| own.is("body") && self.name_of(own).is_some());
        let is_dynamic = |own: &&Item| {
            self.table_of(own)
                .is_some_and(|own| own.get("motion").is_none_or(|motion| motion.as_str() == Some("dynamic")))
        };
        let body = body
            .filter(|own| own.is("body") && self.name_of(own).is_some())
            .or(named_bodies.clone().find(is_dynamic))
            .or(named_bodies.clone().next());
        let middle_of = |own: Option<&Item>| self.marks(own?).pivot;
        let offset = marks_of(&item, &table).pivot.and_then(|pivot| match thing.path {
            ["fluid", _] | ["probe"] => Some(
                middle_of(self.items().iter().rfind(|own| own.is("fluid") && self.marks(own).pivot.is_some()))? - pivot,
            ),
            ["joint"] => Some(middle_of(body)? + 0.5 * Vec3::Y - pivot),
            ["camera"] => Some(spot),
            _ => Some(spot - pivot.with_y(0.0)),
        });
        let mut values = offset.map(|offset| moves(&item, &table, offset)).unwrap_or_default();
        values.extend(
            table
                .get("name")
                .and_then(Value::as_str)
                .map(|name| (vec!["name".into()], self.free_name(thing, name).into())),
        );
        if let Some(body) = body {
            let is_repeated = self.table_of(body)?.contains_key("repeat");
            let name = self.name_of(body)?;
            values.extend(item.is("fracture").then(|| (vec!["body".into()], name.into())));
            let one = if is_repeated { format!("{name}-0") } else { name.to_owned() };
            values.extend(item.is("joint").then(|| (vec!["bodies".into()], Value::from(vec![one]))));
        }
        values.into_iter().try_for_each(|(address, value)| Edit::Set(address, value).apply(&mut table))?;
        let edit = if is_list { Edit::Push(path, table) } else { Edit::Set(item.address.clone(), table) };
        Some((Change { name: "add", edits: vec![(file.into(), edit)] }, item))
    }

    /// Copies an item beside itself, with a name of its own. Gives the item that the copy will be. There is only one
    /// world, camera or fluid.
    pub fn duplicating(&self, item: &Item, offset: Vec3) -> Option<(Change, Item)> {
        let (table, (last, list)) = (Value::from(self.table_of(item)?.clone()), item.address.split_last()?);
        let name = self.name_of(item).map(|name| self.free_name(item.thing, name));
        let (step, first) = match (last, item.thing.kind()) {
            (Step::Index(_), _) => (Step::Index(self.length_of(&item.file, list)), Edit::Copy(item.address.clone())),
            (_, Kind::Named(_)) => {
                let step = Step::Key(name.clone()?);
                (step.clone(), Edit::Set(step.after(list), table.clone()))
            }
            _ => return None,
        };
        let copy = Item { address: step.after(list), ..item.clone() };
        let mut values = moves(item, &table, offset);
        values.extend(name.filter(|_| !item.is("material")).map(|name| (vec!["name".into()], name.into())));
        let mut change = copy.change("duplicate", values);
        change.edits.insert(0, (item.file.clone(), first));
        Some((change, copy))
    }

    /// Deletes an item, and the joints, events, ties and fills that name it. A fluid takes its probes along.
    pub fn deleting(&self, item: &Item) -> Change {
        let mut places = self.dependants(item);
        let of_fluid = |own: &&Item| item.is("fluid") && (own.is("fluid") || own.is("probe"));
        places.extend(
            self.items().iter().filter(of_fluid).chain([item]).map(|own| (own.file.clone(), own.address.clone())),
        );
        // From the end, so that each leaves the places of the rest as they were.
        places.sort_by(|a, b| b.cmp(a));
        places.dedup();
        Change {
            name: "delete",
            edits: places.into_iter().map(|(file, address)| (file, Edit::Remove(address))).collect(),
        }
    }

    /// An edit whose address is in an item. A new name is passed on to whatever has the old one.
    pub fn editing(&self, item: &Item, edit: Edit) -> Change {
        let within = |address: Address| [&item.address[..], &address].concat();
        let mut edits = match &edit {
            Edit::Set(address, Value::String(name)) if address[..] == ["name".into()] => self.redirections(item, name),
            _ => Vec::new(),
        };
        edits.push((
            item.file.clone(),
            match edit {
                Edit::Set(address, value) => Edit::Set(within(address), value),
                Edit::Remove(address) => Edit::Remove(within(address)),
                Edit::Push(address, value) => Edit::Push(within(address), value),
                Edit::Copy(address) => Edit::Copy(within(address)),
            },
        ));
        Change { name: "edit", edits }
    }

    /// The names of the things of one kind, such as `body`.
    pub fn names_of(&self, key: &str) -> Vec<&str> {
        self.items().iter().filter(|item| item.is(key)).filter_map(|item| self.name_of(item)).collect()
    }

    fn length_of(&self, file: &std::path::Path, list: &[Step]) -> usize {
        self.values(file).and_then(|values| get(values, list)?.as_array()).map_or(0, Vec::len)
    }

    /// A number follows a space, since one after a hyphen picks a copy.
    fn free_name(&self, thing: &Thing, wanted: &str) -> String {
        let kinds: &[&str] = if matches!(thing.path, ["body" | "cloth"]) { &["body", "cloth"] } else { thing.path };
        let mut taken: Vec<&str> = kinds.iter().flat_map(|kind| self.names_of(kind)).collect();
        let built_in = kerf_scene::built_in_materials();
        taken.extend(built_in.iter().map(|own| own.name.as_str()).filter(|_| thing.path == ["material"]));
        let stem = wanted
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(wanted, |(stem, _)| stem);
        let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
        names.find(|name| !taken.contains(&name.as_str())).expect("the numbers do not run out")
    }
}
