//! An account of an assignment, for a person.

mod gap;
mod loads;
mod placing;
mod plan;
mod specs;
pub(crate) mod text;

use std::borrow::Cow;
use std::fmt;

pub use plan::PlanSummary;
use text::{counted, number, roughly};
use trimtab_model::{ContainerId, Problem, Score, Solution, Status, StopReason};

/// An account of an assignment for a person, to be printed with `{}`. Its wording may change between releases.
///
/// It gives each constraint and goal before and after, the fullest and emptiest containers in the user's own units,
/// how much moves, and what is still broken. Names are escaped for terminals.
#[derive(Clone, Debug)]
pub struct Summary<'a> {
    problem: &'a Problem,
    /// One state, or those before and after.
    states: Vec<State<'a>>,
    solution: Option<&'a Solution>,
}

/// A column of the summary.
#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    pub heading: &'static str,
    pub assignment: &'a [ContainerId],
    pub score: Cow<'a, Score>,
}

impl<'a> Summary<'a> {
    /// Sums up a solution.
    ///
    /// # Panics
    /// If it does not have the objects and containers of `problem`.
    pub fn new(problem: &'a Problem, solution: &'a Solution) -> Self {
        let fits = problem.objects() == solution.objects() && problem.containers() == solution.containers();
        assert!(fits, "the solution is of another problem");
        let states = vec![
            State { heading: "Before", assignment: problem.given(), score: Cow::Borrowed(&solution.initial_score) },
            State { heading: "After", assignment: &solution.assignment, score: Cow::Borrowed(&solution.final_score) },
        ];
        Self { problem, states, solution: Some(solution) }
    }

    pub(crate) fn of_states(problem: &'a Problem, states: Vec<State<'a>>) -> Self {
        Self { problem, states, solution: None }
    }

    fn last(&self) -> &State<'a> {
        &self.states[self.states.len() - 1]
    }

    /// A row of a table: some labels, and then a cell for each state.
    fn row(&self, labels: impl IntoIterator<Item = String>, cell: impl FnMut(&State<'a>) -> String) -> Vec<String> {
        labels.into_iter().chain(self.states.iter().map(cell)).collect()
    }

    fn heading(&self, labels: &[&str]) -> Vec<String> {
        self.row(labels.iter().map(|&label| label.into()), |state| state.heading.into())
    }

    fn verdict(&self) -> String {
        if let Some(unplaced) = self.what_is_unplaced().filter(|_| self.last().score.feasible) {
            let broken = if self.binding_constraints_hold() { "" } else { ", and a constraint is broken" };
            let is_proved = self.solution.is_some_and(|solution| solution.stop_reason == StopReason::Proved);
            let proof = if is_proved { " No assignment is better." } else { "" };
            return format!("Violated: {unplaced}{broken}.{proof}");
        }
        let Some(solution) = self.solution else {
            return match (self.last().score.feasible, self.binding_constraints_hold()) {
                (true, true) => format!("Feasible: {}.", self.what_holds()),
                (true, false) => "Violated: nothing is worse than at the start, but a constraint is broken.".into(),
                (false, _) => "Not feasible: a constraint is broken beyond what its policy allows.".into(),
            };
        };
        match (solution.status, solution.stop_reason) {
            (Status::Optimal, _) => format!("Optimal: {}, and no assignment is better.", self.what_holds()),
            (Status::Feasible, _) => format!("Feasible: {}. A better assignment may exist.", self.what_holds()),
            (Status::Violated, StopReason::Proved) => {
                "Violated: a constraint that started broken is still broken, and no assignment scores better.".into()
            }
            (Status::Violated, _) => "Violated: a constraint that started broken is still broken.".into(),
            (Status::Infeasible, _) => "Infeasible: the constraints cannot all hold. Do not apply this result.".into(),
            _ => "Unknown: no assignment that obeys the constraints was found. Do not apply this result.".into(),
        }
    }

    fn write_search(f: &mut fmt::Formatter<'_>, solution: &Solution) -> fmt::Result {
        let ending = match solution.stop_reason {
            StopReason::Proved => "finished with a proof",
            StopReason::Converged if gap::is_small(solution) => "stopped with little left to gain",
            StopReason::Converged => "stopped improving",
            StopReason::TimeLimit => "reached the time limit",
            StopReason::Iterations => "reached the limit of evaluations",
            _ => "was interrupted",
        };
        let stats = &solution.stats;
        write!(f, "Backend {} {ending} after {:.2} s", text::name(&solution.backend), stats.seconds)?;
        if stats.evaluations > 0 {
            write!(f, ": {} evaluations", roughly(stats.evaluations as f64))?;
            // A shorter search is mostly set-up, and its rate says nothing.
            if stats.search_seconds >= 0.05 {
                let rate = roughly(stats.evaluations as f64 / stats.search_seconds);
                write!(f, ", {rate} a second on {}", counted(stats.threads, "thread"))?;
            }
        }
        writeln!(f, ".")
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.verdict())?;
        if let Some(most) = self.solution.and_then(|solution| solution.max_moves) {
            writeln!(f, "Only assignments within {} were considered.", counted(most, "move"))?;
        }
        if let Some(gain) = self.solution.and_then(|solution| solution.min_gain).filter(|&gain| gain > 0.0) {
            writeln!(f, "A change had to lower the objective by {}.", text::number(gain))?;
        }
        if let Some(solution) = self.solution {
            Self::write_search(f, solution)?;
        }
        text::table(f, &self.constraint_rows())?;
        text::table(f, &self.goal_rows())?;
        if let Some(solution) = self.solution {
            self.write_gap(f, solution)?;
        }
        text::table(f, &self.load_rows())?;
        if self.states.len() > 1 {
            self.write_moves(f)?;
        }
        if let Some(kept) = self.solution.and_then(|solution| solution.previous) {
            let (objects, moves) = (counted(kept.objects, self.problem.object_name()), counted(kept.moves, "move"));
            let [changed, moves_kept] = [kept.changed, kept.moves_kept].map(|count| number(count as f64));
            writeln!(f, "\nSince the previous solution: {changed} of {objects} changed, {moves_kept} of {moves} kept")?;
        }
        self.write_placing(f)?;
        self.write_broken(f)
    }
}
