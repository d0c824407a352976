//! Whether every order that heeds some dependencies is safe.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use trimtab_ir::Values;

use super::needs::Needs;
use super::pool::{Chain, Pool, Subject, Use};
use super::rows::Rows;
use crate::bundles::{Bundles, IN_PROGRESS};
use crate::quotas::{Quotas, ROUNDING};
use crate::rules::Rules;

/// How many bundles may be visited in all, in search of what a bundle waits for only by way of others.
const MOST_VISITS: usize = 20_000_000;

/// By bundle: those that have finished in full when it starts. They have lower numbers.
pub(crate) struct Dependencies(pub Vec<Vec<u32>>);

/// A bundle that may start too early, and what is at risk then.
pub(crate) struct Hazard {
    pub bundle: u32,
    pub subject: Subject,
}

/// `bundles` must be safe in their own sequence.
pub(crate) fn check(
    (rules, quotas): (&Rules, &Quotas),
    start: &Values<'_>,
    bundles: &Bundles,
    after: &Dependencies,
) -> Result<(), Hazard> {
    let (Needs { mut pools, chains }, mut visits) = (Needs::new(rules, start, bundles), MOST_VISITS);
    pools.extend(pools_of(quotas, bundles));
    for pool in &pools {
        let most = pool.free + 2.0 * pool.rounding;
        let first_short = |needs: Vec<f64>| needs.iter().position(|&needed| needed > most);
        if first_short(after.needs(pool, &mut 0)).is_some()
            && let Some(at) = first_short(after.needs(pool, &mut visits))
        {
            return Err(Hazard { bundle: pool.uses[at].bundle, subject: pool.subject });
        }
    }
    after.check(&chains)?;
    let of_rows = |visits: &mut usize| {
        let needed = |pool: &Pool| after.needs(pool, visits).last().copied().unwrap_or(0.0);
        after.check(&Rows::new(rules, start, bundles).chains_given(needed))
    };
    of_rows(&mut 0).or_else(|_| of_rows(&mut visits))
}

fn pools_of(quotas: &Quotas, bundles: &Bundles) -> Vec<Pool> {
    let (mut demand, mut uses) = (Vec::new(), Vec::new());
    for (bundle, steps) in bundles.all() {
        quotas.demand(steps, &mut demand);
        for &(quota, amount) in &demand {
            // Moves in progress that pass a limit by themselves are not the plan's doing.
            let takes = if bundle == IN_PROGRESS { amount.min(quotas.most[quota as usize]) } else { amount };
            uses.push((quota as usize, Use { bundle, takes, gives: takes }));
        }
    }
    uses.sort_by_key(|used| used.0);
    let pool = |run: &[(usize, Use)]| {
        let (subject, free) = (Subject::Quota(run[0].0), quotas.most[run[0].0]);
        Pool { subject, free, rounding: ROUNDING * free, uses: run.iter().map(|used| used.1).collect() }
    };
    uses.chunk_by(|a, b| a.0 == b.0).map(pool).filter(|pool| !pool.is_ample()).collect()
}

impl Dependencies {
    /// Those that a bundle waits for, down to the number `first`: directly, and by way of others while `visits` last.
    fn ancestors(&self, bundle: u32, first: u32, visits: &mut usize) -> Vec<u32> {
        let mut found: Vec<_> = self.0[bundle as usize].iter().copied().filter(|&other| other >= first).collect();
        if *visits > 0 {
            let (mut seen, mut next) = (FxHashSet::from_iter(found.iter().copied()), 0);
            while let Some(&other) = found.get(next).filter(|_| *visits > 0) {
                found.extend(self.0[other as usize].iter().filter(|&&it| it >= first && seen.insert(it)));
                (next, *visits) = (next + 1, *visits - 1);
            }
        }
        found
    }

    fn check(&self, chains: &[Chain]) -> Result<(), Hazard> {
        for (chain, pair) in chains.iter().flat_map(|chain| chain.bundles.windows(2).map(move |pair| (chain, pair))) {
            let waits = |mut visits| self.ancestors(pair[1], pair[0], &mut visits).contains(&pair[0]);
            if !waits(0) && !waits(usize::MAX) {
                return Err(Hazard { bundle: pair[1], subject: chain.subject });
            }
        }
        Ok(())
    }

    /// For each use of a pool, how much it and the earlier ones take that no bundle which they wait for can give them.
    fn needs(&self, pool: &Pool, visits: &mut usize) -> Vec<f64> {
        let (mut flow, mut needed) = (Flow::new(&pool.uses), 0.0);
        let position = |bundle: u32| pool.uses.binary_search_by_key(&bundle, |used| used.bundle).ok();
        let mut supply = |used: &Use| {
            let ancestors =
                if used.takes > 0.0 { self.ancestors(used.bundle, pool.uses[0].bundle, visits) } else { Vec::new() };
            let mut givers: Vec<_> = ancestors.into_iter().filter_map(position).collect();
            givers.sort_unstable();
            needed += flow.supply(givers, used.takes);
            needed
        };
        pool.uses.iter().map(&mut supply).collect()
    }
}

/// The largest flow from what uses give to what later ones take.
struct Flow {
    /// By use, as a giver: what it has left, and what it gives to whom.
    left: Vec<f64>,
    flows: Vec<Vec<(usize, f64)>>,
    /// Whether a search has been here. One that finds nothing leaves its marks, as no later one would find more.
    is_seen: Vec<bool>,
    /// By use, as a taker: those that may give to it.
    givers: Vec<Vec<usize>>,
}

impl Flow {
    fn new(uses: &[Use]) -> Self {
        let (left, count) = (uses.iter().map(|used| used.gives).collect(), uses.len());
        Self { left, flows: vec![Vec::new(); count], is_seen: vec![false; count], givers: Vec::new() }
    }

    /// Adds the next taker, and gives what it still lacks.
    fn supply(&mut self, givers: Vec<usize>, mut lacking: f64) -> f64 {
        self.givers.push(givers);
        while let Some(path) = (lacking > 0.0).then(|| self.path()).flatten() {
            let rerouted = path[1..].iter().map(|&(giver, _, flow)| self.flows[giver][flow].1);
            let amount = rerouted.fold(lacking.min(self.left[path[0].0]), f64::min);
            for (at, &(giver, taker, flow)) in path.iter().enumerate() {
                *(if at == 0 { &mut self.left[giver] } else { &mut self.flows[giver][flow].1 }) -= amount;
                self.flows[giver].push((taker, amount));
            }
            lacking -= amount;
        }
        lacking
    }

    /// From a giver that has something left to the last taker: each giver, whom it is to give to, and which of its flows
    /// the giver before takes over.
    fn path(&mut self) -> Option<Vec<(usize, usize, usize)>> {
        // Each giver that was reached, with its taker, and the position here and the flow by which that was reached.
        let mut reached = Vec::<(usize, usize, Option<(usize, usize)>)>::new();
        let mut takers = VecDeque::from([(self.givers.len() - 1, None)]);
        while let Some((taker, by)) = takers.pop_front() {
            for &giver in &self.givers[taker] {
                if std::mem::replace(&mut self.is_seen[giver], true) {
                    continue;
                }
                reached.push((giver, taker, by));
                if self.left[giver] > 0.0 {
                    reached.iter().for_each(|it| self.is_seen[it.0] = false);
                    let way = std::iter::successors(Some((reached.len() - 1, 0)), |&(at, _)| reached[at].2);
                    return Some(way.map(|(at, flow)| (reached[at].0, reached[at].1, flow)).collect());
                }
                let flows = self.flows[giver].iter().enumerate().filter(|(_, flow)| flow.1 > 0.0);
                takers.extend(flows.map(|(at, flow)| (flow.0, Some((reached.len() - 1, at)))));
            }
        }
        None
    }
}
