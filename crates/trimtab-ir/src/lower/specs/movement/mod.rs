//! Specs about what may move, and where to.

mod allowed_places;
mod avoid_assignments;
mod avoid_moving;
mod bipartite_swaps;
mod exclusive_swaps;
mod group_move_limit;
mod minimize_movement;
mod moves_in_progress;
mod non_accepting;
mod throttling;
mod trades;

pub(in crate::lower) use moves_in_progress::moves_in_progress;
