//! The short ways to say what most specs of a user's own need.

use super::{Context, Dimension, Scope, Subset};
use crate::{Expr, Fold};

impl Context {
    /// The load of each item of `scope`. [`Dimension::load_on`] describes other loads.
    pub fn load(&self, dimension: &str, scope: &str) -> Expr<'_> {
        self.dimension("", dimension).load_on(&self.scope("", scope)).expr()
    }

    /// The capacity of each item of `scope`.
    pub fn capacity(&self, dimension: &str, scope: &str) -> Expr<'_> {
        self.dimension("", dimension).capacity_of(&self.scope("", scope))
    }

    /// A number as an expression. Operators and comparisons also take a plain `f64`.
    pub fn number(&self, value: f64) -> Expr<'_> {
        self.builder().scalar(value)
    }
}

impl<'c> Dimension<'c> {
    /// What each item has of this dimension, or 1 where nothing is given. A rack does not add up its hosts.
    pub fn capacity_of(&self, scope: &Scope<'c>) -> Expr<'c> {
        scope.at_every_key(scope.capacities(self).amounts())
    }
}

impl<'c, T> Subset<'c, T> {
    /// Only the keys that have these names. A name that does not exist is an error.
    pub fn named(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.only(names.into_iter().filter_map(|name| self.find("", name.as_ref())))
    }

    /// All but the keys that have these names. A name that does not exist is an error.
    pub fn except(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let excluded = self.named(names);
        self.retain(|key| excluded.key_from_whole(self.key_in_whole(key)).is_none())
    }

    /// A constant for each key, from the key's name.
    pub fn each(&self, mut value: impl FnMut(&str) -> f64) -> Expr<'c> {
        let values: Vec<f64> = self.keys().map(|key| value(self.label(key))).collect();
        self.cx.builder().line(self.axis(), values)
    }

    /// The largest value along these keys; 0 if there are none.
    pub fn largest(&self, value: Expr<'c>) -> Expr<'c> {
        self.nth_largest(value, 1)
    }

    /// The smallest value along these keys; 0 if there are none.
    pub fn smallest(&self, value: Expr<'c>) -> Expr<'c> {
        -self.largest(-value)
    }

    /// The `n`-th largest value along these keys, where 1 is the largest; 0 if there are fewer.
    pub fn nth_largest(&self, value: Expr<'c>, n: u32) -> Expr<'c> {
        match n.checked_sub(1) {
            Some(from) => self.at_every_key(value).fold_over(Fold::Ranked { from, to: n }, self.axis()),
            None => value.nth_largest(n),
        }
    }

    /// `value`, repeated along these keys unless it varies by them.
    pub(super) fn at_every_key(&self, value: Expr<'c>) -> Expr<'c> {
        if value.shape().side_of(self.axis()).is_some() { value } else { value.repeat(self.axis()) }
    }
}
