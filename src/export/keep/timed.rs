//! What goes by the clock: events, saws, the fluid and the crowds. What is over is left out.

use glam::DVec3;
use kerf_crowd::State;
use kerf_edit::write::{exact, number, table, vector};
use kerf_geometry::Aabb;
use kerf_scene::{Action, Explosion, Fracture};
use kerf_sim::BodyFrame;
use toml::{Table, Value};

use super::{Keeper, number_in, region, tables_in};
use crate::{Error, files};

impl Keeper<'_> {
    /// The fractures that are still to come, and the explosions.
    pub(super) fn events(&self) -> [Vec<Table>; 2] {
        let (mut fractures, mut explosions) = (Vec::new(), Vec::new());
        for event in &self.scene.events[self.standing.events_done..] {
            let mut own = table([("time", exact(self.shifted(event.time).max(0.0)))]);
            match event.action {
                Action::Fracture(ref fracture @ Fracture { point, pieces, impulse, radius, .. }) => {
                    let Some(body) = self.target_of(fracture) else { continue };
                    own.extend(table([
                        ("body", body.into()),
                        ("pieces", (pieces as i64).into()),
                        ("impulse", number(impulse)),
                    ]));
                    own.extend(point.map(|point| ("point".to_owned(), vector(point))));
                    own.extend(radius.map(|radius| ("radius".to_owned(), number(radius))));
                    fractures.push(own);
                }
                Action::Explosion(Explosion { point, radius, speed, pieces }) => {
                    own.extend(table([("point", vector(point)), ("radius", number(radius)), ("speed", number(speed))]));
                    own.insert("pieces".into(), (pieces as i64).into());
                    explosions.push(own);
                }
            }
        }
        [fractures, explosions]
    }

    /// Of the pieces that its body is in by now, the nearest to its point, or else the largest.
    fn target_of(&self, fracture: &Fracture) -> Option<&str> {
        let is_named =
            |body: &&BodyFrame| body.info.index_in_scene.is_some_and(|index| fracture.bodies.contains(&index));
        let remoteness = |body: &BodyFrame| match fracture.point.map(|point| body.pose.inverse_transform_point(point)) {
            Some(point) => body.info.solid.nearest_point(point).distance(point),
            None => -body.info.solid.mass.volume,
        };
        let pieces = self
            .frame
            .bodies
            .iter()
            .filter(is_named)
            .filter_map(|body| Some((remoteness(body), *self.names.get(&body.id)?)));
        pieces.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
    }

    pub(super) fn saws(&self) -> Vec<Table> {
        let point = |point: DVec3| Value::from(point.to_array().map(exact).to_vec());
        let key = |&(time, [heel, tip]): &(f64, [DVec3; 2])| {
            table([("time", exact(self.shifted(time))), ("heel", point(heel)), ("tip", point(tip))]).into()
        };
        let saws = self.scene.saws.iter().filter_map(|saw| {
            let left = &saw.stroke[saw.stroke.partition_point(|key| key.0 <= self.frame.time).saturating_sub(1)..];
            (left.len() > 1)
                .then(|| table([("kerf", number(saw.kerf)), ("stroke", Value::Array(left.iter().map(key).collect()))]))
        });
        saws.collect()
    }

    pub(super) fn fluid(&mut self) -> Result<Option<Table>, Error> {
        let written = self.scene.written.table.get("fluid").and_then(Value::as_table);
        let Some((written, picture)) = written.zip(self.standing.fluid.as_ref()) else { return Ok(None) };
        let (name, path) = self.folder.claim("cells", ".fluid")?;
        files::write(&path, |out| kerf_scene::write_fluid(out, picture))?;
        let mut own: Table = written.clone().into_iter().filter(|(key, _)| key != "fill").collect();
        own.insert("start".into(), name.into());
        for key in ["source", "drain"] {
            let mut spouts = Vec::new();
            for spout in tables_in(written, key) {
                let mut spout = spout.clone();
                ["start", "stop"].into_iter().for_each(|key| self.shift(&mut spout, key));
                if number_in(&spout, "stop") != Some(0.0) {
                    spouts.push(self.folder.with_copies(&spout.into(), ["fluid", key])?);
                }
            }
            own.insert(key.into(), spouts.into());
        }
        Ok(Some(own))
    }

    /// A box that has turned with its body is upright again.
    pub(super) fn probes(&self) -> Vec<Table> {
        let probes = self.frame.probes.iter().zip(&self.standing.probe_mounts).map(|(probe, mount)| {
            let [min, max] = [-0.5, 0.5].map(|side| vector(probe.pose.position + side * probe.size));
            let mut own = table([("name", (*probe.name).into()), ("min", min), ("max", max)]);
            own.extend(mount.and_then(|body| self.names.get(&body)).map(|&name| ("follow".to_owned(), name.into())));
            own
        });
        probes.collect()
    }

    /// Those who have not left, each alone and on their feet.
    pub(super) fn crowds(&mut self) -> Result<Vec<Table>, Error> {
        let Some(people) = &self.frame.crowd else { return Ok(Vec::new()) };
        if self.written("crowd").iter().any(|written| written.contains_key("queue")) {
            self.notes.push("those who have been served and have not yet left will queue again".into());
        }
        let crowds = self.written("crowd").into_iter().zip(&people.crowds).map(|(written, crowd)| {
            let present = crowd.people.clone().filter(|&person| people.figures.states[person] != State::Gone);
            let places: Vec<_> = present.map(|person| people.position(person)).collect();
            let mut own: Table = written
                .clone()
                .into_iter()
                .filter(|(key, _)| !["group_size", "places"].contains(&key.as_str()))
                .collect();
            self.shift(&mut own, "start_time");
            if !own.contains_key("goal") {
                own.entry("wander").or_insert(written["start"].clone());
            }
            own.extend(table([("name", (*crowd.name).into()), ("count", (places.len() as i64).into())]));
            own.extend(
                (!places.is_empty()).then(|| ("start".to_owned(), region(&Aabb::from_points(places.iter().copied())))),
            );
            let Value::Table(mut own) = self.folder.with_copies(&own.into(), ["", "crowd"])? else {
                unreachable!("a table stays one")
            };
            own.insert("places".into(), Value::Array(places.into_iter().map(vector).collect()));
            Ok(own)
        });
        crowds.collect()
    }

    fn shift(&self, own: &mut Table, key: &str) {
        if let Some(time) = number_in(own, key) {
            own.insert(key.into(), exact(self.shifted(time).max(0.0)));
        }
    }
}
