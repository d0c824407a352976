//! Specs about how jobs and tenants lie over the fleet.

use trimtab_model::specs::*;

use super::base::{every, some};
use super::{Base, Row, constraint, goal};

fn largest_tenant(_: &Base) -> AggregatedGroupSpec {
    AggregatedGroupSpec::new("rack", "cpu", "tenant").limit(Limit::absolute(6000))
}

fn spread(scope: &str, most: u32) -> Spec {
    GroupCountSpec::new(scope, "job").limit(Limit::absolute(most)).into()
}

pub(super) fn rows() -> Vec<Row> {
    vec![
        constraint("aggregatedGroupSpec", "each host's largest tenant, summed by rack", largest_tenant),
        constraint("aggregatedGroupSpec", "the same, with `MAX` within a tenant", |base| {
            largest_tenant(base).within_group_aggregation_type(Aggregation::Max)
        }),
        constraint("allowedPlacesSpec", "half the jobs each keep off 5 racks", |base| {
            let jobs = every(2, &base.fleet.jobs).enumerate();
            AllowedPlacesSpec::new("rack", "job")
                .never(jobs.map(|(seed, job)| (&job.0, some(5, &base.fleet.racks, seed))))
        }),
        constraint("capacityWithGroupPresenceSpec", "a job takes at least 50 of memory on a host", |_| {
            CapacityWithGroupPresenceSpec::new("host", "job", "memory").group_to_presence_weight(Limit::absolute(50))
        }),
        constraint("colocateGroupsSpec", "every job in at most 3 zones", |_| {
            ColocateGroupsSpec::new("zone", "job").limits(Limit::absolute(3))
        }),
        goal("diversifyWithinScopeItemSpec", "every tenant, over the hosts of each rack", |_| {
            DiversifyWithinScopeItemSpec::new("rack", "tenant", "cpu").group_to_limit(Limit::absolute(500))
        }),
        goal("exclusiveGroupsSpec", "one tenant to a host", |_| ExclusiveGroupsSpec::new("host", "tenant", "cpu")),
        constraint("groupCapacitySpec", "a budget for every tenant, with a price for each rack", |base| {
            let prices = Limit::absolute(1).scope_item_limits(base.fleet.racks.iter().zip((1..4).cycle()));
            GroupCapacitySpec::new("rack", "tenant").contribution(prices).limit(Limit::absolute(1000))
        }),
        constraint("groupCountSpec", "one task of a job to a rack", |_| spread("rack", 1)),
        constraint("groupCountSpec", "at most 3 tasks of a tenant to a host", |_| {
            GroupCountSpec::new("host", "tenant").limit(Limit::absolute(3))
        }),
        constraint("groupDependencySpec", "every job needs 2 others in its zones", |base| {
            let jobs = &base.fleet.jobs;
            let needs = jobs.iter().enumerate().map(|(seed, job)| (&job.0, some(2, jobs, seed).map(|other| &other.0)));
            GroupDependencySpec::new("zone", "job", needs)
        }),
        constraint("groupDependencySpec", "half the jobs each need 2 of the 1% that are shared services", |base| {
            let shared: Vec<_> = every(100, &base.fleet.jobs).map(|job| &job.0).collect();
            let jobs = every(2, &base.fleet.jobs).enumerate();
            GroupDependencySpec::new("zone", "job", jobs.map(|(seed, job)| (&job.0, some(2, &shared, seed))))
        }),
        constraint("groupDiversitySpec", "at most 80 tenants on a host", |_| {
            GroupDiversitySpec::new("host", "tenant").bound(Bound::Max).limit(Limit::absolute(80))
        }),
        constraint("groupIsolationLimitSpec", "at most 2 tenants have more than 2 tasks on a host", |_| {
            GroupIsolationLimitSpec::new("host", "tenant").limit(Limit::absolute(2)).groups_allowed(2)
        }),
        constraint("groupNeighborsSpec", "no task arrives in a rack that has another of its job", |_| {
            GroupNeighborsSpec::new("rack", "job", "job").arrivals_only(true)
        }),
        constraint("groupSkewSpec", "every tenant within 2 of even over the zones", |_| {
            GroupSkewSpec::new("zone", "tenant").max_skew(2)
        }),
        constraint("logicalAndSpec", "memory fits, and jobs are spread over racks", |_| {
            LogicalAndSpec::new([CapacitySpec::new("host", "memory").into(), spread("rack", 1)])
        }),
        constraint("logicalOrSpec", "jobs are spread over racks, or over zones", |_| {
            LogicalOrSpec::new([spread("rack", 1), spread("zone", 2)])
        }),
        constraint("moveGroupSpec", "every job on one host", |_| MoveGroupSpec::new("job")),
        Row::new(
            "srBufferCapacitySpec",
            "half the hosts each cover another's loss of any of 20 domains",
            |base, builder| {
                let spec =
                    SrBufferCapacitySpec::new("host", "cpu", "domain").scope_item_pairs(base.neighbours().step_by(2));
                builder.partition("domain", base.domains()).constraint(spec)
            },
        ),
        goal("sumOfMaxSpec", "the largest job on each host", |_| SumOfMaxSpec::new("host", "job", "cpu")),
    ]
}
