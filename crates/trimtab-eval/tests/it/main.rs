//! Incremental evaluation, checked against evaluation from scratch.

mod random_graphs;
mod tiers;
