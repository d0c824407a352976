//! Products, quotients and powers, which are linear where an operand comes down to a few yes-or-no choices.

use std::rc::Rc;

use trimtab_ir::{Interval, MapOp, ZipOp};

use super::{Circuit, Definition, Linear, NOISE, grain, unit_for};

/// The most values that an operand may have, or the most choices of container that it may depend on.
pub(super) const FEW: usize = 256;

impl Circuit {
    /// [`MapOp::Square`] or [`MapOp::Power`].
    pub fn curve(&mut self, op: MapOp, value: &Linear) -> Linear {
        if op == MapOp::Power(1.0) {
            return self.max(vec![value.clone(), 0.0.into()]);
        }
        // Both curves commute with a positive factor.
        let unit = unit_for(std::slice::from_ref(value));
        let value = value.clone() * (1.0 / unit);
        let grain = if matches!(op, MapOp::Square | MapOp::Power(2.0)) { value.grain().powi(2) } else { 0.0 };
        let range = op.range(value.range());
        self.add(Definition::Curve(op, value), range, grain) * op.apply(unit)
    }

    pub fn product(&mut self, a: &Linear, b: &Linear) -> Linear {
        for (a, b) in [(a, b), (b, a)] {
            if let Some(factor) = a.as_constant() {
                return b.clone() * factor;
            }
        }
        for (a, b) in [(a, b), (b, a)] {
            if let Some(bit) = a.as_bit() {
                let range = a.range();
                let gated = self.gate(&bit, b) * (range.high - range.low);
                return self.sum([b.clone() * range.low, gated]);
            }
        }
        if a.sum.as_ref().map(Rc::as_ptr) == b.sum.as_ref().map(Rc::as_ptr) {
            let ratio = b.factor / a.factor;
            let square = self.curve(MapOp::Square, a) * ratio;
            return self.sum([square, a.clone() * (b.constant - ratio * a.constant)]);
        }
        let ([a, b], [unit_a, unit_b]) = in_own_units(a, b);
        let (range, grain) = (a.range() * b.range(), a.grain() * b.grain());
        self.add(Definition::Product(Box::new([a, b])), range, grain) * (unit_a * unit_b)
    }

    pub fn quotient(&mut self, a: &Linear, b: &Linear) -> Linear {
        let inverse = |value: f64| ZipOp::Divide.apply(1.0, value);
        if let Some(divisor) = b.as_constant() {
            return a.clone() * inverse(divisor);
        }
        let ([a, b], [unit_a, unit_b]) = in_own_units(a, b);
        let (range, grain) = match divisors(&b) {
            Some(values) => {
                let inverses = values.into_iter().map(inverse);
                (a.range() * Interval::around(inverses.clone()), a.grain() * grain::common(inverses))
            }
            None => (ZipOp::Divide.range(a.range(), b.range()), 0.0),
        };
        self.add(Definition::Quotient(Box::new([a, b])), range, grain) * (unit_a / unit_b)
    }

    /// `bit × value`, for a `bit` that is 0 or 1.
    pub(super) fn gate(&mut self, bit: &Linear, value: &Linear) -> Linear {
        if bit.as_constant().is_some() || value.as_constant().is_some() {
            return self.product(bit, value);
        }
        if bit.sum.as_ref().map(Rc::as_ptr) == value.sum.as_ref().map(Rc::as_ptr) {
            return bit.clone() * ((1.0 - bit.constant) / bit.factor * value.factor + value.constant);
        }
        let unit = unit_for(std::slice::from_ref(value));
        let value = value.clone() * (1.0 / unit);
        let (range, grain) = (value.range().hull(Interval::ZERO), value.grain());
        self.add(Definition::Gate(Box::new([bit.clone(), value])), range, grain) * unit
    }

    /// `a × b` as a sum of gates, if either is made of few enough bits.
    pub(super) fn expand_product(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        let ways =
            [(a, b), (b, a)].map(|(a, b)| [(self.bits_by_value(a), false, a, b), (self.bits_by_term(a), true, a, b)]);
        let (_, by_term, split, other) =
            ways.into_iter().flatten().filter(|way| way.0.is_some()).min_by_key(|way| way.0)?;
        let other = self.shortened(other.clone());
        let (pieces, constant) = match by_term {
            true => (split.terms().map(|(var, weight)| self.var(var) * weight).collect(), split.constant),
            false => (vec![split.clone()], 0.0),
        };
        let mut parts = vec![other.clone() * constant];
        for piece in pieces {
            parts.push(self.tabulate(&piece, &piece.values(FEW)?, |value| value, &other));
        }
        Some(self.sum(parts))
    }

    fn bits_by_value(&self, value: &Linear) -> Option<usize> {
        value.values(FEW).map(|values| values.len() - 1)
    }

    /// Steps are not held to [`FEW`], as each has a binary already. A long load is, as its square would never be solved.
    fn bits_by_term(&self, value: &Linear) -> Option<usize> {
        let (mut bits, mut of_counts) = (0, 0);
        for (var, _) in value.terms() {
            let own = self.bits_by_value(&self.var(var))?;
            bits += own;
            of_counts += if self.class_of(var).is_some() { own } else { 0 };
        }
        (of_counts <= FEW).then_some(bits)
    }

    pub(super) fn expand_quotient(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        let (values, a) = (divisors(b)?, self.shortened(a.clone()));
        Some(self.tabulate(b, &values, |value| ZipOp::Divide.apply(1.0, value), &a))
    }

    /// `function(input) × times`, with a step between each two of the input's `values`.
    pub(super) fn tabulate(
        &mut self,
        input: &Linear,
        values: &[f64],
        function: impl Fn(f64) -> f64,
        times: &Linear,
    ) -> Linear {
        let mut parts = vec![times.clone() * function(values[0])];
        for pair in values.windows(2).filter(|pair| function(pair[0]) != function(pair[1])) {
            let reached = self.above(input, pair[0].midpoint(pair[1]));
            parts.push(self.gate(&reached, times) * (function(pair[1]) - function(pair[0])));
        }
        self.sum(parts)
    }
}

fn in_own_units(a: &Linear, b: &Linear) -> ([Linear; 2], [f64; 2]) {
    let units = [a, b].map(|value| unit_for(std::slice::from_ref(value)));
    ([a.clone() * (1.0 / units[0]), b.clone() * (1.0 / units[1])], units)
}

/// The values of a divisor, with 0 as exactly 0. One that comes near 0 without being it has an inverse too large to use.
fn divisors(divisor: &Linear) -> Option<Vec<f64>> {
    let (noise, near) = (NOISE * divisor.range().magnitude(), 1e-6 * divisor.spacing());
    let snapped = |value: f64| if value.abs() <= noise { Some(0.0) } else { (value.abs() >= near).then_some(value) };
    divisor.values(FEW)?.into_iter().map(snapped).collect()
}
