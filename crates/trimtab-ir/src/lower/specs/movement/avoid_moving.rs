//! `avoidMovingSpec`: one row, whose excess is the number of pinned objects that have left their containers.

use trimtab_model::AvoidMovingSpec;

use crate::lower::{Context, Lower};
use crate::{Counting, Rows};

impl Lower for AvoidMovingSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let mut pinned = cx.objects("objects", &self.objects);
        pinned.retain(|&object| !cx.is_in_progress(object));
        pinned.sort_unstable();
        pinned.dedup();
        let sizes = cx.sizes(pinned.into_iter().map(|object| (object, 1.0)));
        vec![Rows::new(cx.builder().load(sizes).counting(Counting::New).expr())]
    }
}
