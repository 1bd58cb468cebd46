//! The dialog that asks for a file or a folder. It is drawn in the window, so it needs nothing of the desktop.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{Align2, Context, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{Export, Wish};
use crate::app::session::Intent;

pub struct Chooser {
    /// Steps between the files of a sequence, the rows of a path, and frames.
    pub every: u64,
    /// With what it is for, and what is to follow.
    dialog: Option<(FileDialog, Wish, Option<Intent>)>,
    /// Where the last choice was made.
    folder: Option<PathBuf>,
}

impl Default for Chooser {
    fn default() -> Self {
        Self { every: 1, dialog: None, folder: None }
    }
}

impl Chooser {
    pub fn is_open(&self) -> bool {
        self.dialog.is_some()
    }

    /// It suggests a name after the running `scene`'s, or the selected `piece`'s. `aside` follows its title.
    pub fn open(&mut self, wish: Wish, then: Option<Intent>, scene: &Path, piece: Option<&str>, aside: &str) {
        let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
        let (title, name) = match wish {
            Wish::New => ("New scene", Some("scene.toml".to_owned())),
            Wish::SaveAs => ("Save the scene as", Some(format!("{stem}.toml"))),
            Wish::Export(Export::State) => ("Save the state as a scene", Some(format!("{stem}-state.toml"))),
            Wish::Export(Export::Recording) => ("Save the run as a recording", Some(format!("{stem}.kerf"))),
            Wish::Export(Export::Bake) => ("Export the bodies as an animation", Some(format!("{stem}-baked.glb"))),
            Wish::Export(Export::Paths) => ("Export the people's paths", Some(format!("{stem}-paths.csv"))),
            Wish::Export(Export::Metrics) => ("Export the metrics", Some(format!("{stem}-metrics.csv"))),
            Wish::Export(Export::PieceAsStl) => ("Export the piece", Some(format!("{}.stl", piece.unwrap_or("piece")))),
            Wish::Export(Export::PieceAsGlb) => ("Export the piece", Some(format!("{}.glb", piece.unwrap_or("piece")))),
            Wish::Export(_) => ("Choose a folder for the files", None),
            _ => ("Open a scene, a mesh or a recording", None),
        };
        let beside_scene = std::path::absolute(scene).ok().and_then(|scene| Some(scene.parent()?.to_owned()));
        let mut dialog = FileDialog::new()
            .title(&format!("{title}{aside}"))
            .initial_directory(self.folder.clone().or(beside_scene).unwrap_or_default())
            .allow_file_overwrite(wish != Wish::New)
            .anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
            .default_size(vec2(620.0, 300.0))
            .show_pinned_folders(false);
        match name {
            Some(name) => {
                dialog = dialog.default_file_name(&name);
                dialog.save_file();
            }
            None if wish == Wish::Open => dialog.pick_file(),
            None => dialog.pick_directory(),
        }
        self.dialog = Some((dialog, wish, then));
    }

    /// Gives the choice once it is made.
    pub fn show(&mut self, context: &Context) -> Option<(Wish, Option<Intent>, PathBuf)> {
        self.dialog.as_mut()?.0.update(context);
        let (mut dialog, wish, then) = self.dialog.take_if(|(dialog, ..)| *dialog.state() != DialogState::Open)?;
        let path = dialog.take_picked()?;
        self.folder = path.parent().map(Path::to_owned);
        // A name that is typed with no extension gets that of the suggestion, unless that would replace a file unasked.
        let suggested = Path::new(&dialog.config_mut().default_file_name)
            .extension()
            .filter(|_| path.extension().is_none() && !path.exists());
        Some((
            wish,
            then,
            suggested.map(|extension| path.with_extension(extension)).filter(|full| !full.exists()).unwrap_or(path),
        ))
    }
}
