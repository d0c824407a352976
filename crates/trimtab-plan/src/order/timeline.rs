//! Running bundles side by side, the most urgent first, as far as the limits and the links allow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;
use trimtab_ir::SparseRows;

use super::pool::Tokens;
use crate::bundles::{Bundles, IN_PROGRESS};
use crate::quotas::{Quotas, ROUNDING};

/// Bundles that share all their quotas with more users than this wait as one class, so that they are not tried one by one.
const FEW_USERS: usize = 16;
/// A quota that has some room is offered to this many classes for which that is too little.
const MOST_MISSES: u32 = 32;

type Heap<T> = BinaryHeap<Reverse<T>>;

pub(crate) struct Timeline {
    /// By bundle: those that it waits for, so that the limits hold too; and how long it takes.
    pub after: Vec<Vec<u32>>,
    pub seconds: Vec<f64>,
    /// The bundles, each after those that it waits for.
    pub order: Vec<u32>,
    /// No order takes less, and the quota that shows so.
    pub least: (f64, Option<usize>),
}

impl Timeline {
    /// Bundles with a lower `urgency` go first. Without rates, each takes a second. `stops` are the bundles with
    /// which stages begin, each when all else has finished.
    pub fn new(quotas: &Quotas, bundles: &Bundles, after: Vec<Vec<u32>>, urgency: Vec<u64>, stops: &[u32]) -> Self {
        let (mut demand, mut links, mut all, mut seconds) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (bundle, steps) in bundles.all() {
            quotas.demand(steps, &mut demand);
            seconds.push(if quotas.has_rates() { quotas.seconds(steps, &mut links) } else { 1.0 });
            all.extend(
                links.iter().chain(&demand).map(|&(it, amount)| (bundle, (it, amount.min(quotas.most[it as usize])))),
            );
        }
        let (mut drawn, mut busy) = (vec![0.0; quotas.most.len()], vec![0.0; quotas.most.len()]);
        for &(bundle, (quota, amount)) in &all {
            drawn[quota as usize] += amount;
            busy[quota as usize] += seconds[bundle as usize] * amount / quotas.most[quota as usize];
        }
        let busiest =
            (0..busy.len()).rev().filter(|&quota| busy[quota] > 0.0).max_by(|&a, &b| busy[a].total_cmp(&busy[b]));
        let least = (busiest.map_or(0.0, |quota| busy[quota]), busiest);
        all.retain(|&(_, (quota, _))| !quotas.allows(quota as usize, drawn[quota as usize]));
        let demands = SparseRows::new(bundles.count(), all.iter().copied());
        let mut timeline = Self { after, seconds, order: Vec::new(), least };
        let by_rank = timeline.ranked(&demands, &busy, urgency);
        Simulation::new(&quotas.most, &demands, by_rank).run(&mut timeline, stops);
        timeline
    }

    /// A bundle is as urgent as any that waits for it. Of equals, that goes first which has the most work behind it.
    fn ranked(&self, demands: &SparseRows<(u32, f64)>, busy: &[f64], mut urgency: Vec<u64>) -> Vec<u32> {
        let mut behind = vec![0.0_f64; self.after.len()];
        for (bundle, after) in self.after.iter().enumerate().rev() {
            behind[bundle] += demands.row(bundle).iter().map(|it| busy[it.0 as usize]).sum::<f64>();
            for other in after.iter().map(|&other| other as usize) {
                urgency[other] = urgency[other].min(urgency[bundle]);
                behind[other] = behind[other].max(behind[bundle] + self.seconds[bundle]);
            }
        }
        let mut bundles: Vec<_> = (0..self.after.len() as u32).collect();
        bundles.sort_by_cached_key(|&bundle| {
            let at = bundle as usize;
            // Of two equals the larger goes first, as a small one can use what is left.
            let size = self.seconds[at] * demands.row(at).iter().map(|it| it.1).sum::<f64>();
            // The bits of numbers that are not negative sort as the numbers do.
            (bundle != IN_PROGRESS, urgency[at], !(behind[at] as f32).abs().to_bits(), !size.abs().to_bits())
        });
        bundles
    }
}

/// What may be able to start a bundle: a class, or a quota that has room for one that waits for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Class(u32),
    Quota(u32),
}

#[derive(Clone, Default)]
struct Quota {
    most: f64,
    room: f64,
    running: u32,
    /// The number of bundles that ever draw on it, and the least that one does.
    users: usize,
    least: f64,
    tokens: Tokens,
    /// If it has many users, the classes that wait for it by their ranks; if it has few, the bundles.
    classes: Heap<(u32, u32)>,
    bundles: Vec<u32>,
    misses: u32,
}

impl Quota {
    fn has_room(&self, amount: f64) -> bool {
        amount <= self.room + ROUNDING * self.most
    }
}

struct Simulation<'a> {
    demands: &'a SparseRows<(u32, f64)>,
    by_rank: Vec<u32>,
    rank_of: Vec<u32>,
    class_of: Vec<u32>,
    /// By class: the ranks of its bundles that wait for no other. A class that has some is in `turns` or with a quota.
    ready: Vec<Heap<u32>>,
    quotas: Vec<Quota>,
    turns: Heap<(u32, Turn)>,
    /// By the bits of the time at which each finishes.
    running: Heap<(u64, u32)>,
}

impl<'a> Simulation<'a> {
    fn new(most: &[f64], demands: &'a SparseRows<(u32, f64)>, by_rank: Vec<u32>) -> Self {
        let quota = |&most| Quota {
            most,
            room: most,
            least: most,
            tokens: Tokens::new(most, ROUNDING * most),
            ..Quota::default()
        };
        let mut quotas: Vec<_> = most.iter().map(quota).collect();
        for &(quota, amount) in demands.entries() {
            let quota = &mut quotas[quota as usize];
            (quota.users, quota.least) = (quota.users + 1, quota.least.min(amount));
        }
        let (mut classes, mut rank_of) = (FxHashMap::<Vec<u32>, u32>::default(), vec![0; by_rank.len()]);
        let class_of = |bundle| {
            let shared = demands.row(bundle).iter().map(|it| it.0).filter(|&it| quotas[it as usize].users > FEW_USERS);
            let next = classes.len() as u32;
            *classes.entry(shared.collect()).or_insert(next)
        };
        let class_of = (0..by_rank.len()).map(class_of).collect();
        by_rank.iter().zip(0..).for_each(|(&bundle, rank)| rank_of[bundle as usize] = rank);
        let ready = vec![Heap::new(); classes.len()];
        Self { demands, by_rank, rank_of, class_of, ready, quotas, turns: Heap::new(), running: Heap::new() }
    }

    fn run(mut self, timeline: &mut Timeline, mut stops: &[u32]) {
        let edges =
            timeline.after.iter().zip(0..).flat_map(|(after, bundle)| after.iter().map(move |&it| (it, bundle)));
        let followers = SparseRows::<u32>::new(timeline.after.len(), edges);
        let mut waits: Vec<_> = timeline.after.iter().map(Vec::len).collect();
        let (mut freed, mut now) = (Vec::from_iter((0..waits.len() as u32).filter(|&it| waits[it as usize] == 0)), 0.0);
        let mut held = Vec::new();
        loop {
            held.extend(freed.extract_if(.., |bundle| stops.first().is_some_and(|stop| *bundle >= *stop)));
            freed.sort_unstable_by_key(|&bundle| self.rank_of[bundle as usize]);
            freed.drain(..).for_each(|bundle| self.enter(bundle));
            self.start_all(now, timeline);
            let Some(&Reverse((next, _))) = self.running.peek() else {
                let Some((_, later)) = stops.split_first() else { return };
                (stops, freed) = (later, std::mem::take(&mut held));
                continue;
            };
            now = f64::from_bits(next);
            while let Some(&Reverse((_, bundle))) = self.running.peek().filter(|end| end.0.0 == next) {
                self.running.pop();
                self.finish(bundle, &mut freed);
                for &follower in followers.row(bundle as usize) {
                    waits[follower as usize] -= 1;
                    freed.extend((waits[follower as usize] == 0).then_some(follower));
                }
            }
        }
    }

    fn enter(&mut self, bundle: u32) {
        let (class, rank) = (self.class_of[bundle as usize], self.rank_of[bundle as usize]);
        if self.ready[class as usize].is_empty() {
            self.turns.push(Reverse((rank, Turn::Class(class))));
        }
        self.ready[class as usize].push(Reverse(rank));
    }

    fn finish(&mut self, bundle: u32, freed: &mut Vec<u32>) {
        for &(number, amount) in self.demands.row(bundle as usize) {
            let quota = &mut self.quotas[number as usize];
            quota.running -= 1;
            quota.room = if quota.running == 0 { quota.most } else { quota.room + amount };
            quota.tokens.give(bundle, amount);
            freed.append(&mut quota.bundles);
            self.offer(number);
        }
    }

    fn offer(&mut self, quota: u32) {
        let first = self.quotas[quota as usize].classes.peek();
        self.turns.extend(first.map(|&Reverse((rank, _))| Reverse((rank, Turn::Quota(quota)))));
    }

    fn next_class(&mut self, number: u32) -> Option<u32> {
        let quota = &mut self.quotas[number as usize];
        let Reverse((_, class)) =
            (quota.has_room(quota.least) && quota.misses < MOST_MISSES).then(|| quota.classes.pop())??;
        self.offer(number);
        Some(class)
    }

    fn start_all(&mut self, now: f64, timeline: &mut Timeline) {
        let mut refused = Vec::new();
        while let Some(Reverse((_, turn))) = self.turns.pop() {
            let class = match turn {
                Turn::Class(class) => Some(class),
                Turn::Quota(quota) => self.next_class(quota),
            };
            let Some((class, &Reverse(rank))) = class.and_then(|it| Some((it, self.ready[it as usize].peek()?))) else {
                continue;
            };
            let bundle = self.by_rank[rank as usize];
            let full = self.demands.row(bundle as usize).iter().find(|it| !self.quotas[it.0 as usize].has_room(it.1));
            match full.map(|it| (it.0 as usize, &mut self.quotas[it.0 as usize])) {
                Some((number, quota)) if quota.users > FEW_USERS => {
                    quota.misses += 1;
                    refused.push((number, rank, class));
                    continue;
                }
                Some((_, quota)) => quota.bundles.push(bundle),
                None => self.start(bundle, now, timeline),
            }
            self.ready[class as usize].pop();
            self.turns.extend(self.ready[class as usize].peek().map(|next| Reverse((next.0, Turn::Class(class)))));
        }
        for (number, rank, class) in refused {
            self.quotas[number].classes.push(Reverse((rank, class)));
            self.quotas[number].misses = 0;
        }
    }

    fn start(&mut self, bundle: u32, now: f64, timeline: &mut Timeline) {
        let after = &mut timeline.after[bundle as usize];
        for &(quota, amount) in self.demands.row(bundle as usize) {
            let quota = &mut self.quotas[quota as usize];
            (quota.room, quota.running) = (quota.room - amount, quota.running + 1);
            quota.tokens.take(amount, after);
        }
        after.sort_unstable();
        after.dedup();
        timeline.order.push(bundle);
        self.running.push(Reverse(((now + timeline.seconds[bundle as usize]).to_bits(), bundle)));
    }
}
