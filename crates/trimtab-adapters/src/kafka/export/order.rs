//! The order of the moves: lost replicas are replaced before anything else moves, as far as there is room for them.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::suggest::quoted;
use trimtab_model::{ContainerId, Invalid, ObjectId, Plan};
use trimtab_plan::Planner;

use super::layout::{Layout, Replica};

/// Replicas that may move at once, each with the broker that it goes to.
pub(super) type Round = Vec<Replica>;

/// A plan for `target`, which moves other replicas ahead of the lost ones only where those are stuck.
pub(super) fn plan(layout: &Layout<'_>, planner: &Planner<'_>, target: &[ContainerId]) -> Result<Plan, Invalid> {
    let is_waiting = |now: &[ContainerId], object: usize| {
        now[object] != target[object] && layout.is_lost((ObjectId(object as u32), now[object]))
    };
    let mut stage = 0;
    let next = |now: &[ContainerId]| {
        let waiting: Vec<_> = (0..now.len()).filter(|&object| is_waiting(now, object)).collect();
        if waiting.is_empty() || stage == 3 {
            return None;
        }
        let wanted: BTreeSet<_> = waiting.iter().map(|&object| target[object]).collect();
        let damaged: BTreeSet<_> = waiting.iter().map(|&object| layout.partition_of[object]).collect();
        // First the lost replicas alone, then with what leaves the brokers that they go to, then with all that is whole.
        let helps = |object: usize| {
            (stage == 2 || (stage == 1 && wanted.contains(&now[object])))
                && !damaged.contains(&layout.partition_of[object])
        };
        let place = |object| if is_waiting(now, object) || helps(object) { target[object] } else { now[object] };
        let stop = (0..now.len()).map(place).collect();
        stage += 1;
        Some(stop)
    };
    planner.plan_in_stages(next, target).map_err(|error| Invalid::new("", error.to_string()))
}

/// The waves of a plan that has been replayed, rearranged so that no changed list names a broker that is down.
pub(super) fn rounds(layout: &Layout<'_>, plan: &Plan) -> Result<Vec<Round>, Invalid> {
    let (problem, mut now) = (layout.problem, layout.start.to_vec());
    let (mut repairs, mut rest) = (BTreeMap::<_, Round>::new(), Vec::new());
    for wave in &plan.waves {
        let mut round = Round::new();
        for step in &wave.moves {
            let object = ObjectId(problem.objects().find(&step.object).expect("the plan was replayed"));
            if layout.partition_of[object.index()].is_none() {
                return Err(Invalid::new("", format!("{} moves, but is no replica", quoted(&step.object))));
            }
            round.push((object, ContainerId(problem.containers().find(&step.to).expect("the plan was replayed"))));
        }
        if rest.is_empty() && round.iter().all(|&(object, _)| layout.is_lost((object, now[object.index()]))) {
            for (object, to) in round {
                now[object.index()] = to;
                repairs.entry(layout.partition(object)).or_default().push((object, to));
            }
        } else {
            rest.push(round);
        }
    }
    let mut rounds = most_urgent_first(layout, repairs);
    rounds.extend(rest);
    Ok(without_down_brokers(layout, rounds))
}

/// Repairs free no room that another could use, so they may run in any order.
fn most_urgent_first(layout: &Layout<'_>, repairs: BTreeMap<usize, Round>) -> Vec<Round> {
    let mut repairs: Vec<_> = repairs.into_iter().collect();
    repairs.sort_by_cached_key(|(partition, _)| {
        layout.replicas(*partition, layout.start).into_iter().filter(|&one| layout.is_in_sync(one)).count()
    });
    let mut rounds = Vec::<Round>::new();
    for (_, moves) in repairs {
        let (dead, others): (Round, Round) = moves.iter().partition(|one| layout.is_down(layout.start[one.0.index()]));
        let turns = [&dead[..]].into_iter().filter(|dead| !dead.is_empty()).chain(others.chunks(1));
        for (at, moves) in turns.enumerate() {
            rounds.resize_with(rounds.len().max(at + 1), Round::new);
            rounds[at].extend(moves);
        }
    }
    rounds
}

/// Holds a partition's moves back until the round in which it leaves the last broker that is down.
fn without_down_brokers(layout: &Layout<'_>, rounds: Vec<Round>) -> Vec<Round> {
    let (mut planned, mut held) = (layout.start.to_vec(), BTreeMap::<_, BTreeSet<_>>::new());
    let last = rounds.len().saturating_sub(1);
    let release = |(at, round): (usize, Round)| {
        for &(object, to) in &round {
            planned[object.index()] = to;
            held.entry(layout.partition(object)).or_default().insert(object);
        }
        let mut touched: Vec<_> = round.iter().map(|one| layout.partition(one.0)).collect();
        touched.retain(|&partition| layout.replicas(partition, &planned).iter().all(|one| !layout.is_down(one.1)));
        // A move that is never released must not go missing: its list is refused when it is made.
        touched.extend(held.keys().filter(|_| at == last));
        let objects = touched.into_iter().filter_map(|partition| held.remove(&partition)).flatten();
        objects.map(|object| (object, planned[object.index()])).collect()
    };
    rounds.into_iter().enumerate().map(release).collect()
}
