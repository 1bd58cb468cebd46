//! Union-find that several threads may join at once.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// Each set goes by its lowest member, so nothing depends on which thread is first. A member only ever points at a
/// lower one of its own set, so a stale read costs time and nothing else.
pub struct SharedSets(Vec<AtomicU32>);

impl SharedSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).map(AtomicU32::new).collect())
    }

    /// The lowest member of the set, once all joining has ended.
    #[inline]
    pub fn find(&self, mut member: u32) -> u32 {
        loop {
            let parent = self.0[member as usize].load(Relaxed);
            let grandparent = self.0[parent as usize].load(Relaxed);
            if parent == grandparent {
                return parent;
            }
            self.0[member as usize].store(grandparent, Relaxed);
            member = grandparent;
        }
    }

    #[inline]
    pub fn join(&self, mut members: [u32; 2]) {
        loop {
            let [first, second] = members.map(|member| self.find(member));
            let (low, high) = (first.min(second), first.max(second));
            if low == high {
                return;
            }
            match self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed) {
                Ok(_) => return,
                Err(parent) => members = [low, parent],
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use kerf_geometry::{DisjointSets, Random};

    use super::*;

    #[test]
    fn threads_that_join_at_once_make_the_sets_that_one_does() {
        for seed in 0..30 {
            let (mut random, count) = (Random::new(seed), 20_000);
            let links: Vec<[u32; 2]> =
                (0..count * seed as usize / 20).map(|_| [(); 2].map(|()| random.below(count) as u32)).collect();
            let (shared, mut alone) = (SharedSets::new(count), DisjointSets::new(count));
            std::thread::scope(|scope| {
                for thread in 0..3 {
                    let (shared, links) = (&shared, &links);
                    scope.spawn(move || links.iter().skip(thread).step_by(3).for_each(|&link| shared.join(link)));
                }
            });
            links.iter().for_each(|&[first, second]| alone.join(first as usize, second as usize));
            assert!((0..count).all(|member| shared.find(member as u32) as usize == alone.find(member)), "seed {seed}");
        }
    }
}
