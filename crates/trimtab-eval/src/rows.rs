//! The rows that are not on lanes: which of them are broken, and what each weighs while a search may break them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use trimtab_ir::{Key, NodeId, Shape, TOLERANCE};
use trimtab_model::ObjectId;

/// No row's weight grows past this many times its first.
const MOST_GROWTH: f64 = 1e12;

/// Rows that are worked out alike, by their position in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum RowSet {
    /// Keyed by place and index.
    Vector(u32),
    /// Keyed by the two objects, the lower first.
    Pairs(u32),
    /// A kernel's cells, and one of its sums of cells.
    Cells(u32),
    Sums(u32, u32),
    /// All that a small group breaks, keyed by the group.
    Groups(u32),
    /// A node of the general propagator.
    Node(NodeId),
}

pub(crate) type Row = (RowSet, Key);

/// What a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// Two objects.
    Pair([ObjectId; 2]),
    /// A key, whose axes may be of places or of groups.
    At(Shape, Key),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    /// With the excess of each.
    broken: IndexMap<Row, f64, FxBuildHasher>,
    /// The factors on the first weights that are above 1.
    raised: IndexMap<Row, f64, FxBuildHasher>,
    /// The sum and the number of the changes in excess that have been previewed.
    seen: FxHashMap<RowSet, (f64, f64)>,
    /// What a typical breach costs at first, if rows may be broken.
    pub price: Option<f64>,
}

impl Rows {
    pub fn broken(&self) -> usize {
        self.broken.len()
    }

    pub fn broken_at(&self, at: usize) -> Option<Row> {
        self.broken.get_index(at).map(|(row, _)| *row)
    }

    #[inline]
    pub fn add_excess(&mut self, row: Row, change: f64) {
        let before = self.broken.get(&row).copied().unwrap_or(0.0);
        // What is left when a sum cancels is rounding.
        self.set_excess(row, if before + change > 1e-9 * before { before + change } else { 0.0 });
    }

    #[inline]
    pub fn set_excess(&mut self, row: Row, excess: f64) {
        if excess > TOLERANCE {
            self.broken.insert(row, excess);
        } else {
            self.broken.swap_remove(&row);
        }
    }

    pub fn observe(&mut self, (set, _): Row, change: f64) {
        let (sum, count) = self.seen.entry(set).or_default();
        (*sum, *count) = (*sum + change.abs(), *count + 1.0);
    }

    /// What a change in a row's excess costs.
    #[inline]
    pub fn cost(&self, row: Row, change: f64) -> f64 {
        let typical = self.seen.get(&row.0).map_or(1.0, |(sum, count)| sum / count);
        self.price.unwrap_or(0.0) * self.raised.get(&row).unwrap_or(&1.0) * change / typical
    }

    /// Multiplies the weight of a broken row, and tells `set` its new factor.
    pub fn raise(&mut self, at: usize, by: f64, set: impl FnOnce(Row, f64)) {
        let Some(row) = self.broken_at(at) else { return };
        let factor = self.raised.entry(row).or_insert(1.0);
        *factor = (*factor * by).min(MOST_GROWTH);
        set(row, *factor);
    }

    /// Multiplies the weights of the rows that hold, down to their first, and tells `set` each new factor. With `by`
    /// at 0, the broken ones go back too.
    pub fn lower(&mut self, by: f64, mut set: impl FnMut(Row, f64)) {
        self.raised.retain(|row, factor| {
            if by == 0.0 || !self.broken.contains_key(row) {
                *factor = (*factor * by).max(1.0);
                set(*row, *factor);
            }
            *factor > 1.0
        });
    }

    pub fn raised(&self) -> usize {
        self.raised.len()
    }

    pub fn make_strict(&mut self) {
        self.price = None;
        self.raised.clear();
    }
}
