//! Kafka, both ways.
//!
//! [`Snapshot`] reads what Kafka's tools print, and makes an ordinary problem of it, whose objects are replicas.
//! [`Reassignment`] turns a solution of that problem into the files that Kafka's tools take.
//!
//! The replicas of a partition are interchangeable, so the problem says nothing of leaders. They are chosen afterwards,
//! exactly, among the replicas that the solution leaves: that way no byte ever moves for the sake of a leader.

mod cluster;
mod export;
mod model;
mod names;
mod read;

pub use export::{ExportOptions, Reassignment};
pub use model::ImportOptions;
pub use read::Snapshot;
