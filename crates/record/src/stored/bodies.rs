//! Bodies. One that is being sawn has a new shape in every step, of which only the patch round the slot is stored.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_geometry::{Aabb, Pose, Solid, Source};
use kerf_rigid::BodyId;
use kerf_scene::{Motion, Tool, ToolKind};
use kerf_sim::{BodyFrame, BodyInfo, Frame, Lineage, OpenCut, PatchTriangle, PatchedSurface, Split};
use serde::{Deserialize, Serialize};

use super::shapes::{Mass, restore_material, restore_solid, store_material, store_solid};
use super::{Placed, named, require};
use crate::assets::{Number, Shelf, Store};
use crate::columns::Columns;

#[derive(Serialize, Deserialize)]
struct Info {
    name: String,
    source: String,
    motion: String,
    form: Form,
    uncut: Number,
    material: Number,
    mass: f32,
    anchors: Vec<[Vec3; 2]>,
    anchored: bool,
    clamped: bool,
    /// Its kind and its kerf.
    tool: Option<(String, f32)>,
    grain: Option<Vec3>,
    index_in_scene: Option<usize>,
    /// The whole's name and volume, the origin in it, and whether this is broken and a shard.
    lineage: Option<(String, f32, Vec3, bool, bool)>,
}

/// A patch's triangle, and which part of which triangle of the band it is.
type Patched = ([Vec3; 3], Option<(u32, [Vec3; 3])>);

#[derive(Serialize, Deserialize)]
enum Form {
    Whole(Number),
    Slotted { split: Number, patch: Vec<Patched>, mass: Mass, frame: Placed, bounds: [Vec3; 2] },
}

/// What does not change about a body from step to step.
pub struct Known {
    info: Arc<BodyInfo>,
    cut: Option<Arc<OpenCut>>,
    bounds: Aabb,
}

/// By their numbers. Keeping those of the last frame keeps them shared with the next.
pub type KnownBodies = HashMap<Number, Arc<Known>>;

pub fn store(frame: &Frame, shelf: &mut Shelf, columns: &mut Columns) {
    let row = |body: &BodyFrame| {
        let cut = frame.cuts.binary_search_by_key(&body.id, |cut| cut.0).map(|index| &frame.cuts[index].1);
        let number = match cut.ok().and_then(|cut| Some((cut, cut.surface.as_ref()?))) {
            // Its info may change while the blade rests, so this one is told by its content.
            Some(slot) => {
                let info = Info::of(&body.info, Form::slotted(&body.info, slot, shelf), shelf);
                shelf.put(&info)
            }
            None => shelf.share(&body.info, |shelf| {
                Info::of(&body.info, Form::Whole(store_solid(&body.info.solid, shelf)), shelf)
            }),
        };
        [
            (body.id.key() >> 32) as u32,
            body.id.key() as u32,
            number,
            u32::from(body.asleep) | u32::from(body.set_aside) << 1,
        ]
    };
    columns.put(frame.bodies.iter().map(row));
    columns.put_vectors(frame.bodies.iter().map(|body| body.pose.position));
    columns.put_floats(frame.bodies.iter().map(|body| body.pose.rotation.to_array()));
    columns.put_vectors(frame.bodies.iter().map(|body| body.velocity));
    columns.put_vectors(frame.bodies.iter().map(|body| body.angular_velocity));
}

/// Fills in a frame's bodies and cuts.
pub fn restore(
    frame: &mut Frame,
    known: &mut KnownBodies,
    store: &mut Store,
    columns: &mut Columns,
) -> Result<(), String> {
    let rows = columns.take::<4>(None)?;
    let count = Some(rows.len());
    let (positions, rotations) = (columns.take_vectors(count)?, columns.take_floats(count)?);
    let (velocities, spins) = (columns.take_vectors(count)?, columns.take_vectors(count)?);
    let mut kept = KnownBodies::with_capacity(rows.len());
    for (index, [slot, generation, number, flags]) in rows.into_iter().enumerate() {
        let own = known.get(&number).cloned().map_or_else(|| store.share(number, Info::restored), Ok)?;
        let id = BodyId::from_key(u64::from(slot) << 32 | u64::from(generation));
        let pose = Pose::new(positions[index], Quat::from_array(rotations[index]));
        require(frame.bodies.last().is_none_or(|last| last.id < id) && pose.is_finite(), "a body")?;
        frame.cuts.extend(own.cut.clone().map(|cut| (id, cut)));
        Arc::make_mut(&mut frame.bodies).push(BodyFrame {
            id,
            info: own.info.clone(),
            pose,
            velocity: velocities[index],
            angular_velocity: spins[index],
            bounds: own.bounds.transformed(&pose),
            asleep: flags & 1 != 0,
            set_aside: flags & 2 != 0,
        });
        kept.insert(number, own);
    }
    *known = kept;
    Ok(())
}

impl Form {
    fn slotted(info: &BodyInfo, (cut, surface): (&Arc<OpenCut>, &PatchedSurface), shelf: &mut Shelf) -> Self {
        let triangle = |own: &PatchTriangle| (own.corners, own.source.map(|source| (source.triangle, source.corners)));
        Self::Slotted {
            split: shelf.share(&surface.split, |shelf| (store_solid(&surface.split.solid, shelf), &surface.split.band)),
            patch: surface.patch.iter().map(triangle).collect(),
            mass: info.solid.mass.into(),
            frame: cut.frame.into(),
            bounds: [cut.bounds.min, cut.bounds.max],
        }
    }

    fn restored(self, store: &mut Store) -> Result<(Arc<Solid>, Option<Arc<OpenCut>>), String> {
        match self {
            Self::Whole(number) => Ok((restore_solid(number, store)?, None)),
            Self::Slotted { split, patch, mass, frame, bounds: [min, max] } => {
                let split = store.share(split, |(solid, band): (Number, Vec<u32>), store| {
                    let solid = restore_solid(solid, store)?;
                    let is_within = band.last().is_none_or(|&last| (last as usize) < solid.surface.triangles.len());
                    require(is_within && band.is_sorted_by(|a, b| a < b), "a slot").map(|()| Split { solid, band })
                })?;
                let triangle = |(corners, source): Patched| PatchTriangle {
                    corners,
                    source: source.map(|(triangle, corners)| Source { triangle, corners }),
                };
                require(patch.iter().flat_map(|own| own.0).all(Vec3::is_finite) && !patch.is_empty(), "a slot")?;
                let surface = PatchedSurface { split, patch: patch.into_iter().map(triangle).collect() };
                let solid = Solid { mass: mass.into(), ..surface.joined() };
                let cut = OpenCut {
                    surface: Some(surface),
                    frame: frame.into(),
                    bounds: Aabb { min, max },
                    hulls: Vec::new(),
                };
                Ok((solid.into(), Some(cut.into())))
            }
        }
    }
}

impl Info {
    fn of(info: &BodyInfo, form: Form, shelf: &mut Shelf) -> Self {
        let BodyInfo { mass, anchored, clamped, grain, index_in_scene, .. } = *info;
        let lineage =
            |own: &Lineage| (own.whole_name.to_string(), own.whole_volume, own.origin, own.is_broken, own.is_shard);
        Self {
            name: info.name.clone(),
            source: info.source.to_string(),
            motion: info.motion.name().into(),
            form,
            uncut: store_solid(&info.uncut, shelf),
            material: store_material(&info.material, shelf),
            mass,
            anchors: info.anchors.iter().map(|region| [region.min, region.max]).collect(),
            anchored,
            clamped,
            tool: info.tool.map(|tool| (tool.kind.name().into(), tool.kerf)),
            grain,
            index_in_scene,
            lineage: info.lineage.as_ref().map(lineage),
        }
    }

    fn restored(self, store: &mut Store) -> Result<Known, String> {
        let Self { mass, anchored, clamped, grain, index_in_scene, .. } = self;
        let (solid, cut) = self.form.restored(store)?;
        let tool =
            self.tool.map(|(kind, kerf)| named(ToolKind::ALL, ToolKind::name, &kind).map(|kind| Tool { kind, kerf }));
        let lineage = self.lineage.map(|(whole_name, whole_volume, origin, is_broken, is_shard)| Lineage {
            whole_name: whole_name.into(),
            whole_volume,
            origin,
            is_broken,
            is_shard,
        });
        let info = BodyInfo {
            // It may become a file's name, and a recording may come from anyone.
            name: kerf_scene::file_safe(&self.name),
            source: self.source.into(),
            motion: named([Motion::Dynamic, Motion::Static, Motion::Kinematic], Motion::name, &self.motion)?,
            solid,
            uncut: restore_solid(self.uncut, store)?,
            material: restore_material(self.material, store)?,
            mass,
            anchors: self.anchors.into_iter().map(|[min, max]| Aabb { min, max }).collect(),
            anchored,
            clamped,
            tool: tool.transpose()?,
            grain,
            index_in_scene,
            lineage,
        };
        Ok(Known { bounds: info.solid.surface.bounds(), info: info.into(), cut })
    }
}
