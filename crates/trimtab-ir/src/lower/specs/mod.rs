//! The built-in specs: one file for each, grouped by subject.

mod affinity;
mod balance;
mod capacity;
mod failover;
mod group_load;
mod logic;
mod movement;
mod packing;
mod spread;
mod traffic;

pub(super) use movement::moves_in_progress;
use trimtab_model::Spec;

use super::{Context, Lower};
use crate::Rows;

pub(super) fn meaning(spec: &Spec) -> &dyn Lower {
    match spec {
        Spec::AggregatedGroup(spec) => spec,
        Spec::AssignmentAffinities(spec) => spec,
        Spec::AvoidAssignments(spec) => spec,
        Spec::AvoidMoving(spec) => spec,
        Spec::Balance(spec) => spec,
        Spec::BalanceV2(spec) => spec,
        Spec::BipartiteSwaps(spec) => spec,
        Spec::Capacity(spec) => spec,
        Spec::CapacityRatio(spec) => spec,
        Spec::CapacityWithGroupPresence(spec) => spec,
        Spec::CapacityWithSupplyAndDr(spec) => spec,
        Spec::ColocateGroups(spec) => spec,
        Spec::Custom(spec) => spec,
        Spec::DisasterRecoveryCapacity(spec) => spec,
        Spec::DiversifyWithinScopeItem(spec) => spec,
        Spec::DrainCapacity(spec) => spec,
        Spec::ExclusiveGroups(spec) => spec,
        Spec::ExclusiveObjects(spec) => spec,
        Spec::ExclusiveScopeItems(spec) => spec,
        Spec::ExclusiveSwaps(spec) => spec,
        Spec::Expression(spec) => spec,
        Spec::Flow(spec) => spec,
        Spec::GroupAssignmentAffinities(spec) => spec,
        Spec::GroupCapacity(spec) => spec,
        Spec::GroupCount(spec) => spec,
        Spec::GroupDependency(spec) => spec,
        Spec::GroupDiversity(spec) => spec,
        Spec::GroupIsolationLimit(spec) => spec,
        Spec::GroupMoveLimit(spec) => spec,
        Spec::ItemsAffinity(spec) => spec,
        Spec::LargeShard(spec) => spec,
        Spec::LogicalAnd(spec) => spec,
        Spec::LogicalOr(spec) => spec,
        Spec::MaximizeAllocation(spec) => spec,
        Spec::MinimizeContainers(spec) => spec,
        Spec::MinimizeMovement(spec) => spec,
        Spec::MinimizeNthLargestUtilization(spec) => spec,
        Spec::MinimizeSquares(spec) => spec,
        Spec::MoveGroup(spec) => spec,
        Spec::MovesInProgress(spec) => spec,
        Spec::MultipleOrCapacity(spec) => spec,
        Spec::NestedScopeLimit(spec) => spec,
        Spec::NonAccepting(spec) => spec,
        Spec::ObjectAffinities(spec) => spec,
        Spec::PairAffinities(spec) => spec,
        Spec::RasRebalancingMovement(spec) => spec,
        Spec::RoutingLatency(spec) => spec,
        Spec::ScopeAffinities(spec) => spec,
        Spec::SrBufferCapacity(spec) => spec,
        Spec::SumOfMax(spec) => spec,
        Spec::Throttling(spec) => spec,
        Spec::ToFree(spec) => spec,
        Spec::UtilIncreaseCost(spec) => spec,
        Spec::WorkingSet(spec) => spec,
        _ => &Unknown,
    }
}

/// A kind from a later trimtab-model than this crate was released with.
struct Unknown;

impl Lower for Unknown {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        cx.error("", "this kind of spec needs a later version of trimtab-ir");
        Vec::new()
    }
}
