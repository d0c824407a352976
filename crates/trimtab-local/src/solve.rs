//! From a graph to an outcome: by enumeration, or by a search that first mends what comes first.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::Instant;

use trimtab_backend::{BackendError, Outcome, Proof, Run};
use trimtab_eval::Engine;
use trimtab_ir::{Graph, Merged, Values};
use trimtab_model::{ContainerId, StopReason};

use crate::bound::Bounds;
use crate::enumerate;
use crate::params::solve::{FEW_OBJECTS, KEPT_FOR_MENDING, LAST_FEW, PROMISING_GAIN, RESTART_WORK};
use crate::random::Random;
use crate::search::Search;
use crate::state::SearchState;
use crate::structure::{Structure, compile, merged};

/// A graph as it is searched: with each group that must stay together as one object.
struct Rewritten {
    original: Graph,
    merged: Option<Merged>,
}

impl Rewritten {
    fn new(original: Graph) -> Self {
        Self { merged: (original.objects() > FEW_OBJECTS).then(|| merged(&original)).flatten(), original }
    }

    fn graph(&self) -> &Graph {
        self.merged.as_ref().map_or(&self.original, |merged| &merged.graph)
    }

    fn contract(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        self.merged.as_ref().map_or_else(|| assignment.to_vec(), |merged| merged.contract(assignment))
    }

    /// An outcome of [`Self::graph`] as one of the original, with only the claims that hold there.
    fn expand(&self, outcome: Outcome) -> Outcome {
        let Some(merged) = &self.merged else { return outcome };
        let stop = if outcome.stop == StopReason::Proved { StopReason::Converged } else { outcome.stop };
        let mut whole = Outcome::new(merged.expand(&outcome.assignment), stop);
        whole.evaluations = outcome.evaluations;
        let score = || Values::new(&self.original, &whole.assignment).assess();
        if outcome.proof == Proof::Optimal && Bounds::of(&self.original).prove_best(&score()) {
            (whole.proof, whole.stop) = (Proof::Optimal, StopReason::Proved);
        }
        whole
    }
}

pub(crate) fn solve(graph: &Graph, run: &Run, may_enumerate: bool) -> Result<Outcome, BackendError> {
    let (started, evaluations) = (Instant::now(), Cell::new(0));
    let rewritten = Rewritten::new(graph.clone());
    let mut state = match first_state(rewritten.graph(), run, &rewritten.contract(run.start(graph))) {
        Ok(state) => state,
        Err(stop) => return Ok(Outcome::new(run.start(graph).to_vec(), stop)),
    };
    match enumerate::solve(&mut state, rewritten.graph(), run, may_enumerate) {
        Some(outcome) if outcome.stop != StopReason::Converged => return Ok(rewritten.expand(outcome)),
        Some(outcome) => {
            evaluations.set(outcome.evaluations);
            state.refresh();
        }
        None => {}
    }
    let search = Search::new(rewritten.graph(), run, state, started, &evaluations)?;
    Ok(rewritten.expand(if search.mending.is_some() { mend(search, run, &evaluations)? } else { search.run_out() }))
}

/// Searches until all that comes first is mended, or nothing more can be done. Where that pays, it goes on with the strict
/// graph, which has the mended rows as limits, and so can relax them.
///
/// The first search may make no row worse, which can wall it in. So a repair of the strict graph takes turns with it.
fn mend(mut search: Search<'_>, run: &Run, evaluations: &Cell<u64>) -> Result<Outcome, BackendError> {
    let (graph, strict) = (search.graph, OnceCell::new());
    let strict = || strict.get_or_init(|| Rewritten::new(graph.with_all_mended()));
    let start_repair = |search: &Search<'_>| {
        let has_time = search.work_left_for_each_object() > RESTART_WORK;
        let state = has_time.then(|| first_state(strict().graph(), run, &strict().contract(search.assignment())).ok());
        state.flatten().map(|state| Search::new(strict().graph(), run, state, Instant::now(), evaluations)).transpose()
    };
    let (mut repair, mut kept_back) = (None::<Search<'_>>, None);
    let (mending, at_start) = (search.mending, search.left_to_mend());
    while !search.is_mended() {
        let Ok(played) = search.step(repair.is_some()) else { return Ok(search.run_out()) };
        let (work, is_long, has_annealed) = (played.work, played.has_had_telling_round(), played.has_annealed());
        // The short rounds are enough for most starts, or for all but the last few rows.
        if Some(played.focus) != mending || !(is_long || (has_annealed && search.left_to_mend() < LAST_FEW * at_start))
        {
            continue;
        }
        if !search.is_mended() && kept_back.is_none() {
            kept_back = Some(KEPT_FOR_MENDING * search.work_left_for_each_object());
            repair = start_repair(&search)?;
        } else if let Some(rival) = &mut repair {
            rival.workers.offer(&strict().contract(search.assignment()));
        }
        while let Some(mut rival) = repair.take_if(|_| !search.is_mended()) {
            rival.is_reported = false;
            let played = rival.step(true).ok().filter(|played| !played.has_stalled());
            let next = played.map(|played| (played.work, played.last_gain));
            if rival.workers.leader().engine.is_feasible() {
                return Ok(strict().expand(rival.run_out()));
            }
            repair = next.map(|_| rival);
            let is_promising = |gain| gain > PROMISING_GAIN && Some(search.work_left_for_each_object()) > kept_back;
            if next.is_some_and(|(next, gain)| next >= work && !is_promising(gain)) {
                break;
            }
        }
    }
    let has_goals = graph.terms().iter().any(|term| Some(term.level) != graph.level_of_first_charges());
    let next = if has_goals { repair.map_or_else(|| start_repair(&search), |repair| Ok(Some(repair)))? } else { None };
    let Some(mut next) = next else { return Ok(search.run_out()) };
    if !next.workers.leader().engine.is_feasible() {
        next.workers.offer(&strict().contract(search.assignment()));
    }
    drop(search);
    Ok(strict().expand(next.run_out()))
}

/// No step of this can be interrupted, so the limits are looked at between them.
fn first_state(graph: &Graph, run: &Run, start: &[ContainerId]) -> Result<SearchState, StopReason> {
    let go_on = || run.must_stop(0).map_or(Ok(()), Err);
    go_on()?;
    let program = compile(graph, start);
    go_on()?;
    let mut engine = Engine::new(program, start);
    go_on()?;
    let structure = Arc::new(Structure::new(&mut engine, &mut Random::new(run.seed, u64::MAX / 3)));
    Ok(SearchState::new(engine, structure, Random::new(run.seed, 0)))
}
