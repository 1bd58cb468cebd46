//! A crowd, as the library and the report give it.

use kerf_crowd::State;
use serde::Serialize;

/// A crowd at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Crowd {
    /// Unique among the crowds.
    pub name: String,
    /// How many people it started with.
    pub count: usize,
    /// In simulated seconds, in order: one for each who has reached its goal.
    pub arrival_times: Vec<f64>,
    /// How many have no way to where they are going.
    pub stranded: usize,
    /// How many times one of them has been knocked down.
    pub knockdowns: u64,
    /// Where each one's feet are, or the hips of one who is down. `None` for those who have left.
    pub positions: Vec<Option<[f32; 3]>>,
}

impl Crowd {
    pub(crate) fn all(simulation: &kerf_sim::Simulation) -> Vec<Self> {
        let frame = simulation.frame();
        let Some(people) = &frame.crowd else { return Vec::new() };
        let position =
            |person: usize| (people.figures.states[person] != State::Gone).then(|| people.position(person).into());
        let crowds = people.crowds.iter().enumerate().map(|(index, crowd)| Self {
            name: crowd.name.to_string(),
            count: crowd.people.len(),
            arrival_times: simulation.arrival_times(index).to_vec(),
            stranded: crowd.stranded,
            knockdowns: crowd.knockdowns,
            positions: crowd.people.clone().map(position).collect(),
        });
        crowds.collect()
    }
}
