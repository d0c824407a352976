//! What a caller may choose about a search.

use std::num::NonZero;
use std::time::{Duration, Instant};

use trimtab_backend::{Cancel, Progress, Run};
use trimtab_model::{ContainerId, Previous};

/// How long a search that was given no limit may go on.
const CAP: Duration = Duration::from_secs(60);

/// The terms of a search. By default it uses every core, and stops when it has converged, or after 60 s.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    backend: String,
    time_limit: Option<Duration>,
    threads: Option<usize>,
    until_converged: bool,
    pub(crate) max_moves: Option<usize>,
    pub(crate) min_gain: Option<f64>,
    pub(crate) previous: Option<Previous>,
    /// All the rest, as backends are told it.
    run: Run,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            backend: "auto".into(),
            time_limit: None,
            threads: None,
            until_converged: false,
            max_moves: None,
            min_gain: None,
            previous: None,
            run: Run::default(),
        }
    }
}

impl Options {
    /// Chooses a built-in backend by one of [`backend::NAMES`](crate::backend::NAMES). The default is `auto`.
    pub fn with_backend(self, name: impl Into<String>) -> Self {
        Self { backend: name.into(), ..self }
    }

    /// Limits the time of the whole call, from checking the problem to scoring the answer.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Limits the evaluations, over all threads. Without a time limit, the same problem, seed and number of threads
    /// then give the same assignment, within one release and platform.
    pub fn with_iterations(self, evaluations: u64) -> Self {
        Self { run: self.run.with_iterations(evaluations), ..self }
    }

    /// Stops once the search has converged, even if a limit leaves room for more. Otherwise a limit is used in full.
    pub fn with_until_converged(self) -> Self {
        Self { until_converged: true, ..self }
    }

    /// Sets the source of all random choices. The default is 0.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { run: self.run.with_seed(seed), ..self }
    }

    /// Sets the number of threads that search; 0 is taken as 1.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Allows at most this many objects to move. Neither placing an unassigned one nor a move in progress counts.
    ///
    /// It is one more `HARD` constraint: a status and a bound then speak only of the assignments within the limit.
    pub fn with_max_moves(self, moves: usize) -> Self {
        Self { max_moves: Some(moves), ..self }
    }

    /// Starts from an earlier answer, such as a `&Solution`, and keeps to it unless a change gains enough.
    ///
    /// Objects and containers may have come or gone since. Small gains are passed over on purpose, so the status is
    /// `optimal` only if the goals have nothing to gain.
    pub fn with_previous(self, previous: impl Into<Previous>) -> Self {
        Self { previous: Some(previous.into()), ..self }
    }

    /// Makes a move only if it lowers the objective by at least this much. Placing and mending need no gain.
    ///
    /// With a previous answer, and in a session, the default is a quarter of what the goals cost for each object when the
    /// objects are shuffled. Otherwise any gain will do.
    pub fn with_min_gain(self, gain: f64) -> Self {
        Self { min_gain: Some(gain), ..self }
    }

    /// Searches on from this assignment, which holds the container of each object, and answers no worse if it obeys
    /// the policies. Moves and policies still refer to the problem's own start.
    ///
    /// It cannot be combined with [`Self::with_previous`], which also chooses where to start.
    pub fn with_start(self, assignment: &[ContainerId]) -> Self {
        Self { run: self.run.with_start(assignment), ..self }
    }

    /// Sets a flag that ends the search, with the best assignment so far.
    pub fn with_cancel(self, cancel: Cancel) -> Self {
        Self { run: self.run.with_cancel(cancel), ..self }
    }

    /// Sets who hears of progress. It may be called from any thread, and holds up the search while it runs.
    pub fn with_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { run: self.run.with_progress(listener), ..self }
    }

    pub(crate) fn backend(&self) -> &str {
        &self.backend
    }

    /// Keeps back this much of the time limit for each object that moves.
    #[cfg(feature = "cli")]
    pub(crate) fn with_time_per_move(mut self, time: Duration) -> Self {
        self.run.time_per_move = time;
        self
    }

    /// The terms for a backend, in a call that `began` then.
    pub(crate) fn run(&self, began: Instant) -> Run {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let mut run = self.run.clone().with_threads(self.threads.unwrap_or_else(cores));
        let is_unlimited = self.time_limit.is_none() && run.iterations.is_none();
        run.until_converged = self.until_converged || is_unlimited;
        let limit = self.time_limit.or(is_unlimited.then_some(CAP));
        // A limit that is too far off for the clock is not worth adding to it.
        let far_off = Duration::from_secs(u32::MAX.into());
        run.deadline = limit.map(|limit| began + limit.min(far_off));
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_without_limits_is_capped_and_stops_at_convergence() {
        let (began, second) = (Instant::now(), Duration::from_secs(1));
        let terms = |options: Options| {
            let run = options.run(began);
            (run.deadline.map(|deadline| (deadline - began).as_secs()), run.until_converged)
        };
        assert_eq!(terms(Options::default()), (Some(60), true));
        assert_eq!(terms(Options::default().with_iterations(5)), (None, false));
        assert_eq!(terms(Options::default().with_time_limit(100 * second)), (Some(100), false));
        assert_eq!(terms(Options::default().with_time_limit(100 * second).with_until_converged()), (Some(100), true));
        assert_eq!(terms(Options::default().with_iterations(5).with_until_converged()), (None, true));
        assert_eq!(terms(Options::default().with_time_limit(Duration::ZERO)), (Some(0), false));
        assert_eq!(terms(Options::default().with_time_limit(Duration::MAX)), (Some(u32::MAX.into()), false));
    }
}
