//! Solving the focus's relaxation with whole objects, where it has a form that allows that: see `trimtab-bound`.

use trimtab_bound::ExactSearch;

use super::anneal::PLAIN;
use super::strategy::{Sharing, Strategy, Style, Terms};
use super::survey::exact_search;
use crate::state::SearchState;

pub(super) const EXACT: Style = Style {
    suits: |focus| focus.has_exact_search,
    sharing: Sharing::None,
    needs_patience: true,
    ..Style::new("exact", start)
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    match exact_search(state) {
        Some(search) => Box::new(Exact { search, to_beat: state.engine.total(terms.focus.channel()) }),
        None => PLAIN.begin(state, terms.focus, terms.work),
    }
}

struct Exact {
    search: Box<dyn ExactSearch>,
    to_beat: f64,
}

impl Strategy for Exact {
    fn advance(&mut self, state: &mut SearchState, _: f64) {
        let (before, now) = (self.search.work(), state.engine.placement().assignment());
        let found = self.search.advance(self.to_beat, now, &mut || state.random.fraction());
        state.spend_work(self.search.work() - before);
        if let Some(assignment) = found {
            state.go_to(&assignment);
            state.keep_if_best();
            state.return_to_best();
            self.to_beat = state.engine.total(state.focus.channel());
        }
        state.proved = Some(self.search.bound());
    }

    fn is_finished(&self) -> bool {
        self.search.bound() >= self.to_beat - 1e-7 * self.to_beat.abs()
    }
}
