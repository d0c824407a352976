//! The rows that hold a variable to one side of its definition.

use std::rc::Rc;

use trimtab_ir::{Interval, MapOp, TOLERANCE};

use super::linear::Cut;
use super::products::FEW;
use super::ranks::ranked_range;
use super::{Circuit, Definition, Linear, VarId};

/// What must be kept from happening to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// Something gains by its being low, so it must not be below its definition.
    AtLeast,
    /// Something gains by its being high.
    AtMost,
}

/// `(a, b)` stands for the row `a ≤ b`.
type Rows = Vec<(Linear, Linear)>;

impl Circuit {
    /// The rows for one side of a variable, or the operation that has no linear form.
    pub(super) fn define(&mut self, var: VarId, side: Side) -> Result<Rows, String> {
        let own = self.var(var);
        let bounded_by = |bound: Linear| match side {
            Side::AtLeast => (bound, own.clone()),
            Side::AtMost => (own.clone(), bound),
        };
        let bounds = match (self.variable(var).definition.clone(), side) {
            (Definition::Count(_) | Definition::Among { .. } | Definition::Waterline(_), _) => Vec::new(),
            (Definition::Nth(items, 0), _) if side == Side::AtLeast || items.len() == 1 => {
                // The variable's range takes care of the constants.
                items.iter().filter(|item| item.sum.is_some()).cloned().chain(chord_over_corner(&items)).collect()
            }
            (Definition::Nth(items, rank), _) => return Ok(self.define_nth(var, &items, rank, side)),
            (Definition::Top(items, count), Side::AtLeast) => vec![self.top_by_waterline(var, &items, count)],
            (Definition::Top(items, count), Side::AtMost) => {
                let (chosen, how_many) = self.choose(var, items.len(), count);
                let parts: Vec<_> = chosen.iter().zip(items.iter()).map(|(bit, item)| self.gate(bit, item)).collect();
                let count = Linear::from(count as f64);
                return Ok(vec![bounded_by(self.sum(parts)), (how_many.clone(), count.clone()), (count, how_many)]);
            }
            (Definition::Above(step), _) => {
                let ((value, cut), range) = (*step.clone(), step.0.range());
                return Ok(vec![match side {
                    Side::AtLeast => (value, own * (range.high - cut.below).max(0.0) + cut.below),
                    Side::AtMost => ((own - 1.0) * (cut.above - range.low).max(0.0) + cut.above, value),
                }]);
            }
            (Definition::Ceiling(value), _) => {
                let rest = self.difference(&value, &own);
                return Ok(vec![match side {
                    Side::AtLeast => (rest.clone(), rest.cut(TOLERANCE).below.into()),
                    Side::AtMost => (rest.cut(TOLERANCE - 1.0).above.into(), rest),
                }]);
            }
            (Definition::Gate(pair), _) => {
                let ([bit, value], Interval { low, high }) = (*pair.clone(), pair[1].range());
                let (near, far) = if side == Side::AtLeast { (low, high) } else { (high, low) };
                vec![bit.clone() * near, self.sum([value, (bit - 1.0) * far])]
            }
            (Definition::Curve(op, input), _) => self.curve_bounds(op, &input, side)?,
            (Definition::Product(pair), _) => {
                vec![self.expand_product(&pair[0], &pair[1]).ok_or("a product of two values that both vary finely")?]
            }
            (Definition::Quotient(pair), _) => {
                vec![self.expand_quotient(&pair[0], &pair[1]).ok_or("a division by a value that varies finely")?]
            }
        };
        Ok(bounds.into_iter().map(bounded_by).collect())
    }

    /// The n-th largest is at least all items but n, and at most n + 1 of them.
    fn define_nth(&mut self, var: VarId, items: &[Linear], rank: usize, side: Side) -> Rows {
        let (own, range) = (self.var(var), self.variable(var).range);
        let count = rank + usize::from(side == Side::AtMost);
        let (chosen, how_many) = self.choose(var, items.len(), count);
        let count = Linear::from(count as f64);
        let mut rows = vec![if side == Side::AtLeast { (how_many, count) } else { (count, how_many) }];
        for (item, bit) in items.iter().zip(chosen) {
            rows.push(match side {
                Side::AtLeast => {
                    (item.clone(), self.sum([own.clone(), bit * (item.range().high - range.low).max(0.0)]))
                }
                Side::AtMost => {
                    (self.sum([own.clone(), (bit - 1.0) * (range.high - item.range().low).max(0.0)]), item.clone())
                }
            });
        }
        rows
    }

    /// A binary for each item, and their sum.
    fn choose(&mut self, of: VarId, items: usize, count: usize) -> (Vec<Linear>, Linear) {
        let among = |item| Definition::Among { of, item, count: count as u32 };
        let chosen: Vec<_> =
            (0..items as u32).map(|item| self.add(among(item), Interval::new(0.0, 1.0), 1.0)).collect();
        (chosen.clone(), self.sum(chosen))
    }

    /// The k largest add up to the least, over all levels, of k × level plus what stands above the level.
    fn top_by_waterline(&mut self, var: VarId, items: &[Linear], count: usize) -> Linear {
        let level = self.add(Definition::Waterline(var), ranked_range(items, count - 1, count), 0.0);
        let mut parts = vec![level.clone() * count as f64];
        for item in items {
            let over = self.difference(item, &level);
            parts.push(self.max(vec![over, 0.0.into()]));
        }
        self.sum(parts)
    }

    fn curve_bounds(&mut self, op: MapOp, input: &Linear, side: Side) -> Result<Vec<Linear>, String> {
        let is_convex = !matches!(op, MapOp::Power(exponent) if exponent < 1.0);
        let values = input.values(FEW);
        if let Some(values) = values.as_ref().filter(|values| is_convex && side == Side::AtLeast && values.len() > 1) {
            // The chords between neighbouring values touch a convex curve wherever the input can be.
            let input = self.shortened(input.clone());
            let chord = |ends: &[f64]| {
                let slope = (op.apply(ends[1]) - op.apply(ends[0])) / (ends[1] - ends[0]);
                (input.clone() - ends[0]) * slope + op.apply(ends[0])
            };
            return Ok(values.windows(2).map(chord).collect());
        }
        let expanded = match op {
            MapOp::Power(_) => values.map(|values| self.tabulate(input, &values, |value| op.apply(value), &1.0.into())),
            _ => self.expand_product(input, input),
        };
        let name = if let MapOp::Power(exponent) = op { format!("the power {exponent}") } else { "the square".into() };
        expanded.map(|value| vec![value]).ok_or(format!("{name} of a value that varies finely"))
    }
}

/// Where two lines of one sum cross between two of its values, the chord that joins those. Without it a solver takes a
/// load of whole sizes to be exactly at a mean of 10.5, and must try every assignment to learn that none is.
fn chord_over_corner(items: &[Linear]) -> Option<Linear> {
    let [a, b] = items else { return None };
    let (line, other) = if a.sum.is_some() { (a, b) } else { (b, a) };
    let sum = line.sum.as_ref().filter(|&own| other.sum.as_ref().is_none_or(|sum| Rc::ptr_eq(own, sum)))?;
    let slope = if other.sum.is_some() { other.factor / line.factor } else { 0.0 };
    let offset = other.constant - slope * line.constant;
    let corner = offset / (1.0 - slope);
    let Cut { below, above } = line.cut(corner);
    let (height, share) = (|at: f64| at.max(slope * at + offset), (corner - below) / (above - below));
    // A chord that hardly cuts anything off would only trouble a solver's tolerances.
    let is_useful = (1e-3..1.0 - 1e-3).contains(&share) && sum.largest <= 1e6 * sum.grain;
    is_useful.then(|| (line.clone() - below) * ((height(above) - height(below)) / (above - below)) + height(below))
}
