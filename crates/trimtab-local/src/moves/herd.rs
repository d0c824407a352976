//! Moves of many objects at once: all of a container's, or a group's.

use trimtab_model::{ContainerId, ObjectId};

use super::{Lead, Target};
use crate::walker::Walker;

/// The most objects that move as one. Guides bring a larger herd down to this size.
const LARGEST_HERD: usize = 128;

impl Walker {
    /// Of the lead's container and another, the one with fewer objects, and the other.
    fn smaller_first(&mut self, lead: Lead) -> Option<[ContainerId; 2]> {
        let pair = match self.pick_target(lead, Target::Random) {
            Some(other) => {
                let mut pair = [lead.from, other];
                pair.sort_by_key(|&container| self.engine.placement().residents(container).len());
                pair
            }
            // There may be no other that holds anything.
            None => [lead.from, self.dice.pick(self.aim.own.members())?],
        };
        (2..=LARGEST_HERD).contains(&self.engine.placement().residents(pair[0]).len()).then_some(pair)
    }

    /// Sends each of a container's objects, largest first, to the best place that a scan finds.
    pub fn empty(&mut self, container: ContainerId, threshold: f64) -> Option<f64> {
        let residents = self.engine.placement().residents(container);
        let mut objects = Some(residents).filter(|residents| residents.len() <= LARGEST_HERD)?.to_vec();
        objects.sort_by(|a, b| self.terrain.bulk[b.index()].total_cmp(&self.terrain.bulk[a.index()]));
        self.moves.clear();
        for object in objects {
            if let Some((to, _)) = self.scan(object, self.moves.last().map(|step| step.to)).best() {
                self.suppose(object, to);
            }
        }
        self.conclude_herd(threshold)
    }

    /// A threshold for [`Self::empty`] that a guide alone does not pass.
    pub fn gain_of_emptying(&self) -> f64 {
        -0.1 * self.scales.of(self.focus.channel()).small
    }

    /// How hard a container is to empty. Even an object of no size counts a little, and a full count would be slow.
    pub fn bulk_in(&self, container: ContainerId) -> f32 {
        let residents = self.engine.placement().residents(container).iter();
        residents.take(2 * LARGEST_HERD).map(|object| 1e-3 + self.terrain.bulk[object.index()]).sum()
    }

    pub(super) fn scatter(&mut self, lead: Lead, threshold: f64) -> Option<f64> {
        let [container, _] = self.smaller_first(lead)?;
        self.empty(container, threshold)
    }

    pub(super) fn merge(&mut self, lead: Lead, threshold: f64) -> Option<f64> {
        let [from, to] = self.smaller_first(lead)?;
        let objects = self.engine.placement().residents(from).to_vec();
        let to = if self.dice.one_in(2) { to } else { self.dice.pick(self.aim.own.members())? };
        self.send(&objects, to, threshold)
    }

    /// Moves all of a container's objects to another, if that costs nothing.
    pub fn relocate(&mut self, from: ContainerId, to: ContainerId) -> bool {
        let objects = self.engine.placement().residents(from).to_vec();
        let free = self.scales.of(self.focus.channel()).noise();
        objects.len() <= LARGEST_HERD && self.send(&objects, to, free).is_some()
    }

    pub(super) fn group(&mut self, lead: Lead, threshold: f64) -> Option<f64> {
        let terrain = self.terrain.clone();
        let partition = terrain.partitions.get(self.dice.below(terrain.partitions.len()))?;
        let members = partition.members(self.dice.pick(partition.groups_of(lead.object))?.0);
        let placement = self.engine.placement();
        let objects: Vec<_> = if members.len() <= LARGEST_HERD && self.dice.one_in(2) {
            members.iter().copied().filter(|&member| self.is_own(member)).collect()
        } else {
            let beside = placement.residents(lead.from).iter().take(8 * LARGEST_HERD);
            beside.copied().filter(|object| members.binary_search(object).is_ok()).take(LARGEST_HERD).collect()
        };
        let to = match self.dice.below(3) {
            0 => placement.place(self.dice.pick(members)?),
            1 => self.dice.pick(self.aim.own.members())?,
            _ => self.pick_target(lead, Target::Scanned)?,
        };
        self.send(&objects, to, threshold)
    }

    fn send(&mut self, objects: &[ObjectId], to: ContainerId, threshold: f64) -> Option<f64> {
        if !self.aim.own.contains(to) || self.spend(1) == 0 {
            return None;
        }
        self.moves.clear();
        for &object in objects {
            if self.engine.placement().place(object) != to {
                self.suppose(object, to);
            }
        }
        self.conclude_herd(threshold)
    }

    fn conclude_herd(&mut self, threshold: f64) -> Option<f64> {
        if self.moves.is_empty() {
            return None;
        }
        let cost = self.engine.screen().supposed_cost();
        self.conclude(cost, if self.rest_matters() { f64::INFINITY } else { 0.0 }, threshold)
    }

    /// Whether the screen misses some of what moves do to the focus.
    pub fn rest_matters(&self) -> bool {
        [self.focus.channel(), self.focus.guide()].into_iter().any(|channel| self.engine.program().is_in_rest(channel))
    }
}
