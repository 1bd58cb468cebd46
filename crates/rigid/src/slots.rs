//! Storage whose indices stay put, and whose handles notice when their item is gone. It keeps track of what may have
//! changed, so that copies of it are brought up to date at no cost for the rest.

use std::ops::{Index, IndexMut, Range};

/// Changes are noted for this many neighbouring items as one.
const BLOCK: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub index: u32,
    generation: u32,
}

impl Handle {
    /// In the same order as handles.
    pub fn key(self) -> u64 {
        u64::from(self.index) << 32 | u64::from(self.generation)
    }

    pub fn from_key(key: u64) -> Self {
        Self { index: (key >> 32) as u32, generation: key as u32 }
    }
}

#[derive(Clone, Debug)]
pub struct Slots<T> {
    items: Vec<Option<T>>,
    generations: Vec<u32>,
    free: Vec<u32>,
    /// Goes up whenever an item is lent out to be changed.
    revision: u64,
    /// For each block, the last revision that was of one of its items.
    revisions: Vec<u64>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), generations: Vec::new(), free: Vec::new(), revision: 0, revisions: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, item: T) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.generations.push(0);
            self.revisions.resize(self.items.len().div_ceil(BLOCK), 0);
            self.items.len() as u32 - 1
        });
        *self.lend(index) = Some(item);
        self.handle(index)
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.generations[handle.index as usize] += 1;
        self.free.push(handle.index);
        self.lend(handle.index).take()
    }

    pub fn handle(&self, index: u32) -> Handle {
        Handle { index, generation: self.generations[index as usize] }
    }

    pub fn get(&self, handle: Handle) -> Option<&T> {
        let is_current = self.generations.get(handle.index as usize) == Some(&handle.generation);
        if is_current { self.items[handle.index as usize].as_ref() } else { None }
    }

    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        self.get(handle)?;
        self.lend(handle.index).as_mut()
    }

    pub fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// One past the highest index in use.
    pub fn capacity(&self) -> usize {
        self.items.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..).zip(&self.items).filter_map(|(index, item)| Some((self.handle(index), item.as_ref()?)))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.revision += 1;
        self.revisions.fill(self.revision);
        self.items.iter_mut().flatten()
    }

    /// Lends out the items at `indices`, which must ascend, in tasks of up to `length`.
    pub fn lend_in_tasks<'a>(&'a mut self, indices: &'a [u32], length: usize) -> Vec<Task<'a, T>> {
        self.revision += 1;
        indices.iter().for_each(|&index| self.revisions[index as usize / BLOCK] = self.revision);
        let mut rest = &mut self.items[..];
        let task = |indices: &'a [u32]| Some(Task { indices, items: rest.split_off_mut(indices[0] as usize..)? });
        let mut tasks: Vec<_> = indices.chunks(length).rev().filter_map(task).collect();
        tasks.reverse();
        tasks
    }

    /// Has an item count as changed.
    pub fn touch(&mut self, index: u32) {
        self.lend(index);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The items in a range of indices that may have come or changed since a revision.
    #[inline]
    pub fn changed(&self, since: u64, Range { start, end }: Range<usize>) -> impl Iterator<Item = (u32, &T)> {
        let end = end.min(self.items.len());
        let blocks = (start / BLOCK..end.div_ceil(BLOCK)).filter(move |&block| self.revisions[block] > since);
        let indices = blocks.flat_map(move |block| start.max(block * BLOCK)..end.min((block + 1) * BLOCK));
        indices.filter_map(|index| Some((index as u32, self.items[index].as_ref()?)))
    }

    #[inline]
    pub fn prefetch(&self, index: u32) {
        kerf_lanes::prefetch(&self.items[index as usize]);
    }

    #[inline]
    fn lend(&mut self, index: u32) -> &mut Option<T> {
        self.revision += 1;
        self.revisions[index as usize / BLOCK] = self.revision;
        &mut self.items[index as usize]
    }
}

/// Some items for one thread to change.
pub struct Task<'a, T> {
    indices: &'a [u32],
    /// From the first of those on.
    items: &'a mut [Option<T>],
}

impl<T> Task<'_, T> {
    #[inline]
    pub fn for_each(&mut self, mut change: impl FnMut(u32, &mut T)) {
        for &index in self.indices {
            self.items[(index - self.indices[0]) as usize].iter_mut().for_each(|item| change(index, item));
        }
    }
}

impl<T> Index<u32> for Slots<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        self.items[index as usize].as_ref().expect("nothing keeps the index of a removed item")
    }
}

impl<T> IndexMut<u32> for Slots<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.lend(index).as_mut().expect("nothing keeps the index of a removed item")
    }
}
