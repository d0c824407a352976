//! From one safe sequence of bundles to all the orders that are safe, and back.
//!
//! Two things keep an order safe. A *pool* is something that bundles take and give back, such as the room on a host:
//! each waits for those that free what it takes. A *chain* is some bundles that must keep their sequence.

mod check;
mod needs;
mod pool;
mod rows;
mod timeline;

pub(crate) use check::{Dependencies, Hazard, check};
use needs::Needs;
pub(crate) use pool::Subject;
use pool::Tokens;
use rows::Rows;
pub(crate) use timeline::Timeline;
use trimtab_ir::Values;

use crate::bundles::Bundles;
use crate::rules::Rules;

/// By bundle of a safe sequence: those that it must wait for, for every order that heeds this to be safe.
pub(crate) fn dependencies(rules: &Rules, start: &Values<'_>, bundles: &Bundles) -> Vec<Vec<u32>> {
    let Needs { mut pools, mut chains } = Needs::new(rules, start, bundles);
    Rows::new(rules, start, bundles).keep(&mut pools, &mut chains);
    let mut after = vec![Vec::new(); bundles.count()];
    for pool in pools {
        let mut tokens = Tokens::new(pool.free, pool.rounding);
        for used in pool.uses {
            tokens.take(used.takes, &mut after[used.bundle as usize]);
            tokens.give(used.bundle, used.gives);
        }
    }
    for pair in chains.iter().flat_map(|chain| chain.bundles.windows(2)) {
        after[pair[1] as usize].push(pair[0]);
    }
    after
}
