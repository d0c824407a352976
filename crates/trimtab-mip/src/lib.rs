//! Exact backends for trimtab: one linearization of the expression graph, and thin adapters for the solvers.
//!
//! | Feature | Constructor | Needs |
//! |---|---|---|
//! | `microlp` | `Exact::microlp` | nothing |
//! | `highs` | `Exact::highs` | a C++ compiler, CMake and libclang |
//! | `cbc` | `Exact::cbc` | the CBC library |
//! | `good_lp` | `Exact::good_lp` | whichever solver it is given |
//!
//! [`export`] writes the same model for any other solver, and needs no feature.

// Without a solver only the export is reachable, and no one solver uses all that a job offers.
#![cfg_attr(not(all(feature = "highs", feature = "cbc")), allow(dead_code))]

mod audit;
mod circuit;
mod classes;
mod export;
mod job;
mod limits;
mod linearize;
mod model;
mod program;
mod search;
mod solvers;
mod source;
mod symmetry;

use std::fmt;
use std::sync::Arc;

#[doc(hidden)]
pub use audit::audit;
pub use classes::{Piece, Size};
pub use export::{Format, Names, export};
#[cfg(feature = "good_lp")]
pub use good_lp;
use trimtab_backend::{Backend, BackendError, Outcome, Run};
use trimtab_ir::Graph;

/// A backend that proves its answers with a mixed-integer solver.
///
/// [`Run::iterations`] counts branch-and-bound nodes. The solver runs on one thread of its own. If it does not return by
/// the deadline, or soon after a cancellation, that thread is left to finish by itself.
#[derive(Clone)]
pub struct Exact {
    name: String,
    solver: Arc<dyn job::Solver>,
    memory: Option<usize>,
    may_enumerate: bool,
}

impl Exact {
    fn new(name: &str, solver: impl job::Solver + 'static) -> Self {
        Self { name: name.into(), solver: Arc::new(solver), memory: None, may_enumerate: true }
    }

    /// Refuses models that would need more than this many bytes. By default the limit is the machine's memory.
    #[must_use]
    pub fn with_memory_limit(self, bytes: usize) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The solver alone, even where trying every assignment would make up for its precision, so that tests can hold it
    /// against known optima.
    #[doc(hidden)]
    #[must_use]
    pub fn without_enumeration(self) -> Self {
        Self { may_enumerate: false, ..self }
    }

    /// Solves a piece, with all other objects fixed at [`Run::start`]. The proof and bound speak of the piece alone.
    ///
    /// The model's size follows that of the piece. The whole graph is still scored once, and again for each answer.
    pub fn solve_piece(&self, graph: &Graph, piece: Piece, run: &Run) -> Result<Outcome, BackendError> {
        if !piece.lies_within(graph) {
            return Err(BackendError::Failed("the piece has an object or a container that the problem lacks".into()));
        }
        search::search(self, graph, piece, run)
    }
}

impl Backend for Exact {
    fn name(&self) -> &str {
        &self.name
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        self.solve_piece(graph, Piece::whole(graph), run)
    }
}

impl fmt::Debug for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exact").field("name", &self.name).finish_non_exhaustive()
    }
}
