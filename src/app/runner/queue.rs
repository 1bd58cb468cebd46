//! Commands on their way to the simulation.
//!
//! A slow frame delivers a whole gesture at once: press, movement and release. Applied in one step it would do
//! nothing, so its commands are played out over the time that the frame took.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use kerf_sim::{Command, HandAction};

/// Commands in order, each with the earliest time to apply it.
#[derive(Default)]
pub struct Queue(VecDeque<(Instant, Command)>);

impl Queue {
    /// Adds commands, the first due `now` and the rest spread `over` what follows. The time is shared among
    /// those that need it: pulls, to take effect, and new bodies, to get out of the next one's way.
    pub fn add(&mut self, commands: Vec<Command>, now: Instant, over: Duration) {
        let takes_time = |command: &Command| is_pull(command) || matches!(command, Command::Spawn(_));
        let gap = over / commands.iter().filter(|command| takes_time(command)).count().max(1) as u32;
        let mut due = now;
        for command in commands {
            let next = if takes_time(&command) { due + gap } else { due };
            self.0.push_back((std::mem::replace(&mut due, next), command));
        }
    }

    /// The commands for a step that starts `now`. The hand pulls for at least one step before it lets go.
    pub fn take_due(&mut self, now: Instant) -> Vec<Command> {
        let mut taken = Vec::new();
        let mut pulled = false;
        while let Some((_, command)) = self.0.pop_front_if(|(due, command)| {
            *due <= now && !(pulled && matches!(command, Command::Release | Command::Hand(_, HandAction::PutBack)))
        }) {
            pulled |= is_pull(&command);
            taken.push(command);
        }
        taken
    }

    /// Every command, due or not.
    pub fn take_all(&mut self) -> Vec<Command> {
        self.0.drain(..).map(|(_, command)| command).collect()
    }
}

fn is_pull(command: &Command) -> bool {
    matches!(command, Command::Drag { .. } | Command::Hand(_, HandAction::Move(_)))
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn gesture() -> Vec<Command> {
        let drag = |x| Command::Drag { target: Vec3::X * x };
        vec![drag(1.0), drag(2.0), drag(3.0), Command::Release]
    }

    #[test]
    fn a_gesture_is_played_out_over_its_frame() {
        let (start, mut queue) = (Instant::now(), Queue::default());
        queue.add(gesture(), start, Duration::from_millis(300));
        let counts = [0, 50, 250, 299, 300].map(|ms| queue.take_due(start + Duration::from_millis(ms)).len());
        assert_eq!(counts, [1, 0, 2, 0, 1]);
    }

    #[test]
    fn a_release_waits_one_step_for_the_pull_before_it() {
        let (start, mut queue) = (Instant::now(), Queue::default());
        queue.add(gesture(), start, Duration::ZERO);
        assert_eq!(queue.take_due(start).len(), 3);
        assert!(matches!(queue.take_due(start)[..], [Command::Release]));
        assert!(queue.take_all().is_empty());
    }
}
