//! Pooling the moves that walkers have made, each in its own territory.

use std::time::Instant;

use trimtab_eval::{Channel, Ledger, Move};

use super::team::Team;
use crate::walker::{Journal, Walker};

/// A merge has failed if more than one in this many moves had to be dropped.
const TOLERATED_DROPS: usize = 8;
/// Sorting out a clash takes about this many times as long as pooling the moves did.
const REPLAY_IN_POOLINGS: u32 = 5;

pub(super) enum Merged {
    /// With all the moves, or nearly.
    Whole,
    /// Without the many that clashed.
    Clashed,
    /// There was no time to sort out a clash, so each walker is back at its own best.
    Abandoned,
}

/// What a walker did in one epoch.
pub(super) struct Leg {
    /// From where it started to where it ended, and the steps by which it got there.
    moves: Vec<Move>,
    journal: Journal,
    /// By channel.
    changes: Vec<f64>,
    ledger: Ledger,
    has_kept_to_territory: bool,
}

fn changes(walker: &Walker, before: &[f64]) -> Vec<f64> {
    walker.engine.totals().iter().zip(before).map(|(now, before)| now - before).collect()
}

impl Leg {
    /// `before` is the walker's totals when the epoch began.
    pub fn of(walker: &mut Walker, before: &[f64]) -> Self {
        let (moves, journal) = walker.share_of_epoch();
        Self {
            has_kept_to_territory: walker.has_kept_to_territory(&moves),
            moves,
            journal,
            ledger: walker.engine.close_ledger(),
            changes: changes(walker, before),
        }
    }
}

/// Takes all the walkers to one assignment with the moves of all.
///
/// Territories keep the lanes apart, but not a group that is in several, nor a total over all containers.
/// If `add_up`, the moves are carried over at the prices that they had.
pub(super) fn merge(team: &mut Team, legs: &[Leg], before: &[f64], add_up: bool, end: Option<Instant>) -> Merged {
    let began = Instant::now();
    if add_up && legs.iter().all(|leg| leg.has_kept_to_territory) {
        team.each(|at, walker| {
            let others = legs.iter().enumerate().filter(|&(other, _)| other != at);
            others.for_each(|(_, leg)| walker.carry_over(&leg.moves, &leg.changes, &leg.ledger));
        });
    } else {
        // In the same order everywhere, so that all agree even on an object that two have moved.
        team.each(|_, walker| legs.iter().for_each(|leg| walker.force(&leg.moves)));
    }
    let leader = team.leader_mut();
    let (pooled, focus) = (changes(leader, before), leader.focus.channel());
    let apart = |channel: Channel| legs.iter().map(move |leg| leg.changes[channel.index()]);
    let tolerated =
        apart(focus).map(|change| change + change.abs() / 8.0).sum::<f64>() + leader.scales.of(focus).typical;
    let mut has_worked = pooled[Channel::BROKEN.index()] < apart(Channel::BROKEN).sum::<f64>() + 0.5
        && pooled[focus.index()] <= tolerated
        && !leader.passes_a_ceiling();
    if !has_worked && end.is_some_and(|end| Instant::now() + began.elapsed() * REPLAY_IN_POOLINGS > end) {
        team.each(|_, walker| walker.return_to_best());
        return Merged::Abandoned;
    }
    if !has_worked {
        leader.rewind_epoch(&legs[0].moves);
        leader.set_free();
        let steps: usize = legs[1..].iter().map(|leg| leg.journal.len()).sum();
        has_worked = TOLERATED_DROPS * legs[1..].iter().map(|leg| leader.replay(&leg.journal)).sum::<usize>() <= steps;
        let (moves, _) = leader.share_of_epoch();
        team.each(|at, walker| (at > 0).then(|| walker.rewind_epoch(&moves)));
    }
    team.each(|_, walker| walker.agree());
    if has_worked { Merged::Whole } else { Merged::Clashed }
}
