//! From a graph to an outcome: by enumeration, or by a search that first mends what comes first.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;
use std::time::Instant;

use trimtab_backend::{BackendError, Outcome, Proof, Run};
use trimtab_eval::Engine;
use trimtab_ir::{Graph, Merged, Values};
use trimtab_model::{ContainerId, StopReason};

use crate::enumerate;
use crate::params::solve::{
    FEW_OBJECTS, KEPT_FOR_MENDING, LAST_FEW, PROMISING_GAIN, REPAIR_ATTEMPTS, REPAIR_EVALUATIONS, RESTART_WORK,
};
use crate::pricing::Graphs;
use crate::random::Random;
use crate::search::Search;
use crate::state::SearchState;
use crate::structure::{Structure, compile, merged};
use crate::tidy::tidy;

/// A graph as it is searched: with each group that must stay together as one object.
struct Rewritten {
    original: Graph,
    merged: Option<Merged>,
}

impl Rewritten {
    fn new(original: Graph) -> Self {
        Self { merged: (original.objects() > FEW_OBJECTS).then(|| merged(&original)).flatten(), original }
    }

    fn graphs(&self) -> Graphs<'_> {
        Graphs {
            searched: self.merged.as_ref().map_or(&self.original, |merged| &merged.graph),
            original: &self.original,
        }
    }

    fn contract(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        self.merged.as_ref().map_or_else(|| assignment.to_vec(), |merged| merged.contract(assignment))
    }

    fn expand(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        self.merged.as_ref().map_or_else(|| assignment.to_vec(), |merged| merged.expand(assignment))
    }

    fn run_out(&self, search: Search<'_>) -> Outcome {
        let mut outcome = search.run_out();
        outcome.assignment = self.expand(&outcome.assignment);
        outcome
    }
}

/// Searches a graph whole.
#[derive(Clone, Copy)]
pub(crate) struct Solver {
    may_enumerate: bool,
    is_regrouped: bool,
}

impl Solver {
    pub fn new(may_enumerate: bool) -> Self {
        Self { may_enumerate, is_regrouped: false }
    }

    /// For a piece whose start and homes mean nothing. A repair that stalls there starts again, and nothing is sent home.
    pub fn for_regrouped(self) -> Self {
        Self { is_regrouped: true, ..self }
    }

    pub fn gives_up(self) -> bool {
        self.is_regrouped
    }

    pub fn solve(self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let mut spent = 0;
        for attempt in 0..if self.is_regrouped { REPAIR_ATTEMPTS } else { 0 } {
            let terms = run.stage(spent, 1.0, graph.levels()).with_seed(run.seed ^ (attempt + 1) << 40);
            let patience = REPAIR_EVALUATIONS * (2 + attempt) / 2 * graph.objects() as u64;
            let mut outcome = solve(graph, &terms, self, Some(patience))?;
            (spent, outcome.evaluations) = (spent + outcome.evaluations, spent + outcome.evaluations);
            let is_last = attempt + 1 == REPAIR_ATTEMPTS || outcome.stop != StopReason::Converged;
            if is_last || Values::new(graph, &outcome.assignment).assess().feasible {
                return Ok(outcome);
            }
        }
        solve(graph, run, self, None)
    }
}

fn solve(graph: &Graph, run: &Run, solver: Solver, repair_evaluations: Option<u64>) -> Result<Outcome, BackendError> {
    let (started, evaluations, first) = (Instant::now(), Cell::new(0), Rewritten::new(graph.clone()));
    let mut state = match first_state(first.graphs().searched, run, &first.contract(run.start(graph))) {
        Ok(state) => state,
        Err(stop) => return Ok(Outcome::new(run.start(graph).to_vec(), stop)),
    };
    match enumerate::solve(&mut state, first.graphs().searched, run, solver.may_enumerate) {
        Some(mut outcome) if outcome.stop != StopReason::Converged => {
            if first.merged.is_some() {
                outcome.stop = if outcome.proof == Proof::None { outcome.stop } else { StopReason::Converged };
                (outcome.assignment, outcome.proof, outcome.bound) =
                    (first.expand(&outcome.assignment), Proof::None, Vec::new());
            }
            return Ok(outcome);
        }
        Some(outcome) => {
            evaluations.set(outcome.evaluations);
            state.refresh();
        }
        None => {}
    }
    let mut search = Search::new(first.graphs(), run, state, started, &evaluations)?;
    (search.repair_evaluations, search.tidies) = (repair_evaluations, !solver.is_regrouped);
    if search.mending.is_some() { mend(&first, search, run, &evaluations) } else { Ok(first.run_out(search)) }
}

/// Searches until all that comes first is mended, or nothing more can be done. Where that pays, it goes on with the strict
/// graph, which has the mended rows as limits, and so can relax them.
///
/// The first search may make no row worse, which can wall it in. So a repair of the strict graph takes turns with it.
fn mend(
    first: &Rewritten,
    mut search: Search<'_>,
    run: &Run,
    evaluations: &Cell<u64>,
) -> Result<Outcome, BackendError> {
    let (graph, strict) = (&first.original, OnceCell::new());
    let strict = || strict.get_or_init(|| Rewritten::new(graph.with_all_mended()));
    let converted = |search: &Search<'_>| strict().contract(&first.expand(search.assignment()));
    let start_repair = |search: &Search<'_>| {
        let has_time = search.work_left_for_each_object() > RESTART_WORK;
        let state = has_time.then(|| first_state(strict().graphs().searched, run, &converted(search)).ok());
        state.flatten().map(|state| Search::new(strict().graphs(), run, state, Instant::now(), evaluations)).transpose()
    };
    let (mut repair, mut kept_back) = (None::<Search<'_>>, None);
    let (mending, at_start) = (search.mending, search.left_to_mend());
    while !search.is_mended() {
        let Ok(played) = search.step(repair.is_some()) else { return Ok(first.run_out(search)) };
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
            rival.workers.offer(&converted(&search));
        }
        while let Some(mut rival) = repair.take_if(|_| !search.is_mended()) {
            rival.is_reported = false;
            let played = rival.step(true).ok().filter(|played| !played.has_stalled());
            let next = played.map(|played| (played.work, played.last_gain));
            if rival.workers.leader().engine.is_feasible() {
                return Ok(strict().run_out(rival));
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
    let Some(mut next) = next else { return Ok(first.run_out(search)) };
    if !next.workers.leader().engine.is_feasible() {
        next.workers.offer(&converted(&search));
    }
    drop(search);
    Ok(strict().run_out(next))
}

/// An assignment that is as good, with objects back home where that costs nothing, as far as the limits allow.
pub(crate) fn tidied(graph: &Graph, run: &Run, assignment: Vec<ContainerId>) -> Vec<ContainerId> {
    let Ok(mut state) = first_state(graph, run, &assignment) else { return assignment };
    state.measure();
    tidy(&mut state, 0, || run.must_stop(0).is_some());
    state.engine.placement().assignment().to_vec()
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
