//! Runs the JSON blocks of a page. The word after `json` says what each is.
//!
//! - `problem`: a whole problem.
//! - `assignment`: the objects that are then elsewhere, with their containers.
//! - `score`: part of the score of the start, or of the `assignment` before it.
//! - `solution`: a best `assignment`, and part of its `final` score. Every other assignment is tried.

use serde_json::{Value, json};
use trimtab::{Checked, ContainerId, Score, io};

/// The most assignments that a problem with a `solution` block may have.
const MOST_ASSIGNMENTS: usize = 5000;

pub struct Example {
    pub text: String,
    pub checked: Checked,
}

/// The fenced blocks of a page: what follows the fence, and the contents.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap_or((block, "")))
}

pub fn run(file: &str, page: &str) -> Vec<Example> {
    let (mut examples, mut assignment, mut is_checked) = (Vec::<Example>::new(), Vec::new(), true);
    for (info, text) in blocks(page) {
        let Some(role) = info.strip_prefix("json").map(str::trim) else { continue };
        let value: Value = serde_json::from_str(text).unwrap_or_else(|error| panic!("{file}: {error} in {text}"));
        if role == "problem" {
            assert!(is_checked, "{file}: a problem has neither a score nor a solution");
            let checked = io::parse_problem(text).and_then(|problem| trimtab::check(&problem));
            let checked = checked.unwrap_or_else(|error| panic!("{file}: {error}"));
            assert!(checked.warnings().is_empty(), "{file}: {:?}", checked.warnings());
            (assignment, is_checked) = (checked.initial().to_vec(), false);
            examples.push(Example { text: text.into(), checked });
            continue;
        }
        let checked = &examples.last().unwrap_or_else(|| panic!("{file}: a `{info}` block before any problem")).checked;
        let read = |moved: &Value| {
            let partial = io::parse_assignment(json!({ "assignment": moved }).to_string(), checked.problem());
            partial.unwrap_or_else(|error| panic!("{file}: {error}")).over(checked.initial())
        };
        match role {
            "assignment" => assignment = read(&value),
            "score" => expect_score(file, &checked.score(&assignment).unwrap(), &value),
            "solution" => {
                assignment = read(&value["assignment"]);
                let (score, best) = (checked.score(&assignment).unwrap(), best_score(checked));
                expect_score(file, &score, &value["final"]);
                assert!(score.feasible, "{file}: the solution breaks a policy");
                expect_score(&format!("{file}, at best"), &best.unwrap(), &json!({ "objective": score.objective }));
            }
            _ => panic!("{file}: a `{info}` block is none of problem, assignment, score and solution"),
        }
        is_checked = role != "assignment";
    }
    assert!(is_checked, "{file}: the last example has neither a score nor a solution");
    examples
}

/// The score of the best assignment that obeys the policies, found by trying them all.
pub fn best_score(checked: &Checked) -> Option<Score> {
    let (objects, containers) = (checked.initial().len() as u32, checked.problem().containers().len());
    let count = containers.saturating_pow(objects);
    assert!(count <= MOST_ASSIGNMENTS, "an example with {count} assignments is too large to try them all");
    let nth = |n: usize| (0..objects).map(move |object| ContainerId((n / containers.pow(object) % containers) as u32));
    let scores = (0..count).map(|n| checked.score(&nth(n).collect::<Vec<_>>()).unwrap());
    scores.filter(|score| score.feasible).reduce(|best, score| {
        let difference = score.objective.iter().zip(&best.objective).map(|(a, b)| a - b).find(|d| d.abs() > 1e-9);
        if difference.is_some_and(|difference| difference < 0.0) { score } else { best }
    })
}

pub fn expect_score(file: &str, score: &Score, stated: &Value) {
    let found = serde_json::to_value(score).unwrap();
    assert!(stated.as_object().is_some_and(|keys| !keys.is_empty()), "{file}: a score that states nothing");
    assert!(agrees(&found, stated), "{file} states {stated}, but the score is {found}");
}

/// Whether all that is `stated` is `found`, with numbers to four significant digits.
fn agrees(found: &Value, stated: &Value) -> bool {
    match (found, stated) {
        (Value::Object(found), Value::Object(stated)) => {
            stated.iter().all(|(key, stated)| found.get(key).is_some_and(|found| agrees(found, stated)))
        }
        (Value::Array(found), Value::Array(stated)) => {
            found.len() == stated.len() && found.iter().zip(stated).all(|(found, stated)| agrees(found, stated))
        }
        (Value::Number(found), Value::Number(stated)) => {
            let (found, stated) = (found.as_f64().unwrap(), stated.as_f64().unwrap());
            // Beside a charge of 10000, four digits would hide the part that the example is about.
            (found - stated).abs() <= (5e-4 * stated.abs()).clamp(1e-9, 5e-3)
        }
        _ => found == stated,
    }
}

#[test]
#[should_panic(expected = "at best")]
fn a_solution_that_is_not_the_best_is_caught() {
    let page = r#"
```json problem
{"assignment": {"a": ["x"], "b": []}, "goals": [{"toFreeSpec": {"containers": ["a"]}}]}
```
```json solution
{"assignment": {"x": "a"}, "final": {"feasible": true}}
```"#;
    run("page", page);
}
