//! For small problems: throw a few objects anywhere, and descend again through every focus.

use trimtab_eval::Move;

use crate::moves::{Portfolio, Source};
use crate::walker::{Focus, Walker};

/// The most objects that one shake throws.
const MOST_THROWN: usize = 8;
/// A descent ends after this many steps for each object have failed.
const PATIENCE: usize = 4;

impl Walker {
    /// No single descent can give up a higher level, or feasibility, to reach a better assignment beyond.
    pub(super) fn shake(&mut self) {
        if self.dice.one_in(2) {
            self.return_to_best();
        }
        for _ in 0..=self.dice.below(self.terrain.movable.len().min(MOST_THROWN)) {
            let (object, to) = (self.dice.pick(&self.terrain.movable), self.dice.pick(self.aim.own.members()));
            self.force(object.zip(to).map(|(object, to)| Move { object, to }).as_slice());
        }
        self.spend(1);
        self.keep_if_best();
        if !self.engine.is_feasible() {
            self.descend(Focus::Repair);
        }
        for level in self.scales.levels.clone() {
            if self.engine.is_feasible() {
                self.descend(Focus::Level(level));
            }
        }
    }

    fn descend(&mut self, focus: Focus) {
        let guide = f64::from(u8::from(self.dice.one_in(2)));
        self.turn_to(focus, guide);
        if self.rest_matters() {
            self.sweep(self.terrain.movable.len() as u64 * self.tariff.rest / 2);
        }
        let portfolio = Portfolio::new(self, |source| source != Source::Broken);
        let threshold = -self.scales.of(focus.channel()).noise();
        let mut failures = 0;
        while failures < PATIENCE * self.terrain.movable.len() && !(focus == Focus::Repair && self.engine.is_feasible())
        {
            let (_, tactic) = portfolio.pick(&mut self.dice);
            failures += usize::from(self.attempt(tactic, threshold).is_none());
        }
    }
}
