//! More rows, which hold because objects are whole and which splitting them would break.

use trimtab_ir::{NOWHERE, SparseRows};

use crate::model::{Model, Row};
use crate::offers::Offers;
use crate::params::{LINKED_OFFERS, MOST_LEAVING, MOST_LINKS};

#[derive(Clone, Default)]
pub(crate) struct Cuts {
    /// Each has a new cell of its own, which counts the objects that take some offers.
    rows: Vec<Row>,
    /// `(offer, cell)`.
    counts: Vec<(u32, u32)>,
}

impl Cuts {
    pub fn find(model: &Model<'_>, offers: &Offers) -> Option<Self> {
        let mut cuts = Self::default();
        links(model, offers, &mut cuts);
        departures(model, offers, &mut cuts);
        (!cuts.rows.is_empty()).then_some(cuts)
    }

    fn push(
        &mut self,
        model: &Model<'_>,
        (variable, scale, shift): (u32, f64, f64),
        offers: impl Iterator<Item = u32>,
    ) {
        let cell = (model.ceilings.len() + self.rows.len()) as u32;
        self.rows.push(Row { cell, variable, scale, shift });
        self.counts.extend(offers.map(|offer| (offer, cell)));
    }

    /// They come after the rows that there are.
    pub fn add_to(mut self, model: &mut Model<'_>, offers: &mut Offers) {
        model.ceilings.resize(model.ceilings.len() + self.rows.len(), f64::INFINITY);
        model.rows.extend(self.rows);
        model.index_rows();
        self.counts.sort_unstable();
        offers.add_counts(&self.counts, model.ceilings.len());
    }
}

/// Where objects care which place they are in, a share of a limit lets each open its favourite only a little. So for each
/// of its cheapest offers, the place is in use as far as the object is there.
fn links(model: &Model<'_>, offers: &Offers, cuts: &mut Cuts) {
    let Some(opening) = model.opening.as_ref().filter(|_| offers.has_lists) else { return };
    for chooser in (0..offers.choosers()).filter(|&chooser| opening.opens[offers.objects[chooser].index()]) {
        let mut cheapest: Vec<_> = offers.of(chooser).collect();
        cheapest.sort_by(|&a, &b| offers.costs[a].total_cmp(&offers.costs[b]));
        for offer in cheapest.into_iter().take(LINKED_OFFERS.min(MOST_LINKS / offers.choosers())) {
            if let Some(&variable) =
                opening.variable_of.get(offers.containers[offer].index()).filter(|&&it| it != NOWHERE)
            {
                cuts.push(model, (variable, 1.0, 0.0), [offer as u32].into_iter());
            }
        }
    }
}

/// If every object took its cheapest offer, some rows would be over. Even if the largest leave, it takes a whole number
/// of them to mend one, and each fewer leaves at least what the last would have taken off.
fn departures(model: &Model<'_>, offers: &Offers, cuts: &mut Cuts) {
    if model.loads.iter().any(|priced| model.graph.range(priced.node).low < 0.0) {
        return;
    }
    let cheapest = |chooser| offers.of(chooser).min_by(|&a, &b| offers.costs[a].total_cmp(&offers.costs[b]));
    let favourites: Vec<_> = (0..offers.choosers()).filter_map(cheapest).collect();
    let entries =
        favourites.iter().flat_map(|&offer| offers.entries(offer).map(move |it| (it.0 as u32, (offer as u32, it.1))));
    let (by_cell, mut sizes) = (SparseRows::new(offers.fixed.len(), entries), Vec::new());
    for (cell, held) in (0..by_cell.rows()).map(|cell| (cell, by_cell.row(cell))) {
        let load = offers.fixed[cell] + held.iter().map(|entry| entry.1).sum::<f64>();
        let is_flat = |row: &Row| row.scale > 0.0 && model.variables[row.variable as usize].is_flat();
        let Some(row) = model.rows_of.row(cell).iter().map(|&at| model.rows[at as usize]).find(is_flat) else {
            continue;
        };
        let low = model.variables[row.variable as usize].low;
        let ceiling = (low - row.shift) / row.scale;
        let mut left = load - ceiling - 1e-11 * (load + ceiling.abs());
        // An offer that is in a cell twice would leave with both parts.
        if left <= 0.0 || !held.is_sorted_by(|a, b| a.0 < b.0) {
            continue;
        }
        sizes.splice(.., held.iter().map(|entry| entry.1));
        sizes.sort_unstable_by(|a, b| b.total_cmp(a));
        let is_last = |size: &f64| {
            *size >= left || {
                left -= size;
                false
            }
        };
        if let Some(before_last) = sizes.iter().take(MOST_LEAVING).position(is_last) {
            let (scale, staying) = (row.scale * left, (held.len() - before_last - 1) as f64);
            cuts.push(model, (row.variable, scale, low - scale * staying), held.iter().map(|entry| entry.0));
        }
    }
}
