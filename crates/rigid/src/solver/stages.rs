//! Runs a list of stages in order, with the blocks of each stage spread over the pool's threads.
//!
//! A step has a few hundred stages of some microseconds each, too short to wake threads for. So the threads walk the
//! list together and spin at the end of each stage. They wait for blocks, not for each other, so a thread that is late
//! or never starts holds nothing up. Each takes its own share of a stage first, which keeps its bodies in its cache.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use kerf_lanes::{on_threads, share_of};

/// A few microseconds. After that the thread that is waited for has probably lost its core, and needs this one.
const SPINS_BEFORE_YIELD: u32 = 256;

#[derive(Default)]
#[repr(align(128))]
struct Counter(AtomicUsize);

/// Calls `work(stage, block)` once for each block. All of a stage's calls end before any of the next stage's begins.
pub fn run(block_counts: &[usize], workers: usize, work: &(dyn Fn(usize, usize) + Sync)) {
    if workers <= 1 {
        for (stage, &count) in block_counts.iter().enumerate() {
            (0..count).for_each(|block| work(stage, block));
        }
        return;
    }
    // For each stage: the blocks taken from each worker's share, then the blocks finished.
    let counters: Vec<Counter> = (0..block_counts.len() * (workers + 1)).map(|_| Counter::default()).collect();
    let abandoned = AtomicBool::new(false);
    let walk = |worker: usize| {
        let _notice = AbandonOnPanic(&abandoned);
        for (stage, (&count, counters)) in block_counts.iter().zip(counters.chunks(workers + 1)).enumerate() {
            let finished = &counters[workers].0;
            for owner in (worker..workers).chain(0..worker) {
                if finished.load(Relaxed) == count {
                    break;
                }
                let Range { start, end } = share_of(count, owner, workers);
                let take = || {
                    counters[owner].0.fetch_update(Relaxed, Relaxed, |taken| (start + taken < end).then_some(taken + 1))
                };
                let done = std::iter::from_fn(|| take().ok()).map(|taken| work(stage, start + taken)).count();
                if done > 0 {
                    finished.fetch_add(done, Release);
                }
            }
            let mut spins = 0;
            while finished.load(Acquire) < count {
                if spins < SPINS_BEFORE_YIELD {
                    spins += 1;
                    std::hint::spin_loop();
                } else if abandoned.load(Relaxed) {
                    return;
                } else {
                    std::thread::yield_now();
                }
            }
        }
    };
    on_threads(workers, walk);
}

/// Lets the other threads stop waiting for a block that will never finish.
struct AbandonOnPanic<'a>(&'a AtomicBool);

impl Drop for AbandonOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

/// A slice that the blocks of a stage share, each writing items that no other block of the stage touches.
pub struct Shared<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the items are reached only through the unsafe methods, whose callers rule out data races.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// # Safety
    /// `index` is in bounds, and nothing writes that item while the reference lives.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> &T {
        debug_assert!(index < self.len);
        // SAFETY: by the caller's promise.
        unsafe { &*self.start.add(index) }
    }

    /// # Safety
    /// `index` is in bounds, and nothing else reads or writes that item while the reference lives.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the caller promises that it is the only one")]
    pub unsafe fn get_mut(&self, index: usize) -> &mut T {
        debug_assert!(index < self.len);
        // SAFETY: by the caller's promise.
        unsafe { &mut *self.start.add(index) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_runs_once_and_after_the_stage_before() {
        let counts: Vec<usize> = (0..300).map(|stage| stage * 7 % 11).collect();
        let ran: Vec<Vec<AtomicUsize>> = counts.iter().map(|&count| (0..count).map(|_| 0.into()).collect()).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        pool.install(|| {
            run(&counts, 5, &|stage, block| {
                assert!(ran[..stage].iter().flatten().all(|times| times.load(Relaxed) == 1));
                ran[stage][block].fetch_add(1, Relaxed);
            });
        });
        assert!(ran.iter().flatten().all(|times| times.load(Relaxed) == 1));
    }

    #[test]
    #[should_panic(expected = "a fault in one block")]
    fn a_panic_is_passed_on_and_does_not_hang() {
        run(&[4; 50], 2, &|stage, block| assert!((stage, block) != (20, 3), "a fault in one block"));
    }
}
