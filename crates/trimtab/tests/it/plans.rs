//! What a plan says of itself: in its files, its summary and its exit code.

use std::fs;

use serde_json::{Value, json};
use trimtab::{Options, PlanOptions, ReportOptions};

use crate::support::{Folder, Ran, adding, fleet};

fn drained(hosts: &[&[f64]]) -> Value {
    adding(fleet(10.0, hosts), "constraints", json!({"toFreeSpec": {"name": "drain", "containers": ["h0"]}}))
}

/// Only the two shards of 2 fit on h1.
fn half_drained() -> Value {
    drained(&[&[2.0, 2.0, 6.0], &[5.0]])
}

/// Two full hosts, and in `s.json` a trade between them.
fn deadlocked() -> Folder {
    let folder = Folder::with(&fleet(10.0, &[&[6.0], &[6.0]]));
    folder.write("s.json", json!({"assignment": {"s0.0": "h1", "s1.0": "h0"}}).to_string());
    folder
}

fn text(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[track_caller]
fn assert_ends(ran: Ran, code: i32, line: &str) {
    assert_eq!((ran.code, ran.out.lines().last()), (code, Some(line)), "{ran:?}");
}

#[test]
fn a_plan_that_ends_with_a_rule_broken_says_so_everywhere() {
    let (folder, warning) = (Folder::with(&half_drained()), r#"The plan ends with "drain" broken."#);
    for words in [
        "solve p.json -o s.json --plan plan.json",
        "plan p.json s.json",
        "plan p.json s.json -o plan.csv",
        "replay p.json plan.json",
    ] {
        let ran = folder.run(words);
        assert!(!ran.out.contains("Complete"), "{ran:?}");
        assert_ends(ran, 5, &format!("Not done. {warning}"));
    }
    let plan = folder.read("plan.json");
    assert_eq!((&plan["ok"], &plan["warning"]), (&json!(false), &json!(warning)));
    assert_eq!(plan["violations"], json!([{"constraint": "drain", "item": "h0", "load": 1, "limit": 0}]));
    let cell = r#""The plan ends with ""drain"" broken.""#;
    assert_eq!(
        text(&folder, "plan.csv"),
        format!(
            "wave,object,from,to,reason,spec,id,after,step,warning\n1,s0.0,h0,h1,drain,drain,1,,,{cell}\n1,s0.1,h0,h1,drain,drain,2,,,{cell}\n"
        )
    );
    folder.run("report p.json s.json --plan plan.json -o page.html").assert_refused(0, warning);
}

#[test]
fn a_partial_plan_says_so_even_in_a_csv_file_without_moves() {
    let (folder, warning) = (deadlocked(), "The plan is partial, with 2 moves blocked.");
    for words in ["plan p.json s.json -o plan.json", "plan p.json s.json -o plan.csv", "replay p.json plan.json"] {
        assert_ends(folder.run(words), 5, &format!("Not done. {warning}"));
    }
    assert_eq!(
        text(&folder, "plan.csv"),
        format!("wave,object,from,to,reason,spec,id,after,step,warning\n,,,,,,,,,\"{warning}\"\n")
    );
    assert_ends(folder.run("replay p.json plan.csv"), 5, &format!("Not done. {warning}"));
}

#[test]
fn an_object_that_stays_unplaced_is_left_undone_and_a_soft_rule_is_not() {
    let mut problem = half_drained();
    problem["constraints"][1]["policy"] = json!("SOFT");
    let folder = Folder::with(&problem);
    assert_eq!(folder.run("solve p.json --plan plan.json").code, 0);
    assert_eq!((folder.run("replay p.json plan.json").code, &folder.read("plan.json")["ok"]), (0, &json!(true)));

    (problem["unassigned"], problem["objectDimensions"]["disk"]["values"]["huge"]) = (json!(["huge"]), json!(11));
    folder.write("p.json", problem.to_string());
    for words in ["solve p.json --plan plan.json", "replay p.json plan.json"] {
        assert_ends(folder.run(words), 5, "Not done. The plan leaves 1 object unplaced.");
    }
    assert_eq!(folder.read("plan.json")["unplaced"], json!(["huge"]));
}

#[test]
fn replay_works_out_the_ending_whatever_the_file_claims() {
    let folder = Folder::with(&drained(&[&[2.0], &[5.0]]));
    let waves = json!([{"moves": [{"object": "s0.0", "from": "h0", "to": "h1"}]}]);
    let stale = json!([{"constraint": "drain", "load": 1, "limit": 0}]);
    for (plan, code) in [
        (json!({"status": "complete", "waves": []}), 5),
        (json!({"ok": true, "violations": [], "unplaced": [], "waves": []}), 5),
        (json!({"status": "complete", "waves": waves}), 0),
        (json!({"ok": false, "violations": stale, "waves": waves}), 0),
    ] {
        folder.write("plan.json", plan.to_string());
        assert_eq!(folder.run("replay p.json plan.json").code, code, "{plan}");
    }
    folder.write("plan.json", json!({"maxPerGroup": {"table": 0}, "waves": []}).to_string());
    folder.run("replay p.json plan.json").assert_refused(2, "/maxPerGroup: each limit must be a whole number");
}

#[test]
fn the_library_says_what_the_command_does() {
    let checked = trimtab::check(&trimtab::io::parse_problem(half_drained().to_string()).unwrap()).unwrap();
    let (solution, plan) = checked.solve_and_plan(&Options::default(), &PlanOptions::default()).unwrap();
    assert!(plan.is_complete() && !plan.is_ok());
    let report = checked.report(&solution.assignment, &ReportOptions::default().with_plan(plan.clone())).unwrap();
    assert_eq!(report.warnings(), [plan.warning().unwrap()]);

    let mut bare = plan.clone();
    bare.ending = None;
    assert_eq!(checked.recheck(bare, &PlanOptions::default()).unwrap(), plan);
}
