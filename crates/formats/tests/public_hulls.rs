//! Convex decomposition of public meshes, measured by winding numbers.

#[path = "../../geometry/tests/decomposition/fit.rs"]
mod fit;

use fit::Fit;
use kerf_geometry::{Hull, decompose, repair};

#[test]
#[ignore = "needs ../shared/data"]
fn hulls_cover_each_mesh_and_add_little() {
    // CoACD gives 30 hulls for Spot and 10 for the torus, and twice that is allowed. The sponge needs thousands of
    // boxes, so it only has to do far better than its one hull, which adds 146%.
    for (name, most_hulls, most_excess) in [
        ("spot.obj", 60, 0.15),
        ("torus.STL", 20, 0.15),
        ("bunny.ply", 64, 0.15),
        ("Duck.glb", 64, 0.15),
        ("armadillo.obj", 128, 0.15),
        ("featuretype.STL", 128, 0.15),
        ("mengerSponge3.glb", 256, 0.6),
    ] {
        let path = format!("{}/../../../shared/data/meshes/{name}", env!("CARGO_MANIFEST_DIR"));
        let mesh = kerf_formats::read_mesh(name, &std::fs::read(&path).expect(&path)).unwrap();
        let mesh = repair(&mesh).unwrap().mesh;
        let hulls: Vec<_> = decompose(&mesh, &|_| ()).unwrap().iter().map(Hull::to_mesh).collect();
        let fit = Fit::measure(&mesh, &hulls, 60_000);
        let is_good = hulls.len() <= most_hulls && fit.coverage >= 0.995 && fit.excess <= most_excess;
        assert!(is_good, "{name}: {} hulls, {fit:?}", hulls.len());
    }
}
