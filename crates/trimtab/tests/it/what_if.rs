//! `trimtab what-if`.

use serde_json::json;

use crate::support::{Folder, adding, balanced, fleet};

#[test]
fn a_loss_is_judged_by_whole_objects_and_others_move_only_to_make_room() {
    let problem = balanced(fleet(10.0, &[&[7.0], &[4.0], &[4.0], &[4.0]]));
    let verdicts =
        |problem| {
            let ran = Folder::with(&problem).run("what-if p.json --lose host --json");
            let cases = ran.json()["cases"].as_array().unwrap().clone();
            (
                ran.code,
                Vec::from_iter(cases.iter().map(|it| {
                    format!("{} {}", it["verdict"].as_str().unwrap(), it["moves"].as_array().unwrap().len())
                })),
            )
        };
    assert_eq!(verdicts(problem.clone()), (0, ["fits 2", "fits 1", "fits 1", "fits 1"].map(String::from).into()));
    let pinned = adding(problem, "constraints", json!({"avoidMovingSpec": {"objects": ["s1.0", "s2.0", "s3.0"]}}));
    assert_eq!(verdicts(pinned), (5, ["impossible 0", "fits 1", "fits 1", "fits 1"].map(String::from).into()));
}

#[test]
fn growth_has_an_assignment_below_it_and_a_proof_above() {
    let answer = Folder::with(&fleet(10.0, &[&[4.0, 4.0], &[4.0]])).run("what-if p.json --grow disk --json").json();
    let [factor, bound] = ["factor", "bound"].map(|key| answer[key].as_f64().unwrap());
    assert!((1.24..=1.25).contains(&factor) && (1.25..1.26).contains(&bound), "{answer}");
    assert_eq!(Folder::with(&fleet(10.0, &[&[12.0]])).run("what-if p.json --grow disk").code, 5);
}

#[test]
fn budgets_are_told_by_the_fullest_host() {
    let folder = Folder::with(&balanced(fleet(10.0, &[&[3.0, 3.0, 3.0], &[], &[]])));
    let told = "1 move brings the fullest host from 90% to 60%. 2 moves bring the fullest host from 90% to 30%.";
    assert_eq!(folder.run("what-if p.json --moves 5,1 --report r.html").lines()[0], told);
    assert!(folder.path("r.html").exists());
}

#[test]
fn the_cheapest_mix_is_found_and_proved() {
    let folder = Folder::with(&fleet(10.0, &[&[8.0, 8.0, 8.0, 4.0, 4.0, 4.0]]));
    folder.write("kinds.csv", "kind,price,disk\nsmall,3,4\nlarge,10,16\n");
    // One shard of 8 stays. The other two share a large host, and each of 4 gets a small one.
    let answer = folder.run("what-if p.json --buy kinds.csv --json").json();
    assert_eq!(answer, json!({"price": 19, "bound": 19, "buy": {"small": 3, "large": 1}}));
    folder.write("kinds.csv", "kind,price,dsk\nsmall,3,4\n");
    folder.run("what-if p.json --buy kinds.csv").assert_refused(2, "did you mean \"disk\"");
}
