//! Other questions about the same nodes.

use crate::{Graph, NodeId, Requirement, Term};

impl Graph {
    /// The problem of coming closest to feasible: nothing is required, and the objective is how far the requirements
    /// are missed in all. A piece of it can make progress even where it cannot mend a row by itself.
    #[must_use]
    pub fn shortfall(&self) -> Self {
        let terms = self.requirements.iter().map(|rule| Term { node: rule.node, weight: 1.0, level: 0 }).collect();
        Self { levels: 1, has_mending_level: false, terms, requirements: Vec::new(), ..self.clone() }
    }

    /// The same problem without the requirements for which `is_dropped` holds.
    #[must_use]
    pub fn without_requirements(mut self, is_dropped: impl Fn(usize) -> bool) -> Self {
        let kept = self.requirements.iter().enumerate().filter(|&(at, _)| !is_dropped(at));
        self.requirements = kept.map(|(_, &must)| must).collect();
        self
    }

    /// The problem of keeping the `required` nodes from being positive, each on behalf of a constraint, while the sum
    /// of each of `minimized` is kept low at its level. The built-in constraints stay required.
    #[doc(hidden)]
    #[must_use]
    pub fn asking(&self, required: &[(usize, NodeId)], minimized: &[(usize, NodeId)]) -> Self {
        let built_in = self.requirements.iter().filter(|must| self.constraints[must.constraint].is_built_in);
        let asked = required.iter().map(|&(constraint, node)| Requirement { node, constraint });
        Self {
            levels: minimized.iter().map(|term| term.0).fold(self.placing_levels, usize::max) + 1,
            terms: minimized.iter().map(|&(level, node)| Term { node, weight: 1.0, level }).collect(),
            requirements: asked.chain(built_in.copied()).collect(),
            has_mending_level: false,
            goals: Vec::new(),
            ..self.clone()
        }
    }
}
