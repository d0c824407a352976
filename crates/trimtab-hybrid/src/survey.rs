//! What the graph says about an assignment: where it costs, where there is room, and where objects would rather be.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use trimtab_ir::{AxisId, Fold, Graph, Key, Load, MapOp, Node, NodeId, Route, Shape, SparseRows, Values, ZipOp};
use trimtab_model::{ContainerId, ObjectId};

pub(crate) struct Survey {
    /// Container → its objects.
    pub members: SparseRows<ObjectId>,
    /// All containers, from the one whose keys cost most.
    pub costliest: Vec<ContainerId>,
    /// All containers, from the one that is furthest below its limits.
    pub roomiest: Vec<ContainerId>,
    /// The loads that the objective sums directly, on the first level that has any, each with its weight.
    prices: Vec<(NodeId, f64)>,
}

impl Survey {
    pub fn new(graph: &Graph, assignment: &[ContainerId]) -> Self {
        let (values, nodes) = (Values::new(graph, assignment), in_use(graph));
        let loads = nodes.iter().filter_map(|&node| load_of(graph, node));
        let places = Places(loads.filter_map(|load| Some((load.place_axis?, &*load.place_of))).collect());

        let mut cost = vec![0.0; graph.containers()];
        for term in graph.terms() {
            // A sum or a maximum over places is blamed on the nearest values below it that still have places.
            let (mut pending, mut seen) = (vec![term.node], BTreeSet::new());
            while let Some(node) = pending.pop() {
                let weight = term.weight.signum() / (term.level + 1) as f64;
                if !graph.is_constant(node) && seen.insert(node) && !places.spread(&values, node, weight, &mut cost) {
                    pending.extend(graph.node(node).inputs());
                }
            }
        }
        // What is charged only above 0 has room below it. Where nothing is, the cheapest containers count as roomy.
        let mut fullness = cost.clone();
        for &node in &nodes {
            if let &Node::Map(MapOp::Positive, excess) = graph.node(node)
                && !graph.shape(excess).is_grid()
            {
                places.spread(&values, excess, 1.0, &mut fullness);
            }
        }

        let prices_on = |level: usize| {
            let mut prices = Vec::new();
            let terms = graph.terms().iter().filter(|term| term.level == level);
            terms.for_each(|term| find_prices(graph, term.node, term.weight, &mut prices));
            Some(prices).filter(|prices| !prices.is_empty())
        };
        let placed = assignment.iter().zip(0..).map(|(at, object)| (at.0, ObjectId(object)));
        Self {
            members: SparseRows::new(graph.containers(), placed),
            costliest: ascending(&cost, -1.0),
            roomiest: ascending(&fullness, 1.0),
            prices: (0..graph.levels()).find_map(prices_on).unwrap_or_default(),
        }
    }

    /// What the objective charges directly for `object` being in `container`.
    pub fn price(&self, graph: &Graph, object: ObjectId, container: ContainerId) -> f64 {
        let mut price = 0.0;
        for (load, weight) in self.prices.iter().filter_map(|&(node, weight)| Some((load_of(graph, node)?, weight))) {
            load.cells(graph, object, container, |_, size| price += weight * size);
        }
        price
    }
}

/// For each axis of places: container → its key.
struct Places<'a>(FxHashMap<AxisId, &'a [u32]>);

impl Places<'_> {
    /// Adds to each container its key's value, scaled so that the largest is 1. False if the node has no places.
    fn spread(&self, values: &Values<'_>, node: NodeId, weight: f64, totals: &mut [f64]) -> bool {
        let (graph, mut axes) = (values.graph(), values.graph().shape(node).axes().enumerate());
        let Some((side, axis, place_of)) = axes.find_map(|(side, axis)| Some((side, axis, self.0.get(&axis)?))) else {
            return false;
        };
        let mut by_place = vec![0.0; graph.axis(axis).size()];
        values.family(node).iter().for_each(|(key, value)| by_place[key.on(side) as usize] += value);
        let largest = by_place.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
        if largest > 0.0 {
            for (total, &place) in totals.iter_mut().zip(*place_of) {
                *total += by_place.get(place as usize).map_or(0.0, |value| weight * value / largest);
            }
        }
        true
    }
}

fn load_of(graph: &Graph, node: NodeId) -> Option<&Load> {
    if let Node::Load(load) = graph.node(node) { Some(load) } else { None }
}

/// The nodes that can change, and that a term or a requirement reads.
fn in_use(graph: &Graph) -> BTreeSet<NodeId> {
    let mut pending: Vec<_> = graph.terms().iter().map(|term| term.node).collect();
    pending.extend(graph.requirements().iter().map(|requirement| requirement.node));
    let mut found = BTreeSet::new();
    while let Some(node) = pending.pop() {
        if !graph.is_constant(node) && found.insert(node) {
            pending.extend(graph.node(node).inputs());
        }
    }
    found
}

/// Follows a term down through sums, offsets and factors, and notes the load that it ends in, if it does.
fn find_prices(graph: &Graph, node: NodeId, weight: f64, prices: &mut Vec<(NodeId, f64)>) {
    let number = |node: NodeId| match graph.node(node) {
        Node::Constant(family) if graph.shape(node) == Shape::Scalar => family.get(Key(0, 0)),
        _ => None,
    };
    let (input, factor) = match *graph.node(node) {
        Node::Load(_) => return prices.push((node, weight)),
        Node::Fold(Fold::Sum, Route::All | Route::Keep(_), input) => (input, 1.0),
        Node::Zip(op, a, b) => match (op, number(a), number(b)) {
            (ZipOp::Add | ZipOp::Subtract, _, Some(_)) => (a, 1.0),
            (ZipOp::Add, Some(_), _) => (b, 1.0),
            (ZipOp::Subtract, Some(_), _) => (b, -1.0),
            (ZipOp::Multiply, _, Some(factor)) => (a, factor),
            (ZipOp::Multiply, Some(factor), _) => (b, factor),
            (ZipOp::Divide, _, Some(divisor)) => (a, ZipOp::Divide.apply(1.0, divisor)),
            _ => return,
        },
        _ => return,
    };
    find_prices(graph, input, weight * factor, prices);
}

fn ascending(scores: &[f64], sign: f64) -> Vec<ContainerId> {
    let mut order: Vec<_> = (0..scores.len() as u32).map(ContainerId).collect();
    order.sort_by(|a, b| (sign * scores[a.index()]).total_cmp(&(sign * scores[b.index()])));
    order
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use trimtab_ir::{Axis, Builder, Sizes};

    use super::*;

    #[test]
    fn the_overfull_host_costs_most_and_the_emptiest_has_most_room() {
        // Against a limit of 6, the hosts hold 5, 9 and 1.
        let start: Arc<[ContainerId]> = [0, 1, 2].map(ContainerId).into();
        let builder = Builder::new(3, start.clone(), start.clone());
        let hosts = builder.axis(Axis::numbered("host", 3));
        let load = builder.load(Sizes::ByObject([5.0, 9.0, 1.0].into())).by_place(hosts, [0, 1, 2].into()).expr();
        builder.goal("excess", &[(load - 6.0).positive().largest()], 1.0, 0);

        let survey = Survey::new(&builder.finish().unwrap(), &start);
        assert_eq!(survey.costliest[0], ContainerId(1));
        assert_eq!(survey.roomiest, [2, 0, 1].map(ContainerId));
    }
}
