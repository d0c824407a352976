//! The table of brokers, with their racks and disks.

use std::collections::BTreeMap;

use trimtab_io::table::{Column, NumberOptions, Table, Unit};
use trimtab_model::suggest::quoted;
use trimtab_model::{Diagnostic, Invalid};

use crate::kafka::names::{BrokerId, GB, number};

/// The headers that are known, without their units and underscores. Where a table has several, the first counts.
const ID_HEADERS: [&str; 5] = ["brokerid", "nodeid", "id", "broker", "node"];
const RACK_HEADERS: [&str; 6] = ["rack", "brokerrack", "rackid", "zone", "availabilityzone", "az"];
const DISK_HEADERS: [&str; 7] = ["disk", "disksize", "diskcapacity", "totaldisk", "capacity", "storage", "size"];
const DIRECTORY_HEADERS: [&str; 4] = ["logdir", "logdirectory", "directory", "path"];
/// An exabyte.
const LARGEST_DISK: f64 = 1e18;

#[derive(Debug)]
pub(crate) struct BrokerTable {
    pub file: String,
    pub rows: BTreeMap<BrokerId, Row>,
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub rack: Option<String>,
    /// In bytes.
    pub disk: Option<f64>,
    /// By path, where the broker has a row for each log directory in place of one for all: its bytes.
    pub dirs: BTreeMap<String, Option<f64>>,
}

impl BrokerTable {
    /// `None` if the table has no column of ids.
    pub(super) fn of(table: &Table, warnings: &mut Vec<Diagnostic>) -> Result<Option<Self>, Invalid> {
        let find = |headers: &[&str]| {
            let all = |header| table.columns().filter(move |column| column.stem().replace('_', "") == header);
            match headers.iter().map(|&header| all(header).collect::<Vec<_>>()).find(|found| !found.is_empty()) {
                Some(found) if found.len() > 1 => {
                    Err(found[1].header_error(format!("{} means the same; remove one", quoted(found[0].header()))))
                }
                found => Ok(found.map(|found| found[0])),
            }
        };
        let (id, rack, disk) = (find(&ID_HEADERS)?, find(&RACK_HEADERS)?, find(&DISK_HEADERS)?);
        let (Some(id), dir) = (id, find(&DIRECTORY_HEADERS)?) else { return Ok(None) };
        if table.is_empty() {
            return Err(id.header_error("there are no brokers under the header").into());
        }
        let mut report = Invalid::default();
        if let Some(rack) = rack {
            rack.check_names(&mut report);
            rack.warn_of_lookalikes(&mut report);
        }
        let disks = disk.map_or(vec![None; table.len()], |disk| disks(disk, &mut report));
        let mut rows = BTreeMap::<_, Row>::new();
        for (row, disk) in disks.into_iter().enumerate() {
            let rack = rack.map(|rack| rack.text(row)).filter(|rack| !rack.is_empty()).map(String::from);
            // A data frame writes whole numbers as 9.0 once their column has had a gap.
            let fault = match number(id.text(row).strip_suffix(".0").unwrap_or(id.text(row))) {
                Some(broker) => add(&mut rows, broker, rack, dir.map_or("", |dir| dir.text(row)), disk),
                None => Some("is not the id of a broker, which is a whole number"),
            };
            fault.inspect(|fault| report.error_with(|| id.error(row, format!("{} {fault}", quoted(id.text(row))))));
        }
        if report.has_errors() {
            return Err(report);
        }
        let unused = table.columns().filter(|&column| ![Some(id), rack, dir, disk].contains(&Some(column)));
        warnings.extend(table.warnings().iter().cloned().chain(report.warnings));
        warnings.extend(
            unused.map(|column| column.header_error("not used; only the id, the rack, the log_dir and the disk are")),
        );
        Ok(Some(Self { file: table.name().into(), rows }))
    }
}

/// Takes a row, whose `path` may be empty, or says what is wrong with it.
fn add(
    rows: &mut BTreeMap<BrokerId, Row>,
    broker: BrokerId,
    rack: Option<String>,
    path: &str,
    disk: Option<f64>,
) -> Option<&'static str> {
    let is_first = !rows.contains_key(&broker);
    let row = rows.entry(broker).or_insert_with(|| Row { rack: rack.clone(), ..Row::default() });
    if !is_first && (path.is_empty() || row.dirs.is_empty()) {
        return Some("has an earlier row too");
    } else if row.rack != rack {
        return Some("is in another rack in an earlier row");
    } else if path.is_empty() {
        row.disk = disk;
        return None;
    }
    row.dirs.insert(path.trim_end_matches('/').into(), disk).map(|_| "has an earlier row for this directory too")
}

/// In bytes, or `None` for an empty cell.
fn disks(column: Column<'_>, report: &mut Invalid) -> Vec<Option<f64>> {
    let mut how = NumberOptions::default();
    (how.default, how.measure) = (Some(0.0), "disk".into());
    let numbers = column.numbers(&how, report);
    let is_size = numbers.unit().is_some_and(Unit::is_size);
    let bytes = if is_size { numbers.in_unit(Unit::BYTE) } else { numbers.values().to_vec() };
    let disks: Vec<_> =
        bytes.into_iter().zip(column.texts()).map(|(n, text)| (!text.is_empty()).then_some(n)).collect();
    if report.has_errors() {
        return disks;
    }
    // Only bytes make a bare number so large.
    if !is_size && (numbers.unit().is_some() || disks.iter().flatten().any(|&disk| disk < GB)) {
        let advice = "put the unit of size in the header, as in \"disk_gb\", or in the cells, as in \"2 TB\"";
        report.error_with(|| column.header_error(advice));
    }
    for (row, _) in disks.iter().enumerate().filter(|row| row.1.is_some_and(|n| !(1.0..=LARGEST_DISK).contains(&n))) {
        let cause = "is not from a byte to an exabyte; to empty a broker, use --drain";
        report.error_with(|| column.error(row, format!("{} {cause}", quoted(column.text(row)))));
    }
    disks
}
