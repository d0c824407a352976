//! Specs that draw objects to places or to each other.

mod assignment_affinities;
mod exclusive_objects;
mod flow;
mod group_assignment_affinities;
mod items_affinity;
mod object_affinities;
mod pair_affinities;
mod scope_affinities;
mod working_set;
