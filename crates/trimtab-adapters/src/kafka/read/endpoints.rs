//! Brokers and their racks, as `kafka-broker-api-versions` and `kafka-cluster list-endpoints` print them.

use crate::kafka::names::{BrokerId, number};

/// The broker that a line is about, and its rack. `header` is that of the table that the line may be in.
pub(super) fn broker(line: &str, header: &mut Option<Vec<String>>) -> Option<(BrokerId, Option<String>)> {
    let rack = |text: &str| Some(text.to_owned()).filter(|rack| rack != "null");
    // host:9092 (id: 1 rack: eu-1a isFenced: false) -> (
    if let Some((id, rest)) = line.split_once(" (id: ").and_then(|parts| parts.1.split_once(" rack: ")) {
        return Some((number(id)?, rack(rest.rsplit_once(") -> ")?.0.split(" isFenced: ").next()?)));
    }
    let words = Vec::from_iter(line.split_whitespace());
    if words.starts_with(&["ID", "HOST", "PORT", "RACK"]) {
        *header = Some(words.iter().map(|word| word.to_string()).collect());
    }
    let is_row = header.as_ref()?.len() == words.len() && words.last() != Some(&"controller");
    Some((number(words.first().filter(|_| is_row)?)?, rack(words[3])))
}
