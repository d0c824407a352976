//! Tables of many names, without an allocation for each.

use std::{fmt, hash::Hasher, ops::Range};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;

use crate::{growth, suggest};

/// Names laid end to end. They may repeat.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NameList {
    text: String,
    ends: Vec<usize>,
}

impl NameList {
    #[inline]
    pub fn push(&mut self, name: &str) {
        growth::push_str(&mut self.text, name);
        growth::push(&mut self.ends, self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.text[span(&self.ends, index)]
    }

    #[inline]
    pub fn bytes(&self, index: usize) -> &[u8] {
        &self.text.as_bytes()[span(&self.ends, index)]
    }
}

/// The range of piece `index`, of pieces that are laid end to end.
#[inline]
pub(crate) fn span(ends: &[usize], index: usize) -> Range<usize> {
    (if index == 0 { 0 } else { ends[index - 1] })..ends[index]
}

/// Distinct names, numbered from 0 in the order in which they were declared.
#[derive(Clone, Default)]
pub struct Names {
    list: NameList,
    index: HashTable<u32>,
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish()
}

/// Most names are so short that a call to `memcmp` would take longer than the comparison.
#[inline]
pub(crate) fn same(a: &[u8], b: &[u8]) -> bool {
    fn ends<const N: usize>(name: &[u8]) -> Option<(&[u8; N], &[u8; N])> {
        name.first_chunk().zip(name.last_chunk())
    }
    a.len() == b.len()
        && match a.len() {
            2..4 => ends::<2>(a) == ends::<2>(b),
            4..=8 => ends::<4>(a) == ends::<4>(b),
            9..=16 => ends::<8>(a) == ends::<8>(b),
            _ => a == b,
        }
}

impl Names {
    /// Indexes `list`, and calls `repeated(first, again)` for each name that it already holds.
    ///
    /// A repeat keeps its number, so that validation can go on, but is never found.
    pub(crate) fn index(list: NameList, repeated: &mut dyn FnMut(usize, usize)) -> Self {
        let mut index = HashTable::with_capacity(list.len());
        for id in 0..list.len() {
            let name = list.bytes(id);
            let is_it = |&other: &u32| same(list.bytes(other as usize), name);
            match index.entry(hash(name), is_it, |&other| hash(list.bytes(other as usize))) {
                Entry::Occupied(first) => repeated(*first.get() as usize, id),
                Entry::Vacant(slot) => drop(slot.insert(id as u32)),
            }
        }
        Self { list, index }
    }

    /// No names, and an index with room for so many.
    #[doc(hidden)]
    pub fn with_capacity(count: usize) -> Self {
        Self { list: NameList::default(), index: HashTable::with_capacity(count) }
    }

    /// The number of `name`, which is added if it is new.
    #[doc(hidden)]
    #[inline]
    pub fn intern(&mut self, name: &str) -> u32 {
        let Self { list, index } = self;
        let is_it = |&other: &u32| same(list.bytes(other as usize), name.as_bytes());
        match index.entry(hash(name.as_bytes()), is_it, |&other| hash(list.bytes(other as usize))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let id = *slot.insert(list.len() as u32).get();
                list.push(name);
                id
            }
        }
    }

    pub(crate) fn has_repeats(&self) -> bool {
        self.index.len() < self.len()
    }

    /// The number of names.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name with the number `id`, which must be less than `len()`.
    #[inline]
    pub fn name(&self, id: u32) -> &str {
        self.list.get(id as usize)
    }

    /// The name with the number `id`, if there is one.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&str> {
        ((id as usize) < self.len()).then(|| self.name(id))
    }

    /// The number of `name`.
    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.find_bytes(name.as_bytes())
    }

    #[inline]
    fn find_bytes(&self, name: &[u8]) -> Option<u32> {
        self.index.find(hash(name), |&id| same(self.list.bytes(id as usize), name)).copied()
    }

    /// The number of each name of `list`, or `u32::MAX` for one that is not here.
    ///
    /// A look-up in a large table is a chain of cache misses. Taking each link for a whole batch lets them overlap.
    pub(crate) fn find_all(&self, list: &NameList) -> Vec<u32> {
        const BATCH: usize = 128;
        let mut ids = vec![u32::MAX; list.len()];
        if self.is_empty() {
            return ids;
        }
        let (mut hashes, mut likely) = ([0; BATCH], [&[][..]; BATCH]);
        for (batch, ids) in ids.chunks_mut(BATCH).enumerate() {
            let wanted = |at| list.bytes(batch * BATCH + at);
            (0..ids.len()).for_each(|at| hashes[at] = hash(wanted(at)));
            // Nearly always, the first entry that the hash leads to is the right one.
            (0..ids.len()).for_each(|at| ids[at] = self.index.find(hashes[at], |_| true).copied().unwrap_or(0));
            (0..ids.len()).for_each(|at| likely[at] = self.list.bytes(ids[at] as usize));
            std::hint::black_box(likely.iter().fold(0, |touched, name| touched ^ name.first().unwrap_or(&0)));
            for (at, id) in ids.iter_mut().enumerate().filter(|&(at, _)| !same(likely[at], wanted(at))) {
                *id = self.find_bytes(wanted(at)).unwrap_or(u32::MAX);
            }
        }
        ids
    }

    /// The name that `name` is most likely a misspelling of, if any is close.
    pub fn nearest(&self, name: &str) -> Option<&str> {
        suggest::nearest(name, self.iter())
    }

    /// The names, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|id| self.list.get(id))
    }
}

/// Keeps the first of names that repeat.
impl<T: AsRef<str>> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut distinct = Self::default();
        for name in names {
            distinct.intern(name.as_ref());
        }
        distinct
    }
}

impl PartialEq for Names {
    fn eq(&self, other: &Self) -> bool {
        self.list == other.list
    }
}

impl fmt::Debug for Names {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} names, starting {:?}", self.len(), self.iter().take(8).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_any_one_byte_are_not_the_same() {
        for len in 0..20 {
            let name = vec![b'a'; len];
            assert!(same(&name, &name.clone()) && !same(&name, &vec![b'a'; len + 1]));
            for at in 0..len {
                let mut other = name.clone();
                other[at] = b'b';
                assert!(!same(&name, &other), "byte {at} of {len}");
            }
        }
    }
}
