//! Where objects can be parked.

use rustc_hash::FxHashSet;
use trimtab_ir::Family;
use trimtab_ir::lower::Ceiling;
use trimtab_model::{ContainerId, ObjectId};

use super::bans::{Bans, Drawbacks};
use crate::draft::{Draft, Refusal};
use crate::rank::incoming;
use crate::rules::Step;

/// How many spots may be looked at in one round, for each waiting move and for each container.
const LOOKS: usize = 100;
/// In a large fleet, there are only so many looks for each container after the first few hundred.
const LOOKS_IN_LARGE: (usize, usize) = (4, 200);

pub(super) struct Lot<'a> {
    bans: &'a Bans<'a>,
    /// Whether a `SOFT` ban rules a spot out. Otherwise it only puts the spot last.
    pub heeds_soft: bool,
    soft_loads: Vec<Family>,
    /// The containers, those with the most room to spare first.
    spots: Vec<ContainerId>,
    /// Where the next search begins, so that parked objects are spread out.
    cursor: usize,
    /// By gauge: the room that is kept for moves to come.
    reserved: Vec<f64>,
    promised: FxHashSet<ObjectId>,
    looks_left: usize,
}

impl<'a> Lot<'a> {
    /// Unless it `takes_any_room`, it leaves alone what the waiting moves will need.
    pub fn new(
        draft: &mut Draft<'_>,
        waiting: &[(Step, Refusal)],
        takes_any_room: bool,
        (bans, heeds_soft): (&'a Bans<'a>, bool),
    ) -> Self {
        let (mut reserved, flight) = (incoming(draft, waiting.iter().map(|entry| entry.0)), &draft.flight);
        let spare = |at: usize| 1.0 - (flight.gauges[at].peak + reserved[at]) / flight.gauges[at].most.max(1e-300);
        let containers = (0..draft.rules.problem.containers().len() as u32).map(ContainerId);
        let mut spots: Vec<_> =
            containers.map(|spot| (flight.over(spot).map(spare).fold(1.0, f64::min), spot)).collect();
        spots.sort_by(|a, b| b.0.total_cmp(&a.0));
        if takes_any_room {
            reserved.fill(0.0);
        } else {
            spots.retain(|spot| spot.0 >= 0.0);
        }
        Self {
            bans,
            heeds_soft,
            soft_loads: bans.soft_loads(draft.assignment()),
            looks_left: LOOKS * (waiting.len() + spots.len().min(LOOKS_IN_LARGE.1)) + LOOKS_IN_LARGE.0 * spots.len(),
            spots: spots.into_iter().map(|spot| spot.1).collect(),
            cursor: 0,
            reserved,
            promised: FxHashSet::default(),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.looks_left == 0 || self.spots.is_empty()
    }

    /// Keeps the room that `step` needs in the next round.
    pub fn promise(&mut self, draft: &mut Draft<'_>, step: Step) {
        self.promised.insert(step.object);
        draft.effects(&[step]).iter().for_each(|effect| self.reserved[effect.gauge] += effect.arriving.unwrap_or(0.0));
    }

    pub fn is_promised(&self, object: ObjectId) -> bool {
        self.promised.contains(&object)
    }

    /// Adds to `parked` a move of `object` with which they are all safe, and after which nothing refuses `then`.
    /// Of such spots it takes one that has the least against it.
    pub fn park(
        &mut self,
        draft: &mut Draft<'_>,
        object: ObjectId,
        parked: &mut Vec<Step>,
        then: Option<Step>,
    ) -> bool {
        let (from, mut poorer) = (draft.assignment()[object.index()], Vec::new());
        let mut take = |draft: &mut Draft<'_>, step: Step| {
            parked.push(step);
            let is_taken = draft.admits(&[step]).is_ok()
                && draft.check(parked).is_ok()
                && then.is_none_or(|then| draft.would_allow(&[step], then));
            parked.pop_if(|_| !is_taken);
            is_taken
        };
        for _ in 0..self.spots.len().min(self.looks_left) {
            let step = Step { object, from, to: self.spots[self.cursor] };
            self.cursor = (self.cursor + 1) % self.spots.len();
            let is_open = step.to != from
                && self.spares_the_reserved(draft, step)
                && !self.bans.forbid(step, draft.target[object.index()]);
            match is_open.then(|| self.drawbacks(draft, step)) {
                Some(drawbacks) if drawbacks == Drawbacks::default() && take(draft, step) => return true,
                Some(drawbacks)
                    if drawbacks > Drawbacks::default() && !(self.heeds_soft && drawbacks.soft_bans > 0) =>
                {
                    poorer.push((drawbacks, step));
                }
                _ => self.looks_left -= 1,
            }
        }
        poorer.sort_by_key(|entry| entry.0);
        let taken = poorer.iter().position(|&(_, step)| take(draft, step));
        self.looks_left -= taken.unwrap_or(poorer.len());
        taken.is_some()
    }

    pub fn drawbacks(&self, draft: &Draft<'_>, step: Step) -> Drawbacks {
        self.bans.drawbacks(step, draft.target[step.object.index()], &self.soft_loads)
    }

    fn spares_the_reserved(&self, draft: &mut Draft<'_>, step: Step) -> bool {
        draft.effects(&[step]);
        draft.last_effects().iter().all(|effect| {
            let gauge = draft.flight.gauges[effect.gauge];
            effect
                .arriving
                .is_none_or(|size| Ceiling::allows(gauge.most, gauge.peak + self.reserved[effect.gauge] + size))
        })
    }
}
