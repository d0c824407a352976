//! First prices: load by load, each cell that is over gets the price at which enough of its objects would rather leave.
//!
//! Where the others have room, as in most rebalancing, that is close to the best there is.

use trimtab_ir::SparseRows;

use crate::dual::Dual;
use crate::model::{Cells, Model};
use crate::offers::Offers;

/// Raises the prices by row. Gives the work that it took.
pub(crate) fn raise(model: &Model<'_>, offers: &Offers, prices: &mut Vec<f64>, is_over: &dyn Fn() -> bool) -> u64 {
    let (mut leavers, mut work) = (Vec::new(), 0);
    prices.resize(model.rows.len(), 0.0);
    for priced in model.loads.iter().take_while(|_| offers.choosers() > 0 && !is_over()) {
        let Cells::ByPlace { first, pool, .. } = priced.cells else { continue };
        let (by_cell, cells) = (Dual::new(model, prices.clone()).by_cell, first as usize..pool as usize);
        // By place: what each object that chooses it would lose for each unit by leaving, and its size.
        leavers.clear();
        for own in (0..offers.choosers()).map(|chooser| offers.of(chooser)) {
            let (mut best, mut least, mut next) = (own.start, f64::INFINITY, f64::INFINITY);
            for (offer, cost) in own.map(|offer| (offer, offers.priced(offer, &by_cell))) {
                next = next.min(cost.max(least));
                (best, least) = if cost < least { (offer, cost) } else { (best, least) };
            }
            let held = offers.entries(best).filter(|(cell, size)| cells.contains(cell) && *size > 0.0);
            leavers
                .extend(held.map(|(cell, size)| (cell as u32 - first, (((next - least) / size) as f32, size as f32))));
        }
        let (by_place, mut held) = (SparseRows::new(cells.len(), leavers.iter().copied()), Vec::new());
        for (place, cell) in cells.enumerate() {
            held.splice(.., by_place.row(place).iter().copied());
            shed(model, cell, offers.fixed[cell], &mut held, prices);
        }
        work += 2 * offers.pass();
    }
    work
}

fn shed(model: &Model<'_>, cell: usize, fixed: f64, held: &mut [(f32, f32)], prices: &mut [f64]) {
    let (all, mut raised) = (fixed + held.iter().map(|leaver| f64::from(leaver.1)).sum::<f64>(), 0.0);
    for &at in model.rows_of.row(cell) {
        let (row, price) = (model.rows[at as usize], &mut prices[at as usize]);
        let variable = model.variables[row.variable as usize];
        let mut excess = all - (variable.low - row.shift) / row.scale;
        if row.scale <= 0.0 || !variable.is_flat() || excess <= 0.0 {
            continue;
        }
        held.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let last = held.iter().find(|leaver| {
            excess -= f64::from(leaver.1);
            excess <= 0.0
        });
        let wanted = last.or(held.last()).map_or(0.0, |leaver| f64::from(leaver.0));
        let more = ((wanted - raised) / row.scale).min(variable.most_price() - *price).max(0.0);
        (*price, raised) = (*price + more, raised + more * row.scale);
    }
}
