//! Input past the stated limits, in little memory, and runs that are interrupted.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{FLOOR, Folder};

#[test]
fn past_each_limit_a_scene_is_refused_with_that_limit_in_two_gigabytes() {
    let folder = Folder::new();
    let sparse = |name: &str, start: &[u8], length: u64| {
        fs::write(folder.path(name), start).unwrap();
        File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
    };
    sparse("long.toml", b"#", (16 << 20) + 1);
    sparse("long.obj", b"v 0 0 0\n", (512 << 20) + 1);
    sparse("long.bvh", b"HIERARCHY\n", (512 << 20) + 1);
    sparse("many.stl", &[&[b'x'; 80][..], &10_000_001_u32.to_le_bytes()].concat(), 84 + 50 * 10_000_001);
    folder.write("many.obj", &format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(10_000_001)));
    (0..40).for_each(|depth| folder.write(&format!("{depth}.toml"), &format!("include = ['{}.toml']", depth + 1)));
    let mesh = |file: &str| format!("[[body]]\nshape.mesh.file = '{file}'");
    let crowd = "[[crowd]]\nstart = { min = [-9, 0, -9], max = [9, 0, 9] }\n";
    for (scene, limit) in [
        ("include = ['long.toml']".to_owned(), "16 MiB"),
        ("include = ['0.toml']".to_owned(), "32"),
        (mesh("long.obj"), "512 MiB"),
        (mesh("many.stl"), "10000000"),
        (mesh("many.obj"), "10000000"),
        (format!("{FLOOR}{crowd}clips.walk = 'long.bvh'"), "512 MiB"),
        ("[[body]]\nshape.sphere.radius = 0.1\nrepeat.count = [1000, 1000, 1000]".to_owned(), "1000000"),
        ("[[body]]\nshape.sphere.radius = 0.1\nrepeat.count = [100, 100, 90]\n".repeat(3), "1000000"),
        ("[[cloth]]\nshape.sheet = { size = [9, 9], cells = [50000, 50000] }".to_owned(), "1000000"),
        ("[fluid]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\ncell = 0.001".to_owned(), "1000000000 cells"),
        (format!("{FLOOR}{crowd}count = 1000001"), "1000000"),
        (format!("{FLOOR}{crowd}count = 600000\n{crowd}count = 600000"), "1000000"),
    ] {
        folder.write("scene.toml", &scene);
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 2000000 && exec \"$0\" run \"$1\" --steps 1", env!("CARGO_BIN_EXE_kerf")]);
        let began = std::time::Instant::now();
        let ended = shell.arg(folder.path("scene.toml")).output().unwrap();
        let message = String::from_utf8_lossy(&ended.stderr).replace(",000", "000");
        println!("{:.2?}: {}", began.elapsed(), message.lines().next().unwrap_or_default());
        assert!(ended.status.code() == Some(1) && message.contains(limit) && message.contains(".toml:"), "{message}");
    }
}

fn wait_until(child: &mut Child, holds: impl Fn() -> bool) {
    while !holds() {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -s {name} {}", child.id())]).status().unwrap().success());
}

#[test]
fn an_interrupted_run_says_so_and_writes_whole_files_of_the_steps_that_it_took() {
    for name in ["INT", "TERM"] {
        let (folder, outputs) = (Folder::new(), "--report r.json --metrics m.csv --bake b.glb --record t.kerf");
        let mut command = folder.command(&format!("run boulders --steps 100000000 {outputs}"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(&mut child, || folder.path("t.kerf").metadata().is_ok_and(|file| file.len() > 400_000));
        signal(&child, name);
        let ended = child.wait_with_output().unwrap();

        let steps =
            serde_json::from_str::<serde_json::Value>(&folder.read("r.json")).unwrap()["steps"].as_u64().unwrap();
        let message = String::from_utf8(ended.stderr).unwrap();
        assert!(
            ended.status.code() == Some(1) && message.contains(&format!("interrupted after {steps} of")),
            "{message}"
        );
        assert_eq!(folder.list("."), ["b.glb", "m.csv", "r.json", "t.kerf"]);
        assert!(folder.read("m.csv").lines().last().unwrap().starts_with(&format!("{steps},")));
        let verified = folder.kerf("replay t.kerf --verify", 0);
        assert!(verified.stderr.is_empty() && verified.stdout.contains(&format!(" {steps} steps")), "{verified:?}");
        folder.kerf("inspect b.glb", 0);
    }
}

#[test]
fn a_second_interruption_ends_a_run_that_is_stuck_and_leaves_no_draft() {
    let folder = Folder::new();
    // Nothing reads it, so the run waits for ever to write there.
    assert!(Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    let mut command = folder.command("run boulders --steps 100000000 --metrics m.csv --record pipe");
    let mut child = command.stderr(File::create(folder.path("log")).unwrap()).spawn().unwrap();
    wait_until(&mut child, || folder.list(".").iter().any(|name| name.ends_with(".tmp")));
    signal(&child, "INT");
    wait_until(&mut child, || folder.read("log").contains("interrupt again"));
    signal(&child, "INT");
    assert_eq!((child.wait().unwrap().code(), folder.list(".")), (Some(1), vec!["log".into(), "pipe".into()]));
}
