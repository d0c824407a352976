//! Several walkers on one large problem.

use serde_json::{Map, Value, json};
use trimtab_backend::Run;
use trimtab_model::Status;

use crate::support::*;

/// 3,000 tasks on 80 of 100 hosts, in jobs of three that start on three different hosts.
fn lopsided(rule: Value) -> Value {
    let size = |task: usize| (1 + task * 7919 % 13) as f64;
    let mut hosts = vec![vec![]; 100];
    (0..3000).for_each(|task| hosts[task * 80 / 3000].push(size(task)));
    let jobs: Map<_, _> = (0..1000)
        .map(|job| (format!("j{job}"), json!([0, 1000, 2000].map(|task| format!("t{}", job + task)))))
        .collect();
    let racks: Map<_, _> = (0..2)
        .map(|rack| (format!("r{rack}"), json!((0..50).map(|at| format!("h{}", 2 * at + rack)).collect::<Vec<_>>())))
        .collect();
    let rest = json!({
        "scopes": {"rack": racks},
        "partitions": {"job": jobs},
        "constraints": [rule],
        "goals": [{"balanceSpec": {"scope": "host", "dimension": "cpu"}}, with(churn(), "weight", 1e-4)],
    });
    fleet(&hosts, rest)
}

fn on_threads(problem: &Value, threads: usize) -> Solved {
    solve_with(problem, &Run::default().with_iterations(400_000).with_threads(threads).with_seed(3))
}

#[test]
fn the_same_seed_and_threads_give_the_same_assignment() {
    let problem = lopsided(json!({"groupCountSpec": {"scope": "host", "partitionName": "job"}}));
    let (first, second) = (on_threads(&problem, 3), on_threads(&problem, 3));
    assert_eq!(first.answer.assignment, second.answer.assignment);
    assert!(first.objective()[0] < first.answer.initial_score.objective[0] / 20.0, "{:?}", first.objective());
}

#[test]
fn an_allowance_that_all_territories_draw_on_is_kept_and_used() {
    // Each walker by itself would spend all 100 moves.
    let allowance = json!({"scope": "host", "dimension": "task_count", "doNotNormalize": true, "allowance": 100});
    let solved = on_threads(&lopsided(json!({"minimizeMovementSpec": allowance})), 4);
    assert_eq!((solved.answer.status, solved.moves), (Status::Feasible, 100));
}

#[test]
fn a_rule_on_racks_that_span_the_territories_is_kept() {
    let two = json!({"scope": "rack", "partitionName": "job", "limit": {"globalLimit": 2}});
    let solved = on_threads(&lopsided(with(json!({"groupCountSpec": two}), "policy", "HARD")), 4);
    assert_eq!(solved.answer.status, Status::Feasible);
}
