//! Records of `N` numbers, stored as a structure of arrays so that lanes load them directly.

use kerf_lanes::{Lanes, MAX_WIDTH, Vectors};

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Block<const N: usize>([[f32; MAX_WIDTH]; N]);

/// The last block is filled up with a padding record, chosen so that it never wins a query.
#[derive(Clone, Debug)]
pub struct Table<const N: usize> {
    blocks: Vec<Block<N>>,
    len: usize,
    padding: [f32; N],
}

impl<const N: usize> Table<N> {
    pub fn new(padding: [f32; N], records: impl IntoIterator<Item = [f32; N]>) -> Self {
        let records = records.into_iter();
        let mut table = Self { blocks: Vec::with_capacity(records.size_hint().0.div_ceil(MAX_WIDTH)), len: 0, padding };
        records.for_each(|record| table.push(record));
        table.blocks.shrink_to_fit();
        table
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.len = 0;
    }

    #[inline(always)]
    pub fn push(&mut self, record: [f32; N]) {
        if self.len.is_multiple_of(MAX_WIDTH) {
            self.blocks.push(Block(self.padding.map(|value| [value; MAX_WIDTH])));
        }
        let block = &mut self.blocks[self.len / MAX_WIDTH];
        for (column, value) in block.0.iter_mut().zip(record) {
            column[self.len % MAX_WIDTH] = value;
        }
        self.len += 1;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn record(&self, index: usize) -> [f32; N] {
        let block = &self.blocks[index / MAX_WIDTH];
        std::array::from_fn(|column| block.0[column][index % MAX_WIDTH])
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
