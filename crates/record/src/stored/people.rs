//! Crowds.

use glam::{Quat, Vec2, Vec3};
use kerf_crowd::{Figures, State};
use kerf_motion::Limb;
use kerf_sim::{CrowdFrame, CrowdTally, Fallen};
use serde::{Deserialize, Serialize};

use super::require;
use crate::columns::Columns;

/// A state is stored as its place here.
const STATES: [State; 8] = {
    use State::*;
    [Standing, Walking, Queueing, Fleeing, Falling, Down, GettingUp, Gone]
};

#[derive(Serialize, Deserialize)]
pub struct People {
    /// For each of the scene's crowds: how many have arrived, are stranded, and have been knocked down.
    tallies: Vec<(usize, usize, u64)>,
    fallen: Vec<Ragdoll>,
}

#[derive(Serialize, Deserialize)]
struct Ragdoll {
    person: usize,
    hips: Vec3,
    turns: Vec<Quat>,
    weight: f32,
    risen: Option<f32>,
}

impl People {
    pub fn of(CrowdFrame { crowds, figures, fallen }: &CrowdFrame, columns: &mut Columns) -> Self {
        let people = || 0..figures.positions.len();
        let state =
            |person: usize| STATES.iter().position(|&state| state == figures.states[person]).unwrap_or(0) as u32;
        columns.put_vectors(figures.positions.iter().copied());
        columns.put_floats(people().map(|person| {
            let Vec2 { x, y } = figures.velocities[person];
            [figures.headings[person], x, y, figures.distances[person], figures.sizes[person]]
        }));
        columns.put(people().map(|person| [state(person), figures.looks[person]]));
        let ragdoll = |&Fallen { person, hips, turns, weight, risen }| Ragdoll {
            person,
            hips,
            turns: turns.into(),
            weight,
            risen,
        };
        Self {
            tallies: crowds.iter().map(|crowd| (crowd.arrived, crowd.stranded, crowd.knockdowns)).collect(),
            fallen: fallen.iter().map(ragdoll).collect(),
        }
    }

    pub fn restored(self, scene: &kerf_scene::Scene, columns: &mut Columns) -> Result<CrowdFrame, String> {
        let people = scene.people.as_ref().filter(|people| people.crowds.len() == self.tallies.len());
        let people = people.ok_or("its crowds are not the scene's")?;
        let crowds = people.crowds.iter().zip(people.world.crowds()).zip(self.tallies);
        let crowds = crowds.map(|((crowd, placed), (arrived, stranded, knockdowns))| CrowdTally {
            name: crowd.name.clone(),
            people: placed.people.clone(),
            arrived,
            stranded,
            knockdowns,
        });
        let crowds: Vec<CrowdTally> = crowds.collect();
        let (count, mut figures) = (crowds.last().map_or(0, |last| last.people.end), Figures::default());
        figures.positions = columns.take_vectors(Some(count))?;
        let numbers = columns.take_floats::<5>(Some(count))?;
        require(
            numbers.as_flattened().iter().all(|number| number.is_finite())
                && figures.positions.iter().all(|at| at.is_finite()),
            "a person",
        )?;
        (figures.headings, figures.velocities, figures.distances, figures.sizes) = numbers
            .into_iter()
            .map(|[heading, x, z, distance, size]| (heading, Vec2::new(x, z), distance, size))
            .collect();
        (figures.states, figures.looks) = columns
            .take(Some(count))?
            .into_iter()
            .map(|[state, looks]| (STATES[state as usize % STATES.len()], looks))
            .collect();
        let fallen = self.fallen.into_iter().map(|Ragdoll { person, hips, turns, weight, risen }| {
            let turns: [Quat; Limb::COUNT] = turns.try_into().ok().filter(|_| person < count)?;
            Some(Fallen { person, hips, turns, weight, risen })
        });
        let fallen: Vec<Fallen> = fallen.collect::<Option<_>>().ok_or("a ragdoll makes no sense")?;
        require(fallen.is_sorted_by(|a, b| a.person < b.person), "a ragdoll")?;
        Ok(CrowdFrame { crowds, figures, fallen })
    }
}
