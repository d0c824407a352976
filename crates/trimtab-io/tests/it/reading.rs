//! What a good file means.

use serde_json::json;
use trimtab_io::parse_problem;
use trimtab_model::{CapacitySpec, ContainerId, Dimension, GroupCountSpec, Limit, ObjectId, Policy, Spec};

use crate::{fleet, fleet_with};

#[test]
fn a_struct_given_in_part_starts_from_the_default_of_its_field() {
    let limit = json!({"globalLimit": 2, "type": null});
    let specs = json!([{"capacitySpec": {"limit": limit}}, {"groupCountSpec": {"limit": limit}}]);
    let problem = fleet_with(json!({"constraints": specs})).unwrap();
    assert_eq!(problem.constraints()[0].spec, CapacitySpec::default().limit(Limit::relative(2)).into());
    assert_eq!(problem.constraints()[1].spec, GroupCountSpec::default().limit(Limit::absolute(2)).into());
}

#[test]
fn loose_spellings_mean_the_same() {
    let loose = r#"{"$schema": "s.json", "x-owner": {"team": [1]}, "constraintPolicy": "hard", "goals": null,
        "constraints": [{"groupCountSpec": {"partition": "p", "bound": "Min", "x-why": ""}, "tuplePosIfBroken": 1.0}],
        "partitions": {"p": {"g": [7]}}, "assignment": {"h\u00e9": ["7", -8]}}"#;
    let strict = r#"{"assignment": {"hé": ["7", "-8"]}, "partitions": {"p": {"g": ["7"]}}, "constraints":
        [{"groupCountSpec": {"partitionName": "p", "bound": "MIN"}, "policy": "HARD", "tuplePosIfBroken": 1}]}"#;
    assert_eq!(parse_problem(loose).unwrap().digest(), parse_problem(strict).unwrap().digest());
}

#[test]
fn entries_get_names_and_the_policy_of_the_problem() {
    let specs = json!([{"toFreeSpec": {}}, {"toFreeSpec": {"name": "drain"}, "policy": "DEFAULT"}]);
    let problem = fleet_with(json!({"constraintPolicy": "SOFT", "constraints": specs})).unwrap();
    let entries: Vec<_> = problem.constraints().iter().map(|entry| (entry.name.as_str(), entry.policy)).collect();
    assert_eq!(entries, [("constraint_0", Policy::Soft), ("drain", Policy::Default)]);
}

#[test]
fn a_map_in_a_spec_keeps_the_order_of_the_file() {
    let text = r#"{"assignment": {}, "goals": [{"scopeAffinitiesSpec": {"affinities": {"b": 1, "c": 1, "a": 1}}}]}"#;
    let problem = parse_problem(text).unwrap();
    let Spec::ScopeAffinities(spec) = &problem.goals()[0].spec else { panic!() };
    assert!(spec.affinities.keys().eq(["b", "c", "a"].iter()));
}

#[test]
fn a_short_vector_is_padded_and_a_number_holds_at_every_index() {
    let load = json!({"default": 9, "values": {"task0": [1, 2], "task1": [3], "task2": 4}});
    let problem = fleet_with(json!({"objectDimensions": {"load": load}})).unwrap();
    let Some(Dimension::Vector(columns)) = problem.dimension("load") else { panic!() };
    assert_eq!([&*columns[0], &*columns[1]], [[1.0, 3.0, 4.0], [2.0, 9.0, 4.0]]);
}

#[test]
fn a_dynamic_size_follows_the_item_and_the_group() {
    let lag = json!({"scope": "rack", "partition": "job", "default": 1, "values": {"rack1": {"web": 3}}});
    let problem = fleet_with(json!({"dynamicDimensions": {"lag": lag}})).unwrap();
    let Some(Dimension::Dynamic(lag)) = problem.dimension("lag") else { panic!() };
    // Only task0 and task1 are web, and only host2 is in rack1.
    let sizes = [(0, 2), (2, 2), (0, 1)].map(|(task, host)| lag.size(ObjectId(task), ContainerId(host)));
    assert_eq!(sizes, [3.0, 1.0, 1.0]);
}

#[test]
fn a_ring_without_destinations_takes_the_default_of_its_origin() {
    let config = json!({
        "scope": "rack",
        "partition": "job",
        "latencies": {"rack1": {"rack1": 1, "rack0": 20}},
        "defaultDestinationScopeItemSets": {"rack1": [["rack1"], ["rack0"]]},
        "routingRings": {"web": [{"originScopeItem": "rack1", "originTraffic": 3}]},
    });
    let problem = fleet_with(json!({"routingConfigs": {"near": config}})).unwrap();
    let routing = problem.routing_config("near").unwrap();
    let rings = |group| &routing.rings[routing.partition.groups.find(group).unwrap() as usize];
    let ring = &rings("web").as_ref().unwrap()[0];
    assert_eq!((ring.origin, ring.traffic, &*ring.destinations), (1, 3.0, &[vec![1], vec![0]][..]));
    assert_eq!((routing.latency(1, 0), routing.latency(0, 1), rings("db").is_none()), (Some(20.0), None, true));
}

#[test]
fn gaps_in_tables_are_warned_of_unless_a_default_is_written() {
    assert_eq!(parse_problem(fleet().to_string()).unwrap().warnings(), []);
    let problem = fleet_with(json!({
        "objectDimensions": {"cpu": {"values": {"task0": 1, "task1": null}}},
        "containerDimensions": {"CPU": {"default": 8}, "task_count": {"default": 2}},
    }));
    assert_eq!(
        problem.unwrap().warnings().iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            r#"/objectDimensions/cpu: task "task1" and 1 more have no value and use 0; write a "default" if that is meant"#,
            r#"/containerDimensions/CPU: no task uses the dimension "CPU"; did you mean "cpu"?"#,
        ]
    );
}

#[test]
fn the_digest_ignores_order_but_no_content() {
    let digest = |changes| fleet_with(changes).unwrap().digest();
    let plain = digest(json!({}));
    let reordered = json!({
        "assignment": {"host0": ["task1", "task0"], "host1": ["task2"], "host2": []},
        "scopes": {"rack": {"rack0": ["host1", "host0"], "rack1": ["host2"]}},
        "objectDimensions": {"cpu": {"default": 4, "values": {"task0": 1, "task1": 1}}},
    });
    assert_eq!(digest(reordered), plain);
    let mut digests = vec![
        plain,
        digest(json!({"assignment": {"host0": ["task0", "task2"], "host1": ["task1"], "host2": []}})),
        digest(json!({"scopes": {"rack": {"rack0": ["host0"], "rack1": ["host1", "host2"]}}})),
        digest(json!({"partitions": {"job": {"web": ["task0", "task2"], "db": ["task1"]}}})),
        digest(json!({"objectDimensions": {"cpu": {"default": 1, "values": {"task1": 4}}}})),
        digest(json!({"containerDimensions": {"cpu": {"values": {"host0": 2}}}})),
        digest(json!({"containerDimensions": {"cpu": {"values": {"host1": 2}}}})),
        digest(json!({"goals": [{"capacitySpec": {}}]})),
        digest(json!({"goals": [{"capacitySpec": {}, "weight": 2}]})),
        digest(json!({"goals": [{"capacitySpec": {"filter": {"itemsWhitelist": []}}}]})),
        digest(json!({"constraints": [{"capacitySpec": {}}]})),
        digest(json!({"constraints": [{"capacitySpec": {}}], "constraintPolicy": "HARD"})),
    ];
    digests.sort();
    digests.dedup();
    assert_eq!(digests.len(), 12);
}

#[test]
fn the_examples_in_the_format_reference_read_without_a_warning() {
    let page = include_str!("../../../../docs/format.md");
    let examples = page.split("```json").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let warnings: Vec<_> = examples.map(|text| parse_problem(text).unwrap().warnings().len()).collect();
    assert_eq!(warnings, [0, 0]);
}
