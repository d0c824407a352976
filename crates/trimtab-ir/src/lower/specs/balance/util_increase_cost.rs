//! `utilIncreaseCostSpec`: the mean fullness above what each item starts with, or above `lowerBound` if that is more.

use trimtab_model::UtilIncreaseCostSpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for UtilIncreaseCostSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope).filter("filter", &self.filter);
        let fullness = scope.fullness(&cx.dimension("dimension", &self.dimension));
        let allowance = fullness.initial().max(self.lower_bound);
        let curve = |level: Expr<'c>| if self.squares { level.power(1.1) } else { level };
        vec![(curve(fullness) - curve(allowance)).positive() / scope.len() as f64]
    }
}
