//! Pricing one object's shift to a batch of containers.

use trimtab_eval::BATCH;
use trimtab_model::{ContainerId, ObjectId};

use crate::params::destinations_scan::{BESIDE_SCANNED, NARROW_WINDOW, ROOMY_SCANNED, WIDE_SCAN, WINDOW};
use crate::state::SearchState;

/// Containers, each with the screen's cost of a shift to it.
pub(crate) struct Scan {
    targets: [ContainerId; BATCH],
    costs: [f64; BATCH],
    count: usize,
    /// What must be added to each cost.
    pub base: f64,
}

impl Scan {
    const EMPTY: Self = Self { targets: [ContainerId(0); BATCH], costs: [0.0; BATCH], count: 0, base: 0.0 };

    /// Prices those of `containers` that the object can be sent to, up to a batch.
    pub fn of(state: &mut SearchState, object: ObjectId, containers: impl IntoIterator<Item = ContainerId>) -> Self {
        let (mut scan, from) = (Self::EMPTY, state.engine.placement().place(object));
        containers.into_iter().filter(|&to| to != from && state.hotspots.own.contains(to)).for_each(|to| scan.push(to));
        scan.price(state, object, from);
        scan
    }

    #[inline]
    fn push(&mut self, container: ContainerId) {
        if self.count < BATCH {
            self.targets[self.count] = container;
            self.count += 1;
        }
    }

    #[inline]
    fn price(&mut self, state: &mut SearchState, object: ObjectId, from: ContainerId) {
        self.count = state.spend(self.count);
        self.base =
            state.engine.screen().shifts(object, from, &self.targets[..self.count], &mut self.costs[..self.count]);
    }

    #[inline]
    pub fn parts(&mut self) -> (&[ContainerId], &mut [f64]) {
        (&self.targets[..self.count], &mut self.costs[..self.count])
    }

    /// The cheapest container, and its cost without the base.
    #[inline]
    pub fn best(&self) -> Option<(ContainerId, f64)> {
        cheapest(&self.costs[..self.count]).map(|at| (self.targets[at], self.costs[at]))
    }
}

/// Prices shifting an object to a batch of likely and of random containers, `also` among them.
#[inline]
pub(crate) fn scan(state: &mut SearchState, object: ObjectId, also: Option<ContainerId>) -> Scan {
    scan_within(state, object, also, WINDOW)
}

/// As [`scan`], with a third of the containers or fewer.
pub(crate) fn scan_likeliest(state: &mut SearchState, object: ObjectId) -> Scan {
    // Where staying costs nothing but a preference, only a preferred place is worth a look.
    let is_content = !state.hotspots.hot.contains(state.engine.placement().place(object));
    scan_within(
        state,
        object,
        None,
        if is_content && !state.structure.preferences.is_empty() { 0 } else { NARROW_WINDOW },
    )
}

fn scan_within(state: &mut SearchState, object: ObjectId, also: Option<ContainerId>, window: usize) -> Scan {
    let SearchState { engine, hotspots, structure, random, prices, .. } = state;
    let (mut scan, placement, own) = (Scan::EMPTY, engine.placement(), &hotspots.own);
    let from = placement.place(object);
    let mut offer = |container: ContainerId| {
        if container != from && own.contains(container) {
            scan.push(container);
        }
    };
    if let Some(prices) = prices.as_ref().filter(|_| !structure.preferences.is_empty() && !random.one_in(WIDE_SCAN)) {
        also.into_iter().chain(prices.preferences.row(object.index()).iter().copied()).for_each(offer);
    } else if own.members().len() <= window + WINDOW / 2 {
        // From a random one on, as the first of equals wins.
        let (earlier, later) = own.members().split_at(random.below(own.members().len()));
        later.iter().chain(earlier).copied().for_each(offer);
    } else {
        also.into_iter().chain([placement.home(object)]).for_each(&mut offer);
        if structure.axes.has_neighbours() {
            (0..BESIDE_SCANNED).filter_map(|_| structure.axes.beside(object, placement, random)).for_each(&mut offer);
        }
        structure.preferences.iter().for_each(|preferences| preferences.each(object, random, &mut offer));
        if window > 0 {
            random.window(hotspots.cold.members(), ROOMY_SCANNED).iter().copied().for_each(&mut offer);
            random
                .window(structure.allowed.of(object).unwrap_or(own.members()), window)
                .iter()
                .chain(&hotspots.recent)
                .copied()
                .for_each(offer);
        }
    }
    scan.price(state, object, from);
    scan
}

/// The position of the first of the lowest costs.
#[inline]
pub(crate) fn cheapest(costs: &[f64]) -> Option<usize> {
    let least = lowest(costs);
    costs.iter().position(|&cost| cost == least).filter(|_| least < f64::INFINITY)
}

#[inline]
pub(crate) fn lowest(costs: &[f64]) -> f64 {
    // Four running minima do not wait for each other.
    let smaller = |a: f64, b: f64| if b < a { b } else { a };
    let (fours, others) = costs.as_chunks::<4>();
    let least =
        fours.iter().fold([f64::INFINITY; 4], |least, four| std::array::from_fn(|at| smaller(least[at], four[at])));
    least.iter().chain(others).fold(f64::INFINITY, |least, &cost| smaller(least, cost))
}
