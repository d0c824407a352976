//! Telling the caller how the search is going, but not too often.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use trimtab_backend::{Progress, Run};
use trimtab_eval::Channel;

use crate::params::reporter::REPORT_EVERY;
use crate::state::SearchState;

pub(crate) struct Reporter<'a> {
    run: &'a Run,
    /// Each state's in this round, as last heard.
    evaluations: Vec<AtomicU64>,
    /// The evaluations before this round; `None` if it is not to be reported.
    earlier: Option<u64>,
    began: Instant,
    last: Mutex<Option<Instant>>,
}

impl<'a> Reporter<'a> {
    pub fn new(run: &'a Run) -> Self {
        Self { run, evaluations: Vec::new(), earlier: None, began: Instant::now(), last: Mutex::new(None) }
    }

    pub fn begin_round(&mut self, earlier: Option<u64>, states: usize) {
        (self.earlier, self.evaluations) = (earlier, (0..states).map(|_| AtomicU64::new(0)).collect());
    }

    /// Hears from a thread that has made `evaluations` in this round. The first one's best assignment is reported.
    pub fn hear(&self, at: usize, state: &SearchState, evaluations: u64) {
        let is_wanted = self.run.progress.is_some() && state.spent.evaluations > 0;
        let Some(earlier) = self.earlier.filter(|_| is_wanted) else { return };
        self.evaluations[at].store(evaluations, Ordering::Relaxed);
        let Some(mut last) = (at == 0).then(|| self.last.lock().ok()).flatten() else { return };
        // More often at first, when the most is gained.
        if last.is_none_or(|last| last.elapsed() >= REPORT_EVERY.min((last - self.began) / 8)) {
            *last = Some(Instant::now());
            let evaluations = earlier + self.evaluations.iter().map(|count| count.load(Ordering::Relaxed)).sum::<u64>();
            let at_best = |channel| state.engine.total(channel) - state.engine.change(channel);
            let objective = (0..state.engine.program().graph().levels()).map(|level| at_best(Channel::level(level)));
            self.run.report(&Progress::new(evaluations, at_best(Channel::BROKEN) < 0.5, objective.collect()));
        }
    }
}
