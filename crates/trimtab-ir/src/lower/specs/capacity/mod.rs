//! Specs that bound the load of scope items.

mod capacity_spec;
