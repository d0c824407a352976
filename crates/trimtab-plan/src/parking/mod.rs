//! Moving objects aside for a while, where moves wait for each other.

mod bans;
mod lot;
mod waits;

pub(crate) use bans::Bans;
use lot::Lot;
use rustc_hash::FxHashSet;
use trimtab_ir::lower::Ceiling;
use trimtab_model::ObjectId;
use waits::Waits;

use crate::draft::{Draft, Refusal};
use crate::rules::Step;
use crate::ties::{Layout, Ties};

/// In a hurry, a move that would wait more rounds than this for its turn gets room made for it.
const PATIENCE: usize = 6;
/// The most objects that are parked for one move.
const MOST_FOR_ONE: usize = 12;
/// How many objects are tried each time that one has to be parked.
const TRIES: usize = 8;

/// How far parking may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// Only cycles are broken.
    Cycles,
    /// Long chains are cut too.
    Hurry,
    /// Objects that were to stay may be parked as well, and in room that other moves count on.
    Desperate,
}

/// Parks objects in one round.
pub(crate) struct Parking<'a, 'r> {
    draft: &'a mut Draft<'r>,
    need: Need,
    may_park: &'a dyn Fn(ObjectId) -> bool,
    lot: Lot<'a>,
    /// The moves for which room has been made. They must come first in the next round.
    pub served: Vec<ObjectId>,
    /// How many `SOFT` bans have been passed over.
    pub soft_bans: usize,
}

impl<'a, 'r> Parking<'a, 'r> {
    /// With `heeds_soft`, no spot is taken that a `SOFT` constraint bans.
    pub fn new(
        draft: &'a mut Draft<'r>,
        need: Need,
        waiting: &[(Step, Refusal)],
        (bans, heeds_soft): (&'a Bans<'a>, bool),
        may_park: &'a dyn Fn(ObjectId) -> bool,
    ) -> Self {
        let lot = Lot::new(draft, waiting, need == Need::Desperate, (bans, heeds_soft));
        Self { draft, need, may_park, lot, served: Vec::new(), soft_bans: 0 }
    }

    /// Makes room for moves that wait for it in vain.
    pub fn make_room(&mut self, waiting: &[(Step, Refusal)]) {
        let horizon = if self.need == Need::Cycles { usize::MAX } else { PATIENCE };
        let mut waits = Waits::new(self.draft, waiting, horizon);
        for first in 0..waiting.len() {
            let knot = waits.knot_ahead_of(first);
            // Any one object of a cycle may be the only one that is welcome elsewhere.
            for &at in knot.iter().rev().take(if self.lot.heeds_soft { usize::MAX } else { TRIES }) {
                let parked_before = self.draft.steps.len();
                if !self.lot.is_spent() && self.clear_the_way(waiting[at].0, &waits) {
                    let moving = self.draft.steps[parked_before..].iter().chain([&waiting[at].0]);
                    waits.expect(&self.draft.flight, moving.copied());
                    break;
                }
            }
        }
    }

    /// Parks enough that `step` fits in the next round, or else nothing.
    fn clear_the_way(&mut self, step: Step, waits: &Waits<'_>) -> bool {
        if self.draft.is_moving(step.object) {
            return false;
        }
        let mut parked = Vec::new();
        while let Some((gauge, lack)) = self.shortage(step, &parked) {
            let mut tried = self.in_the_way(step, gauge, lack, waits);
            tried.retain(|&object| parked.iter().all(|other: &Step| other.object != object));
            let spread = tried.len().div_ceil(TRIES).max(1);
            // From the best fit down to the smallest, which may be the only one that there is a spot for.
            let mut tried = tried.iter().step_by(spread).chain(tried.last());
            if parked.len() == MOST_FOR_ONE
                || !tried.any(|&object| self.lot.park(self.draft, object, &mut parked, None))
            {
                return false;
            }
        }
        // If a row refuses the move as well, other moves may yet go with it, but that is a last hope.
        let is_enough = self.need == Need::Desperate || self.draft.would_allow(&parked, step);
        is_enough && self.commit(step, &parked)
    }

    /// A gauge that would still lack room for `step` after the round and `parked`, and how much.
    fn shortage(&mut self, step: Step, parked: &[Step]) -> Option<(usize, f64)> {
        let (freed, needed) = (self.draft.effects(parked).to_vec(), self.draft.effects(&[step]).to_vec());
        needed.iter().find_map(|effect| {
            let gauge = self.draft.flight.gauges[effect.gauge];
            let change: f64 = freed.iter().filter(|other| other.gauge == effect.gauge).map(|other| other.settled).sum();
            let peak = gauge.settled + change + effect.arriving?;
            (!Ceiling::allows(gauge.most, peak)).then_some((effect.gauge, peak - gauge.most))
        })
    }

    /// The objects whose absence would lower a gauge: the smallest that makes up the `lack` first, and then from the
    /// largest down. Those that were to stay come last.
    fn in_the_way(&mut self, step: Step, gauge: usize, lack: f64, waits: &Waits<'_>) -> Vec<ObjectId> {
        let mut candidates: Vec<Step> = waits.leaving(gauge).collect();
        // If nothing is to leave, the room would never come back.
        if self.need == Need::Desperate && !candidates.is_empty() {
            let staying =
                self.draft.residents(step.to).iter().filter(|object| self.draft.target[object.index()] == step.to);
            candidates.extend(staying.map(|&object| Step { object, from: step.to, to: step.from }));
        }
        candidates.retain(|other| other.object != step.object && self.is_free_to_park(*other));
        let mut found: Vec<_> = Vec::new();
        for other in candidates {
            let effects = self.draft.effects(&[other]).iter().filter(|effect| effect.gauge == gauge);
            let freed = -effects.map(|effect| effect.settled).sum::<f64>();
            let stays = self.draft.target[other.object.index()] == other.from;
            if freed > 0.0 {
                found.push(((stays, freed < lack), (freed - lack).abs(), other.object));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        found.into_iter().map(|entry| entry.2).collect()
    }

    /// Parks objects for the sake of moves that a row refuses until those objects have left.
    pub fn untangle(&mut self, layouts: &[Layout], waiting: &[(Step, Refusal)]) {
        let steps: Vec<Step> = waiting.iter().map(|entry| entry.0).collect();
        let (ties, mut expected) = (Ties::new(layouts, &steps), FxHashSet::default());
        for (at, &(step, refusal)) in waiting.iter().enumerate() {
            if refusal != Refusal::Breaks || self.draft.is_moving(step.object) || expected.contains(&at) {
                continue;
            }
            let leaving = ties.crossings(step).flat_map(|(_, to)| ties.leaving(to).iter().take(TRIES));
            let others: Vec<_> =
                leaving.map(|&other| steps[other]).filter(|&other| self.is_free_to_park(other)).collect();
            let mut parked = Vec::new();
            let mut others = others.iter().take(TRIES);
            if others.any(|other| self.lot.park(self.draft, other.object, &mut parked, Some(step)))
                && self.commit(step, &parked)
            {
                // Those that wait behind it will have their turn.
                let behind = |&at: &usize| ties.crossings(steps[at]).find_map(|(from, _)| ties.entering(from).first());
                expected.extend(std::iter::successors(Some(at), |at| behind(at).copied()).take(PATIENCE));
            }
        }
    }

    fn is_free_to_park(&self, step: Step) -> bool {
        !self.draft.is_moving(step.object)
            && self.draft.rules.is_container(step.from)
            && (self.may_park)(step.object)
            && !self.lot.is_promised(step.object)
    }

    fn commit(&mut self, step: Step, parked: &[Step]) -> bool {
        let is_added = parked.iter().all(|&step| self.draft.add(&[step]).is_ok());
        if is_added {
            self.soft_bans += parked.iter().map(|&step| self.lot.drawbacks(self.draft, step).soft_bans).sum::<usize>();
            self.lot.promise(self.draft, step);
            self.served.push(step.object);
        }
        is_added
    }
}
