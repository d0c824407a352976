//! Carrying values between scopes that lie inside one another, such as hosts and racks.

use super::{Scope, Subset};
use crate::{Expr, Fold};

impl<'c> Scope<'c> {
    /// At each of these items, what `value` is at the item of `outer` around it.
    pub fn of_outer(&self, outer: &Self, value: Expr<'c>) -> Expr<'c> {
        match self.keys_in(outer) {
            Ok(around) => self.read_at(outer, &around, outer.at_every_key(value)),
            Err(item) => self.cx.builder().fail(self.not_inside(item, outer)),
        }
    }

    /// At each of these items, the sum of `value` over the items of `inner` that lie inside it.
    pub fn sum_of_inner(&self, inner: &Self, value: Expr<'c>) -> Expr<'c> {
        self.fold_of_inner(Fold::Sum, inner, value)
    }

    /// An inner item that is wholly outside these items counts nowhere. One that is partly inside is refused.
    pub(super) fn fold_of_inner(&self, fold: Fold, inner: &Self, value: Expr<'c>) -> Expr<'c> {
        let mut links = Vec::new();
        for item in inner.keys() {
            match inner.item_around(item, self) {
                Some(around) => links.push((item, around, 1.0)),
                None if inner.containers(item).iter().all(|&container| self.item_of(container).is_none()) => {}
                None => return self.cx.builder().fail(inner.not_inside(item, self)),
            }
        }
        inner.at_every_key(value).gather_by(fold, inner.axis(), self.axis(), links)
    }

    /// For each item, the item of `outer` around it; or else the first item that has none.
    pub(super) fn keys_in(&self, outer: &Self) -> Result<Vec<u32>, u32> {
        self.keys().map(|item| self.item_around(item, outer).ok_or(item)).collect()
    }

    pub(super) fn not_inside(&self, item: u32, outer: &Self) -> String {
        let which = if outer.is_whole() { "" } else { " of those that are picked" };
        format!("{} does not lie inside any one {}{which}", self.describe(item), outer.name())
    }

    fn item_around(&self, item: u32, outer: &Self) -> Option<u32> {
        if self.name() == outer.name() {
            return outer.key_from_whole(self.key_in_whole(item));
        }
        let (&first, others) = self.containers(item).split_first()?;
        outer.item_of(first).filter(|&around| others.iter().all(|&container| outer.item_of(container) == Some(around)))
    }
}

impl<'c, T> Subset<'c, T> {
    /// At each of these keys, what `value` is at the key of `from` that `sources` gives for it.
    pub(super) fn read_at(&self, from: &Self, sources: &[u32], value: Expr<'c>) -> Expr<'c> {
        if self.axis() == from.axis() || value.shape().side_of(from.axis()).is_none() {
            return value;
        }
        value.gather(from.axis(), self.axis(), sources.iter().zip(0..).map(|(&source, key)| (source, key, 1.0)))
    }
}
