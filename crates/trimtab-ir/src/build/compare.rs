//! Comparisons, as the rows of a constraint.

use super::{Expr, Operand, Rows};
use crate::TOLERANCE;

/// The share of a limit by which rounding may pass it.
const SLACK: f64 = 1e-9;

impl<'g> Expr<'g> {
    /// A row for each key, whose excess is how far the value is above `limit`.
    ///
    /// A broken row is reported with the names of its key, this value as its load, and the limit. Rounding is
    /// forgiven up to a billionth of what the limit is at the start, or of 1 if that is more.
    pub fn at_most(self, limit: impl Operand<'g>) -> Rows<'g> {
        self.compared(limit, |limit| self - limit)
    }

    /// As [`Self::at_most`], for a floor.
    pub fn at_least(self, limit: impl Operand<'g>) -> Rows<'g> {
        self.compared(limit, |limit| limit - self)
    }

    /// As [`Self::at_most`], with the distance from `target` as the excess.
    pub fn equal_to(self, target: impl Operand<'g>) -> Rows<'g> {
        self.compared(target, |target| (self - target).abs())
    }

    fn compared(self, limit: impl Operand<'g>, excess: impl FnOnce(Self) -> Self) -> Rows<'g> {
        let limit = limit.into_expr(self.builder);
        let rows = Rows::new(excess(limit));
        let judged = rows.amount * (TOLERANCE / (limit.initial().abs().max(1.0) * SLACK));
        Rows { judged, ..rows }.showing(self, limit)
    }
}

impl<'g> Rows<'g> {
    /// Divides the excess by `unit`, a positive constant. Loads and limits are still reported as they are.
    pub fn per(self, unit: impl Operand<'g>) -> Self {
        let builder = self.amount.builder;
        let unit = unit.into_expr(builder);
        let is_constant = builder.inspect(|graph| graph.is_constant(unit.node));
        let adds_keys = unit.shape().axes().any(|axis| self.amount.shape().side_of(axis).is_none());
        if !is_constant || adds_keys || (unit.range().low <= 0.0 && unit.keys() > 0) {
            return Rows::new(builder.fail("a unit must be a constant above 0 that varies only as the rows do"));
        }
        let threshold = self.shown.map_or(builder.scalar(0.0), |(_, limit)| limit.initial());
        Self { row_of: self.row_of, shown: self.shown, ..Self::scaled(self.amount, unit, threshold) }
    }
}
