//! What a frame has of the people.

use std::ops::Range;
use std::sync::Arc;

use glam::{Quat, Vec3};
use kerf_crowd::Figures;
use kerf_motion::Limb;

use super::falls::Fall;
use super::{Crowds, Record};

/// Everyone, after a step.
#[derive(Clone, Debug)]
pub struct CrowdFrame {
    /// In the order of the scene.
    pub crowds: Vec<CrowdTally>,
    /// People keep their places in it for good.
    pub figures: Figures,
    /// In ascending order of person.
    pub fallen: Vec<Fallen>,
}

/// How one crowd has got on.
#[derive(Clone, Debug)]
pub struct CrowdTally {
    /// Unique among the crowds.
    pub name: Arc<str>,
    /// Its places in [`CrowdFrame::figures`].
    pub people: Range<usize>,
    /// How many have reached its goal.
    pub arrived: usize,
    /// How many have no way to where they are going.
    pub stranded: usize,
    /// How many times one of them has been knocked down.
    pub knockdowns: u64,
}

/// Someone who is a ragdoll, or is getting up.
#[derive(Clone, Debug)]
pub struct Fallen {
    /// Their place in [`CrowdFrame::figures`].
    pub person: usize,
    /// The point between the ragdoll's hips, in the world.
    pub hips: Vec3,
    /// Each limb's turn in the world, from standing with the arms down and facing +Z.
    pub turns: [Quat; Limb::COUNT],
    /// How much of the drawn pose is the ragdoll's, from 0 to 1.
    pub weight: f32,
    /// How far they have got up, from 0 to 1, once they have begun.
    pub risen: Option<f32>,
}

impl CrowdFrame {
    /// Of someone's feet, or of their hips while they are down.
    pub fn position(&self, person: usize) -> Vec3 {
        match self.fallen.binary_search_by_key(&person, |fallen| fallen.person) {
            Ok(index) if self.figures.states[person] == kerf_crowd::State::Down => self.fallen[index].hips,
            _ => self.figures.positions[person],
        }
    }
}

impl Crowds {
    pub fn frame(&self) -> CrowdFrame {
        let tally = |(record, crowd): (&Record, &kerf_crowd::Crowd)| CrowdTally {
            name: record.name.clone(),
            people: crowd.people.clone(),
            arrived: crowd.arrival_times.len(),
            stranded: crowd.stranded,
            knockdowns: record.knockdowns,
        };
        CrowdFrame {
            crowds: self.records.iter().zip(self.world.crowds()).map(tally).collect(),
            figures: self.world.figures(),
            fallen: self.falls.iter().map(Fall::frame).collect(),
        }
    }
}
