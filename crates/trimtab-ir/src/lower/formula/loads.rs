//! The parts of a formula that name dimensions, scopes and partitions.

use rustc_hash::FxHashMap;
use trimtab_model::Names;
use trimtab_model::suggest::{quoted, unknown};

use super::evaluate::Evaluator;
use super::parse::{Form, Keys, Tree};
use super::value::Value;
use super::{FIELD, Result, mistake};
use crate::Counting;
use crate::lower::{Dimension, Partition, Scope, Subset};

/// Stands for the count of objects, unless a dimension has this name.
const COUNT: &str = "count";

impl<'c> Evaluator<'c> {
    /// `splits` are a scope, a partition, both or neither.
    pub fn load(&self, counting: Counting, dimension: &Tree<'_>, splits: &[Tree<'_>]) -> Result<Value<'c>> {
        let dimension = self.dimension(dimension)?;
        let (items, groups) = match splits {
            [] => (None, None),
            [one] => self.scope_or_partition(keys(one)?)?,
            [scope, partition, ..] => (Some(self.scope(keys(scope)?)?), Some(self.partition(keys(partition)?)?)),
        };
        let load = items.as_ref().map_or_else(|| dimension.load(), |items| dimension.load_on(items)).counting(counting);
        let expr = groups.iter().fold(load, |load, groups| load.by(groups)).expr();
        Ok(Value { expr, items, groups })
    }

    pub fn capacity(&self, dimension: &Tree<'_>, scope: &Tree<'_>) -> Result<Value<'c>> {
        let (dimension, items) = (self.dimension(dimension)?, self.scope(keys(scope)?)?);
        Ok(Value { expr: items.capacities(&dimension).amounts(), items: Some(items), groups: None })
    }

    /// `entries` are pairs of a name and a number, and perhaps one bare number for all other names.
    pub fn table(&self, axis: &Tree<'_>, entries: &[Tree<'_>]) -> Result<Value<'c>> {
        let ((items, groups), mut listed, mut default) =
            (self.scope_or_partition(keys(axis)?)?, FxHashMap::default(), None);
        for entry in entries {
            let is_repeated = match &entry.form {
                Form::Pair(pair) => listed
                    .insert(keys(&pair[0])?.name.name().to_string(), (self.number(&pair[1])?, entry.first.at))
                    .is_some(),
                _ => default.replace(self.number(entry)?).is_some(),
            };
            if is_repeated {
                return mistake(entry.first.at, "this has a number already");
            }
        }
        let mut missing = None;
        let mut value = |name: &str| {
            let found = listed.remove(name).map(|entry| entry.0).or(default);
            missing = missing.take().or(found.is_none().then(|| quoted(name)));
            found.unwrap_or(0.0)
        };
        let expr = items.as_ref().map(|it| it.each(&mut value)).or(groups.as_ref().map(|it| it.each(&mut value)));
        match (listed.iter().min_by_key(|entry| entry.1.1), missing, expr) {
            (Some((name, &(_, at))), ..) => mistake(at, format!("{} is not among these names", quoted(name))),
            (_, None, Some(expr)) => Ok(Value { expr, items, groups }),
            (_, name, _) => mistake(
                axis.first.at,
                format!("{} has no number; list it, or end with one for all others", name.unwrap_or_default()),
            ),
        }
    }

    /// One of the two. A name that is both is the scope.
    pub fn scope_or_partition(&self, keys: &Keys<'_>) -> Result<(Option<Scope<'c>>, Option<Partition<'c>>)> {
        let (name, problem) = (keys.name.name(), self.cx.problem());
        match (problem.scope(&name), problem.partition(&name)) {
            (Some(_), _) => Ok((Some(self.scope(keys)?), None)),
            (_, Some(_)) => Ok((None, Some(self.partition(keys)?))),
            _ => {
                let known = problem.scope_names().chain(problem.partition_names());
                mistake(keys.name.at, unknown("scope or partition", &name, known))
            }
        }
    }

    fn dimension(&self, tree: &Tree<'_>) -> Result<Dimension<'c>> {
        let (keys, problem) = (keys(tree)?, self.cx.problem());
        match keys.name.name() {
            _ if !keys.listed.is_empty() => {
                mistake(keys.listed[0].at, "only a scope or a partition can be picked from")
            }
            name if problem.dimension(&name).is_some() => Ok(self.cx.dimension(FIELD, &name)),
            name if name == COUNT => Ok(self.cx.dimension(FIELD, problem.count_dimension())),
            name => mistake(keys.name.at, unknown("dimension", &name, problem.dimension_names().chain([COUNT]))),
        }
    }

    fn scope(&self, keys: &Keys<'_>) -> Result<Scope<'c>> {
        let (name, problem) = (keys.name.name(), self.cx.problem());
        match problem.scope(&name) {
            Some(scope) => picked(self.cx.scope(FIELD, &name), &scope.items, keys),
            None => mistake(keys.name.at, unknown("scope", &name, problem.scope_names())),
        }
    }

    fn partition(&self, keys: &Keys<'_>) -> Result<Partition<'c>> {
        let (name, problem) = (keys.name.name(), self.cx.problem());
        match problem.partition(&name) {
            Some(partition) => picked(self.cx.partition(FIELD, &name), &partition.groups, keys),
            None => mistake(keys.name.at, unknown("partition", &name, problem.partition_names())),
        }
    }
}

fn keys<'a, 't>(tree: &'a Tree<'t>) -> Result<&'a Keys<'t>> {
    match &tree.form {
        Form::Keys(keys) => Ok(keys),
        _ => mistake(tree.first.at, "expected a name; one that is not a plain word goes in quotes"),
    }
}

fn picked<'c, T>(all: Subset<'c, T>, names: &Names, keys: &Keys<'_>) -> Result<Subset<'c, T>> {
    if let Some(wrong) = keys.listed.iter().find(|token| names.find(&token.name()).is_none()) {
        return mistake(wrong.at, unknown(all.name(), &wrong.name(), names.iter()));
    }
    let listed = keys.listed.iter().map(|token| token.name());
    Ok(if keys.excludes || keys.listed.is_empty() { all.except(listed) } else { all.named(listed) })
}
