//! Explanations for trimtab: why an object is where it is, and why a problem's constraints cannot all hold.
//!
//! All of it is read from the graph, so a user's own expression is explained like a built-in spec.

mod answers;
mod binding;
mod conflict;
mod counting;
mod deadline;
mod explainer;
mod findings;
mod inquiry;
mod object;
mod remedy;
mod rows;
mod text;
mod unplaced;
mod whole;

pub use answers::{
    Blocker, Change, ContainerExplanation, ObjectExplanation, Obstacle, ProvedBy, Row, RowState, Standing, Tally,
    Verdict, Way,
};
pub use counting::{cannot_all_be_placed, is_infeasible};
pub use explainer::Explainer;
pub use findings::{Binding, Cause, Explanation, Operation, Remedy, Shortage};
