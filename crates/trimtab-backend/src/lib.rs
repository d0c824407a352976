//! The trait that trimtab's solvers implement.
