//! All of the problem but its specs: replicas, directories, groups and sizes.

use trimtab_model::{Problem, ProblemBuilder, Values};

use super::Model;
use crate::imported::grouped;
use crate::kafka::cluster::{Broker, Cluster, Partition};
use crate::kafka::names::{
    BROKER, DIRECTORY, DISK, DOWN, DROPPED, GB, LEADING, MB, OFFLINE, OUT_OF_SYNC, PARTITION, RACK, TOPIC, TRAFFIC,
};

impl Model<'_> {
    /// What the containers are called. They are the brokers, unless some container is not a whole one.
    pub(super) fn container_kind(&self) -> &'static str {
        let is_plain = !self.cluster.drops() && self.cluster.brokers.iter().all(|broker| broker.dirs.len() == 1);
        if is_plain { BROKER } else { DIRECTORY }
    }

    /// The data that is not in the problem, as one object in each directory that stays: its name, container and bytes.
    pub(super) fn other_data(&self) -> Vec<(String, String, f64)> {
        let holders = self.kept.iter().flat_map(|broker| broker.containers()).filter(|it| it.1.other_bytes > 0.0);
        holders.map(|(name, dir)| (format!("other data on {name}"), name, dir.other_bytes)).collect()
    }

    pub(super) fn tables(&self) -> ProblemBuilder {
        let Cluster { brokers, partitions, has_sizes, has_traffic, .. } = self.cluster;
        let named = |partition: &Partition| -> Vec<_> {
            (0..partition.objects()).map(|position| partition.id.replica(position)).collect()
        };
        let objects: Vec<_> = partitions.iter().map(named).collect();
        let (each, others) = (|| partitions.iter().zip(&objects), self.other_data());
        let mut residents: Vec<_> = brokers.iter().map(|broker| vec![Vec::new(); broker.dirs.len()]).collect();
        let (mut out_of_sync, mut offline) = (Vec::new(), Vec::new());
        for (partition, names) in each() {
            for ((name, id), &dir) in names.iter().zip(&partition.replicas).zip(&partition.dirs) {
                residents[self.cluster.position(*id)][dir].push(name);
                out_of_sync.extend(partition.out_of_sync.contains(id).then_some(name));
                offline.extend(partition.offline.contains(id).then_some(name));
            }
        }
        let containers = brokers.iter().flat_map(Broker::containers).map(|container| container.0);
        let mut residents: Vec<_> = containers.zip(residents.into_iter().flatten()).collect();
        let mut waiting = others.iter().peekable();
        for (container, names) in &mut residents {
            names.extend(waiting.next_if(|other| other.1 == *container).map(|other| &other.0));
        }
        residents.extend(self.cluster.drops().then(|| (DROPPED.into(), Vec::new())));

        let topics = each().flat_map(|(partition, names)| names.iter().map(|name| (&partition.id.topic, name)));
        let mut builder = Problem::builder("replica", self.container_kind())
            .assignment(residents)
            .partition(PARTITION, each().map(|(partition, names)| (partition.id.to_string(), names)))
            .partition(TOPIC, grouped(topics))
            .unassigned(each().flat_map(|(partition, names)| &names[partition.replicas.len()..]));
        for (state, names) in [(OUT_OF_SYNC, out_of_sync), (OFFLINE, offline)] {
            if !names.is_empty() {
                builder = builder.partition(state, [(state, names)]);
            }
        }
        let by_replica = |size: fn(&Partition) -> f64| {
            each().flat_map(move |(partition, names)| names.iter().map(move |name| (name, size(partition))))
        };
        if *has_sizes {
            let others = others.iter().map(|(name, _, bytes)| (name, bytes / GB));
            builder = builder.object_dimension(DISK, by_replica(|it| it.bytes / GB).chain(others)).unit(DISK, "GB");
        }
        let weights = |size| Values::all(0).with(by_replica(size));
        if *has_traffic {
            builder = builder.object_dimension(TRAFFIC, weights(|it| it.rates[0] / MB)).unit(TRAFFIC, "MB");
            builder = builder.object_dimension(LEADING, weights(|it| (it.rates[0] + it.rates[1]) / MB));
        } else if self.options.spreads_topics {
            builder = builder.object_dimension(LEADING, weights(|it| it.bytes / GB));
        }
        self.capacities(self.scopes(builder))
    }

    fn scopes(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        let scope = |item: fn(&Broker) -> Option<String>| {
            let all = self.cluster.brokers.iter().flat_map(|broker| broker.containers().map(move |it| (broker, it.0)));
            grouped(all.filter_map(|(broker, container)| Some((item(broker)?, container))))
        };
        if self.container_kind() != BROKER {
            builder = builder.scope(BROKER, scope(|broker| Some(broker.id.to_string())));
        }
        if self.has_racks() {
            builder = builder.scope(RACK, scope(|broker| broker.rack.clone()));
        }
        if self.cluster.brokers.iter().any(|broker| broker.is_down) {
            builder = builder.scope(DOWN, scope(|broker| broker.is_down.then(|| DOWN.into())));
        }
        if self.cluster.drops() { builder.scope(DROPPED, [(DROPPED, [DROPPED])]) } else { builder }
    }

    fn capacities(&self, builder: ProblemBuilder) -> ProblemBuilder {
        if !self.has_disks() {
            return builder;
        }
        // A drained broker takes nothing in, so any size will do for it.
        let largest = self.basin.room.iter().copied().fold(0.0, f64::max);
        let dirs = self.cluster.brokers.iter().flat_map(Broker::containers);
        let disks = dirs.map(|(name, dir)| (name, if dir.has_failed { 0.0 } else { dir.disk.unwrap_or(largest) / GB }));
        let dropped = self.cluster.drops().then(|| (DROPPED.into(), 0.0));
        builder.container_dimension(DISK, Values::default().with(disks.chain(dropped)))
    }
}
