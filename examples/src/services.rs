//! Servers into services: give each service what it needs, from more than one rack, and reimage few servers.

use trimtab::specs::{Bound, CapacitySpec, Filter, GroupCountSpec, Limit, MinimizeMovementSpec};
use trimtab::{Invalid, Problem, Values};

use crate::numbered;

/// `web` needs more cores, and `cache` more memory. Two of the spare servers have much of that.
pub fn problem() -> Result<Problem, Invalid> {
    let needs = |service: &str, amount: u32, dimension: &str| {
        let spec = CapacitySpec::new("service", dimension).name(format!("{dimension} for {service}"));
        spec.bound(Bound::Min).limit(Limit::absolute(amount)).filter(Filter::only([service]))
    };
    let spread = GroupCountSpec::new("service", "rack").limit(Limit::absolute(2)).filter(Filter::except(["spare"]));
    Problem::builder("server", "service")
        .container("web", ["server0", "server1"])
        .container("cache", ["server2"])
        .container("spare", numbered("server", 3..8))
        .partition("rack", [("rack0", numbered("server", 0..4)), ("rack1", numbered("server", 4..8))])
        .object_dimension("cores", Values::all(32))
        .object_dimension("memory_gb", Values::all(128).with([("server3", 384), ("server7", 384)]))
        .constraint(needs("web", 96, "cores"))
        .constraint(needs("cache", 512, "memory_gb"))
        .constraint(spread.name("two from a rack"))
        .goal(MinimizeMovementSpec::new("service", "").name("reimaged").do_not_normalize(true))
        .build()
}
