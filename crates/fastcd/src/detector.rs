//! The meshes of one world, and the queries on them.

use glam::Vec3;
use kerf_collide::Hierarchy;
use kerf_geometry::{Aabb, Pose};
use rayon::prelude::*;

use crate::cones::Criterion;
use crate::mesh::Mesh;
use crate::search::{Found, Query, Search};
use crate::tree::Overlaps;
use crate::upkeep::Rebuilt;
use crate::{Impact, Intersection, Kind, Method, Moment, NodeView, Pair, Proximity, Settings, Statistics, overlay};

/// Names a mesh in one detector. It is never used again once the mesh has been removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId {
    index: u32,
    generation: u32,
}

impl MeshId {
    /// A small number that no other mesh has at the same time, to index arrays with.
    pub fn index(self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Debug)]
struct Slot {
    id: MeshId,
    mesh: Option<Mesh>,
}

/// Finds what touches among meshes whose vertices move on straight lines through a step.
///
/// Queries bring the hierarchies up to date themselves, and work in the current `rayon` pool. Their results are sorted,
/// and leave out pairs that share a vertex. Methods that take a [`MeshId`] panic if its mesh has been removed.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    /// May be changed at any time.
    pub settings: Settings,
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    statistics: Statistics,
}

impl Detector {
    /// A detector with no meshes.
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Adds a mesh that is at rest at `positions`. Vertices that no triangle uses are never tested.
    pub fn add(&mut self, kind: Kind, positions: &[Vec3], triangles: &[[u32; 3]]) -> MeshId {
        let index = self.vacant.pop().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            self.slots.push(Slot { id: MeshId { index, generation: 0 }, mesh: None });
            index
        });
        self.statistics.topology_changed = true;
        let slot = &mut self.slots[index as usize];
        slot.mesh = Some(Mesh::new(kind, positions, triangles));
        slot.id
    }

    /// Changes a mesh's topology, and leaves it at rest at `positions`. A tear that keeps the triangles in their order
    /// keeps the hierarchy too.
    pub fn replace(&mut self, id: MeshId, positions: &[Vec3], triangles: &[[u32; 3]]) {
        self.mesh_mut(id).replace(positions, triangles);
        self.statistics.topology_changed = true;
    }

    /// Removes a mesh, if it is still there.
    pub fn remove(&mut self, id: MeshId) {
        if self.contains(id) {
            self.slots[id.index()] = Slot { id: MeshId { generation: id.generation + 1, ..id }, mesh: None };
            self.vacant.push(id.index);
            self.statistics.topology_changed = true;
        }
    }

    /// Whether the mesh is still there.
    pub fn contains(&self, id: MeshId) -> bool {
        self.slots.get(id.index()).is_some_and(|slot| slot.id == id && slot.mesh.is_some())
    }

    /// Sets where each vertex is at the start and at the end of the step.
    pub fn set_positions(&mut self, id: MeshId, start: &[Vec3], end: &[Vec3]) {
        self.mesh_mut(id).set_positions(start, end);
    }

    /// The same, by moving the positions that the mesh was added with. It costs nothing while the poses stay as they
    /// are, or while the mesh is far from all that it is tested against.
    pub fn set_poses(&mut self, id: MeshId, start: &Pose, end: &Pose) {
        self.mesh_mut(id).set_poses([*start, *end]);
    }

    /// Where a vertex is at the start and at the end of the step.
    pub fn path(&self, id: MeshId, vertex: u32) -> [Vec3; 2] {
        let path = self.mesh(id).path(vertex as usize);
        [path.start.into(), path.end.into()]
    }

    /// A mesh's triangles, as they were given.
    pub fn triangles(&self, id: MeshId) -> &[[u32; 3]] {
        &self.mesh(id).surface.triangles
    }

    /// Clears the statistics, and the marks on restructured nodes.
    pub fn begin_step(&mut self) {
        self.statistics = Statistics::default();
        self.slots.iter_mut().filter_map(|slot| slot.mesh.as_mut()).for_each(Mesh::forget_restructuring);
    }

    /// Builds, refits and restructures the hierarchies that a query would need. Call it only to time that apart.
    pub fn update(&mut self) {
        self.prepare(0.0, Criterion::of(&self.settings));
    }

    /// The vertex-face and edge-edge pairs that are nearer than `thickness` at one end of the step.
    pub fn proximities(&mut self, thickness: f32, moment: Moment) -> Vec<Proximity> {
        self.search(Query::Proximity { thickness, moment }, None).proximities
    }

    /// Every vertex-face and edge-edge pair that comes within `distance` during the step, and some that do not quite.
    pub fn near_pairs(&mut self, distance: f32) -> Vec<Pair> {
        self.search(Query::Near { distance }, None).near
    }

    /// The vertex-face and edge-edge pairs that touch at any time in the step. None is missed.
    pub fn impacts(&mut self) -> Vec<Impact> {
        self.search(Query::Continuous, None).impacts
    }

    /// Those of [`Self::impacts`] that have one of these vertices of one mesh: all that moving them can have changed.
    pub fn impacts_of(&mut self, id: MeshId, vertices: &[u32]) -> Vec<Impact> {
        self.search(Query::Continuous, Some((id, vertices))).impacts
    }

    /// Exactly the triangles that meet at the end of the step.
    pub fn intersections(&mut self) -> Vec<Intersection> {
        self.search(Query::Discrete, None).intersections
    }

    /// What the step has taken so far.
    pub fn statistics(&self) -> Statistics {
        self.statistics
    }

    /// The nodes of every hierarchy that is up to date.
    pub fn nodes(&self) -> impl Iterator<Item = NodeView<'_>> {
        self.meshes().filter(|(_, mesh)| !mesh.moved).flat_map(|(id, mesh)| overlay::nodes(id, &mesh.tree))
    }

    fn search(&mut self, query: Query, only: Option<(MeshId, &[u32])>) -> Found {
        let criterion = Criterion::of(&self.settings).filter(|_| query.may_cull() && only.is_none());
        let pairs = self.prepare(query.margin(), criterion);
        let search = Search { query, simd: self.settings.simd, cull: criterion.is_some(), marked_only: only.is_some() };
        let mut estimate = self.estimate(&pairs, search);
        if let Some((id, vertices)) = only {
            self.mesh_mut(id).mark(vertices);
            estimate *= f64::from(self.mesh(id).tree.marked_share());
        }
        let found = self.run(search, &pairs);
        if let Some((id, _)) = only {
            self.mesh_mut(id).mark(&[]);
        }

        if criterion == Some(Criterion::Approximate) && self.settings.count_misses {
            let all = self.run(Search { cull: false, ..search }, &pairs);
            self.statistics.misses += (all.collisions() - found.collisions()) as u64;
        }
        for &(meshes, leaf_pairs) in &found.work {
            meshes.into_iter().for_each(|id| self.mesh_mut(id).upkeep.leaves_compared += leaf_pairs);
        }
        self.statistics.tests_estimated += estimate;
        self.statistics.add_search(&found.counts);
        self.count_triangles(query.may_cull() && only.is_none(), search.cull);
        found
    }

    fn run(&self, search: Search, pairs: &[[MeshId; 2]]) -> Found {
        if self.settings.method == Method::SpatialHash {
            let paired = self.paired(pairs);
            let meshes: Vec<_> = self.meshes().filter(|(id, _)| paired[id.index()]).collect();
            return search.in_hash(&meshes, self.settings.rigid_pairs);
        }
        search.in_trees(&pairs.iter().map(|pair| pair.map(|id| (id, self.mesh(id)))).collect::<Vec<_>>())
    }

    /// What the cost metric expects of a search. Only the method that restructures by it computes it.
    fn estimate(&self, pairs: &[[MeshId; 2]], search: Search) -> f64 {
        let tests = |&[a, b]: &[MeshId; 2]| {
            let [first, second] = [a, b].map(|id| &self.mesh(id).tree.nodes[0]);
            match (a == b, search.cull) {
                (true, true) => first.cost.tests_after_culling,
                (true, false) => first.cost.tests,
                (false, _) => Overlaps::between(first, second, search.query.margin()).tests(),
            }
        };
        if self.settings.method == Method::Fastcd { pairs.iter().map(tests).map(f64::from).sum() } else { 0.0 }
    }

    fn count_triangles(&mut self, could_cull: bool, did_cull: bool) {
        self.statistics.triangles = 0;
        for mesh in self.slots.iter().filter_map(|slot| slot.mesh.as_ref()) {
            let triangles = mesh.surface.triangles.len() as u64;
            self.statistics.triangles += triangles;
            if could_cull && mesh.kind == Kind::Deforming {
                self.statistics.cullable_triangles += triangles;
                self.statistics.culled_triangles += if did_cull { mesh.upkeep.culled_triangles() } else { 0 };
            }
        }
    }

    /// Finds the pairs of meshes to search, and updates the meshes in them.
    fn prepare(&mut self, margin: f32, criterion: Option<Criterion>) -> Vec<[MeshId; 2]> {
        let pairs = self.near_meshes(margin);
        let (paired, settings) = (self.paired(&pairs), self.settings);
        let slots = self.slots.iter_mut().filter(|slot| paired[slot.id.index()]);
        let meshes: Vec<&mut Mesh> = slots.filter_map(|slot| slot.mesh.as_mut()).collect();
        let rebuilt: Vec<_> =
            meshes.into_par_iter().with_max_len(1).map(|mesh| mesh.update(&settings, margin, criterion)).collect();
        for Rebuilt { subtrees, triangles } in rebuilt {
            self.statistics.subtrees_rebuilt += subtrees;
            self.statistics.triangles_rebuilt += triangles;
        }
        pairs
    }

    /// By slot, whether its mesh is in any of the pairs.
    fn paired(&self, pairs: &[[MeshId; 2]]) -> Vec<bool> {
        let mut paired = vec![false; self.slots.len()];
        pairs.as_flattened().iter().for_each(|id| paired[id.index()] = true);
        paired
    }

    /// Sorted, each with the lower mesh first. A deforming mesh is paired with itself.
    fn near_meshes(&self, margin: f32) -> Vec<[MeshId; 2]> {
        let meshes: Vec<_> = self.meshes().collect();
        let boxes: Vec<Aabb> = meshes.iter().map(|(_, mesh)| mesh.bounds().expanded(margin).into()).collect();
        let hierarchy = Hierarchy::build(&boxes);
        let seeks = |mesh: &Mesh| mesh.kind == Kind::Deforming || self.settings.rigid_pairs;
        let mut pairs = Vec::new();
        for (&(id, mesh), bounds) in meshes.iter().zip(&boxes).filter(|((_, mesh), _)| seeks(mesh)) {
            hierarchy.for_each_overlap(bounds, |near| {
                let (other_id, other) = meshes[near as usize];
                if id < other_id || !seeks(other) || (id == other_id && mesh.kind == Kind::Deforming) {
                    pairs.push([id.min(other_id), id.max(other_id)]);
                }
            });
        }
        pairs.sort_unstable();
        pairs
    }

    fn meshes(&self) -> impl Iterator<Item = (MeshId, &Mesh)> {
        self.slots.iter().filter_map(|slot| Some((slot.id, slot.mesh.as_ref()?)))
    }

    fn mesh(&self, id: MeshId) -> &Mesh {
        let slot = &self.slots[id.index()];
        slot.mesh.as_ref().filter(|_| slot.id == id).expect("the mesh has been removed")
    }

    fn mesh_mut(&mut self, id: MeshId) -> &mut Mesh {
        let slot = &mut self.slots[id.index()];
        slot.mesh.as_mut().filter(|_| slot.id == id).expect("the mesh has been removed")
    }
}
