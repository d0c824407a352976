//! One piece of a term, at one key.

use trimtab_ir::curve::Bend;
use trimtab_ir::{Expr, Interval, Key, MapOp, Shape, Values};

use crate::model::Variable;

/// A bend at one key: `gain × max(op(scale × x + shift), floor)`.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub scale: f64,
    pub shift: f64,
    pub gain: f64,
    pub floor: f64,
}

pub(crate) fn pieces(bend: &Bend<'_>, shape: Shape, keys: &[Key]) -> Vec<Piece> {
    let read = |constant: Expr<'_>| {
        let (own, single) = (constant.shape(), constant.range().single());
        let at =
            |values: &Values<'_>, key| single.unwrap_or_else(|| values.at(constant.node(), shape.project(key, own)));
        constant.builder().at_start(|values| keys.iter().map(|&key| at(values, key)).collect::<Vec<_>>())
    };
    let ([scales, shifts, gains], floors) = ([bend.scale, bend.shift, bend.gain].map(read), bend.floor.map(read));
    let floor = |at: usize| floors.as_ref().map_or(f64::NEG_INFINITY, |floors| floors[at]);
    (0..keys.len())
        .map(|at| Piece { scale: scales[at], shift: shifts[at], gain: gains[at], floor: floor(at) })
        .collect()
}

impl Piece {
    /// As a variable above `scale × x + shift`, if it is convex and at least that.
    pub fn variable(self, op: Option<MapOp>, range: Interval) -> Option<Variable> {
        let line = Interval::point(self.scale) * range + Interval::point(self.shift);
        Some(match op {
            _ if self.gain <= 0.0 => return None,
            None => Variable::above(line.low.max(self.floor), self.gain),
            Some(MapOp::Positive | MapOp::Abs) => Variable::above(self.floor.max(0.0), self.gain),
            Some(MapOp::Square) => Variable { power: 2.0, ..Variable::above(0.0, self.gain) },
            Some(MapOp::Power(power)) if power >= 1.0 => Variable { power, ..Variable::above(0.0, self.gain) },
            _ => return None,
        })
    }

    pub fn least(self, op: Option<MapOp>, range: Interval) -> f64 {
        let line = Interval::point(self.scale) * range + Interval::point(self.shift);
        // Rearranging may have moved a step's argument across its threshold.
        let blur = if matches!(op, Some(MapOp::Step | MapOp::RoundUp)) {
            1e-15 * (line.magnitude() + self.shift.abs())
        } else {
            0.0
        };
        let bent = op.map_or(line, |op| op.range(line + Interval::new(-blur, blur)));
        (Interval::new(bent.low.max(self.floor), bent.high.max(self.floor)) * Interval::point(self.gain)).low
    }
}
