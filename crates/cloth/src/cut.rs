//! Cutting by the surface that a blade's edge sweeps.
//!
//! Each edge of the cloth that the blade crosses gets a vertex there. Such vertices in one triangle are joined by an edge
//! of the mesh, along which the cloth then parts. Nothing is removed, whatever the kerf.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};
use kerf_geometry::Aabb;

use crate::mesh::Mesh;
use crate::surgery::Surgery;
use crate::tuning::{SMALLEST_CUT, SNAP};

/// A straight move of a blade's edge during the last step.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    /// Its two ends before the move and after it, in world space.
    pub edges: [[Vec3; 2]; 2],
    /// When those were, as shares of the step. Both are 1 for a slice through the cloth as it now lies.
    pub fractions: [f32; 2],
}

/// Where a blade passes through an edge, and at what share of its stroke.
struct Crossing {
    edge: [u32; 2],
    share: f32,
    time: f32,
}

/// A crossing is looked for in this many parts of a stroke, since two in one part would cancel.
const PARTS: usize = 4;

/// Of a stroke, and of an edge: how far outside them a crossing still counts. No rounding may let a blade slip past.
const OVERLAP: f64 = 0.01;

/// `starts` is where the vertices were when the step began. Returns whether the mesh has changed.
pub fn cut(mesh: &mut Mesh, edges: &[[u32; 2]], starts: &[Vec3], stroke: &Stroke) -> bool {
    let reach = Aabb::from_points(stroke.edges.as_flattened().iter().copied());
    let reach = reach.expanded(OVERLAP as f32 * reach.size().max_element());
    let crossing = |&edge: &[u32; 2]| {
        let at = |fraction: f32| {
            edge.map(|vertex| {
                let end = mesh.positions[vertex as usize];
                starts.get(vertex as usize).map_or(end, |&start| end + (start - end) * (1.0 - fraction))
            })
        };
        let moves = stroke.fractions.map(at);
        Aabb::from_points(moves.as_flattened().iter().copied()).overlaps(&reach).then_some(())?;
        crossing_of(moves, stroke.edges).map(|[share, time]| Crossing { edge, share, time })
    };
    let mut crossings: Vec<Crossing> = edges.iter().filter_map(crossing).collect();
    if crossings.is_empty() {
        return false;
    }
    crossings.sort_by(|a, b| a.time.total_cmp(&b.time));
    let vertex_count = mesh.knots.len();
    let mut surgery = Surgery::new(mesh);
    let marks = mark(&mut surgery, &crossings);
    sever(&mut surgery, &marks);
    mesh.knots.len() > vertex_count
}

/// How far along a moving edge a moving blade passes through it, and when.
fn crossing_of(edge: [[Vec3; 2]; 2], blade: [[Vec3; 2]; 2]) -> Option<[f32; 2]> {
    let at = |time: f64| {
        let ends = |[from, to]: [[Vec3; 2]; 2]| [0, 1].map(|end| from[end].as_dvec3().lerp(to[end].as_dvec3(), time));
        let ([a, b], [heel, tip]) = (ends(edge), ends(blade));
        [b - a, tip - heel, heel - a]
    };
    let is_above = |time: f64| {
        let [edge, blade, between]: [DVec3; 3] = at(time);
        edge.cross(blade).dot(between) > 0.0
    };
    let time_of = |part: usize| (1.0 + 2.0 * OVERLAP) * part as f64 / PARTS as f64 - OVERLAP;
    (0..PARTS).find_map(|part| {
        let (mut early, mut late) = (time_of(part), time_of(part + 1));
        let side = is_above(early);
        (side != is_above(late)).then_some(())?;
        for _ in 0..32 {
            let middle = early.midpoint(late);
            *if is_above(middle) == side { &mut early } else { &mut late } = middle;
        }
        let [edge, blade, between] = at(late);
        let normal = edge.cross(blade);
        // An edge that runs along the blade is not crossed, but those that leave it are.
        (normal.length_squared() > 1e-8 * edge.length_squared() * blade.length_squared()).then_some(())?;
        let [along_edge, along_blade] =
            [blade, edge].map(|other| between.cross(other).dot(normal) / normal.length_squared());
        ((-OVERLAP..=1.0 + OVERLAP).contains(&along_edge) && (0.0..=1.0).contains(&along_blade))
            .then_some([along_edge as f32, late as f32])
    })
}

/// Puts a vertex at each crossing, unless one is near. Returns the vertex of each.
fn mark(surgery: &mut Surgery, crossings: &[Crossing]) -> Vec<u32> {
    let mut marks = Vec::new();
    for &Crossing { edge: [from, to], share, .. } in crossings {
        let mesh = &*surgery.mesh;
        let beside = surgery.fan(from).iter().map(|&triangle| mesh.triangles[triangle as usize]);
        let areas = beside.filter(|corners| corners.contains(&to)).map(|corners| mesh.rest_area(corners));
        let (least, cell) = (areas.fold(f32::MAX, f32::min) * share.min(1.0 - share), mesh.sheet_of(from).cell);
        let has_room = least > SMALLEST_CUT * 0.5 * cell * cell;
        marks.push(match share {
            _ if has_room && (SNAP..=1.0 - SNAP).contains(&share) => surgery.split_edge([from, to], share),
            ..0.5 => from,
            _ => to,
        });
    }
    marks
}

/// Parts the cloth along each edge from a mark to another, or to where an earlier cut ends.
fn sever(surgery: &mut Surgery, marks: &[u32]) {
    marks.iter().for_each(|&mark| surgery.mesh.knots[mark as usize].is_cut_tip = true);
    let mut candidates = Vec::new();
    for &mark in marks {
        let tips = surgery.ring(mark).into_iter().filter(|&other| surgery.mesh.knots[other as usize].is_cut_tip);
        candidates.extend(tips.map(|tip| [mark.min(tip), mark.max(tip)]));
    }
    let severed: Vec<[u32; 2]> = without_loops(surgery, candidates).into_iter().collect();
    // Parting renumbers the ends of edges, so a copy is traced back to the vertex that it came from.
    let mut originals: Vec<u32> = (0..surgery.mesh.knots.len() as u32).collect();
    for vertex in severed.chunk_by(|a, b| a[0] == b[0]).map(|run| run[0][0]) {
        let added = surgery.part(vertex, |_, end| severed.binary_search(&[vertex, originals[end as usize]]).is_err());
        originals.extend(added.map(|_| vertex));
    }
    // The blade goes on from its last mark, even if a side branch has parted that already.
    for (knot, original) in surgery.mesh.knots.iter_mut().zip(&originals) {
        knot.is_cut_tip |= marks.last() == Some(original);
    }
}

/// The edges to sever, each both ways. Where marks crowd, the longest edge of each small loop is spared, so that no scrap
/// is cut loose. An edge on the border is open already.
fn without_loops(surgery: &Surgery, mut candidates: Vec<[u32; 2]>) -> BTreeSet<[u32; 2]> {
    candidates.sort_by_cached_key(|&[from, to]| {
        let is_inner = surgery.ring(from).iter().filter(|&&other| other == to).count() > 1;
        let [a, b] = [from, to].map(|vertex| surgery.mesh.knots[vertex as usize].rest);
        (is_inner, a.distance(b).to_bits(), from, to)
    });
    let mut severed = BTreeSet::new();
    for [from, to] in candidates {
        let mut reached = vec![from];
        for _ in 0..3 {
            let onward = reached.iter().flat_map(|&vertex| severed.range([vertex, 0]..=[vertex, u32::MAX]));
            let onward: Vec<u32> = onward.map(|&[_, next]: &[u32; 2]| next).collect();
            reached.extend(onward);
        }
        if !reached.contains(&to) {
            severed.extend([[from, to], [to, from]]);
        }
    }
    severed
}
