//! Reads a scene file and those that it includes into one tree.
//!
//! A file's includes come before it, in order. Lists of tables, such as bodies, add up; for any other key, the last value wins.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kerf_formats::{decode_text, is_mesh_name, is_mocap_name};

use super::check::check_values;
use super::parse::parse_document;
use super::tree::{Entries, Node, Value};
use crate::diagnostics::{Diagnostics, Origin, Place};
use crate::files::{Files, resolve};
use crate::keys::{Kind, SCENE};
use crate::limits::{FORMAT, MAX_INCLUDE_DEPTH, MAX_SCENE_BYTES};

/// Gives `None` if the file can't be read at all, or if any file has a newer format.
pub(crate) fn read_scene_file(path: &Path, files: &mut Files, diagnostics: &mut Diagnostics) -> Option<Node> {
    let mut reader = Reader { files, diagnostics, open: Vec::new(), seen: BTreeSet::new(), merged: Entries::new() };
    let place = reader.read(path, None).ok()??;
    Some(Node::new(Value::Table(reader.merged), place))
}

/// Reads a text that includes nothing.
pub(crate) fn read_scene_text(
    origin: Origin,
    content: String,
    diagnostics: &mut Diagnostics,
) -> Result<Node, NewerFormat> {
    let mut root = parse_document(diagnostics.add_text(origin, content), diagnostics);
    if let Some(format) = root.get("format")
        && let Some(newer) = format.whole().filter(|&number| number > FORMAT.into())
    {
        // Whatever else looks wrong may be right in that format.
        diagnostics.errors.clear();
        let message = format!("this file has `format = {newer}`, which is newer than this version of Kerf reads");
        diagnostics.error(format.place, message).help(format!("update Kerf; this one reads format {FORMAT}"));
        return Err(NewerFormat);
    }
    check_values(&mut root, "", &Kind::Table(&SCENE), diagnostics);
    Ok(root)
}

/// Reading has stopped, with that one error.
pub(crate) struct NewerFormat;

struct Reader<'a, 'source> {
    files: &'a mut Files<'source>,
    diagnostics: &'a mut Diagnostics,
    /// The chain of files being read: each one's identity, and its path as written.
    open: Vec<(PathBuf, PathBuf)>,
    seen: BTreeSet<PathBuf>,
    merged: Entries,
}

impl Reader<'_, '_> {
    /// Gives the start of the file, if it was read.
    fn read(&mut self, path: &Path, named_at: Option<Place>) -> Result<Option<Place>, NewerFormat> {
        let identity = self.files.source.identity(path);
        if !self.may_open(&identity, path, named_at) {
            return Ok(None);
        }
        let Some(content) = self.read_text(path, named_at) else { return Ok(None) };
        let root = read_scene_text(Origin::File(path.to_owned()), content, self.diagnostics)?;
        self.open.push((identity, path.to_owned()));
        for include in root.get("include").map_or(&[][..], Node::items) {
            if let Some(path) = include.text().and_then(|written| resolve(written, include.place, self.diagnostics)) {
                self.read(&path, Some(include.place))?;
            }
        }
        self.open.pop();
        self.files.written.files.push(path.to_owned());
        if let Value::Table(mut entries) = root.value {
            // These describe a file, and not the scene that includes it.
            entries.retain(|key, _| named_at.is_none() || !matches!(key.as_str(), "name" | "description"));
            merge(&mut self.merged, entries, true);
        }
        Ok(Some(root.place))
    }

    fn may_open(&mut self, identity: &Path, path: &Path, named_at: Option<Place>) -> bool {
        if let Some(first) = self.open.iter().position(|(open, _)| open == identity) {
            let chain = self.open[first..].iter().map(|(_, path)| path.as_path()).chain([path]);
            let chain: Vec<String> = chain.map(|path| path.display().to_string()).collect();
            self.diagnostics.error(named_at, format!("include cycle: {}", chain.join(" includes ")));
            false
        } else if self.open.len() == MAX_INCLUDE_DEPTH {
            self.diagnostics
                .error(named_at, format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH} files"));
            false
        } else {
            self.seen.insert(identity.to_owned())
        }
    }

    fn read_text(&mut self, path: &Path, named_at: Option<Place>) -> Option<String> {
        if is_mesh_name(&path.to_string_lossy()) {
            let message = format!("`{}` is a mesh, not a scene file", path.display());
            self.diagnostics.error(named_at, message).help("give it to a body, as `shape.mesh = { file = … }`");
            return None;
        }
        if is_mocap_name(&path.to_string_lossy()) {
            let message = format!("`{}` is a mocap clip, not a scene file", path.display());
            self.diagnostics.error(named_at, message).help("give it to a crowd, as `clips = { walk = … }`");
            return None;
        }
        let bytes = self.files.read(path, MAX_SCENE_BYTES, named_at, self.diagnostics)?;
        let content = decode_text(&bytes);
        if content.contains('\0') || (content.is_empty() && bytes.contains(&0)) {
            let message = format!("`{}` is not a scene file: it holds binary data, not TOML text", path.display());
            self.diagnostics.error(named_at, message);
            return None;
        }
        if content.trim().is_empty() {
            self.diagnostics.warn(named_at, format!("`{}` is empty", path.display()));
        }
        Some(content.into_owned())
    }
}

fn merge(earlier: &mut Entries, later: Entries, is_top: bool) {
    for (key, node) in later {
        match (earlier.get_mut(&key).map(|earlier| &mut earlier.value), node.value) {
            (Some(Value::Table(earlier)), Value::Table(later)) => merge(earlier, later, false),
            (Some(Value::List(earlier)), Value::List(later)) if is_top || holds_tables(earlier) => {
                earlier.extend(later)
            }
            // What the earlier files gave can still be checked.
            (Some(_), Value::Refused) if is_top => {}
            (_, value) => _ = earlier.insert(key, Node { value, ..node }),
        }
    }
}

fn holds_tables(list: &[Node]) -> bool {
    list.iter().any(|item| item.entries().is_some())
}
