//! `[[body]]` and `[[tool]]`. A body that is as the scene made it keeps its `shape`, and any other gets a mesh.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use kerf_edit::write::{self, number, table, vector};
use kerf_geometry::{Convex, Hull, Pose, Solid, rotation_to_degrees};
use kerf_scene::{MAX_COORDINATE, MIN_SIZE, Motion, Path, Tool, ToolKind};
use kerf_sim::{BodyFrame, BodyInfo};
use toml::{Table, Value};

use super::{Keeper, put_vector, region};
use crate::export::GoesOn;
use crate::export::model::{Plain, write_glb};
use crate::{Error, files};

impl Keeper<'_> {
    /// The bodies' tables, and the tools'.
    pub(super) fn bodies(&mut self, goes_on: GoesOn) -> Result<[Vec<Table>; 2], Error> {
        let (frame, written) = (self.frame, self.written("body"));
        let (mut bodies, mut tools, mut shapes, mut left_out) = (Vec::new(), Vec::new(), HashMap::new(), 0);
        let is_vice = |body: &&BodyFrame| body.info.tool.is_some_and(|tool| tool.kind == ToolKind::Vice);
        let vices: Vec<&BodyFrame> = frame.bodies.iter().filter(is_vice).collect();
        for (done, body) in frame.bodies.iter().enumerate() {
            goes_on(done as f32 / frame.bodies.len() as f32)?;
            let (info, key) = (&body.info, (Arc::as_ptr(&body.info.solid), body.info.motion));
            if body.set_aside
                || f64::from(body.pose.position.abs().max_element()) > MAX_COORDINATE
                || !shapes.contains_key(&key) && info.solid.surface.bounds().size().max_element() < MIN_SIZE as f32
            {
                left_out += 1;
            } else if let Some(tool) = info.tool {
                tools.push(tool_table(body, tool));
            } else {
                let shape_keys = match shapes.entry(key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(unknown) => unknown.insert(self.shape_keys(info, &written)?),
                };
                bodies.push(self.body_table(body, shape_keys.clone(), &vices));
                self.names.insert(body.id, &info.name);
            }
        }
        self.notes.extend((left_out > 0).then(|| {
            format!("{left_out} of the bodies are left out: they are specks, have gone out of range, or were set aside")
        }));
        Ok([bodies, tools])
    }

    fn body_table(&self, body: &BodyFrame, shape_keys: Table, vices: &[&BodyFrame]) -> Table {
        let (info, material) = (&body.info, &body.info.material);
        let mut own = table([("name", info.name.as_str().into()), ("material", material.name.as_str().into())]);
        if self.scene.materials.iter().any(|named| named.name == material.name && named.color != material.color) {
            own.insert("color".into(), vector(material.color.into()));
        }
        if info.motion != Motion::Dynamic {
            own.insert("motion".into(), info.motion.name().into());
        }
        own.extend(shape_keys);
        match info.index_in_scene.and_then(|index| self.scene.bodies[index].path.as_ref()) {
            Some(path) => own.extend(self.path_keys(path)),
            None => {
                put_pose(&mut own, body.pose);
                put_vector(&mut own, "velocity", body.velocity);
                put_vector(&mut own, "angular_velocity_deg", body.angular_velocity.map(f32::to_degrees));
            }
        }
        // A vice takes hold again by itself.
        let is_in_vice =
            info.clamped && vices.iter().any(|vice| info.anchors.iter().any(|anchor| vice.bounds.contains(anchor)));
        if info.anchored && !is_in_vice {
            let holding = info.anchors.iter().filter(|anchor| info.solid.reaches_into(&body.pose, anchor));
            own.insert("anchor".into(), Value::Array(holding.map(region).collect()));
        }
        put_vector(&mut own, "grain", info.grain.unwrap_or_default());
        if let Some(lineage) = &info.lineage {
            let mut piece = table([("of", (*lineage.whole_name).into()), ("source", (*info.source).into())]);
            piece.extend(table([("whole_volume", number(lineage.whole_volume)), ("origin", vector(lineage.origin))]));
            piece.extend(table([("broken", lineage.is_broken.into()), ("shard", lineage.is_shard.into())]));
            own.insert("piece".into(), piece.into());
        }
        own
    }

    /// From the last key that has been passed.
    fn path_keys(&self, path: &Path) -> Table {
        let (keys, is_smooth) = path.parts();
        let passed = keys.partition_point(|key| key.0 <= self.frame.time).saturating_sub(1);
        let key = |&(time, pose): &(f64, Pose)| {
            let turn = vector(rotation_to_degrees(pose.rotation));
            table([
                ("time", write::exact(self.shifted(time))),
                ("position", vector(pose.position)),
                ("rotation_deg", turn),
            ])
            .into()
        };
        table([("smooth", is_smooth.into()), ("path", Value::Array(keys[passed..].iter().map(key).collect()))])
    }

    fn shape_keys(&mut self, info: &BodyInfo, written: &[&Table]) -> Result<Table, Error> {
        let unchanged = info.index_in_scene.filter(|&index| Arc::ptr_eq(&self.scene.bodies[index].solid, &info.solid));
        let original =
            unchanged.map(|index| written[self.scene.written.copies.partition_point(|copies| copies.end <= index)]);
        // The workbench's mesh is not as its file has it.
        if let Some(original) =
            original.filter(|own| !self.scene.written.files.is_empty() || own["shape"].get("mesh").is_none())
        {
            let keys = original.iter().filter(|(key, _)| ["shape", "shell", "open"].contains(&key.as_str()));
            return keys
                .map(|(key, value)| Ok((key.clone(), self.folder.with_copies(value, ["body", key])?)))
                .collect();
        }
        let is_spawned =
            info.index_in_scene.is_none() && Arc::ptr_eq(&info.solid, &info.uncut) && info.solid.shell.is_none();
        let shape = match &info.solid.parts[..] {
            [only] if is_spawned && only.pose == Pose::IDENTITY => primitive(&only.convex),
            _ => table([("mesh", self.mesh_keys(info)?.into())]),
        };
        let mut keys = table([("shape", shape.into())]);
        keys.extend(
            info.solid
                .shell
                .iter()
                .map(|shell| ("shell".to_owned(), table([("mass_per_area", number(shell.mass_per_area))]).into())),
        );
        Ok(keys)
    }

    /// With its own hulls, so that it lies among its neighbours as it did.
    fn mesh_keys(&mut self, info: &BodyInfo) -> Result<Table, Error> {
        let (name, path) = self.folder.claim(&info.name, ".glb")?;
        write_glb(info, Plain::Bare, &path)?;
        let mut keys = table([("file", name.into()), ("units", "m".into())]);
        if info.motion == Motion::Dynamic && !info.solid.parts.is_empty() {
            let (name, path) = self.folder.claim(&format!("{}.hulls", info.name), ".obj")?;
            let hulls = Solid::from_parts(info.solid.parts.clone()).surface;
            files::write(&path, |out| kerf_formats::write_obj(out, &info.name, &hulls, &Pose::IDENTITY))?;
            keys.extend(table([("hulls", name.into()), ("cut_faces", (info.solid.appearance.inside as i64).into())]));
        }
        Ok(keys)
    }
}

fn primitive(convex: &Convex) -> Table {
    let round = |radius: f32, height: f32| table([("radius", number(radius)), ("height", number(height))]);
    let (kind, keys) = match *convex {
        Convex::Sphere { radius } => ("sphere", table([("radius", number(radius))])),
        Convex::Capsule { radius, height } => ("capsule", round(radius, height)),
        Convex::Cylinder { radius, height } => ("cylinder", round(radius, height)),
        Convex::Hull(ref hull) => match 2.0 * hull.vertices()[0].abs() {
            size if hull.vertices() == Hull::cuboid(size).vertices() => ("box", table([("size", vector(size))])),
            _ => ("hull", table([("points", Value::Array(hull.vertices().iter().copied().map(vector).collect()))])),
        },
    };
    table([(kind, keys.into())])
}

fn tool_table(body: &BodyFrame, tool: Tool) -> Table {
    let mut own = table([("kind", tool.kind.name().into()), ("name", body.info.name.as_str().into())]);
    put_pose(&mut own, tool.written_pose(&body.info.solid, body.pose));
    if tool != Tool::new(tool.kind) {
        own.insert("kerf".into(), number(tool.kerf));
    }
    own
}

fn put_pose(own: &mut Table, pose: Pose) {
    put_vector(own, "position", pose.position);
    put_vector(own, "rotation_deg", rotation_to_degrees(pose.rotation));
}
