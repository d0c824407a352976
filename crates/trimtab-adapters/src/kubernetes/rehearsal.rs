//! Trying the evictions against a scheduler that picks the destinations itself.
//!
//! The real one takes a node that fits and is among the emptiest, by scores that no dump shows in full. So each rehearsal
//! picks at random among the emptiest that fit, and a node is given up only if its pods found room in every one.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use trimtab_eval::{Channel, Engine, Move, Program};
use trimtab_ir::{Graph, TOLERANCE};
use trimtab_model::{ContainerId, ObjectId, Problem};

/// How many rehearsals in a row must pass.
const REHEARSALS: usize = 12;
/// Among very many evictions some always fail. So after this many, a rehearsal that keeps under a hundredth is the last.
const MOST_EVICTIONS: usize = 150_000;
/// So many of the emptiest nodes are tried first, and about so many of the rest. The scheduler samples large clusters too.
const SAMPLING: (usize, usize) = (8, 64);
/// The scheduler is taken to choose among this many of the emptiest nodes that fit.
const CHOICE: usize = 4;
/// The resources by which the scheduler judges how empty a node is.
const SCORED: [&str; 2] = ["cpu", "memory"];

pub(super) struct Rehearsal<'a> {
    problem: &'a Problem,
    start: Engine,
    levels: usize,
    /// By scored resource: each node's capacity.
    capacities: Vec<(&'a str, Arc<[f64]>)>,
}

impl<'a> Rehearsal<'a> {
    /// `graph` has the problem's constraints, and `start` is where the pods are once the Pending ones have their places.
    pub fn new(problem: &'a Problem, graph: &Graph, start: &[ContainerId]) -> Self {
        let scored = SCORED.into_iter().filter(|name| problem.dimension(name).is_some());
        let capacities =
            scored.map(|name| (name, problem.capacities(name, problem.container_scope()).values)).collect();
        Self {
            problem,
            start: Engine::new(Arc::new(Program::new(graph, &[])), start),
            levels: graph.levels(),
            capacities,
        }
    }

    fn share(&self, pod: ObjectId, node: ContainerId) -> f64 {
        let share = |(name, room): &(&str, Arc<[f64]>)| {
            Some(self.problem.dimension(name)?.size(0, pod, node) / room.get(node.index())?.max(1.0))
        };
        self.capacities.iter().filter_map(share).sum()
    }

    fn fits(&self, engine: &mut Engine, pod: ObjectId, node: ContainerId) -> bool {
        let mut changes = vec![0.0; Channel::count(self.levels)];
        engine.preview(&[Move { object: pod, to: node }], &mut changes);
        changes[Channel::BROKEN.index()] <= 0.0 && changes[Channel::EXCESS.index()] <= TOLERANCE
    }

    /// Pods that have the fewest places go first, and of those the largest, while there is still room for them.
    pub fn order(&self, pods: &mut [(ObjectId, ContainerId)], going: &BTreeSet<ContainerId>) {
        let (mut engine, all) = (self.start.clone(), (0..self.problem.containers().len() as u32).map(ContainerId));
        let staying = Vec::from_iter(all.filter(|node| !going.contains(node)));
        let sample = Vec::from_iter(staying.iter().copied().step_by(staying.len().div_ceil(48).max(1)));
        pods.sort_by_cached_key(|&(pod, from)| {
            let places = sample.iter().filter(|&&node| self.fits(&mut engine, pod, node)).count();
            (
                4 * places > sample.len(),
                std::cmp::Reverse((1e6 * self.share(pod, sample.first().copied().unwrap_or(from))) as u64),
                pod,
            )
        });
    }

    /// Takes nodes out of `going` until the rest can go. Gives each with the pod that found no room.
    pub fn prune(
        &self,
        pods: &[(ObjectId, ContainerId)],
        going: &mut BTreeSet<ContainerId>,
    ) -> Vec<(ContainerId, ObjectId)> {
        let (mut kept, mut passed) = (Vec::new(), 0);
        for count in 1.. {
            let before = kept.len();
            self.rehearse(pods, going, &mut kept, ChaCha8Rng::seed_from_u64(count as u64));
            passed = if kept.len() == before { passed + 1 } else { 0 };
            let is_enough = count * pods.len() > MOST_EVICTIONS && 100 * (kept.len() - before) <= going.len();
            if passed == REHEARSALS || is_enough {
                break;
            }
        }
        kept
    }

    fn rehearse(
        &self,
        pods: &[(ObjectId, ContainerId)],
        going: &mut BTreeSet<ContainerId>,
        kept: &mut Vec<(ContainerId, ObjectId)>,
        mut random: ChaCha8Rng,
    ) {
        let (mut engine, mut fullness) = (self.start.clone(), vec![0.0; self.problem.containers().len() + 1]);
        for (pod, &node) in (0..).map(ObjectId).zip(self.start.placement().assignment()) {
            fullness[node.index()] += self.share(pod, node);
        }
        // The bits of numbers that are not negative sort as the numbers do.
        let entry = |fullness: &[f64], node: ContainerId| (fullness[node.index()].max(0.0).to_bits(), node);
        let open = (0..self.problem.containers().len() as u32).map(ContainerId).filter(|node| !going.contains(node));
        let mut open = BTreeSet::from_iter(open.map(|node| entry(&fullness, node)));
        for &(pod, from) in pods {
            if !going.contains(&from) {
                continue;
            }
            let (nodes, mut fits) = (open.iter().map(|entry| entry.1), |&node: &_| self.fits(&mut engine, pod, node));
            let stride = open.len() / SAMPLING.1 + 1;
            let sample = nodes.clone().take(SAMPLING.0).chain(nodes.clone().skip(SAMPLING.0).step_by(stride));
            let chosen = sample.filter(&mut fits).take(random.random_range(1..=CHOICE)).last();
            let Some(to) = chosen.or_else(|| nodes.skip(SAMPLING.0).find(fits)) else {
                going.remove(&from);
                open.insert(entry(&fullness, from));
                kept.push((from, pod));
                continue;
            };
            engine.apply(&[Move { object: pod, to }]);
            open.remove(&entry(&fullness, to));
            fullness[to.index()] += self.share(pod, to);
            fullness[from.index()] -= self.share(pod, from);
            open.insert(entry(&fullness, to));
        }
    }
}
