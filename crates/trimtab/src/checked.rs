//! From a problem to its scores and solutions.

use std::borrow::Cow;
use std::panic::resume_unwind;
use std::thread;
use std::time::Instant;

use trimtab_backend::{Backend, check_shape};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, Diagnostic, Invalid, Problem, Score, Solution, Status, StopReason};

use crate::history::History;
use crate::steer::{Price, Steering};
use crate::summary::{State, Summary};
use crate::{Error, Options, backend, steer};

/// Finds a good assignment with the backend that `options` names.
pub fn solve(problem: &Problem, options: &Options) -> Result<Solution, Error> {
    solve_with(problem, &*backend::named(options.backend())?, options)
}

/// Finds a good assignment with a backend of your own. Its answer is rescored, and its claims are checked.
pub fn solve_with(problem: &Problem, backend: &dyn Backend, options: &Options) -> Result<Solution, Error> {
    let began = Instant::now();
    check(problem)?.solve_since(began, backend, options)
}

/// Scores an assignment, which holds the container of each object.
pub fn score(problem: &Problem, assignment: &[ContainerId]) -> Result<Score, Invalid> {
    check(problem)?.score(assignment)
}

/// Finds every mistake in a problem's specs. Keep the result to read the warnings, or to score or solve many times.
pub fn check(problem: &Problem) -> Result<Checked, Invalid> {
    let lowered = trimtab_ir::lower(problem)?;
    let warnings = [problem.warnings(), &lowered.warnings].concat();
    Ok(Checked { problem: problem.clone(), graph: lowered.graph, warnings })
}

/// A problem that has no mistakes, ready to be scored or solved. It comes from [`check`].
#[derive(Clone, Debug)]
pub struct Checked {
    problem: Problem,
    graph: Graph,
    warnings: Vec<Diagnostic>,
}

impl Checked {
    /// The problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The problem as backends see it.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// What looks like a mistake, though it has a meaning.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Where each object starts, once any moves in progress have been carried out.
    pub fn initial(&self) -> &[ContainerId] {
        self.graph.initial()
    }

    /// Scores an assignment, which holds the container of each object.
    pub fn score(&self, assignment: &[ContainerId]) -> Result<Score, Invalid> {
        self.check_shape(assignment)?;
        Ok(trimtab_ir::score(&self.graph, assignment))
    }

    pub(crate) fn check_shape(&self, assignment: &[ContainerId]) -> Result<(), Invalid> {
        check_shape(&self.graph, assignment).map_err(|fault| Invalid::new("", format!("the assignment {fault}")))
    }

    /// Sums up an assignment for a person, beside the start if it is another.
    pub fn summary<'a>(&'a self, assignment: &'a [ContainerId]) -> Result<Summary<'a>, Invalid> {
        let score = Cow::Owned(self.score(assignment)?);
        if assignment == self.initial() {
            return Ok(Summary::of_states(&self.problem, vec![State { heading: "Now", assignment, score }]));
        }
        let initial = Cow::Owned(self.score(self.initial())?);
        let before = State { heading: "Before", assignment: self.problem.given(), score: initial };
        Ok(Summary::of_states(&self.problem, vec![before, State { heading: "After", assignment, score }]))
    }

    /// As [`solve`].
    pub fn solve(&self, options: &Options) -> Result<Solution, Error> {
        self.solve_with(&*backend::named(options.backend())?, options)
    }

    /// As [`solve_with`].
    pub fn solve_with(&self, backend: &dyn Backend, options: &Options) -> Result<Solution, Error> {
        self.solve_since(Instant::now(), backend, options)
    }

    pub(crate) fn solve_since(
        &self,
        began: Instant,
        backend: &dyn Backend,
        options: &Options,
    ) -> Result<Solution, Error> {
        let mut run = options.run(began);
        if let Some(start) = &run.start {
            self.check_shape(start)?;
            if options.previous.is_some() {
                return Err(Invalid::new("", "a search begins at a start or at a previous answer, not at both").into());
            }
        }
        let history = History::of(&mut run, began, self.problem.levels());
        let run = run.reporting_as_user(&self.graph);
        let previous = options.previous.as_ref().map(|previous| previous.in_problem(&self.problem));
        if options.min_gain.is_some_and(|gain| !(0.0..f64::INFINITY).contains(&gain)) {
            return Err(Invalid::new("", "the gain that a move must bring is a number from 0 up").into());
        }
        let price =
            (previous.is_some() || options.min_gain.is_some()).then(|| Price::of(&self.graph, options.min_gain));
        let steering = Steering { previous: previous.as_deref(), max_moves: options.max_moves, price };
        let (verified, (mut solution, is_refuted)) = thread::scope(|scope| {
            // A new solution works out the problem's digest. The search need not wait for that, nor for counting.
            let blank = scope.spawn(|| {
                let blank =
                    Solution::new(&self.problem, self.initial().to_vec(), Status::Unknown, StopReason::Converged);
                (blank, trimtab_explain::is_infeasible(&self.graph, &run))
            });
            let verified = steer::run_steered(backend, &self.graph, &run, &steering);
            (verified, blank.join().unwrap_or_else(|panic| resume_unwind(panic)))
        });
        let verified = verified?;
        solution.status = verified.status;
        solution.stop_reason = verified.stop;
        if is_refuted && verified.status == Status::Unknown && verified.stop != StopReason::Interrupted {
            (solution.status, solution.stop_reason) = (Status::Infeasible, StopReason::Proved);
        }
        solution.backend = backend.name().into();
        solution.assignment = verified.assignment;
        solution.initial_score = verified.initial_score;
        solution.final_score = verified.final_score;
        solution.bound = verified.score_bound;
        (solution.max_moves, solution.min_gain) = (options.max_moves, price.map(|price| price.gain));
        solution.previous = previous.map(|previous| steer::kept(self.problem.given(), &previous, &solution.assignment));
        solution.stats.history = history.between(&solution.initial_score, &solution.final_score);
        solution.stats.seconds = began.elapsed().as_secs_f64();
        solution.stats.search_seconds = verified.search_time.as_secs_f64();
        solution.stats.evaluations = verified.evaluations;
        solution.stats.seed = run.seed;
        solution.stats.threads = run.threads;
        Ok(solution)
    }
}
