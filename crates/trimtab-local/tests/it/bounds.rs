//! Bounds that end the search, and that never claim too much.

use serde_json::json;
use trimtab_model::Status;

use crate::support::*;

fn packing(sizes: &[f64]) -> serde_json::Value {
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 10}},
        "constraints": [fits()],
        "goals": [{"minimizeContainersSpec": {"scope": "host", "dimension": "task_count"}}],
    });
    fleet(&sizes.iter().map(|&size| vec![size]).collect::<Vec<_>>(), rest)
}

#[test]
fn a_packing_with_no_host_to_spare_is_proved() {
    // 101 in all needs eleven hosts of 10.
    let solved = solve(&packing(&[[5.0, 3.0, 2.0].repeat(10), vec![1.0]].concat()));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[11.0][..]));
    assert!(solved.answer.evaluations < 100_000, "it went on for {}", solved.answer.evaluations);
}

#[test]
fn a_packing_that_must_waste_room_is_not() {
    // Pooled, twenty tasks of 6 need twelve hosts; but no two share one.
    let solved = solve(&packing(&[6.0; 20]));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Feasible, &[20.0][..]));
    assert_eq!(solved.answer.bound, [12.0]);
}

#[test]
fn prices_prove_that_a_drain_moves_no_more_than_it_must() {
    let drain = json!({"toFreeSpec": {"containers": ["h0"]}});
    let rest =
        json!({"containerDimensions": {"cpu": {"default": 40}}, "constraints": [fits(), drain], "goals": [churn()]});
    let solved = solve(&fleet(&vec![vec![1.0; 20]; 5], rest));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[20.0][..]));
}

#[test]
fn prices_bound_what_a_crowded_favourite_costs() {
    // Task n gains n + 1 on h1, which takes ten of the forty: the thirty that gain least must go without.
    let wish = |task: usize| json!({"objectName": format!("t{task}"), "scopeItemName": "h1", "affinity": task + 1});
    let rest = json!({
        "containerDimensions": {"cpu": {"values": {"h0": 40, "h1": 10}}},
        "constraints": [fits()],
        "goals": [{"assignmentAffinitiesSpec": {"scope": "host", "affinities": (0..40).map(wish).collect::<Vec<_>>()}}],
    });
    let solved = solve(&fleet(&[vec![1.0; 40], vec![]], rest));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[30.0 * 31.0 / 2.0][..]));
}
