//! Partitions, as tables from objects to the keys of an axis.

use std::fmt::Display;
use std::sync::Arc;

use trimtab_model::suggest::quoted;
use trimtab_model::{self as model, ObjectId};

use super::subset::Whole;
use super::{Context, Subset};
use crate::{AxisKind, Groups, SparseRows};

/// The groups of a partition that a spec is about.
pub type Partition<'c> = Subset<'c, model::Partition>;

impl Context {
    /// The partition called `name`.
    pub fn partition(&self, field: impl Display, name: &str) -> Partition<'_> {
        let source = self.problem().partition(name).map(Arc::as_ref);
        if source.is_none() {
            self.unknown(field, "partition", name, self.problem().partition_names());
        }
        let (name, names) = source.map(|found| (found.name.clone(), found.groups.clone())).unwrap_or_default();
        Subset::select(self, source, Whole { name, kind: AxisKind::Groups, names }, None)
    }
}

impl<'c> Partition<'c> {
    /// The objects of a group, each once.
    pub(crate) fn members(&self, group: u32) -> &'c [ObjectId] {
        self.source.map_or(&[], |partition| partition.members(self.key_in_whole(group)))
    }

    /// For each of these groups, the objects of the group with its name in `other`, if there is one.
    pub(crate) fn namesakes(&self, other: &Self) -> Vec<Vec<ObjectId>> {
        let find = |group| other.source?.groups.find(self.label(group));
        self.keys().map(|group| find(group).map_or(Vec::new(), |namesake| other.members(namesake).to_vec())).collect()
    }

    /// Refuses a partition in which an object is in several groups.
    #[must_use]
    pub(crate) fn no_overlap(self, field: impl Display) -> Self {
        if self.source.is_some_and(model::Partition::overlaps) {
            let table = self.whole().groups().of_object;
            let shared = (0..table.rows()).find(|&object| table.row(object).len() > 1).unwrap_or(0);
            let object = quoted(self.cx.problem().objects().name(shared as u32));
            self.cx.error(field, format_args!("these groups must not overlap, but {object} is in more than one"));
        }
        self
    }

    /// Refuses a partition that has no groups.
    #[must_use]
    pub(super) fn with_groups(self, field: impl Display) -> Self {
        self.cx.error_if(self.source.is_some() && self.is_empty(), field, "this partition must have a group");
        self
    }

    /// The table that splits a load by these groups.
    pub(crate) fn groups(&self) -> Groups {
        let of_object = self.selection.memberships.get_or_init(|| self.groups_among(|_| true).of_object);
        Groups { axis: self.axis(), of_object: of_object.clone() }
    }

    /// Like [`Self::groups`], with only the objects for which `counts` holds.
    pub(crate) fn groups_among(&self, counts: impl Fn(ObjectId) -> bool) -> Groups {
        let pairs = self.keys().flat_map(|group| self.members(group).iter().map(move |&object| (object, group)));
        let pairs = pairs.filter(|pair| counts(pair.0)).map(|(object, group)| (object.0, (group, 1.0)));
        Groups { axis: self.axis(), of_object: Arc::new(SparseRows::new(self.cx.problem().objects().len(), pairs)) }
    }
}
