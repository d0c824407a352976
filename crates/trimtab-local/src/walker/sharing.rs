//! What a walker keeps while it shares one assignment with others.

use trimtab_eval::{Ledger, Move};
use trimtab_model::ContainerId;

use super::{Snapshot, WALL, Walker};

/// The moves that were made, in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    parts: Vec<Move>,
    /// For each move: how many parts it has, and what it cost in the rest.
    moves: Vec<(usize, f64)>,
}

impl Journal {
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    #[inline]
    pub(super) fn note(&mut self, parts: &[Move], rest_cost: f64) {
        self.parts.extend(parts);
        self.moves.push((parts.len(), rest_cost));
    }
}

/// Where the walkers last agreed, and what this one has done since.
#[derive(Clone, Debug)]
pub(super) struct Epoch {
    pub agreed: Snapshot,
    pub journal: Journal,
}

impl Walker {
    /// Limits the walker to some containers.
    pub fn confine(&mut self, territory: &[ContainerId]) {
        self.aim.confine(territory.iter().copied());
        self.aim.survey(self.engine.screen());
    }

    /// Gives the walker all the containers again.
    pub fn set_free(&mut self) {
        self.aim.confine(self.all_containers());
        self.aim.survey(self.engine.screen());
    }

    fn all_containers(&self) -> impl Iterator<Item = ContainerId> + use<> {
        (0..self.engine.program().graph().containers() as u32).map(ContainerId)
    }

    /// Whether one container has so many of the objects that no territory without it has much to do.
    pub fn is_mostly_in_one_container(&self) -> bool {
        let (placement, objects) = (self.engine.placement(), self.engine.program().graph().objects());
        self.aim.own.members().iter().any(|&container| 4 * placement.residents(container).len() > objects)
    }

    /// Takes the present assignment for the one that all walkers have.
    pub fn agree(&mut self) {
        let placement = self.engine.placement();
        let fresh = || Epoch { agreed: Snapshot::new(placement.assignment()), journal: Journal::default() };
        let epoch = self.epoch.get_or_insert_with(fresh);
        epoch.agreed.take(placement);
        epoch.journal = Journal::default();
        self.keep_if_best();
    }

    /// How many objects it has moved since the walkers last agreed.
    pub fn moves_to_pool(&self) -> usize {
        self.epoch.as_ref().map_or(0, |epoch| epoch.agreed.touched())
    }

    /// The containers must be surveyed afterwards.
    pub fn stop_sharing(&mut self) {
        self.epoch = None;
        self.aim.confine(self.all_containers());
    }

    /// The moves from the agreed assignment to the present one, and the journal so far, which is given up.
    pub fn share_of_epoch(&mut self) -> (Vec<Move>, Journal) {
        let share =
            |epoch: &mut Epoch| (epoch.agreed.way_here(self.engine.placement()), std::mem::take(&mut epoch.journal));
        self.epoch.as_mut().map(share).unwrap_or_default()
    }

    /// Whether every move from the agreed assignment begins and ends in the walker's own containers.
    pub fn has_kept_to_territory(&self, moves: &[Move]) -> bool {
        let was_own =
            |step: &Move| self.epoch.iter().all(|epoch| self.aim.own.contains(epoch.agreed.place(step.object)));
        moves.iter().all(|step| self.aim.own.contains(step.to) && was_own(step))
    }

    /// Makes another walker's moves without pricing them. The containers must be surveyed afterwards.
    pub fn carry_over(&mut self, moves: &[Move], changes: &[f64], ledger: &Ledger) {
        self.spent.work += self.tariff.carry_over * moves.len() as u64;
        self.engine.carry_over(moves, changes, ledger);
        for step in moves {
            self.best.note_move(step.object);
            self.epoch.iter_mut().for_each(|epoch| epoch.agreed.note_move(step.object));
        }
    }

    /// Goes to the agreed assignment with only `moves` made.
    pub fn rewind_epoch(&mut self, moves: &[Move]) {
        let mut way: Vec<_> =
            self.epoch.iter().flat_map(|epoch| epoch.agreed.way_back(self.engine.placement())).collect();
        // Of an object's two moves the later stands, and mostly it is there already.
        way.extend(moves);
        way.reverse();
        way.sort_by_key(|step| step.object);
        way.dedup_by_key(|step| step.object);
        self.force(&way);
    }

    /// Makes another walker's moves, except those that now cost more or pass a limit. Gives the number left out.
    pub fn replay(&mut self, journal: &Journal) -> usize {
        let (mut parts, mut dropped) = (&journal.parts[..], 0);
        let tolerated = self.scales.of(self.focus.channel()).small;
        for &(count, rest_cost) in &journal.moves {
            self.moves.clear();
            for step in parts.split_off(..count).unwrap_or_default() {
                self.suppose(step.object, step.to);
            }
            let fits = self.engine.screen().supposed_cost() < WALL;
            self.engine.screen_mut().forget();
            let now = if fits { self.engine.rest_cost(&self.moves) } else { f64::INFINITY };
            dropped += usize::from(now > rest_cost.max(0.0) + tolerated || !self.commit(now));
        }
        dropped
    }
}
