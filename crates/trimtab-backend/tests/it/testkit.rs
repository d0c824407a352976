//! The kit passes an honest backend, and names what a dishonest one does.

use std::sync::atomic::{AtomicU32, Ordering};

use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, StopReason, testkit};
use trimtab_ir::{Graph, Values};
use trimtab_model::ContainerId;

/// Scores every assignment in turn.
struct Odometer;

impl Backend for Odometer {
    fn name(&self) -> &str {
        "odometer"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let mut outcome = Outcome::new(run.start(graph).to_vec(), StopReason::Proved);
        let mut best = Values::new(graph, &outcome.assignment).assess();
        let mut tried = vec![ContainerId(0); graph.objects()];
        loop {
            if let Some(stop) = run.must_stop(outcome.evaluations) {
                outcome.stop = stop;
                return Ok(outcome);
            }
            outcome.evaluations += 1;
            let found = Values::new(graph, &tried).assess();
            if found.compare(&best).is_lt() {
                (best, outcome.assignment) = (found, tried.clone());
            }
            let Some(digit) = tried.iter().position(|at| at.index() + 1 < graph.containers()) else { break };
            tried[..digit].fill(ContainerId(0));
            tried[digit].0 += 1;
        }
        outcome.proof = if best.feasible { Proof::Optimal } else { Proof::Infeasible };
        Ok(outcome)
    }
}

/// The odometer, with its answer tampered with.
struct Tampered<F>(F);

impl<F: Fn(&Graph, &mut Outcome) + Send + Sync> Backend for Tampered<F> {
    fn name(&self) -> &str {
        "tampered"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        // The cap only keeps these tests quick: the tiny problems have fewer assignments.
        let mut outcome =
            Odometer.solve(graph, &run.clone().with_iterations(run.iterations.unwrap_or(750).min(750)))?;
        if outcome.stop == StopReason::Iterations && run.iterations.is_none() {
            outcome.stop = StopReason::Converged;
        }
        self.0(graph, &mut outcome);
        Ok(outcome)
    }
}

fn failed_checks(tamper: impl Fn(&Graph, &mut Outcome) + Send + Sync) -> Vec<&'static str> {
    testkit::check(&Tampered(tamper)).iter().map(|failure| failure.check).collect()
}

#[test]
fn a_backend_written_against_the_public_api_passes() {
    testkit::assert_passes(&Odometer);
}

#[test]
fn false_proofs_and_bounds_are_caught() {
    assert_eq!(failed_checks(|_, outcome| outcome.proof = Proof::Optimal), ["claims only what is true"]);
    assert_eq!(failed_checks(|_, outcome| outcome.proof = Proof::Infeasible), ["claims only what is true"]);
    assert_eq!(failed_checks(|_, outcome| outcome.bound = vec![1e9]), ["claims only what is true"]);
}

#[test]
fn a_backend_that_never_moves_anything_is_caught() {
    let failed = failed_checks(|graph, outcome| *outcome = Outcome::new(graph.initial().to_vec(), outcome.stop));
    assert_eq!(failed, ["reaches the optimum of tiny problems", "repairs HARD rows", "respects levels"]);
}

#[test]
fn ignored_limits_are_caught() {
    assert_eq!(failed_checks(|_, outcome| outcome.evaluations *= 2), ["keeps its budget of evaluations"]);
    let failed = failed_checks(|_, outcome| outcome.stop = StopReason::TimeLimit);
    assert_eq!(failed, ["stops when cancelled", "stops by itself when given no limit"]);
}

#[test]
fn an_answer_that_varies_between_runs_is_caught() {
    let calls = AtomicU32::new(0);
    let failed = failed_checks(|graph, outcome| {
        if graph.objects() == 12 {
            outcome.assignment[0] = ContainerId(calls.fetch_add(1, Ordering::Relaxed) % 3);
        }
    });
    assert_eq!(failed, ["repeats itself"]);
}
