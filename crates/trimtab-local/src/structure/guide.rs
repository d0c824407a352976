//! Slopes for flat terms.
//!
//! A step says nothing until its argument reaches 0, and a maximum nothing about the keys below the top. A guide is an
//! extra amount that is 0 where such a node is at its best, and that falls as the node gets closer to changing.

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_eval::{Channel, Guide};
use trimtab_ir::{Builder, Expr, Fold, Graph, MapOp, Node, NodeId, Route, Shape, Values, ZipOp};
use trimtab_model::ContainerId;

use crate::params::guide::{FEW_STEPS, PEAK_SLOPE, STEP_SLOPE};

/// The graph with guides for its terms and requirements, if any needs one.
pub(super) fn guided(graph: &Graph, start: &[ContainerId]) -> Option<(Graph, Vec<Guide>)> {
    let builder = Builder::extending(graph.clone());
    let judged = graph.constraints().iter().flat_map(|constraint| &constraint.rows).map(|rows| rows.judged).collect();
    let mut slopes =
        Slopes { at_start: Values::new(graph, start), judged, is_for_limits: false, known: FxHashMap::default() };
    let terms = graph.terms().iter().map(|term| (term.node, term.weight, Channel::guide(term.level)));
    let requirements = graph.requirements().iter().map(|must| (must.node, 1.0, Channel::EXCESS_GUIDE));
    let guides = terms.chain(requirements).filter(|sum| sum.1 > 0.0).filter_map(|(node, weight, channel)| {
        slopes.is_for_limits = channel == Channel::EXCESS_GUIDE;
        Some(Guide { node: slopes.of(builder.expr(node))?.node(), weight, channel })
    });
    let guides: Vec<_> = guides.collect();
    builder.finish().ok().filter(|_| !guides.is_empty()).map(|graph| (graph, guides))
}

struct Slopes<'g> {
    at_start: Values<'g>,
    /// The excesses of constraints. The charge for each unit of one is already a slope for the charge for being broken.
    judged: FxHashSet<NodeId>,
    /// A limit's guide also slopes where the limit holds. That makes room for others, and needs no general stage.
    is_for_limits: bool,
    known: FxHashMap<(NodeId, bool), Option<Expr<'g>>>,
}

impl<'g> Slopes<'g> {
    /// The guide of an expression that is better lower. It has the same shape.
    fn of(&mut self, expr: Expr<'g>) -> Option<Expr<'g>> {
        if let Some(&known) = self.known.get(&(expr.node(), self.is_for_limits)) {
            return known;
        }
        let slope = self.derive(expr).map(|slope| expr.shape().axes().fold(slope, Expr::repeat));
        let slope = slope.filter(|slope| !slope.is_zero());
        self.known.insert((expr.node(), self.is_for_limits), slope);
        slope
    }

    fn derive(&mut self, expr: Expr<'g>) -> Option<Expr<'g>> {
        let builder = expr.builder();
        let is_constant = |x: Expr<'_>| builder.inspect(|graph| graph.is_constant(x.node()));
        if is_constant(expr) {
            return None;
        }
        let at = |node| builder.expr(node);
        let is_never_negative = |x: Expr<'_>| x.range().low >= 0.0;
        match builder.inspect(|graph| graph.node(expr.node()).clone()) {
            Node::Map(MapOp::Step, x) => self.of_step(at(x)),
            Node::Map(op @ (MapOp::Positive | MapOp::Power(_)), x) => {
                match (op == MapOp::Positive).then(|| peak_over_limit(at(x))).flatten() {
                    Some((heights, limit)) => Some(above(heights, limit)),
                    None if self.is_for_limits => self.of(at(x)),
                    None => Some(self.of(at(x))? * at(x).step()),
                }
            }
            Node::Zip(ZipOp::Add, a, b) => add(self.of(at(a)), self.of(at(b))),
            Node::Zip(ZipOp::Subtract, a, _) => self.of(at(a)),
            Node::Zip(ZipOp::Multiply, a, b) => {
                let mut part = |x, by| is_never_negative(at(by)).then(|| Some(self.of(at(x))? * at(by))).flatten();
                add(part(a, b), part(b, a))
            }
            Node::Zip(ZipOp::Divide, a, b) if is_never_negative(at(b)) => Some(self.of(at(a))? / at(b)),
            Node::Fold(Fold::Sum, route, x) if keeps_sign(&route) => {
                let slope = self.of(at(x))?;
                Some(expr.with_inputs(|_| slope))
            }
            Node::Fold(Fold::MAX, Route::All, x) => {
                Some(above(at(x), builder.scalar(self.at_start.total(x) / keys(at(x)))))
            }
            _ => None,
        }
    }

    /// The mean of the positive values at the start.
    fn typical(&self, node: NodeId) -> Option<f64> {
        let count = self.at_start.broken_keys(node);
        (count > 0.0).then(|| self.at_start.total_of(node, |value| value.max(0.0)) / count)
    }

    fn of_step(&mut self, x: Expr<'g>) -> Option<Expr<'g>> {
        let (summed, is_load) = x.builder().inspect(|graph| match *graph.node(x.node()) {
            Node::Fold(Fold::Sum, _, parts) => (parts, false),
            ref node => (x.node(), matches!(node, Node::Load(_))),
        });
        if !is_load && (self.judged.contains(&x.node()) || self.judged.contains(&summed)) {
            return None;
        }
        let is_of_steps = x.builder().inspect(|graph| matches!(graph.node(summed), Node::Map(MapOp::Step, _)));
        let mean = self.typical(x.node()).unwrap_or(x.range().high.min(1.0));
        if !is_load && x.shape().is_grid() && is_of_steps && mean <= FEW_STEPS {
            return None;
        }
        let height = self.of(x).map_or(x, |slope| x + slope);
        Some((height / mean).power(0.5) * STEP_SLOPE)
    }
}

/// If `x` is the largest of some heights less a constant: those, and that.
fn peak_over_limit(x: Expr<'_>) -> Option<(Expr<'_>, Expr<'_>)> {
    let builder = x.builder();
    let (heights, limit) = builder.inspect(|graph| {
        let (peak, limit) = match *graph.node(x.node()) {
            Node::Zip(ZipOp::Subtract, peak, limit)
                if graph.is_constant(limit) && graph.shape(limit) == Shape::Scalar =>
            {
                (peak, Some(limit))
            }
            _ => (x.node(), None),
        };
        if let Node::Fold(Fold::MAX, Route::All, heights) = *graph.node(peak) { Some((heights, limit)) } else { None }
    })?;
    Some((builder.expr(heights), limit.map_or(builder.scalar(0.0), |limit| builder.expr(limit))))
}

/// The guide of a maximum: all that is above the `level` that it should come down to.
fn above<'g>(heights: Expr<'g>, level: Expr<'g>) -> Expr<'g> {
    ((heights - level).positive() * (PEAK_SLOPE / keys(heights))).total()
}

fn keys(x: Expr<'_>) -> f64 {
    x.builder().inspect(|graph| graph.keys(graph.shape(x.node()))).max(1) as f64
}

fn add<'g>(a: Option<Expr<'g>>, b: Option<Expr<'g>>) -> Option<Expr<'g>> {
    a.zip(b).map(|(a, b)| a + b).or(a).or(b)
}

fn keeps_sign(route: &Route) -> bool {
    !matches!(route, Route::Along { links, .. } if links.entries().iter().any(|link| link.1 < 0.0))
}
