use bevy::ecs::system::RunSystemOnce;
use kerf_geometry::{Appearance, Corner, Finish, Solid, Texture};
use kerf_lanes::Simd;
use kerf_scene::Scene;
use kerf_sim::{Command, Simulation};

use super::*;
use crate::app::test_scene;
use crate::app::view::figure::Figured;

/// A hundred boxes of a material, each with a solid of its own that has this appearance.
fn pieces(material: &str, appearance: &Appearance) -> Scene {
    let row = "shape.box.size = [1, 1, 1]\nrepeat = { count = [100, 1, 1], spacing = [2, 2, 2] }";
    let mut scene = test_scene(&format!("[[body]]\nmaterial = '{material}'\n{row}"));
    for body in &mut scene.bodies {
        body.solid = Arc::new(Solid { appearance: appearance.clone(), ..Solid::clone(&body.solid) });
    }
    scene
}

/// Half of the triangles have a texture and vertex colours, and half are cut faces.
fn textured_and_cut() -> Appearance {
    let texture = Some(Arc::new(Texture { width: 1, height: 1, pixels: vec![[255; 4]] }));
    Appearance {
        corners: vec![[Corner { color: Vec3::X, ..default() }; 3]; 6],
        finish_of_triangle: [Some(0), Some(1)].repeat(3),
        finishes: [0.2, 0.7]
            .map(|roughness| Arc::new(Finish { roughness, texture: texture.clone(), ..default() }))
            .into(),
        inside: 6,
    }
}

/// An app with assets and no renderer.
pub struct Screen(pub App);

impl Screen {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()));
        app.init_asset::<Mesh>().init_asset::<Image>().init_asset::<StandardMaterial>().init_asset::<Figured>();
        app.init_resource::<Bodies>().init_resource::<Paints>();
        Self(app)
    }

    /// Draws the scene's first `count` bodies.
    fn show(&mut self, scene: &Scene, count: usize, shows_sleep: bool) {
        self.show_frame(scene, Simulation::new(scene, 1, Simd::Scalar).unwrap().frame(), count, shows_sleep);
    }

    pub fn show_frame(&mut self, scene: &Scene, frame: Arc<Frame>, count: usize, shows_sleep: bool) {
        self.follow(scene, frame, count, shows_sleep);
        // The second frees the images of the materials that the first has freed.
        self.0.update();
        self.0.update();
    }

    pub fn follow(&mut self, scene: &Scene, frame: Arc<Frame>, count: usize, shows_sleep: bool) {
        let scene = scene.clone();
        let follow = move |mut bodies: ResMut<Bodies>, mut studio: Studio| {
            let (extent, prepared) = (&Extent::of(&scene), &mut Prepared::of(&scene));
            let shown = frame.bodies.iter().take(count).map(|body| (body, body.pose));
            bodies.follow(shown, &mut studio, &mut Setting { cuts: &frame.cuts, extent, prepared, shows_sleep });
        };
        self.0.world_mut().run_system_once(follow).unwrap();
    }

    pub fn assets<A: Asset>(&self) -> &Assets<A> {
        self.0.world().resource()
    }

    /// Entities, meshes, materials, and images other than the grid.
    pub fn counts(&mut self) -> [usize; 4] {
        let entities = self.0.world_mut().query::<&Mesh3d>().iter(self.0.world()).count();
        let images = self.assets::<Image>().len() - 1;
        let materials = self.assets::<StandardMaterial>().len() + self.assets::<Figured>().len();
        [entities, self.assets::<Mesh>().len(), materials, images]
    }

    /// What each patch of the first body is drawn with.
    fn first_body(&self) -> Vec<(&Mesh, &StandardMaterial)> {
        let world = self.0.world();
        let patch = |&(entity, _): &(Entity, Paint)| {
            let mesh = self.assets().get(&world.get::<Mesh3d>(entity)?.0)?;
            match (world.get::<MeshMaterial3d<StandardMaterial>>(entity), world.get::<MeshMaterial3d<Figured>>(entity))
            {
                (Some(even), None) => Some((mesh, self.assets().get(&even.0)?)),
                (None, Some(figured)) => Some((mesh, &self.assets().get(&figured.0)?.base)),
                _ => None,
            }
        };
        world.resource::<Bodies>().drawn[0].entities.iter().map(patch).collect::<Option<_>>().unwrap()
    }
}

#[test]
fn pieces_share_their_materials_and_texture_and_take_their_meshes_with_them() {
    let (mut screen, scene) = (Screen::new(), pieces("stone", &textured_and_cut()));
    screen.show(&scene, 100, false);
    assert_eq!(screen.counts(), [300, 300, 3, 1]);
    screen.show(&scene, 40, false);
    assert_eq!(screen.counts(), [120, 120, 3, 1]);
    screen.0.world_mut().resource_mut::<Paints>().forget();
    screen.show(&scene, 0, false);
    assert_eq!(screen.counts(), [0; 4]);
}

#[test]
fn a_plain_piece_keeps_its_colour_outside_and_is_paler_and_rougher_inside() {
    let (mut screen, scene) = (Screen::new(), pieces("oak", &Appearance { inside: 2, ..default() }));
    screen.show(&scene, 100, false);
    assert_eq!(screen.counts(), [200, 200, 2, 0]);
    let [(_, outside), (_, inside)] = screen.first_body()[..] else { panic!("not two patches") };
    assert_eq!(outside.base_color.to_srgba().to_hex(), "#9C6B3F");
    assert!(inside.base_color.luminance() > outside.base_color.luminance());
    assert!(inside.perceptual_roughness > outside.perceptual_roughness);
}

#[test]
fn glass_is_translucent_in_every_coat() {
    for (material, mode, alpha) in [("glass", AlphaMode::Blend, 0.35), ("stone", AlphaMode::Opaque, 1.0)] {
        let mut screen = Screen::new();
        screen.show(&pieces(material, &textured_and_cut()), 1, false);
        let patches = screen.first_body().into_iter().map(|(_, paint)| (paint.alpha_mode, paint.base_color.alpha()));
        assert_eq!(patches.collect::<Vec<_>>(), [(mode, alpha); 3]);
    }
}

#[test]
fn the_sleep_overlay_covers_textures_and_vertex_colours() {
    let (mut screen, scene) = (Screen::new(), pieces("stone", &textured_and_cut()));
    for shows_sleep in [false, true, false] {
        screen.show(&scene, 1, shows_sleep);
        let (mesh, paint) = screen.first_body()[0];
        let own = [mesh.contains_attribute(Mesh::ATTRIBUTE_COLOR), paint.base_color_texture.is_some()];
        assert_eq!(own, [!shows_sleep; 2]);
    }
}

#[test]
fn only_an_open_or_hollow_surface_is_drawn_from_both_sides() {
    let mut scene = pieces("stone", &default());
    let closed = Solid::clone(&scene.bodies[0].solid);
    let mut open = closed.clone();
    open.surface.triangles.pop();
    for (solid, both) in [(Solid::from_surface(closed.surface.clone()), true), (open, true), (closed, false)] {
        (scene.bodies[0].solid, scene.bodies[0].motion) = (Arc::new(solid), kerf_scene::Motion::Static);
        let mut screen = Screen::new();
        screen.show(&scene, 1, false);
        let paint = screen.first_body()[0].1;
        assert_eq!((paint.double_sided, paint.cull_mode.is_none()), (both, both));
    }
}

#[test]
fn bodies_are_drawn_between_frames_except_for_the_held_one() {
    let row = "[[body]]\nshape.sphere.radius = 0.5\nrepeat = { count = [3, 1, 1], spacing = [4, 4, 4] }";
    let mut simulation = Simulation::new(&test_scene(row), 1, Simd::Scalar).unwrap();
    let before = simulation.frame();
    simulation.send(Command::Remove { body: before.bodies[0].id });
    simulation.send(Command::Grab { body: before.bodies[2].id, local_point: Vec3::ZERO });
    simulation.send(Command::Drag { target: Vec3::new(8.0, 5.0, 0.0) });
    simulation.step();
    let after = simulation.frame();

    let poses: Vec<Pose> = blended_poses(&before, &after, 0.25).collect();
    let fallen = after.bodies[0].pose.position.y;
    assert!(fallen < 0.0 && poses[0].position.distance(Vec3::new(4.0, fallen / 4.0, 0.0)) < 1e-6);
    assert!(poses[1] == after.bodies[1].pose && poses[1] != before.bodies[2].pose);
}
