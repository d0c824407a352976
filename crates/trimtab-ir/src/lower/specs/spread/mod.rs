//! Specs about how groups spread over scope items.

mod colocate_groups;
mod group_count;
