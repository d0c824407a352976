//! Sizes and capacities.

use std::{iter::repeat_n, sync::Arc};

use super::{Lookup, UNKNOWN, check_not_negative, check_number, each_part, find_part, find_scope, resolve};
use crate::{
    Diagnostic, Dimension, DynamicDimension, DynamicValues, Invalid, Map, Name, Names, ObjectId, Scope, Values,
    draft::{Draft, Lists, Parts, locate, names_of},
    limits::MAX_VECTOR_WIDTH,
    names::{NameList, span},
    pointer,
    problem::Tables,
    suggest::{nearest, quoted, unknown},
    tables::CapacityTable,
    value::repeated_key,
};

/// A vector that is too long is an error, and takes no room.
fn width(values: &Values) -> usize {
    values.vectors().map(|(_, vector)| vector.len()).filter(|&len| len <= MAX_VECTOR_WIDTH).fold(1, usize::max)
}

fn is_sparse(values: &Values, objects: usize) -> bool {
    values.default.unwrap_or(0.0) == 0.0 && values.vector_owners.is_empty() && values.names.len() * 8 < objects
}

/// The number of entries in the dense tables. A small file can ask for many, so they are counted before any is made.
pub(super) fn cells(draft: &Draft, tables: &Tables) -> usize {
    let dense = draft.object_dimensions.iter().filter(|(_, values)| !is_sparse(values, tables.objects.len()));
    let by_object = dense.map(|(_, values)| width(values)).sum::<usize>();
    let most_keys = |parts: &Parts<Lists>| parts.iter().map(|(_, lists)| lists.keys.len()).max().unwrap_or(0);
    [
        (tables.objects.len(), by_object + draft.partitions.len()),
        (tables.containers.len(), draft.scopes.len()),
        (most_keys(&draft.partitions), 3 * draft.routing_configs.len() + 2 * draft.routing_dimensions.len()),
    ]
    .into_iter()
    .fold(0, |cells: usize, (rows, columns)| cells.saturating_add(rows.saturating_mul(columns)))
}

fn value_path(names: &NameList, at: usize) -> String {
    pointer("/values", names.get(at))
}

/// Reports each key of a table's `values` that has the number of an earlier one.
fn check_distinct(written: &NameList, ids: &[u32], names: &Names, report: &mut Invalid) {
    let mut seen = vec![0u64; names.len().div_ceil(64)];
    for (at, &id) in ids.iter().enumerate().filter(|&(_, &id)| id != UNKNOWN) {
        let (word, bit) = (&mut seen[id as usize / 64], 1 << (id % 64));
        if *word & bit != 0 {
            report.error_with(|| Diagnostic::new(value_path(written, at), repeated_key(written.get(at))));
        }
        *word |= bit;
    }
}

/// The lowest number that is not among `ids`.
fn first_left_out(ids: &[u32]) -> u32 {
    let mut seen = vec![false; ids.len()];
    ids.iter().filter(|&&id| (id as usize) < ids.len()).for_each(|&id| seen[id as usize] = true);
    seen.iter().take_while(|&&seen| seen).count() as u32
}

pub(super) fn sizes(name: &str, values: Values, tables: &Tables, last: &mut Lookup, report: &mut Invalid) -> Dimension {
    let ids = last.objects(&values.names, tables, &|at| value_path(&values.names, at), report);
    check_distinct(&values.names, &ids, &tables.objects, report);
    let default = values.default.unwrap_or(0.0);
    check_number(default, || "/default".to_owned(), report);
    let objects = tables.objects.len();
    // An object that is declared twice would be counted as left out.
    if values.default.is_none() && ids.len() < objects && !tables.objects.has_repeats() {
        let (what, first) = (&tables.object_name, quoted(tables.objects.name(first_left_out(&ids))));
        let who = match objects - ids.len() - 1 {
            0 => format!("{what} {first} has no value and uses 0"),
            others => format!("{what} {first} and {others} more have no value and use 0"),
        };
        report.warn(pointer("/objectDimensions", name), format!("{who}; write a \"default\" if that is meant"));
    }
    for (at, &number) in values.numbers.iter().enumerate() {
        check_number(number, || value_path(&values.names, at), report);
    }
    let dimension = if is_sparse(&values, objects) {
        let mut sizes: Vec<_> = known(&ids, &values).map(|(id, size)| (ObjectId(id), size)).collect();
        sizes.sort_unstable_by_key(|entry| entry.0);
        Dimension::Sparse(sizes.into())
    } else {
        dense_sizes(&values, &ids, objects, report)
    };
    *last = Lookup { written: values.names, ids };
    dimension
}

fn known<'a>(ids: &'a [u32], values: &'a Values) -> impl Iterator<Item = (u32, f64)> + 'a {
    ids.iter().copied().zip(values.numbers.iter().copied()).filter(|&(id, _)| id != UNKNOWN)
}

fn dense_sizes(values: &Values, ids: &[u32], objects: usize, report: &mut Invalid) -> Dimension {
    let default = values.default.unwrap_or(0.0);
    // Made where they will stay, as a copy would cost as much again.
    let mut shared: Vec<Arc<[f64]>> = (0..width(values)).map(|_| repeat_n(default, objects).collect()).collect();
    let mut columns: Vec<_> = shared.iter_mut().map(Arc::make_mut).collect();
    for column in &mut columns {
        known(ids, values).for_each(|(id, size)| column[id as usize] = size);
    }
    for (at, vector) in values.vectors() {
        let path = || value_path(&values.names, at);
        if vector.len() > MAX_VECTOR_WIDTH {
            report.error(path(), format!("a vector of {} is too long: the limit is {MAX_VECTOR_WIDTH}", vector.len()));
        }
        for (index, &number) in vector.iter().enumerate() {
            check_number(number, || pointer(&path(), index), report);
        }
        if ids[at] != UNKNOWN {
            for (index, column) in columns.iter_mut().enumerate() {
                column[ids[at] as usize] = vector.get(index).copied().unwrap_or(default);
            }
        }
    }
    if shared.len() == 1 { Dimension::Plain(shared.remove(0)) } else { Dimension::Vector(shared) }
}

pub(super) fn dynamic(values: DynamicValues, tables: &Tables, report: &mut Invalid) -> Option<Dimension> {
    let DynamicValues { scope, partition, default, keys: Lists { keys: items, members, ends }, numbers } = values;
    check_number(default, || "/default".to_owned(), report);
    let scope = find_scope(tables, &scope, report);
    let partition = match partition {
        Some(name) => Some(find_part(&tables.partitions, "partition", &name, "partition", report)?.clone()),
        None => None,
    };
    let (names, what) = match &partition {
        Some(partition) => (&partition.groups, "group"),
        None => (&tables.objects, tables.object_name.as_str()),
    };
    if partition.as_ref().is_some_and(|partition| partition.overlaps) {
        report.error("/partition", "the groups of this partition overlap, so an object would have two sizes");
    }
    let path = |at| pointer(&value_path(&items, locate(&ends, at).0), members.get(at));
    let keys = resolve(&members, names, what, &path, report);
    let scope = scope?;
    let mut rows: Vec<(u32, usize)> =
        resolve(&items, &scope.items, &scope.name, &|at| value_path(&items, at), report).into_iter().zip(0..).collect();
    rows.sort_unstable();

    let mut entries: Vec<(u32, u32, f64)> = Vec::with_capacity(keys.len());
    let mut previous = UNKNOWN;
    for (item, row) in rows {
        let repeated = |name| Diagnostic::new(value_path(&items, row), repeated_key(name));
        if std::mem::replace(&mut previous, item) == item && item != UNKNOWN {
            report.error_with(|| repeated(items.get(row)));
        }
        let start = entries.len();
        for at in span(&ends, row) {
            check_number(numbers[at], || path(at), report);
            entries.push((item, keys[at], numbers[at]));
        }
        entries[start..].sort_unstable_by_key(|entry| entry.1);
        for pair in entries[start..].windows(2).filter(|pair| pair[0].1 == pair[1].1 && pair[0].1 != UNKNOWN) {
            let name = names.name(pair[0].1);
            report.error_with(|| Diagnostic::new(pointer(&value_path(&items, row), name), repeated_key(name)));
        }
    }
    Some(Dimension::Dynamic(DynamicDimension { scope, partition, default, entries: entries.into() }))
}

pub(super) fn capacities(
    of_containers: Parts<Values>,
    of_scopes: Parts<Parts<Values>>,
    tables: &mut Tables,
    report: &mut Invalid,
) {
    let used: Names = tables.dimensions.keys().collect();
    let declare = |scope: &Scope, section: &str, name: Name, values, tables: &mut Tables, report: &mut Invalid| {
        if used.find(&name).is_none() {
            let near = if report.more_warnings == 0 { nearest(&name, used.iter()) } else { None };
            let hint = near.map_or(String::new(), |n| format!("; did you mean {}?", quoted(n)));
            let message = format!("no {} uses the dimension {}{hint}", tables.object_name, quoted(&name));
            report.warn(pointer(section, &name), message);
            tables.dimensions.insert(&name, Dimension::CapacityOnly);
        }
        let capacities = capacity_table(&values, scope, report);
        (name, capacities)
    };

    let scope = tables.scopes[&tables.container_name].clone();
    let mut declared = Vec::new();
    each_part(of_containers, "containerDimensions", report, |name, values, report| {
        declared.push(declare(&scope, "/containerDimensions", name, values, tables, report));
    });
    tables.capacities.insert(&scope.name, Map::from_iter(declared));

    let mut seen = Map::new();
    crate::value::within(report, "scopeDimensions", |report| {
        for (scope_name, parts) in of_scopes {
            let scope = match tables.scopes.get(&scope_name) {
                _ if seen.insert(&scope_name, ()).is_some() => Err(repeated_key(&scope_name)),
                None => Err(unknown("scope", &scope_name, names_of(&tables.scopes).skip(1))),
                Some(scope) if scope.is_containers => Err("give these under \"containerDimensions\"".to_owned()),
                Some(scope) => Ok(scope.clone()),
            };
            let Ok(scope) = scope.map_err(|message| report.error(pointer("", &scope_name), message)) else { continue };
            let section = pointer("/scopeDimensions", &scope_name);
            let mut declared = Vec::new();
            each_part(parts, &scope_name, report, |name, values, report| {
                declared.push(declare(&scope, &section, name, values, tables, report));
            });
            tables.capacities.insert(scope_name, Map::from_iter(declared));
        }
    });
}

fn capacity_table(values: &Values, scope: &Scope, report: &mut Invalid) -> CapacityTable {
    let ids = resolve(&values.names, &scope.items, &scope.name, &|at| value_path(&values.names, at), report);
    check_distinct(&values.names, &ids, &scope.items, report);
    let default = values.default.unwrap_or(1.0);
    check_not_negative(default, "a capacity", || "/default".to_owned(), report);
    for (at, _) in values.vectors() {
        report.error(value_path(&values.names, at), "expected a number, found a list: only objects have vectors");
    }
    for (at, &number) in values.numbers.iter().enumerate() {
        check_not_negative(number, "a capacity", || value_path(&values.names, at), report);
    }
    CapacityTable { default: values.default, listed: known(&ids, values).collect() }
}
