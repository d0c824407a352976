//! Names that come and go, each of which keeps its number while it is there.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Name;

#[derive(Clone, Debug, Default)]
pub(super) struct Slots {
    /// A free slot has the empty name.
    names: Vec<Name>,
    index: HashTable<u32>,
    free: Vec<u32>,
}

fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name)
}

impl Slots {
    pub fn of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let mut slots = Self { index: HashTable::with_capacity(names.len()), ..Self::default() };
        names.for_each(|name| _ = slots.add(name));
        slots
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(hash(name), |&slot| self.names[slot as usize] == name).copied()
    }

    /// `name` must be new.
    pub fn add(&mut self, name: &str) -> u32 {
        let slot = self.free.pop().unwrap_or(self.names.len() as u32);
        self.names.resize(self.names.len().max(slot as usize + 1), Name::default());
        self.names[slot as usize] = name.into();
        self.index.insert_unique(hash(name), slot, |&other| hash(&self.names[other as usize]));
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        let name = std::mem::take(&mut self.names[slot as usize]);
        if let Ok(entry) = self.index.find_entry(hash(&name), |&other| other == slot) {
            entry.remove();
            self.free.push(slot);
        }
    }

    pub fn name(&self, slot: u32) -> &Name {
        &self.names[slot as usize]
    }

    /// The number of names.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// Every slot is below this.
    pub fn end(&self) -> usize {
        self.names.len()
    }

    pub fn used(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.names.len() as u32).filter(|&slot| !self.name(slot).is_empty())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.used().map(|slot| self.name(slot).as_str())
    }
}
