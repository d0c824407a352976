//! Sizes and lists for a person.

use std::fmt::Display;

use trimtab_model::words::{number, plural};

const MOST_LISTED: usize = 8;

/// Such as `1.52 TB`.
pub fn size(bytes: f64) -> String {
    let units = [("PB", 1e15), ("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)];
    let (unit, factor) = units.into_iter().find(|unit| bytes >= unit.1).unwrap_or(("B", 1.0));
    format!("{} {unit}", number((100.0 * bytes / factor).round() / 100.0))
}

/// Such as `broker 4` or `brokers 4, 5, 6`. A long list ends in the number of those left out.
pub fn listed(noun: &str, all: impl IntoIterator<Item = impl Display>) -> String {
    let mut all = all.into_iter();
    let shown: Vec<_> = all.by_ref().take(MOST_LISTED).map(|one| one.to_string()).collect();
    let noun = if shown.len() == 1 { noun.into() } else { plural(noun) };
    match all.count() {
        0 => format!("{noun} {}", shown.join(", ")),
        more => format!("{noun} {} and {} more", shown.join(", "), number(more as f64)),
    }
}
