//! Commands. A body is the key of its id, a hand is 0 for the left and 1 for the right, and a holder is one of those, or
//! none for the mouse.

use glam::{DVec3, Vec3};
use kerf_rigid::BodyId;
use kerf_scene::{Explosion, MAX_PIECES, ToolKind};
use kerf_sim::{
    ClothAction, Command as Live, CrowdAction, Culling, FluidAction, HandAction, Holder, Method, Side, Spawn, Strike,
    Sweep,
};
use serde::{Deserialize, Serialize};

use super::shapes::{restore_material, restore_solid, store_material, store_solid};
use super::{Placed, named, require};
use crate::assets::{Number, Shelf, Store};

#[derive(Serialize, Deserialize)]
pub enum Command {
    Grab(u64, Vec3),
    Drag(Vec3),
    Release,
    Spawn { name: String, solid: Number, material: Number, pose: Placed, velocity: Vec3 },
    Remove(u64),
    Impulse(u64, Vec3, Option<Vec3>),
    Strike { body: u64, local_point: Vec3, velocity: Vec3, radius: f32, pieces: usize },
    Explode { point: Vec3, radius: f32, speed: f32, pieces: usize },
    Slice { from: [DVec3; 2], to: [DVec3; 2], kerf: f32 },
    Hand(u8, Action),
    Clamp(u64, Vec3),
    Unclamp(u64),
    ClearOffcuts,
    FreshStock,
    GrabCloth(Option<u8>, usize, u32),
    DragCloth(Option<u8>, Vec3),
    ReleaseCloth(Option<u8>),
    Detect { method: String, culling: String, count_misses: bool },
    Fluid { center: Vec3, radius: f32, velocity: Vec3, adds: bool },
    SendPeople(Vec<usize>, Vec3),
    ReleasePeople(Vec<usize>),
    Abandon,
}

#[derive(Serialize, Deserialize)]
pub enum Action {
    Move(Placed),
    Lose,
    Take(u64),
    TakeNearest,
    Fetch(String),
    PutBack,
    LetGo,
    Trigger(bool),
    BearDown(f32),
}

pub fn store_holder(holder: Holder) -> Option<u8> {
    if let Holder::Hand(side) = holder { Some(side as u8) } else { None }
}

pub fn restore_holder(hand: Option<u8>) -> Holder {
    hand.map_or(Holder::Pointer, |hand| Holder::Hand(side_of(hand)))
}

fn side_of(hand: u8) -> Side {
    if hand == 0 { Side::Left } else { Side::Right }
}

impl Command {
    pub fn of(command: &Live, shelf: &mut Shelf) -> Self {
        match command.clone() {
            Live::Grab { body, local_point } => Self::Grab(body.key(), local_point),
            Live::Drag { target } => Self::Drag(target),
            Live::Release => Self::Release,
            Live::Spawn(Spawn { name, solid, material, pose, velocity }) => {
                let (solid, material) = (store_solid(&solid, shelf), store_material(&material, shelf));
                Self::Spawn { name, solid, material, pose: pose.into(), velocity }
            }
            Live::Remove { body } => Self::Remove(body.key()),
            Live::Impulse { body, impulse, point } => Self::Impulse(body.key(), impulse, point),
            Live::Strike(Strike { body, local_point, velocity, radius, pieces }) => {
                Self::Strike { body: body.key(), local_point, velocity, radius, pieces }
            }
            Live::Explode(Explosion { point, radius, speed, pieces }) => Self::Explode { point, radius, speed, pieces },
            Live::Slice(Sweep { from, to, kerf }) => Self::Slice { from, to, kerf },
            Live::Hand(side, action) => Self::Hand(side as u8, Action::of(action)),
            Live::Clamp { body, local_point } => Self::Clamp(body.key(), local_point),
            Live::Unclamp { body } => Self::Unclamp(body.key()),
            Live::ClearOffcuts => Self::ClearOffcuts,
            Live::FreshStock => Self::FreshStock,
            Live::Cloth(ClothAction::Grab { holder, cloth, vertex }) => {
                Self::GrabCloth(store_holder(holder), cloth, vertex)
            }
            Live::Cloth(ClothAction::Drag { holder, target }) => Self::DragCloth(store_holder(holder), target),
            Live::Cloth(ClothAction::Release(holder)) => Self::ReleaseCloth(store_holder(holder)),
            Live::Cloth(ClothAction::Detect { method, culling, count_misses }) => {
                Self::Detect { method: method.name().into(), culling: culling.name().into(), count_misses }
            }
            Live::Fluid(FluidAction { center, radius, velocity, adds }) => {
                Self::Fluid { center, radius, velocity, adds }
            }
            Live::Crowd(CrowdAction::Send(people, point)) => Self::SendPeople(people, point),
            Live::Crowd(CrowdAction::Release(people)) => Self::ReleasePeople(people),
            Live::Abandon => Self::Abandon,
        }
    }

    pub fn restored(self, store: &mut Store) -> Result<Live, String> {
        let id = BodyId::from_key;
        let counted =
            |pieces: usize| require((1..=MAX_PIECES).contains(&pieces), "a number of pieces").map(|()| pieces);
        Ok(match self {
            Self::Grab(body, local_point) => Live::Grab { body: id(body), local_point },
            Self::Drag(target) => Live::Drag { target },
            Self::Release => Live::Release,
            Self::Spawn { name, solid, material, pose, velocity } => {
                let (solid, material) = (restore_solid(solid, store)?, restore_material(material, store)?);
                Live::Spawn(Spawn { name, solid, material, pose: pose.into(), velocity })
            }
            Self::Remove(body) => Live::Remove { body: id(body) },
            Self::Impulse(body, impulse, point) => Live::Impulse { body: id(body), impulse, point },
            Self::Strike { body, local_point, velocity, radius, pieces } => {
                Live::Strike(Strike { body: id(body), local_point, velocity, radius, pieces: counted(pieces)? })
            }
            Self::Explode { point, radius, speed, pieces } => {
                Live::Explode(Explosion { point, radius, speed, pieces: counted(pieces)? })
            }
            Self::Slice { from, to, kerf } => Live::Slice(Sweep { from, to, kerf }),
            Self::Hand(hand, action) => Live::Hand(side_of(hand), action.restored()?),
            Self::Clamp(body, local_point) => Live::Clamp { body: id(body), local_point },
            Self::Unclamp(body) => Live::Unclamp { body: id(body) },
            Self::ClearOffcuts => Live::ClearOffcuts,
            Self::FreshStock => Live::FreshStock,
            Self::GrabCloth(hand, cloth, vertex) => {
                Live::Cloth(ClothAction::Grab { holder: restore_holder(hand), cloth, vertex })
            }
            Self::DragCloth(hand, target) => Live::Cloth(ClothAction::Drag { holder: restore_holder(hand), target }),
            Self::ReleaseCloth(hand) => Live::Cloth(ClothAction::Release(restore_holder(hand))),
            Self::Detect { method, culling, count_misses } => {
                let (method, culling) =
                    (named(Method::ALL, Method::name, &method)?, named(Culling::ALL, Culling::name, &culling)?);
                Live::Cloth(ClothAction::Detect { method, culling, count_misses })
            }
            Self::Fluid { center, radius, velocity, adds } => {
                Live::Fluid(FluidAction { center, radius, velocity, adds })
            }
            Self::SendPeople(people, point) => Live::Crowd(CrowdAction::Send(people, point)),
            Self::ReleasePeople(people) => Live::Crowd(CrowdAction::Release(people)),
            Self::Abandon => Live::Abandon,
        })
    }
}

impl Action {
    fn of(action: HandAction) -> Self {
        match action {
            HandAction::Move(pose) => Self::Move(pose.into()),
            HandAction::Lose => Self::Lose,
            HandAction::Take(body) => Self::Take(body.key()),
            HandAction::TakeNearest => Self::TakeNearest,
            HandAction::Fetch(kind) => Self::Fetch(kind.name().into()),
            HandAction::PutBack => Self::PutBack,
            HandAction::LetGo => Self::LetGo,
            HandAction::Trigger(is_pulled) => Self::Trigger(is_pulled),
            HandAction::BearDown(depth) => Self::BearDown(depth),
        }
    }

    fn restored(self) -> Result<HandAction, String> {
        Ok(match self {
            Self::Move(pose) => HandAction::Move(pose.into()),
            Self::Lose => HandAction::Lose,
            Self::Take(body) => HandAction::Take(BodyId::from_key(body)),
            Self::TakeNearest => HandAction::TakeNearest,
            Self::Fetch(kind) => HandAction::Fetch(named(ToolKind::ALL, ToolKind::name, &kind)?),
            Self::PutBack => HandAction::PutBack,
            Self::LetGo => HandAction::LetGo,
            Self::Trigger(is_pulled) => HandAction::Trigger(is_pulled),
            Self::BearDown(depth) => HandAction::BearDown(depth),
        })
    }
}
