//! The expression graph that trimtab's specs lower to.
