//! Finding the objects that are to blame for costs that the screen does not see.

use trimtab_model::ObjectId;

use super::Walker;

/// A blame of this many small moves is one that the search must not leave to chance.
const ALARMING: f64 = 100.0;

/// Objects whose absence, when last tried, would have lowered the rest.
#[derive(Clone, Debug)]
pub(crate) struct Suspects {
    list: Vec<ObjectId>,
    is_listed: Vec<bool>,
    /// Where in the movable objects the look for more goes on.
    cursor: usize,
    is_alarmed: bool,
}

impl Suspects {
    pub fn new(objects: usize) -> Self {
        Self { list: Vec::new(), is_listed: vec![false; objects], cursor: 0, is_alarmed: false }
    }

    pub fn add(&mut self, object: ObjectId) {
        if !std::mem::replace(&mut self.is_listed[object.index()], true) {
            self.list.push(object);
        }
    }

    /// Whether an object has been to blame for much since this was last asked.
    pub fn take_alarm(&mut self) -> bool {
        std::mem::take(&mut self.is_alarmed)
    }
}

impl Walker {
    /// How much the rest would gain if the object were gone.
    pub fn blame(&mut self, object: ObjectId) -> f64 {
        self.spent.work += self.tariff.rest / 2 + 1;
        let blame = -self.engine.rest_cost_without(object);
        self.suspects.is_alarmed |= blame > ALARMING * self.scales.of(self.focus.channel()).small;
        blame
    }

    /// Goes on looking for suspects, for about this much work, but at most once through all the objects.
    pub fn sweep(&mut self, work: u64) {
        let (objects, until) = (self.terrain.movable.len(), self.spent.work + work);
        for _ in 0..objects {
            self.suspects.cursor = (self.suspects.cursor + 1) % objects;
            let object = self.terrain.movable[self.suspects.cursor];
            if self.is_own(object) && self.blame(object) > 0.0 {
                self.suspects.add(object);
            }
            if self.spent.work >= until {
                return;
            }
        }
    }

    /// A suspect that is still to blame, and for how much.
    pub fn pick_suspect(&mut self) -> Option<(ObjectId, f64)> {
        let at = self.dice.below(self.suspects.list.len());
        let object = self.suspects.list.get(at).copied().filter(|&object| self.is_own(object))?;
        let blame = self.blame(object);
        if blame <= 0.0 {
            self.suspects.list.swap_remove(at);
            self.suspects.is_listed[object.index()] = false;
        }
        (blame > 0.0).then_some((object, blame))
    }
}
