//! Costs and limits on whether two objects share a place, kept as a weighted graph of the objects.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use trimtab_ir::{Counting, Graph, Interval, Key, Load, NOWHERE, Node, Sizes, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use crate::kernel::{KernelPlan, Lookup, Piece};
use crate::rows::{RowSet, Rows};
use crate::{Channel, Move};

const STILL: u32 = u32::MAX;

/// What a pair adds to a channel while both its objects are in a place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Costs {
    together: f64,
    apart: f64,
}

impl Costs {
    #[inline(always)]
    fn at(self, own: u32, other: u32, nowhere: u32) -> f64 {
        match () {
            _ if own == nowhere || other == nowhere => 0.0,
            _ if own == other => self.together,
            _ => self.apart,
        }
    }
}

#[derive(Debug)]
pub(crate) struct PairsPlan {
    pub load: Load,
    /// Container → key. Those that have none get the one past the last.
    key_of: Vec<u32>,
    keys: u32,
    /// Object → where its edges start. Each pair is an edge of both its objects, and they are sorted by the other.
    starts: Vec<u32>,
    others: Vec<ObjectId>,
    /// By channel, and then by edge.
    costs: Vec<(Channel, Vec<Costs>)>,
}

impl PairsPlan {
    /// The plan of a kernel whose groups are pairs, and that cannot tell the places apart.
    pub fn of(graph: &Graph, kernel: &KernelPlan) -> Option<Self> {
        let (load, side) = (&kernel.load, kernel.load.group_side());
        let (groups, keys) = (load.groups.as_ref()?, graph.axis(load.place_axis?).size() as u32);
        let count = graph.axis(groups.axis).size();
        let is_by_group = |piece: &Piece| {
            let mut constants = [&piece.scale, &piece.shift, &piece.gain].into_iter().chain(&piece.floor);
            constants.all(|it| {
                matches!(it, Lookup::Uniform(_)) || matches!(it, Lookup::Line { side: by, .. } if *by == side)
            })
        };
        let starts_at_zero = |sum| graph.node(sum).inputs().all(|cells| graph.background(cells) == Interval::ZERO);
        let suits = load.counting == Counting::After
            && !matches!(load.sizes, Sizes::ByPlace(_))
            && groups.of_object.entries().len() <= 2 * count
            && kernel.pieces.iter().all(|(piece, _)| is_by_group(piece))
            && kernel.rollups.iter().all(|rollup| {
                matches!(graph.node(rollup.sum), Node::Fold(..))
                    && rollup.side == Some(side)
                    && starts_at_zero(rollup.sum)
                    && rollup.inner.iter().all(is_by_group)
            });
        if !suits {
            return None;
        }
        let size = |object: u32, factor: f64| (object, factor * load.sizes.of(ObjectId(object), ContainerId(0)));
        let members =
            SparseRows::new(count, groups.of_object.iter().map(|(object, (group, by))| (group, size(object, by))));
        let mut channels: Vec<Channel> = kernel.channels().collect();
        channels.sort_by_key(|channel| channel.index());
        channels.dedup();

        let (mut pairs, mut costs, is_always_placed) = (Vec::new(), Vec::new(), !load.place_of.contains(&NOWHERE));
        for group in 0..count as u32 {
            let value = |channel, cells: &[f64]| value_of(kernel, Key::with(side, group, 0), group, channel, cells);
            let members = members.row(group as usize);
            // A subproblem has pairs whose other object is outside it. Those cost the same in every place.
            if members.len() == 1 && is_always_placed {
                continue;
            } else if members.len() > 2 || members.iter().any(|it| channels.iter().any(|&to| value(to, &[it.1]) != 0.0))
            {
                return None;
            }
            if let [(a, x), (b, y)] = *members {
                let pair = pairs.len() as u32 / 2;
                pairs.extend([(a, (b, pair)), (b, (a, pair))]);
                costs.extend(
                    channels.iter().map(|&to| Costs { together: value(to, &[x + y]), apart: value(to, &[x, y]) }),
                );
            }
        }
        let key_of = load.place_of.iter().map(|&place| place.min(keys)).collect();
        let by_channel = channels.iter().map(|&channel| (channel, Vec::new())).collect();
        let mut plan =
            Self { load: load.clone(), key_of, keys, starts: vec![0], others: Vec::new(), costs: by_channel };
        let listed = SparseRows::new(graph.objects(), pairs.iter().copied());
        for object in 0..graph.objects() {
            let mut row = listed.row(object).to_vec();
            row.sort_unstable();
            for repeats in row.chunk_by(|a, b| a.0 == b.0) {
                plan.others.push(ObjectId(repeats[0].0));
                for (at, (_, edges)) in plan.costs.iter_mut().enumerate() {
                    let each = repeats.iter().map(|&(_, pair)| costs[pair as usize * channels.len() + at]);
                    let (together, apart) = (each.clone().map(|it| it.together).sum(), each.map(|it| it.apart).sum());
                    edges.push(Costs { together, apart });
                }
            }
            plan.starts.push(plan.others.len() as u32);
        }
        Some(plan)
    }

    #[inline(always)]
    fn edges(&self, object: ObjectId) -> Range<usize> {
        self.starts[object.index()] as usize..self.starts[object.index() + 1] as usize
    }

    fn excesses(&self) -> Option<&[Costs]> {
        self.costs.iter().find(|(channel, _)| *channel == Channel::EXCESS).map(|(_, costs)| &costs[..])
    }

    /// The mean number of edges of an object.
    pub fn degree(&self) -> usize {
        self.others.len() / self.starts.len()
    }

    pub fn channels(&self) -> impl Iterator<Item = Channel> + '_ {
        self.costs.iter().map(|(channel, _)| *channel)
    }
}

/// What a group adds to a channel, beyond what it does when it is in no place, if it has these cells.
fn value_of(kernel: &KernelPlan, cell: Key, group: u32, channel: Channel, cells: &[f64]) -> f64 {
    let rise = |piece: &Piece| cells.iter().map(|&size| piece.change(cell, 0.0, size, size)).sum::<f64>();
    let own = kernel.pieces.iter().filter(|(_, to)| *to == channel).map(|(piece, _)| rise(piece));
    let summed = kernel.rollups.iter().flat_map(|rollup| {
        let sum: f64 = rollup.inner.iter().map(rise).sum();
        let outer = rollup.outer.iter().filter(|(_, to)| *to == channel);
        outer.map(move |(piece, _)| piece.change(Key(group, 0), 0.0, sum, sum))
    });
    own.chain(summed).sum()
}

/// Objects that cost something, or break a limit, by sharing a place or by not sharing one.
#[derive(Clone, Debug)]
pub struct Pairs {
    pub(crate) plan: Arc<PairsPlan>,
    set: RowSet,
    /// By object: its key.
    places: Vec<u32>,
    /// By edge, with the weights multiplied in: without the limits, and with them.
    goals: Vec<Costs>,
    weighted: Vec<Costs>,
    /// What a unit of excess costs at first.
    strictness: f64,
    /// By key; 0 between uses.
    pulls: RefCell<Vec<f64>>,
    /// The objects that are supposed to have moved, each once, and by object its true key, or [`STILL`].
    supposed: Vec<ObjectId>,
    before: Vec<u32>,
}

impl Pairs {
    pub(super) fn new(plan: Arc<PairsPlan>, position: usize, assignment: &[ContainerId]) -> Self {
        let free = vec![Costs::default(); plan.others.len()];
        Self {
            set: RowSet::Pairs(position as u32),
            places: assignment.iter().map(|at| plan.key_of[at.index()]).collect(),
            goals: free.clone(),
            weighted: free,
            strictness: 0.0,
            pulls: RefCell::new(vec![0.0; plan.keys as usize + 1]),
            supposed: Vec::new(),
            before: vec![STILL; assignment.len()],
            plan,
        }
    }

    /// The load whose groups are the pairs.
    pub fn load(&self) -> &Load {
        &self.plan.load
    }

    /// The objects that `object` is paired with, each with what a channel gains if the two share a place.
    pub fn partners(&self, object: ObjectId, channel: Channel) -> impl Iterator<Item = (ObjectId, f64)> {
        let costs = self
            .plan
            .costs
            .iter()
            .filter(move |(to, _)| *to == channel)
            .flat_map(move |(_, costs)| &costs[self.plan.edges(object)]);
        self.plan.others[self.plan.edges(object)].iter().zip(costs).map(|(&other, it)| (other, it.apart - it.together))
    }

    /// Whether a channel mostly gains by the objects of a pair sharing a place.
    pub fn has_ties(&self, channel: Channel) -> bool {
        let costs = self.plan.costs.iter().filter(|(to, _)| *to == channel).flat_map(|(_, costs)| costs);
        costs.map(|it| it.apart - it.together).sum::<f64>() > 0.0
    }

    pub(super) fn weigh(&mut self, weights: &[f64]) {
        self.goals.fill(Costs::default());
        for (channel, costs) in
            self.plan.costs.iter().filter(|(to, _)| ![Channel::BROKEN, Channel::EXCESS].contains(to))
        {
            for (sum, costs) in self.goals.iter_mut().zip(costs) {
                sum.together += weights[channel.index()] * costs.together;
                sum.apart += weights[channel.index()] * costs.apart;
            }
        }
        self.set_strictness(weights[Channel::EXCESS.index()]);
    }

    /// Lets the limits be passed, at this `price` for a typical one.
    pub(super) fn relax(&mut self, price: f64) {
        let Some(excesses) = self.plan.excesses() else { return };
        let sizes = excesses.iter().map(|it| it.together.abs().max(it.apart.abs())).filter(|&size| size > 0.0);
        self.set_strictness(price * sizes.clone().count() as f64 / sizes.sum::<f64>().max(f64::MIN_POSITIVE));
    }

    fn set_strictness(&mut self, strictness: f64) {
        self.strictness = strictness;
        self.weighted.clone_from(&self.goals);
        (0..self.plan.excesses().map_or(0, <[_]>::len)).for_each(|edge| self.weigh_edge(edge, 1.0));
    }

    fn weigh_edge(&mut self, edge: usize, factor: f64) {
        let Some(excesses) = self.plan.excesses() else { return };
        let (goal, excess, weight) = (self.goals[edge], excesses[edge], factor * self.strictness);
        self.weighted[edge] =
            Costs { together: goal.together + weight * excess.together, apart: goal.apart + weight * excess.apart };
    }

    /// Sets the factor on the first weight of one pair's limit.
    pub(super) fn set_factor(&mut self, Key(a, b): Key, factor: f64) {
        for (own, other) in [(a, b), (b, a)] {
            let edges = self.plan.edges(ObjectId(own));
            if let Ok(at) = self.plan.others[edges.clone()].binary_search(&ObjectId(other)) {
                self.weigh_edge(edges.start + at, factor);
            }
        }
    }

    #[inline(always)]
    fn key(&self, container: ContainerId) -> u32 {
        self.plan.key_of[container.index()]
    }

    /// What it costs to take `object` from one key to another, if the others are where `place` says.
    #[inline(always)]
    fn change(&self, costs: &[Costs], object: ObjectId, [from, to]: [u32; 2], place: impl Fn(ObjectId) -> u32) -> f64 {
        let (edges, nowhere) = (self.plan.edges(object), self.plan.keys);
        let change = |(&other, costs): (&ObjectId, &Costs)| {
            let there = place(other);
            costs.at(to, there, nowhere) - costs.at(from, there, nowhere)
        };
        self.plan.others[edges.clone()].iter().zip(&costs[edges]).map(change).sum()
    }

    pub(super) fn shift(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> f64 {
        self.change(&self.weighted, object, [self.key(from), self.key(to)], |other| self.places[other.index()])
    }

    /// Adds to `costs`, and gives what must be added to them all.
    pub(super) fn shifts(
        &self,
        object: ObjectId,
        from: ContainerId,
        targets: &[ContainerId],
        costs: &mut [f64],
    ) -> f64 {
        let (edges, nowhere, mut pulls) = (self.plan.edges(object), self.plan.keys, self.pulls.borrow_mut());
        let (others, mut apart) = (&self.plan.others[edges.clone()], 0.0);
        for (other, costs) in others.iter().zip(&self.weighted[edges]) {
            let there = self.places[other.index()];
            pulls[there as usize] += costs.together - costs.apart;
            apart += if there == nowhere { 0.0 } else { costs.apart };
        }
        let at = |container| match self.key(container) {
            key if key == nowhere => 0.0,
            key => apart + pulls[key as usize],
        };
        targets.iter().zip(costs).for_each(|(&to, cost)| *cost += at(to));
        let refund = -at(from);
        if others.len() < pulls.len() {
            others.iter().for_each(|other| pulls[self.places[other.index()] as usize] = 0.0);
        } else {
            pulls.fill(0.0);
        }
        refund
    }

    pub(super) fn swaps(
        &self,
        object: ObjectId,
        [from, to]: [ContainerId; 2],
        partners: &[ObjectId],
        costs: &mut [f64],
    ) {
        let (source, target) = (self.key(from), self.key(to));
        if source != target {
            let going = self.shift(object, from, to);
            let place = |other: ObjectId| if other == object { target } else { self.places[other.index()] };
            for (&partner, cost) in partners.iter().zip(costs) {
                *cost += going + self.change(&self.weighted, partner, [target, source], place);
            }
        }
    }

    pub(super) fn departures(&self, from: ContainerId, objects: &[ObjectId], costs: &mut [f64]) {
        let Some(key) = Some(self.key(from)).filter(|&key| key != self.plan.keys) else { return };
        for (&object, cost) in objects.iter().zip(costs) {
            let beside = self.plan.edges(object).filter(|&edge| self.places[self.plan.others[edge].index()] == key);
            *cost += beside.map(|edge| self.weighted[edge].apart - self.weighted[edge].together).sum::<f64>();
        }
    }

    pub(super) fn suppose(&mut self, object: ObjectId, to: ContainerId) {
        let key = self.key(to);
        let before = std::mem::replace(&mut self.places[object.index()], key);
        if self.before[object.index()] == STILL {
            self.before[object.index()] = before;
            self.supposed.push(object);
        }
    }

    /// The cost of all that is supposed. It is worked out from the ends, as a step may pass a limit that the next restores.
    pub(super) fn supposed_cost(&self) -> f64 {
        let (nowhere, mut cost) = (self.plan.keys, 0.0);
        for &object in &self.supposed {
            for edge in self.plan.edges(object) {
                let (other, costs) = (self.plan.others[edge].index(), self.weighted[edge]);
                let (now, was) = (self.places[other], self.before[other]);
                // A pair of which both have moved is met twice.
                if was == STILL || other > object.index() {
                    let old = costs.at(self.before[object.index()], if was == STILL { now } else { was }, nowhere);
                    cost += costs.at(self.places[object.index()], now, nowhere) - old;
                }
            }
        }
        cost
    }

    #[inline]
    pub(super) fn forget(&mut self) {
        for object in self.supposed.drain(..) {
            self.places[object.index()] = std::mem::replace(&mut self.before[object.index()], STILL);
        }
    }

    /// Tells `sink` how the moves change each channel. With `rows` to tell of the limits, it takes on the new state.
    pub(crate) fn run(&mut self, moves: &[Move], mut rows: Option<&mut Rows>, sink: &mut impl FnMut(Channel, f64)) {
        for &Move { object, to } in moves {
            let ends = [self.places[object.index()], self.key(to)];
            if ends[0] != ends[1] {
                for (channel, costs) in &self.plan.costs {
                    sink(*channel, self.change(costs, object, ends, |other| self.places[other.index()]));
                }
                self.suppose(object, to);
                rows.iter_mut().for_each(|rows| self.tell_rows(object, ends[0], rows));
            }
        }
        if rows.is_some() {
            self.supposed.drain(..).for_each(|object| self.before[object.index()] = STILL);
        }
        self.forget();
    }

    /// Tells `rows` of the limits that differ from what they were with `object` at the key `before`.
    fn tell_rows(&self, object: ObjectId, before: u32, rows: &mut Rows) {
        let Some(excesses) = self.plan.excesses() else { return };
        let edges = self.plan.edges(object);
        for (other, excess) in self.plan.others[edges.clone()].iter().zip(&excesses[edges]) {
            let [old, new] = [before, self.places[object.index()]]
                .map(|own| excess.at(own, self.places[other.index()], self.plan.keys));
            if old != new {
                rows.set_excess((self.set, Key(object.0.min(other.0), object.0.max(other.0))), new);
            }
        }
    }

    pub(crate) fn list_broken(&self, rows: &mut Rows) {
        (0..self.places.len() as u32).for_each(|object| self.tell_rows(ObjectId(object), self.plan.keys, rows));
    }
}
