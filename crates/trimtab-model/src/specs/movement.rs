//! Specs about what may move, and where to.

use super::{Filter, Limit};
use crate::Name;

choices! {
    /// Which moves count for an item.
    ThrottlingDefinition {
        /// Both arrivals and departures.
        Any = "ANY",
        /// Arrivals.
        In = "IN",
        /// Departures.
        Out = "OUT",
    }

    /// Which two objects may trade places.
    SubsetDefinition {
        /// One or both are in the subset.
        AtLeastOneInSubset = "AT_LEAST_ONE_IN_SUBSET",
        /// One is in the subset and one is not.
        ExactlyOneInSubset = "EXACTLY_ONE_IN_SUBSET",
        /// Both are in the subset, or neither is.
        BothSameSideOfSubset = "BOTH_SAME_SIDE_OF_SUBSET",
    }
}

records! {
    /// Keeps each group on some items, or off some.
    AllowedPlacesSpec(scope: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// Group to the only items that it may be on.
        only: {[Name]},
        /// Group to the items that it may not be on.
        never: {[Name]},
        /// Whether an object may stay in the container that it starts in.
        arrivals_only: bool,
    }

    /// Charges for, or caps, what moves between scope items.
    MinimizeMovementSpec(scope: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// An object has moved when it changes item of this scope.
        scope: Name,
        /// What a move weighs; 1 for each object if empty.
        dimension: Name,
        /// Multiplies the normalized value by 0.001.
        magic_scaling: bool = true,
        /// Uses the plain total moved, not divided by capacities or the number of items.
        do_not_normalize: bool,
        /// How much may move for free; needs `doNotNormalize`.
        allowance: f64,
    }

    /// Plans around moves that have already begun.
    MovesInProgressSpec(moves: [MoveInProgress]) {
        /// What scores and messages call it.
        name: Name,
        /// The moves under way.
        moves: [MoveInProgress],
    }

    /// One move under way.
    MoveInProgress(obj_name: Name, to_container: Name) {
        /// The object.
        obj_name: Name,
        /// Where it is going.
        to_container: Name,
    }

    /// Pins objects to the containers that they start in.
    AvoidMovingSpec(objects: [Name]) {
        /// What scores and messages call it.
        name: Name,
        /// The objects to pin.
        objects: [Name],
    }

    /// Keeps certain objects off certain scope items.
    AvoidAssignmentsSpec(scope: Name, assignments: [AvoidAssignment]) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The bans.
        assignments: [AvoidAssignment],
    }

    /// An object and the places that it must avoid.
    AvoidAssignment(object: Name, scope_items: [Name]) {
        /// The object.
        object: Name,
        /// The items that it may not be on.
        scope_items: [Name],
    }

    /// Closes scope items to new objects; those there may stay.
    NonAcceptingSpec(scope: Name, items: [Name]) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The closed items.
        items: [Name],
    }

    /// Caps how much enters or leaves each scope item.
    ThrottlingSpec(scope: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// Which moves count.
        definition: ThrottlingDefinition = ThrottlingDefinition::Any,
        /// The share of its capacity that each item may turn over.
        limit: Limit,
        /// Which items of the scope take part.
        filter: Filter,
    }

    /// Caps how much of each group moves.
    GroupMoveLimitSpec(partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// How much of each group may move.
        limit: Limit = Limit::absolute(1),
        /// A move counts only if it leaves one of these containers.
        source_scope_items_affecting_limit_filter: Filter,
        /// A move counts only if it ends in one of these containers.
        destination_scope_items_affecting_limit_filter: Filter,
        /// What a move weighs; 1 for each object if omitted.
        dimension: (Name?),
    }

    /// Lets objects move only by trading places in pairs.
    ExclusiveSwapsSpec {
        /// What scores and messages call it.
        name: Name,
        /// Restricts who may trade, as `subsetDefinition` says.
        subset_objects: ([Name]?),
        /// How a pair must relate to `subsetObjects`.
        subset_definition: SubsetDefinition = SubsetDefinition::AtLeastOneInSubset,
    }

    /// Lets objects cross between two sets of containers only in even trades.
    BipartiteSwapsSpec(subset_containers: [Name]) {
        /// What scores and messages call it.
        name: Name,
        /// One side; all other containers are the other.
        subset_containers: [Name],
    }
}
