//! Writing a graph again, over other objects or containers.

use super::Builder;
use crate::{Graph, Load, Node, NodeId};

impl Builder {
    /// Gives this builder all the terms, requirements, goals and constraints of `whole`. `rewrite` is given each node
    /// that they need, with the copies of its inputs, and writes what stands for it.
    pub(super) fn rebuild(&self, whole: &Graph, mut rewrite: impl FnMut(NodeId, Node) -> NodeId) -> Vec<NodeId> {
        let (is_used, mut copies) = (whole.nodes_in_use(), Vec::<NodeId>::new());
        for node in whole.nodes() {
            let copy = || whole.node(node).with_inputs(|input| copies[input.index()]);
            copies.push(if is_used[node.index()] { rewrite(node, copy()) } else { node });
        }
        self.edit(|graph| {
            (graph.levels, graph.terms, graph.requirements) =
                (whole.levels, whole.terms.clone(), whole.requirements.clone());
            (graph.goals, graph.constraints) = (whole.goals.clone(), whole.constraints.clone());
            graph.roots().for_each(|root| *root = copies[root.index()]);
        });
        copies
    }
}

impl Graph {
    pub(super) fn roots(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let rows = self.constraints.iter_mut().flat_map(|constraint| &mut constraint.rows).flat_map(|rows| {
            let shown = rows.shown.iter_mut().flat_map(|(load, limit)| [load, limit]);
            [&mut rows.judged, &mut rows.amount].into_iter().chain(shown)
        });
        rows.chain(self.terms.iter_mut().map(|term| &mut term.node))
            .chain(self.requirements.iter_mut().map(|requirement| &mut requirement.node))
            .chain(self.goals.iter_mut().flat_map(|goal| &mut goal.nodes))
    }

    /// For each node, whether a term, a requirement, a goal or a constraint depends on it.
    pub fn nodes_in_use(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.entries.len()];
        self.clone().roots().for_each(|root| is_used[root.index()] = true);
        for node in self.nodes().rev() {
            if is_used[node.index()] {
                self.node(node).inputs().for_each(|input| is_used[input.index()] = true);
            }
        }
        is_used
    }

    pub(super) fn loads_in_use(&self) -> Vec<&Load> {
        let is_used = self.nodes_in_use();
        let loads = self.nodes().filter(|node| is_used[node.index()]).filter_map(|node| match self.node(node) {
            Node::Load(load) => Some(load),
            _ => None,
        });
        loads.collect()
    }
}
