//! `minimizeContainersSpec`: the total cost of the items that are in use.

use trimtab_model::MinimizeContainersSpec;

use crate::Expr;
use crate::lower::context::Child;
use crate::lower::{Context, Lower};

impl Lower for MinimizeContainersSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope).filter("filter", &self.filter);
        let in_use = cx.dimension("dimension", &self.dimension).no_negative_sizes().load_on(&scope).expr().step();
        let cost = scope.table("containerCosts", &self.container_costs, 1.0);
        for (name, &cost) in &self.container_costs {
            cx.error_if(cost <= 0.0, Child("containerCosts", name), "a cost must be above 0");
        }
        cx.error_if(self.max_free_limit.is_some_and(|most| most < 1), "maxFreeLimit", "must be at least 1");
        let may_stay = self.max_free_limit.map_or(0, |most| scope.len().saturating_sub(most.max(0) as usize));
        if may_stay == 0 {
            return vec![in_use * cost];
        }
        if let Some(cost) = cost.range().single() {
            return vec![(in_use.total() - may_stay as f64).positive() * cost];
        }
        let mut costs = cost.initial_values().to_vec();
        costs.sort_unstable_by(f64::total_cmp);
        let cheapest: f64 = costs[..may_stay].iter().sum();
        // Once enough items are free nothing is charged, however dear the others are.
        vec![((in_use * cost).total() - cheapest).positive() * (in_use.total() - may_stay as f64).step()]
    }
}
