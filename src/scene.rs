//! A checked scene, ready to simulate.

use std::path::Path;

use crate::{Error, catalog};

/// What a scene file describes, checked, and with every file that it names read.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) model: kerf_scene::Scene,
}

impl Scene {
    /// Opens a scene file, a mesh file (which is set on a workbench), or a built-in scene by its name.
    pub fn open(scene: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(scene, &[])
    }

    /// Opens a scene with some of its values replaced, each given as for `--set`: `"world.step_hz=90"`.
    pub fn open_with(scene: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, Error> {
        let overrides: Vec<String> = overrides.iter().map(|&text| text.into()).collect();
        Ok(Self { model: catalog::open(scene.as_ref(), &overrides)? })
    }

    /// The names of the built-in scenes.
    pub fn built_in_names() -> Vec<&'static str> {
        catalog::names().collect()
    }

    /// Its `name`.
    pub fn name(&self) -> &str {
        &self.model.name
    }

    /// What was allowed but may not be what the author meant.
    pub fn warnings(&self) -> &[String] {
        &self.model.warnings
    }
}
