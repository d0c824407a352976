//! One round on all the threads: each by itself, or together on one assignment.

use std::time::{Duration, Instant};

use trimtab_backend::Cancel;

use super::epoch::{agree, all_containers, confine};
use super::merge::{Leg, Merged, merge};
use super::regions::Blocks;
use super::reporter::Reporter;
use super::workers::Workers;
use crate::budget::{Budget, Spent};
use crate::params::round::{EPOCH_WORK_PER_CONTAINER, EPOCHS, MOST_CLASHES};
use crate::random::Random;
use crate::state::{Focus, SearchState};
use crate::strategies::{Sharing, Strategy, Style};

pub(crate) struct Round<'a> {
    pub focus: Focus,
    pub budget: Budget,
    /// For each move that a state makes in a shared round, the work that pooling will take.
    pub pooling: u64,
    /// For each object that a state adds to those away from home, the time that the caller will need.
    pub writing: Duration,
    pub reporter: &'a Reporter<'a>,
    /// Whether a state has nothing left to gain in this round.
    pub is_done: &'a (dyn Fn(&SearchState) -> bool + Sync),
}

/// One state's part in a round.
struct Part {
    budget: Budget,
    start: Spent,
    began: Instant,
    away_at_start: usize,
    strategy: Box<dyn Strategy>,
    /// Raised when another state has finished the round for all.
    is_needless: Cancel,
}

impl Round<'_> {
    fn begin(&self, workers: &mut Workers, styles: &[Style]) -> Vec<Part> {
        let (states, is_needless) = (workers.states.len() as u64, Cancel::new());
        workers.each(|at, state| {
            let evaluations = self.budget.evaluations.map(|all| (all + states - 1 - at as u64) / states);
            let start = state.spent;
            state.most_evaluations = evaluations.map_or(u64::MAX, |more| start.evaluations + more);
            let strategy = styles[at].begin(state, self.focus, self.budget.expected_work as f64);
            Part {
                began: Instant::now(),
                budget: Budget { evaluations, ..self.budget.clone() },
                start,
                away_at_start: state.engine.placement().away().len(),
                strategy,
                is_needless: is_needless.clone(),
            }
        })
    }

    /// Whether the time that is left is needed for what the state's moves have made necessary.
    fn is_due(&self, state: &SearchState, part: &Part) -> bool {
        let Some((_, end)) = part.budget.period else { return false };
        // The round's own pace, as the first pass has no other to go by.
        let (now, work) = (Instant::now(), state.spent.since(part.start).work);
        let pooling = (self.pooling * state.epoch.as_ref().map_or(0, |epoch| epoch.agreed.touched()) as u64) as f64
            / work.max(1) as f64;
        let newly_away = state.engine.placement().away().len().saturating_sub(part.away_at_start);
        now + (now - part.began).mul_f64(pooling) + self.writing * newly_away as u32 >= end
    }

    /// Searches until the share `until` of the round is used. True if the round is over.
    fn run(&self, at: usize, state: &mut SearchState, part: &mut Part, until: f64) -> bool {
        loop {
            let progress = part.budget.used(state.spent.since(part.start));
            let is_out = progress >= 1.0 || part.is_needless.is_cancelled() || self.is_due(state, part);
            if is_out || (self.is_done)(state) || part.strategy.is_finished() {
                return true;
            }
            if progress >= until {
                return false;
            }
            part.strategy.advance(state, progress);
            self.reporter.hear(at, state, state.spent.since(part.start).evaluations);
        }
    }

    /// Each state follows its own style.
    pub fn apart(&self, workers: &mut Workers, styles: &[Style]) {
        let mut parts = self.begin(workers, styles);
        // Where the clock decides anyway, a state that has nothing left to gain need not wait for the others.
        let is_timed = self.budget.is_last && self.budget.evaluations.is_none();
        workers.each_with(&mut parts, |at, state, part| {
            self.run(at, state, part, 1.0);
            if is_timed && ((self.is_done)(state) || (state.proved.is_some() && part.strategy.is_finished())) {
                part.is_needless.cancel();
            }
        });
    }

    /// The threads take a region each and pool their moves, again and again. False if those did not add up.
    pub fn together(&self, workers: &mut Workers, style: Style, blocks: &Blocks, random: &mut Random) -> bool {
        let states = workers.states.len();
        let mut parts = self.begin(workers, &vec![style; states]);
        let least_work = EPOCH_WORK_PER_CONTAINER * workers.leader().engine.program().graph().containers() as u64;
        let epochs = (self.budget.expected_work / least_work).clamp(1, EPOCHS);
        let epochs = if style.sharing == Sharing::Dealt { 1 } else { epochs };
        workers.each(|_, state| agree(state));
        let mut clashes = 0;
        for epoch in 1..=epochs {
            let (before, regions) = (workers.leader().engine.totals(), blocks.deal(states, random));
            let ends = workers.each_with(&mut parts, |at, state, part| {
                let before = state.engine.totals();
                if blocks.add_up {
                    state.engine.open_ledger();
                }
                confine(state, regions[at].iter().copied());
                part.strategy.enter_region(state);
                let is_over = self.run(at, state, part, epoch as f64 / epochs as f64);
                part.strategy.leave_region(state);
                (Leg::of(state, &before), is_over)
            });
            let is_over = ends.iter().all(|end| end.1);
            let legs: Vec<_> = ends.into_iter().map(|end| end.0).collect();
            clashes = match merge(workers, &legs, &before, blocks.add_up, self.budget.period.map(|(_, end)| end)) {
                Merged::Whole => 0,
                Merged::Clashed => clashes + 1,
                Merged::Abandoned => MOST_CLASHES,
            };
            if clashes >= MOST_CLASHES || is_over || (self.is_done)(workers.leader()) {
                break;
            }
        }
        workers.each_with(&mut parts, |at, state, part| {
            state.epoch = None;
            state.hotspots.confine(all_containers(state));
            if clashes >= MOST_CLASHES {
                state.hotspots.survey(state.engine.screen());
                part.strategy.enter_region(state);
                self.run(at, state, part, 1.0);
            }
        });
        clashes < MOST_CLASHES
    }
}
