//! What bundles need of each other while they are in flight: room, and a way that their own kind has left.

use trimtab_ir::Values;
use trimtab_ir::lower::Cargo;
use trimtab_model::ObjectId;

use super::pool::{Chain, Pool, Subject, Use};
use crate::bundles::{Bundles, IN_PROGRESS};
use crate::flight::Flight;
use crate::quotas::ROUNDING;
use crate::rules::Rules;

pub(super) struct Needs {
    pub pools: Vec<Pool>,
    pub chains: Vec<Chain>,
}

impl Needs {
    pub fn new(rules: &Rules, start: &Values<'_>, bundles: &Bundles) -> Self {
        let mut needs = Self { pools: Vec::new(), chains: Vec::new() };
        needs.add_room(rules, start, bundles);
        let steps = || bundles.all().flat_map(|(bundle, steps)| steps.iter().map(move |step| (bundle, step)));
        needs.add_chains(steps().map(|(bundle, step)| (step.object.0, bundle, true)), |it| {
            Subject::Object(ObjectId(it))
        });
        let ends = steps().flat_map(|(bundle, step)| {
            let ends = move |set| [((set, step.from), bundle, false), ((set, step.to), bundle, true)];
            rules.copies.sets_of(step.object).flat_map(ends)
        });
        needs.add_chains(ends, |(set, _)| Subject::Copies(set));
        // Where a group's traffic goes depends on all its members, so its moves do not add up.
        for ceiling in &rules.ceilings {
            let Cargo::Traffic(traffic) = &ceiling.cargo else { continue };
            let groups =
                steps().flat_map(|(bundle, step)| traffic.groups_of(step.object).map(move |it| (it, bundle, true)));
            needs.add_chains(groups.filter(|it| it.1 != IN_PROGRESS), |_| Subject::Row(ceiling.constraint, None));
        }
        needs
    }

    /// One chain for each key for which the flag is ever set.
    fn add_chains<K: Ord + Copy>(
        &mut self,
        links: impl Iterator<Item = (K, u32, bool)>,
        subject: impl Fn(K) -> Subject,
    ) {
        let mut links: Vec<_> = links.collect();
        links.sort_unstable();
        for run in links.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1 && run.iter().any(|link| link.2)) {
            let mut bundles: Vec<_> = run.iter().map(|link| link.1).collect();
            bundles.dedup();
            self.chains.push(Chain { subject: subject(run[0].0), bundles });
        }
    }

    fn add_room(&mut self, rules: &Rules, start: &Values<'_>, bundles: &Bundles) {
        let (mut flight, mut now) = (Flight::new(rules, start).with_moves_in_progress(), start.assignment().to_vec());
        let (at_start, mut effects, mut uses) = (flight.gauges.clone(), Vec::new(), Vec::new());
        for (bundle, steps) in bundles.planned() {
            flight.effects(steps, &now, &mut effects);
            effects.sort_by_key(|effect| effect.gauge);
            for run in effects.chunk_by(|a, b| a.gauge == b.gauge) {
                let (arriving, net) = (run.iter().filter_map(|it| it.arriving), run.iter().map(|it| it.settled).sum());
                let takes = arriving.clone().sum::<f64>().max(net).max(0.0);
                uses.push((run[0].gauge, Use { bundle, takes, gives: takes - net }, arriving.count() > 0));
            }
            steps.iter().for_each(|step| now[step.object.index()] = step.to);
            flight.land(steps);
        }
        uses.sort_by_key(|used| used.0);
        for run in uses.chunk_by(|a, b| a.0 == b.0) {
            let (gauge, (ceiling, place)) = (at_start[run[0].0], flight.locate(run[0].0));
            let (subject, free) = (Subject::Room(ceiling, place), gauge.most - gauge.peak);
            // Moves in progress may have a place over its limit, and nothing can arrive there until they have left.
            if free < 0.0 && gauge.peak > gauge.settled {
                let waiting = run.iter().filter(|used| used.2).map(|used| vec![IN_PROGRESS, used.1.bundle]);
                self.chains.extend(waiting.map(|bundles| Chain { subject, bundles }));
            }
            let unfinished = Use { bundle: IN_PROGRESS, takes: 0.0, gives: gauge.peak - gauge.settled + free.min(0.0) };
            let uses = [unfinished].into_iter().chain(run.iter().map(|used| used.1)).collect();
            let pool = Pool { subject, free: free.max(0.0), rounding: ROUNDING * gauge.most.abs(), uses };
            // A load may pass its limit when an object of negative size leaves, and a pool cannot say that.
            if run.iter().any(|used| !used.2 && used.1.takes > 0.0) && pool.is_overdrawn() {
                self.chains.push(Chain { subject, bundles: run.iter().map(|used| used.1.bundle).collect() });
                let first = vec![IN_PROGRESS, run[0].1.bundle];
                self.chains.extend((gauge.peak > gauge.settled).then_some(Chain { subject, bundles: first }));
            } else if !pool.is_ample() {
                self.pools.push(pool);
            }
        }
    }
}
