//! The `[[body]]` tables, before `repeat` is expanded.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use kerf_formats::excerpt;

use super::breaking::{read_anchors, read_grain, warn_of_idle_anchors};
use super::copies::Grid;
use super::materials::Materials;
use super::movement::{Movement, read_motion, read_movement};
use super::shapes::Solids;
use crate::diagnostics::{Diagnostics, Place};
use crate::limits::MAX_BODIES;
use crate::material::Material;
use crate::model::{Body, Motion, Piece};
use crate::text::{Fields, Node};

/// One `[[body]]`.
pub(super) struct Original<'a> {
    pub name: Option<&'a str>,
    /// The index in the scene of its first copy.
    pub first: usize,
    /// `None` after an error. The body's name, and its source unless it is a piece, are filled in when it is copied.
    pub body: Option<(Body, Grid)>,
}

#[derive(Default)]
pub(super) struct Originals<'a> {
    pub list: Vec<Original<'a>>,
    /// Where each name is in `list`, and where it is written.
    pub by_name: BTreeMap<&'a str, (usize, Place)>,
}

pub(super) fn read<'a>(
    top: Fields<'a>,
    materials: &Materials,
    solids: &mut Solids,
    diagnostics: &mut Diagnostics,
) -> Originals<'a> {
    let mut originals = Originals::default();
    let mut total = 0;
    for fields in top.tables("body").into_iter().flatten() {
        let name = fields.text("name");
        if let Some(name) = name {
            originals.add_name(name, fields.place("name"), diagnostics);
        }
        let copies = Grid::count_in(fields).unwrap_or(0);
        let fits = copies <= (MAX_BODIES - total) as u64;
        if !fits {
            let place = fields.table("repeat").map_or(fields.start(), |repeat| repeat.place("count"));
            let wanted = total as u64 + copies;
            diagnostics
                .error(place, format!("this makes {wanted} bodies, more than the limit of {MAX_BODIES} in a scene"));
        }
        let body = read_body(fields, materials, solids, diagnostics).filter(|_| fits);
        let body = body.and_then(|body| Grid::read(fields, &body, diagnostics).map(|grid| (body, grid)));
        body.iter().for_each(|(body, grid)| warn_of_idle_anchors(fields, body, grid, diagnostics));
        originals.list.push(Original { name, first: total, body });
        total += if fits { copies as usize } else { 0 };
    }
    originals
}

impl Original<'_> {
    /// Its places in the scene.
    pub fn copies(&self) -> Option<Range<usize>> {
        Some(self.first..self.first + self.body.as_ref()?.1.copies())
    }

    fn report_no_single_copy(&self, node: &Node, diagnostics: &mut Diagnostics) {
        let [name, original] = [node.text(), self.name].map(|name| excerpt(name.unwrap_or_default()));
        let help = match self.body.as_ref().map_or(0, |(_, grid)| grid.copies() - 1) {
            0 => format!("did you mean `{original}`?"),
            last => format!("name a copy, from `{original}-0` to `{original}-{last}`"),
        };
        diagnostics.error(node.place, format!("no single body is called `{name}`")).help(help);
    }
}

impl<'a> Originals<'a> {
    /// Where `name` is in `list`, and the number of the copy if it has the form `NAME-3`.
    pub fn look_up(&self, name: &str) -> Option<(usize, Option<usize>)> {
        let as_copy = || {
            let (original, copy) = name.rsplit_once('-')?;
            Some((self.by_name.get(original)?.0, Some(copy.parse::<usize>().ok()?)))
        };
        self.by_name.get(name).map(|&(index, _)| (index, None)).or_else(as_copy)
    }

    /// The `[[body]]` that `node` names, and which of its copies: all of them, or one for `NAME-3`.
    pub fn find(
        &self,
        node: &Node,
        help: &str,
        diagnostics: &mut Diagnostics,
    ) -> Option<(&Original<'a>, Range<usize>)> {
        let name = node.text()?;
        let Some((index, copy)) = self.look_up(name) else {
            if let Some(error) = diagnostics.unknown(node.place, "body", name, self.by_name.keys().copied()) {
                error.help(help);
            }
            return None;
        };
        let original = &self.list[index];
        let count = original.body.as_ref()?.1.copies();
        if copy.is_some_and(|copy| copy >= count) {
            original.report_no_single_copy(node, diagnostics);
            return None;
        }
        Some((original, copy.map_or(0..count, |copy| copy..copy + 1)))
    }

    /// The same for a name that must stand for one body, and which copy that is.
    pub fn find_one(&self, node: &Node, help: &str, diagnostics: &mut Diagnostics) -> Option<(&Original<'a>, usize)> {
        let (original, copies) = self.find(node, help, diagnostics)?;
        if copies.len() > 1 {
            original.report_no_single_copy(node, diagnostics);
            return None;
        }
        Some((original, copies.start))
    }

    fn add_name(&mut self, name: &'a str, place: Place, diagnostics: &mut Diagnostics) {
        let (_, first) = *self.by_name.entry(name).or_insert((self.list.len(), place));
        if first != place {
            let help =
                diagnostics.wants_suggestions().then(|| format!("the other is at {}", diagnostics.locate(first)));
            diagnostics.error(place, format!("two bodies are called `{}`", excerpt(name))).help = help;
        }
    }
}

fn read_body(
    fields: Fields,
    materials: &Materials,
    solids: &mut Solids,
    diagnostics: &mut Diagnostics,
) -> Option<Body> {
    let motion = read_motion(fields);
    let material = fields.text("material").and_then(|name| materials.find(name, fields.place("material"), diagnostics));
    let solid = solids.read(fields, motion.unwrap_or(Motion::Static), diagnostics);
    let (anchors, grain) = (read_anchors(fields, motion, diagnostics), read_grain(fields, diagnostics));
    let Movement { pose, velocity, angular_velocity, path } = read_movement(fields, motion, diagnostics)?;
    let material = match (material?, fields.color("color")) {
        (material, Some(color)) => Arc::new(Material { color, ..Material::clone(&material) }),
        (material, None) => material,
    };
    let piece = fields.table("piece");
    let source = piece.and_then(|piece| piece.text("source").or(piece.text("of")));
    let (name, source) = (String::new(), source.map(Arc::from).unwrap_or_default());
    Some(Body {
        name,
        source,
        motion: motion?,
        material,
        solid: solid?,
        pose,
        velocity,
        angular_velocity,
        path,
        anchors,
        grain,
        tool: None,
        piece: piece.and_then(read_piece).map(Arc::new),
    })
}

fn read_piece(fields: Fields) -> Option<Piece> {
    Some(Piece {
        whole_name: fields.text("of")?.into(),
        whole_volume: fields.number("whole_volume")? as f32,
        origin: fields.vector("origin")?,
        is_broken: fields.flag("broken")?,
        is_shard: fields.flag("shard")?,
    })
}
