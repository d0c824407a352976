//! Limits in amounts, on scopes and on single groups, and the time that a plan takes.

use serde_json::{Value, json};
use trimtab_ir::lower;
use trimtab_plan::{PlanOptions, Planner};

use crate::support::{Fleet, hosts, sizes};

fn in_gigabytes(contents: &[&str]) -> Value {
    let mut document = hosts(1000, contents);
    document["units"] = json!({"disk": "GB"});
    document["scopes"] = json!({"rack": {"r0": ["h0", "h1"], "r1": ["h2", "h3"]}});
    document["partitions"] = json!({"job": {"web": ["a", "b"], "db": ["c", "d"]}});
    document
}

const ACROSS: &str = "a>h2 b>h2 c>h3 d>h3";

#[test]
fn each_kind_of_limit_cuts_the_waves() {
    let (fleet, none) = (Fleet::new(&in_gigabytes(&["a100 b100", "c100 d300", "", ""])), PlanOptions::default);
    let cases: [(_, &[usize]); 7] = [
        (none(), &[4]),
        (none().with_max_in("disk=0.3TB"), &[3, 1]),
        (none().with_max_out("rack=1"), &[1, 1, 1, 1]),
        (none().with_max_in("rack:disk=500GB"), &[3, 1]),
        (none().with_max_in_flight(2), &[2, 2]),
        (none().with_max_per_group("job", "50%"), &[2, 2]),
        (none().with_max_per_group("job", 1).with_max_per_group("job:web", 2), &[3, 1]),
    ];
    for (options, expected) in cases {
        assert_eq!(sizes(&fleet.plan(ACROSS, &options)), expected, "{options:?}");
    }
    let too_small = fleet.plan(ACROSS, &none().with_max_out("disk=200GB"));
    assert_eq!(Vec::from_iter(too_small.blocked.iter().map(|step| &*step.object)), ["d"]);
}

#[test]
fn the_limits_of_a_problem_apply_unasked_and_a_mistake_in_one_names_its_place() {
    let mut document = in_gigabytes(&["a100 b100", "c100 d300", "", ""]);
    document["plan"] = json!({"maxInFlight": 1});
    assert_eq!(sizes(&Fleet::new(&document).plan(ACROSS, &PlanOptions::default())), [1, 1, 1, 1]);
    document["plan"] = json!({"maxIn": ["disk=2 cores"]});
    let fault = trimtab_io::parse_problem(document.to_string())
        .and_then(|problem| Planner::new(&problem, &lower(&problem)?.graph, &PlanOptions::default()).map(drop));
    assert_eq!(fault.unwrap_err().errors[0].path, "/plan/maxIn/0");
}

#[test]
fn with_a_rate_it_takes_as_long_as_its_busiest_link() {
    let fleet = Fleet::new(&in_gigabytes(&["a100 b100", "c100 d300", "", ""]));
    let plan = fleet.plan("a>h2 b>h3 c>h2 d>h3", &PlanOptions::default().with_rate("disk=100MB"));
    let timing = plan.timing.as_ref().unwrap();
    assert_eq!((timing.seconds, timing.least_seconds, plan.carried().get("disk")), (4000.0, 4000.0, Some(&600.0)));
    assert!(matches!(timing.bottleneck.as_ref().unwrap().item.as_deref(), Some("h1" | "h3")));
}

#[test]
fn containers_that_are_emptied_finish_one_after_another() {
    let fleet = Fleet::new(&in_gigabytes(&["a1 c1", "b1 d1", "", ""]));
    let plan = fleet.plan("a>h2 b>h2 c>h2 d>h2", &PlanOptions::default().with_max_in(1));
    assert_eq!(Vec::from_iter(plan.moves().filter_map(|step| step.from.as_deref())), ["h0", "h0", "h1", "h1"]);
}

#[test]
fn replay_refuses_a_dependency_that_is_missing_though_the_waves_are_safe() {
    let fleet = Fleet::new(&hosts(10, &["a7", "b4", "c6"]));
    let (mut plan, planner) =
        (fleet.plan("a>h1 b>h2", &PlanOptions::default()), fleet.planner(&PlanOptions::default()));
    assert_eq!(plan.waves[1].moves[0].after.replace(Vec::new()), Some(vec![1]));
    assert!(planner.replay(&plan).unwrap_err().errors[0].path.starts_with("/waves/1"));
}

#[test]
fn a_plan_reads_back_from_csv() {
    let fleet = Fleet::new(&hosts(10, &["a7", "b6", ""]));
    let (plan, mut csv) = (fleet.plan("a>h1 b>h0", &PlanOptions::default()), Vec::new());
    trimtab_io::write_plan_csv(&plan, &mut csv).unwrap();
    assert!(trimtab_io::parse_plan(csv).unwrap().moves().eq(plan.moves()));
}
