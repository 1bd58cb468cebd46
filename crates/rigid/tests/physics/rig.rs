//! Short ways to build and run a world.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use glam::{Vec3, vec3};
use kerf_geometry::{Convex, Hull, Part, Pose, Random, Solid, TriangleMesh, rotation_from_degrees};
use kerf_lanes::Simd;
use kerf_rigid::{BodyDefinition, BodyId, BodyState, Mobility, Settings, Shape, World};

pub const G: f32 = 9.81;

#[derive(Clone)]
pub struct Rig {
    world: World,
    pub step_hz: f32,
    pub simd: Simd,
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

impl Rig {
    pub fn with(settings: Settings) -> Self {
        Self { world: World::new(settings), step_hz: 60.0, simd: Simd::best() }
    }

    pub fn new() -> Self {
        Self::with(Settings::default())
    }

    pub fn weightless() -> Self {
        Self::with(Settings { gravity: Vec3::ZERO, ..Settings::default() })
    }

    /// Adds a wide slab whose top is at y = 0.
    pub fn on_ground(mut self) -> Self {
        self.add_body(fixed(&cuboid(100.0, 2.0, 100.0), at(0.0, -1.0, 0.0)));
        self
    }

    pub fn step(&mut self) {
        let dt = 1.0 / self.step_hz;
        self.world.find_contacts(dt, self.simd);
        self.world.solve(dt, self.simd);
    }

    /// Runs for `seconds`, and returns the body's state after each step.
    pub fn follow(&mut self, body: BodyId, seconds: f32) -> Vec<BodyState> {
        let steps = (seconds * self.step_hz).round() as usize;
        let after_step = |_| {
            self.step();
            self.state(body)
        };
        (0..steps).map(after_step).collect()
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds * self.step_hz).round() as usize).for_each(|_| self.step());
    }

    pub fn state(&self, body: BodyId) -> BodyState {
        self.body(body).unwrap()
    }
}

pub fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::from_position(vec3(x, y, z))
}

pub fn turned(pose: Pose, x: f32, y: f32, z: f32) -> Pose {
    Pose::new(pose.position, rotation_from_degrees(vec3(x, y, z)))
}

pub fn dynamic(solid: &Solid, pose: Pose) -> BodyDefinition {
    BodyDefinition::new(Arc::new(Shape::new(solid)), Mobility::Dynamic, pose)
}

pub fn fixed(solid: &Solid, pose: Pose) -> BodyDefinition {
    BodyDefinition { mobility: Mobility::Static, ..dynamic(solid, pose) }
}

pub fn thrown(solid: &Solid, pose: Pose, velocity: Vec3) -> BodyDefinition {
    BodyDefinition { velocity, ..dynamic(solid, pose) }
}

pub fn cuboid(x: f32, y: f32, z: f32) -> Solid {
    Solid::from_convex(Convex::Hull(Hull::cuboid(vec3(x, y, z))))
}

pub fn cube(side: f32) -> Solid {
    cuboid(side, side, side)
}

pub fn sphere(radius: f32) -> Solid {
    Solid::from_convex(Convex::Sphere { radius })
}

pub fn capsule(radius: f32, height: f32) -> Solid {
    Solid::from_convex(Convex::Capsule { radius, height })
}

pub fn cylinder(radius: f32, height: f32) -> Solid {
    Solid::from_convex(Convex::Cylinder { radius, height })
}

pub fn random_hull(random: &mut Random, points: usize, half_size: Vec3) -> Hull {
    Hull::from_points(&(0..points).map(|_| random.unit_vector() * half_size).collect::<Vec<_>>()).unwrap()
}

/// A top on four legs, `size` wide and half as high, with its origin between its feet.
pub fn table(size: f32) -> Solid {
    let block = |center: Vec3, sides: Vec3| Part {
        pose: Pose::from_position(center * size),
        convex: Convex::Hull(Hull::cuboid(sides * size)),
    };
    let legs =
        [(-0.4, -0.4), (-0.4, 0.4), (0.4, -0.4), (0.4, 0.4)].map(|(x, z)| block(vec3(x, 0.2, z), vec3(0.1, 0.4, 0.1)));
    Solid::from_parts(legs.into_iter().chain([block(vec3(0.0, 0.45, 0.0), vec3(1.0, 0.1, 1.0))]).collect())
}

/// One of every kind of shape, each within a ball of about `size` across.
pub fn assortment(random: &mut Random, size: f32) -> Vec<Solid> {
    let hull = Solid::from_convex(Convex::Hull(random_hull(random, 20, vec3(0.5, 0.4, 0.3) * size)));
    vec![
        cube(0.55 * size),
        sphere(0.4 * size),
        capsule(0.2 * size, size),
        cylinder(0.3 * size, 0.7 * size),
        hull,
        table(0.6 * size),
    ]
}

/// A square of `cells` × `cells` quads about the origin, lifted by `height(x, z)`.
pub fn terrain(size: f32, cells: u32, height: impl Fn(f32, f32) -> f32) -> Solid {
    let coordinate = |index: u32| size * (index as f32 / cells as f32 - 0.5);
    let point = |index: u32| {
        let (x, z) = (coordinate(index % (cells + 1)), coordinate(index / (cells + 1)));
        vec3(x, height(x, z), z)
    };
    let corners = (0..cells * cells).map(|cell| cell + cell / cells);
    let triangles = corners.flat_map(|a| [[a, a + cells + 1, a + 1], [a + 1, a + cells + 1, a + cells + 2]]).collect();
    Solid::from_surface(TriangleMesh { positions: (0..(cells + 1).pow(2)).map(point).collect(), triangles })
}

pub fn angular_momentum(solid: &Solid, state: &BodyState) -> Vec3 {
    let rotation = state.pose.rotation;
    let spin = rotation * (solid.mass.inertia * (rotation.inverse() * state.angular_velocity));
    1000.0 * (spin + solid.mass.volume * state.center_of_mass.cross(state.velocity))
}

pub fn kinetic_energy(solid: &Solid, state: &BodyState) -> f32 {
    let spin = state.pose.rotation.inverse() * state.angular_velocity;
    500.0 * (spin.dot(solid.mass.inertia * spin) + solid.mass.volume * state.velocity.length_squared())
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}
