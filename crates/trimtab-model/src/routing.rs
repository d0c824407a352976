//! How each group's traffic finds the group's objects: as it is written, and resolved.

use std::sync::Arc;

use crate::{Name, Partition, Scope};

records! {
    /// How each group's traffic finds the group's objects.
    RoutingConfig(scope: Name, partition: Name) {
        /// The scope whose items are the origins and destinations.
        scope: Name,
        /// The partition whose groups are routed, each by itself.
        partition: Name,
        /// Origin to destination to latency, for every pair that a ring can use.
        latencies: {{f64}},
        /// Origin to the destination sets of the rings that give none.
        default_destination_scope_item_sets: {[[Name]]},
        /// Group to the origins of its traffic.
        routing_rings: {[RoutingRing]},
    }

    /// One origin of a group's traffic.
    RoutingRing(origin_scope_item: Name, origin_traffic: f64) {
        /// Where the traffic comes from.
        origin_scope_item: Name,
        /// How much comes from there; only its share of the group's total matters.
        origin_traffic: f64,
        /// Sets of items, best first. The traffic goes to the first set in which the group has an object.
        destination_scope_item_sets: ([[Name]]?),
    }
}

/// A [`RoutingConfig`] with its names resolved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Routing {
    /// Its name.
    pub name: Name,
    /// The scope of origins and destinations.
    pub scope: Arc<Scope>,
    /// The partition whose groups are routed.
    pub partition: Arc<Partition>,
    /// By group: its rings, or `None` if `routingRings` leaves the group out.
    pub rings: Vec<Option<Vec<Ring>>>,
    /// `(origin, destination, latency)`, sorted by origin and then destination.
    pub latencies: Vec<(u32, u32, f64)>,
    pub(crate) written: RoutingConfig,
}

impl Routing {
    /// The latency between two items. Every pair that a ring can use has one.
    pub fn latency(&self, origin: u32, destination: u32) -> Option<f64> {
        let found = self.latencies.binary_search_by_key(&(origin, destination), |&(from, to, _)| (from, to));
        found.ok().map(|at| self.latencies[at].2)
    }

    /// The highest latency in the table, or 0 if it is empty.
    pub fn max_latency(&self) -> f64 {
        self.latencies.iter().map(|entry| entry.2).fold(0.0, f64::max)
    }
}

/// A [`RoutingRing`] with its names resolved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ring {
    /// The item that the traffic comes from.
    pub origin: u32,
    /// How much comes from there, at least 0.
    pub traffic: f64,
    /// Sets of items, best first: the ring's own, or else the origin's default.
    pub destinations: Arc<[Vec<u32>]>,
}
