//! Which moves get the room first.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use trimtab_ir::lower::Ceiling;
use trimtab_model::ContainerId;

use crate::draft::Draft;
use crate::rules::Step;

/// Chains of waiting moves are followed this far.
const LONGEST_CHAIN: u8 = 12;

/// By gauge: what `pending` has yet to bring to it.
pub(crate) fn incoming(draft: &mut Draft<'_>, pending: impl Iterator<Item = Step>) -> Vec<f64> {
    let mut incoming = vec![0.0; draft.flight.gauges.len()];
    for step in pending {
        draft.effects(&[step]).iter().for_each(|effect| incoming[effect.gauge] += effect.arriving.unwrap_or(0.0));
    }
    incoming
}

/// How long others wait for the moves out of each container.
pub(crate) struct Queues {
    /// By container: 0 if all that is to come fits at once, and else the length of the chain that waits for room there.
    behind: Vec<u8>,
}

impl Queues {
    pub fn new(draft: &mut Draft<'_>, pending: &[Step]) -> Self {
        let (incoming, flight) = (incoming(draft, pending.iter().copied()), &draft.flight);
        let is_short = |at: usize| !Ceiling::allows(flight.gauges[at].most, flight.gauges[at].settled + incoming[at]);
        let containers = (0..draft.rules.graph.containers() as u32).map(ContainerId);
        let mut behind: Vec<u8> = containers.map(|container| flight.over(container).any(is_short).into()).collect();
        let waiting: Vec<_> = pending.iter().filter(|step| behind[step.to.index()] > 0).collect();
        for length in 1..LONGEST_CHAIN {
            let longer: Vec<_> = waiting.iter().filter(|step| behind[step.from.index()] >= length).collect();
            longer.iter().for_each(|step| behind[step.to.index()] = length + 1);
        }
        Self { behind }
    }

    /// Whether a move takes room that is scarce, and frees none that is.
    pub fn only_takes(&self, step: Step) -> bool {
        self.behind[step.from.index()] == 0 && self.behind[step.to.index()] > 0
    }

    /// Puts first the moves that have the longest chains behind them. A `salt` other than 0 shuffles them instead.
    pub fn sort(&self, draft: &mut Draft<'_>, pending: &mut [Step], salt: u64) {
        if salt != 0 {
            return pending.sort_by_cached_key(|step| FxBuildHasher.hash_one((salt, step.object, salt)));
        }
        pending.sort_by_cached_key(|&step| {
            // Of two equals the larger goes first, as a small one can use what room is left.
            let size: f64 = draft.effects(&[step]).iter().filter_map(|effect| effect.arriving).map(f64::abs).sum();
            // The bits of numbers that are not negative sort as the numbers do.
            (!self.behind[step.from.index()], !(size as f32).to_bits())
        });
    }
}
