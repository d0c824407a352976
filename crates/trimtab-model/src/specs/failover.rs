//! Specs that leave room for failures.

use super::{Filter, Limit, ScopeItemPair};
use crate::Name;

records! {
    /// Leaves room on each item for the standbys that the worst failure wakes.
    DisasterRecoveryCapacitySpec(scope: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// Sets of items that fail together; any other item fails alone.
        shared_disaster_groups: [[Name]],
        /// Primary object to its standbys, in the order in which they take over.
        primary_to_set_of_secondary_objects: {[Name]},
    }

    /// Leaves room for all the objects of any one item, should it be lost.
    FailoverCapacitySpec(scope: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope of which any one item may be lost.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
    }

    /// Leaves room for the load that spills over when any one item is drained.
    DrainCapacitySpec(scope: Name, dimension: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// Drained item to receiving item to the share of the load that it takes.
        spill_distribution: {{f64}},
    }

    /// Sizes each buffer to cover the loss of any one failure domain.
    SrBufferCapacitySpec(scope: Name, dimension: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items it looks at.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// The partition of the objects into failure domains.
        partition_name: Name,
        /// Which main items are checked.
        filter: Filter,
        /// Each main item, first, with its buffer, second.
        scope_item_pairs: [ScopeItemPair],
        /// The shortfall that is tolerated.
        matching_error: f64,
        /// Main item to a tolerance that replaces `matchingError`.
        lower_bound_matching_errors: {f64},
        /// Has no effect.
        upper_bound_matching_errors: {f64},
        /// Has no effect; refused together with `useHeuristics`.
        add_upper_bound: bool,
        /// Has no effect.
        use_heuristics: bool,
        /// Has no effect.
        use_sum_over_failure_scenarios: bool,
    }

    /// Fits each group's demand in one site, failover included, to its supply.
    CapacityWithSupplyAndDrSpec(scope: Name, dimension: Name, partition_name: Name) {
        /// What scores and messages call it.
        name: Name,
        /// The scope whose items can fail.
        scope: Name,
        /// The dimension that loads are measured in.
        dimension: Name,
        /// The partition of the demand, such as by period.
        partition_name: Name,
        /// The partition of the supply, whose groups have the same names.
        supply_partition: Name,
        /// The scope that the site belongs to.
        prod_scope: Name,
        /// The site.
        prod_item: Name,
        /// Object to other objects, each of which adds its size to its group while in the site.
        dependencies: {[Name]},
        /// Standby object to the object that it stands in for.
        dr_pairs: {Name},
        /// The factor on limit plus supply. If omitted, 1.
        ratio: f64 => has_ratio,
        /// Group to a factor that replaces `ratio`.
        exceptions: {f64},
        /// What each group has besides its supply.
        limit: Limit = Limit::absolute(1),
        /// Which items can fail.
        filter: Filter,
    }
}
