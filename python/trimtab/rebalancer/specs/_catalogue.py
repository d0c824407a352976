"""The constraints and goals, and the records that they hold. docs/specs has a page on each."""

# Generated from the catalogue in crates/trimtab-model by `scripts/python specs`. Do not edit.

from __future__ import annotations

from typing import TypedDict

from ._enums import (
    AggregatedGroupSpecAggType,
    BalanceSpecBoundType,
    BalanceSpecDefinition,
    BalanceSpecFormula,
    BalanceSpecMetric,
    BalanceV2SpecBoundType,
    BalanceV2SpecDefinition,
    BalanceV2SpecFormula,
    CapacitySpecBound,
    CapacitySpecDefinition,
    CapacityWithGroupPresenceBound,
    CapacityWithGroupPresenceDefinition,
    CapacityWithGroupPresenceUsageIntent,
    ColocateGroupsSpecBound,
    ContinuousPenaltyType,
    ExclusiveScopeItemsFormula,
    ExclusiveSwapsSpecSubsetDefinition,
    FilterTypeName,
    FlowSpecBound,
    GroupCapacitySpecBound,
    GroupCapacitySpecDefinition,
    GroupCapacitySpecUtilType,
    GroupCountSpecBound,
    GroupCountSpecDefinition,
    GroupCountSpecLimitRelativeTo,
    GroupDiversityBound,
    GroupUtilMultiplierTarget,
    LimitTypeName,
    MinimizeContainerSpecFormula,
    RoutingLatencyMetric,
    ThrottlingSpecDefinition,
    ToFreeSpecFormula,
    UtilizationBoundType,
    WorkingSetMetric,
)


class ConstraintSpec(TypedDict, total=False):
    """What `add_constraint` takes: one of these keys."""

    aggregatedGroupSpec: AggregatedGroupSpec
    allowedPlacesSpec: AllowedPlacesSpec
    avoidAssignmentsSpec: AvoidAssignmentsSpec
    avoidMovingSpec: AvoidMovingSpec
    bipartiteSwapsSpec: BipartiteSwapsSpec
    capacityRatioSpec: CapacityRatioSpec
    capacitySpec: CapacitySpec
    capacityWithGroupPresenceSpec: CapacityWithGroupPresenceSpec
    capacityWithSupplyAndDrSpec: CapacityWithSupplyAndDrSpec
    colocateGroupsSpec: ColocateGroupsSpec
    disasterRecoveryCapacitySpec: DisasterRecoveryCapacitySpec
    drainCapacitySpec: DrainCapacitySpec
    exclusiveGroupsSpec: ExclusiveGroupsSpec
    exclusiveObjectsSpec: ExclusiveObjectsSpec
    exclusiveScopeItemsSpec: ExclusiveScopeItemsSpec
    exclusiveSwapsSpec: ExclusiveSwapsSpec
    expressionSpec: ExpressionSpec
    failoverCapacitySpec: FailoverCapacitySpec
    flowSpec: FlowSpec
    groupCapacitySpec: GroupCapacitySpec
    groupCountSpec: GroupCountSpec
    groupDependencySpec: GroupDependencySpec
    groupDiversitySpec: GroupDiversitySpec
    groupIsolationLimitSpec: GroupIsolationLimitSpec
    groupMoveLimitSpec: GroupMoveLimitSpec
    groupNeighborsSpec: GroupNeighborsSpec
    groupSkewSpec: GroupSkewSpec
    logicalAndSpec: LogicalAndSpec
    logicalOrSpec: LogicalOrSpec
    minimizeMovementSpec: MinimizeMovementSpec
    moveGroupSpec: MoveGroupSpec
    movesInProgressSpec: MovesInProgressSpec
    multipleOrCapacitySpec: MultipleOrCapacitySpec
    nestedScopeLimitSpec: NestedScopeLimitSpec
    nonAcceptingSpec: NonAcceptingSpec
    objectAffinitiesSpec: ObjectAffinitiesSpec
    pairAffinitiesSpec: PairAffinitiesSpec
    rasRebalancingMovementSpec: RasRebalancingMovementSpec
    routingLatencySpec: RoutingLatencySpec
    srBufferCapacitySpec: SRBufferCapacitySpec
    throttlingSpec: ThrottlingSpec
    toFreeSpec: ToFreeSpec


class GoalSpec(TypedDict, total=False):
    """What `add_goal` takes: one of these keys."""

    aggregatedGroupSpec: AggregatedGroupSpec
    assignmentAffinitiesSpec: AssignmentAffinitiesSpec
    balanceSpec: BalanceSpec
    balanceV2Spec: BalanceV2Spec
    capacityRatioSpec: CapacityRatioSpec
    capacitySpec: CapacitySpec
    capacityWithGroupPresenceSpec: CapacityWithGroupPresenceSpec
    capacityWithSupplyAndDrSpec: CapacityWithSupplyAndDrSpec
    colocateGroupsSpec: ColocateGroupsSpec
    disasterRecoveryCapacitySpec: DisasterRecoveryCapacitySpec
    diversifyWithinScopeItemSpec: DiversifyWithinScopeItemSpec
    drainCapacitySpec: DrainCapacitySpec
    exclusiveGroupsSpec: ExclusiveGroupsSpec
    exclusiveObjectsSpec: ExclusiveObjectsSpec
    exclusiveScopeItemsSpec: ExclusiveScopeItemsSpec
    expressionSpec: ExpressionSpec
    failoverCapacitySpec: FailoverCapacitySpec
    flowSpec: FlowSpec
    groupAssignmentAffinitiesSpec: GroupAssignmentAffinitiesSpec
    groupCapacitySpec: GroupCapacitySpec
    groupCountSpec: GroupCountSpec
    groupDependencySpec: GroupDependencySpec
    groupDiversitySpec: GroupDiversitySpec
    groupIsolationLimitSpec: GroupIsolationLimitSpec
    groupNeighborsSpec: GroupNeighborsSpec
    groupSkewSpec: GroupSkewSpec
    itemsAffinitySpec: ItemsAffinitySpec
    largeShardSpec: LargeShardSpec
    maximizeAllocationSpec: MaximizeAllocationSpec
    maximizeFreeCapacityUnitsSpec: MaximizeFreeCapacityUnitsSpec
    minimizeContainersSpec: MinimizeContainersSpec
    minimizeMovementSpec: MinimizeMovementSpec
    minimizeNthLargestUtilizationSpec: MinimizeNthLargestUtilizationSpec
    minimizeSquaresSpec: MinimizeSquaresSpec
    pairAffinitiesSpec: PairAffinitiesSpec
    routingLatencySpec: RoutingLatencySpec
    scopeAffinitiesSpec: ScopeAffinitiesSpec
    srBufferCapacitySpec: SRBufferCapacitySpec
    sumOfMaxSpec: SumOfMaxSpec
    toFreeSpec: ToFreeSpec
    utilIncreaseCostSpec: UtilIncreaseCostSpec
    workingSetSpec: WorkingSetSpec


class GenericSpec(TypedDict, total=False):
    """A member of a `LogicalOrSpec` or `LogicalAndSpec`: one of these keys."""

    capacitySpec: CapacitySpec
    groupCapacitySpec: GroupCapacitySpec
    groupCountSpec: GroupCountSpec
    logicalAndSpec: LogicalAndSpec
    logicalOrSpec: LogicalOrSpec


class AggregatedGroupSpec(TypedDict, total=False):
    """Bounds a load built from sums and maxima over groups and containers."""

    name: str
    scope: str
    dimension: str
    partitionName: str
    limit: Limit
    withinGroupAggregationType: AggregatedGroupSpecAggType | int
    groupAggregationType: AggregatedGroupSpecAggType | int
    containerAggregationType: AggregatedGroupSpecAggType | int
    filter: Filter
    contributions: dict[str, Limit]


class AllowedPlacesSpec(TypedDict, total=False):
    """Keeps each group on some items, or off some."""

    name: str
    scope: str
    partitionName: str
    only: dict[str, list[str]]
    never: dict[str, list[str]]
    arrivalsOnly: bool


class AssignmentAffinitiesSpec(TypedDict, total=False):
    """Draws objects to the scope items that they prefer."""

    name: str
    scope: str
    affinities: list[AssignmentAffinity]
    dimension: str


class AssignmentAffinity(TypedDict, total=False):
    """How much an object likes a scope item."""

    objectName: str
    scopeItemName: str
    affinity: float


class AvoidAssignment(TypedDict, total=False):
    """An object and the places that it must avoid."""

    object: str
    scopeItems: list[str]


class AvoidAssignmentsSpec(TypedDict, total=False):
    """Keeps certain objects off certain scope items."""

    name: str
    scope: str
    assignments: list[AvoidAssignment]


class AvoidMovingSpec(TypedDict, total=False):
    """Pins objects to the containers that they start in."""

    name: str
    objects: list[str]


class BalanceSpec(TypedDict, total=False):
    """Evens out how full the items of a scope are."""

    name: str
    scope: str
    dimension: str
    upperBound: float
    softUpperBound: float
    boundType: BalanceSpecBoundType | int
    formula: BalanceSpecFormula | int
    filter: Filter
    definition: BalanceSpecDefinition | int
    fixAverageToInitial: bool
    includeInInitialAverage: list[str]
    useLegacyAverage: bool
    ignoreUpperBoundForIdealWithAbsOrRelBoundTypes: bool
    balanceMetric: BalanceSpecMetric | int
    capacityPerItemCountDimension: str


class BalanceV2Spec(TypedDict, total=False):
    """An older form of `balanceSpec`, with fewer options."""

    name: str
    scope: str
    dimension: str
    upperBound: float
    softUpperBound: float
    boundType: BalanceV2SpecBoundType | int
    formula: BalanceV2SpecFormula | int
    filter: Filter
    definition: BalanceV2SpecDefinition | int
    fixAverageToInitial: bool
    includeInInitialAverage: list[str]


class BipartiteSwapsSpec(TypedDict, total=False):
    """Lets objects cross between two sets of containers only in even trades."""

    name: str
    subsetContainers: list[str]


class CapacityRatioSpec(TypedDict, total=False):
    """Caps the load of one scope item at a multiple of another's."""

    name: str
    scope: str
    dimension: str
    ratios: dict[str, dict[str, float]]


class CapacitySpec(TypedDict, total=False):
    """Keeps the load of each scope item under a limit, or over one."""

    name: str
    scope: str
    dimension: str
    definition: CapacitySpecDefinition | int
    bound: CapacitySpecBound | int
    limit: Limit
    filter: Filter
    zeroAllowed: bool
    useLegacyFormula: bool
    utilizationBound: UtilizationBound


class CapacityWithGroupPresenceSpec(TypedDict, total=False):
    """A capacity of which each group takes a minimum just by being present."""

    name: str
    scope: str
    partition: str
    dimension: str
    groupToPresenceWeight: Limit
    scopeItemToLimit: Limit
    bound: CapacityWithGroupPresenceBound | int
    scopeItemFilter: Filter
    roundUpGroupUtilOnScopeItem: bool
    multiplierList: list[Limit]
    aggregationScope: str
    groupToExtraAdditivePenalty: Limit
    groupFilter: Filter
    intent: CapacityWithGroupPresenceUsageIntent | int
    aggregationPartition: str
    groupUtilMultipliers: list[GroupUtilMultiplier]
    continuousPenaltyType: ContinuousPenaltyType | int
    scopeItemToAlwaysPresentGroups: dict[str, list[str]]
    definition: CapacityWithGroupPresenceDefinition | int


class CapacityWithSupplyAndDrSpec(TypedDict, total=False):
    """Fits each group's demand in one site, failover included, to its supply."""

    name: str
    scope: str
    dimension: str
    partitionName: str
    supplyPartition: str
    prodScope: str
    prodItem: str
    dependencies: dict[str, list[str]]
    drPairs: dict[str, str]
    ratio: float
    exceptions: dict[str, float]
    limit: Limit
    filter: Filter


class ColocateGroupsSpec(TypedDict, total=False):
    """Bounds how many scope items each group occupies; by default, one."""

    name: str
    scope: str
    partitionName: str
    scopeItemWeights: dict[str, float]
    filter: Filter
    bound: ColocateGroupsSpecBound | int
    limits: Limit
    dimension: str
    squares: bool
    useContinuousPenaltyWithOptimal: bool
    groupToWeight: dict[str, float]


class ConflictingScopeItemInfo(TypedDict, total=False):
    """One rival of a scope item."""

    conflictingScopeItem: str
    overlap: float


class DisasterRecoveryCapacitySpec(TypedDict, total=False):
    """Leaves room on each item for the standbys that the worst failure wakes."""

    name: str
    scope: str
    dimension: str
    sharedDisasterGroups: list[list[str]]
    primaryToSetOfSecondaryObjects: dict[str, list[str]]


class DiversifyWithinScopeItemSpec(TypedDict, total=False):
    """Spreads a group over an item's containers once it is big there."""

    name: str
    scope: str
    partition: str
    dimension: str
    groupToLimit: Limit
    scopeItemFilter: Filter


class DrainCapacitySpec(TypedDict, total=False):
    """Leaves room for the load that spills over when any one item is drained."""

    name: str
    scope: str
    dimension: str
    spillDistribution: dict[str, dict[str, float]]


class ExclusiveGroupsSpec(TypedDict, total=False):
    """Dedicates each scope item to a single group."""

    name: str
    scope: str
    partitionName: str
    dimension: str


class ExclusiveObjectsSpec(TypedDict, total=False):
    """Keeps the two objects of each pair on different scope items."""

    name: str
    scope: str
    pairs: list[ObjectPair]
    filter: Filter
    separate: bool


class ExclusiveScopeItemsSpec(TypedDict, total=False):
    """Stops conflicting scope items from being in use together."""

    name: str
    scope: str
    dimension: str
    partitionName: str
    conflictInfoList: list[ScopeItemConflictInfo]
    scopeItemWeights: dict[str, float]
    formula: ExclusiveScopeItemsFormula | int
    pairs: list[ScopeItemPair]


class ExclusiveSwapsSpec(TypedDict, total=False):
    """Lets objects move only by trading places in pairs."""

    name: str
    subsetObjects: list[str]
    subsetDefinition: ExclusiveSwapsSpecSubsetDefinition | int


class ExpressionSpec(TypedDict, total=False):
    """A goal or constraint of your own, written as a formula."""

    name: str
    formula: str


class FailoverCapacitySpec(TypedDict, total=False):
    """Leaves room for all the objects of any one item, should it be lost."""

    name: str
    scope: str
    dimension: str


class Filter(TypedDict, total=False):
    """Picks scope items or groups. With neither list, all of them pass."""

    itemsBlacklist: list[str]
    itemsWhitelist: list[str]
    type: FilterTypeName | int


class FlowSpec(TypedDict, total=False):
    """Bounds the traffic that pairs of objects send between scope items."""

    name: str
    scope: str
    dimension: str
    bound: FlowSpecBound | int
    pairs: list[ObjectPair]
    limit: Limit
    sourceFilter: Filter
    destinationFilter: dict[str, Filter]
    coefficients: Limit


class GroupAssignmentAffinitiesSpec(TypedDict, total=False):
    """Draws a set amount of each group to certain scope items."""

    name: str
    scope: str
    partition: str
    dimension: str
    affinities: list[GroupScopeItemAffinity]


class GroupCapacitySpec(TypedDict, total=False):
    """Bounds each group's total use, at a price that depends on the scope item."""

    name: str
    scope: str
    partitionName: str
    contributionPartition: str
    definition: GroupCapacitySpecDefinition | int
    bound: GroupCapacitySpecBound | int
    limit: Limit
    contribution: Limit
    filter: Filter
    utilType: GroupCapacitySpecUtilType | int
    bundleConfig: Limit


class GroupCountSpec(TypedDict, total=False):
    """Bounds how much of each group a scope item holds; by default, one object."""

    name: str
    scope: str
    partitionName: str
    definition: GroupCountSpecDefinition | int
    bound: GroupCountSpecBound | int
    limit: Limit
    squares: bool
    zeroAllowed: bool
    dimension: str
    filter: Filter
    limitRelativeTo: GroupCountSpecLimitRelativeTo | int
    minimumLimit: float
    routingConfigForLimit: str


class GroupDependencySpec(TypedDict, total=False):
    """Requires every scope item that holds one group to hold another."""

    name: str
    scope: str
    partitionName: str
    dependencies: dict[str, list[str]]
    filter: Filter


class GroupDiversitySpec(TypedDict, total=False):
    """Bounds how many different groups each scope item holds."""

    name: str
    scope: str
    partition: str
    dimension: str
    limit: Limit
    bound: GroupDiversityBound | int
    filter: Filter


class GroupIsolationLimitSpec(TypedDict, total=False):
    """Lets only a few groups exceed a limit on each scope item."""

    name: str
    scope: str
    partitionName: str
    limit: Limit
    groupsAllowed: int
    filter: Filter


class GroupMoveLimitSpec(TypedDict, total=False):
    """Caps how much of each group moves."""

    name: str
    partitionName: str
    limit: Limit
    sourceScopeItemsAffectingLimitFilter: Filter
    destinationScopeItemsAffectingLimitFilter: Filter
    dimension: str


class GroupNeighborsSpec(TypedDict, total=False):
    """Keeps the members of one group away from, or beside, those of another."""

    name: str
    scope: str
    partitionName: str
    otherPartitionName: str
    together: bool
    arrivalsOnly: bool


class GroupScopeItemAffinity(TypedDict, total=False):
    """The load that a group wants on a scope item."""

    group: str
    scopeItem: str
    targetDimensionValue: float
    affinity: float


class GroupSkewSpec(TypedDict, total=False):
    """Keeps each group's counts on the items within a few of each other."""

    name: str
    scope: str
    partitionName: str
    maxSkew: float
    groupMaxSkews: dict[str, float]
    arrivingPartitionName: str


class GroupUtilMultiplier(TypedDict, total=False):
    """A factor on what a group uses of an item."""

    value: Limit
    target: GroupUtilMultiplierTarget | int


class GroupUtilizationBound(TypedDict, total=False):
    """A ceiling or floor on what each group adds to an item's load."""

    partitionName: str
    boundType: UtilizationBoundType | int
    perGroupValues: Limit
    aggregationScope: str


class ItemsAffinitySpec(TypedDict, total=False):
    """Splits each group evenly between two sets of scope items."""

    name: str
    scopeItemsOfType1: list[str]
    scopeItemsOfType2: list[str]
    partitionName: str
    scope: str
    dimension: str


class LargeShardSpec(TypedDict, total=False):
    """Clears room on one item for the biggest object that is waiting."""

    name: str
    scope: str
    dimension: str
    unassignedScopeItemName: str
    filter: Filter


class Limit(TypedDict, total=False):
    """A number for each scope item and group: the most specific entry applies."""

    type: LimitTypeName | int
    globalLimit: float
    scopeItemLimits: dict[str, float]
    groupLimits: dict[str, float]
    scopeItemToGroupLimits: dict[str, dict[str, float]]
    isDefaultLimitUnbounded: bool


class LogicalAndSpec(TypedDict, total=False):
    """Joins several specs into one alternative of a `logicalOrSpec`."""

    name: str
    genericSpecs: list[GenericSpec]


class LogicalOrSpec(TypedDict, total=False):
    """Requires at least one of several specs to hold in full."""

    name: str
    genericSpecs: list[GenericSpec]


class MaximizeAllocationSpec(TypedDict, total=False):
    """Fills the chosen scope items as far as possible."""

    name: str
    scope: str
    dimension: str
    filter: Filter


class MaximizeFreeCapacityUnitsSpec(TypedDict, total=False):
    """Keeps free room in pieces that are large enough to use."""

    name: str
    scope: str
    dimension: str
    unitSize: Limit
    filter: Filter


class MinimizeContainersSpec(TypedDict, total=False):
    """Uses as few scope items as possible."""

    name: str
    scope: str
    dimension: str
    containerCosts: dict[str, float]
    maxFreeLimit: int
    filter: Filter
    formula: MinimizeContainerSpecFormula | int
    target: MinimizeContainersTarget


class MinimizeContainersTarget(TypedDict, total=False):
    """Where a `minimizeContainersSpec` stops charging. It has one of these fields."""

    maxFreeLimit: int
    minUsedLimit: int


class MinimizeMovementSpec(TypedDict, total=False):
    """Charges for, or caps, what moves between scope items."""

    name: str
    scope: str
    dimension: str
    magicScaling: bool
    doNotNormalize: bool
    allowance: float


class MinimizeNthLargestUtilizationSpec(TypedDict, total=False):
    """Lowers the fullness of the n-th fullest item."""

    name: str
    scope: str
    dimension: str
    n: int
    filter: Filter
    targetUtilization: float


class MinimizeSquaresSpec(TypedDict, total=False):
    """Spreads load by charging for the square of each item's fullness."""

    name: str
    scope: str
    dimension: str
    filter: Filter
    upperBound: float
    lowerBound: float
    pieceCount: int


class MoveGroupSpec(TypedDict, total=False):
    """Keeps each group whole, in one container."""

    name: str
    partitionName: str


class MoveInProgress(TypedDict, total=False):
    """One move under way."""

    objName: str
    toContainer: str


class MovesInProgressSpec(TypedDict, total=False):
    """Plans around moves that have already begun."""

    name: str
    moves: list[MoveInProgress]


class MultipleOrCapacitySpec(TypedDict, total=False):
    """Requires one of several capacity rules to hold everywhere."""

    name: str
    capacitySpecs: list[CapacitySpec]


class NestedScopeLimitSpec(TypedDict, total=False):
    """Caps each item's share of the load of the larger item around it."""

    name: str
    scope: str
    outerScope: str
    dimension: str
    limit: Limit
    filter: Filter


class NonAcceptingSpec(TypedDict, total=False):
    """Closes scope items to new objects; those there may stay."""

    name: str
    scope: str
    items: list[str]


class ObjectAffinitiesSpec(TypedDict, total=False):
    """Requires an object in a place, or else all of its substitutes."""

    name: str
    scope: str
    affinities: list[ObjectAffinity]
    filter: Filter


class ObjectAffinity(TypedDict, total=False):
    """One requirement of an `objectAffinitiesSpec`."""

    object0: str
    object1: str
    objectsN: list[str]


class ObjectPair(TypedDict, total=False):
    """Two objects."""

    object1: str
    object2: str


class PairAffinitiesSpec(TypedDict, total=False):
    """Draws pairs of objects together, or pushes them apart."""

    name: str
    scope: str
    affinities: list[PairAffinity]
    limit: float


class PairAffinity(TypedDict, total=False):
    """How much two objects want to share a scope item."""

    pair: ObjectPair
    affinity: float


class RasRebalancingMovementSpec(TypedDict, total=False):
    """Keeps a minimum on each item, sizing arrivals differently from what stays."""

    name: str
    scope: str
    stayedDimension: str
    incomingDimension: str
    limit: Limit
    filter: Filter


class RoutingLatencyMetricInfo(TypedDict, total=False):
    """A measure of a group's latency."""

    type: RoutingLatencyMetric | int
    percentile: float


class RoutingLatencySpec(TypedDict, total=False):
    """Keeps each group's objects near where its traffic comes from."""

    name: str
    scope: str
    partition: str
    limit: Limit
    routingConfigName: str
    filter: Filter
    includeWeightedAvgLatencyMetricIfLimitViolated: float
    latencyMetric: RoutingLatencyMetricInfo
    metric: RoutingLatencyMetric | int


class ScopeAffinitiesSpec(TypedDict, total=False):
    """Draws load to some scope items and away from others."""

    name: str
    scope: str
    dimension: str
    affinities: dict[str, float]


class ScopeItemConflictInfo(TypedDict, total=False):
    """A scope item and its rivals."""

    scopeItem: str
    conflictingScopeItemsWithOverlap: list[ConflictingScopeItemInfo]
    conflictingScopeItems: list[str]


class ScopeItemPair(TypedDict, total=False):
    """Two scope items."""

    scopeItem1: str
    scopeItem2: str


class SRBufferCapacitySpec(TypedDict, total=False):
    """Sizes each buffer to cover the loss of any one failure domain."""

    name: str
    scope: str
    dimension: str
    partitionName: str
    filter: Filter
    scopeItemPairs: list[ScopeItemPair]
    matchingError: float
    lowerBoundMatchingErrors: dict[str, float]
    upperBoundMatchingErrors: dict[str, float]
    addUpperBound: bool
    useHeuristics: bool
    useSumOverFailureScenarios: bool


class SumOfMaxSpec(TypedDict, total=False):
    """Keeps the largest group on each scope item small."""

    name: str
    scope: str
    partitionName: str
    dimension: str
    filter: Filter


class ThrottlingSpec(TypedDict, total=False):
    """Caps how much enters or leaves each scope item."""

    name: str
    scope: str
    dimension: str
    definition: ThrottlingSpecDefinition | int
    limit: Limit
    filter: Filter


class ToFreeSpec(TypedDict, total=False):
    """Empties some containers."""

    name: str
    containers: list[str]
    dimension: str
    formula: ToFreeSpecFormula | int


class UtilIncreaseCostSpec(TypedDict, total=False):
    """Charges for making an item fuller than it starts."""

    name: str
    scope: str
    dimension: str
    lowerBound: float
    squares: bool
    filter: Filter


class UtilizationBound(TypedDict, total=False):
    """Changes how a `capacitySpec` adds up a load."""

    groupUtilizationBound: GroupUtilizationBound


class WorkingSetSpec(TypedDict, total=False):
    """Brings together objects that need the same data."""

    name: str
    scope: str
    dimension: str
    workingUnits: list[WorkingUnit]
    metric: WorkingSetMetric | int


class WorkingUnit(TypedDict, total=False):
    """A piece of data that several objects need."""

    endpoints: list[str]
    weight: float
