//! The graph's only leaf that depends on the assignment.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use trimtab_model::{ContainerId, ObjectId};

use super::{AxisId, Graph, Interval, Key, SparseRows};

/// In a table by container or by object: no item, key or class.
pub const NOWHERE: u32 = u32::MAX;

/// Which objects make up a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Counting {
    /// Those that are there now.
    After,
    /// Those that are there now, and those that have left.
    During,
    /// Those that have arrived.
    New,
    /// Those that have left, at the size that they had there.
    Old,
    /// Those that are there now and have not moved.
    Stayed,
}

/// The assignment from which moves are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// As written, so that a move in progress is a move.
    Given,
    /// With the moves in progress carried out.
    Initial,
    /// Where a search is to keep to. It is `Initial`, but after [`Graph::keeping_to`].
    Home,
}

/// What each object adds to a load.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Sizes {
    /// 1.
    Unit,
    /// A size for each object.
    ByObject(Arc<[f64]>),
    /// The sizes of a few objects, sorted by object. The others have 0.
    Listed(Arc<[(ObjectId, f64)]>),
    /// A size that depends on where the object is: dynamic dimensions, affinities, bans.
    ByPlace(Arc<PlaceSizes>),
}

/// A sparse table of object × place → size.
#[derive(Clone, Debug)]
pub struct PlaceSizes {
    /// Container → the table's column, or [`NOWHERE`].
    pub item_of: Arc<[u32]>,
    /// Object → the table's row, or [`NOWHERE`]. Without it, each object has a row.
    pub class_of: Option<Arc<[u32]>>,
    /// Rows of `(column, size)`, sorted by column.
    pub entries: SparseRows<(u32, f64)>,
    /// The size wherever the table has none. It must not depend on the place.
    pub default: Sizes,
    /// For each object, a size that it never falls below.
    pub floor: Option<Arc<[f64]>>,
}

impl PlaceSizes {
    /// Each object counts 1, except in the one of the `containers` that `assignment` gives it.
    #[doc(hidden)]
    pub fn away_from(assignment: &[ContainerId], containers: usize) -> Self {
        let stays = assignment.iter().zip(0..).map(|(at, object)| (object, (at.0, 0.0)));
        Self {
            item_of: (0..containers as u32).collect(),
            class_of: None,
            entries: SparseRows::new(assignment.len(), stays),
            default: Sizes::Unit,
            floor: None,
        }
    }

    #[inline]
    fn class(&self, object: ObjectId) -> u32 {
        self.class_of.as_ref().map_or(object.0, |classes| classes[object.index()])
    }

    /// The object's `(column, size)` entries, before the floor.
    #[inline]
    pub fn listed(&self, object: ObjectId) -> &[(u32, f64)] {
        match self.class(object) {
            NOWHERE => &[],
            class => self.entries.row(class as usize),
        }
    }

    /// `size`, raised to the object's floor.
    #[inline]
    pub fn floored(&self, object: ObjectId, size: f64) -> f64 {
        self.floor.as_ref().map_or(size, |floor| size.max(floor[object.index()]))
    }

    #[inline(never)]
    fn range(&self, object: ObjectId) -> Interval {
        let listed = self.listed(object).iter();
        let range = listed.fold(self.default.range(object), |range, entry| range.hull(Interval::point(entry.1)));
        Interval::new(self.floored(object, range.low), self.floored(object, range.high))
    }

    fn of(&self, object: ObjectId, container: ContainerId) -> f64 {
        let listed = match self.class(object) {
            NOWHERE => None,
            class => self.entries.find(class as usize, self.item_of[container.index()]),
        };
        self.floored(object, listed.unwrap_or_else(|| self.default.of(object, container)))
    }
}

impl Sizes {
    /// The size of `object` while it is in `container`.
    #[inline]
    pub fn of(&self, object: ObjectId, container: ContainerId) -> f64 {
        match self {
            Self::Unit => 1.0,
            Self::ByObject(sizes) => sizes[object.index()],
            Self::Listed(sizes) => sizes.binary_search_by_key(&object, |entry| entry.0).map_or(0.0, |at| sizes[at].1),
            Self::ByPlace(table) => table.of(object, container),
        }
    }

    /// Holds every size that `object` can have.
    #[inline]
    pub fn range(&self, object: ObjectId) -> Interval {
        match self {
            Self::ByPlace(table) => table.range(object),
            _ => Interval::point(self.of(object, ContainerId(0))),
        }
    }

    /// These sizes for the objects that count, and 0 for the others.
    pub(crate) fn masked(&self, objects: usize, counts: &dyn Fn(usize) -> bool) -> Self {
        let column =
            |size: &dyn Fn(usize) -> f64| (0..objects).map(|at| if counts(at) { size(at) } else { 0.0 }).collect();
        match self {
            Self::Unit => Self::ByObject(column(&|_| 1.0)),
            Self::ByObject(sizes) => Self::ByObject(column(&|at| sizes[at])),
            Self::Listed(sizes) => {
                Self::Listed(sizes.iter().copied().filter(|entry| counts(entry.0.index())).collect())
            }
            Self::ByPlace(table) => {
                let class = |at: usize| table.class_of.as_ref().map_or(at as u32, |classes| classes[at]);
                Self::ByPlace(Arc::new(PlaceSizes {
                    class_of: Some((0..objects).map(|at| if counts(at) { class(at) } else { NOWHERE }).collect()),
                    default: table.default.masked(objects, counts),
                    floor: table.floor.as_ref().map(|floor| column(&|at| floor[at])),
                    ..PlaceSizes::clone(table)
                }))
            }
        }
    }

    /// Equal for two values that share one table.
    pub fn identity(&self) -> usize {
        match self {
            Self::Unit => 0,
            Self::ByObject(sizes) => sizes.as_ptr().addr(),
            Self::Listed(sizes) => sizes.as_ptr().addr(),
            Self::ByPlace(table) => Arc::as_ptr(table).addr(),
        }
    }
}

/// Object → `(group, factor on its size)`, with no group twice in a row.
pub type Memberships = SparseRows<(u32, f64)>;

/// The groups that a load is split by.
#[derive(Clone, Debug)]
pub struct Groups {
    /// The axis of the groups.
    pub axis: AxisId,
    /// The groups of each object.
    pub of_object: Arc<Memberships>,
}

/// For each place, group or both, the summed size of the objects that count there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Load {
    /// What each object adds.
    pub sizes: Sizes,
    /// The axis of the places. Without one, all places are summed.
    pub place_axis: Option<AxisId>,
    /// Container → its place (0 without an axis), or [`NOWHERE`] if objects do not count there.
    pub place_of: Arc<[u32]>,
    /// The groups. An object in none of them counts nowhere.
    pub groups: Option<Groups>,
    /// Which objects count.
    pub counting: Counting,
    /// Where the objects are taken to have started.
    pub origin: Origin,
    /// Container → region. An object has moved when its region is not that of its start.
    pub region_of: Arc<[u32]>,
}

impl Load {
    /// The side of a key that holds the group; the place is on the other side.
    #[inline]
    pub fn group_side(&self) -> usize {
        match (&self.groups, self.place_axis) {
            (Some(groups), Some(places)) => usize::from(places < groups.axis),
            (Some(_), None) => 0,
            (None, _) => 1,
        }
    }

    /// Whether every change of container is a move.
    pub fn moves_by_container(&self) -> bool {
        self.region_of.iter().zip(0..).all(|(&region, container)| region == container)
    }

    /// Whether its sizes are listed by region, as those of a load of moves are once objects are merged.
    pub fn tabulates_moves(&self) -> bool {
        matches!(&self.sizes, Sizes::ByPlace(table) if Arc::ptr_eq(&table.item_of, &self.region_of))
    }

    /// Calls `add(place, size)` for each place at which `object` counts when it is in `at`.
    #[inline(always)]
    pub fn places(&self, graph: &Graph, object: ObjectId, at: ContainerId, mut add: impl FnMut(u32, f64)) {
        if self.counting == Counting::After {
            return self.count_in(at, object, &mut add);
        }
        let start = graph.start(self.origin)[object.index()];
        let moved = self.region_of[start.index()] != self.region_of[at.index()];
        if matches!((self.counting, moved), (Counting::During, _) | (Counting::New, true) | (Counting::Stayed, false)) {
            self.count_in(at, object, &mut add);
        }
        if moved && matches!(self.counting, Counting::During | Counting::Old) {
            self.count_in(start, object, &mut add);
        }
    }

    #[inline(always)]
    fn count_in(&self, container: ContainerId, object: ObjectId, add: &mut impl FnMut(u32, f64)) {
        let place = self.place_of[container.index()];
        if place != NOWHERE {
            let size = self.sizes.of(object, container);
            if size != 0.0 {
                add(place, size);
            }
        }
    }

    /// Calls `add(key, size)` for each cell to which `object` adds when it is in `at`. This is the load's meaning.
    #[inline]
    pub fn cells(&self, graph: &Graph, object: ObjectId, at: ContainerId, mut add: impl FnMut(Key, f64)) {
        let Some(groups) = &self.groups else {
            return self.places(graph, object, at, |place, size| add(Key(place, 0), size));
        };
        let (memberships, side) = (groups.of_object.row(object.index()), self.group_side());
        if !memberships.is_empty() {
            self.places(graph, object, at, |place, size| {
                memberships.iter().for_each(|&(group, factor)| add(Key::with(side, group, place), factor * size));
            });
        }
    }

    /// [`Self::cells`] for every object, in order.
    #[inline]
    pub fn all_cells(&self, graph: &Graph, assignment: &[ContainerId], mut add: impl FnMut(Key, f64)) {
        let places = assignment.iter().map(|at| self.place_of[at.index()]);
        let add_plain = |(place, size): (u32, f64)| {
            if place != NOWHERE && size != 0.0 {
                add(Key(place, 0), size);
            }
        };
        // The commonest loads get loops in which nothing is left to decide.
        match (&self.sizes, &self.groups, self.counting) {
            (Sizes::Unit, None, Counting::After) => places.map(|place| (place, 1.0)).for_each(add_plain),
            (Sizes::ByObject(sizes), None, Counting::After) => places.zip(sizes.iter().copied()).for_each(add_plain),
            _ => self.for_each_object(graph.objects(), |object| {
                self.cells(graph, object, assignment[object.index()], &mut add);
            }),
        }
    }

    /// Visits, in order, a set of objects that includes all that can ever count.
    #[inline]
    pub fn for_each_object(&self, objects: usize, mut visit: impl FnMut(ObjectId)) {
        match &self.sizes {
            Sizes::Listed(sizes) => sizes.iter().for_each(|entry| visit(entry.0)),
            _ => (0..objects as u32).map(ObjectId).for_each(visit),
        }
    }

    /// Holds the value of every cell under every assignment.
    pub(crate) fn range(&self, objects: usize) -> Interval {
        let always_counts = self.counting == Counting::After
            && self.place_axis.is_none()
            && self.groups.is_none()
            && !self.place_of.contains(&NOWHERE);
        let ends = if self.counting == Counting::During { 2.0 } else { 1.0 };
        let mut total = Interval::ZERO;
        self.for_each_object(objects, |object| {
            let mut size = self.sizes.range(object);
            if let Some(groups) = &self.groups {
                let factors = groups.of_object.row(object.index()).iter();
                let scaled = |entry: &(u32, f64)| if entry.1 == 1.0 { size } else { size * Interval::point(entry.1) };
                size = factors.map(scaled).fold(Interval::ZERO, Interval::hull);
            }
            total = total + if always_counts { size } else { size.hull(Interval::ZERO) };
        });
        Interval::new(total.low * ends, total.high * ends)
    }

    /// Tables are compared by address: lowerings share them, and a million sizes are too many to compare.
    fn identity(&self) -> impl Hash + Eq + use<> {
        let groups = self.groups.as_ref().map(|groups| (groups.axis, Arc::as_ptr(&groups.of_object).addr()));
        let moves = (self.counting != Counting::After).then(|| (self.origin, self.region_of.as_ptr().addr()));
        (self.sizes.identity(), self.place_axis, self.place_of.as_ptr().addr(), groups, self.counting, moves)
    }
}

impl PartialEq for Load {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Hash for Load {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
