//! The walkers, one for each thread, and how they play a round.

use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use trimtab_backend::{BackendError, Progress, Run};
use trimtab_eval::Channel;

use crate::budget::Budget;
use crate::dice::Dice;
use crate::rounds::{Recipe, Round};
use crate::walker::Walker;

/// The work of a typical step.
const STEP_WORK: f64 = 300.0;
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// How a round went.
pub(super) struct RoundResult {
    /// For each recipe, by how much it lowered the focus.
    pub gains: Vec<f64>,
    /// The most that one walker spent.
    pub work: u64,
}

/// Between rounds, all the walkers are at the best assignment so far.
pub(super) struct Team {
    walkers: Vec<Walker>,
    threads: usize,
    pool: Option<ThreadPool>,
    seed: u64,
    pub started: Instant,
}

impl Team {
    pub fn new(leader: Walker, run: &Run) -> Result<Self, BackendError> {
        let pool = (run.threads > 1).then(|| ThreadPoolBuilder::new().num_threads(run.threads).build()).transpose();
        let pool =
            pool.map_err(|error| BackendError::Failed(format!("cannot start {} threads: {error}", run.threads)))?;
        Ok(Self { walkers: vec![leader], threads: run.threads.max(1), pool, seed: run.seed, started: Instant::now() })
    }

    pub fn size(&self) -> usize {
        self.threads
    }

    pub fn leader(&self) -> &Walker {
        &self.walkers[0]
    }

    pub fn leader_mut(&mut self) -> &mut Walker {
        &mut self.walkers[0]
    }

    pub fn evaluations(&self) -> u64 {
        self.walkers.iter().map(|walker| walker.spent.evaluations).sum()
    }

    /// The work of one walker for each evaluation of them all.
    pub fn work_per_evaluation(&self) -> f64 {
        (self.leader().spent.work as f64 + 100.0) / (self.evaluations() as f64 + 10.0)
    }

    /// Works out the leader's totals afresh. Always true, so that it can stand between two looks at them.
    pub fn confirm(&mut self) -> bool {
        self.leader_mut().refresh();
        true
    }

    fn each<T: Send>(&mut self, task: impl Fn(usize, &mut Walker) -> T + Sync) -> Vec<T> {
        let walkers = &mut self.walkers;
        match &self.pool {
            Some(pool) => {
                pool.install(|| walkers.par_iter_mut().enumerate().map(|(at, walker)| task(at, walker)).collect())
            }
            None => walkers.iter_mut().enumerate().map(|(at, walker)| task(at, walker)).collect(),
        }
    }

    pub fn play(
        &mut self,
        recipes: &[Recipe],
        constructs: bool,
        budget: &Budget,
        run: &Run,
        is_done: impl Fn(&Walker) -> bool + Sync,
    ) -> RoundResult {
        while self.walkers.len() < self.threads {
            let dice = Dice::new(self.seed, self.walkers.len() as u64);
            self.walkers.push(self.leader().fork(dice));
        }
        let (channel, threads) = (recipes[0].focus.channel(), self.threads as u64);
        let (before, earlier) = (self.leader().engine.total(channel), self.evaluations());
        let work = self.each(|at, walker| {
            let evaluations = budget.evaluations.map(|all| (all + threads - 1 - at as u64) / threads);
            let (budget, start) = (Budget { evaluations, ..budget.clone() }, walker.spent);
            walker.most_evaluations = evaluations.map_or(u64::MAX, |more| start.evaluations + more);
            if constructs {
                let unhurried = Budget { work: u64::MAX, ..budget.clone() };
                walker.measure();
                walker.construct(recipes[at].focus, |walker| {
                    is_done(walker) || unhurried.used(walker.spent.since(start)) >= 1.0
                });
            }
            let budget = Budget { work: budget.work + walker.spent.since(start).work, ..budget };
            let mut round = Round::new(walker, recipes[at], budget.work as f64 / STEP_WORK);
            let mut reported = Instant::now();
            loop {
                let progress = budget.used(walker.spent.since(start));
                if progress >= 1.0 || is_done(walker) {
                    break;
                }
                round.stride(walker, progress);
                if at == 0 && run.progress.is_some() && reported.elapsed() > REPORT_EVERY {
                    reported = Instant::now();
                    run.report(&walker.progress(earlier + threads * walker.spent.since(start).evaluations));
                }
            }
            let _ = round.temperature();
            walker.return_to_best();
            walker.spent.since(start).work
        });
        let gains = self.walkers.iter().map(|walker| before - walker.engine.total(channel)).collect();
        self.follow_the_best(budget.work);
        run.report(&self.leader().progress(self.evaluations()));
        RoundResult { gains, work: work.into_iter().max().unwrap_or(0) }
    }

    fn follow_the_best(&mut self, work: u64) {
        let best = self.walkers.iter().min_by(|a, b| a.compare(b)).unwrap_or(self.leader());
        let assignment = best.engine.placement().assignment().to_vec();
        self.each(|_, walker| {
            walker.adopt(&assignment);
            if work > 20 * walker.tariff.apply * assignment.len() as u64 {
                walker.refresh();
                walker.measure();
            }
        });
    }
}

impl Walker {
    /// The state of the best assignment so far.
    fn progress(&self, evaluations: u64) -> Progress {
        let at_best = |channel| self.engine.total(channel) - self.engine.change(channel);
        let levels = 0..self.engine.program().graph().levels();
        Progress::new(
            evaluations,
            at_best(Channel::BROKEN) < 0.5,
            levels.map(|level| at_best(Channel::level(level))).collect(),
        )
    }
}
