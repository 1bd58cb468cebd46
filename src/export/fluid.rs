//! The fluid as files for a renderer: water and spray as meshes, and smoke as an OpenVDB volume.

use std::io::{self, Write};
use std::path::Path;

use glam::Vec3;
use kerf_fluid::{Droplet, Kind, Picture, Tile, places};
use kerf_formats::{FogVolume, write_smooth_obj};

use crate::{Error, files};

/// Smoke thinner than this is left out. Advection spreads such traces through much of the box.
const LEAST_DENSITY: f32 = 1e-6;

/// Of the corners +X, +Y, +Z, −X, −Y and −Z, anticlockwise from outside.
const OCTAHEDRON: [[u32; 3]; 8] =
    [[0, 1, 2], [1, 3, 2], [3, 4, 2], [4, 0, 2], [1, 0, 5], [3, 1, 5], [4, 3, 5], [0, 4, 5]];

/// What one file holds.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Water,
    Spray,
    Smoke,
}

impl Part {
    pub fn all(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Water => &[Self::Water, Self::Spray],
            Kind::Smoke => &[Self::Smoke],
        }
    }

    /// With `suffix` before its extension.
    pub fn file_name(self, suffix: &str) -> String {
        format!("{}{suffix}.{}", self.stem(), if matches!(self, Self::Smoke) { "vdb" } else { "obj" })
    }

    pub fn stem(self) -> &'static str {
        match self {
            Self::Water => "water",
            Self::Spray => "spray",
            Self::Smoke => "smoke",
        }
    }

    pub fn write(self, picture: &Picture, path: &Path) -> Result<(), Error> {
        files::write(path, |out| match self {
            Self::Water => {
                let surface = kerf_fluid::surface(picture);
                write_smooth_obj(out, "water", (&surface.positions, &surface.normals), &surface.triangles)
            }
            Self::Spray => write_spray(out, &picture.spray),
            Self::Smoke => fog_of(picture).write(out, "density"),
        })
    }
}

/// Each drop is an octahedron of its volume, shaded as a ball.
fn write_spray(out: impl Write, spray: &[Droplet]) -> io::Result<()> {
    let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    let around = |drop: &Droplet| corners.map(|corner| drop.position + corner * (0.75 * drop.volume).cbrt());
    let positions: Vec<Vec3> = spray.iter().flat_map(around).collect();
    let triangles = (0..spray.len() as u32).flat_map(|drop| OCTAHEDRON.map(|own| own.map(|corner| 6 * drop + corner)));
    write_smooth_obj(out, "spray", (&positions, &corners.repeat(spray.len())), &triangles.collect::<Vec<_>>())
}

/// A voxel for each finest cell.
fn fog_of(picture: &Picture) -> FogVolume {
    let cell = f64::from(picture.cell);
    let mut fog = FogVolume::new(picture.min.as_dvec3() + 0.5 * cell, cell);
    let has_smoke = |tile: usize| picture.values_of(tile).iter().any(|&density| density >= LEAST_DENSITY);
    for leaf in picture.leaves().filter(|leaf| has_smoke(leaf.tile)) {
        let sample = picture.sampler(leaf.tile);
        let density = |at: [u32; 3]| {
            let at = at.map(|along| along as usize);
            let density = if (0..3).all(|axis| at[axis] < leaf.high[axis]) { sample(at) } else { 0.0 };
            if density >= LEAST_DENSITY { density } else { 0.0 }
        };
        places(leaf.low, leaf.high, Tile::SIDE).for_each(|low| fog.add_block(low.map(|along| along as u32), density));
    }
    fog
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spray_s_mesh_has_its_volume() {
        let drop = |x, volume| Droplet { position: Vec3::new(x, 0.0, 0.0), velocity: Vec3::ZERO, volume };
        let mut text = Vec::new();
        write_spray(&mut text, &[drop(0.0, 0.001), drop(1.0, 0.004)]).unwrap();
        let mesh = kerf_formats::read_mesh("spray.obj", &text).unwrap();
        let corners = mesh.triangles.iter().map(|own| own.map(|vertex| mesh.positions[vertex as usize]));
        let volume: f32 = corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert!((volume - 0.005).abs() < 1e-6, "{volume}");
    }
}
