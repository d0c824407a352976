//! Pointwise formulas on grids: the cells that are held one by one, and the absent ones by the class.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Values;
use crate::{Family, Formula, Interval, Key, NodeId, Shape, SparseRows};

const LANES: usize = 32;

/// Absent cells of one row or column that all have the same value.
pub(super) struct AbsentRun<'a> {
    pub side: usize,
    /// The index on `side` that they share.
    pub kept: u32,
    /// Indices on the other side, among which `count` are absent.
    pub among: &'a [u32],
    pub count: usize,
    pub value: f64,
}

impl Values<'_> {
    fn grid_formula(&self, node: NodeId) -> Formula {
        Formula::of(self.graph, node, |input| !self.graph.shape(input).is_grid())
    }

    pub(super) fn pointwise_grid(&self, node: NodeId) -> Family {
        let formula = self.grid_formula(node);
        let supports = formula.inputs.iter().filter_map(|&input| self.family(input).cells());
        let cells = supports.cloned().reduce(union).unwrap_or_default();
        let values = self.run(&formula, self.graph.shape(node), &cells, true);
        Family::sparse(cells, values)
    }

    /// What a grid would be at these keys if all the grids below it were absent.
    pub(super) fn background_at(&self, node: NodeId, keys: &[Key]) -> Vec<f64> {
        match self.graph.background(node).single() {
            Some(value) => vec![value; keys.len()],
            None => self.run(&self.grid_formula(node), self.graph.shape(node), keys, false),
        }
    }

    /// If `with_grids`, then `keys` are sorted and include every cell that a grid among the inputs holds.
    fn run(&self, formula: &Formula, shape: Shape, keys: &[Key], with_grids: bool) -> Vec<f64> {
        let mut registers = vec![[0.0; LANES]; formula.registers()];
        let mut cursors = vec![0; formula.inputs.len()];
        let mut results = Vec::with_capacity(keys.len());
        for keys in keys.chunks(LANES) {
            for ((&input, lanes), cursor) in formula.inputs.iter().zip(&mut registers).zip(&mut cursors) {
                let family = self.family(input);
                let values = family.values();
                match (self.graph.shape(input), family.cells()) {
                    (Shape::Line(axis), _) => {
                        let side = shape.side_of(axis).unwrap_or(0);
                        lanes.iter_mut().zip(keys).for_each(|(lane, key)| *lane = values[key.on(side) as usize]);
                    }
                    (_, None) => lanes.fill(values[0]),
                    (_, Some(cells)) if with_grids => {
                        for (lane, key) in lanes.iter_mut().zip(keys) {
                            let held = cells.get(*cursor) == Some(key);
                            *lane = if held { values[*cursor] } else { 0.0 };
                            *cursor += usize::from(held);
                        }
                    }
                    (_, Some(_)) => {}
                }
            }
            results.extend(&formula.run(&mut registers)[..keys.len()]);
        }
        results
    }

    /// The indices on `side`, sorted into classes that no line in the formula tells apart.
    fn classes(&self, formula: &Formula, shape: Shape, side: usize) -> (Vec<u32>, SparseRows<u32>) {
        let mut class_of = vec![0_u32; self.graph.sizes(shape)[side]];
        let mut count = usize::from(!class_of.is_empty());
        let on_side = |input: &&NodeId| Some(self.graph.shape(**input)) == shape.axis(side).map(Shape::Line);
        for &input in formula.inputs.iter().filter(on_side) {
            let mut refined = FxHashMap::default();
            for (class, value) in class_of.iter_mut().zip(self.family(input).values().iter()) {
                let next = refined.len() as u32;
                *class = *refined.entry((*class, value.to_bits())).or_insert(next);
            }
            count = refined.len();
        }
        let members = SparseRows::new(count, class_of.iter().copied().zip(0..));
        (class_of, members)
    }

    /// Visits the absent cells of a grid that are not 0, by rows or columns as `side` says, or else as is quicker.
    pub(super) fn for_each_absent_run(&self, node: NodeId, side: Option<usize>, visit: &mut dyn FnMut(AbsentRun<'_>)) {
        let shape = self.graph.shape(node);
        if !shape.is_grid() || self.graph.background(node) == Interval::ZERO {
            return;
        }
        let (formula, sizes) = (self.grid_formula(node), self.graph.sizes(shape));
        let classes = [0, 1].map(|side| self.classes(&formula, shape, side));
        let work = |side: usize| sizes[side] * classes[1 - side].1.rows();
        let side = side.unwrap_or(usize::from(work(1) < work(0)));
        let (class_of, members) = &classes[1 - side];
        let held = self.family(node).iter().map(|(key, _)| (key.on(side), class_of[key.on(1 - side) as usize]));
        let held = SparseRows::new(sizes[side], held);
        let mut counts = vec![0; members.rows()];
        for alike in (0..classes[side].1.rows()).map(|class| classes[side].1.row(class)) {
            let samples: Vec<Key> = (0..members.rows()).map(|c| Key::with(side, alike[0], members.row(c)[0])).collect();
            let mut nonzero: Vec<_> = self.run(&formula, shape, &samples, false).into_iter().enumerate().collect();
            nonzero.retain(|&(_, value)| value != 0.0);
            for &kept in alike {
                held.row(kept as usize).iter().for_each(|&class| counts[class as usize] += 1);
                for &(class, value) in &nonzero {
                    let among = members.row(class);
                    if among.len() > counts[class] {
                        visit(AbsentRun { side, kept, among, count: among.len() - counts[class], value });
                    }
                }
                held.row(kept as usize).iter().for_each(|&class| counts[class as usize] = 0);
            }
        }
    }
}

fn union(a: Arc<[Key]>, b: Arc<[Key]>) -> Arc<[Key]> {
    let (large, small) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    if Arc::ptr_eq(&large, &small) || small.is_empty() {
        return large;
    }
    // The stable sort finds the two sorted runs and merges them.
    let mut keys = [&large[..], &small[..]].concat();
    keys.sort_by_key(|key| key.packed());
    keys.dedup();
    if keys.len() == large.len() { large } else { keys.into() }
}
