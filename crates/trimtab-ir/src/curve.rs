//! Taking a sum apart into piecewise functions, each of one family.

#![allow(missing_docs, reason = "it is for the evaluator and the bounds, and hidden from users")]

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Counting, Expr, Fold, Graph, Interval, Load, MapOp, Node, NodeId, Route, Shape, Sizes, ZipOp};

/// A kernel walks its pieces for every cell, so a longer curve is better left as a formula.
const MAX_PIECES: usize = 16;
/// The most values that are kept for all places of a vector together.
const MOST_CELLS: usize = 1 << 25;
/// Shared sums can unfold exponentially, so only this many parts of one sum are followed.
const MAX_PARTS: usize = 1024;

/// `gain × max(op(scale × x + shift), floor)`, where all but `x` are constants.
#[derive(Clone, Copy)]
pub struct Bend<'g> {
    /// `None` is the identity.
    pub op: Option<MapOp>,
    pub scale: Expr<'g>,
    pub shift: Expr<'g>,
    pub gain: Expr<'g>,
    pub floor: Option<Expr<'g>>,
}

/// A sum of bends of the family `source`, plus a constant.
#[derive(Clone)]
pub struct Curve<'g> {
    pub source: NodeId,
    pub bends: Vec<Bend<'g>>,
    pub offset: Expr<'g>,
}

impl<'g> Curve<'g> {
    fn identity(source: Expr<'g>) -> Self {
        let [zero, one] = [0.0, 1.0].map(|value| source.builder().scalar(value));
        let bend = Bend { op: None, scale: one, shift: zero, gain: one, floor: None };
        Self { source: source.node(), bends: vec![bend], offset: zero }
    }

    pub fn times(mut self, factor: Expr<'g>) -> Self {
        self.bends.iter_mut().for_each(|bend| bend.gain = bend.gain * factor);
        self.offset = self.offset * factor;
        self
    }

    fn plus(mut self, constant: Expr<'g>) -> Self {
        self.offset = self.offset + constant;
        self
    }

    fn negated(self) -> Self {
        let minus_one = self.offset.builder().scalar(-1.0);
        self.times(minus_one)
    }

    fn sum(mut self, other: Self) -> Option<Self> {
        self.bends.extend(other.bends);
        (self.source == other.source && self.bends.len() <= MAX_PIECES).then(|| self.plus(other.offset))
    }

    fn mapped(self, op: MapOp) -> Option<Self> {
        let [bend] = self.bends[..] else { return None };
        let Bend { scale, shift, gain, .. } = bend;
        let (offset, builder) = (self.offset, gain.builder());
        let (zero, one) = (builder.scalar(0.0), builder.scalar(1.0));
        let around =
            |op| Bend { op: Some(op), scale: gain * scale, shift: gain * shift + offset, gain: one, floor: None };
        // Below its breakpoint such a hinge is not positive, just as the line that it follows above.
        let acts_as_line = gain.range().low >= 0.0 && offset.range().high <= 0.0;
        let (bend, offset) = match (bend.op, op) {
            _ if bend.floor.is_some() => return None,
            (None, _) => (around(op), zero),
            (Some(MapOp::Positive), MapOp::Positive | MapOp::Step | MapOp::Power(_)) if acts_as_line => {
                (around(op), zero)
            }
            (Some(MapOp::Positive), MapOp::Square) if acts_as_line && offset.is_zero() => {
                (around(MapOp::Power(2.0)), zero)
            }
            (Some(MapOp::Step), _) => (Bend { gain: (gain + offset).map(op) - offset.map(op), ..bend }, offset.map(op)),
            (Some(_), MapOp::Positive) if gain.range().low > 0.0 => {
                (Bend { floor: Some(-offset / gain), ..bend }, offset)
            }
            _ => return None,
        };
        Some(Self { source: self.source, bends: vec![bend], offset })
    }
}

/// Finds curves, and remembers them, as nodes are shared.
#[derive(Default)]
pub struct Curves<'g> {
    known: FxHashMap<NodeId, Option<Curve<'g>>>,
}

impl<'g> Curves<'g> {
    /// `expr`, which is not constant, as a curve of a family that is not pointwise and has the same shape.
    pub fn of(&mut self, expr: Expr<'g>) -> Option<Curve<'g>> {
        if !self.known.contains_key(&expr.node()) {
            let curve = self.find(expr);
            self.known.insert(expr.node(), curve);
        }
        self.known[&expr.node()].clone()
    }

    fn find(&mut self, expr: Expr<'g>) -> Option<Curve<'g>> {
        let builder = expr.builder();
        let mut inner = |x: Expr<'g>| if x.shape() == expr.shape() { self.of(x) } else { None };
        let (op, a, b) = match node_of(expr) {
            _ if is_peak(expr) => return Some(Curve::identity(expr)),
            Node::Map(op, x) => return inner(builder.expr(x))?.mapped(op),
            Node::Zip(op, a, b) => (op, builder.expr(a), builder.expr(b)),
            _ => return Some(Curve::identity(expr)),
        };
        let (varying, constant) = match (is_constant(a), is_constant(b), op) {
            (false, false, ZipOp::Add) => return inner(a)?.sum(inner(b)?),
            (false, false, ZipOp::Subtract) => return inner(a)?.sum(inner(b)?.negated()),
            (false, false, _) | (true, _, ZipOp::Divide) => return None,
            (true, _, ZipOp::Subtract) => return Some(inner(b)?.negated().plus(a)),
            (true, _, _) => (inner(b)?, a),
            (false, true, _) => (inner(a)?, b),
        };
        Some(match op {
            ZipOp::Add => varying.plus(constant),
            ZipOp::Subtract => varying.plus(-constant),
            ZipOp::Multiply => varying.times(constant),
            ZipOp::Divide => varying.times(1.0 / constant),
            ZipOp::Max => varying.plus(-constant).mapped(MapOp::Positive)?.plus(constant),
            ZipOp::Min => varying.negated().plus(constant).mapped(MapOp::Positive)?.negated().plus(constant),
        })
    }
}

pub fn node_of(expr: Expr<'_>) -> Node {
    expr.builder().inspect(|graph| graph.node(expr.node()).clone())
}

pub fn is_constant(expr: Expr<'_>) -> bool {
    expr.builder().inspect(|graph| graph.is_constant(expr.node()))
}

/// Whether it is the peak of a vector of loads.
pub fn is_peak(expr: Expr<'_>) -> bool {
    expr.builder().inspect(|graph| peak_of(graph, expr.node()).is_some())
}

/// The loads of which `node` is the largest at each key, if they are alike but for their sizes, and none is negative.
pub fn peak_of(graph: &Graph, node: NodeId) -> Option<Vec<(NodeId, &Load)>> {
    let (mut pending, mut loads) = (vec![node], Vec::<(NodeId, &Load)>::new());
    while let Some(part) = pending.pop() {
        match graph.node(part) {
            &Node::Zip(ZipOp::Max, a, b)
                if (loads.len() + pending.len()) * graph.keys(graph.shape(node)) < MOST_CELLS =>
            {
                pending.extend([b, a])
            }
            Node::Constant(_) if graph.range(part) == Interval::ZERO => {}
            Node::Load(load)
                if load.counting == Counting::After
                    && load.groups.is_none()
                    && load.place_axis.is_some_and(|axis| Shape::Line(axis) == graph.shape(node))
                    && !matches!(load.sizes, Sizes::ByPlace(_))
                    && graph.range(part).low >= 0.0
                    && loads.first().is_none_or(|first| Arc::ptr_eq(&first.1.place_of, &load.place_of)) =>
            {
                loads.push((part, load))
            }
            _ => return None,
        }
    }
    (loads.len() > 1).then_some(loads)
}

/// Offers the sum of `factor × expr` over the keys of `expr` to `take`, or else its parts, and gives those that it
/// refuses, each with its factor. A factor is a constant that has no other axes than its part.
pub fn spread<'g>(
    expr: Expr<'g>,
    factor: Expr<'g>,
    mut take: impl FnMut(Expr<'g>, Expr<'g>) -> bool,
) -> Vec<(Expr<'g>, Expr<'g>)> {
    let at = |node| expr.builder().expr(node);
    let (mut pending, mut refused, mut visits) = (vec![(expr, factor)], Vec::new(), 0);
    while let Some((expr, factor)) = pending.pop() {
        visits += 1;
        if factor.is_zero() || take(expr, factor) {
            continue;
        }
        let parts = match node_of(expr) {
            _ if visits > MAX_PARTS => vec![],
            Node::Fold(Fold::Sum, Route::All | Route::Keep(_), x) => vec![(at(x), factor)],
            Node::Zip(ZipOp::Add, a, b) => vec![(at(b), factor), (at(a), factor)],
            Node::Zip(ZipOp::Subtract, a, b) => vec![(at(b), -factor), (at(a), factor)],
            Node::Zip(ZipOp::Multiply, x, c) | Node::Zip(ZipOp::Multiply, c, x) if is_constant(at(c)) => {
                vec![(at(x), factor * at(c))]
            }
            Node::Zip(ZipOp::Divide, x, c) if is_constant(at(c)) => vec![(at(x), factor / at(c))],
            _ => vec![],
        };
        refused.extend(parts.is_empty().then_some((expr, factor)));
        for (part, factor) in parts {
            let repeated = expr.shape().axes().filter(|&axis| part.shape().side_of(axis).is_none());
            pending.push((part, repeated.fold(factor, |factor, axis| factor.repeat(axis).sum_over(axis))));
        }
    }
    refused
}
