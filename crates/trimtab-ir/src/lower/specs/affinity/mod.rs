//! Specs that draw objects to places or to each other.

mod assignment_affinities;
