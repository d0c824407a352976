//! Choosing preferred leaders: as even as the replicas allow, and of those choices the one that changes fewest.
//!
//! It is a flow of least cost between brokers. Handing a partition over from one of its brokers to another is an edge.
//! Level by level, each broker that is short of the level takes one more, along a cheapest path from a broker that is
//! above it. Filling the lower levels first makes the counts even, and cheapest paths keep the changes fewest.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

/// One partition's choice.
pub(super) struct Choice {
    /// The brokers that may lead it; at least one.
    pub brokers: Vec<usize>,
    /// The one that leads it now, which need not be among them.
    pub present: Option<usize>,
}

impl Choice {
    fn cost(&self, broker: usize) -> i32 {
        i32::from(self.present != Some(broker))
    }
}

/// The partitions that one broker could hand to another, at one cost.
struct Edge {
    from: usize,
    to: usize,
    cost: i32,
    /// Those that `from` has lost since are dropped when they are met.
    partitions: Vec<usize>,
}

struct Flow<'a> {
    choices: &'a [Choice],
    leaders: Vec<usize>,
    counts: Vec<usize>,
    edges: Vec<Edge>,
    /// By broker: the edges that leave it.
    leaving: Vec<Vec<usize>>,
    numbers: FxHashMap<(usize, usize, i32), usize>,
}

/// The leader of each partition, among `brokers` brokers.
pub(super) fn choose(choices: &[Choice], brokers: usize) -> Vec<usize> {
    let mut flow = Flow {
        choices,
        leaders: vec![0; choices.len()],
        counts: vec![0; brokers],
        edges: Vec::new(),
        leaving: vec![Vec::new(); brokers],
        numbers: FxHashMap::default(),
    };
    for (partition, choice) in choices.iter().enumerate() {
        let cheapest = choice.brokers.iter().min_by_key(|&&broker| (choice.cost(broker), flow.counts[broker]));
        flow.give(partition, *cheapest.expect("a partition has a replica"));
    }
    // A broker that no path reaches at one level is not reached at a higher one.
    let (mut open, mut level): (Vec<_>, _) = ((0..brokers).collect(), 1);
    while flow.counts.iter().any(|&count| count >= level) {
        flow.fill(level, &mut open);
        level += 1;
    }
    flow.leaders
}

impl Flow<'_> {
    fn give(&mut self, partition: usize, from: usize) {
        let choice = &self.choices[partition];
        self.leaders[partition] = from;
        self.counts[from] += 1;
        for &to in choice.brokers.iter().filter(|&&to| to != from) {
            let cost = choice.cost(to) - choice.cost(from);
            let number = *self.numbers.entry((from, to, cost)).or_insert_with(|| {
                self.leaving[from].push(self.edges.len());
                self.edges.push(Edge { from, to, cost, partitions: Vec::new() });
                self.edges.len() - 1
            });
            self.edges[number].partitions.push(partition);
        }
    }

    /// A partition that can go along an edge now.
    fn carried(&mut self, edge: usize) -> Option<usize> {
        let Edge { from, partitions, .. } = &mut self.edges[edge];
        while partitions.pop_if(|partition| self.leaders[*partition] != *from).is_some() {}
        partitions.last().copied()
    }

    /// Raises the `open` brokers to `level`, the cheapest first, and drops those that cannot be raised.
    fn fill(&mut self, level: usize, open: &mut Vec<usize>) {
        while open.iter().any(|&broker| self.counts[broker] < level) {
            let (costs, last_edges) = self.cheapest_paths(level);
            open.retain(|&broker| self.counts[broker] >= level || costs[broker] < i32::MAX);
            let short: Vec<_> = open.iter().copied().filter(|&broker| self.counts[broker] < level).collect();
            let least = short.iter().map(|&broker| costs[broker]).min();
            for &broker in short.iter().filter(|&&broker| Some(costs[broker]) == least) {
                self.hand_over(broker, level, &last_edges);
            }
        }
    }

    /// By broker: the cost of the cheapest path from one that is above `level`, and its last edge.
    fn cheapest_paths(&mut self, level: usize) -> (Vec<i32>, Vec<Option<usize>>) {
        let mut is_waiting: Vec<_> = self.counts.iter().map(|&count| count > level).collect();
        let mut costs: Vec<_> = is_waiting.iter().map(|&is_above| if is_above { 0 } else { i32::MAX }).collect();
        let mut queue: VecDeque<_> = (0..costs.len()).filter(|&broker| is_waiting[broker]).collect();
        let mut last_edges = vec![None; costs.len()];
        while let Some(from) = queue.pop_front() {
            is_waiting[from] = false;
            for at in 0..self.leaving[from].len() {
                let edge = self.leaving[from][at];
                let (to, cost) = (self.edges[edge].to, costs[from] + self.edges[edge].cost);
                if cost < costs[to] && self.carried(edge).is_some() {
                    (costs[to], last_edges[to]) = (cost, Some(edge));
                    if !std::mem::replace(&mut is_waiting[to], true) {
                        queue.push_back(to);
                    }
                }
            }
        }
        (costs, last_edges)
    }

    /// Gives `broker` one more, unless an earlier handover has used up a part of its path.
    fn hand_over(&mut self, mut broker: usize, level: usize, last_edges: &[Option<usize>]) {
        let mut path = Vec::new();
        while let Some(edge) = last_edges[broker] {
            let Some(partition) = self.carried(edge) else { return };
            path.push((partition, broker));
            broker = self.edges[edge].from;
        }
        if self.counts[broker] > level {
            for (partition, to) in path {
                self.counts[self.leaders[partition]] -= 1;
                self.give(partition, to);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The sum of the squared counts, which is least when they are even, and the number of changes.
    fn worth(choices: &[Choice], leaders: &[usize]) -> (usize, i32) {
        let count = |broker: &usize| leaders.iter().filter(|&leader| leader == broker).count();
        (leaders.iter().map(count).sum(), choices.iter().zip(leaders).map(|(choice, &to)| choice.cost(to)).sum())
    }

    fn best(choices: &[Choice], chosen: &mut Vec<usize>) -> (usize, i32) {
        let Some(next) = choices.get(chosen.len()) else { return worth(choices, chosen) };
        let with = |&broker: &usize| {
            chosen.push(broker);
            (best(choices, chosen), chosen.pop()).0
        };
        next.brokers.iter().map(with).min().unwrap()
    }

    #[test]
    fn no_choice_is_more_even_or_as_even_with_fewer_changes() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..2000 {
            let (brokers, partitions) = (rng.random_range(1..7), rng.random_range(1..11));
            let choice = |_| {
                let mut some: Vec<usize> = (0..brokers).collect();
                some.shuffle(&mut rng);
                some.truncate(rng.random_range(1..4));
                // Low numbers lead most, so that there is much to hand over.
                let present = if rng.random_bool(0.8) { some.iter().min().copied() } else { Some(brokers - 1) };
                Choice { brokers: some, present }
            };
            let choices: Vec<_> = (0..partitions).map(choice).collect();
            let leaders = choose(&choices, brokers);
            assert!(choices.iter().zip(&leaders).all(|(choice, leader)| choice.brokers.contains(leader)));
            assert_eq!(worth(&choices, &leaders), best(&choices, &mut Vec::new()));
        }
    }
}
