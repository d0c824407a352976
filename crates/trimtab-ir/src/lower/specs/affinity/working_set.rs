//! `workingSetSpec`: an item's working set is the weight of the units that have an endpoint on it.

use trimtab_model::{WorkingSetMetric, WorkingSetSpec};

use crate::lower::{Context, Lower};
use crate::{Expr, Sizes};

impl Lower for WorkingSetSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let (scope, dimension) =
            (cx.named_scope("scope", &self.scope), cx.named_dimension("dimension", &self.dimension));
        let (units, axis) = (self.working_units.iter(), cx.list_axis("workingUnits", self.working_units.len()));
        let endpoints = units
            .clone()
            .enumerate()
            .map(|(at, unit)| cx.objects(format_args!("workingUnits/{at}/endpoints"), &unit.endpoints));
        let is_needed = scope.tally(Sizes::Unit, cx.grouping_each(axis, endpoints)).step();
        let working_set = (is_needed * cx.builder().line(axis, units.map(|unit| unit.weight))).sum_over(axis);
        vec![match self.metric {
            WorkingSetMetric::Max => working_set.largest().positive(),
            _ => working_set * dimension.load_on(&scope).expr(),
        }]
    }
}
