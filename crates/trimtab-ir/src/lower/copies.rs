//! Which objects are copies of each other, so that a plan can keep most of them at rest.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_model::{
    ContainerId, GroupCountBound, GroupCountDefinition, GroupCountSpec, LimitRelativeTo, LimitType, Name, ObjectId,
    Partition, Policy, Problem, Spec,
};

use super::{Context, Scope};
use crate::SparseRows;

/// The groups that a `groupCountSpec` holds to one object for each item. Each is a numbered *set*.
#[derive(Clone, Debug)]
pub struct Copies {
    /// The name of each constraint or goal that has sets, and its partition.
    specs: Vec<(Name, Arc<Partition>)>,
    /// By set: its position in `specs`, and its group.
    sets: Vec<(u32, u32)>,
    members: SparseRows<ObjectId>,
    of_object: Arc<SparseRows<(u32, f64)>>,
}

impl Copies {
    /// The copies of `problem`, whose tables are those of `cx`.
    pub(super) fn of(cx: &Context, problem: &Problem) -> Self {
        let constraints =
            problem.constraints().iter().map(|rule| (&rule.name, &rule.spec, rule.policy != Policy::Soft));
        let goals = problem.goals().iter().filter(|goal| goal.weight > 0.0).map(|goal| (&goal.name, &goal.spec, false));
        let (mut specs, mut sets, mut members) = (Vec::new(), Vec::new(), Vec::new());
        let mut taken_whole = FxHashSet::default();
        for (name, spec, is_binding) in constraints.chain(goals) {
            for spec in group_counts(spec) {
                let Some(partition) = problem.partition(&spec.partition_name) else { continue };
                let Some(limits) = Limits::of(cx, spec, partition) else { continue };
                for group in 0..partition.groups.len() as u32 {
                    let key = (&spec.partition_name, group);
                    let copies = if taken_whole.contains(&key) { Vec::new() } else { limits.copies_in(group) };
                    // A wish to spread more objects than there are containers is not about copies.
                    if copies.is_empty() || (!is_binding && copies.len() > problem.containers().len()) {
                        continue;
                    }
                    if copies.len() == partition.members(group).len() {
                        taken_whole.insert(key);
                    }
                    members.extend(copies.into_iter().map(|object| (sets.len() as u32, object)));
                    sets.push((specs.len() as u32, group));
                }
                specs.push((name.clone(), partition.clone()));
            }
        }
        let memberships = members.iter().map(|&(set, object)| (object.0, (set, 1.0)));
        let of_object = Arc::new(SparseRows::new(problem.objects().len(), memberships));
        Self { members: SparseRows::new(sets.len(), members.iter().copied()), of_object, specs, sets }
    }

    /// The numbers of the sets.
    pub fn sets(&self) -> std::ops::Range<u32> {
        0..self.sets.len() as u32
    }

    /// The sets that an object is in.
    #[inline]
    pub fn sets_of(&self, object: ObjectId) -> impl Iterator<Item = u32> + Clone {
        self.of_object.row(object.index()).iter().map(|membership| membership.0)
    }

    /// The same for all objects, as [`Groups::of_object`](crate::Groups::of_object) has it.
    pub fn memberships(&self) -> &Arc<SparseRows<(u32, f64)>> {
        &self.of_object
    }

    /// The objects of a set.
    pub fn members(&self, set: u32) -> &[ObjectId] {
        self.members.row(set as usize)
    }

    /// The name of the constraint or goal that keeps a set apart.
    pub fn spec(&self, set: u32) -> &Name {
        &self.specs[self.sets[set as usize].0 as usize].0
    }

    /// A set's partition, and the number of its group there.
    pub fn source(&self, set: u32) -> (&Arc<Partition>, u32) {
        let (spec, group) = self.sets[set as usize];
        (&self.specs[spec as usize].1, group)
    }

    /// The names of a set's partition and of its group.
    pub fn group(&self, set: u32) -> (&Name, &str) {
        let (partition, group) = self.source(set);
        (&partition.name, partition.groups.name(group))
    }
}

/// The group counts that hold whenever `spec` does.
fn group_counts(spec: &Spec) -> Vec<&GroupCountSpec> {
    match spec {
        Spec::GroupCount(spec) => vec![spec],
        Spec::LogicalAnd(all) => all.generic_specs.iter().flat_map(group_counts).collect(),
        _ => Vec::new(),
    }
}

/// What one spec lets an item hold of each group.
struct Limits<'a> {
    spec: &'a GroupCountSpec,
    partition: &'a Partition,
    sizes: crate::Sizes,
    /// The items that have no limit of their own, and the highest limit of the others.
    unlisted_items: usize,
    highest_of_items: f64,
    /// By group: the unlisted items that have a limit for it, and the highest of its limits for any item.
    of_pairs: FxHashMap<&'a str, (usize, f64)>,
}

impl<'a> Limits<'a> {
    fn of(cx: &Context, spec: &'a GroupCountSpec, partition: &'a Partition) -> Option<Self> {
        let dimension = cx.dimension("dimension", &spec.dimension);
        let is_ceiling = matches!(spec.bound, GroupCountBound::Max | GroupCountBound::Exact)
            && spec.definition != GroupCountDefinition::Stayed;
        let is_fixed = spec.limit.kind != LimitType::Relative || spec.limit_relative_to == LimitRelativeTo::GroupSize;
        let scope: Scope<'_> = cx.scope("scope", &spec.scope).filter("filter", &spec.filter);
        if !is_ceiling || !is_fixed || dimension.is_routing() || scope.is_empty() {
            return None;
        }
        let listed = scope.entries("limit", &spec.limit.scope_item_limits);
        let mut of_pairs = FxHashMap::<_, (usize, f64)>::default();
        for (item, by_group) in &spec.limit.scope_item_to_group_limits {
            let is_unlisted = spec.limit.scope_item_limits.get(item).is_none();
            for (group, &limit) in by_group.iter().filter(|_| scope.find("limit", item).is_some()) {
                let (items, highest) = of_pairs.entry(group.as_str()).or_default();
                (*items, *highest) = (*items + usize::from(is_unlisted), highest.max(limit));
            }
        }
        Some(Self {
            spec,
            partition,
            sizes: dimension.sizes(0),
            unlisted_items: scope.len() - listed.len(),
            highest_of_items: listed.iter().map(|entry| *entry.1).fold(0.0, f64::max),
            of_pairs,
        })
    }

    /// The members of a group that count, if an item may hold one of them but never two.
    fn copies_in(&self, group: u32) -> Vec<ObjectId> {
        let (limit, name) = (&self.spec.limit, self.partition.groups.name(group));
        let size = |object: ObjectId| self.sizes.of(object, ContainerId(0));
        let counted: Vec<_> = self.partition.members(group).iter().copied().filter(|&it| size(it) > 0.0).collect();
        let mut sizes: Vec<f64> = counted.iter().map(|&object| size(object)).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let [smallest, second, ..] = sizes[..] else { return Vec::new() };

        let unit = if limit.kind == LimitType::Relative { sizes.iter().sum() } else { 1.0 };
        let has_room = |limit: f64, load: f64| limit * unit >= load * (1.0 - 1e-9);
        let is_one = |limit: f64| has_room(limit, smallest) && !has_room(limit, smallest + second);
        let global = if limit.is_default_limit_unbounded { f64::INFINITY } else { limit.global_limit };
        let (paired_items, highest_of_pairs) = self.of_pairs.get(name).copied().unwrap_or_default();
        let has_usual = self.unlisted_items > paired_items;
        let usual = if has_usual { limit.group_limits.get(name).copied().unwrap_or(global) } else { 0.0 };
        // An exception for some items leaves them copies.
        if is_one(usual) || is_one(usual.max(self.highest_of_items).max(highest_of_pairs)) {
            counted
        } else {
            Vec::new()
        }
    }
}
