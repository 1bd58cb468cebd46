//! How far apart two cores are. The host of a virtual machine may move them to different dies at any time.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// The two threads may start on one core, and then the system takes a while to part them.
const PATIENCE: Duration = Duration::from_secs(1);
const RALLIES: usize = 1000;

/// Trips there and back that are timed together.
const RALLY: u32 = 50;

const STOP: u32 = u32::MAX;

/// The median time for a cache line to pass from one thread to another, in nanoseconds. `None` if they share a core.
pub fn nanoseconds() -> Option<f64> {
    let (ball, mut rallies) = (AtomicU32::new(0), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            loop {
                match ball.load(Ordering::Acquire) {
                    STOP => return,
                    1 => _ = ball.compare_exchange(1, 0, Ordering::AcqRel, Ordering::Relaxed),
                    _ => {}
                }
            }
        });
        let start = Instant::now();
        while rallies.len() < RALLIES && start.elapsed() < PATIENCE {
            let sent = Instant::now();
            for _ in 0..RALLY {
                ball.store(1, Ordering::Release);
                while ball.load(Ordering::Acquire) == 1 {}
            }
            rallies.push(sent.elapsed());
        }
        ball.store(STOP, Ordering::Release);
    });
    rallies.sort_unstable();
    (rallies.len() == RALLIES).then(|| rallies[RALLIES / 2].as_secs_f64() * 1e9 / f64::from(2 * RALLY))
}
