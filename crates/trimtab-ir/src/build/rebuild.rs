//! Writing a graph again, over other objects or containers.

use super::Builder;
use crate::{Graph, Load, Node, NodeId, Shape};

impl Builder {
    /// Gives this builder all the terms, requirements, goals and constraints of `whole`, whose axes it takes over.
    /// `rewrite` writes what stands for each load.
    pub(super) fn rebuild(
        self,
        whole: &Graph,
        mut rewrite: impl FnMut(&Self, &Load, Shape) -> NodeId,
    ) -> Result<Graph, String> {
        self.edit(|graph| graph.axes.clone_from(&whole.axes));
        let (is_used, mut copies) = (whole.nodes_in_use(), Vec::<NodeId>::new());
        for node in whole.nodes() {
            copies.push(match whole.node(node) {
                _ if !is_used[node.index()] => node,
                Node::Load(load) => rewrite(&self, load, whole.shape(node)),
                other => self.add(whole.shape(node), other.with_inputs(|input| copies[input.index()])).node,
            });
        }
        let mut graph = Graph {
            levels: whole.levels,
            terms: whole.terms.clone(),
            requirements: whole.requirements.clone(),
            goals: whole.goals.clone(),
            constraints: whole.constraints.clone(),
            ..self.finish()?
        };
        graph.roots().for_each(|root| *root = copies[root.index()]);
        Ok(graph)
    }
}

impl Graph {
    fn roots(&mut self) -> impl Iterator<Item = &mut NodeId> {
        let rows = self.constraints.iter_mut().flat_map(|constraint| &mut constraint.rows).flat_map(|rows| {
            let shown = rows.shown.iter_mut().flat_map(|(load, limit)| [load, limit]);
            [&mut rows.judged, &mut rows.amount].into_iter().chain(shown)
        });
        rows.chain(self.terms.iter_mut().map(|term| &mut term.node))
            .chain(self.requirements.iter_mut().map(|requirement| &mut requirement.node))
            .chain(self.goals.iter_mut().flat_map(|goal| &mut goal.nodes))
    }

    /// For each node, whether a term, a requirement, a goal or a constraint depends on it.
    pub(super) fn nodes_in_use(&self) -> Vec<bool> {
        let mut is_used = vec![false; self.entries.len()];
        self.clone().roots().for_each(|root| is_used[root.index()] = true);
        for node in self.nodes().rev() {
            if is_used[node.index()] {
                self.node(node).inputs().for_each(|input| is_used[input.index()] = true);
            }
        }
        is_used
    }
}
