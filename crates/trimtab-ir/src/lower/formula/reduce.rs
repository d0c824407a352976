//! Reductions in a formula: over all keys, over one scope or partition, or by one.

use super::evaluate::Evaluator;
use super::parse::Keys;
use super::token::Token;
use super::value::Value;
use super::{Result, mistake};
use crate::{Expr, Fold};

#[derive(Clone, Copy)]
pub(super) enum Reduction {
    Fold(Fold),
    Mean,
    Min,
}

impl Reduction {
    /// `fold` combines values, and `count` says how many it combines.
    fn of<'c>(
        self,
        values: Expr<'c>,
        fold: impl Fn(Fold, Expr<'c>) -> Expr<'c>,
        count: impl FnOnce() -> Expr<'c>,
    ) -> Expr<'c> {
        match self {
            Self::Fold(by) => fold(by, values),
            Self::Mean => fold(Fold::Sum, values) / count(),
            Self::Min => -fold(Fold::MAX, -values),
        }
    }
}

impl<'c> Evaluator<'c> {
    pub fn reduce(
        &self,
        reduction: Reduction,
        value: &Value<'c>,
        along: Option<&(Token<'_>, Keys<'_>)>,
    ) -> Result<Value<'c>> {
        let all = value.at_every_key();
        let Some((word, keys)) = along else {
            let count = || self.cx.number(all.keys() as f64);
            return Ok(Value::single(reduction.of(all, |fold, values| values.fold_all(fold), count)));
        };
        let (items, groups) = self.scope_or_partition(keys)?;
        let (name, keeps) = (keys.name.name(), word.text == "by");
        let names_items = value.items.as_ref().is_some_and(|own| own.name() == name);
        let names_groups = value.groups.as_ref().is_some_and(|own| own.name() == name);
        if names_items || names_groups {
            if let Some(listed) = keys.listed.first() {
                return mistake(listed.at, "pick these inside load() or capacity() instead");
            }
            let mut rest = value.clone();
            let removed = match names_items == keeps {
                true => rest.groups.take().map(|groups| groups.axis()),
                false => rest.items.take().map(|items| items.axis()),
            };
            let Some(axis) = removed else {
                return mistake(word.at, "this leaves nothing to reduce; did you mean over?");
            };
            let count = || self.cx.number(self.cx.builder().size_of(axis) as f64);
            return Ok(rest.with(reduction.of(all, |fold, values| values.fold_over(fold, axis), count)));
        }
        match (items, &value.items, &value.groups) {
            (Some(outer), Some(inner), None) if keeps => {
                let count = || outer.sum_of_inner(inner, self.cx.number(1.0));
                let expr = reduction.of(all, |fold, values| outer.fold_of_inner(fold, inner, values), count);
                Ok(Value { expr, items: Some(outer), groups })
            }
            _ => {
                let (along, variation) = (keys.name.describe(), value.variation());
                mistake(keys.name.at, format!("cannot reduce {} {along}, as the value {variation}", word.text))
            }
        }
    }
}
