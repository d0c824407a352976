//! Models on which single moves get nowhere, each with an optimum that is known by construction.

use serde_json::{Map, Value, json};
use trimtab_backend::Run;
use trimtab_model::Status;

use crate::support::*;

fn solve_longer(problem: &Value) -> Solved {
    solve_with(problem, &Run::default().with_iterations(5_000_000))
}

fn pair(a: usize, b: usize) -> Value {
    json!({"object1": format!("t{a}"), "object2": format!("t{b}")})
}

fn fewest_hosts() -> Value {
    json!({"minimizeContainersSpec": {"scope": "host"}})
}

#[test]
fn a_grid_of_services_that_talk_is_cut_along_its_short_side() {
    // 12 by 40, in an order that says nothing of the grid.
    let at = |row: usize, column: usize| (row * 40 + column) * 77 % 480;
    let across = (0..12).flat_map(|row| (1..40).map(move |column| (at(row, column - 1), at(row, column))));
    let down = (1..12).flat_map(|row| (0..40).map(move |column| (at(row - 1, column), at(row, column))));
    let talk: Vec<_> = across.chain(down).map(|(a, b)| json!({"pair": pair(a, b), "affinity": 1})).collect();
    let goal = json!({"pairAffinitiesSpec": {"scope": "host", "affinities": talk}});
    let rest = json!({"containerDimensions": {"cpu": {"default": 250}}, "constraints": [fits()], "goals": [goal]});
    assert_eq!(solve_longer(&fleet(&vec![vec![1.0; 240]; 2], rest)).objective(), [12.0]);
}

#[test]
fn rivals_end_on_as_few_hosts_as_they_have_classes() {
    // The first five are all rivals, and tasks of one class never are.
    let are_rivals = |a: usize, b: usize| a % 5 != b % 5 && (b < 5 || (a * 100 + b).pow(2) % 1009 < 300);
    let all = (0..100).flat_map(|b| (0..b).map(move |a| (a, b)));
    let rivals: Vec<_> = all.filter(|&(a, b)| are_rivals(a, b)).map(|(a, b)| pair(a, b)).collect();
    let rule = json!({"exclusiveObjectsSpec": {"scope": "host", "pairs": rivals}});
    let solved = solve_longer(&fleet(&vec![vec![1.0]; 100], json!({"constraints": [rule], "goals": [fewest_hosts()]})));
    assert_eq!(solved.objective(), [5.0]);
}

#[test]
fn the_highest_load_comes_down_to_the_mean() {
    // Each three add up to 100.
    let sizes = (0..20_u32).flat_map(|at| [20 + at, 25 + at * 7 % 11, 55 - at - at * 7 % 11]).map(f64::from);
    let mut hosts = vec![vec![]; 20];
    hosts[0] = sizes.collect();
    let peak = json!({"minimizeNthLargestUtilizationSpec": {"scope": "host", "dimension": "cpu"}});
    let solved = solve_longer(&fleet(&hosts, json!({"containerDimensions": {"cpu": {"default": 1}}, "goals": [peak]})));
    assert_eq!(solved.objective(), [100.0]);
}

#[test]
fn loads_that_peak_at_different_hours_share_hosts() {
    let by_hour = |task: usize| json!((0..6).map(|hour| if hour == task % 6 { 5 } else { 1 }).collect::<Vec<_>>());
    let sizes: Map<_, _> = (0..60).map(|task| (format!("t{task}"), by_hour(task))).collect();
    let rest = json!({
        "objectDimensions": {"cpu": {"values": sizes}},
        "containerDimensions": {"cpu": {"default": 10}},
        "constraints": [fits()],
        "goals": [fewest_hosts()],
    });
    assert_eq!(solve_longer(&fleet(&vec![vec![1.0]; 60], rest)).objective(), [10.0]);
}

#[test]
fn full_hosts_are_given_up_for_cheaper_ones() {
    // Four hosts of 10 are full and cost 10 each. Eight of 5 are empty and cost 3.
    let hosts: Vec<_> = (0..12).map(|host| vec![1.0; if host < 4 { 10 } else { 0 }]).collect();
    let by_host =
        |full: u32, empty: u32| (0..12).map(move |at| (format!("h{at}"), json!(if at < 4 { full } else { empty })));
    let price = json!({"minimizeContainersSpec": {"scope": "host", "containerCosts": Map::from_iter(by_host(10, 3))}});
    let room = json!({"cpu": {"values": Map::from_iter(by_host(10, 5))}});
    let solved =
        solve_longer(&fleet(&hosts, json!({"containerDimensions": room, "constraints": [fits()], "goals": [price]})));
    assert_eq!(solved.objective(), [24.0]);
}

#[test]
fn gangs_are_placed_whole_in_one_rack_each() {
    // Each of 100 racks of four hosts holds a gang of three and a gang of one.
    let name = |prefix: &str, among: std::ops::Range<usize>| {
        json!(among.map(|at| format!("{prefix}{at}")).collect::<Vec<_>>())
    };
    let racks: Map<_, _> = (0..100).map(|rack| (format!("r{rack}"), name("h", 4 * rack..4 * rack + 4))).collect();
    let gangs: Map<_, _> = (0..100).map(|gang| (format!("g{gang}"), name("t", 4 * gang..4 * gang + 3))).collect();
    let rest = json!({
        "unassigned": name("t", 0..400),
        "placement": {"together": "gang"},
        "scopes": {"rack": racks},
        "partitions": {"gang": gangs},
        "objectDimensions": {"cpu": {"default": 1}},
        "containerDimensions": {"cpu": {"default": 1}},
        "constraints": [fits(), {"colocateGroupsSpec": {"scope": "rack", "partitionName": "gang"}}],
    });
    let solved = solve_with(&fleet(&vec![vec![]; 400], rest), &Run::default().with_iterations(100_000));
    assert_eq!((solved.answer.status, solved.answer.final_score.unplaced), (Status::Optimal, 0.0));
}

#[test]
fn pods_that_start_scattered_end_whole_on_hosts_that_they_fill() {
    // Each of 100 hosts holds exactly one pod of five, and starts with one task from each of five pods.
    let pod = |pod: usize| json!((0..5).map(|at| format!("t{}", (pod + at) % 100 * 5 + at)).collect::<Vec<_>>());
    let rest = json!({
        "partitions": {"pod": (0..100).map(|at| (format!("p{at}"), pod(at))).collect::<Map<_, _>>()},
        "containerDimensions": {"cpu": {"default": 5}},
        "constraintPolicy": "HARD",
        "constraints": [fits(), {"moveGroupSpec": {"partitionName": "pod"}}],
    });
    let solved = solve_with(&fleet(&vec![vec![1.0; 5]; 100], rest), &Run::default().with_iterations(100_000));
    assert_eq!(solved.answer.status, Status::Optimal);
}

#[test]
fn tasks_that_are_allowed_on_few_hosts_find_them_at_once() {
    // 40 tasks start on hosts without a GPU, and only the last four of 2,000 have any.
    let hosts: Vec<_> = (0..2000).map(|host| vec![1.0; usize::from(host < 40)]).collect();
    let room: Map<_, _> = (1996..2000).map(|host| (format!("h{host}"), json!(10))).collect();
    let rest = json!({
        "containerDimensions": {"cpu": {"default": 0, "values": room}},
        "constraintPolicy": "HARD",
        "constraints": [fits()],
    });
    let solved = solve_with(&fleet(&hosts, rest), &Run::default().with_iterations(1000));
    assert_eq!(solved.answer.status, Status::Optimal);
}

#[test]
fn tasks_that_fill_hosts_exactly_in_threes_are_packed_so() {
    let triple = |at: u32| {
        let (first, second) = (380 + at * 37 % 111, 250 + at * 53 % 31);
        [first, second, 1000 - first - second].map(|size| vec![f64::from(size)])
    };
    let rest =
        json!({"containerDimensions": {"cpu": {"default": 1000}}, "constraints": [fits()], "goals": [fewest_hosts()]});
    let run = Run::default().with_iterations(20_000_000).with_threads(2);
    let solved = solve_with(&fleet(&Vec::from_iter((0..30).flat_map(triple)), rest), &run);
    assert_eq!((solved.answer.status, solved.objective()), (Status::Optimal, &[30.0][..]));
}
