//! From a graph to the plans of its tiers.

mod apart;
mod split;

use std::sync::Arc;

use split::Splitter;
use trimtab_ir::{Builder, Graph, NodeId};

use crate::channel::{Channel, Summand};
use crate::general::GeneralPlan;
use crate::kernel::KernelPlan;
use crate::reach::Reach;
use crate::screen::{BundlePlan, LanePlan, PairsPlan, VectorPlan};
use crate::small_groups::GroupPlan;

/// Every candidate pays for every lane, so further ones wait with the rest for the candidates that pass.
const MAX_LANES: usize = 64;
const MAX_PAIRS: usize = 8;

/// A sum that only guides a search: a node over all its keys, times a weight.
#[derive(Clone, Copy, Debug)]
pub struct Guide {
    /// What is summed.
    pub node: NodeId,
    /// The factor on the sum.
    pub weight: f64,
    /// Where it is kept.
    pub channel: Channel,
}

/// A graph, compiled for incremental evaluation. Any number of engines share one.
#[derive(Debug)]
pub struct Program {
    pub(crate) graph: Graph,
    pub(crate) summands: Vec<Summand>,
    pub(crate) lanes: Vec<Arc<LanePlan>>,
    pub(crate) vectors: Vec<Arc<VectorPlan>>,
    pub(crate) pairs: Vec<Arc<PairsPlan>>,
    pub(crate) bundles: Vec<Arc<BundlePlan>>,
    pub(crate) kernels: Vec<KernelPlan>,
    pub(crate) kernel_reach: Reach,
    pub(crate) groups: Vec<GroupPlan>,
    pub(crate) group_reach: Reach,
    pub(crate) general: GeneralPlan,
    /// By channel: whether anything that the screen does not see adds to it.
    pub(crate) in_rest: Vec<bool>,
}

impl Program {
    /// Compiles the terms and requirements of `graph`, and `guides`, whose nodes are in it too.
    pub fn new(graph: &Graph, guides: &[Guide]) -> Self {
        let summands = summands(graph, guides);
        let builder = Builder::extending(graph.clone());
        let mut splitter = Splitter::new(&builder);
        summands.iter().for_each(|&summand| splitter.add(summand));
        let vectors = splitter.vectors().into_iter().map(Arc::new).collect();
        let (kernels, left_over) = splitter.finish();
        match builder.finish() {
            Ok(extended) => {
                let program = Self::assemble(extended, summands, kernels, &left_over, GroupPlan::all);
                Self { vectors, ..program }
            }
            // Rearranging can overflow, or nest too deep, where the graph itself does not.
            Err(_) => Self::unfused(graph, guides),
        }
    }

    /// The same sums, all left to the general propagator.
    pub fn unfused(graph: &Graph, guides: &[Guide]) -> Self {
        let summands = summands(graph, guides);
        Self::assemble(graph.clone(), summands.clone(), Vec::new(), &summands, |_, all| (Vec::new(), all.to_vec()))
    }

    fn assemble(
        graph: Graph,
        summands: Vec<Summand>,
        fused: Vec<KernelPlan>,
        left_over: &[Summand],
        by_small_groups: impl FnOnce(&Graph, &[Summand]) -> (Vec<GroupPlan>, Vec<Summand>),
    ) -> Self {
        let (mut lanes, mut pairs, mut kernels) = (Vec::new(), Vec::new(), Vec::new());
        for kernel in fused {
            if lanes.len() < MAX_LANES && LanePlan::suits(&graph, &kernel) {
                lanes.push(Arc::new(LanePlan::new(&graph, kernel)));
            } else if let Some(plan) = (pairs.len() < MAX_PAIRS).then(|| PairsPlan::of(&graph, &kernel)).flatten() {
                pairs.push(Arc::new(plan));
            } else {
                kernels.push(kernel);
            }
        }
        let mut in_rest = vec![false; Channel::count(graph.levels())];
        let channels = kernels.iter().flat_map(KernelPlan::channels).chain(left_over.iter().map(|sum| sum.channel));
        channels.for_each(|channel| in_rest[channel.index()] = true);
        let kernel_reach = Reach::new(&graph, &kernels.iter().map(|kernel| &kernel.load).collect::<Vec<_>>());
        let (groups, left_over) = by_small_groups(&graph, left_over);
        let group_reach = Reach::new(&graph, &groups.iter().map(|plan| &plan.load).collect::<Vec<_>>());
        let general = GeneralPlan::new(&graph, &left_over);
        let bundles = BundlePlan::all(&graph, &lanes);
        Self {
            graph,
            summands,
            lanes,
            vectors: Vec::new(),
            pairs,
            bundles,
            kernels,
            kernel_reach,
            groups,
            group_reach,
            general,
            in_rest,
        }
    }

    /// The graph that was compiled, with whatever nodes compiling added.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Whether the screen misses some of what moves do to a channel.
    pub fn is_in_rest(&self, channel: Channel) -> bool {
        self.in_rest[channel.index()]
    }

    /// Whether anything but a lane adds to a channel.
    pub fn is_off_lanes(&self, channel: Channel) -> bool {
        let of_vectors = self.vectors.iter().flat_map(|vector| &vector.pieces).map(|piece| piece.1);
        self.is_in_rest(channel)
            || self.pairs.iter().flat_map(|pairs| pairs.channels()).chain(of_vectors).any(|to| to == channel)
    }

    /// The numbers of parts on the screen, of kernels, of loads by small groups, and of stages of the general propagator.
    pub fn tiers(&self) -> [usize; 4] {
        [
            self.lanes.len() + self.vectors.len() + self.pairs.len(),
            self.kernels.len(),
            self.groups.len(),
            self.general.stages(),
        ]
    }

    /// Roughly how many lanes' worth of work the screen takes for one candidate.
    pub fn screen_work(&self) -> usize {
        let vectors: usize = self.vectors.iter().map(|vector| 1 + vector.chunks()).sum();
        self.lanes.len() + vectors + self.pairs.iter().map(|pairs| 1 + pairs.degree() / 8).sum::<usize>()
    }

    /// Roughly how many lanes' worth of work the rest takes for one object's move.
    pub fn rest_work(&self) -> usize {
        let groups: usize = self.groups.iter().take(8).map(|plan| 2 + plan.steps() / 4).sum();
        2 * self.kernels.len().min(8) + groups + 4 * self.general.stages().min(32)
    }
}

fn summands(graph: &Graph, guides: &[Guide]) -> Vec<Summand> {
    let sum = |node, weight, channel| Summand { node, weight, channel, counts: channel == Channel::BROKEN };
    let terms = graph.terms().iter().map(|term| sum(term.node, term.weight, Channel::level(term.level)));
    let requirements = graph.requirements().iter();
    let excesses = requirements.flat_map(|must| [Channel::BROKEN, Channel::EXCESS].map(|to| sum(must.node, 1.0, to)));
    excesses.chain(terms).chain(guides.iter().map(|guide| sum(guide.node, guide.weight, guide.channel))).collect()
}
