//! Dimensions, as the sizes that a load adds up.

use std::fmt::Display;
use std::sync::Arc;

use trimtab_model::suggest::quoted;
use trimtab_model::{self as model, Dimension as Kind, DynamicDimension, Name, ObjectId};

use super::{Context, Scope};
use crate::{Expr, PlaceSizes, Sizes, SparseRows, ZipOp};

/// What objects use of one resource.
#[derive(Clone)]
pub struct Dimension<'c> {
    pub(super) cx: &'c Context,
    /// Where the spec names it.
    pub(super) field: String,
    name: Name,
    /// `None` if it was refused. Every size is then 0.
    pub(super) source: Option<&'c model::Dimension>,
}

impl Context {
    /// The dimension called `name`. The empty name is the count.
    pub fn dimension(&self, field: impl Display, name: &str) -> Dimension<'_> {
        let name = if name.is_empty() { self.problem().count_dimension() } else { name };
        let source = self.problem().dimension(name);
        if source.is_none() {
            self.unknown(&field, "dimension", name, self.problem().dimension_names());
        }
        Dimension { cx: self, field: field.to_string(), name: name.into(), source }
    }

    /// Like [`Self::dimension`], for a spec that must name one.
    pub(crate) fn named_dimension(&self, field: impl Display, name: &str) -> Dimension<'_> {
        let example = quoted(self.problem().count_dimension());
        self.error_if(name.is_empty(), &field, format_args!("a dimension must be named, such as {example}"));
        self.dimension(field, name)
    }

    /// The dimension that is 1 for every object.
    pub fn count(&self) -> Dimension<'_> {
        self.dimension("", "")
    }

    /// Sizes of the spec's own: 0 for an object that is not listed, and the sum for one that is listed twice.
    pub(crate) fn sizes(&self, listed: impl IntoIterator<Item = (ObjectId, f64)>) -> Sizes {
        let mut listed: Vec<_> = listed.into_iter().filter(|entry| entry.1 != 0.0).collect();
        let objects = self.problem().objects().len();
        if listed.is_empty() {
            return self.no_sizes.clone();
        }
        // From here on, a lookup by position is worth its memory.
        if listed.len() >= objects / 8 {
            let mut sizes = vec![0.0; objects];
            listed.iter().for_each(|&(object, size)| sizes[object.index()] += size);
            return Sizes::ByObject(sizes.into());
        }
        listed.sort_by_key(|entry| entry.0);
        let runs = listed.chunk_by(|a, b| a.0 == b.0);
        Sizes::Listed(runs.map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum())).collect())
    }
}

impl<'c> Dimension<'c> {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length of a vector; 1 for any other.
    pub(crate) fn width(&self) -> usize {
        self.source.map_or(1, Kind::width)
    }

    /// Its table, if sizes depend on where an object is.
    pub(crate) fn dynamic(&self) -> Option<&'c DynamicDimension> {
        if let Some(Kind::Dynamic(table)) = self.source { Some(table) } else { None }
    }

    /// Whether the containers say what they have of it.
    pub(crate) fn has_capacities(&self) -> bool {
        self.cx.problem().declares_capacities(&self.name, self.cx.problem().container_scope())
    }

    /// Whether it follows routed traffic, and so has no size for each object.
    pub(crate) fn is_routing(&self) -> bool {
        matches!(self.source, Some(Kind::Routing(_)))
    }

    /// Refuses a vector.
    #[must_use]
    pub(crate) fn no_vector(self) -> Self {
        let is_vector = self.width() > 1;
        self.refused_if(is_vector, "is a vector, which this spec does not take")
    }

    /// Refuses a dynamic dimension.
    #[must_use]
    pub(crate) fn no_dynamic(self) -> Self {
        let is_dynamic = self.dynamic().is_some();
        self.refused_if(is_dynamic, "is a dynamic dimension, which this spec does not take")
    }

    /// Refuses a dynamic dimension over any scope but `scope`.
    #[must_use]
    pub(crate) fn no_dynamic_beyond(self, scope: &Scope<'_>) -> Self {
        let other = self.dynamic().filter(|table| scope.source.is_some() && table.scope.name != scope.name());
        let Some(table) = other else { return self };
        let (own, wanted) = (quoted(&table.scope.name), quoted(scope.name()));
        self.refused_if(true, format_args!("varies by {own}, but this spec takes only one that varies by {wanted}"))
    }

    /// Refuses a routing dimension.
    #[must_use]
    pub(crate) fn no_routing(self) -> Self {
        let is_routing = self.is_routing();
        self.refused_if(is_routing, "is a routing dimension, which this spec does not take")
    }

    /// Refuses a dimension in which any size is negative.
    #[must_use]
    pub(crate) fn no_negative_sizes(self) -> Self {
        let any = |sizes: &Arc<[f64]>| sizes.iter().any(|&size| size < 0.0);
        let has_negative = match self.source {
            Some(Kind::Plain(sizes)) => any(sizes),
            Some(Kind::Sparse(sizes)) => sizes.iter().any(|entry| entry.1 < 0.0),
            Some(Kind::Vector(columns)) => columns.iter().any(any),
            Some(Kind::Dynamic(table)) => table.default < 0.0 || table.entries.iter().any(|entry| entry.2 < 0.0),
            Some(Kind::Routing(table)) => any(&table.values) || any(&table.static_values),
            _ => false,
        };
        self.refused_if(has_negative, "has a negative size, which this spec does not take")
    }

    /// The objects' sizes at one index below [`Self::width`]. A routing dimension has none, and is refused.
    pub(crate) fn sizes(&self, index: usize) -> Sizes {
        match self.source {
            None | Some(Kind::CapacityOnly) => self.cx.no_sizes.clone(),
            Some(Kind::Count) => self.cx.builder().counts.clone(),
            Some(Kind::Plain(sizes)) => Sizes::ByObject(sizes.clone()),
            Some(Kind::Sparse(sizes)) => Sizes::Listed(sizes.clone()),
            Some(Kind::Vector(columns)) => Sizes::ByObject(columns[index].clone()),
            Some(Kind::Dynamic(table)) => {
                let mut known = self.cx.dynamic_sizes.borrow_mut();
                known.entry(self.name.clone()).or_insert_with(|| self.by_place(table)).clone()
            }
            Some(_) => self.clone().refused_if(true, "has no size for each object, which this spec needs").sizes(index),
        }
    }

    /// Key by key, the largest of `at_index` over a vector's indices. Any other dimension has only the index 0.
    pub(crate) fn peak(&self, at_index: impl FnMut(usize) -> Expr<'c>) -> Expr<'c> {
        let totals: Vec<_> = (0..self.width()).map(at_index).collect();
        Expr::combine(ZipOp::Max, &totals).unwrap_or_else(|| self.cx.builder().scalar(0.0))
    }

    /// Reports `"name" cause` if `is_wrong`, and then stands for a dimension that no object uses.
    pub(super) fn refused_if(self, is_wrong: bool, cause: impl Display) -> Self {
        if !is_wrong {
            return self;
        }
        self.cx.error(&self.field, format_args!("{} {cause}", quoted(&self.name)));
        Self { source: None, ..self }
    }

    fn by_place(&self, table: &DynamicDimension) -> Sizes {
        let objects = self.cx.problem().objects().len();
        let rows = table.partition.as_ref().map_or(objects, |partition| partition.groups.len());
        Sizes::ByPlace(Arc::new(PlaceSizes {
            item_of: table.scope.item_of.clone(),
            class_of: table.partition.as_ref().map(|partition| partition.group_of.clone()),
            entries: SparseRows::new(rows, table.entries.iter().map(|&(item, row, size)| (row, (item, size)))),
            default: match table.default {
                0.0 => self.cx.no_sizes.clone(),
                1.0 => Sizes::Unit,
                size => Sizes::ByObject(vec![size; objects].into()),
            },
            floor: None,
        }))
    }
}
