//! Objects that have no place yet: a container that stands for none, and the terms and rules about it.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::{ContainerId, ObjectId};

use super::{Builder, LoadOf, Rows};
use crate::{Axis, Counting, Graph, Groups, Interval, Load, NOWHERE, Node, NodeId, Origin, Sizes, Values};

/// Tables of sizes that have been cut down, so that equal loads still share one. Each keeps its source, and so its
/// address, alive.
pub(super) type Shares = RefCell<FxHashMap<(usize, Origin, bool), [Sizes; 2]>>;

impl Builder {
    /// As [`Self::new`], with one more container, which is [`Graph::nowhere`].
    ///
    /// `priorities` lists, in order, the objects that start there, with what it costs to leave each out.
    pub(crate) fn with_unassigned(
        containers: usize,
        [given, initial]: [Arc<[ContainerId]>; 2],
        priorities: &[(ObjectId, f64)],
    ) -> Self {
        let objects = given.len();
        let placing_levels = 1 + usize::from(priorities.iter().any(|entry| entry.1 == 0.0));
        let empty = Self::new(containers + 1, given, initial).draft.into_inner().graph;
        let builder = Self::extending(Graph { placing_levels, levels: placing_levels + 1, ..empty });
        let axis = builder.axis(Axis::numbered("unplaced", 1));
        for level in 0..placing_levels {
            let mut costs = vec![0.0; objects];
            for &(object, priority) in priorities {
                costs[object.index()] = if level == 0 { priority } else { f64::from(priority == 0.0) };
            }
            // A load with a place tells search which container is to blame.
            let load = builder.load(Sizes::ByObject(costs.into())).by_place(axis, builder.only_nowhere());
            builder.add_term(load.expr(), 1.0, level);
        }
        builder
    }

    /// Requires that no placed object becomes unplaced, and that each of the groups is placed whole or not at all.
    pub(crate) fn require_placing_rules(&self, together: Option<Groups>) {
        let evicted = self.left_out(self.share_of(&Sizes::Unit, Origin::Initial, false)).expr();
        self.built_in("placed stay placed", Rows::new(evicted));
        if let Some(groups) = together {
            self.draft.borrow_mut().graph.together = Some(groups.clone());
            let waiting = self.left_out(Sizes::Unit).by_group(groups).expr();
            let placed = waiting.initial() - waiting;
            self.built_in("placed together", Rows::new(placed.min(waiting)).showing(placed, waiting.initial()));
        }
    }

    /// Starts to describe a load of the objects that are unplaced.
    fn left_out(&self, sizes: Sizes) -> LoadOf<'_> {
        self.load(sizes).within(self.only_nowhere())
    }

    fn only_nowhere(&self) -> Arc<[u32]> {
        self.everywhere.iter().map(|&place| if place == NOWHERE { 0 } else { NOWHERE }).collect()
    }

    /// The sizes of the objects that start `unassigned`, or of the others, and 0 for the rest.
    pub(super) fn share_of(&self, sizes: &Sizes, origin: Origin, unassigned: bool) -> Sizes {
        let (start, nowhere) = self.inspect(|graph| (graph.start(origin).clone(), graph.nowhere()));
        let counts = |object: usize| (Some(start[object]) == nowhere) == unassigned;
        let mut shares = self.shares.borrow_mut();
        let share = shares.entry((sizes.identity(), origin, unassigned));
        share.or_insert_with(|| [sizes.masked(start.len(), &counts), sizes.clone()])[0].clone()
    }
}

impl Graph {
    /// What it costs to leave each object out, for a graph that has a [`Self::nowhere`].
    pub fn priorities(&self) -> Sizes {
        let first = self.terms.iter().find(|term| term.level == 0 && self.placing_levels > 0);
        match first.map(|term| self.node(term.node)) {
            Some(Node::Load(load)) => load.sizes.clone(),
            _ => Sizes::Listed([].into()),
        }
    }

    /// The same problem, where nothing may stay unplaced. Such an assignment scores as it does here, but is cheaper to
    /// evaluate: an average over all that is placed has become a constant.
    ///
    /// # Panics
    /// Unless the graph has a [`Self::nowhere`], and another container.
    #[must_use]
    pub fn with_all_placed(&self) -> Self {
        let (builder, copies) = self.supposing_all_placed();
        builder.edit(|graph| {
            graph.roots().for_each(|root| *root = copies[root.index()]);
            graph.drop_zeros();
        });
        // A load with a place tells search which container is to blame.
        let waiting =
            builder.load(Sizes::Unit).by_place(builder.axis(Axis::numbered("unplaced", 1)), builder.only_nowhere());
        builder.built_in("all placed", Rows::new(waiting.expr()));
        builder.draft.into_inner().graph
    }

    /// A graph in which to work out where objects can go. Any object may be set aside [`Self::nowhere`], and the
    /// objective is that of [`Self::with_all_placed`], with its panics.
    #[must_use]
    pub fn without_placing_rules(&self) -> Self {
        let (builder, copies) = self.supposing_all_placed();
        let mut graph = builder.draft.into_inner().graph;
        graph.terms.iter_mut().for_each(|term| term.node = copies[term.node.index()]);
        let is_moot = |node: NodeId| graph.range(copies[node.index()]) == Interval::ZERO;
        let kept = self
            .requirements
            .iter()
            .filter(|rule| !(self.constraints[rule.constraint].is_built_in && is_moot(rule.node)));
        graph.requirements = kept.copied().collect();
        graph.drop_zeros();
        graph
    }

    /// Adds, for each node, one that equals it once everything is placed.
    fn supposing_all_placed(&self) -> (Builder, Vec<NodeId>) {
        assert!(self.placing_levels > 0 && self.containers > 1, "there must be something to place, and somewhere");
        let (builder, any) = (Builder::extending(self.clone()), vec![ContainerId(0); self.objects()]);
        let (values, mut copies) = (Values::new(self, &any), Vec::<NodeId>::new());
        for node in self.nodes() {
            let copy = match self.node(node) {
                Node::Load(load) if is_fixed_once_placed(load) => Node::Constant(values.family(node).clone()),
                other => other.with_inputs(|input| copies[input.index()]),
            };
            let added = builder.add(self.shape(node), copy).node;
            copies.push(if builder.take_error().is_some() { node } else { added });
        }
        (builder, copies)
    }

    pub(super) fn drop_zeros(&mut self) {
        self.terms.retain(|term| self.entries[term.node.index()].range != Interval::ZERO);
        self.requirements.retain(|rule| self.entries[rule.node.index()].range != Interval::ZERO);
    }
}

/// Whether a load cannot tell the real containers apart.
fn is_fixed_once_placed(load: &Load) -> bool {
    let places = &load.place_of[..load.place_of.len() - 1];
    load.counting == Counting::After
        && places.iter().all(|&place| place == places[0])
        && (places[0] == NOWHERE || !matches!(load.sizes, Sizes::ByPlace(_)))
}
