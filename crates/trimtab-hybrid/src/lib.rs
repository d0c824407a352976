//! Large-neighbourhood search for trimtab, over any two backends.
//!
//! One backend searches the whole problem. The other solves small pieces of it exactly, which finds exchanges of many
//! objects for many that no list of moves holds. A piece is a [`Graph`] of its own, so any backend can solve it.

mod budget;
mod choose;
mod search;
mod survey;

use trimtab_backend::{Backend, BackendError, Outcome, Run};
use trimtab_ir::Graph;

/// A backend that takes turns between a searcher and an exact backend.
///
/// It claims a proof only if the searcher has one, or if a piece has grown to be the whole problem. A piece that the
/// exact backend refuses or fails at is skipped, so it takes any problem that the searcher takes.
#[derive(Clone, Debug)]
pub struct Hybrid<S, E> {
    searcher: S,
    exact: E,
}

impl<S: Backend, E: Backend> Hybrid<S, E> {
    /// `searcher` works on the whole problem, and `exact` on pieces.
    pub fn new(searcher: S, exact: E) -> Self {
        Self { searcher, exact }
    }
}

impl<S: Backend, E: Backend> Backend for Hybrid<S, E> {
    fn name(&self) -> &str {
        "hybrid"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        search::solve(&self.searcher, &self.exact, graph, run)
    }
}
