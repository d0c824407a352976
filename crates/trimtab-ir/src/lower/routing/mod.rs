//! Where each group's traffic goes, and the loads that follow it.

mod routes;

use std::cell::RefCell;
use std::rc::Rc;

pub(super) use routes::{Route, Routes};
use rustc_hash::FxHashMap;
use trimtab_model::suggest::quoted;
use trimtab_model::{Name, Routing, RoutingDimension};

use super::{Context, Dimension, Partition, Scope};
use crate::{AxisId, Counting, Expr, NodeId};

/// What has been built so far, by the config's name, so that specs share it.
#[derive(Default)]
pub(super) struct Routed {
    routes: RefCell<FxHashMap<Name, Rc<Routes>>>,
    traffic: RefCell<FxHashMap<(Name, AxisId, AxisId), NodeId>>,
}

impl Context {
    /// The routing config called `name`, if it routes the groups of `partition` over `scope`. Otherwise an error.
    pub(super) fn routing(&self, field: &str, name: &str, scope: &Scope, partition: &Partition) -> Option<&Routing> {
        let Some(config) = self.problem().routing_config(name) else {
            self.unknown(field, "routing config", name, self.problem().routing_config_names());
            return None;
        };
        if let Some(cause) = mismatch(config, Some(scope), Some(partition)) {
            self.error(field, format_args!("{} {cause}", quoted(name)));
            return None;
        }
        (scope.source.is_some() && partition.source.is_some()).then_some(config)
    }

    pub(super) fn routes(&self, config: &Routing) -> Rc<Routes> {
        let mut known = self.routed.routes.borrow_mut();
        known.entry(config.name.clone()).or_insert_with(|| Rc::new(Routes::new(self, config))).clone()
    }

    /// By item and group: the share of the group's traffic that the item receives.
    pub(super) fn traffic<'c>(&'c self, config: &Routing, scope: &Scope<'c>, groups: &Partition<'c>) -> Expr<'c> {
        let mut known = self.routed.traffic.borrow_mut();
        let entry = known.entry((config.name.clone(), scope.axis(), groups.axis()));
        self.builder().expr(*entry.or_insert_with(|| self.routes(config).traffic(self, scope, groups).node()))
    }
}

impl<'c> Dimension<'c> {
    /// The load in a routing dimension, by item and perhaps by group. `None` if it cannot be counted so.
    pub(super) fn routed_load(
        &self,
        table: &RoutingDimension,
        scope: Option<&Scope<'c>>,
        partition: Option<&Partition<'c>>,
        counting: Counting,
    ) -> Option<Expr<'c>> {
        let (cx, config) = (self.cx, &*table.config);
        let is_countable = matches!(counting, Counting::After | Counting::During);
        let wrong_counting = || (!is_countable).then(|| "can only be counted AFTER or DURING".to_owned());
        if let Some(cause) = mismatch(config, scope, partition).or_else(wrong_counting) {
            cx.error_once(&self.field, format_args!("the routing dimension {} {cause}", quoted(self.name())));
            return None;
        }
        let all = cx.partition("", &config.partition.name);
        let groups = partition.filter(|_| !config.partition.overlaps()).unwrap_or(&all);
        groups.source?;
        let by_group = |values: &[f64]| groups.constant(groups.keys().map(|g| values[groups.key_in_whole(g) as usize]));
        let traffic = cx.traffic(config, scope.filter(|scope| scope.source.is_some())?, groups);
        let mut load = traffic * by_group(&table.values);
        if counting == Counting::During {
            load = load.max(load.initial());
        }
        load = load + traffic.step() * by_group(&table.static_values);
        Some(match partition {
            None => all.sum(load),
            Some(asked) if config.partition.overlaps() => load.gather(all.axis(), asked.axis(), sharing(&all, asked)),
            Some(_) => load,
        })
    }
}

/// Why a config does not apply to these items and groups. A name that was wrong has its own error.
fn mismatch(config: &Routing, scope: Option<&Scope>, partition: Option<&Partition>) -> Option<String> {
    if scope.is_none_or(|scope| scope.source.is_some_and(|scope| scope.name != config.scope.name)) {
        return Some(format!("applies only to the scope {}", quoted(&config.scope.name)));
    }
    let is_other = partition?.source?.name != config.partition.name;
    is_other.then(|| format!("applies only to the partition {}", quoted(&config.partition.name)))
}

/// A group's load is that of all the traffic that its objects serve: links to it from each group that shares one.
fn sharing(all: &Partition, asked: &Partition) -> Vec<(u32, u32, f64)> {
    let memberships = all.groups().of_object;
    let links = |group| {
        let of_members = asked.members(group).iter().flat_map(|object| memberships.row(object.index()));
        let mut others: Vec<u32> = of_members.map(|membership| membership.0).collect();
        others.sort_unstable();
        others.dedup();
        others.into_iter().map(move |other| (other, group, 1.0))
    };
    asked.keys().flat_map(links).collect()
}
