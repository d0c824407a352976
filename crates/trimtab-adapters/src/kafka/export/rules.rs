//! Holding an export against the problem's constraints.

use trimtab_ir::Graph;
use trimtab_model::suggest::quoted;
use trimtab_model::words::counted;
use trimtab_model::{ContainerId, Invalid, Name, Plan, PlannedMove, Policy, Problem, Wave};
use trimtab_plan::{PlanOptions, Planner};

use super::layout::Layout;
use super::lists::Change;
use crate::kafka::names::{DROPPED, PARTITION};

/// Refuses an end at which a constraint that is not `SOFT` is broken, even if it was at the start. Describes the `SOFT`
/// ones that are.
pub(super) fn check_end(problem: &Problem, graph: &Graph, end: &[ContainerId]) -> Result<Vec<String>, Invalid> {
    let (score, mut invalid, mut accepted) = (trimtab_ir::score(graph, end), Invalid::default(), Vec::new());
    for constraint in problem.constraints() {
        match score.violations.iter().find(|row| row.constraint == constraint.name) {
            Some(row) if constraint.policy == Policy::Soft => accepted.push(row.sentence()),
            Some(row) => {
                let advice = "solve until it holds, or make it SOFT to accept that";
                invalid.error("", format!("at the end, {}; {advice}", row.sentence()));
            }
            None => {}
        }
    }
    if let Some(object) = end.iter().position(|&place| Some(place) == problem.nowhere()) {
        let object = quoted(problem.objects().name(object as u32));
        invalid.error("", format!("at the end, {object} has no broker, so its partition is short of a replica"));
    }
    if let Some((dropped, groups)) = problem.containers().find(DROPPED).zip(problem.partition(PARTITION)) {
        let is_gone = |&group: &u32| groups.members(group).iter().all(|object| end[object.index()].0 == dropped);
        if let Some(group) = (0..groups.groups.len() as u32).find(is_gone) {
            invalid.error("", format!("at the end, every replica of {} is dropped", quoted(groups.groups.name(group))));
        }
    }
    if !score.feasible && !invalid.has_errors() {
        invalid.error("", "at the end, a constraint is broken");
    }
    if invalid.has_errors() { Err(invalid) } else { Ok(accepted) }
}

/// Refuses a plan that does not reach its target. `advice` says what to do about it.
pub(super) fn check_complete(plan: &Plan, advice: &str) -> Result<(), Invalid> {
    let Some(first) = plan.blocked.first() else {
        return if plan.is_complete() { Ok(()) } else { Err(Invalid::new("", advice)) };
    };
    if first.is_out_of_time() {
        return Err(Invalid::new("", "no safe order was found within the time limit"));
    }
    let (count, object, row) = (counted(plan.blocked.len(), "move"), quoted(&first.object), first.row.sentence());
    let example = format!("such as that of {object} to broker {}, with which {row}", quoted(&first.to));
    Err(Invalid::new("", format!("no safe order was found for {count}, {example}; {advice}")))
}

/// Replays the waves as they will be written, as they are no longer those of the plan.
pub(super) fn check_waves(layout: &Layout<'_>, graph: &Graph, waves: &[Vec<Change>]) -> Result<(), Invalid> {
    let (problem, mut now, mut plan) = (layout.problem, layout.start.to_vec(), Plan::default());
    for wave in waves {
        let mut moves = Vec::new();
        for (object, to) in wave.iter().flat_map(|change| change.moves(layout)) {
            let from = std::mem::replace(&mut now[object.index()], to);
            if from != to {
                let (object, from) = (problem.objects().name(object.0), problem.name_of(from).map(Name::from));
                moves.push(PlannedMove::new(object, from, problem.containers().name(to.0)));
            }
        }
        plan.waves.extend((!moves.is_empty()).then(|| Wave::new(moves)));
    }
    // The files were cut to the limits, and the replicas of brokers that are down have to move together.
    Planner::new(problem, graph, &PlanOptions::default().ignoring_limits())?.replay(&plan).map(drop).map_err(|fault| {
        let cause = fault.errors.first().map_or("", |error| &error.message);
        let advice = "make more room, or make the waves smaller with --max-in";
        Invalid::new("", format!("the moves have no safe order in files that Kafka takes: {cause}; {advice}"))
    })
}
