//! Lower bounds on the objective.

mod cover;

pub(crate) use cover::covering_bound;
use trimtab_eval::Channel;
use trimtab_ir::Graph;

use crate::walker::{Focus, Walker};

/// "Optimal" allows this much of the value to be left.
const RELATIVE_GAP: f64 = 1e-6;
/// What rounding leaves of a term whose true value is 0, for each unit of its weight.
const ROUNDING: f64 = 1e-13;

#[derive(Clone, Debug)]
struct LevelBound {
    /// Each term at the least that its range allows.
    plain: f64,
    /// A better bound, which holds while no level above is worse than the value listed for it.
    raised: Option<(f64, Vec<f64>)>,
    /// A difference that is only rounding.
    noise: f64,
}

/// For each level, a value that it cannot fall below unless a level above it gets worse.
#[derive(Clone, Debug)]
pub(crate) struct Bounds(Vec<LevelBound>);

impl Bounds {
    pub fn of(graph: &Graph) -> Self {
        let of_level = |level| {
            let terms = || graph.terms().iter().filter(move |term| term.level == level);
            let least_weight = terms().map(|term| term.weight.abs()).reduce(f64::min).unwrap_or(0.0);
            let plain = terms().fold(0.0, |sum, term| sum + graph.lower_bound(term));
            LevelBound { plain, raised: None, noise: ROUNDING * least_weight }
        };
        Self((0..graph.levels()).map(of_level).collect())
    }

    /// The best bound on a level that holds where `walker` is.
    fn at(&self, walker: &Walker, level: usize) -> f64 {
        let is_no_worse = |(above, &then): (usize, &f64)| {
            walker.engine.total(Channel::level(above)) <= then + walker.noise(Channel::level(above))
        };
        let raised = self.0[level].raised.as_ref().filter(|raised| raised.1.iter().enumerate().all(is_no_worse));
        raised.map_or(self.0[level].plain, |raised| raised.0)
    }

    pub fn low(&self, walker: &Walker, focus: Focus) -> f64 {
        if let Focus::Level(level) = focus { self.at(walker, level) } else { 0.0 }
    }

    /// Takes note of a bound that holds while no level above is worse than where `walker` is.
    pub fn raise(&mut self, walker: &Walker, level: usize, bound: Option<f64>) {
        if let Some(bound) = bound.filter(|&bound| bound > self.at(walker, level)) {
            let above = (0..level).map(|above| walker.engine.total(Channel::level(above)));
            self.0[level].raised = Some((bound, above.collect()));
        }
    }

    fn is_met(&self, walker: &Walker, level: usize, value: f64) -> bool {
        value - self.at(walker, level) <= RELATIVE_GAP * value.abs() + self.0[level].noise
    }

    /// Whether a walker is at a feasible assignment at which the focus has nothing left to gain.
    pub fn is_met_by(&self, walker: &Walker, focus: Focus) -> bool {
        let value = walker.engine.total(focus.channel()) - walker.drift(focus.channel());
        walker.engine.is_feasible() && !matches!(focus, Focus::Level(level) if !self.is_met(walker, level, value))
    }

    /// For a feasible walker: the bounds of the leading levels, up to the first that it does not meet.
    pub fn proved(&self, walker: &Walker) -> Vec<f64> {
        let mut bounds = Vec::new();
        for level in (0..self.0.len()).take_while(|&level| self.at(walker, level).is_finite()) {
            let value = walker.engine.total(Channel::level(level));
            bounds.push(self.at(walker, level).min(value));
            if !self.is_met(walker, level, value) {
                break;
            }
        }
        bounds
    }
}
