//! One pass down to the coarsest graph and back up, in steps that a search can stop between.

use super::coarsen::coarsen;
use super::refine::Refiner;
use super::ties::{Links, Rooms, Ties};
use crate::params::cycle::{
    FEWEST_NODES, GROWTH, LARGEST_NODE, LEAST_QUICK_WORK, LEAST_SHRINKING, PROPOSALS, QUICK_WORK, SHARE_POWER,
};
use crate::random::Random;

pub(crate) struct Cycle {
    /// The coarser graphs, each with the node of it that every node of the one before is part of.
    levels: Vec<(Ties, Vec<u32>)>,
    /// The limit on size of the last coarsening.
    most: f64,
    /// On the way down: the division to start from, by the nodes of the coarsest graph so far.
    start: Option<Vec<u32>>,
    refiner: Option<Refiner>,
    /// The work that is left for the levels after this one; that of this one; and how much of that is done.
    left: f64,
    planned: f64,
    done: f64,
}

/// Each node's place, found in little more than one pass. The first merged nodes may have a size of `cluster` at once.
pub(crate) fn divide(edges: Links, sizes: Vec<f64>, rooms: Vec<f64>, cluster: usize, random: &mut Random) -> Vec<u32> {
    let (places, unit) = (rooms.len(), rooms.iter().sum::<f64>() / rooms.len() as f64);
    let [sizes, of] = [sizes, rooms].map(|all| Vec::from_iter(all.into_iter().map(|amount| amount / unit)));
    let ties = Ties { anchors: Links::new(sizes.len(), std::iter::empty()), edges, sizes, dimensions: 1 };
    let work = QUICK_WORK * (ties.nodes() + ties.edges.entries().len()) as f64;
    // Without ties nothing prices an overflow, and the first dealing is as good as any.
    let work = if ties.edges.entries().is_empty() { 0.0 } else { work.max(LEAST_QUICK_WORK) };
    let (mut cycle, rooms) = (Cycle::new(&ties, work, None), Rooms { of, places });
    cycle.most = cycle.most.max(cluster as f64 / unit / GROWTH);
    loop {
        if let (_, Some((places, _))) = cycle.advance(&ties, &rooms, random) {
            return places;
        }
    }
}

impl Cycle {
    pub fn new(ties: &Ties, work: f64, start: Option<Vec<u32>>) -> Self {
        let most = (0..ties.nodes()).map(|node| ties.largest(node)).sum::<f64>() / ties.nodes() as f64 * 1.3;
        Self { levels: Vec::new(), most, start, refiner: None, left: work, planned: 0.0, done: 0.0 }
    }

    /// Goes a little further. Gives the work that this took and, at the end, each node's place with the worth of that.
    pub fn advance(&mut self, finest: &Ties, rooms: &Rooms, random: &mut Random) -> (u64, Option<(Vec<u32>, f64)>) {
        let ties = self.levels.last().map_or(finest, |level| &level.0);
        let of_pass = (ties.nodes() + ties.edges.entries().len() + ties.anchors.entries().len()) as u64;
        let Some(refiner) = &mut self.refiner else {
            self.go_down(finest, rooms, random);
            return (30 * of_pass, None);
        };
        if self.done < self.planned {
            let count = PROPOSALS.min(ties.nodes());
            let work = 4 * count + 2 * refiner.anneal(ties, rooms, (count, self.done / self.planned), random);
            self.done += work as f64;
            return (work as u64, None);
        }
        let Some((_, parent)) = self.levels.pop() else {
            let worth = finest.gain(&refiner.places) - refiner.cost_of_overflow();
            return (of_pass, Some((std::mem::take(&mut refiner.places), worth)));
        };
        let places = parent.iter().map(|&node| refiner.places[node as usize]).collect();
        self.refine(finest, rooms, Some(places));
        (4 * of_pass, None)
    }

    fn go_down(&mut self, finest: &Ties, rooms: &Rooms, random: &mut Random) {
        let ties = self.levels.last().map_or(finest, |level| &level.0);
        let largest = LARGEST_NODE.min((0..ties.nodes()).map(|node| ties.largest(node)).sum::<f64>() / FEWEST_NODES);
        if self.most >= largest {
            let start = self.start.take();
            return self.refine(finest, rooms, start);
        }
        self.most = (self.most * GROWTH).max(1e-9).min(largest);
        let coarser = coarsen(ties, self.most, self.start.as_deref(), random);
        if (coarser.0.nodes() as f64) < LEAST_SHRINKING * ties.nodes() as f64 {
            if let Some(start) = &mut self.start {
                let finer = std::mem::replace(start, vec![0; coarser.0.nodes()]);
                coarser.1.iter().zip(finer).for_each(|(&node, place)| start[node as usize] = place);
            }
            self.levels.push(coarser);
        }
    }

    fn refine(&mut self, finest: &Ties, rooms: &Rooms, places: Option<Vec<u32>>) {
        let share = |ties: &Ties| (ties.nodes() as f64).powf(SHARE_POWER);
        let ties = self.levels.last().map_or(finest, |level| &level.0);
        self.planned =
            self.left * share(ties) / (share(finest) + self.levels.iter().map(|level| share(&level.0)).sum::<f64>());
        (self.left, self.done) = (self.left - self.planned, 0.0);
        self.refiner = Some(Refiner::new(ties, rooms, places, self.levels.is_empty()));
    }
}
