//! What each row of the lanes is worth to a focus.

use trimtab_ir::SparseRows;
use trimtab_model::ContainerId;

/// The prices of one focus, and what follows from them.
#[derive(Debug)]
pub(crate) struct Prices {
    /// By lane and bend, which has the same position with a guide, as those come last: a price for each key, or none.
    pub by_bend: Vec<Vec<Vec<f64>>>,
    /// The same as the relaxation has them, to go on from.
    pub by_row: Vec<f64>,
    /// The bound that they give on the graph that is searched.
    pub bound: f64,
    /// Whether more work would not have improved them.
    pub is_settled: bool,
    /// Object → its cheapest places at these prices, in order.
    pub preferences: SparseRows<ContainerId>,
}

impl Prices {
    pub fn of(&self, lane: usize, bend: usize, key: usize) -> f64 {
        self.by_bend[lane].get(bend).and_then(|prices| prices.get(key)).copied().unwrap_or(0.0)
    }
}
