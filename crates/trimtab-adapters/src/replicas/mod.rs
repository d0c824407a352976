//! What stores of replicas have in common: fair shares, the spread over racks, and bands around a share.

mod shares;
mod spread;

pub(crate) use shares::Basin;
pub(crate) use spread::Spread;
use trimtab_model::{Goal, Limit, PlanLimits, Spec};

use crate::imported::grouped;

/// The least and the most that a host may hold for free.
pub(crate) type Band = (f64, f64);

/// The name of the object for one copy of a partition or a shard.
pub(crate) fn copy_name(original: impl std::fmt::Display, copy: usize) -> String {
    format!("{original}/{copy}")
}

/// The most common of the limits as an absolute `globalLimit`, and the others by name.
pub(crate) fn usual_and_others(limits: impl Iterator<Item = (String, f64)>) -> (Limit, Vec<(String, f64)>) {
    let mut limits: Vec<_> = limits.collect();
    let tally = grouped(limits.iter().map(|limit| (limit.1.to_bits(), ())));
    let usual = tally.into_iter().max_by_key(|entry| entry.1.len()).map_or(0.0, |entry| f64::from_bits(entry.0));
    limits.retain(|limit| limit.1 != usual);
    (Limit::absolute(usual), limits)
}

/// Lets all of a group move at once. A goal to spread a small one would otherwise make a plan take its objects for copies.
pub(crate) fn all_at_once(partition: &str) -> PlanLimits {
    let mut limits = PlanLimits::default();
    limits.max_per_group.push(format!("{partition}=100%").into());
    limits
}

pub(crate) fn priced(spec: impl Into<Spec>, price: f64) -> Goal {
    Goal::new(spec).weight(rounded(price, 3))
}

pub(crate) fn byte_band(share: f64, tolerance: f64) -> Band {
    (rounded(share * (1.0 - tolerance).max(0.0), 7), rounded(share * (1.0 + tolerance), 7))
}

/// The whole numbers within `tolerance` of `share`, or within `spare` of it, and at least the nearest on each side.
pub(crate) fn count_band(share: f64, tolerance: f64, spare: f64) -> Band {
    let share = (share * 1e3).round() / 1e3;
    let slack = (share * tolerance).max(spare);
    ((share - slack).ceil().min(share.floor()).max(0.0), (share + slack).floor().max(share.ceil()))
}

/// To some significant digits, so that the file can be read, and shares that are alike are equal.
fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}
