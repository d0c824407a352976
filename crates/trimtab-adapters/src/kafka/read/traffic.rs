//! The table of what is written to each topic or partition, and read from it.

use std::collections::BTreeMap;

use trimtab_io::table::{Column, NumberOptions, Table, Unit};
use trimtab_model::suggest::quoted;
use trimtab_model::{Diagnostic, Invalid};

use crate::kafka::names::number;

/// In bytes a second, written and read.
pub(crate) type Rates = [f64; 2];

#[derive(Debug)]
pub(crate) struct TrafficTable {
    pub file: String,
    /// By topic and partition. A row without a partition is for all those that have none of their own.
    pub rows: BTreeMap<(String, Option<u32>), Rates>,
}

impl TrafficTable {
    pub(super) fn of(table: &Table, topic: Column<'_>, warnings: &mut Vec<Diagnostic>) -> Result<Self, Invalid> {
        let partition = table.find("partition")?;
        let (written, read) = (rate_column(table, "in")?, rate_column(table, "out")?);
        if written.is_none() && read.is_none() {
            return Err(topic.header_error("a table of traffic needs a column \"bytes_in\" or \"bytes_out\"").into());
        }
        let mut report = Invalid::default();
        let rates = [written, read].map(|column| column.map_or(vec![0.0; table.len()], |it| rates(it, &mut report)));
        let mut rows = BTreeMap::new();
        for (row, (&written, &read)) in rates[0].iter().zip(&rates[1]).enumerate() {
            let stated = partition.map(|column| (column, column.text(row))).filter(|cell| !cell.1.is_empty());
            let found = stated.map(|(column, text)| {
                let fault = || column.error(row, format!("{} is not the number of a partition", quoted(text)));
                number(text.strip_suffix(".0").unwrap_or(text)).ok_or_else(fault)
            });
            match found.transpose() {
                Ok(found) if rows.insert((topic.text(row).into(), found), [written, read]).is_none() => {}
                Ok(_) => report.error_with(|| topic.error(row, "an earlier row is about the same; add them up")),
                Err(error) => report.error_with(|| error),
            }
        }
        if report.has_errors() {
            return Err(report);
        }
        let unused = table.columns().filter(|&column| ![Some(topic), partition, written, read].contains(&Some(column)));
        warnings.extend(table.warnings().iter().cloned().chain(report.warnings));
        warnings.extend(unused.map(|it| it.header_error("not used; only the topic, the partition and the bytes are")));
        Ok(Self { file: table.name().into(), rows })
    }
}

/// For the `direction` in: `bytes_in`, `in (MB/s)` or `BytesInPerSec`.
fn rate_column<'a>(table: &'a Table, direction: &str) -> Result<Option<Column<'a>>, Invalid> {
    let mut found = table.columns().filter(|column| {
        let header = column.header().to_lowercase();
        let mut words = header.strip_prefix("bytes").unwrap_or(&header).split(|c: char| !c.is_alphabetic());
        words.find(|word| !word.is_empty()).is_some_and(|word| word.trim_end_matches("persec") == direction)
    });
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            Err(second.header_error(format!("{} means the same; remove one", quoted(first.header()))).into())
        }
        (first, _) => Ok(first),
    }
}

fn rates(column: Column<'_>, report: &mut Invalid) -> Vec<f64> {
    let mut how = NumberOptions::default();
    how.measure = "bytes".into();
    let numbers = column.numbers(&how, report);
    if numbers.unit().is_some_and(|unit| !unit.is_size()) {
        report.error_with(|| column.header_error("the unit must be one of size, such as MB/s"));
        return numbers.values().to_vec();
    }
    let rates = numbers.in_unit(Unit::BYTE);
    for (row, _) in rates.iter().enumerate().filter(|row| !(0.0..=1e18).contains(row.1)) {
        report.error_with(|| column.error(row, format!("{} is not from 0 to an exabyte", quoted(column.text(row)))));
    }
    rates
}
