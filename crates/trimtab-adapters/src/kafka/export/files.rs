//! The files of an export, and their names.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{File, Reassignment};
use crate::kafka::names::BrokerId;

pub(super) const WAVE: &str = "wave";
pub(super) const ELECTION: &str = "election";
pub(super) const ROLLBACK: &str = "rollback";
/// A folder, and the start of the names in it. They are kept apart so that no pattern that finds waves finds them.
pub(super) const UNDO: &str = "undo";

#[derive(Serialize)]
struct Document<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
    partitions: Vec<Entry<'a>>,
}

/// Without `log_dirs`, or for `any`, a broker picks the directory.
#[derive(Serialize)]
struct Entry<'a> {
    topic: &'a str,
    partition: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    replicas: Option<&'a [BrokerId]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log_dirs: Option<Vec<&'a str>>,
}

/// An election has no lists.
fn text(file: &File, has_lists: bool) -> String {
    let entries = file.iter().map(|(id, list, dirs)| Entry {
        topic: &id.topic,
        partition: id.number,
        replicas: has_lists.then_some(&list[..]),
        log_dirs: (has_lists && dirs.iter().any(Option::is_some))
            .then(|| dirs.iter().map(|dir| dir.as_deref().unwrap_or("any")).collect()),
    });
    let (document, mut bytes) =
        (Document { version: has_lists.then_some(1), partitions: entries.collect() }, Vec::new());
    trimtab_io::write_json(&document, &mut bytes).expect("memory can be written to");
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

/// Such as `wave-001`, for the first of `count`. The names sort as text.
fn numbered(stem: &str, position: usize, count: usize) -> String {
    format!("{stem}-{:0digits$}", position + 1, digits = count.to_string().len().max(3))
}

/// `stem.json` if one file is enough. Otherwise no file has that name, so that a part is never taken for the whole.
pub(super) fn part_name(stem: &str, position: usize, count: usize) -> String {
    if count == 1 { format!("{stem}.json") } else { numbered(stem, position, count) + ".json" }
}

/// Whether [`part_name`] or [`Reassignment::wave_name`] can give this name for `stem`.
pub(super) fn is_name(name: &str, stem: &str) -> bool {
    let Some(numbers) = name.strip_prefix(stem).and_then(|rest| rest.strip_suffix(".json")) else { return false };
    let is_number = |digits: &str| digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
    match numbers.strip_prefix('-') {
        Some(numbers) => numbers.splitn(if stem == UNDO { 2 } else { 1 }, '-').all(is_number),
        None => numbers.is_empty() && [ELECTION, ROLLBACK].contains(&stem),
    }
}

impl Reassignment {
    pub(super) fn wave_name(&self, position: usize) -> String {
        numbered(WAVE, position, self.waves.len()) + ".json"
    }

    /// Each file's path in the export's folder, and its text. The waves are first, in order.
    ///
    /// Kafka refuses a file that has no partitions, so there is none such.
    pub fn files(&self) -> Vec<(PathBuf, String)> {
        let waves = || self.waves.iter().enumerate();
        let mut files: Vec<_> = waves().map(|(at, wave)| (self.wave_name(at).into(), text(&wave.file, true))).collect();
        let mut add = |folder: &str, stem: &str, parts: &[File]| {
            let path = |at| Path::new(folder).join(part_name(stem, at, parts.len()));
            files.extend(parts.iter().enumerate().map(|(at, file)| (path(at), text(file, stem != ELECTION))));
        };
        add("", ELECTION, &self.elections);
        add("", ROLLBACK, &self.rollback);
        waves().for_each(|(at, wave)| add(UNDO, &numbered(UNDO, at, self.waves.len()), &wave.undo));
        files
    }
}
