//! Interval arithmetic, for bounds on what a family can hold.

use std::ops::{Add, Mul, Neg};

/// A closed range of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// No value is lower.
    pub low: f64,
    /// No value is higher.
    pub high: f64,
}

impl Interval {
    /// Only 0.
    pub const ZERO: Self = Self::point(0.0);
    /// Any value.
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);

    /// From `low` to `high`.
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// Only `value`.
    pub const fn point(value: f64) -> Self {
        Self::new(value, value)
    }

    /// The least interval that holds all of `values`; [`Self::ZERO`] if there are none.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        values.into_iter().map(Self::point).reduce(Self::hull).unwrap_or(Self::ZERO)
    }

    /// The least interval that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The value, if there is only one.
    pub fn single(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    /// The largest absolute value.
    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

impl Neg for Interval {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.high, -self.low)
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        // An infinite end stands for an unknown finite value, which 0 does cancel.
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let (a, b) = (self, other);
        Self::around([times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)])
    }
}
