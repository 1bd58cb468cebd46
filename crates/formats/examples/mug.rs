//! Prints the meshes of the scene `mug`, in metres: a mug with a handle that stands on y = 0, or a ring round Z.
//!
//! `cargo run -p kerf-formats --example mug mug > scenes/meshes/mug.obj`, and the same with `ring` for the last two.

use std::f64::consts::{PI, TAU};
use std::{env, io};

use glam::{DVec2, DVec3};
use kerf_geometry::{Pose, TriangleMesh};

const SECTORS: u32 = 32;

/// The radius and height of each circle of the mug, in millimetres: from the foot, over the rim, to the floor.
#[rustfmt::skip]
const PROFILE: [(f64, f64); 14] = [
    (37.0, 0.0), (40.0, 3.0), (40.0, 16.0), (40.0, 20.0), (40.0, 24.0), (40.0, 71.0), (40.0, 75.0), (40.0, 79.0),
    (40.0, 94.0), (39.0, 95.0), (37.0, 95.0), (36.0, 94.0), (36.0, 8.0), (33.0, 5.0),
];

/// The circles of the profile on which the handle's ends are centred.
const HANDLE_ENDS: [u32; 2] = [3, 6];
const HANDLE_SEGMENTS: u32 = 12;

/// Round the patch of wall that an end of the handle replaces, in circles and sectors from its middle.
const SOCKET: [(i32, i32); 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

#[derive(Default)]
struct Builder {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

impl Builder {
    /// Adds a loop of points, from their angles round it, and gives their indices.
    fn circle(&mut self, count: u32, point: impl Fn(DVec2) -> DVec3) -> Vec<u32> {
        let first = self.points.len() as u32;
        self.points.extend((0..count).map(|step| point(DVec2::from_angle(TAU * f64::from(step) / f64::from(count)))));
        (first..first + count).collect()
    }

    /// Joins each loop to the next, with the quads that `keep` passes by loop and side.
    fn join(&mut self, loops: &[Vec<u32>], keep: impl Fn(u32, u32) -> bool) {
        for (index, pair) in (0..).zip(loops.windows(2)) {
            for side in (0..pair[0].len()).filter(|&side| keep(index, side as u32)) {
                let next = (side + 1) % pair[0].len();
                let [a, b, c, d] = [pair[0][side], pair[1][side], pair[1][next], pair[0][next]];
                self.triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
    }

    /// In metres. Hundredths of a millimetre keep the file small.
    fn finish(self) -> TriangleMesh {
        let positions = self.points.iter().map(|point| ((*point * 100.0).round() / 1e5 + 0.0).as_vec3()).collect();
        TriangleMesh { positions, triangles: self.triangles }.welded()
    }
}

/// 95 mm tall and 80 mm across, with its handle towards +X.
pub fn mug() -> TriangleMesh {
    let mut mesh = Builder::default();
    let mut circle = |(radius, height): (f64, f64)| {
        mesh.circle(SECTORS, |turn| DVec3::new(radius * turn.x, height, radius * turn.y))
    };
    // The circles of no radius weld into the middles of the foot and the floor.
    let [foot, floor] = [PROFILE[0], PROFILE[PROFILE.len() - 1]].map(|(_, height)| circle((0.0, height)));
    let wall = PROFILE.map(circle);
    let in_socket = |row: u32, sector: u32| {
        HANDLE_ENDS.iter().any(|&end| row + 1 == end || row == end) && (sector == 0 || sector == SECTORS - 1)
    };
    mesh.join(&wall, |row, sector| !in_socket(row, sector));
    mesh.join(&[foot, wall[0].clone()], |_, _| true);
    mesh.join(&[wall[wall.len() - 1].clone(), floor], |_, _| true);

    // The handle turns half a circle, so what is up at its lower end is down at its upper end.
    let socket = |end: u32, up: i32| {
        let at = |(rise, turn): (i32, i32)| {
            wall[(end as i32 + up * rise) as usize][turn.rem_euclid(SECTORS as i32) as usize]
        };
        SOCKET.map(at).to_vec()
    };
    let [low, high] = HANDLE_ENDS.map(|end| PROFILE[end as usize].1);
    let mut loops = vec![socket(HANDLE_ENDS[0], 1)];
    for segment in 0..=HANDLE_SEGMENTS {
        let outwards = DVec2::from_angle(PI * (f64::from(segment) / f64::from(HANDLE_SEGMENTS) - 0.5));
        loops.push(mesh.circle(SOCKET.len() as u32, |turn| {
            (DVec2::new(46.0, low.midpoint(high)) + outwards * (0.5 * (high - low) - 4.0 * turn.y)).extend(7.0 * turn.x)
        }));
    }
    loops.push(socket(HANDLE_ENDS[1], -1));
    mesh.join(&loops, |_, _| true);
    mesh.finish()
}

/// Of radius 30 mm to the middle of a tube of radius 6 mm.
pub fn ring() -> TriangleMesh {
    let mut mesh = Builder::default();
    let section = |sector: u32| {
        let outwards = DVec2::from_angle(TAU * f64::from(sector % SECTORS) / f64::from(SECTORS));
        mesh.circle(12, |turn| (outwards * (30.0 + 6.0 * turn.x)).extend(6.0 * turn.y))
    };
    let loops: Vec<_> = (0..=SECTORS).map(section).collect();
    mesh.join(&loops, |_, _| true);
    mesh.finish()
}

fn main() -> io::Result<()> {
    let name = env::args().nth(1).unwrap_or_default();
    let mesh = match name.as_str() {
        "mug" => mug(),
        "ring" => ring(),
        _ => return Err(io::Error::other("say which mesh: mug or ring")),
    };
    kerf_formats::write_obj(io::stdout().lock(), &name, &mesh, &Pose::IDENTITY)
}
