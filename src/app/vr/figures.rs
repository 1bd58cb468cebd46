//! What is drawn of the player: the controllers and their rays, the tools that they hold, and a headset for onlookers.

use std::f32::consts::FRAC_PI_2;

use bevy::camera::visibility::RenderLayers;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_mod_xr::session::XrTracker;
use kerf_sim::Side;

use super::hands::{Hands, Tracking};
use super::menu::Menu;
use super::player::Player;
use crate::app::session::Session;
use crate::app::view::{Bodies, Orbit, WindowCamera};

const PLASTIC: Color = Color::srgb(0.16, 0.17, 0.19);
const BUTTON: Color = Color::srgb(0.62, 0.65, 0.70);
const POINTER: Color = Color::srgb(1.0, 0.72, 0.36);
const REFUSED: Color = Color::srgb(0.85, 0.25, 0.2);

/// What only the window's camera sees.
const ONLOOKERS: usize = 1;

/// In metres: a ray that misses the menu, the ring where a teleport lands, and how near the window's camera may come
/// to the headset before that is hidden.
const IDLE_RAY: f32 = 0.25;
const LANDING_RADIUS: f32 = 0.25;
const HEAD_ROOM: f32 = 0.6;

#[derive(Default, Reflect, GizmoConfigGroup)]
#[reflect(no_auto_register)]
pub struct Pointers;

#[derive(Resource)]
pub struct Figures {
    controllers: [Entity; 2],
    headset: Entity,
}

pub fn plugin(app: &mut App) {
    let config = GizmoConfig { line: GizmoLineConfig { width: 3.0, ..default() }, ..default() };
    app.insert_gizmo_config(Pointers, config).add_systems(PostStartup, spawn);
}

fn spawn(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    window_camera: Single<Entity, With<WindowCamera>>,
) {
    let mut paint = |base_color| materials.add(StandardMaterial { base_color, perceptual_roughness: 0.6, ..default() });
    let [plastic, button, accent] = [PLASTIC, BUTTON, POINTER].map(&mut paint);
    let at = Transform::from_xyz;
    let tilted = |place: Transform, angle| place.with_rotation(Quat::from_rotation_x(angle));
    // A Vive wand in its grip pose: the handle, the ring, the trackpad, and the menu, grip and trigger buttons.
    let parts: [(Mesh, _, _); 6] = [
        (Capsule3d::new(0.019, 0.12).into(), &plastic, tilted(at(0.0, 0.0, 0.0), FRAC_PI_2)),
        (Torus::new(0.018, 0.044).into(), &plastic, tilted(at(0.0, -0.018, -0.098), -0.9)),
        (Cylinder::new(0.018, 0.012).into(), &button, at(0.0, 0.015, -0.036)),
        (Sphere::new(0.005).into(), &accent, at(0.0, 0.017, -0.064)),
        (Cuboid::new(0.042, 0.01, 0.022).into(), &button, at(0.0, -0.002, 0.004)),
        (Cuboid::new(0.012, 0.024, 0.008).into(), &accent, tilted(at(0.0, -0.026, -0.04), 0.35)),
    ];
    let parts = parts.map(|(mesh, paint, place)| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(paint.clone()), place));
    let controllers = Side::BOTH.map(|_| {
        let mut controller = commands.spawn((Transform::IDENTITY, Visibility::Hidden, XrTracker));
        for part in &parts {
            controller.with_child(part.clone());
        }
        controller.id()
    });

    let visor = (Mesh3d(meshes.add(Cuboid::new(0.19, 0.1, 0.12))), MeshMaterial3d(plastic));
    let headset =
        commands.spawn((visor, RenderLayers::layer(ONLOOKERS), NotShadowCaster, Visibility::Hidden, XrTracker));
    let headset = headset.id();
    commands.entity(*window_camera).insert(RenderLayers::default().with(ONLOOKERS));
    commands.insert_resource(Figures { controllers, headset });
}

pub fn follow_devices(
    figures: Res<Figures>,
    (tracking, player): (Res<Tracking>, Res<Player>),
    (session, orbit): (Res<Session>, Res<Orbit>),
    mut places: Query<(&mut Transform, &mut Visibility)>,
) {
    // A tool's handle takes the controller's place.
    let controllers = Side::BOTH.map(|side| side as usize).map(|side| {
        let has_tool = session.status.frame.hands[side].tool.is_some() && !session.paused();
        (figures.controllers[side], tracking.controllers[side].poses.filter(|_| !has_tool).map(|poses| poses.grip))
    });
    let head = tracking.head.filter(|&head| (player.room() * head).position.distance(orbit.eye()) > HEAD_ROOM);
    for (entity, pose) in controllers.into_iter().chain([(figures.headset, head)]) {
        if let Ok((transform, visibility)) = places.get_mut(entity) {
            super::place(transform, visibility, pose);
        }
    }
}

pub fn draw_pointers(
    mut lines: Gizmos<Pointers>,
    (tracking, player): (Res<Tracking>, Res<Player>),
    hands: Res<Hands>,
    menu: Res<Menu>,
) {
    for (side, hand) in Side::BOTH.into_iter().zip(hands.iter()) {
        if let Some(throw) = &hand.throw {
            lines.linestrip(throw.points.iter().copied(), if throw.landing.is_some() { POINTER } else { REFUSED });
            if let Some(landing) = throw.landing {
                let flat = Isometry3d::new(landing + Vec3::Y * 0.01, Quat::from_rotation_x(FRAC_PI_2));
                lines.circle(flat, LANDING_RADIUS, POINTER);
            }
        } else if let Some(poses) = tracking.controllers[side as usize].poses.filter(|_| menu.is_open()) {
            let aim = player.room() * poses.aim;
            let end = aim.transform_point(Vec3::NEG_Z * menu.distance(side).unwrap_or(IDLE_RAY));
            lines.line(aim.position, end, POINTER);
        }
    }
}

/// The simulation is a step or more behind the hand, which shows. So a free tool is drawn where the hand is, and
/// anything else that is held at its newest pose.
pub fn draw_held(
    mut bodies: ResMut<Bodies>,
    (tracking, player): (Res<Tracking>, Res<Player>),
    session: Res<Session>,
    mut transforms: Query<&mut Transform>,
) {
    let frame = &session.status.frame;
    for (hand, controller) in frame.hands.iter().zip(&tracking.controllers) {
        let Some(Ok(index)) = hand.held.map(|held| frame.bodies.binary_search_by_key(&held, |body| body.id)) else {
            continue;
        };
        let is_free = hand.tool.is_some() && !hand.blade.is_guided && !hand.blade.is_touching && !session.paused();
        let tracked = controller.poses.filter(|_| is_free).map(|poses| player.tool_pose(poses));
        let body = &frame.bodies[index];
        bodies.draw_at(body.id, tracked.unwrap_or(body.pose), &mut transforms);
    }
}
