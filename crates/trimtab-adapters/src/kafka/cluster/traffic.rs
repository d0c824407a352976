//! What is written to each partition, and read from it.

use std::collections::BTreeSet;

use trimtab_model::Invalid;

use super::{Partition, Warnings};
use crate::kafka::Snapshot;

/// Gives the partitions their rates, and says whether any is above 0.
pub(super) fn measure(
    snapshot: &Snapshot,
    partitions: &mut [Partition],
    warnings: &mut Warnings,
) -> Result<bool, Invalid> {
    let Some(table) = &snapshot.traffic else { return Ok(false) };
    let (mut used, mut silent) = (BTreeSet::new(), Vec::new());
    for topic in partitions.chunk_by_mut(|a, b| a.id.topic == b.id.topic) {
        let name = topic[0].id.topic.clone();
        let row = |number| table.rows.get_key_value(&(name.clone(), number));
        let sharers = topic.iter().filter(|it| row(Some(it.id.number)).is_none()).count() as f64;
        for partition in topic {
            let own = row(Some(partition.id.number)).map(|(key, rates)| (key, *rates));
            match own.or_else(|| row(None).map(|(key, rates)| (key, rates.map(|rate| rate / sharers)))) {
                Some((key, rates)) => {
                    partition.rates = rates;
                    used.insert(key);
                }
                None => silent.push(partition.id.clone()),
            }
        }
    }
    if used.is_empty() {
        let message = "it has the traffic of none of the partitions; are the files of the same cluster?";
        return Err(Invalid::new("", message).in_file(&table.file));
    }
    let unused = table.rows.keys().filter(|key| !used.contains(key));
    let unused = unused.map(|(topic, number)| number.map_or(topic.clone(), |number| format!("{topic}-{number}")));
    warnings.about("row", unused, &format!("in {}, but for no partition that can move", table.file));
    warnings.about("partition", silent, &format!("not in {}, and so taken to have no traffic", table.file));
    Ok(partitions.iter().any(|partition| partition.rates != [0.0; 2]))
}
