//! Nodes that combine keys.

use std::collections::BTreeMap;
use std::ops::Range;

use trimtab_ir::{AxisId, Key, NodeId, Route, SparseRows};

use super::{Changes, Linearizer, find, remainder};
use crate::circuit::Linear;
use crate::limits::Halt;

/// For each key that a change reaches: what arrives there, and what that is at the base.
type Arrivals = BTreeMap<Key, Vec<(Linear, f64)>>;

impl Linearizer<'_> {
    fn arrivals(&mut self, route: &Route, input: NodeId) -> Result<Arrivals, Halt> {
        let mut arrivals = Arrivals::new();
        for (key, value) in self.changes(input)?.iter() {
            let at_base = self.at_base.at(input, *key);
            route.targets(*key, |target, weight| {
                arrivals.entry(target).or_default().push((value.clone() * weight, at_base * weight));
                self.circuit.size += 1;
            });
            self.limits.check(self.circuit.size)?;
        }
        Ok(arrivals)
    }

    fn add_up(&mut self, node: NodeId, arrivals: Arrivals) -> Result<Changes, Halt> {
        let sums = arrivals.into_iter().map(|(key, parts)| {
            self.begin(node, key)?;
            let rest = remainder(self.at_base.at(node, key), parts.iter().map(|part| part.1));
            Ok((key, self.circuit.sum(parts.into_iter().map(|part| part.0)) + rest))
        });
        sums.collect()
    }

    pub(super) fn sum(&mut self, node: NodeId, route: &Route, input: NodeId) -> Result<Changes, Halt> {
        let arrivals = self.arrivals(route, input)?;
        self.add_up(node, arrivals)
    }

    pub(super) fn ranked(
        &mut self,
        node: NodeId,
        ranks: Range<usize>,
        route: &Route,
        input: NodeId,
    ) -> Result<Changes, Halt> {
        let (arrivals, changes) = (self.arrivals(route, input)?, self.changes(input)?);
        if arrivals.is_empty() {
            return Ok(Vec::new());
        }
        let mut fixed: BTreeMap<Key, Vec<f64>> = arrivals.keys().map(|&key| (key, Vec::new())).collect();
        for (key, value) in self.at_base.nonzero(input).into_iter().filter(|cell| find(&changes, cell.0).is_none()) {
            route.targets(key, |target, weight| {
                fixed.get_mut(&target).into_iter().for_each(|list| list.push(weight * value))
            });
        }
        let sizes = self.graph.sizes(self.graph.shape(input));
        let folded = arrivals.into_iter().zip(fixed.into_values()).map(|((key, varying), mut fixed)| {
            self.begin(node, key)?;
            let zeros = route.fan_in(sizes, key) - varying.len() - fixed.len();
            fixed.extend(std::iter::repeat_n(0.0, zeros.min(ranks.end)));
            // A constant that has enough others above it never reaches a rank that counts.
            fixed.sort_by(|a, b| b.total_cmp(a));
            fixed.truncate(ranks.end);
            let items = varying.into_iter().map(|item| item.0).chain(fixed.into_iter().map(Linear::from));
            Ok((key, self.circuit.ranked(items.collect(), ranks.start, ranks.end)))
        });
        folded.collect()
    }

    pub(super) fn join(&mut self, node: NodeId, shared: AxisId, inputs: [NodeId; 2]) -> Result<Changes, Halt> {
        let changes = [self.changes(inputs[0])?, self.changes(inputs[1])?];
        let sides = inputs.map(|input| self.graph.shape(input).side_of(shared).unwrap_or(0));
        // For each index on the shared axis, the cells that vary or are not 0, and whether they vary.
        let [lefts, rights] = [0, 1].map(|at| {
            let fixed =
                self.at_base.nonzero(inputs[at]).into_iter().filter(|cell| find(&changes[at], cell.0).is_none());
            let cells: Vec<_> =
                changes[at].iter().map(|cell| (cell.0, true)).chain(fixed.map(|cell| (cell.0, false))).collect();
            SparseRows::new(self.graph.axis(shared).size(), cells.iter().map(|&cell| (cell.0.on(sides[at]), cell)))
        });
        let left_side = usize::from(self.graph.shape(inputs[0]).axis(1 - sides[0]) != self.graph.shape(node).axis(0));
        let mut arrivals = Arrivals::new();
        for (index, (left, left_varies)) in lefts.iter() {
            // The cells that vary come first.
            for &(right, _) in rights.row(index as usize).iter().take_while(|right| left_varies || right.1) {
                let target = Key::with(left_side, left.on(1 - sides[0]), right.on(1 - sides[1]));
                self.begin(node, target)?;
                let (a, b) = (self.value(inputs[0], &changes[0], left), self.value(inputs[1], &changes[1], right));
                let at_base = self.at_base.at(inputs[0], left) * self.at_base.at(inputs[1], right);
                arrivals.entry(target).or_default().push((self.circuit.product(&a, &b), at_base));
            }
        }
        self.add_up(node, arrivals)
    }
}
