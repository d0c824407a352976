//! The offers that are still open at one node, and the bound that prices on the objects give there.
//!
//! Each container takes the objects that pay most for its room, as a knapsack. An object's price rises while no container
//! takes it, and falls while several do.

use trimtab_model::ContainerId;

use super::cover::{Cover, Item};

#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub object: u32,
    pub cell: u32,
    pub size: usize,
    pub cost: f64,
    pub container: ContainerId,
}

#[derive(Clone)]
pub(super) struct Node {
    /// Of the objects that have a choice left, by cell.
    pub offers: Vec<Offer>,
    pub objects: Vec<u32>,
    /// Those of the others, and their cost.
    pub taken: Vec<Offer>,
    pub cost: f64,
    /// By cell.
    pub rooms: Vec<usize>,
    /// By object.
    pub prices: Vec<f64>,
}

/// Room to work in.
#[derive(Default)]
pub(super) struct Desk {
    cover: Cover,
    items: Vec<Item>,
    paying: Vec<usize>,
    /// By offer: whether its container takes it. By object: how many do.
    pub is_chosen: Vec<bool>,
    pub takers: Vec<i32>,
    pub work: u64,
}

impl Desk {
    /// Lists the offers that pay, and gives their profit and how far they pass the room.
    fn list(&mut self, offers: &[Offer], prices: &[f64], room: usize) -> (f64, isize) {
        self.paying.clear();
        self.items.clear();
        for (at, offer) in offers.iter().enumerate().filter(|(_, it)| prices[it.object as usize] > it.cost) {
            self.paying.push(at);
            self.items.push((offer.size, prices[offer.object as usize] - offer.cost));
        }
        self.work += 5 + offers.len() as u64;
        let (sizes, profits) = self.items.iter().fold((0, 0.0), |all, item| (all.0 + item.0, all.1 + item.1));
        (profits, sizes as isize - room as isize)
    }
}

impl Node {
    fn by_cell(&self) -> impl Iterator<Item = &[Offer]> {
        self.offers.chunk_by(|a, b| a.cell == b.cell)
    }

    /// Takes the offers that are an object's last, and drops those that no longer fit. False if some object has none.
    pub fn propagate(&mut self, desk: &mut Desk) -> bool {
        desk.takers.resize(self.prices.len(), 0);
        loop {
            desk.work += 3 * self.offers.len() as u64 + self.prices.len() as u64 / 4;
            self.offers.retain(|offer| offer.size <= self.rooms[offer.cell as usize]);
            self.objects.iter().for_each(|&object| desk.takers[object as usize] = 0);
            self.offers.iter().for_each(|offer| desk.takers[offer.object as usize] += 1);
            let (offers, before) = (|object: u32| desk.takers[object as usize], self.taken.len());
            if self.objects.iter().any(|&object| offers(object) == 0) {
                return false;
            }
            self.objects.retain(|&object| offers(object) > 1);
            self.taken.extend(self.offers.extract_if(.., |offer| offers(offer.object) == 1));
            for offer in &self.taken[before..] {
                let Some(room) = self.rooms[offer.cell as usize].checked_sub(offer.size) else { return false };
                (self.rooms[offer.cell as usize], self.cost) = (room, self.cost + offer.cost);
            }
            if self.taken.len() == before {
                return true;
            }
        }
    }

    /// The bound at the present prices. It leaves the containers' choices on the desk.
    pub fn bound(&self, desk: &mut Desk) -> f64 {
        let mut bound = self.cost + self.objects.iter().map(|&object| self.prices[object as usize]).sum::<f64>();
        desk.is_chosen.clear();
        for offers in self.by_cell() {
            let ((profit, excess), first) =
                (desk.list(offers, &self.prices, self.rooms[offers[0].cell as usize]), desk.is_chosen.len());
            desk.is_chosen.resize(first + offers.len(), false);
            desk.paying.iter().for_each(|at| desk.is_chosen[first + at] = true);
            bound -= profit;
            if let Ok(excess @ 1..) = usize::try_from(excess) {
                desk.work += desk.cover.solve(&desk.items, excess);
                desk.cover.choose(&desk.items, excess, |item| desk.is_chosen[first + desk.paying[item]] = false);
                bound += desk.cover.least(excess);
            }
        }
        self.objects.iter().for_each(|&object| desk.takers[object as usize] = 0);
        self.offers
            .iter()
            .zip(&desk.is_chosen)
            .for_each(|(offer, &is)| desk.takers[offer.object as usize] += i32::from(is));
        bound
    }

    /// By offer: how much the bound rises if it is taken, and so the object's others are not.
    pub fn penalties(&self, desk: &mut Desk) -> Vec<f64> {
        let (mut penalties, mut if_none) = (Vec::with_capacity(self.offers.len()), vec![0.0; self.prices.len()]);
        for offers in self.by_cell() {
            let (_, excess) = desk.list(offers, &self.prices, self.rooms[offers[0].cell as usize]);
            let beyond = |more: isize| (excess + more).max(0) as usize;
            let largest = offers.iter().map(|offer| offer.size).max().unwrap_or(0);
            desk.work += 4 * desk.cover.solve(&desk.items, beyond(largest as isize));
            desk.cover.solve_backwards(&desk.items);
            let (cover, least) = (&desk.cover, desk.cover.least(beyond(0)));
            for (at, offer) in offers.iter().enumerate() {
                let (profit, size) = (self.prices[offer.object as usize] - offer.cost, offer.size as isize);
                let (if_in, if_out) = match desk.paying.binary_search(&at) {
                    Ok(item) => {
                        (cover.least_without(item, beyond(0)), profit + cover.least_without(item, beyond(-size)))
                    }
                    Err(_) => (cover.least(beyond(size)) - profit, least),
                };
                if_none[offer.object as usize] += if_out - least;
                penalties.push(if_in - if_out);
            }
        }
        penalties.iter().zip(&self.offers).map(|(own, offer)| own + if_none[offer.object as usize]).collect()
    }
}
