//! The states that the passes change, in the order of their zones.
//!
//! In the order of their bodies, each thread's states would lie among another's. A processor fetches the neighbours of
//! the lines that it uses, so the threads would take them from each other in every stage.

use super::ordering::sorted_by_zone;
use super::state::State;

#[derive(Default)]
pub struct Seating {
    /// Those that are awake, in order of seat.
    pub bodies: Vec<u32>,
    /// By body.
    pub seats: Vec<u32>,
    /// By seat.
    pub states: Vec<State>,
}

/// The seat of a body that is not awake. Those of [`Seating::bodies`] follow it.
pub const STILL: usize = 0;

impl Seating {
    pub fn arrange(&mut self, awake: &[u32], zones: &[u8]) {
        self.seats.resize(zones.len(), STILL as u32);
        self.bodies.iter().for_each(|&body| self.seats[body as usize] = STILL as u32);
        self.bodies = sorted_by_zone(awake.to_vec(), |&body| zones[body as usize].into());
        self.bodies.iter().zip(STILL as u32 + 1..).for_each(|(&body, seat)| self.seats[body as usize] = seat);
        self.states.resize(awake.len() + 1, State::default());
    }

    pub fn state_of(&self, body: u32) -> &State {
        &self.states[self.seats[body as usize] as usize]
    }
}
