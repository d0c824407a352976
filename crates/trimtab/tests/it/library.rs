//! The library's own promises.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use trimtab::backend::{Backend, BackendError, Outcome, Run};
use trimtab::graph::Graph;
use trimtab::specs::{BalanceSpec, CapacitySpec, MinimizeContainersSpec};
use trimtab::{Cancel, ContainerId, Error, Options, Problem, Status, StopReason, Summary, Values};

use crate::support::{balanced, endless, fleet};

fn problem(file: &serde_json::Value) -> Problem {
    trimtab::io::parse_problem(file.to_string()).unwrap()
}

/// Moves the first object to the second container, and claims a bound.
struct Nudge(f64);

impl Backend for Nudge {
    fn name(&self) -> &str {
        "nudge"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let mut outcome = Outcome::new(run.start(graph).to_vec(), StopReason::Converged);
        (outcome.assignment[0], outcome.bound) = (ContainerId(1), vec![self.0]);
        Ok(outcome)
    }
}

#[test]
fn a_users_backend_is_rescored_and_its_gap_is_shown() {
    let problem = problem(&balanced(fleet(10.0, &[&[2.0, 6.0], &[]])));
    let solution = trimtab::solve_with(&problem, &Nudge(0.075), &Options::default()).unwrap();
    assert_eq!((&*solution.backend, solution.status), ("nudge", Status::Feasible));
    assert_eq!(solution.final_score, trimtab::score(&problem, &solution.assignment).unwrap());
    // One host of two is 0.2 above the average, so the objective is 0.1.
    let summary = Summary::new(&problem, &solution).to_string();
    assert!(summary.contains("The objective cannot fall below 0.075: a gap of 25%."), "{summary}");
}

#[test]
fn a_gap_is_given_in_hosts_where_it_counts_them_and_not_at_all_where_it_is_wide() {
    let mut fewest = fleet(10.0, &[&[1.0, 1.0], &[1.0], &[1.0], &[1.0], &[1.0], &[1.0]]);
    fewest["goals"] = serde_json::json!([{"minimizeContainersSpec": {"scope": "host"}, "weight": 2}]);
    let problem = problem(&fewest);
    let summary = |bound| {
        let solution = trimtab::solve_with(&problem, &Nudge(bound), &Options::default()).unwrap();
        Summary::new(&problem, &solution).to_string()
    };
    assert!(
        summary(8.0).contains("At most 2 more hosts could be freed. The objective cannot fall below 8"),
        "{}",
        summary(8.0)
    );
    assert!(!summary(2.0).contains("cannot fall below"));
    assert!(summary(11.99).contains("stopped with little left to gain"));
}

#[test]
fn a_search_goes_on_from_a_start_and_counts_moves_from_the_problems_own() {
    let problem = problem(&balanced(fleet(10.0, &[&[2.0, 4.0, 6.0], &[]])));
    let even = [0, 0, 1].map(ContainerId);
    let options = Options::default().with_start(&even);
    // The backend sends the first object after the third, which is worse than the start.
    let solution = trimtab::solve_with(&problem, &Nudge(0.0), &options).unwrap();
    assert_eq!((&solution.assignment[..], solution.moves().len()), (&even[..], 1));
    assert_eq!(solution.initial_score, trimtab::score(&problem, problem.given()).unwrap());

    let error = trimtab::solve(&problem, &options.with_previous(&solution)).unwrap_err();
    assert_eq!(error.to_string(), "a search begins at a start or at a previous answer, not at both");
    let error = trimtab::solve(&problem, &Options::default().with_start(&even[1..])).unwrap_err();
    assert_eq!(error.to_string(), "the assignment places 2 objects, but the problem has 3");
}

#[test]
fn a_listener_hears_of_progress_and_can_cancel() {
    let (cancel, heard) = (Cancel::new(), Arc::new(AtomicU64::new(0)));
    let options = Options::default().with_time_limit(Duration::from_secs(60)).with_cancel(cancel.clone());
    let count = heard.clone();
    let options = options.with_backend("local").with_progress(move |progress| {
        if progress.evaluations > 0 {
            count.store(progress.evaluations, Ordering::Relaxed);
            cancel.cancel();
        }
    });
    let solution = trimtab::solve(&problem(&endless()), &options).unwrap();
    assert_eq!((solution.stop_reason, solution.status), (StopReason::Interrupted, Status::Feasible));
    assert!((1..=solution.stats.evaluations).contains(&heard.load(Ordering::Relaxed)));
}

#[test]
fn mistakes_are_errors_and_not_panics() {
    let sound = Problem::builder("task", "host").container("h0", ["a"]);
    let misnamed = sound.clone().goal(BalanceSpec::new("hots", "")).build().unwrap();
    let error = trimtab::solve(&misnamed, &Options::default()).unwrap_err();
    assert!(matches!(&error, Error::Invalid(invalid) if invalid.errors[0].path == "/goals/0/balanceSpec/scope"));

    let sound = sound.build().unwrap();
    let error = trimtab::solve(&sound, &Options::default().with_backend("locl")).unwrap_err();
    assert_eq!(error.to_string(), r#"unknown backend "locl"; did you mean "local"?"#);
    let error = trimtab::score(&sound, &[ContainerId(1)]).unwrap_err();
    assert_eq!(error.to_string(), "the assignment uses container 1, but the problem has 1");
    assert!(trimtab::score(&sound, &[]).is_err());
}

#[test]
fn a_short_search_already_frees_hosts() {
    let tasks = |host: usize| (0..4).map(move |slot| format!("t{host}-{slot}"));
    let sizes = (0..2000).flat_map(tasks).zip((0..).map(|at| 1 + at * 7919 % 23));
    let problem = (0..2000)
        .fold(Problem::builder("task", "host"), |fleet, host| fleet.container(format!("h{host}"), tasks(host)))
        .object_dimension("cpu", sizes.collect::<Vec<_>>())
        .container_dimension("cpu", Values::all(100))
        .constraint(CapacitySpec::new("host", "cpu"))
        .goal(MinimizeContainersSpec::new("host", "cpu"))
        .build()
        .unwrap();
    // Too few evaluations for a first pass to come to each task.
    let solution = trimtab::solve(&problem, &Options::default().with_iterations(60_000).with_threads(1)).unwrap();
    let used: std::collections::HashSet<_> = solution.assignment.iter().collect();
    assert!(solution.final_score.feasible && used.len() < 1750, "{}", used.len());
}
