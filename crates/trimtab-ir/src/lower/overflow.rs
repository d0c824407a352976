//! Refusing a spec whose numbers, each of them allowed, could together pass the largest that can be computed with.

use super::Context;
use crate::{Graph, Interval, Node, NodeId, ZipOp};

/// Leaves room for adding up the terms of a level.
const LARGEST_TERM: f64 = 1e300;

/// Runs `lower`, and reports an error if any value that it adds to the graph could overflow.
pub(super) fn guarded(cx: &Context, lower: impl FnOnce()) {
    let (nodes, terms) = cx.builder().inspect(|graph| (graph.nodes().len(), graph.terms().len()));
    lower();
    let overflows = cx.builder().inspect(|graph| {
        let mut sums = graph.terms()[terms..].iter().filter(|term| is_bounded(graph, term.node)).map(|term| {
            graph.range(term.node).magnitude() * term.weight.abs() * graph.keys(graph.shape(term.node)) as f64
        });
        sums.any(|sum| sum > LARGEST_TERM) || graph.nodes().skip(nodes).any(|node| first_overflows(graph, node))
    });
    if overflows {
        cx.builder()
            .fail("a value could grow too large to compute with; look for a capacity or limit that is nearly 0");
    }
}

fn is_bounded(graph: &Graph, node: NodeId) -> bool {
    graph.range(node).magnitude().is_finite()
}

/// A quotient whose divisor can be 0 has no known bound either, which says nothing of its values.
fn first_overflows(graph: &Graph, node: NodeId) -> bool {
    let holds_zero = |range: Interval| range.low <= 0.0 && range.high >= 0.0;
    let is_unknown = matches!(*graph.node(node), Node::Zip(ZipOp::Divide, _, by) if holds_zero(graph.range(by)));
    !is_bounded(graph, node) && !is_unknown && graph.node(node).inputs().all(|input| is_bounded(graph, input))
}
