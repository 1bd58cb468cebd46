//! The system's default output.

use std::sync::mpsc::{self, SyncSender};

use kerf_geometry::Pose;

use crate::Cue;

/// Orders that may wait for the device. More are dropped, so that one which has stalled holds nothing up.
const BACKLOG: usize = 1024;

#[cfg_attr(all(target_os = "linux", not(feature = "alsa")), expect(dead_code, reason = "only a device reads it"))]
enum Order {
    Play(Cue),
    Listen(Pose, f32),
}

/// A way to play cues from any thread, with no waiting.
#[derive(Clone)]
pub struct Speaker(SyncSender<Order>);

impl Speaker {
    /// Opens the default device for as long as any clone lasts, or says why there is no sound.
    pub fn open() -> Result<Self, String> {
        let (orders, inbox) = mpsc::sync_channel(BACKLOG);
        device::start(inbox).map(|()| Self(orders))
    }

    /// Starts a sound, or keeps one going.
    pub fn play(&self, cue: Cue) {
        let _ = self.0.try_send(Order::Play(cue));
    }

    /// Moves the listener, who looks along −Z, and sets the volume, from 0 to 1.
    pub fn listen(&self, head: Pose, volume: f32) {
        let _ = self.0.try_send(Order::Listen(head, volume));
    }
}

#[cfg(all(target_os = "linux", not(feature = "alsa")))]
mod device {
    pub fn start(_: std::sync::mpsc::Receiver<super::Order>) -> Result<(), String> {
        Err("This build has no sound. On Linux, build with `--features sound`, which needs ALSA's headers.".into())
    }
}

#[cfg(any(feature = "alsa", not(target_os = "linux")))]
mod device;
