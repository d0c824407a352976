//! Things that bundles take and give back, and sequences that they must keep.

use std::collections::VecDeque;

use trimtab_ir::{Key, NodeId};
use trimtab_model::ObjectId;

/// What a pool or a chain protects.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Subject {
    /// A place under the ceiling at this position.
    Room(usize, u32),
    Quota(usize),
    /// A key of a requirement of this constraint, or all of them.
    Row(usize, Option<(NodeId, Key)>),
    /// The order of one object's moves.
    Object(ObjectId),
    /// A set of copies, of which one arrives where another leaves.
    Copies(u32),
}

/// A bundle takes when it starts, and gives when it has finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub bundle: u32,
    pub takes: f64,
    pub gives: f64,
}

pub(crate) struct Pool {
    pub subject: Subject,
    /// What there is before any bundle gives.
    pub free: f64,
    /// What may be lacking.
    pub rounding: f64,
    /// In the order of the bundles.
    pub uses: Vec<Use>,
}

impl Pool {
    /// Whether there is enough in any order.
    pub fn is_ample(&self) -> bool {
        self.uses.iter().map(|used| used.takes).sum::<f64>() <= self.free + self.rounding
    }

    /// Whether there is too little even when the bundles run one after another.
    pub fn is_overdrawn(&self) -> bool {
        let next = |left: f64, used: &Use| (used.takes <= left).then(|| left - used.takes + used.gives.max(0.0));
        self.uses.iter().try_fold(self.free + self.rounding, next).is_none()
    }
}

pub(crate) struct Chain {
    pub subject: Subject,
    /// In order, and each once.
    pub bundles: Vec<u32>,
}

/// What a pool holds, by who gave it.
#[derive(Clone, Default)]
pub(super) struct Tokens {
    free: f64,
    rounding: f64,
    given: VecDeque<(u32, f64)>,
}

impl Tokens {
    pub fn new(free: f64, rounding: f64) -> Self {
        Self { free, rounding, given: VecDeque::new() }
    }

    /// Takes what has been there longest, and lists those who gave it.
    pub fn take(&mut self, amount: f64, givers: &mut Vec<u32>) {
        self.free -= amount;
        while let Some((giver, left)) = self.given.front_mut().filter(|_| self.free < -self.rounding) {
            let taken = left.min(-self.free);
            (self.free, *left) = (self.free + taken, *left - taken);
            givers.push(*giver);
            if *left <= 0.0 {
                self.given.pop_front();
            }
        }
    }

    pub fn give(&mut self, giver: u32, amount: f64) {
        self.given.extend((amount > 0.0).then_some((giver, amount)));
    }
}
