//! Local search reaches the optimum of each small case, which was found by enumeration.

use std::fs;

use serde_json::Value;
use trimtab::{Options, Policy, Status};

/// What is wrong with the solution of a case.
fn fault(case: &Value) -> Option<String> {
    let problem = trimtab::io::parse_problem(case["problem"].to_string()).unwrap();
    let checked = trimtab::check(&problem).unwrap();
    let options = Options::default().with_backend("local").with_iterations(100_000).with_threads(1);
    let solution = checked.solve(&options).unwrap();
    let (status, score) = (solution.status, &solution.final_score);

    let right = match case["optimum"].as_array() {
        None => matches!(status, Status::Infeasible | Status::Unknown),
        Some(optimum) => {
            let close = |(got, best): (&f64, &Value)| (got - best.as_f64().unwrap()).abs() <= 1e-6 * got.abs().max(1.0);
            let mut binding = problem.constraints().iter().filter(|constraint| constraint.policy != Policy::Soft);
            let statuses = match binding.any(|constraint| score.constraints[&constraint.name] > 0.0) {
                true => [Status::Violated; 2],
                false => [Status::Optimal, Status::Feasible],
            };
            statuses.contains(&status) && score.objective.iter().zip(optimum).all(close)
        }
    };
    let fault = || format!("{}: {status} at {:?}, but the optimum is {}", case["id"], score.objective, case["optimum"]);
    (!right).then(fault)
}

#[test]
fn every_case_ends_at_its_optimum_with_an_honest_status() {
    let mut results = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap() {
        let cases = fs::read_to_string(file.unwrap().path()).unwrap();
        results.extend(cases.lines().map(|line| fault(&serde_json::from_str(line).unwrap())));
    }
    assert_eq!(results.len(), 591);
    let faults: Vec<_> = results.into_iter().flatten().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
