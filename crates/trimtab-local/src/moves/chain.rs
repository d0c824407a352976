//! Ejection chains: force one object in, and push others out until everything fits.

use trimtab_eval::BATCH;
use trimtab_model::{ContainerId, ObjectId};

use super::{Lead, Target, lowest};
use crate::walker::{WALL, Walker};

/// The most objects that one chain pushes out.
const LINKS: usize = 4;
/// The most objects that are tried when one container has to make room.
const PUSHES: usize = 24;
/// How many of a container's objects are weighed as the one to push out.
const EVICTION_WINDOW: usize = 32;

impl Walker {
    pub(super) fn chain(&mut self, lead: Lead, target: Target, threshold: f64) -> Option<f64> {
        let mut crowded = self.pick_target(lead, target)?;
        self.moves.clear();
        self.suppose(lead.object, crowded);
        for _ in 0..1 + self.dice.below(LINKS) {
            let Some(object) = self.pick_evictee(crowded) else { break };
            let Some((to, _)) = self.scan(object, Some(lead.from)).best() else { break };
            self.suppose(object, to);
            let cost = self.engine.screen().supposed_cost();
            if cost < WALL && cost - lead.hope <= threshold {
                return self.conclude(cost, lead.hope, threshold);
            }
            let [here, there] = [crowded, to].map(|container| self.engine.screen().pressure(container).to_shed);
            if there > here {
                crowded = to;
            }
        }
        self.engine.screen_mut().forget();
        None
    }

    /// Forces the lead in, and moves out residents that fit elsewhere as they are, until the container holds again.
    /// No shift or swap can trade one large object for many small ones.
    pub(super) fn push(&mut self, lead: Lead, target: Target, threshold: f64) -> Option<f64> {
        let crowded = self.pick_target(lead, target)?;
        self.moves.clear();
        self.suppose(lead.object, crowded);
        for _ in 0..PUSHES {
            if !self.engine.screen().pressure(crowded).is_broken {
                let cost = self.engine.screen().supposed_cost();
                return self.conclude(cost, lead.hope, threshold);
            }
            let Some(object) = self.pick_evictee(crowded) else { break };
            if let Some((to, _)) = self.scan(object, Some(lead.from)).best().filter(|best| best.1 < WALL) {
                self.suppose(object, to);
            }
        }
        self.engine.screen_mut().forget();
        None
    }

    /// One of the objects whose leaving does a container most good, and that the move does not have yet.
    fn pick_evictee(&mut self, container: ContainerId) -> Option<ObjectId> {
        let placement = self.engine.placement();
        let guests = placement.guests(container);
        let among = if !guests.is_empty() && self.dice.one_in(2) { guests } else { placement.residents(container) };
        let most = 1 + self.dice.below(EVICTION_WINDOW).min(self.dice.below(EVICTION_WINDOW));
        let objects = self.dice.window(among, most);
        let mut costs = [0.0; BATCH];
        let costs = &mut costs[..objects.len()];
        self.engine.screen().departures(container, objects, costs);
        self.spent.work += self.tariff.candidate * objects.len() as u64;
        for (cost, &object) in costs.iter_mut().zip(objects) {
            if self.moves.iter().any(|step| step.object == object) {
                *cost = f64::INFINITY;
            }
        }
        let least = Some(lowest(costs)).filter(|least| least.is_finite())?;
        // Of those that do as much good, the smallest is the easiest to place.
        let as_good = objects.iter().zip(&*costs).filter(|&(_, &cost)| cost <= least + 1e-6 * least.abs());
        let bulk = |object: &ObjectId| self.terrain.bulk[object.index()];
        as_good.map(|pair| *pair.0).min_by(|a, b| bulk(a).total_cmp(&bulk(b)))
    }
}
