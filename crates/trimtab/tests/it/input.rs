//! Mistakes in what the user gives.

use serde_json::json;

use crate::support::{Folder, adding, fleet};

#[test]
fn every_subcommand_names_the_file_the_place_and_the_cause() {
    let (folder, sound) = (Folder::new(), fleet(10.0, &[&[6.0], &[3.0]]).to_string());
    for (right, wrong, place, cause) in [
        (r#""scope""#, r#""sope""#, "/constraints/0/capacitySpec/sope", r#"did you mean "scope""#),
        (r#""dimension":"disk""#, r#""dimension":"dsik""#, "/capacitySpec/dimension", r#"did you mean "disk""#),
        ("capacitySpec", "capcitySpec", "/constraints/0/capcitySpec", r#"did you mean "capacitySpec""#),
        (r#"["s1.0"]"#, r#"["s1.0","s0.0"]"#, "/assignment/h1", "s0.0"),
        (r#""default":10.0"#, r#""default":-1"#, "/containerDimensions/disk/default", "negative"),
        (r#""s1.0":3.0"#, r#""s1.0":3,"s1.0":4"#, "/objectDimensions/disk/values", "s1.0"),
        (r#""s1.0":3.0"#, r#""s1.0":NaN"#, "/objectDimensions/disk/values", "finite"),
    ] {
        folder.write("p.json", sound.replace(right, wrong));
        for subcommand in ["check", "score", "solve"] {
            let ran = folder.run(&format!("{subcommand} p.json"));
            ["error: p.json:1:", place, cause].into_iter().for_each(|words| ran.assert_refused(2, words));
            assert_eq!(ran.out, "");
        }
    }
}

#[test]
fn check_lists_all_errors_as_json_and_on_standard_error() {
    let mut problem = fleet(10.0, &[&[6.0]]);
    problem["goals"] = json!([{"balanceSpec": {"scope": "rack"}}, {"toFreeSpec": {"containers": ["h7"]}}]);
    let ran = Folder::with(&problem).run("check p.json --json");
    let report = ran.json();
    let paths: Vec<_> = report["errors"].as_array().unwrap().iter().map(|error| &error["path"]).collect();
    assert_eq!(paths, ["/goals/0/balanceSpec/scope", "/goals/1/toFreeSpec/containers/0"]);
    assert_eq!((ran.code, &report["valid"], ran.err.lines().count()), (2, &json!(false), 2));
}

#[test]
fn a_sound_problem_is_valid() {
    let folder = Folder::with(&fleet(10.0, &[&[6.0], &[]]));
    assert_eq!(folder.run("check p.json").out, "Valid: 1 object, 2 containers, 1 constraint, 0 goals, 0 warnings.\n");
    assert_eq!(folder.run("check p.json --json --strict").json(), json!({"valid": true, "errors": [], "warnings": []}));
}

#[test]
fn strict_turns_warnings_into_errors() {
    // One warning comes from the tables, and one from the spec that needs a capacity.
    let mut problem = fleet(10.0, &[&[0.5, 0.5], &[]]);
    problem["objectDimensions"]["disk"]["values"] = json!({"s0.0": 0.5});
    problem["containerDimensions"]["disk"] = json!({"values": {"h0": 10}});
    let folder = Folder::with(&problem);
    let lenient = folder.run("check p.json --json");
    assert_eq!((lenient.code, lenient.json()["warnings"].as_array().unwrap().len()), (0, 2));
    assert_eq!(folder.run("solve p.json --quiet").err.matches("warning: p.json:1:").count(), 2);

    let strict = folder.run("check p.json --json --strict");
    assert_eq!((strict.code, &strict.json()["errors"]), (2, &lenient.json()["warnings"]));
    folder.run("solve p.json --strict").assert_refused(2, "error: p.json:1:");
}

#[test]
fn affinities_cannot_be_a_constraint() {
    let problem = adding(fleet(10.0, &[&[6.0]]), "constraints", json!({"assignmentAffinitiesSpec": {"scope": "host"}}));
    let ran = Folder::with(&problem).run("solve p.json");
    ["/constraints/1", "goal"].into_iter().for_each(|words| ran.assert_refused(2, words));
}

#[test]
fn what_is_not_a_problem_file_is_bad_input() {
    let folder = Folder::new();
    folder.run("check absent.json").assert_refused(2, "absent.json: cannot be read");
    folder.run("check .").assert_refused(2, "cannot be read");
    folder.run("check -").assert_refused(2, "standard input: the file is empty");
    folder.run("score - -").assert_refused(2, "cannot both be on standard input");
    folder.pipe(r#"{"assignment": {"h0": ["#, "check -").assert_refused(2, "ends too early");
}

#[test]
fn a_solution_may_be_partial_but_may_not_name_what_does_not_exist() {
    let folder = Folder::with(&fleet(10.0, &[&[6.0, 6.0], &[]]));
    for solution in [r#"{"assignment": {"s0.0": "h1"}}"#, r#"{"assignment": {"h1": ["s0.0"]}}"#] {
        assert_eq!(folder.pipe(solution, "score p.json - --json").json()["constraints"]["disk fits"], 0);
    }
    folder.pipe(r#"{"assignment": {"s0.0": "h2"}}"#, "score p.json -").assert_refused(2, "/assignment/s0.0");
}

#[test]
fn a_solution_of_another_problem_is_scored_with_a_warning() {
    let folder = Folder::with(&fleet(10.0, &[&[6.0, 6.0], &[]]));
    assert_eq!(folder.run("solve p.json -o s.json").code, 0);
    folder.write("smaller.json", fleet(5.0, &[&[6.0, 6.0], &[]]).to_string());
    let ran = folder.run("score smaller.json s.json --json");
    assert_eq!((ran.code, &ran.json()["feasible"]), (0, &json!(false)));
    assert!(ran.err.starts_with("warning: s.json: this solves another problem"), "{ran:?}");
}
