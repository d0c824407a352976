//! What one search of a session proposes.

use serde::Serialize;
use trimtab_ir::Values;
use trimtab_model::{ContainerId, Name, Policy, Problem, Status};

/// Moves that a [`Session`](super::Session) proposes. Nothing changes until they are committed.
///
/// They are in no order. [`Checked::plan`](crate::Checked::plan) finds a safe one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The moves, sorted by object.
    pub moves: Vec<StepMove>,
    /// What the whole fleet is like after them, as for a solution. It is never `optimal`.
    pub status: Status,
    /// The objects that are still unassigned then.
    pub unplaced: Vec<Name>,
    /// The constraints that are still broken then, other than `SOFT` ones.
    pub broken: Vec<Name>,
    /// What a move had to gain.
    pub min_gain: f64,
    /// What the goals cost after it, if it comes of a search of the whole that could move all that it wanted to.
    pub(super) settles_at: Option<f64>,
}

/// A move of a [`Step`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct StepMove {
    /// The object.
    pub object: Name,
    /// The container that it leaves; `None` if it is unassigned.
    pub from: Option<Name>,
    /// The container that it goes to.
    pub to: Name,
}

impl StepMove {
    pub(crate) fn between(problem: &Problem, start: &[ContainerId], end: &[ContainerId]) -> Vec<Self> {
        let (object, name) =
            (|at: usize| problem.objects().name(at as u32).into(), |at| problem.name_of(at).map(Name::from));
        let moved = |at: usize| Some(Self { object: object(at), from: name(start[at]), to: name(end[at])? });
        let mut moves: Vec<_> = (0..end.len()).filter(|&at| end[at] != start[at]).filter_map(moved).collect();
        moves.sort_unstable();
        moves
    }
}

impl Step {
    /// Whether everything is placed after it, and every constraint that is not `SOFT` holds.
    pub fn is_ok(&self) -> bool {
        self.status == Status::Feasible
    }

    /// The step from the start of `problem` to the assignment of `values`.
    pub(super) fn to(problem: &Problem, values: &Values<'_>, min_gain: f64) -> Self {
        let (graph, end) = (values.graph(), values.assignment());
        let moves = StepMove::between(problem, graph.initial(), end);
        let unplaced = problem.unassigned().map(|it| it.index()).filter(|&at| problem.name_of(end[at]).is_none());
        let binding = problem.constraints().iter().enumerate().filter(|(_, it)| it.policy != Policy::Soft);
        let broken: Vec<_> =
            binding.filter(|&(at, _)| values.excess(at) > 0.0).map(|(_, it)| it.name.clone()).collect();
        let unplaced: Vec<_> = unplaced.map(|at| problem.objects().name(at as u32).into()).collect();
        let status = match () {
            _ if !values.assess().feasible => Status::Unknown,
            _ if broken.is_empty() && unplaced.is_empty() => Status::Feasible,
            _ => Status::Violated,
        };
        Self { moves, status, unplaced, broken, min_gain, settles_at: None }
    }
}
