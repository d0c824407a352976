//! The finished graph, as backends see it.

mod faint;
mod family;
mod fold;
mod formula;
mod interval;
mod load;
mod node;
mod ops;
mod shape;
mod sparse;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use family::Family;
pub(crate) use family::sort_cells;
pub use fold::{Fold, Route};
pub use formula::{Formula, Step};
pub use interval::Interval;
pub use load::{Counting, Groups, Load, Memberships, NOWHERE, Origin, PlaceSizes, Sizes};
pub use node::{Node, NodeId};
pub use ops::{MapOp, TOLERANCE, ZipOp};
pub use shape::{Axis, AxisId, AxisKind, Key, Shape};
pub use sparse::SparseRows;
use trimtab_model::{ContainerId, Measure};

use crate::Policy;

/// A part of the objective: a node's values, summed over all its keys, times a weight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Term {
    /// What is summed.
    pub node: NodeId,
    /// The factor on the sum.
    pub weight: f64,
    /// The position in the objective tuple.
    pub level: usize,
}

/// What a feasible assignment must meet: a node that is at most [`TOLERANCE`] at every key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Requirement {
    /// How far each part is past what its policy allows; never negative.
    pub node: NodeId,
    /// The position in [`Graph::constraints`] of the constraint that asks for it.
    pub constraint: usize,
}

/// A goal, for reporting. Its part of the objective is among the terms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Goal {
    /// The user's name for it.
    pub name: String,
    /// Its value before the weight is the sum of these nodes over all their keys.
    pub nodes: Vec<NodeId>,
}

/// One family of a constraint's parts, for reporting.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RowNodes {
    /// Each part's excess, scaled so that it is broken above [`TOLERANCE`]; never negative.
    pub judged: NodeId,
    /// Each part's excess as it is charged; never negative.
    pub amount: NodeId,
    /// The load and its limit, in the user's own units, where the part has them.
    pub shown: Option<(NodeId, NodeId)>,
}

/// A constraint, for reporting. Its policy has been turned into terms and requirements.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constraint {
    /// The user's name for it.
    pub name: String,
    /// How it binds.
    pub policy: Policy,
    /// Whether it is no spec of the problem, but a rule of placing or of a run. These come last.
    pub is_built_in: bool,
    /// Whether its rows that start broken are charged at the [`Graph::mending_level`].
    pub comes_first: bool,
    /// Its parts.
    pub rows: Vec<RowNodes>,
    /// What the loads and limits of its rows count, if the problem says.
    pub measure: Option<Measure>,
}

/// A node with what is known of it without an assignment.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub node: Node,
    pub shape: Shape,
    pub range: Interval,
    pub background: Interval,
    pub is_constant: bool,
    /// Whether it rests on a difference, of which rounding can leave something where the true value is 0.
    pub may_cancel: bool,
    pub depth: u32,
    /// For a load, its values at the start and how long they took. Lowering, scoring and searching all want them.
    pub at_start: Option<Arc<OnceLock<(Family, Duration)>>>,
}

/// A problem as expressions: what to minimize, and what must hold.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) containers: usize,
    pub(crate) given: Arc<[ContainerId]>,
    pub(crate) initial: Arc<[ContainerId]>,
    pub(crate) home: Arc<[ContainerId]>,
    pub(crate) axes: Vec<Axis>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) levels: usize,
    /// Above 0 exactly when the last container stands for none.
    pub(crate) placing_levels: usize,
    pub(crate) has_mending_level: bool,
    pub(crate) ties_groups: bool,
    pub(crate) together: Option<Groups>,
    pub(crate) terms: Vec<Term>,
    pub(crate) requirements: Vec<Requirement>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) constraints: Vec<Constraint>,
}

impl Graph {
    /// How much longer than the start another assignment will take to evaluate, for what is known of the start.
    #[doc(hidden)]
    pub fn time_saved_at_start(&self) -> Duration {
        self.entries.iter().filter_map(|entry| entry.at_start.as_ref()?.get()).map(|known| known.1).sum()
    }

    /// The number of objects.
    pub fn objects(&self) -> usize {
        self.given.len()
    }

    /// The number of containers, [`Self::nowhere`] included.
    pub fn containers(&self) -> usize {
        self.containers
    }

    /// The last container, if it stands for none: an object in it is unplaced, and counts in no spec.
    ///
    /// A backend may treat it as any other. Terms charge for what is in it, and requirements say what may be.
    #[inline]
    pub fn nowhere(&self) -> Option<ContainerId> {
        (self.placing_levels > 0).then(|| ContainerId(self.containers as u32 - 1))
    }

    /// How many leading levels are about what is left [`Self::nowhere`].
    ///
    /// The first is the summed priority. If some objects have a priority of 0, the second counts those.
    pub fn placing_levels(&self) -> usize {
        self.placing_levels
    }

    /// The level, after those of placing, that holds the charges of the constraints that are mended before any goal.
    /// Scores report them as part of position 0. There is none unless one of them competes with something there.
    pub fn mending_level(&self) -> Option<usize> {
        self.has_mending_level.then_some(self.placing_levels)
    }

    /// The level of the objective's position 0. The other positions follow it.
    pub fn first_position(&self) -> usize {
        self.placing_levels + usize::from(self.has_mending_level)
    }

    /// From a value for each of the first levels to one for each of the first positions, as a score reports them.
    pub fn positions(&self, levels: &[f64]) -> Vec<f64> {
        let mut positions = levels.get(self.first_position()..).unwrap_or_default().to_vec();
        if let (Some(first), Some(mending)) = (positions.first_mut(), self.mending_level()) {
            *first += levels[mending];
        }
        positions
    }

    /// Whether the rows or costs of some group of a partition depend on objects outside it.
    #[doc(hidden)]
    pub fn ties_groups(&self) -> bool {
        self.ties_groups
    }

    /// The groups of unassigned objects that a requirement allows to be placed only whole.
    pub fn together(&self) -> Option<&Groups> {
        self.together.as_ref()
    }

    /// Where each object starts.
    #[inline]
    pub fn start(&self, origin: Origin) -> &Arc<[ContainerId]> {
        match origin {
            Origin::Given => &self.given,
            Origin::Initial => &self.initial,
            Origin::Home => &self.home,
        }
    }

    /// Where a search starts, and what it prefers among equals. For a problem's own graph, it is also what the
    /// `DEFAULT` policy compares with.
    pub fn initial(&self) -> &Arc<[ContainerId]> {
        self.start(Origin::Home)
    }

    /// The length of the objective tuple; at least 1.
    pub fn levels(&self) -> usize {
        self.levels
    }

    /// The objective. Each level is the sum of its terms, and levels are compared in order.
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// All that a feasible assignment must meet.
    pub fn requirements(&self) -> &[Requirement] {
        &self.requirements
    }

    /// The goals, in the user's order.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The constraints, in the user's order.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// Every node, inputs first. Some may serve no term or requirement.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.entries.len() as u32).map(NodeId)
    }

    /// What a node computes.
    #[inline]
    pub fn node(&self, node: NodeId) -> &Node {
        &self.entries[node.index()].node
    }

    /// A node's key space.
    pub fn shape(&self, node: NodeId) -> Shape {
        self.entries[node.index()].shape
    }

    /// Holds the node's value at every key, under every assignment.
    pub fn range(&self, node: NodeId) -> Interval {
        self.entries[node.index()].range
    }

    /// Holds a grid's value wherever all the grids below it are absent. For other shapes it is [`Self::range`].
    pub fn background(&self, node: NodeId) -> Interval {
        self.entries[node.index()].background
    }

    /// Whether the node is the same under every assignment.
    pub fn is_constant(&self, node: NodeId) -> bool {
        self.entries[node.index()].is_constant
    }

    /// An axis.
    pub fn axis(&self, axis: AxisId) -> &Axis {
        &self.axes[axis.0 as usize]
    }

    /// The sizes of a shape's two axes, with 1 for each that it lacks.
    pub fn sizes(&self, shape: Shape) -> [usize; 2] {
        [0, 1].map(|side| shape.axis(side).map_or(1, |axis| self.axis(axis).size()))
    }

    /// The number of keys of a shape, absent cells included.
    pub fn keys(&self, shape: Shape) -> usize {
        self.sizes(shape).iter().product()
    }

    /// A value that a term never falls below.
    pub fn lower_bound(&self, term: &Term) -> f64 {
        (self.range(term.node) * Interval::point(term.weight * self.keys(self.shape(term.node)) as f64)).low
    }

    /// A value that a level never falls below: each of its terms at its least.
    pub fn least_value(&self, level: usize) -> f64 {
        self.terms.iter().filter(|term| term.level == level).fold(0.0, |sum, term| sum + self.lower_bound(term))
    }

    /// The size of a level's finest term: its weight, as values are often counts or shares, or all that it can add if
    /// that is less. A tolerance that follows this hides none of the level's terms.
    pub fn finest_term(&self, level: usize) -> Option<f64> {
        let most = |term: &Term| self.range(term.node).magnitude() * self.keys(self.shape(term.node)) as f64;
        let terms = self.terms.iter().filter(|term| term.level == level);
        terms.map(|term| term.weight.abs() * most(term).min(1.0)).filter(|&size| size > 0.0).reduce(f64::min)
    }
}
