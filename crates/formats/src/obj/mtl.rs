//! MTL, the material libraries of OBJ files, with the `Pr` and `Pm` that physically based exporters add.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3};
use kerf_geometry::{Finish, Transparency, Wrap};

use super::{name_on, split_line};
use crate::color::fraction;
use crate::error::Location;
use crate::linked::Linked;
use crate::text::{decode_text, excerpt};

/// The diffuse colour of a material that gives none.
const DEFAULT_GREY: f32 = 0.8;
/// The specular exponent of a mirror.
const FULL_SHININESS: f32 = 1000.0;
/// The alpha below which a mask cuts the surface away.
const MASK_THRESHOLD: f32 = 0.5;

#[derive(Default)]
struct Material {
    /// Of its library, from the mesh's.
    folder: String,
    diffuse: Option<Vec3>,
    shininess: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    diffuse_map: Option<Map>,
    masked: bool,
}

struct Map {
    file: String,
    placement: Affine2,
    wrap: Wrap,
}

pub(super) struct Libraries {
    materials: BTreeMap<String, Material>,
    /// Whether there are some, and all were read. Otherwise a missing material is no news.
    complete: bool,
}

impl Libraries {
    /// Reads what the `mtllib` lines name. Of two materials with one name, the first counts.
    pub(super) fn read(lines: &[(&str, Location)], linked: &mut Linked) -> Self {
        let mut libraries = Self { materials: BTreeMap::new(), complete: !lines.is_empty() };
        let mut seen = BTreeSet::new();
        for &(names, at) in lines {
            for name in file_names(names).into_iter().filter(|&name| seen.insert(name)) {
                match linked.read("", name) {
                    Ok((path, bytes)) => libraries.add(&path, &decode_text(&bytes), at, linked),
                    Err(cause) => {
                        libraries.complete = false;
                        linked.warn(at.fault(format!("the materials in `{}` are left out: {cause}", excerpt(name))));
                    }
                }
            }
        }
        libraries
    }

    fn add(&mut self, path: &str, text: &str, at: Location, linked: &mut Linked) {
        let folder = path.rfind('/').map_or("", |slash| &path[..=slash]);
        let mut found: Vec<(&str, Material)> = Vec::new();
        for (whole, line) in text.lines().zip(1..) {
            let mut words = split_line(whole).0.split_whitespace();
            let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
            if keyword == "newmtl" {
                found.push((name_on(whole), Material { folder: folder.to_owned(), ..Material::default() }));
            } else if let Some((_, material)) = found.last_mut()
                && material.set(&keyword, &words.collect::<Vec<_>>(), whole).is_none()
            {
                let (path, text) = (excerpt(path), excerpt(whole.trim()));
                linked.warn(at.fault(format!("line {line} of `{path}` is not understood, and is left out: `{text}`")));
            }
        }
        for (name, material) in found {
            self.materials.entry(key(name)).or_insert(material);
        }
    }

    /// The material that `usemtl` names, and what it does to texture coordinates.
    pub(super) fn finish(&self, name: &str, at: Location, linked: &mut Linked) -> Option<(Finish, Affine2)> {
        let Some(material) = self.materials.get(&key(name)) else {
            if self.complete && !matches!(name, "" | "(null)" | "None" | "default") {
                linked.warn(at.fault(format!("no material library defines `{}`", excerpt(name))));
            }
            return None;
        };
        let placement = material.diffuse_map.as_ref().map_or(Affine2::IDENTITY, |map| map.placement);
        Some((material.finish(at, linked), placement))
    }
}

/// Editors change the kind and number of the spaces in a name, and fixed-width exporters pad it with NULs.
fn key(name: &str) -> String {
    let words = name.split(|letter: char| letter.is_whitespace() || letter == '\0');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A line may list several libraries, but more often a space is part of the one name.
fn file_names(line: &str) -> Vec<&str> {
    let is_library = |word: &str| word.to_ascii_lowercase().ends_with(".mtl");
    if line.split_whitespace().all(is_library) { line.split_whitespace().collect() } else { vec![line] }
}

fn finite(word: &str) -> Option<f32> {
    word.parse().ok().filter(|value: &f32| value.is_finite())
}

impl Material {
    /// Gives `None` if a statement that we use can't be read.
    fn set(&mut self, keyword: &str, words: &[&str], whole: &str) -> Option<()> {
        match (keyword, words) {
            ("kd", [grey]) => self.diffuse = Some(Vec3::splat(finite(grey)?)),
            ("kd", _) => {
                let [red, green, blue] = words.first_chunk()?.map(finite);
                self.diffuse = Some(Vec3::new(red?, green?, blue?));
            }
            ("ns", _) => self.shininess = Some(finite(words.first()?)?),
            ("pr", _) => self.roughness = Some(finite(words.first()?)?),
            ("pm", _) => self.metallic = Some(finite(words.first()?)?),
            ("d", _) => self.dissolve = Some(finite(words.last()?)?),
            ("tr", _) => self.transparency = Some(finite(words.first()?)?),
            ("map_kd", [_, ..]) => self.diffuse_map = Some(Map::parse(name_on(whole))?),
            ("map_d", [_, ..]) => self.masked = true,
            _ => {}
        }
        Some(())
    }

    fn finish(&self, at: Location, linked: &mut Linked) -> Finish {
        let (map, plain) = (self.diffuse_map.as_ref(), Finish::default());
        let texture = map.and_then(|map| linked.texture_file(&self.folder, &map.file, at));
        // Some exporters write black to mean that the texture gives the colour.
        let diffuse = self.diffuse.filter(|&diffuse| map.is_none() || diffuse != Vec3::ZERO);
        let from_shininess = self.shininess.map(|shininess| 1.0 - fraction(shininess / FULL_SHININESS).sqrt());
        // Exporters disagree on which way `d` and `Tr` run, and none means a body that can't be seen.
        let opacity = self.dissolve.or(self.transparency.map(|transparency| 1.0 - transparency));
        let opacity = opacity.filter(|&opacity| opacity > 0.0).map_or(1.0, fraction);
        Finish {
            color: diffuse.unwrap_or(Vec3::splat(if texture.is_some() { 1.0 } else { DEFAULT_GREY })).map(fraction),
            roughness: self.roughness.or(from_shininess).map_or(plain.roughness, fraction),
            metallic: self.metallic.map_or(plain.metallic, fraction),
            opacity,
            transparency: match self.masked {
                _ if opacity < 1.0 => Transparency::Blend,
                true => Transparency::CutOut(MASK_THRESHOLD),
                false => Transparency::Opaque,
            },
            texture,
            wrap: map.map_or(plain.wrap, |map| [map.wrap; 2]),
            ..plain
        }
    }
}

impl Map {
    /// Options come first, and the rest of the line is the file's name.
    fn parse(mut rest: &str) -> Option<Self> {
        let (mut offset, mut scale, mut wrap) = (Vec2::ZERO, Vec2::ONE, Wrap::Repeat);
        while let Some((option, after)) = first_word(rest) {
            match option.to_ascii_lowercase().as_str() {
                "-o" => rest = read_numbers(after, &mut offset),
                "-s" => rest = read_numbers(after, &mut scale),
                "-t" | "-mm" => rest = read_numbers(after, &mut Vec2::default()),
                "-clamp" => {
                    let setting;
                    (setting, rest) = first_word(after)?;
                    wrap = if setting.eq_ignore_ascii_case("on") { Wrap::Clamp } else { Wrap::Repeat };
                }
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan" | "-texres" | "-type" => {
                    rest = first_word(after)?.1;
                }
                _ => break,
            }
        }
        let placement = Affine2::from_translation(offset) * Affine2::from_scale(scale);
        Some(Self { file: rest.to_owned(), placement, wrap })
    }
}

/// The first word and what follows it, unless nothing does.
fn first_word(text: &str) -> Option<(&str, &str)> {
    text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
}

/// Takes up to three numbers, of which the third is for solid textures, and gives what follows them.
fn read_numbers<'a>(mut text: &'a str, into: &mut Vec2) -> &'a str {
    for axis in 0..3 {
        let Some((value, rest)) = first_word(text).and_then(|(word, rest)| Some((finite(word)?, rest))) else { break };
        if axis < 2 {
            into[axis] = value;
        }
        text = rest;
    }
    text
}
