//! Branch and bound, where each object has a cost for each container and each container one limit.
//!
//! It asks whether some value can be had, and then a higher one (Posta, Ferland and Michelon). So close to the bound,
//! nearly every offer is too dear, and what is left is small.

mod cover;
mod node;

use node::{Desk, Node, Offer};
use trimtab_model::{ContainerId, ObjectId};

use crate::dual::Dual;
use crate::model::{Model, Row};
use crate::offers::{ELSEWHERE, Offers};
use crate::params::{DEFLECTION, MOST_BRANCHED_CELLS, NODE_STEPS, STALE_STEPS, TARGETS, TOP_STEPS};
use crate::{ExactSearch, granule};

pub(crate) struct Brancher {
    objects: Vec<ObjectId>,
    /// Where the objects are that never had a choice.
    sole: Vec<(ObjectId, ContainerId)>,
    /// With all offers; a bound there, and how much taking each offer adds to that.
    top: Node,
    top_bound: f64,
    penalties: Vec<f64>,
    granule: f64,
    /// No assignment has less than `bound`. It now looks for one with at most `target`, which rises by `rise`.
    bound: f64,
    target: f64,
    rise: f64,
    /// The nodes that are still to be looked at, the last being under way, and how many this target and the last have had.
    open: Vec<Node>,
    nodes: [u64; 2],
    climb: Climb,
    desk: Desk,
}

/// The search for prices at one node.
#[derive(Default)]
struct Climb {
    steps: usize,
    best: Option<(f64, Vec<f64>)>,
    /// By the node's objects.
    direction: Vec<f64>,
    /// The share of the way to the target that a step aims for, and the steps since the bound last rose.
    reach: f64,
    stale: usize,
}

impl Brancher {
    /// `dual` has good prices for the limits.
    pub fn new(model: &Model<'_>, offers: &Offers, dual: &Dual<'_, '_>, granule: f64) -> Option<Self> {
        let is_limit = |row: &Row| model.variables[row.variable as usize].high == 0.0 && row.scale > 0.0;
        let rooms = model.ceilings.iter().zip(&offers.fixed).map(|(most, fixed)| most - fixed);
        let largest = rooms.clone().filter(|room| room.is_finite()).fold(0.0, f64::max);
        if !model.rows.iter().all(is_limit) || largest * offers.choosers() as f64 > MOST_BRANCHED_CELLS {
            return None;
        }
        let (mut listed, mut prices) = (Vec::new(), Vec::new());
        for object in 0..offers.choosers() {
            for offer in offers.of(object) {
                let mut limited = offers.entries(offer).filter(|entry| model.ceilings[entry.0].is_finite());
                let ((cell, size), container) = (limited.next().unwrap_or((0, 0.0)), offers.containers[offer]);
                (limited.next().is_none() && size >= 0.0 && size.fract() == 0.0 && container != ELSEWHERE)
                    .then_some(())?;
                let (cost, priced) = (offers.costs[offer], offers.priced(offer, &dual.by_cell));
                listed.push((
                    Offer { object: object as u32, cell: cell as u32, size: size as usize, cost, container },
                    priced,
                ));
            }
            prices.push(offers.of(object).map(|offer| listed[offer].1).fold(f64::INFINITY, f64::min));
        }
        listed.sort_by_key(|(offer, _)| offer.cell);
        let mut at_prices = offers.constant;
        dual.add_to(&mut at_prices);
        offers
            .fixed
            .iter()
            .zip(&dual.by_cell)
            .map(|(load, price)| load * price)
            .chain(prices.clone())
            .for_each(|it| at_prices.add(it));
        let penalties = listed.iter().map(|(offer, priced)| priced - prices[offer.object as usize]).collect();
        let top = Node {
            offers: listed.into_iter().map(|listed| listed.0).collect(),
            objects: (0..offers.choosers() as u32).collect(),
            taken: Vec::new(),
            cost: offers.constant.low(),
            rooms: rooms.map(|room| room.min(largest) as usize).chain([0]).collect(),
            prices,
        };
        let (top_bound, (objects, sole)) = (at_prices.low(), (offers.objects.clone(), offers.sole.clone()));
        // Its sums are plain ones, whose rounding must be far below a granule.
        let magnitude = top.cost.abs() + top.prices.iter().map(|price| price.abs()).sum::<f64>();
        let bound = granule::round_up(top_bound, Some(granule));
        (magnitude < 1e8 * granule && sole.iter().all(|sole| sole.1 != ELSEWHERE)).then(|| Self {
            target: f64::NEG_INFINITY,
            rise: granule,
            open: Vec::new(),
            nodes: [0; 2],
            climb: Climb::default(),
            desk: Desk::default(),
            objects,
            sole,
            top,
            top_bound,
            penalties,
            granule,
            bound,
        })
    }

    /// The highest bound at which the target may still be had.
    fn cutoff(&self) -> f64 {
        self.target + 1e-3 * self.granule
    }

    /// All that is within the last target has been ruled out.
    fn next_target(&mut self, to_beat: f64) {
        self.bound = self.bound.max(self.target + self.granule);
        // A target that was no harder than the one before has only cost time.
        if self.nodes[0] < 2 * self.nodes[1] {
            self.rise =
                (2.0 * self.rise).min(((to_beat - self.bound) / TARGETS / self.granule).ceil().max(1.0) * self.granule);
        }
        (self.target, self.nodes) = ((self.bound + self.rise).min(to_beat) - self.granule, [0, self.nodes[0]]);
        let mut node = self.top.clone();
        let mut penalties = self.penalties.iter();
        node.offers.retain(|_| penalties.next().is_some_and(|more| self.top_bound + more <= self.cutoff()));
        self.desk.work += 2 * self.penalties.len() as u64;
        self.push(node);
    }

    fn push(&mut self, mut node: Node) {
        self.open.extend(node.propagate(&mut self.desk).then_some(node));
    }

    /// Moves the prices of the last node, after `bound` was found at them. False if it has had its steps.
    fn step(&mut self, node: &mut Node, bound: f64) -> bool {
        let (climb, takers) = (&mut self.climb, &self.desk.takers);
        if climb.best.is_none() {
            (climb.reach, climb.direction) = (1.0, vec![0.0; node.objects.len()]);
        }
        (climb.steps, climb.stale) = (climb.steps + 1, climb.stale + 1);
        if climb.best.as_ref().is_none_or(|best| bound > best.0) {
            (climb.best, climb.stale) =
                (Some((bound, node.objects.iter().map(|&it| node.prices[it as usize]).collect())), 0);
        } else if climb.stale >= if self.nodes[0] == 0 { STALE_STEPS.0 } else { STALE_STEPS.1 } {
            (climb.reach, climb.stale) = (climb.reach / 2.0, 0);
        }
        let lacking = node.objects.iter().map(|&object| f64::from(1 - takers[object as usize]));
        climb
            .direction
            .iter_mut()
            .zip(lacking)
            .for_each(|(direction, lacking)| *direction = lacking + DEFLECTION * *direction);
        let length: f64 = climb.direction.iter().map(|part| part * part).sum();
        let step = climb.reach * (self.target + self.granule - bound) / length.max(1.0);
        node.objects
            .iter()
            .zip(&climb.direction)
            .for_each(|(&object, direction)| node.prices[object as usize] += step * direction);
        self.desk.work += 2 * node.objects.len() as u64;
        climb.steps < if self.nodes[0] == 0 { TOP_STEPS } else { NODE_STEPS }
    }

    /// Drops the offers that are too dear at the node's best prices, and divides it by the choice of one object.
    fn branch(&mut self, mut node: Node, (bound, prices): (f64, Vec<f64>)) {
        node.objects.iter().zip(prices).for_each(|(&object, price)| node.prices[object as usize] = price);
        if self.nodes[0] == 0 {
            node.objects.iter().for_each(|&object| self.top.prices[object as usize] = node.prices[object as usize]);
        }
        let (penalties, slack) = (node.penalties(&mut self.desk), self.cutoff() - bound);
        let mut kept: Vec<_> = node.offers.iter().copied().zip(penalties).filter(|kept| kept.1 <= slack).collect();
        node.offers = kept.iter().map(|kept| kept.0).collect();
        kept.sort_by(|a, b| a.0.object.cmp(&b.0.object).then(b.1.total_cmp(&a.1)));
        self.desk.work += 10 * kept.len() as u64;
        let choices = kept.chunk_by(|a, b| a.0.object == b.0.object).filter(|choice| choice.len() > 1);
        // A large object whose two best offers are close decides most.
        let weight = |choice: &[(Offer, f64)]| {
            let size = choice.iter().map(|it| it.0.size).min().unwrap_or(0);
            size as f64 / (0.1 * slack + choice[choice.len() - 2].1)
        };
        let Some(choice) = choices.max_by(|a, b| weight(a).total_cmp(&weight(b))) else { return self.push(node) };
        for (offer, _) in choice {
            let mut child = node.clone();
            child.offers.retain(|other| other.object != offer.object || other.container == offer.container);
            self.push(child);
        }
    }
}

impl ExactSearch for Brancher {
    fn advance(&mut self, to_beat: f64, now: &[ContainerId], _: &mut dyn FnMut() -> f64) -> Option<Vec<ContainerId>> {
        let Some(mut node) = self.open.pop() else {
            self.next_target(to_beat);
            return None;
        };
        let bound = node.bound(&mut self.desk);
        let (is_hopeful, mut found) = (bound <= self.cutoff(), None);
        if is_hopeful && node.objects.iter().all(|&object| self.desk.takers[object as usize] == 1) {
            let chosen = node.offers.iter().zip(&self.desk.is_chosen).filter(|pair| *pair.1).map(|pair| pair.0);
            let places = chosen.chain(&node.taken).map(|offer| (self.objects[offer.object as usize], offer.container));
            let assignment = found.insert(now.to_vec());
            places.chain(self.sole.iter().copied()).for_each(|(object, at)| assignment[object.index()] = at);
            self.target = ((bound / self.granule).round() - 1.0) * self.granule;
        } else if is_hopeful && self.step(&mut node, bound) {
            self.open.push(node);
            return None;
        } else if let Some(best) = self.climb.best.take().filter(|_| is_hopeful) {
            self.branch(node, best);
        }
        (self.climb, self.nodes[0]) = (Climb::default(), self.nodes[0] + 1);
        found
    }

    fn bound(&self) -> f64 {
        self.bound - if self.granule.fract() == 0.0 { 0.0 } else { 1e-9 * self.bound.abs() }
    }

    fn work(&self) -> u64 {
        self.desk.work
    }
}
