//! Specs that draw tasks to places and to each other, or keep them away.

use trimtab_model::specs::*;

use super::base::{every, some};
use super::{Base, Row, constraint, goal};
use crate::fleet::RACK;

/// Each host conflicts with the next three of its rack.
fn exclusive_hosts(base: &Base) -> ExclusiveScopeItemsSpec {
    let conflicts = base.fleet.hosts.chunks(RACK).flat_map(|rack| {
        (1..RACK).map(|next| ScopeItemConflictInfo::new(&rack[next - 1], rack[next..].iter().take(3)))
    });
    ExclusiveScopeItemsSpec::new("host", "task_count", conflicts)
}

pub(super) fn rows() -> Vec<Row> {
    vec![
        goal("assignmentAffinitiesSpec", "every task prefers 4 hosts", |base| {
            let wishes = base.fleet.tasks.iter().enumerate().flat_map(|(seed, task)| {
                some(4, &base.fleet.hosts, seed)
                    .zip(1..)
                    .map(move |(host, gain)| AssignmentAffinity::new(task, host, gain))
            });
            AssignmentAffinitiesSpec::new("host", wishes)
        }),
        constraint("avoidAssignmentsSpec", "half the tasks each avoid 5 racks", |base| {
            let tasks = every(2, &base.fleet.tasks).enumerate();
            let bans = tasks.map(|(seed, task)| AvoidAssignment::new(task, some(5, &base.fleet.racks, seed)));
            AvoidAssignmentsSpec::new("rack", bans)
        }),
        constraint("exclusiveObjectsSpec", "a pair in each job on different racks", |base| {
            ExclusiveObjectsSpec::new("rack", base.pairs())
        }),
        constraint("exclusiveScopeItemsSpec", "each host conflicts with up to 6 others", exclusive_hosts),
        constraint("exclusiveScopeItemsSpec", "the same, for each job", |base| {
            exclusive_hosts(base).partition_name("job")
        }),
        goal("groupAssignmentAffinitiesSpec", "every job wants CPU in 2 zones", |base| {
            let wishes = base.fleet.jobs.iter().enumerate().flat_map(|(seed, (job, _))| {
                some(2, &base.zones, seed).map(move |zone| GroupScopeItemAffinity::new(job, zone, 200, 1))
            });
            GroupAssignmentAffinitiesSpec::new("zone", "job", "cpu").affinities(wishes)
        }),
        goal("itemsAffinitySpec", "every job, over two halves of the racks", |base| {
            let (first, second) = base.fleet.racks.split_at(base.fleet.racks.len() / 2);
            ItemsAffinitySpec::new("rack", "job")
                .dimension("cpu")
                .scope_items_of_type1(first)
                .scope_items_of_type2(second)
        }),
        constraint(
            "objectAffinitiesSpec",
            "in each job, the first task or the third is in the second's zone",
            |base| {
                let jobs = base.replicas().filter(|(_, others)| others.len() > 1);
                ObjectAffinitiesSpec::new(
                    "zone",
                    jobs.map(|(first, others)| ObjectAffinity::new(first, &others[0], &others[1..2])),
                )
            },
        ),
        goal("pairAffinitiesSpec", "every task with the first of its job, by rack", |base| {
            let pairs = base.replicas().flat_map(|(first, others)| others.iter().map(move |other| (first, other)));
            PairAffinitiesSpec::new("rack", pairs.map(|pair| PairAffinity::new(pair, 1)))
        }),
        goal("scopeAffinitiesSpec", "a price for memory on every host", |base| {
            ScopeAffinitiesSpec::new("host", "memory", base.fleet.hosts.iter().zip((1..10).cycle()))
        }),
        goal("workingSetSpec", "every job is a unit, by host", |base| {
            WorkingSetSpec::new("host", "cpu", base.fleet.jobs.iter().map(|(_, tasks)| WorkingUnit::new(tasks, 1)))
        }),
    ]
}
