//! What an edit says of an object or a container.

use crate::Name;

/// An object to add, or what is to change in one.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Object {
    pub(super) name: Name,
    pub(super) container: Option<Option<Name>>,
    pub(super) sizes: Vec<(Name, Vec<f64>)>,
    pub(super) groups: Vec<(Name, Vec<Name>)>,
}

impl Object {
    /// Says nothing yet but its name.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it says where the object is, or that it is nowhere.
    #[doc(hidden)]
    pub fn has_place(&self) -> bool {
        self.container.is_some()
    }

    /// Whether it says nothing of the object's place or groups.
    #[doc(hidden)]
    pub fn has_only_sizes(&self) -> bool {
        self.container.is_none() && self.groups.is_empty()
    }

    /// Whether it has only sizes, each of which is positive and far from overflowing, so that no spec can refuse it.
    #[doc(hidden)]
    pub fn has_only_ordinary_sizes(&self) -> bool {
        self.has_only_sizes() && self.sizes.iter().flat_map(|it| &it.1).all(|size| (1e-9..=1e18).contains(size))
    }

    /// Says where it is. A new object is otherwise unassigned.
    pub fn at(self, container: impl Into<Name>) -> Self {
        Self { container: Some(Some(container.into())), ..self }
    }

    /// Says that it has no container.
    pub fn unassigned(self) -> Self {
        Self { container: Some(None), ..self }
    }

    /// Says what it uses of a dimension.
    pub fn size(self, dimension: impl Into<Name>, size: impl Into<f64>) -> Self {
        self.sizes(dimension, [size.into()])
    }

    /// Says what it uses at each index of a vector.
    pub fn sizes(mut self, dimension: impl Into<Name>, sizes: impl IntoIterator<Item = f64>) -> Self {
        self.sizes.push((dimension.into(), sizes.into_iter().collect()));
        self
    }

    /// Says which group of a partition it is in.
    pub fn group(self, partition: impl Into<Name>, group: impl Into<Name>) -> Self {
        self.groups(partition, [group.into()])
    }

    /// Says which groups of a partition it is in, which may be none.
    pub fn groups(mut self, partition: impl Into<Name>, groups: impl IntoIterator<Item = Name>) -> Self {
        self.groups.push((partition.into(), groups.into_iter().collect()));
        self
    }
}

/// A container to add, or what is to change in one.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Container {
    pub(super) name: Name,
    pub(super) capacities: Vec<(Name, f64)>,
    pub(super) items: Vec<(Name, Name)>,
}

impl Container {
    /// Says nothing yet but its name.
    pub fn new(name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same under another name.
    pub fn renamed(&self, name: impl Into<Name>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    /// Says what it has of a dimension.
    pub fn capacity(mut self, dimension: impl Into<Name>, capacity: impl Into<f64>) -> Self {
        self.capacities.push((dimension.into(), capacity.into()));
        self
    }

    /// Says which item of a scope it is in. The item may be new.
    pub fn item(mut self, scope: impl Into<Name>, item: impl Into<Name>) -> Self {
        self.items.push((scope.into(), item.into()));
        self
    }
}
