//! The default backend: local search, and then a proof if one is in reach.

use std::time::{Duration, Instant};

use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, StopReason};
use trimtab_ir::{Graph, Values};
use trimtab_mip::{Exact, Size};

/// With more objects, even finding out that no proof is in reach would be a wait.
const MOST_OBJECTS: usize = 2_000;

/// An exact backend, and how much to ask of it.
struct Prover {
    exact: Exact,
    most_variables: usize,
    /// Its time when the user has set no limit, unless the search took longer.
    patience: Duration,
    /// Its share of a time limit.
    share: f64,
    /// Its budget where the clock must not decide.
    nodes: u64,
}

impl Prover {
    fn best_built_in() -> Option<Self> {
        let provers = [
            #[cfg(feature = "highs")]
            Self {
                exact: Exact::highs(),
                most_variables: 1_200,
                patience: Duration::from_secs(1),
                share: 0.25,
                nodes: 100,
            },
            #[cfg(feature = "cbc")]
            Self {
                exact: Exact::cbc(),
                most_variables: 500,
                patience: Duration::from_millis(500),
                share: 0.1,
                nodes: 1_000,
            },
            #[cfg(feature = "microlp")]
            Self {
                exact: Exact::microlp(),
                most_variables: 200,
                patience: Duration::from_millis(200),
                share: 0.03,
                nodes: 2_000,
            },
        ];
        provers.into_iter().next()
    }

    fn may_prove(&self, graph: &Graph) -> bool {
        graph.objects() <= MOST_OBJECTS && graph.containers() <= self.most_variables && {
            let size = Size::of(graph);
            size.variables <= self.most_variables && size.coefficients <= 50 * self.most_variables
        }
    }

    /// The terms for the proof, after a search that `began` then.
    fn terms(&self, run: &Run, began: Instant) -> Run {
        let mut terms = run.clone();
        terms.progress = None;
        if run.iterations.is_some() {
            return terms.with_iterations(self.nodes);
        }
        let time = match run.deadline {
            Some(deadline) if !run.until_converged => deadline.saturating_duration_since(began).mul_f64(self.share),
            _ => self.patience.max(began.elapsed()),
        };
        let end = Instant::now() + time;
        terms.with_deadline(run.deadline.map_or(end, |deadline| deadline.min(end)))
    }
}

pub(crate) struct Auto<S> {
    search: S,
    prover: Option<Prover>,
}

impl<S> Auto<S> {
    pub fn new(search: S) -> Self {
        Self { search, prover: Prover::best_built_in() }
    }
}

impl<S: Backend> Backend for Auto<S> {
    fn name(&self) -> &str {
        "auto"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let Some(prover) = self.prover.as_ref().filter(|prover| prover.may_prove(graph)) else {
            return self.search.solve(graph, run);
        };
        // A time limit is there to be used, so a short search comes first, and the rest follows if the proof fails.
        let (began, resume_until) =
            (Instant::now(), run.deadline.filter(|_| !run.until_converged && run.iterations.is_none()));
        let opening = resume_until.map_or(run.clone(), |deadline| {
            run.clone().with_deadline(began + deadline.saturating_duration_since(began) / 20).with_until_converged(true)
        });
        let mut outcome = self.search.solve(graph, &opening)?;

        // What the exact backend refuses or fails at, the search has still answered.
        if outcome.proof == Proof::None
            && run.must_stop(0).is_none()
            && let Ok(mut attempt) =
                prover.exact.solve(graph, &prover.terms(run, began).with_start(outcome.assignment.clone()))
        {
            attempt.evaluations = 0;
            if !matches!(attempt.stop, StopReason::Proved | StopReason::Interrupted) {
                attempt.stop = outcome.stop;
            }
            outcome = merge(graph, outcome, attempt);
        }
        if outcome.proof == Proof::None && resume_until.is_some() {
            let rest = self.search.solve(graph, &run.clone().with_start(outcome.assignment.clone()))?;
            outcome = merge(graph, outcome, rest);
        }
        Ok(outcome)
    }
}

/// The later outcome, with whatever the earlier one did better.
fn merge(graph: &Graph, earlier: Outcome, mut later: Outcome) -> Outcome {
    let assess = |outcome: &Outcome| Values::new(graph, &outcome.assignment).assess();
    if later.proof == Proof::None {
        if assess(&earlier).compare(&assess(&later)).is_lt() {
            later.assignment = earlier.assignment;
        }
        if earlier.bound > later.bound {
            later.bound = earlier.bound;
        }
    }
    later.evaluations += earlier.evaluations;
    later
}
