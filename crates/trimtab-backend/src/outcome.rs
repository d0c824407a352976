//! What a backend answers.

use std::fmt;

use trimtab_model::{ContainerId, StopReason};

/// What a backend has proved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// Nothing, beyond any bound.
    #[default]
    None,
    /// The assignment obeys the policies, and none that does is better by more than one part in a million.
    Optimal,
    /// No assignment obeys the policies.
    Infeasible,
}

/// A backend's answer, before it is rescored.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// Each object's container: the best assignment found, or the closest if none obeys the policies.
    pub assignment: Vec<ContainerId>,
    /// Why the search ended.
    pub stop: StopReason,
    /// The candidate moves whose feasibility or cost was worked out.
    pub evaluations: u64,
    /// A proved lower bound on the leading levels of the objective, compared as a tuple. It may be empty.
    pub bound: Vec<f64>,
    /// What is proved.
    pub proof: Proof,
}

impl Outcome {
    /// An answer that claims nothing.
    pub fn new(assignment: Vec<ContainerId>, stop: StopReason) -> Self {
        Self { assignment, stop, evaluations: 0, bound: Vec::new(), proof: Proof::None }
    }
}

/// Why a backend gave no answer. Each case holds a whole message for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BackendError {
    /// The backend cannot express this problem exactly.
    Unsupported(String),
    /// The backend was left out of this build.
    NotBuiltIn(String),
    /// The backend broke down, through no fault of the problem.
    Failed(String),
}

impl fmt::Display for BackendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unsupported(message) | Self::NotBuiltIn(message) | Self::Failed(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for BackendError {}
