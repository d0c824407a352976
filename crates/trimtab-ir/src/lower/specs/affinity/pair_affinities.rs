//! `pairAffinitiesSpec`: weighs the number of items that each pair of objects spans, beyond a limit.

use trimtab_model::PairAffinitiesSpec;

use crate::lower::{Context, Lower};
use crate::{Expr, Rows, Sizes};

impl Lower for PairAffinitiesSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let (span, affinity) = spans(cx, self);
        vec![Rows::new((span - self.limit) * affinity).showing(span, self.limit)]
    }

    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let (span, affinity) = spans(cx, self);
        vec![(span - self.limit).positive() * affinity]
    }
}

/// By entry: the number of items that hold either object, and the affinity.
fn spans<'c>(cx: &'c Context, spec: &PairAffinitiesSpec) -> (Expr<'c>, Expr<'c>) {
    let scope = cx.scope("scope", &spec.scope);
    let entries = spec.affinities.iter().enumerate().filter_map(|(at, entry)| {
        Some((cx.object_pair(format_args!("affinities/{at}/pair"), &entry.pair)?, entry.affinity))
    });
    let (pairs, affinities): (Vec<_>, Vec<_>) = entries.unzip();
    let axis = cx.list_axis("affinities", pairs.len());
    (scope.sum(scope.tally(Sizes::Unit, cx.grouping_each(axis, pairs)).step()), cx.builder().line(axis, affinities))
}
