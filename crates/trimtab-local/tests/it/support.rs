use serde_json::{Map, Value, json};
use trimtab_backend::{Run, Verified, run_backend};
use trimtab_ir::Graph;
use trimtab_local::Local;

/// Hosts h0, h1, … that hold tasks t0, t1, … of these sizes in `cpu`, with the keys of `rest` added.
pub fn fleet(hosts: &[Vec<f64>], rest: Value) -> Value {
    let (mut assignment, mut sizes) = (Map::new(), Map::new());
    for (host, tasks) in hosts.iter().enumerate() {
        let names: Vec<_> = (sizes.len()..sizes.len() + tasks.len()).map(|task| format!("t{task}")).collect();
        sizes.extend(names.iter().cloned().zip(tasks.iter().map(|&size| json!(size))));
        assignment.insert(format!("h{host}"), json!(names));
    }
    let mut problem = json!({
        "objectName": "task",
        "containerName": "host",
        "assignment": assignment,
        "objectDimensions": {"cpu": {"values": sizes}},
    });
    problem.as_object_mut().unwrap().extend(rest.as_object().unwrap().clone());
    problem
}

pub fn fits() -> Value {
    json!({"capacitySpec": {"scope": "host", "dimension": "cpu"}})
}

/// Costs 1 for each task that moves.
pub fn churn() -> Value {
    json!({"minimizeMovementSpec": {"scope": "host", "dimension": "task_count", "doNotNormalize": true}})
}

pub fn with(mut entry: Value, key: &str, value: impl Into<Value>) -> Value {
    entry[key] = value.into();
    entry
}

pub fn graph(problem: &Value) -> Graph {
    trimtab_ir::lower(&trimtab_io::parse_problem(problem.to_string()).unwrap()).unwrap().graph
}

pub struct Solved {
    pub answer: Verified,
    pub moves: usize,
}

pub fn solve_with(problem: &Value, run: &Run) -> Solved {
    let graph = graph(problem);
    let answer = run_backend(&Local::new(), &graph, run).unwrap();
    let moves = answer.assignment.iter().zip(graph.initial().iter()).filter(|(end, start)| end != start).count();
    Solved { answer, moves }
}

pub fn solve(problem: &Value) -> Solved {
    solve_with(problem, &Run::default().with_iterations(500_000))
}

impl Solved {
    pub fn objective(&self) -> &[f64] {
        &self.answer.final_score.objective
    }
}
