//! Saving and watching, on real files.

use std::fs;
use std::time::{Duration, Instant};

use glam::Vec3;

use super::*;
use crate::catalog;

const MAIN: &str = "include = ['parts/room.toml']\r\n[[body]]  # mine\r\nname = 'ball'\r\nshape.sphere.radius = 1\r\nposition = [0, 2, 0]\r\n";
const ROOM: &str = "[[body]]\nname = 'floor'\nmotion = 'static'\nshape.box.size = [9, 1, 9]\n";

struct Folder(PathBuf);

impl Folder {
    fn new(name: &str) -> Self {
        let folder = Self(std::env::temp_dir().join(format!("kerf-document-{}-{name}", std::process::id())));
        fs::create_dir_all(folder.0.join("parts")).unwrap();
        fs::create_dir_all(folder.0.join("else where")).unwrap();
        fs::write(folder.0.join("main.toml"), MAIN).unwrap();
        fs::write(folder.0.join("parts/room.toml"), ROOM).unwrap();
        folder
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

fn read(path: &Path, document: &Document) -> Loaded<Option<Vec<PathBuf>>> {
    let Loaded { scene, origin, stamps } = catalog::open_and_keep(path, &[], &document.draft.unsaved(), &|_, _| ());
    Loaded { scene: scene.ok().map(|scene| scene.written.files.clone()), origin, stamps }
}

fn open(path: &Path) -> Document {
    Document::new(read(path, &Document::default()))
}

fn raise(document: &mut Document, label: &str) {
    let item = document.draft.items().iter().find(|item| item.label == label).unwrap();
    assert!(document.draft.apply(&document.draft.moving(item, Vec3::Y)).unwrap());
}

fn wait_for_change(document: &mut Document) {
    let began = Instant::now();
    while !document.has_changed() {
        assert!(began.elapsed() < Duration::from_secs(120), "no change was noticed");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_save_writes_only_the_edited_keys_of_the_edited_files() {
    let folder = Folder::new("save");
    let (main, room) = (folder.0.join("main.toml"), folder.0.join("parts/room.toml"));
    let (mut document, stamps) = (open(&main), [&main, &room].map(|path| kerf_scene::Stamp::of(path)));
    document.save().unwrap();
    assert_eq!([&main, &room].map(|path| kerf_scene::Stamp::of(path)), stamps);

    raise(&mut document, "ball");
    assert!(document.take_in(read(&main, &document), true) && document.conflicts().is_empty());
    document.save().unwrap();
    assert_eq!((folder.read("main.toml"), kerf_scene::Stamp::of(&room)), (MAIN.replace("2, 0]", "3, 0]"), stamps[1]));
    wait_for_change(&mut document);
    assert!(!document.take_in(read(&main, &document), true), "its own save is no reason to start the scene again");
    assert!(document.draft.undo() && document.is_edited());
    document.is_forsaken = true;
}

#[test]
fn a_rename_a_removal_and_a_file_that_was_missing_are_all_noticed() {
    let folder = Folder::new("watch");
    let (main, room, aside) = (folder.0.join("main.toml"), folder.0.join("parts/room.toml"), folder.0.join("aside"));
    let mut document = open(&main);
    fs::write(&aside, ROOM.replace('9', "8")).unwrap();
    let steps: [(&dyn Fn() -> std::io::Result<()>, bool); 5] = [
        (&|| fs::rename(&aside, &room), true),
        (&|| fs::remove_file(&room), false),
        (&|| fs::write(&room, ROOM), true),
        (&|| fs::rename(&main, &aside), false),
        (&|| fs::write(&main, ROOM), true),
    ];
    for (change, loads) in steps {
        change().unwrap();
        wait_for_change(&mut document);
        assert_eq!(document.take_in(read(&main, &document), true), loads);
    }
}

#[test]
fn a_change_from_outside_is_a_conflict_and_edits_that_nobody_gave_up_are_kept() {
    let folder = Folder::new("conflict");
    let main = folder.0.join("main.toml");
    let mut document = open(&main);
    raise(&mut document, "ball");
    fs::write(&main, "# theirs").unwrap();
    document.take_in(read(&main, &document), true);
    assert_eq!(document.conflicts(), [main]);
    fs::write(folder.0.join("main.unsaved.toml"), "# earlier").unwrap();
    drop(document);
    let kept = ["main.toml", "main.unsaved.toml", "main.unsaved-2.toml"].map(|name| folder.read(name));
    assert_eq!(kept, ["# theirs", "# earlier", &MAIN.replace("2, 0]", "3, 0]")]);
}

#[test]
fn a_copy_that_fails_leaves_no_folder_behind() {
    let folder = Folder::new("failed");
    assert!(open(Path::new("mug")).write_copy(&folder.0.join("parts")).is_err());
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);
}

#[test]
fn a_copy_elsewhere_loads_as_the_edited_scene_even_if_that_was_built_in() {
    let folder = Folder::new("copy");
    for (scene, label, name) in [(folder.0.join("main.toml"), "floor", "a.toml"), ("mug".into(), "mug", "b é.toml")] {
        let (mut document, copy) = (open(&scene), folder.0.join("else where").join(name));
        let before = catalog::open(&scene, &[]).unwrap();
        raise(&mut document, label);
        document.save_as(&copy, true).unwrap();
        for (new, old) in catalog::open(&copy, &[]).unwrap().bodies.iter().zip(&before.bodies) {
            let rise = if &*old.source == label { Vec3::Y } else { Vec3::ZERO };
            assert!(
                new.pose.position.abs_diff_eq(old.pose.position + rise, 1e-6) && new.solid == old.solid,
                "{}",
                old.name
            );
        }
        assert!(!document.is_edited() && !document.is_built_in());
    }
    assert_eq!(folder.read("main.toml"), MAIN);
    assert!(open(&folder.0.join("main.toml")).save_as(&folder.0.join("parts/room.toml"), true).is_err());
}
