//! The ways in which a walker spends one round.

mod anneal;
mod penalties;
mod squeeze;
mod thermostat;

use anneal::Annealer;
use squeeze::Squeezer;
use trimtab_eval::Move;

use crate::moves::Lead;
use crate::walker::{Focus, Walker};

pub(crate) fn knob_value(name: &str, default: f64) -> f64 {
    std::env::var(format!("K_{name}")).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}
#[inline]
pub(crate) fn knob(name: &'static str, default: f64) -> f64 {
    thread_local!(static KNOWN: std::cell::RefCell<Vec<(usize, f64)>> = Default::default());
    KNOWN.with_borrow_mut(|known| match known.iter().find(|k| k.0 == name.as_ptr().addr()) {
        Some(k) => k.1,
        None => {
            known.push((name.as_ptr().addr(), knob_value(name, default)));
            known[known.len() - 1].1
        }
    })
}

/// How a round is spent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub focus: Focus,
    /// The share of steps that go uphill at first; 0 for a descent.
    pub heat: f64,
    pub is_guided: bool,
    /// Whether limits may be passed, at a price.
    pub is_relaxed: bool,
    /// Whether to squeeze instead of annealing.
    pub squeezes: bool,
}

impl Recipe {
    pub fn descent(focus: Focus) -> Self {
        Self { focus, heat: 0.0, is_guided: true, is_relaxed: false, squeezes: false }
    }
}

/// A round under way.
#[derive(Clone, Debug)]
pub(crate) enum Round {
    Annealing(Annealer),
    Squeezing(Squeezer),
}

impl Round {
    /// `steps` is about how many it will have.
    pub fn new(walker: &mut Walker, recipe: Recipe, steps: f64) -> Self {
        if recipe.squeezes {
            Self::Squeezing(Squeezer::new(walker, recipe))
        } else {
            Self::Annealing(Annealer::new(walker, recipe, steps))
        }
    }

    /// Takes a few steps. `progress` is the share of the round that is over.
    pub fn stride(&mut self, walker: &mut Walker, progress: f64) {
        match self {
            Self::Annealing(annealer) => annealer.stride(walker, progress),
            Self::Squeezing(squeezer) => squeezer.stride(walker),
        }
    }

    pub fn temperature(&self) -> f64 {
        match self {
            Self::Annealing(annealer) => annealer.temperature(),
            Self::Squeezing(_) => 0.0,
        }
    }
}

impl Walker {
    /// Tries to shift each object that is to blame for something, and then each in a costly container, largest first:
    /// once small objects have filled the gaps, a large one fits nowhere. Stops early if `is_over`.
    pub fn construct(&mut self, focus: Focus, is_over: impl Fn(&Self) -> bool) {
        self.turn_to(focus, 1.0);
        let threshold = -self.scales.of(focus.channel()).noise();
        if self.rest_matters() {
            for _ in 0..self.terrain.movable.len().div_ceil(256) {
                if !is_over(self) {
                    self.sweep(256.min(self.terrain.movable.len()));
                }
            }
        }
        let placement = self.engine.placement();
        let crowded = self.aim.hot.members().iter().flat_map(|&container| placement.residents(container));
        let mut objects: Vec<_> = crowded.map(|&object| (self.terrain.bulk[object.index()], object)).collect();
        // The bits of a number that is not negative sort as it does.
        objects.sort_unstable_by_key(|&(bulk, object)| !(u64::from(bulk.to_bits()) << 32 | u64::from(!object.0)));
        let suspects = self.aim.suspects.clone();
        let blamed = suspects.iter().map(|&object| (true, object));
        for (at, (is_suspect, object)) in blamed.chain(objects.iter().map(|pair| (false, pair.1))).enumerate() {
            if at % 64 == 0 && is_over(self) {
                break;
            }
            let from = self.engine.placement().place(object);
            let hope = if is_suspect { self.blame(object) } else { 0.0 };
            if hope > 0.0 || (!is_suspect && self.aim.hot.contains(from)) {
                self.shift(Lead { object, from, hope }, threshold);
            }
        }
    }

    /// Sends a few objects to random containers, whatever that does.
    pub fn shake(&mut self) {
        let count = 1 + self.dice.below(self.terrain.movable.len().min(12));
        for _ in 0..count {
            let (object, to) = (self.dice.pick(&self.terrain.movable), self.dice.pick(self.aim.own.members()));
            self.force(object.zip(to).map(|(object, to)| Move { object, to }).as_slice());
        }
    }
}
