//! How many replicas each partition is to have, and in which racks.

use std::collections::BTreeMap;

use trimtab_model::Invalid;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::words::counted;

use super::{Broker, Partition, Warnings, refuse};
use crate::kafka::names::PartitionId;
use crate::kafka::read::Placement;
use crate::kafka::{ImportOptions, Snapshot};

/// Raises each partition's `factor` to that of its topic. No list is shortened unless that is asked for.
pub(super) fn settle(snapshot: &Snapshot, partitions: &mut [Partition], warnings: &mut Warnings) {
    let mut long = Vec::new();
    for topic in partitions.chunk_by_mut(|a, b| a.id.topic == b.id.topic) {
        let factor = of_topic(snapshot, topic);
        for partition in topic {
            partition.factor = factor.max(partition.replicas.len());
            long.extend((partition.factor > factor).then(|| partition.id.clone()));
        }
    }
    let short = partitions.iter().filter(|one| one.replicas.len() < one.factor).map(|one| &one.id);
    warnings.about("partition", short, "below the topic's replication factor; the missing replicas are added first");
    warnings.about("partition", long, "above the topic's replication factor; every replica is kept");
}

/// Gives topics the factors that were asked for.
pub(super) fn change(
    snapshot: &Snapshot,
    options: &ImportOptions,
    partitions: &mut [Partition],
) -> Result<(), Invalid> {
    for (topic, &factor) in &options.factors {
        let own = partitions.partition_point(|it| it.id.topic < *topic)
            ..partitions.partition_point(|it| it.id.topic <= *topic);
        if own.is_empty() {
            return Err(Invalid::new("", unknown("topic", topic, partitions.iter().map(|it| it.id.topic.as_str()))));
        }
        let heading = snapshot.headings.get(topic);
        let least = heading.map_or(0, |heading| heading.least_in_sync);
        let cause = match heading.and_then(|heading| heading.placement.as_ref()) {
            _ if factor == 0 => Some("a partition needs at least one replica".into()),
            Some(placement) if factor != placement.values().sum::<usize>() => {
                Some("its placement constraint gives the number of replicas; change that".into())
            }
            _ if factor < least && partitions[own.clone()].iter().any(|it| it.replicas.len() > factor) => {
                Some(format!("its min.insync.replicas is {least}, so writes would fail; lower that first"))
            }
            _ => None,
        };
        if let Some(cause) = cause {
            return Err(Invalid::new("", format!("topic {topic}: cannot have a factor of {factor}, as {cause}")));
        }
        partitions[own].iter_mut().for_each(|partition| partition.factor = factor);
    }
    Ok(())
}

/// Kafka does not store a topic's factor: the heading shows the length of the first partition's list. That partition may
/// itself be the short one, so the most common length counts too.
fn of_topic(snapshot: &Snapshot, partitions: &[Partition]) -> usize {
    let topic = &partitions[0].id.topic;
    let heading = snapshot.headings.get(topic);
    if let Some(placement) = heading.and_then(|heading| heading.placement.as_ref()) {
        return placement.values().sum();
    }
    let mut tally = BTreeMap::<_, usize>::new();
    partitions.iter().for_each(|partition| *tally.entry(partition.replicas.len()).or_default() += 1);
    let usual = tally.into_iter().max_by_key(|&(length, count)| (count, length)).map_or(0, |entry| entry.0);
    // While the first partition's list is being shortened, the heading still has the length from before.
    let first = snapshot.partitions.get(&PartitionId { topic: topic.clone(), number: 0 });
    let is_stale = first.and_then(|first| first.state.as_ref()).is_some_and(|it| it.removing.len() > it.adding.len());
    heading.filter(|_| !is_stale).map_or(0, |heading| heading.factor).max(usual)
}

/// The placement constraints of the topics in `partitions`. It is an error if the brokers that stay cannot meet one.
pub(super) fn placements(
    snapshot: &Snapshot,
    partitions: &[Partition],
    brokers: &[Broker],
) -> Result<BTreeMap<String, Placement>, Invalid> {
    let mut in_rack = BTreeMap::<_, usize>::new();
    let racks = brokers.iter().filter(|broker| !broker.is_drained).filter_map(|broker| broker.rack.as_ref());
    racks.for_each(|rack| *in_rack.entry(rack).or_default() += 1);
    let mut placements = BTreeMap::new();
    for partitions in partitions.chunk_by(|a, b| a.id.topic == b.id.topic) {
        let topic = &partitions[0].id.topic;
        let Some(placement) = snapshot.headings.get(topic).and_then(|heading| heading.placement.as_ref()) else {
            continue;
        };
        for (rack, &count) in placement {
            let (wanted, there) = (counted(count, "replica"), in_rack.get(rack).copied().unwrap_or(0));
            let lack = match there {
                _ if there >= count => continue,
                _ if in_rack.is_empty() => "no table gives the brokers' racks".into(),
                _ => format!("that rack would have {}", counted(there, "broker")),
            };
            let cause = format!("its placement constraint asks for {wanted} in rack {}, but {lack}", quoted(rack));
            return Err(Invalid::new("", format!("topic {topic}: {cause}")));
        }
        let long = partitions.iter().filter(|one| one.factor > placement.values().sum()).map(|one| &one.id);
        let cause = "more replicas than the topic's placement constraint has places for";
        refuse("partition", long, &format!("{cause}; drop them with --replication-factor, or leave the topic out"))?;
        placements.insert(topic.clone(), placement.clone());
    }
    Ok(placements)
}
