//! From a problem's specs to its graph.
//!
//! A spec states its meaning by implementing [`Lower`]. Through a [`Context`] it looks up the [`Scope`]s,
//! [`Partition`]s and [`Dimension`]s that it names, asks for their [`Utilization`], and writes expressions over it.
//!
//! ```
//! use trimtab_ir::{lower, score};
//! use trimtab_model::{CapacitySpec, Problem, Values};
//!
//! let problem = Problem::builder("task", "host")
//!     .container("host0", ["web", "db"])
//!     .object_dimension("cpu", [("web", 4), ("db", 6)])
//!     .container_dimension("cpu", Values::all(8))
//!     .constraint(CapacitySpec::new("host", "cpu"))
//!     .build()?;
//! let graph = lower(&problem)?.graph;
//! let worst = &score(&graph, graph.initial()).violations[0];
//! assert_eq!((worst.item.as_deref(), worst.load, worst.limit), (Some("host0"), 10.0, 8.0));
//! # Ok::<(), trimtab_model::Invalid>(())
//! ```

mod capacities;
mod context;
mod copies;
mod custom;
mod dimension;
mod flight;
mod formula;
mod limits;
mod lists;
mod nesting;
mod offenders;
mod omitted;
mod overflow;
mod partition;
mod routing;
mod scope;
mod shorthand;
mod specs;
mod subset;
mod utilization;

pub use context::Context;
pub use copies::Copies;
pub use custom::{constraint, goal, spec};
pub use dimension::Dimension;
pub use flight::{Cargo, Ceiling, Safety, Traffic, safety};
pub(crate) use limits::Limits;
pub use partition::Partition;
pub use scope::Scope;
pub use subset::Subset;
use trimtab_model::{Diagnostic, Invalid, Problem};
pub use utilization::Utilization;

use crate::{Charge, Expr, Graph, Rows};

/// A problem as a graph.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lowered {
    /// The problem's goals and constraints, in their order.
    pub graph: Graph,
    /// What looks like a mistake in the specs. Those in the tables are in [`Problem::warnings`].
    pub warnings: Vec<Diagnostic>,
}

/// The meaning of a spec. Implement [`Self::rows`], [`Self::goal`] or both.
pub trait Lower {
    /// What must hold when the spec is a constraint.
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        cx.error("", "this spec has no rows, so it cannot be a constraint");
        Vec::new()
    }

    /// What the spec costs as a goal: the sum of these over all their keys. By default, the excess of its rows.
    // Built-in specs leave their parts unsummed, so that search sees which keys cost.
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        self.rows(cx).into_iter().map(Rows::amount).collect()
    }
}

/// Turns a problem's specs into a graph, or lists all that is wrong with them.
pub fn lower(problem: &Problem) -> Result<Lowered, Invalid> {
    lowered(problem).finish()
}

fn lowered(problem: &Problem) -> Context {
    let cx = Context::new(problem.clone());
    let first_level = cx.builder().inspect(Graph::placing_levels);
    let (terms, mut first) = (|| cx.builder().inspect(|graph| graph.terms().len()), Vec::new());
    for (index, constraint) in problem.constraints().iter().enumerate() {
        let terms_before = terms();
        cx.bars_offenders.set(constraint.comes_first());
        let charge = Charge {
            per_unit: constraint.invalid_cost,
            per_row: constraint.invalid_state,
            level: first_level + constraint.tuple_pos_if_broken,
        };
        cx.inside(format_args!("constraints/{index}/{}", constraint.spec.kind().name), || {
            overflow::guarded(&cx, || {
                let rows = specs::meaning(&constraint.spec).rows(&cx);
                cx.builder().constraint(constraint.name.as_str(), &rows, constraint.policy, charge);
            });
        });
        first.extend(constraint.comes_first().then(|| (index, terms_before..terms())));
    }
    cx.bars_offenders.set(false);
    for (index, goal) in problem.goals().iter().enumerate() {
        cx.inside(format_args!("goals/{index}/{}", goal.spec.kind().name), || {
            overflow::guarded(&cx, || {
                let parts = specs::meaning(&goal.spec).goal(&cx);
                cx.builder().goal(goal.name.as_str(), &parts, goal.weight, first_level + goal.tuple_pos);
            });
        });
    }
    cx.builder().put_first(&first);
    cx.builder().note_units(problem);
    if let Some(nowhere) = problem.nowhere() {
        let together = problem.placement().together.as_ref().map(|name| cx.partition("placement/together", name));
        let waits = |object: trimtab_model::ObjectId| cx.initial()[object.index()] == nowhere;
        cx.builder().require_placing_rules(together.map(|partition| partition.groups_among(waits)));
    }
    cx
}
