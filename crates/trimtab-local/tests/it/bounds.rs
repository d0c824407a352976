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
fn a_packing_that_must_waste_room_is_proved_by_counting_large_tasks() {
    // Pooled, twenty tasks of 6 need twelve hosts; but no two share one.
    let solved = solve(&packing(&[6.0; 20]));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[20.0][..]));
}

#[test]
fn a_peak_is_proved_at_the_mean_or_at_the_largest_task() {
    let peak = json!({"minimizeNthLargestUtilizationSpec": {"scope": "host", "dimension": "cpu"}});
    for (largest, best) in [(2.0, 9.0), (14.0, 14.0)] {
        // With a task of 2 more, 82 in all lies on ten hosts.
        let mut hosts = vec![vec![]; 10];
        hosts[0] = [vec![1.0; 80], vec![largest]].concat();
        let solved = solve(&fleet(&hosts, json!({"containerDimensions": {"cpu": {"default": 1}}, "goals": [peak]})));
        assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[best][..]));
    }
}

#[test]
fn mending_takes_a_whole_number_of_moves_from_each_host() {
    // Each of 30 hosts is 5 over, so two tasks of 4 must leave it, where splitting them would take one and a quarter.
    let hosts = [vec![vec![4.0; 10]; 30], vec![vec![]; 200]].concat();
    let rest = json!({"containerDimensions": {"cpu": {"default": 35}}, "constraints": [fits()], "goals": [churn()]});
    let solved = solve(&fleet(&hosts, rest));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[60.0][..]));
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

#[test]
fn load_that_no_host_can_hold_bounds_a_level_with_a_term_off_the_lanes() {
    // Forty hosts of 9 hold 360 of the 400, and the tasks of a job can all be on different hosts.
    let hosts: Vec<_> = (0..40).map(|host| vec![1.0; 20 * (host % 2)]).collect();
    let job = |job: usize| (format!("j{job}"), json!([format!("t{}", 2 * job), format!("t{}", 2 * job + 1)]));
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 9}},
        "partitions": {"job": (0..200).map(job).collect::<serde_json::Map<_, _>>()},
        "goals": [fits(), {"groupCountSpec": {"scope": "host", "partitionName": "job"}}],
    });
    let solved = solve(&fleet(&hosts, rest));
    assert_eq!(solved.answer.status, Status::Optimal);
    assert!((solved.objective()[0] - 40.0 / 9.0).abs() < 1e-9, "{:?}", solved.objective());
}
