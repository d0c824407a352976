//! Moves that were refused, by what they wait for, so that a long chain does not look at all of them in each round.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::draft::{Draft, Refusal};
use crate::rules::Step;

/// When something has left, this many of those that wait for it may be refused again before the others are let be.
const MOST_MISSES: usize = 16;

/// By gauge, and after those by container.
#[derive(Default)]
pub(crate) struct Sleepers(FxHashMap<usize, VecDeque<Step>>);

impl Sleepers {
    pub fn add(&mut self, draft: &Draft<'_>, step: Step, refusal: Refusal) {
        let key = match refusal {
            Refusal::Full(gauge) => gauge,
            Refusal::Breaks => draft.flight.gauges.len() + step.to.index(),
            Refusal::Busy => return,
        };
        self.0.entry(key).or_default().push_back(step);
    }

    /// Adds the moves for which the `last` round has made way.
    pub fn wake(&mut self, draft: &mut Draft<'_>, last: &[Step]) {
        let ends = |step: &Step| draft.flight.over(step.from).chain([draft.flight.gauges.len() + step.from.index()]);
        let mut keys: Vec<_> = last.iter().flat_map(ends).collect();
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let mut refused = Vec::new();
            while let Some(step) =
                self.0.get_mut(&key).filter(|_| refused.len() < MOST_MISSES).and_then(VecDeque::pop_front)
            {
                if draft.assignment()[step.object.index()] == step.from && !draft.is_moving(step.object) {
                    refused.extend(draft.add(&[step]).err().map(|refusal| (step, refusal)));
                }
            }
            refused.into_iter().for_each(|(step, refusal)| self.add(draft, step, refusal));
        }
    }
}
