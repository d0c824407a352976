//! Some objects and containers as a graph of their own, with all else folded into constants.
//!
//! An axis keeps only the keys that those can touch, so making and solving a subproblem costs what its own size does.

mod keys;
mod shared;
mod writer;

use keys::{Cut, Numbering};
use shared::SharedLimit;
use trimtab_model::{ContainerId, ObjectId};
use writer::Writer;

use crate::{Family, Graph, Node, Values};

/// A graph at one assignment, of which any number of threads can take subproblems.
pub struct Whole<'a> {
    graph: &'a Graph,
    base: &'a [ContainerId],
    /// By node: the values of the loads, folds and constants that are in use.
    families: Vec<Option<Family>>,
    /// By axis: whether a change at some of its keys leaves the values at the others alone.
    is_separable: Vec<bool>,
    shared: Vec<SharedLimit>,
}

/// What a subproblem may use of a limit that containers outside it count against too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limits {
    /// All that is left, as nothing else moves meanwhile.
    All,
    /// The share of its containers, so that subproblems with different containers can be solved at once. This covers the
    /// limits on single loads that have no groups.
    Shared,
}

/// A part of a problem. Its score is that of the whole less a constant at each level, up to rounding, and it has those
/// of the whole's rows that it can change.
#[derive(Clone, Debug)]
pub struct Subproblem {
    /// Its objects and containers are numbered by their positions in the lists that it was made of. If some objects
    /// started in other containers, a few more follow, which a requirement keeps empty.
    pub graph: Graph,
    /// Where the base has its objects.
    pub start: Vec<ContainerId>,
    objects: Vec<ObjectId>,
    containers: Vec<ContainerId>,
}

impl Subproblem {
    /// Puts the objects of `whole` where an assignment of the subproblem has them. One that is in a container that must be
    /// empty stays where it is.
    pub fn apply(&self, assignment: &[ContainerId], whole: &mut [ContainerId]) {
        for (object, at) in self.objects.iter().zip(assignment) {
            whole[object.index()] = self.containers.get(at.index()).copied().unwrap_or(whole[object.index()]);
        }
    }
}

impl<'a> Whole<'a> {
    /// The graph of `values`, at their assignment.
    pub fn new(values: &Values<'a>) -> Self {
        Self { shared: shared::all(values), ..Self::for_one_at_a_time(values) }
    }

    /// The same, and quicker to make, for subproblems that all take [`Limits::All`].
    pub fn for_one_at_a_time(values: &Values<'a>) -> Self {
        let (graph, is_used) = (values.graph(), values.graph().nodes_in_use());
        let is_kept = |node| matches!(graph.node(node), Node::Load(_) | Node::Fold(..) | Node::Constant(_));
        let family =
            |node: crate::NodeId| (is_used[node.index()] && is_kept(node)).then(|| values.family(node).clone());
        Self {
            graph,
            base: values.assignment(),
            families: graph.nodes().map(family).collect(),
            is_separable: keys::separable_axes(graph, &is_used),
            shared: Vec::new(),
        }
    }

    /// The problem of placing `objects` on `containers`, while all other objects stay where they are.
    ///
    /// It is an error if an object or a container is unknown or listed twice, or if an object is in none of `containers`.
    pub fn subproblem(
        &self,
        objects: &[ObjectId],
        containers: &[ContainerId],
        limits: Limits,
    ) -> Result<Subproblem, String> {
        Numbering::of("object", self.graph.objects(), objects.iter().map(|object| object.0))?;
        let numbers = Numbering::of("container", self.graph.containers(), containers.iter().map(|at| at.0))?;
        let start = objects.iter().map(|object| {
            let at = numbers.get(self.base[object.index()].0).map(ContainerId);
            at.ok_or_else(|| format!("object {} is in none of the piece's containers", object.0))
        });
        let start: Vec<_> = start.collect::<Result<_, _>>()?;
        let cut = Cut::new(self.graph, &self.is_separable, objects, numbers);
        let mut writer = Writer::new(self.graph, &self.families, &cut, &start);
        let copies = writer.copy_all();
        for limit in self.shared.iter().filter(|_| limits == Limits::Shared) {
            limit.divide(&cut, writer.builder.expr(copies[limit.node.index()]));
        }
        let graph = writer.finish()?;
        Ok(Subproblem { graph, start, objects: objects.to_vec(), containers: containers.to_vec() })
    }
}
