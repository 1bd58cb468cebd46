//! The lists of bodies in frames. One that nobody looks at any more is brought up to date and used again, so a body that
//! sleeps costs nothing.

use std::sync::Arc;

use kerf_lanes::in_shares;
use kerf_rigid::{BodyId, BodyState};

use crate::frame::{BodyFrame, BodyInfo};
use crate::state::State;

/// The window holds two frames, and another may be on its way there.
const MOST_KEPT: usize = 4;

const BODIES_PER_TASK: usize = 512;

/// They are of one line of steps, and must be forgotten when the state is replaced.
#[derive(Default)]
pub struct BodyLists {
    /// Oldest first, each with the revision of the rigid world that it shows.
    kept: Vec<(u64, Arc<Vec<BodyFrame>>)>,
    /// See [`State::roster`].
    roster: u64,
}

impl BodyLists {
    pub fn next(&mut self, state: &State) -> Arc<Vec<BodyFrame>> {
        if std::mem::replace(&mut self.roster, state.roster) != state.roster {
            self.kept.clear();
        }
        let revision = state.rigid.revision();
        if let Some((_, list)) = self.kept.last().filter(|last| last.0 == revision) {
            return list.clone();
        }
        let list = match self.kept.iter().rposition(|(_, list)| Arc::strong_count(list) == 1) {
            Some(free) => {
                let (since, mut list) = self.kept.remove(free);
                in_shares(Arc::make_mut(&mut list).chunks_mut(BODIES_PER_TASK), |task| update(task, state, since));
                list
            }
            None => Arc::new(whole(state)),
        };
        self.kept.drain(..self.kept.len().saturating_sub(MOST_KEPT - 1));
        self.kept.push((revision, list.clone()));
        list
    }
}

fn whole(state: &State) -> Vec<BodyFrame> {
    let entry = |(id, body): (BodyId, BodyState)| Some(entry(id, state.infos.get(id.index())?.clone()?, body));
    let mut list = Vec::with_capacity(state.rigid.body_count());
    list.extend(state.rigid.bodies().filter_map(entry));
    list
}

fn entry(id: BodyId, info: Arc<BodyInfo>, body: BodyState) -> BodyFrame {
    let BodyState { pose, velocity, angular_velocity, bounds, asleep, set_aside, .. } = body;
    BodyFrame { id, pose, velocity, angular_velocity, bounds, asleep: asleep || info.anchored, set_aside, info }
}

fn update(entries: &mut [BodyFrame], state: &State, since: u64) {
    let (indices, mut next) = (entries[0].id.index()..entries[entries.len() - 1].id.index() + 1, 0);
    for (id, body) in state.rigid.changed_bodies(since, indices) {
        next += entries[next..].iter().take_while(|entry| entry.id.index() < id.index()).count();
        // A ragdoll's limbs have no entries.
        if let Some(entry) = entries.get_mut(next).filter(|entry| entry.id == id) {
            let BodyState { pose, velocity, angular_velocity, bounds, asleep, set_aside, .. } = body;
            (entry.pose, entry.velocity, entry.angular_velocity) = (pose, velocity, angular_velocity);
            (entry.bounds, entry.set_aside) = (bounds, set_aside);
            entry.asleep = asleep || (entry.asleep && entry.info.anchored);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use kerf_geometry::Random;
    use kerf_lanes::Simd;

    use super::*;
    use crate::{Command, Simulation};

    #[test]
    fn a_list_that_is_used_again_is_the_same_as_a_new_one() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes/workshop.toml");
        let scene = kerf_scene::load(&kerf_scene::Disk, &path, &[]).unwrap();
        let (mut simulation, mut random) = (Simulation::new(&scene, 2, Simd::best()).unwrap(), Random::new(1));
        let (mut held, start) = (Vec::new(), simulation.snapshot());
        for step in 0..600 {
            let frame = simulation.frame();
            let (body, local_point) = (frame.bodies[random.below(frame.bodies.len())].id, glam::Vec3::ZERO);
            match random.below(100) {
                0..3 => simulation.send(Command::Impulse { body, impulse: random.unit_vector(), point: None }),
                3 => simulation.send(Command::Remove { body }),
                4 => simulation.send(Command::Clamp { body, local_point }),
                5 => simulation.send(Command::Unclamp { body }),
                _ if step == 300 => simulation.restore(&start),
                _ => {}
            }
            simulation.step();
            held.retain(|_| random.below(3) > 0);
            held.push(frame);
            let show = |list: &[BodyFrame]| -> Vec<_> {
                let motion = |it: &BodyFrame| (it.pose, it.velocity, it.angular_velocity, it.bounds);
                list.iter().map(|it| (it.id, Arc::as_ptr(&it.info), motion(it), it.asleep, it.set_aside)).collect()
            };
            assert_eq!(show(&simulation.frame().bodies), show(&whole(simulation.state())), "step {step}");
        }
    }
}
