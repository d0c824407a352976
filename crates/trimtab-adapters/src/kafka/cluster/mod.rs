//! One consistent cluster, from files that may be incomplete or disagree.

mod brokers;
mod factor;
mod partitions;

use std::collections::BTreeMap;

use trimtab_model::Invalid;

pub(crate) use crate::imported::{Warnings, refuse};

use crate::kafka::names::{BrokerId, PartitionId};
use crate::kafka::read::Placement;
use crate::kafka::{ImportOptions, Snapshot};

pub(crate) struct Cluster {
    /// In order of id.
    pub brokers: Vec<Broker>,
    /// In order of topic and number.
    pub partitions: Vec<Partition>,
    /// By topic. The brokers that are not drained can meet each.
    pub placements: BTreeMap<String, Placement>,
    /// If not, every size is 0.
    pub has_sizes: bool,
}

pub(crate) struct Broker {
    pub id: BrokerId,
    /// Of the brokers that are not drained, all have a rack or none has. The same goes for `disk`.
    pub rack: Option<String>,
    /// In bytes.
    pub disk: Option<f64>,
    pub is_drained: bool,
    pub is_down: bool,
    /// The bytes that it holds beside its replicas of `Cluster::partitions`.
    pub other_bytes: f64,
}

pub(crate) struct Partition {
    pub id: PartitionId,
    pub replicas: Vec<BrokerId>,
    /// The number of replicas that it is to have, which is at least the number that it has.
    pub factor: usize,
    /// Those of `replicas` that are not in sync, and those of them that were lost with a log directory.
    pub out_of_sync: Vec<BrokerId>,
    pub offline: Vec<BrokerId>,
    /// The size of each replica.
    pub bytes: f64,
}

impl Cluster {
    pub fn new(snapshot: &Snapshot, options: &ImportOptions, warnings: &mut Warnings) -> Result<Self, Invalid> {
        let mut partitions = partitions::movable(snapshot, warnings)?;
        let mut brokers = brokers::all(snapshot, options, warnings)?;
        brokers::check_directories(snapshot, &partitions, &brokers, warnings)?;
        factor::settle(snapshot, &mut partitions, warnings);
        factor::raise(options, &mut partitions)?;
        let placements = factor::placements(snapshot, &partitions, &brokers)?;
        let has_sizes = partitions::measure(snapshot, &mut partitions, warnings)?;
        partitions::count_other_data(snapshot, &partitions, &mut brokers, warnings);
        partitions::check_drain(snapshot, &brokers, options, warnings)?;
        Ok(Self { brokers, partitions, placements, has_sizes })
    }

    /// The brokers that are not drained. There is at least one.
    pub fn kept(&self) -> impl Iterator<Item = &Broker> + Clone {
        self.brokers.iter().filter(|broker| !broker.is_drained)
    }

    /// The number of replicas, with those that are to be added.
    pub fn replicas(&self) -> usize {
        self.partitions.iter().map(|partition| partition.factor).sum()
    }

    /// The size of all the replicas.
    pub fn bytes(&self) -> f64 {
        self.partitions.iter().map(|partition| partition.bytes * partition.factor as f64).sum()
    }

    /// The position of a broker that holds a replica.
    pub fn position(&self, id: BrokerId) -> usize {
        self.brokers.partition_point(|broker| broker.id < id)
    }
}
