//! The problem by classes and kinds, and the way back to an assignment.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Model, load_of};
use crate::params::{LOOKED_AT, MOST_CLASSES, MOST_DIMENSIONS, MOST_KINDS};

pub(super) struct Class {
    pub sizes: Vec<f64>,
    pub members: Vec<ObjectId>,
}

pub(super) struct Kind {
    pub cost: f64,
    pub rooms: Vec<f64>,
    pub containers: Vec<ContainerId>,
}

/// What one container holds: `(class, number)`, in order.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pattern {
    pub kind: usize,
    pub counts: Vec<(usize, usize)>,
}

pub(crate) struct Packing {
    /// Without the objects that take no room.
    pub(super) classes: Vec<Class>,
    pub(super) kinds: Vec<Kind>,
}

/// Things by their numbers, unless those differ in more than `most` ways.
fn grouped<T>(things: impl Iterator<Item = (Vec<f64>, T)>, most: usize) -> Option<Vec<(Vec<f64>, Vec<T>)>> {
    let mut groups = BTreeMap::<Vec<u64>, (Vec<f64>, Vec<T>)>::new();
    for (numbers, thing) in things {
        groups.entry(numbers.iter().map(|it| it.to_bits()).collect()).or_insert((numbers, Vec::new())).1.push(thing);
        (groups.len() <= most).then_some(())?;
    }
    Some(groups.into_values().rev().collect())
}

impl Packing {
    pub fn of(model: &Model<'_>) -> Option<Self> {
        let (graph, opening) = (model.graph, model.opening.as_ref()?);
        let limited = Some(&opening.limited).filter(|limited| (1..=MOST_DIMENSIONS).contains(&limited.len()))?;
        let open = (0..graph.containers()).filter(|&container| model.is_open[container]).enumerate();
        let described = open.map(|(at, container)| {
            let cost = model.variables[opening.variable_of[container] as usize].weight;
            (limited.iter().map(|(_, rooms)| rooms[at]).chain([cost]).collect(), ContainerId(container as u32))
        });
        let kind = |(mut rooms, containers): (Vec<f64>, _)| Some(Kind { cost: rooms.pop()?, rooms, containers });
        let kinds = grouped(described, MOST_KINDS)?.into_iter().map(kind).collect::<Option<_>>()?;
        let sizes =
            |object| Vec::from_iter(limited.iter().map(|it| load_of(graph, it.0).sizes.of(object, ContainerId(0))));
        let objects = (0..graph.objects() as u32).map(ObjectId).map(|object| (sizes(object), object));
        let classes = grouped(objects.filter(|(sizes, _)| sizes.iter().any(|&size| size > 0.0)), MOST_CLASSES)?;
        let classes: Vec<_> = classes.into_iter().map(|(sizes, members)| Class { sizes, members }).collect();
        (!classes.is_empty()).then_some(Self { classes, kinds })
    }

    /// The assignment with these patterns, which hold every class exactly, that leaves many objects where `now` has them.
    pub(super) fn assignment(&self, patterns: &[&Pattern], now: &[ContainerId]) -> Vec<ContainerId> {
        // By class: the members that have no place yet, by where they are now.
        let by_container = |class: &Class| {
            let mut held = BTreeMap::<ContainerId, Vec<ObjectId>>::new();
            class.members.iter().for_each(|&member| held.entry(now[member.index()]).or_default().push(member));
            held
        };
        let mut waiting: Vec<_> = self.classes.iter().map(by_container).collect();
        let mut free: Vec<BTreeSet<_>> =
            self.kinds.iter().map(|kind| kind.containers.iter().copied().collect()).collect();
        let (mut assignment, mut wanted) = (now.to_vec(), Vec::new());
        let mut used = BTreeSet::new();
        for (pattern, turn) in patterns.iter().zip(0..) {
            let staying = |at: &ContainerId| {
                pattern
                    .counts
                    .iter()
                    .map(|&(class, count)| waiting[class].get(at).map_or(0, Vec::len).min(count))
                    .sum::<usize>()
            };
            // From a different container on each time, as the first ones are soon taken.
            let holders = pattern.counts.iter().flat_map(|&(class, _)| {
                let from = self.classes[class].members[turn % self.classes[class].members.len()];
                waiting[class].range(now[from.index()]..).take(LOOKED_AT).map(|held| *held.0)
            });
            let best = holders.filter(|at| free[pattern.kind].contains(at)).max_by_key(staying);
            let Some(at) = best.or(free[pattern.kind].first().copied()) else { continue };
            free[pattern.kind].remove(&at);
            used.insert(at);
            for &(class, count) in &pattern.counts {
                let held = waiting[class].entry(at).or_default();
                let stay = held.len().min(count);
                held.truncate(held.len() - stay);
                wanted.extend(std::iter::repeat_n((class, at), count - stay));
            }
        }
        let mut waiting: Vec<_> = waiting.into_iter().map(|held| held.into_values().flatten()).collect();
        for (class, at) in wanted {
            waiting[class].next().into_iter().for_each(|member| assignment[member.index()] = at);
        }
        // What takes no room must not keep a container in use.
        assignment.iter_mut().filter(|at| !used.contains(at)).for_each(|at| *at = used.first().copied().unwrap_or(*at));
        assignment
    }
}
