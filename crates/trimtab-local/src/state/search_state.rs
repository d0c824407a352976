//! The assignment of one thread, and the few ways in which it changes.

use std::cmp::Ordering;
use std::sync::Arc;

use trimtab_eval::{Channel, Engine, Move};
use trimtab_model::{ContainerId, ObjectId};

use super::draws::{Among, Draws};
use super::hotspots::Hotspots;
use super::scales::{Focus, Scales, WALL};
use super::snapshot::{Epoch, Snapshot};
use super::suspects::Suspects;
use crate::budget::Spent;
use crate::params::search_state::ALARMING;
use crate::random::Random;
use crate::structure::{Prices, Structure};

/// Work units for the steps of the search, in about the proportion of their times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Work {
    pub candidate: u64,
    pub rest: u64,
    pub apply: u64,
    pub carry_over: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct SearchState {
    pub engine: Engine,
    pub structure: Arc<Structure>,
    pub random: Random,
    pub hotspots: Hotspots,
    pub suspects: Suspects,
    pub scales: Scales,
    pub focus: Focus,
    /// The prices of the focus, once they are known.
    pub prices: Option<Arc<Prices>>,
    /// A bound on the focus that this round's strategy has found, which holds while the levels above that are 0 stay so.
    pub proved: Option<f64>,
    pub work: Work,
    pub spent: Spent,
    /// `spent.evaluations` never passes this.
    pub most_evaluations: u64,
    /// The engine's mark is always at this assignment.
    best: Snapshot,
    away_at_best: usize,
    /// Only during a round that is shared with other threads.
    pub epoch: Option<Epoch>,
    /// An assignment that a strategy may want to go back to.
    pub checkpoint: Option<Snapshot>,
    /// The levels that rank above the focus, each with the total that it must not pass.
    ceilings: Vec<(Channel, f64)>,
    /// Whether the present assignment must stay feasible.
    is_strict: bool,
    /// Whether the engine's totals have been worked out afresh since the last round began.
    is_fresh: bool,
    work_at_refresh: u64,
    /// The move that is being built.
    pub moves: Vec<Move>,
    undo: Vec<Move>,
    draws: Draws,
}

impl SearchState {
    pub fn new(mut engine: Engine, structure: Arc<Structure>, mut random: Random) -> Self {
        let lanes = engine.program().screen_work() as u64;
        let rest = 15 * engine.program().rest_work() as u64;
        Self {
            hotspots: Hotspots::new(engine.program().graph().containers()),
            suspects: Suspects::new(engine.program().graph().objects()),
            scales: Scales::sample(&mut engine, &structure.movable, &mut random),
            focus: Focus::Repair,
            prices: None,
            proved: None,
            work: Work { candidate: 1 + lanes, rest, apply: 40 + 50 * lanes + rest, carry_over: 20 + 10 * lanes },
            spent: Spent::default(),
            most_evaluations: u64::MAX,
            best: Snapshot::new(engine.placement().assignment()),
            away_at_best: engine.placement().away().len(),
            epoch: None,
            checkpoint: None,
            ceilings: Vec::new(),
            is_strict: false,
            is_fresh: true,
            work_at_refresh: 0,
            moves: Vec::new(),
            undo: Vec::new(),
            draws: Draws::default(),
            engine,
            structure,
            random,
        }
    }

    /// Another state at the same assignment, which has spent nothing yet.
    pub fn fork(&self, random: Random) -> Self {
        Self { random, spent: Spent::default(), ..self.clone() }
    }

    /// Turns to `focus`, keeping all that ranks above it as good as it is now. `guide` weighs its private slope.
    pub fn turn_to(&mut self, focus: Focus, guide: f64) {
        (self.focus, self.is_fresh, self.checkpoint) = (focus, false, None);
        self.is_strict = focus != Focus::Repair && self.engine.is_feasible();
        let above = self.scales.levels.iter().filter(|&&level| Focus::Level(level) < focus);
        let ceiling = |channel| (channel, self.engine.total(channel) + self.noise(channel));
        self.ceilings = above.map(|&level| ceiling(Channel::level(level))).collect();
        self.engine.weigh(&self.scales.weights(focus, guide));
        self.hotspots.survey(self.engine.screen());
    }

    /// Lets the limits be passed, at whatever weights they are given next.
    pub fn relax(&mut self) {
        self.is_strict = false;
    }

    /// A difference in a channel's total that is only rounding.
    pub fn noise(&self, channel: Channel) -> f64 {
        self.scales.of(channel).noise() + 1e-14 * self.engine.total(channel).abs()
    }

    /// How far rounding may have carried a channel's total since it was last worked out afresh.
    pub fn drift(&self, channel: Channel) -> f64 {
        if self.is_fresh { 0.0 } else { self.noise(channel) }
    }

    /// Whether the totals have held, or one move can add, so much more than a level is worth now that rounding matters.
    pub fn may_be_misled(&self) -> bool {
        let mut channels = self.scales.levels.iter().map(|&level| Channel::level(level));
        channels.any(|channel| self.scales.of(channel).dwarfs(self.engine.total(channel)))
    }

    /// Counts up to `wanted` candidates as evaluated, and says how many the budget allows.
    #[inline]
    pub fn spend(&mut self, wanted: usize) -> usize {
        let allowed = (wanted as u64).min(self.most_evaluations - self.spent.evaluations);
        self.spent.evaluations += allowed;
        self.spent.work += allowed * self.work.candidate;
        allowed as usize
    }

    /// Counts work that prices no candidates, so that a budget of evaluations ends it too.
    pub fn spend_work(&mut self, work: u64) {
        let before = self.spent.work;
        self.spend((work / (4 * self.work.candidate)).max(1) as usize);
        self.spent.work = before + work;
    }

    #[inline]
    pub fn is_own(&self, object: ObjectId) -> bool {
        self.hotspots.own.contains(self.engine.placement().place(object))
    }

    /// A random object in one of the state's own containers.
    #[inline]
    pub fn draw(&mut self, among: Among) -> Option<ObjectId> {
        self.draws.draw(among, &self.structure.movable, &self.engine, &self.hotspots.own, &mut self.random)
    }

    /// Whether the screen misses some of what moves do to the focus.
    pub fn rest_matters(&self) -> bool {
        [self.focus.channel(), self.focus.guide()].into_iter().any(|channel| self.engine.program().is_in_rest(channel))
    }

    /// Whether the focus is a level with a single term.
    pub fn is_one_term(&self) -> bool {
        self.engine.program().graph().terms().iter().filter(|term| Focus::Level(term.level) == self.focus).count() == 1
    }

    /// The levels above one that have nothing.
    pub fn zeros_above(&self, level: usize) -> Vec<usize> {
        let is_zero = |&above: &usize| self.engine.total(Channel::level(above)) <= self.noise(Channel::level(above));
        self.scales.levels.iter().copied().take_while(|&above| above < level).filter(is_zero).collect()
    }

    /// How much the rest would gain if the object were gone.
    pub fn blame(&mut self, object: ObjectId) -> f64 {
        self.spent.work += self.work.rest / 2 + 1;
        let blame = -self.engine.rest_cost_without(object);
        self.suspects.is_alarmed |= blame > ALARMING * self.scales.of(self.focus.channel()).small;
        blame
    }

    /// Adds one object's move to `self.moves`, and has the screen suppose it.
    pub fn suppose(&mut self, object: ObjectId, to: ContainerId) {
        let from = self.engine.placement().place(object);
        self.moves.push(Move { object, to });
        self.engine.screen_mut().suppose(object, from, to);
        self.spent.work += 8 * self.work.candidate;
    }

    /// Makes the move in `self.moves` if, with the rest added to `screened`, it costs at most `threshold`. The rest is
    /// taken to gain no more than `hope`.
    pub fn conclude(&mut self, screened: f64, hope: f64, threshold: f64) -> Option<f64> {
        self.engine.screen_mut().forget();
        if screened >= WALL || screened - hope > threshold {
            return None;
        }
        self.spent.work += self.work.rest * self.moves.len() as u64;
        let rest = self.engine.rest_cost(&self.moves);
        (screened + rest <= threshold && self.commit(rest)).then_some(screened + rest)
    }

    /// The same for a move of many objects that has been supposed, in which the rest may gain anything.
    pub fn conclude_supposed(&mut self, threshold: f64) -> Option<f64> {
        if self.moves.is_empty() {
            return None;
        }
        let may_gain = self.rest_matters() || self.engine.broken_rows() > 0;
        self.conclude(self.engine.screen().supposed_cost(), if may_gain { f64::INFINITY } else { 0.0 }, threshold)
    }

    /// Makes the move in `self.moves`, unless it turns out to spoil something that ranks above the focus.
    pub fn commit(&mut self, rest_cost: f64) -> bool {
        let placement = self.engine.placement();
        self.undo.clear();
        self.undo.extend(self.moves.iter().map(|step| Move { object: step.object, to: placement.place(step.object) }));
        self.spent.work += self.work.apply * self.moves.len() as u64;
        self.engine.apply(&self.moves);
        if (self.is_strict && !self.engine.is_feasible()) || self.passes_a_ceiling() {
            self.engine.apply(&self.undo);
            return false;
        }
        for at in 0..self.moves.len() {
            let (step, back) = (self.moves[at], self.undo[at]);
            self.note_move(step.object);
            if rest_cost > 0.0 {
                self.suspects.add(step.object);
            }
            self.hotspots.update(self.engine.screen(), step.to);
            if self.moves.len() == 1 || self.moves[1].to != back.to {
                self.hotspots.update(self.engine.screen(), back.to);
            }
        }
        self.epoch.iter_mut().for_each(|epoch| epoch.journal.note(&self.moves, rest_cost));
        self.keep_if_best();
        true
    }

    /// Whether a level above the focus is worse than it was.
    pub fn passes_a_ceiling(&mut self) -> bool {
        for at in 0..self.ceilings.len() {
            let (channel, ceiling) = self.ceilings[at];
            let (total, noise) = (self.engine.total(channel), self.noise(channel));
            if total > ceiling {
                return true;
            }
            if total < ceiling - 2.0 * noise && self.engine.is_feasible() {
                // A gain here outranks whatever it does to the levels below.
                for lower in at..self.ceilings.len() {
                    let channel = self.ceilings[lower].0;
                    self.ceilings[lower].1 = self.engine.total(channel) + self.noise(channel);
                }
                break;
            }
        }
        false
    }

    /// Makes moves without asking what they cost. The containers must be surveyed afterwards.
    pub fn force(&mut self, moves: &[Move]) {
        for step in moves {
            if self.engine.placement().place(step.object) == step.to {
                continue;
            }
            self.spent.work += self.work.apply;
            self.engine.apply(std::slice::from_ref(step));
            self.note_move(step.object);
        }
    }

    /// Tells the assignments that are kept that the engine has moved an object.
    #[inline]
    pub fn note_move(&mut self, object: ObjectId) {
        self.best.note_move(object);
        self.epoch.iter_mut().for_each(|epoch| epoch.agreed.note_move(object));
        self.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.note_move(object));
    }

    /// Keeps the present assignment if it is better than the best so far, or as good with fewer moves.
    #[inline]
    pub fn keep_if_best(&mut self) {
        let broken = self.engine.total(Channel::BROKEN);
        let was_feasible = broken - self.engine.change(Channel::BROKEN) < 0.5;
        let order = match (was_feasible, broken < 0.5) {
            (true, false) => Ordering::Greater,
            (false, true) => Ordering::Less,
            (true, true) => self.rank(false, |channel| self.engine.change(channel)),
            (false, false) => self.rank(true, |channel| self.engine.change(channel)),
        };
        if order.then(self.engine.placement().away().len().cmp(&self.away_at_best)) == Ordering::Less {
            self.keep();
        }
    }

    /// Makes the present assignment the best, whatever it is.
    pub fn keep(&mut self) {
        self.best.take(self.engine.placement());
        self.away_at_best = self.engine.placement().away().len();
        self.engine.mark();
    }

    /// Whether these differences by channel are a gain (`Less`), a loss, or only rounding.
    #[inline]
    pub fn rank(&self, with_excess: bool, difference: impl Fn(Channel) -> f64) -> Ordering {
        let levels = self.scales.levels.iter().map(|&level| Channel::level(level));
        let mut channels = with_excess.then_some(Channel::EXCESS).into_iter().chain(levels);
        let first = channels.find(|&channel| difference(channel).abs() > self.scales.of(channel).noise());
        first.map_or(Ordering::Equal, |channel| difference(channel).total_cmp(&0.0))
    }

    /// Which of two states has seen the better assignment (`Less`: this one).
    pub fn compare(&self, other: &Self) -> Ordering {
        let difference = |channel| {
            let difference = self.engine.total_at_mark(channel) - other.engine.total_at_mark(channel);
            if difference.abs() > self.noise(channel) { difference } else { 0.0 }
        };
        let [feasible, is_other_feasible] = [self, other].map(|one| one.engine.total_at_mark(Channel::BROKEN) < 0.5);
        is_other_feasible.cmp(&feasible).then_with(|| self.rank(!feasible, difference))
    }

    /// Goes back to the best assignment.
    pub fn return_to_best(&mut self) {
        self.force(&self.best.way_back(self.engine.placement()));
        self.keep();
    }

    /// Goes to `assignment`, and takes that for the best.
    pub fn adopt(&mut self, assignment: &[ContainerId]) {
        self.go_to(assignment);
        self.keep();
    }

    pub fn go_to(&mut self, assignment: &[ContainerId]) {
        let differs = |step: &Move| self.engine.placement().place(step.object) != step.to;
        let moves = assignment.iter().zip(0..).map(|(&to, object)| Move { object: ObjectId(object), to });
        let moves: Vec<_> = moves.filter(differs).collect();
        self.force(&moves);
    }

    /// Works out everything afresh, so that rounding cannot add up. The state must be at its best.
    pub fn refresh(&mut self) {
        self.engine = Engine::new(self.engine.program().clone(), self.engine.placement().assignment());
        (self.is_fresh, self.work_at_refresh) = (true, self.spent.work);
        self.measure();
    }

    pub fn work_since_refresh(&self) -> u64 {
        self.spent.work - self.work_at_refresh
    }

    pub fn measure(&mut self) {
        self.scales = Scales::sample(&mut self.engine, &self.structure.movable, &mut self.random);
    }
}
