//! `[[cloth]]`, with its shape at rest, tears and all, and the pose that it is in.

use std::collections::BTreeMap;

use glam::Vec3;
use kerf_edit::vector_in;
use kerf_edit::write::{number, table, vector};
use kerf_geometry::{Pose, TriangleMesh, rotation_from_degrees};
use kerf_scene::MAX_ANCHORS;
use kerf_sim::{ClothFrame, ClothTie};
use toml::{Table, Value};

use super::{Keeper, put_vector};
use crate::{Error, files};

/// In m/s: the most that a cloth's `velocity` may be along an axis.
const FASTEST: f32 = 1e3;

impl Keeper<'_> {
    pub(super) fn cloths(&mut self) -> Result<Vec<Table>, Error> {
        let cloths = self.written("cloth").into_iter().zip(&self.frame.cloths).zip(&self.standing.cloths);
        let table = |((written, cloth), at_rest): ((&Table, &ClothFrame), &kerf_sim::ClothAtRest)| {
            let of = |key: &str| written.get(key).and_then(vector_in).unwrap_or_default();
            let (name, own_frame) =
                (&cloth.info.name, Pose::new(of("position"), rotation_from_degrees(of("rotation_deg"))).inverse());
            let mut save = |stem: &str, positions: &[Vec3]| {
                let (written, path) = self.folder.claim(stem, ".obj")?;
                let mesh = TriangleMesh { positions: positions.into(), triangles: cloth.topology.triangles.clone() };
                files::write(&path, |out| kerf_formats::write_obj(out, name, &mesh, &own_frame))
                    .map(|()| Value::from(written))
            };
            let mesh = table([("file", save(&format!("{name}.rest"), &at_rest.positions)?), ("units", "m".into())]);
            let mut own = table([("name", name.as_str().into()), ("shape", table([("mesh", mesh.into())]).into())]);
            own.extend(table([
                ("posed", save(name, &cloth.positions)?),
                ("thickness", number(cloth.info.thickness.clamp(1.0001e-5, 1.0))),
            ]));
            put_vector(&mut own, "velocity", cloth.velocity.clamp_length_max(FASTEST));
            let replaced = ["name", "shape", "posed", "thickness", "velocity", "attach"];
            own.extend(written.clone().into_iter().filter(|(key, _)| !replaced.contains(&key.as_str())));
            own.extend(self.attachments(name, &at_rest.ties).map(|list| ("attach".to_owned(), list)));
            Ok(own)
        };
        cloths.map(table).collect()
    }

    /// One for each body that vertices are fixed to, and for each knot and length of cord.
    fn attachments(&mut self, cloth: &str, ties: &[ClothTie]) -> Option<Value> {
        let mut groups = BTreeMap::<_, (Table, Vec<i64>)>::new();
        for tie in ties.iter().filter(|tie| tie.body.is_none_or(|body| self.names.contains_key(&body))) {
            let knot = (tie.length > 0.0 || tie.body.is_none()).then_some(tie.point);
            let keys = || {
                let body = tie.body.map(|body| ("body", self.names[&body].into()));
                let length =
                    (tie.length > 0.0).then(|| ("length", number(tie.length.max(kerf_scene::MIN_SIZE as f32 * 1.001))));
                let keys = body.into_iter().chain(knot.map(|knot| ("point", vector(knot)))).chain(length);
                (keys.map(|(key, value)| (key.to_owned(), value)).collect(), Vec::new())
            };
            let place = knot.map(|knot| knot.extend(tie.length).to_array().map(f32::to_bits));
            groups.entry((tie.body, place)).or_insert_with(keys).1.push(tie.vertex.into());
        }
        if groups.len() > MAX_ANCHORS {
            self.notes
                .push(format!("cloth `{cloth}` keeps only {MAX_ANCHORS} of its {} different cords", groups.len()));
        }
        let attach = |(mut keys, vertices): (Table, Vec<i64>)| {
            keys.insert("vertices".into(), vertices.into());
            Value::Table(keys)
        };
        (!groups.is_empty()).then(|| Value::Array(groups.into_values().take(MAX_ANCHORS).map(attach).collect()))
    }
}
