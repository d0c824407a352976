//! Specs in which groups change how load adds up.

mod aggregated_group;
mod capacity_with_group_presence;
mod group_capacity;

use std::fmt::Display;

use trimtab_model::{Limit, LimitType};

use crate::lower::Context;
use crate::lower::context::Child;

/// Refuses a `Limit` of weights or factors that leaves some without a value.
fn no_unbounded(cx: &Context, field: impl Display, limit: &Limit) {
    let message = "these values cannot be unbounded";
    cx.error_if(limit.is_default_limit_unbounded, Child(field, "isDefaultLimitUnbounded"), message);
}

/// Refuses a `Limit` of shares where there is nothing to take a share of.
fn no_relative(cx: &Context, field: impl Display, limit: &Limit) {
    cx.error_if(limit.kind == LimitType::Relative, Child(field, "type"), "these values must be ABSOLUTE");
}
