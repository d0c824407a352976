//! Assignment problems, specs, scores and solutions as plain data.
//!
//! A [`Problem`] comes from a [`ProblemBuilder`] or from any serde format, and both go through the same checks.

#[macro_use]
mod value;

mod builder;
pub mod catalogue;
mod diagnostic;
mod digest;
pub mod document;
mod draft;
mod entries;
mod growth;
mod ids;
pub mod limits;
#[doc(hidden)]
pub mod live;
mod measure;
mod name;
mod names;
mod placement;
mod plan;
mod plan_limits;
mod previous;
mod problem;
mod provenance;
mod restate;
mod routing;
mod score;
mod selector;
mod shorthands;
mod solution;
pub mod specs;
pub mod suggest;
mod table_files;
mod tables;
mod unit;
mod validate;
pub mod words;

pub use builder::ProblemBuilder;
pub use diagnostic::{Diagnostic, Invalid, pointer, pointer_keys};
pub use draft::{DynamicValues, RoutedValues, Values};
pub use entries::{Constraint, Goal, Policy};
pub use ids::{ContainerId, ObjectId};
pub use measure::{Measure, amount, amounts};
pub use name::{Map, Name};
pub use names::Names;
pub use placement::Placement;
pub use plan::{Blocked, Bottleneck, CutBack, EarlierMove, Ending, MoveState, Plan, PlannedMove, Reason, Timing, Wave};
pub use plan_limits::{AmountLimit, GroupLimits, LimitKind, PlanLimits};
pub use previous::{Kept, Previous};
pub use problem::Problem;
pub use provenance::{Provenance, Sample};
pub use routing::{Ring, Routing, RoutingConfig, RoutingRing};
pub use score::{Score, Violation};
#[doc(hidden)]
pub use selector::Selection;
#[doc(hidden)]
pub use shorthands::Shorthands;
pub use solution::{Move, Solution, Stats, Status, StopReason};
#[doc(no_inline)]
pub use specs::*;
#[doc(hidden)]
pub use table_files::{DimensionColumn, ExtraContainer, GroupingColumns, TableFile, TableFiles};
pub use tables::{Capacities, Dimension, DynamicDimension, Partition, RoutingDimension, Scope};
pub use unit::Unit;
#[doc(hidden)]
pub use unit::without_dust;
