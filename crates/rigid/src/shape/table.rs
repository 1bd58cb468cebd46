//! Records of `N` numbers, stored as a structure of arrays so that lanes load them directly.

use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block<const N: usize>([[f32; MAX_WIDTH]; N]);

/// The last block is filled up with a padding record, chosen so that it never wins a query.
#[derive(Clone, Debug)]
pub struct Table<const N: usize> {
    blocks: Box<[Block<N>]>,
    len: usize,
}

impl<const N: usize> Table<N> {
    pub fn new(padding: [f32; N], records: impl ExactSizeIterator<Item = [f32; N]>) -> Self {
        let len = records.len();
        let mut blocks = vec![Block(padding.map(|value| [value; MAX_WIDTH])); len.div_ceil(MAX_WIDTH)];
        for (index, record) in records.enumerate() {
            for (column, value) in blocks[index / MAX_WIDTH].0.iter_mut().zip(record) {
                column[index % MAX_WIDTH] = value;
            }
        }
        Self { blocks: blocks.into(), len }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        kerf_lanes::prefetch(&*self.blocks);
    }

    /// The records, a register's worth at a time.
    #[inline(always)]
    pub fn groups<L: Lanes>(&self) -> Groups<'_, N, L> {
        Groups { table: self, next: 0, lanes: std::marker::PhantomData }
    }
}

pub struct Groups<'a, const N: usize, L> {
    table: &'a Table<N>,
    next: usize,
    lanes: std::marker::PhantomData<L>,
}

impl<'a, const N: usize, L: Lanes> Iterator for Groups<'a, N, L> {
    type Item = Group<'a, N, L>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let first = self.next;
        if first >= self.table.len {
            return None;
        }
        self.next += L::WIDTH;
        Some(Group { block: self.table.blocks.get(first / MAX_WIDTH)?, first, lanes: self.lanes })
    }
}

/// `L::WIDTH` neighbouring records.
pub struct Group<'a, const N: usize, L> {
    block: &'a Block<N>,
    /// The index of the record in lane 0.
    pub first: usize,
    lanes: std::marker::PhantomData<L>,
}

impl<const N: usize, L: Lanes> Group<'_, N, L> {
    #[inline(always)]
    pub fn column(&self, column: usize) -> L {
        // Rounding down changes nothing, but shows the compiler that the load is in bounds.
        L::load(&self.block.0[column][self.first % MAX_WIDTH / L::WIDTH * L::WIDTH..])
    }

    #[inline(always)]
    pub fn vectors(&self, column: usize) -> Vectors<L> {
        Vectors { x: self.column(column), y: self.column(column + 1), z: self.column(column + 2) }
    }
}

/// The least of some values that are offered in order, a register at a time. It takes no branch.
pub struct Least<L> {
    values: L,
    indices: L,
    next: L,
}

impl<L: Lanes> Least<L> {
    #[inline(always)]
    pub fn new() -> Self {
        let next = L::load(&std::array::from_fn::<f32, MAX_WIDTH, _>(|lane| lane as f32));
        Self { values: L::splat(f32::MAX), indices: L::zero(), next }
    }

    #[inline(always)]
    pub fn offer(&mut self, values: L) {
        self.indices = L::select(values.below(self.values), self.next, self.indices);
        (self.values, self.next) = (values.lesser(self.values), self.next + L::splat(L::WIDTH as f32));
    }

    /// The first index that has the least value, and that value.
    #[inline(always)]
    pub fn first(&self) -> (usize, f32) {
        let least = self.values.least();
        let index = L::select(self.values.at_most(L::splat(least)), self.indices, L::splat(f32::MAX)).least();
        (usize::from(index as u8), least)
    }
}
