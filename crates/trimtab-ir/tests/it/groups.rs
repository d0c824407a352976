//! Dependencies between groups, and routed traffic.

use serde_json::{Value, json};
use trimtab_ir::{Values, lower, score};
use trimtab_model::{GroupDependencySpec, Problem};

use crate::fleet::{constraint, score_after};

#[test]
fn each_unmet_dependency_on_each_item_is_a_row_of_its_own() {
    let dependencies = json!({"web": ["db", "db", "web"]});
    let spec = json!({"scope": "row", "partitionName": "job", "dependencies": dependencies});
    let problem = constraint(json!({ "groupDependencySpec": spec }));
    let after = |moves| {
        let score = score_after(&problem, moves);
        (score.feasible, score.constraints["constraint_0"])
    };
    // Both web tasks are in front and db is at the back: one row, however often it is listed.
    assert_eq!(after(json!({})), (true, 1.0));
    assert_eq!(after(json!({"db0": "h0"})), (true, 0.0));
    // The same excess at the back is a new row, which held at the start.
    assert_eq!(after(json!({"db0": "h0", "web0": "h2"})), (false, 1.0));
    // h3 is in no row.
    assert_eq!(after(json!({"web0": "h3", "web1": "h3"})), (true, 0.0));
}

#[test]
fn a_group_that_all_others_need_takes_no_cell_for_each_of_them_on_each_host() {
    // 2,000 jobs of one task need an agent, which is on all of 200 hosts but the first.
    let tasks = |host: usize| (10 * host..10 * host + 10).map(|task| format!("t{task}"));
    let agent = |host: usize| (host > 0).then(|| format!("agent{host}"));
    let jobs = (0..2_000).map(|job| (format!("j{job}"), vec![format!("t{job}")]));
    let needs = (0..2_000).map(|job| (format!("j{job}"), ["agent"]));
    let problem = Problem::builder("task", "host")
        .assignment((0..200).map(|host| (format!("h{host}"), tasks(host).chain(agent(host)))))
        .partition("job", jobs.chain([("agent".into(), (0..200).filter_map(agent).collect())]))
        .constraint(GroupDependencySpec::new("host", "job", needs))
        .build()
        .unwrap();
    let graph = lower(&problem).unwrap().graph;
    let start = score(&graph, graph.initial());
    assert_eq!(
        (start.constraints["constraint_0"], start.violations[0].group.as_deref()),
        (10.0, Some("j0 needs agent"))
    );
    let values = Values::new(&graph, graph.initial());
    assert_eq!(graph.nodes().map(|node| values.family(node).values().len()).max(), Some(2_199));
}

/// `web` starts in `a`. A quarter of its traffic tries `a` and then `b` and `c`, and the rest tries only `b` and `c`.
fn routed(goals: Value) -> Problem {
    let document = json!({
        "assignment": {"a": ["web0", "web1"], "b": [], "c": []},
        "partitions": {"job": {"web": ["web0", "web1"]}},
        "routingConfigs": {"near": {
            "scope": "container",
            "partition": "job",
            "latencies": {"a": {"a": 1, "b": 10, "c": 20}, "b": {"a": 100, "b": 2, "c": 6}},
            "routingRings": {"web": [
                {"originScopeItem": "a", "originTraffic": 1, "destinationScopeItemSets": [["a"], ["b", "c"]]},
                {"originScopeItem": "b", "originTraffic": 3, "destinationScopeItemSets": [["b", "c"]]},
            ]},
        }},
        "routingDimensions": {"qps": {"routingConfig": "near", "default": 80, "staticDefault": 1}},
        "goals": goals,
    });
    trimtab_io::parse_problem(document.to_string()).unwrap()
}

#[test]
fn latency_follows_the_first_set_that_has_an_object() {
    let goal = |metric| json!({"routingLatencySpec": {"partition": "job", "routingConfigName": "near", "latencyMetric": metric}});
    let percentile = |percent| goal(json!({"type": "PERCENTILE", "percentile": percent}));
    let problem =
        routed(json!([goal(json!({"type": "AVG"})), percentile(25), percentile(75), goal(json!({"type": "MAX"}))]));
    let after = |moves| score_after(&problem, moves).goals.iter().map(|goal| *goal.1).collect::<Vec<_>>();
    // A quarter takes 1, and the rest is lost, at the table's worst of 100.
    assert_eq!(after(json!({})), [75.25, 1.0, 100.0, 100.0]);
    // Three eighths each take 2 and 6, and one eighth each 10 and 20.
    assert_eq!(after(json!({"web0": "b", "web1": "c"})), [6.75, 2.0, 6.0, 20.0]);
}

#[test]
fn during_keeps_the_routed_load_that_has_left_but_not_the_static_one() {
    let goal = |definition| json!({"capacitySpec": {"dimension": "qps", "definition": definition, "limit": {"globalLimit": 0}}});
    let problem = routed(json!([goal("AFTER"), goal("DURING")]));
    let goals = score_after(&problem, json!({"web0": "b", "web1": "c"})).goals;
    // b and c each get 40 + 1. a had a quarter of 80.
    assert_eq!((goals["goal_0"], goals["goal_1"]), (82.0, 102.0));
}
