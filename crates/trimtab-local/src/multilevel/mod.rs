//! Dividing a weighted graph of objects among places: merge what is strongly tied, again and again, solve the small
//! problem, and refine on the way back. Single moves cannot carry a cluster across a cut.
//!
//! It knows nothing of the engine. What it finds is a proposal, which the search carries out and repairs.

mod coarsen;
mod cycle;
mod refine;
mod ties;

pub(crate) use cycle::{Cycle, divide};
pub(crate) use ties::{Links, Rooms, Ties};
