//! Specs that leave room for failures.

mod capacity_with_supply_and_dr;
mod disaster_recovery_capacity;
mod drain_capacity;
mod failover_capacity;
mod sr_buffer_capacity;
