//! The shape of a body: what collides, what is drawn, and its mass.

use glam::{Vec3, Vec3A};

use crate::tolerances::LEAST_FILL;
use crate::triangle::each_corner;
use crate::{Appearance, Convex, Hull, HullError, MassProperties, Pose, Shell, TriangleMesh};

/// One convex piece of a solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// Where it is in the solid's frame.
    pub pose: Pose,
    /// Its shape.
    pub convex: Convex,
}

impl From<Hull> for Part {
    fn from(hull: Hull) -> Self {
        Self { pose: Pose::IDENTITY, convex: Convex::Hull(hull) }
    }
}

/// The shape of a body, in the body's own frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    /// What collides. Empty means that `surface` itself collides, which a dynamic body does only as a shell.
    pub parts: Vec<Part>,
    /// What is drawn and exported. Its triangles share indices.
    pub surface: TriangleMesh,
    /// How the triangles of `surface` look. Empty unless they came from a file that says.
    pub appearance: Appearance,
    /// At density 1. A shell has no volume, and its inertia is at 1 kg/m².
    pub mass: MassProperties,
    /// Set if `surface` is a sheet that has mass, and not the boundary of a volume.
    pub shell: Option<Shell>,
}

impl Solid {
    /// A solid of one part, at the origin.
    pub fn from_convex(convex: Convex) -> Self {
        let (surface, mass) = (convex.to_mesh(), convex.mass_properties());
        Self {
            parts: vec![Part { pose: Pose::IDENTITY, convex }],
            surface,
            appearance: Appearance::default(),
            mass,
            shell: None,
        }
    }

    /// A compound. Volume where parts overlap counts twice. Each part is a closed shell of its own in `surface`:
    /// welding parts that touch would put four triangles on one edge.
    pub fn from_parts(parts: Vec<Part>) -> Self {
        let mut surface = TriangleMesh::default();
        for part in &parts {
            let (mesh, first) = (part.convex.to_mesh(), surface.positions.len() as u32);
            surface.positions.extend(mesh.positions.iter().map(|&position| part.pose.transform_point(position)));
            surface.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|index| first + index)));
        }
        let masses: Vec<_> = parts.iter().map(|part| (part.pose, part.convex.mass_properties())).collect();
        Self { parts, surface, appearance: Appearance::default(), mass: MassProperties::combined(&masses), shell: None }
    }

    /// A solid that is drawn and weighed as a closed mesh, and collides as `hulls`. The mesh is not welded, since
    /// vertices that repair has parted share a position.
    pub fn from_closed(mesh: TriangleMesh, appearance: Appearance, hulls: Vec<Hull>) -> Self {
        Self {
            parts: hulls.into_iter().map(Part::from).collect(),
            mass: mesh.mass_properties(),
            surface: mesh,
            appearance,
            shell: None,
        }
    }

    /// Six times its volume over its area: see [`girth`](crate::triangle::girth).
    pub fn girth(&self) -> f32 {
        let twice_area = |&corners: &[u32; 3]| {
            let [a, b, c] = each_corner(corners, |vertex| Vec3A::from(self.surface.positions[vertex as usize]));
            f64::from((b - a).cross(c - a).length())
        };
        let twice_area: f64 = self.surface.triangles.iter().map(twice_area).sum();
        (12.0 * f64::from(self.mass.volume) / twice_area.max(f64::MIN_POSITIVE)) as f32
    }

    /// A solid that collides as its triangles. Its volume is zero if the mesh is open.
    pub fn from_surface(mesh: TriangleMesh) -> Self {
        let surface = mesh.welded();
        let mass = if surface.is_closed() {
            surface.mass_properties()
        } else if surface.positions.is_empty() {
            MassProperties::massless(Vec3::ZERO)
        } else {
            MassProperties::massless(surface.bounds().center())
        };
        Self { parts: Vec::new(), surface, appearance: Appearance::default(), mass, shell: None }
    }

    /// A solid that is drawn as the mesh and collides as its hull. Its mass is the mesh's if that encloses a
    /// volume, and otherwise the hull's.
    pub fn wrapping(mesh: TriangleMesh) -> Result<Self, HullError> {
        let Self { surface, mass, .. } = Self::from_surface(mesh);
        let hull = Hull::from_points(&surface.positions)?;
        let hull_mass = hull.mass_properties();
        let mass = if mass.volume > LEAST_FILL * hull_mass.volume && !hull.was_thickened() { mass } else { hull_mass };
        Ok(Self { parts: vec![hull.into()], surface, appearance: Appearance::default(), mass, shell: None })
    }
}
