//! Safe orders for moves.
//!
//! A [`Planner`] first finds one safe sequence. Moves that a constraint allows only together form a *bundle* in it, and
//! objects are parked where moves wait for each other. From that sequence it derives what each bundle must really wait
//! for, and then runs them side by side as far as the limits allow. Every plan is replayed before it is given out.
//!
//! [`Reachable`] wraps a backend, so that its answer is one that a plan reaches.

mod blocked;
mod bundles;
mod draft;
mod flight;
mod joint;
mod narrowing;
mod options;
mod order;
mod parking;
mod planner;
mod publish;
mod quotas;
mod ranges;
mod rank;
mod reachable;
mod reasons;
mod replay;
mod resume;
mod rules;
mod schedule;
mod sleepers;
mod ties;
mod twins;

pub use options::PlanOptions;
pub use planner::Planner;
#[doc(hidden)]
pub use quotas::Quotas;
pub use reachable::Reachable;
pub use resume::Progress;
