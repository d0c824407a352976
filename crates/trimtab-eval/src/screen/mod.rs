//! Pricing many candidates at once, on the lanes, vectors and pairs.

mod bend;
mod bundle;
mod lane;
mod pairs;
mod presence;
mod pressure;
mod vector;

use std::sync::Arc;

pub use bend::{BATCH, Bend, Breakpoint};
use bundle::Bundle;
pub(crate) use bundle::BundlePlan;
pub use lane::Lane;
pub(crate) use lane::LanePlan;
pub use pairs::Pairs;
pub(crate) use pairs::PairsPlan;
pub(crate) use presence::is_local;
pub use pressure::Pressure;
use trimtab_ir::{MapOp, Values};
use trimtab_model::{ContainerId, ObjectId};
pub use vector::Vector;
pub(crate) use vector::VectorPlan;

use crate::Channel;
use crate::rows::{Row, RowSet};

/// The lanes, with the weights of their channels multiplied in. A *cost* is a weighted change in what they sum to.
#[derive(Clone, Debug)]
pub struct Screen {
    pub(crate) lanes: Vec<Lane>,
    pub(crate) vectors: Vec<Vector>,
    pub(crate) pairs: Vec<Pairs>,
    bundles: Vec<Bundle>,
    /// For each lane, its bundle and its slot there. Such a lane is priced only through that.
    seats: Vec<Option<(usize, usize)>>,
    /// The positions of the other lanes.
    singles: Vec<usize>,
    /// What [`Self::suppose`] overwrote in those: lane, key, load.
    supposed: Vec<(usize, usize, f64)>,
}

impl Screen {
    pub(crate) fn new(
        lanes: &[Arc<LanePlan>],
        bundles: &[Arc<BundlePlan>],
        vectors: &[Arc<VectorPlan>],
        pairs: &[Arc<PairsPlan>],
        values: &Values<'_>,
    ) -> Self {
        let lanes: Vec<_> = lanes.iter().map(|plan| Lane::new(plan.clone(), values)).collect();
        let containers = values.graph().containers();
        let bundles: Vec<_> = bundles.iter().map(|plan| Bundle::new(plan.clone(), &lanes, containers)).collect();
        let mut seats = vec![None; lanes.len()];
        for (at, bundle) in bundles.iter().enumerate() {
            bundle.lanes().iter().enumerate().for_each(|(slot, &lane)| seats[lane] = Some((at, slot)));
        }
        let singles = (0..lanes.len()).filter(|&lane| seats[lane].is_none()).collect();
        let vectors = vectors.iter().enumerate().map(|(at, plan)| Vector::new(plan.clone(), at, values.assignment()));
        let pairs = pairs.iter().enumerate().map(|(at, plan)| Pairs::new(plan.clone(), at, values.assignment()));
        Self {
            lanes,
            vectors: vectors.collect(),
            pairs: pairs.collect(),
            bundles,
            seats,
            singles,
            supposed: Vec::new(),
        }
    }

    pub(crate) fn weigh(&mut self, weights: &[f64]) {
        self.lanes.iter_mut().for_each(|lane| lane.weigh(weights));
        self.vectors.iter_mut().for_each(|vector| vector.weigh(weights));
        self.pairs.iter_mut().for_each(|pairs| pairs.weigh(weights));
        self.copy_bends();
    }

    /// Lets the limits of the vectors and pairs be passed, at this `price` for a typical breach.
    pub(crate) fn relax(&mut self, price: f64) {
        self.vectors.iter_mut().for_each(|vector| vector.relax(price));
        self.pairs.iter_mut().for_each(|pairs| pairs.relax(price));
    }

    /// Sets the factor on the first weight of a row, if it is of a vector or a pair.
    pub(crate) fn set_factor(&mut self, (set, key): Row, factor: f64) {
        match set {
            RowSet::Vector(at) => self.vectors[at as usize].set_factor(key, factor),
            RowSet::Pairs(at) => self.pairs[at as usize].set_factor(key, factor),
            _ => {}
        }
    }

    /// The vectors.
    pub fn vectors(&self) -> &[Vector] {
        &self.vectors
    }

    /// The sets of pairs.
    pub fn pairs(&self) -> &[Pairs] {
        &self.pairs
    }

    pub(crate) fn mute(&mut self, channel: Channel) {
        let bends =
            self.lanes.iter_mut().map(|lane| &mut lane.bends).chain(self.vectors.iter_mut().map(|it| &mut it.bends));
        let bends = bends.flatten().filter(|bend| bend.channel == Some(channel));
        bends.flat_map(|bend| &mut bend.breakpoints).for_each(|breakpoint| breakpoint.weight = 0.0);
        self.copy_bends();
    }

    fn copy_bends(&mut self) {
        self.bundles.iter_mut().for_each(|bundle| bundle.copy_bends(&self.lanes));
    }

    /// Takes note that the lanes' loads in a container have changed.
    #[inline]
    pub(crate) fn copy_loads(&mut self, container: ContainerId) {
        self.bundles.iter_mut().for_each(|bundle| bundle.copy_loads(&self.lanes, container));
    }

    /// The lanes. Their loads are the true ones only while nothing is supposed.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    #[inline]
    fn singles(&self) -> impl Iterator<Item = &Lane> {
        self.singles.iter().map(|&lane| &self.lanes[lane])
    }

    /// Every bend that has a weight, with its lane.
    pub fn bends(&self) -> impl Iterator<Item = (&Lane, &Bend)> {
        self.lanes.iter().flat_map(|lane| lane.bends().iter().map(move |bend| (lane, bend)))
    }

    /// Gives one key of a lane's bend a weight of its own, until the engine is weighed again. Totals are not affected.
    #[inline]
    pub fn set_weight(&mut self, lane: usize, bend: usize, key: usize, weight: f64) {
        self.lanes[lane].bends[bend].breakpoints[key].weight = weight;
        if let Some((bundle, slot)) = self.seats[lane] {
            self.bundles[bundle].set_weight(slot, bend, key, weight);
        }
    }

    /// Adds a bend to a lane that costs each breakpoint's weight, 0 at first, for each unit of load. Gives its position.
    pub fn add_tilt(&mut self, lane: usize) -> usize {
        self.add_bend(lane, Bend::tilt(self.lanes[lane].keys()))
    }

    /// Adds a limit of the search's own to a lane, until the engine is weighed again. Gives its position.
    pub fn add_limit(&mut self, lane: usize, breakpoints: Vec<Breakpoint>) -> usize {
        self.add_bend(lane, Bend { op: Some(MapOp::Positive), channel: Some(Channel::EXCESS), breakpoints })
    }

    /// Moves the breakpoints of a bend that the search has added.
    pub fn set_shifts(&mut self, lane: usize, bend: usize, shift_at: impl Fn(usize) -> f64) {
        let breakpoints = self.lanes[lane].bends[bend].breakpoints.iter_mut().enumerate();
        breakpoints.for_each(|(key, breakpoint)| breakpoint.shift = shift_at(key));
        self.copy_bends_of(lane);
    }

    fn add_bend(&mut self, lane: usize, bend: Bend) -> usize {
        self.lanes[lane].bends.push(bend);
        self.copy_bends_of(lane);
        self.lanes[lane].bends.len() - 1
    }

    fn copy_bends_of(&mut self, lane: usize) {
        if let Some((bundle, _)) = self.seats[lane] {
            self.bundles[bundle].copy_bends(&self.lanes);
        }
    }

    /// Something that depends on what pricing these objects will read.
    #[inline]
    pub(crate) fn probe(&self, objects: &[ObjectId]) -> u64 {
        let bundled = self.bundles.iter().map(|bundle| objects.iter().fold(0, |all, &one| all ^ bundle.probe(one)));
        let singles = self.singles().map(|lane| objects.iter().fold(0, |all, &one| all ^ lane.probe(one)));
        bundled.chain(singles).fold(0, |all, one| all ^ one)
    }

    /// The cost of moving one object.
    #[inline]
    pub fn shift(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> f64 {
        let bundled = self.bundles.iter().map(|bundle| bundle.shift(object, from, to));
        let lanes = bundled.chain(self.singles().map(|lane| lane.shift(object, from, to)));
        let vectors = self.vectors.iter().map(|vector| vector.shift(object, from, to));
        lanes.chain(vectors).chain(self.pairs.iter().map(|pairs| pairs.shift(object, from, to))).sum()
    }

    /// Prices moving `object` to each of `targets`. The cost of each is the result plus its entry in `costs`: a great
    /// refund for leaving would otherwise round away what tells the targets apart.
    pub fn shifts(&self, object: ObjectId, from: ContainerId, targets: &[ContainerId], costs: &mut [f64]) -> f64 {
        costs.fill(0.0);
        let bundled: f64 = self.bundles.iter().map(|bundle| bundle::shifts(bundle, object, from, targets, costs)).sum();
        let refund = self.singles().fold(bundled, |refund, lane| refund + lane.shifts(object, from, targets, costs));
        let refund = self.vectors.iter().fold(refund, |refund, it| refund + it.shifts(object, from, targets, costs));
        self.pairs.iter().fold(refund, |refund, pairs| refund + pairs.shifts(object, from, targets, costs))
    }

    /// Sets `costs` to those of trading `object`, in `ends[0]`, for each of `partners`, in `ends[1]`.
    pub fn swaps(&self, object: ObjectId, ends: [ContainerId; 2], partners: &[ObjectId], costs: &mut [f64]) {
        costs.fill(0.0);
        self.bundles.iter().for_each(|bundle| bundle::swaps(bundle, object, ends, partners, costs));
        self.singles().for_each(|lane| lane.swaps(object, ends, partners, costs));
        self.vectors.iter().for_each(|vector| vector.swaps(object, ends, partners, costs));
        self.pairs.iter().for_each(|pairs| pairs.swaps(object, ends, partners, costs));
    }

    /// Sets `costs` to what taking each of `objects` away does to its container, wherever it goes.
    pub fn departures(&self, from: ContainerId, objects: &[ObjectId], costs: &mut [f64]) {
        costs.fill(0.0);
        self.bundles.iter().for_each(|bundle| bundle::departures(bundle, from, objects, costs));
        self.singles().for_each(|lane| lane.departures(from, objects, costs));
        self.vectors.iter().for_each(|vector| vector.departures(from, objects, costs));
        self.pairs.iter().for_each(|pairs| pairs.departures(from, objects, costs));
    }

    /// What a container's lanes cost.
    pub fn pressure(&self, container: ContainerId) -> Pressure {
        let mut pressure = Pressure::default();
        self.bundles.iter().for_each(|bundle| bundle::add_pressure(bundle, container, &mut pressure));
        self.singles().for_each(|lane| lane.add_pressure(container, &mut pressure));
        self.vectors.iter().for_each(|vector| vector.add_pressure(container, &mut pressure));
        pressure
    }

    /// Prices everything as if this move had been made, until [`Self::forget`]. Compound moves are built so.
    pub fn suppose(&mut self, object: ObjectId, from: ContainerId, to: ContainerId) {
        self.bundles.iter_mut().for_each(|bundle| bundle.suppose(object, from, to));
        self.vectors.iter_mut().for_each(|vector| vector.suppose(object, from, to));
        self.pairs.iter_mut().for_each(|pairs| pairs.suppose(object, to));
        for &position in &self.singles {
            let lane = &mut self.lanes[position];
            for (key, change) in lane.changes(object, from, to) {
                if let Some(tally) = lane.kernel.loads_mut().get_mut(key).filter(|_| change != 0.0) {
                    if !self.supposed.iter().any(|known| (known.0, known.1) == (position, key)) {
                        self.supposed.push((position, key, tally.value));
                    }
                    tally.value += change;
                }
            }
        }
    }

    /// The cost of all that is supposed.
    pub fn supposed_cost(&self) -> f64 {
        let singles = self.supposed.iter().map(|&(lane, key, before)| self.lanes[lane].price_since(key, before));
        let others = self.vectors.iter().map(Vector::supposed_cost).chain(self.pairs.iter().map(Pairs::supposed_cost));
        self.bundles.iter().map(Bundle::supposed_cost).chain(singles).chain(others).sum()
    }

    /// Takes back all that was supposed.
    #[inline]
    pub fn forget(&mut self) {
        self.bundles.iter_mut().for_each(Bundle::forget);
        self.vectors.iter_mut().for_each(Vector::forget);
        self.pairs.iter_mut().for_each(Pairs::forget);
        while let Some((lane, key, load)) = self.supposed.pop() {
            self.lanes[lane].kernel.loads_mut()[key].value = load;
        }
    }
}
