//! The same scene and commands give the same bits.

use kerf_fastcd::{Culling, Method};
use kerf_lanes::Simd;
use kerf_sim::{ClothAction, Command, Simulation};

use crate::rig::*;

/// Wind, a tear, a cut, folds and a body, with enough vertices for two blocks.
fn busy() -> String {
    let wide = "[[cloth]]\nshape.sheet = { size = [3, 3], cells = [64, 64] }\nposition = [3, 0.25, 0]\nrotation_deg = [5, 0, 3]\n";
    let ball =
        "[[body]]\nmaterial = 'steel'\nshape.sphere.radius = 0.08\nposition = [0, 1.15, 0]\nvelocity = [0, -5, 0]\n";
    let saw = "[[saw]]\nstroke = [{ time = 0, heel = [0.3, 0, -1], tip = [0.3, 2, -1] }, { time = 0.2, heel = [0.3, 0, 1], tip = [0.3, 2, 1] }]\n";
    let taut = sheet(16, &format!("position = [0, 1, 0]\ntear_strain = 0.1\n{ALL_ROUND}"));
    let falling = sheet(16, "position = [-2, 0.55, 0]\nrotation_deg = [87, 0, 0]\nvelocity = [0, -3, 0]");
    format!("[world]\nwind = [2, 0, 1]\n{FLOOR}{ball}{saw}{taut}{falling}{wide}")
}

#[test]
fn threads_lanes_and_a_snapshot_change_no_bit() {
    let scene = scene(&busy());
    let mut plain = Simulation::new(&scene, 1, Simd::Scalar).unwrap();
    advance(&mut plain, 6);
    let snapshot = plain.snapshot();
    advance(&mut plain, 12);
    assert!(plain.frame().cloths[0].topology.pieces > 1);
    for (simd, threads) in Simd::supported().into_iter().zip([3, 2, 1, 4]) {
        let mut other = Simulation::new(&scene, threads, simd).unwrap();
        advance(&mut other, 18);
        assert_eq!(other.state_hash(), plain.state_hash(), "{threads} threads and {simd}");
        other.restore(&snapshot);
        assert_ne!(other.state_hash(), plain.state_hash());
        advance(&mut other, 12);
        assert_eq!(other.state_hash(), plain.state_hash(), "from the snapshot, with {simd}");
    }
}

#[test]
fn the_hash_covers_the_cloth() {
    let hash = |keys: &str| start(&sheet(2, keys)).state_hash();
    assert!(hash("") != hash("position = [0, 0.001, 0]") && hash("") != hash("velocity = [0, 0.001, 0]"));
}

#[test]
fn every_method_of_detection_keeps_a_heap_free_of_intersections() {
    let mut simulation = start(&format!("{FLOOR}{}", sheet(16, "position = [0, 0.6, 0]\nrotation_deg = [87, 0, 10]")));
    for (method, culling) in
        Method::ALL.into_iter().flat_map(|method| [(method, Culling::Off), (method, Culling::Conservative)])
    {
        simulation.send(Command::Cloth(ClothAction::Detect { method, culling, count_misses: false }));
        advance_cleanly(&mut simulation, 8);
        let detection = simulation.frame().detection.clone().unwrap();
        assert!(
            detection.settings.method == method && detection.settings.culling == culling && detection.nodes.is_empty()
        );
    }
    simulation.publish_nodes(true);
    assert!(!simulation.frame().detection.as_ref().unwrap().nodes.is_empty());
}
