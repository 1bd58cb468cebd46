//! Sawdust. Where each flake is follows from the frame's sprays and the simulated time alone, so it stands still in a
//! pause and is the same in every screenshot. Flakes touch nothing.

use std::collections::BTreeMap;
use std::time::Instant;

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use kerf_geometry::{Corner, Random};
use kerf_sim::Spray;

use super::Orbit;
use super::surface::{Builder, Coat, into_meshes};
use crate::app::session::Session;

/// A flake's size is this share of the kerf, and at most this many metres. It is drawn at least this many pixels wide.
const FLAKE_PER_KERF: f32 = 0.6;
const LARGEST_FLAKE: f32 = 0.003;
const LEAST_PIXELS: f32 = 2.0;

/// In radians: the most that a flake is enlarged to. A view has one pixel until the panels are laid out, and thousands of
/// flakes that each filled it would take a software driver many minutes.
const MOST_ENLARGED: f32 = 0.005;

/// The volume that one flake stands for, in cubes of its size.
const FLAKE_VOLUME: f32 = 2.0;

/// Past this many in the air, every spray is thinned alike.
const MOST_FLAKES: f32 = 4000.0;

/// The speeds at which flakes leave along the edge, and the most across it, in m/s.
const THROW: [f32; 2] = [0.1, 1.5];
const SCATTER: f32 = 0.25;

/// The seconds in which the air takes most of a flake's own speed.
const DRAG_TIME: f32 = 0.12;

/// A tetrahedron one unit across.
const CORNERS: [Vec3; 4] = [vec3(0.4, 0.4, 0.4), vec3(0.4, -0.4, -0.4), vec3(-0.4, 0.4, -0.4), vec3(-0.4, -0.4, 0.4)];
const FACES: [[u32; 3]; 4] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];

struct Flake {
    position: Vec3,
    rotation: Quat,
    size: f32,
    /// From 1 until late in its life, down to 0.
    presence: f32,
}

/// A mesh for each colour that is in the air, by its bits.
#[derive(Default)]
pub struct Clouds {
    drawn: BTreeMap<[u32; 3], (Entity, Handle<Mesh>)>,
    /// The run, time, eye and least angle that they were made for.
    moment: Option<(u64, f64, Vec3, f32)>,
}

pub fn draw(
    mut commands: Commands,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<StandardMaterial>>),
    session: Res<Session>,
    orbit: Res<Orbit>,
    mut clouds: Local<Clouds>,
) {
    let (status, eye) = (&session.status, orbit.eye());
    let time = status.previous.time.lerp(status.frame.time, status.blend(Instant::now()).into());
    let least_angle = least_angle(&orbit);
    if clouds.moment.replace((status.run, time, eye, least_angle)) == clouds.moment {
        return;
    }
    let sprays = &status.frame.sprays;
    let share = (MOST_FLAKES / sprays.iter().map(|spray| flake_count(spray)).sum::<f32>()).min(1.0);
    let mut builders = BTreeMap::<[u32; 3], Builder>::new();
    for spray in sprays {
        for flake in flakes(spray, share, time, status.scene.world.gravity) {
            let least = least_angle * flake.position.distance(eye);
            add(builders.entry(spray.color.map(f32::to_bits)).or_default(), &flake, least);
        }
    }

    let mut old = std::mem::take(&mut clouds.drawn);
    for (color, builder) in builders {
        let Some((_, mesh)) = into_meshes(builder.into_meshes()).pop() else { continue };
        let cloud = match old.remove(&color) {
            Some(cloud) => {
                meshes.insert(&cloud.1, mesh).expect("the handle is held");
                cloud
            }
            None => {
                let base_color = Srgba::from_f32_array_no_alpha(kerf_scene::paler(color.map(f32::from_bits))).into();
                let paint = materials.add(StandardMaterial { base_color, perceptual_roughness: 1.0, ..default() });
                let mesh = meshes.add(mesh);
                (commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(paint), NotShadowCaster)).id(), mesh)
            }
        };
        clouds.drawn.insert(color, cloud);
    }
    old.into_values().for_each(|(entity, _)| commands.entity(entity).despawn());
}

fn least_angle(orbit: &Orbit) -> f32 {
    (LEAST_PIXELS * orbit.pixel_size()).min(MOST_ENLARGED)
}

fn add(builder: &mut Builder, flake: &Flake, least_size: f32) {
    let size = flake.size.max(least_size) * flake.presence;
    let corners = CORNERS.map(|corner| flake.rotation * corner);
    // Light goes through something so small, so no side of it is dark.
    let vertices = corners
        .map(|corner| (flake.position + corner * size, Corner { normal: (corner + Vec3::Y).normalize(), ..default() }));
    builder.add_indexed(Coat::Plain, &vertices, FACES.as_flattened());
}

fn flake_size(spray: &Spray) -> f32 {
    (FLAKE_PER_KERF * spray.kerf).min(LARGEST_FLAKE)
}

fn flake_count(spray: &Spray) -> f32 {
    (spray.volume / (FLAKE_VOLUME * flake_size(spray).powi(3))).min(MOST_FLAKES)
}

/// This `share` of a spray's flakes, as far as they are in the air at `time`.
fn flakes(spray: &Spray, share: f32, time: f64, gravity: Vec3) -> impl Iterator<Item = Flake> {
    let mut random = Random::new(spray.times[0].to_bits() ^ u64::from(spray.volume.to_bits()));
    let count = (flake_count(spray) * share + random.range(0.0, 1.0)) as usize;
    (0..count).filter_map(move |_| {
        let [heel, tip] = spray.stretches[random.below(spray.stretches.len())];
        // The teeth carry it out of whichever end they leave by.
        let (end, other) = if random.range(-1.0, 1.0) < 0.8 * spray.slide { (tip, heel) } else { (heel, tip) };
        let speed = THROW[0].lerp(THROW[1], random.range(0.0, 1.0).powi(2));
        let scatter = random.unit_vector() * (SCATTER * random.range(0.0, 1.0));
        let thrown = (end - other).normalize_or_zero() * speed + scatter + spray.velocity;
        let (rotation, size) = (random.rotation(), flake_size(spray) * random.range(0.6, 1.4));
        let (born, life) = (spray.times[0].lerp(spray.times[1], random.fraction()), random.range(0.4, 1.0));

        let (age, life) = ((time - born) as f32, life * Spray::LIFE as f32);
        let falling = gravity * DRAG_TIME;
        let position = end + falling * age + (thrown - falling) * (DRAG_TIME * (1.0 - (-age / DRAG_TIME).exp()));
        (0.0..life).contains(&age).then_some(Flake {
            position,
            rotation,
            size,
            presence: (2.5 * (1.0 - age / life)).min(1.0),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spray(volume: f32, slide: f32) -> Spray {
        let stretches = vec![[Vec3::NEG_Z * 0.1, Vec3::Z * 0.1]];
        Spray { times: [1.0, 1.01], stretches, slide, velocity: Vec3::ZERO, volume, kerf: 0.002, color: [1.0; 3] }
    }

    fn positions(spray: &Spray, time: f64) -> Vec<Vec3> {
        flakes(spray, 1.0, time, Vec3::NEG_Y * 9.81).map(|flake| flake.position).collect()
    }

    #[test]
    fn there_are_as_many_flakes_as_the_volume_makes_from_the_cut_until_they_fade() {
        let [few, many] = [1e-6, 3e-6].map(|volume| positions(&spray(volume, 0.0), 1.02).len());
        assert!(few > 100 && many.abs_diff(3 * few) <= 3, "{few} and {many}");
        assert!([0.99, 1.01 + Spray::LIFE].iter().all(|&time| positions(&spray(1e-6, 0.0), time).is_empty()));
    }

    #[test]
    fn a_flake_is_two_pixels_wide_and_stays_a_speck_in_a_view_of_one() {
        let mut orbit = Orbit::default();
        orbit.area = Rect::new(0.0, 0.0, 1000.0, 700.0);
        assert_eq!(least_angle(&orbit), 2.0 * orbit.pixel_size());
        orbit.area = Rect::new(0.0, 0.0, 1.0, 1.0);
        assert!(orbit.pixel_size() > 0.5 && least_angle(&orbit) < 0.01);
    }

    #[test]
    fn flakes_leave_by_the_end_that_the_blade_slides_to_and_fall() {
        for (slide, least, most) in [(1.0, 0.8, 1.0), (0.0, 0.4, 0.6), (-1.0, 0.0, 0.2)] {
            let all = positions(&spray(3e-6, slide), 1.25);
            let at_tip = all.iter().filter(|at| at.z > 0.0).count() as f32 / all.len() as f32;
            assert!((least..=most).contains(&at_tip), "{slide}: {at_tip}");
            assert!(all.iter().all(|at| at.y < -0.1 && at.z.abs() > 0.07 && at.x.abs() < 0.04));
        }
    }
}
