//! A routing config's rings, unrolled into lines of entries.

use rustc_hash::FxHashMap;
use trimtab_model::suggest::quoted;
use trimtab_model::{Ring, Routing};

use crate::lower::{Context, Partition, Scope};
use crate::{AxisId, Expr, Fold, NodeId};

/// Rings that share a long default multiply it, so a small file can name very many routes.
const MAX_ROUTES: usize = 1 << 24;

/// One way that the traffic of an origin can go.
#[derive(Clone, Copy)]
pub struct Route {
    /// The group whose traffic it is, in the whole partition.
    pub group: u32,
    /// The origin's share of that traffic.
    pub share: f64,
    pub latency: f64,
    set: u32,
    stop: u32,
}

/// Where a route ends: `(item, group)`. Without an item it is where lost traffic goes, which is always open.
type Stop = (Option<u32>, u32);

/// Every route of a config, and which of them are in use.
///
/// Each ring is given a last set, whose only route loses the traffic at the table's highest latency.
pub struct Routes {
    list: Vec<Route>,
    stops: Vec<Stop>,
    stop_axis: AxisId,
    set_axis: AxisId,
    sets: usize,
    /// By stop: 1 if the group has an object there.
    open: NodeId,
    /// By set: the part of the origin's traffic that each of its open stops receives.
    portion: NodeId,
}

impl Routes {
    pub(super) fn new(cx: &Context, config: &Routing) -> Self {
        let Unrolled { list, stops, sets_per_ring, sets, .. } = Unrolled::new(cx, config);
        let (scope, groups) = (cx.scope("", &config.scope.name), cx.partition("", &config.partition.name));
        let stop_axis = cx.list_axis("destinations", stops.len());
        let set_axis = cx.list_axis("destination sets", sets as usize);

        let present = cx.count().load_on(&scope).by(&groups).expr().step();
        let cells = stops.iter().map(|&(item, group)| (item.unwrap_or(0), group));
        let always_open = cx.builder().line(stop_axis, stops.iter().map(|stop| f64::from(stop.0.is_none())));
        let open = present.pick(scope.axis(), groups.axis(), stop_axis, cells).max(always_open);
        let open_in_set = open.gather(stop_axis, set_axis, list.iter().map(|route| (route.stop, route.set, 1.0)));
        let is_reached = 1.0 - open_in_set.step().prefix(sets_per_ring).step();
        Self {
            list,
            stops,
            stop_axis,
            set_axis,
            sets: sets as usize,
            open: open.node(),
            portion: (is_reached / open_in_set).node(),
        }
    }

    /// All the routes, in the order of their groups.
    pub fn list(&self) -> &[Route] {
        &self.list
    }

    /// Combines `weight` × the part of its origin's traffic that each route carries, at the `key` of `to` that it is given.
    pub fn collect<'c>(&self, cx: &'c Context, to: AxisId, routes: &[(Route, u32, f64)]) -> Expr<'c> {
        let (open, portion) = (cx.builder().expr(self.open), cx.builder().expr(self.portion));
        let mut key_of = vec![None; self.sets];
        // Where all of a set's routes go to one key, the sets themselves will do as bundles, which saves each move a stage.
        if routes.iter().all(|&(route, key, _)| *key_of[route.set as usize].get_or_insert(key) == key) {
            let links = routes.iter().map(|&(route, _, weight)| (route.stop, route.set, weight));
            let keys = key_of.into_iter().zip(0..).filter_map(|(key, set)| Some((set, key?, 1.0)));
            return (open.gather(self.stop_axis, self.set_axis, links) * portion).gather(self.set_axis, to, keys);
        }
        // The routes of one set carry equal parts, so those that go to one key are added up first.
        let (mut bundles, mut bundle_of) = (Vec::new(), FxHashMap::default());
        let mut bundle = |set: u32, key: u32| {
            *bundle_of.entry((set, key)).or_insert_with(|| {
                bundles.push((set, key));
                bundles.len() as u32 - 1
            })
        };
        let links: Vec<_> =
            routes.iter().map(|&(route, key, weight)| (route.stop, bundle(route.set, key), weight)).collect();
        let axis = cx.list_axis("routes", bundles.len());
        let open = open.gather(self.stop_axis, axis, links);
        let of_sets = bundles.iter().zip(0..).map(|(&(set, _), bundle)| (set, bundle, 1.0));
        let carried = open * portion.gather(self.set_axis, axis, of_sets);
        carried.gather(axis, to, bundles.iter().zip(0..).map(|(&(_, key), bundle)| (bundle, key, 1.0)))
    }

    /// By group: the highest latency of those of `routes` that are in use, or else 0.
    pub fn slowest<'c>(&self, cx: &'c Context, groups: &Partition<'c>, routes: &[(u32, Route)]) -> Expr<'c> {
        let links = routes.iter().map(|(_, route)| (route.stop, route.set, route.latency));
        let in_set = cx.builder().expr(self.open).gather_by(Fold::MAX, self.stop_axis, self.set_axis, links);
        let sets = routes.chunk_by(|a, b| a.1.set == b.1.set).map(|set| (set[0].1.set, set[0].0, 1.0));
        (in_set * cx.builder().expr(self.portion).step()).gather_by(Fold::MAX, self.set_axis, groups.axis(), sets)
    }

    /// By item and group: the share of the group's traffic that the item receives.
    pub(super) fn traffic<'c>(&self, cx: &'c Context, scope: &Scope<'c>, groups: &Partition<'c>) -> Expr<'c> {
        let cell = |&(item, group): &Stop| Some((scope.key_from_whole(item?)?, groups.key_from_whole(group)?));
        if self.stops.iter().all(|stop| cell(stop).is_none()) {
            return cx.builder().grid(scope.axis(), groups.axis(), []);
        }
        let wanted =
            self.list.iter().filter(|route| route.share > 0.0 && cell(&self.stops[route.stop as usize]).is_some());
        let links = wanted.map(|route| (route.set, route.stop, route.share));
        let offered = cx.builder().expr(self.portion).gather(self.set_axis, self.stop_axis, links);
        // Nothing is offered to a stop that has no cell, so any cell will do for it.
        let cells = self.stops.iter().map(|stop| cell(stop).unwrap_or((0, 0)));
        (offered * cx.builder().expr(self.open)).scatter(scope.axis(), groups.axis(), cells)
    }
}

#[derive(Default)]
struct Unrolled {
    list: Vec<Route>,
    stops: Vec<Stop>,
    sets_per_ring: Vec<usize>,
    sets: u32,
}

impl Unrolled {
    fn new(cx: &Context, config: &Routing) -> Self {
        let mut unrolled = Self::default();
        let routes_of = |ring: &Ring| ring.destinations.iter().map(Vec::len).sum::<usize>();
        let count: usize = config.rings.iter().flatten().flatten().map(routes_of).sum();
        if count > MAX_ROUTES {
            let name = quoted(&config.name);
            cx.error("", format_args!("the rings of {name} list {count} destinations; the limit is {MAX_ROUTES}"));
            return unrolled;
        }
        let highest = config.max_latency();
        for (rings, group) in config.rings.iter().zip(0..) {
            unrolled.add_group(config, group, rings.as_deref().unwrap_or_default(), highest);
        }
        unrolled
    }

    fn add_group(&mut self, config: &Routing, group: u32, rings: &[Ring], highest: f64) {
        let total: f64 = rings.iter().map(|ring| ring.traffic).sum();
        let mut stop_of = FxHashMap::default();
        for ring in rings.iter().filter(|_| total > 0.0) {
            let (share, first) = (ring.traffic / total, self.sets);
            let mut add = |set: u32, item: Option<u32>| {
                let stop = *stop_of.entry(item).or_insert_with(|| {
                    self.stops.push((item, group));
                    self.stops.len() as u32 - 1
                });
                let latency = item.and_then(|item| config.latency(ring.origin, item)).unwrap_or(highest);
                self.list.push(Route { group, share, latency, set, stop });
            };
            for items in ring.destinations.iter().filter(|items| !items.is_empty()) {
                items.iter().for_each(|&item| add(self.sets, Some(item)));
                self.sets += 1;
            }
            add(self.sets, None);
            self.sets += 1;
            self.sets_per_ring.push((self.sets - first) as usize);
        }
    }
}
