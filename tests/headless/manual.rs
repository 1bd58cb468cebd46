//! What a newcomer is given: the starter, the tutorial and the reference's examples, and files as they save them.

use std::fs;

use crate::support::{FLOOR, Folder};

/// Each fenced block's language and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap().replace("\r\n", "\n");
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(language, text)| (language.to_owned(), text.to_owned())).collect()
}

#[test]
fn the_tutorial_does_what_it_says() {
    let folder = Folder::new();
    for (language, text) in blocks("tutorial.md") {
        if language == "toml" {
            folder.write("yard.toml", &(folder.read("yard.toml") + "\n" + &text));
            continue;
        }
        for command in text.lines() {
            let ended = folder.kerf(command.strip_prefix("kerf ").unwrap(), 0);
            assert!(!ended.stderr.contains("warning"), "{command}: {ended:?}");
        }
    }
    let named = ["yard.glb", "cloth/sheet_0000.obj", "yard.csv", "yard.kerf", "beam.stl", "ruin-files"];
    assert!(named.iter().all(|name| folder.path(name).exists()), "{:?}", folder.list("."));
    let ruin = folder.report("run ruin.toml --steps 0");
    let count = |source: &str| ruin["bodies"].as_array().unwrap().iter().filter(|it| it["source"] == source).count();
    assert!(count("wall") >= 20 && count("beam") == 2 && ruin["cloths"][0]["name"] == "sheet");
}

#[test]
fn the_reference_s_examples_make_a_scene_that_runs() {
    let examples: Vec<String> = blocks("scene-reference.md").into_iter().map(|(_, text)| text).collect();
    let report = Folder::with_scene(&[&examples.join("\n")]).report("run scene.toml --steps 20");
    assert!(examples.len() >= 14 && report["warnings"].as_array().unwrap().is_empty(), "{}", report["warnings"]);
    assert!(report["fluid"]["added"].as_f64() > Some(0.0) && report["crowds"][0]["count"].as_u64() > Some(0));
}

#[test]
fn the_starter_runs_with_every_block_tried_and_replaces_nothing() {
    let folder = Folder::new();
    folder.kerf("new deep/first.toml", 0);
    let starter = folder.read("deep/first.toml");
    assert!(starter.starts_with("#:schema ./kerf.schema.json\n") && starter.contains("name = \"first\""));
    assert_eq!(folder.read("deep/kerf.schema.json").trim(), folder.kerf("schema", 0).stdout.trim());
    folder.refuses("new deep/first.toml", 1, "it is there already");

    let (plain, optional) = starter.split_once("to try it.").unwrap();
    folder.write("all.toml", &format!("{plain}{}", optional.replace("\n# ", "\n")));
    let report = folder.report("run all.toml --steps 125");
    assert!(report["warnings"].as_array().unwrap().is_empty() && report["fractures"].as_u64() >= Some(1));
    assert!(report["fluid"].is_object() && report["cloths"][0].is_object() && report["crowds"][0].is_object());
}

#[test]
fn a_scene_from_windows_with_accents_and_spaces_runs_records_and_saves_like_a_clean_one() {
    const WEDGE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    let body = |name: &str, file: &str| {
        format!("[[body]]\nname = '{name}'\nshape.mesh.file = '{file}'\nposition = [0, 1, 0]\n")
    };
    let clean = Folder::with_scene(&[FLOOR, &body("wedge", "wedge.obj")]);
    clean.write("wedge.obj", WEDGE);
    let expected = clean.report("run scene.toml --steps 40");

    let folder = Folder::new();
    fs::create_dir_all(folder.path("Mes scènes/pièces détachées")).unwrap();
    folder.write("Mes scènes/pièces détachées/coin é.obj", &WEDGE.replace('\n', "\r\n"));
    folder.write("Mes scènes/pièces détachées/sol.toml", &format!("\u{feff}{}", FLOOR.replace('\n', "\r\n")));
    let text =
        format!("include = ['pièces détachées\\sol.toml']\n{}", body("coin é", ".\\pièces détachées\\coin é.obj"));
    let utf16 =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    fs::write(folder.path("Mes scènes/été 1.toml"), utf16).unwrap();
    let mut run = folder.command("run --steps 40 --report report.json --record all.kerf --save kept.toml");
    assert!(run.arg("Mes scènes/été 1.toml").output().unwrap().status.success());
    let found: serde_json::Value = serde_json::from_str(&folder.read("report.json")).unwrap();
    assert_eq!(found["bodies"][1]["position"], expected["bodies"][1]["position"]);

    fs::remove_dir_all(folder.path("Mes scènes")).unwrap();
    folder.kerf("replay all.kerf --verify", 0);
    assert_eq!(folder.report("run kept.toml --steps 0")["bodies"][1]["source"], "coin é");

    // In double quotes, TOML takes a backslash for an escape.
    folder.write("quoted.toml", "include = [\"parts\\sol.toml\"]\n");
    folder.refuses("check quoted.toml", 1, "a backslash starts an escape");
    fs::write(folder.path("latin.toml"), b"name = 'caf\xe9'\n").unwrap();
    folder.refuses("check latin.toml", 1, "UTF-8");
}

#[test]
fn the_gallery_has_every_built_in_scene_with_its_picture_and_its_own_line() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let (page, listed) = (fs::read_to_string(docs.join("gallery.md")).unwrap(), Folder::new().kerf("scenes", 0).stdout);
    for (name, description) in listed.lines().map(|line| line.split_once(' ').unwrap()) {
        let picture = format!("images/gallery/{name}.jpg");
        assert!(page.contains(&format!("({picture}) | `{name}` | {} |", description.trim())), "{name}");
        assert!(docs.join(picture).is_file(), "{name}");
    }
    assert_eq!(page.matches(".jpg").count(), listed.lines().count());
}
