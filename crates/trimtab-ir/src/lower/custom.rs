//! Specs that a program defines.

use trimtab_model::{CustomSpec, Name, Spec};

use super::{Context, Lower};
use crate::{Expr, Rows};

type Meaning = Box<dyn Lower + Send + Sync>;

/// A spec of your own, to be used like any other. Scores and messages call it `name`.
pub fn spec(name: impl Into<Name>, meaning: impl Lower + Send + Sync + 'static) -> Spec {
    Spec::Custom(CustomSpec::new(name.into(), Box::new(meaning) as Meaning))
}

/// A spec that costs the sum of an expression over its keys. It can only be a goal.
pub fn goal(name: impl Into<Name>, cost: impl for<'c> Fn(&'c Context) -> Expr<'c> + Send + Sync + 'static) -> Spec {
    spec(name, Cost(cost))
}

/// A spec that is one comparison. It can also be a goal, which costs the sum of the excesses.
pub fn constraint(
    name: impl Into<Name>,
    rows: impl for<'c> Fn(&'c Context) -> Rows<'c> + Send + Sync + 'static,
) -> Spec {
    spec(name, Comparison(rows))
}

struct Cost<F>(F);

impl<F: for<'c> Fn(&'c Context) -> Expr<'c>> Lower for Cost<F> {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        vec![self.0(cx)]
    }
}

struct Comparison<F>(F);

impl<F: for<'c> Fn(&'c Context) -> Rows<'c>> Lower for Comparison<F> {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        vec![self.0(cx)]
    }
}

impl Lower for CustomSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let rows = meaning(cx, self).map_or(Vec::new(), |meaning| meaning.rows(cx));
        rows.iter().for_each(|rows| check_finite(cx, rows.amount()));
        rows
    }

    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let parts = meaning(cx, self).map_or(Vec::new(), |meaning| meaning.goal(cx));
        parts.iter().for_each(|&part| check_finite(cx, part));
        parts.into_iter().flat_map(Expr::unsummed).collect()
    }
}

fn meaning<'s>(cx: &Context, spec: &'s CustomSpec) -> Option<&'s Meaning> {
    let meaning = spec.meaning();
    cx.error_if(meaning.is_none(), "", "this spec was not made by `trimtab::expr`");
    meaning
}

fn check_finite(cx: &Context, value: Expr<'_>) {
    let overflows = !value.range().magnitude().is_finite() && !value.total().initial_values()[0].is_finite();
    cx.error_if(overflows, "", "a value is too large to compute with");
}
