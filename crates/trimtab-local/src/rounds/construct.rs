//! The first pass: one try for each object that is in the way of something.

use trimtab_model::ObjectId;

use crate::moves::Lead;
use crate::walker::{Focus, Walker};

const STRIDE: usize = 128;

/// Shifts each object that the rest blames, and then each in a costly container, largest first: once small objects
/// have filled the gaps, a large one fits nowhere.
#[derive(Clone, Debug)]
pub(crate) struct Constructor {
    /// How many of the movable objects have been asked for blame.
    swept: usize,
    /// The last is next. It is filled when the sweep is over.
    waiting: Option<Vec<ObjectId>>,
}

impl Constructor {
    pub fn new(walker: &mut Walker, focus: Focus) -> Self {
        walker.turn_to(focus, 1.0);
        Self { swept: if walker.rest_matters() { 0 } else { usize::MAX }, waiting: None }
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn stride(&mut self, walker: &mut Walker) {
        let (threshold, terrain) = (-walker.scales.of(walker.focus.channel()).noise(), walker.terrain.clone());
        if self.swept < terrain.movable.len() {
            for &object in terrain.movable[self.swept..].iter().take(STRIDE) {
                let hope = if walker.is_own(object) { walker.blame(object) } else { 0.0 };
                let lead = Lead { object, from: walker.engine.placement().place(object), hope };
                if hope > 0.0 {
                    walker.shift(lead, threshold);
                    // Even a move that gains may leave it to blame for something else.
                    walker.suspects.add(object);
                }
            }
            self.swept += STRIDE;
            return;
        }
        let waiting = self.waiting.get_or_insert_with(|| in_costly_containers(walker));
        for object in waiting.drain(waiting.len().saturating_sub(STRIDE)..).rev() {
            let from = walker.engine.placement().place(object);
            if walker.aim.hot.contains(from) || !terrain.wishes.is_empty() {
                walker.shift(Lead { object, from, hope: 0.0 }, threshold);
            }
        }
    }
}

/// Smallest first.
fn in_costly_containers(walker: &Walker) -> Vec<ObjectId> {
    let costly = if walker.terrain.wishes.is_empty() { &walker.aim.hot } else { &walker.aim.own };
    let crowded = costly.members().iter().flat_map(|&container| walker.engine.placement().residents(container));
    // The leading bits of a number that is not negative sort as it does, and a rough order is enough.
    let ranked = crowded.map(|&object| (walker.terrain.bulk[object.index()].to_bits() >> 19, object));
    trimtab_ir::SparseRows::new(1 << 12, ranked).entries().to_vec()
}
