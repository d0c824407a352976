//! Specs made of other specs or of a formula.

use super::Spec;
use crate::Name;

records! {
    /// Requires at least one of several specs to hold in full.
    LogicalOrSpec(generic_specs: [Spec]) {
        /// What scores and messages call it.
        name: Name,
        /// The members: capacity, group count, group capacity or further logical specs.
        generic_specs: [Spec],
    }

    /// Joins several specs into one alternative of a `logicalOrSpec`.
    LogicalAndSpec(generic_specs: [Spec]) {
        /// What scores and messages call it.
        name: Name,
        /// The members: capacity, group count, group capacity or further logical specs.
        generic_specs: [Spec],
    }

    /// A goal or constraint of your own, written as a formula.
    ExpressionSpec(formula: Name) {
        /// What scores and messages call it.
        name: Name,
        /// A comparison or, for a goal, any expression that gives one number.
        formula: Name,
    }
}
