//! From a problem's `tables` to its containers, objects, scopes, partitions and dimensions.

mod dimensions;
mod gaps;
mod names;
mod open;

use std::panic::resume_unwind;
use std::path::Path;
use std::thread;

pub(crate) use names::is_placeholder;
use names::{Grouped, Key};
use open::Opened;
use trimtab_model::document::Beside;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{Invalid, Names, Problem, ProblemBuilder, TableFile, TableFiles, pointer};

use crate::table::Table;

/// Reads the tables, whose paths start from `folder`. A cell that is reported is mended, so that checking can go on.
pub(crate) fn from_files(
    folder: &Path,
    files: &TableFiles,
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> Option<ProblemBuilder> {
    let mut open = |file: &Option<TableFile>| file.as_ref().map(|file| open::table(folder, file, report));
    let (containers, objects) = (open(&files.containers), open(&files.objects));
    from_tables(files, [&containers, &objects].map(|table| table.as_ref().and_then(Option::as_ref)), beside, report)
}

/// As [`from_files`], for tables of containers and objects that have been read.
pub(crate) fn from_tables(
    files: &TableFiles,
    tables: [Option<&Table>; 2],
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> Option<ProblemBuilder> {
    let [containers, objects] = [(&files.containers, tables[0]), (&files.objects, tables[1])]
        .map(|(file, table)| file.as_ref().map(|file| Opened::new(file, table?, report)));
    let (containers, objects) = match (containers, objects) {
        (Some(None), _) | (_, Some(None)) => return None,
        (containers, objects) => (containers.flatten(), objects.flatten()),
    };
    let (containers, objects, mut of_numbers) = (containers.as_ref(), objects.as_ref(), Invalid::default());
    // The numbers take about as long as the names, and need nothing of them.
    let ((mut builder, rows), numbers) = thread::scope(|threads| {
        let numbers = threads.spawn(|| dimensions::read(containers, objects, beside, &mut of_numbers));
        (add_names(containers, objects, beside, report), numbers.join())
    });
    let (capacities, sizes, units) = numbers.unwrap_or_else(|panic| resume_unwind(panic));
    report.extend(of_numbers);
    builder = units.iter().fold(builder, |builder, (dimension, measure)| builder.unit(dimension, measure.to_string()));
    if let (Some(table), Some(Rows { names, rows })) = (containers, &rows[0]) {
        for (dimension, values) in table.file.dimensions.iter().zip(capacities) {
            let of_extra = |name: &str| table.file.extra[name].dimensions.get(&dimension.name).copied().unwrap_or(0.0);
            let values =
                rows.iter().map(|&row| values[row as usize]).chain(names.iter().skip(rows.len()).map(of_extra));
            builder = builder.container_dimension(&dimension.name, names.iter().zip(values));
        }
    }
    if let (Some(table), Some(Rows { names, rows })) = (objects, &rows[1]) {
        for (dimension, values) in table.file.dimensions.iter().zip(sizes) {
            let values = rows.iter().map(|&row| values[row as usize]);
            builder = builder.object_dimension(&dimension.name, names.iter().zip(values));
        }
    }
    Some(builder)
}

/// What a table declares, and the row of each. The `extra` containers come last, and have none.
struct Rows {
    names: Names,
    rows: Vec<u32>,
}

/// All but the dimensions, with the containers and the objects that they are to be given for.
fn add_names(
    containers: Option<&Opened<'_>>,
    objects: Option<&Opened<'_>>,
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> (ProblemBuilder, [Option<Rows>; 2]) {
    let builder = Problem::builder(beside.object_name, beside.container_name);
    let (builder, of_containers) = match containers {
        Some(table) => add_containers(builder, table, beside, report),
        None => (builder, None),
    };
    let declared = of_containers.as_ref().map(|rows| rows.names.clone()).or_else(|| beside.containers.clone());
    let (builder, of_objects) = match objects {
        Some(table) => add_objects(builder, table, declared, beside, report),
        None => (builder.empty_containers(declared.unwrap_or_default().iter()), None),
    };
    (builder, [of_containers, of_objects])
}

fn add_containers(
    mut builder: ProblemBuilder,
    table: &Opened<'_>,
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> (ProblemBuilder, Option<Rows>) {
    let what = beside.container_name;
    let (mut names, rows) = table.id.distinct(what, report);
    let extra: Vec<_> =
        table.file.extra.iter().filter(|(name, _)| check_extra(table.file, name, &names, report)).collect();
    for (name, _) in &extra {
        names.intern(name);
    }
    for (scope, key) in table.file.groupings.iter().zip(&table.groupings) {
        let of_extra = extra.iter().map(|(_, extra)| extra.scopes.get(&scope.name).map_or("", |item| item).into());
        let items = Grouped::by_name(rows.iter().map(|&row| key.text(row as usize)).chain(of_extra));
        match beside.scope_uses.get(&scope.name) {
            Some(used) => {
                gaps::check_cells(&scope.name, key, used, what, report);
                gaps::check_extra(&scope.name, table.file, used, report);
                gaps::check_lookalikes(key, &items, used, report);
            }
            None => key.warn_of_lookalikes(&items, report),
        }
        builder = builder.scope(&scope.name, items.lists(&names));
    }
    (builder, Some(Rows { names, rows }))
}

/// Whether an entry of `extra` is a new container.
fn check_extra(file: &TableFile, name: &str, rows: &Names, report: &mut Invalid) -> bool {
    let (path, extra) = (pointer(&pointer(&file.path, "extra"), name), &file.extra[name]);
    if name.is_empty() || rows.find(name).is_some() {
        report.error(path, format!("{} is in the table already, or is no name", quoted(name)));
        return false;
    }
    let scopes: Vec<_> = file.groupings.iter().map(|scope| scope.name.as_str()).collect();
    let dimensions: Vec<_> = file.dimensions.iter().map(|dimension| dimension.name.as_str()).collect();
    for scope in extra.scopes.keys().filter(|scope| !scopes.contains(&scope.as_str())) {
        report.error(pointer(&pointer(&path, "scopes"), scope), unknown("scope", scope, scopes.iter().copied()));
    }
    let path = pointer(&path, "dimensions");
    for dimension in extra.dimensions.keys().filter(|dimension| !dimensions.contains(&dimension.as_str())) {
        report.error(pointer(&path, dimension), unknown("dimension", dimension, dimensions.iter().copied()));
    }
    for dimension in dimensions.iter().filter(|dimension| !extra.dimensions.contains_key(dimension)) {
        report.error(&path, format!("the capacity in {} is missing", quoted(dimension)));
    }
    true
}

fn add_objects(
    mut builder: ProblemBuilder,
    table: &Opened<'_>,
    containers: Option<Names>,
    beside: &Beside<'_>,
    report: &mut Invalid,
) -> (ProblemBuilder, Option<Rows>) {
    let (names, rows) = table.id.distinct(beside.object_name, report);
    if rows.is_empty() {
        report.warn_with(|| table.id.0[0].header_error("there are no rows under the header"));
    }
    let starts = starts(table, &rows, containers, beside.container_name, report);
    builder = builder.assignment(starts.lists(&names)).unassigned(starts.in_none(&names));
    for (partition, key) in table.file.groupings.iter().zip(&table.groupings) {
        let groups = Grouped::by_name(rows.iter().map(|&row| key.text(row as usize)));
        key.warn_of_lookalikes(&groups, report);
        builder = builder.partition(&partition.name, groups.lists(&names));
    }
    (builder, Some(Rows { names, rows }))
}

/// The objects by container. If nothing else declares the containers, they are those that objects are in.
fn starts(table: &Opened<'_>, rows: &[u32], containers: Option<Names>, what: &str, report: &mut Invalid) -> Grouped {
    let Some(column) = table.container else {
        if let Ok(Some(column)) = table.table.find(what) {
            let message = format!("no object has a place; to start from this column, set `container: {what}`");
            report.warn_with(|| column.header_error(message));
        }
        return Grouped::new(containers.unwrap_or_default(), vec![None; rows.len()]);
    };
    let containers = containers.unwrap_or_else(|| column.texts().filter(|name| !name.is_empty()).collect());
    // One missing container would otherwise be reported for each of its objects.
    let mut reported = std::collections::HashSet::new();
    let find = |&row: &u32| {
        let name = column.text(row as usize);
        let found = containers.find(name);
        if found.is_none() && !name.is_empty() && !column.is_uncalculated(row as usize) && reported.insert(name) {
            let message = || match unknown(what, name, containers.iter()) {
                _ if name.contains("->") => {
                    format!("{} is a move in progress; list the objects again when it has ended", quoted(name))
                }
                unknown if is_placeholder(name) => {
                    format!("{unknown}; if it means that there is none, set `empty: {}`", quoted(name))
                }
                unknown => unknown,
            };
            report.error_with(|| column.error(row as usize, message()));
        }
        found
    };
    let places = rows.iter().map(find).collect();
    Grouped::new(containers, places)
}
