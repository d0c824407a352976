//! Taking turns between the searcher and pieces.

use std::cell::LazyCell;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use trimtab_backend::{Backend, BackendError, Outcome, Progress, Proof, Run, StopReason, check_shape};
use trimtab_ir::{Assessment, Graph, Limits, Values, Whole};
use trimtab_model::ContainerId;

use crate::budget::Budget;
use crate::choose::Chooser;
use crate::survey::Survey;

/// The share of a limit that has passed when the searcher first hands over.
const OPENING: f64 = 0.4;
/// The same for each later turn of the pieces, and of the searcher after them.
const TURNS: [(f64, f64); 2] = [(0.6, 0.7), (0.9, 1.0)];
/// Without a limit, this many pieces in a row that gain nothing end a turn.
const PATIENCE: usize = 30;
/// This many pieces in a row that the exact backend does not take end a turn.
const MOST_REFUSALS: usize = 10;
/// Sizes of a piece, in objects × containers.
const FIRST_SIZE: usize = 32;
const LEAST_SIZE: usize = 8;
/// A count of nodes does not show how long the first one takes, so growth needs an end.
const MOST_SIZE: usize = 2_000;

pub(crate) fn solve(
    searcher: &dyn Backend,
    exact: &dyn Backend,
    graph: &Graph,
    run: &Run,
) -> Result<Outcome, BackendError> {
    let converges = run.until_converged || (run.deadline.is_none() && run.iterations.is_none());
    let mut budget = Budget::new(run);
    let opening = ask(searcher, graph, &budget.for_search(if converges { 1.0 } else { OPENING }, run.seed))?;
    budget.pay_for_search(opening.evaluations);
    if opening.proof != Proof::None {
        return Ok(opening);
    } else if let Some(stop) = budget.must_stop() {
        let mut outcome = opening;
        outcome.stop = stop;
        return Ok(outcome);
    }

    let began = Instant::now();
    let standing = Standing::of(graph, &opening.assignment);
    budget.scoring = began.elapsed();
    let dice = ChaCha8Rng::seed_from_u64(run.seed);
    let mut search = Search { searcher, exact, graph, run, budget, dice, best: opening, standing, size: FIRST_SIZE };
    if converges {
        while search.solve_pieces(1.0, PATIENCE) {
            search.resume_searcher(1.0)?;
        }
    } else {
        for (pieces_end, searcher_ends) in TURNS {
            search.solve_pieces(pieces_end, usize::MAX);
            search.resume_searcher(searcher_ends)?;
        }
    }
    let Search { mut best, budget, .. } = search;
    best.evaluations = budget.evaluations;
    best.stop = if best.proof == Proof::None { budget.must_stop().unwrap_or(best.stop) } else { StopReason::Proved };
    Ok(best)
}

/// A backend's answer, if it is an assignment of the graph.
fn ask(backend: &dyn Backend, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
    let outcome = backend.solve(graph, run)?;
    check_shape(graph, &outcome.assignment)
        .map_err(|fault| BackendError::Failed(format!("the answer of backend {} {fault}", backend.name())))?;
    Ok(outcome)
}

/// How good an assignment of the whole problem is.
struct Standing {
    assessment: Assessment,
    /// How far the requirements are missed in all.
    shortfall: f64,
}

impl Standing {
    fn of(graph: &Graph, assignment: &[ContainerId]) -> Self {
        let values = Values::new(graph, assignment);
        let shortfall = graph.requirements().iter().map(|requirement| values.total(requirement.node)).sum();
        Self { assessment: values.assess(), shortfall }
    }

    fn beats(&self, other: &Self) -> bool {
        let neither_is_feasible = !self.assessment.feasible && !other.assessment.feasible;
        if neither_is_feasible && (self.shortfall - other.shortfall).abs() > 1e-12 * other.shortfall {
            return self.shortfall < other.shortfall;
        }
        self.assessment.compare(&other.assessment).is_lt()
    }
}

struct Search<'a> {
    searcher: &'a dyn Backend,
    exact: &'a dyn Backend,
    graph: &'a Graph,
    run: &'a Run,
    budget: Budget<'a>,
    dice: ChaCha8Rng,
    /// The best assignment, what is proved of the whole problem, and why the last turn ended.
    best: Outcome,
    standing: Standing,
    /// Objects × containers of the next piece.
    size: usize,
}

impl Search<'_> {
    fn resume_searcher(&mut self, share: f64) -> Result<(), BackendError> {
        if self.best.proof != Proof::None {
            return Ok(());
        }
        let terms = self.budget.for_search(share, self.dice.random()).with_start(self.best.assignment.clone());
        if let Some(stop) = terms.must_stop(0) {
            self.best.stop = stop;
            return Ok(());
        }
        let outcome = ask(self.searcher, self.graph, &terms)?;
        self.budget.pay_for_search(outcome.evaluations);
        self.best.stop = outcome.stop;
        self.hear_of_whole(outcome);
        Ok(())
    }

    /// Goes on until `share` of the run has passed, or `patience` pieces in a row have failed. True if any gained.
    fn solve_pieces(&mut self, share: f64, patience: usize) -> bool {
        let mut gained = false;
        while self.solve_until_gain(share, patience) {
            gained = true;
        }
        gained
    }

    /// The whole is surveyed and scored only here, so a piece that gains nothing costs what its own size does.
    fn solve_until_gain(&mut self, share: f64, patience: usize) -> bool {
        let (graph, base) = (self.graph, self.best.assignment.clone());
        // A row that a piece cannot mend by itself would make all its assignments infeasible alike.
        let aim = if self.standing.assessment.feasible { graph.clone() } else { graph.shortfall() };
        let surveyed = LazyCell::new(|| (Survey::new(&aim, &base), Whole::new(&Values::new(&aim, &base))));
        let mut refusals = 0;
        for _ in 0..patience {
            if self.best.proof != Proof::None || refusals == MOST_REFUSALS {
                break;
            }
            let Some(terms) = self.budget.for_piece(share, self.dice.random()) else {
                self.best.stop = self.limit_reached(share).unwrap_or(self.best.stop);
                break;
            };
            let is_whole = graph.containers() < 2 || graph.objects().saturating_mul(graph.containers()) <= self.size;
            let (surveyed, began) = ((!is_whole).then(|| &*surveyed), Instant::now());
            let attempt = match surveyed {
                Some((survey, whole)) => self.solve_piece(&aim, survey, whole, terms),
                None => self.solve_whole(terms),
            };
            refusals = if attempt.is_some() { 0 } else { refusals + 1 };
            let Attempt { nodes, is_solved, is_better } = attempt.unwrap_or_default();
            self.budget.pay_for_piece(nodes);
            if !is_solved {
                self.size = (self.size * 3 / 4).max(LEAST_SIZE);
            } else if self.budget.is_quick(nodes, began.elapsed()) {
                self.size = (self.size + self.size / 8).min(MOST_SIZE);
            }
            if is_better {
                return true;
            }
        }
        false
    }

    /// The limit that leaves no room for a piece, if the pieces had all the rest of the run.
    fn limit_reached(&self, share: f64) -> Option<StopReason> {
        let limit = if self.budget.has_iterations_for_piece() { StopReason::TimeLimit } else { StopReason::Iterations };
        (share == 1.0).then_some(limit)
    }

    fn solve_whole(&mut self, terms: Run) -> Option<Attempt> {
        let outcome = ask(self.exact, self.graph, &terms.with_start(self.best.assignment.clone())).ok()?;
        let (nodes, is_solved) = (outcome.evaluations, outcome.proof != Proof::None);
        Some(Attempt { nodes, is_solved, is_better: self.hear_of_whole(outcome) })
    }

    /// The proof and the bound of a piece say nothing of the whole, so only its assignment is kept.
    fn solve_piece(&mut self, aim: &Graph, survey: &Survey, whole: &Whole<'_>, terms: Run) -> Option<Attempt> {
        let piece = Chooser { graph: aim, survey, dice: &mut self.dice }.piece(self.size);
        let small = whole.subproblem(&piece.objects, &piece.containers, Limits::All).ok()?;
        let outcome = ask(self.exact, &small.graph, &terms.with_start(small.start.clone())).ok()?;
        let [found, before] = [&outcome.assignment, &small.start].map(|it| Standing::of(&small.graph, it));
        let is_better = found.beats(&before) && {
            let mut assignment = self.best.assignment.clone();
            small.apply(&outcome.assignment, &mut assignment);
            self.offer(assignment)
        };
        Some(Attempt { nodes: outcome.evaluations, is_solved: outcome.proof != Proof::None, is_better })
    }

    /// Takes in an answer to the whole problem, with its claims. True if its assignment is the new best.
    fn hear_of_whole(&mut self, outcome: Outcome) -> bool {
        let is_better = self.offer(outcome.assignment);
        if outcome.bound > self.best.bound {
            self.best.bound = outcome.bound;
        }
        if (outcome.proof == Proof::Optimal) == self.standing.assessment.feasible {
            self.best.proof = outcome.proof;
        }
        is_better
    }

    /// Rescores an assignment, and keeps it if it is better.
    fn offer(&mut self, assignment: Vec<ContainerId>) -> bool {
        let standing = Standing::of(self.graph, &assignment);
        let is_better = standing.beats(&self.standing);
        if is_better {
            let Assessment { feasible, objective, .. } = standing.assessment.clone();
            self.run.report(&Progress::new(self.budget.evaluations, feasible, objective));
            (self.best.assignment, self.standing) = (assignment, standing);
        }
        is_better
    }
}

/// What came of one call of the exact backend.
#[derive(Default)]
struct Attempt {
    nodes: u64,
    is_solved: bool,
    is_better: bool,
}
