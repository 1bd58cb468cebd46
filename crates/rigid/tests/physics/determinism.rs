//! The same bits at every thread count and level, with every kind of shape, joint and bounce in play.

use glam::{Vec3, vec3};
use kerf_geometry::{Pose, Random};
use kerf_lanes::Simd;
use kerf_rigid::{BodyDefinition, JointDefinition, JointKind};

use crate::rig::*;

/// Large enough that the solver does use several threads.
fn crowded_world() -> Rig {
    let mut random = Random::new(12);
    let mut rig = Rig::new();
    rig.add_body(fixed(&terrain(40.0, 20, |x, z| 0.1 * (x + z).sin()), Pose::IDENTITY));
    rig.add_body(dynamic(&cuboid(12.0, 0.2, 12.0), at(0.0, 0.3, 0.0)));
    let kinds: Vec<BodyDefinition> =
        assortment(&mut random, 0.9).iter().map(|solid| dynamic(solid, Pose::IDENTITY)).collect();
    let mut previous = None;
    for index in 0..1600 {
        let position =
            vec3((index % 20) as f32 - 9.5, 1.0 + (index / 400) as f32, (index / 20 % 20) as f32 - 9.5) * 0.8;
        let (pose, restitution) = (Pose::new(position, random.rotation()), [0.0, 0.0, 0.6][random.below(3)]);
        let body = rig.add_body(BodyDefinition {
            pose,
            restitution,
            velocity: Vec3::Y * -4.0,
            ..kinds[random.below(6)].clone()
        });
        if index % 10 == 1 {
            let kind =
                [JointKind::Weld, JointKind::Hinge { limits: Some([-0.3, 0.3]) }, JointKind::Rope { length: 0.2 }]
                    [random.below(3)];
            rig.add_joint(&JointDefinition {
                body,
                base: previous,
                kind,
                points: [position; 2],
                axis: Vec3::Z,
                collide: false,
            });
        }
        previous = Some(body);
    }
    rig
}

fn bits_after(mut rig: Rig, seconds: f32, threads: usize, simd: Simd) -> String {
    rig.simd = simd;
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| rig.run(seconds));
    assert!(rig.counts().manifolds > 2500, "{:?}", rig.counts());
    format!("{:?}", rig.bodies().collect::<Vec<_>>())
}

#[test]
fn threads_lanes_and_snapshots_change_nothing() {
    let mut rig = crowded_world();
    let expected = bits_after(rig.clone(), 0.5, 1, Simd::Scalar);
    for (level, threads) in Simd::supported().into_iter().zip([5, 2, 3, 5]) {
        assert!(bits_after(rig.clone(), 0.5, threads, level) == expected, "{level} on {threads} threads");
    }
    rig.run(0.25);
    assert!(bits_after(rig.clone(), 0.25, 2, Simd::best()) == expected);
}
