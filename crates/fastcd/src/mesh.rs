//! One mesh in a detector: its triangles, the paths of its vertices, and its tree.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use kerf_geometry::{Aabb, Pose};

use crate::bounds::{Bounds, Path};
use crate::topology::Topology;
use crate::tree::Tree;
use crate::upkeep::Upkeep;

/// So that a triangle's index leaves room for three more bits.
const MOST_TRIANGLES: usize = 1 << 29;

/// Vertices that are not finite are put here, so that they cannot spoil the boxes of others.
const FARTHEST: f32 = f32::MAX;

/// What a mesh is tested against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Itself and every other mesh.
    Deforming,
    /// Deforming meshes, and other rigid ones only if the settings say so.
    Rigid,
}

/// What lasts until the next change of topology. Snapshots share it.
#[derive(Debug)]
pub struct Surface {
    /// As given when the mesh was added or replaced: what poses move.
    pub rest: Vec<Vec3>,
    rest_bounds: Aabb,
    pub triangles: Vec<[u32; 3]>,
    topology: OnceLock<Topology>,
}

impl Surface {
    fn new(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        assert!(triangles.len().max(positions.len()) < MOST_TRIANGLES, "the mesh is too large");
        let highest = triangles.as_flattened().iter().max();
        assert!(highest.is_none_or(|&vertex| (vertex as usize) < positions.len()), "a triangle names a missing vertex");
        let rest_bounds = Aabb::from_points(positions.iter().copied());
        Self { rest: positions.to_vec(), rest_bounds, triangles: triangles.to_vec(), topology: OnceLock::new() }
    }

    /// Found on first use: a rigid piece that nothing comes near never needs it.
    pub fn topology(&self) -> &Topology {
        self.topology.get_or_init(|| Topology::new(self.rest.len(), &self.triangles))
    }
}

#[derive(Clone, Debug)]
pub struct Mesh {
    pub kind: Kind,
    pub surface: Arc<Surface>,
    /// Out of date while `poses` is set and `moved` is true.
    pub paths: Vec<Path>,
    poses: Option<[Pose; 2]>,
    /// Whether the tree is behind the vertices.
    pub moved: bool,
    pub tree: Tree,
    pub upkeep: Upkeep,
    /// By vertex during a query on some vertices of this mesh, and otherwise empty.
    marks: Vec<bool>,
}

impl Mesh {
    pub fn new(kind: Kind, positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let surface = Arc::new(Surface::new(positions, triangles));
        Self {
            kind,
            surface,
            paths: Vec::new(),
            poses: Some([Pose::IDENTITY; 2]),
            moved: true,
            tree: Tree::default(),
            upkeep: Upkeep::default(),
            marks: Vec::new(),
        }
    }

    pub fn replace(&mut self, positions: &[Vec3], triangles: &[[u32; 3]]) {
        let mut old = std::mem::replace(self, Self::new(self.kind, positions, triangles));
        if self.kind == Kind::Deforming && old.upkeep.keeps_torn_trees() && old.tree.follow_tear(triangles) {
            (self.tree, self.upkeep) = (old.tree, old.upkeep);
        }
    }

    pub fn set_positions(&mut self, start: &[Vec3], end: &[Vec3]) {
        let vertices = self.surface.rest.len();
        assert!(start.len() == vertices && end.len() == vertices, "a mesh needs one position for each vertex");
        self.paths.clear();
        self.paths.extend(start.iter().zip(end).map(|(&start, &end)| finite_path(start, end)));
        (self.poses, self.moved) = (None, true);
    }

    pub fn set_poses(&mut self, poses: [Pose; 2]) {
        self.moved |= self.poses != Some(poses);
        self.poses = Some(poses);
    }

    pub fn path(&self, vertex: usize) -> Path {
        self.poses.map_or_else(|| self.paths[vertex], |poses| posed_path(&poses, self.surface.rest[vertex]))
    }

    /// Round the mesh over the whole step. It needs no refit.
    pub fn bounds(&self) -> Bounds {
        match (self.moved, self.poses, self.tree.nodes.first()) {
            _ if self.surface.triangles.is_empty() => Bounds::EMPTY,
            (false, _, Some(root)) => root.bounds.swept(),
            (_, Some(poses), _) => {
                let rest = &self.surface.rest_bounds;
                let bounds = rest.transformed(&poses[0]).union(&rest.transformed(&poses[1]));
                // Vertices are rounded otherwise than the box's corners.
                let reach = |bounds: &Aabb| bounds.min.abs().max(bounds.max.abs()).max_element();
                let bounds = bounds.expanded(64.0 * f32::EPSILON * (reach(&bounds) + reach(rest)));
                if bounds.is_empty() { Bounds::point(glam::Vec3A::ZERO).expanded(FARTHEST) } else { bounds.into() }
            }
            _ => self.paths.iter().fold(Bounds::EMPTY, |all, path| all.union(path.bounds())),
        }
    }

    /// Marks these vertices and no others.
    pub fn mark(&mut self, vertices: &[u32]) {
        self.marks.clear();
        self.marks.resize(if vertices.is_empty() { 0 } else { self.surface.rest.len() }, false);
        vertices.iter().for_each(|&vertex| self.marks[vertex as usize] = true);
        if vertices.is_empty() {
            self.tree.nodes.iter_mut().for_each(|node| node.marked = false);
        } else {
            self.tree.mark(|vertex| self.marks[vertex as usize]);
        }
    }

    #[inline(always)]
    pub fn is_marked(&self, vertex: u32) -> bool {
        self.marks.get(vertex as usize).is_some_and(|&marked| marked)
    }

    /// Brings `paths` up to date, and returns whether they had moved.
    pub fn settle(&mut self) -> bool {
        if let Some(poses) = self.poses.filter(|_| self.moved) {
            self.paths.clear();
            self.paths.extend(self.surface.rest.iter().map(|&rest| posed_path(&poses, rest)));
        }
        std::mem::take(&mut self.moved)
    }
}

#[inline]
fn posed_path(poses: &[Pose; 2], rest: Vec3) -> Path {
    finite_path(poses[0].rotation * rest + poses[0].position, poses[1].rotation * rest + poses[1].position)
}

#[inline]
fn finite_path(start: Vec3, end: Vec3) -> Path {
    let path = Path::new(start, end);
    if path.start.is_finite() && path.end.is_finite() {
        path
    } else {
        Path::new(Vec3::splat(FARTHEST), Vec3::splat(FARTHEST))
    }
}
