//! Searching for an assignment that a plan can reach.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use trimtab_backend::{Backend, BackendError, Outcome, Proof, Run, StopReason, check_shape};
use trimtab_ir::{Assessment, Graph, Values};
use trimtab_model::{ContainerId, CutBack, Plan};

use crate::blocked::obstacles;
use crate::narrowing::{Lesson, Narrowing};
use crate::planner::Planner;
use crate::publish::Ids;
use crate::rules::{Rules, steps_between};
use crate::schedule::{Schedule, Scheduler};

/// The most searches after the first.
const STAGES: usize = 10;
/// The share of what is left that a search may take: of the whole problem, of the same to see what blocks its answers,
/// and of a narrowed one.
const FULL_SHARE: f64 = 0.8;
const PROBE_SHARE: f64 = 0.08;
const STAGE_SHARE: f64 = 0.7;
/// A target is far out of reach if more than this many moves are blocked, and more than one in this many.
const FAR: usize = 12;
/// Finding an order takes about as long as this many evaluations of the graph from scratch, and so does publishing it.
const SCORINGS: u32 = 12;

/// A backend whose answer can be reached safely.
///
/// It asks another backend for a target, and plans the way there. If some moves are blocked, it adds what blocked them to
/// the problem, and searches again: from the start, or from as far as it got.
pub struct Reachable<'a> {
    planner: &'a Planner<'a>,
    inner: &'a dyn Backend,
    /// The way to the answer, and the best assignment that was found.
    found: Mutex<Option<(Schedule, Vec<ContainerId>)>>,
}

impl<'a> Reachable<'a> {
    /// Wraps `inner`, for the problem of `planner`.
    pub fn new(planner: &'a Planner<'a>, inner: &'a dyn Backend) -> Self {
        Self { planner, inner, found: Mutex::new(None) }
    }

    /// The plan that reaches this backend's answer, or else a new one to whatever was kept in its place.
    pub fn into_plan(self, kept: &[ContainerId]) -> Result<Plan, BackendError> {
        let (schedule, wanted) = self.found.into_inner().unwrap_or_else(PoisonError::into_inner).unzip();
        let mut plan = match schedule.filter(|schedule| schedule.end == kept) {
            Some(schedule) => self.planner.publish(&schedule, kept, Ids::default())?,
            None => self.planner.plan(kept)?,
        };
        plan.cut_back = wanted.filter(|it| it != kept).map_or(Vec::new(), |it| cut_back(self.planner, kept, &it));
        Ok(plan)
    }

    fn search(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let outcome = self.inner.solve(graph, run)?;
        let failed = |fault| BackendError::Failed(format!("the answer of backend {} {fault}", self.name()));
        check_shape(graph, &outcome.assignment).map_err(failed)?;
        Ok(outcome)
    }
}

/// The goals that are worse where a plan ends than in a better assignment, up to the first position that has any.
fn cut_back(planner: &Planner<'_>, end: &[ContainerId], wanted: &[ContainerId]) -> Vec<CutBack> {
    let [start, end, wanted] = [planner.graph.initial(), end, wanted].map(|it| Values::new(planner.graph, it));
    let of_goal = |(at, goal): (usize, &trimtab_model::Goal)| {
        let mut cut = CutBack::default();
        (cut.goal, [cut.start, cut.reached, cut.wanted]) =
            (goal.name.clone(), [&start, &end, &wanted].map(|it| it.goal(at)));
        (goal.weight * (cut.reached - cut.wanted) > 1e-9 * (goal.weight * cut.wanted).abs())
            .then_some((goal.tuple_pos, cut))
    };
    let worse: Vec<_> = planner.rules.problem.goals().iter().enumerate().filter_map(of_goal).collect();
    let first = worse.iter().map(|cut| cut.0).min().filter(|_| wanted.assess().compare(&end.assess()).is_lt());
    worse.into_iter().filter(|cut| Some(cut.0) == first).map(|cut| cut.1).collect()
}

/// The searches of one call, and the best that they have reached.
struct Stages<'a> {
    reachable: &'a Reachable<'a>,
    graph: &'a Graph,
    run: &'a Run,
    scheduler: Scheduler<'a>,
    /// How long one evaluation from scratch takes.
    scoring: Duration,
    evaluations: u64,
    best: Schedule,
    reached: Assessment,
}

impl Stages<'_> {
    fn rules(&self) -> &Rules {
        &self.reachable.planner.rules
    }

    /// Whether publishing a plan would take all the time that is left.
    fn is_late(&self) -> bool {
        self.run.deadline.is_some_and(|deadline| Instant::now() + self.scoring * SCORINGS >= deadline)
    }

    fn is_over(&self) -> bool {
        self.is_late() || self.run.must_stop(self.evaluations).is_some()
    }

    /// The terms of a search that may take `share` of what is left, and leaves enough time to plan after it.
    fn terms(&self, share: f64) -> Run {
        let (mut terms, now) = (self.run.stage(self.evaluations, share, self.graph.levels()), Instant::now());
        terms.deadline =
            self.run.deadline.map(|end| end.saturating_duration_since(now)).map(|left| {
                now + left.mul_f64(share).min(left.saturating_sub(self.scoring * 3 * SCORINGS).max(left / 4))
            });
        terms
    }

    /// A target that is far out of reach is given up soon, as the time is better spent on finding another.
    fn schedule(&self, base: &Schedule, target: &[ContainerId]) -> Schedule {
        let (is_late, needed) = (|| self.is_late(), steps_between(&base.end, target).count());
        if self.rules().quotas.has_stated_groups() {
            let first = self.scheduler.try_once(base, target, &is_late);
            let left = steps_between(&first.end, target).count();
            if left * FAR > needed.max(FAR * FAR) || (left == 0 && first.moves() == base.moves() + needed) {
                return first;
            }
        }
        self.scheduler.extend(base, target, &is_late)
    }

    /// Searches `graph`, and plans on from `base` towards the answer. Gives that, where the plan ends, and whether it gained.
    fn stage(
        &mut self,
        graph: &Graph,
        terms: &Run,
        base: &Schedule,
    ) -> Result<(Outcome, Schedule, bool), BackendError> {
        let mut outcome = self.reachable.search(graph, terms)?;
        self.evaluations += outcome.evaluations;
        // An object for which the answer has no place stays where it is.
        let places = outcome.assignment.iter_mut().zip(&base.end).filter(|(to, _)| !self.rules().is_container(**to));
        places.for_each(|(to, at)| *to = *at);
        let schedule = self.schedule(base, &outcome.assignment);
        let score = Values::new(self.graph, &schedule.end).assess();
        let is_first = self.best.moves() == 0 && (!self.reached.feasible || schedule.end == outcome.assignment);
        // A long detour is not worth a gain in a later position only, which is often that fewer objects move.
        let leading = |it: &Assessment| (it.feasible, it.objective[..=self.graph.first_position()].to_vec());
        let is_detour = base.moves() > 0 && 10 * schedule.moves() > 11 * base.moves();
        let has_gained =
            score.compare(&self.reached).is_lt() && !(is_detour && leading(&score) == leading(&self.reached));
        if has_gained || (is_first && (!self.reached.feasible || score.compare(&self.reached).is_le())) {
            (self.best, self.reached) = (schedule.clone(), score);
        }
        Ok((outcome, schedule, has_gained))
    }

    /// Searches ever narrower problems, after a plan towards `target` has got only as far as `last`.
    fn narrow(&mut self, mut last: Schedule, mut target: Vec<ContainerId>, enough: Option<&Assessment>) {
        let (mut narrowing, mut has_gained) = (Narrowing::default(), true);
        for _ in 0..STAGES {
            if self.is_over() || enough.is_some_and(|wanted| self.reached.compare(wanted).is_le()) {
                return;
            }
            let lesson = narrowing.learn(self.rules(), &obstacles(self.rules(), &last.end, &target, last.is_cut_short));
            let is_stuck = lesson.is_none() && !has_gained;
            if narrowing.is_empty() || (is_stuck && (last.end == target || !narrowing.tighten(self.rules()))) {
                return;
            }
            let base =
                if lesson == Some(Lesson::StartAgain) { Schedule::empty(self.rules()) } else { self.best.clone() };
            let mut terms = self.terms(STAGE_SHARE).with_start(&base.end[..]);
            terms.until_converged |= lesson != Some(Lesson::StartAgain);
            // What a backend cannot do with the added rows, the schedule so far has still done.
            let Some(near) = narrowing.apply(self.rules(), self.graph, &base.end) else { return };
            let Ok((outcome, schedule, gained)) = self.stage(&near, &terms, &base) else { return };
            // Going on from a new start may gain, even if that is no better than the old.
            (target, last, has_gained) = (outcome.assignment, schedule, gained || lesson == Some(Lesson::StartAgain));
        }
    }

    /// Once the end is known, there may be a shorter way to it.
    fn shorten(&mut self) {
        let direct = self.scheduler.extend(&Schedule::empty(self.rules()), &self.best.end, &|| self.is_late());
        if direct.end == self.best.end && direct.moves() < self.best.moves() {
            self.best = direct;
        }
    }
}

impl Backend for Reachable<'_> {
    fn name(&self) -> &str {
        self.inner.name()
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let (rules, began) = (&self.planner.rules, Instant::now());
        let (nothing, reached) = (Schedule::empty(rules), Values::new(graph, rules.start()).assess());
        let (scoring, scheduler) = (began.elapsed(), Scheduler::new(rules, self.planner.graph));
        let mut stages =
            Stages { reachable: self, graph, run, scheduler, scoring, evaluations: 0, best: nothing.clone(), reached };

        // Under limits that can block, most of the time must not go to an answer that cannot be reached.
        let probes = rules.quotas.has_stated_groups() || !rules.quotas.stuck_objects(rules.start()).is_empty();
        let terms = stages.terms(if probes { PROBE_SHARE } else { FULL_SHARE });
        let (mut outcome, mut last, _) = stages.stage(graph, &terms, &nothing)?;
        let mut is_probe = probes && matches!(outcome.stop, StopReason::TimeLimit | StopReason::Iterations);
        if is_probe && last.end == outcome.assignment && !stages.is_over() {
            let terms = stages.terms(FULL_SHARE).with_start(outcome.assignment);
            ((outcome, last, _), is_probe) = (stages.stage(graph, &terms, &nothing)?, false);
        }
        let wanted = outcome.assignment.clone();
        if last.end == wanted {
            stages.best = last;
        } else {
            let (score, is_cut_short) = (Values::new(graph, &wanted).assess(), last.is_cut_short);
            stages.narrow(last, wanted.clone(), (!is_probe).then_some(&score));
            stages.shorten();
            if outcome.proof == Proof::Optimal && stages.reached.compare(&score) != Ordering::Equal {
                // What was proved best is still a bound on what can be reached.
                (outcome.proof, outcome.bound) = (Proof::None, score.objective.iter().take(1).copied().collect());
            }
            if run.cancel.is_cancelled() {
                outcome.stop = StopReason::Interrupted;
            } else if is_cut_short || stages.is_late() {
                outcome.stop = StopReason::TimeLimit;
            }
        }
        (outcome.assignment, outcome.evaluations) = (stages.best.end.clone(), stages.evaluations);
        *self.found.lock().unwrap_or_else(PoisonError::into_inner) = Some((stages.best, wanted));
        Ok(outcome)
    }
}
