//! The whole search: rounds that grow, on as many walkers as there are threads.

mod coach;
mod team;

use std::sync::Arc;
use std::time::{Duration, Instant};

use coach::Coach;
use team::Team;
use trimtab_backend::{BackendError, Outcome, Proof, Run};
use trimtab_eval::{Channel, Engine};
use trimtab_ir::{Graph, Values};
use trimtab_model::StopReason;

use crate::bound::Bounds;
use crate::budget::Budget;
use crate::dice::Dice;
use crate::enumerate;
use crate::rounds::knob;
use crate::terrain::{Terrain, compile};
use crate::walker::{Focus, Walker};

/// The work of the shortest round, and of that round for each movable object.
const LEAST_WORK: u64 = 200_000;
const WORK_PER_OBJECT: u64 = 200;
/// How many rounds in a row must gain nothing for the search to have converged: with no limit set, and with one.
const STALE_ROUNDS: [u32; 2] = [4, 12];
/// With no limit set, a round that closes less of the gap than this has gained nothing.
const LEAST_GAIN: f64 = 1e-3;

pub(crate) fn solve(graph: &Graph, run: &Run, may_enumerate: bool) -> Result<Outcome, BackendError> {
    let start = run.start(graph);
    if let Some(stop) = run.must_stop(0) {
        return Ok(Outcome::new(start.to_vec(), stop));
    }
    let engine = Engine::new(compile(graph), start);
    let terrain = Arc::new(Terrain::new(&engine));
    let walker = Walker::new(engine, terrain, Dice::new(run.seed, 0));
    if may_enumerate && enumerate::is_within_reach(&walker, run) {
        return Ok(by_enumeration(walker, graph, run));
    }
    let mut search = Search { graph, run, bounds: Bounds::of(graph), team: Team::new(walker, run)?, pace: 1.0 };
    let stop = search.run();
    Ok(search.finish(stop))
}

fn by_enumeration(mut walker: Walker, graph: &Graph, run: &Run) -> Outcome {
    let is_complete = enumerate::visit_all(&mut walker, run);
    let stop = if is_complete { StopReason::Proved } else { run.must_stop(u64::MAX).unwrap_or(StopReason::TimeLimit) };
    let mut outcome = Outcome::new(walker.engine.placement().assignment().to_vec(), stop);
    outcome.evaluations = walker.spent.evaluations;
    let found = Values::new(graph, &outcome.assignment).assess();
    if is_complete && found.feasible == walker.engine.is_feasible() {
        outcome.proof = if found.feasible { Proof::Optimal } else { Proof::Infeasible };
        outcome.bound = if found.feasible { found.objective } else { Vec::new() };
    }
    outcome
}

struct Search<'a> {
    graph: &'a Graph,
    run: &'a Run,
    bounds: Bounds,
    team: Team,
    /// Nanoseconds for each unit of work, as last measured. It is used only where there is a deadline.
    pace: f64,
}

impl Search<'_> {
    fn run(&mut self) -> StopReason {
        let levels = self.team.leader().scales.levels.clone();
        let focuses = [Focus::Repair].into_iter().chain(levels.into_iter().map(Focus::Level));
        let least = LEAST_WORK + WORK_PER_OBJECT * self.team.leader().terrain.movable.len() as u64;
        let mut coaches: Vec<_> = focuses.map(|focus| Coach::new(focus, least, self.run.seed)).collect();
        let most_stale = STALE_ROUNDS[usize::from(!self.run.until_converged)];
        loop {
            if self.open_focuses().is_empty() && self.team.confirm() && self.open_focuses().is_empty() {
                return StopReason::Proved;
            }
            if let Some(stop) = self.must_stop() {
                return stop;
            }
            let open = self.open_focuses();
            let live = coaches.iter_mut().filter(|coach| open.contains(&coach.focus) && coach.stale < most_stale);
            let live: Vec<_> = live.collect();
            let others = live.len().saturating_sub(1);
            // Each focus has its turn, the higher first, so that a short run leaves none untouched.
            let Some(coach) = live.into_iter().min_by_key(|coach| coach.turn()) else { return StopReason::Converged };
            let focus = coach.focus;
            if self.play(coach, others) {
                coaches.iter_mut().filter(|lower| lower.focus > focus).for_each(Coach::unsettle);
            }
        }
    }

    /// What may still be improved, highest first.
    fn open_focuses(&self) -> Vec<Focus> {
        let leader = self.team.leader();
        if !leader.engine.is_feasible() {
            return vec![Focus::Repair];
        }
        let is_open = |level: &&usize| !self.has_met(leader, Focus::Level(**level));
        leader.scales.levels.iter().filter(is_open).map(|&level| Focus::Level(level)).collect()
    }

    fn has_met(&self, walker: &Walker, focus: Focus) -> bool {
        has_met(&self.bounds, walker, focus)
    }

    /// Plays one round, with `others` more focuses waiting for theirs. True if it gained.
    fn play(&mut self, coach: &mut Coach, others: usize) -> bool {
        let (started, focus) = (Instant::now(), coach.focus);
        let before = self.team.leader().engine.total(focus.channel());
        let budget = self.budget(coach.work, others);
        let recipes = coach.recipes(self.team.leader(), self.team.size());
        let bounds = &self.bounds;
        let result =
            self.team.play(&recipes, coach.is_new(), &budget, self.run, |walker| has_met(bounds, walker, focus));
        self.pace = started.elapsed().as_nanos() as f64 / result.work.max(1) as f64;
        let leader = self.team.leader();
        let gain = before - leader.engine.total(focus.channel());
        let gap =
            if let Focus::Level(level) = focus { (before - self.bounds.low(level)).min(before.abs()) } else { before };
        let least = leader.noise(focus.channel()) + if self.run.until_converged { LEAST_GAIN * gap } else { 0.0 };
        if knob("LOG", 0.0) > 0.0 {
            eprintln!(
                "{:8.3}s work {:.1e} pace {:.2} {:?} => {:?} away {} ev {:.2e}",
                started.elapsed().as_secs_f64(),
                result.work as f64,
                self.pace,
                focus,
                leader.engine.total(focus.channel()),
                leader.engine.placement().away().len(),
                self.team.evaluations() as f64
            );
            for (r, g) in recipes.iter().zip(&result.gains) {
                eprintln!(
                    "      heat {:.4} guide {} relax {} squeeze {} gain {:.4e}",
                    r.heat, r.is_guided, r.is_relaxed, r.squeezes, g
                );
            }
        }
        coach.learn(&recipes, &result.gains, gain > least);
        gain > least
    }

    /// The end of the search, which leaves time for tidying.
    fn deadline(&self) -> Option<Instant> {
        let leader = self.team.leader();
        let tidying = leader.engine.placement().away().len() as f64 * leader.tariff.apply as f64;
        self.run.deadline.map(|deadline| {
            let most = deadline.saturating_duration_since(self.team.started) / 25;
            deadline - Duration::from_nanos(tidying as u64).min(most)
        })
    }

    fn must_stop(&self) -> Option<StopReason> {
        let is_late = self.deadline().is_some_and(|deadline| Instant::now() >= deadline);
        self.run.must_stop(self.team.evaluations()).or(is_late.then_some(StopReason::TimeLimit))
    }

    /// The budget of a round that would like `work`. If too little would be left for a longer one, it gets all.
    fn budget(&self, work: u64, others: usize) -> Budget {
        let now = Instant::now();
        let period = self.deadline().map(|deadline| (now, deadline));
        let evaluations = self.run.iterations.map(|all| all - self.team.evaluations());
        let by_time = period.map(|(now, end)| end.saturating_duration_since(now).as_nanos() as f64 / self.pace);
        let by_count = evaluations.map(|left| left as f64 * self.team.work_per_evaluation());
        let left = by_time.into_iter().chain(by_count).fold(f64::INFINITY, f64::min);
        let work = match (left < knob("LAST", 4.0) * work as f64, others) {
            (false, _) => work,
            (true, 0) => (4.0 * left) as u64 + LEAST_WORK,
            (true, _) => (left as u64 / 2).min(work).max(LEAST_WORK / 8),
        };
        Budget { work, evaluations, period, cancel: self.run.cancel.clone() }
    }

    fn finish(mut self, stop: StopReason) -> Outcome {
        let (run, evaluations) = (self.run, self.team.evaluations());
        let is_proved = stop == StopReason::Proved;
        let leader = self.team.leader_mut();
        leader.tidy(|| run.deadline.is_some_and(|deadline| Instant::now() >= deadline));
        let mut outcome = Outcome::new(leader.engine.placement().assignment().to_vec(), stop);
        outcome.evaluations = evaluations;
        if leader.engine.is_feasible() {
            let objective: Vec<_> =
                (0..self.graph.levels()).map(|level| leader.engine.total(Channel::level(level))).collect();
            outcome.bound = self.bounds.proved(&objective);
            outcome.proof = if is_proved { Proof::Optimal } else { Proof::None };
        }
        outcome
    }
}

/// Whether a walker is at a feasible assignment at which the focus has nothing left to gain.
fn has_met(bounds: &Bounds, walker: &Walker, focus: Focus) -> bool {
    walker.engine.is_feasible()
        && match focus {
            Focus::Repair => true,
            Focus::Level(level) => {
                bounds.is_met(level, walker.engine.total(focus.channel()) - walker.drift(focus.channel()))
            }
        }
}
