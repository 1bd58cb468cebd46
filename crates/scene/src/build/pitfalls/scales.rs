//! Sizes and distances that suggest a wrong unit.

use kerf_formats::excerpt;

use super::{Cast, rough};
use crate::diagnostics::Diagnostics;
use crate::limits::{COARSEST_ROUNDING, PLAUSIBLE_SIZES, STRONGEST_PLAUSIBLE_GRAVITY, WIDEST_PLAUSIBLE_SCENERY};
use crate::model::Motion;
use crate::text::Fields;

pub(super) fn warn(top: Fields, cast: &Cast, diagnostics: &mut Diagnostics) {
    let gravity = cast.scene.world.gravity.length();
    if let Some(world) = top.table("world").filter(|_| gravity > STRONGEST_PLAUSIBLE_GRAVITY) {
        let message =
            format!("`gravity` is {} times the Earth's; check its scale, which is m/s²", rough(gravity / 9.81));
        diagnostics.warn(world.place("gravity"), message);
    }
    // A piece is as small as the cut left it, and a tool has the size of its kind.
    for (fields, copies) in cast.tables.iter().filter(|(_, copies)| cast.scene.bodies[copies.start].tool.is_none()) {
        let (body, length) = (&cast.scene.bodies[copies.start], cast.boxes[copies.start].size().max_element());
        let (moves, name) = (body.motion == Motion::Dynamic, excerpt(&body.source));
        let is_plausible = if moves { PLAUSIBLE_SIZES.contains(&length) } else { length < WIDEST_PLAUSIBLE_SCENERY };
        let reach =
            [copies.start, copies.end - 1].map(|copy| cast.scene.bodies[copy].pose.position.abs().max_element());
        if body.piece.is_some() {
            continue;
        } else if !is_plausible && !has_advice_of_its_own(*fields, length) {
            diagnostics.warn(fields.place("shape"), wrong_size(&name, length));
        } else if let reach = reach[0].max(reach[1])
            && moves
            && reach * f32::EPSILON > COARSEST_ROUNDING * length
        {
            let fault = format!("`{name}` is too small for its distance of {} m from the origin", rough(reach));
            diagnostics.warn(fields.place("position"), format!("{fault}: at that scale it moves in jumps"));
        }
    }
    for (fields, cloth) in top.tables("cloth").into_iter().flatten().zip(&cast.scene.cloths) {
        let length = cloth.mesh.bounds().size().max_element();
        if !PLAUSIBLE_SIZES.contains(&length) && !has_advice_of_its_own(fields, length) {
            diagnostics.warn(fields.place("shape"), wrong_size(&excerpt(&cloth.name), length));
        }
    }
}

/// A large mesh is either told of as it is read, or says what its units are.
fn has_advice_of_its_own(fields: Fields, length: f32) -> bool {
    let mesh = fields.table("shape").and_then(|shape| shape.table("mesh"));
    length > 1.0 && mesh.is_some_and(|mesh| ["scale", "fit"].into_iter().all(|key| mesh.given(key).is_none()))
}

fn wrong_size(name: &str, length: f32) -> String {
    format!("`{name}` is {} m across; check its scale, since sizes are in metres", rough(length))
}
