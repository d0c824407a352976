//! What the specs about swaps share: how many objects have gone from one container to another.

use trimtab_model::ObjectId;

use crate::lower::{Context, Scope};
use crate::{Counting, Expr, Origin, Rows, Sizes};

/// For each container of `from` and each of `to`, the size of the objects that started in one and have gone to the other.
///
/// Moves in progress are part of the start. The two sets of containers must have different axes.
pub(super) fn gone<'c>(cx: &'c Context, sizes: &Sizes, from: &Scope<'c>, to: &Scope<'c>) -> Expr<'c> {
    let starts = (0..).map(ObjectId).zip(cx.initial());
    let origins =
        cx.grouping(from.axis(), starts.filter_map(|(object, &start)| Some((object, from.item_of(start)?, 1.0))));
    let load = cx.builder().load(sizes.clone()).by_place(to.axis(), to.place_of()).by_group(origins);
    load.counting(Counting::New).since(Origin::Initial).expr()
}

/// One row, whose excess is 1 if any of the counts in `unmatched` is above 0.
pub(super) fn all_matched(unmatched: Expr<'_>) -> Vec<Rows<'_>> {
    vec![Rows::new(unmatched.total().step()).showing(unmatched.total(), 0.0)]
}
