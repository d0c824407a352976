//! Rounding the mix of patterns: use the ones that it uses most, solve what is left, and go back where that costs too much.

use trimtab_model::ContainerId;

use super::packing::{Packing, Pattern};
use super::simplex::{Left, Simplex};
use crate::params::{BRANCHES, DIVE_NODES, MOST_KNOWN, PIVOTS_PER_CLASS};
use crate::{ExactSearch, granule};

/// A search for a cheaper packing, in steps that a caller can stop between.
pub(crate) struct Packer {
    packing: Packing,
    known: Vec<Pattern>,
    /// What has been decided at each depth, the last being solved.
    path: Vec<Node>,
    simplex: Simplex,
    /// What a level costs beyond its charges, at least, and what those are multiples of.
    base: f64,
    granule: Option<f64>,
    bound: f64,
    /// The nodes since it last began again from the top.
    nodes: usize,
    work: u64,
}

struct Node {
    /// `(pattern, times)`, beyond those of the nodes above.
    used: Vec<(usize, usize)>,
    cost: f64,
    left: Left,
    /// What is still to be tried below it, the last first.
    branches: Vec<Vec<(usize, usize)>>,
}

impl Packer {
    pub(crate) fn new(packing: Packing, base: f64) -> Self {
        let objects = packing.classes.iter().map(|class| class.members.len()).collect();
        let left = Left { objects, containers: packing.kinds.iter().map(|kind| kind.containers.len()).collect() };
        let mut turn = 0.0_f64;
        let simplex = Simplex::new(&packing, &[], &left, || {
            turn += 0.618_034;
            turn.fract()
        });
        Self {
            granule: granule::of_values(packing.kinds.iter().map(|kind| kind.cost)),
            path: vec![Node { used: Vec::new(), cost: 0.0, left, branches: Vec::new() }],
            known: Vec::new(),
            bound: 0.0,
            nodes: 0,
            work: 0,
            packing,
            simplex,
            base,
        }
    }

    /// Takes one step of the present linear program. False if that is solved.
    pub(crate) fn solve_further(&mut self) -> bool {
        let Self { packing, known, path, simplex, work, .. } = self;
        let has_pivots_left = simplex.pivots < PIVOTS_PER_CLASS * packing.classes.len();
        let goes_on = has_pivots_left && simplex.step(packing, known, &path[path.len() - 1].left, work);
        if self.path.len() == 1 {
            self.bound = self.bound.max(self.simplex.bound);
        }
        goes_on
    }

    fn branches(&self, left: &Left, mut jitter: impl FnMut() -> f64) -> Vec<Vec<(usize, usize)>> {
        let mix = self.simplex.basis.iter().zip(&self.simplex.amounts).filter(|used| *used.1 > 1e-4);
        let mut mix: Vec<_> =
            mix.filter_map(|(&at, &amount)| Some((at?, amount, amount.min(1.0) + 0.2 * jitter()))).collect();
        mix.sort_by(|a, b| a.2.total_cmp(&b.2));
        let whole =
            mix.iter().map(|&(at, amount, _)| (at, ((amount + 1e-4) as usize).min(left.admits(&self.known[at]))));
        let whole: Vec<_> = whole.filter(|used| used.1 > 0).collect();
        let single = mix[mix.len().saturating_sub(BRANCHES)..].iter().map(|used| vec![(used.0, 1)]);
        single.filter(|single| *single != whole).chain((!whole.is_empty()).then(|| whole.clone())).collect()
    }

    /// Goes to the next node that has not been tried, or after too many, back to the top.
    fn descend(&mut self, jitter: impl FnMut() -> f64) {
        self.nodes += 1;
        while self.path.len() > 1 && (self.nodes > DIVE_NODES || self.path[self.path.len() - 1].branches.is_empty()) {
            self.path.pop();
        }
        let above = self.path.len() - 1;
        if let Some(mut used) = self.path[above].branches.pop().filter(|_| self.nodes <= DIVE_NODES) {
            let (mut left, mut cost) = (self.path[above].left.clone(), self.path[above].cost);
            for (pattern, times) in used.iter_mut().map(|(at, times)| (&self.known[*at], times)) {
                *times = left.admits(pattern).min(*times);
                pattern.counts.iter().for_each(|&(class, count)| left.objects[class] -= *times * count);
                left.containers[pattern.kind] -= *times;
                cost += *times as f64 * self.packing.kinds[pattern.kind].cost;
            }
            self.path.push(Node { used, cost, left, branches: Vec::new() });
        } else {
            self.nodes = 0;
            self.path[0].branches.clear();
            self.known.truncate(MOST_KNOWN);
        }
        self.work += 4 * self.known.len() as u64;
        self.simplex = Simplex::new(&self.packing, &self.known, &self.path[self.path.len() - 1].left, jitter);
    }
}

impl ExactSearch for Packer {
    fn advance(
        &mut self,
        to_beat: f64,
        now: &[ContainerId],
        mut jitter: &mut dyn FnMut() -> f64,
    ) -> Option<Vec<ContainerId>> {
        let (goes_on, depth) = (self.solve_further(), self.path.len() - 1);
        let least = self.base + granule::round_up(self.path[depth].cost + self.simplex.bound, self.granule);
        let is_hopeful = least < to_beat - 1e-9 * to_beat.abs();
        if goes_on && is_hopeful {
            return None;
        }
        let mut found = None;
        if is_hopeful && self.simplex.basis.is_empty() {
            let used = self.path.iter().flat_map(|node| &node.used);
            let patterns: Vec<_> = used.flat_map(|&(at, times)| std::iter::repeat_n(&self.known[at], times)).collect();
            self.work += 50 * now.len() as u64;
            found = Some(self.packing.assignment(&patterns, now));
        } else if is_hopeful {
            self.path[depth].branches = self.branches(&self.path[depth].left, &mut jitter);
        }
        self.descend(jitter);
        found
    }

    fn bound(&self) -> f64 {
        self.base + granule::round_up(self.bound, self.granule)
    }

    fn work(&self) -> u64 {
        self.work
    }
}
