//! One load by place, with all that depends on it alone.

use std::sync::Arc;

use trimtab_ir::{Counting, Graph, Key, Load, MapOp, Values};
use trimtab_model::{ContainerId, ObjectId};

use super::bend::{Bend, load_at};
use super::presence::{Presence, is_local};
use super::{BATCH, Pressure};
use crate::Channel;
use crate::kernel::{Kernel, KernelPlan};
use crate::reach::few_objects;

#[derive(Debug)]
pub(crate) struct LanePlan {
    pub kernel: KernelPlan,
    presence: Presence,
    /// Container → key. Those that have none get the one past the last.
    key_of: Vec<u32>,
    keys: usize,
    /// Whether every container has the same key.
    is_one_total: bool,
}

impl LanePlan {
    pub fn suits(graph: &Graph, kernel: &KernelPlan) -> bool {
        let load = &kernel.load;
        kernel.rollups.is_empty() && load.groups.is_none() && is_local(load) && few_objects(graph, load).is_none()
    }

    pub fn new(graph: &Graph, kernel: KernelPlan) -> Self {
        let keys = graph.keys(kernel.shape);
        let key_of = kernel.load.place_of.iter().map(|&place| place.min(keys as u32)).collect();
        let is_one_total = keys > 0 && kernel.load.place_of.iter().all(|&place| place == 0);
        Self { presence: Presence::new(graph, &kernel.load), kernel, key_of, keys, is_one_total }
    }
}

/// A load by place, and the piecewise costs and limits on each of its keys.
#[derive(Clone, Debug)]
pub struct Lane {
    pub(crate) plan: Arc<LanePlan>,
    pub(crate) kernel: Kernel,
    pub(super) bends: Vec<Bend>,
}

impl Lane {
    pub(super) fn new(plan: Arc<LanePlan>, values: &Values<'_>) -> Self {
        Self { kernel: Kernel::new(&plan.kernel, values), plan, bends: Vec::new() }
    }

    pub(super) fn weigh(&mut self, weights: &[f64]) {
        // A limit is priced by how far it is passed, which also shows the way back.
        let is_priced = |channel: Channel| channel != Channel::BROKEN && weights[channel.index()] != 0.0;
        let priced = self.plan.kernel.pieces.iter().filter(|piece| is_priced(piece.1));
        let bends = priced.map(|(piece, channel)| Bend::new(piece, *channel, weights[channel.index()], self.plan.keys));
        self.bends = bends.collect();
    }

    /// The functions of the load that have a weight.
    pub fn bends(&self) -> &[Bend] {
        &self.bends
    }

    /// The load.
    pub fn load(&self) -> &Load {
        &self.plan.kernel.load
    }

    /// The number of keys.
    pub fn keys(&self) -> usize {
        self.plan.keys
    }

    /// A container's key, or [`Self::keys`] if it has none.
    #[inline]
    pub fn key(&self, container: ContainerId) -> usize {
        self.plan.key_of[container.index()] as usize
    }

    /// The load at a key.
    #[inline]
    pub fn value(&self, key: usize) -> f64 {
        load_at(self.kernel.loads(), key)
    }

    /// What an object adds to a container's key by being in that container.
    #[inline]
    pub fn presence(&self, object: ObjectId, container: ContainerId) -> f64 {
        self.plan.presence.of(object, container)
    }

    #[inline]
    pub(super) fn probe(&self, object: ObjectId) -> u64 {
        self.plan.presence.probe(object)
    }

    /// Whether each object adds the same wherever it is.
    pub fn has_fixed_sizes(&self) -> bool {
        self.plan.presence.is_fixed()
    }

    /// At the first key, the factor on the load in the first piece without a floor that adds to a channel.
    pub fn first_slope(&self, channel: Channel) -> Option<f64> {
        let (piece, _) = self.plan.kernel.pieces.iter().find(|(piece, to)| *to == channel && piece.floor.is_none())?;
        Some(piece.scale.at(Key(0, 0)) * piece.gain.at(Key(0, 0)))
    }

    /// Whether a hinge adds to a channel, whatever that weighs.
    pub fn has_hinge(&self, channel: Channel) -> bool {
        self.plan.kernel.pieces.iter().any(|(piece, to)| *to == channel && piece.op == Some(MapOp::Positive))
    }

    /// Whether some key has a limit that a feasible assignment keeps.
    pub fn has_limits(&self) -> bool {
        self.plan.kernel.channels().any(|channel| channel == Channel::EXCESS)
    }

    /// What has merely arrived is no reason to take more away.
    pub(super) fn is_pressed_by(&self, bend: &Bend) -> bool {
        bend.op.is_some() || (self.load().counting == Counting::After && bend.channel.is_some())
    }

    pub(super) fn add_pressure(&self, container: ContainerId, pressure: &mut Pressure) {
        let key = self.key(container);
        for bend in self.bends.iter().filter(|bend| self.load().place_axis.is_some() && self.is_pressed_by(bend)) {
            let heights = [self.value(key), 0.0].map(|load| bend.height(key, load));
            *pressure = *pressure + Pressure::of(bend.breakpoints[key], heights, bend.op.is_none(), bend.is_limit());
        }
    }

    #[inline]
    fn price(&self, key: usize, change: f64) -> f64 {
        let load = self.value(key);
        self.bends.iter().map(|bend| bend.price(key, load, change)).sum()
    }

    #[inline(always)]
    fn price_changes(&self, key: usize, changes: &[f64], costs: &mut [f64]) {
        let load = self.value(key);
        for bend in &self.bends {
            bend.price_changes(key, load, changes, costs);
        }
    }

    /// The `(key, change)` pairs of one object's move. The second changes nothing if both ends have one key.
    #[inline]
    pub(super) fn changes(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> [(usize, f64); 2] {
        let (leaving, arriving) = (self.presence(object, from), self.presence(object, to));
        match (self.key(from), self.key(to)) {
            (source, target) if source == target => [(source, arriving - leaving), (self.keys(), 0.0)],
            (source, target) => [(source, -leaving), (target, arriving)],
        }
    }

    #[inline]
    pub(super) fn shift(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> f64 {
        let changes = self.changes(object, from, to).into_iter();
        changes.filter(|change| change.1 != 0.0).map(|(key, change)| self.price(key, change)).sum()
    }

    /// Adds to `costs`, and gives what must be added to them all.
    #[inline(always)]
    pub(super) fn shifts(
        &self,
        object: ObjectId,
        from: ContainerId,
        targets: &[ContainerId],
        costs: &mut [f64],
    ) -> f64 {
        if self.bends.is_empty() {
            return 0.0;
        }
        let (source, leaving) = (self.key(from), self.presence(object, from));
        let mut changes = [leaving; BATCH];
        let changes = &mut changes[..targets.len()];
        if !self.has_fixed_sizes() {
            self.plan.presence.at_each(object, targets, changes);
        }
        if self.plan.is_one_total {
            changes.iter_mut().for_each(|change| *change -= leaving);
            self.price_changes(0, changes, costs);
            return 0.0;
        }
        let refund = self.price(source, -leaving);
        let (mut keys, mut loads) = ([0; BATCH], [0.0; BATCH]);
        for (at, (&to, cost)) in targets.iter().zip(costs.iter_mut()).enumerate() {
            let key = self.key(to);
            (keys[at], loads[at]) = (key as u32, self.value(key));
            if key == source {
                changes[at] -= leaving;
                *cost -= refund;
            }
        }
        for bend in &self.bends {
            bend.price_keys(&keys, &loads, changes, costs);
        }
        refund
    }

    /// What it has cost to bring a key from `before` to its present load.
    pub(super) fn price_since(&self, key: usize, before: f64) -> f64 {
        let now = self.value(key);
        self.bends
            .iter()
            .map(|bend| bend.breakpoints[key].weight * (bend.height(key, now) - bend.height(key, before)))
            .sum()
    }

    #[inline(always)]
    pub(super) fn swaps(&self, object: ObjectId, ends: [ContainerId; 2], partners: &[ObjectId], costs: &mut [f64]) {
        let [from, to] = ends;
        let (source, target) = (self.key(from), self.key(to));
        if self.bends.is_empty() || (source == target && (source == self.keys() || self.has_fixed_sizes())) {
            return;
        }
        let (mut at_source, mut at_target) = ([0.0; BATCH], [0.0; BATCH]);
        let (at_source, at_target) = (&mut at_source[..partners.len()], &mut at_target[..partners.len()]);
        self.plan.presence.of_each(partners, to, at_target);
        if self.has_fixed_sizes() {
            at_source.copy_from_slice(at_target);
        } else {
            self.plan.presence.of_each(partners, from, at_source);
        }
        let (leaving, arriving) = (self.presence(object, from), self.presence(object, to));
        at_source.iter_mut().for_each(|change| *change -= leaving);
        at_target.iter_mut().for_each(|change| *change = arriving - *change);
        if source == target {
            at_source.iter_mut().zip(at_target).for_each(|(change, more)| *change += *more);
        } else {
            self.price_changes(target, at_target, costs);
        }
        self.price_changes(source, at_source, costs);
    }

    #[inline(always)]
    pub(super) fn departures(&self, from: ContainerId, objects: &[ObjectId], costs: &mut [f64]) {
        if self.load().place_axis.is_some() && !self.bends.is_empty() {
            let mut changes = [0.0; BATCH];
            let changes = &mut changes[..objects.len()];
            self.plan.presence.of_each(objects, from, changes);
            changes.iter_mut().for_each(|change| *change = -*change);
            self.price_changes(self.key(from), changes, costs);
        }
    }
}
