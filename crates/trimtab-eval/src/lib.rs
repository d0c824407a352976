//! Incremental evaluation of trimtab's expression graph.
