//! A weight for each limit, which lets the search cross infeasible ground and brings it back.

use trimtab_eval::Channel;

use crate::walker::Walker;

#[derive(Clone, Debug)]
pub(crate) struct Penalties {
    /// Each lane that has limits, with a weight for each of its keys.
    lanes: Vec<(usize, Vec<f64>)>,
    floor: f64,
}

impl Penalties {
    /// Relaxes the lanes' limits. At `strength` 1, a typical excess costs as much as a typical move.
    pub fn impose(walker: &mut Walker, strength: f64) -> Self {
        let [gain, excess] = [walker.focus.channel(), Channel::EXCESS].map(|channel| walker.scales.of(channel).typical);
        let weight = strength * gain / excess;
        let limited = walker.engine.screen().lanes().iter().enumerate().filter(|(_, lane)| lane.has_limits());
        let lanes = limited.map(|(position, lane)| (position, vec![weight; lane.keys()])).collect();
        let mut penalties = Self { lanes, floor: weight };
        penalties.scale(walker, 1.0, 1.0);
        walker.relax();
        walker.aim.survey(walker.engine.screen());
        penalties
    }

    pub fn rows(&self) -> usize {
        self.lanes.iter().map(|lane| lane.1.len()).sum()
    }

    /// Lets weights fall to this share of the first.
    pub fn with_floor(self, share: f64) -> Self {
        Self { floor: share * self.floor, ..self }
    }

    /// Multiplies the weights of the limits that are broken, and of those that hold.
    pub fn scale(&mut self, walker: &mut Walker, if_broken: f64, if_held: f64) {
        walker.spent.work += 10 * self.rows() as u64;
        for (position, weights) in &mut self.lanes {
            let lane = &mut walker.engine.screen_mut().lanes_mut()[*position];
            for (key, weight) in weights.iter_mut().enumerate() {
                let factor = if lane.is_broken(key) { if_broken } else { if_held };
                *weight = (*weight * factor).clamp(self.floor, 1e20 * self.floor);
                lane.weigh_limit(key, *weight);
            }
        }
    }

    /// Adds `share` of the floor to the weight of each limit that is broken, without a look at the others.
    pub fn press(&mut self, walker: &mut Walker, share: f64) {
        for at in 0..walker.aim.broken.members().len() {
            let container = walker.aim.broken.members()[at];
            for (position, weights) in &mut self.lanes {
                let lane = &mut walker.engine.screen_mut().lanes_mut()[*position];
                let key = lane.key(container);
                if lane.is_broken(key) {
                    weights[key] = (weights[key] * (1.0 + share)).min(1e20 * self.floor);
                    lane.weigh_limit(key, weights[key]);
                }
            }
            walker.spent.work += 10 * walker.tariff.candidate;
        }
    }
}
