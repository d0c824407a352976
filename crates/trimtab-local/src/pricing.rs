//! Asking for a level's bound and prices, and reading the prices as those of the lanes' hinges.

use trimtab_bound::{Effort, Priced, Relaxation};
use trimtab_eval::{Channel, Lane};
use trimtab_ir::{Graph, Node};

use crate::bounds::Bounds;
use crate::params::pricing::{
    ENOUGH_TO_STEER, FREE_WORK, LEAST_WORK, QUICK_WORK, ROUNDS, SHARE, SHARE_WITH_PREFERENCES, SPARED_IN_LONG_RUNS,
};
use crate::state::{SearchState, is_hinge};
use crate::structure::{Prices, Structure};

/// The work that prices may take before a `round`, with so much `left` of the run. `None` if it cannot spare enough.
pub(crate) fn pricing_work(structure: &Structure, round: u64, left: f64) -> Option<u64> {
    let (objects, has_preferences) = (structure.movable.len() as f64, !structure.preferences.is_empty());
    let share = if has_preferences { SHARE_WITH_PREFERENCES } else { SHARE };
    let allowed = (share * left).min((ROUNDS * round as f64).max(QUICK_WORK));
    let needed = QUICK_WORK.clamp(SPARED_IN_LONG_RUNS * objects, ENOUGH_TO_STEER * objects);
    (has_preferences || allowed >= needed).then_some(allowed.max(LEAST_WORK * objects).max(FREE_WORK) as u64)
}

/// What a level's bound is of.
#[derive(Clone, Copy)]
pub(crate) struct Graphs<'a> {
    pub searched: &'a Graph,
    /// The same graph, or the one of which that merges some objects. Only its bounds are bounds of the problem.
    pub original: &'a Graph,
}

impl<'a> Graphs<'a> {
    pub fn is_merged(self) -> bool {
        !std::ptr::eq(self.searched, self.original)
    }

    /// Raises a level's bound by counting alone.
    pub fn count(self, state: &SearchState, level: usize, bounds: &mut Bounds) {
        let zeros = state.zeros_above(level);
        bounds.raise(state, level, Relaxation::new(self.original, level, &zeros).counted(), &zeros);
    }

    /// Finds prices for a level, and raises its bound. The state must be feasible, and turned to the level.
    pub fn price(self, state: &mut SearchState, level: usize, effort: &Effort<'_>, bounds: &mut Bounds) -> Prices {
        let (zeros, is_merged) = (state.zeros_above(level), self.is_merged());
        let effort = Effort { work: effort.work / (1 + u64::from(is_merged)), ..*effort };
        let priced = Relaxation::new(self.searched, level, &zeros).price(&effort);
        let of_original =
            is_merged.then(|| Relaxation::new(self.original, level, &zeros).price(&Effort { earlier: &[], ..effort }));
        bounds.raise(state, level, of_original.as_ref().unwrap_or(&priced).bound, &zeros);
        state.spent.work += priced.work + of_original.map_or(0, |it| it.work);

        let Priced { bound, mut prices, by_row, preferences, is_settled, .. } = priced;
        if !is_settled && state.structure.preferences.is_empty() {
            // Rough prices would only lead objects astray that have no reason to go anywhere.
            prices.clear();
        }
        let of_lane = |lane: &Lane| {
            let is_its = |node| matches!(self.searched.node(node), Node::Load(load) if load == lane.load());
            let by_key = prices.iter().find(|priced| is_its(priced.0));
            by_key.map_or(Vec::new(), |(_, by_key)| by_bend(lane, state.focus.channel(), by_key))
        };
        let by_bend = state.engine.screen().lanes().iter().map(of_lane).collect();
        Prices { by_bend, by_row, bound, is_settled, preferences }
    }
}

/// Gives each key's price to the hinges of a channel, as far as their weights go, and what is left to a limit.
fn by_bend(lane: &Lane, channel: Channel, by_key: &[f64]) -> Vec<Vec<f64>> {
    let (mut left, mut prices) = (by_key.to_vec(), vec![Vec::new(); lane.bends().len()]);
    for wanted in [channel, Channel::EXCESS] {
        let hinges = lane.bends().iter().zip(&mut prices).filter(|(it, _)| it.channel == Some(wanted) && is_hinge(it));
        for (hinge, prices) in hinges {
            for (left, breakpoint) in left.iter_mut().zip(&hinge.breakpoints) {
                let price = if *left * breakpoint.scale > 0.0 {
                    (*left / breakpoint.scale).min(breakpoint.weight)
                } else {
                    0.0
                };
                prices.push(price.max(0.0));
                *left -= price.max(0.0) * breakpoint.scale;
            }
        }
    }
    prices
}
