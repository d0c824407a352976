//! One round on all the walkers: each by itself, or together on one assignment.

use trimtab_eval::{Channel, Move};

use super::team::{Reporter, Team};
use super::territory::Blocks;
use crate::budget::{Budget, Spent};
use crate::dice::Dice;
use crate::rounds::{Recipe, Round, knob};
use crate::walker::{Snapshot, Walker};

/// The work of a typical step.
const STEP_WORK: f64 = 300.0;
/// Territories are dealt again up to this many times in a round, as long as that is little work beside the search.
const EPOCHS: f64 = 40.0;
const EPOCH_WORK_PER_CONTAINER: u64 = 1000;
/// After this many merges in a row have failed, the walkers go their own ways.
const MOST_CLASHES: u32 = 2;

pub(super) struct Play<'a> {
    pub budget: Budget,
    pub reporter: &'a Reporter<'a>,
    /// Whether a walker has nothing left to gain in this round.
    pub is_done: &'a (dyn Fn(&Walker) -> bool + Sync),
}

/// One walker's part in a round.
struct Part {
    budget: Budget,
    start: Spent,
    round: Round,
}

/// What a walker did in one epoch.
struct Leg {
    moves: Vec<Move>,
    /// The changes in the number of broken parts, and in the focus.
    changes: [f64; 2],
    is_over: bool,
}

impl Play<'_> {
    fn begin(&self, team: &mut Team, recipes: &[Recipe]) -> Vec<Part> {
        let walkers = team.walkers.len() as u64;
        team.each(|at, walker| {
            let evaluations = self.budget.evaluations.map(|all| (all + walkers - 1 - at as u64) / walkers);
            let start = walker.spent;
            walker.most_evaluations = evaluations.map_or(u64::MAX, |more| start.evaluations + more);
            let round = Round::new(walker, recipes[at], self.budget.expected_work as f64 / STEP_WORK);
            Part { budget: Budget { evaluations, ..self.budget.clone() }, start, round }
        })
    }

    /// Walks until the share `until` of the round is used. True if the round is over.
    fn walk(&self, walker: &mut Walker, part: &mut Part, until: f64, reports_for: Option<u64>) -> bool {
        loop {
            let progress = part.budget.used(walker.spent.since(part.start));
            if progress >= 1.0 || (self.is_done)(walker) || part.round.is_finished() {
                return true;
            }
            if progress >= until {
                return false;
            }
            part.round.stride(walker, progress);
            reports_for.iter().for_each(|walkers| self.reporter.report(walker, walkers * walker.spent.evaluations));
        }
    }

    /// Each walker follows its own recipe.
    pub fn apart(&self, team: &mut Team, recipes: &[Recipe]) {
        let (mut parts, walkers) = (self.begin(team, recipes), team.walkers.len() as u64);
        team.each_with(&mut parts, |at, walker, part| {
            self.walk(walker, part, 1.0, (at == 0).then_some(walkers));
        });
    }

    /// The walkers take a territory each and pool their moves, again and again. False if those did not add up.
    pub fn together(&self, team: &mut Team, recipe: Recipe, blocks: &Blocks, dice: &mut Dice) -> bool {
        let walkers = team.walkers.len();
        let mut parts = self.begin(team, &vec![recipe; walkers]);
        let least_work = EPOCH_WORK_PER_CONTAINER * team.leader().engine.program().graph().containers() as u64;
        let epochs = (self.budget.expected_work / least_work).clamp(1, knob("EPOCHS", EPOCHS) as u64);
        let epochs = if recipe.style.needs_one_epoch() { 1 } else { epochs };
        let channels = [Channel::BROKEN, recipe.focus.channel()];
        let totals = |walker: &Walker| channels.map(|channel| walker.engine.total(channel));
        team.each(|_, walker| walker.agreed = Some(Snapshot::new(walker.engine.placement().assignment())));
        let mut clashes = 0;
        for epoch in 1..=epochs {
            let (before, territories) = (totals(team.leader()), blocks.deal(walkers, dice));
            let legs = team.each_with(&mut parts, |at, walker, part| {
                walker.confine(&territories[at]);
                part.round.enter_territory(walker);
                let is_over =
                    self.walk(walker, part, epoch as f64 / epochs as f64, (at == 0).then_some(walkers as u64));
                part.round.leave_territory(walker);
                let moves =
                    walker.agreed.iter().flat_map(|agreed| agreed.way_here(walker.engine.placement())).collect();
                Leg { moves, changes: [0, 1].map(|at| totals(walker)[at] - before[at]), is_over }
            });
            clashes = if merge(team, &legs, |walker| [0, 1].map(|at| totals(walker)[at] - before[at])) {
                0
            } else {
                clashes + 1
            };
            if clashes >= MOST_CLASHES || legs.iter().all(|leg| leg.is_over) || (self.is_done)(team.leader()) {
                break;
            }
        }
        team.each_with(&mut parts, |at, walker, part| {
            walker.agreed = None;
            walker.set_free();
            if clashes >= MOST_CLASHES {
                part.round.enter_territory(walker);
                self.walk(walker, part, 1.0, (at == 0).then_some(walkers as u64));
            }
        });
        clashes < MOST_CLASHES.min(epochs as u32)
    }
}

/// Makes every walker's moves on all of them. If they do not add up, only the leader's are kept, and it is false.
fn merge(team: &mut Team, legs: &[Leg], changes: impl Fn(&Walker) -> [f64; 2]) -> bool {
    team.each(|at, walker| {
        legs.iter().enumerate().filter(|leg| leg.0 != at).for_each(|(_, leg)| walker.force(&leg.moves));
    });
    let leader = team.leader_mut();
    let [broken, focus] = changes(leader);
    let sum = |part: fn(&Leg) -> f64| legs.iter().map(part).sum::<f64>();
    let tolerated =
        sum(|leg| leg.changes[1] + leg.changes[1].abs() / 4.0) + leader.scales.of(leader.focus.channel()).large;
    let adds_up = broken < sum(|leg| leg.changes[0]) + 0.5 && focus <= tolerated && !leader.passes_a_ceiling();
    team.each(|_, walker| {
        if let Some(mut agreed) = walker.agreed.take() {
            if !adds_up {
                walker.force(&agreed.way_back(walker.engine.placement()));
                walker.force(&legs[0].moves);
            }
            agreed.take(walker.engine.placement());
            walker.agreed = Some(agreed);
        }
        walker.keep_if_best();
    });
    adds_up
}
