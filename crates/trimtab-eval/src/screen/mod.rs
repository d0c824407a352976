//! Pricing many candidates at once, on the lanes alone.

mod bend;
mod lane;
mod presence;

use std::sync::Arc;

pub use bend::{Bend, Knee};
pub use lane::Lane;
pub(crate) use lane::LanePlan;
use trimtab_ir::Values;
use trimtab_model::{ContainerId, ObjectId};

/// The most candidates that one call prices.
pub const BATCH: usize = 64;

/// What a container's lanes cost, by the way in which that could be lowered.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pressure {
    /// The cost that taking objects away could remove.
    pub to_shed: f64,
    /// The cost that adding objects could remove.
    pub to_take: f64,
    /// Whether a lane is past a limit there.
    pub is_broken: bool,
}

/// The lanes, with the weights of their channels multiplied in. A *cost* is a weighted change in what they sum to.
#[derive(Clone, Debug)]
pub struct Screen {
    pub(crate) lanes: Vec<Lane>,
    /// What [`Self::suppose`] overwrote: lane, key, load.
    supposed: Vec<(usize, usize, f64)>,
}

impl Screen {
    pub(crate) fn new(plans: &[Arc<LanePlan>], values: &Values<'_>) -> Self {
        Self { lanes: plans.iter().map(|plan| Lane::new(plan.clone(), values)).collect(), supposed: Vec::new() }
    }

    pub(crate) fn weigh(&mut self, weights: &[f64]) {
        self.lanes.iter_mut().for_each(|lane| lane.weigh(weights));
    }

    /// The lanes.
    pub fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// Every bend that has a weight, with its lane.
    pub fn bends(&self) -> impl Iterator<Item = (&Lane, &Bend)> {
        self.lanes.iter().flat_map(|lane| lane.bends().iter().map(move |bend| (lane, bend)))
    }

    /// The lanes, for weighing single limits.
    pub fn lanes_mut(&mut self) -> &mut [Lane] {
        &mut self.lanes
    }

    /// The cost of moving one object.
    #[inline]
    pub fn shift(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> f64 {
        self.lanes.iter().map(|lane| lane.shift(object, from, to)).sum()
    }

    /// Prices moving `object` to each of `targets`. The cost of each is the result plus its entry in `costs`: a great
    /// refund for leaving would otherwise round away what tells the targets apart.
    pub fn shifts(&self, object: ObjectId, from: ContainerId, targets: &[ContainerId], costs: &mut [f64]) -> f64 {
        costs.fill(0.0);
        self.lanes.iter().map(|lane| lane.shifts(object, from, targets, costs)).sum()
    }

    /// Sets `costs` to those of trading `object`, in `ends[0]`, for each of `partners`, in `ends[1]`.
    pub fn swaps(&self, object: ObjectId, ends: [ContainerId; 2], partners: &[ObjectId], costs: &mut [f64]) {
        costs.fill(0.0);
        for lane in &self.lanes {
            lane.swaps(object, ends, partners, costs);
        }
    }

    /// Sets `costs` to what taking each of `objects` away does to its container, wherever it goes.
    pub fn departures(&self, from: ContainerId, objects: &[ObjectId], costs: &mut [f64]) {
        costs.fill(0.0);
        for lane in &self.lanes {
            lane.departures(from, objects, costs);
        }
    }

    /// What a container's lanes cost.
    pub fn pressure(&self, container: ContainerId) -> Pressure {
        let mut pressure = Pressure::default();
        self.lanes.iter().for_each(|lane| lane.add_pressure(container, &mut pressure));
        pressure
    }

    /// Prices everything as if this move had been made, until [`Self::forget`]. Compound moves are built so.
    pub fn suppose(&mut self, object: ObjectId, from: ContainerId, to: ContainerId) {
        for (position, lane) in self.lanes.iter_mut().enumerate() {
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
        self.supposed.iter().map(|&(lane, key, before)| self.lanes[lane].price_since(key, before)).sum()
    }

    /// Takes back all that was supposed.
    #[inline]
    pub fn forget(&mut self) {
        while let Some((lane, key, load)) = self.supposed.pop() {
            self.lanes[lane].kernel.loads_mut()[key].value = load;
        }
    }
}
