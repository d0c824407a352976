"""Every constraint and goal, and the records that they hold. docs/specs has a page on each.

The fields are those of a problem file, in snake case. A dict in the file's form can stand for any of these classes.
"""

# Generated from the catalogue in crates/trimtab-model by `scripts/python specs`. Do not edit.

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ._record import ConstraintOrGoalSpec, ConstraintSpec, GoalSpec, MemberOrGoalSpec, MemberSpec, Name, Record, Spec

__all__ = [
    "AggregatedGroupSpec",
    "AllowedPlacesSpec",
    "AssignmentAffinitiesSpec",
    "AssignmentAffinity",
    "AvoidAssignment",
    "AvoidAssignmentsSpec",
    "AvoidMovingSpec",
    "BalanceSpec",
    "BalanceV2Spec",
    "BipartiteSwapsSpec",
    "CapacityRatioSpec",
    "CapacitySpec",
    "CapacityWithGroupPresenceSpec",
    "CapacityWithSupplyAndDrSpec",
    "ColocateGroupsSpec",
    "ConflictingScopeItemInfo",
    "ConstraintSpec",
    "DisasterRecoveryCapacitySpec",
    "DiversifyWithinScopeItemSpec",
    "DrainCapacitySpec",
    "ExclusiveGroupsSpec",
    "ExclusiveObjectsSpec",
    "ExclusiveScopeItemsSpec",
    "ExclusiveSwapsSpec",
    "ExpressionSpec",
    "FailoverCapacitySpec",
    "Filter",
    "FlowSpec",
    "GoalSpec",
    "GroupAssignmentAffinitiesSpec",
    "GroupCapacitySpec",
    "GroupCountSpec",
    "GroupDependencySpec",
    "GroupDiversitySpec",
    "GroupIsolationLimitSpec",
    "GroupMoveLimitSpec",
    "GroupNeighborsSpec",
    "GroupScopeItemAffinity",
    "GroupSkewSpec",
    "GroupUtilMultiplier",
    "GroupUtilizationBound",
    "ItemsAffinitySpec",
    "LargeShardSpec",
    "Limit",
    "LogicalAndSpec",
    "LogicalOrSpec",
    "MaximizeAllocationSpec",
    "MaximizeFreeCapacityUnitsSpec",
    "MemberSpec",
    "MinimizeContainersSpec",
    "MinimizeContainersTarget",
    "MinimizeMovementSpec",
    "MinimizeNthLargestUtilizationSpec",
    "MinimizeSquaresSpec",
    "MoveGroupSpec",
    "MoveInProgress",
    "MovesInProgressSpec",
    "MultipleOrCapacitySpec",
    "NestedScopeLimitSpec",
    "NonAcceptingSpec",
    "ObjectAffinitiesSpec",
    "ObjectAffinity",
    "ObjectPair",
    "PairAffinitiesSpec",
    "PairAffinity",
    "Policy",
    "RasRebalancingMovementSpec",
    "RoutingLatencyMetricInfo",
    "RoutingLatencySpec",
    "ScopeAffinitiesSpec",
    "ScopeItemConflictInfo",
    "ScopeItemPair",
    "Spec",
    "SrBufferCapacitySpec",
    "SumOfMaxSpec",
    "ThrottlingSpec",
    "ToFreeSpec",
    "UtilIncreaseCostSpec",
    "UtilizationBound",
    "WorkingSetSpec",
    "WorkingUnit",
]

Policy: TypeAlias = Literal["DEFAULT", "HARD", "SOFT"]


@dataclass(frozen=True, kw_only=True, repr=False)
class AggregatedGroupSpec(ConstraintOrGoalSpec):
    """Bounds a load built from sums and maxima over groups and containers.

    It can be a constraint or a goal. `trimtab specs aggregatedGroupSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        partition_name: The partition whose groups it looks at.
        limit: The limit of each item, as an amount. By default `Limit(global_limit=1, type="ABSOLUTE")`.
        within_group_aggregation_type: How a group's objects in one container combine.
            "SUM": Their sum.
            "MAX": The largest.
        group_aggregation_type: How the groups in one container combine.
            "SUM": Their sum.
            "MAX": The largest.
        container_aggregation_type: How an item's containers combine.
            "SUM": Their sum.
            "MAX": The largest.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        contributions: Item to factors on sizes, by container and group.
    """

    _KIND = "aggregatedGroupSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    partition_name: Name = ""
    limit: Limit | None = None
    within_group_aggregation_type: Literal["SUM", "MAX"] = "SUM"
    group_aggregation_type: Literal["SUM", "MAX"] = "MAX"
    container_aggregation_type: Literal["SUM", "MAX"] = "SUM"
    filter: Filter | None = None
    contributions: Mapping[Any, Limit] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class AllowedPlacesSpec(ConstraintSpec):
    """Keeps each group on some items, or off some.

    It can be a constraint. `trimtab specs allowedPlacesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        only: Group to the only items that it may be on.
        never: Group to the items that it may not be on.
        arrivals_only: Whether an object may stay in the container that it starts in.
    """

    _KIND = "allowedPlacesSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    only: Mapping[Any, Collection[Name]] | None = None
    never: Mapping[Any, Collection[Name]] | None = None
    arrivals_only: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class AssignmentAffinitiesSpec(GoalSpec):
    """Draws objects to the scope items that they prefer.

    It can be a goal. `trimtab specs assignmentAffinitiesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        affinities: The preferences; an object pays for the gap to its best one.
        dimension: In place of `affinities`: a dimension whose size for an object on an item is its affinity.
    """

    _KIND = "assignmentAffinitiesSpec"

    name: Name = ""
    scope: Name = ""
    affinities: Collection[AssignmentAffinity] = ()
    dimension: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class AssignmentAffinity(Record):
    """How much an object likes a scope item.

    Args:
        object_name: The object.
        scope_item_name: The item.
        affinity: Positive attracts, negative repels. It is 1 if no entry gives one.
    """

    object_name: Name = ""
    scope_item_name: Name = ""
    affinity: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class AvoidAssignment(Record):
    """An object and the places that it must avoid.

    Args:
        object: The object.
        scope_items: The items that it may not be on.
    """

    object: Name = ""
    scope_items: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class AvoidAssignmentsSpec(ConstraintSpec):
    """Keeps certain objects off certain scope items.

    It can be a constraint. `trimtab specs avoidAssignmentsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        assignments: The bans.
    """

    _KIND = "avoidAssignmentsSpec"

    name: Name = ""
    scope: Name = ""
    assignments: Collection[AvoidAssignment] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class AvoidMovingSpec(ConstraintSpec):
    """Pins objects to the containers that they start in.

    It can be a constraint. `trimtab specs avoidMovingSpec` says more.

    Args:
        name: What scores and messages call it.
        objects: The objects to pin.
    """

    _KIND = "avoidMovingSpec"

    name: Name = ""
    objects: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class BalanceSpec(GoalSpec):
    """Evens out how full the items of a scope are.

    It can be a goal. `trimtab specs balanceSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        upper_bound: Sets the threshold, as `bound_type` says. If omitted, 1; but 0 where it is added to a share
            of capacity.
        soft_upper_bound: The lowest that the threshold may be, under `LINEAR`, `SQUARES` and `MAX`.
        bound_type: How `upper_bound` and the average give the threshold.
            "RELATIVE": The average times `upper_bound`.
            "ABSOLUTE": The average plus `upper_bound`.
            "RELATIVE_UTIL": `upper_bound` itself.
        formula: How levels above the threshold become one cost.
            "LINEAR": The mean amount above the threshold.
            "SQUARES": The same, with level and threshold raised to the power 1.1.
            "MAX": The largest amount above the threshold.
            "IDEAL": The sum of squared levels, weighted by capacity.
            "LEGACY": The largest excess over the starting average, plus a thousandth of the mean excess.
            "RELATIVE_UTIL_VARIANCE": The variance of the amounts above the threshold, times the number of items.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        definition: Which objects count towards a load.
            "AFTER": Those there at the end.
            "DURING": Those there at the start, and those that arrive.
            "NEW": Those that arrive.
            "OLD": Those that leave.
        fix_average_to_initial: Holds the average at its starting value.
        include_in_initial_average: Items that the filter drops but that a fixed average should count.
        use_legacy_average: If omitted, the average is the load over the capacity that stays in use. True: over
            all capacity. False: the mean level.
        ignore_upper_bound_for_ideal_with_abs_or_rel_bound_types: If false, `IDEAL` charges only above the
            threshold.
        balance_metric: What is evened out.
            "RELATIVE_UTIL": Its load over its capacity.
            "CAPACITY_PER_ITEM": Its load over the number of objects that it holds.
        capacity_per_item_count_dimension: What `CAPACITY_PER_ITEM` divides by; the number of objects if omitted.
    """

    _KIND = "balanceSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    upper_bound: float | None = None
    soft_upper_bound: float | None = None
    bound_type: Literal["RELATIVE", "ABSOLUTE", "RELATIVE_UTIL"] = "RELATIVE"
    formula: Literal["LINEAR", "SQUARES", "MAX", "IDEAL", "LEGACY", "RELATIVE_UTIL_VARIANCE"] = "LINEAR"
    filter: Filter | None = None
    definition: Literal["AFTER", "DURING", "NEW", "OLD"] = "AFTER"
    fix_average_to_initial: bool = False
    include_in_initial_average: Collection[Name] = ()
    use_legacy_average: bool | None = None
    ignore_upper_bound_for_ideal_with_abs_or_rel_bound_types: bool = True
    balance_metric: Literal["RELATIVE_UTIL", "CAPACITY_PER_ITEM"] = "RELATIVE_UTIL"
    capacity_per_item_count_dimension: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class BalanceV2Spec(GoalSpec):
    """An older form of `BalanceSpec`, with fewer options.

    It can be a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    balanceV2Spec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        upper_bound: Sets the threshold, as `bound_type` says. If omitted, 1; but 0 where it is added to a share
            of capacity.
        soft_upper_bound: The lowest that the threshold may be, under `LINEAR`, `SQUARES` and `MAX`.
        bound_type: How `upper_bound` and the average give the threshold.
            "RELATIVE": The average times `upper_bound`.
            "ABSOLUTE": The average plus `upper_bound`.
        formula: How levels above the threshold become one cost.
            "LINEAR": The mean amount above the threshold.
            "SQUARES": The same, with level and threshold raised to the power 1.1.
            "MAX": The largest amount above the threshold.
            "IDEAL": The sum of squared levels, weighted by capacity.
            "LEGACY": The largest excess over the starting average, plus a thousandth of the mean excess.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        definition: Which objects count towards a load.
            "AFTER": Those there at the end.
            "DURING": Those there at the start, and those that arrive.
            "NEW": Those that arrive.
        fix_average_to_initial: If omitted, the average is `BalanceSpec`'s default. If given, it is the mean
            level, and true holds it at its start.
        include_in_initial_average: Items that the filter drops but that a fixed average should count.
    """

    _KIND = "balanceV2Spec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    upper_bound: float | None = None
    soft_upper_bound: float | None = None
    bound_type: Literal["RELATIVE", "ABSOLUTE"] = "RELATIVE"
    formula: Literal["LINEAR", "SQUARES", "MAX", "IDEAL", "LEGACY"] = "LINEAR"
    filter: Filter | None = None
    definition: Literal["AFTER", "DURING", "NEW"] = "AFTER"
    fix_average_to_initial: bool | None = None
    include_in_initial_average: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class BipartiteSwapsSpec(ConstraintSpec):
    """Lets objects cross between two sets of containers only in even trades.

    It can be a constraint. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    bipartiteSwapsSpec` says more.

    Args:
        name: What scores and messages call it.
        subset_containers: One side; all other containers are the other.
    """

    _KIND = "bipartiteSwapsSpec"

    name: Name = ""
    subset_containers: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class CapacityRatioSpec(ConstraintOrGoalSpec):
    """Caps the load of one scope item at a multiple of another's.

    It can be a constraint or a goal. `trimtab specs capacityRatioSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        ratios: Capped item to other item to the multiple.
    """

    _KIND = "capacityRatioSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    ratios: Mapping[Any, Mapping[Any, float]] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class CapacitySpec(MemberOrGoalSpec):
    """Keeps the load of each scope item under a limit, or over one.

    It can be a constraint or a goal. `trimtab specs capacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        definition: Which objects count towards a load.
            "AFTER": Those there at the end.
            "DURING_AND_AFTER": Both `DURING` and `AFTER`, each against the limit.
            "DURING": Those there at the start, and those that arrive.
            "DOUBLE_DURING_AND_AFTER": `DURING`, `OLD` and `AFTER`, each against the limit.
            "DOUBLE_DURING": Both `DURING` and `OLD`, each against the limit.
            "NEW": Those that arrive.
            "OLD": Those that leave.
            "MOVED_DATA": Those that arrive and those that leave, in one load.
        bound: Whether the limit is a ceiling or a floor.
            "MAX": At most the limit.
            "MIN": At least the limit.
        limit: The limit of each item; by default its whole capacity. By default `Limit(global_limit=1,
            type="RELATIVE")`.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        zero_allowed: Under `MIN`, lets an item be empty.
        use_legacy_formula: Divides an excess by the item's own capacity instead of the mean capacity.
        utilization_bound: Bounds what any one group adds to a load.
    """

    _KIND = "capacitySpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    definition: Literal[
        "AFTER", "DURING_AND_AFTER", "DURING", "DOUBLE_DURING_AND_AFTER", "DOUBLE_DURING", "NEW", "OLD", "MOVED_DATA"
    ] = "AFTER"
    bound: Literal["MAX", "MIN"] = "MAX"
    limit: Limit | None = None
    filter: Filter | None = None
    zero_allowed: bool = False
    use_legacy_formula: bool = False
    utilization_bound: UtilizationBound | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class CapacityWithGroupPresenceSpec(ConstraintOrGoalSpec):
    """A capacity of which each group takes a minimum just by being present.

    It can be a constraint or a goal. `trimtab specs capacityWithGroupPresenceSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition: The partition whose groups it looks at.
        dimension: The dimension that loads are measured in.
        group_to_presence_weight: The least that a present group uses. By default `Limit(global_limit=1,
            type="ABSOLUTE")`.
        scope_item_to_limit: The limit of each item. By default `Limit(global_limit=1, type="RELATIVE")`.
        bound: Whether the limit is a ceiling or a floor.
            "MAX": At most the limit.
            "MIN": At least the limit.
        scope_item_filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        round_up_group_util_on_scope_item: Rounds each group's use up, before and after every multiplier.
        multiplier_list: Factors on each use, if `group_util_multipliers` is empty.
        aggregation_scope: A finer scope on whose items presence is judged.
        group_to_extra_additive_penalty: Has no effect on the score. By default `Limit(global_limit=0,
            type="ABSOLUTE")`.
        group_filter: Which groups take part. By default `Filter(type="GROUP")`.
        intent: Whether the limit is on an item or on each group in it.
            "PER_SCOPE_ITEM": All the groups on an item together.
            "PER_GROUP_AND_SCOPE_ITEM": Each group on each item.
        aggregation_partition: A finer partition for whose groups presence is judged.
        group_util_multipliers: Factors on loads and presence weights, in order.
        continuous_penalty_type: Has no effect.
            "NORMALIZED_CONTINUOUS_UTILIZATION": The default.
            "CONTINUOUS_UTILIZATION": The same as the default.
        scope_item_to_always_present_groups: Item to the groups that count as present even with no load.
        definition: Which objects count towards a load.
            "AFTER": Those there at the end.
            "DURING": Those there at the start, and those that arrive.
            "DURING_AND_AFTER": Both `DURING` and `AFTER`, each against the limit.
    """

    _KIND = "capacityWithGroupPresenceSpec"

    name: Name = ""
    scope: Name = ""
    partition: Name = ""
    dimension: Name = ""
    group_to_presence_weight: Limit | None = None
    scope_item_to_limit: Limit | None = None
    bound: Literal["MAX", "MIN"] = "MAX"
    scope_item_filter: Filter | None = None
    round_up_group_util_on_scope_item: bool = True
    multiplier_list: Collection[Limit] = ()
    aggregation_scope: Name | None = None
    group_to_extra_additive_penalty: Limit | None = None
    group_filter: Filter | None = None
    intent: Literal["PER_SCOPE_ITEM", "PER_GROUP_AND_SCOPE_ITEM"] = "PER_SCOPE_ITEM"
    aggregation_partition: Name | None = None
    group_util_multipliers: Collection[GroupUtilMultiplier] = ()
    continuous_penalty_type: Literal["NORMALIZED_CONTINUOUS_UTILIZATION", "CONTINUOUS_UTILIZATION"] = (
        "NORMALIZED_CONTINUOUS_UTILIZATION"
    )
    scope_item_to_always_present_groups: Mapping[Any, Collection[Name]] | None = None
    definition: Literal["AFTER", "DURING", "DURING_AND_AFTER"] = "AFTER"


@dataclass(frozen=True, kw_only=True, repr=False)
class CapacityWithSupplyAndDrSpec(ConstraintOrGoalSpec):
    """Fits each group's demand in one site, failover included, to its supply.

    It can be a constraint or a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab
    specs capacityWithSupplyAndDrSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items can fail.
        dimension: The dimension that loads are measured in.
        partition_name: The partition of the demand, such as by period.
        supply_partition: The partition of the supply, whose groups have the same names.
        prod_scope: The scope that the site belongs to.
        prod_item: The site.
        dependencies: Object to other objects, each of which adds its size to its group while in the site.
        dr_pairs: Standby object to the object that it stands in for.
        ratio: The factor on limit plus supply. If omitted, 1.
        exceptions: Group to a factor that replaces `ratio`.
        limit: What each group has besides its supply. By default `Limit(global_limit=1, type="ABSOLUTE")`.
        filter: Which items can fail. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "capacityWithSupplyAndDrSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    partition_name: Name = ""
    supply_partition: Name = ""
    prod_scope: Name = ""
    prod_item: Name = ""
    dependencies: Mapping[Any, Collection[Name]] | None = None
    dr_pairs: Mapping[Any, Name] | None = None
    ratio: float | None = None
    exceptions: Mapping[Any, float] | None = None
    limit: Limit | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ColocateGroupsSpec(ConstraintOrGoalSpec):
    """Bounds how many scope items each group occupies; by default, one.

    It can be a constraint or a goal. `trimtab specs colocateGroupsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        scope_item_weights: Item to what occupying it counts for; 1 if not listed.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        bound: Whether the limit is a ceiling or a floor.
            "MAX": At most the limit.
            "MIN": At least the limit.
        limits: How many items each group may, or must, occupy; 1 where it does not say.
        dimension: A group occupies an item where this load is positive; objects if omitted.
        squares: Raises each excess to the power 1.1.
        use_continuous_penalty_with_optimal: Has no effect.
        group_to_weight: Group to the factor on its excess; 1 if not listed.
    """

    _KIND = "colocateGroupsSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    scope_item_weights: Mapping[Any, float] | None = None
    filter: Filter | None = None
    bound: Literal["MAX", "MIN"] = "MAX"
    limits: Limit | None = None
    dimension: Name | None = None
    squares: bool = False
    use_continuous_penalty_with_optimal: bool = False
    group_to_weight: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ConflictingScopeItemInfo(Record):
    """One rival of a scope item.

    Args:
        conflicting_scope_item: The rival.
        overlap: What it adds to the item's fill under `AGGRESSIVE_PACKING`.
    """

    conflicting_scope_item: Name = ""
    overlap: float = 1


@dataclass(frozen=True, kw_only=True, repr=False)
class DisasterRecoveryCapacitySpec(ConstraintOrGoalSpec):
    """Leaves room on each item for the standbys that the worst failure wakes.

    It can be a constraint or a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab
    specs disasterRecoveryCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        shared_disaster_groups: Sets of items that fail together; any other item fails alone.
        primary_to_set_of_secondary_objects: Primary object to its standbys, in the order in which they take over.
    """

    _KIND = "disasterRecoveryCapacitySpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    shared_disaster_groups: Collection[Collection[Name]] = ()
    primary_to_set_of_secondary_objects: Mapping[Any, Collection[Name]] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class DiversifyWithinScopeItemSpec(GoalSpec):
    """Spreads a group over an item's containers once it is big there.

    It can be a goal. `trimtab specs diversifyWithinScopeItemSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition: The partition whose groups it looks at.
        dimension: The dimension that loads are measured in.
        group_to_limit: The load above which a group is big on an item. By default `Limit(global_limit=1,
            type="RELATIVE")`.
        scope_item_filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "diversifyWithinScopeItemSpec"

    name: Name = ""
    scope: Name = ""
    partition: Name = ""
    dimension: Name = ""
    group_to_limit: Limit | None = None
    scope_item_filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class DrainCapacitySpec(ConstraintOrGoalSpec):
    """Leaves room for the load that spills over when any one item is drained.

    It can be a constraint or a goal. `trimtab specs drainCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        spill_distribution: Drained item to receiving item to the share of the load that it takes.
    """

    _KIND = "drainCapacitySpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    spill_distribution: Mapping[Any, Mapping[Any, float]] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ExclusiveGroupsSpec(ConstraintOrGoalSpec):
    """Dedicates each scope item to a single group.

    It can be a constraint or a goal. `trimtab specs exclusiveGroupsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        dimension: The dimension that loads are measured in.
    """

    _KIND = "exclusiveGroupsSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    dimension: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class ExclusiveObjectsSpec(ConstraintOrGoalSpec):
    """Keeps the two objects of each pair on different scope items.

    It can be a constraint or a goal. `trimtab specs exclusiveObjectsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        pairs: The pairs.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        separate: If false, each item must instead hold at least one of the two.
    """

    _KIND = "exclusiveObjectsSpec"

    name: Name = ""
    scope: Name = ""
    pairs: Collection[ObjectPair] = ()
    filter: Filter | None = None
    separate: bool = True


@dataclass(frozen=True, kw_only=True, repr=False)
class ExclusiveScopeItemsSpec(ConstraintOrGoalSpec):
    """Stops conflicting scope items from being in use together.

    It can be a constraint or a goal. `trimtab specs exclusiveScopeItemsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: An item is in use while its load in this dimension is positive.
        partition_name: Applies the rule to each group of this partition by itself.
        conflict_info_list: The conflicts. Each holds in both directions.
        scope_item_weights: Item to its weight under `AGGRESSIVE_PACKING`; 1 if not listed.
        formula: What a goal counts.
            "MINIMIZE_INVALIDATED_SCOPE_ITEMS_COUNT": The items that have a rival in use.
            "AGGRESSIVE_PACKING": A reward for each item that grows as the square of its use and its rivals'.
        pairs: Retired: must be empty.
    """

    _KIND = "exclusiveScopeItemsSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    partition_name: Name | None = None
    conflict_info_list: Collection[ScopeItemConflictInfo] = ()
    scope_item_weights: Mapping[Any, float] | None = None
    formula: Literal["MINIMIZE_INVALIDATED_SCOPE_ITEMS_COUNT", "AGGRESSIVE_PACKING"] = (
        "MINIMIZE_INVALIDATED_SCOPE_ITEMS_COUNT"
    )
    pairs: Collection[ScopeItemPair] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class ExclusiveSwapsSpec(ConstraintSpec):
    """Lets objects move only by trading places in pairs.

    It can be a constraint. `trimtab specs exclusiveSwapsSpec` says more.

    Args:
        name: What scores and messages call it.
        subset_objects: Restricts who may trade, as `subset_definition` says.
        subset_definition: How a pair must relate to `subset_objects`.
            "AT_LEAST_ONE_IN_SUBSET": One or both are in the subset.
            "EXACTLY_ONE_IN_SUBSET": One is in the subset and one is not.
            "BOTH_SAME_SIDE_OF_SUBSET": Both are in the subset, or neither is.
    """

    _KIND = "exclusiveSwapsSpec"

    name: Name = ""
    subset_objects: Collection[Name] | None = None
    subset_definition: Literal["AT_LEAST_ONE_IN_SUBSET", "EXACTLY_ONE_IN_SUBSET", "BOTH_SAME_SIDE_OF_SUBSET"] = (
        "AT_LEAST_ONE_IN_SUBSET"
    )


@dataclass(frozen=True, kw_only=True, repr=False)
class ExpressionSpec(ConstraintOrGoalSpec):
    """A goal or constraint of your own, written as a formula.

    It can be a constraint or a goal. `trimtab specs expressionSpec` says more.

    Args:
        name: What scores and messages call it.
        formula: A comparison or, for a goal, any expression that gives one number.
    """

    _KIND = "expressionSpec"

    name: Name = ""
    formula: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class FailoverCapacitySpec(ConstraintOrGoalSpec):
    """Leaves room for all the objects of any one item, should it be lost.

    It can be a constraint or a goal. `trimtab specs failoverCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope of which any one item may be lost.
        dimension: The dimension that loads are measured in.
    """

    _KIND = "failoverCapacitySpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class Filter(Record):
    """Picks scope items or groups. With neither list, all of them pass.

    Args:
        items_blacklist: All but these pass.
        items_whitelist: Only these pass.
        type: What the names are. By default "SCOPE_ITEM", unless the spec says otherwise.
            "SCOPE_ITEM": Items of the spec's scope.
            "GROUP": Groups of the spec's partition.
    """

    items_blacklist: Collection[Name] | None = None
    items_whitelist: Collection[Name] | None = None
    type: Literal["SCOPE_ITEM", "GROUP"] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class FlowSpec(ConstraintOrGoalSpec):
    """Bounds the traffic that pairs of objects send between scope items.

    It can be a constraint or a goal. `trimtab specs flowSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: How much the first object of a pair sends; 1 if empty.
        bound: Whether the limit is a ceiling or a floor.
            "UPPER": From above.
            "LOWER": From below.
        pairs: Each sender, first, with its receiver, second.
        limit: The limit for each source (as scope item) and destination (as group), and 0 where it gives none.
            Under `LOWER` it must be given.
        source_filter: Which items are checked as sources. By default `Filter(type="SCOPE_ITEM")`.
        destination_filter: Source item to the destinations that are checked for it.
        coefficients: The factor on each excess, looked up like `limit`. By default `Limit(global_limit=1,
            type="ABSOLUTE")`.
    """

    _KIND = "flowSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    bound: Literal["UPPER", "LOWER"] = "UPPER"
    pairs: Collection[ObjectPair] = ()
    limit: Limit | None = None
    source_filter: Filter | None = None
    destination_filter: Mapping[Any, Filter] | None = None
    coefficients: Limit | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupAssignmentAffinitiesSpec(GoalSpec):
    """Draws a set amount of each group to certain scope items.

    It can be a goal. `trimtab specs groupAssignmentAffinitiesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition: The partition whose groups it looks at.
        dimension: The dimension that loads are measured in.
        affinities: The targets.
    """

    _KIND = "groupAssignmentAffinitiesSpec"

    name: Name = ""
    scope: Name = ""
    partition: Name = ""
    dimension: Name = ""
    affinities: Collection[GroupScopeItemAffinity] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupCapacitySpec(MemberOrGoalSpec):
    """Bounds each group's total use, at a price that depends on the scope item.

    It can be a constraint or a goal. `trimtab specs groupCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        contribution_partition: Splits groups into pieces that are priced apart.
        definition: Which objects are counted.
            "DURING_AND_AFTER": Both `DURING` and `AFTER`, each against the limit.
            "DURING": Those there at the start, and those that arrive.
            "AFTER": Those there at the end.
        bound: How the use must compare with the limit.
            "MAX": At most the limit.
            "EXACT": Equal to the limit.
            "MIN": At least the limit.
        limit: The limit of each group, and 0 for one that it does not cover. Under `MIN` it must be given.
        contribution: The price of a unit, by item and piece, and 0 where it gives none. It must be given.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        util_type: How objects become units.
            "LINEAR": One each.
            "STEP": One in all, if there are any.
            "STEP_MOD_K": One in all, unless they make whole bundles.
        bundle_config: The bundle size on each item, for `STEP_MOD_K`.
    """

    _KIND = "groupCapacitySpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    contribution_partition: Name | None = None
    definition: Literal["DURING_AND_AFTER", "DURING", "AFTER"] = "DURING_AND_AFTER"
    bound: Literal["MAX", "EXACT", "MIN"] = "MAX"
    limit: Limit | None = None
    contribution: Limit | None = None
    filter: Filter | None = None
    util_type: Literal["LINEAR", "STEP", "STEP_MOD_K"] = "LINEAR"
    bundle_config: Limit | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupCountSpec(MemberOrGoalSpec):
    """Bounds how much of each group a scope item holds; by default, one object.

    It can be a constraint or a goal. `trimtab specs groupCountSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        definition: Which objects count towards a load.
            "AFTER": Those there at the end.
            "DURING_AND_AFTER": Both `DURING` and `AFTER`, each against the limit.
            "DURING": Those there at the start, and those that arrive.
            "STAYED": Those there at both the start and the end.
        bound: How the load must compare with the limit.
            "MAX": At most the limit.
            "MIN": At least the limit.
            "EXACT": Equal to the limit.
            "MULTIPLE": A whole multiple of the limit.
        limit: The limit for each item and group. By default `Limit(global_limit=1, type="ABSOLUTE")`.
        squares: Squares each excess, after dividing it by the group's number of objects.
        zero_allowed: Under `MIN` and `EXACT`, lets a group be absent from an item.
        dimension: What is counted; objects if empty.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        limit_relative_to: What a `RELATIVE` limit is a share of.
            "GROUP_SIZE": The whole group.
            "SCOPE_ITEM_UTIL": The item's whole load.
            "GROUP_TO_SCOPE_ITEM_ROUTING_TRAFFIC": The fraction of the group's traffic that the item receives.
        minimum_limit: With `zero_allowed`, a load up to this is also allowed.
        routing_config_for_limit: The routing config for a limit that is relative to traffic.
    """

    _KIND = "groupCountSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    definition: Literal["AFTER", "DURING_AND_AFTER", "DURING", "STAYED"] = "AFTER"
    bound: Literal["MAX", "MIN", "EXACT", "MULTIPLE"] = "MAX"
    limit: Limit | None = None
    squares: bool = False
    zero_allowed: bool = False
    dimension: Name = ""
    filter: Filter | None = None
    limit_relative_to: Literal["GROUP_SIZE", "SCOPE_ITEM_UTIL", "GROUP_TO_SCOPE_ITEM_ROUTING_TRAFFIC"] = "GROUP_SIZE"
    minimum_limit: float = 0
    routing_config_for_limit: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupDependencySpec(ConstraintOrGoalSpec):
    """Requires every scope item that holds one group to hold another.

    It can be a constraint or a goal. `trimtab specs groupDependencySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        dependencies: Group to the groups that must each have an object wherever it has one.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "groupDependencySpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    dependencies: Mapping[Any, Collection[Name]] | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupDiversitySpec(ConstraintOrGoalSpec):
    """Bounds how many different groups each scope item holds.

    It can be a constraint or a goal. `trimtab specs groupDiversitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition: The partition whose groups it looks at.
        dimension: A group is present where this load is positive.
        limit: The number of groups for each item. By default `Limit(global_limit=1, type="RELATIVE")`.
        bound: Whether the limit is a floor or a ceiling.
            "MAX": At most the limit.
            "MIN": At least the limit.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "groupDiversitySpec"

    name: Name = ""
    scope: Name = ""
    partition: Name = ""
    dimension: Name = ""
    limit: Limit | None = None
    bound: Literal["MAX", "MIN"] = "MIN"
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupIsolationLimitSpec(ConstraintOrGoalSpec):
    """Lets only a few groups exceed a limit on each scope item.

    It can be a constraint or a goal. `trimtab specs groupIsolationLimitSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        limit: How many objects any other group may have on an item. By default `Limit(global_limit=0,
            type="ABSOLUTE")`.
        groups_allowed: How many groups on each item are exempt.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "groupIsolationLimitSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    limit: Limit | None = None
    groups_allowed: int = 1
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupMoveLimitSpec(ConstraintSpec):
    """Caps how much of each group moves.

    It can be a constraint. `trimtab specs groupMoveLimitSpec` says more.

    Args:
        name: What scores and messages call it.
        partition_name: The partition whose groups it looks at.
        limit: How much of each group may move. By default `Limit(global_limit=1, type="ABSOLUTE")`.
        source_scope_items_affecting_limit_filter: A move counts only if it leaves one of these containers. By
            default `Filter(type="SCOPE_ITEM")`.
        destination_scope_items_affecting_limit_filter: A move counts only if it ends in one of these containers.
            By default `Filter(type="SCOPE_ITEM")`.
        dimension: What a move weighs; 1 for each object if omitted.
    """

    _KIND = "groupMoveLimitSpec"

    name: Name = ""
    partition_name: Name = ""
    limit: Limit | None = None
    source_scope_items_affecting_limit_filter: Filter | None = None
    destination_scope_items_affecting_limit_filter: Filter | None = None
    dimension: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupNeighborsSpec(ConstraintOrGoalSpec):
    """Keeps the members of one group away from, or beside, those of another.

    It can be a constraint or a goal. `trimtab specs groupNeighborsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        other_partition_name: The partition that has their neighbours, in groups of the same names.
        together: Whether a neighbour is needed, and not forbidden.
        arrivals_only: Holds only the objects that are moved or placed to the rule.
    """

    _KIND = "groupNeighborsSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    other_partition_name: Name = ""
    together: bool = False
    arrivals_only: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupScopeItemAffinity(Record):
    """The load that a group wants on a scope item.

    Args:
        group: The group.
        scope_item: The item.
        target_dimension_value: The load wanted, as an amount. If no entry gives one, all of the group, or none of
            it if `affinity` is negative.
        affinity: Positive charges for falling short, negative for going over. It is 1 if no entry gives one.
    """

    group: Name = ""
    scope_item: Name = ""
    target_dimension_value: float | None = None
    affinity: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupSkewSpec(ConstraintOrGoalSpec):
    """Keeps each group's counts on the items within a few of each other.

    It can be a constraint or a goal. `trimtab specs groupSkewSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        max_skew: How many more members an item may have than the one with the fewest.
        group_max_skews: Group to a skew that replaces `max_skew`.
        arriving_partition_name: If given, an item is checked only once a member of the same group in this
            partition has arrived.
    """

    _KIND = "groupSkewSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    max_skew: float = 1
    group_max_skews: Mapping[Any, float] | None = None
    arriving_partition_name: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupUtilMultiplier(Record):
    """A factor on what a group uses of an item.

    Args:
        value: The factor, by item and group. By default `Limit(global_limit=1, type="RELATIVE")`.
        target: What it scales.
            "COMMON": Both the load and the presence weight.
            "PRESENCE_WEIGHT": The presence weight.
            "UTILIZATION": The load.
    """

    value: Limit | None = None
    target: Literal["COMMON", "PRESENCE_WEIGHT", "UTILIZATION"] = "COMMON"


@dataclass(frozen=True, kw_only=True, repr=False)
class GroupUtilizationBound(Record):
    """A ceiling or floor on what each group adds to an item's load.

    Args:
        partition_name: The partition whose groups it looks at.
        bound_type: `UPPER` caps a group's part; `LOWER` raises a part that is not 0.
            "UPPER": From above.
            "LOWER": From below.
        per_group_values: The bound for each item and group, always as an amount. By default
            `Limit(global_limit=1, is_default_limit_unbounded=true, type="ABSOLUTE")`.
        aggregation_scope: A finer scope whose items decide what counts as a move.
    """

    partition_name: Name = ""
    bound_type: Literal["UPPER", "LOWER"] = "UPPER"
    per_group_values: Limit | None = None
    aggregation_scope: Name | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ItemsAffinitySpec(GoalSpec):
    """Splits each group evenly between two sets of scope items.

    It can be a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    itemsAffinitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope_items_of_type1: The first set.
        scope_items_of_type2: The second set.
        partition_name: The partition whose groups it looks at.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
    """

    _KIND = "itemsAffinitySpec"

    name: Name = ""
    scope_items_of_type1: Collection[Name] = ()
    scope_items_of_type2: Collection[Name] = ()
    partition_name: Name = ""
    scope: Name = ""
    dimension: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class LargeShardSpec(GoalSpec):
    """Clears room on one item for the biggest object that is waiting.

    It can be a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    largeShardSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        unassigned_scope_item_name: The item that holds the waiting objects.
        filter: Which items may be cleared. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "largeShardSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    unassigned_scope_item_name: Name = ""
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Limit(Record):
    """A number for each scope item and group: the most specific entry applies.

    Args:
        type: Whether the numbers are amounts or shares. If omitted, as in the spec's default, or else `RELATIVE`.
            "RELATIVE": As shares of a capacity, or of what the spec names.
            "ABSOLUTE": In the dimension's own units.
        global_limit: The value wherever no entry applies. If omitted, as in the spec's default, or else 1.
        scope_item_limits: Scope item to value; wins over `group_limits`.
        group_limits: Group to value.
        scope_item_to_group_limits: Scope item to group to value; wins over all the others.
        is_default_limit_unbounded: No limit where no entry applies, in place of `global_limit`. By default false,
            unless the spec says otherwise.
    """

    type: Literal["RELATIVE", "ABSOLUTE"] | None = None
    global_limit: float | None = None
    scope_item_limits: Mapping[Any, float] | None = None
    group_limits: Mapping[Any, float] | None = None
    scope_item_to_group_limits: Mapping[Any, Mapping[Any, float]] | None = None
    is_default_limit_unbounded: bool | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class LogicalAndSpec(MemberSpec):
    """Joins several specs into one alternative of a `LogicalOrSpec`.

    It can be a constraint. `trimtab specs logicalAndSpec` says more.

    Args:
        name: What scores and messages call it.
        generic_specs: The members: capacity, group count, group capacity or further logical specs.
    """

    _KIND = "logicalAndSpec"

    name: Name = ""
    generic_specs: Collection[MemberSpec] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class LogicalOrSpec(MemberSpec):
    """Requires at least one of several specs to hold in full.

    It can be a constraint. `trimtab specs logicalOrSpec` says more.

    Args:
        name: What scores and messages call it.
        generic_specs: The members: capacity, group count, group capacity or further logical specs.
    """

    _KIND = "logicalOrSpec"

    name: Name = ""
    generic_specs: Collection[MemberSpec] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class MaximizeAllocationSpec(GoalSpec):
    """Fills the chosen scope items as far as possible.

    It can be a goal. `trimtab specs maximizeAllocationSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "maximizeAllocationSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MaximizeFreeCapacityUnitsSpec(GoalSpec):
    """Keeps free room in pieces that are large enough to use.

    It can be a goal. `trimtab specs maximizeFreeCapacityUnitsSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        unit_size: The size of one unit on each item, as an amount. By default `Limit(global_limit=1,
            type="ABSOLUTE")`.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "maximizeFreeCapacityUnitsSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    unit_size: Limit | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MinimizeContainersSpec(GoalSpec):
    """Uses as few scope items as possible.

    It can be a goal. `trimtab specs minimizeContainersSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: An item is in use while its load in this dimension is positive.
        container_costs: Item to the cost of using it; 1 if not listed.
        max_free_limit: The same as `max_free_limit` in `target`.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        formula: Has no effect.
            "NEW": The default.
            "LEGACY": The same as `NEW`.
        target: How far to pack; as far as possible if omitted.
    """

    _KIND = "minimizeContainersSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    container_costs: Mapping[Any, float] | None = None
    max_free_limit: int | None = None
    filter: Filter | None = None
    formula: Literal["NEW", "LEGACY"] = "NEW"
    target: MinimizeContainersTarget | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MinimizeContainersTarget(Record):
    """Where a `MinimizeContainersSpec` stops charging. It has one of these fields.

    Args:
        max_free_limit: Once this many items are free.
        min_used_limit: Once no more than this many items are in use.
    """

    max_free_limit: int | None = None
    min_used_limit: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class MinimizeMovementSpec(ConstraintOrGoalSpec):
    """Charges for, or caps, what moves between scope items.

    It can be a constraint or a goal. `trimtab specs minimizeMovementSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: An object has moved when it changes item of this scope.
        dimension: What a move weighs; 1 for each object if empty.
        magic_scaling: Multiplies the normalized value by 0.001.
        do_not_normalize: Uses the plain total moved, not divided by capacities or the number of items.
        allowance: How much may move for free; needs `do_not_normalize`.
    """

    _KIND = "minimizeMovementSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    magic_scaling: bool = True
    do_not_normalize: bool = False
    allowance: float = 0


@dataclass(frozen=True, kw_only=True, repr=False)
class MinimizeNthLargestUtilizationSpec(GoalSpec):
    """Lowers the fullness of the n-th fullest item.

    It can be a goal. `trimtab specs minimizeNthLargestUtilizationSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        n: The rank, from 0 for the fullest.
        filter: Which items of the scope take part. If omitted, all do, and load on one without capacity is
            charged.
        target_utilization: Fullness up to this is free.
    """

    _KIND = "minimizeNthLargestUtilizationSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    n: int = 0
    filter: Filter | None = None
    target_utilization: float = 0


@dataclass(frozen=True, kw_only=True, repr=False)
class MinimizeSquaresSpec(GoalSpec):
    """Spreads load by charging for the square of each item's fullness.

    It can be a goal. `trimtab specs minimizeSquaresSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
        upper_bound: Has no effect on the score.
        lower_bound: Has no effect on the score.
        piece_count: Has no effect on the score.
    """

    _KIND = "minimizeSquaresSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    filter: Filter | None = None
    upper_bound: float | None = None
    lower_bound: float = 0
    piece_count: int = 100


@dataclass(frozen=True, kw_only=True, repr=False)
class MoveGroupSpec(ConstraintSpec):
    """Keeps each group whole, in one container.

    It can be a constraint. `trimtab specs moveGroupSpec` says more.

    Args:
        name: What scores and messages call it.
        partition_name: The partition whose groups it looks at.
    """

    _KIND = "moveGroupSpec"

    name: Name = ""
    partition_name: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class MoveInProgress(Record):
    """One move under way.

    Args:
        obj_name: The object.
        to_container: Where it is going.
    """

    obj_name: Name = ""
    to_container: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class MovesInProgressSpec(ConstraintSpec):
    """Plans around moves that have already begun.

    It can be a constraint. `trimtab specs movesInProgressSpec` says more.

    Args:
        name: What scores and messages call it.
        moves: The moves under way.
    """

    _KIND = "movesInProgressSpec"

    name: Name = ""
    moves: Collection[MoveInProgress] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class MultipleOrCapacitySpec(ConstraintSpec):
    """Requires one of several capacity rules to hold everywhere.

    It can be a constraint. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    multipleOrCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        capacity_specs: The alternatives.
    """

    _KIND = "multipleOrCapacitySpec"
    _OF_ONE_KIND = ("capacity_specs",)

    name: Name = ""
    capacity_specs: Collection[CapacitySpec] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class NestedScopeLimitSpec(ConstraintSpec):
    """Caps each item's share of the load of the larger item around it.

    It can be a constraint. `trimtab specs nestedScopeLimitSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        outer_scope: The scope of the larger items.
        dimension: The dimension that loads are measured in.
        limit: The share that each inner item may carry, whatever its `type`. It must be given.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "nestedScopeLimitSpec"

    name: Name = ""
    scope: Name = ""
    outer_scope: Name = ""
    dimension: Name = ""
    limit: Limit | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class NonAcceptingSpec(ConstraintSpec):
    """Closes scope items to new objects; those there may stay.

    It can be a constraint. `trimtab specs nonAcceptingSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        items: The closed items.
    """

    _KIND = "nonAcceptingSpec"

    name: Name = ""
    scope: Name = ""
    items: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class ObjectAffinitiesSpec(ConstraintSpec):
    """Requires an object in a place, or else all of its substitutes.

    It can be a constraint. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    objectAffinitiesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        affinities: The requirements.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "objectAffinitiesSpec"

    name: Name = ""
    scope: Name = ""
    affinities: Collection[ObjectAffinity] = ()
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ObjectAffinity(Record):
    """One requirement of an `ObjectAffinitiesSpec`.

    Args:
        object0: The object that should be in the place.
        object1: The place: the item that this object is on, or the item of this name.
        objects_n: The substitutes, which must all be there if `object0` is not. If omitted, `object0` must be
            there.
    """

    object0: Name = ""
    object1: Name = ""
    objects_n: Collection[Name] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ObjectPair(Record):
    """Two objects.

    Args:
        object1: The first object.
        object2: The second object.
    """

    object1: Name = ""
    object2: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class PairAffinitiesSpec(ConstraintOrGoalSpec):
    """Draws pairs of objects together, or pushes them apart.

    It can be a constraint or a goal. `trimtab specs pairAffinitiesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        affinities: The pairs.
        limit: How many items a pair may span for free. If omitted, 1; but a constraint keeps a pair of negative
            affinity apart.
    """

    _KIND = "pairAffinitiesSpec"

    name: Name = ""
    scope: Name = ""
    affinities: Collection[PairAffinity] = ()
    limit: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class PairAffinity(Record):
    """How much two objects want to share a scope item.

    Args:
        pair: The objects. By default `ObjectPair(object1="", object2="")`.
        affinity: The cost of being apart; negative is a reward. It is 1 if no entry gives one.
    """

    pair: ObjectPair | None = None
    affinity: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class RasRebalancingMovementSpec(ConstraintSpec):
    """Keeps a minimum on each item, sizing arrivals differently from what stays.

    It can be a constraint. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    rasRebalancingMovementSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        stayed_dimension: The sizes of objects that stay.
        incoming_dimension: The sizes of objects that arrive; if empty, they count for nothing.
        limit: The minimum for each item. By default `Limit(global_limit=1, type="RELATIVE")`.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "rasRebalancingMovementSpec"

    name: Name = ""
    scope: Name = ""
    stayed_dimension: Name = ""
    incoming_dimension: Name = ""
    limit: Limit | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class RoutingLatencyMetricInfo(Record):
    """A measure of a group's latency.

    Args:
        type: The measure.
            "AVG": The mean, weighted by traffic.
            "PERCENTILE": The latency that `percentile` percent of the traffic stays within.
            "MAX": The highest of any route.
            "P99": The 99th percentile.
        percentile: For `PERCENTILE`: above 0 and at most 100.
    """

    type: Literal["AVG", "PERCENTILE", "MAX", "P99"] = "AVG"
    percentile: float | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class RoutingLatencySpec(ConstraintOrGoalSpec):
    """Keeps each group's objects near where its traffic comes from.

    It can be a constraint or a goal. `trimtab specs routingLatencySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The routing config's scope.
        partition: The routing config's partition.
        limit: The latency that each group may have. By default `Limit(global_limit=0, type="ABSOLUTE")`.
        routing_config_name: The entry of `routingConfigs` that routes the traffic.
        filter: Which groups take part. By default `Filter(type="GROUP")`.
        include_weighted_avg_latency_metric_if_limit_violated: Adds this times the mean latency to a positive
            excess.
        latency_metric: Which latency is limited. By default `RoutingLatencyMetricInfo(type="AVG")`.
        metric: Retired: must be `AVG`.
            "AVG": The mean, weighted by traffic.
            "PERCENTILE": The latency that `percentile` percent of the traffic stays within.
            "MAX": The highest of any route.
            "P99": The 99th percentile.
    """

    _KIND = "routingLatencySpec"

    name: Name = ""
    scope: Name = ""
    partition: Name = ""
    limit: Limit | None = None
    routing_config_name: Name = ""
    filter: Filter | None = None
    include_weighted_avg_latency_metric_if_limit_violated: float | None = None
    latency_metric: RoutingLatencyMetricInfo | None = None
    metric: Literal["AVG", "PERCENTILE", "MAX", "P99"] = "AVG"


@dataclass(frozen=True, kw_only=True, repr=False)
class ScopeAffinitiesSpec(GoalSpec):
    """Draws load to some scope items and away from others.

    It can be a goal. `trimtab specs scopeAffinitiesSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        affinities: Item to its reward for being full; negative repels.
    """

    _KIND = "scopeAffinitiesSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    affinities: Mapping[Any, float] | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ScopeItemConflictInfo(Record):
    """A scope item and its rivals.

    Args:
        scope_item: The item.
        conflicting_scope_items_with_overlap: Its rivals, each with an overlap.
        conflicting_scope_items: Its rivals of overlap 1.
    """

    scope_item: Name = ""
    conflicting_scope_items_with_overlap: Collection[ConflictingScopeItemInfo] = ()
    conflicting_scope_items: Collection[Name] = ()


@dataclass(frozen=True, kw_only=True, repr=False)
class ScopeItemPair(Record):
    """Two scope items.

    Args:
        scope_item1: The first item.
        scope_item2: The second item.
    """

    scope_item1: Name = ""
    scope_item2: Name = ""


@dataclass(frozen=True, kw_only=True, repr=False)
class SrBufferCapacitySpec(ConstraintOrGoalSpec):
    """Sizes each buffer to cover the loss of any one failure domain.

    It can be a constraint or a goal. It is here for Rebalancer's models; a new one has better choices. `trimtab
    specs srBufferCapacitySpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        partition_name: The partition of the objects into failure domains.
        filter: Which main items are checked. By default `Filter(type="SCOPE_ITEM")`.
        scope_item_pairs: Each main item, first, with its buffer, second.
        matching_error: The shortfall that is tolerated.
        lower_bound_matching_errors: Main item to a tolerance that replaces `matching_error`.
        upper_bound_matching_errors: Has no effect.
        add_upper_bound: Has no effect; refused together with `use_heuristics`.
        use_heuristics: Has no effect.
        use_sum_over_failure_scenarios: Has no effect.
    """

    _KIND = "srBufferCapacitySpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    partition_name: Name = ""
    filter: Filter | None = None
    scope_item_pairs: Collection[ScopeItemPair] = ()
    matching_error: float = 0
    lower_bound_matching_errors: Mapping[Any, float] | None = None
    upper_bound_matching_errors: Mapping[Any, float] | None = None
    add_upper_bound: bool = False
    use_heuristics: bool = False
    use_sum_over_failure_scenarios: bool = False


@dataclass(frozen=True, kw_only=True, repr=False)
class SumOfMaxSpec(GoalSpec):
    """Keeps the largest group on each scope item small.

    It can be a goal. `trimtab specs sumOfMaxSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        partition_name: The partition whose groups it looks at.
        dimension: The dimension that loads are measured in.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "sumOfMaxSpec"

    name: Name = ""
    scope: Name = ""
    partition_name: Name = ""
    dimension: Name = ""
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ThrottlingSpec(ConstraintSpec):
    """Caps how much enters or leaves each scope item.

    It can be a constraint. It is here for Rebalancer's models; a new one has better choices. `trimtab specs
    throttlingSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        definition: Which moves count.
            "ANY": Both arrivals and departures.
            "IN": Arrivals.
            "OUT": Departures.
        limit: The share of its capacity that each item may turn over. By default `Limit(global_limit=1,
            type="RELATIVE")`.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "throttlingSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    definition: Literal["ANY", "IN", "OUT"] = "ANY"
    limit: Limit | None = None
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class ToFreeSpec(ConstraintOrGoalSpec):
    """Empties some containers.

    It can be a constraint or a goal. `trimtab specs toFreeSpec` says more.

    Args:
        name: What scores and messages call it.
        containers: The containers to empty.
        dimension: What has to leave; every object if omitted.
        formula: What a goal counts.
            "MINIMIZE_TOTAL_UTILIZATION": The load left on the containers.
            "MINIMIZE_OCCUPIED_CONTAINERS": The containers that still have a load.
    """

    _KIND = "toFreeSpec"

    name: Name = ""
    containers: Collection[Name] = ()
    dimension: Name | None = None
    formula: Literal["MINIMIZE_TOTAL_UTILIZATION", "MINIMIZE_OCCUPIED_CONTAINERS"] = "MINIMIZE_TOTAL_UTILIZATION"


@dataclass(frozen=True, kw_only=True, repr=False)
class UtilIncreaseCostSpec(GoalSpec):
    """Charges for making an item fuller than it starts.

    It can be a goal. `trimtab specs utilIncreaseCostSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        lower_bound: The fullness that any item may reach for free.
        squares: Raises fullness and allowance to the power 1.1.
        filter: Which items of the scope take part. By default `Filter(type="SCOPE_ITEM")`.
    """

    _KIND = "utilIncreaseCostSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    lower_bound: float = 0
    squares: bool = False
    filter: Filter | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class UtilizationBound(Record):
    """Changes how a `CapacitySpec` adds up a load.

    Args:
        group_utilization_bound: A bound on each group's part of the load.
    """

    group_utilization_bound: GroupUtilizationBound | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class WorkingSetSpec(GoalSpec):
    """Brings together objects that need the same data.

    It can be a goal. `trimtab specs workingSetSpec` says more.

    Args:
        name: What scores and messages call it.
        scope: The scope whose items it looks at.
        dimension: The dimension that loads are measured in.
        working_units: The pieces of data.
        metric: How the items' working sets are charged.
            "AVG": The sum of each item's working set times its load.
            "MAX": The largest working set.
    """

    _KIND = "workingSetSpec"

    name: Name = ""
    scope: Name = ""
    dimension: Name = ""
    working_units: Collection[WorkingUnit] = ()
    metric: Literal["AVG", "MAX"] = "AVG"


@dataclass(frozen=True, kw_only=True, repr=False)
class WorkingUnit(Record):
    """A piece of data that several objects need.

    Args:
        endpoints: The objects that need it.
        weight: Its size. It is 1 if no unit gives one.
    """

    endpoints: Collection[Name] = ()
    weight: float | None = None
