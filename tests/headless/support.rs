//! An empty folder to run the binary in, and scenes that several tests use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

pub const FLOOR: &str = r#"
[[body]]
name = "floor"
motion = "static"
shape.box = { size = [40, 1, 40] }
position = [0, -0.5, 0]
"#;

/// A 2 m³ crate of 1,000 kg, high above the floor.
pub const CRATE: &str = r#"
[material.light]
density = 500

[[body]]
name = "crate"
material = "light"
shape.box = { size = [1, 2, 1] }
position = [0, 10, 0]
"#;

/// A folder that is removed afterwards.
pub struct Folder(PathBuf);

/// How a command ended.
#[derive(Debug)]
pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("headless-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = fs::remove_dir_all(&path);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    /// A folder that holds `scene.toml`, made of these pieces.
    pub fn with_scene(pieces: &[&str]) -> Self {
        let folder = Self::new();
        folder.write("scene.toml", &format!("format = 1\n{}", pieces.concat()));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// What a subfolder holds, in order.
    pub fn list(&self, name: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(name)).unwrap();
        let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The binary in this folder with no display. Arguments are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kerf"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("KERF_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
    }

    /// Runs the binary, which must end with this status.
    #[track_caller]
    pub fn kerf(&self, arguments: &str, status: i32) -> Ended {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let ended = Ended { status: output.status.code(), stdout, stderr };
        assert_eq!(ended.status, Some(status), "kerf {arguments}: {ended:?}");
        ended
    }

    /// Runs the binary, which must fail with this status and message, and print no data.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, status: i32, message: &str) {
        let ended = self.kerf(arguments, status);
        assert!(ended.stderr.contains(message) && ended.stdout.is_empty(), "kerf {arguments}: {ended:?}");
    }

    /// The report of a run that succeeds.
    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        self.kerf(&format!("{arguments} --report report.json"), 0);
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    pub fn simulation(&self) -> kerf::Simulation {
        kerf::Simulation::new(&kerf::Scene::open(self.path("scene.toml")).unwrap()).unwrap()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

pub fn vector(value: &Value) -> glam::DVec3 {
    serde_json::from_value::<[f64; 3]>(value.clone()).unwrap().into()
}

pub fn advance(simulation: &mut kerf::Simulation, steps: usize) {
    (0..steps).for_each(|_| simulation.step());
}

#[track_caller]
pub fn assert_near<const N: usize>(found: [f32; N], expected: [f32; N], tolerance: f32) {
    let near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance);
    assert!(near, "{found:?} is not within {tolerance} of {expected:?}");
}
