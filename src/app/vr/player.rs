//! Where the player's room lies in the scene.
//!
//! Poses from the runtime are in the room, whose origin is on the real floor in the middle of the play area.

use std::f32::consts::PI;

use bevy::prelude::*;
use kerf_geometry::Pose;
use kerf_scene::Stand;

use super::controls::Poses;

pub const SNAP_TURN: f32 = PI / 6.0;

/// In metres. The bench can come down far enough for someone who is sitting.
const MOST_BENCH_RAISE: f32 = 0.6;

/// From a blade that hangs like a pistol grip's below an upright controller, to one that tilts up.
const GRIP_ANGLES_DEG: (f32, f32) = (-80.0, 40.0);

#[derive(Resource, Clone, Debug, Default)]
pub struct Player {
    /// The scene's own place for the player.
    home: Pose,
    /// The room's origin, on the scene's floor.
    floor: Pose,
    bench_raise: f32,
    grip_angle_deg: f32,
    /// Counts the room's moves. A hand must not sweep a cut across one.
    jumps: u32,
}

impl Player {
    /// Puts the middle of the room on a scene's stand. The player's own adjustments stay.
    pub fn enter(&mut self, stand: &Stand) {
        self.home = Pose::new(stand.position, Quat::from_rotation_y(stand.facing));
        self.move_to(self.home);
    }

    /// Takes poses in the room to the scene.
    pub fn room(&self) -> Pose {
        Pose::new(self.floor.position - Vec3::Y * self.bench_raise, self.floor.rotation)
    }

    pub fn floor_height(&self) -> f32 {
        self.floor.position.y
    }

    pub fn jumps(&self) -> u32 {
        self.jumps
    }

    /// Puts the player on the stand and facing its way, wherever they are in the room.
    pub fn recentre(&mut self, head: Pose) {
        self.place(head, self.home.position, self.home.rotation * heading(head.rotation).inverse());
    }

    pub fn teleport(&mut self, head: Pose, feet: Vec3) {
        self.place(head, feet, self.floor.rotation);
    }

    /// Turns to the left about the head, which stays where it is.
    pub fn turn(&mut self, head: Pose, angle: f32) {
        let feet = self.floor.transform_point(head.position.with_y(0.0));
        self.place(head, feet, (Quat::from_rotation_y(angle) * self.floor.rotation).normalize());
    }

    /// How much higher than built everything seems, in metres.
    pub fn bench_raise(&self) -> f32 {
        self.bench_raise
    }

    pub fn raise_bench(&mut self, metres: f32) {
        self.bench_raise = (self.bench_raise + metres).clamp(-MOST_BENCH_RAISE, MOST_BENCH_RAISE);
        self.jumps += 1;
    }

    /// How far a tool's tip is tilted up from the way that the controller points.
    pub fn grip_angle_deg(&self) -> f32 {
        self.grip_angle_deg
    }

    pub fn tilt_grip(&mut self, degrees: f32) {
        self.grip_angle_deg = (self.grip_angle_deg + degrees).clamp(GRIP_ANGLES_DEG.0, GRIP_ANGLES_DEG.1);
        self.jumps += 1;
    }

    /// The pose of a tool in the hand, in the scene: its grip in the fist, and its tip the way that the hand points.
    pub fn tool_pose(&self, hand: Poses) -> Pose {
        let tilt = Quat::from_rotation_x(self.grip_angle_deg.to_radians());
        self.room() * Pose::new(hand.grip.position, hand.aim.rotation * tilt)
    }

    fn place(&mut self, head: Pose, feet: Vec3, rotation: Quat) {
        self.move_to(Pose::new(feet - rotation * head.position.with_y(0.0), rotation));
    }

    fn move_to(&mut self, floor: Pose) {
        self.floor = floor;
        self.jumps += 1;
    }
}

/// The part of a head's rotation that is about the vertical. It goes by the ears, so looking straight down is fine.
pub fn heading(rotation: Quat) -> Quat {
    let right = rotation * Vec3::X;
    Quat::from_rotation_y((-right.z).atan2(right.x))
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAND: Stand = Stand { position: Vec3::new(5.0, 1.0, 2.0), facing: PI / 2.0 };

    /// Off the middle of the room, turned, and looking down.
    fn player_and_head() -> (Player, Pose) {
        let mut player = Player::default();
        player.enter(&STAND);
        (player, Pose::new(Vec3::new(0.7, 1.6, -0.4), Quat::from_rotation_y(2.0) * Quat::from_rotation_x(-1.2)))
    }

    fn assert_near(found: Vec3, expected: [f32; 3]) {
        assert!(found.distance(expected.into()) < 1e-5, "{found} is not {expected:?}");
    }

    #[test]
    fn the_room_starts_on_the_stand_and_recentring_brings_the_head_there() {
        let (mut player, head) = player_and_head();
        assert_near(player.room().transform_point(Vec3::NEG_Z), [4.0, 1.0, 2.0]);
        player.recentre(head);
        let head = player.room() * head;
        assert_near(head.position, [5.0, 2.6, 2.0]);
        assert_near(heading(head.rotation) * Vec3::NEG_Z, [-1.0, 0.0, 0.0]);
    }

    #[test]
    fn a_turn_leaves_the_head_in_place_and_a_teleport_puts_it_over_the_target() {
        let (mut player, head) = player_and_head();
        let (before, jumps) = (player.room() * head, player.jumps());
        player.turn(head, SNAP_TURN);
        let after = player.room() * head;
        assert_near(after.position, before.position.into());
        assert_near((after.rotation * before.rotation.inverse()).to_scaled_axis(), [0.0, SNAP_TURN, 0.0]);

        player.teleport(head, Vec3::new(-3.0, 0.5, 8.0));
        assert_near((player.room() * head).position, [-3.0, 2.1, 8.0]);
        assert_eq!(player.jumps(), jumps + 2);
    }

    #[test]
    fn raising_the_bench_sinks_the_player_within_limits_and_outlasts_a_teleport() {
        let (mut player, head) = player_and_head();
        player.raise_bench(0.1);
        player.teleport(head, Vec3::ZERO);
        assert_near((player.room() * head).position, [0.0, 1.5, 0.0]);
        player.raise_bench(-9.0);
        assert_eq!(player.bench_raise(), -MOST_BENCH_RAISE);
    }

    #[test]
    fn the_grip_angle_tilts_a_tool_about_the_fist() {
        let mut player = Player::default();
        player.tilt_grip(-30.0);
        let grip = Pose::new(Vec3::Y, Quat::from_rotation_x(1.0));
        let tool = player.tool_pose(Poses { grip, aim: Pose::from_position(Vec3::new(0.0, 1.0, -0.1)) });
        assert_near(tool.transform_point(Vec3::NEG_Z), [0.0, 0.5, -0.75f32.sqrt()]);
    }
}
