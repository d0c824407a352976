//! OpenSearch and Elasticsearch, both ways.
//!
//! [`Snapshot`] reads what the `_cat` and settings APIs answer, and makes a problem whose objects are the copies of shards.
//! `Checked::export_opensearch` turns a solution into bodies for `_cluster/reroute`.

mod cluster;
mod export;
mod filters;
mod model;
mod read;

pub use export::export;
pub use model::ImportOptions;
pub use read::Snapshot;

/// The names by which an export finds its way in an imported problem.
mod names {
    pub const NODE: &str = "node";
    /// The partition whose groups are shards, each called `index/number`.
    pub const SHARD: &str = "shard";
    /// A scope whose empty items, such as `persistent key=value`, are the settings that an export overrides.
    pub const SETTINGS: &str = "settings";
    pub const REBALANCE: &str = "cluster.routing.rebalance.enable";
    pub const EXCLUDED: &str = "cluster.routing.allocation.exclude._name";
}

/// The cluster's own tools show sizes in powers of 1,024.
const UNIT: &str = "bytes as GiB";

fn size(bytes: f64) -> String {
    trimtab_model::amount(bytes, UNIT.parse().ok())
}
