//! By what factor every size of a dimension can grow.

use std::time::Instant;

use serde::Serialize;
use trimtab_model::{ContainerId, Name, Status};

use super::{part, strict};
use crate::{Checked, Error, Options, check};

/// Factors beyond this, and below its inverse, are not tried.
const LARGEST: f64 = 1024.0;
/// Factors that differ by less than this share are not told apart.
const PRECISION: f64 = 0.002;
/// The share of the time that is left for one try at a factor.
const SHARE: f64 = 0.15;

/// How far a dimension can grow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The dimension.
    pub dimension: Name,
    /// The largest factor for which an assignment was found, if any was.
    pub factor: Option<f64>,
    /// The smallest for which it is proved that there is none.
    pub bound: Option<f64>,
    /// How many objects move in that assignment.
    pub moves: usize,
    /// That assignment.
    #[serde(skip)]
    pub assignment: Vec<ContainerId>,
}

impl Checked {
    /// Finds the largest factor on every size of `dimension` under which everything can be placed, with every constraint
    /// holding that is not `SOFT`. It takes it that what fits would still fit if it were smaller.
    pub fn what_if_grow(&self, dimension: &str, options: &Options) -> Result<Growth, Error> {
        let (whole, problem) = (options.run(Instant::now()), strict(self.problem())?);
        let grown = |factor| check(&problem.with_scaled(dimension, factor)?);
        grown(1.0)?;
        let mut bound = f64::INFINITY;
        // Counting is quick, and spares the search the factors that are far too large.
        bisect(f64::INFINITY, |factor| {
            let is_refuted = trimtab_explain::cannot_all_be_placed(grown(factor)?.graph(), &whole);
            bound = if is_refuted { bound.min(factor) } else { bound };
            Ok(!is_refuted)
        })?;
        let (mut factor, mut assignment) = (None, self.initial().to_vec());
        bisect(bound, |tried| {
            let found = grown(tried)?.solve(&part(options, &whole, SHARE).with_start(&assignment))?;
            let fits = matches!(found.status, Status::Optimal | Status::Feasible);
            bound = if found.status == Status::Infeasible { bound.min(tried) } else { bound };
            if fits {
                (factor, assignment) = (Some(tried), found.assignment);
            }
            Ok(fits)
        })?;
        let moves = crate::steer::count_moves(self.graph(), &assignment);
        Ok(Growth { dimension: dimension.into(), factor, bound: bound.is_finite().then_some(bound), moves, assignment })
    }
}

/// Closes in on the largest factor below `high` that `fits`, from 1.
fn bisect(mut high: f64, mut fits: impl FnMut(f64) -> Result<bool, Error>) -> Result<(), Error> {
    let mut low = 0.0;
    while low < LARGEST && high > 1.0 / LARGEST && high > low * (1.0 + PRECISION) {
        let factor = match () {
            _ if low < 1.0 && high > 1.0 => 1.0,
            _ if high.is_infinite() => 2.0 * low,
            _ => (low + high) / 2.0,
        };
        (low, high) = if fits(factor)? { (factor, high) } else { (low, factor) };
    }
    Ok(())
}
