//! `multipleOrCapacitySpec`: one row, whose excess is the least total excess among the alternatives.

use trimtab_model::{CapacitySpec, MultipleOrCapacitySpec};

use crate::lower::{Context, Lower};
use crate::{Expr, Rows, ZipOp};

impl Lower for MultipleOrCapacitySpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        cx.error_if(self.capacity_specs.is_empty(), "capacitySpecs", "there must be at least one alternative");
        let total = |(at, spec): (usize, &CapacitySpec)| {
            let rows = cx.inside(format_args!("capacitySpecs/{at}"), || spec.rows(cx));
            rows.into_iter().fold(cx.builder().scalar(0.0), |sum, rows| sum + rows.total())
        };
        let totals: Vec<_> = self.capacity_specs.iter().enumerate().map(total).collect();
        Expr::combine(ZipOp::Min, &totals).map(Rows::new).into_iter().collect()
    }
}
