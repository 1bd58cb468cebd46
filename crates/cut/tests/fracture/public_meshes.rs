use kerf_geometry::{Random, repair};

use crate::checks::*;
use crate::shapes::concave;

fn breaks_for_five_generations(name: &str) {
    let path = format!("{}/../../../shared/data/meshes/{name}", env!("CARGO_MANIFEST_DIR"));
    let mesh = kerf_formats::read_mesh(name, &std::fs::read(&path).expect(&path)).unwrap();
    let (solid, mut random) = (concave(repair(&mesh).unwrap().mesh), Random::new(8));
    let fragments = checked_fracture(&solid, &blow(solid.surface.positions[0], 100, 0));
    assert_partition(&solid, &fragments, 60, &mut random);
    for _ in 0..3 {
        let volume = volume_after_generations(&solid, 5, 30, &mut random);
        assert!((volume / f64::from(solid.mass.volume) - 1.0).abs() < 1e-5, "{name}: {volume}");
    }
}

macro_rules! cases {
    ($($test:ident: $file:literal,)*) => {$(
        #[test]
        #[ignore = "needs ../shared/data"]
        fn $test() {
            breaks_for_five_generations($file);
        }
    )*};
}

cases! {
    spot: "spot.obj",
    armadillo: "armadillo.obj",
    stanford_bunny: "stanford-bunny.obj",
    bunny: "bunny.ply",
    torus: "torus.STL",
    featuretype: "featuretype.STL",
    menger_sponge: "mengerSponge3.glb",
    duck: "Duck.glb",
}
