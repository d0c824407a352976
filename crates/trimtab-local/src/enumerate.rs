//! Trying every assignment of a tiny problem, which proves the best.

use trimtab_backend::{Outcome, Proof, Run};
use trimtab_eval::Move;
use trimtab_ir::{Graph, Values};
use trimtab_model::{ContainerId, StopReason};

use crate::walker::Walker;

/// Enumeration is used while it is no more than this much work: some tens of milliseconds.
const MOST_WORK: u64 = 40_000_000;

/// How many assignments there are, if they can be counted.
pub(crate) fn assignments(walker: &Walker) -> Option<u64> {
    let containers = walker.engine.program().graph().containers() as u64;
    containers.checked_pow(u32::try_from(walker.terrain.movable.len()).ok()?)
}

/// Whether all assignments can be tried quickly, and within the budget of evaluations.
pub(crate) fn is_within_reach(walker: &Walker, run: &Run) -> bool {
    let most = (MOST_WORK / walker.tariff.apply).min(run.iterations.unwrap_or(u64::MAX));
    assignments(walker).is_some_and(|count| count.saturating_sub(1) <= most)
}

pub(crate) fn solve(mut walker: Walker, graph: &Graph, run: &Run) -> Outcome {
    let cut_short = visit_all(&mut walker, run);
    let assignment = walker.engine.placement().assignment().to_vec();
    let mut outcome = Outcome::new(assignment, cut_short.unwrap_or(StopReason::Proved));
    outcome.evaluations = walker.spent.evaluations;
    let found = Values::new(graph, &outcome.assignment).assess();
    if cut_short.is_none() && found.feasible == walker.engine.is_feasible() {
        outcome.proof = if found.feasible { Proof::Optimal } else { Proof::Infeasible };
        outcome.bound = if found.feasible { found.objective } else { Vec::new() };
    }
    outcome
}

/// Visits each assignment once, by one move from the last, and ends at the best. Says why, if it stopped before.
fn visit_all(walker: &mut Walker, run: &Run) -> Option<StopReason> {
    let (terrain, containers) = (walker.terrain.clone(), walker.engine.program().graph().containers() as u32);
    let mut digits = vec![0; terrain.movable.len()];
    let mut stop = None;
    // As a counter goes up, its lowest digit that does not roll over says which object takes its next container.
    while let Some(turning) = digits.iter().position(|&digit| digit + 1 < containers) {
        stop = walker.spent.evaluations.is_multiple_of(1024).then(|| run.must_stop(walker.spent.evaluations)).flatten();
        if stop.is_some() {
            break;
        }
        digits[..turning].fill(0);
        digits[turning] += 1;
        let object = terrain.movable[turning];
        let to = ContainerId((walker.engine.placement().place(object).0 + 1) % containers);
        walker.spend(1);
        walker.force(&[Move { object, to }]);
        walker.keep_if_best();
    }
    walker.return_to_best();
    stop
}
