//! A problem as it was stated, by a file or a builder, before any name is looked up.
//!
//! Names are copied into arenas as they arrive and resolved together afterwards. So the parts may come in any order,
//! and every hash table is made at its final size.

use crate::{
    Constraint, Goal, Map, Name, Placement, PlanLimits, Policy, RoutingConfig, Shorthands, growth,
    names::{NameList, span},
};

/// Named parts in the order given. Names may still repeat.
pub(crate) type Parts<T> = Vec<(Name, T)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub object_name: Name,
    pub container_name: Name,
    pub assignment: Lists,
    pub unassigned: NameList,
    pub placement: Placement,
    pub scopes: Parts<Lists>,
    pub partitions: Parts<Lists>,
    pub object_dimensions: Parts<Values>,
    pub container_dimensions: Parts<Values>,
    pub scope_dimensions: Parts<Parts<Values>>,
    pub dynamic_dimensions: Parts<DynamicValues>,
    pub routing_configs: Parts<RoutingConfig>,
    pub routing_dimensions: Parts<RoutedValues>,
    pub policy: Policy,
    pub units: Parts<Name>,
    pub plan_limits: PlanLimits,
    pub constraints: Vec<Constraint>,
    pub goals: Vec<Goal>,
    pub shorthands: Shorthands,
}

/// Name to list of names.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    pub keys: NameList,
    pub members: NameList,
    pub ends: Vec<usize>,
}

impl Lists {
    /// Gives `key` the members that were pushed since the last call.
    pub fn close(&mut self, key: &str) {
        self.keys.push(key);
        self.ends.push(self.members.len());
    }

    pub fn push(&mut self, key: &str, members: impl IntoIterator<Item = impl AsRef<str>>) {
        members.into_iter().for_each(|member| self.members.push(member.as_ref()));
        self.close(key);
    }
}

/// The list that holds member `at`, and the member's place in it.
pub(crate) fn locate(ends: &[usize], at: usize) -> (usize, usize) {
    let list = ends.partition_point(|&end| end <= at);
    (list, at - span(ends, list).start)
}

/// The numbers of a dimension, by object, container or scope item. Any iterator of `(name, number)` converts into it.
#[derive(Clone, Debug, Default)]
pub struct Values {
    pub(crate) default: Option<f64>,
    pub(crate) names: NameList,
    /// One for each name; 0 where it has a vector.
    pub(crate) numbers: Vec<f64>,
    /// The positions of the names that have vectors, which are laid end to end.
    pub(crate) vector_owners: Vec<usize>,
    pub(crate) vector_ends: Vec<usize>,
    pub(crate) vector_numbers: Vec<f64>,
}

impl Values {
    /// The same number for all, except those that [`with`](Self::with) lists.
    pub fn all(default: impl Into<f64>) -> Self {
        Self { default: Some(default.into()), ..Self::default() }
    }

    /// Adds a number for each of some names.
    #[must_use]
    pub fn with(mut self, values: impl IntoIterator<Item = (impl AsRef<str>, impl Into<f64>)>) -> Self {
        values.into_iter().for_each(|(name, number)| self.push(name.as_ref(), number.into()));
        self
    }

    /// Adds a vector, such as load by hour, for each of some objects. A short one is padded with the default.
    #[must_use]
    pub fn with_vectors(
        mut self,
        vectors: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl Into<f64>>)>,
    ) -> Self {
        for (name, vector) in vectors {
            self.vector_numbers.extend(vector.into_iter().map(Into::into));
            self.close_vector(name.as_ref());
        }
        self
    }

    #[inline]
    pub(crate) fn push(&mut self, name: &str, number: f64) {
        self.names.push(name);
        growth::push(&mut self.numbers, number);
    }

    /// Gives `name` the `vector_numbers` that were pushed since the last call.
    pub(crate) fn close_vector(&mut self, name: &str) {
        self.vector_owners.push(self.names.len());
        self.vector_ends.push(self.vector_numbers.len());
        self.push(name, 0.0);
    }

    pub(crate) fn vectors(&self) -> impl Iterator<Item = (usize, &[f64])> {
        let owners = self.vector_owners.iter().enumerate();
        owners.map(|(at, &owner)| (owner, &self.vector_numbers[span(&self.vector_ends, at)]))
    }
}

impl<I: IntoIterator<Item = (K, V)>, K: AsRef<str>, V: Into<f64>> From<I> for Values {
    fn from(values: I) -> Self {
        Self::default().with(values)
    }
}

/// The sizes of a dimension that depends on where an object is.
#[derive(Clone, Debug, Default)]
pub struct DynamicValues {
    pub(crate) scope: Name,
    pub(crate) partition: Option<Name>,
    pub(crate) default: f64,
    /// Item to objects or groups, with one of `numbers` for each member.
    pub(crate) keys: Lists,
    pub(crate) numbers: Vec<f64>,
}

impl DynamicValues {
    /// Sizes that depend on the item of `scope`, and are `default` where none is given.
    pub fn new(scope: impl Into<Name>, default: impl Into<f64>) -> Self {
        Self { scope: scope.into(), default: default.into(), ..Self::default() }
    }

    /// Gives sizes by group of `partition` instead of by object.
    #[must_use]
    pub fn partition(self, partition: impl Into<Name>) -> Self {
        Self { partition: Some(partition.into()), ..self }
    }

    /// Adds the sizes that objects, or groups, have on `item`.
    #[must_use]
    pub fn on(
        mut self,
        item: impl AsRef<str>,
        sizes: impl IntoIterator<Item = (impl AsRef<str>, impl Into<f64>)>,
    ) -> Self {
        for (name, size) in sizes {
            self.keys.members.push(name.as_ref());
            self.numbers.push(size.into());
        }
        self.keys.close(item.as_ref());
        self
    }
}

records! {
    /// The loads of a dimension that follows each group's traffic.
    RoutedValues(routing_config: Name) {
        /// The routing config that spreads the loads.
        routing_config: Name,
        /// Group to the load that is split like its traffic.
        values: {f64},
        /// The load of a group that `values` leaves out.
        default_value as "default": f64,
        /// Group to its load on each item that receives any of its traffic.
        static_values: {f64},
        /// The static load of a group that `staticValues` leaves out.
        static_default: f64,
    }
}

pub(crate) fn names_of<T>(map: &Map<T>) -> impl Iterator<Item = &str> + Clone {
    map.keys().map(Name::as_str)
}
