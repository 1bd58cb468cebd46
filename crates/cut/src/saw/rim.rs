//! Takes needless vertices off the rims of cut faces.
//!
//! A cut leaves a vertex on each diagonal of a flat face, and a new diagonal to it, which the next cut crosses too. So a
//! log would gain triangles with every slice. A vertex in the middle of a straight crease between two flat faces is
//! merged into its neighbour on that crease, which changes neither the shape nor the look.

use glam::DVec3;
use kerf_geometry::{Corner, Solid};

use crate::tolerance::{CREASE_COSINE, SAME_NORMAL, SAME_SHADE};

const NONE: u32 = u32::MAX;

/// The solid without them, if it has any. `slack` is how far from straight or flat rounding can have put a vertex.
pub fn trimmed(solid: &Solid, slack: f64) -> Option<Solid> {
    let mut rims = Rims::new(solid, slack);
    let merged = (0..rims.fans.len()).filter(|&fan| rims.merge(fan).is_some()).count();
    (merged > 0).then(|| rims.into_solid())
}

struct Rims<'a> {
    solid: &'a Solid,
    slack: f64,
    /// The triangles that touch a cut face. Those that have gone have no vertices.
    faces: Vec<Face>,
    /// Each vertex of a cut face, with the faces round it.
    fans: Vec<(u32, Vec<usize>)>,
    /// For each of the solid's vertices.
    fan_of: Vec<u32>,
}

struct Face {
    triangle: usize,
    vertices: [u32; 3],
    corners: [Corner; 3],
}

/// A face as one of its vertices sees it: which corner that is, and the other two vertices in order.
#[derive(Clone, Copy)]
struct Wedge {
    face: usize,
    hub: usize,
    ends: [u32; 2],
}

impl<'a> Rims<'a> {
    fn new(solid: &'a Solid, slack: f64) -> Self {
        let (triangles, mut faces, mut fans) = (&solid.surface.triangles, Vec::new(), Vec::new());
        let mut fan_of = vec![NONE; solid.surface.positions.len()];
        for &vertex in triangles[triangles.len() - solid.appearance.inside..].as_flattened() {
            if fan_of[vertex as usize] == NONE {
                fan_of[vertex as usize] = fans.len() as u32;
                fans.push((vertex, Vec::new()));
            }
        }
        for (triangle, &vertices @ [a, b, c]) in triangles.iter().enumerate() {
            let own = [fan_of[a as usize], fan_of[b as usize], fan_of[c as usize]];
            if own != [NONE; 3] {
                own.into_iter().filter(|&fan| fan != NONE).for_each(|fan| fans[fan as usize].1.push(faces.len()));
                faces.push(Face { triangle, vertices, corners: solid.appearance.corners_of(triangle) });
            }
        }
        Self { solid, slack, faces, fans, fan_of }
    }

    fn position(&self, vertex: u32) -> DVec3 {
        self.solid.surface.positions[vertex as usize].as_dvec3()
    }

    /// Twice the area, along the normal, that a wedge would have with its hub at `hub`.
    fn area(&self, hub: u32, wedge: &Wedge) -> DVec3 {
        let [from, to] = wedge.ends.map(|end| self.position(end) - self.position(hub));
        from.cross(to)
    }

    /// Whether it is a cut face, and else its finish.
    fn coat(&self, wedge: &Wedge) -> (bool, Option<u32>) {
        let (triangle, looks) = (self.faces[wedge.face].triangle, &self.solid.appearance);
        (triangle + looks.inside >= self.solid.surface.triangles.len(), looks.finish_of(triangle))
    }

    /// In order round the vertex. `None` where the surface is pinched.
    fn wedges(&self, fan: usize) -> Option<Vec<Wedge>> {
        let (vertex, faces) = &self.fans[fan];
        let wedge = |&face: &usize| {
            let vertices = self.faces[face].vertices;
            let hub = vertices.iter().position(|own| own == vertex)?;
            Some(Wedge { face, hub, ends: [vertices[(hub + 1) % 3], vertices[(hub + 2) % 3]] })
        };
        let mut loose: Vec<Wedge> = faces.iter().filter_map(wedge).collect();
        loose.sort_unstable_by_key(|wedge| wedge.ends[0]);
        let next = |wedge: &Wedge| Some(loose[loose.binary_search_by_key(&wedge.ends[1], |own| own.ends[0]).ok()?]);
        let first = *loose.first()?;
        let round = std::iter::successors(Some(first), |wedge| next(wedge).filter(|own| own.face != first.face));
        let ordered: Vec<Wedge> = round.take(loose.len() + 1).collect();
        (ordered.len() == loose.len() && ordered.last()?.ends[1] == first.ends[0]).then_some(ordered)
    }

    fn merge(&mut self, fan: usize) -> Option<()> {
        let (vertex, mut wedges) = (self.fans[fan].0, self.wedges(fan)?);
        let [first, second] = self.creases(vertex, &wedges)?;
        wedges.rotate_left(first);
        let (left, right) = wedges.split_at(second - first);
        let [from, to] = [left[0].ends[0], right[0].ends[0]].map(|end| self.position(end) - self.position(vertex));
        let is_straight = from.dot(to) < 0.0 && from.cross(to).length() <= self.slack * from.distance(to);
        (is_straight && self.is_plain(vertex, left) && self.is_plain(vertex, right)).then_some(())?;
        self.slide(vertex, left, right).or_else(|| self.slide(vertex, right, left))
    }

    /// The wedges that start at a crease, if there are just two.
    fn creases(&self, vertex: u32, wedges: &[Wedge]) -> Option<[usize; 2]> {
        let two = |differ: &dyn Fn(&Wedge, &Wedge) -> bool| {
            let mut found =
                (0..wedges.len()).filter(|&at| differ(&wedges[at], &wedges[(at + wedges.len() - 1) % wedges.len()]));
            Some([found.next()?, found.next()?]).filter(|_| found.next().is_none())
        };
        let normal = |wedge: &Wedge| self.area(vertex, wedge).normalize_or_zero();
        two(&|a, b| self.coat(a) != self.coat(b)).or_else(|| two(&|a, b| normal(a).dot(normal(b)) < CREASE_COSINE))
    }

    /// Whether one side of a straight crease is flat, and has one coat and one even run of UVs, colours and normals.
    fn is_plain(&self, vertex: u32, side: &[Wedge]) -> bool {
        let normal = side.iter().map(|wedge| self.area(vertex, wedge)).sum::<DVec3>().normalize_or_zero();
        let is_in_plane = |&end: &u32| normal.dot(self.position(end) - self.position(vertex)).abs() <= self.slack;
        let coat = self.coat(&side[0]);
        side.iter().all(|wedge| self.coat(wedge) == coat && wedge.ends.iter().all(is_in_plane))
            && (coat.0 || self.solid.appearance.corners.is_empty() || self.is_evenly_shaded(side))
    }

    fn is_evenly_shaded(&self, side: &[Wedge]) -> bool {
        let corner = |wedge: &Wedge, turn: usize| {
            let (face, at) = (&self.faces[wedge.face], (wedge.hub + turn) % 3);
            (self.position(face.vertices[at]), face.corners[at])
        };
        let all = || side.iter().flat_map(|wedge| [0, 1, 2].map(|turn| corner(wedge, turn)));
        let (start, end) = (corner(&side[0], 1), corner(&side[side.len() - 1], 2));
        let span = |point: DVec3| (start.0 - point).cross(end.0 - point);
        let widest = all().max_by(|a, b| span(a.0).length_squared().total_cmp(&span(b.0).length_squared()));
        let apex = widest.unwrap_or(start);
        let scale = span(apex.0) / span(apex.0).length_squared();
        all().all(|(point, own)| {
            let [a, b, c] = [start.0, end.0, apex.0].map(|at| at - point);
            let weights = DVec3::new(b.cross(c).dot(scale), c.cross(a).dot(scale), a.cross(b).dot(scale));
            let even = Corner::between(&[start.1, end.1, apex.1], weights.as_vec3());
            own.uv.abs_diff_eq(even.uv, SAME_SHADE)
                && own.color.abs_diff_eq(even.color, SAME_SHADE)
                && own.normal.abs_diff_eq(even.normal, SAME_NORMAL)
        })
    }

    /// Merges a vertex into the neighbour at which `after` starts and `before` ends, unless that would fold a face over.
    fn slide(&mut self, vertex: u32, after: &[Wedge], before: &[Wedge]) -> Option<()> {
        let ((first, after_rest), (last, before_rest)) = (after.split_first()?, before.split_last()?);
        let target = first.ends[0];
        let fan = Some(self.fan_of[target as usize]).filter(|&fan| fan != NONE)? as usize;
        let mut others: Vec<u32> = after_rest.iter().chain(before_rest).map(|wedge| wedge.ends[0]).skip(1).collect();
        others.sort_unstable();
        let mut neighbours = self.fans[fan].1.iter().flat_map(|&face| self.faces[face].vertices);
        let would_pinch = neighbours.any(|neighbour| others.binary_search(&neighbour).is_ok());
        let stays_upright = |side: &[Wedge], moved: &[Wedge]| {
            let normal = side.iter().map(|wedge| self.area(vertex, wedge)).sum::<DVec3>().normalize_or_zero();
            moved.iter().all(|wedge| {
                let reach = wedge.ends.map(|end| self.position(end).distance(self.position(target)));
                let sliver = self.slack * reach[0].max(reach[1]);
                let [old, new] = [vertex, target].map(|hub| self.area(hub, wedge).dot(normal));
                new > sliver || (old <= sliver && new >= -sliver)
            })
        };
        (!would_pinch && stays_upright(after, after_rest) && stays_upright(before, before_rest)).then_some(())?;

        for (gone, turn, moved) in [(first, 1, after_rest), (last, 2, before_rest)] {
            let corner = self.faces[gone.face].corners[(gone.hub + turn) % 3];
            self.faces[gone.face].vertices = [NONE; 3];
            for wedge in moved {
                let face = &mut self.faces[wedge.face];
                (face.vertices[wedge.hub], face.corners[wedge.hub]) = (target, corner);
                self.fans[fan].1.push(wedge.face);
            }
        }
        self.fans[self.fan_of[vertex as usize] as usize].1.clear();
        Some(())
    }

    fn into_solid(self) -> Solid {
        let mut solid = self.solid.clone();
        let (mesh, looks) = (&mut solid.surface, &mut solid.appearance);
        let first_inside = mesh.triangles.len() - looks.inside;
        for face in &self.faces {
            mesh.triangles[face.triangle] = face.vertices;
            looks.corners.get_mut(face.triangle).into_iter().for_each(|corners| *corners = face.corners);
            looks.inside -= usize::from(face.vertices[0] == NONE && face.triangle >= first_inside);
        }
        let kept = || mesh.triangles.iter().map(|vertices| vertices[0] != NONE);
        retain_by(&mut looks.corners, kept());
        retain_by(&mut looks.finish_of_triangle, kept());
        mesh.triangles.retain(|vertices| vertices[0] != NONE);

        let is_left = |&fan: &u32| fan == NONE || !self.fans[fan as usize].1.is_empty();
        retain_by(&mut mesh.positions, self.fan_of.iter().map(is_left));
        let number = |count: &mut u32, fan| Some(std::mem::replace(count, *count + u32::from(is_left(fan))));
        let numbers: Vec<u32> = self.fan_of.iter().scan(0, number).collect();
        mesh.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = numbers[*vertex as usize]);
        solid
    }
}

fn retain_by<T>(items: &mut Vec<T>, mut kept: impl Iterator<Item = bool>) {
    items.retain(|_| kept.next() == Some(true));
}
