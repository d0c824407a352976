//! Reading the output of Kafka's tools, which is told apart by its content.

mod brokers;
mod describe;
mod endpoints;
mod json;
mod placement;
mod traffic;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) use brokers::BrokerTable;
pub(crate) use placement::Placement;
pub(crate) use traffic::Rates;
use traffic::TrafficTable;
use trimtab_io::Source;
use trimtab_io::table::{Table, TableOptions};
use trimtab_model::{Diagnostic, Invalid};

use crate::dump::placed;
use crate::kafka::names::{BrokerId, PartitionId};
use crate::words::listed;

/// No real partition comes near it, and choosing leaders costs its square.
const MOST_REPLICAS: usize = 1000;

/// What helps to find the header of a table.
const TABLE_HEADERS: [&str; 9] = ["broker", "broker_id", "node_id", "id", "rack", "zone", "disk", "topic", "partition"];

/// How the tools begin a line that says that they have failed.
const FAILURES: [&str; 3] = ["Error while executing topic command", "ERROR: The given brokers", "Exception in thread"];

/// What Kafka's tools, and a table of brokers, say of one cluster. Add the files in any order.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub(crate) partitions: BTreeMap<PartitionId, Listing>,
    /// By topic.
    pub(crate) headings: BTreeMap<String, Heading>,
    pub(crate) deleted: BTreeSet<String>,
    /// By broker, and then by path.
    pub(crate) log_dirs: BTreeMap<BrokerId, BTreeMap<String, LogDir>>,
    table: Option<BrokerTable>,
    endpoints: Option<BrokerTable>,
    pub(crate) traffic: Option<TrafficTable>,
    pub(crate) warnings: Vec<Diagnostic>,
    table_options: TableOptions,
}

/// What `kafka-topics` says of a whole topic.
#[derive(Debug, Default)]
pub(crate) struct Heading {
    pub partitions: u32,
    /// The `ReplicationFactor`, or 0 if there is none.
    pub factor: usize,
    pub placement: Option<Placement>,
    /// Its `min.insync.replicas`, or 0 if that is not shown.
    pub least_in_sync: usize,
}

/// The replicas of one partition.
#[derive(Debug)]
pub(crate) struct Listing {
    /// The preferred leader is first.
    pub replicas: Vec<BrokerId>,
    /// Only `kafka-topics` tells this.
    pub state: Option<State>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub leader: Option<BrokerId>,
    pub in_sync: Vec<BrokerId>,
    /// Only Confluent's tool lists these.
    pub offline: Vec<BrokerId>,
    /// Those of the replicas that a reassignment in progress adds, and those that it will remove.
    pub adding: Vec<BrokerId>,
    pub removing: Vec<BrokerId>,
}

#[derive(Debug, Default)]
pub(crate) struct LogDir {
    pub has_failed: bool,
    /// The total and the usable bytes of its volume.
    pub volume: Option<(u64, Option<u64>)>,
    pub sizes: BTreeMap<PartitionId, u64>,
    /// Copies on their way from another directory of the same broker.
    pub futures: BTreeSet<PartitionId>,
}

impl Snapshot {
    /// A table may say more, so it takes the place of a tool's list.
    pub(crate) fn table(&self) -> Option<&BrokerTable> {
        self.table.as_ref().or(self.endpoints.as_ref())
    }

    /// Says how to read a table of brokers that is ambiguous.
    #[must_use]
    pub fn with_table_options(self, table_options: TableOptions) -> Self {
        Self { table_options, ..self }
    }

    /// Adds a file, or standard input if `path` is `-`.
    pub fn read(self, path: impl AsRef<Path>) -> Result<Self, Invalid> {
        let (name, bytes) = trimtab_io::load(path.as_ref());
        self.parse(&name, bytes.map_err(|invalid| invalid.in_file(&name))?)
    }

    /// Adds the contents of a file, which messages call `name`. It may hold the output of several commands.
    pub fn parse(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Result<Self, Invalid> {
        let bytes = bytes.as_ref();
        // All that Kafka's tools print is ASCII, so it does not matter what encoding the chatter around it has.
        let source = Source::from_bytes(bytes);
        let text = source.as_ref().map_or_else(|_| String::from_utf8_lossy(bytes), |source| source.text().into());
        let is_output = self.scan(name, &text).map_err(|error| Invalid::from(error).in_file(name))?;
        if !is_output {
            self.add_table(name, bytes)?;
        }
        Ok(self)
    }

    /// For a file that is not the output of any tool.
    fn add_table(&mut self, name: &str, bytes: &[u8]) -> Result<(), Invalid> {
        let neither = |mut invalid: Invalid| {
            let kinds = "kafka-topics --describe, of kafka-log-dirs --describe or of kafka-reassign-partitions";
            let tables = "a table with a column \"broker\" of ids, or \"topic\" for traffic";
            invalid.error("", format!("this is not the output of {kinds}, nor {tables}"));
            invalid.in_file(name)
        };
        let mut options = self.table_options.clone();
        options.columns = TABLE_HEADERS.map(String::from).into();
        let table = Table::from_bytes(name, bytes, &options).map_err(neither)?;
        let first = if let Some(topic) = table.find("topic")? {
            let traffic = TrafficTable::of(&table, topic, &mut self.warnings)?;
            self.traffic.replace(traffic).map(|first| ("traffic", first.file))
        } else {
            let brokers = BrokerTable::of(&table, &mut self.warnings)?.ok_or_else(|| neither(Invalid::default()))?;
            self.table.replace(brokers).map(|first| ("brokers", first.file))
        };
        first.map_or(Ok(()), |(kind, first)| {
            Err(Invalid::new("", format!("this is a second table of {kind}, after {first}; give only one"))
                .in_file(name))
        })
    }

    /// Takes what the tools have printed in `text`, and says whether there was any.
    fn scan(&mut self, name: &str, text: &str) -> Result<bool, Diagnostic> {
        let (mut at, mut is_output, mut is_proposed) = (0, false, false);
        let (mut endpoints, mut racks) = (None, BTreeMap::new());
        while at < text.len() {
            let line = text[at..].split(['\n', '\r']).next().unwrap_or_default();
            // The JSON in a heading is the value of a setting.
            let json = json::start_in(line).filter(|&start| !line[..start].trim_end().ends_with('='));
            let words = &line[..json.unwrap_or(line.len())];
            if FAILURES.iter().any(|failure| words.trim_start().starts_with(failure)) {
                return Err(placed(text, at, "the tool failed here; mend that, and run it again"));
            }
            if placement::is_astray(line) {
                let message = format!("this placement constraint is in no topic's heading; perhaps {}", describe::CUT);
                return Err(placed(text, at, message));
            }
            racks.extend(
                endpoints::broker(line, &mut endpoints)
                    .map(|(id, rack)| (id, brokers::Row { rack, ..Default::default() })),
            );
            is_proposed |= words.contains("Proposed partition reassignment configuration");
            is_output |= describe::read(self, words).map_err(|message| placed(text, at, message))?;
            let Some(start) = json.map(|start| at + start) else {
                at += line.len() + 1;
                continue;
            };
            let (document, length) =
                json::parse(&text[start..]).map_err(|(offset, message)| placed(text, start + offset, message))?;
            if std::mem::take(&mut is_proposed) {
                let message = format!("{name}: the proposed assignment is passed over; only the current one counts");
                self.warnings.push(Diagnostic::new("", message));
                is_output = true;
            } else {
                is_output |= document.add_to(self).map_err(|message| placed(text, start, message))?;
            }
            at = start + length;
        }
        let has_racks = !racks.is_empty();
        self.endpoints = self.endpoints.take().or(has_racks.then(|| BrokerTable { file: name.into(), rows: racks }));
        Ok(is_output || has_racks)
    }

    fn add_partition(&mut self, id: PartitionId, listing: Listing) -> Result<(), String> {
        let replicas = &listing.replicas;
        if !(1..=MOST_REPLICAS).contains(&replicas.len()) {
            return Err(format!("{id} has {} replicas, and may have from 1 to {MOST_REPLICAS}", replicas.len()));
        }
        if let Some(at) = (1..replicas.len()).find(|&at| replicas[..at].contains(&replicas[at])) {
            return Err(format!("{id} has two replicas on broker {}", replicas[at]));
        }
        match self.partitions.entry(id) {
            Entry::Vacant(entry) => drop(entry.insert(listing)),
            Entry::Occupied(entry) if entry.get().replicas != *replicas => {
                let [here, earlier] = [replicas, &entry.get().replicas].map(|list| listed("broker", list));
                let advice = "give only the present assignment";
                return Err(format!("{} is on {here} here, but was listed before on {earlier}; {advice}", entry.key()));
            }
            Entry::Occupied(mut entry) => entry.get_mut().state = listing.state.or(entry.get_mut().state.take()),
        }
        Ok(())
    }
}
