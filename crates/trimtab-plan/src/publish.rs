//! From a safe sequence to a plan: dependencies, waves, times, names and reasons.

use rustc_hash::FxHashMap;
use trimtab_backend::BackendError;
use trimtab_ir::Values;
use trimtab_model::{Blocked, ContainerId, Dimension, Name, Plan, PlannedMove, Reason, Timing, Wave};

use crate::blocked::{Cause, obstacles};
use crate::bundles::IN_PROGRESS;
use crate::order::{Timeline, dependencies};
use crate::planner::Planner;
use crate::quotas::carried;
use crate::reasons::{Cause as Why, causes};
use crate::rules::{Step, steps_between};
use crate::schedule::Schedule;

/// The most dimensions in which a plan says what it carries.
const MOST_DIMENSIONS: usize = 4;
/// Up to this many entries in all, each move of a bundle lists all that the bundle waits for. Past it, they share the list.
const MOST_REPEATED: usize = 1000;

/// The ids that moves have had in an earlier plan.
#[derive(Default)]
pub(crate) struct Ids {
    pub earlier: FxHashMap<Step, u32>,
    pub highest: u32,
}

impl Planner<'_> {
    /// It is an error, and the planner's fault, if the plan does not replay.
    pub(crate) fn publish(&self, schedule: &Schedule, target: &[ContainerId], ids: Ids) -> Result<Plan, BackendError> {
        let (rules, mut plan) = (&self.rules, Plan::default());
        let start = Values::new(&rules.graph, rules.start());
        let ((whys, ending), after) = std::thread::scope(|scope| {
            let other = scope.spawn(|| {
                rules.problem.digest();
                (self.reasons(schedule, target), self.ending(&schedule.end))
            });
            let after = dependencies(rules, &start, &schedule.bundles);
            (other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), after)
        });
        let timeline =
            Timeline::new(&rules.quotas, &schedule.bundles, after, self.urgency(schedule, &whys), &schedule.stops);
        self.lay_out(&mut plan, schedule, (timeline, whys), ids);
        (plan.limits, plan.max_per_group) = (rules.options.limits.clone(), rules.quotas.copies_at_once.clone());
        (plan.ending, plan.problem_digest) = (Some(ending), Some(rules.problem.digest()));
        for obstacle in obstacles(rules, &schedule.end, target, schedule.is_cut_short) {
            let (PlannedMove { object, from, to, .. }, mut blocked) = (self.named(obstacle.step), Blocked::default());
            (blocked.object, blocked.from, blocked.to, blocked.row) = (object, from, to, obstacle.row);
            blocked.in_flight = matches!(obstacle.cause, Cause::Limit | Cause::Room);
            plan.blocked.push(blocked);
        }
        match crate::replay::replay(rules, &start, &plan) {
            Ok(end) if end == schedule.end => Ok(plan),
            Ok(_) => Err(BackendError::Failed("the plan failed its own check: it ends in the wrong place".into())),
            Err(fault) => Err(BackendError::Failed(format!("the plan failed its own check: {fault}"))),
        }
    }

    /// By bundle, and by move in it.
    fn reasons(&self, schedule: &Schedule, target: &[ContainerId]) -> Vec<Vec<Why>> {
        let (problem, start) = (&self.rules.problem, self.rules.start());
        let direct: Vec<Step> = steps_between(start, target).collect();
        let (causes, mut legs_left) = (causes(problem, self.graph, start, &direct), FxHashMap::<_, usize>::default());
        schedule.bundles.steps().iter().for_each(|step| *legs_left.entry(step.object).or_default() += 1);
        let mut why = |step: &Step| {
            let legs = legs_left.entry(step.object).and_modify(|legs| *legs -= 1).or_default();
            match direct.binary_search_by_key(&step.object, |step| step.object) {
                _ if !self.rules.is_container(step.from) => (Reason::Place, None),
                _ if *legs > 0 || step.to != target[step.object.index()] => (Reason::Park, None),
                Ok(at) => causes[at].clone(),
                Err(_) => (Reason::Return, None),
            }
        };
        let planned = schedule.bundles.planned().map(|(_, steps)| steps.iter().map(&mut why).collect());
        [Vec::new()].into_iter().chain(planned).collect()
    }

    /// Repairs come first. Then come the containers that are emptied, one after another, and then all else.
    fn urgency(&self, schedule: &Schedule, whys: &[Vec<Why>]) -> Vec<u64> {
        let (quotas, mut links) = (&self.rules.quotas, Vec::new());
        let mut work = vec![0.0; self.rules.graph.containers()];
        // Where time counts the longest must not be left to the end. Otherwise the shortest pays soonest.
        for &step in schedule.bundles.steps() {
            work[step.from.index()] += if quotas.has_rates() { -quotas.seconds(&[step], &mut links) } else { 1.0 };
        }
        let mut is_emptied = vec![true; work.len()];
        schedule.end.iter().for_each(|at| is_emptied[at.index()] = false);
        let mut emptied: Vec<_> = (0..work.len()).filter(|&at| is_emptied[at]).collect();
        emptied.sort_by(|&a, &b| work[a].total_cmp(&work[b]));
        let mut turn = vec![u64::MAX - 1; work.len()];
        emptied.into_iter().zip(1..).for_each(|(at, place)| turn[at] = place);
        let of_move = |(step, why): (&Step, &Why)| match why.0 {
            Reason::Repair | Reason::Place => 0,
            _ if is_emptied[step.from.index()] || why.0 == Reason::Drain => turn[step.from.index()],
            _ => u64::MAX,
        };
        let bundles = schedule.bundles.all().zip(whys);
        bundles.map(|((_, steps), whys)| steps.iter().zip(whys).map(of_move).min().unwrap_or(0)).collect()
    }

    /// Each bundle goes in the first wave that follows all that it waits for.
    fn lay_out(
        &self,
        plan: &mut Plan,
        schedule: &Schedule,
        (mut timeline, whys): (Timeline, Vec<Vec<Why>>),
        mut ids: Ids,
    ) {
        let (bundles, is_timed) = (&schedule.bundles, self.rules.quotas.has_rates());
        wait_for_first_wave(&mut timeline, schedule.stops.first().map_or(bundles.count() as u32, |&stop| stop));
        let (mut wave_of, mut start) = (vec![0; bundles.count()], vec![0.0; bundles.count()]);
        let (mut stage, mut first_wave, mut waves) = (0, 0, 0);
        for bundle in timeline.order.iter().map(|&bundle| bundle as usize) {
            let own = schedule.stops.partition_point(|&stop| stop as usize <= bundle);
            if own > stage {
                (stage, first_wave) = (own, waves);
            }
            wave_of[bundle] = first_wave;
            for other in timeline.after[bundle].iter().map(|&other| other as usize) {
                wave_of[bundle] = wave_of[bundle].max(wave_of[other] + 1);
                start[bundle] = f64::max(start[bundle], start[other] + timeline.seconds[other]);
            }
            waves = waves.max(wave_of[bundle] + usize::from(bundle != IN_PROGRESS as usize));
        }
        let each =
            bundles.planned().flat_map(|(it, steps)| (0..steps.len()).map(move |at| (it as usize, at, steps[at])));
        let mut moves: Vec<_> = each.collect();
        moves.sort_unstable_by_key(|&(bundle, _, step)| (wave_of[bundle], step.object));
        let mut ids_of = vec![Vec::new(); bundles.count()];
        for &(bundle, _, step) in &moves {
            ids_of[bundle].push(ids.earlier.remove(&step).unwrap_or_else(|| {
                ids.highest += 1;
                ids.highest
            }));
        }
        let (dimensions, mut laid_out) = (self.carried_dimensions(), vec![0; bundles.count()]);
        plan.waves = vec![Wave::default(); moves.last().map_or(0, |last| wave_of[last.0] + 1)];
        for (bundle, at, step) in moves {
            let (mut planned, own, turn) = (self.named(step), &ids_of[bundle], laid_out[bundle]);
            let all = timeline.after[bundle].iter().flat_map(|&other| &ids_of[other as usize]).copied();
            let count: usize = timeline.after[bundle].iter().map(|&other| ids_of[other as usize].len()).sum();
            let (first, stride) = if count * own.len() <= MOST_REPEATED { (0, 1) } else { (turn, own.len()) };
            let mut after: Vec<_> = all.skip(first).step_by(stride).collect();
            after.sort_unstable();
            (planned.id, planned.after, planned.step) = (Some(own[turn]), Some(after), (own.len() > 1).then(|| own[0]));
            planned.after_in_progress = timeline.after[bundle].contains(&IN_PROGRESS);
            (planned.reason, planned.spec) = whys[bundle][at].clone();
            [planned.start, planned.seconds] =
                [start[bundle], timeline.seconds[bundle]].map(|it| is_timed.then_some(it));
            let wave = &mut plan.waves[wave_of[bundle]];
            for (name, sizes) in &dimensions {
                wave.carried.insert(*name, wave.carried.get(name).unwrap_or(&0.0) + carried(sizes, step));
            }
            wave.moves.push(planned);
            laid_out[bundle] += 1;
        }
        plan.units =
            dimensions.iter().filter_map(|&(name, _)| Some((name, self.rules.problem.measure(name)?))).collect();
        plan.timing = is_timed.then(|| {
            let mut timing = Timing::default();
            timing.seconds =
                start.iter().zip(&timeline.seconds).map(|(start, takes)| start + takes).fold(0.0, f64::max);
            timing.least_seconds = timeline.least.0.min(timing.seconds);
            timing.bottleneck = timeline.least.1.map(|quota| self.rules.quotas.subject(quota));
            timing
        });
    }

    /// The dimensions in which objects have sizes of their own: those of the limits first, and then those in bytes.
    fn carried_dimensions(&self) -> Vec<(&str, &Dimension)> {
        let problem = &self.rules.problem;
        let mut all: Vec<_> = problem.dimension_names().filter_map(|it| Some((it, problem.dimension(it)?))).collect();
        all.retain(|it| !matches!(it.1, Dimension::Count | Dimension::CapacityOnly | Dimension::Routing(_)));
        all.sort_by_key(|&(name, _)| {
            let is_limited = self.rules.quotas.dimensions().any(|limited| limited == name);
            (!is_limited, !problem.measure(name).is_some_and(|measure| measure.unit().is_size()))
        });
        all.truncate(MOST_DIMENSIONS);
        all
    }

    fn named(&self, step: Step) -> PlannedMove {
        let problem = &self.rules.problem;
        let from = problem.name_of(step.from).map(Name::from);
        PlannedMove::new(problem.objects().name(step.object.0), from, problem.containers().name(step.to.0))
    }
}

/// A reader that knows only `after` takes moves in progress to run with its first moves. So a bundle that waits for
/// nothing else also waits for the shortest of those.
fn wait_for_first_wave(timeline: &mut Timeline, first_stop: u32) {
    let roots = (1..first_stop).filter(|&bundle| timeline.after[bundle as usize].is_empty());
    let shortest = roots.min_by(|&a, &b| timeline.seconds[a as usize].total_cmp(&timeline.seconds[b as usize]));
    let Some(shortest) = shortest else { return };
    timeline.after.iter_mut().filter(|after| **after == [IN_PROGRESS]).for_each(|after| after.push(shortest));
    timeline.order.sort_by_key(|&bundle| bundle != shortest);
}
