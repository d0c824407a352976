//! Specs that even out load.

mod balance_spec;
mod balance_v2;
