//! Linux distributions ship the OpenXR loader as `libopenxr_loader.so.1`, and leave the bare name to a development
//! package. `bevy_mod_openxr` asks only for the bare name, and the dynamic linker reads its search path only at
//! start-up. So Kerf makes that name in a folder of its own, and starts again with the folder on the path.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const BARE: &str = "libopenxr_loader.so";
const VERSIONED: &str = "libopenxr_loader.so.1";
const SEARCH_PATH: &str = "LD_LIBRARY_PATH";

/// Returns only if there is no versioned loader either, or it cannot be used.
pub fn restart_with_versioned() -> Result<(), String> {
    // SAFETY: a library of this name is an OpenXR loader.
    let Ok(_loaded) = (unsafe { openxr::Entry::load_from(Path::new(VERSIONED)) }) else { return Ok(()) };
    let Err(cause) = restart();
    Err(format!(
        "the OpenXR loader is installed only as {VERSIONED}, and linking {BARE} to it failed: {cause}. Install its \
         development package (libopenxr-dev on Debian and Ubuntu)"
    ))
}

fn restart() -> io::Result<std::convert::Infallible> {
    let maps = fs::read_to_string("/proc/self/maps")?;
    let loader = maps.lines().filter(|line| line.contains(VERSIONED)).find_map(|line| line.get(line.find('/')?..));
    let loader = loader.ok_or_else(|| io::Error::other("its file was not found"))?;
    let folder = link_folder().ok_or_else(|| io::Error::other("there is no home folder"))?;
    let searched = env::var_os(SEARCH_PATH).filter(|folders| !folders.is_empty());
    let searched: Vec<PathBuf> = searched.iter().flat_map(env::split_paths).collect();
    if searched.last() == Some(&folder) {
        return Err(io::Error::other("the link was not followed"));
    }

    fs::create_dir_all(&folder)?;
    let link = folder.join(BARE);
    if fs::read_link(&link).ok().as_deref() != Some(Path::new(loader)) {
        let _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(loader, link)?;
    }
    let search_path = env::join_paths(searched.iter().chain([&folder])).map_err(io::Error::other)?;
    Err(Command::new(env::current_exe()?).args(env::args_os().skip(1)).env(SEARCH_PATH, search_path).exec())
}

/// The user's own, and never the shared temporary folder, where anyone could put a library.
fn link_folder() -> Option<PathBuf> {
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")));
    Some(absolute("XDG_RUNTIME_DIR").or(cache)?.join("kerf/openxr"))
}
