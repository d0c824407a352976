//! How good an assignment is.

use serde::Serialize;

use crate::suggest::quoted;
use crate::{Map, Measure, Name, amounts};

/// An assignment's worth. Start from `Score::default()` to make one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// Whether every constraint's policy is obeyed.
    pub feasible: bool,
    /// The summed priority of the objects that are left unplaced. It is compared before the objective.
    pub unplaced: f64,
    /// The part of the objective's position 0 that is charges for constraints that [come first](crate::Constraint::comes_first).
    /// It is compared next. Where nothing else adds to that position, it is not kept apart, and is 0.
    #[serde(skip_serializing_if = "is_zero")]
    pub unmended: f64,
    /// The weighted sums, compared left to right; lower is better.
    pub objective: Vec<f64>,
    /// Each goal's value, before its weight.
    pub goals: Map<f64>,
    /// Each constraint's summed excess.
    pub constraints: Map<f64>,
    /// The worst broken rows.
    pub violations: Vec<Violation>,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

/// A broken row of a constraint, in the user's own units.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Violation {
    /// The constraint's name.
    pub constraint: Name,
    /// The container or scope item that the row is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<Name>,
    /// The group that the row is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<Name>,
    /// The object that the row is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<Name>,
    /// What was measured.
    pub load: f64,
    /// What it may not pass.
    pub limit: f64,
    /// What those two count, if the problem says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Measure>,
}

impl Violation {
    /// A violation that names no item, group or object.
    pub fn new(constraint: impl Into<Name>, load: f64, limit: f64) -> Self {
        Self { constraint: constraint.into(), load, limit, ..Self::default() }
    }

    /// Such as `"spread" is broken for "web" on "rack0": 2 against a limit of 1`.
    pub fn sentence(&self) -> String {
        let names: Vec<_> =
            [&self.object, &self.group, &self.item].into_iter().flatten().map(|it| quoted(it)).collect();
        let place = if names.is_empty() { String::new() } else { format!(" for {}", names.join(" on ")) };
        let (load, limit) = amounts(self.load, self.limit, self.unit);
        format!("{} is broken{place}: {load} against a limit of {limit}", quoted(&self.constraint))
    }
}
