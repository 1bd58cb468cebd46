//! A cue goes all the way through ALSA, to a device that writes what it is given into a pipe.

#![cfg(all(feature = "alsa", target_os = "linux"))]

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::process::Command;

use glam::Vec3;
use kerf_sound::{Cue, Sound, Speaker, Timbre};

#[test]
fn the_default_device_gets_a_knock_in_the_nearer_ear() {
    let [pipe, config] = ["samples", "alsa.conf"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    let _ = fs::remove_file(&pipe);
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let file = format!("{{ type file slave.pcm {{ type null }} format raw file \"{}\" }}", pipe.display());
    let slave = format!("{{ pcm {file} format S16_LE channels 2 rate 48000 }}");
    fs::write(&config, format!("pcm.default {{ type plug slave {slave} }}")).unwrap();
    // SAFETY: this is the binary's only test, so no other thread reads the environment.
    unsafe { std::env::set_var("ALSA_CONFIG_PATH", config) };

    // Open for writing too, so that neither end waits for the other.
    let mut samples = File::options().read(true).write(true).open(pipe).unwrap();
    let speaker = Speaker::open().unwrap();
    speaker.play(Cue::Once(
        Sound::Impact { timbre: Timbre { pitch: 50.0, cycles: 20.0 }, size: 0.1, speed: 3.0 },
        Vec3::X,
    ));
    let mut bytes = vec![0; 4 * 48_000 * 5];
    samples.read_exact(&mut bytes).unwrap();
    let peak =
        |ear: usize| bytes.as_chunks().0.iter().skip(ear).step_by(2).map(|&two| i16::from_le_bytes(two)).max().unwrap();
    assert!(peak(1) > 1000 && peak(1) / 2 > peak(0), "{} and {}", peak(0), peak(1));
}
