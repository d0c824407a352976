//! Every tuned number of the bounds. None of them can make a bound false.

/// What is taken off a bound for each unit that cancels in it, so that rounding cannot raise it.
pub(crate) const ROUNDING: f64 = 1e-12;

/// Up to this many pairs of an object and a container, each is an offer of its own.
pub(crate) const MOST_PAIRS: usize = 1 << 15;
/// A grid with no more cells has a row for each. A larger one has rows only where the start is over.
pub(crate) const SMALL_GRID: usize = 1 << 12;
/// Every offer pays for every load that has rows, so only the tightest few limits, and indices of a vector, get any.
pub(crate) const MOST_LOADS: usize = 12;
/// An object pays for the whole of opening each of its cheapest few places, while that makes no more rows than this.
pub(crate) const LINKED_OFFERS: usize = 24;
pub(crate) const MOST_LINKS: usize = 1 << 16;
/// Where more objects must leave a cell, rounding their number up adds little.
pub(crate) const MOST_LEAVING: usize = 64;
/// How many of an object's cheapest places are kept as its preferences.
pub(crate) const MOST_PREFERENCES: usize = 6;

/// Sizes are rounded down to shares of a container of up to this many parts, with this many thresholds for what is
/// too small to count, and for no more than this many sizes in all.
pub(crate) const MOST_PARTS: u32 = 8;
pub(crate) const THRESHOLDS: usize = 32;
pub(crate) const MOST_ROUNDINGS: usize = 20_000_000;

/// The steps between two passes over all objects.
pub(crate) const STEPS: usize = 12;
/// In those, a price changes by at most this many times its reach, which then follows the change, but no faster than this.
pub(crate) const TRUST: f64 = 2.0;
pub(crate) const SHRINKING: f64 = 0.78;
/// The first reach, as a share of the price, or without one, of what would make a typical object choose otherwise.
pub(crate) const FIRST_REACH: (f64, f64) = (0.12, 0.3);
/// An offer is near a tie if this share of the reach of its prices would make it the best.
pub(crate) const NEAR: f64 = 0.18;
/// No reach falls below this share of the mean, so that a price can start moving again.
pub(crate) const LEAST_REACH: f64 = 1e-2;
/// The least and the most that objects are slowed, so that prices can take long steps.
pub(crate) const SOFTNESS: (f64, f64) = (3.0, 10.0);
/// They are slowed more while this share of the prices' movement goes the same way as before.
pub(crate) const ALIGNED: f64 = 0.9;
/// The prices have settled when this many passes have closed less than this share of the gap.
pub(crate) const PATIENCE: usize = 16;
pub(crate) const LEAST_GAIN: f64 = 1e-3;
/// Where the work runs out first, more would be of little use if the later half of it has closed less than this.
pub(crate) const LITTLE_GAIN: f64 = 0.05;
/// The share of the work that goes to the prices without the cuts, at most. Those steer a search better.
pub(crate) const WITHOUT_CUTS: f64 = 0.35;
/// With less work than this many passes over the offers, none does.
pub(crate) const PASSES_FOR_BOTH: u64 = 40;
/// A sample has this many objects for each row, and is not worth taking unless it is this many times smaller than all.
pub(crate) const SAMPLED_PER_ROW: usize = 60;
pub(crate) const LEAST_SPACING: usize = 4;
/// Cuts are not worth adding for fewer climbs than this.
pub(crate) const LEAST_CLIMBS: u64 = 3;

/// Patterns are used for up to this many classes of objects, limited loads and kinds of container: a step of their
/// linear program takes the square of the first, and a knapsack for each of the last.
pub(crate) const MOST_CLASSES: usize = 256;
pub(crate) const MOST_DIMENSIONS: usize = 6;
pub(crate) const MOST_KINDS: usize = 4;
/// A knapsack is solved by a table of up to this many cells, and otherwise by branching for up to this much work.
pub(crate) const MOST_TABLE_CELLS: f64 = 1e6;
pub(crate) const MOST_NODES: u64 = 200_000;
/// A linear program that takes more pivots than this is rounded as it is.
pub(crate) const PIVOTS_PER_CLASS: usize = 40;
/// How many patterns are tried at one depth, and how many linear programs are solved before it begins again.
pub(crate) const BRANCHES: usize = 2;
pub(crate) const DIVE_NODES: usize = 150;
/// Every step looks at every known pattern, so only this many are kept for the next dive.
pub(crate) const MOST_KNOWN: usize = 1500;
/// How many holders of each class are looked at for the container of a pattern.
pub(crate) const LOOKED_AT: usize = 8;

/// Branching needs tables of objects × room, and is not tried where one could have more cells than this.
pub(crate) const MOST_BRANCHED_CELLS: f64 = 2e7;
/// The steps of the prices at the top node and at any other, and the share of each step's direction that is kept in the next.
pub(crate) const TOP_STEPS: usize = 300;
pub(crate) const NODE_STEPS: usize = 20;
pub(crate) const DEFLECTION: f64 = 0.5;
/// The steps get half as long after this many without a gain, in the same two cases.
pub(crate) const STALE_STEPS: (usize, usize) = (24, 3);
/// A target rises by at most one part in this many of the gap.
pub(crate) const TARGETS: f64 = 8.0;
