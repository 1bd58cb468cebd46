//! A private network, an X server on it, and programs in the system that `scripts/monado` installs.

use std::ffi::c_int;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::picture::Picture;

/// Only a hang takes this long. Nothing is timed: every wait ends as soon as its condition holds.
const PATIENCE: Duration = Duration::from_secs(240);

/// Room for the compositor's window, with Kerf's beside it.
const SCREEN: &str = "2240x720x24";

/// A software renderer uses every core, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

/// A process that does not outlive its test, and the file that has its messages.
pub struct Process {
    child: Child,
    log: PathBuf,
}

impl Process {
    pub fn messages(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    pub fn assert_running(&mut self) {
        assert_eq!(self.child.try_wait().unwrap(), None, "it ended early: see {}", self.log.display());
    }

    pub fn terminate(&self) {
        assert!(Command::new("sh").args(["-c", &format!("kill {}", self.child.id())]).status().unwrap().success());
    }

    pub fn finish(&mut self) -> ExitStatus {
        poll("the process has exited", || self.child.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct System {
    /// The programs' working folder. It is kept, for a look after a failure.
    pub folder: PathBuf,
    root: PathBuf,
    display: String,
    _server: Process,
    _turn: MutexGuard<'static, ()>,
}

impl System {
    /// None where `scripts/test` could not install Monado, or has not been asked to.
    pub fn start(name: &str) -> Option<Self> {
        let Some(root) = env::var_os("KERF_MONADO") else {
            // Past the harness, which would hide it.
            let _ =
                writeln!(io::stderr(), "SKIPPED the VR test `{name}`: KERF_MONADO is not set. scripts/test sets it");
            return None;
        };
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = fresh_folder(name);
        leave_the_network();

        // With no socket file, only this network can reach it.
        let log = folder.join("xvfb.log");
        let child = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen", "0", SCREEN])
            .arg("-fbdir")
            .arg(&folder)
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn();
        let mut server = Process { child: child.expect("Xvfb should be installed: scripts/test does that"), log };
        let mut number = String::new();
        BufReader::new(server.child.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.trim().is_empty(), "Xvfb did not start: {}", server.messages());
        Some(Self { folder, root: root.into(), display: format!(":{}", number.trim()), _server: server, _turn: turn })
    }

    /// Starts a command line, whose words are separated by spaces and may begin with variables.
    pub fn spawn(&self, name: &str, command: &str) -> Process {
        let log = self.folder.join(format!("{name}.log"));
        let messages = File::create(&log).unwrap();
        let child = Command::new("unshare")
            .args(["--mount", "sh", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vr/enter.sh")])
            .args([&self.root, &self.folder, Path::new(env!("CARGO_BIN_EXE_kerf"))])
            .args(command.split(' '))
            .env_clear()
            .env("PATH", "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin")
            .envs([("HOME", "/mnt"), ("XDG_RUNTIME_DIR", "/mnt"), ("KERF_CACHE_DIR", ""), ("NO_COLOR", "1")])
            .envs([("DISPLAY", self.display.as_str()), ("WINIT_X11_SCALE_FACTOR", "1")])
            .env("VK_DRIVER_FILES", "/usr/share/vulkan/icd.d/lvp_icd.json")
            .env("XR_RUNTIME_JSON", "/usr/share/openxr/1/openxr_monado.json")
            .stdin(Stdio::null())
            .stdout(messages.try_clone().unwrap())
            .stderr(messages)
            .spawn();
        Process { child: child.unwrap(), log }
    }

    /// Runs xdotool, with words separated by spaces as its arguments.
    pub fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool should be installed: scripts/test does that").success(), "xdotool {arguments}");
    }

    pub fn screen(&self) -> Picture {
        Picture::from_xwd(&self.folder.join("Xvfb_screen0"))
    }
}

pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("vr").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Gives this thread, and what it starts, a loopback of their own. Monado's port listens on every address.
fn leave_the_network() {
    const CLONE_NEWNET: c_int = 0x4000_0000;
    unsafe extern "C" {
        safe fn unshare(flags: c_int) -> c_int;
    }
    assert_eq!(unshare(CLONE_NEWNET), 0, "no network namespace: {}", io::Error::last_os_error());
    let status = Command::new("ip").args(["link", "set", "lo", "up"]).status();
    assert!(status.expect("iproute2 should be installed: scripts/test does that").success());
}

pub fn poll<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = found() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
