//! The problem to which each spec is added.

use trimtab_model::{BalanceSpec, CapacitySpec, MinimizeMovementSpec, ProblemBuilder};

use crate::fleet::{Fleet, RACK, names};

const ZONES: usize = 10;
const DOMAINS: usize = 20;
const TASKS_PER_TENANT: usize = 500;

/// A fleet with CPU and memory, whose racks make up ten zones, and whose jobs of 1 to 8 tasks belong to large tenants.
pub struct Base {
    pub(super) fleet: Fleet,
    pub(super) zones: Vec<String>,
    builder: ProblemBuilder,
}

impl Base {
    /// `hosts` is a multiple of 100, so that the zones have whole racks.
    pub fn new(tasks: usize, hosts: usize) -> Self {
        let mut fleet = Fleet::new(tasks, hosts, 1..=8);
        fleet.spread_jobs(0);
        let (zones, tenants) = (names("z", ZONES), names("tenant", tasks / TASKS_PER_TENANT));
        let owned = |tenant: usize| fleet.jobs.iter().skip(tenant).step_by(tenants.len()).flat_map(|job| &job.1);
        let mut builder = fleet
            .builder()
            .scope("zone", zones.iter().zip(fleet.hosts.chunks(hosts / ZONES)))
            .partition("tenant", tenants.iter().zip((0..).map(owned)));
        for dimension in ["cpu", "memory"] {
            let sizes = fleet.sizes(tasks, 0.7);
            let capacities = fleet.capacities(&sizes, 0.6);
            let summed = |size: usize| capacities.chunks(size).map(|item| item.iter().sum::<f64>());
            builder = builder
                .object_dimension(dimension, fleet.tasks.iter().zip(sizes))
                .container_dimension(dimension, fleet.hosts.iter().zip(summed(1)))
                .scope_dimension("rack", dimension, fleet.racks.iter().zip(summed(RACK)))
                .scope_dimension("zone", dimension, zones.iter().zip(summed(hosts / ZONES)));
        }
        let builder = builder
            .constraint(CapacitySpec::new("host", "cpu"))
            .goal(BalanceSpec::new("host", "cpu"))
            .goal(MinimizeMovementSpec::new("host", "task_count"));
        Self { fleet, zones, builder }
    }

    /// Twenty equal groups of the tasks, for the specs in which objects are servers that fail together.
    pub(super) fn domains(&self) -> impl Iterator<Item = (String, &[String])> {
        names("d", DOMAINS).into_iter().zip(self.fleet.tasks.chunks(self.fleet.tasks.len() / DOMAINS))
    }

    pub(super) fn builder(&self) -> ProblemBuilder {
        self.builder.clone()
    }

    /// The tasks of each job that has several: the first, and the others.
    pub(super) fn replicas(&self) -> impl Iterator<Item = (&String, &[String])> {
        self.fleet.jobs.iter().filter_map(|(_, tasks)| tasks.split_first()).filter(|(_, others)| !others.is_empty())
    }

    /// The first two tasks of each job that has several.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&String, &String)> {
        self.replicas().map(|(first, others)| (first, &others[0]))
    }

    /// Each host with the next.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = (&String, &String)> {
        self.fleet.hosts.iter().zip(&self.fleet.hosts[1..])
    }
}

/// One in `step` of some names.
pub(super) fn every<T>(step: usize, names: &[T]) -> impl Iterator<Item = &T> {
    names.iter().step_by(step)
}

/// `count` different ones of some names, which look unrelated for different values of `seed`.
pub(super) fn some<T>(count: usize, names: &[T], seed: usize) -> impl Iterator<Item = &T> {
    (0..count).map(move |index| &names[(seed * 7919 + index * (names.len() / count)) % names.len()])
}
