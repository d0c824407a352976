//! Racks into datacenters, under limits of power and cooling, and spread over fault domains.

use trimtab::specs::{CapacitySpec, GroupCountSpec, ToFreeSpec};
use trimtab::{Constraint, Invalid, Problem, Values};

use crate::numbered;

/// Ten racks wait at the dock. Each hall has its own power feed, which can fail; a datacenter's halls share cooling.
pub fn problem() -> Result<Problem, Invalid> {
    let kinds =
        [("gpu", numbered("gpu", 0..3)), ("storage", numbered("storage", 0..3)), ("web", numbered("web", 0..4))];
    let by_kind = |sizes: [u32; 3]| {
        kinds.iter().zip(sizes).flat_map(|((_, racks), size)| racks.iter().map(move |rack| (rack, size)))
    };
    let halls = ["east1", "east2", "west1", "west2"];
    Problem::builder("rack", "hall")
        .container("dock", kinds.iter().flat_map(|(_, racks)| racks))
        .empty_containers(halls)
        .scope("datacenter", [("east", ["east1", "east2"]), ("west", ["west1", "west2"])])
        .scope("feed", halls.map(|hall| (format!("{hall}-feed"), [hall])))
        .partition("kind", kinds.clone())
        .object_dimension("power_kw", by_kind([30, 10, 15]))
        .object_dimension("cooling_kw", by_kind([28, 8, 12]))
        .scope_dimension("feed", "power_kw", Values::all(55))
        .scope_dimension("datacenter", "cooling_kw", [("east", 60), ("west", 100)])
        .constraint(Constraint::hard(ToFreeSpec::new(["dock"]).name("install everything")))
        .constraint(CapacitySpec::new("feed", "power_kw").name("power"))
        .constraint(CapacitySpec::new("datacenter", "cooling_kw").name("cooling"))
        .constraint(GroupCountSpec::new("feed", "kind").name("one of a kind to a feed"))
        .build()
}
