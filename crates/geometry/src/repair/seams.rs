//! Cracks between faces that were meant to meet: vertices that nearly coincide, and vertices that lie on another
//! face's edge. Only borders are looked at, so fine detail elsewhere is never touched.

use glam::{DVec3, Vec3};

use super::boxes::Boxes;
use super::surface::{Face, Surface, repeats, tolerance};
use crate::Aabb;
use crate::tolerances::{JUNCTION_REACH, REACH_PER_EDGE, WELD_REACHES};

/// Sides on edges that have an odd number of faces.
fn border_sides(surface: &Surface) -> Vec<usize> {
    let edges = surface.edges();
    let open = edges.iter().filter(|sides| !sides.len().is_multiple_of(2)).flatten();
    open.map(|side| side.number()).filter(|side| !repeats(surface.faces[side / 3].vertices)).collect()
}

/// The ends of `sides`, each once, with the length of its shortest side.
fn ends_of(surface: &Surface, sides: &[usize]) -> Vec<(u32, f64)> {
    let mut shortest = vec![f64::INFINITY; surface.positions.len()];
    for &side in sides {
        let ends = surface.ends(side);
        let length = surface.point(ends[0]).distance(surface.point(ends[1]));
        ends.iter().for_each(|&end| shortest[end as usize] = length.min(shortest[end as usize]));
    }
    (0..).zip(shortest).filter(|(_, length)| length.is_finite()).collect()
}

fn boxes_at(surface: &Surface, vertices: &[(u32, f64)]) -> Boxes {
    Boxes::new(vertices.iter().map(|&(vertex, _)| Aabb::from_points([surface.positions[vertex as usize]])))
}

/// Welds border vertices, reaching further only while borders remain. Gives how many went.
pub fn weld_near(surface: &mut Surface) -> usize {
    let (bounds, mut welded) = (surface.bounds(), 0);
    for share in WELD_REACHES {
        let vertices = ends_of(surface, &border_sides(surface));
        if vertices.is_empty() {
            break;
        }
        // What is within rounding is one point, however short its edges.
        let reach_of =
            |shortest: f64| (REACH_PER_EDGE * shortest).clamp(tolerance(&bounds, 0.0) / 2.0, tolerance(&bounds, share));
        let boxes = boxes_at(surface, &vertices);
        let mut names: Vec<u32> = (0..surface.positions.len() as u32).collect();
        // A vertex takes in those near it and then stays, so that welds cannot chain along a rim.
        for &(vertex, shortest) in &vertices {
            if names[vertex as usize] != vertex {
                continue;
            }
            let near = Aabb::from_points([surface.positions[vertex as usize]]).expanded(reach_of(shortest) as f32);
            for (other, its_shortest) in boxes.find(|bounds| bounds.overlaps(&near)).into_iter().map(|at| vertices[at])
            {
                let is_near =
                    surface.point(vertex).distance(surface.point(other)) <= reach_of(shortest.min(its_shortest));
                if other > vertex && names[other as usize] == other && is_near {
                    names[other as usize] = vertex;
                    welded += 1;
                }
            }
        }
        surface.rename(&names);
    }
    welded
}

/// Splits border edges at the border vertices that lie on them. Gives the number of splits.
pub fn split_at_junctions(surface: &mut Surface) -> usize {
    let sides = border_sides(surface);
    let vertices = ends_of(surface, &sides);
    let (boxes, widest) = (boxes_at(surface, &vertices), tolerance(&surface.bounds(), JUNCTION_REACH));
    let mut cuts = Vec::new();
    for side in sides {
        let [start, end] = surface.ends(side).map(|vertex| surface.point(vertex));
        let height = 2.0 * surface.area(side / 3) / start.distance(end);
        let reach = widest.min(REACH_PER_EDGE * height);
        for at in boxes.find(|bounds| passes_near(start, end, bounds, reach)) {
            let (vertex, point) = (vertices[at].0, surface.point(vertices[at].0));
            let along = (point - start).dot(end - start) / start.distance_squared(end);
            let is_on_side = along > 0.0 && along < 1.0 && point.distance(start + (end - start) * along) <= reach;
            if is_on_side && !surface.faces[side / 3].vertices.contains(&vertex) {
                cuts.push(Cut { side, along, vertex });
            }
        }
    }
    split_sides(surface, &mut cuts);
    cuts.len()
}

/// Whether the segment meets the box once that has grown by `margin`.
fn passes_near(start: DVec3, end: DVec3, bounds: &Aabb, margin: f64) -> bool {
    let (min, max) = (bounds.min.as_dvec3() - margin, bounds.max.as_dvec3() + margin);
    let (half_box, half_line, apart) = ((max - min) / 2.0, (end - start) / 2.0, (start + end - min - max) / 2.0);
    let (reach, across) = (half_line.abs(), apart.cross(half_line).abs());
    let widths = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| half_box[i] * reach[j] + half_box[j] * reach[i]);
    apart.abs().cmple(half_box + reach).all() && across.cmple(DVec3::from(widths)).all()
}

/// A vertex to put into a side, at a share of the way along it.
pub struct Cut {
    pub side: usize,
    pub along: f64,
    pub vertex: u32,
}

pub fn split_sides(surface: &mut Surface, cuts: &mut [Cut]) {
    cuts.sort_by(|a, b| a.side.cmp(&b.side).then(a.along.total_cmp(&b.along)));
    for cuts in cuts.chunk_by(|a, b| a.side / 3 == b.side / 3) {
        let index = cuts[0].side / 3;
        let face = surface.faces[index];
        let on_side = |corner: usize| -> Vec<Point> {
            let weights = |along: f32| Vec3::AXES[corner] * (1.0 - along) + Vec3::AXES[(corner + 1) % 3] * along;
            cuts.iter()
                .filter(|cut| cut.side % 3 == corner)
                .map(|cut| (cut.vertex, weights(cut.along as f32)))
                .collect()
        };
        let (points, mut pieces) = ([0, 1, 2].map(on_side), Vec::new());
        let corners = [0, 1, 2].map(|corner| (face.vertices[corner], Vec3::AXES[corner]));
        subdivide(&face, corners, points.each_ref().map(Vec::as_slice), &mut pieces);
        surface.faces[index] = pieces[0];
        surface.faces.extend(&pieces[1..]);
    }
}

/// A vertex, and its barycentric weights in the face that is being split.
type Point = (u32, Vec3);

/// Halves a triangle from a point on one side to the corner opposite, until no points are left.
fn subdivide(face: &Face, mut corners: [Point; 3], mut on_sides: [&[Point]; 3], pieces: &mut Vec<Face>) {
    let Some(side) = on_sides.iter().position(|points| !points.is_empty()) else {
        return pieces.push(face.piece(corners));
    };
    corners.rotate_left(side);
    on_sides.rotate_left(side);
    let ([a, b, c], [split, after, before]) = (corners, on_sides);
    let middle = split.len() / 2;
    subdivide(face, [a, split[middle], c], [&split[..middle], &[], before], pieces);
    subdivide(face, [split[middle], b, c], [&split[middle + 1..], after, &[]], pieces);
}
