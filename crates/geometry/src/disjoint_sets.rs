//! Union-find over indices.

/// Each set goes by its lowest member, so nothing depends on the order of joining.
#[derive(Clone, Debug)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each index below `count`, in a set by itself.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// Adds `count` more indices, each in a set by itself.
    pub fn grow(&mut self, count: usize) {
        self.0.extend(self.0.len() as u32..(self.0.len() + count) as u32);
    }

    /// The lowest member of the set.
    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Makes one set of the two that these are in.
    #[inline]
    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.find(first), self.find(second));
        self.0[first.max(second)] = first.min(second) as u32;
    }

    /// Each member's set, numbered from zero in order of appearance, and the number of sets.
    pub fn into_labels(self) -> (Vec<usize>, usize) {
        let (mut labels, mut count) = (Vec::with_capacity(self.0.len()), 0);
        for (member, &lower) in self.0.iter().enumerate() {
            if lower as usize == member {
                labels.push(count);
                count += 1;
            } else {
                labels.push(labels[lower as usize]);
            }
        }
        (labels, count)
    }
}
