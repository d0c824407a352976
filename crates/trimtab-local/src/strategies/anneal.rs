//! Simulated annealing, of which greedy descent is the case with no heat.

use super::strategy::{Heat, Strategy, Style, Terms};
use super::survey::has_prices_on_limits;
use super::thermostat::Thermostat;
use crate::moves::Portfolio;
use crate::params::anneal::{
    BROKEN_AT_END, BROKEN_AT_FIRST, BROKEN_WHEN_MOLTEN, COOLING, FIRM, FIRMING, MELT_COOLING, MELTING_POINT,
    PENALTY_RANGE, PENALTY_STEP, PRESSING_RANGE, QUENCH, REVIEW, STEP_WORK, SWEEP_SHARE, UNGUIDED,
};
use crate::params::repair::STRIDE;
use crate::select::{Purpose, look_for_suspects};
use crate::state::{Focus, Penalties, SearchState};

pub(crate) const DESCENT: Style = Style::new("descent", start);
/// A descent on the focus as it really is.
pub(crate) const POLISH: Style = Style { name: "polish", heat: Heat { is_guided: false, ..Heat::NONE }, ..DESCENT };
pub(super) const PLAIN_FIRST: Style = Style {
    name: "anneal",
    suits: |focus| !focus.favours_softening(),
    heat: Heat { rate: 0.08, ..Heat::NONE },
    ..DESCENT
};
pub(super) const PLAIN: Style = Style { suits: |focus| focus.favours_softening(), ..PLAIN_FIRST };
/// For an assignment that is good as a whole, and only rough in its details.
pub(super) const SETTLE: Style = Style { name: "settle", heat: Heat { rate: 0.01, ..Heat::NONE }, ..DESCENT };
pub(super) const HOT: Style =
    Style { name: "anneal hot", suits: |_| true, heat: Heat { rate: 0.2, is_guided: false, ..Heat::NONE }, ..DESCENT };
/// Limits may be passed, and hinges give a little.
pub(super) const LOOSE: Style = Style {
    name: "anneal loose",
    suits: |focus| focus.is_level && focus.has_lane_limits && !focus.favours_loose_limits(),
    heat: Heat { rate: 0.1, firmness: 0.3, is_relaxed: true, ..Heat::NONE },
    ..DESCENT
};
/// With time enough, the guide of a charge for each container finds the cheapest ones by itself.
pub(super) const LOOSE_FIRST: Style =
    Style { suits: |focus| focus.is_level && focus.favours_loose_limits(), needs_patience: true, ..LOOSE };
/// Large objects that are wedged in by their limits move only at a heat at which the start is forgotten.
pub(super) const MOLTEN: Style = Style {
    name: "melt",
    suits: |focus| focus.is_level && focus.may_melt,
    heat: Heat { rate: 0.03, is_relaxed: true, is_molten: true, ..Heat::NONE },
    needs_patience: true,
    ..DESCENT
};
/// Hinges start soft. That does the work of heat, so little of it is needed.
pub(super) const SOFT_FIRST: Style = Style {
    suits: |focus| focus.favours_softening(),
    heat: Heat { rate: 0.01, firmness: 0.04, ..Heat::NONE },
    ..Style::new("anneal soft", start_soft)
};
pub(super) const SOFT: Style =
    Style { suits: |focus| !focus.favours_softening() && focus.has_prices_on_limits, ..SOFT_FIRST };

/// Prices say where nearly every object belongs, which many steps would be needed to find out.
pub(super) const FROM_PRICES: Style = Style {
    name: "anneal from prices",
    suits: |focus| focus.is_far_from_prices,
    starts_from_prices: true,
    ..SOFT_FIRST
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    Box::new(Annealer::new(state, terms.focus, terms.heat, terms.work / STEP_WORK))
}

/// Limits that have prices soften too.
fn start_soft(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    start(state, Terms { heat: Heat { is_relaxed: has_prices_on_limits(state), ..terms.heat }, ..terms })
}

struct Annealer {
    heat: Heat,
    portfolio: Portfolio,
    thermostat: Thermostat,
    penalties: Option<Penalties>,
    strides: u64,
    /// The progress at which the penalties were last steered, and last pressed.
    tightened_at: f64,
    pressed_at: f64,
}

impl Annealer {
    /// `steps` is about how many the round will have.
    fn new(state: &mut SearchState, focus: Focus, heat: Heat, steps: f64) -> Self {
        state.turn_to(focus, if heat.is_guided { 1.0 } else { 0.0 });
        let is_relaxed = heat.is_relaxed || focus == Focus::Repair;
        let penalties = (is_relaxed || heat.firmness < 1.0).then(|| {
            let prices = state.prices.clone().filter(|_| heat.firmness < 1.0);
            Penalties::impose(state, is_relaxed.then_some(1.0), heat.firmness, prices.as_deref())
        });
        let scale = state.scales.of(focus.channel());
        let small = if heat.is_guided { state.scales.small_with_guide(focus) } else { scale.small };
        let range = (1e-4 * small, 10.0 * scale.large);
        let thermostat = Thermostat::new(0.02 * heat.firmness * small, range, heat.rate * steps / 5.0);
        let portfolio = Portfolio::new(state, |purpose| is_relaxed || purpose != Purpose::Repairing);
        Self { heat, portfolio, thermostat, penalties, strides: 0, tightened_at: 0.0, pressed_at: 0.0 }
    }

    /// Firms up the hinges, and steers each limit towards being broken for a share of the time that ends low enough
    /// for all to hold at once.
    fn tighten(&mut self, state: &mut SearchState, progress: f64) {
        let Some(penalties) = &mut self.penalties else { return };
        if self.strides.is_multiple_of(1 + penalties.rows() as u64 / 256) {
            // However short the round, the penalties must be able to go as far as they need.
            let step = (PENALTY_RANGE * (progress - self.tightened_at)).clamp(PENALTY_STEP, 1.0);
            let at_first = if self.heat.is_molten { BROKEN_WHEN_MOLTEN } else { BROKEN_AT_FIRST };
            let at_end = (BROKEN_AT_END / penalties.binding_rows() as f64).min(at_first);
            let broken = if progress < QUENCH { at_first * (at_end / at_first).powf(progress) } else { 0.0 };
            let firmness = self.heat.firmness.powf((1.0 - progress / FIRM).max(0.0).powf(FIRMING));
            penalties.adjust(state, firmness, (step * (1.0 - broken)).exp(), (-step * broken).exp());
            self.tightened_at = progress;
        }
        if progress >= QUENCH {
            penalties.press(state, (PRESSING_RANGE * (progress - self.pressed_at)).min(1.0).exp());
        }
        self.pressed_at = progress;
    }
}

impl Strategy for Annealer {
    fn enter_region(&mut self, state: &mut SearchState) {
        self.penalties.iter_mut().for_each(|penalties| penalties.enter_region(state));
    }

    fn advance(&mut self, state: &mut SearchState, progress: f64) {
        let is_hot = self.heat.rate > 0.0 && progress < QUENCH;
        let descent = -state.scales.of(state.focus.channel()).noise() * 1e-3;
        let start = state.spent.work;
        for _ in 0..STRIDE {
            let threshold = if is_hot { self.thermostat.threshold(&mut state.random) } else { descent };
            // Heat that frees a large object would scatter the small ones into every gap.
            let is_by_size = is_hot && self.heat.is_molten;
            let within = |state: &SearchState, object| {
                if is_by_size { threshold * state.structure.relative_size(object).sqrt() } else { threshold }
            };
            self.thermostat.note(self.portfolio.attempt(state, within, |cost| -cost).unwrap_or(0.0));
        }
        self.strides += 1;
        if self.heat.is_molten {
            let typical = state.scales.of(state.focus.channel()).typical;
            self.thermostat.set(MELTING_POINT * typical * MELT_COOLING.powf(progress));
        } else {
            self.thermostat.steer(self.heat.rate * COOLING.powf(progress));
        }
        if self.strides.is_multiple_of(REVIEW) {
            self.portfolio.review(state.suspects.take_alarm());
        }
        if state.rest_matters() {
            look_for_suspects(state, (state.spent.work - start) / SWEEP_SHARE);
        }
        if self.strides.is_multiple_of(1 + state.hotspots.own.members().len() as u64 / 16) {
            state.hotspots.survey(state.engine.screen());
        }
        self.tighten(state, progress);
        if self.heat.is_guided && progress > UNGUIDED && self.heat.rate > 0.0 && !state.is_one_term() {
            self.heat.is_guided = false;
            self.penalties.iter_mut().for_each(|penalties| penalties.release(state, state.focus.guide()));
            state.engine.mute(state.focus.guide());
        }
    }
}
