//! The terms of the next round: whether the walkers share it, and how long it is.

use super::Search;
use super::coach::Coach;
use crate::budget::Budget;

/// Walkers share one assignment if it has this many objects, until a round has this much work for each.
const SHARED_OBJECTS: u64 = 2000;
const SHARED_WORK: u64 = 300_000;
/// A round is the last if less than this many times its work is left. One that is too short to tell which style is
/// best would only take time from the last, so it gives way sooner.
const LAST_ROUND: f64 = 5.0;
const LAST_UNTELLING_ROUND: f64 = 15.0;
/// The first pass is hasty if less than this many times its work is left.
const HASTE: f64 = 10.0;
/// The last round leaves this share for a descent, as its best may be from before it cooled.
const POLISH: f64 = 0.015;

pub(super) struct Schedule {
    /// For each walker.
    pub budget: Budget,
    /// How many walkers work on one assignment; 1 if each goes its own way.
    pub sharers: u64,
    pub is_hasty: bool,
}

impl Schedule {
    /// The work that one assignment is likely to get.
    pub fn work(&self) -> u64 {
        self.budget.expected_work * self.sharers
    }
}

impl Search<'_> {
    pub(super) fn schedule(&self, coach: &Coach, others_wait: bool) -> Schedule {
        let is_prelude = !coach.is_telling(coach.work) && self.is_large() && !others_wait;
        let margin = if is_prelude { LAST_UNTELLING_ROUND } else { LAST_ROUND };
        let budget_for = |work| self.limits.budget(&self.team, work, margin, others_wait);
        // Walkers that share a round share its work, so that they get to the long rounds sooner.
        let sharers =
            if self.should_share(coach, &budget_for(coach.work)) { self.team.walkers.len() as u64 } else { 1 };
        let work = coach.work / sharers;
        let mut budget = budget_for(work);
        if coach.is_new() {
            // The first pass ends by itself.
            budget = Budget { work: u64::MAX, expected_work: work, is_last: false, ..budget };
        } else if budget.is_last && !coach.has_had_last_round() {
            budget = budget.shortened(1.0 - POLISH);
        }
        Schedule {
            budget,
            sharers,
            is_hasty: self.is_large() && self.limits.work_left(&self.team) < HASTE * work as f64,
        }
    }

    fn objects(&self) -> u64 {
        self.team.leader().terrain.movable.len() as u64
    }

    fn is_large(&self) -> bool {
        self.objects() >= SHARED_OBJECTS
    }

    /// Rounds that can tell which style is best are a race between styles. The others share a large problem.
    fn should_share(&self, coach: &Coach, budget: &Budget) -> bool {
        let work = budget.expected_work;
        self.blocks.is_some()
            && self.is_large()
            && match coach.is_new() {
                true => !self.team.leader().is_mostly_in_one_container(),
                false => (budget.is_last || !coach.is_telling(work)) && work < SHARED_WORK * self.objects(),
            }
    }
}
