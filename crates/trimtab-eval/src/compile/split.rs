//! Splitting sums into the bends that kernels take, and whatever is left.

use std::collections::BTreeMap;

use trimtab_ir::curve::{Bend, Curves, is_constant, is_peak, node_of, spread};
use trimtab_ir::{Builder, Expr, Fold, Interval, MapOp, Node, NodeId, Route, Shape, ZipOp};

use crate::channel::{Channel, Summand};
use crate::kernel::{KernelPlan, Lookup, Piece, RollupPlan};
use crate::screen::VectorPlan;

/// Bends, each with the channel that it adds to.
type Bends<'g> = Vec<(Bend<'g>, Channel)>;

#[derive(Default)]
struct Gathered<'g> {
    bends: Bends<'g>,
    /// By the node that sums the cells: the bends that it sums, and the bends of that sum.
    rollups: BTreeMap<NodeId, (Vec<Bend<'g>>, Bends<'g>)>,
}

pub(super) struct Splitter<'g> {
    builder: &'g Builder,
    curves: Curves<'g>,
    by_load: BTreeMap<NodeId, Gathered<'g>>,
    by_peak: BTreeMap<NodeId, Bends<'g>>,
    left_over: Vec<Summand>,
}

impl<'g> Splitter<'g> {
    pub fn new(builder: &'g Builder) -> Self {
        Self {
            builder,
            curves: Curves::default(),
            by_load: BTreeMap::new(),
            by_peak: BTreeMap::new(),
            left_over: Vec::new(),
        }
    }

    pub fn add(&mut self, summand: Summand) {
        let (expr, weight) = (self.builder.expr(summand.node), self.builder.scalar(summand.weight));
        if !summand.counts {
            for (part, factor) in spread(expr, weight, |part, factor| self.fuse(part, factor, summand.channel)) {
                let (node, weight) =
                    factor.range().single().map_or_else(|| (part * factor, 1.0), |weight| (part, weight));
                self.left_over.push(Summand { node: node.node(), weight, ..summand });
            }
        } else if !self.fuse(expr.step(), weight, summand.channel) {
            self.left_over.push(summand);
        }
    }

    fn fuse(&mut self, expr: Expr<'g>, factor: Expr<'g>, channel: Channel) -> bool {
        if is_constant(expr) {
            return true;
        }
        let Some(curve) = self.curves.of(expr).map(|curve| curve.times(factor)) else { return false };
        let bends = curve.bends.iter().filter(|bend| !bend.gain.is_zero()).map(|&bend| (bend, channel));
        match node_of(self.builder.expr(curve.source)) {
            Node::Load(_) => self.by_load.entry(curve.source).or_default().bends.extend(bends),
            _ if is_peak(self.builder.expr(curve.source)) => {
                self.by_peak.entry(curve.source).or_default().extend(bends)
            }
            Node::Fold(Fold::Sum, Route::All | Route::Keep(_), cells) if curve.bends.iter().any(|b| b.op.is_some()) => {
                let inner = self.curves.of(self.builder.expr(cells));
                let Some(inner) =
                    inner.filter(|inner| matches!(node_of(self.builder.expr(inner.source)), Node::Load(_)))
                else {
                    return false;
                };
                let rollups = &mut self.by_load.entry(inner.source).or_default().rollups;
                rollups.entry(curve.source).or_insert((inner.bends, Vec::new())).1.extend(bends);
            }
            _ => return false,
        }
        true
    }

    /// The peaks of vectors, each with its pieces.
    pub fn vectors(&self) -> Vec<VectorPlan> {
        let plan = |(&peak, bends): (&NodeId, &Bends<'g>)| {
            let pieces = pieces(bends, self.builder.expr(peak).shape());
            self.builder.inspect(|graph| VectorPlan::new(graph, peak, pieces))
        };
        self.by_peak.iter().filter_map(plan).collect()
    }

    /// The kernels, and the summands that none of them took.
    pub fn finish(self) -> (Vec<KernelPlan>, Vec<Summand>) {
        let mut kernels = Vec::new();
        for (&load, gathered) in &self.by_load {
            let (shape, bends) = (self.builder.expr(load).shape(), &gathered.bends);
            let rollups = gathered.rollups.iter().map(|(&sum, (inner, outer))| {
                let sum_shape = self.builder.expr(sum).shape();
                RollupPlan {
                    sum,
                    side: sum_shape.axis(0).and_then(|axis| shape.side_of(axis)),
                    inner: inner.iter().map(|bend| piece(bend, shape)).collect(),
                    outer: pieces(outer, sum_shape),
                }
            });
            let inner_bends = || gathered.rollups.values().flat_map(|rollup| &rollup.0);
            let own_quiet = quiet_zone(bends.iter().map(|bend| &bend.0));
            let mut plan = |pieces: Vec<_>, rollups: Vec<_>, quiet| {
                if !pieces.is_empty() || !rollups.is_empty() {
                    kernels.push(self.builder.inspect(|graph| KernelPlan::new(graph, load, pieces, rollups, quiet)));
                }
            };
            // A load by place keeps its own bends apart from its sums, so that they can be a lane.
            if shape.is_grid() {
                let quiet = quiet_zone(bends.iter().map(|bend| &bend.0).chain(inner_bends()));
                plan(pieces(bends, shape), rollups.collect(), quiet);
            } else {
                plan(pieces(bends, shape), Vec::new(), own_quiet);
                plan(Vec::new(), rollups.collect(), quiet_zone(inner_bends()));
            }
        }
        (kernels, self.left_over)
    }
}

fn pieces(bends: &[(Bend<'_>, Channel)], shape: Shape) -> Vec<(Piece, Channel)> {
    bends.iter().map(|(bend, channel)| (piece(bend, shape), *channel)).collect()
}

fn piece(bend: &Bend<'_>, shape: Shape) -> Piece {
    let lookup = |constant| Lookup::new(constant, shape);
    let Bend { op, scale, shift, gain, floor } = *bend;
    Piece { op, scale: lookup(scale), shift: lookup(shift), gain: lookup(gain), floor: floor.map(lookup) }
}

/// Loads between which none of the bends changes, at any key. It is empty (low above high) if none are known.
fn quiet_zone<'a, 'g: 'a>(bends: impl Iterator<Item = &'a Bend<'g>>) -> Interval {
    bends.fold(Interval::ANY, |quiet, bend| {
        let (slope, breakpoint) = (bend.scale.range(), ZipOp::Divide.range(-bend.shift.range(), bend.scale.range()));
        match bend.op {
            Some(MapOp::Positive | MapOp::Step | MapOp::Power(_)) if slope.low > 0.0 => {
                Interval::new(quiet.low, quiet.high.min(breakpoint.low))
            }
            Some(MapOp::Positive | MapOp::Step | MapOp::Power(_)) if slope.high < 0.0 => {
                Interval::new(quiet.low.max(breakpoint.high), quiet.high)
            }
            _ => Interval::new(f64::INFINITY, f64::NEG_INFINITY),
        }
    })
}
