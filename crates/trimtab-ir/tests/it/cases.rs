//! Small problems with known scores.

use std::fs;
use std::path::Path;

use serde_json::Value;
use trimtab_ir::{Graph, lower, score};
use trimtab_model::{ContainerId, Map, Problem};

/// Each has an `id`, a `problem`, and `scores` of five assignments.
pub fn all() -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../trimtab/tests/cases");
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let text: Vec<_> = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    text.iter().flat_map(|text| text.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn problem(case: &Value) -> Problem {
    trimtab_io::parse_problem(case["problem"].to_string()).unwrap_or_else(|error| panic!("{}: {error}", case["id"]))
}

pub fn kinds(problem: &Problem) -> impl Iterator<Item = &'static str> {
    let specs = problem.constraints().iter().map(|constraint| &constraint.spec);
    specs.chain(problem.goals().iter().map(|goal| &goal.spec)).map(|spec| spec.kind().name)
}

/// A line for each of the case's assignments that does not get its score.
pub fn wrong_scores(case: &Value, problem: &Problem) -> Vec<String> {
    let graph = match lower(problem) {
        Ok(lowered) => lowered.graph,
        Err(error) => return vec![format!("{} is refused: {error}", case["id"])],
    };
    let wrong = |entry: &Value| {
        let (got, wanted) = (score(&graph, &assignment(problem, &graph, &entry["assignment"])), &entry["score"]);
        let objective = wanted["objective"].as_array().unwrap();
        let is_right = wanted["feasible"] == got.feasible
            && objective.len() == got.objective.len()
            && got.objective.iter().zip(objective).all(|(&got, wanted)| is_close(got, wanted))
            && are_close(&got.goals, &wanted["goals"])
            && are_close(&got.constraints, &wanted["constraints"]);
        (!is_right).then(|| format!("{} at {}: got {got:?}, wanted {wanted}", case["id"], entry["assignment"]))
    };
    case["scores"].as_array().unwrap().iter().filter_map(wrong).collect()
}

/// The initial assignment, changed as a map from objects to containers says.
pub fn assignment(problem: &Problem, graph: &Graph, changes: &Value) -> Vec<ContainerId> {
    let mut assignment = graph.initial().to_vec();
    for (object, container) in changes.as_object().unwrap() {
        let container = problem.containers().find(container.as_str().unwrap()).unwrap();
        assignment[problem.objects().find(object).unwrap() as usize] = ContainerId(container);
    }
    assignment
}

fn is_close(got: f64, wanted: &Value) -> bool {
    let wanted = wanted.as_f64().unwrap();
    (got - wanted).abs() <= 1e-9 * wanted.abs().max(1.0)
}

fn are_close(got: &Map<f64>, wanted: &Value) -> bool {
    got.len() == wanted.as_object().unwrap().len()
        && got.iter().all(|(name, &got)| is_close(got, &wanted[name.as_str()]))
}
