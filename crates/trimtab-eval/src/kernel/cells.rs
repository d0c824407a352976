//! The present value of each cell of a load.

use rustc_hash::FxHashMap;
use trimtab_ir::{Counting, Graph, Key, Load, Shape, Sizes, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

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
}

impl Layout {
    pub fn of(graph: &Graph, load: &Load, shape: Shape) -> Self {
        let dense = Self::Dense(graph.sizes(shape)[1]);
        let Some(groups) = load.groups.as_ref().filter(|_| shape.is_grid()) else { return dense };
        if graph.keys(shape) <= groups.of_object.entries().len().max(1 << 12) {
            return dense;
        }
        let pairs = groups.of_object.iter().map(|(object, (group, factor))| (group, (ObjectId(object), factor)));
        let members = SparseRows::new(graph.axis(groups.axis).size(), pairs);
        if (0..members.rows()).all(|group| members.row(group).len() <= SMALL_GROUP) {
            Self::Scanned(members)
        } else if graph.keys(shape) <= 8 * members.entries().len() {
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
}

impl Cells {
    pub fn new(graph: &Graph, load: &Load, shape: Shape, layout: &Layout, assignment: &[ContainerId]) -> Self {
        let mut cells = Self::default();
        match layout {
            Layout::Scanned(_) => return cells,
            Layout::Dense(_) => cells.dense.resize(graph.keys(shape), Tally::default()),
            Layout::Hashed => {}
        }
        load.for_each_object(graph.objects(), |object| {
            load.cells(graph, object, assignment[object.index()], |key, size| match layout {
                Layout::Dense(columns) => cells.dense[key.0 as usize * columns + key.1 as usize].add(size, 1),
                _ => cells.hashed.entry(key.packed()).or_default().add(size, 1),
            });
        });
        cells
    }

    #[inline]
    pub fn get(&self, graph: &Graph, load: &Load, layout: &Layout, assignment: &[ContainerId], key: Key) -> Tally {
        let members = match layout {
            Layout::Dense(columns) => return self.dense[key.0 as usize * columns + key.1 as usize],
            Layout::Hashed => return self.hashed.get(&key.packed()).copied().unwrap_or_default(),
            Layout::Scanned(members) => members,
        };
        let side = load.group_side();
        let (place, mut tally) = (key.on(1 - side), Tally::default());
        let is_plain_count = load.counting == Counting::After && matches!(load.sizes, Sizes::Unit);
        for &(member, factor) in members.row(key.on(side) as usize) {
            let at = assignment[member.index()];
            if is_plain_count {
                let is_there = load.place_of[at.index()] == place;
                tally.add(if is_there { factor } else { 0.0 }, i32::from(is_there));
            } else {
                load.places(graph, member, at, |counted, size| {
                    if counted == place {
                        tally.add(factor * size, 1);
                    }
                });
            }
        }
        tally
    }

    #[inline]
    pub fn set(&mut self, layout: &Layout, key: Key, tally: Tally) {
        match layout {
            Layout::Dense(columns) => self.dense[key.0 as usize * columns + key.1 as usize] = tally,
            Layout::Hashed if tally.count == 0 => _ = self.hashed.remove(&key.packed()),
            Layout::Hashed => _ = self.hashed.insert(key.packed(), tally),
            Layout::Scanned(_) => {}
        }
    }
}
