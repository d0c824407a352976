//! Turns a draft into a problem, and reports everything that is wrong with it.
//!
//! A part with errors is still built as far as it can be, so that what refers to it can be checked too.

mod dimensions;
mod entries;
mod membership;
mod placement;
mod routing;
mod selectors;

use std::sync::{Arc, OnceLock};

pub(crate) use entries::entries;
pub(crate) use membership::listed_twice;

use crate::{
    Diagnostic, Dimension, Invalid, Map, Name, Names, Problem,
    draft::{Draft, Parts, names_of},
    limits::{MAX_CELLS, MAX_MAGNITUDE, MAX_NAMES},
    names::NameList,
    pointer,
    problem::Tables,
    suggest::unknown,
    value::{repeated_key, within},
};

/// The number of a name that was not found.
pub(crate) const UNKNOWN: u32 = u32::MAX;

pub(crate) fn problem(mut draft: Draft) -> Result<Problem, Invalid> {
    if (draft.assignment.members.len() + draft.unassigned.len()).max(draft.assignment.keys.len()) > MAX_NAMES {
        return Err(Invalid::new("/assignment", format!("there are more than {MAX_NAMES} objects or containers")));
    }
    let mut report = Invalid::default();
    let mut tables = membership::assignment(&mut draft, &mut report);
    let cells = dimensions::cells(&draft, &tables);
    if cells > MAX_CELLS {
        report.error("", format!("the tables would hold {cells} values, and the limit is {MAX_CELLS}"));
        return Err(report);
    }
    let mut selectors = selectors::Selectors::new(&mut draft.shorthands.selections);
    selectors.declare(draft.scopes, "scopes", &mut tables, &mut report, &mut membership::scope);
    let mut lookup = Lookup::default();
    selectors.declare(draft.partitions, "partitions", &mut tables, &mut report, &mut |name, groups, tables, report| {
        membership::partition(name, groups, tables, &mut lookup, report);
    });
    selectors.fill(&mut draft.constraints, &mut draft.goals, &mut draft.routing_configs, &tables, &mut report);
    let configs: Names = draft.routing_configs.iter().map(|(name, _)| name).collect();
    each_part(draft.routing_configs, "routingConfigs", &mut report, |name, config, report| {
        routing::config(name, config, &mut tables, report);
    });
    each_part(draft.object_dimensions, "objectDimensions", &mut report, |name, values, report| {
        let sizes = dimensions::sizes(&name, values, &tables, &mut lookup, report);
        declare_dimension(name, Some(sizes), &mut tables, report);
    });
    each_part(draft.dynamic_dimensions, "dynamicDimensions", &mut report, |name, values, report| {
        declare_dimension(name, dimensions::dynamic(values, &tables, report), &mut tables, report);
    });
    each_part(draft.routing_dimensions, "routingDimensions", &mut report, |name, values, report| {
        declare_dimension(name, routing::dimension(&values, &configs, &tables, report), &mut tables, report);
    });
    dimensions::capacities(draft.container_dimensions, draft.scope_dimensions, &mut tables, &mut report);
    each_part(draft.units, "units", &mut report, |name, unit, report| match unit.parse() {
        _ if !tables.dimensions.contains_key(&name) => {
            report.error("", unknown("dimension", &name, names_of(&tables.dimensions)));
        }
        Ok(measure) => drop(tables.units.insert(name, measure)),
        Err(cause) => report.error("", cause),
    });
    within(&mut report, "placement", |report| placement::check(&tables, report));
    entries(&mut draft.constraints, &mut draft.goals, draft.policy, &mut report);
    if report.has_errors() {
        return Err(report);
    }
    let problem = Problem {
        tables: Arc::new(tables),
        constraints: draft.constraints.into(),
        goals: draft.goals.into(),
        warnings: report.warnings.into(),
        digest: Arc::default(),
        shorthands: Arc::new(draft.shorthands),
    };
    problem.plan_limits().resolve(&problem, "/plan")?;
    Ok(problem)
}

fn empty_tables(draft: &Draft) -> Tables {
    let count_name = Name::from(format!("{}_count", draft.object_name));
    Tables {
        object_name: draft.object_name.clone(),
        container_name: draft.container_name.clone(),
        dimensions: [(&count_name, Dimension::Count)].into_iter().collect(),
        count_name,
        policy: draft.policy,
        objects: Arc::default(),
        containers: Arc::default(),
        given: Arc::default(),
        first_unassigned: 0,
        weights: None,
        placement: draft.placement.clone(),
        scopes: Map::new(),
        partitions: Map::new(),
        capacities: Map::new(),
        routings: Map::new(),
        units: Map::new(),
        plan_limits: draft.plan_limits.clone(),
        digest: OnceLock::new(),
    }
}

/// Calls `check` for each part whose name is new and not empty. Its errors are relative to the part.
fn each_part<T>(parts: Parts<T>, key: &str, report: &mut Invalid, mut check: impl FnMut(Name, T, &mut Invalid)) {
    let mut seen = Map::new();
    within(report, key, |report| {
        for (name, part) in parts {
            within(report, name.clone(), |report| match seen.insert(&name, ()) {
                Some(()) => report.error("", repeated_key(&name)),
                None if name.is_empty() => report.error("", EMPTY_NAME),
                None => check(name, part, report),
            });
        }
    });
}

const EMPTY_NAME: &str = "a name cannot be empty";

fn declare_dimension(name: Name, dimension: Option<Dimension>, tables: &mut Tables, report: &mut Invalid) {
    let section = match tables.dimensions.get(&name) {
        None => return drop(tables.dimensions.insert(name, dimension.unwrap_or(Dimension::CapacityOnly))),
        Some(Dimension::Count) => return report.error("", "this dimension is built in, and is 1 for every object"),
        Some(Dimension::Plain(_) | Dimension::Sparse(_) | Dimension::Vector(_)) => "objectDimensions",
        Some(_) => "dynamicDimensions",
    };
    report.error("", format!("this dimension is already declared in {section}"));
}

/// The entry of `map` that the field `key` names.
fn find_part<'a, T>(map: &'a Map<T>, what: &str, name: &str, key: &str, report: &mut Invalid) -> Option<&'a T> {
    let found = map.get(name);
    if found.is_none() {
        report.error_with(|| Diagnostic::new(pointer("", key), unknown(what, name, names_of(map))));
    }
    found
}

fn find_scope(tables: &Tables, name: &str, report: &mut Invalid) -> Option<Arc<crate::Scope>> {
    let name = if name.is_empty() { &tables.container_name } else { name };
    find_part(&tables.scopes, "scope", name, "scope", report).cloned()
}

/// The number of each name of `list`, or `UNKNOWN` and an error at `path(position)`.
pub(crate) fn resolve(
    list: &NameList,
    names: &Names,
    what: &str,
    path: &dyn Fn(usize) -> String,
    report: &mut Invalid,
) -> Vec<u32> {
    let ids = names.find_all(list);
    for (at, _) in ids.iter().enumerate().filter(|&(_, &id)| id == UNKNOWN) {
        report.error_with(|| Diagnostic::new(path(at), unknown(what, list.get(at), names.iter())));
    }
    ids
}

/// The last list of objects that was resolved. Tables that are made from the same rows list the same objects in the
/// same order, and one comparison is far cheaper than a look-up for each.
#[derive(Default)]
struct Lookup {
    written: NameList,
    ids: Vec<u32>,
}

impl Lookup {
    /// As [`resolve`], for objects.
    fn objects(
        &self,
        list: &NameList,
        tables: &Tables,
        path: &dyn Fn(usize) -> String,
        report: &mut Invalid,
    ) -> Vec<u32> {
        if *list == self.written && !self.ids.contains(&UNKNOWN) {
            return self.ids.clone();
        }
        resolve(list, &tables.objects, &tables.object_name, path, report)
    }
}

#[inline]
fn check_number(number: f64, path: impl FnOnce() -> String, report: &mut Invalid) {
    if !number.is_finite() {
        report.error_with(|| Diagnostic::new(path(), format!("expected a finite number, found {number}")));
    } else if number.abs() > MAX_MAGNITUDE {
        let message = || format!("{number:e} is too large: the limit is {MAX_MAGNITUDE:e}");
        report.error_with(|| Diagnostic::new(path(), message()));
    }
}

fn check_not_negative(number: f64, what: &str, path: impl FnOnce() -> String, report: &mut Invalid) {
    if number < 0.0 {
        report.error_with(|| Diagnostic::new(path(), format!("{what} cannot be negative, and this is {number:?}")));
    } else {
        check_number(number, path, report);
    }
}
