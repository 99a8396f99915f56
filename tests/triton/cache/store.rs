//! Entries by key, within a number of bytes.

use std::collections::{HashMap, VecDeque};
use std::ffi::{CStr, CString};

/// About what an entry takes besides its buffers' bytes, so that small ones are bounded too.
const BYTES_OF_AN_ENTRY: usize = 256;

pub type Entry = Vec<Vec<u8>>;

pub struct Store {
    entries: HashMap<CString, Entry>,
    oldest_first: VecDeque<CString>,
    size: usize,
    capacity: usize,
}

fn size_of(entry: &Entry) -> usize {
    BYTES_OF_AN_ENTRY + entry.iter().map(Vec::len).sum::<usize>()
}

impl Store {
    pub fn new(capacity: usize) -> Self {
        Self { entries: HashMap::new(), oldest_first: VecDeque::new(), size: 0, capacity }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    pub fn get(&mut self, key: &CStr) -> Option<&mut Entry> {
        self.entries.get_mut(key)
    }

    pub fn insert(&mut self, key: &CStr, entry: Entry) {
        if size_of(&entry) > self.capacity || self.entries.contains_key(key) {
            return;
        }
        self.size += size_of(&entry);
        while self.size > self.capacity {
            let Some(oldest) = self.oldest_first.pop_front() else { break };
            self.size -= self.entries.remove(&oldest).as_ref().map_or(0, size_of);
        }
        self.entries.insert(key.to_owned(), entry);
        self.oldest_first.push_back(key.to_owned());
    }
}
