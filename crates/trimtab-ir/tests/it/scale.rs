//! Problems that only finish if work follows the input, not the product of two of its sizes.

use trimtab_ir::{lower, score};
use trimtab_model::limits::MAX_DIAGNOSTICS;
use trimtab_model::{
    AvoidMovingSpec, ContainerId, DisasterRecoveryCapacitySpec, ExclusiveObjectsSpec, ExclusiveSwapsSpec, FlowSpec,
    GroupCountBound, GroupCountSpec, Limit, Problem, Side,
};

#[test]
fn a_minimum_over_a_billion_pairs_is_summed_in_closed_form() {
    // 100,000 jobs of one task, on 10,000 hosts that each want one task of every job.
    let tasks = |host: usize| (10 * host..10 * host + 10).map(|task| format!("t{task}"));
    let limit = Limit::absolute(1).group_limits([("j0", 3)]).scope_item_to_group_limits([("h5", [("j1", 10)])]);
    let problem = Problem::builder("task", "host")
        .assignment((0..10_000).map(|host| (format!("h{host}"), tasks(host))))
        .partition("job", (0..100_000).map(|job| (format!("j{job}"), [format!("t{job}")])))
        .constraint(GroupCountSpec::new("host", "job").bound(GroupCountBound::Min).limit(limit))
        .build()
        .unwrap();
    let graph = lower(&problem).unwrap().graph;
    let start = score(&graph, graph.initial());
    // All pairs lack 1, but for the 100,000 that are filled. j0 lacks 2 more on each host, and j1 9 more on h5.
    assert_eq!(start.constraints["constraint_0"], 1e9 - 1e5 + 2e4 + 9.0);
    let worst = &start.violations[0];
    assert_eq!((worst.item.as_deref(), worst.group.as_deref(), worst.limit), (Some("h5"), Some("j1"), 10.0));

    // Moving a task breaks the pair that it leaves.
    let mut moved = graph.initial().to_vec();
    moved[2] = ContainerId(1);
    assert_eq!((start.feasible, score(&graph, &moved).feasible), (true, false));
}

#[test]
fn a_flood_of_wrong_names_is_counted_rather_than_listed() {
    let problem = Problem::builder("task", "host")
        .container("h0", (0..1_000).map(|task| format!("task{task}")))
        .constraint(AvoidMovingSpec::new((0..100_000).map(|task| format!("tsak{task}"))))
        .build()
        .unwrap();
    let invalid = lower(&problem).unwrap_err();
    assert_eq!((invalid.errors.len(), invalid.more_errors), (MAX_DIAGNOSTICS, 100_000 - MAX_DIAGNOSTICS));
    assert_eq!(invalid.errors[7].message, r#"unknown task "tsak7"; did you mean "task7"?"#);
}

#[test]
fn specs_over_pairs_of_hosts_or_of_tasks_hold_only_the_cells_in_use() {
    // Each of 30,000 hosts holds one task, and each task is paired with the next: 900 million cells for each spec.
    const HOSTS: usize = 30_000;
    let (task, host) = (|at: usize| format!("t{}", at % HOSTS), |at: usize| format!("h{at}"));
    let pairs = || (0..HOSTS).map(|at| (task(at), task(at + 1)));
    let standbys = pairs().map(|(primary, standby)| (primary, [standby]));
    let problem = Problem::builder("task", "host")
        .assignment((0..HOSTS).map(|at| (host(at), [task(at)])))
        .constraint(ExclusiveSwapsSpec::default())
        .constraint(ExclusiveObjectsSpec::new("host", pairs()).separate(false))
        .constraint(FlowSpec::new("host", "", pairs()).bound(Side::Lower).limit(Limit::absolute(1)))
        .constraint(DisasterRecoveryCapacitySpec::new("host", "").primary_to_set_of_secondary_objects(standbys))
        .build()
        .unwrap();
    let graph = lower(&problem).unwrap().graph;
    let excesses: Vec<f64> = score(&graph, graph.initial()).constraints.values().copied().collect();
    // A pair covers 2 hosts. A host sends to 1 of the others. A failure puts a second task on a host that has room for 1.
    assert_eq!(excesses, [0.0, 30_000.0 * 29_998.0, 30_000.0 * 29_998.0, 30_000.0]);
}
