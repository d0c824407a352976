//! The columns of numbers, with each dimension's capacities and sizes in one unit.

use trimtab_model::document::Beside;
use trimtab_model::suggest::quoted;
use trimtab_model::{DimensionColumn, Invalid, Map, Measure, pointer};

use super::Opened;
use crate::table::{Column, NumberOptions, Numbers, Unit};

/// For each of a table's dimensions, a number for each row.
type Values = Vec<Vec<f64>>;

struct Side<'a> {
    described: &'a DimensionColumn,
    column: Column<'a>,
    numbers: Numbers,
}

/// The capacities, the sizes, and the unit of each dimension that has one.
pub(super) fn read(
    containers: Option<&Opened<'_>>,
    objects: Option<&Opened<'_>>,
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> (Values, Values, Map<Measure>) {
    let [capacities, sizes] = [containers, objects].map(|table| table.map_or(Vec::new(), |table| sides(table, report)));
    for side in &capacities {
        for (row, _) in side.numbers.values().iter().enumerate().filter(|&(_, &value)| value < 0.0) {
            report.error_with(|| side.column.error(row, "a capacity cannot be negative"));
        }
    }
    for side in capacities.iter().chain(&sizes) {
        if let Some(example) = side.numbers.written_unit().filter(|_| side.numbers.stated_unit().is_none())
            && beside.dimensions.contains(&side.described.name.as_str())
            && example.base() != Unit::CORE
        {
            let message =
                "has units, but the problem gives other numbers of this dimension without; to say what those are in";
            report.error_with(|| side.column.header_error(format!("{message}, {}", side.column.unit_setting(example))));
        }
    }
    let unit_of = |side: &Side<'_>| {
        let both = || capacities.iter().chain(&sizes).filter(|other| other.described.name == side.described.name);
        both().find_map(|side| side.numbers.stated_unit()).or(side.numbers.unit()).unwrap_or(Unit::ONE)
    };
    for capacity in &capacities {
        sizes
            .iter()
            .filter(|size| size.described.name == capacity.described.name)
            .for_each(|size| compare(capacity, size, report));
    }
    let converted = |side: &Side<'_>| side.numbers.in_unit(unit_of(side));
    let not_negative = |values: Vec<f64>| values.into_iter().map(|value| value.max(0.0)).collect();
    let measure = |side: &Side<'_>| {
        let unit = Some(unit_of(side)).filter(|&unit| unit != Unit::ONE)?;
        Some((side.described.name.clone(), Measure::new(unit, side.numbers.written_unit().unwrap_or(unit))))
    };
    let units = sizes.iter().chain(&capacities).filter_map(measure).collect();
    (capacities.iter().map(converted).map(not_negative).collect(), sizes.iter().map(converted).collect(), units)
}

fn sides<'a>(table: &Opened<'a>, report: &mut Invalid) -> Vec<Side<'a>> {
    let beside: Vec<_> = table.dimensions.iter().map(|column| column.header().to_owned()).collect();
    let read = |(described, &column): (&'a DimensionColumn, &Column<'a>)| {
        let unit = described.unit.as_deref().map(str::parse).transpose();
        let unit = unit.map_err(|cause| report.error(pointer(&described.path, "unit"), cause)).unwrap_or_default();
        let options = NumberOptions {
            unit,
            default: described.default,
            measure: described.name.to_string(),
            beside: beside.clone(),
        };
        Side { described, column, numbers: column.numbers(&options, report) }
    };
    table.file.dimensions.iter().zip(&table.dimensions).map(read).collect()
}

/// Refuses a capacity and a size that cannot be brought to one unit.
fn compare(capacity: &Side<'_>, size: &Side<'_>, report: &mut Invalid) {
    let place = |side: &Side<'_>| format!("{} of {}", quoted(side.column.header()), side.column.table().name());
    if let (Some(has), Some(uses)) = (capacity.numbers.unit(), size.numbers.unit())
        && !uses.converts_to(has)
    {
        let message =
            format!("it is in {uses}, and {} in {has}; if they are alike, give both one `unit`", place(capacity));
        report.error_with(|| size.column.header_error(message));
    }
    for (bare, other) in [(capacity, size), (size, capacity)] {
        // Whole cores are written bare beside `250m`.
        if let Some(example) = other.numbers.written_unit().filter(|_| other.numbers.unit() != Some(Unit::CORE))
            && bare.numbers.unit().or(other.numbers.stated_unit()).is_none()
            && let Some(row) = bare.numbers.values().iter().position(|&value| value != 0.0)
        {
            let (cell, setting) = (quoted(bare.column.text(row)), bare.column.unit_setting(example));
            report.error_with(|| {
                bare.column.error(row, format!("{cell} has no unit, but {} has units; {setting}", place(other)))
            });
        }
    }
}
