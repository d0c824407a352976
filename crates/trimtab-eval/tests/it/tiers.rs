//! Common specs must compile to the fast tiers. Missing them changes no score, so no other test would notice.

use serde_json::{Value, json};
use trimtab_eval::Program;

/// The lanes, kernels, small groups and general stages of these specs, on 24 tasks that crowd three of six equal hosts.
fn tiers(constraints: &[Value], goals: &[Value]) -> [usize; 4] {
    let tasks = |first: usize, step: usize| (first..24).step_by(step).map(|at| format!("t{at}")).collect::<Vec<_>>();
    let sizes: serde_json::Map<_, _> = (0..24).map(|at| (format!("t{at}"), json!(1 + at % 5))).collect();
    let document = json!({
        "objectName": "task",
        "containerName": "host",
        "assignment": {"h0": tasks(0, 3), "h1": tasks(1, 3), "h2": tasks(2, 3), "h3": [], "h4": [], "h5": []},
        "scopes": {"rack": {"r0": ["h0", "h1"], "r1": ["h2", "h3"], "r2": ["h4", "h5"]}},
        "partitions": {"job": {"web": tasks(0, 2), "db": tasks(1, 2)}},
        "objectDimensions": {"cpu": {"values": sizes}},
        "containerDimensions": {"cpu": {"default": 23}},
        "constraints": constraints,
        "goals": goals,
    });
    let problem = trimtab_io::parse_problem(document.to_string()).unwrap();
    Program::new(&trimtab_ir::lower(&problem).unwrap().graph, &[]).tiers()
}

fn on_cpu(kind: &str) -> Value {
    json!({kind: {"scope": "host", "dimension": "cpu"}})
}

#[test]
fn all_that_depends_on_one_load_by_host_shares_a_lane() {
    assert_eq!(tiers(&[on_cpu("capacitySpec")], &[on_cpu("balanceSpec")]), [1, 0, 0, 0]);
    let fewest_hosts = json!({"minimizeContainersSpec": {"scope": "host", "dimension": "cpu", "formula": "LEGACY"}});
    assert_eq!(tiers(&[on_cpu("capacitySpec")], &[fewest_hosts]), [1, 0, 0, 0]);
}

#[test]
fn floors_movement_and_affinities_are_lanes() {
    let floor = json!({"capacitySpec": {"scope": "host", "dimension": "cpu", "bound": "MIN"}});
    let affinity = |at: usize| json!({"objectName": format!("t{at}"), "scopeItemName": "h4", "affinity": at});
    let affinities: Vec<_> = (0..24).map(affinity).collect();
    let preferences = json!({"assignmentAffinitiesSpec": {"scope": "host", "affinities": affinities}});
    assert_eq!(tiers(&[floor], &[on_cpu("minimizeMovementSpec"), preferences]), [3, 0, 0, 0]);
}

#[test]
fn spreading_groups_is_one_kernel() {
    assert_eq!(tiers(&[json!({"groupCountSpec": {"scope": "rack", "partitionName": "job"}})], &[]), [0, 1, 0, 0]);
}

#[test]
fn draining_needs_no_general_stage() {
    let [lanes, kernels, _, stages] = tiers(&[json!({"toFreeSpec": {"containers": ["h0", "h3"]}})], &[]);
    assert!(lanes + kernels > 0 && stages == 0, "{lanes} lanes, {kernels} kernels, {stages} stages");
}

#[test]
fn any_formula_within_a_small_group_needs_no_general_stage() {
    assert_eq!(tiers(&[json!({"moveGroupSpec": {"partitionName": "job"}})], &[]), [0, 0, 1, 0]);
    let rivals = json!([{"scopeItem": "h0", "conflictingScopeItems": ["h1", "h4"]}]);
    let conflicts = json!({"scope": "host", "dimension": "cpu", "partitionName": "job", "conflictInfoList": rivals});
    assert_eq!(tiers(&[json!({"exclusiveScopeItemsSpec": conflicts})], &[]), [0, 0, 1, 0]);
}
