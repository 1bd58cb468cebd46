//! Where a thing is, and the edits that move and turn it.

use glam::{Quat, Vec3};
use kerf_geometry::{Aabb, rotation_from_degrees, rotation_to_degrees};
use toml::Value;

use crate::address::{Address, Edit, Step, last_keys, walk};
use crate::draft::{Change, Draft};
use crate::outline::Item;
use crate::write;

/// Keys that hold a point in the world, or a list of them.
const POINT_KEYS: [&str; 9] = ["position", "point", "points", "min", "max", "heel", "tip", "look_at", "places"];

/// Keys whose points are in a thing's own frame, are another thing's, or are where it goes to and not where it is.
const LEFT_BEHIND: [&str; 8] = ["shape", "piece", "fill", "source", "drain", "goal", "wander", "queue"];

/// Decimal places that a move or a turn leaves.
const PLACES: f64 = 1e6;

/// What there is to draw of a thing that may have no shape.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Where its handles go, if it can be moved.
    pub pivot: Option<Vec3>,
    /// Whether it can be turned about that.
    pub turns: bool,
    /// Every point that it names.
    pub points: Vec<Vec3>,
    /// Every region.
    pub boxes: Vec<Aabb>,
}

/// Three numbers as a vector.
pub fn vector_in(value: &Value) -> Option<Vec3> {
    Some(Vec3::from(numbers_in(value)?.map(|number| number as f32)))
}

fn numbers_in(value: &Value) -> Option<[f64; 3]> {
    let [x, y, z] = <&[Value; 3]>::try_from(&value.as_array()?[..])
        .ok()?
        .each_ref()
        .map(|item| item.as_float().or(item.as_integer().map(|whole| whole as f64)));
    Some([x?, y?, z?])
}

/// The points that go with a thing, with their places in it. One that has a `position` has it even if it is not written.
fn points_of(item: &Item, table: &Value) -> Vec<(Address, [f64; 3])> {
    let mut points = Vec::new();
    walk(table, &mut Vec::new(), &mut |address, value| {
        let [table, key] = last_keys(address);
        let is_left = address.first().and_then(Step::key).is_some_and(|key| LEFT_BEHIND.contains(&key));
        // A cord's knot is on something else.
        if POINT_KEYS.contains(&key) && !is_left && [table, key] != ["attach", "point"] {
            points.extend(numbers_in(value).map(|numbers| (address.to_vec(), numbers)));
        }
    });
    let is_on_a_path =
        points.iter().any(|(address, _)| address[..] == ["path".into(), Step::Index(0), "position".into()]);
    if let Some(key) = item.thing.table().key("position").filter(|_| table.get("position").is_none() && !is_on_a_path) {
        points.extend(numbers_in(&crate::sample_for(key)).map(|numbers| (vec!["position".into()], numbers)));
    }
    points
}

pub(crate) fn marks_of(item: &Item, table: &Value) -> Marks {
    let (points, mut boxes) = (points_of(item, table), Vec::new());
    walk(table, &mut Vec::new(), &mut |_, value| {
        let corner = |key: &str| vector_in(value.get(key)?);
        boxes.extend(corner("min").zip(corner("max")).map(|(min, max)| Aabb { min, max }));
    });
    let at = |(_, numbers): &(Address, [f64; 3])| Vec3::from(numbers.map(|number| number as f32));
    let is_position = |(address, _): &&(Address, [f64; 3])| last_keys(address)[1] == "position";
    let position = points.iter().filter(is_position).min_by_key(|(address, _)| address.len()).map(at);
    let middle = (!points.is_empty()).then(|| Aabb::from_points(points.iter().map(at)).center());
    let lone = points.iter().filter(|(address, _)| !["min", "max", "places"].contains(&last_keys(address)[1]));
    let turns = item.thing.table().key("rotation_deg").is_some();
    Marks { pivot: position.or(middle), turns, points: lone.map(at).collect(), boxes }
}

/// With addresses in the thing itself.
pub(crate) fn moves(item: &Item, table: &Value, offset: Vec3) -> Vec<(Address, Value)> {
    let moved = |numbers: [f64; 3]| {
        let along =
            |axis: usize| if offset[axis] == 0.0 { numbers[axis] } else { tidy(numbers[axis] + decimal(offset[axis])) };
        Value::Array([0, 1, 2].map(|axis| write::exact(along(axis))).into())
    };
    points_of(item, table).into_iter().map(|(address, numbers)| (address, moved(numbers))).collect()
}

/// The number that an `f32` prints as, so that 0.1 stays 0.1.
fn decimal(number: f32) -> f64 {
    number.to_string().parse().expect("a printed number reads back")
}

fn tidy(number: f64) -> f64 {
    (number * PLACES).round() / PLACES + 0.0
}

impl Draft {
    /// Where an item is.
    pub fn marks(&self, item: &Item) -> Marks {
        self.table_of(item).map(|table| marks_of(item, &table.clone().into())).unwrap_or_default()
    }

    /// Moves an item, with its path, anchors and pins. A crowd's goals stay, and a fluid's fills.
    pub fn moving(&self, item: &Item, offset: Vec3) -> Change {
        let table = self.table_of(item).cloned().unwrap_or_default().into();
        item.change("move", moves(item, &table, offset))
    }

    /// Turns an item about its position, in the world's axes, and the poses of its path with it.
    pub fn turning(&self, item: &Item, turn: Quat) -> Change {
        let (table, mut angles) = (Value::from(self.table_of(item).cloned().unwrap_or_default()), Vec::new());
        walk(&table, &mut Vec::new(), &mut |address, value| {
            if matches!(last_keys(address), ["" | "path", "rotation_deg"]) {
                angles.extend(vector_in(value).map(|degrees| (address.to_vec(), degrees)));
            }
        });
        if table.get("rotation_deg").is_none()
            && table.get("path").and_then(|path| path.get(0)?.get("rotation_deg")).is_none()
        {
            angles.push((vec!["rotation_deg".into()], Vec3::ZERO));
        }
        // An `f32` rotation is good to a hundred-thousandth of a degree, and its noise is not worth writing.
        let rounded = |degrees: f32| write::exact(tidy((f64::from(degrees) * 1e3).round() / 1e3));
        let turned = |degrees: Vec3| {
            Value::Array(rotation_to_degrees(turn * rotation_from_degrees(degrees)).to_array().map(rounded).into())
        };
        item.change("turn", angles.into_iter().map(|(address, degrees)| (address, turned(degrees))).collect())
    }
}

impl Item {
    /// Sets values at addresses in the item.
    pub(crate) fn change(&self, name: &'static str, values: Vec<(Address, Value)>) -> Change {
        let edit = |(address, value): (Address, Value)| {
            (self.file.clone(), Edit::Set([&self.address[..], &address].concat(), value))
        };
        Change { name, edits: values.into_iter().map(edit).collect() }
    }
}
