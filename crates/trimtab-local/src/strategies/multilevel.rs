//! For a focus that charges for pairs of objects that are apart: divide the objects among the places afresh, go there
//! regardless of the limits, repair, and anneal.

use trimtab_eval::{BATCH, Move};
use trimtab_model::{ContainerId, ObjectId};

use super::anneal::SETTLE;
use super::division::division;
use super::repair::Repair;
use super::strategy::{Sharing, Strategy, Style, Terms};
use crate::destinations::Scan;
use crate::multilevel::{Cycle, Rooms, Ties};
use crate::params::multilevel::{CYCLE_WORK, DIVIDING, FRESH, LEAST_WORK, STRENGTH, TELLING_WORK};
use crate::params::repair::STRIDE;
use crate::state::{SearchState, WALL};
use crate::structure::Places;

pub(super) const MULTILEVEL: Style = Style {
    suits: |focus| focus.is_level && focus.has_ties && focus.work >= LEAST_WORK,
    sharing: Sharing::None,
    telling_work: TELLING_WORK,
    ..Style::new("multilevel", start)
};

fn start(state: &mut SearchState, terms: Terms) -> Box<dyn Strategy> {
    state.turn_to(terms.focus, 0.0);
    let (graph, channel) = (state.engine.program().graph(), terms.focus.channel());
    let pairs = state.engine.screen().pairs().iter().find(|pairs| pairs.has_ties(channel));
    let Some((pairs, places)) = pairs.and_then(|pairs| Some((pairs, Places::new(graph, pairs.load())?))) else {
        return SETTLE.begin(state, terms.focus, terms.work);
    };
    let (ties, rooms) = division(state, pairs, &places);
    state.spent.work += 20 * (ties.edges.entries().len() + ties.nodes()) as u64;
    let cycle_work = (FRESH * terms.work).min(CYCLE_WORK * ties.nodes() as f64);
    let phase = Phase::Dividing(Cycle::new(&ties, cycle_work, None), 0.0);
    Box::new(Multilevel { terms, places, ties, rooms, cycle_work, best: Default::default(), phase })
}

struct Multilevel {
    terms: Terms,
    places: Places,
    ties: Ties,
    rooms: Rooms,
    cycle_work: f64,
    /// Each object's place in the best division, and its worth.
    best: (Vec<u32>, f64),
    phase: Phase,
}

enum Phase {
    /// With the progress at which the cycle began.
    Dividing(Cycle, f64),
    /// The objects that are yet to go to their places, the largest last, and the repair of what that breaks.
    Moving(Vec<ObjectId>, Box<Repair>),
    /// With the progress at which it began.
    Settling(Box<dyn Strategy>, f64),
}

impl Strategy for Multilevel {
    fn advance(&mut self, state: &mut SearchState, progress: f64) {
        match &mut self.phase {
            Phase::Dividing(cycle, began) => {
                let (work, found) = cycle.advance(&self.ties, &self.rooms, &mut state.random);
                state.spend_work(work);
                let Some(found) = found else { return };
                if self.best.0.is_empty() || found.1 > self.best.1 {
                    self.best = found;
                }
                // The later cycles start from the best division, and so merge only what that has together.
                let next_end = 2.0 * progress - *began;
                let start = (next_end > FRESH).then(|| self.best.0.clone());
                self.phase = match next_end < DIVIDING {
                    true => Phase::Dividing(Cycle::new(&self.ties, self.cycle_work, start), progress),
                    false => Phase::Moving(self.astray(state), Box::new(Repair::new(state, STRENGTH))),
                };
            }
            Phase::Moving(waiting, _) if !waiting.is_empty() => {
                for object in waiting.drain(waiting.len().saturating_sub(STRIDE as usize)..).rev() {
                    go_to_place(state, self.places.containers(self.best.0[object.index()]), object);
                }
            }
            Phase::Moving(_, repair) if !state.engine.is_feasible() => repair.advance(state, progress),
            Phase::Moving(..) => {
                let settling = SETTLE.begin(state, self.terms.focus, self.terms.work * (1.0 - progress));
                self.phase = Phase::Settling(settling, progress);
            }
            Phase::Settling(settling, began) => settling.advance(state, (progress - *began) / (1.0 - *began)),
        }
    }
}

impl Multilevel {
    /// The objects that are not in their places, the largest last.
    fn astray(&self, state: &SearchState) -> Vec<ObjectId> {
        let (placement, sizes) = (state.engine.placement(), &state.structure.sizes);
        let is_astray = |object: &ObjectId| self.places.of(placement.place(*object)) != self.best.0[object.index()];
        let mut astray: Vec<_> = state.structure.movable.iter().copied().filter(is_astray).collect();
        astray.sort_by(|a, b| sizes[a.index()].total_cmp(&sizes[b.index()]));
        astray
    }
}

/// Takes an object to the best container of its place, whatever that costs, unless it is banned from all.
fn go_to_place(state: &mut SearchState, containers: &[ContainerId], object: ObjectId) {
    let containers = state.random.window(containers, BATCH);
    if let Some((to, cost)) = Scan::of(state, object, containers.iter().copied()).best() {
        state.moves.splice(.., [Move { object, to }]);
        state.conclude(cost, 0.0, WALL.sqrt());
    }
}
