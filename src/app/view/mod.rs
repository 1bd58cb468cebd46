//! The three-dimensional picture: bodies, camera, light and overlays, all drawn from the session's frames.

mod blades;
mod bodies;
mod camera;
mod cloth;
mod crowd;
mod cuts;
mod extent;
mod figure;
mod fluid;
mod hierarchy;
mod links;
mod model;
mod orbit;
mod outline;
mod overlays;
mod paint;
mod pictures;
mod prepared;
mod ramp;
mod readiness;
mod sawdust;
mod sky;
mod slotted;
mod surface;
mod wearer;

use bevy::prelude::*;

use super::Stage;
pub use bodies::{Bodies, Hit};
#[cfg(feature = "vr")]
pub use camera::{Eye, WindowCamera};
pub use cloth::{ClothPick, pick};
pub use crowd::{CrowdCost, DENSEST, DENSITY_RAMP, GOAL, LEVEL_RAMP, Stopwatch};
pub use cuts::{CUT_BOX, HULL_ROLES};
pub use extent::Extent;
pub use fluid::{BLOCKED_FACES, PRESSURE_RAMP, PROBE, SPEED_RAMP, SliceScale, cells_by_level, level_color};
pub use hierarchy::{BINORMAL_CONE, BODY_BOX, CLOTH_BOX, NORMAL_CONE};
pub use orbit::{Orbit, Ray};
pub use outline::box_edges;
pub use overlays::{Coverage, PRESSING, SEPARATE, UNCOLORED, solver_color};
pub use paint::{Activity, Paints};
pub use prepared::Prepared;
pub use ramp::on_ramp;
pub use readiness::Readiness;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bodies>()
        .init_resource::<Orbit>()
        .init_resource::<Paints>()
        .add_plugins((readiness::plugin, figure::plugin, overlays::plugin, links::plugin, fluid::plugin, crowd::plugin))
        .add_systems(Startup, (camera::spawn, sky::spawn).chain())
        .add_systems(
            Update,
            (
                camera::frame_new_scene,
                bodies::follow_frames,
                (
                    camera::follow_orbit,
                    camera::apply_quality,
                    sky::fit_shadows,
                    cloth::draw,
                    (overlays::draw, hierarchy::draw).chain(),
                    (links::draw, wearer::draw),
                    blades::draw,
                    sawdust::draw,
                ),
            )
                .chain()
                .in_set(Stage::Draw),
        );
}
