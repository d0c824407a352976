//! A convex under-estimate of each term of a level. What has none counts at the least that its range allows.

use trimtab_ir::bound::Bound;
use trimtab_ir::curve::{Bend, Curve, Curves, is_constant, node_of, peak_of, spread};
use trimtab_ir::{
    Builder, Expr, Fold, Graph, Interval, Key, MapOp, NOWHERE, Node, NodeId, Route, Shape, SparseRows, TOLERANCE,
    Values,
};
use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Model, Row, Sum, is_fixed, load_of};
use crate::params::MOST_LOADS;
use crate::piece::{Piece, pieces};
use crate::{limits, openings};

pub(crate) fn relax<'a>(graph: &'a Graph, level: usize, zeros: &[usize], most_pairs: usize) -> Option<Model<'a>> {
    let start = Values::new(graph, graph.initial());
    let limits = limits::all(&start, zeros);
    let mut model = Model {
        graph,
        is_open: limits::open_containers(graph, &limits),
        constant: Sum::default(),
        linear: Vec::new(),
        variables: Vec::new(),
        rows: Vec::new(),
        loads: Vec::new(),
        ceilings: Vec::new(),
        rows_of: SparseRows::new(0, std::iter::empty()),
        opening: None,
        is_exact: true,
        is_complete: graph.objects().saturating_mul(graph.containers()) <= most_pairs,
    };
    limits::add_rows(&mut model, &start, &limits);
    let builder = Builder::extending(graph.clone());
    let mut relaxer = Relaxer { model, start: &start, limits: &limits, curves: Curves::default() };
    for term in graph.terms().iter().filter(|term| term.level == level) {
        let (expr, weight) = (builder.expr(term.node), builder.scalar(term.weight));
        for (part, factor) in spread(expr, weight, |part, factor| relaxer.take(part, factor)) {
            relaxer.add_least(part * factor, part.shape());
        }
    }
    let mut model = relaxer.model;
    model.index_rows();
    builder.take_error().is_none().then_some(model)
}

struct Relaxer<'a, 'b, 'g> {
    model: Model<'a>,
    start: &'b Values<'b>,
    limits: &'b [Bound<'b>],
    curves: Curves<'g>,
}

/// A value that is no less than `scale × load + shift` at a key.
type Part = (NodeId, Key, f64, f64);

impl<'g> Relaxer<'_, '_, 'g> {
    /// Adds the least that a value can be, at every key of a shape that has all its axes.
    fn add_least(&mut self, expr: Expr<'g>, shape: Shape) {
        let keys = |shape| self.model.graph.keys(shape) as f64;
        if is_constant(expr) && keys(shape) > 0.0 {
            let total = |of: fn(f64) -> f64| expr.builder().at_start(|values| values.total_of(expr.node(), of));
            let repeats = keys(shape) / keys(expr.shape());
            self.model.constant.add_cancelled(repeats * total(|value| value), repeats * total(f64::abs));
        } else {
            self.model.is_exact = false;
            self.model.constant.add((expr.range() * Interval::point(keys(shape))).low);
        }
    }

    fn take(&mut self, expr: Expr<'g>, factor: Expr<'g>) -> bool {
        if is_constant(expr) {
            self.add_least(expr * factor, expr.shape());
            return true;
        }
        let Some(curve) = self.curves.of(expr).map(|curve| curve.times(factor)) else { return false };
        let source = expr.builder().expr(curve.source);
        let is_taken = match node_of(source) {
            Node::Fold(Fold::MAX, Route::All, heights) => self.take_peak(&curve, expr.builder().expr(heights)),
            _ => self.loads_below(curve.source).inspect(|loads| self.take_loads(&curve, loads)).is_some(),
        };
        if is_taken {
            self.add_least(curve.offset, expr.shape());
        }
        is_taken
    }

    /// The node if it is a load; if it is the peak of a vector, all its loads, the largest first.
    fn loads_below(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let graph = self.model.graph;
        if let Node::Load(_) = graph.node(node) {
            return Some(vec![node]);
        }
        let mut loads: Vec<_> = peak_of(graph, node)?.into_iter().map(|load| load.0).collect();
        loads.sort_by(|&a, &b| graph.range(b).high.total_cmp(&graph.range(a).high));
        Some(loads)
    }

    fn take_loads(&mut self, curve: &Curve<'g>, loads: &[NodeId]) {
        let graph = self.model.graph;
        let (shape, range) = (graph.shape(curve.source), graph.range(curve.source));
        let keys = limits::keys(self.start, loads[0]);
        for bend in &curve.bends {
            if keys.len() < graph.keys(shape) && !(bend.op == Some(MapOp::Positive) && bend.gain.range().low >= 0.0) {
                let line = bend.scale.builder().expr(curve.source) * bend.scale + bend.shift;
                let bent = bend.op.map_or(line, |op| line.map(op));
                self.add_least(bend.floor.map_or(bent, |floor| bent.max(floor)) * bend.gain, shape);
                continue;
            }
            let pieces = pieces(bend, shape, &keys);
            let is_plain = loads == [curve.source] && load_of(graph, loads[0]).groups.is_none();
            match bend.op {
                None | Some(MapOp::RoundUp) if is_plain && self.add_linear(loads[0], bend.op, &pieces) => {}
                Some(MapOp::Step) if openings::add(&mut self.model, loads, &pieces, self.limits) => {}
                op => keys.iter().zip(pieces).for_each(|(&key, piece)| {
                    let excess = piece.scale * self.start.family(loads[0]).get(key).unwrap_or(0.0) + piece.shift;
                    let loads =
                        loads.iter().take(MOST_LOADS).filter(|&&load| limits::is_worth_a_row(graph, load, excess));
                    let parts: Vec<_> = loads.map(|&load| (load, key, 1.0, 0.0)).collect();
                    self.add_piece(op, piece, range, &parts, is_plain);
                }),
            }
        }
    }

    fn add_linear(&mut self, load: NodeId, op: Option<MapOp>, pieces: &[Piece]) -> bool {
        if op.is_some() && pieces.iter().any(|piece| piece.gain < 0.0) || pieces.iter().any(|it| it.floor.is_finite()) {
            return false;
        }
        self.model.is_exact &= op.is_none();
        let short = if op.is_some() { 2.0 * TOLERANCE } else { 0.0 };
        pieces.iter().for_each(|piece| self.model.constant.add(piece.gain * (piece.shift - short)));
        self.model.linear.push((load, pieces.iter().map(|piece| piece.gain * piece.scale).collect()));
        true
    }

    /// Adds a piece of a value in `range` that is no less than any of `parts`, or if `is_exact`, is the only one.
    fn add_piece(&mut self, op: Option<MapOp>, piece: Piece, range: Interval, parts: &[Part], is_exact: bool) {
        self.model.is_exact = false;
        let Some(variable) = piece.variable(op, range).filter(|_| !parts.is_empty() && piece.scale != 0.0) else {
            return self.model.constant.add(piece.least(op, range));
        };
        let variable = self.model.variable(variable);
        let signs = if matches!(op, Some(MapOp::Abs | MapOp::Square)) { &[1.0, -1.0][..] } else { &[1.0] };
        for &sign in signs.iter().filter(|&sign| is_exact || sign * piece.scale > 0.0) {
            for &(load, key, scale, shift) in parts {
                let (scale, shift) = (sign * piece.scale * scale, sign * (piece.scale * shift + piece.shift));
                if scale != 0.0 && self.model.admits(load, scale) {
                    let cell = self.model.cell(load, key);
                    self.model.rows.push(Row { cell, variable, scale, shift });
                }
            }
        }
    }

    /// For a curve of the highest of some `heights`, each of which is no less than a line of one load.
    fn take_peak(&mut self, curve: &Curve<'g>, heights: Expr<'g>) -> bool {
        let Some(inner) = self.curves.of(heights).filter(|_| !heights.shape().is_grid()) else { return false };
        let (Some(loads), [bend]) = (self.loads_below(inner.source), &inner.bends[..]) else { return false };
        if !matches!(bend.op, None | Some(MapOp::Positive | MapOp::Abs)) || bend.gain.range().low < 0.0 {
            return false;
        }
        let (keys, one) = (limits::keys(self.start, loads[0]), heights.builder().scalar(1.0));
        let line =
            Bend { scale: bend.gain * bend.scale, shift: bend.gain * bend.shift + inner.offset, gain: one, ..*bend };
        let (lines, mut parts) = (pieces(&line, heights.shape(), &keys), Vec::new());
        for &load in loads.iter().take(MOST_LOADS) {
            let each = keys.iter().zip(&lines).filter(|(_, line)| line.scale > 0.0 || loads == [inner.source]);
            parts.extend(each.map(|(&key, line)| (load, key, line.scale, line.shift)));
        }
        let range = self.model.graph.range(curve.source);
        let range = Interval::new(range.low.max(self.height_of_largest(loads[0], &lines)).min(range.high), range.high);
        for bend in &curve.bends {
            let piece = pieces(bend, Shape::Scalar, &[Key(0, 0)])[0];
            let variables = self.model.variables.len();
            self.add_piece(bend.op, piece, range, &parts, false);
            for added in self.model.variables[variables..].iter_mut().filter(|it| it.power == 1.0 && piece.scale > 0.0)
            {
                added.low = added.low.max(piece.scale * range.low + piece.shift);
            }
        }
        true
    }

    /// The least height that the largest object gives its place, wherever it is.
    fn height_of_largest(&self, node: NodeId, lines: &[Piece]) -> f64 {
        let (graph, load) = (self.model.graph, load_of(self.model.graph, node));
        let places = self.model.open_places(load);
        if !is_fixed(load) || graph.range(node).low < 0.0 || places.last().is_none_or(|&place| place == NOWHERE) {
            return f64::NEG_INFINITY;
        }
        let sizes = (0..graph.objects() as u32).map(|object| load.sizes.of(ObjectId(object), ContainerId(0)));
        let largest = Interval::new(sizes.fold(0.0, f64::max), graph.range(node).high);
        let height = |line: Piece| (Interval::point(line.scale) * largest).low + line.shift - 1e-15 * line.shift.abs();
        places.iter().map(|&place| height(lines[place as usize])).fold(f64::INFINITY, f64::min)
    }
}
