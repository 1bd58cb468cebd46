//! Places sounds round a listener, and adds them up.

use glam::Vec3;
use kerf_geometry::{Pose, Random};

use crate::cues::Cue;
use crate::voices::{Knock, Rasp};

/// Past this many, a new knock takes the place of the quietest.
const MOST_KNOCKS: usize = 32;

/// In seconds: a held sound ends if it is not cued again, as when the simulation pauses.
const HOLD: f32 = 0.1;

/// In metres: nearer than this, a sound gets no louder.
const NEAREST: f32 = 0.4;

/// How far to one side a sound can be, from 0 to 1, since a head does not shut out the far ear.
const WIDEST: f32 = 0.85;

/// What is straight behind the head has this share of its level.
const BEHIND: f32 = 0.7;

/// Turns cues into samples.
pub struct Mixer {
    /// The listener, who looks along −Z.
    pub head: Pose,
    /// From 0 for silence to 1.
    pub volume: f32,
    rate: f32,
    knocks: Vec<Placed<Knock>>,
    /// By their number, each with the seconds that it has left.
    rasps: Vec<(Placed<Rasp>, f32)>,
    random: Random,
}

struct Placed<V> {
    voice: V,
    position: Vec3,
    /// Of each ear, at the end of the last block.
    gains: Option<[f32; 2]>,
}

impl<V> Placed<V> {
    /// The gains slide over the block, or a turn of the head would click.
    fn add_to(&mut self, block: &mut [[f32; 2]], head: &Pose, mut next: impl FnMut(&mut V) -> f32) {
        let end = gains_at(head.inverse_transform_point(self.position));
        let (start, length) = (self.gains.replace(end).unwrap_or(end), block.len() as f32);
        for (index, ears) in block.iter_mut().enumerate() {
            let (sample, share) = (next(&mut self.voice), index as f32 / length);
            (0..2).for_each(|ear| ears[ear] += sample * (start[ear] + (end[ear] - start[ear]) * share));
        }
    }
}

/// The level falls with distance, and the power is shared between the ears.
fn gains_at(place: Vec3) -> [f32; 2] {
    let direction = place.normalize_or_zero();
    let level = (1.0 - (1.0 - BEHIND) * direction.z.max(0.0)) / place.length().max(NEAREST);
    [-1.0, 1.0].map(|ear: f32| level * (0.5 + 0.5 * ear * WIDEST * direction.x).sqrt())
}

impl Mixer {
    /// For this many samples a second.
    pub fn new(rate: u32) -> Self {
        let (knocks, rasps) = (Vec::with_capacity(MOST_KNOCKS), Vec::new());
        Self { head: Pose::IDENTITY, volume: 1.0, rate: rate as f32, knocks, rasps, random: Random::new(0) }
    }

    /// Starts a sound, or keeps one going.
    pub fn play(&mut self, cue: Cue) {
        match cue {
            Cue::Once(sound, position) => {
                let Some(voice) = Knock::new(sound, self.rate, &mut self.random) else { return };
                if self.knocks.len() == MOST_KNOCKS {
                    let heard = |knock: &mut Placed<Knock>| {
                        (knock.voice.prune() / knock.position.distance(self.head.position).max(NEAREST)).to_bits()
                    };
                    let quietest = self.knocks.iter_mut().map(heard).zip(0..).min().map_or(0, |(_, index)| index);
                    self.knocks.swap_remove(quietest);
                }
                self.knocks.push(Placed { voice, position, gains: None });
            }
            Cue::Held(number, sound, position) => {
                let idle = || (Placed { voice: Rasp::new(self.rate), position, gains: None }, 0.0);
                self.rasps.extend(std::iter::repeat_with(idle).take((number + 1).saturating_sub(self.rasps.len())));
                let (rasp, left) = &mut self.rasps[number];
                (rasp.position, *left) = (position, HOLD);
                rasp.voice.follow(Some(sound));
            }
        }
    }

    /// Writes the next samples, left and right, all within ±1.
    pub fn fill(&mut self, block: &mut [[f32; 2]]) {
        block.fill([0.0; 2]);
        let Self { head, random, .. } = self;
        self.knocks.retain_mut(|knock| {
            knock.add_to(block, head, |voice| voice.next(random));
            knock.voice.prune() > 0.0
        });
        for (rasp, left) in self.rasps.iter_mut().filter(|(rasp, _)| !rasp.voice.is_silent()) {
            rasp.add_to(block, head, |voice| voice.next(random));
            *left -= block.len() as f32 / self.rate;
            if *left <= 0.0 {
                rasp.voice.follow(None);
            }
        }
        for sample in block.as_flattened_mut() {
            *sample = if sample.is_nan() { 0.0 } else { self.volume * sample.tanh() };
        }
    }
}
