//! `groupMoveLimitSpec`: one row, whose excess is that of the group that has moved furthest past its limit.

use std::sync::Arc;

use trimtab_model::{Bound, GroupMoveLimitSpec, ObjectId};

use crate::lower::{Context, Lower};
use crate::{Counting, Origin, PlaceSizes, Rows, Sizes};

impl Lower for GroupMoveLimitSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let partition = cx.partition("partitionName", &self.partition_name);
        let dimension = cx.dimension("dimension", self.dimension.as_deref().unwrap_or(""));
        let sizes = dimension.no_vector().no_routing().no_negative_sizes().sizes(0);
        cx.no_negative_limit("limit", &self.limit);
        let limits = cx.group_limits("limit", &self.limit, &partition);
        let [sources, destinations] = [
            ("sourceScopeItemsAffectingLimitFilter", &self.source_scope_items_affecting_limit_filter),
            ("destinationScopeItemsAffectingLimitFilter", &self.destination_scope_items_affecting_limit_filter),
        ]
        .map(|(field, filter)| cx.containers().filter(field, filter));
        let groups = match sources.is_whole() {
            true => partition.groups(),
            false => partition.groups_among(|object| sources.item_of(cx.initial()[object.index()]).is_some()),
        };
        let mut moved = cx.builder().load(at_least_as_at_start(cx, sizes)).by_group(groups);
        if !destinations.is_whole() {
            moved = moved.within(destinations.inside());
        }
        let moved = moved.counting(Counting::New).since(Origin::Initial).expr();
        vec![Rows::new(limits.excess(Bound::Max, moved).positive().largest())]
    }
}

/// An object counts for the larger of its sizes at the two ends of its move.
fn at_least_as_at_start(cx: &Context, sizes: Sizes) -> Sizes {
    let Sizes::ByPlace(table) = &sizes else { return sizes };
    let floor = cx.initial().iter().zip(0..).map(|(&start, object)| sizes.of(ObjectId(object), start)).collect();
    Sizes::ByPlace(Arc::new(PlaceSizes { floor: Some(floor), ..PlaceSizes::clone(table) }))
}
