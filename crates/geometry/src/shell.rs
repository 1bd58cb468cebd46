//! Shells: solids whose surface is a rigid sheet of no thickness.

use glam::Vec3;

use crate::{Appearance, Convex, Hull, MassProperties, Solid, TriangleMesh};

/// What makes a solid a shell. Its shape and its mass are those of [`Solid::surface`].
#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    /// In kg/m².
    pub mass_per_area: f32,
    /// In m².
    pub area: f32,
    /// A convex shape whose boundary the whole surface lies on, if one is known. What touches the surface from outside
    /// meets this shape there, so that a round shell rolls true. It stays valid when triangles are cut away.
    pub outline: Option<Convex>,
}

impl Solid {
    /// A shell of any triangles, open or closed and however wound. A face that is given twice weighs once. `None` if
    /// they have no area.
    pub fn shell(mesh: &TriangleMesh, mass_per_area: f32) -> Option<Self> {
        let surface = mesh.welded();
        let mut faces = surface.triangles.clone();
        faces.iter_mut().for_each(|face| face.sort_unstable());
        faces.sort_unstable();
        faces.dedup();
        let corners = faces.iter().map(|face| face.map(|vertex| surface.positions[vertex as usize]));
        let (area, mass) = MassProperties::of_sheet(corners, surface.bounds().center())?;
        let shell = Some(Shell { mass_per_area, area, outline: None });
        Some(Self { parts: Vec::new(), surface, appearance: Appearance::default(), mass, shell })
    }

    /// The shell of a convex shape, less what lies towards each of the unit axes in `open`: a ball's half, or any other
    /// shape's flat face. A hull of flat points is one sheet. `None` if nothing is left.
    pub fn convex_shell(convex: Convex, open: &[Vec3], mass_per_area: f32) -> Option<Self> {
        if let Convex::Hull(hull) = &convex
            && hull.was_thickened()
        {
            return Self::shell(&middle_sheet(hull), mass_per_area);
        }
        let TriangleMesh { positions, mut triangles } = convex.to_mesh();
        for &side in open {
            let heights = positions.iter().map(|position| side.dot(*position));
            let from = if matches!(convex, Convex::Sphere { .. }) { 0.0 } else { heights.fold(f32::MIN, f32::max) };
            triangles.retain(|triangle| triangle.iter().any(|&vertex| side.dot(positions[vertex as usize]) < from));
        }
        let mut solid = Self::shell(&TriangleMesh { positions, triangles }, mass_per_area)?;
        solid.shell.as_mut()?.outline = Some(convex);
        Some(solid)
    }

    /// In kilograms, when made of a material of `density`. A shell has its own mass for each square metre instead.
    pub fn mass_at(&self, density: f32) -> f32 {
        self.shell.as_ref().map_or(density * self.mass.volume, |shell| shell.mass_per_area * shell.area)
    }
}

/// The sheet that a thin slab was made from: its upper side, moved to half its height.
fn middle_sheet(slab: &Hull) -> TriangleMesh {
    let TriangleMesh { positions, triangles } = slab.to_mesh();
    let normal_of = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        (b - a).cross(c - a)
    };
    let widest = triangles.iter().map(normal_of).max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let (up, center) = (widest.unwrap_or_default().normalize_or_zero(), slab.mass_properties().center);
    TriangleMesh {
        triangles: triangles
            .iter()
            .filter(|triangle| normal_of(triangle).normalize_or_zero().dot(up) > 0.5)
            .copied()
            .collect(),
        positions: positions.iter().map(|&position| position - up * up.dot(position - center)).collect(),
    }
}
