//! The expression graph that trimtab's specs lower to.
//!
//! A node is a *family*: one formula over a space of keys, such as hosts, or racks × jobs. The number of nodes
//! follows the number of specs, not the size of the fleet. Lowerings write [`Expr`]s through a [`Builder`]; backends
//! read the finished [`Graph`], in which the policies have already become [`Term`]s and [`Requirement`]s.

pub mod bound;
mod build;
#[doc(hidden)]
pub mod curve;
mod emptying;
mod graph;
pub mod lower;
mod score;
mod scratch;

pub use build::{Builder, Charge, Expr, Limits, LoadOf, Merged, Operand, RowOf, Rows, Subproblem, Whole};
pub use emptying::{plain_load, unwanted_load};
pub use graph::{
    Axis, AxisId, AxisKind, Constraint, Counting, Family, Fold, Formula, Goal, Graph, Groups, Interval, Key, Load,
    MapOp, Memberships, NOWHERE, Node, NodeId, Origin, PlaceSizes, Requirement, Route, RowNodes, Shape, Sizes,
    SparseRows, Step, TOLERANCE, Term, ZipOp,
};
pub use lower::{Lowered, lower};
pub use score::{score, score_of};
pub use scratch::{Assessment, BrokenPart, OPTIMALITY_GAP, Values};
pub use trimtab_model::Policy;
