//! Noting whether any value ties the groups of a partition to each other.
//!
//! It is noted as nodes are asked for, since a node that is folded to a constant leaves no trace in the graph.

use rustc_hash::FxHashSet;

use crate::{AxisKind, Fold, Graph, Interval, Node, NodeId, Route, Shape, ZipOp};

#[derive(Default)]
pub(super) struct Ties {
    /// The nodes that hold a sum over groups, and the constants that hold what some containers have at the start.
    sums: FxHashSet<NodeId>,
    loads_at_start: FxHashSet<NodeId>,
}

fn group_axes(graph: &Graph, shape: Shape) -> usize {
    shape.axes().filter(|&axis| graph.axis(axis).kind() == AxisKind::Groups).count()
}

impl Ties {
    /// Whether `node`, which has become `added`, makes one group's rows or costs depend on any object outside it.
    pub fn note(&mut self, graph: &Graph, (shape, node): (Shape, &Node), added: NodeId) -> bool {
        let is_grouped = |node: NodeId| group_axes(graph, graph.shape(node)) > 0;
        let inputs = || node.inputs().filter(|&input| graph.range(input) != Interval::ZERO);
        let (has_sum, has_start) =
            (inputs().any(|it| self.sums.contains(&it)), inputs().any(|it| self.loads_at_start.contains(&it)));
        let drops_groups = inputs().any(is_grouped) && group_axes(graph, shape) == 0;
        let ties = match *node {
            _ if group_axes(graph, shape) > 1 => true,
            Node::Fold(Fold::Sum, Route::All | Route::Keep(_), input) => drops_groups && graph.is_constant(input),
            Node::Fold(_, Route::Along { from_side, .. }, input) => {
                has_sum
                    || graph.shape(input).axis(from_side).is_some_and(|it| graph.axis(it).kind() == AxisKind::Groups)
            }
            Node::Fold(..) => has_sum || drops_groups,
            Node::Join(..) => has_sum || inputs().any(is_grouped),
            _ if group_axes(graph, shape) == 1 => {
                has_start || inputs().any(|it| !is_grouped(it) && !graph.is_constant(it))
            }
            Node::Zip(ZipOp::Add | ZipOp::Subtract, ..) => false,
            Node::Zip(ZipOp::Multiply, a, b) => has_sum && !graph.is_constant(a) && !graph.is_constant(b),
            Node::Zip(ZipOp::Divide, _, b) => has_sum && !graph.is_constant(b),
            _ => has_sum,
        };
        self.sums.extend(((has_sum || drops_groups) && !graph.is_constant(added)).then_some(added));
        self.loads_at_start
            .extend((has_start && graph.is_constant(added) && graph.range(added).single().is_none()).then_some(added));
        ties
    }

    /// The same for a node whose values at the start have become the constant `frozen`.
    pub fn note_frozen(&mut self, graph: &Graph, node: NodeId, frozen: NodeId) -> bool {
        let is_own =
            group_axes(graph, graph.shape(node)) > 0 || [0.0, 1.0].map(Interval::point).contains(&graph.range(frozen));
        self.loads_at_start.extend((!is_own).then_some(frozen));
        self.sums.contains(&node)
    }

    pub fn is_sum(&self, node: NodeId) -> bool {
        self.sums.contains(&node)
    }
}
