//! Weights of the search's own for the lanes' hinges, which let it cross ridges and infeasible ground.
//!
//! A hinge costs nothing below its breakpoint and its weight for each unit above. Around a row's price `p` that is
//! `p × excess`, which merely says where objects belong, plus a penalty for being off the breakpoint on either side. It is
//! the penalty that makes the ridges, so it is softened at first and restored as the round goes on.

use trimtab_eval::{Bend, Breakpoint, Channel};
use trimtab_ir::{MapOp, TOLERANCE};

use super::scales::Focus;
use super::search_state::SearchState;
use crate::params::penalties::{MOST_GROWTH, PILE};
use crate::structure::Prices;

#[derive(Clone, Copy, Debug)]
struct Row {
    /// What each unit above the breakpoint really costs; 0 if the hinge is not in use at this key.
    weight: f64,
    price: f64,
    /// What each unit above the breakpoint costs beyond the price, for a row that is to hold in the end.
    penalty: f64,
    /// The height above which objects have piled up there, as no limit that is worth its penalty would let them.
    pile: f64,
    /// Whether it is in the state's region: no other can it do anything about.
    is_own: bool,
}

#[derive(Clone, Debug)]
struct Hinge {
    lane: usize,
    bend: usize,
    /// The bend that carries the prices.
    tilt: Option<usize>,
    /// Whether its rows are to hold in the end: it is a limit, or has a charge for being passed at all.
    is_binding: bool,
    least_penalty: f64,
    rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(crate) struct Penalties {
    hinges: Vec<Hinge>,
    /// The share of the true penalties that is in force.
    firmness: f64,
    binding_rows: usize,
}

impl Penalties {
    /// Takes over the hinges of the focus. With a `strength` it takes over the limits too: at 1, passing one by a
    /// typical object costs at first as much as a typical move.
    pub fn impose(state: &mut SearchState, strength: Option<f64>, firmness: f64, prices: Option<&Prices>) -> Self {
        let (channel, guide, mut hinges) = (state.focus.channel(), state.focus.guide(), Vec::new());
        let (gain, is_repair) = (state.scales.of(channel).typical, state.focus == Focus::Repair);
        let sizes: Vec<_> = (0..state.engine.screen().lanes().len()).map(|lane| typical_size(state, lane)).collect();
        let screen = state.engine.screen_mut();
        for (at, size) in sizes.into_iter().enumerate() {
            for position in 0..screen.lanes()[at].bends().len() {
                let lane = &screen.lanes()[at];
                let bend = &lane.bends()[position];
                let is_own = is_hinge(bend) && [Some(channel), Some(guide)].contains(&bend.channel);
                if !(is_own || (bend.is_limit() && (is_hinge(bend) || is_repair))) {
                    continue;
                }
                let charge = lane.bends().iter().position(|other| is_charge_on(other, bend));
                let is_binding = bend.is_limit() || charge.is_some();
                if is_binding && strength.is_none() {
                    continue;
                }
                let scale = bend.breakpoints.iter().map(|breakpoint| breakpoint.scale.abs()).sum::<f64>()
                    / lane.keys().max(1) as f64;
                let first = strength.unwrap_or(1.0) * gain / (scale * size).max(TOLERANCE);
                let price_at = |key| prices.map_or(0.0, |prices| prices.of(at, position, key));
                let row = |(key, breakpoint): (usize, &Breakpoint)| {
                    // A ban leaves nothing to trade, so nothing is gained by passing it.
                    let is_ban = !is_repair && breakpoint.ceiling().is_some_and(|most| most < 1e-3 * size);
                    let weight = match bend.is_limit() {
                        true if is_ban && bend.height(key, lane.value(key)) <= 0.0 => 0.0,
                        true if breakpoint.weight > 0.0 => f64::INFINITY,
                        _ => breakpoint.weight,
                    };
                    let penalty = if price_at(key) > 0.0 { firmness * price_at(key) } else { first };
                    // What a repair finds piled up, such as a host to be drained, is its work and not its doing.
                    let pile = breakpoint.shift.abs() + PILE * size * breakpoint.scale.abs();
                    let is_given = is_repair && bend.height(key, lane.value(key)) > pile;
                    let pile = if weight.is_infinite() && !is_given { pile } else { f64::INFINITY };
                    Row { weight, price: price_at(key), penalty, pile, is_own: true }
                };
                let rows: Vec<_> = bend.breakpoints.iter().enumerate().map(row).collect();
                let least_penalty = rows.iter().map(|row| row.penalty).fold(first, f64::min) / 50.0;
                let tilt = rows.iter().any(|row| row.price > 0.0).then(|| screen.add_tilt(at));
                if let Some(charge) = charge {
                    (0..rows.len()).for_each(|key| screen.set_weight(at, charge, key, 0.0));
                }
                hinges.push(Hinge { lane: at, bend: position, tilt, is_binding, least_penalty, rows });
            }
        }
        if strength.is_some() {
            state.relax();
        }
        let binding = hinges.iter().filter(|hinge| hinge.is_binding).flat_map(|hinge| &hinge.rows);
        let binding_rows = binding.filter(|row| row.weight > 0.0).count().max(1);
        let mut penalties = Self { hinges, firmness, binding_rows };
        penalties.adjust(state, firmness, 1.0, 1.0);
        state.hotspots.survey(state.engine.screen());
        penalties
    }

    /// The number of rows that are to hold in the end.
    pub fn binding_rows(&self) -> usize {
        self.binding_rows
    }

    pub fn enter_region(&mut self, state: &mut SearchState) {
        for hinge in &mut self.hinges {
            let lane = &state.engine.screen().lanes()[hinge.lane];
            hinge.rows.iter_mut().for_each(|row| row.is_own = false);
            state.hotspots.own.members().iter().for_each(|&container| hinge.rows[lane.key(container)].is_own = true);
        }
        self.adjust(state, self.firmness, 1.0, 1.0);
    }

    /// Lets go of a channel's hinges.
    pub fn release(&mut self, state: &SearchState, channel: Channel) {
        let lanes = state.engine.screen().lanes();
        self.hinges.retain(|hinge| lanes[hinge.lane].bends()[hinge.bend].channel != Some(channel));
    }

    pub fn rows(&self) -> usize {
        self.hinges.iter().map(|hinge| hinge.rows.len()).sum()
    }

    /// Sets the firmness, and multiplies the penalties of the binding rows that are broken, and of those that hold.
    pub fn adjust(&mut self, state: &mut SearchState, firmness: f64, if_broken: f64, if_held: f64) {
        state.spent.work += 4 * self.rows() as u64;
        self.firmness = firmness;
        // The rest cannot be taken apart into prices and penalties, so it softens as a whole.
        state.engine.weigh_rest(state.focus.channel(), firmness);
        for hinge in &mut self.hinges {
            (0..hinge.rows.len()).for_each(|key| hinge.adjust(state, key, firmness, [if_held, if_broken]));
        }
    }

    /// Multiplies the penalties of the limits that are broken, without a look at the others.
    pub fn press(&mut self, state: &mut SearchState, factor: f64) {
        for hinge in &mut self.hinges {
            // A limit on a total is in no container.
            if hinge.rows.len() <= 2 {
                hinge.adjust(state, 0, self.firmness, [1.0, factor]);
            }
        }
        for at in 0..state.hotspots.broken.members().len() {
            let container = state.hotspots.broken.members()[at];
            for hinge in self.hinges.iter_mut().filter(|hinge| hinge.rows.len() > 2) {
                let key = state.engine.screen().lanes()[hinge.lane].key(container);
                hinge.adjust(state, key, self.firmness, [1.0, factor]);
            }
            state.spent.work += 10 * state.work.candidate;
        }
    }
}

impl Hinge {
    #[inline]
    fn adjust(&mut self, state: &mut SearchState, key: usize, firmness: f64, factors: [f64; 2]) {
        let (screen, row) = (state.engine.screen_mut(), &mut self.rows[key]);
        let lane = &screen.lanes()[self.lane];
        if row.weight <= 0.0 || !row.is_own {
            return;
        }
        let above = if self.is_binding {
            let height = lane.bends()[self.bend].height(key, lane.value(key));
            if height > row.pile {
                // A pile breaks few rows, and moves on to those that have held and so are cheap. All must get dearer.
                self.least_penalty *= factors[1];
            }
            let penalty = row.penalty * factors[usize::from(height > TOLERANCE / 2.0)];
            row.penalty = penalty.min(MOST_GROWTH * self.least_penalty).min(row.weight).max(self.least_penalty);
            row.penalty
        } else {
            firmness * (row.weight - row.price)
        };
        let slope = (1.0 - firmness) * row.price * lane.bends()[self.bend].breakpoints[key].scale;
        screen.set_weight(self.lane, self.bend, key, above + firmness * row.price);
        if let Some(tilt) = self.tilt {
            screen.set_weight(self.lane, tilt, key, slope);
        }
    }
}

pub(crate) fn is_hinge(bend: &Bend) -> bool {
    bend.op == Some(MapOp::Positive) && bend.breakpoints.iter().all(|breakpoint| breakpoint.floor == 0.0)
}

/// Whether `step` is a charge for passing the breakpoints of `hinge`.
pub(crate) fn is_charge_on(step: &Bend, hinge: &Bend) -> bool {
    let has_same_breakpoint = |(a, b): (&Breakpoint, &Breakpoint)| {
        a.weight == 0.0
            || (b.weight > 0.0 && (a.shift * b.scale - b.shift * a.scale).abs() <= 1e-9 * (a.shift * b.scale).abs())
    };
    step.op == Some(MapOp::Step)
        && step.channel == hinge.channel
        && step.channel != Some(Channel::EXCESS)
        && step.breakpoints.iter().zip(&hinge.breakpoints).all(has_same_breakpoint)
}

/// The mean size of a few objects in a lane.
fn typical_size(state: &mut SearchState, lane: usize) -> f64 {
    let lane = &state.engine.screen().lanes()[lane];
    let draws = (0..64).filter_map(|_| {
        state.random.pick(&state.structure.movable).zip(state.random.pick(state.hotspots.own.members()))
    });
    let sizes: Vec<_> = draws.map(|(object, at)| lane.presence(object, at).abs()).filter(|&size| size > 0.0).collect();
    if sizes.is_empty() { 1.0 } else { sizes.iter().sum::<f64>() / sizes.len() as f64 }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde_json::{Map, json};
    use trimtab_eval::Engine;
    use trimtab_model::ContainerId;

    use super::*;
    use crate::random::Random;
    use crate::structure::{Structure, compile};

    /// By what factor the penalty of an empty host changes while `count` of 100 tasks are on a host for 10.
    fn change_elsewhere(count: usize) -> f64 {
        let tasks =
            |host: usize| Vec::from_iter((0..100).filter(|task| task % 20 == host).map(|task| task.to_string()));
        let problem = json!({
            "assignment": Map::from_iter((0..21).map(|host| (format!("h{host:02}"), json!(tasks(host))))),
            "objectDimensions": {"cpu": {"default": 1}},
            "containerDimensions": {"cpu": {"default": 10}},
            "constraintPolicy": "HARD",
            "constraints": [{"capacitySpec": {"dimension": "cpu"}}],
            "goals": [{"minimizeContainersSpec": {}}],
        });
        let graph = trimtab_ir::lower(&trimtab_io::parse_problem(problem.to_string()).unwrap()).unwrap().graph;
        let mut engine = Engine::new(compile(&graph, graph.initial()), graph.initial());
        let structure = Arc::new(Structure::new(&mut engine, &mut Random::new(0, 0)));
        let mut state = SearchState::new(engine, structure, Random::new(0, 1));
        state.turn_to(Focus::Level(state.scales.levels[0]), 0.0);
        state.measure();
        let mut penalties = Penalties::impose(&mut state, Some(1.0), 1.0, None);
        let place = |task: usize| ContainerId(if task < count { 0 } else { 1 + task as u32 % 19 });
        state.go_to(&Vec::from_iter((0..100).map(place)));
        let of_empty = |all: &Penalties| all.hinges.iter().find(|hinge| hinge.is_binding).unwrap().rows[20].penalty;
        let first = of_empty(&penalties);
        (0..20).for_each(|_| penalties.adjust(&mut state, 1.0, 2.0, 0.5));
        of_empty(&penalties) / first
    }

    #[test]
    fn a_pile_finds_no_cheap_host_to_move_on_to() {
        assert!(change_elsewhere(15) < 1.0);
        assert!(change_elsewhere(100) > 1.0);
    }
}
