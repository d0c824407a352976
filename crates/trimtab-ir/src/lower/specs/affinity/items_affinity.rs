//! `itemsAffinitySpec`: each group pays the larger of its loads on two sets of items.

use trimtab_model::ItemsAffinitySpec;

use crate::Expr;
use crate::lower::{Context, Lower};

impl Lower for ItemsAffinitySpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.named_scope("scope", &self.scope);
        let lists =
            [("scopeItemsOfType1", &self.scope_items_of_type1), ("scopeItemsOfType2", &self.scope_items_of_type2)]
                .map(|(field, names)| scope.find_all(field, names));
        let items = scope.only(lists.concat());
        // An item counts as often as it is listed.
        let [first, second] = lists.each_ref().map(|list| {
            let mut times = vec![0.0; items.len()];
            list.iter().filter_map(|&item| items.key_from_whole(item)).for_each(|item| times[item as usize] += 1.0);
            times
        });
        for item in items.keys().filter(|&item| first[item as usize] * second[item as usize] > 0.0) {
            cx.error("scopeItemsOfType2", format_args!("{} is in both lists", items.describe(item)));
        }
        let groups = cx.partition("partitionName", &self.partition_name);
        let load = cx.dimension("dimension", &self.dimension).load_on(&items).by(&groups).expr();
        if lists.iter().any(Vec::is_empty) {
            return Vec::new();
        }
        let [first, second] = [first, second].map(|times| items.sum(load * items.constant(times)));
        vec![first.max(second)]
    }
}
