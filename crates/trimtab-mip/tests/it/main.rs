//! The linear model and the solvers, on graphs that are small enough to enumerate.

mod export;
mod fleet;
mod nodes;
mod pieces;
mod solvers;
