//! Finding the sums that each small group adds to by itself, and writing them as steps over one group's cells.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use trimtab_ir::{Fold, Graph, Interval, Load, MapOp, Node, NodeId, Route, Shape, SparseRows, Values, ZipOp};
use trimtab_model::ObjectId;

use crate::channel::Summand;
use crate::kernel::Lookup;

/// With more members, working a group out afresh is slower than following what a move changes.
pub(super) const MOST_MEMBERS: usize = 16;
/// Every move runs every step.
const MOST_STEPS: usize = 64;

/// How a register is filled from earlier ones. Register 0 holds the load. A value by group is repeated in every cell.
#[derive(Debug)]
pub(super) enum Step {
    Constant(Lookup),
    Map(MapOp, usize),
    Zip(ZipOp, usize, usize),
    /// From the group's cells to its one value.
    Fold(Fold, usize),
    /// From place to place.
    Gather(Links, usize),
}

#[derive(Debug)]
pub(super) struct Links {
    targets: SparseRows<(u32, f64)>,
    /// For each place, a bit for each of its targets, modulo 64.
    signatures: Vec<u64>,
}

impl Links {
    fn new(links: &SparseRows<(u32, f64)>) -> Self {
        let signature = |from| links.row(from).iter().fold(0, |bits, link| bits | 1 << (link.0 % 64));
        Self {
            targets: SparseRows::summed(links.rows(), links.iter()),
            signatures: (0..links.rows()).map(signature).collect(),
        }
    }

    /// Adds what `value` at the place `from` sends to each of `places` to the matching one of `sums`.
    #[inline]
    pub fn send(&self, from: u32, value: f64, places: &[u32], sums: &mut [f64]) {
        let signature = self.signatures[from as usize];
        for (sum, &to) in sums.iter_mut().zip(places).filter(|(_, to)| signature >> (*to % 64) & 1 == 1) {
            *sum += value * self.targets.find(from as usize, to).unwrap_or(0.0);
        }
    }
}

#[derive(Debug)]
pub(super) struct Output {
    pub summand: Summand,
    pub register: usize,
    pub is_by_cell: bool,
}

#[derive(Debug)]
pub(crate) struct GroupPlan {
    pub load: Load,
    /// The line of the groups.
    pub shape: Shape,
    pub(super) places: usize,
    /// Group → `(member, factor)`.
    pub(super) members: SparseRows<(ObjectId, f64)>,
    pub(super) steps: Vec<Step>,
    pub(super) outputs: Vec<Output>,
}

impl GroupPlan {
    /// A plan for each load that can have one, and the summands that none of them takes.
    pub fn all(graph: &Graph, summands: &[Summand]) -> (Vec<Self>, Vec<Summand>) {
        let (mut by_load, mut left_over) = (BTreeMap::<NodeId, Vec<Summand>>::new(), Vec::new());
        for &summand in summands {
            match sole_load(graph, summand.node) {
                Some(load) => by_load.entry(load).or_default().push(summand),
                None => left_over.push(summand),
            }
        }
        let (constants, mut plans) = (Values::new(graph, graph.initial()), Vec::new());
        for (load, summands) in by_load {
            let Some(mut writer) = Writer::new(&constants, load) else {
                left_over.extend(summands);
                continue;
            };
            left_over.extend(summands.into_iter().filter(|&summand| !writer.take(summand)));
            plans.extend(Some(writer.plan).filter(|plan| !plan.outputs.is_empty()));
        }
        (plans, left_over)
    }

    pub fn steps(&self) -> usize {
        self.steps.len()
    }
}

/// The load below a node, if there is just one.
fn sole_load(graph: &Graph, node: NodeId) -> Option<NodeId> {
    let (mut seen, mut pending, mut load) = (BTreeSet::new(), vec![node], None);
    while let Some(node) = pending.pop() {
        if matches!(graph.node(node), Node::Load(_)) && load.replace(node).is_some() {
            return None;
        }
        pending.extend(graph.node(node).inputs().filter(|&input| seen.insert(input)));
    }
    load
}

struct Writer<'a> {
    constants: &'a Values<'a>,
    grid: Shape,
    plan: GroupPlan,
    /// Each node's register, and what the node can be in the places where a group has nothing.
    known: FxHashMap<NodeId, (usize, Interval)>,
}

impl<'a> Writer<'a> {
    fn new(constants: &'a Values<'a>, node: NodeId) -> Option<Self> {
        let graph = constants.graph();
        let Node::Load(load) = graph.node(node) else { return None };
        let (groups, places) = (load.groups.as_ref()?, graph.axis(load.place_axis?).size());
        let pairs = groups.of_object.iter().map(|(object, (group, factor))| (group, (ObjectId(object), factor)));
        let members = SparseRows::new(graph.axis(groups.axis).size(), pairs);
        if places == 0 || (0..members.rows()).any(|group| members.row(group).len() > MOST_MEMBERS) {
            return None;
        }
        let (load, shape) = (load.clone(), Shape::Line(groups.axis));
        let plan = GroupPlan { load, shape, places, members, steps: Vec::new(), outputs: Vec::new() };
        let known = FxHashMap::from_iter([(node, (0, Interval::ZERO))]);
        Some(Self { constants, grid: graph.shape(node), plan, known })
    }

    /// Adds a summand to the plan, or changes nothing.
    fn take(&mut self, summand: Summand) -> bool {
        let (steps, is_by_cell) = (self.plan.steps.len(), self.constants.graph().shape(summand.node).is_grid());
        let written = self.write(summand.node).filter(|&(_, elsewhere)| !is_by_cell || elsewhere == Interval::ZERO);
        match written {
            Some((register, _)) => self.plan.outputs.push(Output { summand, register, is_by_cell }),
            None => {
                self.plan.steps.truncate(steps);
                self.known.retain(|_, known| known.0 <= steps);
            }
        }
        written.is_some()
    }

    fn write(&mut self, node: NodeId) -> Option<(usize, Interval)> {
        if let Some(&known) = self.known.get(&node) {
            return Some(known);
        }
        let (graph, side) = (self.constants.graph(), self.plan.load.group_side());
        let (shape, range) = (graph.shape(node), graph.range(node));
        let (step, elsewhere) = match *graph.node(node) {
            _ if graph.is_constant(node) => {
                (Step::Constant(Lookup::of_node(graph, self.constants, node, self.grid)), range)
            }
            _ if shape != self.grid && shape != self.plan.shape => return None,
            Node::Map(op, x) => self.write(x).map(|x| (Step::Map(op, x.0), op.range(x.1)))?,
            Node::Zip(op, a, b) => {
                let (a, b) = (self.write(a)?, self.write(b)?);
                (Step::Zip(op, a.0, b.0), op.range(a.1, b.1))
            }
            // Only the cells of the members are worked out, so no other may send anything.
            Node::Fold(fold, ref route, x) if graph.shape(x) == self.grid => {
                let (x, _) = self.write(x).filter(|x| x.1 == Interval::ZERO)?;
                match route {
                    Route::Keep(_) => (Step::Fold(fold, x), range),
                    Route::Along { from_side, links, .. } if fold == Fold::Sum && *from_side != side => {
                        (Step::Gather(Links::new(links), x), range)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        self.plan.steps.push(step);
        let written = (self.plan.steps.len(), elsewhere);
        self.known.insert(node, written);
        (self.plan.steps.len() <= MOST_STEPS).then_some(written)
    }
}
