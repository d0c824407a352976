//! The test kit's problems.

use std::sync::Arc;

use trimtab_ir::{Axis, AxisId, Builder, Charge, Expr, Graph, Policy, Rows, Sizes};
use trimtab_model::ContainerId;

/// Hosts, and objects that start on them.
struct Fleet {
    builder: Builder,
    hosts: AxisId,
    host_count: u32,
}

impl Fleet {
    fn new(host_count: u32, start: impl IntoIterator<Item = u32>) -> Self {
        let start: Arc<[ContainerId]> = start.into_iter().map(ContainerId).collect();
        let builder = Builder::new(host_count as usize, start.clone(), start);
        let hosts = builder.axis(Axis::numbered("host", host_count as usize));
        Self { builder, hosts, host_count }
    }

    /// The summed sizes on each host.
    fn load(&self, sizes: &[f64]) -> Expr<'_> {
        self.builder.load(Sizes::ByObject(sizes.into())).by_place(self.hosts, (0..self.host_count).collect()).expr()
    }

    /// The summed sizes on one host.
    fn load_on(&self, host: u32, sizes: &[f64]) -> Expr<'_> {
        self.load(sizes) * self.builder.line(self.hosts, (0..self.host_count).map(|each| f64::from(each == host)))
    }

    fn cap(&self, sizes: &[f64], room: f64, policy: Policy) {
        let charge = Charge { per_unit: 100.0, per_row: 10_000.0, level: 0 };
        self.builder.constraint("fits", &[Rows::new(self.load(sizes) - room)], policy, charge);
    }

    fn finish(self) -> Graph {
        self.builder.finish().expect("the test kit's expressions are well formed")
    }
}

/// Whole numbers from 1 to `most` that look random, and depend only on `seed`.
fn numbers(count: u32, most: u64, seed: u64) -> Vec<f64> {
    let next =
        |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407));
    let states = std::iter::successors(Some(seed), next).skip(2).take(count as usize);
    states.map(|state| ((state >> 33) % most + 1) as f64).collect()
}

/// Objects that cost something different on each host, on hosts with a little room to spare. The seed picks the
/// policy, and odd ones add a second level that evens out the loads.
pub fn assignment(objects: u32, hosts: u32, seed: u64) -> Graph {
    let fleet = Fleet::new(hosts, numbers(objects, hosts.into(), seed + 100).iter().map(|&host| host as u32 - 1));
    let sizes = numbers(objects, 9, seed);
    let mean = sizes.iter().sum::<f64>() / f64::from(hosts);
    fleet.cap(&sizes, (mean * 1.2).ceil(), [Policy::Hard, Policy::Default, Policy::Soft][seed as usize % 3]);
    let cost_on = |host: u32| fleet.load_on(host, &numbers(objects, 5, 1000 * (seed + 1) + u64::from(host)));
    fleet.builder.goal("cost", &(0..hosts).map(cost_on).collect::<Vec<_>>(), 1.0, 0);
    if seed % 2 == 1 {
        fleet.builder.goal("peak", &[fleet.load(&sizes).largest()], 1.0, 1);
    }
    fleet.finish()
}

/// Problems with few enough assignments to score them all.
pub fn tiny() -> impl Iterator<Item = Graph> {
    (0..6).map(|seed| assignment(5, 3, seed))
}

/// 18 on a host that holds 6. Only {4, 2}, {3, 3} and {5, 1} fit, and the goal pulls the other way.
pub fn overloaded() -> Graph {
    let (fleet, sizes) = (Fleet::new(3, [0; 6]), [4.0, 3.0, 5.0, 2.0, 3.0, 1.0]);
    fleet.cap(&sizes, 6.0, Policy::Hard);
    fleet.builder.goal("stay", &[fleet.load_on(0, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])], -1.0, 0);
    fleet.finish()
}

/// A small gain on the first level that costs a great deal on the second. One object is left for the second to place.
pub fn opposed_levels() -> Graph {
    let fleet = Fleet::new(2, [0, 0, 1]);
    fleet.builder.goal("leave", &[fleet.load_on(0, &[1.0, 1.0, 0.0])], 1e-3, 0);
    fleet.builder.goal("stay", &[fleet.load_on(1, &[1.0, 1.0, 1.0])], 1e6, 1);
    fleet.finish()
}

/// Three objects of 2, and two hosts that hold 3.
pub fn impossible() -> Graph {
    let fleet = Fleet::new(2, [0, 0, 1]);
    fleet.cap(&[2.0; 3], 3.0, Policy::Hard);
    fleet.finish()
}

/// Problems with nothing to decide: no hosts, no objects, one host, or no specs.
pub fn empty() -> [Graph; 4] {
    let (no_objects, one_host) = (Fleet::new(2, []), Fleet::new(1, [0, 0]));
    no_objects.cap(&[], 1.0, Policy::Hard);
    one_host.builder.goal("load", &[one_host.load(&[1.0, 2.0])], 1.0, 0);
    [Fleet::new(0, []).finish(), no_objects.finish(), one_host.finish(), Fleet::new(2, [0, 1]).finish()]
}
