//! Lower bounds on the objective, from the graph alone.

use trimtab_ir::Graph;

/// "Optimal" allows this much of the value to be left.
const RELATIVE_GAP: f64 = 1e-6;

/// For each level, a value that it cannot fall below while the levels before it are at their bounds.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    lows: Vec<f64>,
    /// For each level, a difference that is only rounding.
    noise: Vec<f64>,
}

impl Bounds {
    pub fn of(graph: &Graph) -> Self {
        let (mut lows, mut noise) = (vec![0.0; graph.levels()], vec![0.0; graph.levels()]);
        for term in graph.terms() {
            lows[term.level] += graph.lower_bound(term);
            noise[term.level] =
                f64::min(1e-13 * term.weight.abs(), if noise[term.level] > 0.0 { noise[term.level] } else { f64::MAX });
        }
        Self { lows, noise }
    }

    pub fn low(&self, level: usize) -> f64 {
        self.lows[level]
    }

    /// Whether a level at `value` has nothing left to gain.
    pub fn is_met(&self, level: usize, value: f64) -> bool {
        value - self.lows[level] <= RELATIVE_GAP * value.abs() + self.noise[level]
    }

    /// The bounds of the leading levels that are proved, given the objective of a feasible assignment.
    pub fn proved(&self, objective: &[f64]) -> Vec<f64> {
        let met = (0..objective.len()).take_while(|&level| self.is_met(level, objective[level])).count();
        let lows = self.lows.iter().zip(objective).take(met + 1).take_while(|(low, _)| low.is_finite());
        lows.map(|(&low, &value)| low.min(value)).collect()
    }
}
