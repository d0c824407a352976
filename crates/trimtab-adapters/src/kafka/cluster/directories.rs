//! Each broker's disks, and which of them holds each replica.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::Invalid;
use trimtab_model::suggest::{quoted, unknown};

use super::{Broker, Directory, Partition, Warnings};
use crate::kafka::Snapshot;
use crate::kafka::names::BrokerId;
use crate::kafka::read::LogDir;

/// A broker's working directories. They are one, without a path, unless there are several and the size of each is known:
/// a guess at their sizes could move data on to a disk that is too small for it.
pub(super) fn working(snapshot: &Snapshot, id: BrokerId) -> Result<Vec<Directory>, Invalid> {
    let (none, row) = (BTreeMap::new(), snapshot.table().and_then(|table| table.rows.get(&id)));
    let (all, stated) = (snapshot.log_dirs.get(&id).unwrap_or(&none), row.iter().flat_map(|row| &row.dirs));
    if let Some((path, _)) = stated.clone().find(|dir| !all.is_empty() && !all.contains_key(dir.0)) {
        let cause = unknown("log directory", path, all.keys().map(String::as_str));
        return Err(Invalid::new("", format!("broker {id}: the table does not fit kafka-log-dirs: {cause}")));
    }
    let working: Vec<_> = all.iter().filter(|dir| !dir.1.has_failed).collect();
    let own = |path: &String| row.and_then(|row| row.dirs.get(path).copied().flatten());
    let sizes: Option<Vec<_>> = working.iter().map(|(path, dir)| own(path).or_else(|| volume(dir, all))).collect();
    let (sizes, whole) = (sizes.filter(|sizes| !sizes.is_empty()), row.and_then(|row| row.disk));
    let working_part = if all.is_empty() { 1.0 } else { working.len().max(1) as f64 / all.len() as f64 };
    let disk = match (whole, &sizes) {
        (Some(whole), _) => Some(whole * working_part),
        (None, Some(sizes)) => Some(sizes.iter().sum()),
        (None, None) if all.is_empty() => stated.map(|dir| *dir.1).reduce(|a, b| Some(a? + b?)).flatten(),
        (None, None) => None,
    };
    let directory = |path, disk| Directory { path, disk, has_failed: false, other_bytes: 0.0 };
    Ok(match sizes.filter(|sizes| sizes.len() > 1) {
        Some(sizes) => {
            let scale = disk.unwrap_or(0.0) / sizes.iter().sum::<f64>();
            working.iter().zip(sizes).map(|(dir, size)| directory(Some(dir.0.clone()), Some(size * scale))).collect()
        }
        None => vec![directory(None, disk)],
    })
}

/// Directories on one volume each report all of it, so those that have the same bytes free share it.
fn volume(dir: &LogDir, all: &BTreeMap<String, LogDir>) -> Option<f64> {
    let (total, free) = dir.volume?;
    let sharers = all.values().filter(|other| free.is_some() && other.volume == dir.volume).count();
    Some(total as f64 / sharers.max(1) as f64)
}

/// Finds the directory of each replica. Those that were lost are in one that has failed, which is added to their broker.
pub(super) fn locate(
    snapshot: &Snapshot,
    partitions: &mut [Partition],
    brokers: &mut [Broker],
    warnings: &mut Warnings,
) {
    let mut unseen = BTreeSet::new();
    for Partition { id: partition, replicas, dirs, offline, .. } in partitions {
        for id in &*replicas {
            let (at, listed) = (brokers.partition_point(|it| it.id < *id), snapshot.log_dirs.get(id));
            let (broker, listed) = (&mut brokers[at], listed.into_iter().flatten());
            if offline.contains(id) {
                if !broker.dirs.last().is_some_and(|dir| dir.has_failed) {
                    let failed: Vec<_> = listed.filter(|dir| dir.1.has_failed).map(|dir| dir.0.as_str()).collect();
                    let path = Some(if failed.is_empty() { "failed".into() } else { failed.join(",") });
                    broker.dirs.push(Directory { path, disk: None, has_failed: true, other_bytes: 0.0 });
                }
                dirs.push(broker.dirs.len() - 1);
                continue;
            }
            let holder = listed.filter(|dir| !dir.1.has_failed).find(|dir| dir.1.sizes.contains_key(partition));
            let found = holder.map(|dir| broker.directory(dir.0));
            if found.is_none() && broker.is_split() {
                unseen.insert(partition.clone());
            }
            dirs.push(found.unwrap_or(0));
        }
    }
    warnings.about("partition", unseen, "in no log directory of one of its brokers, and so taken to be in the first");
    describe(snapshot, brokers, warnings);
}

fn describe(snapshot: &Snapshot, brokers: &[Broker], warnings: &mut Warnings) {
    let mut pooled = Vec::<BrokerId>::new();
    for broker @ Broker { id, .. } in brokers.iter().filter(|broker| !broker.is_drained) {
        let dirs = || snapshot.log_dirs.get(id).into_iter().flatten();
        pooled.extend((!broker.is_split() && dirs().filter(|dir| !dir.1.has_failed).count() > 1).then_some(id));
        let failed: Vec<_> = dirs().filter(|dir| dir.1.has_failed).map(|dir| quoted(dir.0)).collect();
        let mut told = match (failed.is_empty(), broker.failed().is_some()) {
            (true, false) => continue,
            (true, true) => format!("broker {id}: a log directory has failed"),
            (false, _) => format!("broker {id}: the log directory {} has failed", failed.join(" and ")),
        };
        if broker.failed().is_some() {
            told += "; its replicas are rebuilt on other brokers";
        }
        if !failed.is_empty() && snapshot.table().and_then(|table| table.rows.get(id)?.disk).is_some() {
            told += "; an equal part of the broker's disk is taken to be lost with it";
        }
        warnings.add(told);
    }
    let advice = "to keep each from filling, give each a row in the table, with the columns broker, log_dir and disk";
    warnings.about("broker", pooled, &format!("several log directories, which count as one disk; {advice}"));
}
