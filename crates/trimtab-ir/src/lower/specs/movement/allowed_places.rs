//! `allowedPlacesSpec`: each item's excess is the number of objects on it whose group may not be there.

use std::sync::Arc;

use trimtab_model::AllowedPlacesSpec;

use crate::lower::context::Child;
use crate::lower::{Context, Lower};
use crate::{NOWHERE, PlaceSizes, Rows, Sizes, SparseRows};

impl Lower for AllowedPlacesSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let groups = cx.partition("partitionName", &self.partition_name).no_overlap("partitionName");
        let (mut class_of, mut entries, mut confined) =
            (vec![NOWHERE; cx.problem().objects().len()], Vec::new(), Vec::new());
        for (field, lists, size) in [("only", &self.only, 0.0), ("never", &self.never, 1.0)] {
            for (name, items) in lists {
                let field = Child(field, name);
                cx.error_if(size > 0.0 && self.only.contains_key(name), &field, "this group is in `only` too");
                let (Some(group), mut items) = (groups.find(&field, name), scope.find_all(&field, items)) else {
                    continue;
                };
                items.sort_unstable();
                items.dedup();
                entries.extend(items.into_iter().map(|item| (group, (item, size))));
                groups.members(group).iter().for_each(|object| class_of[object.index()] = group);
                confined.extend(groups.members(group).iter().filter(|_| size == 0.0).map(|&object| (object, 1.0)));
            }
        }
        let (entries, default) = (SparseRows::new(groups.len(), entries.iter().copied()), cx.sizes(confined));
        let table =
            PlaceSizes { item_of: scope.place_of(), class_of: Some(class_of.into()), entries, default, floor: None };
        let offenders = cx.builder().load(Sizes::ByPlace(Arc::new(table)));
        let inside = offenders.clone().by_place(scope.axis(), scope.place_of());
        let rows = |load: crate::LoadOf<'c>| Rows::new(load.clone().expr()).barring(|| load.arrived().expr());
        // An object that is confined to some items may not leave the scope either.
        [Some(inside), (!scope.covers_all() && !self.only.is_empty()).then(|| offenders.within(scope.outside()))]
            .into_iter()
            .flatten()
            .map(rows)
            .collect()
    }
}
