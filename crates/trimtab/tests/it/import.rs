//! `trimtab import roadef`, on an instance small enough to cost by hand.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// Resource 0 is transient. m0 and m1 are neighbours, and m1 and m2 share a location.
/// Service 0 (p0 and p1) needs two locations, and service 1 (p2) needs service 0.
const MODEL: &str = "\
2
1 10
0 0
3
0 0  10 10  4 10  0 1 2
0 1  10 30  8 30  1 0 2
1 1   6 10  6 10  2 3 0
2
2 0
1 1 0
3
0  5 2  7
0  3 1  1
1  4 9  2
1
0 1 2 3
1 100 1000
";

fn import(model: &str, initial: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("model.txt", model);
    folder.write("initial.txt", initial);
    let ran = folder.run("import roadef model.txt initial.txt -o p.json");
    (folder, ran)
}

/// The score of p0, p1 and p2 on these machines, from a start on m0, m1 and m1.
fn score(machines: [usize; 3]) -> Value {
    let (folder, ran) = import(MODEL, "0 1 1");
    assert_eq!((ran.code, &*ran.err), (0, ""));
    let [p0, p1, p2] = machines.map(|machine| format!("m{machine}"));
    folder.write("s.json", json!({"assignment": {"p0": p0, "p1": p1, "p2": p2}}).to_string());
    let ran = folder.run("score p.json s.json --json");
    assert_eq!(ran.err, "");
    ran.json()
}

fn broken(machines: [usize; 3]) -> Vec<String> {
    let score = score(machines);
    let constraints = score["constraints"].as_object().unwrap().iter();
    let broken: Vec<_> = constraints.filter(|(_, excess)| **excess != 0).map(|(name, _)| name.clone()).collect();
    assert_eq!(score["feasible"], broken.is_empty());
    broken
}

#[test]
fn the_objective_is_the_challenges_cost() {
    // Load: m0 is 1 over, at 10. Balance: 2 × 5 − 8 on m0 and 2 × 6 − 10 on m2, at 3.
    assert_eq!(score([0, 1, 1])["objective"], json!([10 + 3 * (2 + 2)]));
    // p1 goes to m2, whose balance cost ends. It costs 1 to move, is its service's only move, and travels 2.
    assert_eq!(score([0, 2, 1])["objective"], json!([10 + 3 * 2 + 1 + 100 + 2 * 1000]));
    // Both of service 0 move, and travel 2 and 1. Balance: 2 × 7 − 9 on m0. Nothing is over its safe capacity.
    assert_eq!(score([2, 0, 1])["objective"], json!([3 * 5 + (7 + 1) + 2 * 100 + 3 * 1000]));
}

#[test]
fn each_rule_of_the_challenge_is_a_hard_constraint() {
    assert_eq!(broken([2, 0, 1]), [""; 0]);
    assert_eq!(broken([0, 1, 0]), ["r1 fits"]);
    // m1 ends with only 9 of 10, but still keeps 3 for p1.
    assert_eq!(broken([1, 0, 1]), ["r0 fits"]);
    assert_eq!(broken([0, 0, 1]), ["conflict", "spread"]);
    assert_eq!(broken([2, 1, 1]), ["spread"]);
    assert_eq!(broken([0, 1, 2]), ["dependency"]);
}

#[test]
fn what_weighs_nothing_or_cannot_bind_is_left_out() {
    let (folder, _) = import("1  0 5  2  0 0 9 9 0 1  0 1 9 9 1 0  2  1 1 1  1 0  2  0 4 1  1 5 1  0  0 0 0", "0 1");
    let score = folder.run("score p.json --json").json();
    assert_eq!((&score["constraints"], &score["goals"]), (&json!({}), &json!({})));
}

#[test]
fn a_model_saved_on_windows_reads_the_same_from_a_pipe() {
    let (folder, _) = import(MODEL, "0 1 1");
    let saved = format!("\u{feff}{}", MODEL.replace('\n', "\r\n"));
    assert_eq!(folder.pipe(&saved, "import roadef - initial.txt").json(), folder.read("p.json"));
}

#[test]
fn a_damaged_file_is_refused_with_its_place() {
    let refused = |model: &str, initial, words| import(model, initial).1.assert_refused(2, words);
    refused(&MODEL[..20], "0 1 1", "model.txt:5:8: the file ends before machine 0's capacity of resource 1");
    refused(&MODEL.replace("1  4 9", "2  4 9"), "0 1 1", "model.txt:14:1: process 2's service is 2, but the model has");
    refused(&MODEL.replace("4 9", "4 -9"), "0 1 1", "14:6: process 2's need of resource 1 must be a whole number");
    refused("900000000 0 1", "0", "the file ends before resource 1's transient flag");
    refused("", "0", "model.txt:1:1: the file ends before the number of resources");
    refused(MODEL, "0 1", "initial.txt:1:4: the file ends before process 2's machine");
    refused(MODEL, "0 3 1", "initial.txt:1:3: process 1's machine is 3, but the model has only 3");
    refused(MODEL, "0 1 1 0", "initial.txt:1:7: the file should end after the machines of the model's 3 processes");
}

#[test]
fn an_input_is_never_overwritten() {
    let (folder, _) = import(MODEL, "0 1 1");
    folder.run("import roadef model.txt initial.txt -o initial.txt").assert_refused(2, "would overwrite");
}
