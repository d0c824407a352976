//! Expressions, and what is done to them key by key.

use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use super::Builder;
use crate::{AxisId, Interval, MapOp, Node, NodeId, Shape, ZipOp};

/// A family of values that may depend on the assignment: one number, one for each key of an axis, or one for each pair.
///
/// Arithmetic works key by key. An operand that lacks an axis is repeated along it. Dividing by 0 gives 0.
// Methods that speak of axes or nodes are hidden: they are for lowerings and backends, and may change.
#[derive(Clone, Copy)]
pub struct Expr<'g> {
    pub(super) builder: &'g Builder,
    pub(super) node: NodeId,
}

/// An expression or a plain number.
pub trait Operand<'g> {
    /// As an expression of `builder`.
    #[doc(hidden)]
    fn into_expr(self, builder: &'g Builder) -> Expr<'g>;
}

impl<'g> Operand<'g> for Expr<'g> {
    fn into_expr(self, builder: &'g Builder) -> Expr<'g> {
        if std::ptr::eq(self.builder, builder) { self } else { builder.fail("an operand belongs to another problem") }
    }
}

impl<'g> Operand<'g> for f64 {
    fn into_expr(self, builder: &'g Builder) -> Expr<'g> {
        builder.scalar(self)
    }
}

impl<'g> Expr<'g> {
    /// The node that computes it.
    #[doc(hidden)]
    pub fn node(self) -> NodeId {
        self.node
    }

    /// The graph that it belongs to.
    #[doc(hidden)]
    pub fn builder(self) -> &'g Builder {
        self.builder
    }

    /// Its key space.
    #[doc(hidden)]
    pub fn shape(self) -> Shape {
        self.builder.inspect(|graph| graph.shape(self.node))
    }

    /// Holds its value at every key, under every assignment.
    #[doc(hidden)]
    pub fn range(self) -> Interval {
        self.builder.inspect(|graph| graph.range(self.node))
    }

    /// Whether it is known to be 0 everywhere and always.
    #[doc(hidden)]
    pub fn is_zero(self) -> bool {
        self.range() == Interval::ZERO
    }

    /// What it is under the initial assignment, as a constant.
    pub fn initial(self) -> Self {
        let node = self.builder.draft.borrow_mut().freeze(self.node);
        self.builder.expr(node)
    }

    /// The numbers that a scalar or a line holds under the initial assignment.
    #[doc(hidden)]
    pub fn initial_values(self) -> Arc<[f64]> {
        self.builder.at_start(|values| values.family(self.node).values().clone())
    }

    /// Applies a function of one value.
    #[doc(hidden)]
    pub fn map(self, op: MapOp) -> Self {
        match op {
            MapOp::Power(exponent) if !(exponent.is_finite() && exponent > 0.0) => {
                self.builder.fail(format!("a power must be above 0, not {exponent}"))
            }
            _ => self.builder.add(self.shape(), Node::Map(op, self.node)),
        }
    }

    /// Applies a function of two values.
    #[doc(hidden)]
    pub fn zip(self, op: ZipOp, other: impl Operand<'g>) -> Self {
        let other = other.into_expr(self.builder);
        let axes = || self.shape().axes().chain(other.shape().axes());
        let Some(shape) = Shape::over(axes()) else {
            let names: Vec<_> = axes().map(|axis| self.builder.inspect(|g| g.axis(axis).name().to_owned())).collect();
            return self.builder.fail(format!("a value can vary by two things at most, not by {}", names.join(", ")));
        };
        self.builder.add(shape, Node::Zip(op, self.node, other.node))
    }

    /// `max(x, 0)`.
    pub fn positive(self) -> Self {
        self.map(MapOp::Positive)
    }

    /// `|x|`.
    pub fn abs(self) -> Self {
        self.map(MapOp::Abs)
    }

    /// `x²`.
    pub fn square(self) -> Self {
        self.map(MapOp::Square)
    }

    /// `max(x, 0)` to a power above 0.
    pub fn power(self, exponent: f64) -> Self {
        self.map(MapOp::Power(exponent))
    }

    /// 1 where it is above 10⁻¹⁰, else 0.
    pub fn step(self) -> Self {
        self.map(MapOp::Step)
    }

    /// The ceiling, except that 3.0000000000000004 is 3.
    pub fn round_up(self) -> Self {
        self.map(MapOp::RoundUp)
    }

    /// The smaller of the two, key by key.
    pub fn min(self, other: impl Operand<'g>) -> Self {
        self.zip(ZipOp::Min, other)
    }

    /// The larger of the two, key by key.
    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.zip(ZipOp::Max, other)
    }

    /// The same value at every key of one more axis.
    #[doc(hidden)]
    pub fn repeat(self, axis: AxisId) -> Self {
        self + self.builder.line(axis, vec![0.0; self.builder.size_of(axis)])
    }

    /// Combines many expressions pairwise, so that the result is shallow. `None` if there are none.
    #[doc(hidden)]
    pub fn combine(op: ZipOp, parts: &[Self]) -> Option<Self> {
        let (left, right) = parts.split_at(parts.len() / 2);
        match parts {
            [] | [_] => parts.first().copied(),
            _ => Some(Self::combine(op, left)?.zip(op, Self::combine(op, right)?)),
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $op:ident) => {
        impl<'g, T: Operand<'g>> $trait<T> for Expr<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.zip(ZipOp::$op, other)
            }
        }

        impl<'g> $trait<Expr<'g>> for f64 {
            type Output = Expr<'g>;

            fn $method(self, other: Expr<'g>) -> Expr<'g> {
                other.builder.scalar(self).zip(ZipOp::$op, other)
            }
        }
    };
}

operator!(Add, add, Add);
operator!(Sub, sub, Subtract);
operator!(Mul, mul, Multiply);
operator!(Div, div, Divide);

impl Neg for Expr<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        0.0 - self
    }
}
