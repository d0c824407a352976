//! Lower bounds on a level of trimtab's objective, from the graph alone.
//!
//! A [`Relaxation`] under-estimates each term by a convex function of loads, keeps the limits that the requirements set
//! on single loads, and lets objects be split. With a price on each of its rows, every object chooses its cheapest place by
//! itself, and what that costs is a bound whatever the prices are. So the search for good prices need not be exact.

mod ascent;
mod branching;
mod counting;
mod cuts;
mod dual;
mod granule;
mod limits;
mod model;
mod offers;
mod openings;
mod params;
mod patterns;
mod piece;
mod pooled;
mod shedding;
mod terms;

use std::cell::LazyCell;

use branching::Brancher;
use cuts::Cuts;
use dual::Dual;
use model::Model;
use offers::Offers;
use params::{LEAST_CLIMBS, LEAST_SPACING, MOST_PAIRS, PASSES_FOR_BOTH, SAMPLED_PER_ROW, WITHOUT_CUTS};
use patterns::{Packer, Packing};
use trimtab_ir::{Graph, NodeId, SparseRows};
use trimtab_model::ContainerId;

/// One level of a graph, relaxed.
pub struct Relaxation<'a> {
    graph: &'a Graph,
    /// `None` if its numbers are too large to compute with.
    model: Option<Model<'a>>,
    /// The bound that needs no prices by key, and the prices that give it.
    counted: f64,
    pooled: Vec<f64>,
    granule: Option<f64>,
}

/// How far to search for prices.
pub struct Effort<'a> {
    /// In units of a few nanoseconds, but counted and not timed.
    pub work: u64,
    /// A value that some assignment has, at which there is nothing more to find.
    pub reached: f64,
    /// [`Priced::by_row`] of an earlier search of the same relaxation, to go on from; or empty.
    pub earlier: &'a [f64],
    /// Ends it early.
    pub is_over: &'a dyn Fn() -> bool,
}

/// What a search for prices has found.
#[derive(Debug)]
pub struct Priced {
    /// No feasible assignment has less at the level, unless it has something at one of those that were taken to be 0.
    pub bound: f64,
    /// For some loads by place: what one more unit at each key would cost in their hinges and limits.
    pub prices: Vec<(NodeId, Vec<f64>)>,
    /// The same for each row of the relaxation.
    pub by_row: Vec<f64>,
    /// Object → its cheapest containers at those prices, in order, if sizes or costs are listed by place.
    pub preferences: SparseRows<ContainerId>,
    /// Whether more work would not have improved them.
    pub is_settled: bool,
    /// The work that it took.
    pub work: u64,
}

/// A search for the best assignment of a relaxation whose objects are whole, in steps that a caller can stop between. What
/// it finds obeys the limits that the relaxation has, but perhaps not the graph's other requirements.
pub trait ExactSearch: Send {
    /// Goes a little further. It may give an assignment with less than `to_beat`, which has objects where `now` has them if
    /// it can. `jitter` gives random numbers from 0 to 1.
    fn advance(
        &mut self,
        to_beat: f64,
        now: &[ContainerId],
        jitter: &mut dyn FnMut() -> f64,
    ) -> Option<Vec<ContainerId>>;

    /// As [`Priced::bound`], so far.
    fn bound(&self) -> f64;

    /// The work so far.
    fn work(&self) -> u64;
}

impl<'a> Relaxation<'a> {
    /// It is for the feasible assignments that have nothing at the levels in `zeros`.
    pub fn new(graph: &'a Graph, level: usize, zeros: &[usize]) -> Self {
        Self::listing(graph, level, zeros, MOST_PAIRS)
    }

    /// The same, where each object has an offer for every container only up to `most_pairs` of them in all. Tests use it to
    /// treat a tiny graph as a large one.
    #[doc(hidden)]
    pub fn listing(graph: &'a Graph, level: usize, zeros: &[usize], most_pairs: usize) -> Self {
        let model = terms::relax(graph, level, zeros, most_pairs);
        let (counted, pooled) = model.as_ref().map_or((f64::NEG_INFINITY, Vec::new()), |model| {
            let (value, prices) = pooled::best(model);
            (value.max(counting::bound(model)), prices)
        });
        Self {
            graph,
            model,
            counted: counted.max(graph.least_value(level)),
            pooled,
            granule: granule::of(graph, level),
        }
    }

    /// A bound that takes all containers together. It is quick, and is as good as any where they are alike.
    pub fn counted(&self) -> f64 {
        granule::round_up(self.counted, self.granule)
    }

    /// There is one for a level that charges for containers of a few kinds, with few classes of objects; and given the
    /// [`Priced::by_row`], for one in which objects have whole costs by container, and each container has one limit.
    pub fn exact_search(&self, by_row: &[f64]) -> Option<Box<dyn ExactSearch>> {
        let model = self.model.as_ref()?;
        if model.opening.is_some() {
            return Some(Box::new(self.packer()?));
        }
        let granule = self.granule.filter(|_| model.is_exact && by_row.len() == model.rows.len())?;
        let offers = Offers::new(model, &|| false).filter(|offers| offers.has_lists)?;
        Some(Box::new(Brancher::new(model, &offers, &Dual::new(model, by_row.to_vec()), granule)?))
    }

    fn packer(&self) -> Option<Packer> {
        let model = self.model.as_ref()?;
        Some(Packer::new(Packing::of(model)?, model.least().low()))
    }

    /// Searches for the prices that give the highest bound.
    pub fn price(mut self, effort: &Effort<'_>) -> Priced {
        let preferences = SparseRows::new(self.graph.objects(), std::iter::empty());
        let mut priced = Priced {
            bound: self.counted(),
            prices: Vec::new(),
            by_row: Vec::new(),
            preferences,
            is_settled: true,
            work: 0,
        };
        if let Some(mut packer) = self.packer() {
            let goes_on = |packer: &Packer| packer.work() < effort.work / 2 && packer.bound() < effort.reached;
            while goes_on(&packer) && !(effort.is_over)() && packer.solve_further() {}
            (priced.bound, priced.work) =
                (priced.bound.max(granule::round_up(packer.bound(), self.granule)), packer.work());
        }
        let Some(mut model) = self.model else { return priced };
        let Some(mut offers) = Offers::new(&model, effort.is_over) else { return priced };
        let is_done =
            |bound: f64| granule::round_up(bound, self.granule) >= effort.reached - 1e-9 * effort.reached.abs();
        priced.work += offers.work() + first_prices(&model, &offers, &mut self.pooled, effort);
        let left = |spent: u64| effort.work.saturating_sub(spent);
        let (cuts, is_short) =
            (LazyCell::new(|| Cuts::find(&model, &offers)), left(priced.work) < PASSES_FOR_BOTH * offers.pass());
        let share = match is_short {
            true => 0.0,
            false if cuts.is_some() => WITHOUT_CUTS,
            false => 1.0,
        };
        let work = (share * left(priced.work) as f64) as u64;
        let mut best = ascent::run(&model, &offers, &self.pooled, &Effort { work, ..*effort }, is_done);
        let dual = Dual::new(&model, best.prices.clone());
        (priced.prices, priced.by_row) = (dual.own_prices(), best.prices.clone());
        priced.preferences = offers.preferences(self.graph.objects(), &dual.by_cell);
        (priced.is_settled, priced.work) = (best.is_settled, priced.work + best.work);
        let goes_on =
            left(priced.work) > LEAST_CLIMBS * best.work_of_climb && !is_done(best.value) && !(effort.is_over)();
        if let Some(cuts) = goes_on.then(|| cuts.clone()).flatten() {
            cuts.add_to(&mut model, &mut offers);
            let rest = Effort { work: left(priced.work), ..*effort };
            let with_cuts = ascent::run(&model, &offers, &best.prices, &rest, is_done);
            (best.value, priced.work) = (best.value.max(with_cuts.value), priced.work + with_cuts.work);
        }
        Priced { bound: priced.bound.max(granule::round_up(best.value, self.granule)), ..priced }
    }
}

/// Improves some prices by row in less time than the ascent would take. Gives the work.
fn first_prices(model: &Model<'_>, offers: &Offers, prices: &mut Vec<f64>, effort: &Effort<'_>) -> u64 {
    if effort.earlier.len() == model.rows.len() {
        *prices = effort.earlier.to_vec();
        return 0;
    }
    let spacing = offers.choosers() / (SAMPLED_PER_ROW * model.rows.len().max(1));
    if spacing < LEAST_SPACING {
        return shedding::raise(model, offers, prices, effort.is_over);
    }
    // Where many objects share each row, a sample of them has nearly the same prices.
    let sample = offers.sample(spacing);
    let work = shedding::raise(model, &sample, prices, effort.is_over);
    let best = ascent::run(model, &sample, prices, &Effort { work: effort.work / 3, ..*effort }, |_| false);
    *prices = best.prices;
    work + best.work
}
