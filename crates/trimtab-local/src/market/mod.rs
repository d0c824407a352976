//! Prices on the lanes' hinges, found by Lagrangian relaxation.
//!
//! A hinge is never below any line through its knee whose slope is between 0 and its weight; for a limit, any slope.
//! With such a line, a *price*, in place of each hinge, every object chooses its cheapest place by itself. What that
//! costs is a lower bound, and the prices that raise it most are those at which demand meets supply.

mod ascent;
mod offers;

use ascent::Ascent;
use offers::{Offers, slope_range};
use trimtab_eval::{Bend, Channel, Lane};
use trimtab_ir::{Interval, MapOp, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use crate::rounds::{is_hinge, knob};
use crate::walker::{Focus, Walker};

/// How many of an object's cheapest places are kept as its wishes.
const MOST_WISHES: usize = 6;

/// The prices of one focus, and what follows from them.
#[derive(Debug)]
pub(crate) struct Prices {
    /// By lane and bend, as the engine has them with no guide: a price for each key, or none.
    by_bend: Vec<Vec<Vec<f64>>>,
    /// A value that the focus cannot fall below, unless a level above it gets worse than it is now.
    pub bound: Option<f64>,
    /// Object → its cheapest places at these prices, in order. None if it has no better place than any other.
    pub wishes: SparseRows<ContainerId>,
}

impl Prices {
    pub fn of(&self, lane: usize, bend: usize, key: usize) -> f64 {
        self.by_bend[lane].get(bend).and_then(|prices| prices.get(key)).copied().unwrap_or(0.0)
    }
}

/// One key of a hinge.
struct Row {
    bend: usize,
    /// The position of the lane among the demands.
    demand: usize,
    key: usize,
    scale: f64,
    /// The excess when no object is present.
    shift: f64,
    most: f64,
    /// A price at which a typical object would pay a small share of what a typical move costs.
    first_step: f64,
}

struct Market {
    offers: Offers,
    rows: Vec<Row>,
    /// For each demand and key: the price of a unit of load, and the load that is chosen at that price.
    unit_prices: Vec<Vec<f64>>,
    loads: Vec<Vec<f64>>,
    /// By offer: the cost with prices.
    priced: Vec<f64>,
}

/// Finds prices for a level, within about `work`. The walker must be feasible. `is_over` ends it early.
pub(crate) fn find_prices(walker: &mut Walker, level: usize, work: u64, is_over: impl Fn() -> bool) -> Prices {
    walker.turn_to(Focus::Level(level), 0.0);
    let (market, upper, is_sound) = Market::open(walker, level);
    let mut market = market;
    let pass = (market.offers.costs.len() * (1 + market.offers.demands.len()) + 4 * market.rows.len()) as u64;
    let Ascent { best: prices, value: low, passes, .. } =
        Ascent::run(&mut market, walker, upper, (work / pass.max(1)).clamp(60, 3000), &is_over);
    walker.spent.work += pass * passes;
    market.value(walker, &prices);
    let lanes = walker.engine.screen().lanes();
    let mut by_bend: Vec<_> = lanes.iter().map(|lane| vec![Vec::new(); lane.bends().len()]).collect();
    for (row, &price) in market.rows.iter().zip(&prices) {
        let lane = market.offers.demands[row.demand].lane;
        by_bend[lane][row.bend].resize(lanes[lane].keys(), 0.0);
        by_bend[lane][row.bend][row.key] = price;
    }
    // What the market leaves out is a constant, so the gap that it sees is the gap of the whole level.
    let gap = (upper - low).max(0.0) + 1e-11 * (upper.abs() + low.abs());
    let bound = is_sound.then(|| walker.engine.total(Channel::level(level)) - gap);
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("prices: passes {passes} bound {bound:?} gap {gap}");
    }
    Prices { by_bend, bound, wishes: market.wishes() }
}

impl Market {
    /// The market; the present value of all that it stands for; and whether the level has nothing else that can fall.
    fn open(walker: &Walker, level: usize) -> (Self, f64, bool) {
        let (lanes, placement) = (walker.engine.screen().lanes(), walker.engine.placement());
        let channel = Channel::level(level);
        let mut is_sound = !walker.engine.program().is_in_rest(channel);
        let (mut slopes, mut priced, mut rows, mut now) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        for (at, lane) in lanes.iter().enumerate() {
            let (mut slope, mut present) = (vec![0.0; lane.keys() + 1], vec![0.0; lane.keys() + 1]);
            for (&place, object) in placement.assignment().iter().zip(0..) {
                present[lane.key(place)] += lane.presence(ObjectId(object), place);
            }
            let mean_size = present.iter().map(|load| load.abs()).sum::<f64>() / placement.assignment().len() as f64;
            let unit_price = 0.05 * walker.scales.of(channel).small / if mean_size > 0.0 { mean_size } else { 1.0 };
            let first_row = rows.len();
            for (position, bend) in lane.bends().iter().enumerate() {
                let is_own = bend.channel == Some(channel);
                let is_above =
                    (0..level).any(|above| bend.channel == Some(Channel::level(above)) && walker.is_all_linear(above));
                let has_price = (bend.is_limit() || is_own) && is_hinge(bend) || bend.is_limit() && bend.op.is_none();
                for (key, knee) in
                    bend.knees.iter().enumerate().filter(|(_, knee)| knee.weight != 0.0 && knee.scale != 0.0)
                {
                    let shift = knee.shift + knee.scale * (lane.value(key) - present[key]);
                    if has_price && knee.weight > 0.0 {
                        let most = if bend.is_limit() { f64::INFINITY } else { knee.weight };
                        rows.push(Row {
                            bend: position,
                            demand: priced.len(),
                            key,
                            scale: knee.scale,
                            shift,
                            most,
                            first_step: (unit_price / knee.scale.abs()).min(most / 4.0),
                        });
                    }
                    if bend.op.is_none() && (is_own || is_above) {
                        slope[key] += knee.weight * knee.scale;
                        now += knee.weight * knee.scale * present[key];
                    } else if is_own {
                        now += knee.weight * bend.height(key, lane.value(key));
                        is_sound &= knee.weight > 0.0 && is_never_negative(bend);
                    }
                }
            }
            priced.extend((rows.len() > first_row).then_some(at));
            slopes.push(slope);
        }
        let by_key: Vec<_> = priced.iter().map(|&lane| vec![0.0; lanes[lane].keys() + 1]).collect();
        let offers = Offers::new(walker, &slopes, &priced);
        (Self { priced: offers.costs.clone(), offers, rows, unit_prices: by_key.clone(), loads: by_key }, now, is_sound)
    }

    /// The least total cost at these prices. It leaves the loads that are then chosen in `self.loads`.
    fn value(&mut self, walker: &Walker, prices: &[f64]) -> f64 {
        let (lanes, containers) = (walker.engine.screen().lanes(), walker.engine.program().graph().containers());
        self.unit_prices.iter_mut().chain(&mut self.loads).for_each(|by_key| by_key.fill(0.0));
        let mut total = 0.0;
        for (row, price) in self.rows.iter().zip(prices) {
            self.unit_prices[row.demand][row.key] += price * row.scale;
            total += price * row.shift;
        }
        self.priced.copy_from_slice(&self.offers.costs);
        for (demand, unit_prices) in self.offers.demands.iter().zip(&self.unit_prices) {
            for ((cost, &key), size) in self.priced.iter_mut().zip(&demand.keys).zip(&demand.sizes) {
                *cost += unit_prices[key as usize] * size;
            }
        }
        let demands = self.offers.demands.iter().zip(&self.unit_prices);
        let extremes: Vec<_> =
            demands.map(|(demand, prices)| Extremes::of(&lanes[demand.lane], prices, containers)).collect();
        for object in 0..self.offers.starts.len() - 1 {
            let offers = self.offers.starts[object] as usize..self.offers.starts[object + 1] as usize;
            let choose =
                |best: (usize, f64), at: usize| if self.priced[at] < best.1 { (at, self.priced[at]) } else { best };
            let (chosen, cost) = offers.fold((0, f64::INFINITY), choose);
            let elsewhere = self.cost_elsewhere(&extremes, object);
            total += cost.min(elsewhere);
            for ((demand, loads), extremes) in self.offers.demands.iter().zip(&mut self.loads).zip(&extremes) {
                if cost <= elsewhere {
                    loads[demand.keys[chosen] as usize] += demand.sizes[chosen];
                } else {
                    let (key, size, _) = extremes.cheapest(demand.elsewhere[object]);
                    loads[key] += size;
                }
            }
        }
        total
    }

    #[inline]
    fn cost_elsewhere(&self, extremes: &[Extremes], object: usize) -> f64 {
        let Some(&cost) = self.offers.cost_elsewhere.get(object) else { return f64::INFINITY };
        let demands = self.offers.demands.iter().zip(extremes);
        demands.fold(cost, |cost, (demand, extremes)| cost + extremes.cheapest(demand.elsewhere[object]).2)
    }

    /// How far a row is over under the choices of the last [`Self::value`].
    #[inline]
    fn excess(&self, row: &Row) -> f64 {
        row.scale * self.loads[row.demand][row.key] + row.shift
    }

    /// From the last [`Self::value`].
    fn wishes(&self) -> SparseRows<ContainerId> {
        let (objects, mut pairs, mut offers) = (self.offers.starts.len() - 1, Vec::new(), Vec::new());
        for object in 0..objects {
            offers.clear();
            offers.extend(self.offers.starts[object] as usize..self.offers.starts[object + 1] as usize);
            offers.sort_by(|&a, &b| self.priced[a].total_cmp(&self.priced[b]));
            pairs.extend(
                offers
                    .iter()
                    .take(knob("WISH", MOST_WISHES as f64) as usize)
                    .map(|&offer| (object as u32, self.offers.containers[offer])),
            );
        }
        SparseRows::new(objects, pairs.into_iter())
    }
}

/// The keys of a lane at which a unit of load costs least and most.
struct Extremes {
    range: Interval,
    keys: [usize; 2],
}

impl Extremes {
    fn of(lane: &Lane, unit_prices: &[f64], containers: usize) -> Self {
        // Taking a price of 0 to be on offer is safe, and keeps all that goes elsewhere from chasing one key.
        let range = slope_range(lane, unit_prices, containers).hull(Interval::ZERO);
        let key_of = |price: f64| unit_prices.iter().rposition(|&own| own == price).unwrap_or(lane.keys());
        Self { range, keys: [key_of(range.low), key_of(range.high)] }
    }

    /// For a size in `sizes`: the key and size that cost least, and that cost.
    #[inline]
    fn cheapest(&self, sizes: Interval) -> (usize, f64, f64) {
        let (adding, taking) = (self.range.low * sizes.high.max(0.0), self.range.high * sizes.low.min(0.0));
        if adding <= taking { (self.keys[0], sizes.high.max(0.0), adding) } else { (self.keys[1], sizes.low, taking) }
    }
}

fn is_never_negative(bend: &Bend) -> bool {
    !matches!(bend.op, None | Some(MapOp::RoundUp))
}

impl Walker {
    /// Whether a level is only linear costs on lanes, so that the market can hold it to its present value.
    fn is_all_linear(&self, level: usize) -> bool {
        let channel = Channel::level(level);
        let mut bends = self.engine.screen().lanes().iter().flat_map(Lane::bends);
        !self.engine.program().is_in_rest(channel)
            && bends.all(|bend| bend.channel != Some(channel) || bend.op.is_none())
    }
}
