//! Which brokers there are, which are down or drained, and what each has.

use std::collections::BTreeSet;

use trimtab_model::Invalid;
use trimtab_model::suggest::unknown;

use super::{Broker, Warnings, directories, refuse};
use crate::kafka::names::BrokerId;
use crate::kafka::{ImportOptions, Snapshot};

type Ids = BTreeSet<BrokerId>;

pub(super) fn all(
    snapshot: &Snapshot,
    options: &ImportOptions,
    warnings: &mut Warnings,
) -> Result<Vec<Broker>, Invalid> {
    let holding: Ids = snapshot.partitions.values().flat_map(|listing| &listing.replicas).copied().collect();
    let answering: Ids = snapshot.log_dirs.keys().copied().collect();
    let rows = snapshot.table().map(|table| &table.rows);
    let declared: Ids = rows.map_or_else(|| &holding | &answering, |rows| rows.keys().copied().collect());
    let drained = drained(snapshot, options, &(&(&holding | &answering) | &declared))?;
    let (in_sync, down) = (in_sync(snapshot), down(snapshot, &answering));

    if let Some(table) = snapshot.table() {
        let missing = &(&holding - &declared) - &drained;
        let advice = "add a row for each, or empty them with --drain";
        refuse("broker", missing, &format!("holding replicas, but not in {}; {advice}", table.file))?;
        let idle = &(&(&answering - &declared) - &holding) - &drained;
        warnings.about("broker", idle, &format!("running, but not in {}, and so not used", table.file));
    }
    let advice = "Kafka refuses a reassignment that names a broker that is down, so wait for it or use --drain";
    refuse("broker", &down - &drained, &format!("in sync for no partition, and so taken to be down; {advice}"))?;
    warnings.about("broker", &down, "taken to be down; the new replicas are copied from the others");
    if !answering.is_empty() {
        let silent = &(&(&declared | &holding) - &answering) - &down;
        let unseen = &(&silent - &in_sync) - &(&drained - &holding);
        warnings.about("broker", &unseen, "not in kafka-log-dirs; a wave that names a broker needs it to be running");
        warnings.about("broker", &silent & &in_sync, "not in kafka-log-dirs; sizes are those of the other replicas");
    }

    let broker = |id: BrokerId| {
        let (rack, dirs) = (rows.and_then(|rows| rows.get(&id)?.rack.clone()), directories::working(snapshot, id)?);
        Ok(Broker { id, rack, dirs, is_drained: drained.contains(&id), is_down: down.contains(&id) })
    };
    let brokers = (&declared | &holding).into_iter().map(broker).collect::<Result<Vec<_>, Invalid>>()?;
    check_kept(&brokers, snapshot, warnings)?;
    Ok(brokers)
}

fn drained(snapshot: &Snapshot, options: &ImportOptions, known: &Ids) -> Result<Ids, Invalid> {
    let mut drained: Ids = options.drain.iter().copied().collect();
    refuse("broker", &drained - known, "to be drained, but in none of the files")?;
    let rows = || snapshot.table().into_iter().flat_map(|table| &table.rows);
    let racks: BTreeSet<_> = rows().filter_map(|(_, row)| row.rack.as_deref()).collect();
    for rack in &options.drain_racks {
        if !racks.contains(rack.as_str()) {
            return Err(Invalid::new("", format!("cannot drain: {}", unknown("rack", rack, racks.iter().copied()))));
        }
        drained.extend(rows().filter(|(_, row)| row.rack.as_ref() == Some(rack)).map(|(&id, _)| id));
    }
    Ok(drained)
}

/// The brokers that are in sync with some leader. A partition without one still lists the broker that died last.
fn in_sync(snapshot: &Snapshot) -> Ids {
    let states = snapshot.partitions.values().filter_map(|listing| listing.state.as_ref());
    states.filter(|state| state.leader.is_some()).flat_map(|state| &state.in_sync).copied().collect()
}

/// The brokers that should be in sync somewhere, and give no sign of life.
fn down(snapshot: &Snapshot, answering: &Ids) -> Ids {
    let mut expected = Ids::new();
    for listing in snapshot.partitions.values() {
        let Some(state) = &listing.state else { continue };
        expected.extend(listing.replicas.iter().filter(|id| !state.adding.contains(id)));
    }
    &(&expected - &in_sync(snapshot)) - answering
}

fn check_kept(brokers: &[Broker], snapshot: &Snapshot, warnings: &mut Warnings) -> Result<(), Invalid> {
    let kept = || brokers.iter().filter(|broker| !broker.is_drained);
    if kept().next().is_none() {
        return Err(Invalid::new("", "every broker is drained, so the replicas have nowhere to go"));
    }
    let lacking = |has: fn(&Broker) -> bool| kept().filter(move |broker| !has(broker)).map(|broker| broker.id);
    if kept().any(|broker| broker.rack.is_some()) {
        let rackless = lacking(|broker| broker.rack.is_some());
        refuse("broker", rackless, "no rack, though others have one; give each its broker.rack in the table")?;
    } else {
        warnings.add(
            "there are no racks, so all the replicas of a partition may end in one; \
             if the brokers have a broker.rack, add a table with the columns broker and rack",
        );
    }
    if kept().any(|broker| broker.disk().is_some()) {
        let diskless = lacking(|broker| broker.disk().is_some());
        refuse(
            "broker",
            diskless,
            "no disk, though others have one; give each, or each of its log directories, its size in a table of brokers",
        )?;
    } else if !snapshot.log_dirs.is_empty() {
        warnings.add(
            "there are no disks, so they are taken to be alike, and none is kept from filling; \
             add a table with the columns broker and disk",
        );
    }
    Ok(())
}
