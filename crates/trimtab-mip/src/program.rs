//! A mixed-integer program, in no solver's terms.

use crate::circuit::VarId;
use crate::source::Source;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    /// The circuit's variable.
    pub var: VarId,
    pub low: f64,
    pub high: f64,
    pub is_integer: bool,
    pub cost: f64,
}

/// `terms ≤ limit`, or `terms = limit`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// Where its terms end in [`Program::entries`].
    pub end: usize,
    pub limit: f64,
    pub is_equation: bool,
    pub source: Source,
}

impl Row {
    #[cfg(any(feature = "highs", feature = "cbc"))]
    pub fn low(&self) -> f64 {
        if self.is_equation { self.limit } else { f64::NEG_INFINITY }
    }
}

/// To be minimized. Every number is finite, every column is bounded, and no row is empty or has a column twice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    pub entries: Vec<(u32, f64)>,
    /// The level's value is `unit × cost + offset`.
    pub unit: f64,
    pub offset: f64,
    /// A row without variables is false.
    pub is_contradictory: bool,
}

impl Program {
    pub fn rows(&self) -> impl Iterator<Item = (&Row, &[(u32, f64)])> {
        let starts = [0].into_iter().chain(self.rows.iter().map(|row| row.end));
        self.rows.iter().zip(starts).map(|(row, start)| (row, &self.entries[start..row.end]))
    }

    /// For each column, its `(row, weight)` entries in order.
    pub fn by_column(&self) -> trimtab_ir::SparseRows<(u32, f64)> {
        let entries =
            self.rows().zip(0..).flat_map(|((_, terms), row)| terms.iter().map(move |term| (term.0, (row, term.1))));
        trimtab_ir::SparseRows::new(self.columns.len(), entries.collect::<Vec<_>>().iter().copied())
    }

    pub fn cost(&self, point: &[f64]) -> f64 {
        self.columns.iter().zip(point).map(|(column, value)| column.cost * value).sum()
    }

    /// The level's value for a cost.
    pub fn value(&self, cost: f64) -> f64 {
        self.unit * cost + self.offset
    }

    /// Whether a point meets every bound and row, give or take rounding.
    pub fn admits(&self, point: &[f64]) -> bool {
        let within = |value: f64, limit: f64| value <= limit + 1e-8 + 1e-12 * limit.abs();
        let holds = |(row, terms): (&Row, &[(u32, f64)])| {
            let value = terms.iter().map(|&(column, weight)| weight * point[column as usize]).sum();
            within(value, row.limit) && (!row.is_equation || within(row.limit, value))
        };
        !self.is_contradictory
            && self
                .columns
                .iter()
                .zip(point)
                .all(|(column, &value)| within(column.low, value) && within(value, column.high))
            && self.rows().all(holds)
    }
}
