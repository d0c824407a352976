//! A round of moves that have room side by side. It is safe after every addition, so those are a safe sequence too.

use trimtab_eval::{Channel, Engine, Move};
use trimtab_ir::Values;
use trimtab_model::{ContainerId, ObjectId};

use crate::bundles::Bundles;
use crate::flight::{Effect, Flight};
use crate::rules::{Rules, Step, steps_between};
use crate::twins::{Departures, twins_of};

/// Why moves cannot join the round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// They pass a limit on what is in flight all by themselves, or are held back.
    Busy,
    /// This gauge would overflow.
    Full(usize),
    /// A row would end the round broken, or a copy would meet its twin.
    Breaks,
}

pub(crate) struct Draft<'r> {
    pub rules: &'r Rules,
    pub flight: Flight<'r>,
    /// Where each object is to end. A move to anywhere else parks it.
    pub target: &'r [ContainerId],
    /// The moves so far.
    pub steps: Vec<Step>,
    /// At the assignment that the round leads to.
    engine: Engine,
    /// All that has been added, in this round and before.
    pub bundles: Bundles,
    demand: Vec<(u32, f64)>,
    departures: Departures<'r>,
    is_moving: Vec<bool>,
    effects: Vec<Effect>,
    moves: Vec<Move>,
    changes: Vec<f64>,
}

impl<'r> Draft<'r> {
    /// Goes on from `bundles`, which lead to `assignment`.
    pub fn new(rules: &'r Rules, bundles: Bundles, assignment: &[ContainerId], target: &'r [ContainerId]) -> Self {
        Self {
            rules,
            flight: Flight::new(rules, &Values::new(&rules.graph, assignment)),
            target,
            steps: Vec::new(),
            engine: Engine::new(rules.program().clone(), assignment),
            bundles,
            demand: Vec::new(),
            departures: Departures::new(&rules.copies, steps_between(assignment, target)),
            is_moving: vec![false; assignment.len()],
            effects: Vec::new(),
            moves: Vec::new(),
            changes: vec![0.0; Channel::count(rules.graph.levels())],
        }
    }

    /// Where the round leaves each object.
    pub fn assignment(&self) -> &[ContainerId] {
        self.engine.placement().assignment()
    }

    pub fn residents(&self, container: ContainerId) -> &[ObjectId] {
        self.engine.placement().residents(container)
    }

    pub fn is_moving(&self, object: ObjectId) -> bool {
        self.is_moving[object.index()]
    }

    /// Whether the next round would find everything as this one did.
    pub fn is_stuck(&self) -> bool {
        self.steps.is_empty()
    }

    /// What `steps` would do to the gauges.
    pub fn effects(&mut self, steps: &[Step]) -> &[Effect] {
        self.flight.effects(steps, self.engine.placement().assignment(), &mut self.effects);
        &self.effects
    }

    /// The same again, for a caller that also reads the gauges.
    pub fn last_effects(&self) -> &[Effect] {
        &self.effects
    }

    /// Whether `steps` can be in flight beside the round.
    pub fn has_room(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.admits(steps)?;
        self.has_room_in_turn(steps)
    }

    /// Whether the limits let `steps` run together.
    pub fn admits(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.rules.quotas.passed_by(steps, &mut self.demand).map_or(Ok(()), |_| Err(Refusal::Busy))
    }

    fn has_room_in_turn(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.effects(steps);
        if let Some((gauge, _)) = self.flight.overflow(&self.effects) {
            return Err(Refusal::Full(gauge));
        }
        if steps.iter().any(|&step| self.meets_twin(step, steps)) { Err(Refusal::Breaks) } else { Ok(()) }
    }

    /// Whether a copy would arrive where its twin has yet to leave, or park where a twin is or will be.
    fn meets_twin(&self, step: Step, beside: &[Step]) -> bool {
        let is_met = |twin: ObjectId| {
            let at = self.assignment()[twin.index()];
            [at, self.target[twin.index()]].contains(&step.to)
                || beside.iter().any(|other| (other.object, other.to) == (twin, step.to))
                // The twin set out while this one was to stay.
                || (self.is_moving(twin) && at == step.from)
        };
        let parks = step.to != self.target[step.object.index()];
        self.departures.ahead_of(step).is_some() || (parks && twins_of(&self.rules.copies, step.object).any(is_met))
    }

    /// Whether no row and no twin would refuse `step` once the round and `parked` have run.
    pub fn would_allow(&mut self, parked: &[Step], step: Step) -> bool {
        let is_in_the_way = |twin: ObjectId| {
            self.assignment()[twin.index()] == step.to
                && self.target[twin.index()] != step.to
                && parked.iter().all(|other| other.object != twin)
        };
        !twins_of(&self.rules.copies, step.object).any(is_in_the_way)
            && self.excess(&[parked, &[step]].concat()).is_none()
    }

    /// How far the rows would be past what is allowed after the round and `steps`, or `None` if none would be.
    pub fn excess(&mut self, steps: &[Step]) -> Option<f64> {
        self.list_moves(steps);
        self.engine.preview(&self.moves, &mut self.changes);
        (self.changes[Channel::BROKEN.index()] > 0.5).then_some(self.changes[Channel::EXCESS.index()])
    }

    /// Whether the round would be safe with `steps`, whose objects are not moving yet. It does not look at the limits.
    pub fn check(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.has_room_in_turn(steps)?;
        self.excess(steps).map_or(Ok(()), |_| Err(Refusal::Breaks))
    }

    /// Adds all of `steps` as one bundle, or none.
    pub fn add(&mut self, steps: &[Step]) -> Result<(), Refusal> {
        self.admits(steps)?;
        self.check(steps)?;
        self.flight.add(&self.effects);
        self.engine.apply(&self.moves);
        for &step in steps {
            self.is_moving[step.object.index()] = true;
            if step.from == self.target[step.object.index()] {
                self.departures.add(step.object, step.from);
            }
        }
        self.steps.extend(steps);
        if !steps.is_empty() {
            self.bundles.push(steps);
        }
        Ok(())
    }

    /// Ends the round, and begins the next.
    pub fn land(&mut self) -> Vec<Step> {
        let steps = std::mem::take(&mut self.steps);
        for &step in &steps {
            self.is_moving[step.object.index()] = false;
            self.departures.remove(step.object, step.from);
        }
        let parked = steps.iter().filter(|step| step.to != self.target[step.object.index()]);
        parked.for_each(|step| self.departures.add(step.object, step.to));
        self.flight.land(&steps);
        steps
    }

    fn list_moves(&mut self, steps: &[Step]) {
        self.moves.clear();
        self.moves.extend(steps.iter().map(|step| Move { object: step.object, to: step.to }));
    }
}
