//! A problem that is edited and solved again and again.

use serde_json::json;
use trimtab::session::{Container, Object, Session};
use trimtab::specs::BalanceSpec;
use trimtab::{Goal, Options};

use crate::support::{adding, balanced, fleet};

const NONE: &[&str] = &[];

/// 300 even hosts of 100, each with ten shards of 7 or 8 in all, and each shard a copy of one on the next host.
fn even() -> Session {
    let mut problem = balanced(fleet(100.0, &[&[5.0, 9.0, 6.0, 8.0, 7.0, 7.0, 4.0, 10.0, 3.0, 11.0][..]; 300]));
    let pair = |at: usize| (format!("t{at}"), json!([0, 1].map(|copy| format!("s{}.{}", at / 10 * 2 + copy, at % 10))));
    problem["partitions"] = json!({"table": (0..1500).map(pair).collect::<serde_json::Map<_, _>>()});
    let problem = adding(
        problem,
        "constraints",
        json!({"groupCountSpec": {"name": "apart", "scope": "host", "partitionName": "table"}}),
    );
    let problem =
        adding(problem, "constraints", json!({"avoidMovingSpec": {"name": "pins", "objects": ["s7.0", "s8.0"]}}));
    Session::new(&trimtab::io::parse_problem(problem.to_string()).unwrap()).unwrap()
}

fn few_moves() -> Options {
    Options::default().with_max_moves(25).with_iterations(300_000)
}

#[test]
fn the_moves_follow_the_change() {
    let mut session = even();
    session.update([Object::new("s0.0").size("disk", 6.5)]).unwrap();
    assert_eq!(session.solve(&few_moves()).unwrap().moves, []);
    session.update([Object::new("s0.0").size("disk", 45)]).unwrap();
    // That has raised the average, so that every other host has a little to gain by taking something.
    let step = session.solve(&few_moves().with_min_gain(1e-5)).unwrap();
    assert!(step.is_ok() && (1..=10).contains(&step.moves.len()), "{step:?}");
    session.commit(&step, NONE).unwrap();
    assert!(session.score().unwrap().violations.is_empty());
}

#[test]
fn the_whole_is_searched_again_once_the_goals_have_risen_far() {
    let (mut session, options) = (even(), Options::default().with_iterations(500_000).with_threads(1));
    let step = session.solve(&options).unwrap();
    session.commit(&step, NONE).unwrap();
    session.update((0..1500).map(|at| Object::new(format!("s{}.{}", at / 10, at % 10)).size("disk", 0.1))).unwrap();
    // A window would offer at most an eighth of the 3,000 shards, and two hosts' more.
    assert!(session.solve(&options).unwrap().moves.len() > 420);
}

#[test]
fn a_lost_host_s_objects_are_placed_though_pinned_and_a_failed_move_is_not_repeated() {
    let mut session = even();
    session.lose(["h7"]).unwrap();
    let step = session.solve(&few_moves()).unwrap();
    assert!(step.is_ok() && step.moves.iter().filter(|it| it.from.is_none()).count() == 10, "{step:?}");
    session.commit(&step, &["s7.0"]).unwrap();
    let (next, to) = (session.solve(&few_moves()).unwrap(), |step: &trimtab::session::Step| {
        step.moves.iter().find(|it| it.object == "s7.0").unwrap().to.clone()
    });
    assert_ne!(to(&next), to(&step));
}

#[test]
fn placing_keeps_copies_apart_and_leaves_what_has_no_room_waiting() {
    let mut session = even();
    session.add_containers([Container::new("spare")]).unwrap();
    let copy = |name: &str, size: f64| Object::new(name).size("disk", size).group("table", "big");
    assert_eq!(session.place(copy("a", 40.0)).unwrap().as_deref(), Some("spare"));
    assert_eq!((session.place(copy("b", 40.0)).unwrap(), session.waiting()), (None, 1));
    assert!(session.solve(&few_moves()).unwrap().is_ok());
}

#[test]
fn a_bad_edit_is_refused_whole_and_a_trial_is_taken_back() {
    let mut session = even();
    let digest = session.problem().unwrap().digest();
    let fault = session.update([Object::new("s0.0").size("disk", 1), Object::new("s0.1").size("dsk", 1)]).unwrap_err();
    assert_eq!(fault.to_string(), r#"/s0.1: unknown dimension "dsk"; did you mean "disk"?"#);
    assert!(session.add([Object::new("x")]).unwrap_err().to_string().contains("needs its \"disk\""));
    assert!(session.add_specs(&[], &[Goal::new(BalanceSpec::new("rack", "disk"))]).is_err());
    session.trial(|trial| {
        trial.remove(["s8.0"]).unwrap();
        trial.drain(["h8"]).unwrap();
        let step = trial.solve(&few_moves()).unwrap();
        assert!(step.is_ok(), "{step:?}");
        trial.commit(&step, NONE).unwrap();
    });
    assert_eq!(session.problem().unwrap().digest(), digest);
}
