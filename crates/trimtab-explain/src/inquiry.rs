//! Putting questions to a backend, within one time limit.

use std::time::{Duration, Instant};

use trimtab_backend::{Backend, Proof, Run, Verified, run_backend};
use trimtab_ir::{Graph, NodeId};
use trimtab_model::{ContainerId, Policy, StopReason};

use crate::deadline::Deadline;

/// A backend, and the terms that all searches share.
#[derive(Clone, Copy)]
pub(crate) struct Inquiry<'a> {
    backend: &'a dyn Backend,
    run: &'a Run,
    pub deadline: Deadline<'a>,
}

/// What a search for an assignment came to.
pub(crate) enum Answer {
    Found(Vec<ContainerId>),
    Disproved,
    /// The search had no more ideas.
    Unknown,
    /// The search had no more time.
    CutShort,
}

impl Answer {
    /// What a search for any feasible assignment has shown.
    pub fn of(found: Option<Verified>) -> Self {
        match found {
            Some(found) if found.final_score.feasible => Self::Found(found.assignment),
            Some(found) if found.proof == Proof::Infeasible => Self::Disproved,
            _ => Self::Unknown,
        }
    }
}

/// The constraints of the user that must hold for a solution to be whole.
pub(crate) fn firm(graph: &Graph) -> Vec<usize> {
    let is_firm = |&at: &usize| graph.constraints()[at].policy != Policy::Soft && !graph.constraints()[at].is_built_in;
    (0..graph.constraints().len()).filter(is_firm).collect()
}

impl<'a> Inquiry<'a> {
    pub fn new(backend: &'a dyn Backend, run: &'a Run) -> Self {
        Self { backend, run, deadline: Deadline::of(run) }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.time.map(|end| end.saturating_duration_since(Instant::now()))
    }

    pub fn is_over(&self) -> bool {
        self.deadline.has_passed()
    }

    /// The same, with one of so many parts of the time that is left.
    pub fn share(self, parts: u32) -> Self {
        self.with_time(|left| left / parts)
    }

    /// The same, with `time` kept back, or half of what is left if that is less.
    pub fn keeping_back(self, time: Duration) -> Self {
        self.with_time(|left| left - time.min(left / 2))
    }

    /// The same, with no more than `time`. An inquiry that has no deadline keeps the clock out of its decisions.
    pub fn at_most(self, time: Duration) -> Self {
        self.with_time(|left| left.min(time))
    }

    fn with_time(self, of_left: impl FnOnce(Duration) -> Duration) -> Self {
        Self { deadline: self.deadline.with_time(self.time_left().map(|left| Instant::now() + of_left(left))), ..self }
    }

    /// Searches until it has converged. A backend that refuses or fails has found nothing.
    pub fn search(&self, graph: &Graph, start: &[ContainerId]) -> Option<Verified> {
        let mut run = self.run.clone().with_start(start).with_until_converged(true);
        (run.deadline, run.progress) = (self.deadline.time, None);
        (!self.is_over()).then(|| run_backend(self.backend, graph, &run).ok())?
    }

    /// Looks for an assignment that places everything, in which the constraints `held` hold in full, and in which the
    /// excess of `eased` is low.
    pub fn hold(&self, graph: &Graph, held: &[usize], eased: Option<usize>, start: &[ContainerId]) -> Answer {
        if self.is_over() {
            return Answer::CutShort;
        }
        let (rows, placing) = (|at: usize| graph.constraints()[at].rows.iter(), graph.placing_levels());
        let required: Vec<_> = held.iter().flat_map(|&at| rows(at).map(move |rows| (at, rows.judged))).collect();
        let left_out = graph.terms().iter().filter(|term| term.level < placing).map(|term| (term.level, term.node));
        let excess = eased.into_iter().flat_map(rows).map(|rows| (placing, rows.amount));
        let minimized: Vec<(usize, NodeId)> = left_out.chain(excess).collect();
        let Some(found) = self.search(&graph.asking(&required, &minimized), start) else {
            return if self.is_over() { Answer::CutShort } else { Answer::Unknown };
        };
        let must_leave_out = found.bound.iter().take(placing).any(|&least| least > 0.0);
        if found.final_score.feasible && graph.nowhere().is_none_or(|nowhere| !found.assignment.contains(&nowhere)) {
            Answer::Found(found.assignment)
        } else if found.proof == Proof::Infeasible || must_leave_out {
            Answer::Disproved
        } else if found.stop == StopReason::Converged {
            Answer::Unknown
        } else {
            Answer::CutShort
        }
    }
}
