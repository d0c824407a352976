//! A partition whose objects and groups come and go.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slots::Slots;
use crate::{Name, Partition};

#[derive(Clone, Debug)]
pub(super) struct Grouping {
    pub name: Name,
    pub groups: Slots,
    pub members: Vec<Vec<u32>>,
    /// By object: one of its groups, and any others.
    first: Vec<u32>,
    others: FxHashMap<u32, Vec<u32>>,
}

impl Grouping {
    pub fn of(partition: &Partition) -> Self {
        let of_group = |group| partition.members(group).iter().map(|object| object.0).collect();
        let members: Vec<Vec<u32>> = (0..partition.groups.len() as u32).map(of_group).collect();
        let (first, mut others) = (partition.group_of.to_vec(), FxHashMap::<_, Vec<_>>::default());
        for (objects, group) in members.iter().zip(0..).filter(|_| partition.overlaps()) {
            let shared = objects.iter().filter(|&&object| first[object as usize] != group);
            shared.for_each(|&object| others.entry(object).or_default().push(group));
        }
        Self { name: partition.name.clone(), groups: Slots::of(partition.groups.iter()), members, first, others }
    }

    pub fn groups_of(&self, object: u32) -> impl Iterator<Item = u32> {
        let first = self.first.get(object as usize).copied().filter(|&group| group != Partition::NO_GROUP);
        first.into_iter().chain(self.others.get(&object).into_iter().flatten().copied())
    }

    pub fn names_of(&self, object: u32) -> Vec<Name> {
        self.groups_of(object).map(|group| self.groups.name(group).clone()).collect()
    }

    /// Puts an object in just these groups. One that it leaves empty goes, unless it is among the `named`.
    pub fn set(&mut self, object: u32, groups: &[Name], named: &FxHashSet<Name>) {
        let old: Vec<_> = self.groups_of(object).collect();
        if old.iter().map(|&group| self.groups.name(group)).eq(groups) {
            return;
        }
        for group in old {
            self.members[group as usize].retain(|&member| member != object);
            if self.members[group as usize].is_empty() && !named.contains(self.groups.name(group)) {
                self.groups.remove(group);
            }
        }
        let mut new =
            Vec::from_iter(groups.iter().map(|it| self.groups.find(it).unwrap_or_else(|| self.groups.add(it))));
        self.members.resize(self.groups.end(), Vec::new());
        new.iter().for_each(|&group| self.members[group as usize].push(object));
        self.first.resize(self.first.len().max(object as usize + 1), Partition::NO_GROUP);
        self.first[object as usize] = if new.is_empty() { Partition::NO_GROUP } else { new.remove(0) };
        drop(if new.is_empty() { self.others.remove(&object) } else { self.others.insert(object, new) });
    }
}
