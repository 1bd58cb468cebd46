//! The synthesis of one sound. Levels are those at a metre, with 1 as full scale.

use std::f32::consts::TAU;

use kerf_geometry::Random;

use crate::cues::{Sound, Timbre};

/// The bending modes of a free bar, over the lowest, and how strongly a blow rings each.
const MODES: [(f32, f32); 4] = [(1.0, 1.0), (2.756, 0.6), (5.404, 0.35), (8.933, 0.2)];

/// In Hz: what the lowest mode is kept within, so that a boulder and a chip can both be heard.
const PITCHES: [f32; 2] = [55.0, 6000.0];

/// In seconds: the longest that a mode takes to fall to 1/e.
const LONGEST_RING: f32 = 0.5;

/// A sound that is quieter than this is over.
const SILENCE: f32 = 1e-4;

/// In seconds: over which a break's pieces are heard, and the most of them that are.
const SCATTER: f32 = 0.18;
const HEARD_PIECES: usize = 7;

/// Between the teeth of a saw, in metres.
const TOOTH_PITCH: f32 = 0.004;

/// In Hz: a motor that runs free and under load, and a blade that binds.
const MOTOR: [f32; 2] = [150.0, 112.0];
const SQUEAL: f32 = 1900.0;

/// In seconds: how quickly a saw's sound follows its cues.
const GLIDE: f32 = 0.015;

/// A damped oscillator.
#[derive(Clone, Copy)]
struct Mode {
    turn: [f32; 2],
    state: [f32; 2],
}

impl Mode {
    fn new(frequency: f32, seconds: f32, rate: f32) -> Self {
        let ((sine, cosine), decay) = ((TAU * frequency / rate).sin_cos(), (-1.0 / (seconds * rate)).exp());
        Self { turn: [decay * cosine, decay * sine], state: [0.0; 2] }
    }

    fn next(&mut self, push: f32) -> f32 {
        let ([x, y], [cosine, sine]) = (self.state, self.turn);
        self.state = [x * cosine - y * sine + push, x * sine + y * cosine];
        self.state[1]
    }
}

/// Modes that are struck once, and a burst of noise.
pub struct Knock {
    /// Each with the sample that it starts at.
    modes: Vec<(u32, Mode)>,
    noise: f32,
    noise_decay: f32,
    /// From 0 to 1: how much of the noise's top is let through.
    brightness: f32,
    filtered: f32,
    age: u32,
}

impl Knock {
    /// `None` for a sound that is no knock.
    pub fn new(sound: Sound, rate: f32, random: &mut Random) -> Option<Self> {
        let (timbre, size, level, pieces, burst) = match sound {
            Sound::Impact { timbre, size, speed } => (timbre, size, 0.5 * size.powf(0.75) * speed.powf(0.8), 0, 0.004),
            Sound::Break { timbre, size, pieces } => (
                timbre,
                size,
                0.45 * (size * pieces as f32).sqrt(),
                pieces.min(HEARD_PIECES),
                0.003 * (pieces as f32).sqrt().min(12.0),
            ),
            Sound::Saw { .. } => return None,
        };
        let mut modes = Vec::new();
        for piece in 0..pieces.max(1) {
            let (start, spread) = if piece == 0 { (0.0, 0.04) } else { (random.range(0.0, SCATTER), 0.5) };
            let (size, level) = (size * (1.0 + random.range(-spread, spread)), level / (1.0 + piece as f32));
            modes.extend(struck(timbre, size, 0.4 * level, rate).map(|mode| ((start * rate) as u32, mode)));
        }
        let brightness = (3.0 * TAU * lowest(timbre, size) / rate).min(1.0);
        let noise_decay = (-1.0 / (burst * rate)).exp();
        Some(Self { modes, noise: 0.4 * level / brightness.sqrt(), noise_decay, brightness, filtered: 0.0, age: 0 })
    }

    pub fn next(&mut self, random: &mut Random) -> f32 {
        (self.age, self.noise) = (self.age + 1, if self.noise > SILENCE { self.noise * self.noise_decay } else { 0.0 });
        self.filtered += self.brightness * (self.noise * random.range(-1.0, 1.0) - self.filtered);
        let begun = self.modes.iter_mut().filter(|(start, _)| *start < self.age);
        self.filtered + begun.map(|(_, mode)| mode.next(0.0)).sum::<f32>()
    }

    /// Drops the modes that have died away, and gives the level that is left.
    pub fn prune(&mut self) -> f32 {
        let level = |mode: &Mode| mode.state[0].abs() + mode.state[1].abs();
        self.modes.retain(|(_, mode)| level(mode) > SILENCE);
        self.filtered *= f32::from(self.noise > 0.0);
        self.noise + self.modes.iter().map(|(_, mode)| level(mode)).sum::<f32>()
    }
}

fn lowest(timbre: Timbre, size: f32) -> f32 {
    (timbre.pitch / size).clamp(PITCHES[0], PITCHES[1])
}

fn struck(timbre: Timbre, size: f32, level: f32, rate: f32) -> impl Iterator<Item = Mode> {
    let modes = MODES.into_iter().map(move |(ratio, share)| (ratio * lowest(timbre, size), share));
    modes.filter(move |&(frequency, _)| frequency < 0.45 * rate).map(move |(frequency, share)| Mode {
        state: [level * share, 0.0],
        ..Mode::new(frequency, (timbre.cycles / frequency).min(LONGEST_RING), rate)
    })
}

/// Noise that each tooth lets into the resonances of the blade and the work, with a motor and a squeal.
pub struct Rasp {
    /// The speed, the load, the binding and the motor's level: as cued, and as heard.
    wanted: [f32; 4],
    now: [f32; 4],
    /// Of the tooth, the motor and the squeal, in turns.
    phases: [f32; 3],
    resonances: [Mode; 3],
    rate: f32,
}

impl Rasp {
    pub fn new(rate: f32) -> Self {
        let resonances = [520.0, 1450.0, 3300.0].map(|frequency: f32| Mode::new(frequency, 1.2 / frequency, rate));
        Self { wanted: [0.0; 4], now: [0.0; 4], phases: [0.0; 3], resonances, rate }
    }

    /// Anything but a saw is silence.
    pub fn follow(&mut self, sound: Option<Sound>) {
        self.wanted = match sound {
            Some(Sound::Saw { speed, load, binding, is_powered }) => [speed, load, binding, is_powered.into()],
            _ => [0.0; 4],
        };
    }

    pub fn is_silent(&self) -> bool {
        self.wanted == [0.0; 4] && self.now.iter().all(|&value| value < SILENCE)
    }

    pub fn next(&mut self, random: &mut Random) -> f32 {
        for (now, wanted) in self.now.iter_mut().zip(self.wanted) {
            *now += (wanted + 0.01 * SILENCE - *now) / (GLIDE * self.rate);
        }
        let [speed, load, binding, motor] = self.now;
        let engine = MOTOR[0] + (MOTOR[1] - MOTOR[0]) * load;
        let teeth = (speed / TOOTH_PITCH).min(6.0 * MOTOR[0]);
        for (phase, frequency) in self.phases.iter_mut().zip([teeth, engine, SQUEAL]) {
            *phase = (*phase + frequency / self.rate).fract();
        }
        let ([tooth, turn, squeal], effort) = (self.phases, speed.min(1.5).sqrt());
        let bite =
            effort * load.sqrt() * (1.0 - tooth).powi(3) * random.range(-1.0, 1.0) * (48_000.0 / self.rate).sqrt();
        let rasp: f32 = self.resonances.iter_mut().map(|mode| mode.next(0.03 * bite)).sum();
        let hum: f32 = (1..=6u8).map(f32::from).map(|harmonic| (TAU * harmonic * turn).sin() / harmonic).sum();
        rasp + 0.04 * motor * hum + 0.08 * binding * effort * (TAU * squeal).sin()
    }
}
