//! Taking a gain that does not fit, and then making it fit.
//!
//! Where the objective moves in large steps, as with containers in use or objects still to place, no feasible move
//! leads to the next one. So the step is taken regardless of the limits, and the excess is then passed from container
//! to container, under weights that grow where it stays, until it has found room.

use super::relaxation::Relaxation;
use super::vacancies::Vacancies;
use crate::moves::{Portfolio, Source, Tactic, Target};
use crate::walker::{Focus, Walker};

const STRIDE: u64 = 64;
const REVIEW: u64 = 1024;
/// What passing a limit by a typical object costs at first, as a share of the least that a kick gains.
const STRENGTH: f64 = 1e-3;
/// After this many steps without a move, the weights of the broken limits grow by the pressure.
const IDLE_STEPS: u64 = 200;
/// The least and the most pressure. Little suits many containers and much suits few, so each retry draws its own.
const PRESSURE: (f64, f64) = (1.02, 1.25);
/// The weights of the limits that hold fall by the root of the pressure, once in this many steps for each.
const RELIEF_STEPS: u64 = 8;
/// The excess is stuck this many steps after a kick. From then on the other containers are shuffled too, so that
/// their slack changes shape.
const STUCK: u64 = 1000;
/// One in this many of the steps of a stuck repair trades two objects for one.
const TRADES: usize = 4;
/// The first repair is given this many steps, or one part in this many of the round, before its kick is taken back.
const PATIENCE: u64 = 50_000;
const RETRIES: f64 = 24.0;
/// How many containers are looked at for the one to empty.
const CANDIDATES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Squeezer {
    portfolio: Portfolio,
    relaxation: Relaxation,
    vacancies: Vacancies,
    steps: u64,
    /// Steps since the last move, and since the last kick.
    idle: u64,
    since_kick: u64,
    patience: u64,
    pressure: f64,
}

impl Squeezer {
    /// `steps` is about how many the round will have.
    pub fn new(walker: &mut Walker, focus: Focus, steps: f64) -> Self {
        walker.turn_to(focus, 0.0);
        let (screen, placement) = (walker.engine.screen(), walker.engine.placement());
        let for_each_object =
            |&container| screen.pressure(container).to_shed / placement.residents(container).len() as f64;
        let at_stake =
            walker.aim.hot.members().iter().map(for_each_object).filter(|each| each.is_finite()).reduce(f64::min);
        let strength = at_stake.map_or(1.0, |at_stake| at_stake / walker.scales.of(focus.channel()).typical);
        Self {
            vacancies: Vacancies::new(walker),
            relaxation: Relaxation::impose(walker, Some(STRENGTH * strength), 1.0, None),
            portfolio: Portfolio::new(walker, |source| source == Source::Broken),
            steps: 0,
            idle: 0,
            since_kick: 0,
            patience: PATIENCE.max((steps / RETRIES) as u64),
            pressure: PRESSURE.1,
        }
    }

    pub fn enter_territory(&mut self, walker: &mut Walker) {
        self.relaxation.enter_territory(walker);
        self.vacancies.survey(walker);
    }

    pub fn stride(&mut self, walker: &mut Walker) {
        for _ in 0..STRIDE {
            if walker.aim.broken.members().is_empty() {
                self.since_kick = 0;
                self.kick(walker);
            } else {
                self.repair(walker);
            }
        }
        if self.since_kick > self.patience {
            (self.patience, self.since_kick) = (self.patience + self.patience / 4, 0);
            self.pressure = draw_pressure(walker);
            walker.return_to_best();
            self.vacancies.survey(walker);
            self.relaxation.adjust(walker, 1.0, 0.0, 0.0);
            walker.aim.survey(walker.engine.screen());
        }
    }

    fn repair(&mut self, walker: &mut Walker) {
        let nothing = 1e-15 * walker.scales.of(walker.focus.channel()).small;
        let is_stuck = self.since_kick > STUCK;
        let trades = is_stuck && walker.dice.one_in(TRADES);
        let has_moved = if trades {
            walker.attempt(Tactic::Trade(Source::Broken, Target::Random), -nothing).is_some()
        } else {
            let ((position, tactic), before) = (self.portfolio.pick(&mut walker.dice), walker.spent.work);
            let has_moved = walker.attempt(tactic, -nothing).is_some();
            self.portfolio.record(position, walker.spent.work - before, f64::from(u8::from(has_moved)));
            has_moved
        };
        if is_stuck {
            let stir = if trades { Tactic::Trade } else { Tactic::Swap };
            walker.attempt(stir(Source::Any, Target::Random), nothing);
        }
        (self.steps, self.since_kick) = (self.steps + 1, self.since_kick + 1);
        self.idle = if has_moved { 0 } else { self.idle + 1 };
        if self.idle >= IDLE_STEPS {
            self.idle = 0;
            self.relaxation.press(walker, self.pressure);
        }
        if self.steps.is_multiple_of(REVIEW) {
            self.portfolio.review(false);
        }
        if self.steps.is_multiple_of(RELIEF_STEPS * self.relaxation.rows() as u64 + STRIDE) {
            self.relaxation.adjust(walker, 1.0, 1.0, self.pressure.powf(-0.5));
            walker.aim.survey(walker.engine.screen());
        }
    }

    /// Moves one object out of a costly container, or else all of them, if that gains while limits weigh little.
    fn kick(&mut self, walker: &mut Walker) {
        let gain = walker.gain_of_emptying();
        if walker.attempt(Tactic::Shift(Source::Hot), gain).is_some() || self.vacancies.trade_up(walker) {
            return;
        }
        let drawn: Vec<_> = (0..CANDIDATES).filter_map(|_| walker.dice.pick(walker.aim.hot.members())).collect();
        let lightest = drawn.iter().copied().min_by(|&a, &b| walker.bulk_in(a).total_cmp(&walker.bulk_in(b)));
        walker.spent.work += 40 * drawn.len() as u64;
        if let Some(emptied) = lightest.filter(|&container| walker.empty(container, gain).is_some()) {
            self.vacancies.add(emptied);
        }
    }
}

fn draw_pressure(walker: &mut Walker) -> f64 {
    let (least, most) = (PRESSURE.0.ln(), PRESSURE.1.ln());
    (least * (most / least).powf(walker.dice.fraction())).exp()
}
