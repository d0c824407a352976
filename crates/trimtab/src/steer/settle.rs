//! Keeping to an earlier answer, or to the start: each change has a price.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, check_shape};
use trimtab_ir::{Graph, Origin, Term, Values};
use trimtab_model::ContainerId;

use super::count_moves;

/// By default a change must gain this share of what the goals cost for each object, when the objects are shuffled.
const OF_SHUFFLED: f64 = 0.25;
/// By default no change costs more than this share of the charge for a broken row, so that none stands in a repair's way.
const OF_A_CHARGE: f64 = 0.01;
/// The share of the budget for a search from an earlier answer that is no longer feasible. If it stays so, another follows.
const OPENING: f64 = 0.5;

/// A backend that starts from an earlier answer, and keeps to it unless a change gains enough.
pub(super) struct Settling<'a> {
    pub inner: &'a dyn Backend,
    /// By object: where the earlier answer has it, if it says.
    pub previous: Option<&'a [Option<ContainerId>]>,
    pub max_moves: Option<usize>,
    pub price: Price,
}

/// What a change must gain, and at which position of the objective. Without goals, changes only break ties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Price {
    position: Option<usize>,
    pub gain: f64,
}

impl Backend for Settling<'_> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let home = self.home(graph);
        let charged = self.price.charge(&graph.keeping_to(home.clone()));
        let start = match self.max_moves.is_some_and(|most| count_moves(graph, &home) > most) {
            _ if self.previous.is_none() => run.start(graph).clone(),
            true => graph.initial().clone(),
            false => home,
        };
        // What cannot be mended from the earlier answer may be from the start.
        let is_at_risk = !is_feasible(graph, &start) && is_feasible(graph, graph.initial());
        let first = run.stage(0, if is_at_risk { OPENING } else { 1.0 }, graph.levels());
        let mut outcome = self.inner.solve(&charged, &first.with_start(start))?;
        if is_at_risk && check_shape(graph, &outcome.assignment).is_ok() && outcome.proof == Proof::None {
            let (spent, is_mended) = (outcome.evaluations, is_feasible(graph, &outcome.assignment));
            let start = if is_mended { outcome.assignment.into() } else { graph.initial().clone() };
            outcome = self.inner.solve(&charged, &run.stage(spent, 1.0, graph.levels()).with_start(start))?;
            outcome.evaluations += spent;
        }
        // From the level of the charges on, the backend has proved nothing of the problem's own objective.
        let level = self.price.level(graph);
        if level < graph.levels() && outcome.proof == Proof::Optimal {
            outcome.proof = Proof::None;
        }
        outcome.bound.truncate(level);
        Ok(outcome)
    }
}

impl Settling<'_> {
    /// The earlier answer, as far as it goes. A move in progress is past changing.
    fn home(&self, graph: &Graph) -> Arc<[ContainerId]> {
        let Some(previous) = self.previous else { return graph.initial().clone() };
        let starts = graph.start(Origin::Given).iter().zip(graph.initial().iter());
        let home = |((given, &initial), previous): ((&ContainerId, _), &Option<ContainerId>)| {
            previous.filter(|_| *given == initial).unwrap_or(initial)
        };
        starts.zip(previous).map(home).collect()
    }
}

impl Price {
    /// The price at the first position that has goals: `min_gain`, or else the default.
    ///
    /// That is measured on a shuffled assignment, as the goals' own value may be near 0, and says nothing of their scale.
    pub fn of(graph: &Graph, min_gain: Option<f64>) -> Self {
        let is_goal = |term: &&Term| is_goal(graph, term);
        let first = graph
            .terms()
            .iter()
            .filter(is_goal)
            .filter(|term| !graph.is_constant(term.node))
            .map(|it| it.level)
            .filter(|&level| level >= graph.first_position())
            .min();
        let Some(level) = first else { return Self { position: None, gain: 0.0 } };
        let default = || {
            let (goals, charges): (Vec<&Term>, Vec<&Term>) =
                graph.terms().iter().filter(|it| it.level == level).partition(is_goal);
            let (shuffled, charge) = (shuffled(graph), charges.iter().map(|term| term.weight).reduce(f64::max));
            let values = Values::new(graph, &shuffled);
            let above_least = |term: &&Term| {
                let value = term.weight * values.total(term.node);
                (value - graph.lower_bound(term)).min(value.abs())
            };
            let each = goals.iter().map(above_least).sum::<f64>() / graph.objects().max(1) as f64;
            (OF_SHUFFLED * each).min(OF_A_CHARGE * charge.unwrap_or(f64::INFINITY))
        };
        let gain = min_gain.unwrap_or_else(default);
        Self { position: (gain > 0.0).then_some(level - graph.first_position()), gain }
    }

    /// The same, if the caller has not asked for another gain.
    pub fn or(self, min_gain: Option<f64>) -> Self {
        min_gain.map_or(self, |gain| Self { position: (gain > 0.0).then(|| self.position.unwrap_or(0)), gain })
    }

    /// What the goals cost at the position that has the price.
    pub fn goals(self, values: &Values<'_>) -> f64 {
        let graph = values.graph();
        let priced = graph.terms().iter().filter(|term| term.level == self.level(graph) && is_goal(graph, term));
        priced.map(|term| term.weight * values.total(term.node)).sum()
    }

    fn level(self, graph: &Graph) -> usize {
        self.position.map_or(graph.levels(), |position| graph.first_position() + position)
    }

    /// `graph`, with the price on each object that leaves the container that it is kept to.
    pub fn charge(self, graph: &Graph) -> Graph {
        let price = if self.position.is_some() { self.gain } else { 1.0 };
        let prices = graph.initial().iter().map(|&home| if Some(home) == graph.nowhere() { 0.0 } else { price });
        graph.charging_changes(prices.collect(), self.level(graph))
    }
}

/// The objects that have places, with those dealt among them at random.
fn shuffled(graph: &Graph) -> Vec<ContainerId> {
    let is_place = |at: &ContainerId| Some(*at) != graph.nowhere();
    let mut places = Vec::from_iter(graph.initial().iter().copied().filter(is_place));
    places.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    graph.initial().iter().map(|at| if is_place(at) { places.pop().unwrap_or(*at) } else { *at }).collect()
}

fn is_goal(graph: &Graph, term: &Term) -> bool {
    graph.goals().iter().any(|goal| goal.nodes.contains(&term.node))
}

fn is_feasible(graph: &Graph, assignment: &[ContainerId]) -> bool {
    Values::new(graph, assignment).assess().feasible
}
