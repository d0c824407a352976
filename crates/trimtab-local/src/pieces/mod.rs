//! Searching a large problem as many small ones, where it comes apart.
//!
//! A piece fits in a core's cache, and its thread waits for no other. No engine is built for the whole while they are
//! searched, so more threads take little more memory.

mod attraction;
mod cut;
mod pass;
mod separable;

use std::time::{Duration, Instant};

use cut::Cutter;
use pass::Pass;
use trimtab_backend::{BackendError, Outcome, Progress, Proof, Run, StopReason};
use trimtab_bound::{Effort, Relaxation};
use trimtab_ir::{Assessment, Graph, Values};

use crate::bounds::Bounds;
use crate::params::pieces::{
    BOUND_SHARE, BOUND_WORK, FIRST_SHARE, LEAST_EVALUATIONS, LEAST_OBJECTS, LEAST_SCATTERED_OBJECTS, PIECE_OBJECTS,
    PIECES_PER_THREAD, SCATTERED_PIECE_OBJECTS,
};
use crate::random::Random;
use crate::solve::{Solver, tidied};

/// Searches in pieces if that suits the problem, and it is large or `any_size` will do. Otherwise, or where they leave
/// something broken, it is searched whole.
pub(crate) fn around(graph: &Graph, run: &Run, any_size: bool, solver: Solver) -> Result<Outcome, BackendError> {
    let has = |least| any_size || graph.objects() >= least;
    let pieces = |largest| {
        let size = (graph.objects() / (PIECES_PER_THREAD * run.threads)).clamp(PIECE_OBJECTS.0, largest);
        (graph.objects() / size).max(2).next_multiple_of(run.threads)
    };
    let by_group = || Cutter::by_group(graph, pieces(SCATTERED_PIECE_OBJECTS), run.start(graph));
    let by_place = || has(LEAST_OBJECTS).then(|| Cutter::by_place(graph, pieces(PIECE_OBJECTS.1))).flatten();
    let by_group = has(LEAST_SCATTERED_OBJECTS).then(by_group).flatten();
    let regroups = by_group.is_some();
    let Some(cutter) = by_group.or_else(by_place) else { return solver.solve(graph, run) };
    let (random, last) = (Random::new(run.seed, u64::MAX / 5), run.start(graph).to_vec());
    let (last, bounds) = (Outcome::new(last, StopReason::Converged), Bounds::of(graph));
    Passes { graph, run, solver, cutter, regroups, random, last, bounds, passes: 0 }.run_out()
}

struct Passes<'a> {
    graph: &'a Graph,
    run: &'a Run,
    solver: Solver,
    cutter: Cutter,
    /// Whether the start is given up, and objects are put in the pieces of their groups.
    regroups: bool,
    random: Random,
    /// Where the last pass ended, with the evaluations of all.
    last: Outcome,
    bounds: Bounds,
    passes: u32,
}

impl Passes<'_> {
    /// The first pass does the work. One more, on another cut, takes what the first cut was in the way of.
    fn run_out(mut self) -> Result<Outcome, BackendError> {
        let (graph, run, mut kept) = (self.graph, self.run, None::<(Vec<_>, Assessment)>);
        let (assignment, score) = loop {
            let (began, assignment) = (Instant::now(), self.last.assignment.clone());
            let values = Values::new(graph, &assignment);
            let (score, scoring) = (values.assess(), began.elapsed());
            if let Some(best) = kept.take().filter(|(_, earlier)| earlier.feasible && earlier.compare(&score).is_le()) {
                break best;
            }
            run.report(&Progress::new(self.last.evaluations, score.feasible, score.objective.clone()));
            let stage =
                run.stage(self.last.evaluations, if self.passes == 0 { FIRST_SHARE } else { 1.0 }, graph.levels());
            let goes_on = self.passes == 0 || (self.passes == 1 && is_mended(graph, &score));
            if !goes_on || self.bounds.prove_best(&score) || stage.must_stop(0).is_some() {
                break (assignment, score);
            }
            self.pass(&values, &stage, &score, scoring)?;
            kept = Some((assignment, score));
        };
        let Self { mut last, bounds, regroups, solver, .. } = self;
        let (rest, is_whole) = (run.stage(last.evaluations, 1.0, graph.levels()), is_mended(graph, &score));
        // Each piece may be at its best, and the whole not: every one has its own half-empty container.
        let has_more =
            regroups && !run.until_converged && last.stop == StopReason::Converged && !bounds.prove_best(&score);
        if (!is_whole || has_more) && rest.must_stop(0).is_none() {
            let start = if regroups && !is_whole { last.assignment } else { assignment };
            let mut whole = solver.solve(graph, &rest.with_start(start))?;
            whole.evaluations += last.evaluations;
            return Ok(whole);
        }
        last.stop = rest.must_stop(0).unwrap_or(last.stop);
        last.assignment = if regroups { tidied(graph, &rest, assignment) } else { assignment };
        last.bound = if score.feasible { bounds.leading(|level, bound| score.meets(level, bound)) } else { Vec::new() };
        if bounds.prove_best(&score) {
            (last.proof, last.stop) = (Proof::Optimal, StopReason::Proved);
        }
        Ok(last)
    }

    /// `values` took the time of `scoring` to work out, and have the score `now`.
    fn pass(
        &mut self,
        values: &Values<'_>,
        stage: &Run,
        now: &Assessment,
        scoring: Duration,
    ) -> Result<(), BackendError> {
        let (graph, is_first, random) = (self.graph, self.passes == 0, &mut self.random);
        let bound = || is_first.then(|| bound(graph, stage, now)).flatten();
        let (mut next, bound) = if self.regroups {
            let (cut, base) = match is_first {
                true => self.cutter.regroup(values, random),
                false => (self.cutter.cut(values, random), values.assignment().to_vec()),
            };
            // Nothing of the start counts, so the pieces need know neither its homes nor its broken rows.
            let fresh = graph.with_all_mended().keeping_to(base.into());
            let solver = self.solver.for_regrouped();
            Pass::new(&Values::new(&fresh, fresh.initial()), cut, solver, random, scoring).run(stage, now, bound)?
        } else {
            Pass::new(values, self.cutter.cut(values, random), self.solver, random, scoring).run(stage, now, bound)?
        };
        bound.into_iter().for_each(|(level, bound)| self.bounds.raise_below_zeros(level, bound));
        next.evaluations += self.last.evaluations;
        (self.last, self.passes) = (next, self.passes + 1);
        Ok(())
    }
}

fn is_mended(graph: &Graph, score: &Assessment) -> bool {
    score.feasible && graph.level_of_first_charges().is_none_or(|level| score.is_within(level, 0.0))
}

/// The first level that has goals, and a bound on it that holds if the levels above are 0.
fn bound(graph: &Graph, run: &Run, start: &Assessment) -> Option<(usize, f64)> {
    let levels = graph.terms().iter().map(|term| term.level);
    let level = levels.filter(|&level| Some(level) != graph.level_of_first_charges()).min()?;
    let stage = run.stage(0, BOUND_SHARE, 0);
    let is_over = || stage.must_stop(0).is_some();
    let work = BOUND_WORK * graph.objects() as u64;
    let effort = Effort { work, reached: start.objective[level], earlier: &[], is_over: &is_over };
    let is_affordable = run.iterations.is_none_or(|all| all >= LEAST_EVALUATIONS * graph.objects() as u64);
    is_affordable.then(|| (level, Relaxation::new(graph, level, &Vec::from_iter(0..level)).price(&effort).bound))
}
