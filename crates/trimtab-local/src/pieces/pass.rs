//! One cut of the problem, with each piece searched once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use trimtab_backend::{BackendError, Outcome, Progress, Run, StopReason};
use trimtab_ir::{Assessment, Limits, Values, Whole};
use trimtab_model::ContainerId;

use super::cut::Cut;
use crate::random::Random;
use crate::solve::Solver;

pub(super) struct Pass<'a> {
    whole: Whole<'a>,
    base: &'a [ContainerId],
    cut: Cut,
    solver: Solver,
    seed: u64,
    /// About how long the whole takes to score.
    scoring: Duration,
    /// Whether a piece has only to be made feasible, and gives up soon if it cannot.
    ends_by_itself: bool,
}

impl<'a> Pass<'a> {
    /// `values` took the time of `scoring` to work out.
    pub fn new(values: &Values<'a>, cut: Cut, solver: Solver, random: &mut Random, scoring: Duration) -> Self {
        Self {
            scoring: scoring + values.graph().time_saved_at_start(),
            whole: Whole::new(values),
            seed: random.below(u32::MAX as usize) as u64,
            base: values.assignment(),
            ends_by_itself: solver.gives_up() && values.graph().terms().is_empty(),
            solver,
            cut,
        }
    }

    /// Searches all the pieces within the limits of `run`. One thread does something else `first`.
    pub fn run<T>(
        self,
        run: &Run,
        before: &Assessment,
        first: impl FnOnce() -> T,
    ) -> Result<(Outcome, T), BackendError> {
        let (next, pieces) = (AtomicUsize::new(0), self.cut.objects.rows());
        let all = Mutex::new(Outcome::new(self.base.to_vec(), StopReason::Converged));
        // Each piece has its own seed and budget, so it does not matter which thread takes it.
        let work = || -> Result<(), BackendError> {
            while let Some(piece) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&piece| piece < pieces) {
                let evaluations = self.search(piece, &self.terms(piece, run), &all)?;
                run.report(&Progress::new(evaluations, before.feasible, before.objective.clone()));
            }
            Ok(())
        };
        let other = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..run.threads.min(pieces + 1)).map(|_| scope.spawn(work)).collect();
            let (other, own) = (first(), work());
            let ends = helpers.into_iter().map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            ends.chain([own]).collect::<Result<(), _>>().map(|()| other)
        })?;
        Ok((all.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()), other))
    }

    fn terms(&self, piece: usize, run: &Run) -> Run {
        let (pieces, mut terms) =
            (self.cut.objects.rows(), run.clone().with_threads(1).with_seed(self.seed + piece as u64));
        let share = |all: u64, piece: usize| (u128::from(all) * piece as u128 / pieces as u128) as u64;
        terms.iterations = run.iterations.map(|all| share(all, piece + 1) - share(all, piece));
        terms.deadline = run.deadline.map(|end| {
            let left = end.saturating_duration_since(Instant::now()).saturating_sub(self.scoring);
            let turns = if self.ends_by_itself { 1 } else { (pieces - piece).div_ceil(run.threads) };
            Instant::now() + left / turns as u32
        });
        // The caller will write out the moves of all the pieces, one after the other.
        (terms.time_per_move, terms.progress) = (run.time_per_move * run.threads as u32, None);
        terms
    }

    /// Adds a piece's answer to that of `all`, and gives the evaluations so far.
    fn search(&self, piece: usize, run: &Run, all: &Mutex<Outcome>) -> Result<u64, BackendError> {
        let (objects, containers) = (self.cut.objects.row(piece), self.cut.containers.row(piece));
        let small = run.must_stop(0).is_none().then(|| self.whole.subproblem(objects, containers, Limits::Shared));
        let small = small.transpose().map_err(BackendError::Failed)?;
        let found = small
            .as_ref()
            .map(|small| self.solver.solve(&small.graph, &run.clone().with_start(small.start.clone())))
            .transpose()?;
        let mut all = all.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        let stop = found.as_ref().map_or(run.must_stop(0), |found| Some(found.stop));
        all.stop = stop.filter(|stop| !matches!(stop, StopReason::Converged | StopReason::Proved)).unwrap_or(all.stop);
        if let Some((small, found)) = small.zip(found) {
            small.apply(&found.assignment, &mut all.assignment);
            all.evaluations += found.evaluations;
        }
        Ok(all.evaluations)
    }
}
