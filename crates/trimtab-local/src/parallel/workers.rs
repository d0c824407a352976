//! The threads, each with a state of its own.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use trimtab_backend::{BackendError, Run};
use trimtab_model::ContainerId;

use crate::params::workers::{MOST_COPIED_OBJECTS, REFRESH_AFTER};
use crate::random::Random;
use crate::state::SearchState;

/// Between rounds, all the threads are at the best assignment so far.
pub(crate) struct Workers {
    pub states: Vec<SearchState>,
    pool: Option<ThreadPool>,
}

impl Workers {
    pub fn new(leader: SearchState, run: &Run) -> Result<Self, BackendError> {
        let threads =
            run.threads.min((MOST_COPIED_OBJECTS / leader.engine.placement().assignment().len().max(1)).max(4));
        let pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build()).transpose();
        let pool = pool.map_err(|error| BackendError::Failed(format!("cannot start {} threads: {error}", threads)))?;
        let mut states: Vec<_> = (1..threads as u64).map(|stream| leader.fork(Random::new(run.seed, stream))).collect();
        states.insert(0, leader);
        Ok(Self { states, pool })
    }

    pub fn leader(&self) -> &SearchState {
        &self.states[0]
    }

    pub fn leader_mut(&mut self) -> &mut SearchState {
        &mut self.states[0]
    }

    pub fn evaluations(&self) -> u64 {
        self.states.iter().map(|state| state.spent.evaluations).sum()
    }

    /// The work of one state for each evaluation of them all.
    pub fn work_per_evaluation(&self) -> f64 {
        (self.leader().spent.work as f64 + 100.0) / (self.evaluations() as f64 + 10.0 * self.states.len() as f64)
    }

    /// Runs a task on every state at once, each with its own entry of `with`.
    pub fn each_with<S: Send, T: Send>(
        &mut self,
        with: &mut [S],
        task: impl Fn(usize, &mut SearchState, &mut S) -> T + Sync,
    ) -> Vec<T> {
        let states = &mut self.states;
        let run = |(at, (state, with))| task(at, state, with);
        match &self.pool {
            Some(pool) => pool.install(|| states.par_iter_mut().zip(with).enumerate().map(run).collect()),
            None => states.iter_mut().zip(with).enumerate().map(run).collect(),
        }
    }

    pub fn each<T: Send>(&mut self, task: impl Fn(usize, &mut SearchState) -> T + Sync) -> Vec<T> {
        self.each_with(&mut vec![(); self.states.len()], |at, state, ()| task(at, state))
    }

    /// Takes every state to `assignment`, if that is better than the best so far.
    pub fn offer(&mut self, assignment: &[ContainerId]) {
        self.leader_mut().go_to(assignment);
        self.leader_mut().keep_if_best();
        self.regroup(false);
    }

    /// Takes every state to the best assignment that any has seen, or if this `is_last`, only the leader. Gives the
    /// position of the one that had it.
    pub fn regroup(&mut self, is_last: bool) -> usize {
        let ranked = self.states.iter().enumerate().min_by(|a, b| a.1.compare(b.1));
        let winner = ranked.map_or(0, |(at, _)| at);
        self.states[winner].return_to_best();
        if is_last {
            self.states.swap(0, winner);
            return winner;
        }
        let assignment = self.states[winner].engine.placement().assignment().to_vec();
        self.each(|_, state| {
            state.adopt(&assignment);
            let is_due = state.work_since_refresh() > REFRESH_AFTER * state.work.apply * assignment.len() as u64;
            if is_due || state.may_be_misled() {
                state.refresh();
            }
        });
        winner
    }
}
