//! Specs about how groups spread over scope items.

use super::{Bound, Filter, Limit};
use crate::Name;

choices! {
    /// Which objects make up a group's load on an item.
    GroupCountDefinition {
        /// Those there at the end.
        After = "AFTER",
        /// Both `DURING` and `AFTER`, each against the limit.
        DuringAndAfter = "DURING_AND_AFTER",
        /// Those there at the start, and those that arrive.
        During = "DURING",
        /// Those there at both the start and the end.
        Stayed = "STAYED",
    }

    /// How a group's load must compare with the limit.
    GroupCountBound {
        /// At most the limit.
        Max = "MAX",
        /// At least the limit.
        Min = "MIN",
        /// Equal to the limit.
        Exact = "EXACT",
        /// A whole multiple of the limit.
        Multiple = "MULTIPLE",
    }

    /// What a `RELATIVE` limit is a share of.
    LimitRelativeTo {
        /// The whole group.
        GroupSize = "GROUP_SIZE",
        /// The item's whole load.
        ScopeItemUtil = "SCOPE_ITEM_UTIL",
        /// The fraction of the group's traffic that the item receives.
        GroupToScopeItemRoutingTraffic = "GROUP_TO_SCOPE_ITEM_ROUTING_TRAFFIC",
    }
}

records! {
    /// Keeps each group's counts on the items within a few of each other.
    GroupSkewSpec(scope: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// How many more members an item may have than the one with the fewest.
        max_skew: f64 = 1.0,
        /// Group to a skew that replaces `maxSkew`.
        group_max_skews: {f64},
        /// If given, an item is checked only once a member of the same group in this partition has arrived.
        arriving_partition_name: (Name?),
    }

    /// Keeps the members of one group away from, or beside, those of another.
    GroupNeighborsSpec(scope: Name, partition_name: Name, other_partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// The partition that has their neighbours, in groups of the same names.
        other_partition_name: Name,
        /// Whether a neighbour is needed, and not forbidden.
        together: bool,
        /// Holds only the objects that are moved or placed to the rule.
        arrivals_only: bool,
    }

    /// Bounds how much of each group a scope item holds; by default, one object.
    GroupCountSpec(scope: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// Which objects count towards a load.
        definition: GroupCountDefinition = GroupCountDefinition::After,
        /// How the load must compare with the limit.
        bound: GroupCountBound = GroupCountBound::Max,
        /// The limit for each item and group.
        limit: Limit = Limit::absolute(1),
        /// Squares each excess, after dividing it by the group's number of objects.
        squares: bool,
        /// Under `MIN` and `EXACT`, lets a group be absent from an item.
        zero_allowed: bool,
        /// What is counted; objects if empty.
        dimension: Name,
        /// Which items of the scope take part.
        filter: Filter,
        /// What a `RELATIVE` limit is a share of.
        limit_relative_to: LimitRelativeTo = LimitRelativeTo::GroupSize,
        /// With `zeroAllowed`, a load up to this is also allowed.
        minimum_limit: f64,
        /// The routing config for a limit that is relative to traffic.
        routing_config_for_limit: (Name?),
    }

    /// Bounds how many scope items each group occupies; by default, one.
    ColocateGroupsSpec(scope: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// Item to what occupying it counts for; 1 if not listed.
        scope_item_weights: {f64},
        /// Which items of the scope take part.
        filter: Filter,
        /// Whether the limit is a ceiling or a floor.
        bound: Bound = Bound::Max,
        /// How many items each group may, or must, occupy; 1 where it does not say.
        limits: Limit = Limit::absolute(1) => has_limits,
        /// A group occupies an item where this load is positive; objects if omitted.
        dimension: (Name?),
        /// Raises each excess to the power 1.1.
        squares: bool,
        /// Has no effect.
        use_continuous_penalty_with_optimal: bool,
        /// Group to the factor on its excess; 1 if not listed.
        group_to_weight: {f64},
    }

    /// Bounds how many different groups each scope item holds.
    GroupDiversitySpec(scope: Name, partition: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition: Name,
        /// A group is present where this load is positive.
        dimension: Name,
        /// The number of groups for each item.
        limit: Limit,
        /// Whether the limit is a floor or a ceiling.
        bound: Bound = Bound::Min,
        /// Which items of the scope take part.
        filter: Filter,
    }

    /// Lets only a few groups exceed a limit on each scope item.
    GroupIsolationLimitSpec(scope: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// How many objects any other group may have on an item.
        limit: Limit = Limit::absolute(0),
        /// How many groups on each item are exempt.
        groups_allowed: i32 = 1,
        /// Which items of the scope take part.
        filter: Filter,
    }

    /// Dedicates each scope item to a single group.
    ExclusiveGroupsSpec(scope: Name, partition_name: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
    }

    /// Keeps each group whole, in one container.
    MoveGroupSpec(partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
    }

    /// Keeps the largest group on each scope item small.
    SumOfMaxSpec(scope: Name, partition_name: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// Which items of the scope take part.
        filter: Filter,
    }

    /// Spreads a group over an item's containers once it is big there.
    DiversifyWithinScopeItemSpec(scope: Name, partition: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// The load above which a group is big on an item.
        group_to_limit: Limit,
        /// Which items of the scope take part.
        scope_item_filter: Filter,
    }

    /// Requires every scope item that holds one group to hold another.
    GroupDependencySpec(scope: Name, partition_name: Name, dependencies: {[Name]}) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The partition whose groups it looks at.
        partition_name: Name,
        /// Group to the groups that must each have an object wherever it has one.
        dependencies: {[Name]},
        /// Which items of the scope take part.
        filter: Filter,
    }
}
