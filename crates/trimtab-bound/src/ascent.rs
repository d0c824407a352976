//! Finding prices, by a primal-dual gradient method (Chambolle and Pock) on the objects that are near a tie.
//!
//! Each cell has a *reach*: about how far its price has lately moved. That says which offers could soon be an object's
//! best, and how long the steps can be, so prices of any size are found side by side and with no setting.

use crate::Effort;
use crate::dual::Dual;
use crate::model::{Cells, Model, Row};
use crate::offers::Offers;
use crate::params::{
    ALIGNED, FIRST_REACH, LEAST_GAIN, LEAST_REACH, LITTLE_GAIN, NEAR, PATIENCE, SHRINKING, SOFTNESS, STEPS, TRUST,
};

pub(crate) struct Best {
    pub value: f64,
    /// By row.
    pub prices: Vec<f64>,
    pub is_settled: bool,
    pub work: u64,
    /// That of going on to one more pass.
    pub work_of_climb: u64,
}

pub(crate) fn run(
    model: &Model<'_>,
    offers: &Offers,
    start: &[f64],
    effort: &Effort<'_>,
    is_done: impl Fn(f64) -> bool,
) -> Best {
    let mut dual = Dual::new(model, start.to_vec());
    let mut ascent = Ascent::new(model, offers, &dual);
    let (mut best, mut values) = (
        Best { value: f64::NEG_INFINITY, prices: Vec::new(), is_settled: false, work: 0, work_of_climb: 0 },
        Vec::new(),
    );
    loop {
        let value = ascent.survey(&dual);
        if value > best.value {
            (best.value, best.prices) = (value, std::mem::take(&mut dual.by_row));
        }
        values.push(best.value);
        let gain = values.len().checked_sub(PATIENCE + 1).map_or(f64::INFINITY, |then| best.value - values[then]);
        best.is_settled =
            model.rows.is_empty() || is_done(best.value) || gain <= LEAST_GAIN * (effort.reached - best.value);
        (best.work, best.work_of_climb) = (ascent.work, ascent.work_of_climb());
        if best.is_settled || best.work + best.work_of_climb > effort.work || (effort.is_over)() {
            let late_gain = best.value - values[(values.len() - 1) / 2];
            best.is_settled |= values.len() > 3 && late_gain <= LITTLE_GAIN * (effort.reached - best.value);
            return best;
        }
        if values.len() == 1 {
            ascent.empty_pools();
        }
        dual = ascent.climb();
    }
}

/// A pool, and the cells that take from it.
struct Pool<'m> {
    cell: usize,
    open: &'m [u32],
    can_vanish: bool,
}

struct Ascent<'m, 'a> {
    model: &'m Model<'a>,
    offers: &'m Offers,
    pools: Vec<Pool<'m>>,
    /// By row.
    prices: Vec<f64>,
    /// By offer: the share of its object that takes it.
    shares: Vec<f32>,
    /// By variable: its value, and the number of its rows.
    values: Vec<(f64, f64)>,
    /// By cell.
    cells: Vec<Cell>,
    /// The offers that are near a tie, and for each of their objects, where its offers end and the length of its step.
    near: Vec<u32>,
    undecided: Vec<(u32, f64)>,
    /// An object goes over wholly in one step to an offer that is cheaper by this many times the reach of its prices.
    softness: f64,
    work: u64,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    price: f64,
    reach: f64,
    /// How far the price moved between the last two passes.
    drift: f64,
    load: f64,
    /// How much the last step added to the load. The next price looks ahead by as much again.
    change: f64,
    /// How much the load follows a unit of its price in one step.
    response: f64,
    /// What it has taken from its pool, and the length of that step.
    taken: f64,
    step: f64,
    /// That of a typical object.
    size: f64,
}

impl<'m, 'a> Ascent<'m, 'a> {
    fn new(model: &'m Model<'a>, offers: &'m Offers, start: &Dual<'_, '_>) -> Self {
        let pools = model.loads.iter().filter_map(|priced| match priced.cells {
            Cells::ByPlace { pool, ref open, can_vanish, .. } => Some(Pool { cell: pool as usize, open, can_vanish }),
            Cells::Listed(_) => None,
        });
        let mut values: Vec<_> = model.variables.iter().map(|variable| (variable.low, 0.0)).collect();
        model.rows.iter().for_each(|row| values[row.variable as usize].1 += 1.0);
        let mut ascent = Self {
            model,
            offers,
            pools: pools.collect(),
            prices: start.by_row.clone(),
            shares: vec![0.0; offers.costs.len()],
            values,
            cells: start.by_cell.iter().map(|&price| Cell { price, size: 1.0, ..Cell::default() }).collect(),
            near: Vec::new(),
            undecided: Vec::new(),
            softness: SOFTNESS.0,
            work: 0,
        };
        ascent.guess_reaches();
        ascent
    }

    /// At first, a price may change a typical object's cost by as much as its offers differ.
    fn guess_reaches(&mut self) {
        let (model, offers) = (self.model, self.offers);
        let spread = |chooser| {
            let costs = &offers.costs[offers.of(chooser)];
            let least = costs.iter().copied().fold(f64::INFINITY, f64::min);
            costs.iter().map(|cost| cost - least).filter(|&more| more > 0.0).reduce(f64::min)
        };
        let mut spreads: Vec<_> =
            (0..offers.choosers()).step_by(1 + offers.choosers() / 1000).filter_map(spread).collect();
        spreads.sort_unstable_by(f64::total_cmp);
        let charges = model.variables.iter().map(|variable| variable.weight).filter(|&weight| weight > 0.0);
        let cost = spreads.get(spreads.len() / 2).copied().or(charges.reduce(f64::min)).unwrap_or(1.0);
        for priced in &model.loads {
            let size = model.graph.range(priced.node).magnitude() / model.graph.objects() as f64;
            let mut set = |cell: u32| self.cells[cell as usize].size = if size > 0.0 { size } else { 1.0 };
            match &priced.cells {
                Cells::ByPlace { first, pool, .. } => (*first..=*pool).for_each(set),
                Cells::Listed(cells) => cells.values().for_each(|&cell| set(cell)),
            }
        }
        for cell in &mut self.cells {
            cell.reach =
                if cell.price != 0.0 { cell.price.abs() * FIRST_REACH.0 } else { FIRST_REACH.1 * cost / cell.size };
        }
    }

    /// Passes over all objects. Gives the bound at some prices, and finds the offers that are near a tie at those.
    fn survey(&mut self, dual: &Dual<'_, '_>) -> f64 {
        let (offers, mut sum, mut priced) = (self.offers, self.offers.constant, Vec::new());
        dual.add_to(&mut sum);
        for ((cell, fixed), price) in self.cells.iter_mut().zip(&offers.fixed).zip(&dual.by_cell) {
            (cell.load, cell.response) = (*fixed, 0.0);
            sum.add(fixed * price);
        }
        self.pools
            .iter()
            .flat_map(|pool| pool.open)
            .for_each(|&cell| self.cells[cell as usize].load += self.cells[cell as usize].taken);
        self.near.clear();
        self.undecided.clear();
        for own in (0..offers.choosers()).map(|chooser| offers.of(chooser)) {
            // For each offer: its cost with prices, and how far that may move.
            let (mut best, mut magnitude, mut held) = ((f64::INFINITY, 0.0, own.start), 0.0, 0.0);
            priced.clear();
            for offer in own.clone() {
                let (mut cost, mut all, mut reach) = (offers.costs[offer], offers.costs[offer].abs(), 0.0);
                for (cell, size) in offers.entries(offer) {
                    let paid = dual.by_cell[cell] * size;
                    (cost, all, reach) = (cost + paid, all + paid.abs(), reach + self.cells[cell].reach * size.abs());
                }
                if cost < best.0 {
                    (best, magnitude) = ((cost, reach, offer), all);
                }
                priced.push((cost, reach));
                held += self.shares[offer];
            }
            sum.add_cancelled(best.0, magnitude);
            if held == 0.0 {
                self.shares[best.2] = 1.0;
            }
            let (first, mut widest) = (self.near.len(), 0.0_f64);
            for (offer, &(cost, reach)) in own.clone().zip(&priced) {
                let share = f64::from(self.shares[offer]);
                if share > 0.0 {
                    offers.entries(offer).for_each(|(cell, size)| self.cells[cell].load += share * size);
                }
                if share > 0.0 || cost - best.0 <= NEAR * (reach + best.1) {
                    self.near.push(offer as u32);
                    widest = widest.max(reach);
                }
            }
            if self.near.len() == first + 1 || widest == 0.0 {
                self.near.truncate(first);
                continue;
            }
            let step = 1.0 / (self.softness * widest);
            self.undecided.push((self.near.len() as u32, step));
            for &offer in &self.near[first..] {
                let response = step * priced[offer as usize - own.start].1;
                offers
                    .entries(offer as usize)
                    .for_each(|(cell, size)| self.cells[cell].response += response * size.abs());
            }
        }
        self.work += offers.pass() + 10 * (self.cells.len() + self.prices.len()) as u64;
        sum.low()
    }

    /// Shares out what is in each pool by the room that its cells have at their prices, so that it does not start dear.
    fn empty_pools(&mut self) {
        let model = self.model;
        for pool in self.pools.iter().filter(|pool| !pool.can_vanish) {
            let room = |&cell: &u32| {
                let mut rows = model.rows_of.row(cell as usize).iter().map(|&at| model.rows[at as usize]);
                let row = rows.find(|row| row.scale > 0.0 && model.variables[row.variable as usize].is_flat());
                let ceiling =
                    row.map_or(0.0, |row| (model.variables[row.variable as usize].low - row.shift) / row.scale);
                (ceiling - self.cells[cell as usize].load).max(0.0)
            };
            let rooms: Vec<_> = pool.open.iter().map(room).collect();
            let share = self.cells[pool.cell].load / rooms.iter().sum::<f64>();
            for (&cell, room) in pool.open.iter().zip(rooms).filter(|_| share.is_finite()) {
                self.cells[cell as usize].taken = share * room;
                self.cells[cell as usize].load += share * room;
            }
        }
    }

    fn work_of_climb(&self) -> u64 {
        let entries = self.near.len() as u64 * self.offers.pass() / self.offers.costs.len().max(1) as u64;
        STEPS as u64 * (entries + 2 * (self.cells.len() + self.prices.len()) as u64)
    }

    /// Takes some steps, and gives the mean of their prices.
    fn climb(&mut self) -> Dual<'m, 'a> {
        let (model, before, row_steps) = (self.model, self.prices.clone(), self.set_steps());
        let earlier: Vec<_> = self.cells.iter().map(|cell| cell.price).collect();
        let (mut mean, mut of_pools) = (vec![0.0; before.len()], vec![0.0; self.pools.len()]);
        let (steps, mut moved) = (STEPS as f64, vec![(0.0, 0.0); self.values.len()]);
        self.work += self.work_of_climb();
        for _ in 0..STEPS {
            self.move_objects();
            self.move_pools(&earlier);
            self.move_variables(&row_steps, &mut moved);
            for (at, row) in model.rows.iter().enumerate() {
                let (cell, variable) = (self.cells[row.cell as usize], row.variable as usize);
                let excess =
                    row.scale * (cell.load + cell.change) + row.shift - (self.values[variable].0 + moved[variable].1);
                let trust = TRUST * cell.reach / row.scale.abs();
                let price = (self.prices[at] + excess / row_steps[at]).min(before[at] + trust).max(before[at] - trust);
                let price = price.min(model.variables[variable].most_price()).max(0.0);
                self.cells[row.cell as usize].price += (price - self.prices[at]) * row.scale;
                (self.prices[at], mean[at]) = (price, mean[at] + price / steps);
            }
            of_pools.iter_mut().zip(&self.pools).for_each(|(mean, pool)| *mean += self.cells[pool.cell].price / steps);
        }
        self.follow_reaches(&earlier);
        let of_pool = |cell: u32| Some(of_pools[self.pools.iter().position(|pool| pool.cell == cell as usize)?]);
        Dual::new(model, mean).lifted(of_pool)
    }

    /// Sets the steps of the pools, and gives how much each row's excess follows a unit of its price.
    fn set_steps(&mut self) -> Vec<f64> {
        self.cells.iter_mut().for_each(|cell| cell.response = (cell.response + cell.size) / cell.reach);
        for pool in &self.pools {
            let (reach, share) = (self.cells[pool.cell].reach, self.cells[pool.cell].response / pool.open.len() as f64);
            let mut all = 0.0;
            for cell in pool.open.iter().map(|&cell| cell as usize) {
                let cell = &mut self.cells[cell];
                cell.step = 0.25 * (cell.response + share * reach / cell.reach) * cell.reach / (cell.reach + reach);
                cell.response += cell.step * (cell.reach + reach) / cell.reach;
                all += cell.step * (cell.reach + reach) / reach;
            }
            self.cells[pool.cell].response += all;
        }
        let is_alone = |row: &Row| {
            self.values[row.variable as usize].1 == 1.0 && self.model.variables[row.variable as usize].is_flat()
        };
        let of = |row: &Row| row.scale * row.scale * self.cells[row.cell as usize].response;
        self.model.rows.iter().map(|row| of(row) * if is_alone(row) { 1.0 } else { 2.0 }).collect()
    }

    fn move_objects(&mut self) {
        let (offers, mut first, mut wanted) = (self.offers, 0, Vec::new());
        self.cells.iter_mut().for_each(|cell| cell.change = 0.0);
        for &(end, step) in &self.undecided {
            let near = &self.near[std::mem::replace(&mut first, end as usize)..end as usize];
            let cost = |offer: usize| {
                offers
                    .entries(offer)
                    .fold(offers.costs[offer], |cost, (cell, size)| cost + self.cells[cell].price * size)
            };
            wanted.clear();
            wanted
                .extend(near.iter().map(|&offer| f64::from(self.shares[offer as usize]) - step * cost(offer as usize)));
            let level = water_level(&wanted);
            for (offer, wanted) in near.iter().map(|&offer| offer as usize).zip(&wanted) {
                let share = (wanted - level).max(0.0) as f32;
                let change = f64::from(share) - f64::from(std::mem::replace(&mut self.shares[offer], share));
                if change != 0.0 {
                    for (cell, size) in offers.entries(offer) {
                        self.cells[cell].load += change * size;
                        self.cells[cell].change += change * size;
                    }
                }
            }
        }
    }

    /// Cells that are cheaper than their pool take more of it, and it gets dearer while some of it is left.
    fn move_pools(&mut self, earlier: &[f64]) {
        for pool in &self.pools {
            let Cell { price, load, change, response, reach, .. } = self.cells[pool.cell];
            let mut left = load + change;
            for &cell in pool.open {
                let cell = &mut self.cells[cell as usize];
                let more = (cell.step * (price - cell.price)).max(-cell.taken);
                (cell.taken, cell.load, cell.change) = (cell.taken + more, cell.load + more, cell.change + more);
                left -= cell.taken + more;
            }
            let (start, trust) = (earlier[pool.cell], TRUST * reach);
            let price = (price + left / response).min(start + trust).max(start - trust);
            self.cells[pool.cell].price = if pool.can_vanish { price.min(0.0) } else { price };
        }
    }

    /// `moved` is room to work in, and gets each variable's change.
    fn move_variables(&mut self, row_steps: &[f64], moved: &mut [(f64, f64)]) {
        moved.fill((0.0, 0.0));
        for ((row, price), step) in self.model.rows.iter().zip(&self.prices).zip(row_steps) {
            let (earned, inertia) = &mut moved[row.variable as usize];
            (*earned, *inertia) = (*earned + price, *inertia + 2.0 / step);
        }
        for (at, (earned, change)) in moved.iter_mut().enumerate() {
            let (variable, (value, rows), inertia) =
                (self.model.variables[at], self.values[at], std::mem::take(change));
            if rows > 1.0 || (rows == 1.0 && !variable.is_flat()) {
                // The slope and the curvature of its cost, which are taken a little above 0 if it has a power.
                let (slope, curvature) = match variable.power {
                    1.0 => (variable.weight, 0.0),
                    power => {
                        let near = value.max(variable.cheapest(*earned)).max(f64::MIN_POSITIVE);
                        (
                            power * variable.weight * value.powf(power - 1.0),
                            power * variable.weight * near.powf(power - 2.0),
                        )
                    }
                };
                let new = (value + (*earned - slope) / (inertia + curvature)).min(variable.high).max(variable.low);
                (self.values[at].0, *change) = (new, new - value);
            }
        }
    }

    fn follow_reaches(&mut self, earlier: &[f64]) {
        let (mut alike, mut all) = (0.0, 0.0);
        for (cell, earlier) in self.cells.iter_mut().zip(earlier) {
            let product =
                std::mem::replace(&mut cell.drift, cell.price - earlier) * cell.drift / (cell.reach * cell.reach);
            (alike, all) = (alike + product, all + product.abs());
            cell.reach = cell.drift.abs().max(SHRINKING * cell.reach);
        }
        // Prices that keep going the same way have far to go together, which objects that follow at once would hold up.
        self.softness = (self.softness * if alike > ALIGNED * all { 2.0 } else { 0.5 }).clamp(SOFTNESS.0, SOFTNESS.1);
        // In what it does to a typical object, so that loads can be compared.
        let mean = self.cells.iter().map(|cell| cell.reach * cell.size).sum::<f64>() / self.cells.len() as f64;
        self.cells.iter_mut().for_each(|cell| cell.reach = cell.reach.max(LEAST_REACH * mean / cell.size));
    }
}

/// The level above which some values add up to 1.
#[inline]
fn water_level(values: &[f64]) -> f64 {
    let mut level = values.iter().copied().fold(f64::NEG_INFINITY, f64::max) - 1.0;
    for _ in values {
        let (sum, count) =
            values.iter().filter(|&&value| value > level).fold((0.0, 0.0), |all, value| (all.0 + value, all.1 + 1.0));
        let next = (sum - 1.0) / count;
        if next <= level || count <= 2.0 {
            return next.max(level);
        }
        level = next;
    }
    level
}
