//! Threads that are ready for short tasks.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A thread that finds no task for this long stops looking. It may have begun to look while it waited in the middle of
/// one, and then the work cannot end before it does.
const PATIENCE: Duration = Duration::from_millis(2);

/// Keeps the pool's other threads looking for tasks until `work` is done. A step has many short passes,
/// and a thread that slept between two would wake too late to help with the next.
pub fn with_threads_awake<T>(work: impl FnOnce() -> T) -> T {
    /// It also ends their wait if `work` panics.
    struct Finish<'a>(&'a AtomicBool);

    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Release);
        }
    }

    let Some(own) = rayon::current_thread_index().filter(|_| rayon::current_num_threads() > 1) else { return work() };
    let is_done = &AtomicBool::new(false);
    rayon::in_place_scope(|scope| {
        let _finish = Finish(is_done);
        scope.spawn_broadcast(move |_, context| {
            let mut last_task = Instant::now();
            while context.index() != own && !is_done.load(Ordering::Acquire) && last_task.elapsed() < PATIENCE {
                if rayon::yield_now() == Some(rayon::Yield::Executed) {
                    last_task = Instant::now();
                } else {
                    std::thread::yield_now();
                }
            }
        });
        work()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_is_called_on_in_the_middle_of_a_task_still_finishes_it() {
        let (is_taken, has_begun, has_ended) = (AtomicBool::new(false), AtomicBool::new(false), AtomicBool::new(false));
        let wait_for = |flag: &AtomicBool| while !flag.load(Ordering::Acquire) {};
        let task = || {
            is_taken.store(true, Ordering::Release);
            wait_for(&has_begun);
            // As it would while it waited for another half of its task.
            assert_eq!(rayon::yield_local(), Some(rayon::Yield::Executed));
            has_ended.store(true, Ordering::Release);
        };
        let owner = || {
            wait_for(&is_taken);
            with_threads_awake(|| {
                has_begun.store(true, Ordering::Release);
                wait_for(&has_ended);
            });
        };
        rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().join(owner, task);
    }
}
