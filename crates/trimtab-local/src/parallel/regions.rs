//! Sharing the containers out among threads, so that their moves add up.

use trimtab_eval::Program;
use trimtab_ir::{AxisId, Graph, NOWHERE, Node, Route, SparseRows};
use trimtab_model::ContainerId;

use crate::disjoint_sets::DisjointSets;
use crate::params::regions::LEAST_BLOCKS;
use crate::random::Random;

/// Containers in blocks that are never split: those that share a place of some load, such as a rack, and those
/// whose places are linked.
#[derive(Debug)]
pub(crate) struct Blocks {
    members: SparseRows<ContainerId>,
    /// Whether moves in different blocks never change each other's prices.
    pub add_up: bool,
}

impl Blocks {
    /// `None` if there are too few for this many threads.
    pub fn of(graph: &Graph, program: &Program, states: usize) -> Option<Self> {
        let (block_of, count) = Self::numbered(graph, LEAST_BLOCKS * states)?;
        let members = SparseRows::new(count, block_of.iter().copied().zip((0..).map(ContainerId)));
        Some(Self { members, add_up: program.adds_up_over(&block_of) })
    }

    /// Each container's block, and their number, if there can be `least`.
    pub fn numbered(graph: &Graph, least: usize) -> Option<(Vec<u32>, usize)> {
        let containers = graph.containers();
        let mut parent: Vec<u32> = (0..containers as u32).collect();
        let mut seen = Vec::new();
        for node in graph.nodes() {
            let Node::Load(load) = graph.node(node) else { continue };
            let Some(axis) = load.place_axis.filter(|axis| !seen.contains(axis)) else { continue };
            seen.push(axis);
            // What is too coarse to keep whole is left to the check after each merge.
            let mut sets = vec![(0..graph.axis(axis).size() as u32).collect(), linked(graph, axis)];
            sets.dedup();
            for places in sets {
                let joined = joined(&parent, &load.place_of, &places);
                if joined.iter().zip(0..).filter(|&(&root, container)| root == container).count() >= least {
                    parent = joined;
                }
            }
        }
        let mut number = vec![0; containers];
        let roots = (0..containers).filter(|&container| parent[container] as usize == container);
        let count = roots.zip(0..).map(|(root, block)| number[root] = block).count();
        (count >= least).then(|| (parent.iter().map(|&root| number[root as usize]).collect(), count))
    }

    /// A random region for each state, of about equal sizes.
    pub fn deal(&self, states: usize, random: &mut Random) -> Vec<Vec<ContainerId>> {
        let mut order: Vec<_> = (0..self.members.rows()).collect();
        random.shuffle(&mut order);
        let mut regions = vec![Vec::new(); states];
        for block in order {
            if let Some(smallest) = regions.iter_mut().min_by_key(|region| region.len()) {
                smallest.extend(self.members.row(block));
            }
        }
        // Scans then read neighbours in memory.
        regions.iter_mut().for_each(|region| region.sort_unstable());
        regions
    }
}

/// For each place of an axis, one that stands for all those that some node links it with.
fn linked(graph: &Graph, axis: AxisId) -> Vec<u32> {
    let mut sets = DisjointSets::new(graph.axis(axis).size());
    for node in graph.nodes() {
        if let Node::Fold(_, Route::Along { from_side, to_side, links, .. }, input) = graph.node(node)
            && [graph.shape(*input).axis(*from_side), graph.shape(node).axis(*to_side)] == [Some(axis); 2]
        {
            links.iter().for_each(|(from, (to, _))| sets.join(from, to));
        }
    }
    sets.into_roots()
}

/// Each container's block, as one of its members, once those whose places are in the same set are joined too.
fn joined(parent: &[u32], place_of: &[u32], set_of_place: &[u32]) -> Vec<u32> {
    let (mut sets, mut first) = (DisjointSets(parent.to_vec()), vec![None; set_of_place.len()]);
    for (&place, container) in place_of.iter().zip(0..).filter(|pair| *pair.0 != NOWHERE) {
        sets.join(container, *first[set_of_place[place as usize] as usize].get_or_insert(container));
    }
    sets.into_roots()
}
