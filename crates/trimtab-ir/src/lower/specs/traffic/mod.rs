//! Specs about traffic between scope items.

mod routing_latency;
