//! One consistent cluster, from files that may be incomplete or disagree.

mod brokers;
mod directories;
mod factor;
mod partitions;
mod traffic;

use std::collections::BTreeMap;

use trimtab_model::Invalid;

pub(crate) use crate::imported::{Warnings, refuse};

use crate::kafka::names::{BrokerId, PartitionId, container};
use crate::kafka::read::{Placement, Rates};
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
    /// If not, every rate is 0.
    pub has_traffic: bool,
}

pub(crate) struct Broker {
    pub id: BrokerId,
    /// Of the brokers that are not drained, all have a rack or none has. The same goes for a disk.
    pub rack: Option<String>,
    /// There is at least one that works. One that has failed comes last.
    pub dirs: Vec<Directory>,
    pub is_drained: bool,
    pub is_down: bool,
}

/// A log directory, or several that count as one.
pub(crate) struct Directory {
    /// `None` for all the working directories of a broker.
    pub path: Option<String>,
    /// In bytes.
    pub disk: Option<f64>,
    pub has_failed: bool,
    /// The bytes that it holds beside its replicas of `Cluster::partitions`.
    pub other_bytes: f64,
}

impl Broker {
    /// The bytes of its working directories.
    pub fn disk(&self) -> Option<f64> {
        self.dirs.iter().filter(|dir| !dir.has_failed).map(|dir| dir.disk).sum()
    }

    /// Whether each working directory is a container of its own.
    pub fn is_split(&self) -> bool {
        self.dirs[0].path.is_some()
    }

    /// The directory in which replicas were lost.
    pub fn failed(&self) -> Option<&Directory> {
        self.dirs.last().filter(|dir| dir.has_failed)
    }

    /// The position in `dirs` of a working directory.
    pub fn directory(&self, path: &str) -> usize {
        self.dirs.iter().position(|dir| !dir.has_failed && dir.path.as_deref() == Some(path)).unwrap_or(0)
    }

    /// Its directories, with the names of their containers.
    pub fn containers(&self) -> impl Iterator<Item = (String, &Directory)> {
        self.dirs.iter().map(|dir| (container(self.id, dir.path.as_deref()), dir))
    }
}

pub(crate) struct Partition {
    pub id: PartitionId,
    pub replicas: Vec<BrokerId>,
    /// For each of those, the position of its directory among the broker's.
    pub dirs: Vec<usize>,
    /// The number of replicas that it is to have.
    pub factor: usize,
    /// Those of `replicas` that are not in sync, and those of them that were lost with a log directory.
    pub out_of_sync: Vec<BrokerId>,
    pub offline: Vec<BrokerId>,
    /// The size of each replica.
    pub bytes: f64,
    pub rates: Rates,
}

impl Partition {
    /// The replicas that it has, and those that are to be added.
    pub fn objects(&self) -> usize {
        self.factor.max(self.replicas.len())
    }

    /// How many replicas it is to do without.
    pub fn surplus(&self) -> usize {
        self.objects() - self.factor
    }
}

impl Cluster {
    pub fn new(snapshot: &Snapshot, options: &ImportOptions, warnings: &mut Warnings) -> Result<Self, Invalid> {
        let mut partitions = partitions::movable(snapshot, warnings)?;
        let mut brokers = brokers::all(snapshot, options, warnings)?;
        directories::locate(snapshot, &mut partitions, &mut brokers, warnings);
        factor::settle(snapshot, &mut partitions, warnings);
        factor::change(snapshot, options, &mut partitions)?;
        let placements = factor::placements(snapshot, &partitions, &brokers)?;
        let has_sizes = partitions::measure(snapshot, &mut partitions, warnings)?;
        partitions::count_other_data(snapshot, &partitions, &mut brokers, warnings);
        partitions::check_drain(snapshot, &brokers, options, warnings)?;
        let has_traffic = traffic::measure(snapshot, &mut partitions, warnings)?;
        Ok(Self { brokers, partitions, placements, has_sizes, has_traffic })
    }

    /// The brokers that are not drained. There is at least one.
    pub fn kept(&self) -> impl Iterator<Item = &Broker> + Clone {
        self.brokers.iter().filter(|broker| !broker.is_drained)
    }

    /// Whether some replicas are to be dropped.
    pub fn drops(&self) -> bool {
        self.partitions.iter().any(|partition| partition.surplus() > 0)
    }

    /// The number of replicas at the end.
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
