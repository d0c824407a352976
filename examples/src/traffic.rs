//! Traffic into datacenters: serve each region as near as there is room.

use trimtab::specs::{CapacitySpec, Limit};
use trimtab::{DynamicValues, Invalid, Problem, Values};

use crate::numbered;

/// Twelve equal slices of traffic all go to Virginia. Dublin has room for only four of Europe's six.
pub fn problem() -> Result<Problem, Invalid> {
    let regions = [("eu", numbered("eu", 0..6)), ("us", numbered("us", 0..4)), ("asia", numbered("asia", 0..2))];
    let latency = DynamicValues::new("datacenter", 0)
        .partition("region")
        .on("dublin", [("eu", 15), ("us", 80), ("asia", 170)])
        .on("virginia", [("eu", 80), ("us", 20), ("asia", 220)])
        .on("singapore", [("eu", 170), ("us", 220), ("asia", 30)]);
    Problem::builder("slice", "datacenter")
        .container("virginia", regions.iter().flat_map(|(_, slices)| slices))
        .empty_containers(["dublin", "singapore"])
        .partition("region", regions)
        .object_dimension("qps", Values::all(10_000))
        .container_dimension("qps", Values::all(40_000).with([("virginia", 60_000)]))
        .dynamic_dimension("latency_ms", latency)
        .constraint(CapacitySpec::new("datacenter", "qps").name("qps fits"))
        // As a goal, a capacity costs what is over its limit: over 0, that is all the latency.
        .goal(CapacitySpec::new("datacenter", "latency_ms").name("total latency").limit(Limit::absolute(0)))
        .build()
}
