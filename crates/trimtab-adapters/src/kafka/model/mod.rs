//! A cluster as a problem.

mod balance;
mod rules;
mod tables;

use std::collections::BTreeMap;

use trimtab_model::Invalid;
use trimtab_model::words::{counted, percent};

use crate::imported::{Imported, grouped};
use crate::kafka::Snapshot;
use crate::kafka::cluster::{Broker, Cluster, Partition, Warnings, refuse};
use crate::replicas::{Basin, Spread};
use crate::words::{listed, size};

/// What to ask of the cluster.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct ImportOptions {
    pub(crate) drain: Vec<u32>,
    pub(crate) drain_racks: Vec<String>,
    pub(crate) allows_partial_drain: bool,
    pub(crate) factors: BTreeMap<String, usize>,
    spreads_topics: bool,
    tolerance: f64,
    max_fill: Option<f64>,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            drain: Vec::new(),
            drain_racks: Vec::new(),
            allows_partial_drain: false,
            factors: BTreeMap::new(),
            spreads_topics: false,
            tolerance: 0.01,
            max_fill: None,
        }
    }
}

impl ImportOptions {
    /// Empties these brokers. Each call adds some.
    pub fn with_drain(mut self, brokers: impl IntoIterator<Item = u32>) -> Self {
        self.drain.extend(brokers);
        self
    }

    /// Empties the brokers of this rack. Each call adds one.
    pub fn with_drain_rack(mut self, rack: impl Into<String>) -> Self {
        self.drain_racks.push(rack.into());
        self
    }

    /// Drains what can move, even if replicas that have no leader, or that no file lists, stay on the drained brokers.
    pub fn with_partial_drain(self) -> Self {
        Self { allows_partial_drain: true, ..self }
    }

    /// Adds or drops replicas until each partition of a topic has so many.
    pub fn with_replication_factor(mut self, topic: impl Into<String>, factor: usize) -> Self {
        self.factors.insert(topic.into(), factor);
        self
    }

    /// Copies replicas to spread each topic over the brokers, and has the export spread its leaders too. A partition
    /// weighs its traffic if a table gives that, and otherwise its size.
    pub fn with_topics_spread(self) -> Self {
        Self { spreads_topics: true, ..self }
    }

    /// Leaves the balance alone if every broker is within this part of its share, and otherwise aims at half of that.
    /// The default is 0.01.
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Lets a disk fill to this part of its size, also while a wave runs. The default is 0.9, or more if the data needs it.
    pub fn with_max_fill(self, share: f64) -> Self {
        Self { max_fill: Some(share), ..self }
    }

    fn check(&self) -> Result<(), Invalid> {
        if !(0.0..=100.0).contains(&self.tolerance) {
            return Err(Invalid::new("", "the tolerance must be from 0 to 10,000%"));
        }
        if self.max_fill.is_some_and(|share| !(share > 0.0 && share <= 1.0)) {
            return Err(Invalid::new("", "the most that a disk may fill must be above 0, and at most 100%"));
        }
        Ok(())
    }
}

impl Snapshot {
    /// The problem of placing the replicas. It is an error if the files disagree, or if plainly no placement exists.
    pub fn import(&self, options: &ImportOptions) -> Result<Imported, Invalid> {
        options.check()?;
        let mut warnings = Warnings(self.warnings.clone());
        let cluster = Cluster::new(self, options, &mut warnings)?;
        let mut model = Model::new(&cluster, options, warnings)?;
        let targets = model.targets();
        let builder = model.tables();
        let builder = model.rules(builder, &targets)?;
        let problem = model.goals(builder, &targets).build()?;
        Ok(Imported { problem, warnings: model.warnings.0, account: model.account })
    }
}

struct Model<'a> {
    cluster: &'a Cluster,
    options: &'a ImportOptions,
    /// The brokers that are not drained. The basin numbers them as this does.
    kept: Vec<&'a Broker>,
    basin: Basin,
    /// By number of replicas.
    spreads: BTreeMap<usize, Spread>,
    /// By topic, for those that have a placement constraint.
    placed: BTreeMap<&'a str, Spread>,
    warnings: Warnings,
    account: Vec<String>,
}

impl<'a> Model<'a> {
    fn new(cluster: &'a Cluster, options: &'a ImportOptions, warnings: Warnings) -> Result<Self, Invalid> {
        let kept: Vec<_> = cluster.kept().collect();
        let too_many = cluster.partitions.iter().filter(|partition| partition.factor > kept.len());
        let cause = format!("more replicas than the {} that would be left", counted(kept.len(), "broker"));
        refuse("partition", too_many.map(|partition| &partition.id), &cause)?;

        let racks = grouped(kept.iter().enumerate().map(|(at, broker)| (&broker.rack, at)));
        let rack_sizes: Vec<_> = racks.values().map(Vec::len).collect();
        let mut spreads = BTreeMap::new();
        for partition in cluster.partitions.iter().filter(|one| !cluster.placements.contains_key(&one.id.topic)) {
            spreads.entry(partition.factor).or_insert_with(|| Spread::new(partition.factor, &rack_sizes));
        }
        let mut placed = BTreeMap::new();
        for (topic, placement) in &cluster.placements {
            let counts = racks.keys().map(|rack| rack.as_ref().and_then(|rack| placement.get(rack)).map_or(0, |&n| n));
            placed.insert(topic.as_str(), Spread::exactly(counts.collect()));
        }
        let room = kept.iter().map(|broker| broker.disk().unwrap_or(1.0)).collect();
        let basin = Basin { room, racks: racks.into_values().collect() };
        let mut model = Self { cluster, options, kept, basin, spreads, placed, warnings, account: Vec::new() };
        model.introduce();
        Ok(model)
    }

    fn spread(&self, partition: &Partition) -> &Spread {
        self.placed.get(partition.id.topic.as_str()).unwrap_or_else(|| &self.spreads[&partition.factor])
    }

    fn has_racks(&self) -> bool {
        self.kept[0].rack.is_some()
    }

    /// Whether there are both sizes and disks to hold them against.
    fn has_disks(&self) -> bool {
        self.cluster.has_sizes && self.kept[0].disk().is_some()
    }

    fn introduce(&mut self) {
        let Cluster { brokers, partitions, placements, has_sizes, .. } = self.cluster;
        let topics = partitions.chunk_by(|a, b| a.id.topic == b.id.topic).count();
        let bytes = if *has_sizes { format!(" and {}", size(self.cluster.bytes())) } else { String::new() };
        let (parts, replicas) = (counted(partitions.len(), "partition"), counted(self.cluster.replicas(), "replica"));
        self.account.push(format!("{parts} of {}, with {replicas}{bytes}.", counted(topics, "topic")));

        let mut is_empty = vec![true; brokers.len()];
        let holders = partitions.iter().flat_map(|partition| &partition.replicas);
        holders.for_each(|&id| is_empty[self.cluster.position(id)] = false);
        let mut line = format!("They go on {}", counted(self.kept.len(), "broker"));
        if self.kept.iter().any(|broker| broker.is_split()) {
            let working = self.kept.iter().flat_map(|broker| &broker.dirs).filter(|dir| !dir.has_failed);
            line += &format!(" with {}", counted(working.count(), "disk"));
        }
        if self.has_racks() {
            line += &format!(" in {}", counted(self.basin.racks.len(), "rack"));
        }
        let new = brokers.iter().zip(is_empty).filter(|(broker, is_empty)| *is_empty && !broker.is_drained);
        let drained = brokers.iter().filter(|broker| broker.is_drained);
        let lists: [(_, Vec<_>); 2] =
            [("Empty now", new.map(|new| new.0.id).collect()), ("To drain", drained.map(|broker| broker.id).collect())];
        for (label, ids) in lists.into_iter().filter(|list| !list.1.is_empty()) {
            line += &format!(". {label}: {}", listed("broker", ids));
        }
        self.account.push(line + ".");
        if let dropped @ 1.. = partitions.iter().map(Partition::surplus).sum() {
            self.account
                .push(format!("To drop, for a lower replication factor: {}.", counted(dropped, "more replica")));
        }
        if !placements.is_empty() {
            self.account.push(format!("Placement constraints are kept for {}.", listed("topic", placements.keys())));
        }
    }
}

/// Such as `45%`, or `40% to 50%`.
fn percent_range(shares: impl Iterator<Item = f64> + Clone) -> String {
    let (low, high) = (percent(shares.clone().fold(f64::INFINITY, f64::min)), percent(shares.fold(0.0, f64::max)));
    if low == high { low } else { format!("{low} to {high}") }
}
