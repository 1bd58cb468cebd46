//! Changes to whole things, judged by the scene that their files then load as.

use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};
use kerf_edit::{Change, Draft, Edit, Item, sample_for, with_paths};
use kerf_geometry::Random;
use kerf_scene::keys::THINGS;
use kerf_scene::{Embedded, Errors, Gatherer, Scene};

const ROOM: &str =
    "[[body]]\nname = 'floor'\nmotion = 'static'\nshape.box.size = [30, 1, 30]\nposition = [0, -0.5, 0]\n";
const MAIN: &str = "include = ['parts\\room.toml']
[material.rock]
density = 2400
[[body]]
name = 'link'  # a chain
material = 'rock'
shape.box.size = [0.9, 0.1, 0.1]
position = [0.1, 3, 0]
repeat = { count = [2, 1, 1], spacing = [1, 0, 0] }
[[body]]
name = 'lift'
motion = 'kinematic'
shape.box.size = [1, 0.1, 1]
path = [{ time = 0, position = [5, 1, 5] }, { time = 1, position = [5, 2, 5], rotation_deg = [0, 10, 0] }]
[[joint]]
kind = 'ball'
bodies = ['link-0']
[[joint]]
kind = 'weld'
bodies = ['link-1', 'floor']
[[fracture]]
body = 'link'
";
const FILES: Embedded = Embedded(&[("main.toml", MAIN.as_bytes()), ("parts/room.toml", ROOM.as_bytes())]);

fn load(draft: &mut Draft, source: &Embedded) -> Result<Scene, Errors> {
    let gatherer = Gatherer::new(source, &draft.unsaved());
    let scene = kerf_scene::load(&gatherer, Path::new("main.toml"), &[])?;
    draft.follow(&scene.written.files, &gatherer.finish().0);
    Ok(scene)
}

fn open() -> Draft {
    let mut draft = Draft::default();
    load(&mut draft, &FILES).unwrap();
    draft
}

fn item(draft: &Draft, label: &str) -> Item {
    draft.items().iter().find(|item| item.label == label).unwrap().clone()
}

fn after(draft: &mut Draft, change: impl FnOnce(&Draft) -> Change) -> Scene {
    assert!(draft.apply(&change(draft)).unwrap());
    load(draft, &FILES).unwrap()
}

#[test]
fn the_outline_lists_every_file_s_things_in_the_order_of_the_scene() {
    let draft = open();
    let listed: Vec<_> = draft.items().iter().map(|item| (item.label.as_str(), item.ordinal)).collect();
    assert_eq!(
        listed,
        [("rock", 0), ("floor", 0), ("link", 1), ("lift", 2), ("Joint 1", 0), ("Joint 2", 1), ("Fracture 1", 0)]
    );
    assert!(draft.unsaved().is_empty() && item(&draft, "floor").file == Path::new("parts/room.toml"));
}

#[test]
fn a_move_and_a_turn_put_a_body_where_they_say_and_undo_gives_back_every_byte() {
    let (mut draft, mut random) = (open(), Random::new(1));
    let scene = after(&mut draft, |draft| draft.moving(&item(draft, "link"), Vec3::new(0.2, 0.0, 0.0)));
    assert_eq!(*draft.unsaved()[0].1, *MAIN.replace("[0.1, 3, 0]", "[0.3, 3, 0]").as_bytes());
    let mut expected = scene.bodies[1].pose.rotation;
    for round in 0..60 {
        let angle = if round % 2 == 0 { 90.0 } else { random.range(-180.0, 180.0) };
        let turn = Quat::from_axis_angle(Vec3::AXES[random.below(3)], f32::to_radians(angle));
        let found = after(&mut draft, |draft| draft.turning(&item(draft, "link"), turn)).bodies[1].pose.rotation;
        assert!(Vec3::AXES.iter().all(|&axis| (found * axis).distance(turn * expected * axis) < 1e-4), "round {round}");
        expected = found;
    }
    let lift = &after(&mut draft, |draft| draft.moving(&item(draft, "lift"), Vec3::Z)).bodies[3];
    assert_eq!(
        [0.0, 1.0].map(|time| lift.path.as_ref().unwrap().pose_at(time).position.to_array()),
        [[5.0, 1.0, 6.0], [5.0, 2.0, 6.0]]
    );

    let edited = draft.unsaved();
    assert_eq!(std::iter::from_fn(|| draft.undo().then_some(())).count(), 62);
    assert!(draft.unsaved().is_empty());
    while draft.redo() {}
    assert_eq!(draft.unsaved(), edited);
}

#[test]
fn renaming_and_deleting_leave_no_loose_end_in_any_file() {
    let mut draft = open();
    let rename = |from, to: &'static str| {
        move |draft: &Draft| draft.editing(&item(draft, from), Edit::Set(vec!["name".into()], to.into()))
    };
    after(&mut draft, rename("floor", "ground"));
    let scene = after(&mut draft, rename("link", "=SUM(A1)"));
    assert_eq!(
        (scene.joints[1].bodies, &*scene.bodies[2].source, draft.unsaved().len()),
        ((2, Some(0)), "=SUM(A1)", 2)
    );

    assert_eq!(after(&mut draft, |draft| draft.deleting(&item(draft, "rock"))).bodies[1].material.name, "default");
    let scene = after(&mut draft, |draft| draft.deleting(&item(draft, "=SUM(A1)")));
    assert_eq!((scene.bodies.len(), scene.joints.len(), scene.events.len()), (2, 0, 0));
}

#[test]
fn renaming_through_a_name_that_is_taken_gives_no_joint_to_its_owner() {
    let (mut draft, name) = (open(), |to: &str| Edit::Set(vec!["name".into()], to.into()));
    let link = item(&draft, "link");
    for to in ["lift", "chain"] {
        draft.apply(&draft.editing(&link, name(to))).unwrap();
    }
    assert!(!String::from_utf8_lossy(draft.main_file().unwrap().1).contains("lift-0"));
}

#[test]
fn every_kind_of_thing_can_be_added_copied_moved_and_deleted() {
    let mut draft = open();
    for thing in &THINGS {
        assert!(draft.can_add(thing), "{}", thing.noun);
        let count = |draft: &Draft| draft.items().iter().filter(|item| item.thing.path == thing.path).count();
        let (before, (change, added)) = (count(&draft), draft.adding(thing, Vec3::new(-4.0, 0.0, 4.0), None).unwrap());
        after(&mut draft, |_| change);
        assert!(count(&draft) == before + 1 && draft.table_of(&added).is_some(), "{}", thing.noun);
        if let Some(pivot) = draft.marks(&added).pivot {
            after(&mut draft, |draft| draft.moving(&added, Vec3::X * 0.125));
            assert!(draft.marks(&added).pivot.unwrap().abs_diff_eq(pivot + Vec3::X * 0.125, 1e-5), "{}", thing.noun);
        }
        if let Some((change, copy)) = draft.duplicating(&added, Vec3::Z * 0.125) {
            after(&mut draft, |_| change);
            assert_eq!(count(&draft), before + 2);
            after(&mut draft, |draft| draft.deleting(&copy));
            assert_eq!(count(&draft), before + 1);
        }
    }
    assert!(after(&mut draft, |draft| draft.deleting(&item(draft, "Fluid"))).probes.is_empty());
}

#[test]
fn a_key_that_is_added_starts_with_a_value_of_its_own_kind() {
    let mut draft = open();
    for thing in &THINGS {
        let (change, added) = draft.adding(thing, Vec3::new(-4.0, 0.0, 4.0), None).unwrap();
        after(&mut draft, |_| change);
        for key in thing.table().keys.iter().filter(|key| key.name != "count") {
            if draft.table_of(&added).unwrap().contains_key(key.name) || thing.path == ["crowd"] && key.name != "goal" {
                continue;
            }
            draft.apply(&draft.editing(&added, Edit::Set(vec![key.name.into()], sample_for(key)))).unwrap();
            // It may not suit the thing's other keys, but it is never of the wrong type or out of range.
            let errors = load(&mut draft, &FILES).err().map(|errors| errors.to_string()).unwrap_or_default();
            assert!(!errors.contains("must be a"), "{}: {errors}", key.name);
            assert!(draft.undo());
        }
    }
}

#[test]
fn a_change_from_outside_is_taken_in_unless_the_file_has_edits() {
    const CHANGED: Embedded =
        Embedded(&[("main.toml", b"include = ['parts/room.toml']"), ("parts/room.toml", b"[world]")]);
    let mut draft = open();
    after(&mut draft, |draft| draft.moving(&item(draft, "floor"), Vec3::X));
    let scene = load(&mut draft, &CHANGED).unwrap();
    assert_eq!((scene.bodies.len(), scene.bodies[0].pose.position.x), (1, 1.0));
    let room = PathBuf::from("parts/room.toml");
    assert!(draft.expects(&room, ROOM.as_bytes()) && !draft.expects(&room, b"[world]"));

    draft.mark_saved(&room);
    assert!(load(&mut draft, &CHANGED).unwrap().bodies.is_empty());
    assert!(!draft.undo(), "that would drop the change from outside");
}

#[test]
fn every_path_is_replaced_and_nothing_that_only_looks_like_one() {
    let text = "include = ['a.toml']  # a.toml\nname = 'a.toml'\n[[crowd]]\nclips = { walk = 'b.glb#Go', run = 'Run' }\n\
                [[body]]\nshape.mesh = { file = 'c.obj' }\n";
    let moved = String::from_utf8(with_paths(text.as_bytes(), |path| format!("../{path}")).unwrap()).unwrap();
    let expected = text
        .replace("['a.toml']", "[\"../a.toml\"]")
        .replace("'b.glb#Go'", "\"../b.glb#Go\"")
        .replace("'c.obj'", "\"../c.obj\"");
    assert_eq!(moved, expected);
}
