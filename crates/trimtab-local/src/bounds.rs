//! The lower bounds that are known of each level, and when they are met.
//!
//! An engine's totals drift, so they only say when to look. Every proof rests on a score from scratch.

use trimtab_eval::Channel;
use trimtab_ir::{Assessment, Graph};

use crate::params::bounds::{ROUNDING, STOPPING_GAP};
use crate::state::{Focus, SearchState};

#[derive(Clone, Debug)]
struct LevelBound {
    /// Each term at the least that its range allows.
    plain: f64,
    /// A better bound, which holds while the levels above that are listed with it are 0.
    raised: Option<(f64, Vec<usize>)>,
    /// A difference that is only rounding.
    noise: f64,
}

/// For each level, a value that it cannot fall below unless a level above it gets worse.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    levels: Vec<LevelBound>,
}

impl Bounds {
    pub fn of(graph: &Graph) -> Self {
        let noise = |level| ROUNDING * graph.finest_term(level).unwrap_or(0.0);
        let of_level = |level| LevelBound { plain: graph.least_value(level), raised: None, noise: noise(level) };
        Self { levels: (0..graph.levels()).map(of_level).collect() }
    }

    /// The best bound on a level. `is_within(above, value)` says whether a level above it is at most `value`.
    fn given(&self, level: usize, is_within: impl Fn(usize, f64) -> bool) -> f64 {
        let LevelBound { plain, raised, .. } = &self.levels[level];
        raised
            .as_ref()
            .filter(|raised| raised.1.iter().all(|&above| is_within(above, 0.0)))
            .map_or(*plain, |raised| raised.0)
    }

    /// The best bound on a level that seems to hold where `state` is.
    fn at(&self, state: &SearchState, level: usize) -> f64 {
        self.given(level, |above, value| {
            state.engine.total(Channel::level(above)) <= value + state.noise(Channel::level(above))
        })
    }

    pub fn low(&self, state: &SearchState, focus: Focus) -> f64 {
        if let Focus::Level(level) = focus { self.at(state, level) } else { 0.0 }
    }

    /// Takes note of a bound on a level, which holds while the levels in `zeros` are 0, as they are where `state` is.
    pub fn raise(&mut self, state: &SearchState, level: usize, bound: f64, zeros: &[usize]) {
        if bound > self.at(state, level) {
            self.levels[level].raised = Some((bound, zeros.to_vec()));
        }
    }

    /// Takes note of a bound on a level, which holds while all the levels above it are 0.
    pub fn raise_below_zeros(&mut self, level: usize, bound: f64) {
        self.levels[level].raised = Some((bound.max(self.levels[level].plain), (0..level).collect()));
    }

    fn seems_met(&self, state: &SearchState, level: usize) -> bool {
        let channel = Channel::level(level);
        let value = state.engine.total(channel) - state.drift(channel);
        value - self.at(state, level) <= STOPPING_GAP * value.abs() + self.levels[level].noise
    }

    /// Whether a state seems to be at a feasible assignment at which the focus has nothing left to gain.
    pub fn is_met_by(&self, state: &SearchState, focus: Focus) -> bool {
        state.engine.is_feasible() && !matches!(focus, Focus::Level(level) if !self.seems_met(state, level))
    }

    /// The bounds of the leading levels, up to the first that `state` does not seem to meet.
    pub fn proved(&self, state: &SearchState) -> Vec<f64> {
        self.leading(|level, _| self.seems_met(state, level))
    }

    /// The bounds up to the first for which `is_met(level, bound)` fails. As a tuple they are a lower bound, whatever it says.
    pub fn leading(&self, is_met: impl Fn(usize, f64) -> bool) -> Vec<f64> {
        let mut bounds: Vec<f64> = Vec::new();
        for level in 0..self.levels.len() {
            let bound = self.given(level, |above, value| bounds[above] <= value);
            bounds.extend(bound.is_finite().then_some(bound));
            if !bound.is_finite() || !is_met(level, bound) {
                break;
            }
        }
        bounds
    }

    /// Whether nothing is better than an assignment with this score.
    pub fn prove_best(&self, score: &Assessment) -> bool {
        let bound = |level| self.given(level, |above, value| score.is_within(above, value));
        score.feasible && (0..self.levels.len()).all(|level| score.meets(level, bound(level)))
    }
}
