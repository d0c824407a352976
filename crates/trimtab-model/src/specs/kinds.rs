//! One enum over every kind of spec.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::*;
use crate::{
    Invalid, Name,
    catalogue::{Kind, Type},
    value::{Input, Shown, Typed, Value, View, read_document, read_fields},
};

const CONSTRAINT: u8 = 1;
const GOAL: u8 = 2;
const MEMBER: u8 = 4;
const CARRIED_OVER: u8 = 8;
const ADDITIVE: u8 = 16;

macro_rules! kinds {
    ($($variant:ident($spec:ident) $key:literal $roles:expr,)*) => {
        /// Any constraint or goal. Each spec's struct converts into it.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a problem has few specs, and boxes would get in the way of matching")]
        pub enum Spec {
            $(#[doc = concat!("`", $key, "`")] $variant($spec),)*
            /// One that a program defines for itself. It has no form in a file.
            Custom(CustomSpec),
        }

        enum Position { $($variant),* }

        const KEYS: &[&str] = &[$($key),*];

        pub(crate) static KINDS: &[Kind] = &[$(Kind {
            name: $key,
            constraint: ($roles) & CONSTRAINT != 0,
            goal: ($roles) & GOAL != 0,
            member: ($roles) & MEMBER != 0,
            carried_over: ($roles) & CARRIED_OVER != 0,
            additive: ($roles) & ADDITIVE != 0,
            record: $spec::INFO,
            default: || Spec::$variant($spec::default()),
        }),*];

        impl Spec {
            /// Its entry in the catalogue.
            pub fn kind(&self) -> &'static Kind {
                match self {
                    $(Self::$variant(_) => &KINDS[Position::$variant as usize],)*
                    Self::Custom(_) => &super::custom::KIND,
                }
            }

            /// The name that it was given, which may be empty.
            pub fn name(&self) -> &Name {
                match self { $(Self::$variant(spec) => &spec.name,)* Self::Custom(spec) => &spec.name }
            }

            /// Converts the struct that it holds. Unlike a `match` in another crate, this needs no arm for unknown
            /// kinds: it compiles only if `T` can be made from every kind.
            #[doc(hidden)]
            pub fn convert<'a, T: $(From<&'a $spec> +)* From<&'a CustomSpec>>(&'a self) -> T {
                match self { $(Self::$variant(spec) => spec.into(),)* Self::Custom(spec) => spec.into() }
            }

            pub(crate) fn body(&self) -> &dyn Value {
                match self { $(Self::$variant(spec) => spec,)* Self::Custom(spec) => spec }
            }

            fn body_mut(&mut self) -> &mut dyn Value {
                match self { $(Self::$variant(spec) => spec,)* Self::Custom(spec) => spec }
            }
        }

        $(impl From<$spec> for Spec {
            fn from(spec: $spec) -> Self {
                Self::$variant(spec)
            }
        })*
    };
}

/// Reads a map with one `…Spec` key and any of `options`, which go to `read_option`.
pub(crate) fn read_spec_entry(
    input: Input<'_>,
    report: &mut Invalid,
    options: &[&'static str],
    read_option: &mut dyn FnMut(&str, Input<'_>, &mut Invalid),
) -> Spec {
    let errors_before = report.errors.len() + report.more_errors;
    let mut found: Option<Spec> = None;
    read_fields(input, report, &[options, KEYS].concat(), &mut |index, value, report| {
        let Some(kind) = index.checked_sub(options.len()) else { return read_option(options[index], value, report) };
        let mut spec = (KINDS[kind].default)();
        spec.body_mut().read(value, report);
        match &found {
            Some(first) => report.error("", format!("an entry holds one spec, and this has a {}", first.kind().name)),
            None => found = Some(spec),
        }
    });
    if found.is_none() && report.errors.len() + report.more_errors == errors_before {
        report.error("", "expected one key that names a spec, such as \"capacitySpec\"");
    }
    found.unwrap_or_else(Spec::blank)
}

impl Typed for Spec {
    const TYPE: Type = Type::Spec;
}

impl Value for Spec {
    /// A kind that has every role, so that standing in for an unreadable spec causes no further error.
    fn blank() -> Self {
        CapacitySpec::default().into()
    }

    fn view(&self) -> View<'_> {
        View::Map(Box::new(std::iter::once((self.kind().name, self.body()))))
    }

    fn read(&mut self, input: Input<'_>, report: &mut Invalid) {
        *self = read_spec_entry(input, report, &[], &mut |_, _, _| {});
    }

    fn child_mut(&mut self, key: &str) -> Option<&mut dyn Value> {
        (key == self.kind().name).then(|| self.body_mut())
    }
}

/// As `{"capacitySpec": {…}}`, without the fields that are at their defaults.
impl Serialize for Spec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Shown::new(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Spec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut spec, mut report) = (Self::blank(), Invalid::default());
        read_document(deserializer, &mut report, &mut |input, report| spec.read(input, report))
            .map_err(|(error, _)| error)?;
        if report.has_errors() { Err(D::Error::custom(report)) } else { Ok(spec) }
    }
}

kinds! {
    AggregatedGroup(AggregatedGroupSpec) "aggregatedGroupSpec" CONSTRAINT | GOAL,
    AllowedPlaces(AllowedPlacesSpec) "allowedPlacesSpec" CONSTRAINT,
    AssignmentAffinities(AssignmentAffinitiesSpec) "assignmentAffinitiesSpec" GOAL | ADDITIVE,
    AvoidAssignments(AvoidAssignmentsSpec) "avoidAssignmentsSpec" CONSTRAINT | ADDITIVE,
    AvoidMoving(AvoidMovingSpec) "avoidMovingSpec" CONSTRAINT | ADDITIVE,
    Balance(BalanceSpec) "balanceSpec" GOAL | ADDITIVE,
    BalanceV2(BalanceV2Spec) "balanceV2Spec" GOAL | CARRIED_OVER | ADDITIVE,
    BipartiteSwaps(BipartiteSwapsSpec) "bipartiteSwapsSpec" CONSTRAINT | CARRIED_OVER,
    CapacityRatio(CapacityRatioSpec) "capacityRatioSpec" CONSTRAINT | GOAL | ADDITIVE,
    Capacity(CapacitySpec) "capacitySpec" CONSTRAINT | GOAL | MEMBER | ADDITIVE,
    CapacityWithGroupPresence(CapacityWithGroupPresenceSpec) "capacityWithGroupPresenceSpec" CONSTRAINT | GOAL,
    CapacityWithSupplyAndDr(CapacityWithSupplyAndDrSpec) "capacityWithSupplyAndDrSpec" CONSTRAINT | GOAL | CARRIED_OVER,
    ColocateGroups(ColocateGroupsSpec) "colocateGroupsSpec" CONSTRAINT | GOAL | ADDITIVE,
    DisasterRecoveryCapacity(DisasterRecoveryCapacitySpec) "disasterRecoveryCapacitySpec" CONSTRAINT | GOAL | CARRIED_OVER,
    DiversifyWithinScopeItem(DiversifyWithinScopeItemSpec) "diversifyWithinScopeItemSpec" GOAL,
    DrainCapacity(DrainCapacitySpec) "drainCapacitySpec" CONSTRAINT | GOAL | ADDITIVE,
    ExclusiveGroups(ExclusiveGroupsSpec) "exclusiveGroupsSpec" CONSTRAINT | GOAL,
    ExclusiveObjects(ExclusiveObjectsSpec) "exclusiveObjectsSpec" CONSTRAINT | GOAL | ADDITIVE,
    ExclusiveScopeItems(ExclusiveScopeItemsSpec) "exclusiveScopeItemsSpec" CONSTRAINT | GOAL,
    ExclusiveSwaps(ExclusiveSwapsSpec) "exclusiveSwapsSpec" CONSTRAINT,
    Expression(ExpressionSpec) "expressionSpec" CONSTRAINT | GOAL | ADDITIVE,
    FailoverCapacity(FailoverCapacitySpec) "failoverCapacitySpec" CONSTRAINT | GOAL,
    Flow(FlowSpec) "flowSpec" CONSTRAINT | GOAL,
    GroupAssignmentAffinities(GroupAssignmentAffinitiesSpec) "groupAssignmentAffinitiesSpec" GOAL | ADDITIVE,
    GroupCapacity(GroupCapacitySpec) "groupCapacitySpec" CONSTRAINT | GOAL | MEMBER,
    GroupCount(GroupCountSpec) "groupCountSpec" CONSTRAINT | GOAL | MEMBER | ADDITIVE,
    GroupDependency(GroupDependencySpec) "groupDependencySpec" CONSTRAINT | GOAL,
    GroupDiversity(GroupDiversitySpec) "groupDiversitySpec" CONSTRAINT | GOAL | ADDITIVE,
    GroupIsolationLimit(GroupIsolationLimitSpec) "groupIsolationLimitSpec" CONSTRAINT | GOAL,
    GroupMoveLimit(GroupMoveLimitSpec) "groupMoveLimitSpec" CONSTRAINT | ADDITIVE,
    GroupNeighbors(GroupNeighborsSpec) "groupNeighborsSpec" CONSTRAINT | GOAL,
    GroupSkew(GroupSkewSpec) "groupSkewSpec" CONSTRAINT | GOAL,
    ItemsAffinity(ItemsAffinitySpec) "itemsAffinitySpec" GOAL | CARRIED_OVER,
    LargeShard(LargeShardSpec) "largeShardSpec" GOAL | CARRIED_OVER,
    LogicalAnd(LogicalAndSpec) "logicalAndSpec" CONSTRAINT | MEMBER,
    LogicalOr(LogicalOrSpec) "logicalOrSpec" CONSTRAINT | MEMBER,
    MaximizeAllocation(MaximizeAllocationSpec) "maximizeAllocationSpec" GOAL,
    MaximizeFreeCapacityUnits(MaximizeFreeCapacityUnitsSpec) "maximizeFreeCapacityUnitsSpec" GOAL | ADDITIVE,
    MinimizeContainers(MinimizeContainersSpec) "minimizeContainersSpec" GOAL | ADDITIVE,
    MinimizeMovement(MinimizeMovementSpec) "minimizeMovementSpec" CONSTRAINT | GOAL | ADDITIVE,
    MinimizeNthLargestUtilization(MinimizeNthLargestUtilizationSpec) "minimizeNthLargestUtilizationSpec" GOAL | ADDITIVE,
    MinimizeSquares(MinimizeSquaresSpec) "minimizeSquaresSpec" GOAL | ADDITIVE,
    MoveGroup(MoveGroupSpec) "moveGroupSpec" CONSTRAINT | ADDITIVE,
    MovesInProgress(MovesInProgressSpec) "movesInProgressSpec" CONSTRAINT | ADDITIVE,
    MultipleOrCapacity(MultipleOrCapacitySpec) "multipleOrCapacitySpec" CONSTRAINT | CARRIED_OVER,
    NestedScopeLimit(NestedScopeLimitSpec) "nestedScopeLimitSpec" CONSTRAINT | ADDITIVE,
    NonAccepting(NonAcceptingSpec) "nonAcceptingSpec" CONSTRAINT | ADDITIVE,
    ObjectAffinities(ObjectAffinitiesSpec) "objectAffinitiesSpec" CONSTRAINT | CARRIED_OVER,
    PairAffinities(PairAffinitiesSpec) "pairAffinitiesSpec" CONSTRAINT | GOAL | ADDITIVE,
    RasRebalancingMovement(RasRebalancingMovementSpec) "rasRebalancingMovementSpec" CONSTRAINT | CARRIED_OVER,
    RoutingLatency(RoutingLatencySpec) "routingLatencySpec" CONSTRAINT | GOAL,
    ScopeAffinities(ScopeAffinitiesSpec) "scopeAffinitiesSpec" GOAL | ADDITIVE,
    SrBufferCapacity(SrBufferCapacitySpec) "srBufferCapacitySpec" CONSTRAINT | GOAL | CARRIED_OVER,
    SumOfMax(SumOfMaxSpec) "sumOfMaxSpec" GOAL,
    Throttling(ThrottlingSpec) "throttlingSpec" CONSTRAINT | CARRIED_OVER | ADDITIVE,
    ToFree(ToFreeSpec) "toFreeSpec" CONSTRAINT | GOAL | ADDITIVE,
    UtilIncreaseCost(UtilIncreaseCostSpec) "utilIncreaseCostSpec" GOAL | ADDITIVE,
    WorkingSet(WorkingSetSpec) "workingSetSpec" GOAL,
}
