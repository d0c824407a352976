//! Choosing how each round on one focus is spent, from how the earlier ones went.

use crate::dice::Dice;
use crate::rounds::{Recipe, knob};
use crate::walker::{Focus, Walker};

#[derive(Clone, Debug)]
pub(super) struct Coach {
    pub focus: Focus,
    /// The work of the next round.
    pub work: u64,
    /// Rounds since the last that gained.
    pub stale: u32,
    rounds: u32,
    favourite: Recipe,
    dice: Dice,
}

impl Coach {
    pub fn new(focus: Focus, work: u64, seed: u64) -> Self {
        let favourite = Recipe {
            heat: knob("HEAT", 0.02),
            is_relaxed: knob("RELAX", 0.0) > 0.0,
            squeezes: knob("SQUEEZE", 0.0) > 0.0,
            ..Recipe::descent(focus)
        };
        Self { focus, work, stale: 0, rounds: 0, favourite, dice: Dice::new(seed, u64::MAX) }
    }

    pub fn is_new(&self) -> bool {
        self.rounds == 0
    }

    /// The coach with the lowest goes next.
    pub fn turn(&self) -> (u64, Focus) {
        (self.work, self.focus)
    }

    /// A higher focus has gained, and may have undone this one's work.
    pub fn unsettle(&mut self) {
        self.stale = 0;
    }

    /// One for each walker.
    pub fn recipes(&mut self, _leader: &Walker, walkers: usize) -> Vec<Recipe> {
        let _ = &mut self.dice;
        vec![if self.rounds < 2 { Recipe::descent(self.focus) } else { self.favourite }; walkers]
    }

    pub fn learn(&mut self, _recipes: &[Recipe], _gains: &[f64], has_gained: bool) {
        self.rounds += 1;
        self.stale = if has_gained { 0 } else { self.stale + 1 };
        self.work = self.work.saturating_mul(2);
    }
}
