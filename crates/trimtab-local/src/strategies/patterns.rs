//! Packing afresh by patterns, where objects are of few classes: it finds the packings that leave almost no room unused.

use trimtab_bound::Packer;

use super::close::CLOSE;
use super::openings::packer;
use super::strategy::{Sharing, Strategy, Style, Terms};
use crate::state::SearchState;

/// It moves far more objects than closing containers does, so it waits until that has had its time.
pub(super) const PATTERNS: Style = Style {
    suits: |focus| focus.may_use_patterns,
    sharing: Sharing::None,
    needs_patience: true,
    ..Style::new("patterns", start)
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    match packer(state) {
        Some(packer) => Box::new(Patterns { packer, to_beat: state.engine.total(terms.focus.channel()) }),
        None => CLOSE.begin(state, terms.focus, terms.work),
    }
}

struct Patterns {
    packer: Packer,
    to_beat: f64,
}

impl Strategy for Patterns {
    fn advance(&mut self, state: &mut SearchState, _: f64) {
        let before = self.packer.work;
        let found =
            self.packer.advance(self.to_beat, state.engine.placement().assignment(), || state.random.fraction());
        state.spend_work(self.packer.work - before);
        if let Some(assignment) = found {
            state.go_to(&assignment);
            state.keep_if_best();
            state.return_to_best();
            self.to_beat = state.engine.total(state.focus.channel());
        }
    }

    fn is_finished(&self) -> bool {
        self.packer.bound() >= self.to_beat
    }
}
