//! Loads by the entries of a spec's own lists, which act as groups of objects.

use std::fmt::Display;
use std::sync::Arc;

use trimtab_model::{Map, ObjectId, ObjectPair};

use super::context::Child;
use super::{Context, Scope};
use crate::{Axis, AxisId, Expr, Groups, Sizes, SparseRows};

impl Context {
    /// An axis for the entries of the list `name`.
    pub(super) fn list_axis(&self, name: &str, entries: usize) -> AxisId {
        self.builder().axis(Axis::numbered(name, entries))
    }

    /// Groups on `axis`, from `(object, key, factor on its size)`. The factors of a repeated member add up.
    pub(super) fn grouping(&self, axis: AxisId, members: impl IntoIterator<Item = (ObjectId, u32, f64)>) -> Groups {
        let members: Vec<_> = members.into_iter().map(|(object, key, factor)| (object.0, (key, factor))).collect();
        let of_object = SparseRows::summed(self.problem().objects().len(), members.iter().copied());
        Groups { axis, of_object: Arc::new(of_object) }
    }

    /// Groups on `axis` that hold, key by key, these objects.
    pub(super) fn grouping_each(
        &self,
        axis: AxisId,
        groups: impl IntoIterator<Item = impl IntoIterator<Item = ObjectId>>,
    ) -> Groups {
        let groups = groups.into_iter().zip(0..);
        self.grouping(axis, groups.flat_map(|(objects, key)| objects.into_iter().map(move |object| (object, key, 1.0))))
    }

    /// The two objects of a pair, or else an error.
    pub(super) fn object_pair(&self, field: impl Display, pair: &ObjectPair) -> Option<[ObjectId; 2]> {
        let first = self.object(format_args!("{field}/object1"), &pair.object1);
        let second = self.object(format_args!("{field}/object2"), &pair.object2);
        Some([first?, second?])
    }

    /// The pairs of a list, in order and with any repeats.
    pub(super) fn object_pairs(&self, field: &str, pairs: &[ObjectPair]) -> Vec<[ObjectId; 2]> {
        pairs.iter().enumerate().filter_map(|(at, pair)| self.object_pair(format_args!("{field}/{at}"), pair)).collect()
    }
}

impl<'c> Scope<'c> {
    /// For each of these items and each group, the size of the group's objects that are there now.
    pub(super) fn tally(&self, sizes: Sizes, groups: Groups) -> Expr<'c> {
        self.cx.builder().load(sizes).by_place(self.axis(), self.place_of()).by_group(groups).expr()
    }

    /// For each of these items and each group, how many of the group's objects have been moved or placed there.
    pub(super) fn arrivals(&self, groups: Groups) -> Expr<'c> {
        self.cx.builder().load(Sizes::Unit).by_place(self.axis(), self.place_of()).by_group(groups).arrived().expr()
    }

    /// The entries `(outer, inner, value)` of a map from items to items to numbers.
    pub(super) fn links(&self, field: &str, map: &Map<Map<f64>>) -> Vec<(u32, u32, f64)> {
        let mut links = Vec::new();
        for (name, inner) in map {
            let field = Child(field, name);
            let (outer, inner) = (self.find(&field, name), self.entries(&field, inner));
            links.extend(inner.into_iter().filter_map(|(inner, &value)| Some((outer?, inner, value))));
        }
        links
    }
}
