//! For small problems: throw a few objects anywhere, and descend again through every focus.

use trimtab_eval::Move;

use super::strategy::{Sharing, Strategy, Style};
use crate::moves::Portfolio;
use crate::params::shake::{FEW_OBJECTS, MOST_THROWN, PATIENCE};
use crate::select::{Purpose, look_for_suspects};
use crate::state::{Focus, SearchState};

pub(crate) const SHAKE: Style = Style {
    suits: |focus| focus.objects <= FEW_OBJECTS,
    sharing: Sharing::None,
    ..Style::new("shake", |_, _| Box::new(Shake))
};

struct Shake;

impl Strategy for Shake {
    /// No single descent can give up a higher level, or feasibility, to reach a better assignment beyond.
    fn advance(&mut self, state: &mut SearchState, _: f64) {
        if state.random.one_in(2) {
            state.return_to_best();
        }
        for _ in 0..=state.random.below(state.structure.movable.len().min(MOST_THROWN)) {
            let (object, to) =
                (state.random.pick(&state.structure.movable), state.random.pick(state.hotspots.own.members()));
            state.force(object.zip(to).map(|(object, to)| Move { object, to }).as_slice());
        }
        state.spend(1);
        state.keep_if_best();
        if !state.engine.is_feasible() {
            descend(state, Focus::Repair);
        }
        for level in state.scales.levels.clone() {
            if state.engine.is_feasible() {
                descend(state, Focus::Level(level));
            }
        }
    }
}

fn descend(state: &mut SearchState, focus: Focus) {
    let guide = f64::from(u8::from(state.random.one_in(2)));
    state.turn_to(focus, guide);
    if state.rest_matters() {
        look_for_suspects(state, state.structure.movable.len() as u64 * state.work.rest / 2);
    }
    let mut portfolio = Portfolio::new(state, |purpose| purpose != Purpose::Repairing);
    let threshold = -state.scales.of(focus.channel()).noise();
    let mut failures = 0;
    while failures < PATIENCE * state.structure.movable.len() && !(focus == Focus::Repair && state.engine.is_feasible())
    {
        failures += usize::from(portfolio.attempt(state, |_, _| threshold, |cost| -cost).is_none());
    }
}
