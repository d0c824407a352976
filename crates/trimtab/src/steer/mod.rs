//! Solving with few moves, or close to an earlier answer. Both are changes to the graph, so any backend will do.

mod settle;

pub(crate) use settle::Price;
use settle::Settling;
use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, Verified, run_backend};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, Kept};

/// What a search is held to, besides its problem.
pub(crate) struct Steering<'a> {
    /// The container that each object is to keep to, where that is not the one it starts in.
    pub previous: Option<&'a [Option<ContainerId>]>,
    pub max_moves: Option<usize>,
    /// The price of a change, if changes have one.
    pub price: Option<Price>,
}

/// As [`run_backend`], under some steering.
pub(crate) fn run_steered(
    backend: &dyn Backend,
    graph: &Graph,
    run: &Run,
    &Steering { previous, max_moves, price }: &Steering<'_>,
) -> Result<Verified, BackendError> {
    let settling = price.map(|price| Settling { inner: backend, previous, max_moves, price });
    let inner = settling.as_ref().map_or(backend, |settling| settling);
    match max_moves {
        Some(most) => run_backend(&Capped { inner, most }, &graph.with_max_moves(most), run),
        None => run_backend(inner, graph, run),
    }
}

/// A backend that never answers with too many moves, even where nothing is feasible and they would come closer.
struct Capped<'a> {
    inner: &'a dyn Backend,
    most: usize,
}

impl Backend for Capped<'_> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let mut outcome = self.inner.solve(graph, run)?;
        if count_moves(graph, &outcome.assignment) > self.most {
            outcome.assignment = graph.initial().to_vec();
            if outcome.proof == Proof::Optimal {
                (outcome.proof, outcome.bound) = (Proof::None, Vec::new());
            }
        }
        Ok(outcome)
    }
}

/// The moves that [`Graph::with_max_moves`] counts.
pub(crate) fn count_moves(graph: &Graph, assignment: &[ContainerId]) -> usize {
    graph.initial().iter().zip(assignment).filter(|&(&from, &to)| from != to && Some(from) != graph.nowhere()).count()
}

/// How much of `previous` is in `assignment`.
pub(crate) fn kept(given: &[ContainerId], previous: &[Option<ContainerId>], assignment: &[ContainerId]) -> Kept {
    let mut kept = Kept::default();
    for ((given, previous), now) in given.iter().zip(previous).zip(assignment) {
        let Some(previous) = previous else { continue };
        kept.objects += 1;
        kept.changed += usize::from(now != previous);
        kept.moves += usize::from(previous != given);
        kept.moves_kept += usize::from(previous != given && now == previous);
    }
    kept
}
