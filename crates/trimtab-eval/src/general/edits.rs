//! What the move on trial does to one store. Dropping it takes no work, and most trials are dropped.

use trimtab_ir::Key;

use crate::kernel::Tally;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edit {
    pub key: Key,
    /// What is added to the cell.
    pub change: Tally,
    /// Whether the change's value takes the place of the cell's instead.
    pub replaces: bool,
    bucket: u32,
}

impl Edit {
    #[inline]
    pub fn applied_to(&self, old: Tally) -> Tally {
        let new = old.plus(self.change);
        if self.replaces { Tally { value: self.change.value, ..new } } else { new }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Edits {
    pub list: Vec<Edit>,
    /// A hash table of positions in the list. An entry counts only if that edit names its bucket, so none is ever erased.
    buckets: Vec<u32>,
}

impl Default for Edits {
    fn default() -> Self {
        Self { list: Vec::new(), buckets: vec![0; 64] }
    }
}

impl Edits {
    /// The position of a key's edit, or else the bucket that it would take.
    #[inline]
    fn probe(&self, key: Key) -> Result<usize, usize> {
        let hash = (key.0.wrapping_mul(0x85eb_ca6b) ^ key.1).wrapping_mul(0x9e37_79b9);
        let mut bucket = ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize;
        loop {
            let position = self.buckets[bucket] as usize;
            match self.list.get(position) {
                Some(edit) if edit.key == key => return Ok(position),
                Some(edit) if edit.bucket as usize == bucket => bucket = (bucket + 1) & (self.buckets.len() - 1),
                _ => return Err(bucket),
            }
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<&Edit> {
        self.probe(key).ok().map(|position| &self.list[position])
    }

    /// A key's edit, which is begun if there is none.
    #[inline(always)]
    pub fn entry(&mut self, key: Key) -> &mut Edit {
        let position = self.probe(key).unwrap_or_else(|bucket| {
            self.buckets[bucket] = self.list.len() as u32;
            self.list.push(Edit { key, change: Tally::default(), replaces: false, bucket: bucket as u32 });
            if 8 * self.list.len() > self.buckets.len() {
                self.grow();
            }
            self.list.len() - 1
        });
        &mut self.list[position]
    }

    #[cold]
    fn grow(&mut self) {
        self.buckets = vec![0; 2 * self.buckets.len()];
        for edit in std::mem::take(&mut self.list) {
            let entry = self.entry(edit.key);
            (entry.change, entry.replaces) = (edit.change, edit.replaces);
        }
    }
}
