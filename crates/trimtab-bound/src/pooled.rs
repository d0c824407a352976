//! One price for a load in all its places: whatever they cannot hold for less is paid for, wherever it is.
//!
//! It shows that a peak is no lower than the mean, and that the containers in use must have room for everything.

use crate::dual::Dual;
use crate::model::{Cells, Model, is_fixed};

/// The price is found to this many binary digits.
const DIGITS: usize = 48;

/// The best such bound, and its price for each row.
pub(crate) fn best(model: &Model<'_>) -> (f64, Vec<f64>) {
    let (base, free) = (model.least_without_rows(), || Dual::new(model, Vec::new()));
    let value_of = |dual: &Dual<'_, '_>, bought: f64| {
        let mut sum = base;
        dual.add_to(&mut sum);
        sum.add(bought);
        sum.low()
    };
    let mut best = (value_of(&free(), 0.0), Vec::new());
    for priced in &model.loads {
        let Cells::ByPlace { pool, ref open, can_vanish: false, .. } = priced.cells else { continue };
        if !is_fixed(priced.load) || model.graph.range(priced.node).low < 0.0 {
            continue;
        }
        let total = model.graph.range(priced.node).high * (1.0 - 1e-12);
        let Some(price) = clearing_price(model, open, total) else { continue };
        let dual = free().lifted(|cell| (cell == pool).then_some(price));
        let value = value_of(&dual, dual.by_cell[pool as usize] * total);
        best = if value > best.0 { (value, dual.by_row) } else { best };
    }
    best
}

/// The highest price at which some cells would together take less than `total`, if there is one above 0.
fn clearing_price(model: &Model<'_>, cells: &[u32], total: f64) -> Option<f64> {
    let rows_of = |cell: u32| model.rows_of.row(cell as usize).iter().map(|&at| model.rows[at as usize]);
    // A variable above several of the cells is paid by them all.
    let mut per_price = vec![0.0; model.variables.len()];
    let rising = || cells.iter().flat_map(|&cell| rows_of(cell)).filter(|row| row.scale > 0.0);
    rising().for_each(|row| per_price[row.variable as usize] += 1.0 / row.scale);
    let is_short = |price: f64| {
        let taken = |&cell: &u32| {
            let mut left = price;
            let mut each = rows_of(cell).filter(|row| row.scale > 0.0).filter_map(|row| {
                let (variable, per_price) = (model.variables[row.variable as usize], per_price[row.variable as usize]);
                let (earned, most) = (left * per_price, variable.most_price());
                left -= most / per_price;
                (earned <= most).then(|| (variable.cheapest(earned) - row.shift) / row.scale)
            });
            each.next().unwrap_or(f64::INFINITY)
        };
        cells.iter().map(taken).sum::<f64>() < total * (1.0 - 1e-9)
    };
    // Positive numbers sort as their bits do, so halving those finds any size of price.
    let (mut low, mut high) = (1e-150_f64.to_bits(), 1e150_f64.to_bits());
    if !is_short(f64::from_bits(low)) || is_short(f64::from_bits(high)) {
        return None;
    }
    while high - low > 1 << (52 - DIGITS) {
        let middle = low + (high - low) / 2;
        *(if is_short(f64::from_bits(middle)) { &mut low } else { &mut high }) = middle;
    }
    Some(f64::from_bits(low))
}
