//! Which goal or constraint a variable or row is put down to.

use rustc_hash::FxHashSet;
use trimtab_ir::{Graph, Key, NodeId};

/// A position in [`Graph::terms`] or in [`Graph::requirements`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Term(u32),
    Requirement(u32),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Source {
    /// The search itself: a level that is settled, or an answer that is ruled out.
    #[default]
    Search,
    /// The objects of a class must all be somewhere.
    Class(u32),
    /// One key of a node, and the first to need that node.
    Node(Owner, NodeId, Key),
}

impl Owner {
    /// "goal" or "constraint", and the user's name for it.
    pub fn describe(self, graph: &Graph) -> (&'static str, &str) {
        let node = match self {
            Self::Requirement(at) => {
                return ("constraint", &graph.constraints()[graph.requirements()[at as usize].constraint].name);
            }
            Self::Term(at) => graph.terms()[at as usize].node,
        };
        if let Some(goal) = graph.goals().iter().find(|goal| goal.nodes.contains(&node)) {
            return ("goal", &goal.name);
        }
        // Any other term is a charge, built on the rows of its constraint: the last such rows below it.
        let below: FxHashSet<NodeId> = needed(graph, [node]).into_iter().collect();
        let rows = graph.constraints().iter().flat_map(|constraint| {
            constraint.rows.iter().flat_map(move |rows| [(rows.amount, constraint), (rows.judged, constraint)])
        });
        let charged =
            rows.filter(|(node, _)| below.contains(node) && !graph.is_constant(*node)).max_by_key(|found| found.0);
        ("constraint", charged.map_or("", |(_, constraint)| &constraint.name))
    }
}

/// The roots and all the nodes below them, inputs first.
pub(crate) fn needed(graph: &Graph, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let (mut seen, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
    while let Some(node) = pending.pop() {
        if seen.insert(node) {
            pending.extend(graph.node(node).inputs());
        }
    }
    let mut nodes = Vec::from_iter(seen);
    nodes.sort_unstable();
    nodes
}
