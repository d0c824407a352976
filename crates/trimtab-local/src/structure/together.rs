//! Finding the groups that a requirement keeps in one container, so that each can be searched as one object.

use trimtab_ir::{
    Counting, Fold, Graph, Key, Load, Merged, NOWHERE, Node, NodeId, Route, Shape, Sizes, SparseRows, TOLERANCE, Values,
};
use trimtab_model::{ContainerId, ObjectId};

use super::movable;
use crate::disjoint_sets::DisjointSets;
use crate::params::together::MOST_NODES;

/// The graph with those groups merged, if it has any.
///
/// Only some ways of splitting a group are tried, so what is proved of the result is not proved of `graph`.
pub(crate) fn merged(graph: &Graph) -> Option<Merged> {
    let constants = Values::new(graph, graph.initial());
    let rules = graph.requirements().iter().enumerate();
    let rules: Vec<_> = rules.filter_map(|(at, must)| Some((at, Rule::of(&constants, must.node)?))).collect();
    let groups: Vec<_> = rules.iter().flat_map(|(_, rule)| rule.inseparable()).collect();
    groups.first()?;
    let sets = joined(graph, &groups);
    let implied: Vec<_> = rules.iter().filter(|(_, rule)| rule.holds_if_merged()).map(|rule| rule.0).collect();
    let mut merged = graph.merging(&sets).ok().filter(|merged| merged.graph.objects() < graph.objects())?;
    if merged.graph.objects() == sets.rows() {
        merged.graph = merged.graph.without_requirements(|at| implied.contains(&at));
    }
    Some(merged)
}

/// All objects, in sets that keep each of `groups` whole. The first of a set is one that should stay where it starts.
fn joined(graph: &Graph, groups: &[&[(ObjectId, f64)]]) -> SparseRows<ObjectId> {
    let mut sets = DisjointSets::new(graph.objects());
    groups.iter().for_each(|group| group.iter().for_each(|member| sets.join(member.0.0, group[0].0.0)));
    let by_root = SparseRows::new(graph.objects(), sets.into_roots().into_iter().zip((0..).map(ObjectId)));
    let (start, movable) = (graph.initial(), movable(graph, graph.initial()));
    let (mut pairs, mut count) = (Vec::with_capacity(graph.objects()), 0);
    for mut set in (0..by_root.rows()).map(|root| by_root.row(root).to_vec()).filter(|set| !set.is_empty()) {
        set.sort_by_key(|member| start[member.index()]);
        let mut by_start: Vec<_> = set.chunk_by(|a, b| start[a.index()] == start[b.index()]).collect();
        let has_pin = |members: &[ObjectId]| members.iter().any(|member| movable.binary_search(member).is_err());
        by_start.sort_by_cached_key(|members| std::cmp::Reverse((has_pin(members), members.len())));
        pairs.extend(by_start.into_iter().flatten().map(|&member| (count, member)));
        count += 1;
    }
    SparseRows::new(count as usize, pairs.iter().copied())
}

/// A requirement that looks at each group by itself, and cannot tell the containers apart.
struct Rule<'a> {
    constants: &'a Values<'a>,
    node: NodeId,
    load: &'a Load,
    grid: Shape,
    places: usize,
    /// Group → the members that count, with their sizes.
    members: SparseRows<(ObjectId, f64)>,
}

impl<'a> Rule<'a> {
    fn of(constants: &'a Values<'a>, node: NodeId) -> Option<Self> {
        let (graph, mut below) = (constants.graph(), vec![node]);
        for at in 0..=MOST_NODES {
            let Some(&node) = below.get(at) else { break };
            below.extend(graph.node(node).inputs());
        }
        let (source, load) = below.iter().find_map(|&node| match graph.node(node) {
            Node::Load(load) => Some((node, load)),
            _ => None,
        })?;
        let (groups, axis) = (load.groups.as_ref()?, load.place_axis?);
        let is_alike_everywhere = |&node: &NodeId| match graph.node(node) {
            Node::Constant(_) => graph.shape(node).side_of(axis).is_none() || graph.range(node).single().is_some(),
            Node::Fold(Fold::Sum, Route::Keep(_), _) => graph.shape(node) == Shape::Line(groups.axis),
            other => node == source || other.is_pointwise(),
        };
        let has_no_other_axis = |&node: &NodeId| graph.shape(node).axes().all(|it| [axis, groups.axis].contains(&it));
        let places = graph.axis(axis).size();
        let suits = below.len() <= MOST_NODES
            && below.iter().all(|node| is_alike_everywhere(node) && has_no_other_axis(node))
            && load.counting == Counting::After
            && !matches!(load.sizes, Sizes::ByPlace(_))
            && places > 1
            && is_by_container(graph, load, places);
        let size =
            |object: u32, factor: f64| (ObjectId(object), factor * load.sizes.of(ObjectId(object), ContainerId(0)));
        let members = groups.of_object.iter().map(|(object, (group, factor))| (group, size(object, factor)));
        let members =
            suits.then(|| SparseRows::new(graph.axis(groups.axis).size(), members.filter(|it| it.1.1 != 0.0)))?;
        Some(Self { constants, node, load, grid: graph.shape(source), places, members })
    }

    fn inseparable(&self) -> impl Iterator<Item = &[(ObjectId, f64)]> {
        (0..self.members.rows()).filter(|&group| self.is_inseparable(group)).map(|group| self.members.row(group))
    }

    fn holds_if_merged(&self) -> bool {
        let is_alone = |group| self.members.row(group).len() < 2 && self.holds(group, 0);
        (0..self.members.rows()).all(|group| is_alone(group) || self.is_inseparable(group))
    }

    fn is_inseparable(&self, group: usize) -> bool {
        let count = self.members.row(group).len();
        count > 1 && self.holds(group, 0) && [1, count / 2, count - 1].iter().all(|&apart| !self.holds(group, apart))
    }

    /// Whether a group meets the rule with its first few members in one container, and the others in another.
    fn holds(&self, group: usize, apart: usize) -> bool {
        let (first, others) = self.members.row(group).split_at(apart);
        let loads = [first, others, &[]].map(|members| members.iter().map(|member| member.1).sum());
        loads[..self.places.min(3)].iter().all(|&here| self.value(self.node, group as u32, here, &loads) <= TOLERANCE)
    }

    /// A node's value for a group that has `here` in the container in question, and `loads` in all.
    fn value(&self, node: NodeId, group: u32, here: f64, loads: &[f64; 3]) -> f64 {
        let (graph, at) = (self.constants.graph(), |input, here| self.value(input, group, here, loads));
        match *graph.node(node) {
            Node::Load(_) => here,
            Node::Map(op, x) => op.apply(at(x, here)),
            Node::Zip(op, a, b) => op.apply(at(a, here), at(b, here)),
            Node::Fold(.., x) => at(x, loads[0]) + at(x, loads[1]) + (self.places - 2) as f64 * at(x, 0.0),
            _ => {
                let cell = Key::with(self.load.group_side(), group, 0);
                self.constants.at(node, self.grid.project(cell, graph.shape(node)))
            }
        }
    }
}

/// Whether each real container is a place of its own.
fn is_by_container(graph: &Graph, load: &Load, places: usize) -> bool {
    let real = &load.place_of[..graph.nowhere().map_or(graph.containers(), ContainerId::index)];
    let mut is_taken = vec![false; places];
    real.iter().all(|&place| place != NOWHERE && !std::mem::replace(&mut is_taken[place as usize], true))
}
