//! A body's `shell` and `open`.

use glam::Vec3;

use crate::diagnostics::Diagnostics;
use crate::keys::SIDES;
use crate::text::Fields;

/// What a body's keys ask for, if they make it a shell.
#[derive(Debug)]
pub(super) struct ShellKeys {
    pub mass_per_area: f32,
    /// Unit axes, each once and in a fixed order.
    pub open: Vec<Vec3>,
}

/// The outer `None` follows an error, and the inner one is for a body that is no shell.
pub(super) fn read_shell(body: Fields, shape: Fields, diagnostics: &mut Diagnostics) -> Option<Option<ShellKeys>> {
    if body.given("shell").is_none() {
        let Some(open) = body.given("open") else { return Some(None) };
        diagnostics.error(open.key_place, "only a shell can be `open`").help("add `shell = { mass_per_area = 2.0 }`");
        return None;
    }
    let shell = body.table("shell");
    if let Some(open) = shell.and_then(|shell| shell.given("open")).and(body.given("open")) {
        diagnostics.error(open.key_place, "`open` is given twice, here and in `shell`");
        return None;
    }
    let holder = shell.filter(|shell| shell.given("open").is_some()).unwrap_or(body);
    let open = read_open(holder, shape, diagnostics)?;
    Some(Some(ShellKeys { mass_per_area: shell?.number("mass_per_area")? as f32, open }))
}

fn read_open(holder: Fields, shape: Fields, diagnostics: &mut Diagnostics) -> Option<Vec<Vec3>> {
    let Some(list) = holder.given("open") else { return Some(Vec::new()) };
    let names: Vec<&str> =
        list.items().iter().map(|item| item.text()).collect::<Option<_>>().filter(|_| !list.is_refused())?;
    let is = |kind: &str| shape.given(kind).is_some();
    if let Some(kind) = ["capsule", "hull", "compound", "mesh"].into_iter().find(|kind| is(kind) && !names.is_empty()) {
        let message = format!("only a box, cylinder or sphere can be `open`, and this is a {kind}");
        diagnostics.error(list.key_place, message).help("a mesh is open wherever its file has no faces");
        return None;
    }
    if let Some(index) = names.iter().position(|name| is("cylinder") && !name.ends_with('y')) {
        let message = format!("a cylinder has no `{}` face; its ends are `+y` and `-y`", names[index]);
        diagnostics.error(list.items()[index].place, message).help("`rotation_deg` turns an end to another side");
        return None;
    }

    let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let open: Vec<Vec3> =
        SIDES.iter().zip(axes).filter(|(name, _)| names.contains(name)).map(|(_, axis)| axis).collect();
    let fault = if is("sphere") && open.iter().any(|&side| open.contains(&-side)) {
        "both halves of the sphere"
    } else if open.len() == SIDES.len() {
        "every face of the box"
    } else {
        return Some(open);
    };
    diagnostics.error(list.place, format!("`open` takes away {fault}, so nothing is left"));
    None
}
