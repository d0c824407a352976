//! Unassigned objects, under specs of every kind.

use serde_json::{Value, json};
use trimtab_checks::claims::{all_assignments, linear_model_follows_graph};
use trimtab_checks::problems::{Case, Size, problem, problem_of, with_unassigned};
use trimtab_checks::{Draw, for_all, samples};
use trimtab_ir::{Values, score};
use trimtab_model::catalogue::kinds;
use trimtab_model::{ContainerId, Problem, Score};

use crate::exact::proofs;
use crate::search::search_finds_the_best;

/// These take shares of a group's size, which includes its unassigned objects.
const BY_GROUP_SIZE: [&str; 2] = ["groupCountSpec", "groupAssignmentAffinitiesSpec"];
/// These can compare with the loads at the start, or refuse an object however it comes.
const BY_THE_START: [&str; 12] = [
    "balanceSpec",
    "balanceV2Spec",
    "utilIncreaseCostSpec",
    "largeShardSpec",
    "maximizeAllocationSpec",
    "expressionSpec",
    "nonAcceptingSpec",
    "toFreeSpec",
    "movesInProgressSpec",
    "logicalAndSpec",
    "logicalOrSpec",
    "multipleOrCapacitySpec",
];

pub fn parsed(case: &Case) -> Problem {
    trimtab_io::parse_problem(case.document.to_string()).unwrap()
}

fn assert_close(a: impl IntoIterator<Item = f64>, b: impl IntoIterator<Item = f64>) {
    let (a, b): (Vec<_>, Vec<_>) = (a.into_iter().collect(), b.into_iter().collect());
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * a.abs().max(1.0);
    assert!(a.len() == b.len() && a.iter().zip(&b).all(is_close), "{a:?} is not {b:?}");
}

fn spec_values(score: &Score) -> impl Iterator<Item = f64> {
    score.goals.iter().chain(score.constraints.iter()).map(|(_, &value)| value)
}

fn anywhere(draw: &mut Draw, problem: &Problem) -> Vec<ContainerId> {
    (0..problem.objects().len()).map(|_| ContainerId(draw.below(problem.containers().len()) as u32)).collect()
}

fn push(list: &mut Value, name: &str) {
    list.as_array_mut().unwrap().push(json!(name));
}

#[test]
fn objects_that_stay_unplaced_change_no_spec() {
    for (kind, mut draw) in kinds().iter().cycle().zip(samples(12 * kinds().len() as u64)) {
        let without = problem_of(&mut draw, Size::Small, &[kind]);
        let mut document = without.document.clone();
        document["unassigned"] = json!(["x", "y"]);
        document["objectDimensions"]["cpu"]["default"] = json!(3);
        document["objectDimensions"]["gpu"]["values"]["x"] = json!(2);
        if !BY_GROUP_SIZE.iter().any(|name| document.to_string().contains(name)) {
            let jobs = document["partitions"]["job"].as_object().unwrap().clone();
            let sibling = &document["partitions"]["piece"]["p0"][0].clone();
            if let Some((job, _)) = jobs.iter().find(|(_, members)| members.as_array().unwrap().contains(sibling)) {
                push(&mut document["partitions"]["piece"]["p0"], "x");
                push(&mut document["partitions"]["job"][job], "x");
            }
            push(&mut document["partitions"]["tag"]["g0"], "y");
        }
        let with = Case::of(document);
        let mut assignment = anywhere(&mut draw, &parsed(&without));
        let expected = score(&without.graph, &assignment);
        assignment.extend([with.graph.nowhere().unwrap(); 2]);
        let found = score(&with.graph, &assignment);
        assert_eq!((found.feasible, found.unplaced), (expected.feasible, 2.0));
        assert_close(
            spec_values(&found).chain(found.objective.clone()),
            spec_values(&expected).chain(expected.objective.clone()),
        );
    }
}

#[test]
fn an_object_that_is_placed_counts_as_one_that_was_always_there() {
    let kinds: Vec<_> = kinds().iter().filter(|kind| !BY_THE_START.contains(&kind.name)).collect();
    for (kind, mut draw) in kinds.iter().cycle().zip(samples(12 * kinds.len() as u64)) {
        let given = problem_of(&mut draw, Size::Small, &[kind]);
        // Routed traffic has a start of its own, `DURING` vouches for `AFTER` only where it held at the start, and an
        // object that is placed arrives.
        let specs = format!("{}{}", given.document["constraints"], given.document["goals"]);
        if (specs.contains("qps") && specs.contains("DURING"))
            || ["arrivingPartitionName", "\"arrivalsOnly\":true"].iter().any(|key| specs.contains(key))
            || (["capacitySpec", "capacityWithGroupPresenceSpec"].contains(&kind.name) && specs.contains("_AND_"))
        {
            continue;
        }
        let waiting = with_unassigned(&mut draw, &given);
        let (before, after) = (parsed(&given), parsed(&waiting));
        let same_object = |name: &str| before.objects().find(name).unwrap() as usize;
        let mut assignment = anywhere(&mut draw, &before);
        for object in after.unassigned().map(|object| same_object(after.objects().name(object.0))) {
            assignment[object] = before.given()[object];
        }
        let renumbered: Vec<_> = after.objects().iter().map(|name| assignment[same_object(name)]).collect();
        assert_close(spec_values(&score(&waiting.graph, &renumbered)), spec_values(&score(&given.graph, &assignment)));
    }
}

#[test]
fn supposing_that_all_is_placed_changes_no_such_score_and_allows_no_other() {
    for_all(30, |draw| {
        let given = problem(draw, Size::Tiny);
        let Case { graph, .. } = &with_unassigned(draw, &given);
        let all_placed = graph.with_all_placed();
        for assignment in all_assignments(graph) {
            let [own, supposed] = [graph, &all_placed].map(|graph| Values::new(graph, &assignment).assess());
            let is_whole = !assignment.contains(&graph.nowhere().unwrap());
            assert_eq!(supposed.feasible, own.feasible && is_whole);
            if is_whole {
                assert_close(supposed.objective, own.objective);
            }
        }
    });
}

#[test]
fn on_tiny_problems_the_search_places_the_best_set_and_claims_nothing_false() {
    for_all(25, |draw| {
        let given = problem(draw, Size::Tiny);
        search_finds_the_best(&with_unassigned(draw, &given).graph, draw.byte());
    });
}

#[test]
fn on_tiny_problems_the_exact_backends_model_placing_and_claim_nothing_false() {
    for_all(25, |draw| {
        let given = problem(draw, Size::Tiny);
        let Case { graph, .. } = &with_unassigned(draw, &given);
        linear_model_follows_graph(graph, draw, None);
        proofs(graph);
    });
}
