//! A sparse grid as one small hash table for each row, so that the few cells of a group lie together in memory.

use trimtab_ir::Key;

use crate::kernel::Tally;

/// The column of a slot that holds no cell.
const VACANT: u32 = u32::MAX;
/// A removal works out a row's signature again only if the row has no more slots than this. A longer one's is full.
const SHORT_ROW: usize = 64;

/// A [`Tally`] and its column, in the room of the tally alone.
#[derive(Clone, Copy, Debug)]
struct Slot {
    value: f64,
    count: i32,
    column: u32,
}

const EMPTY: Slot = Slot { value: 0.0, count: 0, column: VACANT };

/// A run of slots, probed linearly. Its length is 0 or a power of two, and some of it is always vacant.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    start: u32,
    length: u32,
    held: u32,
    /// Has the [`bit`] of each column that is held, so that most absent cells are known without reading a slot.
    signature: u32,
}

#[inline]
fn scramble(column: u32) -> u32 {
    column.wrapping_mul(0x9e37_79b9)
}

#[inline]
fn bit(column: u32) -> u32 {
    1 << (column % 32)
}

impl Row {
    /// Where the search for a column begins.
    #[inline]
    fn home(self, column: u32) -> u32 {
        ((u64::from(scramble(column)) * u64::from(self.length)) >> 32) as u32
    }

    fn slots(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rows {
    /// The side of a key that says which row it is in.
    pub side: usize,
    rows: Vec<Row>,
    slots: Vec<Slot>,
    /// The starts of the runs that rows have given up, by the logarithm of their length.
    spare: Vec<Vec<u32>>,
}

impl Rows {
    /// An empty grid with room for `expected`.
    pub fn new(side: usize, rows: usize, expected: impl Iterator<Item = Key>) -> Self {
        let mut counts = vec![0_u32; rows];
        expected.for_each(|key| counts[key.on(side) as usize] += 1);
        let mut end = 0;
        let lay_out = |count| {
            let row = Row { start: end, length: length_for(count), ..Row::default() };
            end += row.length;
            row
        };
        let rows = counts.into_iter().map(lay_out).collect();
        Self { side, rows, slots: vec![EMPTY; end as usize], spare: vec![Vec::new(); 32] }
    }

    /// The position in `row` of a column, or else of the vacancy that it would take.
    #[inline]
    fn probe(&self, row: Row, column: u32) -> u32 {
        let mut at = row.home(column);
        loop {
            let found = self.slots[(row.start + at) as usize].column;
            if found == column || found == VACANT {
                return at;
            }
            at = (at + 1) & (row.length - 1);
        }
    }

    #[inline]
    pub fn get(&self, key: Key) -> Tally {
        let (row, column) = (self.rows[key.on(self.side) as usize], key.on(1 - self.side));
        if row.signature & bit(column) == 0 {
            return Tally::default();
        }
        let Slot { value, count, .. } = self.slots[(row.start + self.probe(row, column)) as usize];
        Tally { value, count }
    }

    /// Sets a cell. One that is 0 and has no parts takes no room.
    pub fn set(&mut self, key: Key, tally: Tally) {
        let (index, column) = (key.on(self.side) as usize, key.on(1 - self.side));
        if tally == Tally::default() {
            return self.remove(index, column);
        }
        let Row { held, length, .. } = self.rows[index];
        if 4 * (u64::from(held) + 1) > 3 * u64::from(length) {
            self.resize(index, (2 * length).max(4));
        }
        self.put(index, Slot { value: tally.value, count: tally.count, column });
    }

    /// Visits the keys of a row's cells.
    pub fn for_each_in(&self, index: u32, mut visit: impl FnMut(Key)) {
        let held = self.slots[self.rows[index as usize].slots()].iter().filter(|slot| slot.column != VACANT);
        held.for_each(|slot| visit(Key::with(self.side, index, slot.column)));
    }

    fn put(&mut self, index: usize, slot: Slot) {
        let at = self.rows[index].start + self.probe(self.rows[index], slot.column);
        let row = &mut self.rows[index];
        row.held += u32::from(std::mem::replace(&mut self.slots[at as usize], slot).column == VACANT);
        row.signature |= bit(slot.column);
    }

    fn remove(&mut self, index: usize, column: u32) {
        let row = self.rows[index];
        if row.held == 0 {
            return;
        }
        let (mut hole, wrap) = (self.probe(row, column), row.length - 1);
        let slots = &mut self.slots[row.slots()];
        if slots[hole as usize].column == VACANT {
            return;
        }
        // Later cells move up into the hole if their searches pass it.
        let mut next = (hole + 1) & wrap;
        while slots[next as usize].column != VACANT {
            if next.wrapping_sub(row.home(slots[next as usize].column)) & wrap >= next.wrapping_sub(hole) & wrap {
                slots[hole as usize] = slots[next as usize];
                hole = next;
            }
            next = (next + 1) & wrap;
        }
        slots[hole as usize] = EMPTY;
        self.rows[index].held -= 1;
        if slots.len() <= SHORT_ROW {
            let held = slots.iter().filter(|slot| slot.column != VACANT);
            self.rows[index].signature = held.fold(0, |signature, slot| signature | bit(slot.column));
        } else if row.held <= row.length / 8 {
            self.resize(index, row.length / 2);
        }
    }

    fn resize(&mut self, index: usize, length: u32) {
        let start = self.spare[length.ilog2() as usize].pop().unwrap_or_else(|| {
            let end = u32::try_from(self.slots.len() + length as usize).expect("a grid has under 2^32 slots");
            self.slots.resize(end as usize, EMPTY);
            end - length
        });
        let old = std::mem::replace(&mut self.rows[index], Row { start, length, ..Row::default() });
        for at in old.slots() {
            let slot = std::mem::replace(&mut self.slots[at], EMPTY);
            if slot.column != VACANT {
                self.put(index, slot);
            }
        }
        if old.length > 0 {
            self.spare[old.length.ilog2() as usize].push(old.start);
        }
    }
}

/// The length of a row that can hold `count` cells, and one more, without growing.
fn length_for(count: u32) -> u32 {
    if count == 0 { 0 } else { (count + count / 3 + 2).next_power_of_two() }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn rows_hold_what_a_map_holds_as_they_grow_and_shrink() {
        let (mut rows, mut map) = (Rows::new(1, 3, [Key(5, 0)].into_iter()), BTreeMap::new());
        let mut state = 1_u32;
        for step in 0..12_000 {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let key = Key((state >> 8) % 300, (state >> 24) % 3);
            // Spells of filling alternate with spells of emptying.
            if step % 6000 < 1500 || step % 50 == 0 {
                rows.set(key, Tally { value: f64::from(step), count: 1 });
                map.insert(key, f64::from(step));
            } else {
                rows.set(key, Tally::default());
                map.remove(&key);
            }
            if step % 100 == 0 {
                let mut held = Vec::new();
                (0..3).for_each(|row| rows.for_each_in(row, |key| held.push((key, rows.get(key).value))));
                held.sort_by_key(|cell| cell.0);
                assert_eq!(held, Vec::from_iter(map.clone()));
            }
            assert_eq!(rows.get(key).value, map.get(&key).copied().unwrap_or(0.0));
        }
    }
}
