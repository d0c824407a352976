//! `exclusiveObjectsSpec`: no item holds both objects of a pair or, without `separate`, neither.

use trimtab_model::ExclusiveObjectsSpec;

use crate::lower::{Context, Lower};
use crate::{Rows, Sizes};

impl Lower for ExclusiveObjectsSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.named_scope("scope", &self.scope).filter("filter", &self.filter);
        let pairs = cx.object_pairs("pairs", &self.pairs);
        let present = scope.tally(Sizes::Unit, cx.grouping_each(cx.list_axis("pairs", pairs.len()), pairs));
        vec![Rows::new(if self.separate { present - 1.0 } else { 1.0 - present }).showing(present, 1.0)]
    }
}
