//! Specs that bound the load of scope items.

mod capacity_ratio;
mod capacity_spec;
mod multiple_or_capacity;
mod nested_scope_limit;
mod ras_rebalancing_movement;
