//! The values of one node, before and after the move on trial.

use rustc_hash::FxHashMap;
use trimtab_ir::Key;

use crate::kernel::Tally;

/// A grid with no more cells than this is held in full.
const DENSE_CELLS: usize = 1 << 10;
const END: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    key: Key,
    now: Tally,
    /// The same as `now`, except during a trial.
    next: Tally,
    is_touched: bool,
}

/// For one side of a sparse grid, the slots of each index as a doubly linked list.
#[derive(Clone, Debug)]
struct Chains {
    side: usize,
    first: Vec<u32>,
    /// For each slot, the one before and the one after.
    links: Vec<[u32; 2]>,
}

#[derive(Clone, Debug)]
struct Sparse {
    slot_of: FxHashMap<u64, u32>,
    free: Vec<u32>,
    chains: Vec<Chains>,
}

#[derive(Clone, Debug)]
pub(super) struct Store {
    sizes: [usize; 2],
    slots: Vec<Slot>,
    sparse: Option<Sparse>,
    touched: Vec<u32>,
}

impl Store {
    /// All zeros. `listed` says on which sides [`Self::for_each_along`] will be asked for.
    pub fn new(sizes: [usize; 2], is_grid: bool, listed: [bool; 2]) -> Self {
        if is_grid && sizes[0] * sizes[1] > DENSE_CELLS {
            let chains = |side: usize| Chains { side, first: vec![END; sizes[side]], links: Vec::new() };
            let chains = (0..2).filter(|&side| listed[side]).map(chains).collect();
            let sparse = Sparse { slot_of: FxHashMap::default(), free: Vec::new(), chains };
            return Self { sizes, slots: Vec::new(), sparse: Some(sparse), touched: Vec::new() };
        }
        let keys = (0..sizes[0] as u32).flat_map(|row| (0..sizes[1] as u32).map(move |column| Key(row, column)));
        Self {
            sizes,
            slots: keys.map(|key| Slot { key, ..Slot::default() }).collect(),
            sparse: None,
            touched: Vec::new(),
        }
    }

    /// The number of indices on a side.
    pub fn size(&self, side: usize) -> usize {
        self.sizes[side]
    }

    /// Makes room for this many cells.
    pub fn reserve(&mut self, cells: usize) {
        if let Some(sparse) = &mut self.sparse {
            sparse.slot_of.reserve(cells);
            self.slots.reserve(cells);
        }
    }

    /// Adds to a key outside any trial, for setting up. Gives its slot.
    pub fn seed(&mut self, key: Key, value: f64, count: i32) -> usize {
        let position = self.slot(key);
        let slot = &mut self.slots[position];
        slot.now.add(value, count);
        slot.next = slot.now;
        position
    }

    /// The slot of a key, which is made if there is none.
    #[inline]
    pub fn slot(&mut self, key: Key) -> usize {
        let Some(Sparse { slot_of, free, chains }) = &mut self.sparse else {
            return key.0 as usize * self.sizes[1] + key.1 as usize;
        };
        *slot_of.entry(key.packed()).or_insert_with(|| {
            let slot = free.pop().unwrap_or_else(|| {
                self.slots.push(Slot::default());
                self.slots.len() as u32 - 1
            });
            self.slots[slot as usize].key = key;
            chains.iter_mut().for_each(|chains| chains.link(key, slot));
            slot
        }) as usize
    }

    /// A key's value before and after the trial.
    #[inline]
    pub fn get(&self, key: Key) -> [f64; 2] {
        match &self.sparse {
            None => self.at_slot(key.0 as usize * self.sizes[1] + key.1 as usize),
            Some(sparse) => sparse.slot_of.get(&key.packed()).map_or([0.0; 2], |&slot| self.at_slot(slot as usize)),
        }
    }

    #[inline]
    pub fn at_slot(&self, slot: usize) -> [f64; 2] {
        [self.slots[slot].now.value, self.slots[slot].next.value]
    }

    /// Adds to a key for this trial.
    #[inline]
    pub fn add(&mut self, key: Key, value: f64, count: i32) {
        let next = self.touch(key);
        *next = next.plus(Tally { value, count });
    }

    /// Gives a key a new value for this trial, and adds to its count.
    pub fn set(&mut self, key: Key, value: f64, count: i32) {
        let next = self.touch(key);
        *next = Tally { value, count: next.count + count };
    }

    #[inline]
    fn touch(&mut self, key: Key) -> &mut Tally {
        let position = self.slot(key);
        let slot = &mut self.slots[position];
        if !std::mem::replace(&mut slot.is_touched, true) {
            self.touched.push(position as u32);
        }
        &mut slot.next
    }

    /// Whether this trial has added to any key.
    #[inline]
    pub fn is_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    /// The keys whose value this trial changes.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = Key> + '_ {
        let slots = self.touched.iter().map(|&slot| &self.slots[slot as usize]);
        slots.filter(|slot| slot.next.value != slot.now.value).map(|slot| slot.key)
    }

    /// Visits the cells with `index` on `side` that are not 0 before or after the trial.
    pub fn for_each_along(&self, side: usize, index: u32, mut visit: impl FnMut(Key, [f64; 2])) {
        let mut visit = |key: Key, values: [f64; 2]| {
            if values != [0.0; 2] {
                visit(key, values);
            }
        };
        let chains = self.sparse.iter().flat_map(|sparse| &sparse.chains).find(|chains| chains.side == side);
        let Some(chains) = chains else {
            let keys = (0..self.sizes[1 - side] as u32).map(|other| Key::with(side, index, other));
            return keys.for_each(|key| visit(key, self.get(key)));
        };
        let mut slot = chains.first[index as usize];
        while slot != END {
            visit(self.slots[slot as usize].key, self.at_slot(slot as usize));
            slot = chains.links[slot as usize][1];
        }
    }

    /// Ends the trial, and keeps its changes or drops them.
    #[inline]
    pub fn settle(&mut self, keep: bool) {
        for position in self.touched.drain(..) {
            let slot = &mut self.slots[position as usize];
            let kept = if keep { slot.next } else { slot.now };
            (slot.now, slot.next, slot.is_touched) = (kept, kept, false);
            if let Some(sparse) = self.sparse.as_mut().filter(|_| slot.now.count == 0) {
                sparse.slot_of.remove(&slot.key.packed());
                sparse.chains.iter_mut().for_each(|chains| chains.unlink(slot.key, position));
                sparse.free.push(position);
            }
        }
    }
}

impl Chains {
    fn link(&mut self, key: Key, slot: u32) {
        self.links.resize(self.links.len().max(slot as usize + 1), [END; 2]);
        let next = std::mem::replace(&mut self.first[key.on(self.side) as usize], slot);
        self.links[slot as usize] = [END, next];
        if next != END {
            self.links[next as usize][0] = slot;
        }
    }

    fn unlink(&mut self, key: Key, slot: u32) {
        let [before, after] = self.links[slot as usize];
        match before {
            END => self.first[key.on(self.side) as usize] = after,
            _ => self.links[before as usize][1] = after,
        }
        if after != END {
            self.links[after as usize][0] = before;
        }
    }
}
