//! The ways in which a walker spends one round.

mod anneal;
mod construct;
mod relaxation;
mod shake;
mod squeeze;
mod thermostat;
mod vacancies;

use anneal::Annealer;
use construct::Constructor;
pub(crate) use relaxation::{is_charge_on, is_hinge};
use squeeze::Squeezer;
pub(crate) use vacancies::has_openings;

use crate::walker::{Focus, Walker};

/// The settings of one annealing.
#[derive(Clone, Copy, Debug, PartialEq)]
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

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    /// If it is hasty, there is little time for more than this first pass.
    Construct {
        is_hasty: bool,
    },
    Anneal(Heat),
    Squeeze,
    Shake,
}

impl Style {
    /// Whether it gains rarely and much, so that short rounds in which it gained nothing do not speak against it.
    pub fn needs_patience(self) -> bool {
        matches!(self, Self::Squeeze | Self::Anneal(Heat { is_molten: true, .. }))
    }

    /// Whether a walker must keep one territory for the whole round.
    pub fn needs_one_epoch(self) -> bool {
        matches!(self, Self::Construct { .. })
    }
}

/// How a round is spent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub focus: Focus,
    pub style: Style,
}

/// A round under way.
#[derive(Clone, Debug)]
pub(crate) enum Round {
    Constructing(Constructor),
    Annealing(Annealer),
    Squeezing(Squeezer),
    Shaking,
}

impl Round {
    /// `steps` is about how many it will have.
    pub fn new(walker: &mut Walker, Recipe { focus, style }: Recipe, steps: f64) -> Self {
        match style {
            Style::Construct { is_hasty } => Self::Constructing(Constructor::new(walker, focus, is_hasty)),
            Style::Anneal(heat) => Self::Annealing(Annealer::new(walker, focus, heat, steps)),
            Style::Squeeze => Self::Squeezing(Squeezer::new(walker, focus, steps)),
            Style::Shake => Self::Shaking,
        }
    }

    /// Takes a few steps. `progress` is the share of the round that is over.
    pub fn stride(&mut self, walker: &mut Walker, progress: f64) {
        match self {
            Self::Constructing(constructor) => constructor.stride(walker),
            Self::Annealing(annealer) => annealer.stride(walker, progress),
            Self::Squeezing(squeezer) => squeezer.stride(walker),
            Self::Shaking => walker.shake(),
        }
    }

    /// Whether it has nothing left to do, whatever its budget.
    pub fn is_finished(&self) -> bool {
        matches!(self, Self::Constructing(constructor) if constructor.is_finished())
    }

    /// Adapts to the containers that the walker has just been given.
    pub fn enter_territory(&mut self, walker: &mut Walker) {
        match self {
            Self::Annealing(annealer) => annealer.enter_territory(walker),
            Self::Squeezing(squeezer) => squeezer.enter_territory(walker),
            Self::Constructing(_) | Self::Shaking => {}
        }
    }

    /// Leaves the walker where its moves can be pooled with those of the others.
    pub fn leave_territory(&mut self, walker: &mut Walker) {
        if matches!(self, Self::Squeezing(_)) {
            walker.return_to_best();
        }
    }
}
