//! What a row allows of each load below it, found by undoing its formula step by step.
//!
//! From `max(load - 10, 0) / 4 ≤ 0` follows `load ≤ 10`. A value that is not constant is taken at whatever suits the
//! row best, so a bound may be too wide but is never too narrow. Every proof by counting rests on these, and
//! they tell a plan where an object must not park.

use crate::{
    AxisId, Counting, Fold, Graph, Interval, Key, Load, MapOp, NOWHERE, Node, NodeId, Route, TOLERANCE, Values, ZipOp,
};
use trimtab_model::{ContainerId, ObjectId, Policy};

/// Shared nodes can have very many paths to them, so only this many nodes are visited below a row.
const MOST_VISITS: usize = 512;
/// A vector has a load and a maximum for each index, so those count this many times less.
const INDICES_PER_VISIT: usize = 32;
/// The share of a value by which rounding may have moved it.
const ROUNDING: f64 = 1e-12;

/// The values that one load may take if one constraint is to hold.
pub struct Bound<'a> {
    /// The constraint's position in the graph.
    pub constraint: usize,
    /// The load's node.
    pub node: NodeId,
    /// The load.
    pub load: &'a Load,
    /// From the row down: each node, and which of its inputs leads on to the load.
    path: Vec<(NodeId, usize)>,
    /// What is allowed at each place, if that is the same for all groups.
    pub by_place: Option<Vec<Interval>>,
    /// The least that all objects together can add: below 0 if some sizes are.
    pub least: f64,
}

/// The bounds that the policies set.
pub fn of_policies<'a>(values: &Values<'a>) -> Vec<Bound<'a>> {
    below(values, values.graph().requirements().iter().map(|must| (must.constraint, must.node)))
}

/// The bounds that are met when every constraint that is not `SOFT` holds in full.
pub fn of_rows<'a>(values: &Values<'a>) -> Vec<Bound<'a>> {
    let firm = values.graph().constraints().iter().enumerate().filter(|(_, rule)| rule.policy != Policy::Soft);
    below(values, firm.flat_map(|(at, rule)| rule.rows.iter().map(move |rows| (at, rows.judged))))
}

/// The bounds that keep each of `roots` from being positive, each on behalf of a constraint.
pub fn below<'a>(values: &Values<'a>, roots: impl Iterator<Item = (usize, NodeId)>) -> Vec<Bound<'a>> {
    let (graph, mut bounds) = (values.graph(), Vec::new());
    for (constraint, root) in roots {
        let mut pending = vec![(root, Vec::new())];
        let mut visits = 0;
        while let Some((node, path)) = pending.pop().filter(|_| visits < MOST_VISITS * INDICES_PER_VISIT) {
            let is_of_vector = matches!(graph.node(node), Node::Load(_) | Node::Zip(ZipOp::Max, ..));
            visits += if is_of_vector { 1 } else { INDICES_PER_VISIT };
            if let Node::Load(load) = graph.node(node) {
                bounds.extend(Bound::new(values, constraint, (node, load), path));
                continue;
            }
            for (side, input) in graph.node(node).inputs().enumerate() {
                if passes_down(graph, node, input) {
                    pending.push((input, [&path[..], &[(node, side)]].concat()));
                }
            }
        }
    }
    bounds
}

/// Whether a bound on each key of `node` says something of each key of `input`.
fn passes_down(graph: &Graph, node: NodeId, input: NodeId) -> bool {
    !graph.is_constant(input)
        && match graph.node(node) {
            Node::Map(..) | Node::Zip(..) => graph.shape(input) == graph.shape(node),
            Node::Fold(Fold::Sum, Route::All | Route::Keep(_), _) => graph.range(input).low >= 0.0,
            Node::Fold(Fold::MAX, Route::All | Route::Keep(_), _) => true,
            _ => false,
        }
}

impl<'a> Bound<'a> {
    fn new(
        values: &Values<'a>,
        constraint: usize,
        (node, load): (NodeId, &'a Load),
        path: Vec<(NodeId, usize)>,
    ) -> Option<Self> {
        let (graph, range) = (values.graph(), values.graph().range(node));
        // The range of a sum over everything says nothing of what a part of it can be.
        let is_grand_total = load.counting == Counting::After && load.place_axis.is_none() && load.groups.is_none();
        if is_grand_total && !load.place_of.contains(&NOWHERE) {
            return None;
        }
        let mut bound = Self { constraint, node, load, path, by_place: None, least: range.low.min(0.0) };
        if !load.groups.as_ref().is_some_and(|groups| bound.varies_along(graph, groups.axis)) {
            let allowed = |place| bound.work_out(values, bound.key(place, 0));
            let table: Vec<_> = (0..bound.places(graph) as u32).map(allowed).collect();
            if table.iter().all(|allowed| allowed.low <= range.low && allowed.high >= range.high) {
                return None;
            }
            bound.by_place = Some(table);
        }
        Some(bound)
    }

    fn varies_along(&self, graph: &Graph, axis: AxisId) -> bool {
        let mut inputs = self.path.iter().flat_map(|&(node, _)| graph.node(node).inputs());
        inputs.any(|input| {
            graph.is_constant(input)
                && graph.range(input).single().is_none()
                && graph.shape(input).side_of(axis).is_some()
        })
    }

    /// The number of the load's places.
    pub fn places(&self, graph: &Graph) -> usize {
        self.load.place_axis.map_or(1, |axis| graph.axis(axis).size())
    }

    /// The load's key for a group at a place.
    pub fn key(&self, place: u32, group: u32) -> Key {
        Key::with(self.load.group_side(), group, place)
    }

    /// Holds the load at `key` whenever the constraint is met.
    pub fn allowed(&self, values: &Values<'_>, key: Key) -> Interval {
        match &self.by_place {
            Some(table) => table[key.on(1 - self.load.group_side()) as usize],
            None => self.work_out(values, key),
        }
    }

    /// Whether `object` in `container` passes the bound all by itself.
    pub fn bans(&self, values: &Values<'_>, object: ObjectId, container: ContainerId) -> bool {
        let mut is_over = false;
        self.load.cells(values.graph(), object, container, |key, size| {
            is_over |= size + self.least * (1.0 + ROUNDING) > self.allowed(values, key).high;
        });
        is_over
    }

    /// Whether `object`, on its way from one container to another, passes the bound where it arrives, beside what is
    /// `held` there. Coming back to where it started counts as an arrival too.
    pub fn is_passed_by_arrival(
        &self,
        values: &Values<'_>,
        object: ObjectId,
        (from, to): (ContainerId, ContainerId),
        held: impl Fn(Key) -> f64,
    ) -> bool {
        let (load, start) = (self.load, values.graph().start(self.load.origin)[object.index()]);
        let counts = match load.counting {
            Counting::After | Counting::During => true,
            Counting::New => [start, from].iter().any(|at| load.region_of[at.index()] != load.region_of[to.index()]),
            Counting::Old | Counting::Stayed => false,
        };
        let place = load.place_of[to.index()];
        let groups = load.groups.as_ref().map_or(&[(0, 1.0)][..], |groups| groups.of_object.row(object.index()));
        let is_over = |&(group, factor): &(u32, f64)| {
            let (key, size) = (self.key(place, group), factor * load.sizes.of(object, to));
            size > 0.0 && size + held(key) > self.allowed(values, key).high
        };
        counts && place != NOWHERE && groups.iter().any(is_over)
    }

    fn work_out(&self, values: &Values<'_>, key: Key) -> Interval {
        let graph = values.graph();
        let other = |node: NodeId| match graph.range(node) {
            range if range.single().is_some() || !graph.is_constant(node) => range,
            _ => Interval::point(values.at(node, graph.shape(self.node).project(key, graph.shape(node)))),
        };
        let undo = |result: Interval, &(node, side): &(NodeId, usize)| match *graph.node(node) {
            Node::Map(op, _) => before_map(op, result),
            Node::Zip(op, a, b) => before_zip(op, result, other([b, a][side]), side),
            _ => at_most(result.high),
        };
        let allowed = self.path.iter().fold(at_most(TOLERANCE), undo);
        Interval::new(allowed.low - ROUNDING * allowed.low.abs(), allowed.high + ROUNDING * allowed.high.abs())
    }
}

fn at_most(high: f64) -> Interval {
    Interval::new(f64::NEG_INFINITY, high)
}

/// Holds every argument whose result is in `result`.
fn before_map(op: MapOp, result: Interval) -> Interval {
    let high = result.high.max(0.0);
    let low_if = |is_bound: bool, low: f64| if is_bound { low } else { f64::NEG_INFINITY };
    match op {
        MapOp::Positive => Interval::new(low_if(result.low > 0.0, result.low), high),
        MapOp::Abs => Interval::new(-high, high),
        MapOp::Square => Interval::new(-high.sqrt(), high.sqrt()),
        MapOp::Power(exponent) => at_most(high.powf(1.0 / exponent)),
        MapOp::Step => {
            Interval::new(low_if(result.low > 0.0, TOLERANCE), if high < 1.0 { TOLERANCE } else { f64::INFINITY })
        }
        MapOp::RoundUp => at_most(result.high + TOLERANCE),
    }
}

/// Holds every argument on `side` whose result can be in `result`, when the other argument is in `other`.
fn before_zip(op: ZipOp, result: Interval, other: Interval, side: usize) -> Interval {
    let has_one_sign = other.low > 0.0 || other.high < 0.0;
    // A sum may have rounded a small argument away.
    let blurred = |ends: Interval| {
        let blur = |end: f64| if end.is_finite() { 4.0 * f64::EPSILON * end.abs() } else { 0.0 };
        Interval::new(ends.low - blur(ends.low), ends.high + blur(ends.high))
    };
    match (op, side) {
        (ZipOp::Add, _) => blurred(result) + -blurred(other),
        (ZipOp::Subtract, 0) => blurred(result) + blurred(other),
        (ZipOp::Subtract, _) => blurred(other) + -blurred(result),
        (ZipOp::Multiply, _) if has_one_sign => result * Interval::around([1.0 / other.low, 1.0 / other.high]),
        (ZipOp::Divide, 0) if has_one_sign => result * other,
        (ZipOp::Max, _) => at_most(result.high),
        (ZipOp::Min, _) => Interval::new(result.low, if other.low > result.high { result.high } else { f64::INFINITY }),
        _ => Interval::ANY,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: [f64; 9] = [-7.0, -1.0, -0.25, 0.0, 1e-11, 0.5, 1.0, 2.5, 1e6];

    fn holds(range: Interval, value: f64) -> bool {
        let slack = ROUNDING * value.abs();
        range.low - slack <= value && value <= range.high + slack
    }

    #[test]
    fn undoing_a_step_never_loses_the_argument() {
        use MapOp::*;
        use ZipOp::*;
        for (x, y) in SAMPLES.into_iter().flat_map(|x| SAMPLES.map(|y| (x, y))) {
            for op in [Positive, Abs, Square, Power(1.5), Step, RoundUp] {
                assert!(holds(before_map(op, Interval::point(op.apply(x))), x), "{op:?} of {x}");
            }
            for op in [Add, Subtract, Multiply, Divide, Min, Max] {
                let result = Interval::point(op.apply(x, y));
                assert!(holds(before_zip(op, result, Interval::point(y), 0), x), "{op:?} of {x} and {y}");
                assert!(holds(before_zip(op, result, Interval::point(x), 1), y), "{op:?} of {x} and {y}");
            }
        }
    }
}
