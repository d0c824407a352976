//! The present value of each cell of a load.

use std::ops::Range;

use rustc_hash::FxHashMap;
use trimtab_ir::{Counting, Graph, Key, Load, NOWHERE, Shape, Sizes, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use crate::Move;

/// Reading this many members is quicker than a hash table, and needs no upkeep.
const SMALL_GROUP: usize = 16;

/// A sum, and how many things are in it, so that it is exactly 0 when the last one leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub value: f64,
    pub count: i32,
}

impl Tally {
    /// The count of a sum whose number of parts is not known, and which is so never taken to be empty.
    pub const UNCOUNTED: i32 = i32::MAX / 2;

    #[inline]
    pub fn add(&mut self, value: f64, count: i32) {
        self.value += value;
        self.count += count;
    }

    #[inline]
    pub fn plus(self, change: Self) -> Self {
        let count = self.count + change.count;
        Self { value: if count == 0 { 0.0 } else { self.value + change.value }, count }
    }
}

/// How the cells of a load are found.
#[derive(Debug)]
pub(crate) enum Layout {
    /// In an array, with this many to a row.
    Dense(usize),
    /// In a hash table.
    Hashed,
    /// By looking where the members of the group are. Group → `(member, factor)`.
    Scanned(SparseRows<(ObjectId, f64)>),
    /// For a plain count: in a list of the places of the group's members, which lie together as the members do not.
    /// Group → where its list starts. The group is on this side of a key.
    Counted(Vec<u32>, usize),
}

impl Layout {
    pub fn of(graph: &Graph, load: &Load, shape: Shape) -> Self {
        let dense = Self::Dense(graph.sizes(shape)[1]);
        let Some(groups) = load.groups.as_ref().filter(|_| shape.is_grid()) else { return dense };
        if graph.keys(shape) <= groups.of_object.entries().len().max(1 << 12) {
            return dense;
        }
        let mut starts = vec![0_u32; graph.axis(groups.axis).size() + 1];
        groups.of_object.entries().iter().for_each(|&(group, _)| starts[group as usize + 1] += 1);
        let are_small = starts.iter().all(|&members| members as usize <= SMALL_GROUP);
        let is_plain_count = load.counting == Counting::After
            && matches!(load.sizes, Sizes::Unit)
            && groups.of_object.entries().iter().all(|&(_, factor)| factor == 1.0);
        if are_small && is_plain_count {
            (1..starts.len()).for_each(|group| starts[group] += starts[group - 1]);
            return Self::Counted(starts, load.group_side());
        }
        let pairs = groups.of_object.iter().map(|(object, (group, factor))| (group, (ObjectId(object), factor)));
        if are_small {
            Self::Scanned(SparseRows::new(starts.len() - 1, pairs))
        } else if graph.keys(shape) <= 8 * groups.of_object.entries().len() {
            dense
        } else {
            Self::Hashed
        }
    }
}

/// The state that a [`Layout`] needs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cells {
    pub dense: Vec<Tally>,
    hashed: FxHashMap<u64, Tally>,
    /// Each group's list, in no order. A member that counts nowhere has [`NOWHERE`].
    places: Vec<u32>,
}

impl Cells {
    pub fn new(graph: &Graph, load: &Load, shape: Shape, layout: &Layout, assignment: &[ContainerId]) -> Self {
        let mut cells = Self::default();
        let Self { dense, hashed, places } = &mut cells;
        match *layout {
            Layout::Scanned(_) => {}
            Layout::Dense(columns) => {
                dense.resize(graph.keys(shape), Tally::default());
                let position = |key: Key| key.0 as usize * columns + key.1 as usize;
                load.all_cells(graph, assignment, |key, size| dense[position(key)].add(size, 1));
            }
            Layout::Counted(ref starts, side) => {
                places.resize(starts[starts.len() - 1] as usize, NOWHERE);
                let mut next = starts.clone();
                load.all_cells(graph, assignment, |key, _| {
                    let next = &mut next[key.on(side) as usize];
                    places[*next as usize] = key.on(1 - side);
                    *next += 1;
                });
            }
            Layout::Hashed => {
                load.all_cells(graph, assignment, |key, size| hashed.entry(key.packed()).or_default().add(size, 1));
            }
        }
        cells
    }

    #[inline(always)]
    pub fn get(&self, graph: &Graph, load: &Load, layout: &Layout, assignment: &[ContainerId], key: Key) -> Tally {
        match layout {
            Layout::Dense(columns) => self.dense[key.0 as usize * columns + key.1 as usize],
            Layout::Hashed => self.hashed.get(&key.packed()).copied().unwrap_or_default(),
            Layout::Scanned(members) => Self::scan(graph, load, members, assignment, key),
            &Layout::Counted(ref starts, side) => {
                let count =
                    self.places[list(starts, key.on(side))].iter().filter(|&&at| at == key.on(1 - side)).count();
                Tally { value: count as f64, count: count as i32 }
            }
        }
    }

    fn scan(
        graph: &Graph,
        load: &Load,
        members: &SparseRows<(ObjectId, f64)>,
        assignment: &[ContainerId],
        key: Key,
    ) -> Tally {
        let side = load.group_side();
        let (place, mut tally) = (key.on(1 - side), Tally::default());
        for &(member, factor) in members.row(key.on(side) as usize) {
            load.places(graph, member, assignment[member.index()], |counted, size| {
                if counted == place {
                    tally.add(factor * size, 1);
                }
            });
        }
        tally
    }

    /// Something that depends on what these moves will read. Its loops are so short that the waits for memory overlap.
    pub fn probe(&self, load: &Load, layout: &Layout, moves: &[Move]) -> u64 {
        let objects = moves.iter().map(|step| step.object.index());
        let mut all = 0;
        if let Sizes::ByObject(sizes) = &load.sizes {
            objects.clone().for_each(|object| all ^= sizes[object].to_bits());
        }
        let Some(groups) = &load.groups else { return all };
        let groups = objects.filter_map(|object| groups.of_object.row(object).first()).map(|&(group, _)| group);
        groups.clone().for_each(|group| all ^= u64::from(group));
        if let Layout::Counted(starts, _) = layout {
            groups.for_each(|group| all ^= u64::from(self.places[starts[group as usize] as usize]));
        }
        all
    }

    /// A group's cells that lose parts must be changed before those that gain.
    #[inline(always)]
    pub fn add(&mut self, layout: &Layout, key: Key, change: Tally) {
        match *layout {
            Layout::Dense(columns) => {
                let tally = &mut self.dense[key.0 as usize * columns + key.1 as usize];
                *tally = tally.plus(change);
            }
            Layout::Hashed => {
                let tally = self.hashed.entry(key.packed()).or_default();
                *tally = tally.plus(change);
                if tally.count == 0 {
                    self.hashed.remove(&key.packed());
                }
            }
            Layout::Counted(ref starts, side) => {
                let (from, to) =
                    if change.count < 0 { (key.on(1 - side), NOWHERE) } else { (NOWHERE, key.on(1 - side)) };
                let matching = self.places[list(starts, key.on(side))].iter_mut().filter(|at| **at == from);
                matching.take(change.count.unsigned_abs() as usize).for_each(|at| *at = to);
            }
            Layout::Scanned(_) => {}
        }
    }
}

#[inline]
fn list(starts: &[u32], group: u32) -> Range<usize> {
    starts[group as usize] as usize..starts[group as usize + 1] as usize
}
