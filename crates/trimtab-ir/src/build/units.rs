//! The unit in which each constraint's rows are shown.

use trimtab_model::{Dimension, Measure, Problem};

use super::Builder;
use crate::{Graph, Node, NodeId, ZipOp};

/// Deeper than this, a load is no longer a plain amount.
const MOST_DEPTH: usize = 4;

impl Builder {
    /// Gives a constraint the unit of a dimension, if all its rows show amounts of that.
    pub(crate) fn note_units(&self, problem: &Problem) {
        let measured = problem.dimension_names().filter_map(|it| Some((problem.dimension(it)?, problem.measure(it)?)));
        let tables: Vec<_> = measured.flat_map(|(it, measure)| addresses(it).map(move |at| (at, measure))).collect();
        self.edit(|graph| {
            for at in 0..if tables.is_empty() { 0 } else { graph.constraints.len() } {
                let shown =
                    graph.constraints[at].rows.iter().map(|rows| rows.shown.map_or(rows.amount, |shown| shown.0));
                let each = shown.map(|node| measure_of(graph, node, &tables, MOST_DEPTH));
                graph.constraints[at].measure = each.reduce(|a, b| a.filter(|_| a == b)).flatten();
            }
        });
    }
}

fn addresses(dimension: &Dimension) -> impl Iterator<Item = usize> {
    match dimension {
        Dimension::Plain(sizes) => vec![sizes.as_ptr().addr()],
        Dimension::Sparse(sizes) => vec![sizes.as_ptr().addr()],
        Dimension::Vector(columns) => columns.iter().map(|sizes| sizes.as_ptr().addr()).collect(),
        _ => Vec::new(),
    }
    .into_iter()
}

fn measure_of(graph: &Graph, node: NodeId, tables: &[(usize, Measure)], depth: usize) -> Option<Measure> {
    match *graph.node(node) {
        Node::Load(ref load) => tables.iter().find(|table| table.0 == load.sizes.identity()).map(|table| table.1),
        // A vector's peak is a long chain of these.
        Node::Zip(ZipOp::Max, a, b) => measure_of(graph, a.max(b), tables, depth),
        Node::Zip(ZipOp::Add, a, b) => {
            [a, b].iter().find_map(|&it| measure_of(graph, it, tables, depth.checked_sub(1)?))
        }
        Node::Fold(_, ref route, input) if route.weights().all(|weight| weight == 1.0) => {
            measure_of(graph, input, tables, depth.checked_sub(1)?)
        }
        _ => None,
    }
}
