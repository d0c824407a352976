//! The lines of `kafka-topics --describe`.
//!
//! A line is a run of `Key: value`, with tabs between that pasting may have turned into spaces. Releases differ in the
//! keys that follow `Isr`.

use trimtab_model::suggest::quoted;

use super::{Listing, MOST_REPLICAS, Snapshot, State, placement};
use crate::kafka::names::{BrokerId, PartitionId, number};

pub(super) const CUT: &str = "the line is cut short or wrapped; send the tool's output straight to a file";

/// Takes a topic's heading or a partition's line, and says whether `line` was either.
pub(super) fn read(snapshot: &mut Snapshot, line: &str) -> Result<bool, String> {
    let Some(start) = line.find("Topic:") else {
        let is_tail = line.contains("Replicas:") && line.contains("Isr:");
        return if is_tail { Err(format!("there is no \"Topic:\" here, so {CUT}")) } else { Ok(false) };
    };
    let fields = Fields::of(&line[start..]);
    let is_heading = fields.get("PartitionCount").is_some();
    // A log may speak of a topic too, but not at the start of a line.
    if !is_heading && fields.get("Replicas").is_none() && !line[..start].trim().is_empty() {
        return Ok(false);
    }
    if fields.0.iter().filter(|field| field.0 == "Topic").count() > 1 {
        return Err("several lines have run together here; send the tool's output straight to a file".into());
    }
    let topic = fields.required("Topic")?;
    let id = |key: &str| {
        let text = fields.required(key)?;
        let number = number(text).ok_or_else(|| format!("{key}: {} is not a whole number", quoted(text)))?;
        PartitionId::new(topic, number).ok_or_else(|| format!("{} is not a name of a topic", quoted(topic)))
    };
    if is_heading {
        let heading = snapshot.headings.entry(topic.into()).or_default();
        heading.partitions = id("PartitionCount")?.number.max(heading.partitions);
        if fields.get("ReplicationFactor").is_some() {
            heading.factor = (id("ReplicationFactor")?.number as usize).max(heading.factor);
        }
        let least = line.split_once("min.insync.replicas=").and_then(|it| it.1.split([',', ' ', '\t']).next());
        heading.least_in_sync = (least.and_then(number).unwrap_or(0) as usize).max(heading.least_in_sync);
        let refused = |cause| format!("topic {topic}: its placement constraint cannot be obeyed, as {cause}");
        let stated = placement::in_heading(line).map_err(|cause| refused(cause + "; leave the topic out"))?;
        if stated.is_some() && heading.placement.is_some() && stated != heading.placement {
            return Err(refused("an earlier heading has another".into()));
        }
        heading.placement = stated.or(heading.placement.take());
        if heading.factor > MOST_REPLICAS {
            return Err(format!("ReplicationFactor: a partition may have at most {MOST_REPLICAS} replicas"));
        }
    } else {
        snapshot.add_partition(id("Partition")?, listing(&fields)?)?;
    }
    if fields.get("MarkedForDeletion") == Some("true") {
        snapshot.deleted.insert(topic.into());
    }
    Ok(true)
}

fn listing(fields: &Fields<'_>) -> Result<Listing, String> {
    let list = |key: &str| brokers(key, fields.get(key).unwrap_or_default());
    let leader = match fields.required("Leader")? {
        "none" | "-1" => None,
        text => Some(broker("Leader", text)?),
    };
    // `Isr` is what shows that the list of replicas is whole.
    fields.required("Replicas").and(fields.required("Isr"))?;
    if fields.get("Observers").is_some_and(|observers| !observers.is_empty()) {
        return Err("this partition has observers, which a plain reassignment would lose; leave its topic out".into());
    }
    let (replicas, in_sync) = (list("Replicas")?, list("Isr")?);
    let (adding, removing) = (list("Adding Replicas")?, list("Removing Replicas")?);
    let state = State { leader, in_sync, offline: list("Offline")?, adding, removing };
    Ok(Listing { replicas, state: Some(state) })
}

fn brokers(key: &str, text: &str) -> Result<Vec<BrokerId>, String> {
    if text.is_empty() { Ok(Vec::new()) } else { text.split(',').map(|id| broker(key, id.trim())).collect() }
}

fn broker(key: &str, text: &str) -> Result<BrokerId, String> {
    number(text).ok_or_else(|| format!("{key}: {} is not the id of a broker", quoted(text)))
}

/// Keys and their values, in order.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    /// `line` begins with a key.
    fn of(line: &'a str) -> Self {
        let mut keys: Vec<(&str, usize, usize)> = Vec::new();
        for (colon, _) in line.match_indices(':') {
            let before = line[..colon].trim_end_matches(|c: char| c.is_ascii_alphabetic());
            let word = &line[before.len()..colon];
            // The settings under `Configs` have colons of their own.
            if word.is_empty() || !(before.is_empty() || before.ends_with(char::is_whitespace)) {
                continue;
            }
            let first_word = |first: &str| before.trim_end().strip_suffix(first).filter(|_| word == "Replicas");
            let (key, rest) = match (first_word("Adding"), first_word("Removing")) {
                (Some(rest), _) => ("Adding Replicas", rest),
                (_, Some(rest)) => ("Removing Replicas", rest),
                _ => (word, before),
            };
            keys.push((key, rest.len(), colon + 1));
        }
        let ends = keys.iter().skip(1).map(|key| key.1).chain([line.len()]);
        Self(keys.iter().zip(ends).map(|(&(key, _, start), end)| (key, line[start..end].trim())).collect())
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|field| field.0 == key).map(|field| field.1)
    }

    fn required(&self, key: &str) -> Result<&'a str, String> {
        self.get(key).ok_or_else(|| format!("there is no \"{key}:\" here, so {CUT}"))
    }
}
