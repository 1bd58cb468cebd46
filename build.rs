//! Embeds everything under `scenes/`, so that the binary works from any folder.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=scenes");
    let mut names = Vec::new();
    list(Path::new("scenes"), "", &mut names)?;
    names.sort();

    // The table names no absolute path, so a target folder can be shared between checkouts.
    let entry =
        |name| format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/scenes/\", {name:?}))),\n");
    let table = format!("&[\n{}]\n", names.iter().map(entry).collect::<String>());
    fs::write(PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("scenes.rs"), table)
}

/// Adds the files under `folder`, with `/` between the parts of a name. Editors' hidden and backup files stay out.
fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name =
            entry.file_name().into_string().map_err(|name| io::Error::other(format!("{name:?} is not UTF-8")))?;
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{prefix}{name}/"), names)?;
        } else {
            names.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
