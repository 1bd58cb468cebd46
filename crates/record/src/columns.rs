//! A moment's long lists, as columns of 32-bit words.
//!
//! A column is stored as its XOR with the same column of the moment before, with the first bytes of all its words
//! together, then the second, and so on. What stands still, and the high bytes of what moves, become runs of zeros.

use glam::Vec3;
use serde_bytes::ByteBuf;

/// Tables are taken in the order that they were put.
#[derive(Clone, Default)]
pub struct Columns {
    columns: Vec<Vec<u32>>,
    taken: usize,
}

impl Columns {
    pub fn put<const N: usize>(&mut self, rows: impl Iterator<Item = [u32; N]>) {
        let mut columns: [Vec<u32>; N] = std::array::from_fn(|_| Vec::with_capacity(rows.size_hint().0));
        rows.for_each(|row| columns.iter_mut().zip(row).for_each(|(column, word)| column.push(word)));
        self.columns.extend(columns);
    }

    pub fn put_floats<const N: usize>(&mut self, rows: impl Iterator<Item = [f32; N]>) {
        self.put(rows.map(|row| row.map(f32::to_bits)));
    }

    pub fn put_vectors(&mut self, vectors: impl Iterator<Item = Vec3>) {
        self.put_floats(vectors.map(<[f32; 3]>::from));
    }

    /// Refuses a table that does not have `count` rows, if that is given.
    pub fn take<const N: usize>(&mut self, count: Option<usize>) -> Result<Vec<[u32; N]>, String> {
        let columns: &[Vec<u32>; N] = self.columns[self.taken..].first_chunk().ok_or("a list is missing")?;
        let count = count.unwrap_or(columns[0].len());
        if columns.iter().any(|column| column.len() != count) {
            return Err("a list has the wrong length".into());
        }
        self.taken += N;
        Ok((0..count).map(|row| columns.each_ref().map(|column| column[row])).collect())
    }

    pub fn take_floats<const N: usize>(&mut self, count: Option<usize>) -> Result<Vec<[f32; N]>, String> {
        Ok(self.take(count)?.into_iter().map(|row| row.map(f32::from_bits)).collect())
    }

    pub fn take_vectors(&mut self, count: Option<usize>) -> Result<Vec<Vec3>, String> {
        Ok(self.take_floats(count)?.into_iter().map(Vec3::from).collect())
    }

    /// For a moment that stands alone, `before` is empty.
    pub fn pack(&self, before: &Self) -> Vec<ByteBuf> {
        let pack = |(index, column): (usize, &Vec<u32>)| {
            let changes: Vec<u32> = column.iter().zip(before.words(index)).map(|(new, old)| new ^ old).collect();
            let mut bytes = Vec::with_capacity(4 * changes.len());
            (0..4).for_each(|plane| bytes.extend(changes.iter().map(|word| word.to_le_bytes()[plane])));
            ByteBuf::from(bytes)
        };
        self.columns.iter().enumerate().map(pack).collect()
    }

    pub fn unpack(packed: &[ByteBuf], before: &Self) -> Self {
        let unpack = |(index, bytes): (usize, &ByteBuf)| {
            let count = bytes.len() / 4;
            let change = |row: usize| u32::from_le_bytes([0, 1, 2, 3].map(|plane| bytes[plane * count + row]));
            (0..count).zip(before.words(index)).map(|(row, old)| change(row) ^ old).collect()
        };
        Self { columns: packed.iter().enumerate().map(unpack).collect(), taken: 0 }
    }

    /// With zeros after its end.
    fn words(&self, column: usize) -> impl Iterator<Item = u32> {
        self.columns.get(column).map_or(&[][..], Vec::as_slice).iter().copied().chain(std::iter::repeat(0))
    }
}
