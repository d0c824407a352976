//! Searching a large problem as many small ones, where it comes apart.
//!
//! A piece fits in a core's cache, and its thread waits for no other. No engine is ever built for the whole, so more
//! threads take little more memory.

mod cut;
mod pass;

use std::time::Instant;

use cut::Cutter;
use pass::{Pass, Solver};
use trimtab_backend::{BackendError, Outcome, Progress, Proof, Run, StopReason};
use trimtab_bound::{Effort, Relaxation};
use trimtab_ir::{Assessment, Graph, Values};

use crate::params::pieces::{
    BOUND_SHARE, BOUND_WORK, FIRST_SHARE, LEAST_EVALUATIONS, PIECE_OBJECTS, PIECES_PER_THREAD,
};
use crate::random::Random;

/// Searches in pieces if that suits the problem and it has `least` objects. Otherwise, or where they leave something broken,
/// `search` takes it whole.
pub(crate) fn around(graph: &Graph, run: &Run, least: usize, search: &Solver<'_>) -> Result<Outcome, BackendError> {
    let size = (graph.objects() / (PIECES_PER_THREAD * run.threads)).clamp(PIECE_OBJECTS.0, PIECE_OBJECTS.1);
    let wanted = (graph.objects() / size).max(2).next_multiple_of(run.threads);
    match (graph.objects() >= least).then(|| Cutter::new(graph, wanted)).flatten() {
        Some(cutter) => in_pieces(graph, run, &cutter, search),
        None => search(graph, run),
    }
}

fn in_pieces(graph: &Graph, run: &Run, cutter: &Cutter, search: &Solver<'_>) -> Result<Outcome, BackendError> {
    let (mut random, mut raised) = (Random::new(run.seed, u64::MAX / 5), None);
    let (mut last, mut kept) =
        (Outcome::new(run.start(graph).to_vec(), StopReason::Converged), None::<(Vec<_>, Assessment)>);
    // The first pass does the work. The second, on another cut, takes what the first cut was in the way of.
    for share in [FIRST_SHARE, 1.0, 0.0] {
        let (began, is_first) = (Instant::now(), kept.is_none());
        let values = Values::new(graph, &last.assignment);
        let score = values.assess();
        if kept.as_ref().is_some_and(|(_, earlier)| earlier.feasible && earlier.compare(&score).is_le()) {
            break;
        }
        run.report(&Progress::new(last.evaluations, score.feasible, score.objective.clone()));
        let (_, score) = kept.insert((last.assignment.clone(), score));
        let stage = run.stage(last.evaluations, share, graph.levels());
        if share == 0.0 || stage.must_stop(0).is_some() || !(is_first || is_mended(graph, score)) {
            break;
        }
        let pass = Pass::new(values, cutter, &mut random, began);
        let (mut next, bound) =
            pass.run(&stage, score, search, || is_first.then(|| bound(graph, &stage, score)).flatten())?;
        next.evaluations += last.evaluations;
        (last, raised) = (next, raised.or(bound));
    }
    let Some((assignment, score)) = kept else { return Ok(last) };
    let rest = run.stage(last.evaluations, 1.0, graph.levels());
    if !is_mended(graph, &score) && rest.must_stop(0).is_none() {
        let mut whole = search(graph, &rest.with_start(assignment))?;
        whole.evaluations += last.evaluations;
        return Ok(whole);
    }
    (last.assignment, last.stop) = (assignment, rest.must_stop(0).unwrap_or(last.stop));
    Ok(with_claims(graph, last, &score, raised))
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

/// Adds the bounds of the leading levels, up to the first that is not met, and a proof if all are.
fn with_claims(graph: &Graph, mut outcome: Outcome, score: &Assessment, raised: Option<(usize, f64)>) -> Outcome {
    for level in (0..graph.levels()).filter(|_| score.feasible) {
        let holds = |raised: &(usize, f64)| raised.0 == level && outcome.bound.iter().all(|&above| above == 0.0);
        let bound = raised.filter(holds).map_or(graph.least_value(level), |raised| raised.1);
        outcome.bound.extend(bound.is_finite().then_some(bound));
        if !score.meets(level, bound) {
            break;
        } else if level + 1 == graph.levels() {
            (outcome.proof, outcome.stop) = (Proof::Optimal, StopReason::Proved);
        }
    }
    outcome
}
