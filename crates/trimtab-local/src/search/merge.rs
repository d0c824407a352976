//! Pooling the moves that walkers have made, each in its own territory.

use trimtab_eval::{Channel, Move};

use super::team::Team;
use crate::walker::{Journal, Walker};

/// A merge has failed if more than one in this many moves had to be dropped.
const TOLERATED_DROPS: usize = 8;

/// What a walker did in one epoch.
pub(super) struct Leg {
    /// From where it started to where it ended, and the steps by which it got there.
    moves: Vec<Move>,
    journal: Journal,
    changes: Totals,
}

/// The number of broken parts, and the focus.
pub(super) type Totals = [f64; 2];

pub(super) fn totals(walker: &Walker) -> Totals {
    [Channel::BROKEN, walker.focus.channel()].map(|channel| walker.engine.total(channel))
}

fn changes(walker: &Walker, before: Totals) -> Totals {
    [0, 1].map(|at| totals(walker)[at] - before[at])
}

impl Leg {
    pub fn of(walker: &mut Walker, before: Totals) -> Self {
        let (moves, journal) = walker.share_of_epoch();
        Self { moves, journal, changes: changes(walker, before) }
    }
}

/// Takes all the walkers to one assignment with the moves of all. False if many of those clashed.
///
/// Territories keep the lanes apart, but not a group that is in several, nor a total over all containers.
pub(super) fn merge(team: &mut Team, legs: &[Leg], before: Totals) -> bool {
    // In the same order everywhere, so that all agree even on an object that two have moved.
    team.each(|_, walker| legs.iter().for_each(|leg| walker.force(&leg.moves)));
    let leader = team.leader_mut();
    let [broken, focus] = changes(leader, before);
    let sum = |part: fn(&Leg) -> f64| legs.iter().map(part).sum::<f64>();
    let tolerated =
        sum(|leg| leg.changes[1] + leg.changes[1].abs() / 8.0) + leader.scales.of(leader.focus.channel()).typical;
    let mut has_worked = broken < sum(|leg| leg.changes[0]) + 0.5 && focus <= tolerated && !leader.passes_a_ceiling();
    if !has_worked {
        leader.rewind_epoch(&legs[0].moves);
        leader.set_free();
        let steps: usize = legs[1..].iter().map(|leg| leg.journal.len()).sum();
        has_worked = TOLERATED_DROPS * legs[1..].iter().map(|leg| leader.replay(&leg.journal)).sum::<usize>() <= steps;
        let (moves, _) = leader.share_of_epoch();
        team.each(|at, walker| (at > 0).then(|| walker.rewind_epoch(&moves)));
    }
    team.each(|_, walker| walker.agree());
    has_worked
}
