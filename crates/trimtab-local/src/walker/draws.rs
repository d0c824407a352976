//! Random objects, drawn many at a time.
//!
//! Among a million, all that is known of a random object is out of the cache. Fetching it for a batch lets the waits overlap.

use trimtab_model::ObjectId;

use super::Walker;

const BATCH: usize = 64;
/// Among fewer objects than this, a single draw has nothing to wait for.
const MANY_OBJECTS: usize = 20_000;
/// How often a single draw is repeated when it falls outside the walker's own containers.
const ATTEMPTS: usize = 8;

/// What an object is drawn from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Urn {
    Movable,
    Away,
}

/// The objects that have been drawn from each urn, and not yet used.
#[derive(Clone, Debug, Default)]
pub(super) struct Draws([Vec<ObjectId>; 2]);

impl Walker {
    /// A random object of an urn that is in one of the walker's own containers, or failing that, any that is.
    #[inline]
    pub fn draw(&mut self, urn: Urn) -> Option<ObjectId> {
        for _ in 0..ATTEMPTS {
            let object = self.next_in(urn)?;
            if self.is_own(object) {
                return Some(object);
            }
        }
        let container = self.dice.pick(self.aim.own.members())?;
        self.dice.pick(self.engine.placement().residents(container))
    }

    #[inline]
    fn next_in(&mut self, urn: Urn) -> Option<ObjectId> {
        let objects = match urn {
            Urn::Movable => &self.terrain.movable,
            Urn::Away => self.engine.placement().away(),
        };
        let drawn = &mut self.draws.0[urn as usize];
        if drawn.is_empty() && self.terrain.movable.len() >= MANY_OBJECTS && objects.len() >= BATCH * BATCH {
            let positions: [usize; BATCH] = std::array::from_fn(|_| self.dice.below(objects.len()));
            let mut batch = positions.map(|at| objects[at]);
            let (placement, mut kept) = (self.engine.placement(), 0);
            for at in 0..BATCH {
                batch[kept] = batch[at];
                // The best that a guest can do is mostly to go home.
                let may_go_home = matches!(urn, Urn::Movable) || self.aim.own.contains(placement.home(batch[at]));
                kept += usize::from(may_go_home & self.aim.own.contains(placement.place(batch[at])));
            }
            self.engine.warm_up(&batch[..kept]);
            drawn.extend(&batch[..kept]);
        }
        drawn.pop().or_else(|| self.dice.pick(objects))
    }
}
