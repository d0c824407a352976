//! The placement constraint among the settings in a topic's heading.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use trimtab_model::suggest::quoted;

/// Confluent's setting, whose value is JSON.
const SETTING: &str = "confluent.placement.constraints";

/// By rack: how many replicas of each partition belong there.
pub(crate) type Placement = BTreeMap<String, usize>;

/// A key that is not known may be a rule, so it is refused.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Document {
    version: Option<u32>,
    #[serde(default)]
    replicas: Vec<Entry>,
    #[serde(default)]
    observers: Vec<IgnoredAny>,
    #[serde(rename = "observerPromotionPolicy")]
    _promotion: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    count: u16,
    constraints: Where,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Where {
    rack: String,
}

/// Whether a line that is no heading has a constraint or a part of one, as it has when a heading was wrapped.
pub(super) fn is_astray(line: &str) -> bool {
    ["\"constraints\":", "{\"rack\":"].iter().any(|part| line.contains(part)) && !line.contains("PartitionCount:")
}

/// What a heading asks of the topic's replicas, or else why that cannot be obeyed.
pub(super) fn in_heading(line: &str) -> Result<Option<Placement>, String> {
    let mut found = None;
    for (equals, _) in line.match_indices('=') {
        let key = line[..equals].rsplit(|c: char| c == ',' || c == ':' || c.is_whitespace()).next().unwrap_or_default();
        let value = line[equals + 1..].trim_start_matches(' ');
        if !key.contains("placement") || value.starts_with([',', '\t']) || value.trim().is_empty() {
            continue;
        }
        if key != SETTING {
            return Err(format!("the setting {} is not known", quoted(key)));
        }
        found = Some(parse(value)?).filter(|placement| !placement.is_empty());
    }
    Ok(found)
}

/// `text` begins with the JSON, and may go on with other settings.
fn parse(text: &str) -> Result<Placement, String> {
    let document = Document::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
        let told = error.to_string();
        let cause = told.rsplit_once(" at line ").map_or(&*told, |parts| parts.0);
        if error.is_eof() { "it is cut short or wrapped".into() } else { format!("it is not understood ({cause})") }
    })?;
    if let Some(version) = document.version.filter(|version| !(1..=2).contains(version)) {
        return Err(format!("its version is {version}, and only 1 and 2 are known"));
    }
    if !document.observers.is_empty() {
        return Err("it has observers, which a plain reassignment would lose".into());
    }
    let mut placement = Placement::new();
    for entry in document.replicas.into_iter().filter(|entry| entry.count > 0) {
        *placement.entry(entry.constraints.rack).or_default() += usize::from(entry.count);
    }
    Ok(placement)
}
