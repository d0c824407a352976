//! The catalogue of constraints and goals. Specs hold names; lowering resolves and checks them.

mod affinity;
mod balance;
mod capacity;
mod common;
mod custom;
mod failover;
mod group_load;
mod kinds;
mod logic;
mod movement;
mod packing;
mod spread;
mod traffic;

pub use affinity::*;
pub use balance::*;
pub use capacity::*;
pub use common::*;
pub use custom::CustomSpec;
pub use failover::*;
pub use group_load::*;
pub use kinds::Spec;
pub(crate) use kinds::{KINDS, read_spec_entry};
pub use logic::*;
pub use movement::*;
pub use packing::*;
pub use spread::*;
pub use traffic::*;
