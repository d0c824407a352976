//! The same problem with fewer objects: each set of objects that is to share a container becomes one.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::{ContainerId, ObjectId};

use super::Builder;
use crate::{Counting, Graph, Groups, Interval, Load, Memberships, Node, Origin, PlaceSizes, Sizes, SparseRows};

/// A graph whose objects are sets of another graph's. Each assignment scores as its [`Self::expand`]ed form does there.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The smaller graph.
    pub graph: Graph,
    /// For each object of the smaller graph, those of the larger. It starts where the first of them does.
    pub members: SparseRows<ObjectId>,
}

impl Merged {
    /// The assignment that has each set where `assignment`, of the larger graph, has its first member.
    pub fn contract(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        of_first_members(&self.members, assignment)
    }

    /// The assignment of the larger graph that has each object where its set is.
    pub fn expand(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        let mut whole = vec![ContainerId(0); self.members.entries().len()];
        self.members.iter().for_each(|(set, member)| whole[member.index()] = assignment[set as usize]);
        whole
    }
}

impl Graph {
    /// Merges each of `sets`, which must hold every object once. One that some load cannot take as one is left apart.
    pub fn merging(&self, sets: &SparseRows<ObjectId>) -> Result<Merged, String> {
        let loads = self.loads_in_use();
        let parts = (0..sets.rows()).map(|set| sets.row(set)).flat_map(|set| {
            let is_one = set.len() > 1 && loads.iter().all(|load| self.can_merge(load, set));
            set.chunks(if is_one { set.len() } else { 1 })
        });
        let parts: Vec<_> = parts.collect();
        let pairs = parts.iter().zip(0..).flat_map(|(set, at)| set.iter().map(move |&member| (at, member)));
        let members = SparseRows::new(parts.len(), pairs);

        let [given, initial, home] = [Origin::Given, Origin::Initial, Origin::Home]
            .map(|origin| Arc::<[_]>::from(of_first_members(&members, self.start(origin))));
        let builder = Builder::new(self.containers, given, initial);
        let mut merger =
            Merger { whole: self, sets: &parts, sizes: FxHashMap::default(), groups: FxHashMap::default() };
        builder.edit(|graph| (graph.home, graph.axes) = (home, self.axes.clone()));
        builder.rebuild(self, |node, copy| {
            let copy = if let Node::Load(load) = copy { Node::Load(merger.load(&load)) } else { copy };
            builder.add(self.shape(node), copy).node
        });
        let graph = Self {
            placing_levels: self.placing_levels,
            has_mending_level: self.has_mending_level,
            ..builder.finish()?
        };
        Ok(Merged { graph, members })
    }

    fn can_merge(&self, load: &Load, set: &[ObjectId]) -> bool {
        let is_fixed = !matches!(load.sizes, Sizes::ByPlace(_));
        let groups_of = |member: &ObjectId| load.groups.as_ref().map(|groups| groups.of_object.row(member.index()));
        let can_tabulate =
            is_fixed && load.groups.is_none() && matches!(load.counting, Counting::New | Counting::Stayed);
        (can_tabulate || self.start_together(load, set))
            && (is_fixed || set.iter().all(|member| groups_of(member) == groups_of(&set[0])))
    }

    /// Whether a load measures the moves of all the members that it counts from where the first one starts.
    fn start_together(&self, load: &Load, set: &[ObjectId]) -> bool {
        let start = self.start(load.origin);
        let is_with_first = |&member: &ObjectId| {
            start[member.index()] == start[set[0].index()] || load.sizes.range(member) == Interval::ZERO
        };
        load.counting == Counting::After || set.iter().all(is_with_first)
    }
}

fn of_first_members(members: &SparseRows<ObjectId>, assignment: &[ContainerId]) -> Vec<ContainerId> {
    (0..members.rows()).map(|set| assignment[members.row(set)[0].index()]).collect()
}

struct Merger<'a> {
    whole: &'a Graph,
    sets: &'a [&'a [ObjectId]],
    /// By the addresses of their sources, so that loads that shared a table still do.
    sizes: FxHashMap<usize, Sizes>,
    groups: FxHashMap<(usize, usize), Arc<Memberships>>,
}

impl Merger<'_> {
    fn load(&mut self, load: &Load) -> Load {
        if !self.sets.iter().all(|set| self.whole.start_together(load, set)) {
            return Load { sizes: self.by_region(load), counting: Counting::After, ..load.clone() };
        }
        let Some(groups) = &load.groups else { return Load { sizes: self.summed(&load.sizes), ..load.clone() } };
        // Members can be in different groups, so their sizes go into the factors where they can.
        let is_fixed = !matches!(load.sizes, Sizes::ByPlace(_));
        let sizes = if is_fixed { Sizes::Unit } else { self.summed(&load.sizes) };
        let of_member = |&member: &ObjectId| {
            let size = if is_fixed { load.sizes.of(member, ContainerId(0)) } else { 1.0 };
            groups.of_object.row(member.index()).iter().map(move |&(group, factor)| (group, factor * size))
        };
        let entries = self.sets.iter().zip(0..).flat_map(|(set, at)| {
            set[..if is_fixed { set.len() } else { 1 }].iter().flat_map(of_member).map(move |entry| (at, entry))
        });
        let known = self.groups.entry((Arc::as_ptr(&groups.of_object).addr(), load.sizes.identity()));
        let table = || Arc::new(SparseRows::summed(self.sets.len(), entries.filter(|entry| entry.1.1 != 0.0)));
        Load {
            sizes,
            groups: Some(Groups { axis: groups.axis, of_object: known.or_insert_with(table).clone() }),
            ..load.clone()
        }
    }

    fn summed(&mut self, sizes: &Sizes) -> Sizes {
        if !self.sizes.contains_key(&sizes.identity()) {
            let summed = match sizes {
                Sizes::ByPlace(table) => self.summed_by_place(table),
                _ => self.each(|set| set.iter().map(|&member| sizes.of(member, ContainerId(0))).sum()),
            };
            self.sizes.insert(sizes.identity(), summed);
        }
        self.sizes[&sizes.identity()].clone()
    }

    fn each(&self, size: impl Fn(&[ObjectId]) -> f64) -> Sizes {
        Sizes::ByObject(self.sets.iter().map(|set| size(set)).collect())
    }

    fn summed_by_place(&self, table: &PlaceSizes) -> Sizes {
        let elsewhere = |member: ObjectId| table.floored(member, table.default.of(member, ContainerId(0)));
        // Rows that many objects share stay as they are for those that are alone.
        let shared = table.class_of.as_ref().filter(|_| table.floor.is_none());
        let mut entries: Vec<_> = table.entries.iter().filter(|_| shared.is_some()).collect();
        let (mut rows, mut class_of) = (shared.map_or(0, |_| table.entries.rows() as u32), Vec::new());
        for &set in self.sets {
            if let (Some(classes), [alone]) = (shared, set) {
                class_of.push(classes[alone.index()]);
                continue;
            }
            // For each column: the sizes that are listed there, and the defaults that they replace.
            let mut listed = BTreeMap::<u32, [f64; 2]>::new();
            for &member in set {
                for &(column, size) in table.listed(member) {
                    let [sizes, replaced] = listed.entry(column).or_default();
                    (*sizes, *replaced) = (*sizes + table.floored(member, size), *replaced + elsewhere(member));
                }
            }
            let all: f64 = set.iter().copied().map(elsewhere).sum();
            entries
                .extend(listed.into_iter().map(|(column, [sizes, replaced])| (rows, (column, all - replaced + sizes))));
            class_of.push(rows);
            rows += 1;
        }
        Sizes::ByPlace(Arc::new(PlaceSizes {
            item_of: table.item_of.clone(),
            class_of: shared.map(|_| class_of.into()),
            entries: SparseRows::new(rows as usize, entries.iter().copied()),
            default: self.each(|set| set.iter().copied().map(elsewhere).sum()),
            floor: None,
        }))
    }

    /// For a load of those that have arrived or stayed: what each set adds in each region, by who starts there.
    fn by_region(&self, load: &Load) -> Sizes {
        let region = |member: &ObjectId| load.region_of[self.whole.start(load.origin)[member.index()].index()];
        let size = |set: &[ObjectId], at: Option<u32>| {
            let counted =
                set.iter().filter(|member| (Some(region(member)) == at) == (load.counting == Counting::Stayed));
            counted.fold(0.0, |sum, &member| sum + load.sizes.of(member, ContainerId(0)))
        };
        let mut entries = Vec::new();
        for (&set, row) in self.sets.iter().zip(0..) {
            let mut regions: Vec<_> = set.iter().map(region).collect();
            regions.sort_unstable();
            regions.dedup();
            entries.extend(regions.into_iter().map(|region| (row, (region, size(set, Some(region))))));
        }
        Sizes::ByPlace(Arc::new(PlaceSizes {
            item_of: load.region_of.clone(),
            class_of: None,
            entries: SparseRows::new(self.sets.len(), entries.iter().copied()),
            default: self.each(|set| size(set, None)),
            floor: None,
        }))
    }
}
