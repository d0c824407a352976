//! Packing classes of like objects into a few kinds of container, by *patterns*: how many of each class share one.
//!
//! The linear program over all patterns (Gilmore and Gomory) has nearly always the true least cost, and rounding its
//! answer one pattern at a time finds packings that waste almost nothing. Only limits on single containers are heeded.

mod dive;
mod knapsack;
mod packing;
mod simplex;

pub(crate) use dive::Packer;
pub(crate) use packing::Packing;
