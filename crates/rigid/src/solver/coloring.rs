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

/// A stable counting sort by a small key.
pub fn sorted_by_key<T>(items: Vec<T>, key_count: usize, key: impl Fn(&T) -> usize) -> Vec<T> {
    let mut next = vec![0; key_count + 1];
    items.iter().for_each(|item| next[key(item) + 1] += 1);
    (1..=key_count).for_each(|key| next[key] += next[key - 1]);
    let mut sorted: Vec<Option<T>> = std::iter::repeat_with(|| None).take(items.len()).collect();
    for item in items {
        let place = &mut next[key(&item)];
        sorted[*place] = Some(item);
        *place += 1;
    }
    sorted.into_iter().map(|item| item.expect("each place is filled once")).collect()
}
