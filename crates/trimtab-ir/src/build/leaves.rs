//! Expressions that read no others: constants and loads.

use std::sync::Arc;

use super::{Builder, Expr};
use crate::{AxisId, Counting, Family, Groups, Key, Load, Node, Origin, Shape, Sizes};

/// A load that is being described. It starts as the sum over all objects, wherever they are now.
#[derive(Clone)]
#[must_use]
pub struct LoadOf<'g> {
    builder: &'g Builder,
    load: Load,
    placing_is_moving: bool,
}

impl<'g> LoadOf<'g> {
    /// One value for each key of `axis`. `place_of` gives each container's key, or [`crate::NOWHERE`].
    pub fn by_place(mut self, axis: AxisId, place_of: Arc<[u32]>) -> Self {
        (self.load.place_axis, self.load.place_of) = (Some(axis), place_of);
        self
    }

    /// One value for all containers together, but those for which `place_of` is [`crate::NOWHERE`] rather than 0.
    pub fn within(mut self, place_of: Arc<[u32]>) -> Self {
        (self.load.place_axis, self.load.place_of) = (None, place_of);
        self
    }

    /// One value for each group.
    pub fn by_group(mut self, groups: Groups) -> Self {
        self.load.groups = Some(groups);
        self
    }

    /// Which objects count.
    pub fn counting(mut self, counting: Counting) -> Self {
        self.load.counting = counting;
        self
    }

    /// What a move is: a change in `region_of`, by container. Without this it is any change of container.
    pub fn moving_between(mut self, region_of: Arc<[u32]>) -> Self {
        self.load.region_of = region_of;
        self
    }

    /// Where moves are measured from. Without this it is [`Origin::Given`].
    pub fn since(mut self, origin: Origin) -> Self {
        self.load.origin = origin;
        self
    }

    /// Takes an object that is placed as one that has arrived. Without this it has stayed.
    pub(crate) fn placing_is_moving(self) -> Self {
        Self { placing_is_moving: true, ..self }
    }

    /// Counts the objects that have been moved or placed since the moves in progress ended.
    pub(crate) fn arrived(self) -> Self {
        self.counting(Counting::New).since(Origin::Initial).placing_is_moving()
    }

    /// Leaves out the objects that start in a container.
    pub(crate) fn of_unassigned(self) -> Self {
        self.of_share(true)
    }

    fn of_share(mut self, unassigned: bool) -> Self {
        self.load.sizes = self.builder.share_of(&self.load.sizes, self.load.origin, unassigned);
        self
    }

    /// The load as an expression.
    pub fn expr(self) -> Expr<'g> {
        // To a load node, leaving `nowhere` is a move like any other, so the unassigned objects are counted apart.
        let has_newcomers = !self.placing_is_moving && self.builder.inspect(|graph| graph.nowhere().is_some());
        match self.load.counting {
            Counting::New if has_newcomers => self.of_share(false).node(),
            Counting::Stayed if has_newcomers => {
                self.clone().of_share(false).node() + self.of_unassigned().counting(Counting::After).node()
            }
            _ => self.node(),
        }
    }

    fn node(self) -> Expr<'g> {
        let axes = [self.load.place_axis, self.load.groups.as_ref().map(|groups| groups.axis)];
        match Shape::over(axes.into_iter().flatten()) {
            Some(shape) if axes[0].is_none() || axes[0] != axes[1] => self.builder.add(shape, Node::Load(self.load)),
            _ => self.builder.fail("a load needs different axes for its places and its groups"),
        }
    }
}

impl Builder {
    /// Starts to describe a load.
    pub fn load(&self, sizes: Sizes) -> LoadOf<'_> {
        let load = Load {
            sizes: if matches!(sizes, Sizes::Unit) { self.counts.clone() } else { sizes },
            place_axis: None,
            place_of: self.everywhere.clone(),
            groups: None,
            counting: Counting::After,
            origin: Origin::Given,
            region_of: self.itself.clone(),
        };
        LoadOf { builder: self, load, placing_is_moving: false }
    }

    /// A single number.
    pub fn scalar(&self, value: f64) -> Expr<'_> {
        self.add(Shape::Scalar, Node::Constant(Family::dense([value])))
    }

    /// A number for each key of `axis`.
    pub fn line(&self, axis: AxisId, values: impl IntoIterator<Item = f64>) -> Expr<'_> {
        let values: Arc<[f64]> = values.into_iter().collect();
        if values.len() != self.size_of(axis) {
            return self.fail(format!("{} values were given for {} keys", values.len(), self.size_of(axis)));
        }
        self.add(Shape::Line(axis), Node::Constant(Family::dense(values)))
    }

    /// Numbers at `(row, column)`, and 0 elsewhere. Those for one cell add up.
    pub fn grid(&self, rows: AxisId, columns: AxisId, cells: impl IntoIterator<Item = (u32, u32, f64)>) -> Expr<'_> {
        let (pairs, values): (Vec<_>, Vec<_>) = cells.into_iter().map(|(a, b, value)| ((a, b), value)).unzip();
        let Some((shape, keys)) = self.cells(rows, columns, pairs) else { return self.scalar(0.0) };
        let sizes = self.inspect(|graph| graph.sizes(shape));
        let cells = keys.iter().copied().zip(values).filter(|cell| cell.1 != 0.0).collect();
        self.add(shape, Node::Constant(Family::summing(cells, sizes)))
    }

    /// The number of keys of an axis.
    pub fn size_of(&self, axis: AxisId) -> usize {
        self.inspect(|graph| graph.axis(axis).size())
    }

    /// The grid over two axes, and the keys in it of `(row, column)` pairs. Records a mistake if there is no such thing.
    pub(super) fn cells(&self, rows: AxisId, columns: AxisId, pairs: Vec<(u32, u32)>) -> Option<(Shape, Arc<[Key]>)> {
        let sizes = (self.size_of(rows) as u32, self.size_of(columns) as u32);
        if rows == columns || pairs.iter().any(|pair| pair.0 >= sizes.0 || pair.1 >= sizes.1) {
            self.fail("cells must lie within two different axes");
            return None;
        }
        let keys = pairs.into_iter().map(|(row, column)| Key::with(usize::from(rows > columns), row, column));
        Some((Shape::Grid(rows.min(columns), rows.max(columns)), keys.collect()))
    }
}
