//! Reading the answers of the `_cat` and settings APIs, which are told apart by their content.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;
use trimtab_io::Source;
use trimtab_model::{Diagnostic, Invalid};

use crate::dump::{self, Part};

/// A line of a `_cat` table, without its empty cells; or settings, by their full names.
pub(super) type Cells = BTreeMap<String, String>;

/// The columns by which each table is known: shards, allocation, node attributes and nodes.
const TABLES: [&[&str]; 4] = [
    &["index", "shard", "prirep", "state", "node"],
    &["disk.total", "disk.avail", "node"],
    &["node", "attr", "value"],
    &["name", "node.role"],
];

/// What the APIs say of one cluster. Add the files in any order.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// In the order of `TABLES`.
    pub(super) tables: [Option<Vec<Cells>>; 4],
    /// By `defaults`, `persistent` and `transient`.
    pub(super) cluster_settings: BTreeMap<String, Cells>,
    pub(super) index_settings: BTreeMap<String, Cells>,
}

impl Snapshot {
    /// Adds a file, or standard input if `path` is `-`.
    pub fn read(self, path: impl AsRef<Path>) -> Result<Self, Invalid> {
        let source = Source::open(path)?;
        self.add(source.text()).map_err(|error| Invalid::from(error).in_file(source.name().unwrap_or("-")))
    }

    /// Adds the contents of a file, which messages call `name`. It may hold several answers.
    pub fn parse(self, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Self, Invalid> {
        Source::from_bytes(bytes)
            .and_then(|source| Ok(self.add(source.text())?))
            .map_err(|invalid| invalid.in_file(name))
    }

    fn add(mut self, text: &str) -> Result<Self, Diagnostic> {
        let (mut header, mut is_known) = (None::<(usize, &str)>, false);
        for part in dump::parts(text)? {
            match part {
                Part::Json(json) => {
                    let value =
                        serde_json::from_str(json.get()).map_err(|error| dump::within(text, json.get(), &error, ""))?;
                    self.add_json(value).map_err(|cause| dump::at(text, json.get(), cause))?;
                    (header, is_known) = (None, true);
                }
                Part::Line(line) if line.contains('\r') || (line.contains(is_foreign) && !is_chatter(line)) => {
                    let cause = "this line has a colour code, a control character or a no-break space";
                    return Err(dump::at(text, line, format!("{cause}; save the answer with `curl … > FILE`")));
                }
                Part::Line(line) => match table_with(|name| line.split(' ').any(|word| word == name)) {
                    Some(table) => {
                        self.begin(table).map_err(|cause| dump::at(text, line, cause))?;
                        (header, is_known) = (Some((table, line)), true);
                    }
                    None if is_chatter(line) => header = header.filter(|_| line.is_empty()),
                    None => header.into_iter().for_each(|(table, header)| {
                        self.tables[table].get_or_insert_default().push(cells(header, line))
                    }),
                },
            }
        }
        let advice = "ask with ?v, so that a table has its header, or with ?format=json";
        is_known.then_some(self).ok_or_else(|| {
            Diagnostic::new("", format!("this is no answer of a _cat or settings API that is known; {advice}"))
        })
    }

    fn begin(&mut self, table: usize) -> Result<(), String> {
        self.tables[table]
            .replace(Vec::new())
            .map_or(Ok(()), |_| Err("an earlier file has this table too; give only one".into()))
    }

    fn add_json(&mut self, json: Value) -> Result<(), String> {
        match json {
            Value::Array(rows) => {
                let Some(first) = rows.first() else { return Ok(()) };
                let table = table_with(|name| first.get(name).is_some())
                    .ok_or("this table lacks the columns that are needed")?;
                self.begin(table)?;
                self.tables[table] = Some(rows.iter().map(flattened).collect());
            }
            Value::Object(map) if map.contains_key("error") && map.contains_key("status") => {
                return Err("the request failed here; mend that, and send it again".into());
            }
            Value::Object(map) if map.contains_key("persistent") && map.contains_key("transient") => {
                self.cluster_settings =
                    map.iter().map(|(layer, settings)| (layer.clone(), flattened(settings))).collect();
            }
            Value::Object(map) if map.values().all(|it| it.get("settings").is_some()) => {
                self.index_settings.extend(map.iter().map(|(index, it)| (index.clone(), flattened(&it["settings"]))));
            }
            _ => return Err("this is no answer of a _cat or settings API that is known".into()),
        }
        Ok(())
    }
}

fn table_with(has: impl Fn(&str) -> bool) -> Option<usize> {
    TABLES.iter().position(|columns| columns.iter().all(|name| has(name)))
}

/// What a terminal or a web page adds. It would shift the columns.
fn is_foreign(c: char) -> bool {
    (c.is_control() && c != '\t') || c == '\u{a0}'
}

/// A blank line, a command or a prompt. No name of an index has such characters.
fn is_chatter(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or("GET");
    line.contains("_cat/")
        || line.contains("_settings")
        || ["GET", "PS", "curl"].contains(&first)
        || line.ends_with(['$', '#', '>'])
}

/// Each word is in the column whose heading it overlaps. Any other continues the cell before it.
fn cells(header: &str, line: &str) -> Cells {
    let spans = |text: &'_ str| {
        let mut at = 0;
        let words = text.split(' ').map(|word| (at, at += word.chars().count() + 1, word.to_owned()));
        Vec::from_iter(
            words
                .filter(|word| !word.2.is_empty())
                .map(|(start, (), word)| (start..start + word.chars().count(), word)),
        )
    };
    let (columns, mut cells, mut current) = (spans(header), Cells::new(), 0);
    for (span, word) in spans(line) {
        current = columns
            .iter()
            .position(|(own, _)| own.start < span.end && span.start < own.end)
            .unwrap_or(current)
            .max(current);
        let cell = cells.entry(columns[current].1.clone()).or_default();
        *cell = format!("{cell} {word}").trim_start().into();
    }
    cells
}

/// Settings are the same whether they are nested or flat, and a list is the same as text with commas.
fn flattened(json: &Value) -> Cells {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let mut cells = Cells::new();
    for (key, value) in json.as_object().into_iter().flatten() {
        match value {
            Value::Null => {}
            Value::Object(_) => {
                cells.extend(flattened(value).into_iter().map(|(inner, value)| (format!("{key}.{inner}"), value)))
            }
            Value::Array(list) => drop(cells.insert(key.clone(), Vec::from_iter(list.iter().map(text)).join(","))),
            _ => drop(cells.insert(key.clone(), text(value))),
        }
    }
    cells.retain(|_, value| !value.is_empty());
    cells
}
