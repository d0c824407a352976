//! Compressed lists of lists.

/// For each row, a list of entries. All the lists share one allocation.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows<T> {
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T: Copy> SparseRows<T> {
    /// Sorts `(row, entry)` pairs into `rows` lists, keeping their order within each.
    pub fn new(rows: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0_u32; rows + 2];
        let mut filler = None;
        pairs.clone().for_each(|(row, entry)| {
            starts[row as usize + 2] += 1;
            filler = Some(entry);
        });
        for row in 2..starts.len() {
            starts[row] += starts[row - 1];
        }
        let mut entries = filler.map_or_else(Vec::new, |filler| vec![filler; starts[rows + 1] as usize]);
        pairs.for_each(|(row, entry)| {
            let next = &mut starts[row as usize + 1];
            entries[*next as usize] = entry;
            *next += 1;
        });
        starts.pop();
        Self { starts, entries }
    }

    /// Changes each row in place.
    pub(crate) fn edit_rows(&mut self, mut edit: impl FnMut(&mut [T])) {
        self.starts.windows(2).for_each(|ends| edit(&mut self.entries[ends[0] as usize..ends[1] as usize]));
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.entries[self.starts[row] as usize..self.starts[row + 1] as usize]
    }

    /// The entries of all rows, in order.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub(crate) fn into_entries(self) -> Vec<T> {
        self.entries
    }

    /// Every `(row, entry)`, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> + Clone + '_ {
        (0..self.rows()).flat_map(move |row| self.row(row).iter().map(move |&entry| (row as u32, entry)))
    }
}

impl SparseRows<(u32, f64)> {
    /// Like [`Self::new`], but each row is sorted by column, and the values of a repeated column are added up.
    pub fn summed(rows: usize, pairs: impl Iterator<Item = (u32, (u32, f64))> + Clone) -> Self {
        let Self { mut starts, mut entries } = Self::new(rows, pairs);
        let mut kept = 0;
        for row in 0..rows {
            let range = starts[row] as usize..starts[row + 1] as usize;
            entries[range.clone()].sort_by_key(|entry| entry.0);
            starts[row] = kept as u32;
            for read in range {
                if kept > starts[row] as usize && entries[kept - 1].0 == entries[read].0 {
                    entries[kept - 1].1 += entries[read].1;
                } else {
                    entries[kept] = entries[read];
                    kept += 1;
                }
            }
        }
        starts[rows] = kept as u32;
        entries.truncate(kept);
        Self { starts, entries }
    }

    /// The value at `column` of a row that is sorted by column.
    #[inline]
    pub fn find(&self, row: usize, column: u32) -> Option<f64> {
        let entries = self.row(row);
        // A full row needs no search.
        if let Some(&(found, value)) = entries.get(column as usize)
            && found == column
        {
            return Some(value);
        }
        entries.binary_search_by_key(&column, |entry| entry.0).ok().map(|at| entries[at].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_columns_add_up_within_their_row_only() {
        let pairs = [(2, (5, 1.0)), (0, (5, 2.0)), (2, (1, 4.0)), (2, (5, 8.0)), (3, (5, 16.0))];
        let table = SparseRows::summed(4, pairs.into_iter());
        assert_eq!(table.row(2), [(1, 4.0), (5, 9.0)]);
        assert_eq!((table.find(0, 5), table.find(1, 5), table.find(3, 5)), (Some(2.0), None, Some(16.0)));
    }
}
