//! Sound goes all the way from a step through ALSA, to a device that writes what it is given into a pipe.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::desktop::poll;
use crate::picture::Hue;
use crate::{CUBES, desktop, succeed};

/// A twentieth of a second of two 16-bit channels at 48 kHz.
const BLOCK: (usize, Duration) = (9600, Duration::from_millis(50));

/// Makes the default device in `config`, and gives the left and right peaks of each block that it plays.
fn listen(config: &Path) -> Receiver<[i16; 2]> {
    let pipe = config.with_extension("pcm");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let file = format!("{{ type file slave.pcm {{ type null }} format raw file \"{}\" }}", pipe.display());
    let slave = format!("{{ pcm {file} format S16_LE channels 2 rate 48000 }}");
    fs::write(config, format!("pcm.default {{ type plug slave {slave} }}")).unwrap();

    // Open for writing too, so that neither end waits for the other.
    let mut samples = File::options().read(true).write(true).open(pipe).unwrap();
    let (sender, peaks) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = vec![0; BLOCK.0];
        loop {
            samples.read_exact(&mut bytes).unwrap();
            let channel = |ear| bytes.as_chunks().0.iter().skip(ear).step_by(2).map(|&two| i16::from_le_bytes(two));
            if sender.send([0, 1].map(|ear| channel(ear).max().unwrap())).is_err() {
                return;
            }
            thread::sleep(BLOCK.1);
        }
    });
    peaks
}

#[test]
fn a_cube_that_lands_on_the_left_is_heard_there_unless_muted() {
    let desktop = desktop("sound");
    fs::write(desktop.folder.join("cubes.toml"), CUBES.replace("[0, 3, 0]", "[-2.5, 3, 3]")).unwrap();
    let peaks = listen(&desktop.folder.join("alsa.conf"));
    let mut kerf = desktop.kerf("cubes.toml --size 800x600 --threads 1 --paused", &[("ALSA_CONFIG_PATH", "alsa.conf")]);
    let green = kerf.wait_for("the cubes are drawn", |screen| screen.find(Hue::Green));

    desktop.input("search --name Kerf:.Cubes windowfocus --sync key m key space");
    kerf.wait_for("it has landed", |screen| screen.find(Hue::Red).filter(|red| red.1 > green.1));
    let muted: Vec<[i16; 2]> = peaks.try_iter().collect::<Vec<_>>().into_iter().chain(peaks.iter().take(40)).collect();
    assert!(muted.iter().all(|&peak| peak == [0, 0]), "{muted:?}");

    desktop.input("key m key r");
    let [left, right] = poll("the landing is heard", || peaks.try_iter().find(|peak| peak[0] > 300));
    assert!(left > right, "{left} and {right}");
    desktop.input("key ctrl+q");
    succeed(kerf);
}
