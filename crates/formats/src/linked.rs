//! The files that a mesh file names, and warnings about what had to be left out.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use kerf_geometry::Texture;

use crate::error::{Fault, Location, MeshError};
use crate::is_git_lfs_pointer;
use crate::limits::{MAX_LINKED_BYTES, MAX_WARNINGS};
use crate::picture::Pictures;
use crate::text::excerpt;

/// Reads a file that a mesh file names, or gives the cause of failure. The path is from the mesh file's folder, with
/// `/` between its parts. It is never absolute and never a URL.
pub type Sibling<'a> = dyn FnMut(&str) -> Result<Vec<u8>, String> + 'a;

pub(crate) struct Linked<'a> {
    sibling: &'a mut Sibling<'a>,
    bytes_read: u64,
    /// `None` if textures are not wanted.
    pictures: Option<Pictures>,
    textures: BTreeMap<String, Option<Arc<Texture>>>,
    warnings: Vec<Fault>,
    unlisted_warnings: usize,
}

impl<'a> Linked<'a> {
    pub(crate) fn new(sibling: &'a mut Sibling<'a>) -> Self {
        let (pictures, textures) = (Some(Pictures::default()), BTreeMap::new());
        Self { sibling, bytes_read: 0, pictures, textures, warnings: Vec::new(), unlisted_warnings: 0 }
    }

    pub(crate) fn without_textures(self) -> Self {
        Self { pictures: None, ..self }
    }

    pub(crate) fn warn(&mut self, warning: Fault) {
        if self.warnings.contains(&warning) {
            return;
        }
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        } else {
            self.unlisted_warnings += 1;
        }
    }

    pub(crate) fn into_warnings(mut self, file: &str) -> Vec<String> {
        if self.unlisted_warnings > 0 {
            self.warnings.push(Location::File.fault(format!("{} more warnings are not shown", self.unlisted_warnings)));
        }
        self.warnings.into_iter().map(|warning| MeshError::new(file, warning).to_string()).collect()
    }

    /// Reads the file that `written` names from `folder`, which is empty or ends in `/`, and gives its path too.
    ///
    /// Exporters write paths that held only on the author's computer, so the bare name is tried next, there and in
    /// `textures/`. An absolute path is never tried itself: it could name a device or another computer.
    pub(crate) fn read(&mut self, folder: &str, written: &str) -> Result<(String, Vec<u8>), String> {
        let path = written.trim_matches('"').replace('\\', "/");
        let name = path.rsplit('/').next().unwrap_or_default();
        let scheme = path.split_once(':').map(|(scheme, _)| scheme).filter(|scheme| !scheme.contains('/'));
        if path.contains("://") && scheme.is_some_and(|scheme| scheme.len() > 1 && !scheme.eq_ignore_ascii_case("file"))
        {
            return Err("it is a URL, and nothing is fetched".to_owned());
        } else if name.is_empty() || name.contains(':') || path.contains(char::is_control) {
            return Err("that is not the name of a file".to_owned());
        }
        let is_absolute = scheme.is_some() || path.starts_with('/');
        let own_folder = if is_absolute { "" } else { &path[..path.len() - name.len()] };
        let (mut tried, mut first_cause) = (BTreeSet::new(), None);
        for name in spellings(name) {
            let paths = [own_folder, "", "textures/"].map(|within| format!("{folder}{within}{name}"));
            for path in paths.into_iter().filter(|path| tried.insert(path.clone())) {
                match self.read_exactly(path) {
                    Ok(found) => return Ok(found),
                    Err(cause) => first_cause = first_cause.or(Some(cause)),
                }
            }
        }
        Err(first_cause.unwrap_or_default())
    }

    fn read_exactly(&mut self, path: String) -> Result<(String, Vec<u8>), String> {
        if self.bytes_read > MAX_LINKED_BYTES {
            return Err(format!("the files that the mesh names pass the limit of {} MiB", MAX_LINKED_BYTES >> 20));
        }
        let bytes = (self.sibling)(&path)?;
        self.bytes_read += bytes.len() as u64;
        if is_git_lfs_pointer(&bytes) {
            return Err("it is a Git LFS pointer; run `git lfs pull`".to_owned());
        }
        Ok((path, bytes))
    }

    /// The picture in a file, or `None` and a warning.
    pub(crate) fn texture_file(&mut self, folder: &str, written: &str, at: Location) -> Option<Arc<Texture>> {
        let (key, label) = (format!("file {folder}{written}"), format!("`{}`", excerpt(written)));
        self.texture(key, &label, at, |linked| linked.read(folder, written).map(|(_, bytes)| bytes))
    }

    /// The picture that `fetch` gives, or `None` and a warning. It is fetched once for each `key`.
    pub(crate) fn texture<Bytes: AsRef<[u8]>>(
        &mut self,
        key: String,
        label: &str,
        at: Location,
        fetch: impl FnOnce(&mut Self) -> Result<Bytes, String>,
    ) -> Option<Arc<Texture>> {
        if let Some(known) = self.textures.get(&key) {
            return known.clone();
        }
        let mut pictures = self.pictures.take()?;
        let decoded = fetch(self).and_then(|bytes| pictures.decode(bytes.as_ref()));
        self.pictures = Some(pictures);
        let warn = |cause| self.warn(at.fault(format!("the texture {label} is left out: {cause}")));
        let texture = decoded.map_err(warn).ok().map(Arc::new);
        self.textures.insert(key, texture.clone());
        texture
    }
}

/// `name` itself, and then the cases that it often has on a disk where case did not matter.
fn spellings(name: &str) -> [String; 5] {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let [lower, upper] = [extension.to_lowercase(), extension.to_uppercase()].map(|end| format!("{stem}{end}"));
    [name.to_owned(), lower, upper, name.to_lowercase(), name.to_uppercase()]
}
