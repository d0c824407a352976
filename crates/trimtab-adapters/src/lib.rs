//! Adapters for real systems. Each only translates: from what the system's tools print to an ordinary problem, and from a
//! solution to files for the same tools. None connects to anything.
//!
//! A rule in the input that an adapter cannot state is never dropped. What it governs stays where it is, with a warning.

// What the adapters share is used in full only when all are built.
#![cfg_attr(
    not(all(feature = "kafka", feature = "kubernetes", feature = "opensearch")),
    allow(dead_code, unused_imports)
)]

mod dump;
mod imported;
#[cfg(feature = "kafka")]
pub mod kafka;
#[cfg(feature = "kubernetes")]
pub mod kubernetes;
#[cfg(feature = "opensearch")]
pub mod opensearch;
mod places;
mod replicas;
mod words;

pub use imported::{Exported, Imported};
