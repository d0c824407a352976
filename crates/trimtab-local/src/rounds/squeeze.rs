//! Taking a gain that does not fit, and then making it fit.
//!
//! Where the objective moves in large steps, as with containers in use or objects still to place, no feasible move
//! leads to the next one. So the step is taken regardless of the limits, and the excess is then passed from container
//! to container, under weights that grow where it stays, until it has found room.

use trimtab_model::ContainerId;

use super::relaxation::{Relaxation, is_hinge};
use crate::moves::{Portfolio, Source, Tactic, Target};
use crate::walker::{Focus, Walker};

const STRIDE: u64 = 64;
const REVIEW: u64 = 1024;
/// What passing a limit by a typical object costs at first, as a share of the least that a kick gains.
const STRENGTH: f64 = 1e-3;
/// After this many steps without a move, the weights of the broken limits grow by this factor.
const IDLE_STEPS: u64 = 200;
const PRESSURE: f64 = 1.2;
/// While the excess is stuck, one step in this many shuffles the other containers, so that their slack changes shape.
const STIR: usize = 3;
/// The weights of the limits that hold fall by this factor, once in this many steps for each.
const RELIEF: f64 = 0.9;
const RELIEF_STEPS: u64 = 8;
/// The steps that the first repair is given before its kick is taken back.
const PATIENCE: u64 = 50_000;
/// How many containers are looked at for the one to empty, or to trade for a roomier one.
const CANDIDATES: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Squeezer {
    portfolio: Portfolio,
    relaxation: Relaxation,
    /// For each container, how many average objects its limits let in; empty if that is the same for all.
    room: Vec<f64>,
    steps: u64,
    /// Steps since the last move, and since the last kick.
    idle: u64,
    since_kick: u64,
    patience: u64,
}

impl Squeezer {
    pub fn new(walker: &mut Walker, focus: Focus) -> Self {
        walker.turn_to(focus, 0.0);
        let (screen, placement) = (walker.engine.screen(), walker.engine.placement());
        let for_each_object =
            |&container| screen.pressure(container).to_shed / placement.residents(container).len() as f64;
        let at_stake =
            walker.aim.hot.members().iter().map(for_each_object).filter(|each| each.is_finite()).reduce(f64::min);
        let strength = at_stake.map_or(1.0, |at_stake| at_stake / walker.scales.of(focus.channel()).typical);
        Self {
            room: room(walker),
            relaxation: Relaxation::impose(walker, Some(STRENGTH * strength), 1.0, None),
            portfolio: Portfolio::new(walker, |source| source == Source::Broken),
            steps: 0,
            idle: 0,
            since_kick: 0,
            patience: PATIENCE,
        }
    }

    pub fn enter_territory(&mut self, walker: &mut Walker) {
        self.relaxation.enter_territory(walker);
    }

    pub fn stride(&mut self, walker: &mut Walker) {
        for _ in 0..STRIDE {
            if walker.aim.broken.members().is_empty() {
                self.since_kick = 0;
                self.kick(walker);
            } else {
                self.repair(walker);
            }
        }
        if self.since_kick > self.patience {
            (self.patience, self.since_kick) = (self.patience + self.patience / 4, 0);
            walker.return_to_best();
            self.relaxation.adjust(walker, 1.0, 0.0, 0.0);
            walker.aim.survey(walker.engine.screen());
        }
    }

    fn repair(&mut self, walker: &mut Walker) {
        let nothing = 1e-15 * walker.scales.of(walker.focus.channel()).small;
        let ((position, tactic), before) = (self.portfolio.pick(&mut walker.dice), walker.spent.work);
        let has_moved = walker.attempt(tactic, -nothing).is_some();
        self.portfolio.record(position, walker.spent.work - before, f64::from(u8::from(has_moved)));
        if self.idle > IDLE_STEPS / 4 && walker.dice.one_in(STIR) {
            walker.attempt(Tactic::Swap(Source::Any, Target::Random), nothing);
        }
        (self.steps, self.since_kick) = (self.steps + 1, self.since_kick + 1);
        self.idle = if has_moved { 0 } else { self.idle + 1 };
        if self.idle >= IDLE_STEPS {
            self.idle = 0;
            self.relaxation.press(walker, PRESSURE);
        }
        if self.steps.is_multiple_of(REVIEW) {
            self.portfolio.review(false);
        }
        if self.steps.is_multiple_of(RELIEF_STEPS * self.relaxation.rows() as u64 + STRIDE) {
            self.relaxation.adjust(walker, 1.0, 1.0, RELIEF);
            walker.aim.survey(walker.engine.screen());
        }
    }

    /// Moves one object out of a costly container, or else all of them, if that gains while limits weigh little.
    fn kick(&mut self, walker: &mut Walker) {
        let gain = -0.1 * walker.scales.of(walker.focus.channel()).small;
        if walker.attempt(Tactic::Shift(Source::Hot), gain).is_some() || self.trade_up(walker) {
            return;
        }
        let drawn: Vec<_> = (0..CANDIDATES).filter_map(|_| walker.dice.pick(walker.aim.hot.members())).collect();
        let bulk = |&container: &ContainerId| {
            let residents = walker.engine.placement().residents(container).iter();
            residents.take(256).map(|object| 1e-3 + walker.terrain.bulk[object.index()]).sum::<f32>()
        };
        let lightest = drawn.iter().copied().min_by(|a, b| bulk(a).total_cmp(&bulk(b)));
        walker.spent.work += 40 * drawn.len() as u64;
        lightest.and_then(|container| walker.empty(container, gain));
    }

    /// Moves all of a costly container's objects to an empty one that has more room, if that costs nothing.
    fn trade_up(&mut self, walker: &mut Walker) -> bool {
        for _ in 0..if self.room.is_empty() { 0 } else { CANDIDATES } {
            let (used, other) =
                (walker.dice.pick(walker.aim.hot.members()), walker.dice.pick(walker.aim.own.members()));
            let Some((used, other)) = used.zip(other) else { break };
            let is_better = self.room[other.index()] > self.room[used.index()];
            if is_better && walker.engine.placement().residents(other).is_empty() && walker.relocate(used, other) {
                return true;
            }
        }
        false
    }
}

fn room(walker: &Walker) -> Vec<f64> {
    let graph = walker.engine.program().graph();
    let mut room = vec![f64::INFINITY; graph.containers()];
    for lane in walker.engine.screen().lanes().iter().filter(|lane| lane.has_fixed_sizes()) {
        let mean = (0..lane.keys()).map(|key| lane.value(key)).sum::<f64>() / graph.objects() as f64;
        for limit in lane.bends().iter().filter(|bend| bend.is_limit() && is_hinge(bend) && mean > 0.0) {
            for (room, container) in room.iter_mut().zip(0..) {
                let knee = limit.knees[lane.key(ContainerId(container))];
                if knee.weight > 0.0 && knee.scale > 0.0 {
                    *room = room.min(-knee.shift / knee.scale / mean);
                }
            }
        }
    }
    let mut limited = room.iter().filter(|room| room.is_finite());
    let is_uniform = limited.next().is_none_or(|first| limited.all(|room| room == first));
    if is_uniform { Vec::new() } else { room }
}
