//! Plans, held against a replay that shares nothing with the planner.

mod bans;
mod copies;
mod judge;
mod limits;
mod orders;
mod random;
mod replay;
mod running;
mod support;
