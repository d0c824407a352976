//! Expressions that are composed of simpler ones, so that backends need no rules for them.

use super::Expr;
use crate::{Fold, Node, Route, Shape, ZipOp};

/// A goal is split at this many operators at most, since shared sums can unfold exponentially.
const MAX_SPLIT_DEPTH: usize = 8;

impl<'g> Expr<'g> {
    /// The mean over all keys; 0 if there are none.
    pub fn mean(self) -> Self {
        self.total() / self.keys() as f64
    }

    /// The smallest value over all keys; 0 if there are none.
    pub fn smallest(self) -> Self {
        -(-self).largest()
    }

    /// The `n`-th largest value over all keys, where 1 is the largest; 0 if there are fewer.
    pub fn nth_largest(self, n: u32) -> Self {
        match n.checked_sub(1) {
            Some(from) => self.fold_all(Fold::Ranked { from, to: n }),
            None => self.builder.fail("the largest value is number 1, not 0"),
        }
    }

    /// The function that joins the `(x, y)` points with straight lines, and goes on straight beyond both ends.
    ///
    /// It takes two points or more, in order of increasing `x`.
    pub fn piecewise(self, points: &[(f64, f64)]) -> Self {
        if points.len() < 2 || !points.is_sorted_by(|a, b| a.0 < b.0) {
            return self.builder.fail("a piecewise function needs two points or more, in order of increasing x");
        }
        let slopes: Vec<f64> =
            points.windows(2).map(|ends| (ends[1].1 - ends[0].1) / (ends[1].0 - ends[0].0)).collect();
        let line = (self - points[0].0) * slopes[0] + points[0].1;
        let bends = slopes.windows(2).zip(&points[1..]).map(|(by, at)| (self - at.0).positive() * (by[1] - by[0]));
        Self::combine(ZipOp::Add, &bends.chain([line]).collect::<Vec<_>>()).unwrap_or(line)
    }

    /// The number of its keys.
    pub(crate) fn keys(self) -> usize {
        self.builder.inspect(|graph| graph.keys(self.shape()))
    }

    /// Parts whose values add up to those of this one, with the outermost sums undone. Search then sees which keys cost.
    pub(crate) fn unsummed(self) -> Vec<Self> {
        self.split(MAX_SPLIT_DEPTH)
    }

    fn split(self, depth: usize) -> Vec<Self> {
        if depth == 0 || self.shape() != Shape::Scalar {
            return vec![self];
        }
        let (at, parts) = (|node| self.builder.expr(node), |node| self.builder.expr(node).split(depth - 1).into_iter());
        let is_constant = |node| self.builder.inspect(|graph| graph.is_constant(node));
        let node = self.builder.inspect(|graph| graph.node(self.node).clone());
        match node {
            Node::Fold(Fold::Sum, Route::All, x) => vec![at(x)],
            Node::Zip(ZipOp::Add, a, b) => parts(a).chain(parts(b)).collect(),
            Node::Zip(ZipOp::Subtract, a, b) => parts(a).chain(parts(b).map(|part| -part)).collect(),
            Node::Zip(op @ (ZipOp::Multiply | ZipOp::Divide), x, factor)
            | Node::Zip(op @ ZipOp::Multiply, factor, x)
                if is_constant(factor) =>
            {
                parts(x).map(|part| part.zip(op, at(factor))).collect()
            }
            _ => vec![self],
        }
    }
}
