//! Mending broken rows under weights that grow where they stay broken, until staying costs more than leaving.
//!
//! It serves a start that is not feasible, and every strategy that takes a step regardless of the limits.

use trimtab_eval::{Channel, Subject};

use super::strategy::{Strategy, Style, Terms};
use crate::destinations::{AnyOther, Best};
use crate::moves::{Neighbourhood, Portfolio, Shift, Swap, TwoForOne};
use crate::params::repair::{
    FEW_ROWS, IDLE_STEPS, IDLE_STEPS_OFF_LANES, IDLE_STEPS_PER_PAIR, LANES_AMONG_MANY_ROWS, MANY_ROWS, PATIENCE,
    PRESSURE, RAISES_PER_RELIEF, RELIEF_STEPS, REVIEW, STRIDE, STUCK, TRADES,
};
use crate::select::{Any, InBrokenRow, Purpose};
use crate::state::{Penalties, SearchState};
use crate::structure::Members;

pub(super) const REPAIR: Style =
    Style { suits: |focus| !focus.is_level, needs_patience: true, skips_descent: true, ..Style::new("repair", start) };

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 1.0);
    let of_lanes = if state.engine.broken_rows() > MANY_ROWS { LANES_AMONG_MANY_ROWS } else { 1.0 };
    let mut repair = Repair::weighing(state, of_lanes, 1.0);
    repair.draw_pressure(state);
    Box::new(repair)
}

pub(super) struct Repair {
    portfolio: Portfolio,
    penalties: Penalties,
    steps: u64,
    raises: u64,
    /// Steps since the last move, and since [`Self::begin`].
    idle: u64,
    pub lasted: u64,
    pub most_idle: u64,
    /// The least excess so far, of a repair that is a strategy by itself.
    least_excess: f64,
    /// The steps without a new least excess after which it starts again from the first weights.
    patience: u64,
    pressure: f64,
    /// Whether the only limits are on pairs.
    has_only_pairs: bool,
}

impl Repair {
    /// Relaxes every limit of a state that is turned to its focus. With a `strength` of 1, a typical breach costs at
    /// first as much as a typical move.
    pub fn new(state: &mut SearchState, strength: f64) -> Self {
        Self::weighing(state, strength, strength)
    }

    /// The same, with one strength for the limits in the lanes, and one for the other rows.
    fn weighing(state: &mut SearchState, of_lanes: f64, of_rows: f64) -> Self {
        let penalties = Penalties::impose(state, Some(of_lanes), 1.0, None);
        state.engine.relax_rows(of_rows * state.scales.of(state.focus.channel()).typical);
        state.hotspots.survey(state.engine.screen());
        let (screen, program) = (state.engine.screen(), state.engine.program());
        Self {
            has_only_pairs: penalties.rows() == 0 && screen.vectors().is_empty() && program.tiers()[1..] == [0; 3],
            penalties,
            portfolio: Portfolio::new(state, |purpose| purpose == Purpose::Repairing),
            steps: 0,
            raises: 0,
            idle: 0,
            lasted: 0,
            most_idle: IDLE_STEPS,
            least_excess: f64::INFINITY,
            patience: PATIENCE,
            pressure: PRESSURE.1,
        }
    }

    /// Whether anything is broken.
    pub fn is_needed(state: &SearchState) -> bool {
        !state.hotspots.broken.members().is_empty() || !state.engine.is_feasible()
    }

    /// Takes note that what is broken now is new.
    pub fn begin(&mut self) {
        self.lasted = 0;
    }

    /// Goes back to the best assignment, and to the first weights.
    pub fn give_up(&mut self, state: &mut SearchState) {
        self.draw_pressure(state);
        self.lasted = 0;
        state.return_to_best();
        self.forget_weights(state, 0.0);
    }

    /// Multiplies the weights, down to their first.
    pub fn forget_weights(&mut self, state: &mut SearchState, factor: f64) {
        self.penalties.adjust(state, 1.0, factor, factor);
        state.engine.lower_rows(factor);
        state.hotspots.survey(state.engine.screen());
    }

    fn draw_pressure(&mut self, state: &mut SearchState) {
        let (least, most) = (PRESSURE.0.ln(), PRESSURE.1.ln());
        self.pressure = (least * (most / least).powf(state.random.fraction())).exp();
    }

    pub fn step(&mut self, state: &mut SearchState) {
        let nothing = 1e-15 * state.scales.of(state.focus.channel()).small;
        let is_stuck = self.lasted > STUCK * (1 + broken(state) as u64 / FEW_ROWS) && !self.has_only_pairs;
        let trades = is_stuck && state.random.one_in(TRADES);
        let has_moved = if trades {
            Neighbourhood(&TwoForOne, &InBrokenRow, &AnyOther).attempt(state, -nothing).is_some()
        } else {
            self.portfolio.attempt(state, |_, _| -nothing, |_| 1.0).is_some()
        };
        if is_stuck {
            Neighbourhood(if trades { &TwoForOne } else { &Swap::WithAny }, &Any, &AnyOther).attempt(state, nothing);
        } else if self.has_only_pairs {
            Neighbourhood(&Shift, &InBrokenRow, if state.random.one_in(2) { &Best } else { &AnyOther })
                .attempt(state, nothing);
        }
        (self.steps, self.lasted) = (self.steps + 1, self.lasted + 1);
        self.idle = if has_moved { 0 } else { self.idle + 1 };
        let for_pairs = IDLE_STEPS_PER_PAIR * state.engine.broken_rows() as u64;
        if self.idle >= if self.has_only_pairs { for_pairs.min(self.most_idle) } else { self.most_idle } {
            self.raise_weights(state);
        }
        if self.steps.is_multiple_of(REVIEW) {
            self.portfolio.review(false);
        }
        if self.steps.is_multiple_of(
            RELIEF_STEPS * self.penalties.rows().max(state.hotspots.own.members().len()) as u64 + STRIDE,
        ) {
            self.penalties.adjust(state, 1.0, 1.0, self.pressure.powf(-0.5));
            state.hotspots.survey(state.engine.screen());
        }
    }

    fn raise_weights(&mut self, state: &mut SearchState) {
        // A row that has not had a try of its own has not shown that it needs more weight.
        let pressure = self.pressure.powf((self.idle as f64 / broken(state).max(1) as f64).min(1.0));
        (self.idle, self.raises) = (0, self.raises + 1);
        self.penalties.press(state, pressure);
        for row in 0..state.engine.broken_rows() {
            // One that another thread is mending would only outgrow the limits that stand in its way.
            if state.epoch.is_none() || is_own_row(state, row) {
                state.engine.raise_row(row, pressure);
            }
        }
        state.spent.work += 10 * state.engine.broken_rows() as u64;
        if self.raises.is_multiple_of(RAISES_PER_RELIEF) {
            state.spent.work += 10 * state.engine.raised_rows() as u64;
            state.engine.lower_rows(1.0 / pressure);
        }
    }
}

fn broken(state: &SearchState) -> usize {
    state.engine.broken_rows() + state.hotspots.broken.members().len()
}

fn is_own_row(state: &SearchState, row: usize) -> bool {
    match state.engine.broken_row(row) {
        Some(Subject::Pair(pair)) => pair.iter().any(|&object| state.is_own(object)),
        Some(Subject::At(shape, key)) => match state.structure.axes.members_of(shape, key) {
            Members { containers: Some([first, ..]), .. } => state.hotspots.own.contains(*first),
            Members { objects: Some([first, ..]), .. } => state.is_own(*first),
            _ => true,
        },
        None => false,
    }
}

impl Strategy for Repair {
    fn advance(&mut self, state: &mut SearchState, _: f64) {
        let excess = state.engine.total(Channel::EXCESS);
        if excess < self.least_excess {
            self.least_excess = excess;
            self.begin();
        } else if self.lasted > self.patience && broken(state) as u64 > FEW_ROWS {
            // Among many broken rows, weights drift apart by chance until they drown out the guides.
            self.patience += self.patience / 4;
            self.begin();
            self.forget_weights(state, 0.0);
            self.draw_pressure(state);
        }
        self.most_idle = if state.engine.broken_rows() > 0 { IDLE_STEPS_OFF_LANES } else { IDLE_STEPS };
        for _ in 0..STRIDE {
            if !state.engine.is_feasible() {
                self.step(state);
            }
        }
    }

    fn enter_region(&mut self, state: &mut SearchState) {
        self.penalties.enter_region(state);
    }
}
