//! A spec that is defined outside the library: software that is licensed by the core, for each host that runs it.

use trimtab::expr::{self, Context, Expr, Lower, Rows};
use trimtab::specs::{CapacitySpec, MinimizeMovementSpec};
use trimtab::{Constraint, Goal, Invalid, Problem, Values};

/// A host that runs any task of a product needs a licence for all its cores.
///
/// As a constraint, each product stays within the licences that are owned. As a goal, it counts the licences in use.
#[derive(Clone, Debug)]
pub struct Licences {
    /// The partition of tasks by product.
    pub products: String,
    /// How many cores of each product are paid for.
    pub owned: f64,
}

impl Licences {
    /// The cores that each product needs licences for.
    fn needed<'c>(&self, cx: &'c Context) -> Expr<'c> {
        let (hosts, products) = (cx.containers(), cx.partition("products", &self.products));
        let runs_there = cx.count().load_on(&hosts).by(&products).expr().step();
        hosts.sum(runs_there * cx.dimension("", "cores").capacity_of(&hosts))
    }
}

impl Lower for Licences {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        cx.error_if(self.owned < 0.0, "owned", "cannot be negative");
        vec![self.needed(cx).at_most(self.owned)]
    }

    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        vec![self.needed(cx)]
    }
}

/// The database runs on all three hosts, which have 56 cores, and only 24 are licensed.
pub fn problem() -> Result<Problem, Invalid> {
    let licences = Licences { products: "product".into(), owned: 24.0 };
    Problem::builder("task", "host")
        .assignment([("small", vec!["db0"]), ("medium", vec!["db1", "web0"]), ("large", vec!["db2"])])
        .partition("product", [("database", ["db0", "db1", "db2"])])
        .object_dimension("cores", [("db0", 4), ("db1", 4), ("db2", 6), ("web0", 10)])
        .container_dimension("cores", Values::all(8).with([("medium", 16), ("large", 32)]))
        .constraint(CapacitySpec::new("host", "cores"))
        .constraint(Constraint::hard(expr::spec("licensed", licences.clone())))
        .goal(expr::spec("licences in use", licences))
        .goal(Goal::new(MinimizeMovementSpec::default()).tuple_pos(1))
        .build()
}
