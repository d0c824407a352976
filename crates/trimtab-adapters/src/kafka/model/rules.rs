//! The constraints. Those that are not `HARD` may start broken, and a plan then works through them wave by wave.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::suggest::quoted;
use trimtab_model::words::{counted, percent};
use trimtab_model::{
    AllowedPlacesSpec, AvoidMovingSpec, CapacitySpec, Constraint, Filter, GroupCountBound, GroupCountSpec, Invalid,
    Limit, ProblemBuilder, ToFreeSpec,
};

use super::balance::Targets;
use super::{Model, percent_range};
use crate::kafka::cluster::{Broker, Partition, refuse};
use crate::kafka::names::{BROKER, DISK, DROPPED, PARTITION, RACK};
use crate::replicas::{Spread, usual_and_others};

/// How full a disk may get, unless the data needs more.
const MAX_FILL: f64 = 0.9;

impl Model<'_> {
    pub(super) fn rules(&mut self, builder: ProblemBuilder, targets: &Targets) -> Result<ProblemBuilder, Invalid> {
        let distinct = GroupCountSpec::new(BROKER, PARTITION).name("distinct brokers");
        let mut builder = builder.constraint(Constraint::hard(distinct));
        if self.has_racks() {
            builder = self.racks(builder);
        }
        if self.has_disks() {
            let spec = CapacitySpec::new(self.container_kind(), DISK).limit(Limit::relative(self.max_fill(targets)?));
            let dirs = self.cluster.brokers.iter().flat_map(Broker::containers);
            let failed = dirs.filter(|dir| dir.1.has_failed).map(|dir| dir.0);
            let no_disks: Vec<_> = failed.chain(self.cluster.drops().then(|| DROPPED.into())).collect();
            let spec = if no_disks.is_empty() { spec } else { spec.filter(Filter::except(no_disks)) };
            builder = builder.constraint(spec.name("disk fits"));
        }
        let drained = self.cluster.brokers.iter().filter(|broker| broker.is_drained).flat_map(Broker::containers);
        let drained: Vec<_> = drained.map(|container| container.0).collect();
        if !drained.is_empty() {
            builder = builder.constraint(ToFreeSpec::new(drained).name("drain"));
        }
        builder = self.failures(self.drops(builder))?;
        let others: Vec<_> = self.other_data().into_iter().map(|other| other.0).collect();
        if !others.is_empty() {
            builder = builder.constraint(Constraint::hard(AvoidMovingSpec::new(others).name("other data stays")));
        }
        Ok(builder)
    }

    /// A broker does not make a second replica of a partition while it has one in a directory that has failed.
    fn failures(&self, builder: ProblemBuilder) -> Result<ProblemBuilder, Invalid> {
        let (mut closed, mut failed) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for broker in self.kept.iter().filter(|broker| broker.failed().is_some()) {
            let lost = self.cluster.partitions.iter().filter(|partition| partition.offline.contains(&broker.id));
            lost.clone().for_each(|it| closed.entry(it.id.to_string()).or_default().push(broker.id.to_string()));
            failed.extend(broker.containers().last().map(|container| container.0));

            let path = quoted(broker.failed().and_then(|dir| dir.path.as_deref()).unwrap_or_default());
            let advice = format!("replace the disk and restart the broker, or empty it with --drain {}", broker.id);
            let cause =
                format!("lost with the log directory {path} of broker {}, and no other broker may take it", broker.id);
            refuse(
                "partition",
                lost.filter(|it| !self.can_be_rebuilt(it)).map(|it| &it.id),
                &format!("{cause}; {advice}"),
            )?;
        }
        if failed.is_empty() {
            return Ok(builder);
        }
        let elsewhere = AllowedPlacesSpec::new(BROKER, PARTITION).never(closed).name("rebuilt on other brokers");
        Ok(builder.constraint(ToFreeSpec::new(failed).name("failed directories")).constraint(elsewhere))
    }

    /// Whether the racks still have enough brokers for a partition, without those that have lost its replica.
    fn can_be_rebuilt(&self, partition: &Partition) -> bool {
        let is_open = |&&at: &&usize| !partition.offline.contains(&self.kept[at].id);
        let racks = self.basin.racks.iter().enumerate();
        let racks = racks.map(|(at, rack)| (rack.iter().filter(is_open).count(), self.spread(partition).in_rack(at)));
        racks.clone().all(|(open, (least, _))| open >= least)
            && racks.map(|(open, (_, most))| open.min(most)).sum::<usize>() >= partition.factor
    }

    /// Which replicas are dropped is the solver's choice, but those that are out of sync go first.
    fn drops(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let lowered: Vec<_> = self.cluster.partitions.iter().filter(|partition| partition.surplus() > 0).collect();
        if lowered.is_empty() {
            return builder;
        }
        let surplus = lowered.iter().map(|partition| (partition.id.to_string(), partition.surplus() as f64));
        let spec = GroupCountSpec::new(DROPPED, PARTITION).limit(Limit::absolute(0.0).group_limits(surplus));
        let builder = builder
            .constraint(Constraint::hard(spec.clone().name("enough replicas")))
            .constraint(spec.bound(GroupCountBound::Min).name("replication factor"));
        let (mut first, mut kept) = (Vec::new(), Vec::new());
        for partition in lowered.iter().filter(|partition| !partition.out_of_sync.is_empty()) {
            let are_enough = partition.out_of_sync.len() >= partition.surplus();
            for (at, id) in partition.replicas.iter().enumerate() {
                match (partition.out_of_sync.contains(id), are_enough) {
                    (true, false) => first.push(partition.id.replica(at)),
                    (false, true) => kept.push(partition.id.replica(at)),
                    _ => {}
                }
            }
        }
        let name = "out of sync go first";
        let groups: Vec<_> =
            [("goes", first), ("stays", kept)].into_iter().filter(|group| !group.1.is_empty()).collect();
        let listed = |name| groups.iter().filter(move |group| group.0 == name).map(|group| (group.0, [DROPPED]));
        let spec = AllowedPlacesSpec::new(DROPPED, name).only(listed("goes")).never(listed("stays")).name(name);
        if groups.is_empty() { builder } else { builder.partition(name, groups).constraint(spec) }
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
        let disks = self.kept.iter().flat_map(|broker| &broker.dirs).filter_map(|dir| dir.disk);
        let largest = largest / disks.fold(0.0, f64::max);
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
