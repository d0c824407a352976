//! What the pages say of exact backends.

use serde_json::{Value, json};
use trimtab::backend::BackendError;
use trimtab::{ModelFormat, Options, Status};

use super::examples::{self, Example};
use super::{pages, section};

/// More than an exact backend will multiply out.
const EXTRA_OBJECTS: usize = 260;

/// Whether the example has a linear model once it has more objects, of awkward sizes. A tiny problem hides what is not linear.
fn is_taken_when_larger(example: &Example) -> bool {
    let mut problem: Value = serde_json::from_str(&example.text).unwrap();
    for at in 0..EXTRA_OBJECTS {
        let (name, size) = (format!("extra{at}"), (at as f64 + 2.5).sqrt() / 1000.0);
        parts(&mut problem["assignment"]).next().unwrap().as_array_mut().unwrap().push(json!(name));
        for dimension in problem.get_mut("objectDimensions").into_iter().flat_map(parts) {
            dimension["values"][&name] = json!(size);
        }
        for groups in problem.get_mut("partitions").into_iter().flat_map(parts) {
            parts(groups).next().unwrap().as_array_mut().unwrap().push(json!(name));
        }
    }
    let problem = trimtab::io::parse_problem(problem.to_string()).unwrap();
    match trimtab::check(&problem).unwrap().export(ModelFormat::Lp, &[]) {
        Ok(_) => true,
        Err(BackendError::Unsupported(_)) => false,
        Err(error) => panic!("{error} in {}", example.text),
    }
}

fn parts(map: &mut Value) -> impl Iterator<Item = &mut Value> {
    map.as_object_mut().unwrap().values_mut()
}

#[test]
fn exact_backends_take_the_specs_whose_pages_say_so() {
    let wrong = pages().into_iter().filter(|page| {
        let says_yes = section(&page.body, "Exact backends").unwrap().starts_with("Yes");
        is_taken_when_larger(&examples::run(&page.file, &page.body)[0]) != says_yes
    });
    assert_eq!(wrong.map(|page| page.file).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn microlp_finds_the_best_assignment_of_each_example() {
    for page in pages().iter().filter(|page| section(&page.body, "Exact backends").unwrap().starts_with("Yes")) {
        let checked = &examples::run(&page.file, &page.body)[0].checked;
        let solution = checked
            .solve(&Options::default().with_backend("microlp"))
            .unwrap_or_else(|error| panic!("{}: {error}", page.file));
        match examples::best_score(checked) {
            Some(best) => {
                examples::expect_score(&page.file, &solution.final_score, &json!({ "objective": best.objective }));
            }
            None => assert_eq!(solution.status, Status::Infeasible, "{}", page.file),
        }
    }
}
