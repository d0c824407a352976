//! Specs that need the same load get one node for it.

use serde_json::{Value, json};
use trimtab_ir::{Node, Shape, lower};

use crate::fleet;

fn loads(goals: Value) -> Vec<Shape> {
    let graph = lower(&fleet::with(json!([]), goals)).unwrap().graph;
    graph.nodes().filter(|&node| matches!(graph.node(node), Node::Load(_))).map(|node| graph.shape(node)).collect()
}

#[test]
fn a_dimension_on_a_scope_is_one_load_under_any_filter_that_passes_all() {
    for dimension in ["cpu", "delay", ""] {
        let specs = json!([
            {"capacitySpec": {"dimension": dimension}},
            {"balanceSpec": {"scope": "host", "dimension": dimension}},
            {"minimizeContainersSpec": {"dimension": dimension, "filter": {"itemsBlacklist": []}}},
            {"toFreeSpec": {"dimension": dimension, "containers": ["h3", "h2", "h1", "h0"]}},
        ]);
        assert_eq!(loads(specs).len(), 1, "{dimension}");
    }
}

#[test]
fn equal_filters_share_a_load_by_group() {
    let specs = json!([
        {"groupCountSpec": {"scope": "rack", "partitionName": "job", "filter": {"itemsWhitelist": ["r0"]}}},
        {"colocateGroupsSpec": {"scope": "rack", "partitionName": "job", "filter": {"itemsBlacklist": ["r1"]}}},
    ]);
    assert_eq!(loads(specs).len(), 1);
}

#[test]
fn movement_between_equal_hosts_is_a_single_sum() {
    assert_eq!(loads(json!([{"minimizeMovementSpec": {"dimension": "cpu"}}])), [Shape::Scalar]);
}
