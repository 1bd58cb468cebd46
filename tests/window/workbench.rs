//! The designer's loop: reloading, editing, saving, undoing and recording, with real files and a real mouse.

use std::fs;

use crate::desktop::{Desktop, poll};
use crate::picture::{Hue, Picture};
use crate::{CUBES, bodies, desktop, play, position, succeed};

/// As most editors do it: the new text gets another name first.
fn save_by_renaming(desktop: &Desktop, name: &str, text: &str) {
    fs::write(desktop.folder.join("draft~"), text).unwrap();
    fs::rename(desktop.folder.join("draft~"), desktop.folder.join(name)).unwrap();
}

fn read(desktop: &Desktop, name: &str) -> String {
    fs::read_to_string(desktop.folder.join(name)).unwrap_or_default()
}

fn is_near(a: (i32, i32), b: (i32, i32)) -> bool {
    a.0.abs_diff(b.0) <= 3 && a.1.abs_diff(b.1) <= 3
}

#[test]
fn a_saved_scene_and_its_include_show_at_once_and_a_faulty_one_leaves_the_last_running() {
    let desktop = desktop("reload");
    let (mut kerf, red) = play(&desktop);
    let green = kerf.wait_for("the green cube is drawn", |screen| screen.find(Hue::Green));

    // The file's camera moves too, and the view does not.
    let blue_line = CUBES.lines().find(|line| line.contains("name = \"blue\"")).unwrap();
    let edited = CUBES.replace(blue_line, "").replace("[0, 2, 10]", "[9, 9, -9]") + "include = ['more.toml']\n";
    // Not empty, or a warning would take room from the view.
    fs::write(desktop.folder.join("more.toml"), "world.seed = 1").unwrap();
    save_by_renaming(&desktop, "cubes.toml", &edited);
    let now = kerf.wait_for("the blue cube has gone", |screen| {
        screen.find(Hue::Green).filter(|_| screen.find(Hue::Blue).is_none() && !screen.has_error())
    });
    assert!(is_near(now, green), "the camera has moved");

    save_by_renaming(&desktop, "more.toml", "[[body]]\nshape.box.size = [1, 1");
    // The message takes room from the view.
    let green = kerf.wait_for("the error shows", |screen| {
        screen.find(Hue::Green).filter(|&now| screen.has_error() && !is_near(now, green))
    });
    desktop.input(&format!("mousemove {} {} key x", green.0, green.1));
    kerf.wait_for("the last good scene still obeys", |screen| {
        (screen.find(Hue::Green).is_none() && screen.has_error()).then_some(())
    });

    let mended = "[[body]]\nname = 'late'\nmaterial = 'blue'\nshape.box.size = [1, 1, 1]\nposition = [-1.5, 0.5, 0]";
    save_by_renaming(&desktop, "more.toml", mended);
    kerf.wait_for("the error has gone and the new cube is there", |screen| {
        screen.find(Hue::Blue).filter(|blue| blue.0 < red.0 && !screen.has_error())
    });
    desktop.input("key ctrl+q");
    succeed(kerf);
    assert_eq!(["late", "green", "blue"].map(|source| bodies(&desktop.report(), source).len()), [1, 1, 0]);
}

#[test]
fn a_body_is_moved_by_its_handle_and_saving_changes_only_its_position() {
    let desktop = desktop("editing");
    let (mut kerf, _) = play(&desktop);
    let (x, y) = kerf.wait_for("the blue cube is drawn", |screen| screen.find(Hue::Blue));
    desktop.input("key ctrl+e");
    kerf.wait_for("the scene is back at its start", |screen| screen.find(Hue::Red).filter(|red| red.1 < y - 80));
    desktop.input(&format!("mousemove {x} {y} click 1"));
    let is_gripped = |screen: &Picture| {
        let row = &screen.pixels[y as usize * 800 + x as usize - 12..][..24];
        row.iter().any(|pixel| pixel.iter().all(|&value| value > 200))
    };
    kerf.wait_for("it has handles", |screen| is_gripped(screen).then_some(()));

    // By the upright arrow.
    desktop.input(&format!("mousemove {} {} mousedown 1 mousemove {} {} mouseup 1", x + 2, y - 75, x + 20, y - 175));
    kerf.wait_for("it has risen", |screen| screen.find(Hue::Blue).filter(|blue| blue.1 < y - 70));
    desktop.input("key ctrl+s");
    let saved = poll("the file has changed", || Some(read(&desktop, "cubes.toml")).filter(|text| text != CUBES));
    let (before, after) = CUBES.split_once("[3, 0.5, 0]").unwrap();
    let height =
        saved.strip_prefix(&format!("{before}[3, ")).and_then(|rest| rest.strip_suffix(&format!(", 0]{after}")));
    assert!(height.is_some_and(|height| (1.5..3.5).contains(&height.parse::<f64>().unwrap())), "{saved}");

    // An edit that cannot be asked about is kept beside the file.
    desktop.input("key Delete");
    kerf.wait_for("it has gone", |screen| screen.find(Hue::Blue).is_none().then_some(()));
    kerf.signal("TERM");
    succeed(kerf);
    let rescued = read(&desktop, "cubes.unsaved.toml");
    assert!(read(&desktop, "cubes.toml") == saved && rescued.contains("\"green\"") && !rescued.contains("\"blue\""));
}

#[test]
fn a_cut_is_undone_and_the_recording_of_it_all_verifies_and_plays() {
    let desktop = desktop("undo");
    let mut kerf = desktop.kerf("cubes.toml --size 800x600 --threads 1 --report report.json --record all.kerf", &[]);
    let (x, y) = kerf.wait_for("the red cube has landed", |screen| {
        screen.find(Hue::Red).filter(|red| screen.find(Hue::Green).is_some_and(|green| red.1.abs_diff(green.1) < 2))
    });
    desktop.input("search --name Kerf:.Cubes windowfocus --sync");
    let (from, to) = (format!("{} {}", x + 14, y - 35), format!("{} {}", x - 32, y + 18));
    desktop.input(&format!("key 7 mousemove {from} mousedown 1 mousemove {to} mouseup 1"));
    let has_offcut = |screen: &Picture| screen.pixels[(y as usize + 5) * 800 + x as usize - 30][1] < 80;
    kerf.wait_for("it has parted", |screen| has_offcut(screen).then_some(()));
    desktop.input("key ctrl+z");
    kerf.wait_for("it is whole again", |screen| (!has_offcut(screen)).then_some(()));
    desktop.input("key ctrl+q");
    succeed(kerf);

    let undone = desktop.report();
    assert!(bodies(&undone, "red").len() == 1 && position(&undone, "red").x.abs() < 0.01);
    succeed(desktop.kerf(&format!("run cubes.toml --steps {} --report report.json", undone["steps"]), &[]));
    assert_eq!(desktop.report()["state_hash"], undone["state_hash"]);

    fs::remove_file(desktop.folder.join("cubes.toml")).unwrap();
    succeed(desktop.kerf("replay all.kerf --verify", &[]));
    succeed(desktop.kerf("replay all.kerf --frames frames --frames-every 20 --steps 40 --size 780x540", &[]));
    let mut frames: Vec<_> =
        fs::read_dir(desktop.folder.join("frames")).unwrap().map(|file| file.unwrap().path()).collect();
    frames.sort();
    let heights = frames.iter().map(|frame| Picture::from_png(frame).find(Hue::Red).unwrap().1);
    // It falls four times as far in twice the time.
    let [start, middle, end] = heights.collect::<Vec<_>>()[..] else { panic!("{frames:?}") };
    assert!((3.5..4.5).contains(&(f64::from(end - start) / f64::from(middle - start))), "{start} {middle} {end}");
}
