//! Scores and violations that can be checked by hand.

use serde_json::json;
use trimtab_model::{Problem, Score};

use crate::fleet::{self, score_after};

/// Each as `item group load/limit`.
fn violations(score: &Score) -> Vec<String> {
    let describe = |violation: &trimtab_model::Violation| {
        let names = [&violation.item, &violation.group].map(|name| name.as_deref().unwrap_or("-"));
        format!("{} {}/{}", names.join(" "), violation.load, violation.limit)
    };
    score.violations.iter().map(describe).collect()
}

#[test]
fn violations_come_worst_first_in_the_users_units() {
    let problem = fleet::constraint(json!({"capacitySpec": {"dimension": "cpu", "limit": {"globalLimit": 0.25}}}));
    let score = score_after(&problem, json!({}));
    assert_eq!(violations(&score), ["h0 - 10/2", "h1 - 3/2"]);
    // 8 and 1 over, in units of the mean capacity of 8. Each row costs 10,000, and each unit 100.
    assert_eq!((score.constraints["constraint_0"], score.objective[0]), (1.125, 20_112.5));
}

#[test]
fn a_filtered_item_keeps_its_name() {
    let spec = json!({"scope": "rack", "partitionName": "job", "bound": "MIN", "filter": {"itemsBlacklist": ["r0"]}});
    let mut found = violations(&score_after(&fleet::constraint(json!({"groupCountSpec": spec})), json!({})));
    found.sort();
    assert_eq!(found, ["r1 db 0/1", "r1 web 0/1"]);
}

#[test]
fn the_most_specific_limit_wins_and_the_rest_are_unbounded() {
    let limit = json!({
        "isDefaultLimitUnbounded": true,
        "groupLimits": {"web": 2},
        "scopeItemLimits": {"h1": 4},
        "scopeItemToGroupLimits": {"h1": {"web": 7}},
    });
    let spec = json!({"partitionName": "job", "bound": "MIN", "limit": limit, "filter": {"itemsBlacklist": ["h3"]}});
    let score = score_after(&fleet::constraint(json!({"groupCountSpec": spec})), json!({}));
    assert_eq!(violations(&score), ["h1 web 0/7", "h1 db 1/4", "h2 web 0/2"]);
}

#[test]
fn a_broken_row_may_improve_but_not_get_worse() {
    let problem = fleet::constraint(json!({"capacitySpec": {"dimension": "cpu", "limit": {"globalLimit": 0.75}}}));
    // h0 starts with 10 of 6.
    assert!(score_after(&problem, json!({"web1": "h3", "db0": "h0"})).feasible);
    assert!(!score_after(&problem, json!({"cache0": "h0"})).feasible);
}

#[test]
fn an_enormous_host_does_not_round_anothers_overload_away() {
    let problem = r#"{
        "assignment": {"small": ["t0"], "huge": []},
        "objectDimensions": {"cpu": {"default": 2}},
        "containerDimensions": {"cpu": {"values": {"small": 1, "huge": 1e15}}},
        "constraints": [{"capacitySpec": {"dimension": "cpu"}, "policy": "HARD"}]
    }"#;
    let score = score_after(&trimtab_io::parse_problem(problem).unwrap(), json!({}));
    assert_eq!((score.feasible, violations(&score)), (false, vec!["small - 2/1".to_owned()]));
}

#[test]
fn a_vector_counts_at_its_busiest_index() {
    // h0 holds [1, 5] and [3, 1]: a peak of 6, not the 8 of the two peaks.
    let spec = json!({"capacitySpec": {"dimension": "hourly", "limit": {"type": "ABSOLUTE", "globalLimit": 5}}});
    assert_eq!(violations(&score_after(&fleet::constraint(spec), json!({}))), ["h0 - 6/5"]);
}

#[test]
fn a_negative_bound_applies_only_to_the_groups_that_are_there() {
    let bound = json!({"partitionName": "job", "perGroupValues": {"groupLimits": {"db": -1}}});
    let problem = fleet::constraint(json!({"capacitySpec": {
        "dimension": "cpu",
        "limit": {"type": "ABSOLUTE", "globalLimit": 0},
        "utilizationBound": {"groupUtilizationBound": bound},
    }}));
    assert_eq!(violations(&score_after(&problem, json!({"db0": "h0"}))), ["h0 - 9/0", "h2 - 1/0"]);
}

#[test]
fn a_move_in_progress_is_carried_out_at_the_start_and_still_costs() {
    let problem = fleet::with(
        json!([{"movesInProgressSpec": {"moves": [{"objName": "db0", "toContainer": "h3"}]}}]),
        json!([{"minimizeMovementSpec": {"dimension": "cpu", "doNotNormalize": true}}]),
    );
    let (start, undone) = (score_after(&problem, json!({})), score_after(&problem, json!({"db0": "h1"})));
    assert_eq!(
        [(start.feasible, start.goals["goal_0"]), (undone.feasible, undone.goals["goal_0"])],
        [(true, 3.0), (false, 0.0)]
    );
}

#[test]
fn an_object_pays_its_best_affinity_less_the_one_it_gets() {
    let likes = |host: &str, affinity: f64| json!({"objectName": "db0", "scopeItemName": host, "affinity": affinity});
    let affinities = [likes("h0", 2.0), likes("h2", -3.0), likes("h0", 0.5)];
    let problem = fleet::goal(json!({"assignmentAffinitiesSpec": {"affinities": affinities}}));
    let costs = ["h0", "h1", "h2"].map(|host| score_after(&problem, json!({"db0": host})).objective[0]);
    assert_eq!(costs, [0.0, 2.5, 5.5]);
}

#[test]
fn specs_over_nothing_cost_nothing() {
    let nothing = json!({"itemsWhitelist": []});
    let goals = json!([
        {"capacitySpec": {"dimension": "cpu", "filter": nothing}},
        {"balanceSpec": {"dimension": "cpu", "filter": nothing}},
        {"groupCountSpec": {"partitionName": "job", "bound": "EXACT", "filter": nothing}},
        {"colocateGroupsSpec": {"partitionName": "job", "filter": nothing}},
        {"minimizeContainersSpec": {"maxFreeLimit": 1, "filter": nothing}},
        {"exclusiveScopeItemsSpec": {"partitionName": "job"}},
        {"toFreeSpec": {}},
    ]);
    assert_eq!(score_after(&fleet::with(json!([]), goals), json!({})).objective, [0.0]);
    let empty = Problem::builder("task", "host").empty_containers(["h0"]);
    let empty = empty.goal(trimtab_model::BalanceSpec::default()).build().unwrap();
    assert_eq!(score_after(&empty, json!({})).objective, [0.0]);
}
