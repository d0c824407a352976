//! What is reported, given what a backend says.

use std::sync::Arc;
use std::time::Instant;

use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, StopReason, Verified, run_backend};
use trimtab_ir::{Axis, Builder, Charge, Graph, Policy, Rows, Sizes};
use trimtab_model::{ContainerId, Status};

fn ids(hosts: &[u32]) -> Vec<ContainerId> {
    hosts.iter().copied().map(ContainerId).collect()
}

/// Three hosts that hold one object each. An object costs the number of its host.
fn graph(start: &[u32], policy: Policy) -> Graph {
    let start: Arc<[ContainerId]> = ids(start).into();
    let builder = Builder::new(3, start.clone(), start);
    let hosts = builder.axis(Axis::numbered("host", 3));
    let count = builder.load(Sizes::Unit).by_place(hosts, [0, 1, 2].into()).expr();
    builder.constraint("fits", &[Rows::new(count - 1.0)], policy, Charge { per_unit: 100.0, per_row: 0.0, level: 0 });
    builder.goal("cost", &[count * builder.line(hosts, [0.0, 1.0, 2.0])], 1.0, 0);
    builder.finish().unwrap()
}

struct Says(Outcome);

impl Backend for Says {
    fn name(&self) -> &str {
        "says"
    }

    fn solve(&self, _: &Graph, _: &Run) -> Result<Outcome, BackendError> {
        Ok(self.0.clone())
    }
}

fn says(hosts: &[u32], proof: Proof, bound: &[f64]) -> Says {
    let mut outcome = Outcome::new(ids(hosts), StopReason::Proved);
    (outcome.proof, outcome.bound) = (proof, bound.to_vec());
    Says(outcome)
}

fn verified(start: &[u32], policy: Policy, backend: Says) -> Verified {
    run_backend(&backend, &graph(start, policy), &Run::default()).unwrap()
}

#[test]
fn a_proof_that_stands_is_optimal() {
    let result = verified(&[1, 2], Policy::Hard, says(&[1, 0], Proof::Optimal, &[1.0]));
    assert_eq!((result.status, result.stop, result.bound), (Status::Optimal, StopReason::Proved, vec![1.0]));
    assert_eq!((result.initial_score.objective, result.final_score.objective), (vec![3.0], vec![1.0]));
}

#[test]
fn an_answer_that_is_worse_or_breaks_a_rule_gives_way_to_the_start_and_loses_its_proof() {
    for answer in [[1, 2], [0, 0]] {
        let result = verified(&[0, 2], Policy::Hard, says(&answer, Proof::Optimal, &[]));
        assert_eq!(result.assignment, ids(&[0, 2]));
        assert_eq!((result.status, result.stop), (Status::Feasible, StopReason::Converged));
    }
}

#[test]
fn an_answer_that_only_ties_with_the_start_moves_nothing_and_keeps_its_proof() {
    let result = verified(&[0, 1], Policy::Hard, says(&[1, 0], Proof::Optimal, &[]));
    assert_eq!((result.assignment, result.status), (ids(&[0, 1]), Status::Optimal));
}

#[test]
fn a_bound_that_cannot_be_true_is_dropped_with_its_proof() {
    for bound in [&[1.5][..], &[f64::NAN], &[0.0, 0.0]] {
        let result = verified(&[1, 2], Policy::Hard, says(&[1, 0], Proof::Optimal, bound));
        assert_eq!((result.status, result.bound), (Status::Feasible, vec![]));
    }
}

#[test]
fn infeasible_needs_a_proof_that_no_assignment_refutes() {
    let status = |start: &[u32], proof| verified(start, Policy::Hard, says(&vec![0; start.len()], proof, &[])).status;
    assert_eq!(status(&[0, 0, 1, 2], Proof::Infeasible), Status::Infeasible);
    assert_eq!(status(&[0, 0, 1, 2], Proof::None), Status::Unknown);
    assert_eq!(status(&[0, 0, 1, 2], Proof::Optimal), Status::Unknown);
    assert_eq!(status(&[0, 1], Proof::Infeasible), Status::Feasible);
}

#[test]
fn a_default_row_that_stays_broken_is_violated_even_when_that_is_proved_best() {
    let result = verified(&[0, 0, 0, 0], Policy::Default, says(&[0, 0, 1, 2], Proof::Optimal, &[]));
    assert_eq!((result.status, result.stop), (Status::Violated, StopReason::Proved));
}

#[test]
fn an_answer_of_the_wrong_shape_is_the_backends_failure() {
    for (answer, fault) in [(&[0][..], "places 1 objects, but the problem has 2"), (&[0, 3], "uses container 3")] {
        let result = run_backend(&says(answer, Proof::None, &[]), &graph(&[0, 1], Policy::Hard), &Run::default());
        assert!(matches!(&result, Err(BackendError::Failed(message)) if message.contains(fault)), "{result:?}");
    }
}

#[test]
fn a_run_that_is_already_over_gives_the_start() {
    let run = Run::default().with_deadline(Instant::now()).with_start(ids(&[0, 2]));
    let result = run_backend(&says(&[0, 1], Proof::Optimal, &[]), &graph(&[1, 2], Policy::Hard), &run).unwrap();
    assert_eq!((result.assignment, result.stop), (ids(&[0, 2]), StopReason::TimeLimit));
    assert_eq!((result.initial_score.objective, result.final_score.objective), (vec![3.0], vec![2.0]));
}
