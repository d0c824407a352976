//! Expressions that combine keys, or move values between axes.

use std::sync::Arc;

use super::Expr;
use crate::{AxisId, Fold, Node, Route, Shape, SparseRows};

impl<'g> Expr<'g> {
    /// The sum over all keys.
    pub fn total(self) -> Self {
        self.fold_all(Fold::Sum)
    }

    /// The largest value over all keys; 0 if there are none.
    pub fn largest(self) -> Self {
        self.fold_all(Fold::MAX)
    }

    /// The sum along one axis, which the result lacks.
    #[doc(hidden)]
    pub fn sum_over(self, axis: AxisId) -> Self {
        self.fold_over(Fold::Sum, axis)
    }

    /// The largest value along one axis, which the result lacks.
    #[doc(hidden)]
    pub fn max_over(self, axis: AxisId) -> Self {
        self.fold_over(Fold::MAX, axis)
    }

    /// Combines all keys into one value.
    #[doc(hidden)]
    pub fn fold_all(self, fold: Fold) -> Self {
        match (self.shape(), fold) {
            (Shape::Scalar, Fold::Sum | Fold::MAX) => self,
            _ => self.routed(Shape::Scalar, fold, Route::All),
        }
    }

    /// Combines the keys along one axis, which the result lacks.
    #[doc(hidden)]
    pub fn fold_over(self, fold: Fold, axis: AxisId) -> Self {
        let shape = self.shape();
        let Some(side) = shape.side_of(axis) else { return self.lacks(axis) };
        match shape.axis(1 - side) {
            Some(kept) => self.routed(Shape::Line(kept), fold, Route::Keep(1 - side)),
            None => self.fold_all(fold),
        }
    }

    /// Replaces the axis `from` by `to`, which may be the same one. Each link `(from key, to key, weight)` sends a
    /// weighted value, and those that arrive at one key are summed.
    #[doc(hidden)]
    pub fn gather(self, from: AxisId, to: AxisId, links: impl IntoIterator<Item = (u32, u32, f64)>) -> Self {
        self.gather_by(Fold::Sum, from, to, links)
    }

    /// Like [`Self::gather`], with any way of combining what arrives.
    #[doc(hidden)]
    pub fn gather_by(
        self,
        fold: Fold,
        from: AxisId,
        to: AxisId,
        links: impl IntoIterator<Item = (u32, u32, f64)>,
    ) -> Self {
        let Some(from_side) = self.shape().side_of(from) else { return self.lacks(from) };
        let carried = self.shape().axis(1 - from_side);
        let (links, sources): (Vec<_>, _) = (links.into_iter().collect(), self.builder.size_of(from));
        let mut fan_in = vec![0_u32; self.builder.size_of(to)];
        let fits = |link: &(u32, u32, f64)| {
            (link.0 as usize) < sources && (link.1 as usize) < fan_in.len() && link.2.is_finite()
        };
        let Some(shape) = Shape::over(carried.into_iter().chain([to])).filter(|_| links.iter().all(fits)) else {
            return self.builder.fail("a link must join keys of its two axes, with a finite weight");
        };
        if carried == Some(to) {
            return self.builder.fail("a value cannot be gathered onto the axis that it keeps");
        }
        links.iter().for_each(|link| fan_in[link.1 as usize] += 1);
        let links = Arc::new(SparseRows::new(sources, links.iter().map(|&(from, to, weight)| (from, (to, weight)))));
        let to_side = shape.side_of(to).unwrap_or(0);
        self.routed(shape, fold, Route::Along { from_side, to_side, links, fan_in: fan_in.into() })
    }

    /// From a grid over `rows` × `columns`, the line over `to` whose keys read the given `(row, column)` cells.
    #[doc(hidden)]
    pub fn pick(self, rows: AxisId, columns: AxisId, to: AxisId, cells: impl IntoIterator<Item = (u32, u32)>) -> Self {
        match self.builder.cells(rows, columns, cells.into_iter().collect()) {
            Some((shape, cells)) if shape == self.shape() && cells.len() == self.builder.size_of(to) => {
                let sizes = self.builder.inspect(|graph| graph.sizes(shape));
                let side = usize::from(sizes[1] > sizes[0]);
                let mut readers: Vec<_> =
                    cells.iter().zip(0..).map(|(cell, at)| (cell.on(side), (cell.on(1 - side), at))).collect();
                readers.sort_unstable();
                let readers = Arc::new(SparseRows::new(sizes[side], readers.iter().copied()));
                self.routed(Shape::Line(to), Fold::Sum, Route::Pick { cells, side, readers })
            }
            _ => self.builder.fail("picking needs a grid, and one of its cells for each key of the result"),
        }
    }

    /// From a line, the grid over `rows` × `columns` to whose given `(row, column)` cells its keys add.
    #[doc(hidden)]
    pub fn scatter(self, rows: AxisId, columns: AxisId, cells: impl IntoIterator<Item = (u32, u32)>) -> Self {
        match (self.shape(), self.builder.cells(rows, columns, cells.into_iter().collect())) {
            (Shape::Line(from), Some((shape, cells))) if cells.len() == self.builder.size_of(from) => {
                self.routed(shape, Fold::Sum, Route::Scatter(cells))
            }
            _ => self.builder.fail("scattering needs a line, and a cell for each of its keys"),
        }
    }

    /// For a line cut into runs of these lengths: at each key, the sum of the earlier keys of its run.
    #[doc(hidden)]
    pub fn prefix(self, runs: impl IntoIterator<Item = usize>) -> Self {
        let mut ends = Vec::new();
        for length in runs {
            ends.resize(ends.len() + length, (ends.len() + length) as u32);
        }
        match self.shape() {
            shape @ Shape::Line(axis) if ends.len() == self.builder.size_of(axis) => {
                self.routed(shape, Fold::Sum, Route::Prefix(ends.into()))
            }
            _ => self.builder.fail("a running sum needs a line, and runs that cover it"),
        }
    }

    /// The matrix product of this grid and `other` along the axis `shared`. Their other axes must differ.
    #[doc(hidden)]
    pub fn join(self, other: Self, shared: AxisId) -> Self {
        let far_axis = |grid: Self| grid.shape().axis(1 - grid.shape().side_of(shared)?);
        match (far_axis(self), far_axis(other)) {
            (Some(a), Some(b)) if a != b => {
                self.builder.add(Shape::Grid(a.min(b), a.max(b)), Node::Join(shared, self.node, other.node))
            }
            _ => self.builder.fail("joining needs two grids that share exactly one axis"),
        }
    }

    /// The same operation as this expression's last one, on other inputs of the same shapes.
    #[doc(hidden)]
    pub fn with_inputs(self, mut replace: impl FnMut(Self) -> Self) -> Self {
        let node = self.builder.inspect(|graph| graph.node(self.node).clone());
        let mut fits = true;
        let node = node.with_inputs(|input| {
            let (old, new) = (self.builder.expr(input), replace(self.builder.expr(input)));
            fits &= old.shape() == new.shape();
            new.node
        });
        if fits { self.builder.add(self.shape(), node) } else { self.builder.fail("an input changed its shape") }
    }

    fn routed(self, shape: Shape, fold: Fold, route: Route) -> Self {
        self.builder.add(shape, Node::Fold(fold, route, self.node))
    }

    fn lacks(self, axis: AxisId) -> Self {
        let name = self.builder.inspect(|graph| graph.axis(axis).name().to_owned());
        self.builder.fail(format!("the value does not vary by {name}"))
    }
}
