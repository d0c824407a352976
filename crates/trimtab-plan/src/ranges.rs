//! What the nodes of a graph can be while some cells of its loads are anywhere within given ranges.
//!
//! Only the keys that may differ from a base are visited.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use trimtab_ir::{AxisId, Fold, Interval, Key, Node, NodeId, Route, Values};

/// A node for which more keys than this would have to be visited is left unknown.
const MOST_KEYS: usize = 2_000_000;

/// A cell of a load, and the range that it is in.
pub(crate) type Given = (NodeId, Key, Interval);

/// Nonzero values, by where they are sent or by their key on a shared axis.
type Gathered = FxHashMap<Key, Vec<(Key, f64)>>;

pub(crate) struct Evaluator<'a> {
    pub base: &'a Values<'a>,
    /// Inputs first.
    pub nodes: Vec<NodeId>,
    /// By node and by input.
    gathered: Vec<[OnceCell<Option<Gathered>>; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Key,
    pub range: Interval,
    /// The entries that it depends on, among the `sources`; or for a load, its position among the given cells.
    sources: Result<Range<usize>, usize>,
}

pub(crate) struct Ranges {
    /// By node: its entries, sorted by key, unless it is unknown.
    spans: Vec<Option<Range<usize>>>,
    pub entries: Vec<Entry>,
    sources: Vec<usize>,
    /// By node: the positions of its entries, sorted by the second side of their keys.
    transposed: Vec<OnceCell<Vec<usize>>>,
}

/// A key of a node, an entry that reaches it, and what that brings.
type Arrival = (Key, usize, Interval);

impl Ranges {
    /// The positions of a node's entries, unless it is unknown. At any other key it is as in the base.
    pub fn of(&self, node: NodeId) -> Option<Range<usize>> {
        self.spans[node.index()].clone()
    }

    /// A node's range at a key, if it may differ from the base there.
    pub fn at(&self, node: NodeId, key: Key) -> Option<Interval> {
        let entries = &self.entries[self.of(node)?];
        entries.binary_search_by_key(&key, |entry| entry.key).ok().map(|at| entries[at].range)
    }

    /// The positions of a grid's entries whose key has `index` on a side.
    fn sharing(&self, node: NodeId, side: usize, index: u32) -> Vec<usize> {
        let (span, on) = (self.of(node).unwrap_or_default(), |entry: &Entry| entry.key.on(side));
        if side == 0 {
            let first = |index| span.start + self.entries[span.clone()].partition_point(|entry| on(entry) < index);
            return (first(index)..first(index + 1)).collect();
        }
        let sorted = self.transposed[node.index()].get_or_init(|| {
            let mut sorted: Vec<_> = span.collect();
            sorted.sort_by_key(|&at| on(&self.entries[at]));
            sorted
        });
        let first = |index| sorted.partition_point(|&at| on(&self.entries[at]) < index);
        sorted[first(index)..first(index + 1)].to_vec()
    }

    /// Adds the given cells that an entry depends on, by way of entries that `is_new` accepts.
    pub fn trace(&self, entry: usize, mut is_new: impl FnMut(usize) -> bool, cells: &mut Vec<usize>) {
        let mut pending = vec![entry];
        while let Some(entry) = pending.pop() {
            match &self.entries[entry].sources {
                _ if !is_new(entry) => {}
                Ok(sources) => pending.extend(&self.sources[sources.clone()]),
                Err(cell) => cells.push(*cell),
            }
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(base: &'a Values<'a>, nodes: Vec<NodeId>) -> Self {
        Self { gathered: base.graph().nodes().map(|_| Default::default()).collect(), base, nodes }
    }

    /// `cells` are sorted by node and key. `most` gives values that a line is known not to pass.
    pub fn evaluate(&self, cells: &[Given], most: &[(NodeId, &[f64])]) -> Ranges {
        let graph = self.base.graph();
        let mut ranges = Ranges {
            spans: vec![None; graph.nodes().len()],
            entries: Vec::new(),
            sources: Vec::new(),
            transposed: vec![OnceCell::new(); graph.nodes().len()],
        };
        for &node in &self.nodes {
            let (first, limits) = (ranges.entries.len(), Vec::from_iter(most.iter().filter(|it| it.0 == node)));
            let finished = |key: Key, mut range: Interval| {
                range.high = limits.iter().fold(range.high, |high, it| high.min(it.1[key.0 as usize])).max(range.low);
                range.single().is_none_or(|value| value != self.base.at(node, key)).then_some(range)
            };
            if let Node::Load(_) = graph.node(node) {
                let start = cells.partition_point(|cell| cell.0 < node);
                for (at, &(_, key, range)) in (start..).zip(&cells[start..]).take_while(|it| it.1.0 == node) {
                    ranges.entries.extend(finished(key, range).map(|range| Entry { key, range, sources: Err(at) }));
                }
            } else {
                let Some(mut arrivals) = self.arrivals(node, &ranges) else { continue };
                arrivals.sort_by_key(|arrival| arrival.0);
                for run in arrivals.chunk_by(|a, b| a.0 == b.0) {
                    let Some(range) = finished(run[0].0, self.combine(node, run, &ranges)) else { continue };
                    let sources = Ok(ranges.sources.len()..ranges.sources.len() + run.len());
                    ranges.sources.extend(run.iter().map(|arrival| arrival.1));
                    ranges.entries.push(Entry { key: run[0].0, range, sources });
                }
            }
            ranges.spans[node.index()] = Some(first..ranges.entries.len());
        }
        ranges
    }

    fn read(&self, ranges: &Ranges, node: NodeId, key: Key) -> Interval {
        ranges.at(node, key).unwrap_or_else(|| Interval::point(self.base.at(node, key)))
    }

    /// Where the entries of a node's inputs arrive. To a sum they bring their changes.
    fn arrivals(&self, node: NodeId, ranges: &Ranges) -> Option<Vec<Arrival>> {
        let (graph, mut arrivals) = (self.base.graph(), Vec::new());
        let (shape, sizes) = (graph.shape(node), graph.sizes(graph.shape(node)));
        graph.node(node).inputs().try_for_each(|input| ranges.of(input).map(drop))?;
        for (position, input) in graph.node(node).inputs().enumerate() {
            for (at, &Entry { key, range, .. }) in ranges.of(input)?.map(|at| (at, &ranges.entries[at])) {
                match graph.node(node) {
                    Node::Fold(Fold::Sum, route, _) => {
                        let change = range + Interval::point(-self.base.at(input, key));
                        route.targets(key, |to, weight| arrivals.push((to, at, change * Interval::point(weight))));
                    }
                    Node::Fold(_, route, _) => {
                        self.sent(node, route, input)?;
                        route.targets(key, |to, weight| arrivals.push((to, at, range * Interval::point(weight))));
                    }
                    &Node::Join(axis, a, b) => self.join(node, (axis, [a, b], position), at, ranges, &mut arrivals)?,
                    _ if graph.shape(input) == shape => arrivals.push((key, at, range)),
                    _ if graph.keys(shape) > MOST_KEYS * graph.keys(graph.shape(input)) => return None,
                    _ => {
                        let side = graph.shape(input).axis(0).and_then(|axis| shape.side_of(axis));
                        let along = |own| if side == Some(own) { key.0..key.0 + 1 } else { 0..sizes[own] as u32 };
                        arrivals.extend(along(0).flat_map(|row| along(1).map(move |it| (Key(row, it), at, range))));
                    }
                }
                if arrivals.len() > MOST_KEYS + 4 * ranges.entries.len() {
                    return None;
                }
            }
        }
        Some(arrivals)
    }

    fn combine(&self, node: NodeId, arrivals: &[Arrival], ranges: &Ranges) -> Interval {
        let (graph, key) = (self.base.graph(), arrivals[0].0);
        let read = |input| self.read(ranges, input, graph.shape(node).project(key, graph.shape(input)));
        match graph.node(node) {
            Node::Map(op, _) => op.range(arrivals[0].2),
            &Node::Zip(op, a, b) => op.range(read(a), read(b)),
            Node::Fold(fold @ Fold::Ranked { .. }, route, input) => {
                let sent = self.sent(node, route, *input).and_then(|all| all.get(&key)).into_iter().flatten();
                let fixed = sent.filter(|it| ranges.at(*input, it.0).is_none()).map(|it| it.1);
                let ranked = |end: fn(Interval) -> f64| {
                    let mut values: Vec<_> = fixed.clone().chain(arrivals.iter().map(|it| end(it.2))).collect();
                    values.retain(|&value| value != 0.0);
                    values.sort_unstable_by(|a, b| b.total_cmp(a));
                    fold.of_sorted(values.into_iter(), route.fan_in(graph.sizes(graph.shape(*input)), key))
                };
                Interval::new(ranked(|range| range.low), ranked(|range| range.high))
            }
            _ => Interval::point(self.base.at(node, key)) + arrivals.iter().fold(Interval::ZERO, |sum, it| sum + it.2),
        }
    }

    fn gather(&self, slot: (NodeId, usize), input: NodeId, add: impl Fn(&mut Gathered, Key, f64)) -> Option<&Gathered> {
        let (graph, mut all) = (self.base.graph(), Gathered::default());
        let is_listable = graph.background(input) == Interval::ZERO || graph.keys(graph.shape(input)) <= MOST_KEYS;
        let gather = || {
            is_listable.then(|| self.base.nonzero(input))?.into_iter().for_each(|(key, it)| add(&mut all, key, it));
            Some(all)
        };
        self.gathered[slot.0.index()][slot.1].get_or_init(gather).as_ref()
    }

    /// What the base sends to each key of a fold.
    fn sent(&self, node: NodeId, route: &Route, input: NodeId) -> Option<&Gathered> {
        self.gather((node, 0), input, |all, key, value| {
            route.targets(key, |to, weight| all.entry(to).or_default().push((key, weight * value)));
        })
    }

    /// The changes of the products that one entry of a join's input at `position` is in.
    fn join(
        &self,
        node: NodeId,
        (shared, inputs, position): (AxisId, [NodeId; 2], usize),
        at: usize,
        ranges: &Ranges,
        arrivals: &mut Vec<Arrival>,
    ) -> Option<()> {
        let (graph, [own, other]) = (self.base.graph(), [inputs[position], inputs[1 - position]]);
        let [own_side, other_side] = [own, other].map(|input| graph.shape(input).side_of(shared).unwrap_or(0));
        let cells = self.gather((node, 1 - position), other, |all, key, value| {
            all.entry(Key(key.on(other_side), 0)).or_default().push((key, value));
        })?;
        let Entry { key, range, .. } = ranges.entries[at];
        let side = usize::from(graph.shape(own).axis(1 - own_side) != graph.shape(node).axis(0));
        let target = |theirs: Key| Key::with(side, key.on(1 - own_side), theirs.on(1 - other_side));
        let before = self.base.at(own, key);
        for &(theirs, value) in cells.get(&Key(key.on(own_side), 0)).into_iter().flatten() {
            let change = range * Interval::point(value) + Interval::point(-before * value);
            arrivals.extend(ranges.at(other, theirs).is_none().then(|| (target(theirs), at, change)));
        }
        for partner in ranges.sharing(other, other_side, key.on(own_side)) {
            let theirs = &ranges.entries[partner];
            let change = range * theirs.range + Interval::point(-before * self.base.at(other, theirs.key));
            // Both entries arrive, so that either can be traced, but their product counts once.
            arrivals.push((target(theirs.key), at, if position == 0 { change } else { Interval::ZERO }));
        }
        Some(())
    }
}
