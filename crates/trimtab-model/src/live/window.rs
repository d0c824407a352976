//! A fleet as a problem: all of it, or a window on it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::grouping::Grouping;
use super::{Fleet, Group};
use crate::problem::Tables;
use crate::{ContainerId, Dimension, Invalid, Map, Names, ObjectId, Partition, Problem};

/// What is left of a sum when its parts are taken away is only rounding, if it is less than this share.
const CANCELLED: f64 = 1e-12;

/// A problem that has every container, but only some objects and whole groups.
///
/// Its first objects, one for each container, stand for the rest of that container's. They must not move. Under specs
/// that look only at sums, and at each group by itself, a move of any other changes the score as it would in the whole.
#[derive(Clone, Debug)]
pub struct Window {
    /// The problem.
    pub problem: Problem,
    ids: FxHashMap<u32, ObjectId>,
}

impl Window {
    /// The number in the problem of the object in a slot, which must be in the window.
    pub fn id(&self, object: u32) -> ObjectId {
        self.ids[&object]
    }
}

impl Fleet {
    /// The whole, as an ordinary problem.
    pub fn problem(&self) -> Result<Problem, Invalid> {
        let held = self.site.slot_of.iter().flat_map(|&slot| &self.held[slot as usize]);
        let (objects, mut ids) = (Vec::from_iter(held.chain(&self.waiting).copied()), vec![0; self.objects.end()]);
        objects.iter().zip(0..).for_each(|(&slot, id)| ids[slot as usize] = id);
        let mut tables = self.tables(Names::with_capacity(objects.len()), &objects);
        self.add_dimensions(&mut tables, |column| {
            objects.iter().map(|&it| self.columns[column][it as usize]).collect()
        });
        for grouping in &self.groupings {
            let partition = partition(grouping, grouping.groups.used(), objects.len(), |slot| ids[slot as usize]);
            tables.partitions.insert(&grouping.name, partition);
        }
        let problem = self.under_specs(tables);
        if self.has_dynamic_sizes() { problem.with_dynamic_sizes_of(&self.origin) } else { Ok(problem) }
    }

    /// A window on `objects`, on all the members of `groups`, and on whatever the specs name.
    pub fn window<'a>(&mut self, objects: &[u32], groups: impl IntoIterator<Item = &'a Group>) -> Window {
        self.sum_up();
        let mut chosen = vec![Vec::new(); self.groupings.len()];
        groups.into_iter().for_each(|(at, name)| chosen[*at].extend(self.groupings[*at].groups.find(name)));
        let named = self.specs.named.iter();
        let mut objects = Vec::from_iter(objects.iter().copied().chain(named.clone().filter_map(|it| self.find(it))));
        for (grouping, groups) in self.groupings.iter().zip(&mut chosen).filter(|it| self.matters(&it.0.name)) {
            // Some specs refuse a partition without groups.
            groups.extend(named.clone().filter_map(|name| grouping.groups.find(name)));
            groups.extend(grouping.groups.used().take(usize::from(groups.is_empty())));
            groups.sort_unstable();
            groups.dedup();
            objects.extend(groups.iter().flat_map(|&group| &grouping.members[group as usize]));
        }
        objects.sort_unstable();
        objects.dedup();
        let (mut objects, waiting): (Vec<_>, Vec<_>) = objects.into_iter().partition(|&it| self.place(it).is_some());
        objects.extend(waiting);

        let (slots, rests) = (&self.site.slot_of, self.site.slot_of.len());
        let ids: FxHashMap<_, _> = objects.iter().copied().zip((rests as u32..).map(ObjectId)).collect();
        let mut tables = self.tables(self.site.rests.clone(), &objects);
        let given = tables.given.clone();
        let with_rests = |mut column: Vec<f64>, size: &dyn Fn(u32) -> f64| -> Arc<[f64]> {
            for (&object, at) in objects.iter().zip(&given[rests..]) {
                let size = size(object);
                if let Some(rest) = column[..rests].get_mut(at.index()) {
                    *rest = if (*rest - size).abs() <= CANCELLED * size.abs() { 0.0 } else { *rest - size };
                }
                column.push(size);
            }
            column.into()
        };
        let weights = with_rests(slots.iter().map(|&slot| self.held[slot as usize].len() as f64).collect(), &|_| 1.0);
        self.add_dimensions(&mut tables, |column| {
            let sums = slots.iter().map(|&slot| self.sums[column][slot as usize]).collect();
            with_rests(sums, &|object| self.columns[column][object as usize])
        });
        for (grouping, groups) in self.groupings.iter().zip(chosen) {
            let partition = partition(grouping, groups.into_iter(), given.len(), |slot| ids[&slot].0);
            tables.partitions.insert(&grouping.name, partition);
        }
        tables.weights = Some(weights);
        Window { problem: self.under_specs(tables), ids }
    }

    /// The tables, without dimensions and partitions, of the `rests` and then these `objects`, the unassigned ones last.
    fn tables(&self, mut names: Names, objects: &[u32]) -> Tables {
        let (site, origin) = (&self.site.problem.tables, &self.origin.tables);
        let (rests, nowhere) = ((0..names.len() as u32).map(ContainerId), ContainerId(site.containers.len() as u32));
        let given: Arc<[_]> = rests.chain(objects.iter().map(|&it| self.place(it).unwrap_or(nowhere))).collect();
        objects.iter().for_each(|&object| _ = names.intern(self.name(object)));
        let first_unassigned = given.len() - given.iter().rev().take_while(|&&at| at == nowhere).count();
        Tables {
            object_name: origin.object_name.clone(),
            container_name: origin.container_name.clone(),
            count_name: origin.count_name.clone(),
            policy: origin.policy,
            objects: Arc::new(names),
            containers: site.containers.clone(),
            scopes: if first_unassigned < given.len() { &self.site.scopes_with_nowhere } else { &site.scopes }.clone(),
            given,
            first_unassigned,
            weights: None,
            placement: origin.placement.clone(),
            partitions: Map::new(),
            dimensions: Map::new(),
            capacities: site.capacities.clone(),
            routings: Map::new(),
            units: origin.units.clone(),
            plan_limits: origin.plan_limits.clone(),
            digest: OnceLock::new(),
        }
    }

    fn add_dimensions(&self, tables: &mut Tables, column: impl Fn(usize) -> Arc<[f64]>) {
        let mut own = self.dimensions.iter().peekable();
        for (name, kind) in &self.origin.tables.dimensions {
            let dimension = match own.next_if(|it| it.0 == *name).map(|it| it.1.clone()) {
                Some(columns) if columns.len() > 1 => Dimension::Vector(columns.map(&column).collect()),
                Some(columns) => Dimension::Plain(column(columns.start)),
                None if matches!(kind, Dimension::Count) => Dimension::Count,
                None => Dimension::CapacityOnly,
            };
            tables.dimensions.insert(name, dimension);
        }
    }

    fn under_specs(&self, tables: Tables) -> Problem {
        let (constraints, goals) = (self.specs.constraints.clone(), self.specs.goals.clone());
        let (warnings, digest, shorthands) = Default::default();
        Problem { tables: Arc::new(tables), constraints, goals, warnings, digest, shorthands }
    }
}

fn partition(
    grouping: &Grouping,
    groups: impl Iterator<Item = u32>,
    objects: usize,
    id: impl Fn(u32) -> u32,
) -> Arc<Partition> {
    let (mut names, mut group_of) = (Names::default(), vec![Partition::NO_GROUP; objects]);
    let (mut members, mut ends, mut overlaps) = (Vec::new(), Vec::new(), false);
    for group in groups {
        let number = names.intern(grouping.groups.name(group));
        for object in grouping.members[group as usize].iter().map(|&slot| ObjectId(id(slot))) {
            overlaps |= std::mem::replace(&mut group_of[object.index()], number) != Partition::NO_GROUP;
            members.push(object);
        }
        ends.push(members.len());
    }
    let (name, groups, group_of) = (grouping.name.clone(), Arc::new(names), group_of.into());
    Arc::new(Partition { name, groups, group_of, members, ends, overlaps })
}
