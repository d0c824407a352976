//! Taking a gain that does not fit, and then making it fit.
//!
//! Where the objective moves in large steps, as with containers in use or objects still to place, no feasible move
//! leads to the next one. So the step is taken regardless of the limits, and what it breaks is repaired.

use trimtab_model::ContainerId;

use super::openings::rooms;
use super::repair::Repair;
use super::strategy::{Strategy, Style, Terms};
use crate::destinations::Best;
use crate::moves::{Neighbourhood, Shift, empty, gain_of_emptying, relocate, size_of_contents};
use crate::params::close::{CANDIDATES, PATIENCE, STRENGTH, WORK_PER_PATIENCE};
use crate::params::repair::STRIDE;
use crate::select::Costly;
use crate::state::SearchState;

pub(super) const CLOSE: Style = Style {
    suits: |focus| focus.is_level && focus.has_openings && focus.has_limits && !focus.has_ties && !focus.has_peak,
    needs_patience: true,
    skips_descent: true,
    ..Style::new("close containers", start)
};
/// The same where the charges are not the main thing, and for any other cost that only a limit keeps from falling.
pub(super) const OVERFILL: Style = Style {
    name: "overfill",
    suits: |focus| {
        focus.is_level && focus.has_lane_limits && !(CLOSE.suits)(focus) && (focus.has_openings || !focus.has_hinges)
    },
    ..CLOSE
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    let mut room = vec![f64::INFINITY; state.engine.program().graph().containers()];
    rooms(state)
        .iter()
        .for_each(|limited| room.iter_mut().zip(&limited.of).for_each(|(room, more)| *room = room.min(*more)));
    let mut limited = room.iter().filter(|room| room.is_finite());
    if limited.next().is_none_or(|first| limited.all(|room| room == first)) {
        room.clear();
    }
    let repair = Repair::new(state, STRENGTH * least_gain(state));
    let mut close =
        Close { repair, room, vacant: Vec::new(), patience: PATIENCE.max((terms.work / WORK_PER_PATIENCE) as u64) };
    close.list_vacant(state);
    Box::new(close)
}

/// The least that a costly container would gain for each object that leaves it, in typical moves.
pub(super) fn least_gain(state: &SearchState) -> f64 {
    let (screen, placement) = (state.engine.screen(), state.engine.placement());
    let for_each_object = |&container| screen.pressure(container).to_shed / placement.residents(container).len() as f64;
    let gains = state.hotspots.hot.members().iter().map(for_each_object).filter(|each| each.is_finite());
    gains.reduce(f64::min).map_or(1.0, |gain| gain / state.scales.of(state.focus.channel()).typical)
}

struct Close {
    repair: Repair,
    patience: u64,
    /// For each container, how many average objects its limits let in; empty if that is the same for all.
    room: Vec<f64>,
    /// Containers that were empty when last seen, the roomiest last.
    vacant: Vec<ContainerId>,
}

impl Strategy for Close {
    fn advance(&mut self, state: &mut SearchState, _: f64) {
        let (value, mut has_repaired) = (state.engine.total(state.focus.channel()), false);
        for _ in 0..STRIDE {
            if Repair::is_needed(state) {
                self.repair.step(state);
                has_repaired = true;
            } else {
                self.repair.begin();
                self.take_step(state);
            }
        }
        if !has_repaired && state.engine.total(state.focus.channel()) >= value {
            // The weights have grown until no step is worth what it breaks.
            self.repair.forget_weights(state, 0.0);
        } else if self.repair.lasted > self.patience {
            self.patience += self.patience / 4;
            self.repair.give_up(state);
            self.list_vacant(state);
        }
    }

    fn enter_region(&mut self, state: &mut SearchState) {
        self.repair.enter_region(state);
        self.list_vacant(state);
    }

    fn leave_region(&mut self, state: &mut SearchState) {
        state.return_to_best();
    }
}

impl Close {
    /// Moves one object out of a costly container, or else all of them, if that gains while limits weigh little.
    fn take_step(&mut self, state: &mut SearchState) {
        let gain = gain_of_emptying(state);
        if Neighbourhood(&Shift, &Costly, &Best).attempt(state, gain).is_some() || self.trade_up(state) {
            return;
        }
        let drawn = costly(state);
        let lightest =
            drawn.iter().copied().min_by(|&a, &b| size_of_contents(state, a).total_cmp(&size_of_contents(state, b)));
        state.spent.work += 40 * drawn.len() as u64;
        if let Some(emptied) = lightest.filter(|&container| empty(state, container, gain).is_some())
            && let Some(&room) = self.room.get(emptied.index())
        {
            self.vacant.insert(self.vacant.partition_point(|other| self.room[other.index()] <= room), emptied);
        }
    }

    fn list_vacant(&mut self, state: &SearchState) {
        let own = state.hotspots.own.members().iter().copied().filter(|_| !self.room.is_empty());
        self.vacant = own.filter(|&container| is_vacant(state, container)).collect();
        self.vacant.sort_by(|a, b| self.room[a.index()].total_cmp(&self.room[b.index()]));
    }

    /// Moves all of a costly container's objects to the roomiest empty one, if that has more room and costs nothing.
    fn trade_up(&mut self, state: &mut SearchState) -> bool {
        let room = |container: &ContainerId| self.room[container.index()];
        let Some(&vacant) = self.vacant.last() else { return false };
        let smallest = costly(state).into_iter().min_by(|a, b| room(a).total_cmp(&room(b)));
        let Some(used) = smallest.filter(|used| room(used) < room(&vacant)) else { return false };
        self.vacant.pop();
        is_vacant(state, vacant) && relocate(state, used, vacant)
    }
}

fn costly(state: &mut SearchState) -> Vec<ContainerId> {
    (0..CANDIDATES).filter_map(|_| state.random.pick(state.hotspots.hot.members())).collect()
}

/// What is pinned to a container, such as its daemons, does not keep it from being taken.
fn is_vacant(state: &SearchState, container: ContainerId) -> bool {
    !state.engine.placement().residents(container).iter().any(|&object| state.structure.is_movable(object))
}
