//! Local search for trimtab: greedy descent and annealing.
