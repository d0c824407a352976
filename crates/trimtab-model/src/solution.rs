//! What a solver returns.

use std::{fmt, sync::Arc};

use serde::Serialize;

use crate::{ContainerId, Kept, Names, ObjectId, Problem, Sample, Score};

/// What is known of a solution's assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// Every `HARD` and `DEFAULT` row holds, everything is placed, and nothing is better by more than one part in a million.
    Optimal,
    /// Every `HARD` and `DEFAULT` row holds, and everything is placed.
    Feasible,
    /// Every policy is obeyed, but a `DEFAULT` row is still broken or an object is still unplaced.
    Violated,
    /// It is proved that no assignment obeys the policies.
    Infeasible,
    /// No assignment that obeys the policies was found; this is the closest.
    Unknown,
}

impl Status {
    /// How a file writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Feasible => "feasible",
            Self::Violated => "violated",
            Self::Infeasible => "infeasible",
            Self::Unknown => "unknown",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Why a solver stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// It proved its answer.
    Proved,
    /// It had stopped improving.
    Converged,
    /// Time ran out.
    TimeLimit,
    /// It had made the evaluations that it was allowed.
    Iterations,
    /// It was cancelled.
    Interrupted,
}

impl StopReason {
    /// How a file writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Converged => "converged",
            Self::TimeLimit => "timeLimit",
            Self::Iterations => "iterations",
            Self::Interrupted => "interrupted",
        }
    }
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// What a run cost. Start from `Stats::default()` to make one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Stats {
    /// The length of the whole run.
    pub seconds: f64,
    /// The part of it spent searching.
    pub search_seconds: f64,
    /// The candidate moves whose feasibility or cost was worked out.
    pub evaluations: u64,
    /// The random seed.
    pub seed: u64,
    /// The number of threads.
    pub threads: usize,
    /// At most 100 moments: the start, some at which the best so far changed, and the end. Only the first and the last
    /// have been scored from scratch.
    pub history: Vec<Sample>,
}

/// An object that ends somewhere other than where it was given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move<'a> {
    /// The object.
    pub object: &'a str,
    /// The container that it leaves; `None` if it was unassigned.
    pub from: Option<&'a str>,
    /// The container that it ends in.
    pub to: &'a str,
}

/// An assignment, with its scores and how it was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// What is known of the assignment.
    pub status: Status,
    /// Why the solver stopped.
    pub stop_reason: StopReason,
    /// The backend that found it.
    pub backend: String,
    /// The [`Problem::digest`] of the problem that it solves.
    pub problem_digest: String,
    /// The container of each object, or [`Problem::nowhere`].
    pub assignment: Vec<ContainerId>,
    /// The score at the start.
    pub initial_score: Score,
    /// The score of `assignment`.
    pub final_score: Score,
    /// A proved lower bound on the leading positions of the objective, for assignments that leave out no more than
    /// this one; empty if none is known.
    pub bound: Vec<f64>,
    /// The limit on moves that the run had. The status and the bound speak only of assignments within it.
    pub max_moves: Option<usize>,
    /// What a move had to gain, if the run asked for any gain.
    pub min_gain: Option<f64>,
    /// If the run kept to an earlier answer, how well.
    pub previous: Option<Kept>,
    /// What the run cost.
    pub stats: Stats,
    objects: Arc<Names>,
    containers: Arc<Names>,
    given: Arc<[ContainerId]>,
}

impl Solution {
    /// A solution whose other fields are empty, for the caller to set.
    ///
    /// # Panics
    /// Unless `assignment` has one container for each object of `problem`.
    pub fn new(problem: &Problem, assignment: Vec<ContainerId>, status: Status, stop_reason: StopReason) -> Self {
        assert_eq!(assignment.len(), problem.objects().len(), "an assignment has one container for each object");
        Self {
            status,
            stop_reason,
            backend: String::new(),
            problem_digest: problem.digest(),
            assignment,
            initial_score: Score::default(),
            final_score: Score::default(),
            bound: Vec::new(),
            max_moves: None,
            min_gain: None,
            previous: None,
            stats: Stats::default(),
            objects: problem.objects().clone(),
            containers: problem.containers().clone(),
            given: problem.given().clone(),
        }
    }

    /// The objects' names.
    pub fn objects(&self) -> &Arc<Names> {
        &self.objects
    }

    /// The containers' names.
    pub fn containers(&self) -> &Arc<Names> {
        &self.containers
    }

    /// The container that `object` ends in; `None` if it is unplaced or unknown.
    pub fn container_of(&self, object: &str) -> Option<&str> {
        self.containers.get(self.assignment[self.objects.find(object)? as usize].0)
    }

    /// Each object with the container that it ends in, if any, in the problem's order.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = (&str, Option<&str>)> + Clone {
        self.objects.iter().zip(self.assignment.iter().map(|container| self.containers.get(container.0)))
    }

    /// The objects that are left without a container, in the problem's order.
    pub fn unplaced(&self) -> impl Iterator<Item = &str> + Clone {
        self.placements().filter(|(_, container)| container.is_none()).map(|(object, _)| object)
    }

    /// The objects that end in `container`.
    pub fn objects_in(&self, container: &str) -> impl Iterator<Item = &str> {
        let wanted = self.containers.find(container);
        self.objects.iter().zip(&self.assignment).filter(move |(_, at)| Some(at.0) == wanted).map(|(name, _)| name)
    }

    /// The objects that end somewhere other than where they were given, in the problem's order.
    pub fn moved(&self) -> impl Iterator<Item = ObjectId> {
        (0..self.assignment.len()).filter(|&at| self.assignment[at] != self.given[at]).map(|at| ObjectId(at as u32))
    }

    /// The moves from the given assignment, sorted by object name. That is not a safe order to run them in.
    pub fn moves(&self) -> Vec<Move<'_>> {
        // Most comparisons are settled by the leading bytes, without a visit to the names.
        let leading = |name: &str| {
            let (mut bytes, len) = ([0; 16], name.len().min(16));
            bytes[..len].copy_from_slice(&name.as_bytes()[..len]);
            u128::from_be_bytes(bytes)
        };
        let name = |object: ObjectId| self.objects.name(object.0);
        let mut moved: Vec<_> = self.moved().map(|object| (leading(name(object)), object)).collect();
        moved.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));
        let describe = |(_, object): (u128, ObjectId)| Move {
            object: name(object),
            from: self.containers.get(self.given[object.index()].0),
            to: self.containers.get(self.assignment[object.index()].0).unwrap_or_default(),
        };
        moved.into_iter().map(describe).collect()
    }
}
