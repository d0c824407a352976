//! Specs about how groups spread over scope items.

mod colocate_groups;
mod diversify_within_scope_item;
mod exclusive_groups;
mod group_count;
mod group_dependency;
mod group_diversity;
mod group_isolation_limit;
mod group_neighbors;
mod group_skew;
mod move_group;
mod sum_of_max;
