//! Choosing the objects and containers that a move is tried on.

use trimtab_eval::BATCH;
use trimtab_model::{ContainerId, ObjectId};

use super::{Lead, Source, Target, cheapest};
use crate::walker::{Urn, Walker};

/// How many containers in a row a shift is tried on, beside those that there is a reason to try.
const WINDOW: usize = 24;
const NARROW_WINDOW: usize = 4;
/// Where prices say which places suit an object, one scan in this many looks beyond those.
const WIDE_SCAN: usize = 8;

/// Containers that an object could go to, and what the screen says of each.
pub(crate) struct Scan {
    targets: [ContainerId; BATCH],
    costs: [f64; BATCH],
    count: usize,
    /// What must be added to each of the costs.
    pub base: f64,
}

impl Scan {
    #[inline]
    fn push(&mut self, container: ContainerId) {
        if self.count < BATCH {
            self.targets[self.count] = container;
            self.count += 1;
        }
    }

    #[inline]
    pub fn parts(&mut self) -> (&[ContainerId], &mut [f64]) {
        (&self.targets[..self.count], &mut self.costs[..self.count])
    }

    /// The cheapest container, and its cost without the base.
    #[inline]
    pub fn best(&self) -> Option<(ContainerId, f64)> {
        cheapest(&self.costs[..self.count]).map(|at| (self.targets[at], self.costs[at]))
    }
}

impl Walker {
    #[inline]
    pub(super) fn pick_lead(&mut self, source: Source) -> Option<Lead> {
        let (object, hope) = match source {
            Source::Any => (self.draw(Urn::Movable)?, 0.0),
            Source::Blind => (self.draw(Urn::Movable)?, f64::INFINITY),
            Source::Away => (self.draw(Urn::Away)?, 0.0),
            Source::Hot => {
                let container = self.aim.pick_hot(&mut self.dice)?;
                (self.dice.pick(self.engine.placement().residents(container))?, 0.0)
            }
            Source::Broken => {
                let container = self.dice.pick(self.aim.broken.members())?;
                (self.dice.pick(self.engine.placement().residents(container))?, 0.0)
            }
            Source::Suspect => self.pick_suspect()?,
        };
        Some(Lead { object, from: self.engine.placement().place(object), hope })
    }

    #[inline]
    pub fn is_own(&self, object: ObjectId) -> bool {
        self.aim.own.contains(self.engine.placement().place(object))
    }

    #[inline]
    pub(super) fn pick_target(&mut self, lead: Lead, target: Target) -> Option<ContainerId> {
        let container = match target {
            Target::Home => self.engine.placement().home(lead.object),
            Target::Wish if self.prices.is_some() => {
                let wishes = self.prices.as_ref()?.wishes.row(lead.object.index());
                let at = self.dice.below(wishes.len()).min(self.dice.below(wishes.len()));
                *wishes[at..].iter().find(|&&wish| wish != lead.from)?
            }
            Target::Wish => {
                let wishes = self.terrain.wishes.get(self.dice.below(self.terrain.wishes.len()))?;
                wishes.pick(lead.object, &mut self.dice)?
            }
            Target::Scanned => self.scan(lead.object, None).best()?.0,
            Target::Random if !self.aim.cold.members().is_empty() && self.dice.one_in(4) => {
                self.dice.pick(self.aim.cold.members())?
            }
            // Where an object is, so that no time goes to empty containers.
            Target::Random => {
                let other = self.draw(Urn::Movable)?;
                self.engine.placement().place(other)
            }
        };
        (container != lead.from && self.aim.own.contains(container)).then_some(container)
    }

    /// Prices shifting an object to a batch of containers, `also` among them.
    #[inline]
    pub fn scan(&mut self, object: ObjectId, also: Option<ContainerId>) -> Scan {
        self.scan_within(object, also, WINDOW)
    }

    /// As [`Self::scan`], with a third of the containers or fewer.
    pub(super) fn scan_likeliest(&mut self, object: ObjectId) -> Scan {
        // Where staying costs nothing but a wish, only a wish is worth a look.
        let is_content = !self.aim.hot.contains(self.engine.placement().place(object));
        self.scan_within(object, None, if is_content && !self.terrain.wishes.is_empty() { 0 } else { NARROW_WINDOW })
    }

    fn scan_within(&mut self, object: ObjectId, also: Option<ContainerId>, window: usize) -> Scan {
        let mut scan = Scan { targets: [ContainerId(0); BATCH], costs: [0.0; BATCH], count: 0, base: 0.0 };
        let (placement, own) = (self.engine.placement(), &self.aim.own);
        let from = placement.place(object);
        let mut offer = |container: ContainerId| {
            if container != from && own.contains(container) {
                scan.push(container);
            }
        };
        if let Some(prices) =
            self.prices.as_ref().filter(|_| !self.terrain.wishes.is_empty() && !self.dice.one_in(WIDE_SCAN))
        {
            also.into_iter().chain(prices.wishes.row(object.index()).iter().copied()).for_each(offer);
        } else if own.members().len() <= window + WINDOW / 2 {
            // From a random one on, as the first of equals wins.
            let (earlier, later) = own.members().split_at(self.dice.below(own.members().len()));
            later.iter().chain(earlier).copied().for_each(offer);
        } else {
            also.into_iter().chain([placement.home(object)]).for_each(&mut offer);
            self.terrain.wishes.iter().for_each(|wishes| wishes.each(object, &mut self.dice, &mut offer));
            if window > 0 {
                self.dice.window(self.aim.cold.members(), 4).iter().copied().for_each(&mut offer);
                self.dice.window(own.members(), window).iter().chain(&self.aim.recent).copied().for_each(offer);
            }
        }
        scan.count = self.spend(scan.count);
        let (targets, costs) = scan.parts();
        scan.base = self.engine.screen().shifts(object, from, targets, costs);
        scan
    }
}
