//! A session's specs, and the names in them.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use trimtab_ir::lower;
use trimtab_model::live::Specs;
use trimtab_model::{Constraint, Goal, Invalid, Name, Problem, Spec, pointer_keys};

use super::Session;

impl Session {
    pub(super) fn set_specs(&mut self, constraints: Vec<Constraint>, goals: Vec<Goal>) -> Result<(), Invalid> {
        let named = self.fleet.containers().with_specs(constraints, goals)?;
        let mut specs =
            Specs { constraints: named.constraints().into(), goals: named.goals().into(), ..Specs::default() };
        let (constraints, goals) = (specs.constraints.iter().map(|it| &it.spec), specs.goals.iter().map(|it| &it.spec));
        // A program's own spec has no such form, and never meets a window.
        for json in constraints.chain(goals).filter_map(|spec| serde_json::to_value(spec).ok()) {
            words(&json, &mut |word| _ = specs.named.insert(word.into()));
        }
        specs.named.extend(self.kept_groups.iter().cloned());
        self.fleet.set_specs(specs);
        Ok(())
    }

    /// The next search looks at the whole again.
    pub(super) fn replace_specs(&mut self, constraints: Vec<Constraint>, goals: Vec<Goal>) -> Result<(), Invalid> {
        self.atomically(|this| {
            let began = std::time::Instant::now();
            this.known.settled_at = this.known.settled_at.filter(|_| goals == this.goals());
            this.set_specs(constraints, goals)?;
            this.survey(&crate::check(&this.problem()?)?, began);
            Ok(())
        })
    }

    pub(super) fn has_additive_specs(&self) -> bool {
        self.constraints()
            .iter()
            .map(|it| &it.spec)
            .chain(self.goals().iter().map(|it| &it.spec))
            .all(|it| it.kind().additive)
    }

    pub(super) fn has_group_specs(&self) -> bool {
        self.fleet.origin().partition_names().any(|name| self.fleet.specs().named.contains(name))
    }

    /// An object whose place has been stated is no longer on its way.
    pub(super) fn end_moves_in_progress(&mut self, objects: &[u32]) -> Result<(), Invalid> {
        let names = objects.iter().map(|&object| self.fleet.name(object));
        let names: BTreeSet<_> = names.filter(|name| self.fleet.specs().named.contains(*name)).cloned().collect();
        let lists = |it: &Constraint| matches!(&it.spec, Spec::MovesInProgress(it) if it.moves.iter().any(|it| names.contains(&it.obj_name)));
        if !self.constraints().iter().any(lists) {
            return Ok(());
        }
        let mut constraints = self.constraints().to_vec();
        for constraint in &mut constraints {
            if let Spec::MovesInProgress(spec) = &mut constraint.spec {
                spec.moves.retain(|step| !names.contains(&step.obj_name));
            }
        }
        self.set_specs(constraints, self.goals().to_vec())
    }

    /// Takes objects, or containers, that have gone out of the specs.
    ///
    /// An object and a container may have one name. So it is the lowering's errors that say which fields are meant.
    pub(super) fn forget(&mut self, names: &[Name]) -> Result<(), Invalid> {
        let gone: BTreeSet<&str> =
            names.iter().map(Name::as_str).filter(|it| self.fleet.specs().named.contains(*it)).collect();
        while !gone.is_empty() {
            let problem = if self.uses_windows() { self.fleet.window(&[], []).problem } else { self.problem()? };
            let Err(invalid) = lower(&problem) else { break };
            let (mut constraints, mut goals, mut has_changed) =
                (self.constraints().to_vec(), self.goals().to_vec(), false);
            let mut done = BTreeSet::new();
            for path in invalid.errors.iter().map(|error| Vec::from_iter(pointer_keys(&error.path))) {
                let [list, at, inside @ ..] = &path[..] else { continue };
                let spec = match (list.as_str(), at.parse::<usize>()) {
                    ("constraints", Ok(at)) => &mut constraints[at].spec,
                    ("goals", Ok(at)) => &mut goals[at].spec,
                    _ => continue,
                };
                // The paths of other errors in the same spec are no longer true.
                if done.insert((list.clone(), at.clone())) {
                    has_changed |= without(spec, inside, &gone).map(|new| *spec = new).is_some();
                }
            }
            if !has_changed {
                break;
            }
            self.set_specs(constraints, goals)?;
        }
        Ok(())
    }
}

/// The groups that are empty from the start, or that routing or a plan's limits may name.
pub(super) fn kept_groups(problem: &Problem) -> Vec<Name> {
    let mut kept = Vec::new();
    words(&json!(problem.plan_limits().max_per_group), &mut |word| kept.push(word.into()));
    for partition in problem.partition_names().filter_map(|name| problem.partition(name)) {
        let mut routings = problem.routing_config_names().filter_map(|name| problem.routing_config(name));
        let is_routed = routings.any(|routing| routing.partition.name == partition.name);
        let groups =
            (0..partition.groups.len() as u32).filter(|&group| is_routed || partition.members(group).is_empty());
        kept.extend(groups.map(|group| Name::from(partition.groups.name(group))));
    }
    kept
}

/// Visits every text and key, and the names within a text that may be a formula.
fn words(json: &Value, visit: &mut dyn FnMut(&str)) {
    match json {
        Value::String(text) => {
            visit(text);
            let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
            let parts = text.split(is_mark).chain(text.split(['"', '\'', '`'])).chain(text.split([':', '=']));
            parts.filter(|_| text.contains(['(', '='])).for_each(visit);
        }
        Value::Array(list) => list.iter().for_each(|each| words(each, visit)),
        Value::Object(map) => map.iter().for_each(|(key, each)| {
            visit(key);
            words(each, visit);
        }),
        _ => {}
    }
}

/// The spec without the entries that have one of the `gone` at a place like `path`, if it has any.
fn without(spec: &Spec, path: &[String], gone: &BTreeSet<&str>) -> Option<Spec> {
    let before = serde_json::to_value(spec).ok()?;
    let mut after = before.clone();
    let is_itself_gone = strip(&mut after, path, gone);
    (!is_itself_gone && after != before).then(|| serde_json::from_value(after).ok())?
}

/// Drops the innermost entry of a list, or of a map with such keys, that holds a name. True if the caller must drop `json`.
fn strip(json: &mut Value, path: &[String], gone: &BTreeSet<&str>) -> bool {
    match (json, path) {
        (Value::String(name), []) => gone.contains(name.as_str()),
        (Value::Array(list), _) => {
            list.retain_mut(|each| !strip(each, path.get(1..).unwrap_or_default(), gone));
            false
        }
        (Value::Object(map), [key]) if gone.contains(key.as_str()) => {
            map.retain(|key, _| !gone.contains(key.as_str()));
            false
        }
        (Value::Object(map), [key, rest @ ..]) => map.get_mut(key).is_some_and(|each| strip(each, rest, gone)),
        _ => false,
    }
}
