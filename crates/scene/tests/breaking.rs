//! The keys for fracture: what they give, and how they are refused.

mod common;

use common::*;
use glam::Vec3;
use kerf_geometry::Aabb;
use kerf_scene::{Action, Explosion, Fracture, Pattern};

#[test]
fn events_come_in_order_of_time_with_their_defaults() {
    let scene = load_text(&format!(
        "{BALL}[[body]]\nname = 'bead'\nshape.sphere.radius = 0.1\nposition = [5, 0, 0]\nrepeat.count = [3, 1, 1]\n\
         [[explosion]]\ntime = 1\npoint = [1, 2, 3]\n\
         [[fracture]]\ntime = 2\nbody = 'bead-1'\npoint = [0, 1, 0]\npieces = 7\nimpulse = 3\nradius = 0.5\n\
         [[fracture]]\nbody = 'bead'"
    ));
    let events: Vec<_> = scene.unwrap().events.into_iter().map(|event| (event.time, event.action)).collect();
    let given = Fracture { bodies: 2..3, point: Some(Vec3::Y), pieces: 7, impulse: 3.0, radius: Some(0.5) };
    let expected = [
        (0.0, Action::Fracture(Fracture { bodies: 1..4, point: None, pieces: 30, impulse: 0.0, radius: None })),
        (1.0, Action::Explosion(Explosion { point: Vec3::new(1.0, 2.0, 3.0), radius: 1.0, speed: 10.0, pieces: 80 })),
        (2.0, Action::Fracture(given)),
    ];
    assert_eq!(events, expected);
}

#[test]
fn an_anchor_is_a_region_or_a_list_of_them() {
    let region = "{ min = [0, 0, 0], max = [1, 1, 1] }";
    for (anchor, count) in [(region.to_owned(), 1), (format!("[{region}, {region}]"), 2), ("[]".to_owned(), 0)] {
        let scene = load_text(&format!("{BALL}grain = [0, 2, 0]\nanchor = {anchor}")).unwrap();
        assert_eq!(*scene.bodies[0].anchors, vec![Aabb { min: Vec3::ZERO, max: Vec3::ONE }; count]);
        assert_eq!((scene.bodies[0].grain, scene.warnings.len()), (Some(Vec3::Y), 0));
    }
    let moved = load_files(&[("a.toml", format!("{BALL}anchor = {region}"))], &["body.ball.anchor.max=[2, 2, 2]"]);
    assert_eq!(moved.unwrap().bodies[0].anchors[0].max, Vec3::splat(2.0));
}

#[test]
fn an_anchor_that_misses_its_body_gets_a_warning() {
    // It is within the ball's box, but not within the ball.
    let scene = load_text(&format!("{BALL}anchor = {{ min = [0.4, 0.4, 0.4], max = [1, 1, 1] }}")).unwrap();
    assert!(matches!(&scene.warnings[..], [only] if only.contains("4:10") && only.contains("holds nothing")));
}

#[test]
fn a_pattern_comes_from_the_base() {
    let text =
        "[material.a]\nbase = 'glass'\n[material.b]\nbase = 'oak'\n[material.c]\nbase = 'oak'\npattern = 'cells'";
    let materials = load_text(text).unwrap().materials;
    let patterns: Vec<Pattern> = materials[materials.len() - 3..].iter().map(|material| material.pattern).collect();
    assert_eq!(patterns, [Pattern::Radial, Pattern::Splinters, Pattern::Cells]);
}

#[test]
fn bad_keys() {
    for (lines, expected) in [
        ("grain = [0, 0, 0]", "`grain` is zero"),
        ("anchor = { min = [0, 0, 0] }", "`anchor` needs `max`"),
        ("anchor = [{ max = [0, 0, 0] }]", "`anchor` needs `min`"),
        ("anchor = { min = [0, 1, 0], max = [1, 0, 1] }", "`max` is less than `min` along Y"),
        ("anchor = true", "`anchor` needs a table"),
        ("motion = 'static'\nanchor = { min = [0, 0, 0], max = [1, 1, 1] }", "a static body cannot have an `anchor`"),
        ("[material.a]\npattern = 'splinter'", "did you mean `splinters`?"),
        ("[world]\nmax_debris = -1", "from 0 to 1000000"),
        ("[[fracture]]\ntime = 1", "`[[fracture]]` needs `body`"),
        ("[[fracture]]\nbody = 'bal'", "did you mean `ball`?"),
        ("[[fracture]]\nbody = 'ball-1'", "no single body is called `ball-1`"),
        ("[[fracture]]\nbody = 'ball'\npieces = 1000000000", "from 2 to 10000"),
        ("[[fracture]]\nbody = 'ball'\npieces = 0", "from 2 to 10000"),
        ("[[fracture]]\nbody = 'ball'\ntime = -1", "out of range"),
        ("[[fracture]]\nbody = 'ball'\nimpulse = nan", "must be a finite number"),
        ("[[fracture]]\nbody = 'ball'\nradius = 0", "must be positive"),
        ("motion = 'static'\n[[fracture]]\nbody = 'ball'", "give it an `anchor` instead"),
        ("shell.mass_per_area = 1\n[[fracture]]\nbody = 'ball'", "only a solid can break"),
        ("[fracture]\nbody = 'ball'", "in double brackets"),
        ("[[explosion]]\nradius = 2", "`[[explosion]]` needs `point`"),
    ] {
        assert_one_error(load_text(&format!("{BALL}{lines}")), expected);
    }
}
