//! Incremental evaluation of trimtab's expression graph: what a move would change, and applying it.
//!
//! A [`Program`] sorts the graph's terms and requirements into four tiers, fastest first:
//!
//! 1. *Lanes*, which are piecewise functions of one load by place, [`Vector`]s and [`Pairs`]. The [`Screen`] prices many
//!    candidates at once on these.
//! 2. *Kernels*: the same for loads by group, and for a sum of such cells that is bent once more.
//! 3. *Small groups*: any formula within a group of a few objects, worked out afresh.
//! 4. A general propagator, for any other node.
//!
//! An [`Engine`] holds one assignment and the state of all four. Tiers 2 to 4 together are called *the rest*.

mod channel;
mod compile;
mod drift;
mod engine;
mod general;
mod kernel;
mod placement;
mod reach;
mod rows;
mod screen;
mod small_groups;
mod trial;

pub use channel::Channel;
pub use compile::{Guide, Program};
pub use drift::drift;
pub use engine::Engine;
pub use kernel::Ledger;
pub use placement::Placement;
pub use rows::Subject;
pub use screen::{BATCH, Bend, Breakpoint, Lane, Pairs, Pressure, Screen, Vector};
pub use trial::Move;
