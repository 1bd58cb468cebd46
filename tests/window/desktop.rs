//! A private X server with the real binary on it: real input goes in, and the screen's pixels come out.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::picture::Picture;

/// The screen, and the window that fills it. Small, since every pixel is drawn in software.
pub const SIZE: (usize, usize) = (800, 600);

/// Only a hang takes this long. Nothing is timed: every wait ends as soon as its condition holds.
const PATIENCE: Duration = Duration::from_secs(180);

/// A software renderer uses every core, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

/// A process that does not outlive its test.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desktop {
    /// The binary's working folder. It is kept, for a look after a failure.
    pub folder: PathBuf,
    display: String,
    server: Process,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn start(name: &str) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("window").join(name);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        let screen = format!("{}x{}x24", SIZE.0, SIZE.1);
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", &screen, "-fbdir"])
            .arg(&folder)
            .stdout(Stdio::piped())
            .stderr(File::create(folder.join("xvfb.log")).unwrap())
            .spawn()
            .map(Process)
            .expect("Xvfb should be installed: scripts/test does that");
        // The server picks a free display, and writes its number when it is ready.
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start: see {}", folder.display());
        Self { folder, display: format!(":{}", number.trim()), server, _turn: turn }
    }

    /// Stops the server from answering, as one behind a dead link would.
    pub fn freeze(&self) {
        self.server.signal("STOP");
    }

    /// Starts the binary, with words separated by spaces as its arguments.
    pub fn kerf(&self, arguments: &str, environment: &[(&str, &str)]) -> Kerf<'_> {
        let process = Command::new(env!("CARGO_BIN_EXE_kerf"))
            .args(arguments.split(' '))
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("KERF_CACHE_DIR", "")
            .env_remove("RUST_LOG")
            .envs(environment.iter().copied())
            .stdout(Stdio::null())
            .stderr(File::create(self.folder.join("stderr")).unwrap())
            .spawn();
        Kerf { desktop: self, process: Process(process.unwrap()) }
    }

    /// Runs xdotool, with words separated by spaces as its arguments.
    pub fn input(&self, arguments: &str) {
        let status = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool should be installed: scripts/test does that").success(), "xdotool {arguments}");
    }

    /// Drops files of the working folder on the binary's window.
    pub fn drop_files(&self, names: &[&str]) {
        let found = Command::new("xdotool").args(["search", "--name", "Kerf:"]).env("DISPLAY", &self.display).output();
        let window = String::from_utf8(found.unwrap().stdout).unwrap().trim().parse().unwrap();
        let files: Vec<PathBuf> = names.iter().map(|name| self.folder.join(name)).collect();
        crate::dropping::drop_files(&self.display, window, &files);
    }

    pub fn report(&self) -> serde_json::Value {
        serde_json::from_slice(&fs::read(self.folder.join("report.json")).unwrap()).unwrap()
    }

    fn stderr(&self) -> String {
        fs::read_to_string(self.folder.join("stderr")).unwrap()
    }
}

impl Drop for Desktop {
    /// Asks first, so that the server removes its socket and lock file.
    fn drop(&mut self) {
        self.server.signal("CONT");
        self.server.signal("TERM");
        let _ = self.server.0.wait();
    }
}

pub struct Kerf<'a> {
    desktop: &'a Desktop,
    process: Process,
}

impl Kerf<'_> {
    /// Watches the screen until `found` finds something in it.
    pub fn wait_for<T>(&mut self, what: &str, mut found: impl FnMut(&Picture) -> Option<T>) -> T {
        let desktop = self.desktop;
        poll(what, || {
            assert_eq!(self.process.0.try_wait().unwrap(), None, "kerf ended before {what}: {}", desktop.stderr());
            found(&Picture::from_xwd(&desktop.folder.join("Xvfb_screen0")))
        })
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    /// Waits for the end, and gives the exit status and what was written to stderr.
    pub fn finish(mut self) -> (ExitStatus, String) {
        (poll("kerf has exited", || self.process.0.try_wait().unwrap()), self.desktop.stderr())
    }
}

pub fn poll<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(250));
    }
}
