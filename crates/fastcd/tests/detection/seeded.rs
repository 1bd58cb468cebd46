//! Every method, culling mode, SIMD level and thread count against brute force, as meshes deform, tear and fracture.

use std::collections::BTreeSet;

use glam::Vec3;
use kerf_fastcd::{Culling, Detector, Kind, MeshId, Method, Moment, Settings};
use kerf_geometry::Random;
use kerf_lanes::Simd;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::brute_force::BruteForce;
use crate::world::{Body, swell, tumble};

const THICKNESS: f32 = 0.02;

/// One world in many detectors. The first few differ only in lanes and threads.
struct Trial {
    detectors: Vec<(Detector, ThreadPool)>,
    alike: usize,
    bodies: Vec<(MeshId, Body)>,
    /// Impacts, proximities and intersections so far.
    found: [usize; 3],
}

impl Trial {
    fn new(rigid_pairs: bool) -> Self {
        let base = Settings { rigid_pairs, ..Settings::default() };
        let mut settings: Vec<Settings> = Simd::supported().into_iter().map(|simd| Settings { simd, ..base }).collect();
        let alike = settings.len();
        settings.extend(Method::ALL[1..].iter().map(|&method| Settings { method, ..base }));
        settings.push(Settings { culling: Culling::Off, ..base });
        let pool = |index: usize| ThreadPoolBuilder::new().num_threads(1 + index % 3).build().unwrap();
        let detectors =
            settings.into_iter().enumerate().map(|(index, settings)| (Detector::new(settings), pool(index)));
        Self { detectors: detectors.collect(), alike, bodies: Vec::new(), found: [0; 3] }
    }

    fn add(&mut self, body: Body) {
        let ids: BTreeSet<MeshId> = self.detectors.iter_mut().map(|(detector, _)| body.add_to(detector)).collect();
        assert_eq!(ids.len(), 1);
        self.bodies.push((*ids.first().unwrap(), body));
    }

    fn change(&mut self, index: usize, change: impl FnOnce(&mut Body)) {
        let (id, body) = &mut self.bodies[index];
        change(body);
        self.detectors.iter_mut().for_each(|(detector, _)| detector.replace(*id, &body.end, &body.triangles));
    }

    fn remove(&mut self, index: usize) -> Body {
        let (id, body) = self.bodies.remove(index);
        self.detectors.iter_mut().for_each(|(detector, _)| detector.remove(id));
        body
    }

    fn check_step(&mut self) {
        let rigid_pairs = self.detectors[0].0.settings.rigid_pairs;
        let truth = BruteForce::new(self.bodies.iter().map(|(id, body)| (*id, body)), rigid_pairs);
        let (impacts, proximities, intersections) =
            (truth.impacts(), truth.proximities(THICKNESS, 1.0), truth.intersections());
        let (first, some_vertices) = (self.bodies[0].0, [3, 40, 41, 77]);
        let outcomes = self.detectors.iter_mut().map(|(detector, pool)| {
            detector.begin_step();
            self.bodies.iter().for_each(|(id, body)| detector.set_positions(*id, &body.start, &body.end));
            let results = pool.install(|| {
                let local = detector.impacts_of(first, &some_vertices);
                (
                    detector.near_pairs(THICKNESS),
                    detector.impacts(),
                    detector.proximities(THICKNESS, Moment::End),
                    detector.intersections(),
                    local,
                )
            });
            (results, detector.statistics(), detector.settings)
        });
        let outcomes: Vec<_> = outcomes.collect();
        for (index, (results, statistics, settings)) in outcomes.iter().enumerate() {
            assert!(results == &outcomes[0].0, "{settings:?} finds something else");
            assert!(index >= self.alike || statistics == &outcomes[0].1, "{settings:?} counts otherwise");
        }

        let (near, found_impacts, found_proximities, found_intersections, local) = &outcomes[0].0;
        assert!(found_impacts.iter().map(|impact| impact.pair).eq(impacts.iter().map(|&(pair, _)| pair)));
        for (found, (_, time)) in found_impacts.iter().zip(&impacts) {
            assert!((0.0..1e-6).contains(&(time - f64::from(found.time))));
        }
        assert!(found_proximities.iter().map(|near| (near.pair, near.distance)).eq(proximities.iter().copied()));
        assert_eq!(found_intersections, &intersections);
        let is_local = |impact: &&kerf_fastcd::Impact| {
            (0..4).any(|corner| {
                impact.pair.mesh_of(corner) == first && some_vertices.contains(&impact.pair.vertices[corner])
            })
        };
        assert!(found_impacts.iter().filter(is_local).eq(local));
        assert!(near.is_sorted_by(|a, b| a < b), "a pair came twice");
        let midway = truth.proximities(0.999 * THICKNESS, 0.3);
        let mut must_be_near = midway.iter().map(|(pair, _)| pair).chain(impacts.iter().map(|(pair, _)| pair));
        assert!(must_be_near.all(|pair| near.binary_search(pair).is_ok()));

        for (total, count) in self.found.iter_mut().zip([impacts.len(), proximities.len(), intersections.len()]) {
            *total += count;
        }
    }

    fn assert_eventful(&self) {
        assert!(self.found.iter().all(|&count| count > 50), "too little happened: {:?}", self.found);
    }
}

#[test]
fn sheets_that_crumple() {
    for seed in 0..2 {
        let (mut random, mut trial) = (Random::new(seed), Trial::new(false));
        trial.add(Body::sheet(20, 16, |point| point));
        for _ in 0..6 {
            trial.bodies[0].1.advance(swell(&mut random, 0.4, 11.0));
            trial.check_step();
        }
        trial.assert_eventful();
    }
}

#[test]
fn sheets_that_tear_and_are_cut() {
    let (mut random, mut trial) = (Random::new(7), Trial::new(false));
    trial.add(Body::sheet(14, 14, |point| point));
    trial.add(Body::sheet(6, 6, |point| point + Vec3::Y * 0.05));
    for step in 0..8 {
        let (across, shift) = (random.unit_vector(), random.unit_vector() * 0.02);
        trial.change(0, |body| match step % 3 {
            0 => (0..20).for_each(|_| body.subdivide(random.below(body.triangles.len()))),
            _ => body.tear(shift, |center| across.dot(center - Vec3::new(0.5, 0.0, 0.5)) > 0.1),
        });
        trial.bodies.iter_mut().for_each(|(_, body)| body.advance(swell(&mut random, 0.12, 6.0)));
        trial.check_step();
    }
    trial.assert_eventful();
}

#[test]
fn shells_that_fracture_beside_a_sheet() {
    for rigid_pairs in [false, true] {
        let (mut random, mut trial) = (Random::new(11), Trial::new(rigid_pairs));
        trial.add(Body::sheet(10, 10, |point| point));
        let tube = |point: Vec3| Vec3::new(0.5 + 0.3 * (6.0 * point.x).cos(), 0.3 * (6.0 * point.x).sin(), point.z);
        trial.add(Body { kind: Kind::Rigid, ..Body::sheet(16, 10, tube) });
        for _ in 0..6 {
            let (mut piece, across) = (trial.remove(1), random.unit_vector());
            let other = piece.split_off(|point| across.dot(point - Vec3::new(0.5, 0.0, 0.5)) > 0.0);
            trial.add(piece);
            trial.add(other);
            for (_, body) in &mut trial.bodies {
                let (pose, gap) = (tumble(&mut random), random.unit_vector() * 0.01);
                body.advance(|point| point + gap);
                body.advance(|point| pose.transform_point(point));
            }
            trial.check_step();
        }
        trial.assert_eventful();
    }
}

#[test]
fn soups_with_repeated_degenerate_and_giant_triangles() {
    let (mut random, mut trial) = (Random::new(3), Trial::new(false));
    let mut soup = Body::sheet(9, 9, |point| point);
    soup.triangles.extend((0..30).map(|_| [(); 3].map(|()| random.below(100) as u32)));
    soup.triangles.extend([[5, 5, 5], [7, 7, 60], [0, 1, 2], soup.triangles[9], soup.triangles[9]]);
    trial.add(soup);
    trial.add(Body { kind: Kind::Rigid, ..Body::sheet(1, 1, |point| (point - Vec3::new(0.5, 0.0, 0.5)) * 2000.0) });
    trial.add(Body { triangles: Vec::new(), ..Body::sheet(1, 1, |point| point) });
    for _ in 0..3 {
        trial.bodies[0].1.advance(swell(&mut random, 0.2, 8.0));
        trial.check_step();
    }
    trial.assert_eventful();
}

#[test]
fn methods_can_be_switched_between_any_two_queries() {
    let (mut random, mut trial) = (Random::new(5), Trial::new(false));
    trial.add(Body::sheet(12, 12, |point| point));
    trial.alike = 1;
    for _ in 0..10 {
        for (detector, _) in &mut trial.detectors {
            detector.settings.method = Method::ALL[random.below(Method::ALL.len())];
            detector.settings.culling = [Culling::Off, Culling::Conservative][random.below(2)];
        }
        trial.check_step();
        trial.bodies[0].1.advance(swell(&mut random, 0.25, 9.0));
    }
    trial.assert_eventful();
}
