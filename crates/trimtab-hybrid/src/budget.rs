//! Sharing one run's limits among many calls of two backends.

use std::time::{Duration, Instant};

use trimtab_backend::{Progress, Run, StopReason};

/// What one iteration of the exact backend takes from the budget, as a node is far more work than a move.
const NODE_COST: u64 = 100;
/// The iterations for one piece, where the clock must not decide.
const PIECE_NODES: u64 = 200;
/// The time for one piece otherwise, unless the problem is so large that this is not ten scorings of it.
const PIECE_TIME: Duration = Duration::from_millis(200);

pub(crate) struct Budget<'a> {
    run: &'a Run,
    began: Instant,
    /// What counts against [`Run::iterations`]; never less than `evaluations`.
    spent: u64,
    /// What the two backends have counted.
    pub evaluations: u64,
    /// How long it takes to score the whole problem, which must follow every call.
    pub scoring: Duration,
}

impl<'a> Budget<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, began: Instant::now(), spent: 0, evaluations: 0, scoring: Duration::ZERO }
    }

    pub fn must_stop(&self) -> Option<StopReason> {
        self.run.must_stop(self.spent)
    }

    /// The terms of a call that ends when `share` of the whole run has passed.
    fn until(&self, share: f64, seed: u64) -> Run {
        let mut terms = self.run.clone().with_seed(seed);
        terms.iterations =
            self.run.iterations.map(|all| all.min((all as f64 * share).ceil() as u64).saturating_sub(self.spent));
        terms.deadline = self.run.deadline.map(|deadline| {
            let time = deadline.saturating_duration_since(self.began);
            self.began + time.mul_f64(share).min(time.saturating_sub(self.scoring))
        });
        terms
    }

    pub fn for_search(&self, share: f64, seed: u64) -> Run {
        let (terms, before) = (self.until(share, seed), self.evaluations);
        let Some(listener) = self.run.progress.clone() else { return terms };
        terms.with_progress(move |progress: &Progress| {
            let mut progress = progress.clone();
            progress.evaluations += before;
            listener(&progress);
        })
    }

    /// `None` if no piece fits in before `share` of the run has passed.
    pub fn for_piece(&self, share: f64, seed: u64) -> Option<Run> {
        let mut terms = self.until(share, seed).with_until_converged(true);
        (terms.progress, terms.start) = (None, None);
        // One node's worth is kept back to pay for setting the piece up.
        terms.iterations = terms.iterations.map(|left| (left / NODE_COST).saturating_sub(1).min(PIECE_NODES));
        let now = Instant::now();
        if terms.must_stop(0).is_some() || terms.deadline.is_some_and(|end| end < now + 3 * self.scoring) {
            return None;
        }
        if terms.iterations.is_none() {
            terms.deadline = terms.deadline.into_iter().chain([now + self.piece_time()]).min();
        }
        Some(terms)
    }

    pub fn has_iterations_for_piece(&self) -> bool {
        self.run.iterations.is_none_or(|all| all.saturating_sub(self.spent) >= 2 * NODE_COST)
    }

    fn piece_time(&self) -> Duration {
        PIECE_TIME.max(10 * self.scoring)
    }

    /// Whether a piece took at most half of what one may.
    pub fn is_quick(&self, nodes: u64, time: Duration) -> bool {
        if self.run.iterations.is_some() { nodes <= PIECE_NODES / 2 } else { time <= self.piece_time() / 2 }
    }

    pub fn pay_for_search(&mut self, evaluations: u64) {
        self.evaluations += evaluations;
        self.spent = self.spent.saturating_add(evaluations);
    }

    pub fn pay_for_piece(&mut self, nodes: u64) {
        self.evaluations += nodes;
        self.spent = self.spent.saturating_add((nodes + 1).saturating_mul(NODE_COST));
    }
}
