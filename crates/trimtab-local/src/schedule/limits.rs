//! Fitting the rounds to the run's limits.

use std::cell::Cell;
use std::time::{Duration, Instant};

use trimtab_backend::Run;
use trimtab_model::StopReason;

use crate::budget::Budget;
use crate::parallel::Workers;
use crate::params::limits::{LEAST_WORK, TIDYING_SHARE};

pub(crate) struct Limits<'a> {
    run: &'a Run,
    started: Instant,
    /// Those of all the searches of the run, up to the last round.
    evaluations: &'a Cell<u64>,
    /// Nanoseconds for each unit of work, as last measured. It is used only where there is a deadline.
    pace: f64,
}

impl<'a> Limits<'a> {
    pub fn new(run: &'a Run, started: Instant, evaluations: &'a Cell<u64>) -> Self {
        Self { run, started, evaluations, pace: 4.0 }
    }

    pub fn evaluations(&self) -> u64 {
        self.evaluations.get()
    }

    pub fn count(&self, evaluations: u64) {
        self.evaluations.set(self.evaluations() + evaluations);
    }

    /// Takes note that a round that was to have `expected` work did `work` in `time`.
    pub fn learn(&mut self, time: Duration, work: u64, expected: u64) {
        // A round that had little to do says little.
        let prior = expected as f64 / 4.0 + 1.0;
        self.pace = (time.as_nanos() as f64 + self.pace * prior) / (work as f64 + prior);
    }

    /// The end of the search, which leaves time for tidying.
    pub fn deadline(&self, workers: &Workers) -> Option<Instant> {
        let leader = workers.leader();
        let tidying = Duration::from_nanos(leader.engine.placement().away().len() as u64 * leader.work.apply);
        self.end(workers).map(|end| end - tidying.min(end.saturating_duration_since(self.started) / TIDYING_SHARE))
    }

    /// The end of tidying, which leaves the caller time for the moves.
    pub fn end(&self, workers: &Workers) -> Option<Instant> {
        let for_moves = self.run.time_per_move * workers.leader().engine.placement().away().len() as u32;
        self.run.deadline.map(|end| end.checked_sub(for_moves).unwrap_or(end))
    }

    pub fn must_stop(&self, workers: &Workers) -> Option<StopReason> {
        let is_late = self.deadline(workers).is_some_and(|deadline| Instant::now() >= deadline);
        self.run.must_stop(self.evaluations()).or(is_late.then_some(StopReason::TimeLimit))
    }

    fn evaluations_left(&self) -> Option<u64> {
        self.run.iterations.map(|all| all - self.evaluations())
    }

    /// About how much more work each state can do.
    pub fn work_left(&self, workers: &Workers) -> f64 {
        let time = self.deadline(workers).map(|end| end.saturating_duration_since(Instant::now()));
        let by_time = time.map_or(f64::INFINITY, |time| time.as_nanos() as f64 / self.pace);
        self.evaluations_left().map_or(by_time, |left| by_time.min(left as f64 * workers.work_per_evaluation()))
    }

    /// The budget of a round that would like `work`. If less than `margin` times that is left, it gets all that
    /// there is, or half of that while other focuses are waiting.
    pub fn budget(&self, workers: &Workers, work: u64, margin: f64, others_wait: bool) -> Budget {
        let left = self.work_left(workers);
        let is_short = left < margin * work as f64;
        let (expected_work, most_work) = match (is_short, others_wait) {
            (false, _) => (work, work),
            // The limit that is really there ends it, unless its moves stop counting as evaluations.
            (true, false) => (left as u64, (8.0 * left) as u64 + LEAST_WORK),
            (true, true) => [(left as u64 / 2).min(work).max(LEAST_WORK); 2].into(),
        };
        Budget {
            work: most_work,
            expected_work,
            is_last: is_short && !others_wait,
            evaluations: self.evaluations_left(),
            period: self.deadline(workers).map(|deadline| (Instant::now(), deadline)),
            cancel: self.run.cancel.clone(),
        }
    }
}
