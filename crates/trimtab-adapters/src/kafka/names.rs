//! Kafka's names, and those by which an export finds its way in an imported problem.

use std::fmt;

/// The partition of the problem whose groups are Kafka's partitions.
pub const PARTITION: &str = "partition";
/// The partition of the problem whose groups are the topics.
pub const TOPIC: &str = "topic";
/// The scope of the brokers, which is that of the containers unless those are directories.
pub const BROKER: &str = "broker";
/// What the containers are called if some are not whole brokers.
pub const DIRECTORY: &str = "directory";
/// A container, a scope and its only item, where the replicas go that a lower replication factor does without.
pub const DROPPED: &str = "dropped";
/// The dimension of what is written to a replica each second, and the bytes in one unit of it.
pub const TRAFFIC: &str = "traffic_mb";
pub const MB: f64 = 1e6;
/// The dimension of what it weighs to lead a replica's partition. No spec has it: it is for the export.
pub const LEADING: &str = "leading";
/// The scope of the racks.
pub const RACK: &str = "rack";
/// The dimension of the sizes.
pub const DISK: &str = "disk_gb";
/// The bytes in one unit of that dimension.
pub const GB: f64 = 1e9;
/// A scope, and its only item, which holds the brokers that are down.
pub const DOWN: &str = "down";
/// A partition of the problem, and its only group, which holds the replicas that are not in sync with their leader.
pub const OUT_OF_SYNC: &str = "out of sync";
/// The same, for the replicas that a running broker has lost with a log directory.
pub const OFFLINE: &str = "offline";

/// The largest id of a broker or number of a partition: Kafka keeps them in signed integers of 32 bits.
const LARGEST_NUMBER: u32 = i32::MAX as u32;
const LONGEST_TOPIC: usize = 249;

/// A broker's `node.id`.
pub type BrokerId = u32;

/// A broker's id or a partition's number.
pub fn number(text: &str) -> Option<u32> {
    let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|&number| is_digits && number <= LARGEST_NUMBER)
}

/// The name of the container for a log directory, or without a path, for a broker.
pub fn container(broker: BrokerId, path: Option<&str>) -> String {
    path.map_or(broker.to_string(), |path| format!("{broker}:{path}"))
}

/// What [`container`] made a name of. Only one spelling is taken, so that two names never stand for the same thing.
pub fn in_container(name: &str) -> Option<(BrokerId, Option<&str>)> {
    let (id, path) = name.split_once(':').map_or((name, None), |(id, path)| (id, Some(path)));
    Some((number(id).filter(|broker| broker.to_string() == id)?, path))
}

/// One partition of a topic. It is written as Kafka does: `orders-3`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartitionId {
    pub topic: String,
    pub number: u32,
}

impl PartitionId {
    /// `None` if Kafka allows no such name or number.
    pub fn new(topic: &str, number: u32) -> Option<Self> {
        let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        let is_topic = (1..=LONGEST_TOPIC).contains(&topic.len()) && topic.bytes().all(is_legal);
        (is_topic && number <= LARGEST_NUMBER).then(|| Self { topic: topic.into(), number })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (topic, digits) = text.rsplit_once('-')?;
        Self::new(topic, number(digits)?)
    }

    /// The name of the object for the replica at `position` of the list.
    pub fn replica(&self, position: usize) -> String {
        crate::replicas::copy_name(self, position)
    }
}

impl fmt::Display for PartitionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.topic, self.number)
    }
}

/// The position in the list that the name of a replica's object gives.
pub fn position_of(object: &str) -> Option<u32> {
    number(object.rsplit_once('/')?.1)
}
