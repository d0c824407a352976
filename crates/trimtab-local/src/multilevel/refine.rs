//! Annealing one level's division, with a price on passing a place's room.

use super::ties::{Rooms, Ties};
use crate::params::refine::{BY_ANCHOR, BY_CHANCE, COARSE_SLACK, COLD, MELTING, OVERFLOW_PRICE, WARM};
use crate::random::Random;

pub(super) struct Refiner {
    pub places: Vec<u32>,
    /// By place, and then by dimension: the load less the room.
    excess: Vec<f64>,
    mean_tie: f64,
    /// A mean node's ties over its size.
    ties_per_size: f64,
    first_heat: f64,
    next: usize,
}

impl Refiner {
    /// Without `places` to start from, the nodes go where there is most room.
    pub fn new(ties: &Ties, rooms: &Rooms, places: Option<Vec<u32>>, is_finest: bool) -> Self {
        let links = || ties.edges.entries().iter().chain(ties.anchors.entries());
        let (all_ties, all_sizes) = (
            links().map(|link| link.1.abs()).sum::<f64>(),
            (0..ties.nodes()).map(|node| ties.largest(node)).sum::<f64>(),
        );
        let pulls = || links().map(|link| link.1).filter(|&gain| gain > 0.0);
        let slack = if is_finest { 1e-9 } else { COARSE_SLACK * all_sizes / ties.nodes() as f64 };
        let mut refiner = Self {
            first_heat: if places.is_some() { WARM } else { MELTING },
            places: places.unwrap_or_else(|| dealt(ties, rooms)),
            excess: rooms.of.iter().map(|&room| if room > 0.0 { -room - slack } else { 0.0 }).collect(),
            mean_tie: pulls().sum::<f64>() / pulls().count().max(1) as f64,
            ties_per_size: all_ties / all_sizes.max(f64::MIN_POSITIVE),
            next: 0,
        };
        (0..ties.nodes()).for_each(|node| refiner.add(ties.size(node), refiner.places[node], 1.0));
        refiner
    }

    #[inline]
    fn add(&mut self, size: &[f64], place: u32, sign: f64) {
        self.excess[place as usize * size.len()..]
            .iter_mut()
            .zip(size)
            .for_each(|(excess, size)| *excess += sign * size);
    }

    #[inline]
    fn overflow_change(&self, size: &[f64], place: u32, sign: f64) -> f64 {
        let each = self.excess[place as usize * size.len()..].iter().zip(size);
        each.map(|(excess, size)| (excess + sign * size).max(0.0) - excess.max(0.0)).sum()
    }

    /// What the places' overflows would cost to mend, roughly.
    pub fn cost_of_overflow(&self) -> f64 {
        self.ties_per_size * self.excess.iter().map(|excess| excess.max(0.0)).sum::<f64>()
    }

    /// Proposes a move for each of the next `count` nodes. `progress` is the share of the level that is over. Gives the
    /// number of ties that were looked at.
    pub fn anneal(
        &mut self,
        ties: &Ties,
        rooms: &Rooms,
        (count, progress): (usize, f64),
        random: &mut Random,
    ) -> usize {
        let between = |(first, last): (f64, f64)| first * (last / first).powf(progress);
        let (heat, price) =
            (self.mean_tie * between((self.first_heat, COLD)), self.ties_per_size * between(OVERFLOW_PRICE));
        let mut looked_at = 0;
        for _ in 0..count {
            let node = self.next;
            self.next = if node + 1 == ties.nodes() { 0 } else { node + 1 };
            let (from, edges, anchors) = (self.places[node], ties.edges.row(node), ties.anchors.row(node));
            let to = match random.below(BY_CHANCE * BY_ANCHOR) {
                chance if chance < BY_ANCHOR || edges.len() + anchors.len() == 0 => random.below(rooms.places) as u32,
                chance if !anchors.is_empty() && (chance < BY_CHANCE || edges.is_empty()) => {
                    anchors[random.below(anchors.len())].0
                }
                _ => self.places[edges[random.below(edges.len())].0 as usize],
            };
            if to == from {
                continue;
            }
            let loss =
                |place: u32, gain: f64| gain * (f64::from(u8::from(place == from)) - f64::from(u8::from(place == to)));
            let lost = edges.iter().map(|&(other, gain)| loss(self.places[other as usize], gain)).sum::<f64>()
                + anchors.iter().map(|&(place, gain)| loss(place, gain)).sum::<f64>();
            let size = ties.size(node);
            let cost = lost + price * (self.overflow_change(size, from, -1.0) + self.overflow_change(size, to, 1.0));
            looked_at += 4 + edges.len() + anchors.len();
            if cost <= 0.0 || (cost < 16.0 * heat && cost < -heat * f64::from((random.fraction() as f32).ln())) {
                self.add(size, from, -1.0);
                self.add(size, to, 1.0);
                self.places[node] = to;
            }
        }
        looked_at
    }
}

/// The nodes dealt out in turn, each place taking its share of the first dimension.
fn dealt(ties: &Ties, rooms: &Rooms) -> Vec<u32> {
    let room = |place: usize| rooms.of[place * ties.dimensions].min(rooms.places as f64);
    let fullness =
        (0..ties.nodes()).map(|node| ties.size(node)[0]).sum::<f64>() / (0..rooms.places).map(room).sum::<f64>();
    let (mut place, mut left) = (0, room(0) * fullness);
    let mut deal = |node| {
        while left <= 0.0 && place + 1 < rooms.places {
            place += 1;
            left += room(place) * fullness;
        }
        left -= ties.size(node)[0];
        place as u32
    };
    (0..ties.nodes()).map(&mut deal).collect()
}
