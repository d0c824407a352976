//! `aggregatedGroupSpec`: bounds a load that is built from sums and maxima over objects, groups and containers.

use rustc_hash::FxHashMap;
use trimtab_model::suggest::quoted;
use trimtab_model::{AggregatedGroupSpec, Aggregation, Bound, Limit, Map, ObjectId};

use super::no_unbounded;
use crate::lower::context::Child;
use crate::lower::{Context, Dimension, Lower, Partition, Scope};
use crate::{Expr, Fold, Rows, Sizes};

impl Lower for AggregatedGroupSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.scope("scope", &self.scope).filter("filter", &self.filter);
        let containers = scope.tiles(&cx.containers());
        let partition = cx.partition("partitionName", &self.partition_name);
        let dimension = cx.dimension("dimension", &self.dimension).no_vector().no_routing().no_negative_sizes();
        let limits = cx.item_limits("limit", &self.limit, &scope);

        let mut by_group = match self.within_group_aggregation_type {
            Aggregation::Max => largest_object(cx, &dimension, &containers, &partition),
            _ => dimension.load_on(&containers).by(&partition).expr(),
        };
        if let Some(tables) = &self.contributions {
            by_group = by_group * factors(cx, tables, &scope, &containers, &partition);
        }
        let by_container = by_group.fold_over(fold_of(self.group_aggregation_type), partition.axis());
        let load = scope.roll_up(fold_of(self.container_aggregation_type), &containers, by_container);
        vec![Rows::new(limits.excess(Bound::Max, load)).showing(load, limits.value())]
    }
}

fn fold_of(aggregation: Aggregation) -> Fold {
    if aggregation == Aggregation::Max { Fold::MAX } else { Fold::Sum }
}

/// By container and group: the size of the group's largest object there.
fn largest_object<'c>(
    cx: &'c Context,
    dimension: &Dimension<'c>,
    containers: &Scope<'c>,
    partition: &Partition<'c>,
) -> Expr<'c> {
    let sizes = dimension.sizes(0);
    if matches!(sizes, Sizes::Unit) {
        return dimension.load_on(containers).by(partition).expr().step();
    }
    let (count, memberships) = (cx.problem().objects().len(), partition.groups().of_object);
    let objects = cx.list_axis(cx.problem().object_name(), count);
    let grouped = (0..count as u32).filter(|&object| !memberships.row(object as usize).is_empty());
    let alone = cx.grouping(objects, grouped.map(|object| (ObjectId(object), object, 1.0)));
    let links = memberships.iter().map(|(object, (group, _))| (object, group, 1.0));
    containers.tally(sizes, alone).gather_by(Fold::MAX, objects, partition.axis(), links)
}

/// By container and group: the factor on sizes.
fn factors<'c>(
    cx: &'c Context,
    tables: &Map<Limit>,
    scope: &Scope<'c>,
    containers: &Scope<'c>,
    partition: &Partition<'c>,
) -> Expr<'c> {
    let (mut usual, mut special) = (Vec::new(), Vec::new());
    for (name, table) in tables {
        let field = Child("contributions", name);
        let item = scope.find(&field, name);
        cx.inside(&field, || check_places(cx, table, name, scope));
        no_unbounded(cx, &field, table);
        cx.no_negative_limit(&field, table);
        let by_group = partition.entries(Child(&field, "groupLimits"), &table.group_limits);
        let by_place = table.scope_item_to_group_limits.iter().map(|(place, groups)| {
            (place.as_str(), partition.entries(Child(Child(&field, "scopeItemToGroupLimits"), place), groups))
        });
        let by_place: FxHashMap<_, _> = by_place.collect();
        let of_item = table.scope_item_limits.get(name);
        let inside = item.into_iter().flat_map(|item| scope.containers(item));
        for container in inside.filter_map(|&container| containers.item_of(container)) {
            let own = table.scope_item_limits.get(containers.label(container));
            usual.push((container, *own.or(of_item).unwrap_or(&table.global_limit)));
            // From the least specific, so that each overwrites those before it.
            let layers = [
                own.or(of_item).is_none().then_some(&by_group),
                by_place.get(name.as_str()).filter(|_| own.is_none()),
                by_place.get(containers.label(container)),
            ];
            let listed: FxHashMap<_, _> = layers.into_iter().flatten().flatten().copied().collect();
            special.extend(listed.into_iter().map(|(group, &factor)| (container, group, factor)));
        }
    }
    let usual = containers.listed(usual, 1.0);
    if special.is_empty() {
        return usual;
    }
    let is_special = cx.builder().grid(containers.axis(), partition.axis(), special.iter().map(|s| (s.0, s.1, 1.0)));
    usual * (1.0 - is_special) + cx.builder().grid(containers.axis(), partition.axis(), special)
}

/// The factors of an item can name that item and its containers.
fn check_places(cx: &Context, table: &Limit, item: &str, scope: &Scope<'_>) {
    let Some(scope) = scope.source else { return };
    let plain = table.scope_item_limits.keys().map(|name| ("scopeItemLimits", name));
    let by_group = table.scope_item_to_group_limits.keys().map(|name| ("scopeItemToGroupLimits", name));
    for (list, name) in plain.chain(by_group).filter(|place| place.1.as_str() != item) {
        let holder = cx.problem().containers().find(name).map(|container| scope.item_of[container as usize]);
        if holder.is_none() && scope.items.find(name).is_none() {
            cx.container(Child(list, name), name);
        } else if holder != scope.items.find(item) {
            cx.warn(Child(list, name), format_args!("this is not in {}, so it has no effect", quoted(item)));
        }
    }
}
