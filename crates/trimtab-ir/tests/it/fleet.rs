//! One tiny fleet, to which tests add specs.

use serde_json::{Value, json};
use trimtab_ir::{lower, score};
use trimtab_model::{Problem, Score};

use crate::cases;

/// Four hosts, of which `h3` is in no rack, and four tasks that use 6, 4, 3 and 1 of `cpu`.
pub fn with(constraints: Value, goals: Value) -> Problem {
    let document = json!({
        "objectName": "task",
        "containerName": "host",
        "assignment": {"h0": ["web0", "web1"], "h1": ["db0"], "h2": ["cache0"], "h3": []},
        "scopes": {
            "rack": {"r0": ["h0", "h1"], "r1": ["h2"]},
            "row": {"front": ["h0"], "back": ["h1", "h2"]},
        },
        "partitions": {
            "job": {"web": ["web0", "web1"], "db": ["db0"]},
            "tag": {"hot": ["web0", "db0"], "big": ["web0"]},
        },
        "objectDimensions": {
            "cpu": {"values": {"web0": 6, "web1": 4, "db0": 3, "cache0": 1}},
            "hourly": {"default": 0, "values": {"web0": [1, 5], "web1": [3, 1]}},
            "credit": {"default": 1, "values": {"db0": -2}},
            "gpu": {"default": 1},
            "disk": {"default": 1},
        },
        "containerDimensions": {
            "cpu": {"default": 8},
            "gpu": {"default": 0, "values": {"h0": 2}},
            "disk": {"values": {"h0": 4}},
        },
        "dynamicDimensions": {"delay": {"scope": "host", "default": 1, "values": {"h1": {"web0": 5}}}},
        "routingConfigs": {"near": {"scope": "rack", "partition": "job", "routingRings": {}, "latencies": {}}},
        "routingDimensions": {"qps": {"routingConfig": "near", "default": 1}},
        "constraints": constraints,
        "goals": goals,
    });
    trimtab_io::parse_problem(document.to_string()).unwrap()
}

pub fn constraint(spec: Value) -> Problem {
    with(json!([spec]), json!([]))
}

pub fn goal(spec: Value) -> Problem {
    with(json!([]), json!([spec]))
}

/// The score once the tasks have gone where a map from tasks to hosts says.
pub fn score_after(problem: &Problem, moves: Value) -> Score {
    let graph = lower(problem).unwrap().graph;
    score(&graph, &cases::assignment(problem, &graph, &moves))
}
