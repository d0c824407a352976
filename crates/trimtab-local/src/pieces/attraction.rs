//! Which objects should be in one piece: those of a group that is charged, or limited, for each place that it is in.

use rustc_hash::FxHashSet;
use trimtab_ir::{Family, Graph, Groups, MapOp, Node, NodeId, Shape, ZipOp};

use crate::params::division::LIMIT_IN_TIES;

/// How a term or a requirement depends on a node.
#[derive(Clone, Copy)]
struct Path<'a> {
    node: NodeId,
    rises: bool,
    /// Whether it only asks if the node is positive.
    has_step: bool,
    /// A constant that it is multiplied by on the way.
    factors: Option<(Shape, &'a Family)>,
    strength: f64,
}

/// Two objects of such a group, and what they gain by being together, where the mean is 1.
pub(super) type Tie = (u32, u32, f64);

/// Each member of such a group is tied to the first. The groups that are more than pairs are also listed.
pub(super) fn ties(graph: &Graph) -> (Vec<Tie>, Vec<Groups>) {
    let path = |node, rises, strength| Path { node, rises, has_step: false, factors: None, strength };
    let terms = graph.terms().iter().map(|term| path(term.node, term.weight > 0.0, 1.0));
    let mut paths: Vec<_> =
        terms.chain(graph.requirements().iter().map(|it| path(it.node, true, LIMIT_IN_TIES))).collect();
    let (mut seen, mut edges, mut large) = (FxHashSet::default(), Vec::new(), Vec::new());
    while let Some(path) = paths.pop() {
        if graph.is_constant(path.node) || !seen.insert((path.node, path.rises, path.has_step)) {
            continue;
        }
        match graph.node(path.node) {
            Node::Load(load) if path.rises && path.has_step && load.place_axis.is_some() => {
                let Some(groups) = &load.groups else { continue };
                add_edges(graph, groups, &path, &mut edges);
                large.extend(
                    (groups.of_object.entries().len() > 2 * graph.axis(groups.axis).size()).then(|| groups.clone()),
                );
            }
            &Node::Map(op, node) => paths.push(Path { node, has_step: op == MapOp::Step, ..path }),
            &Node::Zip(ZipOp::Subtract, a, b) => {
                paths.extend([Path { node: a, ..path }, Path { node: b, rises: !path.rises, ..path }]);
            }
            &Node::Zip(op, a, b) => paths.extend([(a, b), (b, a)].map(|(node, other)| match graph.node(other) {
                Node::Constant(factors) if op == ZipOp::Multiply && graph.range(other).high > 0.0 => {
                    Path { node, factors: Some((graph.shape(other), factors)), ..path }
                }
                _ => Path {
                    node,
                    rises: path.rises != (op == ZipOp::Multiply && graph.range(other).high <= 0.0),
                    ..path
                },
            })),
            other => paths.extend(other.inputs().map(|node| Path { node, has_step: false, ..path })),
        }
    }
    (edges, large)
}

fn add_edges(graph: &Graph, groups: &Groups, path: &Path<'_>, edges: &mut Vec<Tie>) {
    let factors = path.factors.filter(|it| it.0 == Shape::Line(groups.axis)).map(|it| it.1.values());
    let mean = factors.map_or(1.0, |all| all.iter().map(|it| it.abs()).sum::<f64>() / all.len() as f64);
    let mut firsts = vec![None; graph.axis(groups.axis).size()];
    for (object, (group, _)) in groups.of_object.iter() {
        let (first, factor) =
            (*firsts[group as usize].get_or_insert(object), factors.map_or(1.0, |it| it[group as usize]));
        edges.extend((first != object && factor > 0.0).then_some((first, object, path.strength * factor / mean)));
    }
}
