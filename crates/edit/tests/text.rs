//! Edits against the exact text that they should leave, and random ones against a plain model of the values.

use kerf_edit::{Address, Edit, Step, edited, get};
use kerf_geometry::Random;
use toml::Value;

const STYLES: &str = r#"#:schema ./kerf.schema.json
name = "Café"   # the title
world.step_hz = 60
description = """
Two lines, # not a comment
[[nor]] a header"""
world.seed = 0x10
camera = { position = [0, 2, 10], look_at = [0, 1, 0] }
tool = [
  { kind = "knife" },  # sharp
  { kind = "hammer", position = [1, 0, 1] }
]

# The ground.
[[body]]
  name = 'floor'
  shape.box.size = [ 40, 1.0, 4e1 ]  # wide
  motion = "static"

[material.rock]
density = 2_400

[[body]]
name = "ball"
position = [
  0,  # across
  3,  # up
  0,
]
[body.shape.sphere]
radius = 0.5

[[fluid.fill]]
shape = { box.size = [1, 1, 1], box.x = 1 }
# The end."#;

type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;

fn at(path: &str) -> Address {
    path.split('.').map(|step| step.parse().map_or(step.into(), Step::Index)).collect()
}

fn value(text: &str) -> Value {
    format!("v = {text}").parse::<toml::Table>().unwrap().remove("v").unwrap()
}

fn set(path: &str, text: &str) -> Edit {
    Edit::Set(at(path), value(text))
}

#[test]
fn an_edit_changes_its_own_text_and_nothing_else() {
    let cases = [
        (set("name", "'a \"b\" \\ c'"), "\"Café\"", r#""a \"b\" \\ c""#),
        (set("body.0.shape.box.size", "[40.0, 2, 40]"), "1.0, 4e1", "2, 4e1"),
        (set("body.1.position", "[0, 2.5, 0]"), "3,  # up", "2.5,  # up"),
        (set("body.0.position", "[0, -0.5, 0]"), "\"static\"\n", "\"static\"\n  position = [0, -0.5, 0]\n"),
        (set("body.1.material", "'oak'"), "  0,\n]\n", "  0,\n]\nmaterial = \"oak\"\n"),
        (set("world.sleep", "false"), "0x10\n", "0x10\nworld.sleep = false\n"),
        (set("tool.0.name", "'x'"), "\"knife\" }", "\"knife\", name = \"x\" }"),
        (set("vr.facing_deg", "90"), "# The end.", "# The end.\n\n[vr]\nfacing_deg = 90\n"),
        (set("material.ice", "{ friction = 0.1 }"), "2_400\n", "2_400\n\n[material.ice]\nfriction = 0.1\n"),
        (
            set("body.1.shape", "{ box = { size = [1, 1, 1] } }"),
            "[body.shape.sphere]\nradius = 0.5\n",
            "shape.box = { size = [1, 1, 1] }\n",
        ),
        (Edit::Remove(at("camera.look_at")), ", look_at = [0, 1, 0]", ""),
        (Edit::Remove(at("camera.position")), "position = [0, 2, 10], ", ""),
        (Edit::Remove(at("tool.0")), "  { kind = \"knife\" },  # sharp\n", ""),
        (Edit::Remove(at("body.0.motion")), "  motion = \"static\"\n", ""),
        (Edit::Remove(at("material.rock")), "\n[material.rock]\ndensity = 2_400\n", ""),
        (Edit::Remove(at("fluid.fill.0.shape.box")), "{ box.size = [1, 1, 1], box.x = 1 }", "{ }"),
        (Edit::Push(at("tool"), value("{ kind = 'vice' }")), "[1, 0, 1] }\n", "[1, 0, 1] },\n  { kind = \"vice\" }\n"),
        (Edit::Push(at("saw"), value("{ kerf = 0 }")), "# The end.", "# The end.\n\n[[saw]]\nkerf = 0\n"),
        (
            Edit::Copy(at("body.0")),
            "radius = 0.5\n",
            "radius = 0.5\n\n[[body]]\n  name = 'floor'\n  shape.box.size = [ 40, 1.0, 4e1 ]  # wide\n  motion = \"static\"\n",
        ),
        (set("material.rock.density", "2400.0"), "2_400", "2_400"),
    ];
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        move |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let latin1 = |text: &str| [text.as_bytes(), b"\n# caf\xe9\n"].concat();
    let forms: [Form; 7] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{feff}{}\u{1a}", text.replace('\n', "\r\n")).into(),
        &utf16(u16::to_le_bytes),
        &|text| utf16(u16::to_be_bytes)(&text.replace('\n', "\r\n")),
        &latin1,
    ];
    for (edit, old, new) in cases {
        assert_eq!(STYLES.matches(old).count(), 1, "{old}");
        let expected = STYLES.replace(old, new);
        assert_eq!(
            String::from_utf8(edited(STYLES.as_bytes(), std::slice::from_ref(&edit)).unwrap()).unwrap(),
            expected,
            "{edit:?}"
        );
        // What is added at the very end goes after the last form's own comment.
        for (number, form) in forms.iter().enumerate().filter(|(number, _)| *number < 6 || old != "# The end.") {
            assert_eq!(
                edited(&form(STYLES), std::slice::from_ref(&edit)).unwrap(),
                form(&expected),
                "{edit:?} in form {number}"
            );
        }
    }
}

#[test]
fn an_edit_that_cannot_be_made_says_why() {
    assert!(edited(b"a = [", &[set("b", "1")]).unwrap_err().contains("syntax error"));
    assert!(edited(b"a = 1", &[set("body.3.name", "'x'")]).unwrap_err().contains("no longer"));
    assert_eq!(edited(b"", &[set("name", "'x'")]).unwrap(), b"name = \"x\"\n");
}

fn places(value: &Value, address: Address, all: &mut Vec<Address>) {
    let keys = value.as_table().into_iter().flatten().map(|(key, own)| (Step::Key(key.clone()), own));
    for (step, own) in keys.chain((0..).map(Step::Index).zip(value.as_array().into_iter().flatten())) {
        all.push(step.clone().after(&address));
        places(own, step.after(&address), all);
    }
}

/// `edited` checks the values itself, so this shows that it never has to refuse, and that comments outlive what it adds.
#[test]
fn any_run_of_edits_can_be_written() {
    let shipped = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes")).unwrap();
    let shipped = shipped
        .filter_map(|entry| std::fs::read_to_string(entry.unwrap().path()).ok())
        .filter(|text| text.len() < 3000);
    let mut texts: Vec<String> = shipped.collect();
    texts.sort();
    texts.extend(vec![STYLES.to_owned(); 60]);
    for (seed, mut text) in texts.into_iter().enumerate() {
        let mut random = Random::new(seed as u64);
        for round in 0..25 {
            let (root, mut all) = (text.parse::<toml::Table>().unwrap(), Vec::new());
            places(&root.clone().into(), Vec::new(), &mut all);
            let Some(address) = all.get(random.below(all.len())).cloned() else { break };
            let (old, is_item) = (get(&root, &address).unwrap(), address.last().unwrap().key().is_none());
            let new = value(
                ["1.5", "'é # ]'", "[1, 2, 3]", "{ a = { b = 1 } }", "{ 'a.b' = [] , c = true }"][random.below(5)],
            );
            let edit = match random.below(4) {
                0 => Edit::Remove(address),
                1 if is_item => Edit::Copy(address),
                1 | 2 if old.is_table() => Edit::Set(Step::Key(format!("new {round}")).after(&address), new),
                2 if old.is_array() => Edit::Push(address, value("{ x = 1 }")),
                _ if is_item && old.is_table() => continue,
                _ => Edit::Set(address, new),
            };
            let after = edited(text.as_bytes(), std::slice::from_ref(&edit))
                .unwrap_or_else(|cause| panic!("{cause}: {edit:?} in\n{text}"));
            let after = String::from_utf8(after).unwrap();
            if matches!(edit, Edit::Copy(_) | Edit::Push(..)) {
                let mut rest = after.chars().filter(|letter| !letter.is_whitespace());
                assert!(
                    text.chars().filter(|letter| !letter.is_whitespace()).all(|letter| rest.any(|own| own == letter)),
                    "{edit:?} in\n{text}"
                );
            }
            text = after;
        }
    }
}

#[test]
fn edits_that_are_made_together_give_what_they_give_one_by_one() {
    let text = "a = [1, 2] # two\r\nb = { c = 3, d = 'é' }\r\n[e]\r\nf = 4\r\n".as_bytes();
    let apart = [set("e.f", "5"), set("a.1", "7"), set("b.d", "'x'"), set("b.c", "3")];
    for edits in [&apart[..], &[set("a.0", "9"), set("a", "[1, 3]")], &[set("e.f", "6"), set("e.f", "4")]] {
        let singly = edits.chunks(1).fold(text.to_vec(), |bytes, edit| edited(&bytes, edit).unwrap());
        assert_eq!(edited(text, edits).unwrap(), singly, "{edits:?}");
    }
}
