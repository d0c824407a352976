//! What a person is told.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, adding, balanced, fleet, hard};

fn scored(problem: &Value, moves: Value) -> Ran {
    Folder::with(problem).pipe(&json!({"assignment": moves}).to_string(), "score p.json -")
}

#[track_caller]
fn assert_shows(ran: &Ran, lines: &[&str]) {
    for &line in lines {
        assert!(ran.lines().iter().any(|shown| shown == line), "{line:?} is not in:\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn it_sets_before_beside_after_in_the_users_units() {
    let ran = scored(&balanced(fleet(10.0, &[&[6.0, 4.0, 2.0], &[]])), json!({"s0.1": "h1"}));
    // The average fullness is 0.6. Before, one host of two is 0.6 above it, and after, 0.2.
    let wanted = "\
Feasible: every constraint holds.

Constraint   Policy    Before                After
disk fits    DEFAULT   broken (excess 0.2)   holds

Goal        Weight   Before   After
even disk   1        0.3      0.1
Objective            10,020   0.1

Load                         Before                After
disk          fullest host   h0: 12 of 10 (120%)   h0: 8 of 10 (80%)
              emptiest       h1: 0 of 10 (0%)      h1: 4 of 10 (40%)
shard_count   fullest host   h0: 3                 h0: 2
              emptiest       h1: 0                 h1: 1
hosts         in use         1 of 2                2 of 2

Moves: 1 of 3 shards (33.3%)
  disk moved: 4 of 12 (33.3%)
  s0.1: h0 -> h1
";
    assert_eq!(ran.out, wanted);
}

#[test]
fn the_fullest_host_is_the_one_nearest_its_own_capacity_at_its_peak() {
    let mut problem = fleet(10.0, &[&[0.0, 0.0], &[0.0], &[]]);
    problem["objectDimensions"]["disk"]["values"] = json!({"s0.0": [5, 1], "s0.1": [1, 8], "s1.0": [50, 20]});
    problem["containerDimensions"]["disk"]["values"] = json!({"h1": 100, "h2": 0});
    let ran = Folder::with(&problem).run("score p.json");
    assert_shows(&ran, &["disk (peak) fullest host h0: 9 of 10 (90%)", "emptiest h1: 50 of 100 (50%)"]);
}

#[test]
fn a_scope_that_has_capacities_is_shown_too() {
    let mut problem = fleet(10.0, &[&[6.0], &[3.0], &[1.0]]);
    problem["scopes"] = json!({"rack": {"r0": ["h0", "h1"], "r1": ["h2"]}});
    problem["scopeDimensions"] = json!({"rack": {"disk": {"default": 12}}});
    assert_shows(&Folder::with(&problem).run("score p.json"), &["disk fullest rack r0: 9 of 12 (75%)"]);
}

#[test]
fn what_is_still_broken_is_named_with_its_load_and_limit() {
    let mut problem = fleet(10.0, &[&[11.0], &[1.0, 1.0, 1.0]]);
    problem["partitions"] = json!({"table": {"users": ["s1.0", "s1.1", "s1.2"]}});
    let apart = json!({"groupCountSpec": {"name": "apart", "scope": "host", "partitionName": "table"}});
    let ran = Folder::with(&adding(problem, "constraints", apart)).run("solve p.json");
    assert!(ran.code == 5 && ran.out.starts_with("Violated: "), "{ran:?}");
    let broken = ["disk fits (DEFAULT)", "h0: 11, over the limit of 10", "users on h1: 3, over the limit of 1"];
    assert_shows(&ran, &broken);
    assert_shows(&ran, &["Nothing moves."]);
}

#[test]
fn the_first_line_does_not_call_a_broken_assignment_sound() {
    let overloaded = fleet(10.0, &[&[11.0]]);
    let mut soft = overloaded.clone();
    soft["constraintPolicy"] = json!("SOFT");
    let first_line = |problem: &Value, words| Folder::with(problem).run(words).lines().swap_remove(0);
    assert_eq!(first_line(&soft, "score p.json"), "Feasible: only SOFT constraints are broken.");
    assert!(first_line(&overloaded, "score p.json").starts_with("Violated: "));
    assert!(first_line(&hard(overloaded.clone()), "score p.json").starts_with("Not feasible: "));
    assert!(first_line(&hard(overloaded), "solve p.json").ends_with("Do not apply this result."));
}

#[test]
fn no_name_reaches_the_terminal_unescaped() {
    let problem = balanced(fleet(10.0, &[&[11.0, 1.0], &[]])).to_string();
    let hostile = ["h0", "disk", "shard", "host"]
        .iter()
        .fold(problem, |text, name| text.replace(name, &format!(r"{name}\u001b[2J")));
    let folder = Folder::new();
    let summary = folder.pipe(&hostile, "solve -").out;
    let errors = folder.pipe(&hostile.replacen(r"disk\u001b[2J", r"disc\u001b[2J", 1), "check -").err;
    for text in [summary, errors] {
        assert!(text.contains(r"\u{1b}[2J") && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn an_empty_problem_has_a_summary() {
    let ran = Folder::with(&json!({"assignment": {}})).run("solve p.json");
    assert_eq!(ran.code, 0);
    assert_shows(&ran, &["Nothing moves."]);
}
