//! Moves of all of a container's objects at once.

use trimtab_eval::Move;
use trimtab_model::{ContainerId, ObjectId};

use super::kind::{MoveKind, Reach};
use crate::destinations::{Destination, Scan, cheapest, scan};
use crate::params::moves_container::{EMPTYING_GAIN, MOST_EMPTIED, TRIED_IN_FULL};
use crate::select::Pick;
use crate::state::{SearchState, WALL};

pub(super) enum Empty {
    /// Spreads the objects over the other containers.
    Scattering,
    /// Moves them all to one other.
    Merging,
}

impl MoveKind for Empty {
    fn attempt(&self, state: &mut SearchState, pick: Pick, to: &dyn Destination, threshold: f64) -> Option<f64> {
        // A large move that gains nothing would only scramble the assignment.
        let gain = threshold.min(-state.scales.of(state.focus.channel()).noise());
        let [from, other] = smaller_first(state, pick, to)?;
        if matches!(self, Self::Scattering) {
            return empty(state, from, gain);
        }
        let to = if state.random.one_in(2) { other } else { state.random.pick(state.hotspots.own.members())? };
        send_all(state, from, to, gain)
    }

    fn reach(&self) -> Reach {
        Reach::Many
    }
}

/// Of the picked container and another, the one with fewer objects, and the other.
fn smaller_first(state: &mut SearchState, pick: Pick, to: &dyn Destination) -> Option<[ContainerId; 2]> {
    let pair = match to.pick(state, pick) {
        Some(other) => {
            let mut pair = [pick.from, other];
            pair.sort_by_key(|&container| state.engine.placement().residents(container).len());
            pair
        }
        // There may be no other that holds anything.
        None => [pick.from, state.random.pick(state.hotspots.own.members())?],
    };
    (state.engine.placement().residents(pair[0]).len() > 1).then_some(pair)
}

/// Those that are not pinned.
fn contents(state: &SearchState, container: ContainerId) -> Option<Vec<ObjectId>> {
    let residents = state.engine.placement().residents(container);
    (residents.len() <= MOST_EMPTIED)
        .then(|| residents.iter().copied().filter(|&it| state.structure.is_movable(it)).collect())
}

/// Sends each of a container's objects, largest first, to the best place that a scan finds.
pub(crate) fn empty(state: &mut SearchState, container: ContainerId, threshold: f64) -> Option<f64> {
    let mut objects = contents(state, container)?;
    objects.sort_by(|a, b| state.structure.sizes[b.index()].total_cmp(&state.structure.sizes[a.index()]));
    state.moves.clear();
    for object in objects {
        let scan = scan(state, object, state.moves.last().map(|step| step.to));
        if let Some(to) = best_in_full(state, object, scan) {
            state.suppose(object, to);
        }
    }
    state.conclude_supposed(threshold)
}

/// The best of the screen's favourites once the rest is added. Among many objects, the screen's first choice nearly always
/// breaks some rule that it does not see.
fn best_in_full(state: &mut SearchState, object: ObjectId, mut scan: Scan) -> Option<ContainerId> {
    if state.work.rest == 0 {
        return scan.best().map(|best| best.0);
    }
    let ((targets, costs), mut best) = (scan.parts(), None::<(ContainerId, f64)>);
    for _ in 0..TRIED_IN_FULL {
        let Some(at) = cheapest(costs).filter(|&at| costs[at] < WALL) else { break };
        state.spent.work += state.work.rest;
        let rest = state.engine.rest_cost(&[Move { object, to: targets[at] }]);
        best = best.filter(|best| best.1 <= costs[at] + rest).or(Some((targets[at], costs[at] + rest)));
        if rest <= 0.0 {
            break;
        }
        costs[at] = f64::INFINITY;
    }
    best.filter(|best| best.1 < WALL).map(|best| best.0)
}

/// A threshold for [`empty`] that a guide alone does not pass.
pub(crate) fn gain_of_emptying(state: &SearchState) -> f64 {
    -EMPTYING_GAIN * state.scales.of(state.focus.channel()).small
}

/// How hard a container is to empty. Even an object of no size counts a little, and a full count would be slow.
pub(crate) fn size_of_contents(state: &SearchState, container: ContainerId) -> f32 {
    let residents = state.engine.placement().residents(container).iter();
    residents.take(2 * MOST_EMPTIED).map(|object| 1e-3 + state.structure.sizes[object.index()]).sum()
}

/// Moves all of a container's objects to another, if that costs nothing.
pub(crate) fn relocate(state: &mut SearchState, from: ContainerId, to: ContainerId) -> bool {
    send_all(state, from, to, state.scales.of(state.focus.channel()).noise()).is_some()
}

fn send_all(state: &mut SearchState, from: ContainerId, to: ContainerId, threshold: f64) -> Option<f64> {
    let objects = contents(state, from).filter(|_| from != to && state.hotspots.own.contains(to))?;
    if state.spend(1) == 0 {
        return None;
    }
    state.moves.clear();
    objects.into_iter().for_each(|object| state.suppose(object, to));
    state.conclude_supposed(threshold)
}
