//! Every plan is safe, on random problems with specs of every kind.

use std::collections::HashMap;

use serde_json::{Value, json};
use trimtab_checks::problems::{Case, Size, problem_of};
use trimtab_checks::{Draw, for_all, samples};
use trimtab_ir::Values;
use trimtab_model::catalogue::kinds;
use trimtab_model::{ContainerId, Name, Plan, Problem, Reason};
use trimtab_plan::PlanOptions;

use crate::judge::Judge;
use crate::support::{Fleet, hosts};

/// A problem in which capacities turn up more often than other specs.
pub fn any_specs(draw: &mut Draw) -> Case {
    let mut chosen = draw.several(1, 3, |draw| &kinds()[draw.below(kinds().len())]);
    chosen.extend(draw.several(0, 2, |_| kinds().iter().find(|kind| kind.name == "capacitySpec").unwrap()));
    let size = draw.pick(&[Size::Tiny, Size::Small]);
    problem_of(draw, size, &chosen)
}

/// Hosts that are nearly full, on which no two replicas share a host unless they start so.
pub fn nearly_full(draw: &mut Draw) -> Value {
    let mut shards = Vec::new();
    let contents = draw.several(2, 7, |draw| {
        let (mut room, mut content) = (draw.between(6, 12), String::new());
        while room > 1 {
            let size = draw.between(1, room.min(6));
            shards.push("s".repeat(shards.len() + 1));
            content += &format!("{}{size} ", shards[shards.len() - 1]);
            room -= size;
        }
        content
    });
    let mut document = hosts(12, &contents.iter().map(String::as_str).collect::<Vec<_>>());
    let tables =
        (0..5).map(|table| (format!("t{table}"), json!(shards.iter().skip(table).step_by(5).collect::<Vec<_>>())));
    document["partitions"] = json!({"table": tables.collect::<serde_json::Map<_, _>>()});
    if draw.one_in(2) {
        let apart = json!({"groupCountSpec": {"scope": "host", "partitionName": "table"}});
        document["constraints"].as_array_mut().unwrap().push(apart);
    }
    document
}

/// The end of a walk in which several objects move at once. Now and then it ends where a constraint is broken.
pub fn target(draw: &mut Draw, problem: &Problem, judge: &Judge) -> Vec<ContainerId> {
    let (mut draw, mut target) = (draw.fork(), judge.start().to_vec());
    for _ in 0..if target.is_empty() { 0 } else { 40 } {
        let mut next = target.clone();
        for _ in 0..draw.between(1, 2) {
            let [a, b] = [(); 2].map(|()| draw.below(next.len()));
            match draw.one_in(2) && problem.name_of(next[a]).and(problem.name_of(next[b])).is_some() {
                true => next.swap(a, b),
                false => next[a] = ContainerId(draw.below(problem.containers().len()) as u32),
            }
        }
        if judge.allows(&next) || draw.one_in(200) {
            target = next;
        }
    }
    target
}

fn most_alike<'a>(names: impl Iterator<Item = &'a Name>) -> u32 {
    let mut counts = HashMap::<_, u32>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_values().max().unwrap_or(0)
}

/// Plans a way to a random target under random limits, and checks all that a plan claims.
fn plan_and_check(draw: &mut Draw, document: &Value) -> Plan {
    let fleet = Fleet::new(document);
    let (problem, judge) = (&fleet.problem, Judge::new(&fleet.problem));
    let [max_in, max_out, per_group] = [(); 3].map(|()| draw.pick(&[u32::MAX, u32::MAX, u32::MAX, 2, 1]));
    let partition = problem.partition_names().next().and_then(|name| problem.partition(name));
    let options = PlanOptions::default().with_max_in(max_in).with_max_out(max_out);
    let limited = partition.filter(|_| per_group < u32::MAX || draw.one_in(4));
    let options = limited.iter().fold(options, |options, groups| options.with_max_per_group(&groups.name, per_group));
    let target = target(draw, problem, &judge);

    let plan = fleet.planner(&options).plan(&target).unwrap();
    let end = judge.carry_out(&plan);
    for moves in plan.waves.iter().map(|wave| &wave.moves) {
        assert!(most_alike(moves.iter().map(|step| &step.to)) <= max_in);
        assert!(most_alike(moves.iter().filter_map(|step| step.from.as_ref())) <= max_out);
        for members in partition.iter().flat_map(|all| (0..all.groups.len() as u32).map(|group| all.members(group))) {
            let moves = |name: &str| moves.iter().any(|step| step.object == name);
            assert!(
                members.iter().filter(|object| moves(problem.objects().name(object.0))).count() <= per_group as usize
            );
        }
    }
    let left: Vec<_> = (0..end.len()).filter(|&object| end[object] != target[object]).collect();
    assert_eq!(left.len(), plan.blocked.len(), "{plan:?}");
    for (object, blocked) in left.into_iter().zip(&plan.blocked) {
        let mut after = end.clone();
        after[object] = target[object];
        let is_behind_twin = judge.twin_leaves(object, target[object], &end, &target);
        assert!(is_behind_twin || !judge.allows_wave(&end, &after, false), "{blocked:?} could be made");
        assert!(blocked.object == problem.objects().name(object as u32) && !blocked.row.constraint.is_empty());
    }
    assert!(plan.moves().all(|step| step.reason != Reason::Unknown));
    assert_eq!(plan.is_ok(), end == target && Values::new(&fleet.graph, &end).all_hold(), "{plan:?}");

    let mut file = Vec::new();
    trimtab_io::write_plan(&plan, &mut file).unwrap();
    assert_eq!(trimtab_io::parse_plan(file).unwrap(), plan);
    plan
}

#[test]
fn under_specs_of_every_kind_a_plan_is_safe_and_what_it_leaves_is_blocked() {
    for_all(300, |draw| {
        let case = any_specs(draw);
        plan_and_check(draw, &case.document);
    });
}

#[test]
fn on_nearly_full_hosts_plans_are_safe_and_often_need_parking() {
    let plans = samples(200).map(|mut draw| {
        let document = nearly_full(&mut draw);
        plan_and_check(&mut draw, &document)
    });
    let plans: Vec<Plan> = plans.collect();
    let having = |reason| plans.iter().filter(|plan| plan.moves().any(|step| step.reason == reason)).count();
    let complete = plans.iter().filter(|plan| plan.is_complete()).count();
    let (parking, returning) = (having(Reason::Park), having(Reason::Return));
    assert!(parking >= 20 && returning >= 1 && (150..200).contains(&complete), "{parking}, {returning}, {complete}");
}

#[test]
fn the_library_s_replay_agrees_with_the_judge_on_any_wave() {
    for_all(200, |draw| {
        let case = any_specs(draw);
        let fleet = Fleet::new(&case.document);
        let (problem, judge) = (&fleet.problem, Judge::new(&fleet.problem));
        let (planner, mut draw) = (fleet.planner(&PlanOptions::default()), draw.fork());
        for _ in 0..if judge.start().is_empty() { 0 } else { 8 } {
            let mut after = judge.start().to_vec();
            for _ in 0..draw.between(1, 3) {
                let object = draw.below(after.len());
                after[object] = ContainerId(draw.below(problem.containers().len()) as u32);
            }
            let changes = problem.objects().iter().zip(judge.start().iter().zip(&after)).filter(|(_, (a, b))| a != b);
            let moves = changes.map(|(object, (&from, &to))| {
                json!({"object": object, "from": problem.name_of(from), "to": problem.name_of(to)})
            });
            let plan = trimtab_io::parse_plan(json!({"waves": [{"moves": moves.collect::<Vec<_>>()}]}).to_string());
            let verdict = planner.replay(&plan.unwrap());
            let start = judge.start();
            let meets = |object: usize| {
                after[object] != start[object] && judge.twin_leaves(object, after[object], start, &after)
            };
            let is_safe = judge.allows_wave(start, &after, true)
                && judge.copies.sets().all(|set| judge.copies_in_flight(set, start, &after, true) <= 1)
                && !(0..after.len()).any(meets);
            assert_eq!(verdict.is_ok(), is_safe, "{after:?}: {verdict:?}");
        }
    });
}
