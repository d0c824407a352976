//! Tasks onto servers: fit, spread each job over racks, even out the load, and then move as little as that allows.

use trimtab::specs::{BalanceSpec, CapacitySpec, GroupCountSpec, Limit, MinimizeMovementSpec};
use trimtab::{Goal, Invalid, Problem, Values};

/// Everything starts in one rack, and `host0` is overloaded.
pub fn problem() -> Result<Problem, Invalid> {
    let (web, db, cache) = (vec!["web0", "web1", "web2", "web3"], vec!["db0", "db1"], vec!["cache0", "cache1"]);
    Problem::builder("task", "host")
        .container("host0", ["web0", "web1", "web2", "web3", "db0"])
        .container("host1", ["db1", "cache0", "cache1"])
        .empty_containers(["host2", "host3"])
        .scope("rack", [("rack0", ["host0", "host1"]), ("rack1", ["host2", "host3"])])
        .partition("job", [("web", web), ("db", db), ("cache", cache)])
        .object_dimension("cpu", Values::all(2).with([("db0", 6), ("db1", 6)]))
        .container_dimension("cpu", Values::all(10))
        .constraint(CapacitySpec::new("host", "cpu").name("cpu fits"))
        .constraint(GroupCountSpec::new("rack", "job").name("half a job to a rack").limit(Limit::relative(0.5)))
        .goal(BalanceSpec::new("host", "cpu").name("even cpu"))
        .goal(Goal::new(MinimizeMovementSpec::new("host", "").name("moves").do_not_normalize(true)).tuple_pos(1))
        .build()
}
