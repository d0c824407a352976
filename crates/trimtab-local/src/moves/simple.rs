//! Shifts, swaps, and trades of two objects for one.

use trimtab_eval::{BATCH, Move};
use trimtab_model::ObjectId;

use super::pick::Scan;
use super::{Lead, Target, cheapest, lowest};
use crate::walker::{WALL, Walker};

/// How many candidates of one batch are taken to the rest before the batch is given up.
const FINALISTS: usize = 4;

impl Walker {
    pub fn shift(&mut self, lead: Lead, threshold: f64) -> Option<f64> {
        let scan = self.scan(lead.object, None);
        self.shift_by(scan, lead, threshold)
    }

    /// As [`Self::shift`], but it tries only the likeliest containers.
    pub fn shift_nearby(&mut self, lead: Lead, threshold: f64) -> Option<f64> {
        let scan = self.scan_likeliest(lead.object);
        self.shift_by(scan, lead, threshold)
    }

    #[inline]
    fn shift_by(&mut self, mut scan: Scan, lead: Lead, threshold: f64) -> Option<f64> {
        let base = scan.base;
        let (targets, costs) = scan.parts();
        let made = self.choose(lead, base, costs, threshold, |at, moves| {
            moves.push(Move { object: lead.object, to: targets[at] });
        })?;
        self.aim.recent.rotate_right(1);
        self.aim.recent[0] = self.moves[0].to;
        Some(made)
    }

    pub(super) fn swap(&mut self, lead: Lead, target: Target, guests_only: bool, threshold: f64) -> Option<f64> {
        let to = self.pick_target(lead, target)?;
        let placement = self.engine.placement();
        let window = self.dice.window(if guests_only { placement.guests(to) } else { placement.residents(to) }, BATCH);
        let (mut partners, mut costs) = ([ObjectId(0); BATCH], [0.0; BATCH]);
        let count = window.len();
        partners[..count].copy_from_slice(window);
        let count = self.spend(count);
        self.engine.screen().swaps(lead.object, [lead.from, to], &partners[..count], &mut costs[..count]);
        self.choose(lead, 0.0, &mut costs[..count], threshold, |at, moves| {
            moves.extend([Move { object: lead.object, to }, Move { object: partners[at], to: lead.from }]);
        })
    }

    pub(super) fn trade(&mut self, lead: Lead, target: Target, threshold: f64) -> Option<f64> {
        let to = self.pick_target(lead, target)?;
        let (here, there) = if self.dice.one_in(2) { (lead.from, to) } else { (to, lead.from) };
        let placement = self.engine.placement();
        let third = self.dice.pick(placement.residents(here)).filter(|&third| third != lead.object)?;
        let (mut partners, mut costs, mut count) = ([ObjectId(0); BATCH], [0.0; BATCH], 0);
        for &partner in self.dice.window(placement.residents(to), BATCH).iter().filter(|&&partner| partner != third) {
            partners[count] = partner;
            count += 1;
        }
        let count = self.spend(count);
        self.moves.clear();
        self.suppose(third, there);
        self.engine.screen().swaps(lead.object, [lead.from, to], &partners[..count], &mut costs[..count]);
        // The first part may pass a limit that the second restores, so only the whole has a cost to rely on.
        let mut cost = f64::INFINITY;
        if let Some(best) = cheapest(&costs[..count]) {
            self.suppose(lead.object, to);
            self.suppose(partners[best], lead.from);
            cost = self.engine.screen().supposed_cost();
        }
        self.conclude(cost, lead.hope, threshold)
    }

    /// Makes the best of a batch that passes in full. `build` writes the move of the candidate at a position.
    #[inline]
    fn choose(
        &mut self,
        lead: Lead,
        base: f64,
        costs: &mut [f64],
        threshold: f64,
        build: impl Fn(usize, &mut Vec<Move>),
    ) -> Option<f64> {
        let could_pass = |cost: f64| base + cost < WALL && base + cost - lead.hope <= threshold;
        if !could_pass(lowest(costs)) {
            return None;
        }
        let start = self.dice.below(costs.len());
        // Where the rest decides, the screen's favourites are not the only ones worth a try.
        let by_chance = lead.hope > 0.0 && self.dice.one_in(2);
        for _ in 0..FINALISTS {
            let least = lowest(costs);
            let mut from_start = (start..costs.len()).chain(0..start);
            let at = from_start.find(|&at| if by_chance { could_pass(costs[at]) } else { costs[at] == least });
            let at = at.or_else(|| cheapest(costs)).filter(|&at| could_pass(costs[at]))?;
            self.moves.clear();
            build(at, &mut self.moves);
            let made = self.conclude(base + costs[at], lead.hope, threshold);
            if made.is_some() {
                return made;
            }
            costs[at] = f64::INFINITY;
        }
        None
    }
}
