//! A run of pointwise nodes as a short program.

use rustc_hash::FxHashMap;

use super::{Graph, MapOp, Node, NodeId, ZipOp};

/// One instruction of a [`Formula`]. Its operands are registers, and its result is the next register.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A function of one register.
    Map(MapOp, u32),
    /// A function of two registers.
    Zip(ZipOp, u32, u32),
}

/// How a node's value at one key follows from its inputs at that key.
///
/// The first registers hold the inputs, each step fills one more, and the last holds the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    /// The nodes that are read. Those with fewer axes than the result are repeated along the others.
    pub inputs: Vec<NodeId>,
    /// The instructions, in order.
    pub steps: Vec<Step>,
}

impl Formula {
    /// The formula of `root`. It reaches down through `Map` and `Zip` nodes, except those for which `is_input` holds.
    pub fn of(graph: &Graph, root: NodeId, is_input: impl Fn(NodeId) -> bool) -> Self {
        let (mut inputs, mut inner, mut pending) = (Vec::new(), Vec::new(), vec![root]);
        let mut register = FxHashMap::default();
        while let Some(node) = pending.pop() {
            if register.insert(node, 0).is_some() {
                continue;
            }
            if graph.node(node).is_pointwise() && !is_input(node) {
                inner.push(node);
                pending.extend(graph.node(node).inputs());
            } else {
                inputs.push(node);
            }
        }
        // A node is numbered after its inputs.
        inner.sort_unstable();
        inputs.sort_unstable();
        register.extend(inputs.iter().chain(&inner).copied().zip(0..));
        let steps = inner.iter().filter_map(|&node| match *graph.node(node) {
            Node::Map(op, x) => Some(Step::Map(op, register[&x])),
            Node::Zip(op, a, b) => Some(Step::Zip(op, register[&a], register[&b])),
            _ => None,
        });
        Self { steps: steps.collect(), inputs }
    }

    /// The number of registers.
    #[inline]
    pub fn registers(&self) -> usize {
        self.inputs.len() + self.steps.len()
    }

    /// Runs `N` evaluations side by side. The caller has filled the registers of the inputs.
    #[inline]
    pub fn run<const N: usize>(&self, registers: &mut [[f64; N]]) -> [f64; N] {
        #[inline(always)]
        fn map<const N: usize>(op: MapOp, x: &[f64; N]) -> [f64; N] {
            let mut values = *x;
            values.iter_mut().for_each(|value| *value = op.apply(*value));
            values
        }
        #[inline(always)]
        fn zip<const N: usize>(op: ZipOp, a: &[f64; N], b: &[f64; N]) -> [f64; N] {
            let mut values = *a;
            for lane in 0..N {
                values[lane] = op.apply(a[lane], b[lane]);
            }
            values
        }
        for (at, &step) in (self.inputs.len()..).zip(&self.steps) {
            let read = |register: u32| &registers[register as usize];
            // Naming each operation lets the compiler choose it once for all lanes.
            registers[at] = match step {
                Step::Map(MapOp::Positive, x) => map(MapOp::Positive, read(x)),
                Step::Map(MapOp::Step, x) => map(MapOp::Step, read(x)),
                Step::Map(MapOp::Square, x) => map(MapOp::Square, read(x)),
                Step::Map(op, x) => map(op, read(x)),
                Step::Zip(ZipOp::Add, a, b) => zip(ZipOp::Add, read(a), read(b)),
                Step::Zip(ZipOp::Subtract, a, b) => zip(ZipOp::Subtract, read(a), read(b)),
                Step::Zip(ZipOp::Multiply, a, b) => zip(ZipOp::Multiply, read(a), read(b)),
                Step::Zip(ZipOp::Max, a, b) => zip(ZipOp::Max, read(a), read(b)),
                Step::Zip(ZipOp::Divide, a, b) => zip(ZipOp::Divide, read(a), read(b)),
                Step::Zip(op, a, b) => zip(op, read(a), read(b)),
            };
        }
        registers[self.registers() - 1]
    }
}
