//! What was seen after a step. Contact points, the detector's trees and the fluid's flow are for overlays, and are left out.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use kerf_rigid::BodyId;
use kerf_scene::{Scene, ToolKind};
use kerf_sim as live;
use serde::{Deserialize, Serialize};

use super::bodies::{self, KnownBodies};
use super::commands::{restore_holder, store_holder};
use super::fluid::Fluid;
use super::people::People;
use super::{Placed, figures, named, require};
use crate::assets::{Number, Shelf, Store};
use crate::columns::Columns;

/// Its columns are those of the bodies, each cloth, the fluid, the people, and the sprays of sawdust.
#[derive(Serialize, Deserialize)]
pub struct Frame {
    time: f64,
    cloths: Vec<Cloth>,
    /// The holder, the cloth, the held point and its target.
    held_cloths: Vec<(Option<u8>, usize, Vec3, Vec3)>,
    cords: Vec<[Vec3; 2]>,
    fluid: Option<Fluid>,
    /// The name, the box and the value.
    probes: Vec<(String, Placed, Vec3, f64)>,
    people: Option<People>,
    /// The ends, the axis and a rope's length.
    joints: Vec<([Vec3; 2], Option<Vec3>, Option<f32>)>,
    /// The body, the held point and its target.
    held: Option<(u64, Vec3, Vec3)>,
    hands: [Hand; 2],
    #[serde(with = "figures::Counts")]
    counts: kerf_rigid::Counts,
    #[serde(with = "figures::Debris")]
    debris: live::Debris,
    #[serde(with = "figures::SawTally")]
    sawing: live::SawTally,
    fractures: Number,
    warnings: Number,
}

#[derive(Serialize, Deserialize)]
struct Cloth {
    info: Number,
    topology: Number,
    center_of_mass: Vec3,
    velocity: Vec3,
    support: Vec3,
}

#[derive(Serialize, Deserialize)]
struct Hand {
    pose: Option<Placed>,
    held: Option<u64>,
    tool: Option<String>,
    holds_cloth: bool,
    #[serde(with = "figures::BladeFeel")]
    blade: live::BladeFeel,
}

/// Its times, stretches, slide, velocity, volume, kerf and colour.
type Spray = ([f64; 2], Vec<[Vec3; 2]>, f32, Vec3, f32, f32, [f32; 3]);

/// Its time, body, cause, pieces, triangles and milliseconds.
type Fracture = (f64, String, String, usize, usize, f64);

impl Frame {
    pub fn of(frame: &live::Frame, shelf: &mut Shelf, columns: &mut Columns) -> Self {
        bodies::store(frame, shelf, columns);
        let cloths = frame.cloths.iter().map(|cloth| Cloth::of(cloth, shelf, columns)).collect();
        let fluid = frame.fluid.as_ref().map(|fluid| Fluid::of(fluid, columns));
        let people = frame.crowd.as_ref().map(|crowd| People::of(crowd, columns));
        columns.put(frame.sprays.iter().map(|spray| {
            let live::Spray { times, ref stretches, slide, velocity, volume, kerf, color } = **spray;
            [shelf.share(spray, |_| -> Spray { (times, stretches.clone(), slide, velocity, volume, kerf, color) })]
        }));
        let fracture = |own: &live::FractureRecord| -> Fracture {
            (own.time, own.body.clone(), own.cause.name().into(), own.pieces, own.triangles, own.milliseconds)
        };
        Self {
            time: frame.time,
            cloths,
            held_cloths: frame
                .held_cloths
                .iter()
                .map(|own| (store_holder(own.holder), own.cloth, own.point, own.target))
                .collect(),
            cords: frame.cords.clone(),
            fluid,
            probes: frame
                .probes
                .iter()
                .map(|own| (own.name.to_string(), own.pose.into(), own.size, own.value))
                .collect(),
            people,
            joints: frame.joints.iter().map(|own| (own.anchors, own.axis, own.rope_length)).collect(),
            held: frame.held.map(|held| (held.body.key(), held.point, held.target)),
            hands: frame.hands.map(Hand::of),
            counts: frame.counts,
            debris: frame.debris,
            sawing: frame.sawing,
            fractures: shelf.share(&frame.fractures, |_| frame.fractures.iter().map(fracture).collect::<Vec<_>>()),
            warnings: shelf.share(&frame.warnings, |_| &*frame.warnings),
        }
    }

    pub fn restored(
        self,
        (scene, step): (&Scene, u64),
        known: &mut KnownBodies,
        store: &mut Store,
        mut columns: Columns,
    ) -> Result<live::Frame, String> {
        let Self { time, cords, counts, debris, sawing, hands: [left, right], .. } = self;
        require(time.is_finite() && time >= 0.0, "the time")?;
        let hands = [left.restored()?, right.restored()?];
        let mut frame = live::Frame { step, time, cords, counts, debris, sawing, hands, ..Default::default() };
        bodies::restore(&mut frame, known, store, &mut columns)?;
        frame.cloths =
            self.cloths.into_iter().map(|cloth| cloth.restored(store, &mut columns)).collect::<Result<_, _>>()?;
        frame.fluid = self.fluid.map(|fluid| fluid.restored(scene, &mut columns)).transpose()?;
        frame.crowd = self.people.map(|people| people.restored(scene, &mut columns)).transpose()?;
        for [number] in columns.take(None)? {
            frame.sprays.push(store.share(
                number,
                |(times, stretches, slide, velocity, volume, kerf, color): Spray, _| {
                    Ok(live::Spray { times, stretches, slide, velocity, volume, kerf, color })
                },
            )?);
        }
        let held_cloth =
            |(hand, cloth, point, target)| live::HeldCloth { holder: restore_holder(hand), cloth, point, target };
        frame.held_cloths = self.held_cloths.into_iter().map(held_cloth).collect();
        let probe = |(name, pose, size, value): (String, Placed, _, _)| live::ProbeFrame {
            name: name.into(),
            pose: pose.into(),
            size,
            value,
        };
        frame.probes = self.probes.into_iter().map(probe).collect();
        frame.joints = self
            .joints
            .into_iter()
            .map(|(anchors, axis, rope_length)| live::JointFrame { anchors, axis, rope_length })
            .collect();
        frame.held = self.held.map(|(body, point, target)| live::Held { body: BodyId::from_key(body), point, target });
        frame.fractures =
            store.share(self.fractures, |all: Vec<Fracture>, _| all.into_iter().map(restore_fracture).collect())?;
        frame.warnings = store.share(self.warnings, |warnings: Vec<String>, _| Ok(warnings))?;
        Ok(frame)
    }
}

fn restore_fracture(
    (time, body, cause, pieces, triangles, milliseconds): Fracture,
) -> Result<live::FractureRecord, String> {
    use live::Cause::{self, Contact, Event, Explosion, Hammer};
    let cause = named([Contact, Event, Hammer, Explosion], Cause::name, &cause)?;
    Ok(live::FractureRecord { time, body, cause, pieces, triangles, milliseconds })
}

impl Cloth {
    fn of(cloth: &live::ClothFrame, shelf: &mut Shelf, columns: &mut Columns) -> Self {
        let live::ClothFrame { ref info, ref topology, center_of_mass, velocity, support, .. } = *cloth;
        columns.put_vectors(cloth.positions.iter().copied());
        let info = shelf.share(info, |_| (&info.name, info.color, info.thickness));
        let topology = shelf
            .share(topology, |_| (&topology.triangles, &topology.uvs, topology.pieces, topology.area, topology.mass));
        Self { info, topology, center_of_mass, velocity, support }
    }

    fn restored(self, store: &mut Store, columns: &mut Columns) -> Result<live::ClothFrame, String> {
        let Self { center_of_mass, velocity, support, .. } = self;
        let info = store.share(self.info, |(name, color, thickness): (String, _, _), _| {
            Ok(live::ClothInfo { name: kerf_scene::file_safe(&name), color, thickness })
        })?;
        let topology = store.share(
            self.topology,
            |(triangles, uvs, pieces, area, mass): (Vec<[u32; 3]>, Vec<Vec2>, _, _, _), _| {
                require(triangles.as_flattened().iter().all(|&vertex| (vertex as usize) < uvs.len()), "a cloth")?;
                Ok(live::Topology { triangles, uvs, pieces, area, mass })
            },
        )?;
        let positions: Arc<[Vec3]> = columns.take_vectors(Some(topology.uvs.len()))?.into();
        Ok(live::ClothFrame { info, topology, positions, center_of_mass, velocity, support })
    }
}

impl Hand {
    fn of(live::HandFrame { pose, held, tool, holds_cloth, blade }: live::HandFrame) -> Self {
        Self {
            pose: pose.map(Placed::from),
            held: held.map(BodyId::key),
            tool: tool.map(|tool| tool.name().into()),
            holds_cloth,
            blade,
        }
    }

    fn restored(self) -> Result<live::HandFrame, String> {
        let Self { pose, held, tool, holds_cloth, blade } = self;
        let tool = tool.map(|tool| named(ToolKind::ALL, ToolKind::name, &tool)).transpose()?;
        Ok(live::HandFrame { pose: pose.map(Placed::into), held: held.map(BodyId::from_key), tool, holds_cloth, blade })
    }
}
