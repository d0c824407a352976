//! Reading a problem into a draft.

use std::cell::RefCell;

use serde::Deserializer;

use super::{Beside, ReadError, merge, read_format, tables};
use crate::{
    Constraint, DynamicValues, Goal, Invalid, Name, PlanLimits, Problem, ProblemBuilder, TableFiles, Values,
    draft::{Draft, Lists, Parts},
    selector::set_selector_aside,
    specs::read_spec_entry,
    validate,
    value::{Input, Value, read_fields, read_list, read_new, read_number, read_selecting},
};

const KEYS: &[&str] = &[
    "format",
    "objectName",
    "containerName",
    "tables",
    "assignment",
    "unassigned",
    "placement",
    "scopes",
    "partitions",
    "objectDimensions",
    "containerDimensions",
    "scopeDimensions",
    "dynamicDimensions",
    "routingConfigs",
    "routingDimensions",
    "units",
    "plan",
    "constraintPolicy",
    "constraints",
    "goals",
];

/// Gives what a problem's tables hold, or reports why they cannot be read at all and gives nothing.
pub type LoadTables<'a> = dyn FnMut(&TableFiles, &Beside<'_>, &mut Invalid) -> Option<ProblemBuilder> + 'a;

/// Reads and validates a problem, and reports every error that can be found. It opens no files, so it refuses `tables`.
pub fn read_problem<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Problem, ReadError<D::Error>> {
    read_problem_with(deserializer, &mut refuse_tables)
}

/// Loads no tables, for a problem that may come from anyone and must not reach the files around it.
pub fn refuse_tables(_: &TableFiles, _: &Beside<'_>, report: &mut Invalid) -> Option<ProblemBuilder> {
    report.error("/tables", "only a problem that is read from a file can name other files");
    None
}

/// As [`read_problem`], with a way to load the files that `tables` names.
pub fn read_problem_with<'de, D: Deserializer<'de>>(
    deserializer: D,
    load: &mut LoadTables<'_>,
) -> Result<Problem, ReadError<D::Error>> {
    let mut draft = Draft { object_name: "object".into(), container_name: "container".into(), ..Draft::default() };
    let (mut report, mut newer, selections) = (Invalid::default(), None, RefCell::default());
    let (mut has_assignment, mut has_tables) = (false, false);
    let syntax = read_selecting(deserializer, Some(&selections), &mut report, &mut |document, report| {
        read_fields(document, report, KEYS, &mut |index, input, report| match KEYS[index] {
            "format" => newer = read_format(input, report),
            key => {
                has_assignment |= key == "assignment" && matches!(input, Input::Map(..));
                has_tables |= key == "tables";
                read_section(key, input, &mut draft, report);
            }
        });
    });
    if let Some(newer) = newer {
        return Err(newer.into());
    }
    if syntax.is_err() {
        return Err(ReadError { invalid: report, syntax: syntax.err() });
    }
    (draft.shorthands.selections, draft.shorthands.has_assignment) = (selections.into_inner(), has_assignment);
    // Without the containers and objects, every name would be unknown.
    if has_tables && tables::expand(&mut draft, load, &mut report).is_none() {
        return Err(report.into());
    }
    if !has_assignment && !has_tables {
        let missing = Invalid::new("/assignment", "a problem needs an assignment: each container with its objects");
        return Err(merge(report, missing).into());
    }
    let files = draft.shorthands.tables.clone();
    let validated = validate::problem(draft);
    let mut checked = match &validated {
        Ok(problem) => Invalid { warnings: problem.warnings().to_vec(), ..Invalid::default() },
        Err(checked) => checked.clone(),
    };
    checked.errors.iter_mut().chain(&mut checked.warnings).for_each(|found| files.redirect(&mut found.path));
    let report = merge(report, checked);
    match validated {
        Ok(problem) if !report.has_errors() => Ok(Problem { warnings: report.warnings.into(), ..problem }),
        _ => Err(report.into()),
    }
}

fn read_section(key: &str, input: Input<'_>, draft: &mut Draft, report: &mut Invalid) {
    match key {
        "objectName" => draft.object_name.read(input, report),
        "containerName" => draft.container_name.read(input, report),
        "tables" => draft.shorthands.tables = TableFiles::read(input, report),
        "assignment" => draft.assignment = read_lists(input, report, |members, _| Some(members)),
        "unassigned" => {
            input.items(report, &mut |object, report| object.name(report, |name| draft.unassigned.push(name)))
        }
        "placement" => draft.placement.read(input, report),
        "scopes" => draft.scopes = read_parts(input, report, read_members),
        "partitions" => draft.partitions = read_parts(input, report, read_members),
        "objectDimensions" => draft.object_dimensions = read_tables(input, report),
        "containerDimensions" => draft.container_dimensions = read_tables(input, report),
        "scopeDimensions" => draft.scope_dimensions = read_parts(input, report, read_tables),
        "dynamicDimensions" => draft.dynamic_dimensions = read_parts(input, report, read_dynamic),
        "routingConfigs" => draft.routing_configs = read_parts(input, report, read_new),
        "routingDimensions" => draft.routing_dimensions = read_parts(input, report, read_new),
        "units" => draft.units = read_parts(input, report, read_new),
        "plan" => draft.plan_limits = PlanLimits::read(input, report),
        "constraintPolicy" => draft.policy.read(input, report),
        "constraints" => draft.constraints = read_list(input, report, read_constraint),
        "goals" => draft.goals = read_list(input, report, read_goal),
        _ => unreachable!("every key has a section"),
    }
}

fn read_parts<T>(input: Input<'_>, report: &mut Invalid, read: fn(Input<'_>, &mut Invalid) -> T) -> Parts<T> {
    let mut parts = Vec::new();
    input.entries(report, &mut |name, part, report| parts.push((Name::from(name), read(part, report))));
    parts
}

fn read_members(input: Input<'_>, report: &mut Invalid) -> Lists {
    read_lists(input, report, set_selector_aside)
}

fn read_lists(
    input: Input<'_>,
    report: &mut Invalid,
    as_list: impl for<'a> Fn(Input<'a>, &mut Invalid) -> Option<Input<'a>>,
) -> Lists {
    let mut lists = Lists::default();
    input.entries(report, &mut |key, members, report| {
        // In YAML, `h2:` is the natural way to write an empty container.
        if let Some(members) = as_list(members, report).filter(|members| !members.is_null()) {
            members.items(report, &mut |member, report| member.name(report, |name| lists.members.push(name)));
        }
        lists.close(key);
    });
    lists
}

fn read_tables(input: Input<'_>, report: &mut Invalid) -> Parts<Values> {
    read_parts(input, report, read_values)
}

fn read_values(input: Input<'_>, report: &mut Invalid) -> Values {
    const KEYS: &[&str] = &["default", "values"];
    let mut values = Values::default();
    read_fields(input, report, KEYS, &mut |index, input, report| match KEYS[index] {
        "default" => values.default.read(input, report),
        _ => input.entries(report, &mut |name, value, report| match value {
            _ if value.is_null() => {}
            Input::List(_) => {
                value.items(report, &mut |number, report| values.vector_numbers.push(read_number(number, report)));
                values.close_vector(name);
            }
            number => values.push(name, read_number(number, report)),
        }),
    });
    values
}

fn read_dynamic(input: Input<'_>, report: &mut Invalid) -> DynamicValues {
    const KEYS: &[&str] = &["scope", "partition", "default", "values"];
    let mut table = DynamicValues::default();
    read_fields(input, report, KEYS, &mut |index, input, report| match KEYS[index] {
        "scope" => table.scope.read(input, report),
        "partition" => table.partition.read(input, report),
        "default" => table.default.read(input, report),
        _ => input.entries(report, &mut |item, sizes, report| {
            sizes.entries(report, &mut |key, size, report| {
                table.keys.members.push(key);
                table.numbers.push(read_number(size, report));
            });
            table.keys.close(item);
        }),
    });
    table
}

/// A negative position is left for validation to refuse, as one that is too high.
fn read_position(input: Input<'_>, report: &mut Invalid) -> usize {
    usize::try_from(read_new::<i32>(input, report)).unwrap_or(usize::MAX)
}

fn read_constraint(input: Input<'_>, report: &mut Invalid) -> Constraint {
    let mut entry = Constraint::new(crate::Spec::blank());
    let options = ["policy", "invalidCost", "invalidState", "tuplePosIfBroken"];
    entry.spec = read_spec_entry(input, report, &options, &mut |key, input, report| {
        entry.has_charges |= key != "policy";
        match key {
            "policy" => (entry.policy, entry.has_policy) = (read_new(input, report), true),
            "invalidCost" => entry.invalid_cost.read(input, report),
            "invalidState" => entry.invalid_state.read(input, report),
            _ => entry.tuple_pos_if_broken = read_position(input, report),
        }
    });
    entry
}

fn read_goal(input: Input<'_>, report: &mut Invalid) -> Goal {
    let mut entry = Goal::new(crate::Spec::blank());
    entry.spec = read_spec_entry(input, report, &["weight", "tuplePos"], &mut |key, input, report| match key {
        "weight" => entry.weight.read(input, report),
        _ => entry.tuple_pos = read_position(input, report),
    });
    entry
}
