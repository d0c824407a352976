//! Writing a graph.

mod asking;
mod compare;
mod compose;
mod expr;
mod intern;
mod leaves;
mod mending;
mod merge;
mod placing;
mod policy;
mod rebuild;
mod reshape;
mod steer;
mod subproblem;
mod ties;
mod units;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

pub use expr::{Expr, Operand};
pub use leaves::LoadOf;
pub use merge::Merged;
pub use policy::{Charge, RowOf, Rows};
use rustc_hash::FxHashMap;
pub use subproblem::{Limits, Subproblem, Whole};
use trimtab_model::ContainerId;

use crate::{Axis, AxisId, Family, Goal, Graph, NOWHERE, Node, NodeId, Shape, Sizes, Term, Values};

/// A graph that is being written.
///
/// Writing an expression never fails on the spot. The first mistake, such as axes that do not fit, is kept for
/// [`Self::take_error`] and [`Self::finish`], and the expression stands for 0.
pub struct Builder {
    draft: RefCell<Draft>,
    /// Container → 0, for loads that are summed over all places. [`Graph::nowhere`] is not one.
    everywhere: Arc<[u32]>,
    /// Container → itself.
    itself: Arc<[u32]>,
    shares: placing::Shares,
    /// What a count is: how many objects each one stands for.
    pub(crate) counts: Sizes,
}

struct Draft {
    graph: Graph,
    known: FxHashMap<(Shape, Node), NodeId>,
    /// The values under the initial assignment that have been worked out so far.
    at_start: Vec<OnceCell<Family>>,
    /// Node → the constant that it is at the start.
    frozen: FxHashMap<NodeId, NodeId>,
    ties: ties::Ties,
    error: Option<String>,
}

impl Draft {
    fn at_start<T>(&mut self, read: impl FnOnce(&Values<'_>) -> T) -> T {
        let values = Values::resume(&self.graph, &self.graph.initial, std::mem::take(&mut self.at_start));
        let result = read(&values);
        self.at_start = values.into_families();
        result
    }
}

impl Builder {
    /// An empty graph. `initial` is `given` with the moves in progress carried out.
    pub fn new(containers: usize, given: Arc<[ContainerId]>, initial: Arc<[ContainerId]>) -> Self {
        Self::extending(Graph {
            containers,
            given,
            home: initial.clone(),
            initial,
            axes: Vec::new(),
            entries: Vec::new(),
            levels: 1,
            placing_levels: 0,
            has_mending_level: false,
            ties_groups: false,
            together: None,
            terms: Vec::new(),
            requirements: Vec::new(),
            goals: Vec::new(),
            constraints: Vec::new(),
        })
    }

    /// Goes on from a finished graph, whose nodes keep their numbers. A backend adds its private guidance so.
    pub fn extending(graph: Graph) -> Self {
        let known = graph.nodes().map(|node| ((graph.shape(node), graph.node(node).clone()), node)).collect();
        let place = |at| if graph.nowhere() == Some(ContainerId(at)) { NOWHERE } else { 0 };
        Self {
            shares: placing::Shares::default(),
            counts: Sizes::Unit,
            everywhere: (0..graph.containers as u32).map(place).collect(),
            itself: (0..graph.containers as u32).collect(),
            draft: RefCell::new(Draft {
                graph,
                known,
                at_start: Vec::new(),
                frozen: FxHashMap::default(),
                ties: ties::Ties::default(),
                error: None,
            }),
        }
    }

    /// Adds an axis. Two axes are different even if they have the same name and keys.
    pub fn axis(&self, axis: Axis) -> AxisId {
        let axes = &mut self.draft.borrow_mut().graph.axes;
        axes.push(axis);
        AxisId(axes.len() as u32 - 1)
    }

    /// Looks at the graph so far. `read` must not write expressions.
    pub fn inspect<T>(&self, read: impl FnOnce(&Graph) -> T) -> T {
        read(&self.draft.borrow().graph)
    }

    /// Looks at values under the initial assignment. `read` must not write expressions.
    pub fn at_start<T>(&self, read: impl FnOnce(&Values<'_>) -> T) -> T {
        self.draft.borrow_mut().at_start(read)
    }

    /// A node of this graph as an expression.
    pub fn expr(&self, node: NodeId) -> Expr<'_> {
        Expr { builder: self, node }
    }

    /// Adds a goal, whose value is the sum of `parts` over all their keys.
    pub fn goal(&self, name: impl Into<String>, parts: &[Expr<'_>], weight: f64, level: usize) {
        parts.iter().for_each(|part| self.add_term(*part, weight, level));
        let graph = &mut self.draft.borrow_mut().graph;
        graph.levels = graph.levels.max(level + 1);
        graph.goals.push(Goal { name: name.into(), nodes: parts.iter().map(|part| part.node).collect() });
    }

    fn add_term(&self, part: Expr<'_>, weight: f64, level: usize) {
        if weight != 0.0 && !part.is_zero() {
            self.draft.borrow_mut().graph.terms.push(Term { node: part.node, weight, level });
        }
    }

    /// Records a mistake, and gives the 0 that stands in for the expression.
    pub fn fail(&self, message: impl Into<String>) -> Expr<'_> {
        let node = self.draft.borrow_mut().fail(message.into());
        self.expr(node)
    }

    /// The first mistake since the last call.
    pub fn take_error(&self) -> Option<String> {
        self.draft.borrow_mut().error.take()
    }

    /// The graph, or the first mistake that has not been taken.
    pub fn finish(self) -> Result<Graph, String> {
        let draft = self.draft.into_inner();
        draft.error.map_or(Ok(draft.graph), Err)
    }

    fn edit(&self, change: impl FnOnce(&mut Graph)) {
        change(&mut self.draft.borrow_mut().graph);
    }

    fn add(&self, shape: Shape, node: Node) -> Expr<'_> {
        let node = self.draft.borrow_mut().add(shape, node);
        self.expr(node)
    }
}
