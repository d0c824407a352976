//! Kubernetes, both ways.
//!
//! [`Snapshot`] reads what `kubectl get … -o json` prints, and makes a problem whose objects are pods.
//! `Checked::export_kubernetes` turns a solution into a script of cordons and evictions.

mod between;
mod export;
mod matching;
mod model;
mod nodes;
mod pod;
mod read;
mod rehearsal;
mod stays;

pub use export::export;
pub use model::ImportOptions;
pub use read::Snapshot;

/// The names by which an export finds its way in an imported problem.
mod names {
    pub const NODE: &str = "node";
    /// The dimension that is 1 for each pod that would have to be evicted from its node.
    pub const WORKLOAD: &str = "workload";
    /// The goal of `--consolidate`, and the one that marks `--balance`.
    pub const PRICE: &str = "node price";
    pub const EVEN_CPU: &str = "even cpu";
    /// A scope, and its only item, which holds the nodes that are not to be given up.
    pub const KEPT: &str = "kept";
}
