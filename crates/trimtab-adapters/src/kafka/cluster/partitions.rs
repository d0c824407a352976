//! Which partitions can move, and how large they are.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use trimtab_model::Invalid;

use super::{Broker, Partition, Warnings, refuse};
use crate::kafka::names::{BrokerId, PartitionId};
use crate::kafka::read::{Listing, State};
use crate::kafka::{ImportOptions, Snapshot};
use crate::words::{listed, size};

/// The partitions of the problem, as they will be once any reassignment has finished. They have no sizes yet.
pub(super) fn movable(snapshot: &Snapshot, warnings: &mut Warnings) -> Result<Vec<Partition>, Invalid> {
    check_whole(snapshot)?;
    warnings.about("topic", &snapshot.deleted, "marked for deletion, and so left out");
    let live = || snapshot.partitions.iter().filter(|(id, _)| !snapshot.deleted.contains(&id.topic));
    let such_that = |is: fn(&Listing, &State) -> bool| {
        live().filter(move |(_, listing)| listing.state.as_ref().is_some_and(|state| is(listing, state))).map(|p| p.0)
    };
    let offline = such_that(|_, state| state.leader.is_none());
    warnings.about("partition", offline, "no leader to copy from, and so left out");
    let moving = such_that(|_, state| !state.adding.is_empty() || !state.removing.is_empty());
    warnings.about(
        "partition",
        moving,
        "being reassigned, which is taken as done; let it finish before the first wave",
    );
    let lagging = such_that(|listing, state| {
        let is_behind = |id| !state.in_sync.contains(id) && !state.adding.contains(id);
        state.leader.is_some() && listing.replicas.iter().any(is_behind)
    });
    warnings.about("partition", lagging, "under-replicated; copying adds load to a cluster that is behind already");

    let mut partitions = Vec::new();
    for (id, Listing { replicas, state }) in live() {
        if state.as_ref().is_none_or(|state| state.leader.is_some()) {
            let stays = |broker: &u32| state.as_ref().is_none_or(|state| !state.removing.contains(broker));
            let replicas: Vec<_> = replicas.iter().copied().filter(stays).collect();
            let is_behind = |broker: &u32| state.as_ref().is_some_and(|state| !state.in_sync.contains(broker));
            let out_of_sync: Vec<_> = replicas.iter().copied().filter(is_behind).collect();
            let is_lost = |&broker: &u32| state.as_ref().is_some_and(|state| is_offline(snapshot, id, state, broker));
            let (factor, offline) = (replicas.len(), out_of_sync.iter().copied().filter(is_lost).collect());
            let (id, dirs, bytes, rates) = (id.clone(), Vec::new(), 0.0, [0.0; 2]);
            partitions.push(Partition { id, replicas, dirs, factor, out_of_sync, offline, bytes, rates });
        }
    }
    let emptied = partitions.iter().filter(|partition| partition.replicas.is_empty());
    refuse("partition", emptied.map(|partition| &partition.id), "every replica is being removed, which cannot be")?;
    if partitions.is_empty() {
        let message = match snapshot.partitions.is_empty() {
            true => "no file lists any partition; add the output of kafka-topics --describe, or reassignment JSON",
            false => "no partition can move, as each has no leader or is marked for deletion",
        };
        return Err(Invalid::new("", message));
    }
    Ok(partitions)
}

/// Whether a replica that is out of sync is in no working directory. A failed one does not say what it held.
fn is_offline(snapshot: &Snapshot, id: &PartitionId, state: &State, broker: BrokerId) -> bool {
    let dirs = || snapshot.log_dirs.get(&broker).into_iter().flat_map(BTreeMap::values);
    let is_found = dirs().any(|dir| !dir.has_failed && dir.sizes.contains_key(id));
    state.offline.contains(&broker) || (!is_found && dirs().any(|dir| dir.has_failed))
}

fn check_whole(snapshot: &Snapshot) -> Result<(), Invalid> {
    for (topic, count) in snapshot.headings.iter().map(|(topic, heading)| (topic, heading.partitions)) {
        let id = |number| PartitionId { topic: topic.clone(), number };
        let found = snapshot.partitions.range(id(0)..id(count)).count();
        if found < count as usize {
            let cause = "the output of kafka-topics is cut short or filtered";
            let message = format!("topic {topic}: PartitionCount is {count}, but the lines have {found}; {cause}");
            return Err(Invalid::new("", message));
        }
    }
    Ok(())
}

/// Gives each partition the size of its largest replica, as one that lags or is new will grow to that. Says whether
/// any sizes are known.
pub(super) fn measure(
    snapshot: &Snapshot,
    partitions: &mut [Partition],
    warnings: &mut Warnings,
) -> Result<bool, Invalid> {
    if snapshot.log_dirs.is_empty() {
        warnings.add(
            "there are no sizes, so replicas are balanced by count, and no disk is kept from filling; \
             add the output of kafka-log-dirs --describe",
        );
        return Ok(false);
    }
    let dirs = || snapshot.log_dirs.iter().flat_map(|(&id, dirs)| dirs.values().map(move |dir| (id, dir)));
    let futures: BTreeSet<_> = dirs().flat_map(|(_, dir)| &dir.futures).collect();
    warnings.about("partition", futures, "moving between log directories; the second copy is not counted");

    let mut largest = FxHashMap::<&PartitionId, u64>::default();
    for (broker, dir) in dirs() {
        for (id, &bytes) in dir.sizes.iter().filter(|(id, _)| is_listed(snapshot, id, broker)) {
            let known = largest.entry(id).or_default();
            *known = bytes.max(*known);
        }
    }
    let (mut by_topic, mut overall, mut unknown) = (BTreeMap::<_, Mean>::new(), Mean::default(), Vec::new());
    for (at, partition) in partitions.iter_mut().enumerate() {
        match largest.get_key_value(&partition.id) {
            Some((id, &bytes)) => {
                partition.bytes = bytes as f64;
                by_topic.entry(&id.topic).or_default().add(partition.bytes);
                overall.add(partition.bytes);
            }
            None => unknown.push(at),
        }
    }
    if unknown.len() == partitions.len() {
        let message = "kafka-log-dirs gives the size of none of the replicas; are the files of the same cluster?";
        return Err(Invalid::new("", message));
    }
    for &at in &unknown {
        partitions[at].bytes = by_topic.get(&partitions[at].id.topic).unwrap_or(&overall).value();
    }
    let guess = "no size in kafka-log-dirs, so the mean of the same topic is taken, or else that of all";
    warnings.about("partition", unknown.iter().map(|&at| &partitions[at].id), guess);
    Ok(true)
}

/// Finds the logs that take up disk, but are no replica of the problem.
pub(super) fn count_other_data(
    snapshot: &Snapshot,
    partitions: &[Partition],
    brokers: &mut [Broker],
    warnings: &mut Warnings,
) {
    let is_movable = |id: &PartitionId| partitions.binary_search_by(|partition| partition.id.cmp(id)).is_ok();
    let (mut topics, mut total) = (BTreeSet::new(), 0.0);
    for broker in brokers {
        for (path, dir) in snapshot.log_dirs.get(&broker.id).into_iter().flatten() {
            let at = broker.directory(path);
            for (id, &bytes) in
                dir.sizes.iter().filter(|(id, _)| !(is_movable(id) && is_listed(snapshot, id, broker.id)))
            {
                broker.dirs[at].other_bytes += bytes as f64;
                total += bytes as f64;
                topics.insert(&id.topic);
            }
        }
    }
    if !topics.is_empty() {
        let (bytes, topics) = (size(total), listed("topic", topics));
        warnings.add(format!("{bytes} of {topics} is in kafka-log-dirs but not in the problem; it counts, and stays"));
    }
}

/// Refuses a drain that would leave replicas behind, as they are lost when the broker is then removed.
pub(super) fn check_drain(
    snapshot: &Snapshot,
    brokers: &[Broker],
    options: &ImportOptions,
    warnings: &mut Warnings,
) -> Result<(), Invalid> {
    let drained: BTreeSet<_> = brokers.iter().filter(|broker| broker.is_drained).map(|broker| broker.id).collect();
    let leaderless = snapshot
        .partitions
        .iter()
        .filter(|(_, listing)| listing.state.as_ref().is_some_and(|state| state.leader.is_none()));
    let leaderless = leaderless.flat_map(|(id, listing)| listing.replicas.iter().map(move |&broker| (broker, id)));
    let dirs = snapshot.log_dirs.iter().flat_map(|(&broker, dirs)| dirs.values().map(move |dir| (broker, dir)));
    let logs = dirs.flat_map(|(broker, dir)| dir.sizes.keys().map(move |id| (broker, id)));
    let unlisted = logs.filter(|(_, id)| !snapshot.partitions.contains_key(id));
    // A broker that only has unlisted logs is not among `brokers` unless the table names it.
    let is_left = |(broker, id): &(BrokerId, &PartitionId)| {
        (drained.contains(broker) || options.drain.contains(broker)) && !snapshot.deleted.contains(&id.topic)
    };
    let kinds: [(Vec<_>, _, _); 2] = [
        (leaderless.filter(is_left).collect(), "there is no leader to copy from", "bring a leader back"),
        (unlisted.filter(is_left).collect(), "kafka-topics does not list them", "describe every topic"),
    ];
    for (left, cause, advice) in kinds.into_iter().filter(|kind| !kind.0.is_empty()) {
        let (brokers, ids): (BTreeSet<_>, BTreeSet<_>) = left.into_iter().unzip();
        let (brokers, ids) = (listed("broker", brokers), listed("partition", ids));
        let message = format!("{brokers}: the drain would leave the replicas of {ids} there, as {cause}");
        if !options.allows_partial_drain {
            return Err(Invalid::new("", format!("{message}; {advice}, or move the rest with --partial-drain")));
        }
        warnings.add(format!("{message}; they are lost if the broker is removed"));
    }
    Ok(())
}

fn is_listed(snapshot: &Snapshot, id: &PartitionId, broker: u32) -> bool {
    snapshot.partitions.get(id).is_some_and(|listing| listing.replicas.contains(&broker))
}

#[derive(Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1.0);
    }

    fn value(&self) -> f64 {
        (self.sum / self.count).round()
    }
}
