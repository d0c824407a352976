//! A problem's scopes, partitions and dimensions, as dense indices.

use std::sync::Arc;

use crate::{ContainerId, Name, Names, ObjectId, Routing, names::span};

/// A division of the containers into disjoint items, such as racks.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scope {
    /// Its name.
    pub name: Name,
    /// Its items.
    pub items: Arc<Names>,
    /// The item of each container, or [`Scope::OUTSIDE`]. [`Problem::nowhere`](crate::Problem::nowhere) has an entry.
    pub item_of: Arc<[u32]>,
    pub(crate) members: Vec<ContainerId>,
    pub(crate) ends: Vec<usize>,
    pub(crate) is_containers: bool,
    pub(crate) covers_all: bool,
}

impl Scope {
    /// The item of a container that is in none.
    pub const OUTSIDE: u32 = u32::MAX;

    /// The containers of `item`.
    pub fn containers(&self, item: u32) -> &[ContainerId] {
        &self.members[span(&self.ends, item as usize)]
    }

    /// The item that holds `container`.
    pub fn item(&self, container: ContainerId) -> Option<u32> {
        Some(self.item_of[container.index()]).filter(|&item| item != Self::OUTSIDE)
    }

    /// Whether this is the built-in scope, whose items are the containers with the same numbers.
    pub fn is_containers(&self) -> bool {
        self.is_containers
    }

    /// Whether every container is in an item.
    pub fn covers_all(&self) -> bool {
        self.covers_all
    }
}

/// A grouping of the objects, such as into jobs. An object may be in no group, or in several.
#[derive(Debug)]
#[non_exhaustive]
pub struct Partition {
    /// Its name.
    pub name: Name,
    /// Its groups.
    pub groups: Arc<Names>,
    /// The group of each object, or [`Partition::NO_GROUP`]. Where groups overlap, the last.
    pub group_of: Arc<[u32]>,
    pub(crate) members: Vec<ObjectId>,
    pub(crate) ends: Vec<usize>,
    pub(crate) overlaps: bool,
}

impl Partition {
    /// The group of an object that is in none.
    pub const NO_GROUP: u32 = u32::MAX;

    /// The objects of `group`, each once.
    pub fn members(&self, group: u32) -> &[ObjectId] {
        &self.members[span(&self.ends, group as usize)]
    }

    /// Whether any object is in more than one group.
    pub fn overlaps(&self) -> bool {
        self.overlaps
    }
}

/// What objects use of one resource.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Dimension {
    /// 1 for every object.
    Count,
    /// Only containers or scope items declare it, so every object uses 0.
    CapacityOnly,
    /// A size by object.
    Plain(Arc<[f64]>),
    /// A plain dimension that lists fewer than an eighth of the objects, here in order. The others use 0.
    Sparse(Arc<[(ObjectId, f64)]>),
    /// For each of two or more indices, a size by object.
    Vector(Vec<Arc<[f64]>>),
    /// A size that depends on where the object is.
    Dynamic(DynamicDimension),
    /// A load that follows each group's traffic.
    Routing(RoutingDimension),
}

impl Dimension {
    /// The size of `object`, unless sizes are vectors or depend on the assignment.
    pub(crate) fn plain_size(&self, object: ObjectId) -> Option<f64> {
        match self {
            Self::Count => Some(1.0),
            Self::CapacityOnly => Some(0.0),
            Self::Plain(sizes) => Some(sizes[object.index()]),
            Self::Sparse(sizes) => {
                Some(sizes.binary_search_by_key(&object, |entry| entry.0).map_or(0.0, |at| sizes[at].1))
            }
            Self::Vector(_) | Self::Dynamic(_) | Self::Routing(_) => None,
        }
    }

    /// The length of a vector; 1 for any other.
    pub fn width(&self) -> usize {
        if let Self::Vector(columns) = self { columns.len() } else { 1 }
    }

    /// What `object` uses in `container`, at one `index` of a vector. A load that follows traffic is no object's own.
    pub fn size(&self, index: usize, object: ObjectId, container: ContainerId) -> f64 {
        match self {
            Self::Count => 1.0,
            Self::Plain(sizes) => sizes[object.index()],
            Self::Sparse(sizes) => sizes.binary_search_by_key(&object, |entry| entry.0).map_or(0.0, |at| sizes[at].1),
            Self::Vector(columns) => columns[index][object.index()],
            Self::Dynamic(sizes) => sizes.size(object, container),
            Self::CapacityOnly | Self::Routing(_) => 0.0,
        }
    }
}

/// Sizes that depend on the scope item that an object is on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DynamicDimension {
    /// The scope of the entries' items.
    pub scope: Arc<Scope>,
    /// If present, the entries' keys are its groups, which do not overlap. Otherwise they are objects.
    pub partition: Option<Arc<Partition>>,
    /// The size wherever there is no entry, and outside the scope.
    pub default: f64,
    /// `(item, key, size)`, sorted by item and then key, each pair at most once.
    pub entries: Arc<[(u32, u32, f64)]>,
}

impl DynamicDimension {
    /// What `object` uses when it is in `container`.
    pub fn size(&self, object: ObjectId, container: ContainerId) -> f64 {
        let key = self.partition.as_ref().map_or(object.0, |partition| partition.group_of[object.index()]);
        let wanted = (self.scope.item_of[container.index()], key);
        let found = self.entries.binary_search_by_key(&wanted, |&(item, key, _)| (item, key));
        found.map_or(self.default, |at| self.entries[at].2)
    }
}

/// Loads that are spread over scope items as each group's traffic is.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RoutingDimension {
    /// How the traffic is routed.
    pub config: Arc<Routing>,
    /// By group: the load that is split like its traffic.
    pub values: Arc<[f64]>,
    /// By group: the load on each item that receives any of its traffic.
    pub static_values: Arc<[f64]>,
}

/// What the items of one scope have of one dimension.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Capacities {
    /// The capacity of each item.
    pub values: Arc<[f64]>,
    /// The items, in order, that have 1, or a container of which has, only because neither a value nor a default was
    /// written. Empty for the count.
    pub implied: Arc<[u32]>,
}

impl Capacities {
    /// From those of the containers to those of the items of `scope`, some of which have values of their `own`.
    pub(crate) fn summed(&self, scope: &Scope, own: &[(u32, f64)]) -> Self {
        let sum = |item| scope.containers(item).iter().fold(0.0, |sum, at| sum + self.values[at.index()]);
        let mut values: Vec<f64> = (0..scope.items.len() as u32).map(sum).collect();
        let mut implied = vec![false; values.len()];
        self.implied
            .iter()
            .filter_map(|&at| scope.item(ContainerId(at)))
            .for_each(|item| implied[item as usize] = true);
        for &(item, value) in own {
            (values[item as usize], implied[item as usize]) = (value, false);
        }
        Self::new(values, &implied)
    }

    fn new(values: Vec<f64>, is_implied: &[bool]) -> Self {
        let implied = (0..).zip(is_implied).filter_map(|(item, &is_implied)| is_implied.then_some(item));
        Self { values: values.into(), implied: implied.collect() }
    }
}

/// Capacities as they were written: a problem may have many tables that are little more than a default.
#[derive(Clone, Debug, Default)]
pub(crate) struct CapacityTable {
    pub default: Option<f64>,
    pub listed: Vec<(u32, f64)>,
}

impl CapacityTable {
    pub fn expand(&self, items: usize, is_count: bool) -> Capacities {
        let mut values = vec![self.default.unwrap_or(1.0); items];
        let mut implied = vec![self.default.is_none() && !is_count; items];
        for &(item, value) in &self.listed {
            (values[item as usize], implied[item as usize]) = (value, false);
        }
        Capacities::new(values, &implied)
    }
}
