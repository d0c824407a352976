//! A problem that is searched as several small ones.

use serde_json::{Map, Value, json};
use trimtab_backend::{Run, Verified, run_backend};
use trimtab_local::Local;
use trimtab_model::Status;

use crate::support::*;

/// 60 racks of two hosts. The first of each holds ten tasks, and the second none.
fn lopsided(mut rest: Value) -> Value {
    let racks =
        (0..60).map(|rack| (format!("r{rack}"), json!([format!("h{}", 2 * rack), format!("h{}", 2 * rack + 1)])));
    let jobs = (0..300).map(|job| (format!("j{job}"), json!([format!("t{job}"), format!("t{}", job + 300)])));
    rest["scopes"] = json!({"rack": Map::from_iter(racks)});
    rest["partitions"] = json!({"job": Map::from_iter(jobs)});
    rest["containerDimensions"] = json!({"cpu": {"default": 8}});
    fleet(&Vec::from_iter((0..120).map(|host| vec![1.0; 10 * (1 - host % 2)])), rest)
}

fn in_pieces(problem: &Value, threads: usize) -> Verified {
    let run = Run::default().with_iterations(400_000).with_threads(threads);
    run_backend(&Local::in_pieces(), &graph(problem), &run).unwrap()
}

#[test]
fn pieces_mend_every_host_with_the_fewest_moves_and_prove_it_on_any_number_of_threads() {
    let spread = json!({"groupCountSpec": {"scope": "rack", "partitionName": "job"}});
    let problem = lopsided(json!({"constraints": [fits(), spread], "goals": [churn()]}));
    let [one, two] = [1, 2].map(|threads| in_pieces(&problem, threads));
    assert_eq!((one.status, &one.final_score.objective[..]), (Status::Optimal, &[120.0][..]));
    assert_eq!(one.assignment, two.assignment);
    assert_ne!(one.assignment, solve(&problem).answer.assignment, "it was not cut");
}

#[test]
fn pieces_share_a_budget_of_moves_and_use_it_all() {
    let budget = json!({"minimizeMovementSpec": {"doNotNormalize": true, "magicScaling": false, "allowance": 100}});
    let even = json!({"balanceSpec": {"scope": "host", "dimension": "cpu"}});
    let problem = lopsided(json!({"constraints": [with(budget, "policy", "HARD")], "goals": [even]}));
    let (answer, start) = (in_pieces(&problem, 2), graph(&problem).initial().clone());
    let moves = answer.assignment.iter().zip(start.iter()).filter(|(end, start)| end != start).count();
    assert!(answer.final_score.feasible && (98..=100).contains(&moves), "{moves} moves");
}

#[test]
fn what_no_piece_has_room_for_is_mended_by_a_search_of_the_whole() {
    // Only the last host has room for the 120 tasks that must move.
    let mut problem = lopsided(json!({"constraints": [fits()]}));
    let small = (0..60).map(|rack| (format!("h{}", 2 * rack + 1), json!(if rack == 59 { 120.0 } else { 0.5 })));
    problem["containerDimensions"]["cpu"]["values"] = Map::from_iter(small).into();
    assert_eq!(in_pieces(&problem, 2).status, Status::Optimal);
}

/// 120 hosts with room for 12, and 120 tenants of ten tasks. Each host starts with ten different tenants.
fn scattered(rule: Value) -> Value {
    let members = |tenant: usize| Vec::from_iter((0..10).map(|at| format!("t{}", (tenant + 11 * at) % 120 * 10 + at)));
    let tenants = Map::from_iter((0..120).map(|tenant| (format!("u{tenant}"), json!(members(tenant)))));
    let rest = json!({
        "partitions": {"tenant": tenants},
        "containerDimensions": {"cpu": {"default": 12}},
        "constraints": [fits(), rule],
    });
    fleet(&vec![vec![1.0; 10]; 120], rest)
}

#[test]
fn scattered_groups_are_gathered_in_pieces_alike_on_any_number_of_threads() {
    let limit = |most: usize| json!({"type": "ABSOLUTE", "globalLimit": most});
    let few =
        json!({"scope": "host", "partition": "tenant", "dimension": "task_count", "bound": "MAX", "limit": limit(2)});
    let narrow = json!({"scope": "host", "partitionName": "tenant", "limits": limit(2)});
    for rule in [json!({"groupDiversitySpec": few}), json!({"colocateGroupsSpec": narrow})] {
        let problem = scattered(rule);
        let [one, two] = [1, 2].map(|threads| in_pieces(&problem, threads));
        assert_eq!((one.status, &one.assignment), (Status::Optimal, &two.assignment));
        assert_ne!(one.assignment, solve(&problem).answer.assignment, "it was not cut");
    }
}
