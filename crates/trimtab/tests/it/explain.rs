//! `trimtab explain`, on situations that can be checked by hand.

use serde_json::{Value, json};

use crate::support::{Folder, adding, balanced, fleet, hard};

fn explained(problem: &Value, flags: &str) -> Value {
    let ran = Folder::with(problem).run(&format!("explain p.json {flags} --json"));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.json()
}

fn remedies(explanation: &Value) -> Vec<&str> {
    explanation["remedies"].as_array().unwrap().iter().map(|remedy| remedy["summary"].as_str().unwrap()).collect()
}

fn drain(hosts: &[&str]) -> Value {
    json!({"toFreeSpec": {"name": "drain", "containers": hosts}})
}

fn waiting(mut problem: Value, prefix: &str, count: usize, size: f64) -> Value {
    for name in (0..count).map(|at| format!("{prefix}{at}")) {
        problem["objectDimensions"]["disk"]["values"][&name] = json!(size);
        problem.as_object_mut().unwrap().entry("unassigned").or_insert(json!([]));
        problem = adding(problem, "unassigned", json!(name));
    }
    problem
}

/// 40 hosts of 10, each with two shards of 4: too many assignments to try.
fn large() -> Value {
    fleet(10.0, &[&[4.0, 4.0][..]; 40])
}

#[test]
fn a_blocked_move_gives_the_row_who_holds_the_room_and_a_way_round() {
    let said = explained(&fleet(10.0, &[&[4.0], &[2.0, 7.0]]), "--object s0.0 --to h1");
    let nearest = &said["blockers"][0]["nearest"];
    assert_eq!((&said["verdict"], &said["blockers"][0]["constraint"]), (&json!("blocked"), &json!("disk fits")));
    assert_eq!([&nearest["loadNow"], &nearest["load"], &nearest["limit"]], [9.0, 13.0, 10.0]);
    assert_eq!((&nearest["measure"], &nearest["heldBy"]), (&json!("disk"), &json!(["s1.1", "s1.0"])));
    // Taking the 2 away would leave 11, so it is the 7 that must go.
    assert_eq!(said["possibleWith"], json!({"moves": 2, "examples": {"s0.0": "h1", "s1.1": "h0"}}));
}

#[test]
fn a_way_round_is_found_in_a_subproblem_of_a_large_fleet() {
    let hosts = [&[&[4.0][..], &[2.0, 7.0]][..], &vec![&[5.0, 5.0][..]; 1500]].concat();
    let said = explained(&fleet(10.0, &hosts), "--object s0.0 --to h1 --iterations 300000");
    assert_eq!(said["possibleWith"], json!({"moves": 2, "examples": {"s0.0": "h1", "s1.1": "h0"}}));
}

#[test]
fn blockers_count_containers_and_the_nearest_is_one_that_nothing_else_blocks() {
    let closed = json!({"nonAcceptingSpec": {"name": "cordon", "scope": "host", "items": ["h1"]}});
    let said =
        explained(&adding(fleet(10.0, &[&[4.0], &[7.0], &[9.0], &[8.0]]), "constraints", closed), "--object s0.0");
    let brief = |by: &Value| json!([by["constraint"], by["containers"], by["alone"], by["nearest"]["container"]]);
    let blockers: Vec<_> = said["blockers"].as_array().unwrap().iter().map(brief).collect();
    assert_eq!(blockers, [json!(["disk fits", 3, 2, "h3"]), json!(["cordon", 1, 0, "h1"])]);
    assert_eq!([&said["containers"]["impossible"], &said["containers"]["blocked"]], [1, 2]);
}

#[test]
fn an_allowed_move_is_better_equal_or_worse_by_its_goals() {
    // From 6, 2 and 4, moving a 2 gives 4, 4, 4; or 4, 2, 6; and moving the 4 gives 2, 6, 4 or 2, 2, 8.
    let problem = balanced(fleet(10.0, &[&[2.0, 4.0], &[2.0], &[4.0]]));
    for (flags, verdict, sign) in
        [("s0.0 --to h1", "better", -1), ("s0.0 --to h2", "equal", 0), ("s0.1 --to h2", "worse", 1)]
    {
        let said = explained(&problem, &format!("--object {flags}"));
        let change = said["goals"]["even disk"].as_f64().unwrap();
        assert_eq!(
            (said["verdict"].as_str(), change.partial_cmp(&0.0)),
            (Some(verdict), Some(sign.cmp(&0))),
            "{flags}"
        );
    }
    assert_eq!(explained(&problem, "--object s0.0")["to"], "h1");
}

#[test]
fn charges_for_other_rows_do_not_hide_a_small_loss() {
    // A thousand broken rows cost ten million, and the move a hundred-millionth.
    let churn = json!({"minimizeMovementSpec": {"scope": "host", "doNotNormalize": true}, "weight": 1e-8});
    let hosts = [&[&[1.0][..], &[]][..], &[&[11.0][..]; 1000]].concat();
    let said = explained(&adding(fleet(10.0, &hosts), "goals", churn), "--object s0.0 --to h1");
    assert_eq!((&said["verdict"], &said["objective"]), (&json!("worse"), &json!([1e-8])));
}

#[test]
fn an_object_that_has_moved_says_what_going_back_would_cost() {
    let folder = Folder::with(&adding(fleet(10.0, &[&[4.0], &[]]), "constraints", drain(&["h0"])));
    folder.write("s.json", r#"{"assignment": {"s0.0": "h1"}}"#);
    let said = folder.run("explain p.json s.json --object s0.0 --json").json();
    assert_eq!([&said["at"], &said["from"], &said["back"]["verdict"]], ["h1", "h0", "worse"]);
    assert_eq!(said["back"]["constraints"], json!({"drain": 1}));
}

#[test]
fn unplaced_objects_are_grouped_by_cause_with_proof_kept_apart() {
    let problem = waiting(waiting(waiting(large(), "huge", 2, 11.0), "tight", 5, 3.0), "small", 1, 1.0);
    let said = explained(&problem, "--iterations 1");
    let brief = |cause: &Value| json!([cause["objects"], cause["verdict"], cause["constraints"]]);
    let causes: Vec<_> = said["unplaced"].as_array().unwrap().iter().map(brief).collect();
    let wanted =
        [json!([5, "blocked", ["disk fits"]]), json!([2, "impossible", ["disk fits"]]), json!([1, "better", []])];
    assert_eq!(causes, wanted);
}

#[test]
fn counting_shows_that_a_blocked_object_could_not_be_placed_whatever_moved() {
    // The 80 shards of 4 take both places in every host.
    let said = explained(&waiting(large(), "late", 1, 4.0), "--object late0 --iterations 1");
    assert_eq!(said["verdict"], "impossible");
    assert_eq!([&said["shortage"]["needed"], &said["shortage"]["available"]], [81.0, 80.0]);
}

#[test]
fn a_drain_that_does_not_fit_is_proved_so_and_mended_mildest_first() {
    let said = explained(&adding(large(), "constraints", drain(&["h0", "h1", "h2"])), "--iterations 20000");
    assert_eq!(said["conflict"], json!(["disk fits", "drain"]));
    assert_eq!([&said["conflictProved"], &said["conflictMinimal"]], [true, true]);
    assert_eq!([&said["shortage"]["needed"], &said["shortage"]["available"]], [80.0, 74.0]);
    // A third shard on a host makes 12.
    let wanted = [
        r#"raise the limit of "disk fits" from 1 to 1.2"#,
        "add 3 hosts like h10",
        r#"take h0, h1 and h2 out of the containers of "drain""#,
        r#"make "disk fits" SOFT, so that it may be broken at a price"#,
        r#"make "drain" SOFT, so that it may be broken at a price"#,
    ];
    assert_eq!(remedies(&said), wanted);
}

#[test]
fn three_copies_in_two_racks_need_a_higher_limit_or_a_new_rack() {
    let mut problem = fleet(10.0, &[&[1.0], &[1.0], &[1.0]]);
    problem["scopes"] = json!({"rack": {"r0": ["h0", "h1"], "r1": ["h2"]}});
    problem["partitions"] = json!({"table": {"a/b": ["s0.0", "s1.0", "s2.0"]}});
    let apart = json!({"groupCountSpec": {"name": "apart", "scope": "rack", "partitionName": "table"}});
    let said = explained(&adding(problem, "constraints", apart), "");
    let patch =
        json!([{"op": "add", "path": "/constraints/1/groupCountSpec/limit", "value": {"groupLimits": {"a/b": 2}}}]);
    assert_eq!((&said["conflict"], &said["remedies"][0]["patch"]), (&json!(["apart"]), &patch));
    assert_eq!(remedies(&said)[1], "add 1 host like h0, in a new rack");
}

#[test]
fn a_new_host_is_not_modelled_on_one_that_is_being_drained() {
    let drain = json!({"toFreeSpec": {"name": "drain", "containers": ["h0"]}});
    let said = explained(&adding(fleet(10.0, &[&[6.0], &[6.0]]), "constraints", drain), "");
    assert!(remedies(&said).contains(&"add 1 host like h1"), "{said}");
}

#[test]
fn a_remedy_mends_every_conflict_and_not_only_the_one_that_is_named() {
    let pinned = json!({"avoidMovingSpec": {"name": "pinned", "objects": ["s0.0", "s1.0"]}});
    let problem =
        adding(adding(fleet(10.0, &[&[1.0], &[12.0], &[]]), "constraints", pinned), "constraints", drain(&["h0"]));
    let said = explained(&problem, "");
    assert_eq!(said["alsoConflicting"].as_array().unwrap().len(), 1);
    assert!(remedies(&said)[0].contains("from 1 to 1.2 for h1") && remedies(&said)[0].contains("take "), "{said}");
}

#[test]
fn a_search_that_finds_nothing_is_not_called_a_proof() {
    // There is room, but not for one evaluation to find it.
    let said =
        explained(&adding(fleet(12.0, &[&[4.0, 4.0][..]; 40]), "constraints", drain(&["h0", "h1"])), "--time-limit 0");
    assert_eq!((&said["canAllHold"], &said["conflictProved"]), (&json!(null), &json!(false)));
    assert_eq!((&said["outOfTime"], &said["remedies"]), (&json!(true), &json!([])));
}

#[test]
fn a_goal_that_outweighs_a_broken_constraint_is_mended_by_a_policy() {
    let mut cheap = drain(&["h0"]);
    (cheap["invalidCost"], cheap["invalidState"]) = (json!(0), json!(0));
    let churn = json!({"minimizeMovementSpec": {}});
    let said = explained(&adding(adding(fleet(10.0, &[&[4.0], &[4.0]]), "constraints", cheap), "goals", churn), "");
    assert_eq!((&said["canAllHold"], &said["conflict"]), (&json!(true), &json!([])));
    assert_eq!(remedies(&said), [r#"make "drain" HARD, so that it outranks the goals"#]);
}

#[test]
fn a_row_is_binding_when_not_even_the_smallest_object_fits() {
    let said = explained(&fleet(10.0, &[&[10.0], &[3.0, 5.0], &[7.0]]), "");
    let states: Vec<_> = said["binding"][0]["tightest"].as_array().unwrap().iter().map(|row| &row["state"]).collect();
    assert_eq!(said["binding"][0]["binding"], 2);
    assert_eq!(states, ["binding", "binding", "slack"]);
}

#[test]
fn solve_says_infeasible_where_counting_proves_it() {
    let folder = Folder::with(&hard(adding(large(), "constraints", drain(&["h0"]))));
    let ran = folder.run("solve p.json --backend local --iterations 1000 --json");
    assert_eq!(
        (ran.code, &ran.json()["status"], &ran.json()["stopReason"]),
        (3, &json!("infeasible"), &json!("proved"))
    );
}

#[test]
fn unknown_names_are_refused_with_the_nearest() {
    let folder = Folder::with(&fleet(10.0, &[&[4.0], &[]]));
    folder.run("explain p.json --object s0.9").assert_refused(2, r#"unknown shard "s0.9"; did you mean "s0.0"?"#);
    folder.run("explain p.json --object s0.0 --to nowhere").assert_refused(2, r#"unknown host "nowhere""#);
    folder.run("explain p.json --to h1").assert_refused(2, "--object");
}

#[test]
fn names_cannot_control_the_terminal() {
    let problem = adding(fleet(10.0, &[&[6.0], &[6.0]]), "constraints", drain(&["h1"]));
    let folder = Folder::new();
    folder.write("p.json", problem.to_string().replace("h1", r"\u001b[2J\u009b").replace("disk", r"\u0007"));
    for words in ["explain p.json", "explain p.json --object s0.0"] {
        let ran = folder.run(words);
        assert!(ran.out.contains(r"\u{1b}[2J") && !ran.out.contains(['\u{1b}', '\u{9b}', '\u{7}']), "{ran:?}");
    }
}

/// Each of so many shards is banned from its host by a constraint of its own. Any other host has room for it.
pub fn many_small_specs(count: usize) -> Value {
    let problem = fleet(100.0, &vec![&[1.0; 10][..]; count / 10]);
    (0..count).fold(problem, |problem, at| {
        let ban = json!({"object": format!("s{}.{}", at / 10, at % 10), "scopeItems": [format!("h{}", at / 10)]});
        adding(problem, "constraints", json!({"avoidAssignmentsSpec": {"scope": "host", "assignments": [ban]}}))
    })
}

#[test]
fn a_problem_that_can_be_solved_has_no_conflict_however_early_the_search_stops() {
    let problem = many_small_specs(100);
    for flags in ["--time-limit 0", "--time-limit 0.05", "--time-limit 0.3", "--iterations 1", "--iterations 300"] {
        let said = explained(&problem, flags);
        assert_eq!((&said["conflict"], &said["alsoConflicting"]), (&json!([]), &json!([])), "{flags}");
        assert_ne!(said["canAllHold"], false, "{flags}");
    }
    assert_eq!(explained(&problem, "")["canAllHold"], true);
}

#[test]
fn constraints_that_a_search_cannot_meet_are_only_suspected() {
    // The whole parts of the sizes are even, so 50 hosts of 21 hold 1,000 of them at most, and there are 1,004.
    let shards = [[2.0; 6].as_slice(), &[4.0, 4.0]].concat();
    let problem = fleet(21.0, &[vec![&shards[..]; 50], vec![&[4.0][..]]].concat());
    let mut problem = adding(problem, "constraints", drain(&["h50"]));
    // A little more for each keeps counting from rounding the room down, and an exact solver from merging shards.
    let sizes = problem["objectDimensions"]["disk"]["values"].as_object_mut().unwrap().values_mut();
    sizes.zip(1..).for_each(|(size, at)| *size = json!(size.as_f64().unwrap() + f64::from(at) / 10_000.0));
    let said = explained(&problem, "--iterations 20000 --threads 1");
    assert_eq!((&said["canAllHold"], &said["conflict"]), (&json!(null), &json!([])), "{said}");
    assert_eq!(said["suspected"], json!(["disk fits", "drain"]));
    assert!(!remedies(&said).is_empty());
}
