//! One round on all the walkers: each by itself, or together on one assignment.

use std::time::{Duration, Instant};

use super::merge::{Leg, Merged, merge};
use super::reporter::Reporter;
use super::team::Team;
use super::territory::Blocks;
use crate::budget::{Budget, Spent};
use crate::dice::Dice;
use crate::rounds::{Recipe, Round};
use crate::walker::Walker;

/// The work of a typical step.
const STEP_WORK: f64 = 300.0;
/// Territories are dealt again up to this many times in a round, as long as that is little work beside the search.
const EPOCHS: u64 = 100;
const EPOCH_WORK_PER_CONTAINER: u64 = 500;
/// After this many merges in a row have failed, the walkers go their own ways.
const MOST_CLASHES: u32 = 2;

pub(super) struct Play<'a> {
    pub budget: Budget,
    /// For each move that a walker makes in a shared round, the work that pooling will take.
    pub pooling: u64,
    /// For each object that a walker adds to those away from home, the time that the caller will need.
    pub writing: Duration,
    pub reporter: &'a Reporter<'a>,
    /// Whether a walker has nothing left to gain in this round.
    pub is_done: &'a (dyn Fn(&Walker) -> bool + Sync),
}

/// One walker's part in a round.
struct Part {
    budget: Budget,
    start: Spent,
    began: Instant,
    away_at_start: usize,
    round: Round,
}

impl Play<'_> {
    fn begin(&self, team: &mut Team, recipes: &[Recipe]) -> Vec<Part> {
        let walkers = team.walkers.len() as u64;
        team.each(|at, walker| {
            let evaluations = self.budget.evaluations.map(|all| (all + walkers - 1 - at as u64) / walkers);
            let start = walker.spent;
            walker.most_evaluations = evaluations.map_or(u64::MAX, |more| start.evaluations + more);
            let round = Round::new(walker, recipes[at], self.budget.expected_work as f64 / STEP_WORK);
            Part {
                began: Instant::now(),
                budget: Budget { evaluations, ..self.budget.clone() },
                start,
                away_at_start: walker.engine.placement().away().len(),
                round,
            }
        })
    }

    /// Whether the time that is left is needed for what the walker's moves have made necessary.
    fn is_due(&self, walker: &Walker, part: &Part) -> bool {
        let Some((_, end)) = part.budget.period else { return false };
        // The round's own pace, as the first pass has no other to go by.
        let (now, work) = (Instant::now(), walker.spent.since(part.start).work);
        let pooling = (self.pooling * walker.moves_to_pool() as u64) as f64 / work.max(1) as f64;
        let newly_away = walker.engine.placement().away().len().saturating_sub(part.away_at_start);
        now + (now - part.began).mul_f64(pooling) + self.writing * newly_away as u32 >= end
    }

    /// Walks until the share `until` of the round is used. True if the round is over.
    fn walk(&self, at: usize, walker: &mut Walker, part: &mut Part, until: f64) -> bool {
        loop {
            let progress = part.budget.used(walker.spent.since(part.start));
            if progress >= 1.0 || self.is_due(walker, part) || (self.is_done)(walker) || part.round.is_finished() {
                return true;
            }
            if progress >= until {
                return false;
            }
            part.round.stride(walker, progress);
            self.reporter.hear(at, walker);
        }
    }

    /// Each walker follows its own recipe.
    pub fn apart(&self, team: &mut Team, recipes: &[Recipe]) {
        let mut parts = self.begin(team, recipes);
        team.each_with(&mut parts, |at, walker, part| {
            self.walk(at, walker, part, 1.0);
        });
    }

    /// The walkers take a territory each and pool their moves, again and again. False if those did not add up.
    pub fn together(&self, team: &mut Team, recipe: Recipe, blocks: &Blocks, dice: &mut Dice) -> bool {
        let walkers = team.walkers.len();
        let mut parts = self.begin(team, &vec![recipe; walkers]);
        let least_work = EPOCH_WORK_PER_CONTAINER * team.leader().engine.program().graph().containers() as u64;
        let epochs = (self.budget.expected_work / least_work).clamp(1, EPOCHS);
        let epochs = if recipe.style.needs_one_epoch() { 1 } else { epochs };
        team.each(|_, walker| walker.agree());
        let mut clashes = 0;
        for epoch in 1..=epochs {
            let (before, territories) = (team.leader().engine.totals(), blocks.deal(walkers, dice));
            let ends = team.each_with(&mut parts, |at, walker, part| {
                let before = walker.engine.totals();
                if blocks.add_up {
                    walker.engine.open_ledger();
                }
                walker.confine(&territories[at]);
                part.round.enter_territory(walker);
                let is_over = self.walk(at, walker, part, epoch as f64 / epochs as f64);
                part.round.leave_territory(walker);
                (Leg::of(walker, &before), is_over)
            });
            let is_over = ends.iter().all(|end| end.1);
            let legs: Vec<_> = ends.into_iter().map(|end| end.0).collect();
            clashes = match merge(team, &legs, &before, blocks.add_up, self.budget.period.map(|(_, end)| end)) {
                Merged::Whole => 0,
                Merged::Clashed => clashes + 1,
                Merged::Abandoned => MOST_CLASHES,
            };
            if clashes >= MOST_CLASHES || is_over || (self.is_done)(team.leader()) {
                break;
            }
        }
        team.each_with(&mut parts, |at, walker, part| {
            walker.stop_sharing();
            if clashes >= MOST_CLASHES {
                walker.set_free();
                part.round.enter_territory(walker);
                self.walk(at, walker, part, 1.0);
            }
        });
        clashes < MOST_CLASHES
    }
}
