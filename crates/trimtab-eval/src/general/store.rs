//! The values of one node, before and after the move on trial.

use trimtab_ir::Key;

use super::edits::{Edit, Edits};
use super::rows::Rows;
use crate::kernel::Tally;

/// A grid is held in full if it has no more cells than this, or no more than `DENSE_FACTOR` for each that is in use.
const DENSE_CELLS: usize = 1 << 10;
const DENSE_FACTOR: usize = 4;

#[derive(Clone, Debug)]
enum Cells {
    /// With the step from one index to the next on each side. Those of the shorter side lie together.
    Dense(Vec<Tally>, [usize; 2]),
    /// With the same cells by the other side, if they are listed along both.
    Sparse(Rows, Option<Rows>),
}

/// A trial leaves the cells as they are, and reads only those that a later stage asks for.
#[derive(Clone, Debug)]
pub(super) struct Store {
    sizes: [usize; 2],
    cells: Cells,
    edits: Edits,
}

impl Store {
    /// A store of these values, each with `count` parts. `listed` says on which sides [`Self::for_each_along`] is used.
    pub fn new(sizes: [usize; 2], is_grid: bool, listed: [bool; 2], values: &[(Key, f64)], count: i32) -> Self {
        let longer = usize::from(sizes[1] > sizes[0]);
        let cells = if is_grid && sizes[0] * sizes[1] > DENSE_CELLS.max(DENSE_FACTOR * values.len()) {
            let rows = |side: usize| Rows::new(side, sizes[side], values.iter().map(|cell| cell.0));
            let side = if listed[1 - longer] && !listed[longer] { 1 - longer } else { longer };
            Cells::Sparse(rows(side), listed[1 - side].then(|| rows(1 - side)))
        } else {
            let steps = if longer == 0 { [sizes[1], 1] } else { [1, sizes[0]] };
            Cells::Dense(vec![Tally::default(); sizes[0] * sizes[1]], steps)
        };
        let mut store = Self { sizes, cells, edits: Edits::default() };
        values.iter().for_each(|&(key, value)| store.cells.set(key, Tally { value, count }));
        store
    }

    /// The number of indices on a side.
    pub fn size(&self, side: usize) -> usize {
        self.sizes[side]
    }

    /// Adds to a key's number of parts outside any trial, for setting up.
    pub fn seed(&mut self, key: Key, count: i32) {
        let mut tally = self.cells.get(key);
        tally.count += count;
        self.cells.set(key, tally);
    }

    /// The number of parts that a key has before the trial.
    #[inline]
    pub fn count(&self, key: Key) -> usize {
        self.cells.get(key).count as usize
    }

    /// A key's value before and after the trial.
    #[inline(always)]
    pub fn get(&self, key: Key) -> [f64; 2] {
        let old = self.cells.get(key);
        [old.value, self.edits.get(key).map_or(old, |edit| edit.applied_to(old)).value]
    }

    /// Adds to a key for this trial.
    #[inline]
    pub fn add(&mut self, key: Key, value: f64, count: i32) {
        self.edits.entry(key).change.add(value, count);
    }

    /// Gives a key a new value for this trial, and adds to its count.
    #[inline]
    pub fn set(&mut self, key: Key, value: f64, count: i32) {
        let edit = self.edits.entry(key);
        (edit.change, edit.replaces) = (Tally { value, count: edit.change.count + count }, true);
    }

    /// What this trial has done to each key, which may come to nothing.
    #[inline]
    pub fn edits(&self) -> &[Edit] {
        &self.edits.list
    }

    /// The values of an edit's key, before and after.
    #[inline]
    pub fn values(&self, edit: &Edit) -> [f64; 2] {
        let old = self.cells.get(edit.key);
        [old.value, edit.applied_to(old).value]
    }

    /// The keys whose value this trial changes.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = Key> + '_ {
        self.edits().iter().filter(|edit| matches!(self.values(edit), [old, new] if old != new)).map(|edit| edit.key)
    }

    /// Visits the cells with `index` on `side` that are not 0 before or after the trial.
    pub fn for_each_along(&self, side: usize, index: u32, mut visit: impl FnMut(Key, [f64; 2])) {
        let mut visit = |key: Key| {
            let values = self.get(key);
            if values != [0.0; 2] {
                visit(key, values);
            }
        };
        match &self.cells {
            Cells::Sparse(rows, _) | Cells::Sparse(_, Some(rows)) if rows.side == side => {
                rows.for_each_in(index, &mut visit);
                let edited = self.edits().iter().map(|edit| edit.key).filter(|key| key.on(side) == index);
                edited.filter(|&key| rows.get(key) == Tally::default()).for_each(visit);
            }
            _ => (0..self.sizes[1 - side] as u32).map(|other| Key::with(side, index, other)).for_each(visit),
        }
    }

    /// Ends the trial, and keeps its changes or drops them.
    #[inline]
    pub fn settle(&mut self, keep: bool) {
        for edit in self.edits.list.iter().filter(|_| keep) {
            let new = edit.applied_to(self.cells.get(edit.key));
            self.cells.set(edit.key, new);
        }
        self.edits.list.clear();
    }
}

impl Cells {
    #[inline(always)]
    fn get(&self, key: Key) -> Tally {
        match self {
            Self::Dense(cells, steps) => cells[key.0 as usize * steps[0] + key.1 as usize * steps[1]],
            Self::Sparse(rows, _) => rows.get(key),
        }
    }

    fn set(&mut self, key: Key, tally: Tally) {
        match self {
            Self::Dense(cells, steps) => cells[key.0 as usize * steps[0] + key.1 as usize * steps[1]] = tally,
            Self::Sparse(rows, mirror) => [rows].into_iter().chain(mirror).for_each(|rows| rows.set(key, tally)),
        }
    }
}
