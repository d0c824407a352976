//! The value of a part of a formula, and how two of them are matched key by key.

use trimtab_model::suggest::quoted;

use crate::Expr;
use crate::lower::{Partition, Scope};

/// An expression, and the items and groups that it has a value for. `expr` may lack an axis that it is the same along.
#[derive(Clone)]
pub(super) struct Value<'c> {
    pub expr: Expr<'c>,
    pub items: Option<Scope<'c>>,
    pub groups: Option<Partition<'c>>,
}

impl<'c> Value<'c> {
    pub fn single(expr: Expr<'c>) -> Self {
        Self { expr, items: None, groups: None }
    }

    pub fn is_single(&self) -> bool {
        self.items.is_none() && self.groups.is_none()
    }

    pub fn is_constant(&self) -> bool {
        self.expr.builder().inspect(|graph| graph.is_constant(self.expr.node()))
    }

    /// Another expression for the same keys.
    pub fn with(&self, expr: Expr<'c>) -> Self {
        Self { expr, ..self.clone() }
    }

    /// The expression, with all its axes.
    pub fn at_every_key(&self) -> Expr<'c> {
        let expr = self.items.as_ref().map_or(self.expr, |items| items.at_every_key(self.expr));
        self.groups.as_ref().map_or(expr, |groups| groups.at_every_key(expr))
    }

    /// For messages: `varies by "rack" and "job"`.
    pub fn variation(&self) -> String {
        let names = [self.items.as_ref().map(Scope::name), self.groups.as_ref().map(Partition::name)];
        let names: Vec<_> = names.into_iter().flatten().map(quoted).collect();
        if names.is_empty() { "is one number".into() } else { format!("varies by {}", names.join(" and ")) }
    }

    /// Both values for the same keys. Of two scopes or selections, the one that lies inside the other gives the keys.
    pub fn matched(mut self, mut other: Self) -> Result<(Self, Self), String> {
        if let (Some(a), Some(b)) = (&self.items, &other.items) {
            match (a.keys_in(b), b.keys_in(a)) {
                (Ok(around), _) => (other.expr, other.items) = (a.read_at(b, &around, other.expr), None),
                (_, Ok(around)) => (self.expr, self.items) = (b.read_at(a, &around, self.expr), None),
                (Err(item), _) if a.len() >= b.len() => return Err(unmatched(a.not_inside(item, b))),
                (_, Err(item)) => return Err(unmatched(b.not_inside(item, a))),
            }
        }
        if let (Some(a), Some(b)) = (&self.groups, &other.groups) {
            match (groups_in(a, b), groups_in(b, a)) {
                (Some(same), _) => (other.expr, other.groups) = (a.read_at(b, &same, other.expr), None),
                (_, Some(same)) => (self.expr, self.groups) = (b.read_at(a, &same, self.expr), None),
                _ => return Err(unmatched(format!("they are about different groups ({}, {})", a.name(), b.name()))),
            }
        }
        let matched = Self { expr: self.expr, items: self.items.or(other.items), groups: self.groups.or(other.groups) };
        Ok((matched.clone(), matched.with(other.expr)))
    }
}

fn groups_in(some: &Partition<'_>, more: &Partition<'_>) -> Option<Vec<u32>> {
    let keys = some.keys().map(|group| more.key_from_whole(some.key_in_whole(group)));
    (some.name() == more.name()).then(|| keys.collect())?
}

fn unmatched(cause: String) -> String {
    format!("the two sides cannot be matched, as {cause}; reduce one with sum(), mean() or max()")
}
