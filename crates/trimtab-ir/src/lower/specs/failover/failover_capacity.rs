//! `failoverCapacitySpec`: the objects of any one item fit into the room that the other containers have.
//!
//! Whether they do is a packing problem, so the rows ask for a little more: that placing them largest first cannot fail.
//! If an object found no room, each container would have less left than its size. So each would have taken at least its
//! free room less that size, and at least one object if that one fitted at all. The rows see that there is not so much.

use trimtab_model::{ContainerId, FailoverCapacitySpec, ObjectId};

use crate::lower::{Context, Lower};
use crate::{Expr, Rows, Sizes};

/// The most classes of sizes. Each but the last spans a factor of two.
const CLASSES: usize = 4;

impl Lower for FailoverCapacitySpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let (scope, hosts) = (cx.scope("scope", &self.scope), cx.containers());
        let dimension =
            cx.dimension("dimension", &self.dimension).no_vector().no_dynamic().no_routing().no_negative_sizes();
        let all = dimension.sizes(0);
        let sizes =
            Vec::from_iter((0..cx.problem().objects().len() as u32).map(|at| all.of(ObjectId(at), ContainerId(0))));
        let capacities = hosts.capacities(&dimension);
        let free = (capacities.amounts() - dimension.load_on(&hosts).expr()).positive().repeat(hosts.axis());
        let links = || hosts.keys().filter_map(|host| Some((host, scope.item_of(ContainerId(host))?, 1.0)));
        let elsewhere = |room: Expr<'c>| match scope.axis() == hosts.axis() {
            true => room.total() - room,
            false => room.total() - room.gather(hosts.axis(), scope.axis(), links()),
        };
        let of_class = |(class, (smallest, largest)): (usize, (f64, f64))| {
            // Where no larger object has gone before, each takes a place of its own.
            let places = match class {
                0 => -(-free / largest).round_up(),
                _ => 1.0 - (largest - free).step(),
            };
            let room = elsewhere((free - largest).max(places * smallest));
            let counted =
                Sizes::ByObject(sizes.iter().map(|&size| if size >= smallest { size } else { 0.0 }).collect());
            let need = cx.builder().load(counted).by_place(scope.axis(), scope.place_of()).expr();
            Rows::scaled(need - room, capacities.unit(), capacities.unit()).showing(need, room)
        };
        classes(&sizes).into_iter().enumerate().map(of_class).collect()
    }
}

/// The smallest and the largest size in each class, from the largest class down.
fn classes(sizes: &[f64]) -> Vec<(f64, f64)> {
    let (mut classes, mut below) = (Vec::new(), f64::INFINITY);
    while let Some(largest) = sizes.iter().copied().filter(|&size| size > 0.0 && size < below).reduce(f64::max) {
        let floor = if classes.len() + 1 == CLASSES { 0.0 } else { largest / 2.0 };
        below = sizes.iter().copied().filter(|&size| size > floor).fold(largest, f64::min);
        classes.push((below, largest));
    }
    classes
}
