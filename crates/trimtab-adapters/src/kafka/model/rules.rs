//! The constraints. All but the first may start broken, and a plan then works through them wave by wave.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::words::{counted, percent};
use trimtab_model::{
    AvoidMovingSpec, CapacitySpec, Constraint, Filter, GroupCountBound, GroupCountSpec, Invalid, Limit, ProblemBuilder,
    ToFreeSpec,
};

use super::balance::Targets;
use super::{Model, percent_range};
use crate::kafka::cluster::{Partition, refuse};
use crate::kafka::names::{DISK, PARTITION, RACK};
use crate::replicas::{Spread, usual_and_others};

/// How full a disk may get, unless the data needs more.
const MAX_FILL: f64 = 0.9;

impl Model<'_> {
    pub(super) fn rules(&mut self, builder: ProblemBuilder, targets: &Targets) -> Result<ProblemBuilder, Invalid> {
        let distinct = GroupCountSpec::new("broker", PARTITION).name("distinct brokers");
        let mut builder = builder.constraint(Constraint::hard(distinct));
        if self.has_racks() {
            builder = self.racks(builder);
        }
        if self.has_disks() {
            let limit = Limit::relative(self.max_fill(targets)?);
            builder = builder.constraint(CapacitySpec::new("broker", DISK).limit(limit).name("disk fits"));
        }
        let drained: Vec<_> = self.drained().collect();
        if !drained.is_empty() {
            builder = builder.constraint(ToFreeSpec::new(drained).name("drain"));
        }
        let others: Vec<_> = self.other_data().map(|(name, _)| name).collect();
        if !others.is_empty() {
            builder = builder.constraint(Constraint::hard(AvoidMovingSpec::new(others).name("other data stays")));
        }
        Ok(builder)
    }

    pub(super) fn drained(&self) -> impl Iterator<Item = String> {
        self.cluster.brokers.iter().filter(|broker| broker.is_drained).map(|broker| broker.id.to_string())
    }

    fn racks(&mut self, mut builder: ProblemBuilder) -> ProblemBuilder {
        let by_partition = |limit: fn(&Spread) -> usize| {
            let partitions = self.cluster.partitions.iter();
            let limits = partitions.map(|one| (one.id.to_string(), limit(self.spread(one)) as f64));
            let (usual, others) = usual_and_others(limits);
            usual.group_limits(others)
        };
        let spec = GroupCountSpec::new(RACK, PARTITION);
        builder = builder.constraint(spec.clone().limit(by_partition(|spread| spread.most)).name("spread over racks"));
        if self.spreads.values().any(|spread| spread.least > 0) {
            let racks: BTreeSet<_> = self.kept.iter().filter_map(|broker| broker.rack.as_deref()).collect();
            let spec = spec.bound(GroupCountBound::Min).filter(Filter::only(racks)).name("in every rack");
            builder = builder.constraint(spec.limit(by_partition(|spread| spread.least)));
        }
        if !self.placed.is_empty() {
            builder = builder.constraint(self.placement());
        }
        for Spread { replicas, most, .. } in self.spreads.values().filter(|spread| spread.most > 1) {
            let racks = counted(self.basin.racks.len(), "rack");
            self.warnings.add(format!("with {racks}, up to {most} of a partition's {replicas} replicas share a rack"));
        }
        builder
    }

    /// The counts of a placement add up to the partition's replicas, so an upper limit for each rack makes them exact.
    fn placement(&self) -> GroupCountSpec {
        let (mut elsewhere, mut by_rack) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for Partition { id, .. } in &self.cluster.partitions {
            let Some(placement) = self.cluster.placements.get(&id.topic) else { continue };
            elsewhere.push((id.to_string(), 0.0));
            for (rack, &count) in placement {
                by_rack.entry(rack.as_str()).or_default().push((id.to_string(), count as f64));
            }
        }
        let limit = Limit::unbounded().group_limits(elsewhere).scope_item_to_group_limits(by_rack);
        GroupCountSpec::new(RACK, PARTITION).limit(limit).name("topic placement")
    }

    fn max_fill(&mut self, targets: &Targets) -> Result<f64, Invalid> {
        let fullness = || targets.bytes.iter().zip(&self.basin.room).map(|(bytes, disk)| bytes / disk);
        let largest = self.cluster.partitions.iter().map(|partition| partition.bytes).fold(0.0, f64::max);
        let largest = largest / self.basin.room.iter().copied().fold(0.0, f64::max);
        let (needed, allowed) = (fullness().fold(largest, f64::max), self.options.max_fill.unwrap_or(1.0));
        let is_over = |share: f64| share > allowed * (1.0 + 1e-9);
        let over = self.kept.iter().zip(fullness()).filter(|pair| is_over(pair.1.max(largest))).map(|pair| pair.0.id);
        let (needs, allows) = (percent(needed), percent(allowed));
        refuse("broker", over, &format!("the data does not fit: at best a disk is {needs} full, and may be {allows}"))?;

        // The room above an even load is for replicas in flight, and for their sizes not adding up exactly.
        let halfway = (50.0 * (1.0 + needed) - 1e-6).ceil() / 100.0;
        let limit = self.options.max_fill.unwrap_or(halfway.clamp(MAX_FILL, 1.0));
        self.account.push(format!(
            "Disks will be {} full, and may fill to {}.",
            percent_range(fullness()),
            percent(limit)
        ));
        if self.options.max_fill.is_none() && limit > MAX_FILL {
            let (limit, usual) = (percent(limit), percent(MAX_FILL));
            self.warnings.add(format!("a disk will be {needs} full, so disks may fill to {limit} in place of {usual}"));
        }
        Ok(limit)
    }
}
