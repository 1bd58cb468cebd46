//! What a hand feels of its tool.
//!
//! A controller plays one vibration at a time, and a new one replaces it. So the teeth are renewed in every frame, and
//! wait for a single event to play out.

use kerf_sim::BladeFeel;

/// Metres between the teeth as they are felt. Real ones pass faster than a controller can follow.
const TOOTH_PITCH: f32 = 0.004;

/// What a controller's actuator can play, in Hz.
const FREQUENCIES: (f32, f32) = (25.0, 300.0);

/// The force on the blade, in N, and the stroke, in m/s, at which the teeth are strongest.
const FULL_PRESSURE: f32 = 40.0;
const FULL_STROKE: f32 = 0.8;

/// Less binding than this is part of any stroke.
const LEAST_BINDING: f32 = 0.25;

/// A lasting vibration covers a few frames, so that a late one leaves no gap.
const LASTING: f32 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    pub cause: &'static str,
    /// From 0 to 1.
    pub amplitude: f32,
    /// In Hz.
    pub frequency: f32,
    pub seconds: f32,
}

const CONTACT: Pulse = Pulse { cause: "contact", amplitude: 0.55, frequency: 200.0, seconds: 0.012 };
const BLOW: Pulse = Pulse { cause: "blow", amplitude: 1.0, frequency: 120.0, seconds: 0.05 };
const RELEASE: Pulse = Pulse { cause: "release", amplitude: 0.9, frequency: 60.0, seconds: 0.12 };

#[derive(Default)]
pub struct Haptics {
    before: BladeFeel,
    /// Seconds that an event has still to play.
    busy: f32,
}

impl Haptics {
    /// What to play for all that has happened in the `elapsed` seconds since the last call.
    pub fn feel(&mut self, blade: &BladeFeel, elapsed: f32) -> Option<Pulse> {
        let before = std::mem::replace(&mut self.before, *blade);
        self.busy = (self.busy - elapsed).max(0.0);
        let event = if blade.partings > before.partings {
            RELEASE
        } else if blade.blows > before.blows {
            BLOW
        } else if self.busy > 0.0 {
            return None;
        } else if blade.touches > before.touches {
            CONTACT
        } else {
            return lasting(blade, (blade.travel - before.travel) as f32, elapsed);
        };
        self.busy = event.seconds;
        Some(event)
    }
}

fn lasting(blade: &BladeFeel, travel: f32, elapsed: f32) -> Option<Pulse> {
    if !blade.is_touching && !blade.is_guided {
        None
    } else if blade.binding > LEAST_BINDING {
        Some(Pulse { cause: "binding", amplitude: blade.binding.min(1.0), frequency: FREQUENCIES.1, seconds: LASTING })
    } else if travel > 0.0 {
        // A stroke can be over by the time that a slow frame sees it.
        let speed = if blade.stroke_speed > 0.0 { blade.stroke_speed } else { travel / elapsed.max(LASTING) };
        let effort = (blade.pressure / FULL_PRESSURE).min(1.0).midpoint((speed / FULL_STROKE).min(1.0));
        let frequency = (speed / TOOTH_PITCH).clamp(FREQUENCIES.0, FREQUENCIES.1);
        Some(Pulse { cause: "teeth", amplitude: 0.15 + 0.55 * effort, frequency, seconds: LASTING })
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: f32 = 1.0 / 90.0;

    fn stroke(speed: f32, pressure: f32) -> BladeFeel {
        let travel = f64::from(speed * FRAME);
        BladeFeel { is_touching: true, is_guided: true, stroke_speed: speed, pressure, travel, ..Default::default() }
    }

    fn first_pulse(blade: BladeFeel) -> Option<Pulse> {
        Haptics::default().feel(&blade, FRAME)
    }

    #[test]
    fn the_teeth_keep_time_with_the_stroke_and_grow_with_the_pressure() {
        let [slow, fast, hard] = [(0.2, 5.0), (0.6, 5.0), (0.6, 30.0)]
            .map(|(speed, pressure)| first_pulse(stroke(speed, pressure)).unwrap());
        assert!((fast.frequency / slow.frequency - 3.0).abs() < 1e-4);
        assert!(slow.amplitude < fast.amplitude && fast.amplitude < hard.amplitude);
        assert_eq!(first_pulse(BladeFeel { binding: 0.8, ..stroke(0.2, 5.0) }).unwrap().cause, "binding");
    }

    #[test]
    fn nothing_is_felt_in_the_air_or_at_rest_in_the_slot_or_after_a_reset() {
        assert_eq!(first_pulse(BladeFeel { stroke_speed: 1.0, ..Default::default() }), None);
        assert_eq!(first_pulse(stroke(0.0, 10.0)), None);
        let mut haptics = Haptics::default();
        haptics.feel(&BladeFeel { touches: 3, partings: 1, ..stroke(0.5, 10.0) }, FRAME);
        assert_eq!(haptics.feel(&BladeFeel::default(), 1.0), None);
    }

    #[test]
    fn each_event_is_felt_once_and_the_teeth_wait_for_it() {
        let (mut haptics, mut blade) = (Haptics::default(), stroke(0.5, 10.0));
        let mut cause_after = |change: fn(&mut BladeFeel), elapsed| {
            change(&mut blade);
            blade.travel += 0.01;
            haptics.feel(&blade, elapsed).map(|pulse| pulse.cause)
        };
        assert_eq!(cause_after(|blade| blade.touches += 1, FRAME), Some("contact"));
        assert_eq!(cause_after(|_| {}, 2.0 * FRAME), Some("teeth"));
        assert_eq!(cause_after(|blade| blade.partings += 1, FRAME), Some("release"));
        assert_eq!(cause_after(|_| {}, FRAME), None);
        assert_eq!(cause_after(|blade| blade.blows += 1, FRAME), Some("blow"));
        assert_eq!(cause_after(|_| {}, 0.2), Some("teeth"));
    }
}
