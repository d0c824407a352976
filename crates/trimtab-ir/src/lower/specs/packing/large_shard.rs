//! `largeShardSpec`: the room that the easiest item to clear still lacks for the biggest waiting object.

use trimtab_model::{LargeShardSpec, Name, ObjectId, Spec};

use crate::lower::{Context, Lower, Scope};
use crate::{Expr, Sizes, TOLERANCE};

impl Lower for LargeShardSpec {
    fn goal<'c>(&self, cx: &'c Context) -> Vec<Expr<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let dimension = cx.dimension("dimension", &self.dimension).no_vector().no_routing().no_dynamic_beyond(&scope);
        let filtered = scope.filter("filter", &self.filter);
        let Some(waiting) = scope.find("unassignedScopeItemName", &self.unassigned_scope_item_name) else {
            return Vec::new();
        };
        let contents = contents(cx, &scope, &dimension.sizes(0));
        let name = |object: ObjectId| cx.problem().objects().name(object.0);
        let by_size = |a: &&(ObjectId, f64), b: &&(ObjectId, f64)| a.1.total_cmp(&b.1).then(name(b.0).cmp(name(a.0)));
        let Some(&(shard, size)) = contents[waiting as usize].movable.iter().max_by(by_size) else { return Vec::new() };

        let mut is_closed = closed_items(cx, &scope);
        is_closed[waiting as usize] = true;
        let open = filtered.retain(|item| !is_closed[filtered.key_in_whole(item) as usize]);
        let capacities = open.capacities(&dimension).amounts().repeat(open.axis()).initial_values();
        let evictions = open.keys().zip(capacities.iter()).filter_map(|(item, &capacity)| {
            Some((item, contents[open.key_in_whole(item) as usize].eviction(capacity, size)?))
        });
        let Some(target) = easiest(&open, &evictions.collect::<Vec<_>>()) else {
            return vec![cx.builder().scalar(size)];
        };

        let free = capacities[target as usize] - dimension.load_on(&open.only([target])).expr().total();
        let still_waits = cx.builder().load(cx.sizes([(shard, 1.0)])).within(scope.only([waiting]).place_of()).expr();
        vec![still_waits * (size - free.positive()).positive()]
    }
}

/// What an item holds in the assignment as given.
#[derive(Clone, Default)]
struct Contents {
    load: f64,
    movable: Vec<(ObjectId, f64)>,
}

/// What it takes to make room by evicting the smallest objects first.
#[derive(Default)]
struct Eviction {
    last_size: f64,
    count: usize,
}

impl Contents {
    fn eviction(&self, capacity: f64, size: f64) -> Option<Eviction> {
        let lacking = size - (capacity - self.load).max(0.0);
        if capacity < size {
            return None;
        }
        if lacking <= TOLERANCE {
            return Some(Eviction::default());
        }
        let mut sizes: Vec<f64> = self.movable.iter().map(|entry| entry.1).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let mut freed = 0.0;
        let last = sizes.iter().position(|size| {
            freed += size;
            freed >= lacking
        })?;
        Some(Eviction { last_size: sizes[last], count: last + 1 })
    }
}

/// Ranks by the last size evicted, in tenths of its range; then by the number evicted; then by name.
fn easiest(items: &Scope<'_>, evictions: &[(u32, Eviction)]) -> Option<u32> {
    let lasts = evictions.iter().map(|entry| entry.1.last_size);
    let (low, high) = (lasts.clone().reduce(f64::min)?, lasts.reduce(f64::max)?);
    let tenth = (high - low) / 10.0;
    let band = |size: f64| if tenth > 0.0 { ((size - low) / tenth).ceil() as u32 } else { 0 };
    let rank = |(item, eviction): &&(u32, Eviction)| (band(eviction.last_size), eviction.count, items.label(*item));
    evictions.iter().min_by_key(rank).map(|entry| entry.0)
}

fn contents(cx: &Context, scope: &Scope<'_>, sizes: &Sizes) -> Vec<Contents> {
    let problem = cx.problem();
    let mut is_pinned = vec![false; problem.objects().len()];
    for constraint in problem.constraints() {
        if let Spec::AvoidMoving(spec) = &constraint.spec {
            for object in spec.objects.iter().filter_map(|name| problem.objects().find(name)) {
                is_pinned[object as usize] = !cx.is_in_progress(ObjectId(object));
            }
        }
    }
    let mut contents = vec![Contents::default(); scope.len()];
    for (object, &container) in (0..).map(ObjectId).zip(problem.given().iter()) {
        if let Some(item) = scope.item_of(container) {
            // Adding 0 turns -0 into 0, so that the two tie.
            let (contents, size) = (&mut contents[item as usize], sizes.of(object, container) + 0.0);
            contents.load += size;
            contents.movable.extend((!is_pinned[object.index()]).then_some((object, size)));
        }
    }
    contents
}

/// By item: whether a `nonAcceptingSpec` on this scope lists it. Wrong names are reported with that spec.
fn closed_items(cx: &Context, scope: &Scope<'_>) -> Vec<bool> {
    let mut is_closed = vec![false; scope.len()];
    let find = |name: &Name| scope.source?.items.find(name);
    for constraint in cx.problem().constraints() {
        if let Spec::NonAccepting(spec) = &constraint.spec
            && spec.scope == scope.name()
        {
            spec.items.iter().filter_map(find).for_each(|item| is_closed[item as usize] = true);
        }
    }
    is_closed
}
