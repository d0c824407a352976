//! `allowedPlacesSpec`: each item's excess is the number of objects on it whose group may not be there.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::{AllowedPlacesSpec, ObjectId};

use crate::lower::context::Child;
use crate::lower::{Context, Lower, Scope};
use crate::{LoadOf, NOWHERE, PlaceSizes, Rows, Sizes, SparseRows};

impl Lower for AllowedPlacesSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let offences = offences(self, cx, &scope);
        // An object that is confined to some items may not leave the scope either.
        let loads = |sizes: Sizes| {
            let (all, may_leave) = (cx.builder().load(sizes), scope.covers_all() || self.only.is_empty());
            let outside = (!may_leave).then(|| all.clone().within(scope.outside()));
            [all.by_place(scope.axis(), scope.place_of())].into_iter().chain(outside)
        };
        let present = |load: LoadOf<'c>| Rows::new(load.clone().expr()).barring(|| load.arrived().expr());
        if !self.arrivals_only {
            return loads(offences).map(present).collect();
        }
        // An object that starts where it may be offends only by arriving. Search reads more from a plain load.
        let start = cx.builder().inspect(|graph| graph.initial().clone());
        let is_astray =
            |at: usize| Some(start[at]) != cx.problem().nowhere() && offences.of(ObjectId(at as u32), start[at]) > 0.0;
        let [others, astray] = [false, true].map(|own| offences.masked(start.len(), &|at| is_astray(at) == own));
        let arrived =
            loads(astray).filter(|_| (0..start.len()).any(is_astray)).map(|it| Rows::new(it.arrived().expr()));
        loads(others).map(present).chain(arrived).collect()
    }
}

/// 1 where an object may not be. Items that are in the same lists share a column, so that the table stays short.
fn offences(spec: &AllowedPlacesSpec, cx: &Context, scope: &Scope<'_>) -> Sizes {
    let groups = cx.partition("partitionName", &spec.partition_name).no_overlap("partitionName");
    let (mut class_of, mut confined) = (vec![NOWHERE; cx.problem().objects().len()], Vec::new());
    let mut listings = vec![Vec::new(); scope.len()];
    for (field, lists, is_open) in [("only", &spec.only, true), ("never", &spec.never, false)] {
        for (name, items) in lists {
            let field = Child(field, name);
            cx.error_if(!is_open && spec.only.contains_key(name), &field, "this group is in `only` too");
            let (Some(group), mut items) = (groups.find(&field, name), scope.find_all(&field, items)) else {
                continue;
            };
            items.sort_unstable();
            items.dedup();
            items.into_iter().for_each(|item| listings[item as usize].push((group, is_open)));
            groups.members(group).iter().for_each(|object| class_of[object.index()] = group);
            confined.extend(groups.members(group).iter().filter(|_| is_open).map(|&object| (object, 1.0)));
        }
    }
    let (mut columns, mut entries) = (FxHashMap::default(), Vec::new());
    let column_of = Vec::from_iter(listings.iter().map(|listing| {
        let next = columns.len() as u32;
        *columns.entry(listing).or_insert_with(|| {
            entries.extend(listing.iter().map(|&(group, is_open)| (group, (next, f64::from(!is_open)))));
            next
        })
    }));
    let item_of = scope.place_of().iter().map(|&item| *column_of.get(item as usize).unwrap_or(&NOWHERE)).collect();
    let (entries, default) = (SparseRows::new(groups.len(), entries.iter().copied()), cx.sizes(confined));
    Sizes::ByPlace(Arc::new(PlaceSizes { item_of, class_of: Some(class_of.into()), entries, default, floor: None }))
}
