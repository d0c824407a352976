//! Solving the levels in order, believing a solver only as far as rescoring bears it out.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::{Duration, Instant};

use trimtab_backend::{BackendError, Outcome, Progress, Proof, Run, StopReason};
use trimtab_ir::{Assessment, Graph, Values};
use trimtab_model::ContainerId;

use crate::circuit::least_cost;
use crate::job::{End, Finding, supervise};
use crate::limits::{Halt, Limits};
use crate::model::Model;
use crate::program::Program;
use crate::{Exact, Piece};

/// How many answers that rescoring rejects are ruled out, for one level, before giving up on a proof.
const MOST_ROUNDS: usize = 200;
/// After this many rounds, one part in a million is near enough to the bound.
const STRICT_ROUNDS: usize = 3;
/// The nodes spent on finding an equally good answer with fewer moves.
const TIDYING_NODES: u64 = 500;

/// Why a level was not settled.
enum Unsettled {
    /// No assignment is left that the rows admit.
    Exhausted,
    Halted(Halt),
    Failed(String),
}

impl From<Halt> for Unsettled {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

impl From<StopReason> for Unsettled {
    fn from(reason: StopReason) -> Self {
        Self::Halted(Halt::Stopped(reason))
    }
}

/// What one call of the solver came to.
struct Round {
    end: End,
    /// The last point, as an assignment and with the value that the solver gives it.
    last: Option<(Vec<ContainerId>, f64)>,
    /// The value of the warm start, if the rows admit it.
    start: Option<f64>,
}

struct Search<'a> {
    exact: &'a Exact,
    graph: &'a Graph,
    run: &'a Run,
    best: Vec<ContainerId>,
    score: Assessment,
    /// The values of the levels that are settled, and then any bound on the next.
    bound: Vec<f64>,
    nodes: u64,
}

pub(crate) fn search(exact: &Exact, graph: &Graph, piece: Piece, run: &Run) -> Result<Outcome, BackendError> {
    let (base, began) = (run.start(graph), Instant::now());
    let (at_base, limits) = (Values::new(graph, base), Limits::new(run, exact.memory));
    let mut search =
        Search { exact, graph, run, best: base.to_vec(), score: at_base.assess(), bound: Vec::new(), nodes: 0 };
    let result = Model::new(graph, (base, &at_base), piece, &limits).map_err(Unsettled::from).and_then(|mut model| {
        (0..graph.levels()).try_for_each(|level| search.settle(&mut model, level, &limits))?;
        search.tidy(&mut model, began.elapsed(), &limits);
        Ok(())
    });
    let (stop, proof) = match result {
        Err(Unsettled::Exhausted) if !search.score.feasible => (StopReason::Proved, Proof::Infeasible),
        Ok(()) | Err(Unsettled::Exhausted) => (StopReason::Proved, Proof::Optimal),
        Err(Unsettled::Halted(Halt::Stopped(reason))) => (reason, Proof::None),
        Err(Unsettled::Halted(halt)) => return Err(halt.into_error(&exact.name, graph)),
        Err(Unsettled::Failed(cause)) => return Err(BackendError::Failed(format!("{} failed: {cause}", exact.name))),
    };
    let bound = match proof {
        Proof::Optimal => search.score.objective.clone(),
        Proof::Infeasible => Vec::new(),
        _ => search.proved_bound(),
    };
    let mut outcome = Outcome::new(search.best, stop);
    (outcome.proof, outcome.bound, outcome.evaluations) = (proof, bound, search.nodes);
    Ok(outcome)
}

impl Search<'_> {
    /// Proves the best value of one level, and holds the model to it.
    fn settle(&mut self, model: &mut Model, level: usize, limits: &Limits<'_>) -> Result<(), Unsettled> {
        let least_cost = least_cost(&model.levels[level]);
        self.bound.push(model.levels[level].range().low);
        let mut last_answer: Option<Vec<ContainerId>> = None;
        for round in 0.. {
            let (value, bound) = (self.score.objective[level], self.bound[level]);
            let share = if round > STRICT_ROUNDS { 9e-7 } else { 1e-10 };
            if self.score.feasible && value - bound <= share * value.abs() + 1e-7 * least_cost {
                break;
            }
            if round == MOST_ROUNDS {
                return Err(StopReason::Converged.into());
            }
            // An answer that fell short of its claim has been rescored, and kept if it was best, so nothing is lost by
            // ruling it out. This makes good the solver's tolerances, and steps on data without a grain.
            if let Some(answer) = &last_answer {
                model.exclude(answer);
            }
            last_answer = Some(self.solve_level(model, level, limits)?);
        }
        let value = self.score.objective[level];
        self.bound[level] = value;
        model.cap(level, value);
        Ok(())
    }

    /// Calls the solver once, and gives the answer that it calls best.
    fn solve_level(
        &mut self,
        model: &mut Model,
        level: usize,
        limits: &Limits<'_>,
    ) -> Result<Vec<ContainerId>, Unsettled> {
        let program = Arc::new(model.circuit.program(&model.levels[level], limits)?);
        if let Some(reason) = self.run.must_stop(self.nodes) {
            return Err(reason.into());
        }
        let mut run = self.run.clone();
        run.iterations = run.iterations.map(|budget| budget - self.nodes);
        let Round { end, last, start } = self.call(model, &program, Some(level), &run).map_err(Unsettled::Failed)?;
        let beats = |claim: f64| start.is_some_and(|start| start < claim - 1e-6 * (claim.abs() + program.unit));
        match (end, last) {
            (End::Stopped, _) => {
                let out_of_nodes = self.run.iterations.is_some() && self.run.deadline.is_none();
                let limit = if out_of_nodes { StopReason::Iterations } else { StopReason::TimeLimit };
                Err(self.run.must_stop(self.nodes).unwrap_or(limit).into())
            }
            (End::Infeasible, _) if start.is_none() => Err(Unsettled::Exhausted),
            (End::Optimal, Some((assignment, claim))) if !beats(claim) => {
                self.bound[level] = self.bound[level].max(claim);
                Ok(assignment)
            }
            // The claim is contradicted by a point in hand, or comes without a whole one.
            _ => {
                self.bound[level] = model.levels[level].range().low;
                Err(StopReason::Converged.into())
            }
        }
    }

    /// Looks briefly for an equally good answer with fewer moves. Nothing is lost if it fails.
    fn tidy(&mut self, model: &mut Model, spent: Duration, limits: &Limits<'_>) {
        let moves = model.moves(self.graph.initial());
        let current = moves.evaluate(&model.circuit.evaluate(&model.classes.encode(&self.best)));
        let mut run = self.run.clone();
        run.iterations =
            Some(run.iterations.map_or(TIDYING_NODES, |budget| TIDYING_NODES.min(budget.saturating_sub(self.nodes))));
        if self.run.iterations.is_none() {
            let soon = Instant::now() + (spent / 4).max(Duration::from_millis(250));
            run.deadline = Some(run.deadline.map_or(soon, |deadline| deadline.min(soon)));
        }
        if current > moves.range().low + 0.5
            && run.must_stop(0).is_none()
            && let Ok(program) = model.circuit.program(&moves, limits)
        {
            self.call(model, &Arc::new(program), None, &run).ok();
        }
    }

    fn call(
        &mut self,
        model: &Model,
        program: &Arc<Program>,
        level: Option<usize>,
        run: &Run,
    ) -> Result<Round, String> {
        let point = self.score.feasible.then(|| model.point(program, &self.best)).filter(|point| program.admits(point));
        let start = point.as_ref().map(|point| program.value(program.cost(point)));
        let (mut last, nodes_before, mut reported) = (None, self.nodes, Instant::now());
        let exact = self.exact;
        let end = supervise(&exact.solver, program, point, run, |finding| {
            match (finding, level) {
                (Finding::Point(point), _) => {
                    let assignment = model.classes.decode(&point, self.graph.initial(), self.run.start(self.graph));
                    assignment.iter().for_each(|assignment| self.offer(assignment));
                    let is_whole = program
                        .columns
                        .iter()
                        .zip(&point)
                        .all(|(column, x)| !column.is_integer || (x - x.round()).abs() < 1e-4);
                    last = assignment
                        .filter(|_| is_whole)
                        .map(|assignment| (assignment, program.value(program.cost(&point))));
                }
                (Finding::Bound(cost), Some(level)) if cost.is_finite() => {
                    self.bound[level] = self.bound[level].max(program.value(cost));
                }
                (Finding::Nodes(nodes), _) => self.nodes = nodes_before + nodes.min(run.iterations.unwrap_or(u64::MAX)),
                _ => {}
            }
            if reported.elapsed() > Duration::from_millis(100) {
                reported = Instant::now();
                let progress = Progress::new(self.nodes, self.score.feasible, self.score.objective.clone());
                self.run.report(&progress.with_bound(self.proved_bound()));
            }
        })?;
        Ok(Round { end, last, start })
    }

    /// Keeps an assignment if it is feasible, and better or as good with fewer moves.
    fn offer(&mut self, assignment: &[ContainerId]) {
        let score = Values::new(self.graph, assignment).assess();
        let moves =
            |of: &[ContainerId]| of.iter().zip(self.graph.initial().iter()).filter(|(at, home)| at != home).count();
        if score.feasible
            && score.compare(&self.score).then_with(|| moves(assignment).cmp(&moves(&self.best))) == Ordering::Less
        {
            (self.best, self.score) = (assignment.to_vec(), score);
        }
    }

    /// The solver's bound says nothing of answers that have been ruled out, the best of which may be ours.
    fn proved_bound(&self) -> Vec<f64> {
        let capped = |(&bound, &value): (&f64, &f64)| if self.score.feasible { bound.min(value) } else { bound };
        self.bound.iter().zip(&self.score.objective).map(capped).take_while(|bound| bound.is_finite()).collect()
    }
}
