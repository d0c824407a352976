//! The largest, the n-th largest, and the sum of the k largest.

use std::rc::Rc;

use trimtab_ir::Interval;

use super::{Circuit, Definition, Linear, grain, unit_for};

impl Circuit {
    /// The largest of one or more items.
    pub fn max(&mut self, mut items: Vec<Linear>) -> Linear {
        let floor = |item: &Linear| item.range().low;
        let keeper = (0..items.len()).max_by(|&a, &b| floor(&items[a]).total_cmp(&floor(&items[b])));
        let keeper = items.remove(keeper.unwrap_or(0));
        items.retain(|item| item.range().high > floor(&keeper));
        if items.is_empty() {
            return keeper;
        }
        if let ([only], Some(least)) = (&items[..], keeper.as_constant())
            && let Some(bit) = only.as_bit()
        {
            return bit * (only.range().high - least) + least;
        }
        items.push(keeper);
        self.ranked_variable(items, 0)
    }

    /// The absolute value, which unlike other maxima of two is known not to be negative.
    pub fn magnitude(&mut self, value: &Linear) -> Linear {
        let (items, unit, grain) = in_units(vec![value.clone(), -value.clone()]);
        let range = Interval::new(0.0, items[0].range().magnitude());
        self.add(Definition::Nth(items, 0), range, grain) * unit
    }

    pub fn min(&mut self, items: Vec<Linear>) -> Linear {
        -self.max(items.into_iter().map(|item| -item).collect())
    }

    /// The sum of the items at ranks `from..to`, where the largest has rank 0.
    pub fn ranked(&mut self, items: Vec<Linear>, from: usize, to: usize) -> Linear {
        match (from, to.min(items.len())) {
            (from, to) if from >= to => 0.0.into(),
            (0, 1) => self.max(items),
            (0, to) if to == items.len() => self.sum(items),
            (from, to) if from + 1 == items.len() && to == items.len() => self.min(items),
            (from, to) if from + 1 == to => self.ranked_variable(items, from),
            (0, to) => {
                let (items, unit, grain) = in_units(items);
                let range = ranked_range(&items, 0, to);
                self.add(Definition::Top(items, to), range, grain) * unit
            }
            (from, to) => {
                let (wide, narrow) = (self.ranked(items.clone(), 0, to), self.ranked(items, 0, from));
                self.difference(&wide, &narrow)
            }
        }
    }

    pub(super) fn ranked_variable(&mut self, items: Vec<Linear>, rank: usize) -> Linear {
        let (items, unit, grain) = in_units(items);
        let range = ranked_range(&items, rank, rank + 1);
        self.add(Definition::Nth(items, rank), range, grain) * unit
    }
}

/// The items in a common unit, that unit, and their grain in it.
fn in_units(items: Vec<Linear>) -> (Rc<[Linear]>, f64, f64) {
    let unit = unit_for(&items);
    let items: Rc<[_]> = items.into_iter().map(|item| item * (1.0 / unit)).collect();
    let grain = grain::of_grains(items.iter().map(Linear::grain));
    (items, unit, grain)
}

pub(super) fn ranked_range(items: &[Linear], from: usize, to: usize) -> Interval {
    let end = |pick: fn(Interval) -> f64| {
        let mut ends: Vec<f64> = items.iter().map(|item| pick(item.range())).collect();
        ends.sort_by(|a, b| b.total_cmp(a));
        ends[from..to].iter().sum()
    };
    Interval::new(end(|range| range.low), end(|range| range.high))
}
