//! Graph colouring. No two constraints of one colour share a dynamic body, so they can be solved at once, in lanes and
//! threads, and the order among them cannot change the result.

/// For what is left when a body has used up every colour.
pub const UNCOLORED: u8 = u64::BITS as u8;

/// The colours that each body has used.
#[derive(Default)]
pub struct Palette(Vec<u64>);

impl Palette {
    pub fn reset(&mut self, capacity: usize, awake: &[u32]) {
        self.0.resize(capacity, 0);
        awake.iter().for_each(|&body| self.0[body as usize] = 0);
    }

    pub fn is_used_by(&self, body: u32) -> bool {
        self.0[body as usize] != 0
    }

    /// Picks a colour for a constraint on these dynamic bodies. One with a single body holds it against something
    /// immovable, and counts down from the last colour: what is solved last is obeyed best.
    pub fn pick(&mut self, bodies: [Option<u32>; 2]) -> u8 {
        let free = !bodies.iter().flatten().fold(0, |used, &body| used | self.0[body as usize]);
        if free == 0 {
            return UNCOLORED;
        }
        let color = if bodies.contains(&None) { free.ilog2() } else { free.trailing_zeros() };
        bodies.iter().flatten().for_each(|&body| self.0[body as usize] |= 1 << color);
        color as u8
    }
}

/// A stable sort by a small key. Each item's key is counted first.
pub struct CountingSort(Vec<u32>);

impl CountingSort {
    pub fn new(key_count: usize) -> Self {
        Self(vec![0; key_count])
    }

    pub fn count(&mut self, key: usize) {
        self.0[key] += 1;
    }

    pub fn sorted<T>(mut self, items: impl Iterator<Item = T>, key: impl Fn(&T) -> usize) -> Vec<T> {
        let total = self.0.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        let mut sorted: Vec<Option<T>> = std::iter::repeat_with(|| None).take(total as usize).collect();
        items.for_each(|item| {
            let place = &mut self.0[key(&item)];
            sorted[*place as usize] = Some(item);
            *place += 1;
        });
        sorted.into_iter().map(|item| item.expect("each place is filled once")).collect()
    }
}
