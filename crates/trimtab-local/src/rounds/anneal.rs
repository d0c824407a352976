//! Simulated annealing, of which greedy descent is the case with no heat.

use super::penalties::Penalties;
use super::thermostat::Thermostat;
use super::{Recipe, knob};
use crate::moves::{Portfolio, Source};
use crate::walker::{Focus, Walker};

/// Steps between looks at the budget and the thermostat.
const STRIDE: u64 = 64;
/// Strides between reviews of the tactics.
const REVIEW: u64 = 16;
/// From this share of a round on, guides are dropped; and from this one on, no move goes uphill.
const UNGUIDED: f64 = 0.85;
const QUENCH: f64 = 0.96;

#[derive(Clone, Debug)]
pub(crate) struct Annealer {
    recipe: Recipe,
    portfolio: Portfolio,
    thermostat: Thermostat,
    penalties: Option<Penalties>,
    is_guided: bool,
    strides: u64,
}

impl Annealer {
    /// `steps` is about how many the round will have.
    pub fn new(walker: &mut Walker, recipe: Recipe, steps: f64) -> Self {
        walker.turn_to(recipe.focus, if recipe.is_guided { 1.0 } else { 0.0 });
        let is_relaxed = recipe.is_relaxed || recipe.focus == Focus::Repair;
        let penalties = is_relaxed.then(|| Penalties::impose(walker, 1.0).with_floor(knob("FLOOR", 0.02)));
        let scale = walker.scales.of(recipe.focus.channel());
        let range = (1e-3 * scale.small, 10.0 * scale.large);
        let thermostat = Thermostat::new(0.02 * scale.small, range, recipe.heat * steps / 5.0);
        let portfolio = Portfolio::new(walker, |source| is_relaxed || source != Source::Broken);
        Self { recipe, portfolio, thermostat, penalties, is_guided: recipe.is_guided, strides: 0 }
    }

    /// Takes a few steps. `progress` is the share of the round that is over.
    pub fn stride(&mut self, walker: &mut Walker, progress: f64) {
        let is_hot = self.recipe.heat > 0.0 && progress < QUENCH;
        let descent = -walker.scales.of(walker.focus.channel()).noise() * 1e-3;
        for _ in 0..STRIDE {
            let threshold = if is_hot { self.thermostat.threshold(&mut walker.dice) } else { descent };
            let ((position, tactic), before) = (self.portfolio.pick(&mut walker.dice), walker.spent.work);
            let cost = walker.attempt(tactic, threshold).unwrap_or(0.0);
            self.thermostat.note(cost);
            self.portfolio.record(
                position,
                walker.spent.work - before,
                if cost < 0.0 { -cost } else { knob("UP", 0.0) * cost },
            );
        }
        self.strides += 1;
        self.thermostat.steer(self.recipe.heat * knob("COOL", 0.01).powf(progress));
        if self.strides.is_multiple_of(REVIEW) {
            self.portfolio.review();
        }
        if self.strides.is_multiple_of(1 + walker.aim.own.members().len() as u64 / 16) {
            walker.aim.survey(walker.engine.screen());
        }
        self.adjust_penalties(walker, progress);
        if self.is_guided && progress > UNGUIDED && self.penalties.is_none() && self.recipe.heat > 0.0 {
            self.is_guided = false;
            walker.turn_to(self.recipe.focus, 0.0);
        }
    }

    /// Steers each limit towards being broken for a share of the time that ends low enough for all to hold at once.
    fn adjust_penalties(&mut self, walker: &mut Walker, progress: f64) {
        let Some(penalties) = &mut self.penalties else { return };
        let rows = penalties.rows() as f64;
        if self.strides.is_multiple_of(1 + rows as u64 / 128) {
            let (first, last) = (knob("F0", 0.3), knob("F1", 1.0) / rows);
            let broken = if progress < QUENCH { first * (last.min(first) / first).powf(progress) } else { 0.0 };
            let step = knob("PSTEP", 0.02) * if progress < QUENCH { 1.0 } else { 5.0 };
            penalties.scale(walker, (step * (1.0 - broken)).exp(), (-step * broken).exp());
        }
    }

    pub fn temperature(&self) -> f64 {
        self.thermostat.temperature()
    }
}
