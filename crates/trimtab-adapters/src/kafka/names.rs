//! Kafka's names, and those by which an export finds its way in an imported problem.

use std::fmt;

/// The partition of the problem whose groups are Kafka's partitions.
pub const PARTITION: &str = "partition";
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
