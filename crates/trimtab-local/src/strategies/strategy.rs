//! What a strategy is, and what the scheduler knows of it.

use trimtab_eval::Move;
use trimtab_model::ObjectId;

use super::survey::Survey;
use crate::params::strategy::{HIGHEST_RATE, VARIATION};
use crate::random::Random;
use crate::state::{Focus, SearchState};

/// A round under way.
pub(crate) trait Strategy: Send {
    /// Takes a few steps. `progress` is the share of the round that is over.
    fn advance(&mut self, state: &mut SearchState, progress: f64);

    /// Whether it has nothing left to do, whatever its budget.
    fn is_finished(&self) -> bool {
        false
    }

    /// Adapts to the containers that the state has just been given.
    fn enter_region(&mut self, _state: &mut SearchState) {}

    /// Leaves the state where its moves can be pooled with those of the other threads.
    fn leave_region(&mut self, _state: &mut SearchState) {}
}

/// The settings of an annealing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heat {
    /// The share of steps that go uphill at first; 0 for a descent.
    pub rate: f64,
    /// The share of the penalties around the hinges that is in force at first.
    pub firmness: f64,
    /// Whether limits may be passed, at a price.
    pub is_relaxed: bool,
    pub is_guided: bool,
    /// Whether it starts so hot that the largest objects move freely, and cools on a schedule instead of by `rate`.
    pub is_molten: bool,
}

impl Heat {
    /// A greedy descent.
    pub const NONE: Self = Self { rate: 0.0, firmness: 1.0, is_relaxed: false, is_guided: true, is_molten: false };
}

/// How threads can share a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Each has a region of the containers, and the regions are dealt again and again.
    Redealt,
    /// Each keeps its region for the whole round.
    Dealt,
    /// Each must have all the containers.
    None,
}

/// What a strategy is started with.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub focus: Focus,
    pub heat: Heat,
    /// About how much work it will get.
    pub work: f64,
}

/// A strategy with its settings.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub name: &'static str,
    pub start: fn(&mut SearchState, Terms) -> Box<dyn Strategy>,
    pub suits: fn(&Survey) -> bool,
    pub heat: Heat,
    pub sharing: Sharing,
    /// Whether it gains rarely and much, so that short rounds in which it gained nothing do not speak against it.
    pub needs_patience: bool,
    /// Whether it takes steps that no descent can, so that none need come before it.
    pub skips_descent: bool,
    /// Whether it starts with each object where the prices say, whatever that breaks.
    pub starts_from_prices: bool,
    /// With less work than this for each object it may not get to its end, so a race that it loses does not count.
    pub telling_work: u64,
}

impl PartialEq for Style {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Style {
    /// A style that suits no focus by itself.
    pub const fn new(name: &'static str, start: fn(&mut SearchState, Terms) -> Box<dyn Strategy>) -> Self {
        let (heat, sharing) = (Heat::NONE, Sharing::Redealt);
        Self {
            name,
            start,
            suits: |_| false,
            heat,
            sharing,
            needs_patience: false,
            skips_descent: false,
            starts_from_prices: false,
            telling_work: 0,
        }
    }

    pub fn begin(&self, state: &mut SearchState, focus: Focus, work: f64) -> Box<dyn Strategy> {
        let strategy = (self.start)(state, Terms { focus, heat: self.heat, work });
        if let Some(prices) = state.prices.clone().filter(|_| self.starts_from_prices) {
            let cheapest =
                |&object: &ObjectId| Some(Move { object, to: *prices.preferences.row(object.index()).first()? });
            state.force(&Vec::from_iter(state.structure.movable.iter().filter_map(cheapest)));
            state.hotspots.survey(state.engine.screen());
        }
        strategy
    }

    /// The same with other settings, as no one setting suits all problems.
    pub fn varied(self, random: &mut Random) -> Self {
        let (heat, mut factor) = (self.heat, |spread: f64| spread.powf(2.0 * random.fraction() - 1.0));
        let firmness = if heat.firmness < 1.0 { (heat.firmness * factor(VARIATION.1)).min(1.0) } else { 1.0 };
        Self { heat: Heat { rate: (heat.rate * factor(VARIATION.0)).min(HIGHEST_RATE), firmness, ..heat }, ..self }
    }
}
