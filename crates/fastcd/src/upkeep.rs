//! How each method keeps a mesh's tree up to date.

use crate::cones::Criterion;
use crate::mesh::Mesh;
use crate::tree::{Builder, Gauge, Refit, Tree};
use crate::{Kind, Method, Settings};

/// The state of a mesh's tree.
#[derive(Clone, Debug, Default)]
pub struct Upkeep {
    /// That built it.
    method: Method,
    /// What its patches have been culled by since the mesh last moved, and the triangles in those that were.
    culled: Option<(Criterion, u32)>,
    /// How often a search has compared one of its leaves since it last moved.
    pub leaves_compared: u64,
    has_restructured_nodes: bool,
}

impl Upkeep {
    /// The contour test has stored a contour at every node, and so starts again.
    pub fn keeps_torn_trees(&self) -> bool {
        self.method != Method::ContourTest
    }

    pub fn culled_triangles(&self) -> u64 {
        self.culled.map_or(0, |(_, triangles)| triangles.into())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rebuilt {
    pub subtrees: u64,
    pub triangles: u64,
}

impl Mesh {
    /// Readies a mesh that has triangles for a search whose boxes grow by `margin`, and that culls by `criterion`.
    pub fn update(&mut self, settings: &Settings, margin: f32, criterion: Option<Criterion>) -> Rebuilt {
        let (method, has_moved) = (settings.method, self.settle());
        let criterion = criterion.filter(|_| self.kind == Kind::Deforming);
        if method != self.upkeep.method || (has_moved && method == Method::FullRebuild) {
            (self.tree, self.upkeep) = (Tree::default(), Upkeep { method, ..Upkeep::default() });
        }
        let is_new = self.tree.nodes.is_empty();
        let needs_culling = criterion.is_some() && criterion != self.upkeep.culled.map(|(criterion, _)| criterion);
        if method == Method::SpatialHash || !(has_moved || is_new || needs_culling) {
            return Rebuilt::default();
        }

        let (tree, upkeep, surface, paths) = (&mut self.tree, &mut self.upkeep, &*self.surface, &self.paths[..]);
        let mut rebuilt = Rebuilt::default();
        if is_new {
            let builder = if method == Method::Fastcd { Builder::Fast } else { Builder::Careful };
            let find_topology = || (self.kind == Kind::Deforming).then(|| surface.topology());
            let topology;
            (*tree, topology) = rayon::join(|| Tree::new(builder, &surface.triangles, paths), find_topology);
            if let Some(topology) = topology.filter(|_| method == Method::ContourTest) {
                tree.store_contours(&topology.neighbors);
            }
            tree.nodes[0].restructured = true;
            rebuilt = Rebuilt { subtrees: 1, triangles: tree.faces.len() as u64 };
        }

        let neighbors = criterion.map(|_| &surface.topology().neighbors[..]);
        let keeps_cones = criterion.is_none() && Criterion::of(settings).is_some();
        let refit =
            Refit { paths, neighbors, keeps_cones, gauge: gauge(method, self.kind), margin, simd: settings.simd };
        tree.refit(&refit);
        // Each pair of leaves was counted at both its ends.
        let worn = tree.worn_subtrees(refit.gauge, std::mem::take(&mut upkeep.leaves_compared) / 2);
        if !worn.is_empty() {
            rebuilt.subtrees += worn.len() as u64;
            rebuilt.triangles += worn.iter().map(|&root| u64::from(tree.nodes[root].count)).sum::<u64>();
            tree.rebuild(&worn, paths);
            tree.refit_stale(&refit);
        }
        upkeep.has_restructured_nodes |= rebuilt.subtrees > 0;
        upkeep.culled = criterion
            .zip(neighbors)
            .map(|(criterion, neighbors)| (criterion, tree.cull(criterion, paths, neighbors, settings.simd)));
        rebuilt
    }

    pub fn forget_restructuring(&mut self) {
        if std::mem::take(&mut self.upkeep.has_restructured_nodes) {
            self.tree.nodes.iter_mut().for_each(|node| node.restructured = false);
        }
    }
}

fn gauge(method: Method, kind: Kind) -> Gauge {
    match (method, kind) {
        (Method::Fastcd, Kind::Deforming) => Gauge::SelfTests,
        (Method::Fastcd, Kind::Rigid) => Gauge::Area,
        (Method::OverlapVolume, _) => Gauge::SiblingOverlap,
        _ => Gauge::None,
    }
}
