//! Routing configs, and the dimensions that follow them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{UNKNOWN, check_not_negative, entries::check_numbers, find_part, find_scope};
use crate::{
    Diagnostic, Dimension, Invalid, Map, Name, Names, Ring, RoutedValues, Routing, RoutingConfig, RoutingDimension,
    RoutingRing, Scope, pointer,
    problem::Tables,
    suggest::{quoted, unknown},
    value::within,
};

type Sets = Arc<[Vec<u32>]>;

/// The number of `name`, or `UNKNOWN` and an error here.
fn find(names: &Names, what: &str, name: &str, report: &mut Invalid) -> u32 {
    names.find(name).unwrap_or_else(|| {
        report.error_with(|| Diagnostic::new("", unknown(what, name, names.iter())));
        UNKNOWN
    })
}

/// Calls `check` for each entry of `map`, which is the field `key`, with the number of its name.
fn each_entry<T>(
    map: &Map<T>,
    key: &str,
    (names, what): (&Names, &str),
    report: &mut Invalid,
    check: &mut dyn FnMut(u32, &T, &mut Invalid),
) {
    within(report, key, |report| {
        for (name, value) in map {
            within(report, name, |report| check(find(names, what, name, report), value, report));
        }
    });
}

pub(super) fn config(name: Name, written: RoutingConfig, tables: &mut Tables, report: &mut Invalid) {
    let scope = find_scope(tables, &written.scope, report);
    let partition = find_part(&tables.partitions, "partition", &written.partition, "partition", report).cloned();
    let (Some(scope), Some(partition)) = (scope, partition) else { return };
    let items = (&*scope.items, scope.name.as_str());

    let mut latencies = Vec::new();
    each_entry(&written.latencies, "latencies", items, report, &mut |origin, row, report| {
        for (name, &latency) in row {
            within(report, name, |report| {
                check_not_negative(latency, "a latency", String::new, report);
                latencies.push((origin, find(items.0, items.1, name, report), latency));
            });
        }
    });
    latencies.sort_unstable_by_key(|&(origin, destination, _)| (origin, destination));

    let mut defaults = FxHashMap::default();
    let (map, key) = (&written.default_destination_scope_item_sets, "defaultDestinationScopeItemSets");
    each_entry(map, key, items, report, &mut |origin, sets, report| {
        defaults.insert(origin, resolve_sets(sets, &scope, report));
    });

    let mut rings = vec![None; partition.groups.len()];
    each_entry(
        &written.routing_rings,
        "routingRings",
        (&partition.groups, "group"),
        report,
        &mut |group, list, report| {
            let mut origins = FxHashSet::default();
            let resolve = |(at, ring)| within(report, at, |r| resolve_ring(ring, &scope, &defaults, &mut origins, r));
            let list = list.iter().enumerate().map(resolve).collect();
            if group != UNKNOWN {
                rings[group as usize] = Some(list);
            }
        },
    );

    let routing = Routing { name: name.clone(), scope, partition, rings, latencies, written };
    check_latencies(&routing, report);
    tables.routings.insert(name, Arc::new(routing));
}

fn resolve_sets(sets: &[Vec<Name>], scope: &Scope, report: &mut Invalid) -> Sets {
    let resolve_set = |set: &[Name], report: &mut Invalid| {
        let mut seen = FxHashSet::default();
        let mut resolve_item = |name: &Name, report: &mut Invalid| {
            let item = find(&scope.items, &scope.name, name, report);
            if item != UNKNOWN && !seen.insert(item) {
                report.error("", format!("{} is listed twice in this set", quoted(name)));
            }
            item
        };
        set.iter().enumerate().map(|(at, name)| within(report, at, |report| resolve_item(name, report))).collect()
    };
    sets.iter().enumerate().map(|(at, set)| within(report, at, |report| resolve_set(set, report))).collect()
}

fn resolve_ring(
    ring: &RoutingRing,
    scope: &Scope,
    defaults: &FxHashMap<u32, Sets>,
    origins: &mut FxHashSet<u32>,
    report: &mut Invalid,
) -> Ring {
    let name = &ring.origin_scope_item;
    let origin = within(report, "originScopeItem", |report| find(&scope.items, &scope.name, name, report));
    if origin != UNKNOWN && !origins.insert(origin) {
        report.error("/originScopeItem", format!("the group already has the origin {}", quoted(name)));
    }
    check_not_negative(ring.origin_traffic, "traffic", || "/originTraffic".to_owned(), report);
    let destinations = match &ring.destination_scope_item_sets {
        Some(sets) => within(report, "destinationScopeItemSets", |report| resolve_sets(sets, scope, report)),
        None => defaults.get(&origin).cloned().unwrap_or_else(|| {
            if origin != UNKNOWN {
                let missing = "there are no destinationScopeItemSets, here or in defaultDestinationScopeItemSets";
                report.error("", format!("{missing}, for the origin {}", quoted(name)));
            }
            Sets::default()
        }),
    };
    Ring { origin, traffic: ring.origin_traffic, destinations }
}

fn check_latencies(routing: &Routing, report: &mut Invalid) {
    let (mut checked, mut reported) = (FxHashSet::default(), FxHashSet::default());
    for ring in routing.rings.iter().flatten().flatten().filter(|ring| ring.origin != UNKNOWN) {
        // Default sets are shared by many rings.
        if !checked.insert((ring.origin, ring.destinations.as_ptr())) {
            continue;
        }
        for &item in ring.destinations.iter().flatten().filter(|&&item| item != UNKNOWN) {
            if routing.latency(ring.origin, item).is_none() && reported.insert((ring.origin, item)) {
                let [from, to] = [ring.origin, item].map(|item| routing.scope.items.name(item));
                let message =
                    format!("there is no latency from {} to {}, which a ring can use", quoted(from), quoted(to));
                report.error(pointer("/latencies", from), message);
            }
        }
    }
}

pub(super) fn dimension(
    written: &RoutedValues,
    configs: &Names,
    tables: &Tables,
    report: &mut Invalid,
) -> Option<Dimension> {
    check_numbers(written, report);
    within(report, "routingConfig", |report| find(configs, "routing config", &written.routing_config, report));
    // A config that is declared but could not be built has its own error.
    let config = tables.routings.get(&written.routing_config)?.clone();
    let mut dense = |map, key, default| {
        let mut dense = vec![default; config.partition.groups.len()];
        each_entry(map, key, (&config.partition.groups, "group"), report, &mut |group, &value, _| {
            if group != UNKNOWN {
                dense[group as usize] = value;
            }
        });
        Arc::from(dense)
    };
    let values = dense(&written.values, "values", written.default_value);
    let static_values = dense(&written.static_values, "staticValues", written.static_default);
    Some(Dimension::Routing(RoutingDimension { config, values, static_values }))
}
