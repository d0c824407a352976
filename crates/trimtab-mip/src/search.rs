//! Solving the levels in order, believing a solver only as far as rescoring bears it out.

use std::cmp::Ordering;
use std::sync::Arc;
use std::time::{Duration, Instant};

use trimtab_backend::{BackendError, Enumeration, Outcome, Progress, Proof, Run, StopReason};
use trimtab_ir::{Assessment, Graph, OPTIMALITY_GAP, Values};
use trimtab_model::{ContainerId, ObjectId};

use crate::circuit::{Estimate, Objective};
use crate::job::{End, Finding, supervise};
use crate::limits::{Halt, Limits};
use crate::model::Model;
use crate::program::Program;
use crate::{Exact, Piece};

/// How many answers that rescoring rejects are ruled out, for one level, before giving up on a proof.
const MOST_ROUNDS: usize = 200;
/// After this many rounds, one part in a million is near enough to the bound.
const STRICT_ROUNDS: usize = 3;
/// Until then, the two must be this close.
const STRICT_GAP: f64 = 1e-10;
/// The nodes spent on finding an equally good answer with fewer moves.
const TIDYING_NODES: u64 = 500;

/// Why a level was not settled.
enum Unsettled {
    /// No assignment is left that the rows admit.
    Exhausted,
    /// Rescoring contradicts the solver, or never bears it out.
    InDoubt,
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
    /// What is proved of the levels that are settled, and then of the next.
    bound: Vec<f64>,
    /// The level of the last of those, while claims can still add to it.
    proving: Option<usize>,
    /// The value to which the level at hand has been confined. A solver's claims say nothing of what is above it.
    ceiling: f64,
    nodes: u64,
}

pub(crate) fn search(exact: &Exact, graph: &Graph, piece: Piece, run: &Run) -> Result<Outcome, BackendError> {
    let may_enumerate = exact.may_enumerate && piece.is_whole(graph);
    let outcome = with_solver(exact, graph, piece, run)?;
    if !may_enumerate || outcome.stop != StopReason::Converged {
        return Ok(outcome);
    }
    // What a solver is too coarse to prove, scores from scratch still can.
    let objects: Vec<_> = (0..graph.objects() as u32).map(ObjectId).collect();
    let rest = run.stage(outcome.evaluations, 1.0, graph.levels()).with_start(outcome.assignment.clone());
    let Some(all) = Enumeration::new(graph, &objects, &rest, Enumeration::most_scored(graph)) else {
        return Ok(outcome);
    };
    let mut tried = all.solve(&rest, |_, _, _| true);
    tried.evaluations += outcome.evaluations;
    if tried.proof == Proof::None {
        tried.bound = outcome.bound;
    }
    Ok(tried)
}

fn with_solver(exact: &Exact, graph: &Graph, piece: Piece, run: &Run) -> Result<Outcome, BackendError> {
    let (base, began) = (run.start(graph), Instant::now());
    let (at_base, limits) = (Values::new(graph, base), Limits::new(run, exact.memory));
    let (best, score) = (base.to_vec(), at_base.assess());
    let mut search =
        Search { exact, graph, run, best, score, bound: Vec::new(), proving: None, ceiling: f64::INFINITY, nodes: 0 };
    let new_model = || Model::new(graph, (base, &at_base), piece.clone(), &limits);
    let result = new_model().map_err(Unsettled::from).and_then(|mut model| {
        if piece.is_whole(graph) {
            model.order_like_containers(graph);
        }
        search.settle_all(&mut model, &limits)?;
        // To the number of moves, containers are not alike.
        if model.symmetry.is_some() {
            let Ok(unordered) = new_model() else { return Ok(()) };
            model = unordered;
            search.score.objective.iter().enumerate().for_each(|(level, &value)| model.cap(level, value));
        }
        search.tidy(&mut model, began.elapsed(), &limits);
        Ok(())
    });
    let (stop, proof) = match result {
        Err(Unsettled::Exhausted) if !search.score.feasible => (StopReason::Proved, Proof::Infeasible),
        Ok(()) | Err(Unsettled::Exhausted) if search.meets_bounds(graph.levels()) => {
            (StopReason::Proved, Proof::Optimal)
        }
        Ok(()) | Err(Unsettled::Exhausted | Unsettled::InDoubt) => (StopReason::Converged, Proof::None),
        Err(Unsettled::Halted(Halt::Stopped(reason))) => (reason, Proof::None),
        Err(Unsettled::Halted(halt)) => return Err(halt.into_error(&exact.name, graph)),
        Err(Unsettled::Failed(cause)) => return Err(BackendError::Failed(format!("{} failed: {cause}", exact.name))),
    };
    let bound = if proof == Proof::Infeasible { Vec::new() } else { search.proved_bound() };
    let mut outcome = Outcome::new(search.best, stop);
    (outcome.proof, outcome.bound, outcome.evaluations) = (proof, bound, search.nodes);
    Ok(outcome)
}

impl Search<'_> {
    /// Whether the best assignment is proved best at so many leading levels.
    fn meets_bounds(&self, levels: usize) -> bool {
        let meets = |level: usize| self.bound.get(level).is_some_and(|&bound| self.score.meets(level, bound));
        (levels == 0 || self.score.feasible) && (0..levels).all(meets)
    }

    /// A level that cannot be proved still gets the best value that can be found, and so do those after it.
    fn settle_all(&mut self, model: &mut Model, limits: &Limits<'_>) -> Result<(), Unsettled> {
        for level in 0..self.graph.levels() {
            let is_reached = self.meets_bounds(level);
            self.bound.extend(is_reached.then(|| self.graph.least_value(level)));
            (self.proving, self.ceiling) = ((is_reached && model.is_precise).then_some(level), f64::INFINITY);
            match self.settle(model, level, limits) {
                Err(Unsettled::Exhausted) if self.proving.is_some() => {
                    // All that could be better has been scored.
                    if self.score.is_within(level, self.ceiling) {
                        self.bound.splice(level.., self.score.as_bound().split_off(level));
                    }
                    return Err(Unsettled::Exhausted);
                }
                Err(Unsettled::Exhausted | Unsettled::InDoubt) if !self.score.feasible => {
                    return Err(Unsettled::InDoubt);
                }
                Ok(()) | Err(Unsettled::Exhausted | Unsettled::InDoubt) => {
                    model.cap(level, self.score.objective[level])
                }
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    /// Finds the best value of one level.
    fn settle(&mut self, model: &mut Model, level: usize, limits: &Limits<'_>) -> Result<(), Unsettled> {
        let (mut estimates, mut last_answer) = (Vec::new(), None::<Vec<ContainerId>>);
        estimates.push(Estimate { value: self.graph.least_value(level), error: 0.0, is_exact: false });
        for round in 0..=MOST_ROUNDS {
            let is_news = self.score.feasible && self.score.objective[level] < self.ceiling;
            if is_news {
                self.ceiling = self.score.objective[level];
                model.confine(level, self.ceiling);
            }
            let objective = model.circuit.objective(&model.levels[level]);
            estimates.push(objective.floor());
            self.raise(objective.floor());
            if estimates.iter().any(|&estimate| self.concludes(level, estimate, round <= STRICT_ROUNDS)) {
                return Ok(());
            }
            // An answer that fell short of its claim has been rescored, and kept if it was best, so nothing is lost by
            // ruling it out. This makes good the solver's tolerances, and steps on data without a grain.
            if let Some(answer) = last_answer.filter(|_| !is_news) {
                model.exclude(&answer);
            }
            let (answer, estimate) = self.solve_level(model, (level, &objective), limits)?;
            estimates.push(estimate);
            last_answer = Some(answer);
        }
        Err(Unsettled::InDoubt)
    }

    /// Takes note of what a solver or the model says of the level that is being proved.
    fn raise(&mut self, estimate: Estimate) {
        if let Some(level) = self.proving {
            self.bound[level] = self.bound[level].max(self.lower_bound(level, estimate));
        }
    }

    fn lower_bound(&self, level: usize, Estimate { value, error, is_exact }: Estimate) -> f64 {
        let best = self.score.objective[level];
        // Where the level has one value this near, it is the one in hand.
        let is_best = self.score.feasible && is_exact && best - value <= error;
        if is_best { self.score.as_bound()[level] } else { value - error }.min(self.ceiling)
    }

    /// Whether an estimate shows that the level has nothing left to gain. A strict search goes on for the last digits.
    fn concludes(&mut self, level: usize, estimate: Estimate, is_strict: bool) -> bool {
        self.raise(estimate);
        let close = estimate.value + estimate.error + STRICT_GAP * self.score.objective[level].abs();
        self.score.feasible
            && self.score.meets(level, self.lower_bound(level, estimate))
            && (!is_strict || self.score.is_within(level, close))
    }

    /// Calls the solver once, and gives the answer that it calls best, with what that says of the level.
    fn solve_level(
        &mut self,
        model: &mut Model,
        (level, objective): (usize, &Objective),
        limits: &Limits<'_>,
    ) -> Result<(Vec<ContainerId>, Estimate), Unsettled> {
        let program = Arc::new(model.circuit.program(&objective.value, limits)?);
        if let Some(reason) = self.run.must_stop(self.nodes) {
            return Err(reason.into());
        }
        let mut run = self.run.clone();
        run.iterations = run.iterations.map(|budget| budget - self.nodes);
        let resolution = self.exact.solver.resolution() * program.unit;
        // The model must have a place for an answer that is known, at no more than its score.
        let known = (self.score.feasible && !model.has_excluded(&self.best)).then(|| self.score.objective[level]);
        let round = self.call(model, &program, Some(objective), &run);
        let Round { end, last, start } = round.map_err(|cause| match model.is_precise {
            true => Unsettled::Failed(cause),
            false => Unsettled::InDoubt,
        })?;
        let is_below = |value: f64, claim: f64| {
            let estimate = objective.estimate(claim, resolution);
            value < claim - resolution - estimate.error - OPTIMALITY_GAP * value.abs()
        };
        let is_faithful = known.is_none_or(|known| start.is_some_and(|start| !is_below(known, start)));
        let result = match (end, last) {
            (End::Stopped, _) => {
                let out_of_nodes = self.run.iterations.is_some() && self.run.deadline.is_none();
                let limit = if out_of_nodes { StopReason::Iterations } else { StopReason::TimeLimit };
                Err(self.run.must_stop(self.nodes).unwrap_or(limit).into())
            }
            (End::Infeasible, _) if start.is_none() => Err(Unsettled::Exhausted),
            (End::Optimal, Some((assignment, claim))) if !start.is_some_and(|start| is_below(start, claim)) => {
                Ok((assignment, objective.estimate(claim, resolution)))
            }
            // The claim is contradicted by a point in hand, or comes without a whole one.
            _ => Err(Unsettled::InDoubt),
        };
        if (!is_faithful || matches!(result, Err(Unsettled::InDoubt))) && self.proving.take().is_some() {
            self.bound[level] = self.graph.least_value(level);
        }
        result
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
        objective: Option<&Objective>,
        run: &Run,
    ) -> Result<Round, String> {
        let point = self.score.feasible.then(|| model.point(program, &self.best)).filter(|point| program.admits(point));
        let start = point.as_ref().map(|point| program.value(program.cost(point)));
        let (mut last, nodes_before, mut reported) = (None, self.nodes, Instant::now());
        let exact = self.exact;
        let end = supervise(&exact.solver, program, point, run, |finding| {
            match (finding, objective) {
                (Finding::Point(point), _) => {
                    let assignment = model.classes.decode(&point, self.graph.initial(), self.run.start(self.graph));
                    for assignment in assignment.iter() {
                        let nearest = model.symmetry.as_ref().map(|it| it.nearest(assignment, self.graph.initial()));
                        self.offer(nearest.as_ref().unwrap_or(assignment));
                    }
                    let is_whole = program
                        .columns
                        .iter()
                        .zip(&point)
                        .all(|(column, x)| !column.is_integer || (x - x.round()).abs() < 1e-4);
                    last = assignment
                        .filter(|_| is_whole)
                        .map(|assignment| (assignment, program.value(program.cost(&point))));
                }
                (Finding::Bound(cost), Some(objective)) if cost.is_finite() => {
                    self.raise(objective.estimate(program.value(cost), exact.solver.resolution() * program.unit));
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
        let capped = |(&bound, value): (&f64, f64)| if self.score.feasible { bound.min(value) } else { bound };
        self.bound.iter().zip(self.score.as_bound()).map(capped).take_while(|bound| bound.is_finite()).collect()
    }
}
