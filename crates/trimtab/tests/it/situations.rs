//! Situations that operators meet, and how each must end.

use serde_json::{Value, json};

use crate::support::{Folder, adding, balanced, endless, fleet, hard};

/// The exit code and the solution.
fn solve(problem: &Value, flags: &str) -> (i32, Value) {
    let ran = Folder::with(problem).run(&format!("solve p.json --json {flags}"));
    (ran.code, ran.json())
}

fn moves(solution: &Value) -> &[Value] {
    solution["moves"].as_array().unwrap()
}

#[test]
fn a_new_host_gets_its_share_and_nothing_else_moves() {
    let (code, solution) = solve(&balanced(fleet(9.0, &[&[1.0; 5], &[1.0; 5], &[1.0; 5], &[1.0; 5], &[]])), "");
    assert_eq!((code, moves(&solution).len()), (0, 4));
    assert!(moves(&solution).iter().all(|step| step["to"] == "h4"), "{solution}");
}

#[test]
fn a_search_ends_at_its_bound_however_small_or_large_the_weight() {
    for weight in [1e-6, 1.0, 1e6] {
        let mut problem = balanced(fleet(20.0, &[&[1.0; 15], &[], &[]]));
        problem["goals"][0]["weight"] = json!(weight);
        let (_, solution) = solve(&problem, "--backend local --time-limit 60");
        assert_eq!((&solution["status"], &solution["stopReason"]), (&json!("optimal"), &json!("proved")));
        assert_eq!(moves(&solution).len(), 10, "at weight {weight}");
    }
}

#[test]
fn a_drain_that_cannot_finish_does_what_it_can_and_is_not_a_success() {
    // The other host has room for the 1, but never for the 5.
    let problem = fleet(8.0, &[&[5.0, 1.0], &[6.0]]);
    let (code, solution) = solve(&adding(problem, "constraints", json!({"toFreeSpec": {"containers": ["h0"]}})), "");
    assert_eq!((code, &solution["status"]), (5, &json!("violated")));
    assert_eq!(moves(&solution), [json!({"object": "s0.1", "from": "h0", "to": "h1"})]);
}

#[test]
fn a_hard_rule_that_starts_broken_is_repaired() {
    let (code, solution) = solve(&hard(fleet(8.0, &[&[5.0, 5.0], &[]])), "--backend local");
    assert_eq!((code, moves(&solution).len()), (0, 1));
    assert_eq!([&solution["initial"]["feasible"], &solution["final"]["feasible"]], [false, true]);
}

#[test]
fn a_hard_rule_that_cannot_hold_exits_with_3_and_still_writes_a_solution() {
    let (code, solution) = solve(&hard(fleet(8.0, &[&[5.0, 5.0], &[5.0]])), "--iterations 10000");
    assert_eq!((code, &solution["final"]["feasible"]), (3, &json!(false)));
    assert!(solution["status"] == "unknown" || solution["status"] == "infeasible", "{solution}");
}

#[test]
fn an_enormous_host_does_not_round_anothers_overload_away() {
    let mut problem = fleet(8.0, &[&[5.0, 4.0], &[300.0]]);
    problem["containerDimensions"]["disk"]["values"] = json!({"h1": 1e15});
    assert_eq!(Folder::with(&hard(problem.clone())).run("score p.json --json").json()["feasible"], false);

    // Under DEFAULT the overload may stay, but may not grow.
    let folder = Folder::with(&problem);
    assert_eq!(folder.run("score p.json --json").json()["feasible"], true);
    let worse = folder.pipe(r#"{"assignment": {"s1.0": "h0"}}"#, "score p.json - --json");
    assert_eq!(worse.json()["feasible"], false);
}

#[test]
fn a_search_with_everything_pinned_ends_by_itself() {
    let problem = endless();
    let shards: Vec<_> = problem["objectDimensions"]["disk"]["values"].as_object().unwrap().keys().collect();
    let pinned = json!({"avoidMovingSpec": {"objects": shards}});
    let (code, solution) = solve(&adding(problem, "constraints", pinned), "");
    assert_eq!((code, moves(&solution).len()), (0, 0));
    assert_ne!(solution["stopReason"], "timeLimit");
}
