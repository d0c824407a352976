//! One consistent cluster, from the tables and the settings.

use std::collections::BTreeMap;

use trimtab_model::Invalid;
use trimtab_model::suggest::quoted;

use super::Snapshot;
use super::read::Cells;
use crate::imported::{Warnings, grouped, refuse};

pub(super) struct Cluster<'a> {
    pub snapshot: &'a Snapshot,
    /// The nodes that hold data, in order of name.
    pub nodes: Vec<Node>,
    pub shards: Vec<Shard>,
}

pub(super) struct Node {
    pub name: String,
    /// Its own attributes, and `_name`, `_ip`, `_host` and `_id` as far as they are known.
    pub attributes: Cells,
    pub roles: Option<String>,
    pub version: Option<String>,
    pub total: f64,
    pub used: f64,
}

pub(super) struct Shard {
    pub index: String,
    pub number: u32,
    /// That of its largest copy, as the others will grow to it.
    pub bytes: f64,
    /// The primary is first.
    pub copies: Vec<Copy>,
}

pub(super) struct Copy {
    pub node: Option<usize>,
    pub target: Option<usize>,
    pub is_started: bool,
    pub bytes: f64,
}

/// A size as `_cat` prints it, or as a setting has it. Its units are binary.
pub(super) fn bytes(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t", "p"].iter().position(|it| *it == unit.trim_end_matches('b'))?;
    digits
        .trim()
        .parse::<f64>()
        .ok()
        .filter(|it| (0.0..1e19).contains(it))
        .map(|amount| amount * 1024_f64.powi(power as i32))
}

impl<'a> Cluster<'a> {
    pub fn of(snapshot: &'a Snapshot, warnings: &mut Warnings) -> Result<Self, Invalid> {
        let lacks = |api: &str| Invalid::new("", format!("no file has the answer of {api}"));
        let [shards, disks, attributes, details] = &snapshot.tables;
        let (shards, disks) = (
            shards.as_ref().ok_or_else(|| lacks("_cat/shards"))?,
            disks.as_ref().ok_or_else(|| lacks("_cat/allocation"))?,
        );
        if !snapshot.cluster_settings.contains_key("defaults") {
            return Err(lacks(
                "_cluster/settings?include_defaults, which alone shows the rules in the nodes' own files",
            ));
        }
        let mut nodes = BTreeMap::new();
        for row in disks.iter().filter(|row| row.get("node").is_none_or(|name| name != "UNASSIGNED")) {
            let name = cell(row, "node", "_cat/allocation")?;
            let [total, free] = ["disk.total", "disk.avail"].map(|column| size(row, column, &format!("node {name}")));
            let (total, free, mut attributes) = (total?, free?, Cells::from([("_name".into(), name.into())]));
            attributes
                .extend(["ip", "host"].iter().filter_map(|key| Some((format!("_{key}"), row.get(*key)?.clone()))));
            nodes.insert(
                name,
                Node { name: name.into(), attributes, roles: None, version: None, total, used: total - free },
            );
        }
        let small = nodes.values().filter(|node| node.total < 1e6).map(|node| &node.name);
        refuse("node", small, "a disk of less than a megabyte; ask with bytes=b, as other units are not printed")?;
        for row in attributes.iter().flatten() {
            let (node, key) =
                (nodes.get_mut(cell(row, "node", "_cat/nodeattrs")?), cell(row, "attr", "_cat/nodeattrs")?);
            node.zip(row.get("value")).map(|(node, value)| node.attributes.insert(key.into(), value.clone()));
        }
        for row in details.iter().flatten() {
            let Some(node) = nodes.get_mut(cell(row, "name", "_cat/nodes")?) else { continue };
            (node.roles, node.version) = (row.get("node.role").cloned(), row.get("version").cloned());
            // Without full_id, only the first four characters are printed.
            node.attributes.extend(row.get("id").filter(|id| id.len() > 4).map(|id| ("_id".into(), id.clone())));
        }
        let mut cluster = Self { snapshot, nodes: nodes.into_values().collect(), shards: Vec::new() };
        cluster.add_shards(shards, warnings)?;
        let unknown = std::collections::BTreeSet::from_iter(cluster.shards.iter().map(|shard| &shard.index));
        let unknown = unknown.into_iter().filter(|index| !snapshot.index_settings.contains_key(*index));
        refuse("index", unknown, "its settings are in no file; add the answer of _settings?expand_wildcards=all")?;
        Ok(cluster)
    }

    fn add_shards(&mut self, rows: &[Cells], warnings: &mut Warnings) -> Result<(), Invalid> {
        let (mut copies, mut lost) = (Vec::new(), Vec::new());
        for row in rows {
            let [index, number, role, state] =
                ["index", "shard", "prirep", "state"].map(|column| cell(row, column, "_cat/shards"));
            let (index, number, role, state) = (index?, number?, role?, state?);
            let fault = |cause: String| Invalid::new("", format!("shard {number} of {}: {cause}", quoted(index)));
            let number: u32 =
                number.parse().map_err(|_| fault("this is no number; perhaps the lines were wrapped".into()))?;
            if !["p", "r"].contains(&role) || !["STARTED", "RELOCATING", "INITIALIZING", "UNASSIGNED"].contains(&state)
            {
                return Err(fault(format!("a copy that is {} and {} is not known", quoted(role), quoted(state))));
            }
            let find = |name: &str| {
                let found = self.nodes.binary_search_by(|node| node.name.as_str().cmp(name));
                found.map_err(|_| fault(format!("its node {} is not in _cat/allocation", quoted(name))))
            };
            // One that moves reads `source -> address id target`.
            let place = row.get("node").map(|text| {
                text.split_once(" -> ").map_or((&**text, None), |(from, to)| (from, to.splitn(3, ' ').nth(2)))
            });
            let (node, target) =
                (place.map(|it| find(it.0)).transpose()?, place.and_then(|it| it.1).map(find).transpose()?);
            if node.is_some() == (state == "UNASSIGNED") || target.is_some() != (state == "RELOCATING") {
                return Err(fault("its node does not fit its state; perhaps the line was cut short".into()));
            }
            let is_sized = state == "STARTED"
                && self
                    .snapshot
                    .index_settings
                    .get(index)
                    .is_none_or(|it| !it.contains_key("index.verified_before_close"));
            let bytes = if is_sized || row.contains_key("store") {
                size(row, "store", &format!("shard {number} of {index}"))?
            } else {
                0.0
            };
            copies.push((
                (index, number),
                (role == "r", Copy { node, target, is_started: state != "INITIALIZING", bytes }),
            ));
        }
        for ((index, number), mut copies) in grouped(copies.into_iter()) {
            copies.sort_by_key(|(is_replica, copy)| (*is_replica, copy.node.is_none(), copy.node));
            if copies[0].0 || copies[0].1.node.is_none() {
                lost.push(format!("{index}/{number}"));
                continue;
            }
            let bytes = copies.iter().map(|copy| copy.1.bytes).fold(0.0, f64::max);
            self.shards.push(Shard {
                index: index.into(),
                number,
                bytes,
                copies: copies.into_iter().map(|copy| copy.1).collect(),
            });
        }
        warnings.about("shard", lost, "no primary to copy from, and so left out");
        Ok(())
    }

    /// The cluster's settings that begin with `prefix`, each with the value that is in force.
    pub fn settings(&self, prefix: &str) -> BTreeMap<&'a str, &'a str> {
        let layers =
            ["defaults", "persistent", "transient"].iter().filter_map(|it| self.snapshot.cluster_settings.get(*it));
        layers.flatten().filter_map(|(key, value)| Some((key.strip_prefix(prefix)?, value.as_str()))).collect()
    }

    pub fn setting(&self, name: &str) -> Option<&'a str> {
        ["transient", "persistent", "defaults"]
            .iter()
            .find_map(|it| self.snapshot.cluster_settings.get(*it)?.get(name))
            .map(String::as_str)
    }

    /// The bytes that a node may use under the `low` or the `high` watermark.
    pub fn watermark(&self, level: &str, node: &Node) -> Result<f64, Invalid> {
        let name = format!("cluster.routing.allocation.disk.watermark.{level}");
        let text = self.setting(&name).unwrap_or(if level == "low" { "85%" } else { "90%" });
        let share = text
            .strip_suffix('%')
            .map_or_else(|| text.parse().ok(), |points| points.parse::<f64>().ok().map(|it| it / 100.0));
        let allowed = share.map(|share| share * node.total).or_else(|| Some(node.total - bytes(text)?));
        allowed
            .filter(|it| it.is_finite())
            .ok_or_else(|| Invalid::new("", format!("{name} is {}, which is no share and no size", quoted(text))))
    }
}

fn cell<'r>(row: &'r Cells, column: &str, api: &str) -> Result<&'r str, Invalid> {
    let line = || quoted(&Vec::from_iter(row.values().map(String::as_str)).join(" "));
    row.get(column)
        .map(String::as_str)
        .ok_or_else(|| Invalid::new("", format!("a line of {api} has no {column}; perhaps it was wrapped: {}", line())))
}

fn size(row: &Cells, column: &str, subject: &str) -> Result<f64, Invalid> {
    row.get(column)
        .and_then(|text| bytes(text))
        .ok_or_else(|| Invalid::new("", format!("{subject} has no size under {column}; ask again")))
}
