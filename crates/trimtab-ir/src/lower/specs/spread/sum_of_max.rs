//! `sumOfMaxSpec`: keeps the largest group on each item small.

use trimtab_model::SumOfMaxSpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for SumOfMaxSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope).filter("filter", &self.filter);
        let partition = cx.partition("partitionName", &self.partition_name).with_groups("partitionName");
        let dimension = cx.dimension("dimension", &self.dimension);
        vec![dimension.load_on(&scope).by(&partition).expr().max_over(partition.axis())]
    }
}
