use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use kerf_cut::{Blow, Fragments, Pattern, fracture};
use kerf_geometry::{Random, Solid, TriangleMesh};

pub fn blow(point: Vec3, pieces: usize, seed: u64) -> Blow {
    Blow { point, direction: Vec3::ZERO, pieces, radius: f32::INFINITY, pattern: Pattern::Cells, seed }
}

/// At a vertex, with any pattern, and half the time reaching only part of the solid.
pub fn random_blow(solid: &Solid, pieces: usize, random: &mut Random) -> Blow {
    let point = solid.surface.positions[random.below(solid.surface.positions.len())];
    let patterns = [Pattern::Cells, Pattern::Radial, Pattern::Splinters { grain: random.unit_vector() }];
    let radius = solid.surface.bounds().size().length() * [0.25, 2.0][random.below(2)];
    let (direction, pattern) = (random.unit_vector(), patterns[random.below(3)]);
    Blow { direction, radius, pattern, ..blow(point, pieces, random.next_u64()) }
}

/// Stricter than closed: each edge has just two triangles, which run it in opposite ways.
pub fn is_manifold(mesh: &TriangleMesh) -> bool {
    let mut runs = BTreeMap::new();
    for &[a, b, c] in &mesh.triangles {
        for edge in [(a, b), (b, c), (c, a)] {
            *runs.entry(edge).or_insert(0) += 1;
        }
    }
    runs.iter().all(|(&(a, b), &count)| a != b && count == 1 && runs.contains_key(&(b, a)))
}

pub fn area(mesh: &TriangleMesh, triangles: std::ops::Range<usize>) -> f64 {
    let corners = triangles.map(|triangle| mesh.corners(triangle).map(|corner| corner.as_dvec3()));
    corners.map(|[a, b, c]| 0.5 * (b - a).cross(c - a).length()).sum()
}

pub fn outer_area(solid: &Solid) -> f64 {
    area(&solid.surface, 0..solid.surface.triangles.len() - solid.appearance.inside)
}

/// The generalised winding number, by solid angles (Van Oosterom and Strackee).
pub fn winding(mesh: &TriangleMesh, point: Vec3) -> f64 {
    let angle = |triangle: usize| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| (corner - point).as_dvec3());
        let (x, y, z) = (a.length(), b.length(), c.length());
        2.0 * a.dot(b.cross(c)).atan2(x * y * z + a.dot(b) * z + b.dot(c) * x + c.dot(a) * y)
    };
    (0..mesh.triangles.len()).map(angle).sum::<f64>() / (4.0 * std::f64::consts::PI)
}

/// Breaks the solid, and checks all that holds for every fracture.
pub fn checked_fracture(solid: &Solid, blow: &Blow) -> Fragments {
    let fragments = fracture(&Arc::new(solid.clone()), blow).unwrap_or_else(|| panic!("{blow:?} broke nothing"));
    let parent = f64::from(solid.mass.volume);
    let dust: f64 = fragments.dust.iter().map(|dust| dust.volume).sum();
    let mut moment: DVec3 = fragments.dust.iter().map(|dust| dust.position.as_dvec3() * dust.volume).sum();
    let mut volume = dust;
    for piece in &fragments.pieces {
        let (surface, mass) = (&piece.solid.surface, piece.solid.mass);
        assert!(is_manifold(surface), "{blow:?}: a piece of {} triangles is not manifold", surface.triangles.len());
        assert!(surface.signed_volume() > 0.0 && !piece.solid.parts.is_empty(), "{blow:?}");
        volume += surface.signed_volume();
        moment += (piece.origin + mass.center).as_dvec3() * f64::from(mass.volume);
    }
    assert!(2 * fragments.pieces.len() >= blow.pieces, "{blow:?}: {} pieces", fragments.pieces.len());
    assert!(dust < 0.002 * parent, "{blow:?}: {dust} of {parent} is dust");
    assert!((volume / parent - 1.0).abs() < 1e-5, "{blow:?}: {volume} for {parent}");
    let size = f64::from(solid.surface.bounds().size().length());
    assert!((moment / parent).distance(solid.mass.center.as_dvec3()) < 1e-4 * size, "{blow:?}");
    fragments
}

/// Breaks the largest piece and another, again and again. Returns the volume of what is left, with the dust.
pub fn volume_after_generations(solid: &Solid, generations: usize, pieces: usize, random: &mut Random) -> f64 {
    if generations == 0 {
        return solid.surface.signed_volume();
    }
    let Fragments { pieces: children, dust, .. } = checked_fracture(solid, &random_blow(solid, pieces, random));
    let largest = (0..children.len()).max_by_key(|&child| children[child].solid.mass.volume.to_bits()).unwrap();
    let other = random.below(children.len());
    let volume_of = |(index, child): (usize, &kerf_cut::Piece)| {
        let goes_on = index == largest || index == other;
        volume_after_generations(&child.solid, if goes_on { generations - 1 } else { 0 }, pieces, random)
    };
    children.iter().enumerate().map(volume_of).sum::<f64>() + dust.iter().map(|dust| dust.volume).sum::<f64>()
}

/// Every point of the parent is in just one piece or a sliver, and no other point is in any.
pub fn assert_partition(solid: &Solid, fragments: &Fragments, points: usize, random: &mut Random) {
    let (bounds, mut lost) = (solid.surface.bounds(), 0);
    for _ in 0..points {
        let point = bounds.center() + random.in_box(0.5 * bounds.size());
        let near = fragments.pieces.iter().filter(|piece| {
            piece.solid.surface.bounds().contains(&kerf_geometry::Aabb::from_points([point - piece.origin]))
        });
        let windings: Vec<f64> =
            near.map(|piece| winding(&piece.solid.surface, point - piece.origin).round()).collect();
        assert!(windings.iter().all(|&winding| winding == 0.0 || winding == 1.0), "{windings:?} at {point}");
        let missing = winding(&solid.surface, point).round() - windings.iter().sum::<f64>();
        assert!(missing >= 0.0, "{point} is in too many pieces");
        lost += missing as usize;
    }
    assert!(lost <= usize::from(!fragments.dust.is_empty()), "{lost} points are in no piece");
}
