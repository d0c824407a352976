//! `maximizeAllocationSpec`: each item earns its fullness, divided by the number of objects.

use trimtab_model::MaximizeAllocationSpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for MaximizeAllocationSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope).filter("filter", &self.filter);
        let fullness = scope.fullness(&cx.dimension("dimension", &self.dimension));
        vec![-fullness / cx.problem().objects().len() as f64]
    }
}
