//! Lower bounds on the objective, from the graph alone.

mod cover;

pub(crate) use cover::covering_bound;
use trimtab_ir::Graph;

use crate::walker::{Focus, Walker};

/// "Optimal" allows this much of the value to be left.
const RELATIVE_GAP: f64 = 1e-6;
/// What rounding leaves of a term whose true value is 0, for each unit of its weight.
const ROUNDING: f64 = 1e-13;

/// For each level, a value that it cannot fall below while the levels before it are no worse than they are now.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    lows: Vec<f64>,
    /// For each level, a difference that is only rounding.
    noise: Vec<f64>,
}

impl Bounds {
    /// Each term at the least that its range allows.
    pub fn of(graph: &Graph) -> Self {
        let (mut lows, mut noise) = (vec![0.0; graph.levels()], vec![ROUNDING; graph.levels()]);
        for term in graph.terms() {
            lows[term.level] += graph.lower_bound(term);
        }
        for (level, noise) in noise.iter_mut().enumerate() {
            let weights = graph.terms().iter().filter(|term| term.level == level).map(|term| term.weight.abs());
            *noise *= weights.reduce(f64::min).unwrap_or(0.0);
        }
        Self { lows, noise }
    }

    pub fn low(&self, level: usize) -> f64 {
        self.lows[level]
    }

    /// Takes note of another bound.
    pub fn raise(&mut self, level: usize, bound: Option<f64>) {
        self.lows[level] = bound.into_iter().fold(self.lows[level], f64::max);
    }

    fn is_met(&self, level: usize, value: f64) -> bool {
        value - self.lows[level] <= RELATIVE_GAP * value.abs() + self.noise[level]
    }

    /// Whether a walker is at a feasible assignment at which the focus has nothing left to gain.
    pub fn is_met_by(&self, walker: &Walker, focus: Focus) -> bool {
        let value = walker.engine.total(focus.channel()) - walker.drift(focus.channel());
        walker.engine.is_feasible() && !matches!(focus, Focus::Level(level) if !self.is_met(level, value))
    }

    /// The bounds of the leading levels that are proved, given the objective of a feasible assignment.
    pub fn proved(&self, objective: &[f64]) -> Vec<f64> {
        let met = (0..objective.len()).take_while(|&level| self.is_met(level, objective[level])).count();
        let lows = self.lows.iter().zip(objective).take(met + 1).take_while(|(low, _)| low.is_finite());
        lows.map(|(&low, &value)| low.min(value)).collect()
    }
}
