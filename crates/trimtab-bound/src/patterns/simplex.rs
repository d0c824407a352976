//! The cheapest mix of patterns that holds what is left, by the simplex method. Patterns are found as they are needed.

use super::knapsack::{self, Item};
use super::packing::{Packing, Pattern};

/// A pattern that gains less than this share of its cost does not enter.
const NO_GAIN: f64 = 1e-7;
/// The least entry that is pivoted on.
const LEAST_PIVOT: f64 = 1e-7;

/// What has not been packed yet: by class, and by kind.
#[derive(Clone)]
pub(super) struct Left {
    pub objects: Vec<usize>,
    pub containers: Vec<usize>,
}

impl Left {
    /// How many times a pattern can still be used.
    pub fn admits(&self, pattern: &Pattern) -> usize {
        let each = pattern.counts.iter().map(|&(class, count)| self.objects[class] / count);
        each.fold(self.containers[pattern.kind], usize::min)
    }
}

pub(super) struct Simplex {
    /// The classes that have objects left, and each class's position among them.
    classes: Vec<usize>,
    row_of: Vec<usize>,
    /// The known patterns that what is left admits.
    usable: Vec<usize>,
    /// By row: the pattern of the basis, or none while its class is left out at a high price; and how often it is used.
    pub basis: Vec<Option<usize>>,
    pub amounts: Vec<f64>,
    /// The inverse of the basis, row by row.
    inverse: Vec<f64>,
    prices: Vec<f64>,
    /// No mix costs less.
    pub bound: f64,
    pub pivots: usize,
}

impl Simplex {
    /// `jitter` gives numbers from 0 to 1, which break ties, so that it neither cycles nor ends at the same mix each time.
    pub fn new(packing: &Packing, known: &[Pattern], left: &Left, mut jitter: impl FnMut() -> f64) -> Self {
        let classes: Vec<_> = (0..left.objects.len()).filter(|&class| left.objects[class] > 0).collect();
        let (rows, mut row_of) = (classes.len(), vec![0; left.objects.len()]);
        classes.iter().enumerate().for_each(|(row, &class)| row_of[class] = row);
        Self {
            usable: (0..known.len()).filter(|&pattern| left.admits(&known[pattern]) > 0).collect(),
            basis: vec![None; rows],
            amounts: classes.iter().map(|&class| left.objects[class] as f64 + 1e-7 * jitter()).collect(),
            inverse: (0..rows * rows).map(|cell| f64::from(u8::from(cell % (rows + 1) == 0))).collect(),
            prices: vec![1.5 * packing.kinds.iter().map(|kind| kind.cost).fold(0.0, f64::max); rows],
            bound: 0.0,
            pivots: 0,
            classes,
            row_of,
        }
    }

    /// Brings one pattern into the basis. False if none gains. It adds its work to `work`.
    pub fn step(&mut self, packing: &Packing, known: &mut Vec<Pattern>, left: &Left, work: &mut u64) -> bool {
        let gain = |pattern: &Pattern| {
            let worth = pattern.counts.iter().map(|&(class, count)| count as f64 * self.prices[self.row_of[class]]);
            worth.sum::<f64>() / packing.kinds[pattern.kind].cost - 1.0
        };
        *work += (3 * self.usable.len() + self.inverse.len() / 16) as u64;
        let best =
            self.usable.iter().map(|&pattern| (gain(&known[pattern]), pattern)).max_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.filter(|best| best.0 > NO_GAIN).or_else(|| self.find(packing, known, left, work));
        best.is_some_and(|(gain, at)| self.enter(at, &known[at], gain * packing.kinds[known[at].kind].cost))
    }

    /// The new pattern that gains most for its cost, if any gains. Prices at which none gains give a bound.
    fn find(
        &mut self,
        packing: &Packing,
        known: &mut Vec<Pattern>,
        left: &Left,
        work: &mut u64,
    ) -> Option<(f64, usize)> {
        let each = self.classes.iter().zip(&self.prices);
        let items: Vec<_> = each.map(|(&class, &price)| Item { class, price, most: left.objects[class] }).collect();
        let (mut best, mut is_sure) = (None::<(f64, Pattern)>, true);
        for (at, kind) in packing.kinds.iter().enumerate().filter(|&(at, _)| left.containers[at] > 0) {
            let filling = knapsack::best(&packing.classes, kind, items.clone());
            (*work, is_sure) = (*work + filling.work + 20 * items.len() as u64, is_sure && filling.is_best);
            let found = (filling.worth / kind.cost, Pattern { kind: at, counts: filling.counts });
            best = best.filter(|best| best.0 >= found.0).or(Some(found));
        }
        let (ratio, pattern) = best?;
        if is_sure && ratio > 0.0 {
            let worth: f64 = items.iter().map(|item| item.price.max(0.0) * item.most as f64).sum();
            self.bound = self.bound.max(worth / ratio * (1.0 - 1e-10));
        }
        (ratio > 1.0 + NO_GAIN).then(|| {
            self.usable.push(known.len());
            known.push(pattern);
            (ratio - 1.0, known.len() - 1)
        })
    }

    fn enter(&mut self, at: usize, pattern: &Pattern, gain: f64) -> bool {
        let rows = self.basis.len();
        let of_row =
            |row: &[f64]| pattern.counts.iter().map(|&(class, count)| count as f64 * row[self.row_of[class]]).sum();
        let column: Vec<f64> = self.inverse.chunks(rows).map(of_row).collect();
        let ratios =
            (0..rows).filter(|&row| column[row] > LEAST_PIVOT).map(|row| (self.amounts[row] / column[row], row));
        let Some((amount, leaving)) = ratios.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        let pivot: Vec<_> = self.inverse[leaving * rows..][..rows].iter().map(|cell| cell / column[leaving]).collect();
        for ((row, held), &factor) in self.inverse.chunks_mut(rows).zip(&mut self.amounts).zip(&column) {
            if factor.abs() > 1e-12 {
                row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
                *held = (*held - factor * amount).max(0.0);
            }
        }
        self.prices.iter_mut().zip(&pivot).for_each(|(price, pivot)| *price -= gain * pivot);
        self.inverse[leaving * rows..][..rows].copy_from_slice(&pivot);
        (self.basis[leaving], self.amounts[leaving], self.pivots) = (Some(at), amount, self.pivots + 1);
        true
    }
}
