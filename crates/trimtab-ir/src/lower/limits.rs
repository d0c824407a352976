//! A spec's `Limit`, as constants over items, groups or both.

use std::fmt::Display;

use trimtab_model::{Bound, Limit};

use super::context::Child;
use super::{Context, Scope, Subset};
use crate::{Expr, Operand};

/// The most specific value of a [`Limit`] at each key. It varies only by what the limit lists.
///
/// Its `type` is left to the spec, which knows what a share is a share of: see [`Self::times`].
#[derive(Clone, Copy)]
#[must_use]
pub struct Limits<'c> {
    value: Expr<'c>,
    bounded: Expr<'c>,
}

impl<'c> Limits<'c> {
    /// The limit; 0 where there is none.
    pub fn value(self) -> Expr<'c> {
        self.value
    }

    /// 1 where there is a limit, and 0 where it is unbounded.
    pub fn bounded(self) -> Expr<'c> {
        self.bounded
    }

    /// These limits as shares of `whole`.
    pub fn times(self, whole: impl Operand<'c>) -> Self {
        Self { value: self.value * whole, ..self }
    }

    /// How far `load` is on the wrong side of the limit: negative where there is room, and 0 where there is no limit.
    pub fn excess(self, bound: Bound, load: Expr<'c>) -> Expr<'c> {
        (if bound == Bound::Min { self.value - load } else { load - self.value }) * self.bounded
    }

    /// Overrides the keys at which `mask` is 1. `value` is 0 at the others.
    fn overlaid(self, value: Expr<'c>, mask: Expr<'c>) -> Self {
        Self { value: self.value * (1.0 - mask) + value, bounded: self.bounded.max(mask) }
    }
}

impl Context {
    /// A limit for each item. Entries for groups have no effect.
    pub(crate) fn item_limits<'c>(&'c self, field: impl Display, limit: &Limit, scope: &Scope<'c>) -> Limits<'c> {
        let listed = scope.entries(Child(field, "scopeItemLimits"), &limit.scope_item_limits);
        along(scope, &listed, limit)
    }

    /// A limit for each group. Entries for items have no effect.
    pub(crate) fn group_limits<'c, T>(
        &'c self,
        field: impl Display,
        limit: &Limit,
        partition: &Subset<'c, T>,
    ) -> Limits<'c> {
        let listed = partition.entries(Child(field, "groupLimits"), &limit.group_limits);
        along(partition, &listed, limit)
    }

    /// A limit for each pair of an item and a group. It takes room only for what the limit lists.
    pub(crate) fn pair_limits<'c, T>(
        &'c self,
        field: impl Display,
        limit: &Limit,
        scope: &Scope<'c>,
        partition: &Subset<'c, T>,
    ) -> Limits<'c> {
        let mut limits = self.group_limits(&field, limit, partition);
        let items = scope.entries(Child(&field, "scopeItemLimits"), &limit.scope_item_limits);
        if !items.is_empty() {
            let (values, mask) = (items.iter().map(|&(item, &value)| (item, value)), items.iter().map(|e| (e.0, 1.0)));
            limits = limits.overlaid(scope.listed(values, 0.0), scope.listed(mask, 0.0));
        }
        let mut pairs = Vec::new();
        for (name, by_group) in &limit.scope_item_to_group_limits {
            let field = Child(Child(&field, "scopeItemToGroupLimits"), name);
            let (item, groups) = (scope.find(&field, name), partition.entries(&field, by_group));
            pairs.extend(groups.into_iter().filter_map(|(group, &value)| Some((item?, group, value))));
        }
        if !pairs.is_empty() {
            let mask = self.builder().grid(scope.axis(), partition.axis(), pairs.iter().map(|p| (p.0, p.1, 1.0)));
            limits = limits.overlaid(self.builder().grid(scope.axis(), partition.axis(), pairs), mask);
        }
        // One number keeps the mask out of the spec's formula.
        if limit.is_default_limit_unbounded { limits } else { Limits { bounded: self.builder().scalar(1.0), ..limits } }
    }

    /// Refuses a limit that lists groups.
    pub(crate) fn no_group_entries(&self, field: impl Display, limit: &Limit) {
        let message = "this limit cannot have entries for groups";
        self.error_if(!limit.group_limits.is_empty(), Child(&field, "groupLimits"), message);
        self.error_if(!limit.scope_item_to_group_limits.is_empty(), Child(&field, "scopeItemToGroupLimits"), message);
    }

    /// Refuses a limit that lists scope items.
    pub(crate) fn no_item_entries(&self, field: impl Display, limit: &Limit) {
        let message = "this limit cannot have entries for scope items";
        self.error_if(!limit.scope_item_limits.is_empty(), Child(&field, "scopeItemLimits"), message);
        self.error_if(!limit.scope_item_to_group_limits.is_empty(), Child(&field, "scopeItemToGroupLimits"), message);
    }

    /// Refuses each negative value of a limit.
    pub(crate) fn no_negative_limit(&self, field: impl Display, limit: &Limit) {
        let check = |field: &dyn Display, value: f64| {
            self.error_if(value < 0.0, field, format_args!("must not be negative here, but is {value}"));
        };
        if !limit.is_default_limit_unbounded {
            check(&Child(&field, "globalLimit"), limit.global_limit);
        }
        for (table, entries) in [("scopeItemLimits", &limit.scope_item_limits), ("groupLimits", &limit.group_limits)] {
            entries.iter().for_each(|(name, &value)| check(&Child(Child(&field, table), name), value));
        }
        for (item, entries) in &limit.scope_item_to_group_limits {
            let field = Child(Child(&field, "scopeItemToGroupLimits"), item);
            entries.iter().for_each(|(group, &value)| check(&Child(&field, group), value));
        }
    }
}

fn along<'c, T>(keys: &Subset<'c, T>, listed: &[(u32, &f64)], limit: &Limit) -> Limits<'c> {
    let (default, is_bounded) = if limit.is_default_limit_unbounded { (0.0, 0.0) } else { (limit.global_limit, 1.0) };
    Limits {
        value: keys.listed(listed.iter().map(|&(key, &value)| (key, value)), default),
        bounded: keys.listed(listed.iter().map(|&(key, _)| (key, 1.0)), is_bounded),
    }
}
