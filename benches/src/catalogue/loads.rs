//! Specs that limit, even out or pack the loads of hosts and racks.

use trimtab_model::specs::*;

use super::base::{every, some};
use super::{Row, constraint, goal};
use crate::fleet::RACK;

pub(super) fn rows() -> Vec<Row> {
    vec![
        goal("balanceSpec", "memory over hosts", |_| BalanceSpec::new("host", "memory")),
        goal("balanceSpec", "squares, over nine hosts in ten, whose average moves", |base| {
            let filter = Filter::except(every(10, &base.fleet.hosts));
            BalanceSpec::new("host", "memory").formula(BalanceFormula::Squares).filter(filter)
        }),
        goal("balanceV2Spec", "the fullest host in memory", |_| {
            BalanceV2Spec::new("host", "memory").formula(BalanceV2Formula::Max)
        }),
        constraint("capacityRatioSpec", "each host has at most twice the next one's memory", |base| {
            CapacityRatioSpec::new("host", "memory").ratios(base.neighbours().map(|(host, next)| (host, [(next, 2)])))
        }),
        constraint("capacitySpec", "memory on each host, during and after the moves", |_| {
            CapacitySpec::new("host", "memory").definition(CapacityDefinition::DuringAndAfter)
        }),
        constraint("capacityWithSupplyAndDrSpec", "every tenant in one zone, with a standby in each job", |base| {
            CapacityWithSupplyAndDrSpec::new("rack", "cpu", "tenant")
                .supply_partition("tenant")
                .prod_scope("zone")
                .prod_item(&base.zones[0])
                .dr_pairs(base.pairs())
                .ratio(1.2)
        }),
        constraint(
            "disasterRecoveryCapacitySpec",
            "a primary and up to 2 standbys in each job; any rack fails",
            |base| {
                let standbys = base.replicas().map(|(primary, others)| (primary, others.iter().take(2)));
                DisasterRecoveryCapacitySpec::new("host", "memory")
                    .shared_disaster_groups(base.fleet.hosts.chunks(RACK))
                    .primary_to_set_of_secondary_objects(standbys)
            },
        ),
        constraint("drainCapacitySpec", "every host spills onto 4 others", |base| {
            let hosts = &base.fleet.hosts;
            let spills = hosts.iter().enumerate().map(|(seed, host)| {
                (host, some(4, hosts, seed).filter(move |&other| other != host).map(|other| (other, 0.25)))
            });
            DrainCapacitySpec::new("host", "memory").spill_distribution(spills)
        }),
        goal("expressionSpec", "the fullest host's larger share of CPU and memory", |_| {
            ExpressionSpec::new(
                "max(max(load(cpu, host) / capacity(cpu, host), load(memory, host) / capacity(memory, host)))",
            )
        }),
        constraint("failoverCapacitySpec", "any rack fails", |_| FailoverCapacitySpec::new("rack", "memory")),
        goal("largeShardSpec", "room for the largest task of one host", |base| {
            LargeShardSpec::new("host", "memory", &base.fleet.hosts[0])
        }),
        goal("maximizeAllocationSpec", "memory on half the hosts", |base| {
            MaximizeAllocationSpec::new("host", "memory").filter(Filter::only(every(2, &base.fleet.hosts)))
        }),
        goal("maximizeFreeCapacityUnitsSpec", "room for tasks of ten times the usual memory", |_| {
            MaximizeFreeCapacityUnitsSpec::new("host", "memory").unit_size(Limit::absolute(1000))
        }),
        goal("minimizeContainersSpec", "the hosts in use", |_| MinimizeContainersSpec::new("host", "memory")),
        goal("minimizeNthLargestUtilizationSpec", "the host at the 95th percentile in memory", |base| {
            MinimizeNthLargestUtilizationSpec::new("host", "memory").n(base.fleet.hosts.len() as i32 / 20)
        }),
        goal("minimizeSquaresSpec", "memory over hosts", |_| MinimizeSquaresSpec::new("host", "memory")),
        constraint("multipleOrCapacitySpec", "memory fits every host, or fills no rack past 70%", |_| {
            let racks = CapacitySpec::new("rack", "memory").limit(Limit::relative(0.7));
            MultipleOrCapacitySpec::new([CapacitySpec::new("host", "memory"), racks])
        }),
        constraint("nestedScopeLimitSpec", "no host has over 13% of its rack's memory", |_| {
            NestedScopeLimitSpec::new("host", "rack", "memory").limit(Limit::absolute(0.13))
        }),
        constraint("toFreeSpec", "a tenth of the hosts", |base| ToFreeSpec::new(every(10, &base.fleet.hosts))),
        goal("utilIncreaseCostSpec", "memory past 60% of each host", |_| {
            UtilIncreaseCostSpec::new("host", "memory").lower_bound(0.6).squares(true)
        }),
    ]
}
