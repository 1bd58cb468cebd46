//! When steps are due, and how fast simulated time has been passing. The caller supplies the clock.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Lateness up to this is made up by stepping sooner, which hides a coarse timer or one slow step. Anything beyond
/// it is dropped, so that the world never races to catch up.
const LONGEST_BACKLOG: Duration = Duration::from_millis(50);

/// The ratio of simulated to real time is taken over this long, or over one step if that takes longer.
const RATIO_WINDOW: Duration = Duration::from_secs(1);

/// Keeps steps in time with the wall clock.
pub struct Pace {
    due: Instant,
    /// When each recent step ended, and the simulated seconds by then.
    recent: VecDeque<(Instant, f64)>,
}

impl Pace {
    /// A pace whose first step is due at once.
    pub fn starting(now: Instant) -> Self {
        Self { due: now, recent: VecDeque::new() }
    }

    /// How long until the next step is due.
    pub fn wait(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }

    /// Notes a step that was allotted `period` and ended `now`, at `time` simulated seconds.
    pub fn stepped(&mut self, now: Instant, period: Duration, time: f64) {
        self.due += period;
        if now.saturating_duration_since(self.due) > LONGEST_BACKLOG {
            self.due = now;
        }
        self.recent.push_back((now, time));
        while self.recent.len() > 2 && now - self.recent[1].0 >= RATIO_WINDOW {
            self.recent.pop_front();
        }
    }

    /// Simulated seconds for each real one, once there are two steps to measure between.
    pub fn ratio(&self) -> Option<f64> {
        let (first, last) = (self.recent.front()?, self.recent.back()?);
        (last.0 > first.0).then(|| (last.1 - first.1) / (last.0 - first.0).as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DT: f64 = 0.01;

    /// Runs steps of the given cost in milliseconds against a made-up clock, and gives the seconds that passed.
    fn run(costs: impl IntoIterator<Item = u64>, speed: f64) -> (f64, Pace) {
        let start = Instant::now();
        let (mut now, mut pace) = (start, Pace::starting(start));
        for (index, cost) in costs.into_iter().enumerate() {
            now += pace.wait(now) + Duration::from_millis(cost);
            pace.stepped(now, Duration::from_secs_f64(DT / speed), (index + 1) as f64 * DT);
        }
        ((now + pace.wait(now) - start).as_secs_f64(), pace)
    }

    #[test]
    fn quick_steps_keep_to_the_chosen_speed() {
        for speed in [1.0, 0.25] {
            let (seconds, pace) = run([1; 300], speed);
            assert!((seconds - 3.0 / speed).abs() < 1e-6);
            assert!((pace.ratio().unwrap() - speed).abs() < 1e-6);
        }
    }

    #[test]
    fn slow_steps_slow_simulated_time() {
        let (seconds, pace) = run([40; 100], 1.0);
        assert!((seconds - 4.0).abs() < 1e-6);
        assert!((pace.ratio().unwrap() - 0.25).abs() < 1e-6);
        assert!((run([2000; 5], 1.0).1.ratio().unwrap() - 0.005).abs() < 1e-9);
    }

    #[test]
    fn a_hiccup_is_made_up_and_a_stall_is_dropped() {
        assert!((run([30].into_iter().chain([1; 99]), 1.0).0 - 1.0).abs() < 1e-6);
        assert!((run([5000].into_iter().chain([1; 100]), 1.0).0 - 6.0).abs() < 1e-6);
    }
}
