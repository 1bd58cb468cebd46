//! Takes vertices off an exact hull: those that are noise, and those that a hull past the edge limit can best spare.
//!
//! What a vertex adds to a hull depends only on its ring of neighbours. So each round prices every vertex against
//! its ring, drops cheap ones of which no two are neighbours, and builds the exact hull of the rest again.

use glam::{DVec3, Vec3};

use super::exact::ExactHull;

/// The hull without the vertices that are within `tolerance` of the hull of the others.
pub fn without_noise(mut hull: ExactHull, tolerance: f64) -> ExactHull {
    loop {
        let doubtful = doubtful_vertices(&hull, tolerance);
        if doubtful.is_empty() {
            return hull;
        }
        let rings = rings(&hull);
        let mut heights = prices(&hull, &rings, doubtful, distance_to_hull);
        heights.retain(|&(height, _)| height <= tolerance);
        if heights.is_empty() {
            return hull;
        }
        match without_cheapest(&hull, &rings, heights, usize::MAX) {
            Some(simpler) => hull = simpler,
            None => return hull,
        }
    }
}

/// Those that do not plainly stand out of all their neighbours by more than `tolerance`, along their mean normal.
fn doubtful_vertices(hull: &ExactHull, tolerance: f64) -> Vec<usize> {
    let at = |vertex: usize| hull.vertices[vertex].as_dvec3();
    let mut outwards = vec![DVec3::ZERO; hull.vertices.len()];
    for (triangle, corners) in hull.triangles.iter().enumerate() {
        let normal = hull.area_vector(triangle).normalize_or_zero();
        corners.iter().for_each(|&vertex| outwards[vertex] += normal);
    }
    let mut is_doubtful = vec![false; outwards.len()];
    for (vertex, neighbor) in hull.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        let (rise, length_squared) =
            (outwards[vertex].dot(at(vertex) - at(neighbor)), outwards[vertex].length_squared());
        is_doubtful[vertex] |= rise <= 0.0 || rise * rise <= tolerance * tolerance * length_squared;
    }
    (0..is_doubtful.len()).filter(|&vertex| is_doubtful[vertex]).collect()
}

/// One round towards a hull with `excess` fewer edges. It takes at least one vertex.
pub fn with_fewer_edges(hull: &ExactHull, excess: usize) -> Option<ExactHull> {
    // A vertex takes about three edges with it. Going a sixth of the way keeps the prices fresh.
    let count = (excess / 18).max(1);
    let rings = rings(hull);
    without_cheapest(hull, &rings, prices(hull, &rings, (0..rings.len()).collect(), volume_added), count)
}

/// The neighbours of each vertex, in order round it.
fn rings(hull: &ExactHull) -> Vec<Vec<usize>> {
    let mut rings = vec![Vec::new(); hull.vertices.len()];
    for (start, corners) in hull.triangles.iter().enumerate() {
        for &vertex in corners {
            let mut triangle = start;
            while rings[vertex].is_empty() || triangle != start {
                let corners = hull.triangles[triangle];
                let side = corners.iter().position(|&corner| corner == vertex).expect("neighbours share a side");
                rings[vertex].push(corners[(side + 1) % 3]);
                triangle = hull.neighbors[triangle][side];
            }
        }
    }
    rings
}

fn prices(
    hull: &ExactHull,
    rings: &[Vec<usize>],
    vertices: Vec<usize>,
    price: fn(Vec3, &[Vec3]) -> f64,
) -> Vec<(f64, usize)> {
    let priced = |vertex: usize| {
        let ring: Vec<Vec3> = rings[vertex].iter().map(|&neighbor| hull.vertices[neighbor]).collect();
        (price(hull.vertices[vertex], &ring), vertex)
    };
    vertices.into_iter().map(priced).collect()
}

/// Drops those of the `count` cheapest that have no neighbour dropped before them. `None` if the rest are flat.
fn without_cheapest(
    hull: &ExactHull,
    rings: &[Vec<usize>],
    mut prices: Vec<(f64, usize)>,
    count: usize,
) -> Option<ExactHull> {
    prices.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut dropped = vec![false; rings.len()];
    for &(_, vertex) in prices.iter().take(count) {
        dropped[vertex] = !rings[vertex].iter().any(|&neighbor| dropped[neighbor]);
    }
    let kept = hull.vertices.iter().zip(dropped).filter_map(|(&vertex, dropped)| (!dropped).then_some(vertex));
    ExactHull::new(&kept.collect::<Vec<_>>())
}

/// Six times the volume between a vertex and the hull of its ring.
fn volume_added(vertex: Vec3, ring: &[Vec3]) -> f64 {
    let apex = vertex.as_dvec3();
    let tetrahedron = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(apex - a);
    match ExactHull::new(ring) {
        Some(base) => (0..base.triangles.len()).map(|triangle| tetrahedron(base.corners(triangle)).max(0.0)).sum(),
        None => {
            let fan = ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]].map(|corner| corner.as_dvec3()));
            fan.map(tetrahedron).sum::<f64>().abs()
        }
    }
}

/// How far a vertex is from the hull of its ring, by the descent of Gilbert, Johnson and Keerthi. A vertex is never
/// inside that hull, so a triangle is simplex enough. Rounding can only make the answer too large.
fn distance_to_hull(vertex: Vec3, ring: &[Vec3]) -> f64 {
    let ring: Vec<DVec3> = ring.iter().map(|point| point.as_dvec3() - vertex.as_dvec3()).collect();
    let mut simplex = [ring[0], ring[1], ring[2]];
    let mut nearest = nearest_on_triangle(simplex);
    loop {
        let along = |point: &&DVec3, other: &&DVec3| point.dot(nearest).total_cmp(&other.dot(nearest));
        let support = *ring.iter().min_by(along).expect("a ring has three vertices or more");
        let ([a, b, c], before) = (simplex, nearest);
        for candidate in [[support, a, b], [support, b, c], [support, c, a]] {
            let point = nearest_on_triangle(candidate);
            if point.length_squared() < nearest.length_squared() {
                (simplex, nearest) = (candidate, point);
            }
        }
        if nearest == before {
            return nearest.length();
        }
    }
}

/// The point of a triangle that is nearest to the origin.
fn nearest_on_triangle([a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let weights = DVec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
    let inside =
        (weights.min_element() > 0.0).then(|| (a * weights.x + b * weights.y + c * weights.z) / weights.element_sum());
    let on_side = |(from, to): (DVec3, DVec3)| {
        let side = to - from;
        if side == DVec3::ZERO { from } else { from + side * (-from.dot(side) / side.length_squared()).clamp(0.0, 1.0) }
    };
    let candidates = [(a, b), (b, c), (c, a)].map(on_side).into_iter().chain(inside);
    candidates.fold(a, |best, point| if point.length_squared() < best.length_squared() { point } else { best })
}
