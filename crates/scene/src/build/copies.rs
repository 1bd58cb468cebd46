//! `repeat`: where each copy of a body goes, and what it is called.

use std::sync::Arc;

use glam::{UVec3, Vec3};

use super::bodies::Original;
use crate::diagnostics::Diagnostics;
use crate::limits::MAX_COORDINATE;
use crate::model::Body;
use crate::names::{Names, file_safe};
use crate::text::Fields;

pub(super) struct Grid {
    count: UVec3,
    spacing: Vec3,
}

impl Grid {
    /// How many copies a `[[body]]` asks for. Each factor is within the limit on bodies, so the product fits.
    pub(super) fn count_in(body: Fields) -> Option<u64> {
        match body.given("repeat") {
            Some(_) => Some(body.table("repeat")?.vector("count")?.as_u64vec3().element_product()),
            None => Some(1),
        }
    }

    pub(super) fn read(fields: Fields, body: &Body, diagnostics: &mut Diagnostics) -> Option<Self> {
        if fields.given("repeat").is_none() {
            return Some(Self { count: UVec3::ONE, spacing: Vec3::ZERO });
        }
        let repeat = fields.table("repeat")?;
        let spacing = match repeat.given("spacing") {
            Some(spacing) => spacing.vector()?,
            None => body.solid.surface.bounds().transformed(&body.pose).size(),
        };
        let grid = Self { count: repeat.vector("count")?.as_uvec3(), spacing };
        if let Some(axis) = (0..3).find(|&axis| grid.count[axis] > 1 && spacing[axis] == 0.0) {
            let message =
                format!("`spacing` along {} is 0, so the copies would be in one place", ["X", "Y", "Z"][axis]);
            diagnostics.error(repeat.place("spacing"), message);
        }
        if (body.pose.position + grid.offset(grid.copies() - 1)).abs().max_element() > MAX_COORDINATE as f32 {
            let message = format!("the last copy is further from the origin than the limit of {MAX_COORDINATE} m");
            diagnostics.error(repeat.place("spacing"), message);
        }
        Some(grid)
    }

    pub(super) fn copies(&self) -> usize {
        self.count.element_product() as usize
    }

    /// From the first copy to this one.
    pub(super) fn offset(&self, copy: usize) -> Vec3 {
        let (copy, UVec3 { x, y, .. }) = (copy as u32, self.count);
        UVec3::new(copy % x, copy / x % y, copy / (x * y)).as_vec3() * self.spacing
    }
}

/// Every body of the scene.
pub(super) fn expand(originals: &[Original]) -> Vec<Body> {
    let originals: Vec<_> = originals.iter().filter_map(|each| Some((each.name, each.body.as_ref()?))).collect();
    // A name that can be used as written goes to its own body, and not to a copy or a changed name that comes earlier.
    let mut names = Names::default();
    let as_written = originals.iter().map(|(name, _)| name.filter(|&name| file_safe(name) == name));
    let as_written: Vec<Option<String>> = as_written.map(|name| Some(names.claim(name?))).collect();
    let mut bodies = Vec::with_capacity(originals.iter().map(|(_, (_, grid))| grid.copies()).sum());
    for ((given, (body, grid)), as_written) in originals.into_iter().zip(as_written) {
        let name = as_written.unwrap_or_else(|| names.claim(given.unwrap_or("body")));
        let source = if body.piece.is_some() { body.source.clone() } else { given.unwrap_or(&name).into() };
        let body = Body { source, ..body.clone() };
        if grid.copies() == 1 {
            bodies.push(Body { name, ..body });
            continue;
        }
        for copy in 0..grid.copies() {
            let mut body = Body { name: names.claim(&format!("{name}-{copy}")), ..body.clone() };
            body.path = body.path.map(|path| Arc::new(path.translated(grid.offset(copy))));
            body.pose.position += grid.offset(copy);
            body.pose = body.path.as_ref().map_or(body.pose, |path| path.pose_at(0.0));
            bodies.push(body);
        }
    }
    bodies
}
