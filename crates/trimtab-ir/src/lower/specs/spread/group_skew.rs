//! `groupSkewSpec`: no item has many more of a group than the item that has the fewest.

use trimtab_model::GroupSkewSpec;

use crate::lower::{Context, Lower};
use crate::{Rows, Sizes};

impl Lower for GroupSkewSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let (scope, groups) = (cx.scope("scope", &self.scope), cx.partition("partitionName", &self.partition_name));
        let is_negative = self.max_skew < 0.0 || self.group_max_skews.values().any(|&skew| skew < 0.0);
        cx.error_if(is_negative, "maxSkew", "a skew cannot be negative");
        let (counts, most) = (
            scope.tally(Sizes::Unit, groups.groups()),
            groups.table("groupMaxSkews", &self.group_max_skews, self.max_skew),
        );
        // A group with fewer members than there are items is absent from one, which spares looking for the least.
        let is_sparse = groups.keys().all(|group| groups.members(group).len() < scope.len());
        let allowed = if is_sparse { most } else { most + (-(-counts).max_over(scope.axis())).positive() };
        let excess = (counts - allowed).positive();
        let arriving = self
            .arriving_partition_name
            .as_ref()
            .map(|name| groups.namesakes(&cx.partition("arrivingPartitionName", name)));
        let excess = arriving.map_or(excess, |it| excess * scope.arrivals(cx.grouping_each(groups.axis(), it)).step());
        vec![Rows::new(excess).showing(counts, allowed)]
    }
}
