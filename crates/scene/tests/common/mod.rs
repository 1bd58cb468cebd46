//! Scenes from strings.
#![allow(dead_code, reason = "each test file uses some of these")]

use std::path::Path;

use kerf_scene::{Body, Embedded, Errors, Scene, load};

pub const BALL: &str = "[[body]]\nname = \"ball\"\nshape.sphere = { radius = 0.5 }\n";
pub const TETRAHEDRON: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n";

/// Loads the first of `files`.
pub fn load_files(files: &[(&str, impl AsRef<[u8]>)], overrides: &[&str]) -> Result<Scene, Errors> {
    let leaked = files.iter().map(|(name, bytes)| (&*name.to_string().leak(), &*bytes.as_ref().to_vec().leak()));
    let overrides: Vec<String> = overrides.iter().map(|text| text.to_string()).collect();
    load(&Embedded(leaked.collect::<Vec<_>>().leak()), Path::new(files[0].0), &overrides)
}

pub fn load_text(text: &str) -> Result<Scene, Errors> {
    load_files(&[("a.toml", text), ("shape.obj", TETRAHEDRON)], &[])
}

pub fn body<'a>(scene: &'a Scene, name: &str) -> &'a Body {
    scene.bodies.iter().find(|body| body.name == name).unwrap_or_else(|| panic!("no body is called {name}"))
}

/// There must be exactly one error, and it must say `expected`.
#[track_caller]
pub fn assert_one_error(result: Result<Scene, Errors>, expected: &str) {
    let Err(errors) = result else { panic!("accepted, but expected: {expected}") };
    assert!(errors.len() == 1 && errors.to_string().contains(expected), "expected only `{expected}` in:\n{errors}");
}
