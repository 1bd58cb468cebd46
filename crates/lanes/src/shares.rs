//! Tasks that go to the same threads every time.
//!
//! A step makes many passes over the same bodies. Between two dies of one processor a cache line takes a quarter of a
//! microsecond, so a pass is fastest where the pass before left its data. `rayon`'s iterators make no such promise.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The threads that work may go to. Outside a pool it is one: edits come from any thread, and must not wake a pool
/// that is not the simulation's.
pub fn thread_count() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// Which of `count` items make up one of `shares` shares.
pub fn share_of(count: usize, share: usize, shares: usize) -> Range<usize> {
    (count * share).div_ceil(shares)..(count * (share + 1)).div_ceil(shares)
}

/// Calls `work` on `shares` threads, or on fewer if some are late, with the share that is each one's own.
pub fn on_threads(shares: usize, work: impl Fn(usize) + Sync) {
    struct Leave<'a>(&'a AtomicUsize);

    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            self.0.fetch_sub(1, Ordering::Relaxed);
        }
    }

    let (working, own) = (AtomicUsize::new(0), || rayon::current_thread_index().unwrap_or(0) % shares);
    rayon::in_place_scope(|scope| {
        for _ in 1..shares {
            scope.spawn(|_| {
                working.fetch_add(1, Ordering::Relaxed);
                let _leave = Leave(&working);
                work(own());
            });
        }
        work(own());
        // The scope would wait asleep, and waking takes longer than a task.
        while working.load(Ordering::Relaxed) > 0 {
            std::thread::yield_now();
        }
    });
}

/// The results of the tasks, in order. Each thread does its own share of them, and then takes from the ends of others'.
pub fn in_shares<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    in_shares_with(tasks, || (), |(), task| work(task))
}

/// [`in_shares`], with working memory for each thread.
pub fn in_shares_with<T: Send, R: Send, M>(
    tasks: impl IntoIterator<Item = T>,
    new_memory: impl Fn() -> M + Sync,
    work: impl Fn(&mut M, T) -> R + Sync,
) -> Vec<R> {
    #[repr(align(128))]
    struct Share<I>(Mutex<I>);

    let mut slots: Vec<(Option<T>, Option<R>)> = tasks.into_iter().map(|task| (Some(task), None)).collect();
    let (count, mut rest) = (slots.len(), &mut slots[..]);
    let threads = thread_count().min(count);
    let share =
        |share| Some(Share(Mutex::new(rest.split_off_mut(..share_of(count, share, threads).len())?.iter_mut())));
    let shares: Vec<_> = (0..threads).filter_map(share).collect();
    let walk = |own: usize| {
        let mut memory = None;
        for owner in (own..threads).chain(0..own) {
            let take = || {
                let mut left = shares[owner].0.lock().ok()?;
                if owner == own { left.next() } else { left.next_back() }
            };
            while let Some((task, result)) = take() {
                *result = task.take().map(|task| work(memory.get_or_insert_with(&new_memory), task));
            }
        }
    };
    if threads > 1 {
        on_threads(threads, walk)
    } else {
        walk(0)
    }
    slots.into_iter().filter_map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn pool(threads: usize) -> rayon::ThreadPool {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
    }

    #[test]
    fn each_task_is_done_once_and_its_result_keeps_its_place() {
        for pool in [1, 2, 5].map(pool) {
            for count in 0..40 {
                let mut times = vec![0; count];
                let square = |(index, times): (usize, &mut u32)| {
                    *times += 1;
                    in_shares(0..index, |_| index).into_iter().sum::<usize>()
                };
                let squares = pool.install(|| in_shares(times.iter_mut().enumerate(), square));
                assert_eq!(squares, Vec::from_iter((0..count).map(|index| index * index)));
                assert_eq!(times, vec![1; count]);
            }
        }
    }

    #[test]
    fn threads_that_keep_pace_do_their_own_shares_whichever_calls() {
        let (pool, pace) = (pool(3), Barrier::new(3));
        for _ in 0..20 {
            let thread = |_| {
                pace.wait();
                rayon::current_thread_index().unwrap()
            };
            assert_eq!(pool.install(|| in_shares(0..6, thread)), [0, 0, 1, 1, 2, 2]);
        }
    }

    #[test]
    fn outside_a_pool_the_caller_does_everything() {
        assert_eq!(in_shares(0..9, |_| std::thread::current().id()), [std::thread::current().id(); 9]);
    }

    #[test]
    #[should_panic(expected = "a fault in one task")]
    fn a_panic_is_passed_on_and_does_not_hang() {
        pool(2).install(|| in_shares(0..50, |task| assert!(task != 40, "a fault in one task")));
    }
}
