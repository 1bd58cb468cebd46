//! Monado with its remote driver, whose headset and Index controllers are moved by packets on a TCP port.

use std::io::{Read, Write};
use std::net::TcpStream;

use glam::{Quat, Vec3};

use crate::picture::Picture;
use crate::system::{Process, System, poll};

/// The compositor's window, in the screen's corner, with the eyes side by side.
pub const WINDOW: (usize, usize) = (960, 540);

const SERVICE: &str = "P_OVERRIDE_ACTIVE_CONFIG=remote XRT_NO_STDIN=1 XRT_COMPOSITOR_FORCE_XCB=1 \
                       XRT_COMPOSITOR_SCALE_PERCENTAGE=50 XRT_COMPOSITOR_DEFAULT_FRAMERATE=10 monado-service";

/// Version 3 of the packet, and the offsets in it.
const HEADER: &[u8] = b"mndrmt3\0";
const PACKET_SIZE: usize = 376;
const HEAD: usize = 104;

/// Where each controller's part starts.
#[derive(Clone, Copy)]
pub enum Hand {
    Left = 136,
    Right = 256,
}

/// Offsets in a controller's part.
#[derive(Clone, Copy)]
pub enum Axis {
    Trigger = 72,
    Squeeze = 76,
    StickX = 84,
    StickY = 88,
}

#[derive(Clone, Copy)]
pub enum Switch {
    Tracked = 105,
    B = 110,
}

pub struct Monado {
    _service: Process,
    link: TcpStream,
    packet: [u8; PACKET_SIZE],
}

impl Monado {
    pub fn start(system: &System) -> Self {
        let mut service = system.spawn("monado", SERVICE);
        let mut link = poll("Monado listens", || {
            service.assert_running();
            system.folder.join("monado_comp_ipc").exists().then(|| TcpStream::connect("127.0.0.1:4242").ok())?
        });
        // It sends the state to reset to, and then the present one.
        let mut packet = [0; PACKET_SIZE];
        (0..2).for_each(|_| link.read_exact(&mut packet).unwrap());
        packet[..HEADER.len()].copy_from_slice(HEADER);
        link.set_nodelay(true).unwrap();
        Self { _service: service, link, packet }
    }

    pub fn place_head(&mut self, position: Vec3, rotation: Quat) {
        self.place_at(HEAD, position, rotation);
    }

    pub fn place(&mut self, hand: Hand, position: Vec3, rotation: Quat) {
        self.place_at(hand as usize, position, rotation);
    }

    pub fn set(&mut self, hand: Hand, axis: Axis, value: f32) {
        self.send(hand as usize + axis as usize, &value.to_le_bytes());
    }

    pub fn switch(&mut self, hand: Hand, switch: Switch, is_on: bool) {
        self.send(hand as usize + switch as usize, &[is_on.into()]);
    }

    fn place_at(&mut self, offset: usize, position: Vec3, rotation: Quat) {
        let numbers = rotation.to_array().into_iter().chain(position.to_array());
        self.send(offset, &numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>());
    }

    fn send(&mut self, offset: usize, bytes: &[u8]) {
        self.packet[offset..][..bytes.len()].copy_from_slice(bytes);
        self.link.write_all(&self.packet).unwrap();
    }
}

/// What the left and the right eye see.
pub fn eyes(screen: &Picture) -> [Picture; 2] {
    let size = (WINDOW.0 / 2, WINDOW.1);
    [0, size.0].map(|left| {
        let rows = screen.pixels.chunks(screen.size.0).take(size.1);
        Picture { size, pixels: rows.flat_map(|row| &row[left..][..size.0]).copied().collect() }
    })
}
