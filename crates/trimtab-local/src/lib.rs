//! Local search for trimtab. `docs/architecture.md` says how its parts fit together.
//!
//! The search knows the graph's nodes and nothing of specs. What it needs in order to aim, to cross plateaus and to
//! set its temperatures, it derives from the graph and from moves that it samples.

mod bounds;
mod budget;
mod destinations;
mod disjoint_sets;
mod enumerate;
mod moves;
mod multilevel;
mod parallel;
mod params;
mod pieces;
mod placing;
mod pricing;
mod random;
mod schedule;
mod search;
mod select;
mod solve;
mod state;
mod strategies;
mod structure;
mod tidy;

use trimtab_backend::{Backend, BackendError, Outcome, Run};
use trimtab_ir::Graph;

/// The local-search backend. It takes any problem, and needs no settings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Local {
    skips_enumeration: bool,
    cuts_any_size: bool,
}

impl Local {
    /// The backend as users get it. A problem with few enough assignments is proved by trying them all.
    pub fn new() -> Self {
        Self::default()
    }

    /// The search alone, even on the smallest problems, so that tests can hold it against their known optima.
    #[doc(hidden)]
    pub fn without_enumeration() -> Self {
        Self { skips_enumeration: true, ..Self::default() }
    }

    /// A search that takes even a small problem in pieces, so that tests of that can be quick.
    #[doc(hidden)]
    pub fn in_pieces() -> Self {
        Self { cuts_any_size: true, ..Self::default() }
    }
}

impl Backend for Local {
    fn name(&self) -> &str {
        "local"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let solver = solve::Solver::new(!self.skips_enumeration);
        placing::around(graph, run, |graph, run| pieces::around(graph, run, self.cuts_any_size, solver))
    }
}
