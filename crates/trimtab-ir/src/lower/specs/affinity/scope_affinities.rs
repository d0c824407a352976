//! `scopeAffinitiesSpec`: each listed item earns its affinity times its fullness.

use trimtab_model::ScopeAffinitiesSpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for ScopeAffinitiesSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.named_scope("scope", &self.scope);
        let affinities = scope.entries("affinities", &self.affinities);
        let items = scope.only(affinities.iter().map(|entry| entry.0));
        let costs = affinities.iter().filter_map(|&(item, &affinity)| Some((items.key_from_whole(item)?, -affinity)));
        vec![items.fullness(&cx.named_dimension("dimension", &self.dimension)) * items.listed(costs, 0.0)]
    }
}
