//! Linear expressions.

use std::cell::Cell;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use trimtab_ir::Interval;

use super::VarId;
use super::grain::{self, NOISE};

/// A weighted sum of variables, which many expressions share.
#[derive(Debug)]
pub(crate) struct Sum {
    /// Sorted by variable, with none twice and no weight of 0.
    pub terms: Box<[(VarId, f64)]>,
    /// Holds the sum under every feasible assignment. Requirements narrow it.
    pub range: Cell<Interval>,
    /// The sum is always a whole multiple of this; 0 if no such number is known.
    pub grain: f64,
    /// The largest absolute weight.
    pub largest: f64,
}

/// `factor × sum + constant`. Scaling and shifting one takes constant time.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub sum: Option<Rc<Sum>>,
    pub factor: f64,
    pub constant: f64,
}

/// The two values of an expression that lie on either side of a threshold. Without a grain, both are the threshold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub below: f64,
    pub above: f64,
}

impl Cut {
    /// A threshold that means the same, and that rounding cannot cross.
    pub fn middle(self) -> f64 {
        self.below + (self.above - self.below) / 2.0
    }
}

impl From<f64> for Linear {
    fn from(constant: f64) -> Self {
        Self { sum: None, factor: 0.0, constant }
    }
}

impl Linear {
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (VarId, f64)> + Clone + '_ {
        let terms = self.sum.as_ref().map_or(&[][..], |sum| &sum.terms);
        terms.iter().map(|&(var, weight)| (var, weight * self.factor))
    }

    pub fn single_term(&self) -> Option<(VarId, f64)> {
        self.terms().next().filter(|_| self.terms().len() == 1)
    }

    pub fn range(&self) -> Interval {
        let sum = self.sum.as_ref().map_or(Interval::ZERO, |sum| sum.range.get());
        sum * Interval::point(self.factor) + Interval::point(self.constant)
    }

    /// The value, if every feasible assignment gives the same.
    pub fn as_constant(&self) -> Option<f64> {
        self.range().single()
    }

    /// The largest absolute weight.
    pub fn largest(&self) -> f64 {
        self.sum.as_ref().map_or(0.0, |sum| sum.largest * self.factor.abs())
    }

    /// Any two values differ by a whole multiple of this; 0 if no such number is known.
    pub fn spacing(&self) -> f64 {
        self.sum.as_ref().map_or(f64::INFINITY, |sum| sum.grain * self.factor.abs())
    }

    /// Every value is a whole multiple of this; 0 if no such number is known.
    pub fn grain(&self) -> f64 {
        match self.spacing() {
            0.0 => 0.0,
            f64::INFINITY => grain::common([self.constant]),
            spacing => grain::common([spacing, self.constant]),
        }
    }

    /// Every value that it can have, in order, unless there are more than `most`.
    pub fn values(&self, most: usize) -> Option<Vec<f64>> {
        let range = self.range();
        let gaps = ((range.high - range.low) / self.spacing()).round();
        let value = |at: usize| range.low + (range.high - range.low) * at as f64 / gaps.max(1.0);
        (gaps < most as f64).then(|| (0..=gaps as usize).map(value).collect())
    }

    /// If it has exactly two values: the expression that is 0 at the lower and 1 at the higher.
    pub fn as_bit(&self) -> Option<Self> {
        let range = self.range();
        let width = range.high - range.low;
        ((width / self.spacing()).round() == 1.0).then(|| (self.clone() - range.low) * (1.0 / width))
    }

    /// The last value that is not above `threshold`, and the first that is.
    pub fn cut(&self, threshold: f64) -> Cut {
        let spacing = self.spacing();
        let steps = (threshold - self.constant) / spacing;
        if self.sum.is_none() || !steps.is_finite() || steps.abs() > 1e12 {
            return Cut { below: threshold, above: threshold };
        }
        let below = (steps + NOISE * steps.abs()).floor() * spacing + self.constant;
        Cut { below, above: below + spacing }
    }

    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.terms().map(|(var, weight)| weight * values[var as usize]).sum::<f64>() + self.constant
    }
}

impl Mul<f64> for Linear {
    type Output = Self;

    fn mul(self, by: f64) -> Self {
        if by == 0.0 { 0.0.into() } else { Self { factor: self.factor * by, constant: self.constant * by, ..self } }
    }
}

impl Add<f64> for Linear {
    type Output = Self;

    fn add(self, shift: f64) -> Self {
        Self { constant: self.constant + shift, ..self }
    }
}

impl Sub<f64> for Linear {
    type Output = Self;

    fn sub(self, shift: f64) -> Self {
        self + -shift
    }
}

impl Neg for Linear {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
