//! Choosing which containers are in use: close some, open others, put the objects back, and keep that if it pays.

use trimtab_model::ContainerId;

use super::close::least_gain;
use super::openings::{Openings, Room, rooms};
use super::repair::Repair;
use super::strategy::{Strategy, Style, Terms};
use crate::destinations::{Destination, Preferred, Scan};
use crate::moves::{Portfolio, empty, shift_by};
use crate::params::reopen::{
    DRAWN, FORGETTING, IDLE_STEPS, INVITED, MOST_EXCHANGED, MOST_OBJECTS, PATIENCE, SETTLING, STRENGTH, TOLERANCE,
};
use crate::params::repair::STRIDE;
use crate::select::{Pick, Purpose};
use crate::state::{Among, SearchState, Snapshot, WALL};

pub(super) const REOPEN: Style = Style {
    suits: |focus| focus.is_level && focus.has_choice_of_openings && focus.has_only_openings,
    needs_patience: true,
    skips_descent: true,
    ..Style::new("reopen containers", start)
};
/// Where it also matters who is where, the fewest containers are not the best.
pub(super) const REOPEN_FIRST: Style = Style {
    suits: |focus| {
        focus.is_level && focus.has_choice_of_openings && !focus.has_only_openings && focus.objects <= MOST_OBJECTS
    },
    ..REOPEN
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    // Prices are for the containers that were in use.
    state.prices = None;
    let (openings, rooms, is_plain) =
        (Openings::of(state).filter(Openings::is_by_container), rooms(state), state.is_one_term());
    let by_case = |both: (u64, u64)| if is_plain { both.0 } else { both.1 };
    let mut repair = Repair::new(state, least_gain(state) * if is_plain { STRENGTH.0 } else { STRENGTH.1 });
    repair.most_idle = by_case(IDLE_STEPS);
    state.checkpoint = Some(Snapshot::new(state.engine.placement().assignment()));
    Box::new(Reopen {
        portfolio: Portfolio::new(state, |purpose| purpose == Purpose::Improving),
        kept: state.engine.total(terms.focus.channel()),
        patience: by_case(PATIENCE),
        is_trying: false,
        settling: 0,
        repair,
        openings,
        rooms,
        is_plain,
    })
}

#[derive(Default)]
struct Exchange {
    closed: Vec<ContainerId>,
    opened: Vec<ContainerId>,
}

struct Reopen {
    repair: Repair,
    portfolio: Portfolio,
    openings: Option<Openings>,
    rooms: Vec<Room>,
    /// Whether the charges are all that counts.
    is_plain: bool,
    /// The value at the state's checkpoint.
    kept: f64,
    patience: u64,
    /// Whether an exchange is being tried, and the steps of descent that it has left.
    is_trying: bool,
    settling: usize,
}

impl Strategy for Reopen {
    fn advance(&mut self, state: &mut SearchState, progress: f64) {
        let descent = -state.scales.of(state.focus.channel()).noise();
        for _ in 0..STRIDE {
            let (is_broken, value) = (Repair::is_needed(state), state.engine.total(state.focus.channel()));
            let allowance = if self.is_plain { 0.0 } else { TOLERANCE * (1.0 - progress) * self.kept.abs() };
            if !self.is_trying {
                return self.begin(state);
            } else if self.settling > 0 {
                self.settling -= 1;
                self.portfolio.attempt(state, |_, _| descent, |cost| -cost);
            } else if !is_broken || self.repair.lasted > self.patience || value > self.kept + 3.0 * allowance - descent
            {
                // A repair only adds to the cost, so one that is too dear already is not finished.
                let is_kept = !is_broken && value <= self.kept - allowance * state.random.fraction().ln() - descent;
                return self.end(state, is_kept);
            }
            if is_broken {
                self.repair.step(state);
            }
        }
    }

    fn is_finished(&self) -> bool {
        self.openings.is_none()
    }

    fn enter_region(&mut self, state: &mut SearchState) {
        self.repair.enter_region(state);
        self.keep(state);
    }

    fn leave_region(&mut self, state: &mut SearchState) {
        self.end(state, false);
    }
}

impl Reopen {
    fn begin(&mut self, state: &mut SearchState) {
        let (Some(exchange), Some(openings)) = (self.choose(state), &self.openings) else { return };
        // What is to be in use is as good as paid for: with the limits relaxed, nothing else would keep it from closing.
        for at in 0..state.hotspots.own.members().len() {
            let container = state.hotspots.own.members()[at];
            let stays =
                !state.engine.placement().residents(container).is_empty() && !exchange.closed.contains(&container);
            openings.discount(state, container, f64::from(!(stays || exchange.opened.contains(&container))));
        }
        state.hotspots.recent[..exchange.opened.len()].copy_from_slice(&exchange.opened);
        for &container in &exchange.closed {
            empty(state, container, WALL.sqrt());
        }
        let objects = state.structure.movable.len();
        for at in 0..if self.is_plain || exchange.opened.is_empty() { 0 } else { objects.min(INVITED) } {
            let object =
                if objects <= INVITED { Some(state.structure.movable[at]) } else { state.draw(Among::Movable) };
            if let Some(object) = object.filter(|&object| state.is_own(object)) {
                let scan = Scan::of(state, object, exchange.opened.iter().copied());
                shift_by(state, scan, Pick::new(state, object, 0.0), 0.0);
            }
        }
        self.settling = if self.is_plain { 0 } else { objects.min(SETTLING) };
        self.is_trying = true;
        self.repair.begin();
    }

    fn end(&mut self, state: &mut SearchState, is_kept: bool) {
        if !std::mem::take(&mut self.is_trying) {
            return;
        }
        if !is_kept {
            let way_back = state.checkpoint.as_ref().map(|checkpoint| checkpoint.way_back(state.engine.placement()));
            state.force(&way_back.unwrap_or_default());
            self.repair.forget_weights(state, if self.is_plain { 0.0 } else { FORGETTING });
        }
        self.portfolio.review(false);
        self.keep(state);
    }

    fn keep(&mut self, state: &mut SearchState) {
        state.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.take(state.engine.placement()));
        self.kept = state.engine.total(state.focus.channel());
    }

    /// An exchange that leaves room for everything. Where the charges are all that counts, it is the one that gets most
    /// room for the money among some that save any.
    fn choose(&self, state: &mut SearchState) -> Option<Exchange> {
        let (costs, own) = (&self.openings.as_ref()?.costs, state.hotspots.own.members());
        let is_used = |at: &ContainerId| !state.engine.placement().residents(*at).is_empty();
        let (used, vacant): (Vec<_>, Vec<_>) =
            own.iter().copied().filter(|at| costs[at.index()] > 0.0).partition(is_used);
        let is_open = |at: &ContainerId| self.rooms.iter().all(|room| room.of[at.index()] > 1e-3);
        let available = || own.iter().filter(|at| is_used(at) || (costs[at.index()] <= 0.0 && is_open(at)));
        // By limited load: the room that is to spare, and the load, in objects of the mean size.
        let spare = |room: &Room| {
            let lane = &state.engine.screen().lanes()[room.lane?];
            let load = own.iter().map(|&at| lane.value(lane.key(at))).sum::<f64>() / room.mean_size;
            Some((available().map(|at| room.of[at.index()]).sum::<f64>() - load, load))
        };
        let spare: Vec<_> = self.rooms.iter().filter_map(|room| Some((room, spare(room)?))).collect();
        let paid: f64 = used.iter().map(|at| costs[at.index()]).sum();
        state.spent.work += (4 + spare.len()) as u64 * own.len() as u64;

        let mut best: Option<(f64, Exchange)> = None;
        for _ in 0..DRAWN {
            state.spent.work += 30;
            let exchange = draw(state, &used, &vacant, if self.is_plain { MOST_EXCHANGED.0 } else { MOST_EXCHANGED.1 });
            let net = |of: &[f64]| {
                let sum = |containers: &[ContainerId]| containers.iter().map(|at| of[at.index()]).sum::<f64>();
                sum(&exchange.opened) - sum(&exchange.closed)
            };
            let shares = spare.iter().map(|(room, (spare, load))| (spare + net(&room.of)) / load);
            let (slack, saved) = (shares.fold(1.0, f64::min), -net(costs) / paid);
            if slack < 0.0 || (exchange.opened.is_empty() && exchange.closed.is_empty()) {
                continue;
            } else if !self.is_plain {
                return Some(exchange);
            } else if saved > 0.0 && best.as_ref().is_none_or(|best| slack + saved > best.0) {
                best = Some((slack + saved, exchange));
            }
        }
        state.spend(1);
        best.map(|best| best.1)
    }
}

/// Some containers to close, and some to open: as often as not, ones that the objects of the closed would like.
fn draw(state: &mut SearchState, used: &[ContainerId], vacant: &[ContainerId], most: usize) -> Exchange {
    let count = |state: &mut SearchState| if state.random.one_in(2) { 1 } else { state.random.below(most + 1) };
    let mut exchange = Exchange::default();
    for _ in 0..count(state) {
        exchange.closed.extend(state.random.pick(used).filter(|at| !exchange.closed.contains(at)));
    }
    for _ in 0..count(state) {
        let from = state.random.pick(&exchange.closed).filter(|_| Preferred.applies(state) && state.random.one_in(2));
        let object = from.and_then(|from| state.random.pick(state.engine.placement().residents(from)));
        let liked = object.and_then(|object| Preferred.pick(state, Pick::new(state, object, 0.0)));
        let liked = liked.filter(|&at| state.engine.placement().residents(at).is_empty());
        exchange.opened.extend(liked.or_else(|| state.random.pick(vacant)).filter(|at| !exchange.opened.contains(at)));
    }
    exchange
}
