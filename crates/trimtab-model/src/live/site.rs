//! The containers of a fleet, with their scopes and capacities. An edit makes it anew, at a cost that follows their number.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Slots;
use super::{Container, NOWHERE};
use crate::names::NameList;
use crate::suggest::{quoted, unknown};
use crate::tables::CapacityTable;
use crate::{Invalid, Map, Name, Names, Problem, Scope, Values};

#[derive(Debug)]
pub(super) struct Site {
    /// It has no objects.
    pub problem: Problem,
    pub slots: Slots,
    /// By container of `problem`, its slot; and the other way round.
    pub slot_of: Vec<u32>,
    pub id_of: Vec<u32>,
    /// The scopes, for a problem that has unassigned objects.
    pub scopes_with_nowhere: Map<Arc<Scope>>,
    /// A name for the object that stands for the rest of each container's. No file can hold it.
    pub rests: Names,
}

/// Containers that go, containers that come or change, and whether an item that is left without any stays.
pub(super) struct Change<'a> {
    pub gone: &'a FxHashSet<&'a str>,
    pub rows: &'a [Container],
    pub keeps_item: &'a dyn Fn(&str) -> bool,
}

impl Site {
    pub fn of(problem: &Problem) -> Result<Self, Invalid> {
        let change = Change { gone: &FxHashSet::default(), rows: &[], keeps_item: &|_| true };
        Self::changed(problem, Slots::of(problem.containers().iter()), &change)
    }

    /// The containers of `old`, which have these `slots`, after a change.
    pub fn changed(old: &Problem, mut slots: Slots, change: &Change<'_>) -> Result<Self, Invalid> {
        let added = change.rows.iter().map(Container::name).filter(|name| old.containers().find(name).is_none());
        let names: Vec<_> = old.containers().iter().filter(|name| !change.gone.contains(name)).chain(added).collect();
        let mut builder = Problem::builder(old.object_name(), old.container_name()).empty_containers(&names);
        for (name, scope) in &old.tables.scopes {
            let items = items_after(old, scope, change);
            for (dimension, table) in old.tables.capacities.get(name).into_iter().flatten() {
                let values = capacities_after(table, (scope, dimension), &items, change);
                builder = match scope.is_containers() {
                    true => builder.container_dimension(dimension, values),
                    false => builder.scope_dimension(name, dimension, values),
                };
            }
            if !scope.is_containers() {
                builder = builder.scope(name, &items);
            }
        }
        let problem = builder.constraint_policy(old.constraint_policy()).build()?;
        // The slots of those that go are freed last, as their objects have yet to be taken out.
        let slot_of: Vec<_> = names.iter().map(|name| slots.find(name).unwrap_or_else(|| slots.add(name))).collect();
        change.gone.iter().for_each(|name| slots.find(name).into_iter().for_each(|slot| slots.remove(slot)));
        let mut id_of = vec![NOWHERE; slots.end()];
        slot_of.iter().zip(0..).for_each(|(&slot, id)| id_of[slot as usize] = id);
        let mut rests = NameList::default();
        (0..names.len()).for_each(|id| rests.push(&format!("\0{id}")));
        Ok(Self {
            scopes_with_nowhere: problem
                .tables
                .scopes
                .iter()
                .map(|(name, scope)| (name, with_nowhere(scope)))
                .collect(),
            rests: Names::index(rests, &mut |_, _| ()),
            problem,
            slots,
            slot_of,
            id_of,
        })
    }

    /// Refuses a row that names what there is not, or, if it `is_new`, leaves out what the others all have.
    pub fn check(&self, row: &Container, is_new: bool) -> Result<(), String> {
        let (problem, none) = (&self.problem, Map::new());
        let tables = problem.tables.capacities.get(problem.container_name()).unwrap_or(&none);
        let scopes = || problem.tables.scopes.iter().skip(1);
        if let Some((name, _)) = row.capacities.iter().find(|entry| !tables.contains_key(&entry.0)) {
            return Err(unknown("capacity", name, tables.keys().map(Name::as_str)));
        } else if let Some((name, _)) = row.items.iter().find(|entry| scopes().all(|scope| *scope.0 != entry.0)) {
            return Err(unknown("scope", name, scopes().map(|scope| scope.0.as_str())));
        }
        let capacities = tables.iter().filter(|it| it.1.default.is_none()).map(|it| it.0);
        let lacked = capacities.filter(|name| row.capacities.iter().all(|entry| entry.0 != **name));
        let scopes = scopes().filter(|it| it.1.covers_all() && row.items.iter().all(|entry| entry.0 != *it.0));
        match lacked.chain(scopes.map(|it| it.0)).next().filter(|_| is_new) {
            Some(name) => Err(format!("a new {} needs its {}", problem.container_name(), quoted(name))),
            None => Ok(()),
        }
    }
}

fn items_after<'a>(old: &'a Problem, scope: &'a Scope, change: &Change<'a>) -> Map<Vec<&'a str>> {
    if scope.is_containers() {
        return Map::new();
    }
    let item_in = |row: &'a Container| Some((row.name(), &row.items.iter().rfind(|entry| entry.0 == scope.name)?.1));
    let joining: Vec<_> = change.rows.iter().filter_map(item_in).collect();
    let (leaving, mut items) = (FxHashSet::from_iter(joining.iter().map(|it| it.0)), scope.items.as_ref().clone());
    let members = |item| scope.containers(item).iter().map(|at| old.containers().name(at.0));
    let staying = |item| members(item).filter(|name| !change.gone.contains(name) && !leaving.contains(name)).collect();
    let mut lists: Vec<Vec<_>> = (0..items.len() as u32).map(staying).collect();
    for (container, item) in joining {
        let item = items.intern(item) as usize;
        lists.resize(items.len(), Vec::new());
        lists[item].push(container);
    }
    items.iter().zip(lists).filter(|(item, list)| !list.is_empty() || (change.keeps_item)(item)).collect()
}

fn capacities_after(
    table: &CapacityTable,
    (scope, dimension): (&Scope, &Name),
    items: &Map<Vec<&str>>,
    change: &Change<'_>,
) -> Values {
    let stays = |name| if scope.is_containers() { !change.gone.contains(name) } else { items.contains_key(name) };
    let stated = |row: &Container| Some((row.name.clone(), row.capacities.iter().rfind(|it| it.0 == *dimension)?.1));
    let new: FxHashMap<_, _> = change.rows.iter().filter(|_| scope.is_containers()).filter_map(stated).collect();
    let listed = table.listed.iter().map(|&(item, value)| (scope.items.name(item), value));
    let listed = listed.filter(|&(name, _)| stays(name) && !new.contains_key(name));
    table
        .default
        .map_or_else(Values::default, Values::all)
        .with(listed.chain(new.iter().map(|it| (it.0.as_str(), *it.1))))
}

fn with_nowhere(scope: &Scope) -> Arc<Scope> {
    Arc::new(Scope {
        name: scope.name.clone(),
        items: scope.items.clone(),
        item_of: scope.item_of.iter().copied().chain([Scope::OUTSIDE]).collect(),
        members: scope.members.clone(),
        ends: scope.ends.clone(),
        ..*scope
    })
}
