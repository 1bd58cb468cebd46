//! The hierarchies as a view draws them.

use glam::Vec3;
use kerf_geometry::Aabb;

use crate::MeshId;
use crate::cones::Cone;
use crate::tree::{Face, Tree};

/// The directions within an angle of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ConeView {
    /// Of unit length.
    pub axis: Vec3,
    /// In radians, and less than a right angle.
    pub half_angle: f32,
}

/// One node of a mesh's hierarchy.
#[derive(Clone, Debug)]
pub struct NodeView<'a> {
    /// Whose it is.
    pub mesh: MeshId,
    /// The root's is 0.
    pub level: u32,
    /// Whether it has no children.
    pub is_leaf: bool,
    /// Round its triangles over the whole step.
    pub bounds: Aabb,
    /// The surface normal cone, unless it is too wide to cull or was not computed.
    pub normals: Option<ConeView>,
    /// The binormal cone, likewise, and only where the node reaches the mesh's boundary.
    pub binormals: Option<ConeView>,
    /// Whether it is a highest patch that the last continuous or discrete query did not search.
    pub culled: bool,
    /// Whether it is the root of a subtree that was built in this step.
    pub restructured: bool,
    faces: &'a [Face],
}

impl NodeView<'_> {
    /// The indices of its triangles in the mesh.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = u32> {
        self.faces.iter().map(|face| face.triangle)
    }
}

fn view(cone: Cone) -> Option<ConeView> {
    (cone.is_narrow() && !cone.is_empty()).then_some(ConeView { axis: cone.axis, half_angle: cone.half_angle })
}

/// Each node comes before its children.
pub(crate) fn nodes(mesh: MeshId, tree: &Tree) -> impl Iterator<Item = NodeView<'_>> {
    let mut levels = vec![0];
    tree.nodes.iter().map(move |node| {
        let level = levels.pop().expect("each node's parent has left its level");
        if !node.is_leaf() {
            levels.extend([level + 1; 2]);
        }
        NodeView {
            mesh,
            level,
            is_leaf: node.is_leaf(),
            bounds: node.bounds.swept().into(),
            normals: view(node.cones.normals),
            binormals: view(node.cones.binormals),
            culled: node.culled,
            restructured: node.restructured,
            faces: &tree.faces[node.faces()],
        }
    })
}
