//! Solves assignment problems: shards onto servers, tasks onto hosts.
//!
//! State a [`Problem`] with [`Problem::builder`] or read one with [`io::read_problem`], pick constraints and goals from
//! [`specs`], and [`solve`] it.
//!
//! ```
//! use trimtab::specs::{BalanceSpec, CapacitySpec};
//! use trimtab::{Options, Problem, Status, Values};
//!
//! let problem = Problem::builder("shard", "host")
//!     .container("old", ["a", "b", "c"])
//!     .empty_containers(["new"])
//!     .object_dimension("disk", [("a", 6), ("b", 4), ("c", 2)])
//!     .container_dimension("disk", Values::all(10))
//!     .constraint(CapacitySpec::new("host", "disk"))
//!     .goal(BalanceSpec::new("host", "disk"))
//!     .build()?;
//! let solution = trimtab::solve(&problem, &Options::default())?;
//! assert_eq!(solution.status, Status::Optimal);
//! assert_eq!(solution.container_of("b"), solution.container_of("c"));
//! # Ok::<(), trimtab::Error>(())
//! ```

// The command names the library as its users do.
#[cfg(feature = "cli")]
extern crate self as trimtab;

#[cfg(feature = "local")]
mod auto;
pub mod backend;
mod checked;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod command;
mod compare;
mod error;
pub mod explain;
mod export;
pub mod expr;
mod history;
#[cfg(feature = "kafka")]
pub mod kafka;
#[cfg(feature = "kubernetes")]
pub mod kubernetes;
pub mod locality;
#[cfg(feature = "opensearch")]
pub mod opensearch;
mod options;
mod plan;
mod report;
mod resume;
pub mod session;
mod steer;
mod summary;
pub mod what_if;

pub use checked::{Checked, check, score, solve, solve_with};
pub use compare::{Comparison, Trial, compare};
pub use error::Error;
pub use options::Options;
pub use session::Session;
pub use summary::{PlanSummary, Summary};
pub use trimtab_backend::{Cancel, Progress};
pub use trimtab_mip::Format as ModelFormat;
pub use trimtab_model::{
    Blocked, Bottleneck, CutBack, EarlierMove, Ending, Measure, MoveState, Plan, PlanLimits, PlannedMove, Reason,
    Timing, Unit, Wave,
};
pub use trimtab_model::{
    Constraint, ContainerId, Diagnostic, DynamicValues, Goal, Invalid, Kept, Map, Move, Name, Names, ObjectId,
    Placement, Policy, Previous, Problem, ProblemBuilder, RoutedValues, RoutingConfig, RoutingRing, Score, Solution,
    Stats, Status, StopReason, Values, Violation, catalogue, specs,
};
pub use trimtab_model::{Provenance, Sample};
pub use trimtab_plan::PlanOptions;
pub use trimtab_report::{Finding, Report, ReportOptions};

/// Reading and writing problems and solutions.
pub mod io {
    pub use trimtab_io::read_previous;
    pub use trimtab_io::read_provenance;
    pub use trimtab_io::{
        PartialAssignment, parse_assignment, parse_problem, read_assignment, read_problem, read_roadef,
        write_atomically, write_problem, write_score, write_solution,
    };
    pub use trimtab_io::{parse_plan, read_plan, write_plan};
    pub use trimtab_io::{write_moves_csv, write_plan_csv};
}

/// A problem as a [`Backend`](crate::backend::Backend) sees it: expressions to minimize, and others that must hold.
pub mod graph {
    pub use trimtab_ir::{
        Assessment, Axis, AxisId, Counting, Family, Fold, Graph, Groups, Interval, Key, Load, MapOp, NOWHERE, Node,
        NodeId, Origin, PlaceSizes, Requirement, Route, Shape, Sizes, SparseRows, TOLERANCE, Term, Values, ZipOp,
    };
}
