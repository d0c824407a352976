//! Putting objects where they fit as things stand, in steps that can be taken back.

use std::collections::BTreeSet;
use std::sync::Arc;

use trimtab_backend::Run;
use trimtab_eval::{BATCH, Channel, Engine, Move, Program};
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, ObjectId};

use super::pool::Pool;
use super::units::Units;
use crate::destinations::lowest;
use crate::params::placing_fit::{FIRST_BATCH, GLANCE, REFUSALS_AWAY_FROM_NEIGHBOURS};
use crate::random::Random;
use crate::state::{Focus, Scales, WALL};
use crate::structure::{Places, Structure};

pub(super) struct Placer {
    pub engine: Engine,
    pub structure: Arc<Structure>,
    pub nowhere: ContainerId,
    pub pool: Pool,
    pub units: Arc<Units>,
    pub random: Random,
    pub evaluations: u64,
    /// The limits, whose iterations are counted from the placer's beginning.
    pub run: Run,
    pub is_movable: Vec<bool>,
    /// The units that are left out, and the others.
    pub waiting: BTreeSet<u32>,
    pub placed: BTreeSet<u32>,
    /// Goes up by one for each object that leaves a home in a container, and down for each that returns.
    pub displaced: usize,
    /// The way back from each move since the last that was final.
    pub journal: Vec<Move>,
    /// By container: what the screen said of the last object that fitted nowhere.
    pub costs: Vec<f64>,
    containers: Arc<[ContainerId]>,
    /// The most containers that an object tries.
    reach: usize,
}

/// How far the policies are from being obeyed.
#[derive(Clone, Copy)]
pub(super) struct Damage {
    broken: f64,
    excess: f64,
}

impl Placer {
    pub fn new(graph: &Graph, start: &[ContainerId], run: Run) -> Self {
        let nowhere = ContainerId(graph.containers() as u32 - 1);
        let mut engine = Engine::new(Arc::new(Program::new(&graph.without_placing_rules(), &[])), start);
        let mut random = Random::new(run.seed, u64::MAX / 2);
        let structure = Arc::new(Structure::new(&mut engine, &mut random));
        let movable = &structure.movable;
        let scales = Scales::sample(&mut engine, movable, &mut random);
        engine.weigh(&scales.weights(Focus::Level(scales.levels.first().copied().unwrap_or(0)), 0.0));
        let pool = Pool::new(&engine, nowhere);
        let units = Arc::new(Units::new(graph, nowhere, &pool.bulk));
        let waits = |&unit: &u32| units.members(unit).iter().any(|object| start[object.index()] == nowhere);
        let (waiting, placed) = units.all().partition(waits);
        let mut is_movable = vec![false; graph.objects()];
        movable.iter().for_each(|object| is_movable[object.index()] = true);
        let (costs, containers) = (vec![0.0; graph.containers()], (0..nowhere.0).map(ContainerId).collect());
        let (evaluations, displaced, journal) = (0, graph.objects(), Vec::new());
        Self {
            engine,
            structure,
            nowhere,
            pool,
            units,
            random,
            evaluations,
            run,
            is_movable,
            waiting,
            placed,
            displaced,
            journal,
            costs,
            containers,
            reach: GLANCE,
        }
    }

    pub fn assignment(&self) -> &[ContainerId] {
        self.engine.placement().assignment()
    }

    pub fn is_over(&self) -> bool {
        self.run.must_stop(self.evaluations).is_some()
    }

    /// Counts up to `wanted` candidates as evaluated, and says how many the budget allows.
    pub fn spend(&mut self, wanted: usize) -> usize {
        let allowed =
            self.run.iterations.map_or(wanted as u64, |all| all.saturating_sub(self.evaluations).min(wanted as u64));
        self.evaluations += allowed;
        allowed as usize
    }

    /// Places each unit that fits without a move. Of the worthiest for which the pool has room, the bulkiest go first:
    /// once small objects have filled the gaps, a large one fits nowhere.
    pub fn first_pass(&mut self) {
        let units = self.units.clone();
        let (mut chosen, others): (Vec<u32>, Vec<u32>) = self.waiting.iter().partition(|&&unit| {
            let fits = self.pool.admits(units.members(unit));
            units.members(unit).iter().filter(|_| fits).for_each(|&object| self.pool.take(object, 1.0));
            fits
        });
        chosen.iter().flat_map(|&unit| units.members(unit)).for_each(|&object| self.pool.take(object, -1.0));
        let largest = |unit: &u32| self.pool.bulk[units.members(*unit)[0].index()];
        let total = |unit: &u32| units.bulk[*unit as usize];
        chosen.sort_by(|a, b| largest(b).total_cmp(&largest(a)).then(total(b).total_cmp(&total(a))));
        self.insert_each(&chosen);
        self.reach = usize::MAX;
        chosen.retain(|unit| self.containers.len() > GLANCE && self.waiting.contains(unit));
        self.insert_each(&chosen);
        self.insert_each(&others);
    }

    fn insert_each(&mut self, units: &[u32]) {
        for &unit in units {
            // Where the first member goes decides for those that must be near it, so it tries other places too.
            let is_tied = self.structure.axes.has_neighbours() && self.units.members(unit).len() > 1;
            for _ in 0..if is_tied { 1 + 2 * self.containers.len().min(self.reach) / FIRST_BATCH } else { 1 } {
                if self.is_over() {
                    return;
                }
                if self.insert(unit, 0, 0.0).is_some() || !self.pool.admits(self.units.members(unit)) {
                    break;
                }
            }
            self.journal.clear();
        }
    }

    /// Moves an object that is set aside to a container where it breaks nothing, if there is one.
    pub fn fit(&mut self, object: ObjectId) -> bool {
        let (count, home) = (self.containers.len(), self.engine.placement().home(object));
        let is_open = |placer: &Self| placer.engine.screen().shift(object, placer.nowhere, home) < WALL;
        if home != self.nowhere && is_open(self) && self.enter(object, home) {
            return true;
        }
        let structure = self.structure.clone();
        let near = structure.axes.around_a_neighbour(object, self.engine.placement(), &mut self.random);
        let mut refusals = usize::MAX;
        if let Some(near) = near {
            let near = self.random.window(near, GLANCE);
            if near.chunks(BATCH).any(|containers| self.fit_among(object, containers, None, &mut refusals)) {
                return true;
            }
            refusals = REFUSALS_AWAY_FROM_NEIGHBOURS;
        }
        let leads = structure.axes.attracting_all(object).next().filter(|_| near.is_none()).map(|it| &*it.places);
        let mut batch = if leads.is_some() { BATCH } else { FIRST_BATCH };
        let (mut from, mut left) = (self.random.below(count), count.min(self.reach));
        let containers = self.containers.clone();
        while left > 0 && refusals > 0 && self.run.iterations.is_none_or(|all| self.evaluations < all) {
            let span = from..from + batch.min(left).min(count - from);
            if self.fit_among(object, &containers[span.clone()], leads, &mut refusals) {
                return true;
            }
            (from, left, batch) = (span.end % count, left - span.len(), BATCH);
        }
        false
    }

    /// Tries up to a batch of containers: the best by the goals first, and then by the room that they have. It gives up
    /// when the rest has refused `refusals` of those that the screen allows. `leads` has the places that others must share.
    fn fit_among(
        &mut self,
        object: ObjectId,
        containers: &[ContainerId],
        leads: Option<&Places>,
        refusals: &mut usize,
    ) -> bool {
        let (containers, mut costs) = (&containers[..self.spend(containers.len())], [0.0; BATCH]);
        let costs = &mut costs[..containers.len()];
        self.engine.screen().shifts(object, self.nowhere, containers, costs);
        containers.iter().zip(&*costs).for_each(|(at, &cost)| self.costs[at.index()] = cost);
        while *refusals > 0 {
            let Some(least) = Some(lowest(costs)).filter(|&least| least < WALL) else {
                break;
            };
            let room = |&at: &ContainerId| self.pool.suitability(self.engine.screen(), object, at);
            // The first of a group needs room for those that must be near it.
            let suitability = |at: usize| match leads {
                Some(places) => places.around(containers[at]).iter().take(BATCH).map(room).sum(),
                None => room(&containers[at]),
            };
            let cheapest = (0..costs.len()).filter(|&at| costs[at] == least).map(|at| (suitability(at), at));
            let Some((_, at)) = cheapest.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            if self.enter(object, containers[at]) {
                return true;
            }
            (costs[at], self.costs[containers[at].index()], *refusals) = (WALL, WALL, *refusals - 1);
        }
        false
    }

    /// Makes a move that the screen allows, if the rest does too.
    fn enter(&mut self, object: ObjectId, to: ContainerId) -> bool {
        let fits = self.engine.rest_cost(&[Move { object, to }]) < WALL;
        if fits {
            self.send(object, to);
        }
        fits
    }

    pub fn send(&mut self, object: ObjectId, to: ContainerId) {
        self.journal.push(Move { object, to: self.engine.placement().place(object) });
        self.apply(Move { object, to });
    }

    /// Takes back the moves since the journal had this length.
    pub fn rewind(&mut self, length: usize) {
        while self.journal.len() > length
            && let Some(back) = self.journal.pop()
        {
            self.apply(back);
        }
    }

    fn apply(&mut self, step: Move) {
        let Move { object, to } = step;
        let (from, home) = (self.engine.placement().place(object), self.engine.placement().home(object));
        self.pool.take(object, f64::from(from == self.nowhere) - f64::from(to == self.nowhere));
        if home != self.nowhere {
            self.displaced = self.displaced + usize::from(from == home) - usize::from(to == home);
        }
        self.engine.apply(&[step]);
    }

    pub fn damage(&self) -> Damage {
        Damage { broken: self.engine.total(Channel::BROKEN), excess: self.engine.total(Channel::EXCESS) }
    }

    pub fn is_no_worse_than(&self, before: Damage) -> bool {
        let now = self.damage();
        now.broken < 0.5 || (now.broken < before.broken + 0.5 && now.excess <= before.excess * (1.0 + 1e-9))
    }
}
