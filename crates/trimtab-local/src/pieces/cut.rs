//! Whether a problem can be searched in pieces, and which containers go into each.

use trimtab_ir::{Counting, Fold, Graph, Load, NOWHERE, Node, NodeId, Route, Shape, Sizes, Values};
use trimtab_model::ContainerId;

use crate::parallel::Blocks;
use crate::params::pieces::{LEAST_BLOCKS, SWAPS_PER_BLOCK};
use crate::random::Random;

pub(super) struct Cutter {
    block_of: Vec<u32>,
    blocks: usize,
    pub pieces: usize,
}

impl Cutter {
    /// For up to `wanted` pieces. `None` unless every object can find as good a place in any one piece as in all, and
    /// what the pieces do adds up.
    pub fn new(graph: &Graph, wanted: usize) -> Option<Self> {
        let (block_of, blocks) = Blocks::numbered(graph, 2 * LEAST_BLOCKS)?;
        let is_whole = |load: &Load| {
            let mut block_of_place =
                vec![NOWHERE; graph.containers().max(load.place_axis.map_or(1, |it| graph.axis(it).size()))];
            let mut placed = load.place_of.iter().zip(&block_of).filter(|pair| *pair.0 != NOWHERE);
            placed.all(|(&place, &block)| {
                [block, NOWHERE].contains(&std::mem::replace(&mut block_of_place[place as usize], block))
            })
        };
        // By node: whether each key depends on one block alone, and whether it is a sum of such keys and of loads.
        let (mut is_local, mut adds_up) = (Vec::<bool>::new(), Vec::<bool>::new());
        for node in graph.nodes() {
            let (inputs, is_constant) = (|| graph.node(node).inputs(), graph.is_constant(node));
            let varying: Vec<_> = inputs().filter(|&input| !graph.is_constant(input)).collect();
            let is_aligned = varying.iter().all(|&input| graph.shape(input) == graph.shape(node));
            let local = match graph.node(node) {
                Node::Load(load) => !matches!(load.sizes, Sizes::ByPlace(_)) && is_whole(load),
                other => {
                    is_constant || (other.is_pointwise() && is_aligned && varying.iter().all(|it| is_local[it.index()]))
                }
            };
            adds_up.push(
                local
                    || match graph.node(node) {
                        Node::Load(load) => !matches!(load.sizes, Sizes::ByPlace(_)) && load.groups.is_none(),
                        Node::Fold(Fold::Sum, Route::All, input) => adds_up[input.index()],
                        Node::Fold(Fold::Sum, Route::Keep(_), input) => {
                            is_by_place(graph, node) && adds_up[input.index()]
                        }
                        other => other.is_pointwise() && is_aligned && varying.iter().all(|it| adds_up[it.index()]),
                    },
            );
            is_local.push(local);
        }
        let can_keep = |node: NodeId| is_local[node.index()] || is_of_one_plain_load(graph, node);
        let rows = graph.constraints().iter().filter(|it| it.comes_first).flat_map(|it| &it.rows);
        let suits = graph.terms().iter().all(|term| adds_up[term.node.index()])
            && graph.requirements().iter().all(|must| can_keep(must.node))
            && rows.clone().all(|rows| can_keep(rows.judged));
        suits.then_some(Self { block_of, blocks, pieces: wanted.min(blocks / LEAST_BLOCKS) })
    }

    /// Each container's piece. Every piece gets its share of each load and of each capacity, so none lacks room or work.
    pub fn cut(&self, values: &Values<'_>, random: &mut Random) -> Vec<u32> {
        let amounts = self.amounts(values);
        let mut piece_of: Vec<_> = (0..self.blocks).map(|block| block % self.pieces).collect();
        random.shuffle(&mut piece_of);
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
            if sums.iter().zip(&amounts).map(change).sum::<f64>() < 0.0 {
                for (sums, of) in sums.iter_mut().zip(&amounts) {
                    (sums[from], sums[to]) = (sums[from] - (of[a] - of[b]), sums[to] + (of[a] - of[b]));
                }
                piece_of.swap(a, b);
            }
        }
        self.block_of.iter().map(|&block| piece_of[block as usize] as u32).collect()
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

/// For a line by place: a load that has those places.
fn places_of(graph: &Graph, line: NodeId) -> Option<&Load> {
    graph.nodes().find_map(|node| match graph.node(node) {
        Node::Load(load) if load.place_axis.map(Shape::Line) == Some(graph.shape(line)) => Some(load),
        _ => None,
    })
}

fn is_by_place(graph: &Graph, line: NodeId) -> bool {
    places_of(graph, line).is_some()
}

/// Whether a node only bends one load that has no groups, so that its limit can be divided.
fn is_of_one_plain_load(graph: &Graph, mut node: NodeId) -> bool {
    loop {
        let mut varying = graph.node(node).inputs().filter(|&input| !graph.is_constant(input));
        node = match (graph.node(node), varying.next(), varying.next()) {
            (Node::Load(load), ..) => return load.groups.is_none() && !matches!(load.sizes, Sizes::ByPlace(_)),
            (Node::Map(..) | Node::Zip(..), Some(input), None) if graph.shape(input) == graph.shape(node) => input,
            _ => return false,
        };
    }
}
