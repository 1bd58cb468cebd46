//! What frames share is stored once, and named by its number. It is shared again when it is read, since the view tells
//! by address what has changed.

use std::any::Any;
use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{Seek, SeekFrom};
use std::sync::{Arc, Weak};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::chunks::{Header, decode, encode};

/// An asset's place among those of its file, from 0.
pub type Number = u32;

type Shared = dyn Any + Send + Sync;

/// Entries that a table of weak references may have before it is first swept.
const FIRST_SWEEP: usize = 4096;

/// The writer's side.
#[derive(Default)]
pub struct Shelf {
    /// Still to be written, in order.
    pub new: Vec<Vec<u8>>,
    /// The `Weak` keeps the address from being used again.
    by_address: HashMap<usize, (Weak<Shared>, Number)>,
    by_content: HashMap<[u64; 2], Number>,
    hashers: [RandomState; 2],
    kept_by_last_sweep: usize,
}

impl Shelf {
    /// `store` is called only if this allocation is new to the shelf.
    pub fn share<T: Any + Send + Sync, S: Serialize>(
        &mut self,
        thing: &Arc<T>,
        store: impl FnOnce(&mut Self) -> S,
    ) -> Number {
        let address = Arc::as_ptr(thing).addr();
        if let Some(&(_, number)) = self.by_address.get(&address) {
            return number;
        }
        let stored = store(self);
        let number = self.put(&stored);
        if self.by_address.len() > FIRST_SWEEP.max(2 * self.kept_by_last_sweep) {
            self.by_address.retain(|_, (weak, _)| weak.strong_count() > 0);
            self.kept_by_last_sweep = self.by_address.len();
        }
        self.by_address.insert(address, (Arc::downgrade(thing) as Weak<Shared>, number));
        number
    }

    /// Equal things get one number, so a scene that is loaded again adds little.
    pub fn put(&mut self, stored: &impl Serialize) -> Number {
        let (plain, next) = (encode(stored), self.by_content.len() as Number);
        let key = self.hashers.each_ref().map(|hasher| hasher.hash_one(&plain));
        *self.by_content.entry(key).or_insert_with(|| {
            self.new.push(plain);
            next
        })
    }
}

/// The reader's side, and its file. An error is the cause alone.
pub struct Store {
    file: File,
    /// Each with the offset of what follows it.
    pub chunks: Vec<(Header, u64)>,
    shared: HashMap<(Number, std::any::TypeId), Weak<Shared>>,
    kept_by_last_sweep: usize,
}

impl Store {
    pub fn new(file: File, chunks: Vec<(Header, u64)>) -> Self {
        Self { file, chunks, shared: HashMap::new(), kept_by_last_sweep: 0 }
    }

    pub fn read_plain(&mut self, (header, offset): (Header, u64)) -> Result<Vec<u8>, String> {
        self.file.seek(SeekFrom::Start(offset)).map_err(|cause| cause.to_string())?;
        header.read_plain(&mut self.file)
    }

    pub fn get<S: DeserializeOwned>(&mut self, number: Number) -> Result<S, String> {
        let chunk = *self.chunks.get(number as usize).ok_or("it names something that is not in the file")?;
        decode(&self.read_plain(chunk)?)
    }

    /// The same allocation for as long as anything has it.
    pub fn share<T: Any + Send + Sync, S: DeserializeOwned>(
        &mut self,
        number: Number,
        restore: impl FnOnce(S, &mut Self) -> Result<T, String>,
    ) -> Result<Arc<T>, String> {
        let key = (number, std::any::TypeId::of::<T>());
        if let Some(thing) = self.shared.get(&key).and_then(|weak| weak.upgrade()?.downcast().ok()) {
            return Ok(thing);
        }
        let thing = Arc::new(restore(self.get(number)?, self)?);
        if self.shared.len() > FIRST_SWEEP.max(2 * self.kept_by_last_sweep) {
            self.shared.retain(|_, weak| weak.strong_count() > 0);
            self.kept_by_last_sweep = self.shared.len();
        }
        self.shared.insert(key, Arc::downgrade(&thing) as Weak<Shared>);
        Ok(thing)
    }
}
