//! Adding a node: sharing equal ones, folding constants, and working out bounds.

use super::Draft;
use crate::graph::Entry;
use crate::{Family, Fold, Interval, Key, MapOp, Node, NodeId, Origin, Route, Shape, ZipOp};

/// Evaluation recurses, so depth is limited to what a small stack holds.
const MAX_DEPTH: u32 = 250;
/// The most cells of a grid that are ever listed one by one although nothing is in them.
const MAX_DENSE_CELLS: usize = 1 << 25;

impl Draft {
    pub(super) fn fail(&mut self, message: String) -> NodeId {
        self.error.get_or_insert(message);
        self.filled(Shape::Scalar, 0.0)
    }

    /// A constant that is `value` at every key; for a grid, `value` is 0.
    pub(super) fn filled(&mut self, shape: Shape, value: f64) -> NodeId {
        let family = match shape {
            Shape::Grid(..) => Family::sparse([].into(), []),
            _ => Family::dense(vec![value; self.graph.keys(shape)]),
        };
        self.add(shape, Node::Constant(family))
    }

    pub(super) fn add(&mut self, shape: Shape, node: Node) -> NodeId {
        let key = (shape, node);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        match self.create(shape, &key.1) {
            Ok(added) => {
                let is_new = key.1.inputs().all(|input| input != added);
                self.graph.ties_groups |= is_new && self.ties.note(&self.graph, (shape, &key.1), added);
                *self.known.entry(key).or_insert(added)
            }
            Err(message) => self.fail(message),
        }
    }

    fn create(&mut self, shape: Shape, node: &Node) -> Result<NodeId, String> {
        if let Some(same) = self.unchanged_input(shape, node) {
            return Ok(same);
        }
        let entry = self.describe(shape, node)?;
        let is_table = matches!(node, Node::Constant(_));
        if let Some(value) = entry.range.single().filter(|&value| !is_table && (value == 0.0 || !shape.is_grid())) {
            return Ok(self.filled(shape, value));
        }
        // A pointwise grid stays a formula: as a table it could have a cell for every pair.
        let folds = entry.is_constant && !is_table && !(shape.is_grid() && node.is_pointwise());
        self.graph.entries.push(entry);
        let added = NodeId(self.graph.entries.len() as u32 - 1);
        Ok(if folds { self.table_at_start(added) } else { added })
    }

    /// The input that a node merely repeats, as in `x + 0`.
    fn unchanged_input(&self, shape: Shape, node: &Node) -> Option<NodeId> {
        let graph = &self.graph;
        let is = |node: NodeId, value: f64| graph.range(node) == Interval::point(value);
        let same = match *node {
            Node::Map(MapOp::Positive | MapOp::Abs, x) if graph.range(x).low >= 0.0 => x,
            Node::Map(MapOp::Step, x) if matches!(graph.node(x), Node::Map(MapOp::Step, _)) => x,
            Node::Zip(ZipOp::Add | ZipOp::Subtract, x, zero) | Node::Zip(ZipOp::Add, zero, x) if is(zero, 0.0) => x,
            Node::Zip(ZipOp::Multiply | ZipOp::Divide, x, one) | Node::Zip(ZipOp::Multiply, one, x) if is(one, 1.0) => {
                x
            }
            _ => return None,
        };
        (graph.shape(same) == shape).then_some(same)
    }

    fn describe(&self, shape: Shape, node: &Node) -> Result<Entry, String> {
        let graph = &self.graph;
        let depth = node.inputs().map(|input| graph.entries[input.index()].depth + 1).max().unwrap_or(0);
        if depth > MAX_DEPTH {
            return Err(format!("the expression is nested more than {MAX_DEPTH} deep"));
        }
        if !matches!(node, Node::Map(..) | Node::Zip(..) | Node::Fold(Fold::Sum, Route::All | Route::Keep(_), _)) {
            node.inputs().try_for_each(|input| self.check_listable(input))?;
        }
        let mut range = match node {
            Node::Constant(family) if family.values().iter().any(|value| !value.is_finite()) => {
                return Err("a value is too large to compute with".into());
            }
            Node::Constant(family) => Interval::around(family.values().iter().copied()),
            Node::Load(load) => load.range(graph.objects()),
            Node::Map(op, x) => op.range(graph.range(*x)),
            Node::Zip(op, a, b) => op.range(graph.range(*a), graph.range(*b)),
            Node::Fold(fold, route, input) => self.fold_range(*fold, route, *input),
            Node::Join(axis, a, b) => graph.range(*a) * graph.range(*b) * up_to(graph.axis(*axis).size() as f64),
        };
        let background = match *node {
            _ if !shape.is_grid() => range,
            Node::Map(op, x) => op.range(graph.background(x)),
            Node::Zip(op, a, b) => op.range(graph.background(a), graph.background(b)),
            _ => Interval::ZERO,
        };
        range = range.hull(background);
        let is_constant = !matches!(node, Node::Load(_)) && node.inputs().all(|input| graph.is_constant(input));
        let may_cancel = range.low < 0.0
            || matches!(node, Node::Zip(ZipOp::Subtract, ..))
            || node.inputs().any(|input| graph.entries[input.index()].may_cancel);
        // A later graph can have another home.
        let at_start = matches!(node, Node::Load(load) if load.origin != Origin::Home).then(Default::default);
        Ok(Entry { node: node.clone(), shape, range, background, is_constant, may_cancel, depth, at_start })
    }

    fn check_listable(&self, node: NodeId) -> Result<(), String> {
        let shape = self.graph.shape(node);
        let cells = self.graph.keys(shape);
        if shape.is_grid() && self.graph.background(node) != Interval::ZERO && cells > MAX_DENSE_CELLS {
            return Err(format!(
                "this needs a value for each of {cells} pairs, even the empty ones; the limit is {MAX_DENSE_CELLS}"
            ));
        }
        Ok(())
    }

    fn fold_range(&self, fold: Fold, route: &Route, input: NodeId) -> Interval {
        let (range, sizes) = (self.graph.range(input), self.graph.sizes(self.graph.shape(input)));
        let (each, count) = match route {
            Route::All | Route::Keep(_) | Route::Pick { .. } => {
                (range, Interval::point(route.fan_in(sizes, Key(0, 0)) as f64))
            }
            Route::Scatter(_) | Route::Prefix(_) => (range, up_to(sizes[0] as f64)),
            Route::Along { links, fan_in, .. } => (
                range * Interval::around(links.entries().iter().map(|link| link.1)),
                Interval::around(fan_in.iter().map(|&count| f64::from(count))),
            ),
        };
        let counted = |count: f64| match fold {
            Fold::Sum => count,
            Fold::Ranked { from, to } => (count.min(f64::from(to)) - f64::from(from)).max(0.0),
        };
        each * Interval::new(counted(count.low), counted(count.high))
    }

    /// The table of a node's values at the start. A grid's background must be 0.
    fn table_at_start(&mut self, node: NodeId) -> NodeId {
        let shape = self.graph.shape(node);
        let sizes = self.graph.sizes(shape);
        let family = self.at_start(|values| match shape {
            Shape::Grid(..) => Family::summing(values.nonzero(node), sizes),
            _ => values.family(node).clone(),
        });
        self.add(shape, Node::Constant(family))
    }

    /// The constant that a node is at the start.
    pub(super) fn freeze(&mut self, node: NodeId) -> NodeId {
        if self.graph.is_constant(node) {
            return node;
        }
        if let Some(&frozen) = self.frozen.get(&node) {
            return frozen;
        }
        let shape = self.graph.shape(node);
        let frozen = if shape.is_grid() && self.graph.background(node) != Interval::ZERO {
            let formula = self.graph.node(node).clone().with_inputs(|input| self.freeze(input));
            self.add(shape, formula)
        } else {
            self.table_at_start(node)
        };
        self.graph.ties_groups |= self.ties.note_frozen(&self.graph, node, frozen);
        self.frozen.insert(node, frozen);
        frozen
    }
}

fn up_to(high: f64) -> Interval {
    Interval::new(0.0, high)
}
