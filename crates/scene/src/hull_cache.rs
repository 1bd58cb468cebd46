//! Convex decompositions, kept on disk under the hash of their mesh.
//!
//! An entry holds each hull's vertices, and the hulls are built from those whether they were just found or read back,
//! so a simulation never depends on what the cache holds. The cache only saves time: every failure of it is ignored.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, io, process};

use glam::Vec3;
use kerf_geometry::{DECOMPOSITION_VERSION, Hull, HullError, TriangleMesh, decompose};

use crate::limits::MAX_CACHE_ENTRY_BYTES;
use crate::source::{Disk, FileSource};

const HASH_BYTES: usize = size_of::<u128>();

/// The hulls of a closed mesh. `progress` rises from 0 to 1, and is not called if they were in the cache.
pub(crate) fn hulls_of(closed: &TriangleMesh, progress: &(dyn Fn(f32) + Sync)) -> Result<Vec<Hull>, HullError> {
    hulls_in(cache_folder().map(|folder| folder.join("hulls")).as_deref(), closed, progress)
}

/// Where Kerf keeps what it can do without, unless the user has turned that off.
pub fn cache_folder() -> Option<PathBuf> {
    folder(env::consts::OS, |name| env::var_os(name))
}

/// `KERF_CACHE_DIR`, which turns the cache off if it is empty, or else the system's place for a user's caches.
fn folder(system: &str, variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let absolute = |name| variable(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(match (variable("KERF_CACHE_DIR"), system) {
        (Some(chosen), _) if chosen.is_empty() => return None,
        (Some(chosen), _) => PathBuf::from(chosen),
        (None, "windows") => absolute("LOCALAPPDATA")?.join("kerf"),
        (None, "macos") => absolute("HOME")?.join("Library/Caches/kerf"),
        (None, _) => absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?.join("kerf"),
    })
}

fn hulls_in(
    folder: Option<&Path>,
    closed: &TriangleMesh,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Vec<Hull>, HullError> {
    let key = key(closed);
    let path = folder.map(|folder| folder.join(format!("{key:032x}.hulls")));
    let stored = path.as_ref().and_then(|path| Disk.read(path, MAX_CACHE_ENTRY_BYTES).ok());
    if let Some(hulls) = stored.and_then(|entry| decode(key, &entry)) {
        return Ok(hulls);
    }
    let found = decompose(closed, progress)?;
    let entry = encode(key, &found);
    // Hulls that cannot be built again are never read back either, so every run gets them as they were found.
    let Some(hulls) = decode(key, &entry) else { return Ok(found) };
    if let Some(path) = path {
        let _ = store(&path, &entry);
    }
    Ok(hulls)
}

/// Covers all that the hulls depend on. Processors of another family may round differently.
fn key(mesh: &TriangleMesh) -> u128 {
    let (version, vertices) = (env!("CARGO_PKG_VERSION"), mesh.positions.len());
    let heading = format!("{version} {DECOMPOSITION_VERSION} {} {vertices}\n", env::consts::ARCH);
    let positions = mesh.positions.iter().flat_map(Vec3::to_array).map(f32::to_bits);
    let words = positions.chain(mesh.triangles.as_flattened().iter().copied());
    words.fold(absorb(FNV_OFFSET_BASIS, heading.as_bytes()), |hash, word| absorb(hash, &word.to_le_bytes()))
}

const FNV_OFFSET_BASIS: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
const FNV_PRIME: u128 = (1 << 88) + 0x13b;

/// 128-bit FNV-1a.
fn absorb(hash: u128, bytes: &[u8]) -> u128 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u128::from(byte)).wrapping_mul(FNV_PRIME))
}

/// For each hull a byte that counts its vertices, and their coordinates; then a checksum, which starts from the key.
fn encode(key: u128, hulls: &[Hull]) -> Vec<u8> {
    let mut entry = Vec::new();
    for hull in hulls {
        entry.push(u8::try_from(hull.vertices().len()).expect("a hull's vertices are numbered in a byte"));
        entry.extend(hull.vertices().iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
    }
    entry.extend(absorb(key, &entry).to_le_bytes());
    entry
}

fn decode(key: u128, entry: &[u8]) -> Option<Vec<Hull>> {
    let (mut rest, checksum) = entry.split_last_chunk::<HASH_BYTES>()?;
    if rest.is_empty() || absorb(key, rest) != u128::from_le_bytes(*checksum) {
        return None;
    }
    let mut hulls = Vec::new();
    while let Some((&count, after)) = rest.split_first() {
        let (bytes, after) = after.split_at_checked(usize::from(count) * size_of::<Vec3>())?;
        let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
        hulls.push(Hull::from_points(&numbers.chunks(3).map(Vec3::from_slice).collect::<Vec<_>>()).ok()?);
        rest = after;
    }
    Some(hulls)
}

/// Writes a draft and renames it, so that another process sees the whole entry or none.
fn store(path: &Path, entry: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicUsize = AtomicUsize::new(0);
    fs::create_dir_all(path.parent().expect("an entry is in a folder"))?;
    let draft = path.with_extension(format!("{}-{}.tmp", process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let mut file = fs::File::create_new(&draft)?;
    let written = io::Write::write_all(&mut file, entry);
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn the_folder_follows_each_systems_custom() {
        let with = |system, variables: &[(&str, &str)]| {
            let found = folder(system, |name| variables.iter().find(|set| set.0 == name).map(|set| set.1.into()));
            found.map(|path| path.join("hulls").display().to_string()).unwrap_or_default()
        };
        let home = ("HOME", "/home");
        assert_eq!(with("linux", &[home]), "/home/.cache/kerf/hulls");
        assert_eq!(with("linux", &[home, ("XDG_CACHE_HOME", "/fast")]), "/fast/kerf/hulls");
        assert_eq!(with("linux", &[home, ("XDG_CACHE_HOME", "")]), "/home/.cache/kerf/hulls");
        assert_eq!(with("macos", &[home]), "/home/Library/Caches/kerf/hulls");
        assert_eq!(with("windows", &[home, ("LOCALAPPDATA", "/local")]), "/local/kerf/hulls");
        assert_eq!(with("linux", &[home, ("KERF_CACHE_DIR", "here")]), "here/hulls");
        assert_eq!(with("linux", &[home, ("KERF_CACHE_DIR", "")]), "");
        assert_eq!(with("linux", &[]), "");
    }

    #[test]
    fn no_damaged_entry_is_read() {
        let hulls = [Hull::cuboid(Vec3::ONE), Hull::prism(1.0, 2.0, 5)];
        let entry = encode(7, &hulls);
        let read = decode(7, &entry).unwrap();
        assert!(read.len() == 2 && read.iter().zip(&hulls).all(|(read, hull)| read.vertices() == hull.vertices()));
        assert_eq!(decode(8, &entry), None);
        for place in 0..entry.len() {
            let mut changed = entry.clone();
            changed[place] ^= 1 << (place % 8);
            assert_eq!((decode(7, &changed), decode(7, &entry[..place])), (None, None), "byte {place}");
        }
    }

    #[test]
    fn any_change_to_the_mesh_changes_the_key() {
        let mesh = Hull::cuboid(Vec3::ONE).to_mesh();
        let (mut moved, mut rewound) = (mesh.clone(), mesh.clone());
        moved.positions[7].z = moved.positions[7].z.next_up();
        rewound.triangles[11].swap(0, 1);
        assert!(key(&mesh) == key(&mesh.clone()) && key(&mesh) != key(&moved) && key(&mesh) != key(&rewound));
    }
}
