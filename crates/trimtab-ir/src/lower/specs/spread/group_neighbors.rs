//! `groupNeighborsSpec`: the members of a group are kept away from, or beside, those of its namesake in another partition.

use std::collections::BTreeSet;

use trimtab_model::GroupNeighborsSpec;

use crate::lower::{Context, Lower};
use crate::{Rows, Sizes};

impl Lower for GroupNeighborsSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let (scope, groups) = (cx.scope("scope", &self.scope), cx.partition("partitionName", &self.partition_name));
        let others = groups.namesakes(&cx.partition("otherPartitionName", &self.other_partition_name));
        let both = groups.keys().zip(&others).map(|(group, others)| {
            [groups.members(group), others].map(|members| BTreeSet::from_iter(members.iter().copied()))
        });
        let (either, shared): (Vec<_>, Vec<_>) = both.map(|[own, others]| (&own | &others, &own & &others)).unzip();
        let count = |members| scope.tally(Sizes::Unit, members);
        let (own, others) = (groups.groups(), count(cx.grouping_each(groups.axis(), others)));
        let [either, shared] = [either, shared].map(|members| cx.grouping_each(groups.axis(), members));
        let excess = match (self.together, self.arrivals_only) {
            // An object is no neighbour of itself, so it takes two different ones.
            (false, false) => count(own).min(others).min(count(either) - 1.0),
            (false, true) => count(own).min(others).min(count(either.clone()) - 1.0).min(scope.arrivals(either)),
            (true, false) => count(own) * (1.0 - others.step()) + count(shared) * (1.0 - (others - 1.0).step()),
            (true, true) => scope.arrivals(own) * (1.0 - (others - scope.arrivals(shared)).step()),
        };
        vec![Rows::new(excess)]
    }
}
