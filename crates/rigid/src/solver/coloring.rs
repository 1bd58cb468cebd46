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

    /// Picks a colour for a constraint on these bodies, each with whether it is moved. One that holds a body against
    /// something immovable counts down from the last colour: what is solved last is obeyed best.
    #[inline]
    pub fn pick(&mut self, bodies: [u32; 2], are_moved: [bool; 2]) -> u8 {
        // With masks, since which constraints have an immovable end follows no pattern.
        let ends = [0, 1].map(|end| (bodies[end] as usize, 0_u64.wrapping_sub(are_moved[end].into())));
        let free = !ends.iter().fold(0, |used, &(body, mask)| used | self.0[body] & mask);
        let Some(last) = free.checked_ilog2() else { return UNCOLORED };
        let color = std::hint::select_unpredictable(are_moved[0] & are_moved[1], free.trailing_zeros(), last);
        ends.iter().for_each(|&(body, mask)| self.0[body] |= 1 << color & mask);
        color as u8
    }
}
