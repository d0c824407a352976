//! Formulas and specs of a user's own, on the fleet of docs/expressions.md.
//!
//! | host | rack | capacity | tasks, with their cpu | load |
//! |---|---|---|---|---|
//! | h0 | r0 | 10 | web0 2, db0 6 | 8 |
//! | h1 | r0 | 10 | web1 2 | 2 |
//! | h2 | r1 | 20 | db1 4 | 4 |

#[cfg(any(feature = "local", feature = "microlp"))]
mod backends;
mod built_ins;
mod custom;
mod formulas;
mod fuzz;
mod mistakes;

use trimtab::specs::{ExpressionSpec, Spec};
use trimtab::{Checked, ContainerId, Invalid, Problem, ProblemBuilder, Values};

fn fleet() -> ProblemBuilder {
    Problem::builder("task", "host")
        .assignment([("h0", vec!["web0", "db0"]), ("h1", vec!["web1"]), ("h2", vec!["db1"])])
        .scope("rack", [("r0", vec!["h0", "h1"]), ("r1", vec!["h2"])])
        .scope("power", [("p0", vec!["h0"]), ("p1", vec!["h1", "h2"])])
        .partition("job", [("web", ["web0", "web1"]), ("db", ["db0", "db1"])])
        .partition("it's odd", [("7", ["web0"]), ("a-b", ["db0"])])
        .object_dimension("cpu", [("web0", 2), ("web1", 2), ("db0", 6), ("db1", 4)])
        .container_dimension("cpu", Values::all(10).with([("h2", 20)]))
        .scope_dimension("rack", "cpu", Values::all(12))
        .container_dimension("gpu", Values::all(1).with([("h1", 0)]))
}

fn formula(text: &str) -> Spec {
    ExpressionSpec::new(text).into()
}

fn as_goal(spec: impl Into<Spec>) -> Result<Checked, Invalid> {
    trimtab::check(&fleet().goal(spec.into()).build()?)
}

/// The goal's value with web0, db0, web1 and db1 on these hosts.
fn value_at(spec: impl Into<Spec>, hosts: [u32; 4]) -> f64 {
    as_goal(spec).unwrap().score(&hosts.map(ContainerId)).unwrap().objective[0]
}

const START: [u32; 4] = [0, 0, 1, 2];

fn every_assignment() -> impl Iterator<Item = [ContainerId; 4]> {
    (0..81).map(|n| [1, 3, 9, 27].map(|digit| ContainerId(n / digit % 3)))
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-12 * a.abs().max(1.0)
}
