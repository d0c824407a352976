//! The JSON of `kafka-reassign-partitions` and of `kafka-log-dirs`, wherever it stands among their other lines.

use serde::Deserialize;
use serde::de::IgnoredAny;
use trimtab_model::suggest::quoted;

use super::{Listing, Snapshot};
use crate::kafka::names::{BrokerId, PartitionId};

/// Either tool's document. One that has neither list, such as a line of a log, is chatter.
#[derive(Deserialize)]
#[serde(expecting = "the JSON of kafka-reassign-partitions or kafka-log-dirs")]
pub(super) struct Document {
    version: Option<serde_json::Value>,
    partitions: Option<Vec<Assigned>>,
    brokers: Option<Vec<Broker>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a partition, with its topic, its number and its replicas")]
struct Assigned {
    topic: String,
    partition: i32,
    replicas: Vec<i32>,
    #[serde(default)]
    observers: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a broker, with its logDirs")]
struct Broker {
    broker: i32,
    log_dirs: Vec<Directory>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a log directory, with its partitions")]
struct Directory {
    log_dir: String,
    error: Option<IgnoredAny>,
    partitions: Vec<Log>,
    /// Kafka's protocol has -1 for a size that is not known.
    total_bytes: Option<i64>,
    usable_bytes: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a partition, with its size")]
struct Log {
    partition: String,
    size: u64,
    #[serde(default)]
    is_future: bool,
}

/// Where a document begins in a line: at its start, or after a heading whose line break was lost.
pub(super) fn start_in(line: &str) -> Option<usize> {
    let start = line.find('{')?;
    let (before, after) = (line[..start].trim(), line[start + 1..].trim_start());
    let is_known = ["\"version\"", "\"partitions\"", "\"brokers\""].iter().any(|key| after.starts_with(key));
    let is_alone = before.is_empty() && (after.is_empty() || after.starts_with('"'));
    // In quotes, it is an argument of a pasted command.
    (is_alone || (is_known && !before.ends_with(['\'', '"']))).then_some(start)
}

/// The document at the start of `text` and its length, or else the offset and the cause of an error.
pub(super) fn parse(text: &str) -> Result<(Document, usize), (usize, String)> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    match stream.next().expect("the text begins with a brace") {
        Ok(document) => Ok((document, stream.byte_offset())),
        Err(error) => {
            let lines: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let told = error.to_string();
            let cause = told.rsplit_once(" at line ").map_or(&*told, |parts| parts.0);
            let message = match (error.is_eof(), error.is_data()) {
                (true, _) => "the JSON is cut short; send the tool's output straight to a file".into(),
                (_, true) => cause.into(),
                _ => format!("the JSON is broken, perhaps by a wrapped line or a line of a log: {cause}"),
            };
            Err((lines + error.column().saturating_sub(1), message))
        }
    }
}

impl Document {
    /// Says whether it is either tool's.
    pub fn add_to(self, snapshot: &mut Snapshot) -> Result<bool, String> {
        if self.partitions.is_none() && self.brokers.is_none() {
            return Ok(false);
        }
        if let Some(version) = self.version.filter(|version| version != 1) {
            return Err(format!("the version is {}, and only 1 is known", quoted(&version.to_string())));
        }
        self.partitions.into_iter().flatten().try_for_each(|assigned| assigned.add_to(snapshot))?;
        self.brokers.into_iter().flatten().try_for_each(|broker| broker.add_to(snapshot))?;
        Ok(true)
    }
}

impl Assigned {
    fn add_to(self, snapshot: &mut Snapshot) -> Result<(), String> {
        let id = u32::try_from(self.partition).ok().and_then(|number| PartitionId::new(&self.topic, number));
        let id =
            id.ok_or_else(|| format!("Kafka can have no partition {} of {}", self.partition, quoted(&self.topic)))?;
        if !self.observers.is_empty() {
            return Err(format!("{id} has observers, which a plain reassignment would lose; leave its topic out"));
        }
        let replicas = self.replicas.into_iter().map(broker_id).collect::<Result<_, _>>();
        let replicas = replicas.map_err(|cause| format!("{id}: {cause}"))?;
        snapshot.add_partition(id, Listing { replicas, state: None })
    }
}

impl Broker {
    fn add_to(self, snapshot: &mut Snapshot) -> Result<(), String> {
        let known = snapshot.log_dirs.entry(broker_id(self.broker)?).or_default();
        // Redpanda lists its bucket as a directory. What is there fills no disk, and no reassignment copies it.
        for directory in self.log_dirs.into_iter().filter(|directory| !directory.log_dir.contains("://")) {
            let (dir, bytes) = (known.entry(directory.log_dir).or_default(), |bytes| u64::try_from(bytes).ok());
            dir.has_failed |= directory.error.is_some();
            if let Some(total) = directory.total_bytes.and_then(bytes).filter(|&total| total > 0) {
                dir.volume = Some((total, directory.usable_bytes.and_then(bytes)));
            }
            for log in directory.partitions {
                let id = PartitionId::parse(&log.partition);
                let id = id.ok_or_else(|| format!("{} is not a topic and a number", quoted(&log.partition)))?;
                if log.is_future {
                    dir.futures.insert(id);
                } else {
                    // Two listings may overlap.
                    let size = dir.sizes.entry(id).or_default();
                    *size = log.size.max(*size);
                }
            }
        }
        Ok(())
    }
}

fn broker_id(id: i32) -> Result<BrokerId, String> {
    id.try_into().map_err(|_| format!("{id} is not the id of a broker"))
}
