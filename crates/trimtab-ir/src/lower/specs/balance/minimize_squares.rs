//! `minimizeSquaresSpec`: each item pays its squared fullness, divided by the size of the whole scope.

use trimtab_model::MinimizeSquaresSpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for MinimizeSquaresSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let fullness = scope.filter("filter", &self.filter).fullness(&cx.dimension("dimension", &self.dimension));
        vec![fullness.positive().square() / scope.len() as f64]
    }
}
