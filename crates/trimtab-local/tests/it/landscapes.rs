//! Plateaus, ridges and levels.

use serde_json::json;
use trimtab_backend::Run;
use trimtab_model::{Status, StopReason};

use crate::support::*;

#[test]
fn exclusive_hosts_too_full_for_one_move_still_end_as_one() {
    // No move empties a host of 200, so only the slope on its load leads anywhere.
    let rivals = json!([
        {"scopeItem": "h0", "conflictingScopeItems": ["h1", "h2"]},
        {"scopeItem": "h1", "conflictingScopeItems": ["h2"]},
    ]);
    let rule = json!({"exclusiveScopeItemsSpec": {"scope": "host", "dimension": "cpu", "conflictInfoList": rivals}});
    for policy in ["DEFAULT", "HARD"] {
        let solved =
            solve(&fleet(&vec![vec![1.0; 200]; 3], json!({"constraints": [with(rule.clone(), "policy", policy)]})));
        assert_eq!((solved.answer.status, solved.moves), (Status::Optimal, 400), "{policy}");
    }
}

#[test]
fn a_peak_that_many_hosts_share_comes_down() {
    // Ten hosts hold 20 and ten hold none: no single move lowers the largest load.
    let hosts: Vec<_> = (0..20).map(|host| vec![1.0; 20 * (host % 2)]).collect();
    let peak = json!({"balanceSpec": {"scope": "host", "dimension": "cpu", "formula": "MAX"}});
    let solved = solve(&fleet(&hosts, json!({"goals": [peak]})));
    assert_eq!((solved.objective(), solved.moves), (&[0.0][..], 100));
}

#[test]
fn one_large_task_displaces_many_small_ones() {
    // Each host has 1 free, so the task of 8 fits only where seven of 1 have left.
    let mut hosts = vec![vec![1.0; 9]; 12];
    hosts[0] = vec![8.0];
    let drain = json!({"toFreeSpec": {"containers": ["h0"]}});
    let rest =
        json!({"containerDimensions": {"cpu": {"default": 10}}, "constraints": [fits(), drain], "goals": [churn()]});
    assert_eq!(solve(&fleet(&hosts, rest)).objective(), [8.0]);
}

#[test]
fn hard_rows_that_start_broken_are_repaired_with_no_room_to_spare() {
    // Ten each of 5, 3 and 2 fill ten hosts of 10 exactly.
    let mut hosts = vec![vec![]; 10];
    hosts[0] = [5.0, 3.0, 2.0].repeat(10);
    let rest =
        json!({"containerDimensions": {"cpu": {"default": 10}}, "constraints": [with(fits(), "policy", "HARD")]});
    assert_eq!(solve(&fleet(&hosts, rest)).answer.status, Status::Optimal);
}

#[test]
fn a_lower_level_gets_nothing_at_the_cost_of_a_higher_one() {
    let hosts = [vec![1.0; 30], vec![], vec![]];
    let even = json!({"balanceSpec": {"scope": "host", "dimension": "cpu"}});
    let ranked = |first, second| json!({"goals": [with(first, "weight", 1e-6), with(with(second, "weight", 1e6), "tuplePos", 1)]});
    assert_eq!(solve(&fleet(&hosts, ranked(even.clone(), churn()))).objective(), [0.0, 20e6]);
    assert_eq!(solve(&fleet(&hosts, ranked(churn(), even))).moves, 0);
}

#[test]
fn small_hosts_are_given_up_for_large_empty_ones() {
    // Twenty hosts of 4 are full, and two of 40 are empty.
    let hosts: Vec<_> = (0..22).map(|host| vec![2.0; if host < 20 { 2 } else { 0 }]).collect();
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 4, "values": {"h20": 40, "h21": 40}}},
        "constraints": [fits()],
        "goals": [{"minimizeContainersSpec": {"scope": "host", "dimension": "cpu"}}],
    });
    assert_eq!(solve(&fleet(&hosts, rest)).objective(), [2.0]);
}

#[test]
fn hosts_are_emptied_around_what_is_pinned_to_each() {
    let hosts = vec![[vec![0.0], vec![1.0; 20]].concat(); 200];
    let daemons = Vec::from_iter((0..200).map(|host| format!("t{}", 21 * host)));
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 40}},
        "constraints": [fits(), {"avoidMovingSpec": {"objects": daemons}}],
        "goals": [{"minimizeContainersSpec": {"scope": "host", "dimension": "cpu"}}],
    });
    let run = trimtab_backend::Run::default().with_iterations(200_000);
    assert!(crate::support::solve_with(&fleet(&hosts, rest), &run).objective()[0] <= 105.0);
}

#[test]
fn a_group_that_may_not_split_moves_whole() {
    let jobs: serde_json::Map<_, _> =
        (0..8).map(|job| (format!("j{job}"), json!([0, 1, 2].map(|task| format!("t{}", 3 * job + task))))).collect();
    let rest = json!({
        "partitions": {"job": jobs},
        "constraints": [{"colocateGroupsSpec": {"scope": "host", "partitionName": "job"}}],
        "goals": [{"balanceSpec": {"scope": "host", "dimension": "cpu"}}],
    });
    let solved = solve(&fleet(&[vec![1.0; 24], vec![], vec![], vec![]], rest));
    assert_eq!((solved.objective(), solved.moves), (&[0.0][..], 18));
}

#[test]
fn the_only_host_in_use_can_be_given_up_whole() {
    // The hosts exclude each other, so all thirty tasks must go at once.
    let rivals = json!([{"scopeItem": "h0", "conflictingScopeItems": ["h1"]}]);
    let rest = json!({
        "constraints": [{"exclusiveScopeItemsSpec": {"scope": "host", "dimension": "cpu", "conflictInfoList": rivals}}],
        "goals": [{"toFreeSpec": {"containers": ["h0"]}}],
    });
    assert_eq!(solve(&fleet(&[vec![1.0; 30], vec![]], rest)).objective(), [0.0]);
}

#[test]
fn once_converged_no_task_is_away_for_nothing() {
    // The task of 50 keeps the goal above 0 wherever it is, and nothing else needs to move but ten off its host.
    let mut hosts = vec![vec![1.0; 5]; 10];
    hosts[0] = [vec![50.0], vec![1.0; 10]].concat();
    let over = json!({"capacitySpec": {"scope": "host", "dimension": "cpu"}});
    let problem = fleet(&hosts, json!({"containerDimensions": {"cpu": {"default": 20}}, "goals": [over]}));
    let solved = solve_with(&problem, &Run::default());
    assert_eq!((solved.objective(), solved.answer.stop), (&[1.5][..], StopReason::Converged));
    assert!(solved.moves <= 10, "{} moves", solved.moves);
}

#[test]
fn with_everything_pinned_the_start_is_proved_best() {
    let names: Vec<_> = (0..40).map(|task| format!("t{task}")).collect();
    let rest = json!({
        "constraints": [{"avoidMovingSpec": {"objects": names}}],
        "goals": [{"balanceSpec": {"scope": "host", "dimension": "cpu"}}],
    });
    let solved = solve(&fleet(&[vec![1.0; 40], vec![]], rest));
    assert_eq!((solved.answer.status, solved.answer.evaluations), (Status::Optimal, 0));
}

#[test]
fn triples_that_fill_their_hosts_exactly_are_found() {
    // Each triple sums to 1000, and the tasks start one to a host.
    let triple = |at: usize| {
        let (large, middle) = (380 + at * 37 % 110, 250 + at * 11 % 10);
        [large, middle, 1000 - large - middle].map(|size| vec![size as f64])
    };
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 1000}},
        "constraints": [fits()],
        "goals": [{"minimizeContainersSpec": {"scope": "host", "dimension": "cpu"}}],
    });
    let problem = fleet(&(0..40).flat_map(triple).collect::<Vec<_>>(), rest);
    let solved = solve_with(&problem, &Run::default().with_iterations(5_000_000));
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[40.0][..]));
}
