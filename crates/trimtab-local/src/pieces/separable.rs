//! Whether what is done in pieces adds up, and keeps every rule.

use trimtab_ir::{AxisId, Fold, Graph, Groups, Load, NOWHERE, Node, NodeId, Route, Shape, Sizes};

/// What each key of a node depends on.
#[derive(Clone, Copy, Default)]
struct Reach {
    /// One block of containers alone.
    is_local: bool,
    /// One group of this axis alone.
    groups: Option<AxisId>,
    /// It is a sum of keys of those two kinds, and of loads.
    adds_up: bool,
}

/// The groups that a rule ties across blocks, so that only one piece at a time may move their members. Unless it
/// `allows_groups`, no rule or goal may.
///
/// `None` unless every object can find as good a place in any one piece as in all, and what the pieces do adds up.
pub(super) fn tied_groups(graph: &Graph, block_of: &[u32], allows_groups: bool) -> Option<Vec<Groups>> {
    let mut reaches = Vec::new();
    for node in graph.nodes() {
        let found = reach(graph, node, &reaches, block_of);
        let groups = found.groups.filter(|_| allows_groups);
        reaches.push(Reach { groups, adds_up: found.adds_up || found.is_local || groups.is_some(), ..found });
    }
    let rows = graph.constraints().iter().filter(|it| it.comes_first).flat_map(|it| &it.rows);
    let rules = graph.requirements().iter().map(|must| must.node).chain(rows.map(|rows| rows.judged));
    let shared = rules.filter(|&node| !reaches[node.index()].is_local && !is_of_one_plain_load(graph, node));
    let axes: Vec<_> = shared.map(|node| reaches[node.index()].groups).collect::<Option<_>>()?;
    let mut tied = Vec::<Groups>::new();
    for groups in loads(graph).filter_map(|load| load.groups.as_ref()).filter(|it| axes.contains(&it.axis)) {
        let is_known = tied.iter().any(|it| std::sync::Arc::ptr_eq(&it.of_object, &groups.of_object));
        tied.extend((!is_known).then(|| groups.clone()));
    }
    graph.terms().iter().all(|term| reaches[term.node.index()].adds_up).then_some(tied)
}

fn reach(graph: &Graph, node: NodeId, known: &[Reach], block_of: &[u32]) -> Reach {
    let (shape, mut reach) = (graph.shape(node), Reach::default());
    let varying: Vec<_> = graph.node(node).inputs().filter(|&input| !graph.is_constant(input)).collect();
    match graph.node(node) {
        _ if graph.is_constant(node) => reach.is_local = true,
        Node::Load(load) if !matches!(load.sizes, Sizes::ByPlace(_)) => {
            let groups = load.groups.as_ref().map(|groups| groups.axis);
            reach = Reach { is_local: keeps_blocks_whole(graph, load, block_of), groups, adds_up: groups.is_none() };
        }
        Node::Map(..) | Node::Zip(..) => {
            let inputs = || varying.iter().map(|input| known[input.index()]);
            let is_aligned = varying.iter().all(|&input| graph.shape(input) == shape);
            reach.is_local = is_aligned && inputs().all(|input| input.is_local);
            reach.groups = inputs().map(|input| input.groups).reduce(|a, b| a.filter(|_| a == b)).flatten();
            reach.adds_up = is_aligned && inputs().all(|input| input.adds_up);
        }
        Node::Fold(fold, Route::All | Route::Keep(_), input) => {
            let (input, is_by_place) = (known[input.index()], places_of(graph, node).is_some());
            reach.is_local = is_by_place && input.is_local;
            reach.groups = input.groups.filter(|&axis| shape == Shape::Line(axis));
            reach.adds_up = *fold == Fold::Sum && input.adds_up && (is_by_place || shape.axis(0).is_none());
        }
        _ => {}
    }
    reach
}

fn keeps_blocks_whole(graph: &Graph, load: &Load, block_of: &[u32]) -> bool {
    let mut block_of_place = vec![NOWHERE; load.place_axis.map_or(1, |it| graph.axis(it).size())];
    let mut placed = load.place_of.iter().zip(block_of).filter(|pair| *pair.0 != NOWHERE);
    placed.all(|(&place, &block)| {
        [block, NOWHERE].contains(&std::mem::replace(&mut block_of_place[place as usize], block))
    })
}

pub(super) fn loads(graph: &Graph) -> impl Iterator<Item = &Load> {
    graph.nodes().filter_map(|node| if let Node::Load(load) = graph.node(node) { Some(load) } else { None })
}

/// For a line by place: a load that has those places.
pub(super) fn places_of(graph: &Graph, line: NodeId) -> Option<&Load> {
    loads(graph).find(|load| load.place_axis.map(Shape::Line) == Some(graph.shape(line)))
}

/// Whether a node only bends one load that has no groups, so that its limit can be divided.
fn is_of_one_plain_load(graph: &Graph, mut node: NodeId) -> bool {
    loop {
        let mut varying = graph.node(node).inputs().filter(|&input| !graph.is_constant(input));
        node = match (graph.node(node), varying.next(), varying.next()) {
            (Node::Load(load), ..) => return load.groups.is_none() && !matches!(load.sizes, Sizes::ByPlace(_)),
            (Node::Map(..) | Node::Zip(..), Some(input), None) if graph.shape(input) == graph.shape(node) => input,
            _ => return false,
        };
    }
}
