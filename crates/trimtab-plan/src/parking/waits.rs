//! Who waits for whom to free room, and who would wait for ever.

use trimtab_ir::SparseRows;

use crate::draft::{Draft, Refusal};
use crate::flight::Flight;
use crate::rules::Step;

pub(super) struct Waits<'a> {
    waiting: &'a [(Step, Refusal)],
    /// By gauge: the moves that it has no room for.
    refused: SparseRows<usize>,
    /// By gauge: the waiting moves that would lower it.
    leaving: SparseRows<usize>,
    /// By gauge: for how many more rounds the room that it will get is passed on. 0 if none is in sight.
    reach: Vec<usize>,
    /// By move: whether a walk has been here.
    is_walked: Vec<bool>,
    horizon: usize,
}

impl<'a> Waits<'a> {
    /// A move counts as having its turn coming if a chain of at most `horizon` moves leads to it.
    pub fn new(draft: &mut Draft<'_>, waiting: &'a [(Step, Refusal)], horizon: usize) -> Self {
        let (gauges, mut refused, mut leaving) = (draft.flight.gauges.len(), Vec::new(), Vec::new());
        for (at, &(step, refusal)) in waiting.iter().enumerate() {
            if let Refusal::Full(gauge) = refusal {
                refused.push((gauge as u32, at));
            }
            let lowered = draft.effects(&[step]).iter().filter(|effect| effect.settled < 0.0);
            leaving.extend(lowered.map(|effect| (effect.gauge as u32, at)));
        }
        let [refused, leaving] = [refused, leaving].map(|pairs| SparseRows::new(gauges, pairs.into_iter()));
        let is_walked = vec![false; waiting.len()];
        let mut waits = Self { waiting, refused, leaving, reach: vec![0; gauges], is_walked, horizon };
        if !draft.steps.is_empty() {
            let others = waiting.iter().filter(|entry| !matches!(entry.1, Refusal::Full(_))).map(|entry| entry.0);
            waits.expect(&draft.flight, draft.steps.iter().copied().chain(others));
        }
        waits
    }

    /// The waiting moves that would lower a gauge.
    pub fn leaving(&self, gauge: usize) -> impl Iterator<Item = Step> {
        self.leaving.row(gauge).iter().map(|&at| self.waiting[at].0)
    }

    /// Notes that `steps` will be made, and so perhaps those that wait for the room that they free, and so on.
    pub fn expect(&mut self, flight: &Flight<'_>, steps: impl Iterator<Item = Step>) {
        let (mut steps, mut reach): (Vec<Step>, _) = (steps.collect(), self.horizon);
        while !steps.is_empty() && reach > 0 {
            for gauge in std::mem::take(&mut steps).into_iter().flat_map(|step| flight.over(step.from)) {
                if self.reach[gauge] < reach {
                    self.reach[gauge] = reach;
                    steps.extend(self.refused.row(gauge).iter().map(|&at| self.waiting[at].0));
                }
            }
            reach -= usize::from(self.horizon != usize::MAX);
        }
    }

    /// The gauge that a move waits for, if no room is in sight there.
    fn stalled_at(&self, at: usize) -> Option<usize> {
        let Refusal::Full(gauge) = self.waiting[at].1 else { return None };
        (self.reach[gauge] == 0).then_some(gauge)
    }

    /// Follows what a move waits for, to a cycle or to the head of a chain. Room for any move of the result unties it.
    pub fn knot_ahead_of(&mut self, first: usize) -> Vec<usize> {
        let (mut path, mut next) = (Vec::new(), Some(first).filter(|&at| !self.is_walked[at]));
        while let Some((at, gauge)) = next.and_then(|at| Some((at, self.stalled_at(at)?))) {
            self.is_walked[at] = true;
            path.push((at, gauge));
            let stalled = || self.leaving.row(gauge).iter().copied().filter(|&ahead| self.stalled_at(ahead).is_some());
            next = stalled().find(|&ahead| !self.is_walked[ahead]);
            if next.is_none() {
                let closes = stalled().find_map(|ahead| path.iter().rposition(|entry| entry.0 == ahead));
                return path[closes.unwrap_or(path.len() - 1)..].iter().map(|entry| entry.0).collect();
            }
        }
        Vec::new()
    }
}
