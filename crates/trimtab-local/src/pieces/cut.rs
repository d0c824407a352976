//! Which containers and which objects go into each piece.

use rustc_hash::FxHashMap;
use trimtab_ir::{Counting, Graph, Groups, NOWHERE, Node, SparseRows, Values};
use trimtab_model::{ContainerId, ObjectId};

use super::attraction::{Tie, ties};
use super::separable::{loads, places_of, tied_groups};
use crate::disjoint_sets::DisjointSets;
use crate::multilevel::{Links, divide};
use crate::parallel::Blocks;
use crate::params::pieces::{LEAST_BLOCKS, SCATTERED, SWAPS_PER_BLOCK, TIES_FIRST};
use crate::random::Random;

pub(super) struct Cutter {
    block_of: Vec<u32>,
    blocks: usize,
    pieces: usize,
    /// Only one piece at a time may move the members of one of these.
    tied_groups: Vec<Groups>,
    /// What should be in one piece: pairs of objects, and larger groups.
    ties: Vec<Tie>,
    large_groups: Vec<Groups>,
}

/// By piece: its containers, and the objects that it may move.
pub(super) struct Cut {
    pub containers: SparseRows<ContainerId>,
    pub objects: SparseRows<ObjectId>,
}

impl Cutter {
    /// For a problem that comes apart by its containers, each of which keeps its objects.
    pub fn by_place(graph: &Graph, wanted: usize) -> Option<Self> {
        Self::new(graph, wanted, false).filter(|cutter| cutter.ties.is_empty())
    }

    /// For a problem in which no move counts, and objects that belong together are all over the fleet. Nothing of such
    /// a `start` is worth keeping, so it can be cut by its groups.
    pub fn by_group(graph: &Graph, wanted: usize, start: &[ContainerId]) -> Option<Self> {
        let is_free = graph.nowhere().is_none() && loads(graph).all(|load| load.counting == Counting::After);
        let cutter =
            (is_free && loads(graph).any(|it| it.groups.is_some())).then(|| Self::new(graph, wanted, true))??;
        let block = |object: u32| cutter.block_of[start[object as usize].index()];
        let together = cutter.ties.iter().filter(|&&(a, b, _)| block(a) == block(b)).count();
        ((together as f64) < (SCATTERED + 2.0 / cutter.blocks as f64) * cutter.ties.len() as f64).then_some(cutter)
    }

    fn new(graph: &Graph, wanted: usize, allows_groups: bool) -> Option<Self> {
        let (block_of, blocks) = Blocks::numbered(graph, 2 * LEAST_BLOCKS)?;
        let (tied_groups, (ties, large_groups)) = (tied_groups(graph, &block_of, allows_groups)?, ties(graph));
        Some(Self { block_of, blocks, pieces: wanted.min(blocks / LEAST_BLOCKS), tied_groups, ties, large_groups })
    }

    /// The ties between nodes, if each object is part of one.
    fn ties_between(&self, nodes: usize, node_of: &[u32]) -> Links {
        let ends = self.ties.iter().map(|&(a, b, weight)| (node_of[a as usize], node_of[b as usize], weight));
        let both_ways =
            ends.filter(|tie| tie.0 != tie.1).flat_map(|(a, b, weight)| [(a, (b, weight)), (b, (a, weight))]);
        SparseRows::new(nodes, both_ways)
    }

    /// Each object's unit, and their sizes. Groups are kept whole, as far as that leaves many units for each piece.
    fn units(&self, objects: usize) -> (Vec<u32>, Vec<f64>) {
        let (mut sets, mut sizes) = (DisjointSets::new(objects), vec![1.0; objects]);
        for groups in self.tied_groups.iter().chain(&self.large_groups) {
            let mut firsts = FxHashMap::default();
            for (object, (group, _)) in groups.of_object.iter() {
                let [a, b] = [*firsts.entry(group).or_insert(object), object].map(|it| sets.root(it));
                let size = sizes[a as usize] + sizes[b as usize];
                if a != b && size * (LEAST_BLOCKS * self.pieces) as f64 <= objects as f64 {
                    sets.join(a, b);
                    sizes[sets.root(a) as usize] = size;
                }
            }
        }
        let (roots, mut number, mut kept) = (sets.into_roots(), vec![0; objects], Vec::new());
        for root in (0..objects).filter(|&object| roots[object] as usize == object) {
            number[root] = kept.len() as u32;
            kept.push(sizes[root]);
        }
        (roots.iter().map(|&root| number[root as usize]).collect(), kept)
    }

    /// Divides the objects by their ties, and moves each that is not in a container of its piece to one that is.
    pub fn regroup(&self, values: &Values<'_>, random: &mut Random) -> (Cut, Vec<ContainerId>) {
        let (mut assignment, piece_of) = (values.assignment().to_vec(), self.deal(values, None, random));
        let (containers, (unit_of, sizes)) = (self.containers(&piece_of), self.units(assignment.len()));
        let mut rooms = vec![0.0; self.pieces];
        assignment.iter().for_each(|at| rooms[piece_of[self.block_of[at.index()] as usize] as usize] += 1.0);
        let of_unit =
            divide(self.ties_between(sizes.len(), &unit_of), sizes, rooms, assignment.len() / self.blocks, random);
        let pieces = Vec::from_iter(unit_of.iter().map(|&unit| of_unit[unit as usize]));
        // Each takes the place of one that leaves, so that no container gets many more than it had.
        let is_astray = |&(at, &piece): &(&ContainerId, &u32)| piece_of[self.block_of[at.index()] as usize] != piece;
        let left = values.assignment().iter().zip(&pieces).filter(is_astray);
        let vacated = left.map(|(&at, _)| (piece_of[self.block_of[at.index()] as usize], at));
        let (vacated, mut taken) = (SparseRows::new(self.pieces, vacated), vec![0; self.pieces]);
        for (at, &piece) in assignment.iter_mut().zip(&pieces).filter(|(at, piece)| is_astray(&(at, piece))) {
            let (piece, turn) = (piece as usize, &mut taken[piece as usize]);
            let any = || containers.row(piece)[*turn % containers.row(piece).len()];
            *at = vacated.row(piece).get(*turn).copied().unwrap_or_else(any);
            *turn += 1;
        }
        (Cut { containers, objects: self.movable(&pieces, random) }, assignment)
    }

    /// Each object goes with its container.
    pub fn cut(&self, values: &Values<'_>, random: &mut Random) -> Cut {
        let blocks: Vec<_> = values.assignment().iter().map(|at| self.block_of[at.index()]).collect();
        let by_ties = (!self.ties.is_empty()).then(|| {
            let rooms = vec![self.blocks as f64 / self.pieces as f64; self.pieces];
            divide(self.ties_between(self.blocks, &blocks), vec![1.0; self.blocks], rooms, 1, random)
        });
        let piece_of = self.deal(values, by_ties, random);
        let pieces = Vec::from_iter(blocks.iter().map(|&block| piece_of[block as usize]));
        Cut { containers: self.containers(&piece_of), objects: self.movable(&pieces, random) }
    }

    fn containers(&self, piece_of: &[u32]) -> SparseRows<ContainerId> {
        let pieces = self.block_of.iter().map(|&block| piece_of[block as usize]);
        SparseRows::new(self.pieces, pieces.zip((0..).map(ContainerId)))
    }

    /// A group that a rule ties across pieces belongs to one of them, and its members in the others stay put.
    fn movable(&self, pieces: &[u32], random: &mut Random) -> SparseRows<ObjectId> {
        let mut is_movable = vec![true; pieces.len()];
        for groups in &self.tied_groups {
            let count = groups.of_object.entries().iter().map(|entry| entry.0 as usize + 1).max().unwrap_or(0);
            let mut owners = vec![(0, 0); count];
            for (object, (group, _)) in groups.of_object.iter() {
                let (owner, members) = &mut owners[group as usize];
                *members += 1;
                *owner = if random.one_in(*members) { pieces[object as usize] } else { *owner };
            }
            for (object, (group, _)) in groups.of_object.iter() {
                is_movable[object as usize] &= owners[group as usize].0 == pieces[object as usize];
            }
        }
        let all = pieces.iter().copied().zip((0..).map(ObjectId));
        SparseRows::new(self.pieces, all.filter(|(_, object)| is_movable[object.index()]))
    }

    /// Each block's piece. Every piece gets its share of each load and of each capacity, so none lacks room or work.
    /// A division `by_ties` is changed only where it is far from that.
    fn deal(&self, values: &Values<'_>, by_ties: Option<Vec<u32>>, random: &mut Random) -> Vec<u32> {
        let (amounts, worthwhile) = (self.amounts(values), if by_ties.is_some() { TIES_FIRST } else { 0.0 });
        let mut piece_of: Vec<_> = (0..self.blocks).map(|block| block % self.pieces).collect();
        random.shuffle(&mut piece_of);
        piece_of.iter_mut().zip(by_ties.into_iter().flatten()).for_each(|(piece, tied)| *piece = tied as usize);
        let mut sums = vec![vec![0.0; self.pieces]; amounts.len()];
        for (sums, amounts) in sums.iter_mut().zip(&amounts) {
            sums.fill(-amounts.iter().sum::<f64>() / self.pieces as f64);
            piece_of.iter().zip(amounts).for_each(|(&piece, amount)| sums[piece] += amount);
        }
        // Blocks trade places where that lowers the squares of what their pieces have too much or too little.
        for _ in 0..SWAPS_PER_BLOCK * self.blocks {
            let (a, b) = (random.below(self.blocks), random.below(self.blocks));
            let (from, to) = (piece_of[a], piece_of[b]);
            let change = |(sums, of): (&Vec<f64>, &Vec<f64>)| (of[a] - of[b]) * (of[a] - of[b] + sums[to] - sums[from]);
            if sums.iter().zip(&amounts).map(change).sum::<f64>() < -worthwhile {
                for (sums, of) in sums.iter_mut().zip(&amounts) {
                    (sums[from], sums[to]) = (sums[from] - (of[a] - of[b]), sums[to] + (of[a] - of[b]));
                }
                piece_of.swap(a, b);
            }
        }
        piece_of.into_iter().map(|piece| piece as u32).collect()
    }

    /// By block, each excess by place and each plain load, in units of how much it varies.
    fn amounts(&self, values: &Values<'_>) -> Vec<Vec<f64>> {
        let (graph, is_used, mut all) = (values.graph(), values.graph().nodes_in_use(), Vec::new());
        for node in graph.nodes().filter(|node| is_used[node.index()] && !graph.is_constant(*node)) {
            let is_excess = matches!(graph.node(node), Node::Zip(trimtab_ir::ZipOp::Subtract, ..));
            let is_plain = matches!(graph.node(node), Node::Load(load) if load.counting == Counting::After);
            let Some(load) = places_of(graph, node).filter(|_| is_excess || is_plain) else { continue };
            let (mut by_place, mut by_block) = (values.family(node).values().to_vec(), vec![0.0; self.blocks]);
            for (&place, container) in
                load.place_of.iter().zip((0..).map(ContainerId)).filter(|pair| *pair.0 != NOWHERE)
            {
                by_block[self.block_of[container.index()] as usize] += std::mem::take(&mut by_place[place as usize]);
            }
            let mean = by_block.iter().sum::<f64>() / self.blocks as f64;
            let spread =
                (by_block.iter().map(|amount| (amount - mean).powi(2)).sum::<f64>() / self.blocks as f64).sqrt();
            all.extend(
                (spread > 1e-9 * mean.abs()).then(|| by_block.iter().map(|amount| (amount - mean) / spread).collect()),
            );
        }
        all
    }
}
