//! Union-find over indices.

/// Each set goes by its lowest member, so nothing depends on the order of joining.
#[derive(Clone, Debug)]
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    /// Each index below `count`, in a set by itself.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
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

    /// Makes one set of the two that these are in. This is Rem's algorithm: it climbs from both at once, hangs the
    /// higher under the lower as it goes, and stops where the two paths meet.
    #[inline]
    pub fn join(&mut self, mut first: usize, mut second: usize) {
        while self.0[first] != self.0[second] {
            if self.0[first] < self.0[second] {
                (first, second) = (second, first);
            }
            let lower = self.0[second];
            first = std::mem::replace(&mut self.0[first], lower) as usize;
        }
    }

    /// Makes one set of those that a triangle's corners are in.
    #[inline]
    pub fn join_corners(&mut self, [a, b, c]: [u32; 3]) {
        self.join(a as usize, b as usize);
        self.join(a as usize, c as usize);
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
