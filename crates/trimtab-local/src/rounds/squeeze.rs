//! Taking a gain that does not fit, and then making it fit.
//!
//! Where the objective moves in large steps, as with containers in use or objects still to place, no feasible move
//! leads to the next one. So the step is taken regardless of the limits, and the excess is then passed from container
//! to container, under weights that grow where it stays, until it has found room.

use super::knob;
use super::relaxation::Relaxation;
use crate::moves::{Portfolio, Source};
use crate::walker::{Focus, Walker};

const STRIDE: u64 = 64;
/// How many containers are looked at for the one to empty.
const CANDIDATES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Squeezer {
    portfolio: Portfolio,
    penalties: Relaxation,
    /// Steps since the last move, and since the last kick.
    idle: u64,
    since_kick: u64,
    /// The steps that a repair is given before the kick is taken back.
    patience: u64,
    steps: u64,
}

impl Squeezer {
    pub fn new(walker: &mut Walker, focus: Focus) -> Self {
        walker.turn_to(focus, 0.0);
        let each = |&container| {
            walker.engine.screen().pressure(container).to_shed
                / walker.engine.placement().residents(container).len() as f64
        };
        let at_stake = walker.aim.hot.members().iter().map(each).filter(|each| each.is_finite()).reduce(f64::min);
        let strength = at_stake.map_or(1.0, |at_stake| at_stake / walker.scales.of(focus.channel()).typical);
        let penalties = Relaxation::impose(walker, Some(knob("SQW", 1e-3) * strength), 1.0, None);
        let portfolio = Portfolio::new(walker, |source| source == Source::Broken);
        Self { portfolio, penalties, idle: 0, since_kick: 0, patience: knob("PAT", 20000.0) as u64, steps: 0 }
    }

    pub fn enter_territory(&mut self, walker: &mut Walker) {
        self.penalties.enter_territory(walker);
    }

    pub fn stride(&mut self, walker: &mut Walker) {
        let threshold = -1e-15 * walker.scales.of(walker.focus.channel()).small;
        for _ in 0..STRIDE {
            self.steps += 1;
            if walker.aim.broken.members().is_empty() {
                self.since_kick = 0;
                walker.kick();
                continue;
            }
            let ((position, tactic), before) = (self.portfolio.pick(&mut walker.dice), walker.spent.work);
            let cost = walker.attempt(tactic, threshold);
            self.portfolio.record(position, walker.spent.work - before, f64::from(u8::from(cost.is_some())));
            self.since_kick += 1;
            self.idle = if cost.is_some() { 0 } else { self.idle + 1 };
            if self.idle >= knob("IDLE", 20.0) as u64 {
                self.idle = 0;
                self.penalties.press(walker, knob("PRESS", 1.1));
            }
            if self.steps.is_multiple_of(1024) {
                self.portfolio.review();
            }
            if self.steps.is_multiple_of(8 * self.penalties.rows() as u64 + 64) {
                self.penalties.adjust(walker, 1.0, 1.0, knob("DECAY", 0.95));
                walker.aim.survey(walker.engine.screen());
            }
        }
        if self.since_kick > self.patience {
            self.patience += self.patience / 2;
            self.since_kick = 0;
            walker.return_to_best();
            self.penalties.adjust(walker, 1.0, 0.0, 0.0);
            walker.aim.survey(walker.engine.screen());
        }
    }
}

impl Walker {
    /// Moves one object out of a costly container, or else all of them, if that gains while limits weigh little.
    fn kick(&mut self) {
        let gain = -0.1 * self.scales.of(self.focus.channel()).small;
        if self.attempt(crate::moves::Tactic::Shift(Source::Hot), gain).is_some() {
            return;
        }
        let bulk = |walker: &Self, container| {
            let residents = walker.engine.placement().residents(container).iter();
            residents.take(256).map(|object| 1e-3 + walker.terrain.bulk[object.index()]).sum::<f32>()
        };
        let drawn: Vec<_> = (0..CANDIDATES).filter_map(|_| self.dice.pick(self.aim.hot.members())).collect();
        self.spent.work += 40 * drawn.len() as u64;
        if let Some(container) = drawn.into_iter().min_by(|&a, &b| bulk(self, a).total_cmp(&bulk(self, b))) {
            self.empty(container, gain);
        }
    }
}
