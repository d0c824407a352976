//! What the specs that list objects, or pairs of them, refuse.

use serde_json::json;

use crate::fleet::{constraint, goal};
use crate::invalid::Refusals;

#[test]
fn swaps_refuse() {
    let spec = Refusals::new(constraint, "bipartiteSwapsSpec", json!({"subsetContainers": ["h0"]}));
    spec.check(json!({"subsetContainers": []}), "subsetContainers", "at least one");
    spec.check(json!({"subsetContainers": ["r0"]}), "subsetContainers/0", "unknown host");
    let spec = Refusals::new(constraint, "exclusiveSwapsSpec", json!({"subsetObjects": []}));
    spec.check(json!({"subsetObjects": ["db0", "db1"]}), "subsetObjects/1", "unknown task");
}

#[test]
fn exclusive_objects_refuses() {
    let spec = Refusals::new(constraint, "exclusiveObjectsSpec", json!({"scope": "rack"}));
    spec.check(json!({"scope": ""}), "scope", "must be named");
    spec.check(json!({"pairs": [{"object1": "db0", "object2": "db1"}]}), "pairs/0/object2", "unknown task");
    spec.check(json!({"filter": {"itemsWhitelist": [], "itemsBlacklist": []}}), "filter", "not both");
}

#[test]
fn pair_affinities_refuses() {
    let spec = Refusals::new(goal, "pairAffinitiesSpec", json!({}));
    let entry = json!({"pair": {"object1": "db1", "object2": "db0"}, "affinity": 1});
    spec.check(json!({"affinities": [entry]}), "affinities/0/pair/object1", "unknown task");
    spec.check(json!({"scope": "zone"}), "scope", "unknown scope");
}

#[test]
fn object_affinities_refuses() {
    let entry = |wanted, place, substitute| json!({"scope": "rack", "affinities": [{"object0": wanted, "object1": place, "objectsN": [substitute]}]});
    let spec = Refusals::new(constraint, "objectAffinitiesSpec", entry("db0", "r0", "web0"));
    spec.check(entry("db1", "r0", "web0"), "affinities/0/object0", "unknown task");
    spec.check(entry("db0", "h0", "web0"), "affinities/0/object1", r#"no task or rack is called "h0""#);
    spec.check(entry("db0", "web1", "r0"), "affinities/0/objectsN/0", "unknown task");
    spec.check(json!({"scope": "zone"}), "scope", "unknown scope");
}

#[test]
fn working_set_refuses() {
    let spec = Refusals::new(goal, "workingSetSpec", json!({"scope": "host", "dimension": "cpu", "metric": "MAX"}));
    spec.check(json!({"scope": ""}), "scope", "must be named");
    spec.check(json!({"dimension": ""}), "dimension", "must be named");
    let units = json!([{"endpoints": ["db1"], "weight": 1}]);
    spec.check(json!({"workingUnits": units}), "workingUnits/0/endpoints/0", "unknown task");
}

#[test]
fn flow_refuses() {
    let unbounded = json!({"isDefaultLimitUnbounded": true});
    let spec = Refusals::new(constraint, "flowSpec", json!({"scope": "rack", "limit": unbounded}));
    spec.check(json!({"scope": ""}), "scope", "must be named");
    spec.check(json!({"dimension": "delay"}), "dimension", "dynamic dimension");
    spec.check(json!({"dimension": "qps"}), "dimension", "routing dimension");
    spec.check(json!({"pairs": [{"object1": "db1", "object2": "db0"}]}), "pairs/0/object1", "unknown task");
    spec.check(json!({"bound": "LOWER"}), "limit/isDefaultLimitUnbounded", "LOWER");
    spec.check(json!({"coefficients": unbounded}), "coefficients/isDefaultLimitUnbounded", "a coefficient");
    spec.check(json!({"limit": {"groupLimits": {"web": 1}}}), "limit/groupLimits/web", "unknown rack");
    spec.check(json!({"destinationFilter": {"h0": {}}}), "destinationFilter/h0", "unknown rack");
    spec.check(json!({"destinationFilter": {"r0": {"type": "GROUP"}}}), "destinationFilter/r0/type", "SCOPE_ITEM");
}

#[test]
fn disaster_recovery_capacity_refuses() {
    let field = "primaryToSetOfSecondaryObjects";
    let spec = Refusals::new(constraint, "disasterRecoveryCapacitySpec", json!({"dimension": "delay"}));
    spec.check(json!({field: {"db0": ["web0", "web1", "web0"]}}), &format!("{field}/db0/2"), "listed twice");
    spec.check(json!({field: {"db0": vec!["web0"; 101]}}), &format!("{field}/db0"), "100 standbys at most, not 101");
    spec.check(json!({field: {"db1": ["web0"]}}), &format!("{field}/db1"), "unknown task");
    spec.check(json!({"sharedDisasterGroups": [["h0"], ["r0"]]}), "sharedDisasterGroups/1/0", "unknown host");
    spec.check(json!({"scope": "rack"}), "dimension", r#"varies by "host""#);
    spec.check(json!({"dimension": "qps"}), "dimension", "routing dimension");
}

#[test]
fn capacity_with_supply_and_dr_refuses() {
    let sound = json!({"dimension": "credit", "partitionName": "job", "supplyPartition": "tag", "prodItem": "h0"});
    let spec = Refusals::new(constraint, "capacityWithSupplyAndDrSpec", sound);
    for (dimension, cause) in [("hourly", "vector"), ("delay", "dynamic"), ("qps", "routing")] {
        spec.check(json!({"dimension": dimension}), "dimension", cause);
    }
    spec.check(json!({"drPairs": {"db0": "web0"}}), "drPairs/db0", "negative size");
    spec.check(json!({"drPairs": {"web0": "db1"}}), "drPairs/web0", r#"unknown task "db1""#);
    spec.check(json!({"dependencies": {"web0": ["db1"]}}), "dependencies/web0/0", "unknown task");
    spec.check(json!({"prodScope": "rack"}), "prodItem", "unknown rack");
    spec.check(json!({"supplyPartition": "orders"}), "supplyPartition", "unknown partition");
    spec.check(json!({"exceptions": {"hot": 1}}), "exceptions/hot", "unknown job");
}
