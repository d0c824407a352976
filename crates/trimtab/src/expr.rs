//! Goals and constraints of your own, in the language that the built-in specs are written in.
//!
//! An [`Expr`] is a family of numbers that depend on the assignment: one in all, one for each item of a [`Scope`] or
//! group of a [`Partition`], or one for each pair. A [`Context`] gives the loads and capacities to start from, operators
//! work key by key, and a comparison gives the [`Rows`] of a constraint. Every backend takes the result as it takes a
//! built-in spec.
//!
//! [`goal`] and [`constraint`] make a spec of a closure. For one with options, implement [`Lower`] and call [`spec`].
//!
//! ```
//! use trimtab::{Constraint, Problem, Values, expr};
//!
//! let fits = expr::constraint("fits", |cx| cx.load("cpu", "host").at_most(0.8 * cx.capacity("cpu", "host")));
//! let peak = expr::goal("peak", |cx| (cx.load("cpu", "host") / cx.capacity("cpu", "host")).largest());
//! let problem = Problem::builder("task", "host")
//!     .container("h0", ["web", "db"])
//!     .empty_containers(["h1"])
//!     .object_dimension("cpu", [("web", 3), ("db", 6)])
//!     .container_dimension("cpu", Values::all(10))
//!     .constraint(Constraint::hard(fits))
//!     .goal(peak)
//!     .build()?;
//! let score = trimtab::score(&problem, problem.given())?;
//! assert_eq!(score.goals["peak"], 0.9);
//! let broken = &score.violations[0];
//! assert_eq!((broken.item.as_deref(), broken.load, broken.limit), (Some("h0"), 9.0, 8.0));
//! # Ok::<(), trimtab::Invalid>(())
//! ```

pub use trimtab_ir::lower::{Context, Dimension, Lower, Partition, Scope, Subset, Utilization, constraint, goal, spec};
pub use trimtab_ir::{Counting, Expr, Operand, Origin, Rows};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/expressions.md")]
struct ExamplesInTheManual;
