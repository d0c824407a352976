//! The amount of which a level is always a whole multiple, so that a bound can be rounded up to one.

use trimtab_ir::{Graph, Load, MapOp, Node, NodeId, Sizes, ZipOp};

/// Beyond this many granules, rounding can hide a whole one.
const MOST_GRANULES: f64 = 1e11;

pub(crate) fn of(graph: &Graph, level: usize) -> Option<f64> {
    let mut known = vec![None; graph.nodes().len()];
    let terms = graph.terms().iter().filter(|term| term.level == level);
    let mut each = terms.map(|term| Some(term.weight.abs() * of_node(graph, term.node, &mut known)?));
    each.try_fold(0.0, |all, granule| common(all, granule?)).filter(|&granule| granule > 0.0)
}

pub(crate) fn round_up(bound: f64, granule: Option<f64>) -> f64 {
    let Some(granule) = granule.filter(|granule| bound.abs() < MOST_GRANULES * granule) else { return bound };
    let rounded = (bound / granule - 1e-4).ceil() * granule;
    // A multiple of a fraction may have been rounded up.
    bound.max(if granule.fract() == 0.0 { rounded } else { rounded - 1e-13 * rounded.abs() }) + 0.0
}

/// One that both are multiples of. 0 is a multiple of any.
fn common(a: f64, b: f64) -> Option<f64> {
    let (small, large) = (a.min(b), a.max(b));
    match small {
        0.0 => Some(large),
        _ if large % small == 0.0 => Some(small),
        _ => (small.fract() == 0.0 && large.fract() == 0.0).then_some(1.0),
    }
}

pub(crate) fn of_values(mut values: impl Iterator<Item = f64>) -> Option<f64> {
    values.try_fold(0.0, |all: f64, value| match value.abs() {
        size if size == all || (all == 1.0 && size == size as i64 as f64) => Some(all),
        size => common(all, size),
    })
}

fn of_node(graph: &Graph, node: NodeId, known: &mut [Option<Option<f64>>]) -> Option<f64> {
    if let Some(granule) = known[node.index()] {
        return granule;
    }
    let mut of = |input| of_node(graph, input, known);
    let granule = match *graph.node(node) {
        Node::Constant(ref family) => of_values(family.values().iter().copied()),
        Node::Load(ref load) => of_load(load),
        Node::Map(MapOp::Step | MapOp::RoundUp, _) => Some(1.0),
        Node::Map(MapOp::Positive | MapOp::Abs, x) => of(x),
        Node::Zip(ZipOp::Multiply, a, b) => of(a).zip(of(b)).map(|(a, b)| a * b),
        Node::Zip(ZipOp::Divide, a, b) => {
            of(a).zip(graph.range(b).single()).map(|(a, b)| ZipOp::Divide.apply(a, b.abs()))
        }
        Node::Zip(_, a, b) => of(a).zip(of(b)).and_then(|(a, b)| common(a, b)),
        Node::Fold(_, ref route, x) if route.weights().all(|weight| weight.fract() == 0.0) => of(x),
        _ => None,
    };
    // Where values can be that much larger, their rounding is not small beside it.
    let is_coarse = |granule: &f64| graph.range(node).magnitude() <= MOST_GRANULES * granule;
    *known[node.index()].insert(granule.filter(is_coarse))
}

fn of_load(load: &Load) -> Option<f64> {
    fn of_sizes(sizes: &Sizes) -> Option<f64> {
        match sizes {
            Sizes::Unit => Some(1.0),
            Sizes::ByObject(sizes) => of_values(sizes.iter().copied()),
            Sizes::Listed(sizes) => of_values(sizes.iter().map(|entry| entry.1)),
            Sizes::ByPlace(table) => {
                let floors = table.floor.iter().flat_map(|floors| floors.iter().copied());
                let listed = table.entries.entries().iter().map(|entry| entry.1);
                of_values(listed.chain(floors).chain([of_sizes(&table.default)?]))
            }
            _ => None,
        }
    }
    let mut factors = load.groups.iter().flat_map(|groups| groups.of_object.entries());
    of_sizes(&load.sizes).filter(|_| factors.all(|factor| factor.1.fract() == 0.0))
}
