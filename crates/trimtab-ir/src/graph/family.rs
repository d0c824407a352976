//! The values of a node.

use std::sync::Arc;

use super::Key;

/// A value for each key of a shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Family {
    /// For a grid, the cells that are held, sorted. A line or scalar holds all its keys.
    cells: Option<Arc<[Key]>>,
    values: Arc<[f64]>,
}

impl Family {
    pub(crate) fn dense(values: impl Into<Arc<[f64]>>) -> Self {
        Self { cells: None, values: values.into() }
    }

    pub(crate) fn sparse(cells: Arc<[Key]>, values: impl Into<Arc<[f64]>>) -> Self {
        Self { cells: Some(cells), values: values.into() }
    }

    /// A grid from cells in any order; those with one key add up. `sizes` are those of the axes.
    pub(crate) fn summing(mut cells: Vec<(Key, f64)>, sizes: [usize; 2]) -> Self {
        sort_cells(&mut cells, sizes);
        cells.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
        Self::sparse(cells.iter().map(|cell| cell.0).collect(), cells.iter().map(|cell| cell.1).collect::<Arc<_>>())
    }

    /// The cells that a grid holds, sorted.
    pub fn cells(&self) -> Option<&Arc<[Key]>> {
        self.cells.as_ref()
    }

    /// The values that are held: for a line, one for each key; for a grid, one for each of [`Self::cells`].
    pub fn values(&self) -> &Arc<[f64]> {
        &self.values
    }

    /// The value that is held for `key`.
    #[inline]
    pub fn get(&self, key: Key) -> Option<f64> {
        match &self.cells {
            None => Some(self.values[key.0 as usize]),
            Some(cells) => cells.binary_search(&key).ok().map(|at| self.values[at]),
        }
    }

    /// Every key that is held, in order, with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Key, f64)> + Clone + '_ {
        let key = |at: usize| self.cells.as_ref().map_or(Key(at as u32, 0), |cells| cells[at]);
        self.values.iter().enumerate().map(move |(at, &value)| (key(at), value))
    }
}

/// A stable sort by key: by counting where the axes are short enough for that to be linear.
pub(crate) fn sort_cells(cells: &mut Vec<(Key, f64)>, sizes: [usize; 2]) {
    if sizes[0] + sizes[1] > 8 * cells.len() {
        return cells.sort_by_key(|cell| cell.0.packed());
    }
    for side in [1, 0] {
        if !cells.is_sorted_by_key(|cell| cell.0.on(side)) {
            *cells =
                super::SparseRows::new(sizes[side], cells.iter().map(|&cell| (cell.0.on(side), cell))).into_entries();
        }
    }
}
