//! The pairs of bodies whose boxes overlap, in order of key. They are kept in runs, so that adding, dropping and testing
//! them is shared among threads, and so that those with no contact cost nothing in the rest of a step.

mod pair;
mod run;
mod sieve;
#[cfg(test)]
mod tests;

use kerf_geometry::Aabb;
use kerf_lanes::{Simd, in_shares, in_shares_with};

use crate::body::Body;
use crate::proxy::Proxy;
use crate::slots::Slots;
pub use pair::Pair;
use run::Bench;
pub use run::Run;

/// A run is split at twice this length, and joined to the next if both fit in it.
const RUN_LENGTH: usize = 256;

/// What the pairs need to know of a step.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub bodies: &'a Slots<Body>,
    pub proxies: &'a [Proxy],
    pub dt: f32,
    /// How far gravity moves a body in it.
    pub fall: f32,
    pub simd: Simd,
}

#[derive(Clone, Default)]
pub struct Pairs {
    /// None is empty.
    runs: Vec<Run>,
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.runs.iter().map(|run| run.pairs.len()).sum()
    }

    /// The numbers of manifolds and of their points.
    pub fn contact_counts(&self) -> (usize, usize) {
        self.runs.iter().fold((0, 0), |(manifolds, points), run| (manifolds + run.manifolds, points + run.points))
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub fn runs_mut(&mut self) -> &mut [Run] {
        &mut self.runs
    }

    /// Those that have a contact.
    pub fn touching(&self) -> impl Iterator<Item = &Pair> {
        self.runs.iter().flat_map(Run::touching)
    }

    /// Takes out those that `is_taken` holds for, in order. It must leave each one's number of points as it is.
    pub fn extract(&mut self, is_taken: impl Fn(&mut Pair) -> bool + Sync) -> Vec<Pair> {
        let extract = |run: &mut Run| {
            let taken: Vec<Pair> = run.pairs.extract_if(.., |pair| is_taken(pair)).collect();
            if !taken.is_empty() {
                run.link_all();
            }
            taken
        };
        let taken = in_shares(&mut self.runs, extract);
        self.balance();
        taken.into_iter().flatten().collect()
    }

    /// Adds those of the ascending `pairs` that are not here yet.
    pub fn insert(&mut self, mut pairs: Vec<Pair>) {
        while let Some(last) = pairs.last() {
            let place = self.runs.partition_point(|run| run.pairs[0].key() <= last.key()).saturating_sub(1);
            let Some(run) = self.runs.get_mut(place) else {
                self.runs.push(Run::new(pairs));
                break;
            };
            let start = if place == 0 { 0 } else { pairs.partition_point(|pair| pair.key() < run.pairs[0].key()) };
            run.merge(pairs.drain(start..));
            run.link_all();
        }
        self.balance();
    }

    /// Adds pairs for the ascending `keys`, and finds all contacts. With `bounds`, it drops those whose boxes have parted.
    pub fn update(&mut self, mut keys: &[u64], bounds: Option<&[Aabb]>, outlook: &Outlook) {
        let new = |&key: &u64| Pair::new(key, outlook.bodies);
        if keys.len() > self.len() {
            self.insert(std::mem::take(&mut keys).iter().map(new).collect());
        }
        let mut starts: Vec<usize> =
            self.runs.iter().skip(1).map(|run| keys.partition_point(|&key| key < run.pairs[0].key())).collect();
        starts.insert(0, 0);
        starts.push(keys.len());
        in_shares_with(
            self.runs.iter_mut().zip(starts.windows(2)),
            || Bench::new(outlook),
            |bench, (run, ends)| {
                if let Some(bounds) = bounds {
                    run.pairs.retain(|pair| bounds[pair.first as usize].overlaps(&bounds[pair.second as usize]));
                }
                run.merge(keys[ends[0]..ends[1]].iter().map(new));
                run.update(outlook, bench);
            },
        );
        self.balance();
    }

    fn balance(&mut self) {
        let is_fit = |run: &Run| (1..2 * RUN_LENGTH).contains(&run.pairs.len());
        let fit_together = |runs: [&Run; 2]| runs[0].pairs.len() + runs[1].pairs.len() <= RUN_LENGTH;
        if self.runs.iter().all(is_fit) && !self.runs.windows(2).any(|runs| fit_together([&runs[0], &runs[1]])) {
            return;
        }
        for mut run in std::mem::take(&mut self.runs) {
            if let Some(last) = self.runs.last_mut().filter(|last| fit_together([last, &run])) {
                last.pairs.append(&mut run.pairs);
                last.link_all();
            } else if is_fit(&run) {
                self.runs.push(run);
            } else {
                let (count, mut pairs) = (run.pairs.len().div_ceil(RUN_LENGTH * 5 / 4), run.pairs.into_iter());
                for left in (1..=count).rev() {
                    let length = pairs.len() / left;
                    self.runs.push(Run::new(pairs.by_ref().take(length).collect()));
                }
            }
        }
    }
}
