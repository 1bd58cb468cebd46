//! The room in the scene: where it starts, the eyes in it, and the window's view of it.

use bevy::prelude::*;
use bevy_mod_xr::camera::{XrCamera, XrProjection};
use bevy_mod_xr::session::XrTrackingRoot;
use kerf_scene::Stand;

use super::hands::Tracking;
use super::player::{Player, heading};
use crate::app::session::{SceneOpened, Session};
use crate::app::settings::{Settings, Tool};
use crate::app::sound::Ears;
use crate::app::view::{Bodies, Eye, Orbit, Ray};

/// In metres. People bring the work close to see a cut.
pub const NEAR_PLANE: f32 = 0.02;

/// The window trails the wearer's gaze by about this many seconds, since a head shakes too much to watch.
const GAZE_LAG: f32 = 0.3;

/// The window's view, when it is the wearer's.
#[derive(Resource, Default)]
pub struct Spectator {
    pub follows_head: bool,
}

pub fn enter_new_scene(
    mut opened: MessageReader<SceneOpened>,
    session: Res<Session>,
    bodies: Res<Bodies>,
    mut player: ResMut<Player>,
    mut settings: ResMut<Settings>,
) {
    if opened.read().filter(|opened| !opened.is_reload).count() > 0 {
        // The mouse saws with one of the wearer's hands, which a click on the window should not snatch.
        if settings.tool == Tool::Saw {
            settings.tool = Tool::Grab;
        }
        player.enter(&stand(&session, &bodies));
    }
}

/// The scene's own, or else on the floor below its camera and facing the same way.
pub fn stand(session: &Session, bodies: &Bodies) -> Stand {
    let (scene, extent) = (&session.status.scene, &session.extent);
    scene.vr.unwrap_or_else(|| {
        let mut camera = Orbit::default();
        camera.go_home(scene.camera.as_ref(), extent);
        let below = bodies.pick(Ray { origin: camera.eye(), direction: Vec3::NEG_Y }).filter(|hit| !hit.info.is_free());
        let floor = below.map(|hit| hit.point.y).or(extent.ground).unwrap_or(extent.whole.min.y);
        let (facing, ..) = heading(camera.rotation()).to_euler(EulerRot::YXZ);
        Stand { position: camera.eye().with_y(floor), facing }
    })
}

pub fn follow_player(player: Res<Player>, mut root: Single<&mut Transform, With<XrTrackingRoot>>) {
    root.set_if_neq(super::transform_of(player.room()));
}

pub fn hear_from_head(tracking: Res<Tracking>, player: Res<Player>, session: Res<Session>, mut ears: ResMut<Ears>) {
    ears.0 = tracking.head.map(|head| player.room() * head);
    session.note_head(ears.0);
}

/// Each session brings new cameras.
pub fn adopt_eyes(mut commands: Commands, mut eyes: Query<(Entity, &mut Projection), Added<XrCamera>>) {
    for (entity, mut projection) in &mut eyes {
        commands.entity(entity).insert(Eye);
        if let Projection::Custom(custom) = &mut *projection
            && let Some(lens) = custom.get_mut::<XrProjection>()
        {
            lens.near = NEAR_PLANE;
        }
    }
}

pub fn follow_head(
    spectator: Res<Spectator>,
    (tracking, player): (Res<Tracking>, Res<Player>),
    (session, time): (Res<Session>, Res<Time<Real>>),
    mut orbit: ResMut<Orbit>,
) {
    if let Some(head) = tracking.head.filter(|_| spectator.follows_head).map(|head| player.room() * head) {
        let share = 1.0 - (-time.delta_secs() / GAZE_LAG).exp();
        let gaze = orbit.rotation().slerp(head.rotation, share) * Vec3::NEG_Z;
        let camera = kerf_scene::Camera { position: head.position, look_at: head.position + gaze };
        orbit.go_home(Some(&camera), &session.extent);
    }
}
