//! Storage whose indices stay put, and whose handles notice when their item is gone.

use std::ops::{Index, IndexMut};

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
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Self { items: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub fn insert(&mut self, item: T) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.generations.push(0);
            self.items.len() as u32 - 1
        });
        self.items[index as usize] = Some(item);
        self.handle(index)
    }

    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.generations[handle.index as usize] += 1;
        self.free.push(handle.index);
        self.items[handle.index as usize].take()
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
        self.items[handle.index as usize].as_mut()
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
        self.items.iter_mut().flatten()
    }

    /// The items at `indices`, which must ascend, all borrowed at once.
    pub fn pick_mut(&mut self, indices: &[u32]) -> Vec<(u32, &mut T)> {
        let (mut rest, mut next) = (self.items.iter_mut(), 0);
        let pick = |&index: &u32| {
            let skipped = index - std::mem::replace(&mut next, index + 1);
            Some((index, rest.nth(skipped as usize)?.as_mut()?))
        };
        indices.iter().filter_map(pick).collect()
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
        self.items[index as usize].as_mut().expect("nothing keeps the index of a removed item")
    }
}
