//! How far a plan has got, and the rest of it.

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_backend::BackendError;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{ContainerId, EarlierMove, Invalid, Map, MoveState, Name, ObjectId, Plan, PlannedMove, Problem};

use crate::planner::Planner;
use crate::publish::Ids;
use crate::rules::{Step, steps_between};
use crate::schedule::{Schedule, Scheduler};

/// What has become of a plan, in a fleet that may have changed.
#[derive(Debug)]
pub struct Progress<'a> {
    plan: &'a Plan,
    /// By move: its state so far, and the move itself if it can still be made.
    moves: Vec<(MoveState, Option<Step>)>,
    /// Where the plan still wants each object.
    pub target: Vec<ContainerId>,
    /// The objects that were to move, but must not or cannot go where the plan has them.
    pub adrift: Vec<ObjectId>,
    /// By object, the containers that it must not be sent to.
    pub ruled_out: Map<Vec<Name>>,
}

impl<'a> Progress<'a> {
    /// The problem of `planner` has the fleet as it is now. The next move of each object in `failed` is ruled out.
    pub fn new(planner: &Planner<'_>, plan: &'a Plan, failed: &[Name]) -> Result<Self, Invalid> {
        let (problem, start) = (&planner.rules.problem, planner.rules.start());
        let moves = vec![(MoveState::Dropped, None); plan.moves().count()];
        let mut progress = Self { plan, moves, target: start.to_vec(), adrift: Vec::new(), ruled_out: Map::new() };
        let (all, mut legs) = (Vec::from_iter(plan.moves()), FxHashMap::<&str, Vec<usize>>::default());
        all.iter().enumerate().for_each(|(at, step)| legs.entry(&step.object).or_default().push(at));
        if let Some(name) = failed.iter().find(|name| !legs.contains_key(name.as_str())) {
            let moved = all.iter().map(|step| step.object.as_str());
            return Err(Invalid::new(
                "",
                format!("among the plan's moves: {}", unknown(problem.object_name(), name, moved)),
            ));
        } else if !all.is_empty() && legs.keys().all(|name| problem.objects().find(name).is_none()) {
            return Err(Invalid::new("", "the problem has none of the objects that the plan moves"));
        }
        let failed: FxHashSet<&str> = failed.iter().map(Name::as_str).collect();
        let mut bans: FxHashMap<&str, Vec<Name>> =
            plan.ruled_out.iter().map(|it| (it.0.as_str(), it.1.clone())).collect();
        for (&name, legs) in &legs {
            let Some(object) = problem.objects().find(name).map(ObjectId) else { continue };
            let ruled_out = progress.follow((problem, start), object, (&all, legs), failed.contains(name))?;
            ruled_out.into_iter().for_each(|container| bans.entry(name).or_default().push(container));
        }
        let mut bans: Vec<_> = bans.into_iter().filter(|ban| problem.objects().find(ban.0).is_some()).collect();
        bans.iter_mut().for_each(|ban| ban.1.retain(|name| problem.containers().find(name).is_some()));
        bans.sort_unstable();
        progress.ruled_out = bans.into_iter().filter(|ban| !ban.1.is_empty()).collect();
        progress.adrift.sort_unstable();
        for blocked in &plan.blocked {
            let ends = problem.objects().find(&blocked.object).zip(problem.containers().find(&blocked.to));
            let ends = ends.filter(|&(object, _)| progress.adrift.binary_search(&ObjectId(object)).is_err());
            ends.into_iter().for_each(|(object, to)| progress.target[object as usize] = ContainerId(to));
        }
        progress.mark_passed_over(&all);
        Ok(progress)
    }

    /// Finds how far one object has got with its `legs`. Gives the container that it is now ruled out of.
    fn follow(
        &mut self,
        (problem, start): (&Problem, &[ContainerId]),
        object: ObjectId,
        (all, legs): (&[&PlannedMove], &[usize]),
        has_failed: bool,
    ) -> Result<Option<Name>, Invalid> {
        let [given, initial] = [&problem.given()[..], start].map(|it| problem.name_of(it[object.index()]));
        let next = legs.iter().position(|&leg| all[leg].from.as_deref() == given);
        let has_arrived = legs.last().is_some_and(|&leg| Some(&*all[leg].to) == given);
        let Some(mut next) = next.or(has_arrived.then_some(legs.len())) else {
            self.moves[legs[0]].0 = MoveState::Failed;
            self.adrift.push(object);
            return Ok(None);
        };
        legs[..next].iter().for_each(|&leg| self.moves[leg].0 = MoveState::Done);
        if given != initial && legs.get(next).is_some_and(|&leg| Some(&*all[leg].to) == initial) {
            (self.moves[legs[next]].0, next) = (MoveState::InFlight, next + 1);
        }
        if has_failed && (next == legs.len() || given != initial) {
            let (name, state) =
                (quoted(&all[legs[0]].object), if given == initial { "has arrived" } else { "is in flight" });
            return Err(Invalid::new("", format!("the problem says that {name} {state}, so its move has not failed")));
        }
        let place = |name: &str| problem.containers().find(name).map(ContainerId);
        let (rest, mut at) = (&legs[next..], start[object.index()]);
        let is_on_its_way = rest.first().is_none_or(|&leg| all[leg].from.as_deref() == initial);
        let is_last_failed = has_failed && rest.len() == 1;
        match rest.last().map(|&leg| place(&all[leg].to)) {
            Some(Some(end)) if is_on_its_way && !is_last_failed => self.target[object.index()] = end,
            Some(_) => self.adrift.push(object),
            None => {}
        }
        for &leg in rest.iter().filter(|_| is_on_its_way && !has_failed) {
            let Some(to) = place(&all[leg].to) else { break };
            self.moves[leg].1 = Some(Step { object, from: std::mem::replace(&mut at, to), to });
        }
        Ok(has_failed.then(|| {
            self.moves[rest[0]].0 = MoveState::Failed;
            all[rest[0]].to.clone()
        }))
    }

    /// A move that others have gone on without has failed. It is tried again.
    fn mark_passed_over(&mut self, all: &[&PlannedMove]) {
        let has_begun = |state| matches!(state, MoveState::Done | MoveState::InFlight);
        let waves = self.plan.waves.iter().enumerate().flat_map(|(at, wave)| wave.moves.iter().map(move |_| at));
        let begun = || all.iter().zip(waves.clone()).zip(&self.moves).filter(|(_, it)| has_begun(it.0)).map(|it| it.0);
        let awaited: FxHashSet<u32> = begun().flat_map(|(step, _)| step.after.iter().flatten().copied()).collect();
        let last_wave = begun().filter(|(step, _)| step.after.is_none()).map(|(_, wave)| wave).max().unwrap_or(0);
        let mut returned = FxHashSet::default();
        for ((step, wave), (state, pending)) in all.iter().zip(waves.clone()).zip(&mut self.moves) {
            let is_passed_over = wave < last_wave || step.id.is_some_and(|id| awaited.contains(&id));
            // An object that was to park and return looks the same before and after.
            let has_returned = pending.is_some_and(|it| it.from == self.target[it.object.index()]);
            if pending.is_some_and(|it| !returned.contains(&it.object)) && is_passed_over {
                *state = if has_returned { MoveState::Done } else { MoveState::Failed };
                returned.extend(pending.take_if(|_| has_returned).map(|it| it.object));
            } else if pending.take_if(|it| returned.contains(&it.object)).is_some() {
                *state = MoveState::Done;
            }
        }
    }

    /// The moves that can still be made and still lead to `target`, in their order, with those of one step together.
    fn bundles(&self, target: &[ContainerId]) -> Vec<Vec<Step>> {
        let (mut bundles, mut of_step) = (Vec::<Vec<Step>>::new(), FxHashMap::default());
        for (planned, step) in self.plan.moves().zip(&self.moves).filter_map(|(planned, it)| Some((planned, it.1?))) {
            if target[step.object.index()] == self.target[step.object.index()]
                && self.adrift.binary_search(&step.object).is_err()
            {
                let at = planned.step.map_or(bundles.len(), |number| *of_step.entry(number).or_insert(bundles.len()));
                bundles.resize(bundles.len().max(at + 1), Vec::new());
                bundles[at].push(step);
            }
        }
        bundles
    }
}

impl Planner<'_> {
    /// A plan to `target` that keeps as much of an earlier one as it can, ids included.
    pub fn resume(&self, progress: &Progress<'_>, target: &[ContainerId]) -> Result<Plan, BackendError> {
        let (scheduler, nothing) = (Scheduler::new(&self.rules, self.graph), Schedule::empty(&self.rules));
        let kept = scheduler.follow(&progress.bundles(target), target);
        let mut schedule = scheduler.extend(&kept, target, &|| self.is_late());
        // Moves that were kept may be in the way of the new ones, or park for the sake of moves that are gone.
        let needed = steps_between(&nothing.end, target).count();
        if schedule.end != target || (schedule.moves() > needed && schedule.moves() > kept.moves()) {
            let afresh = scheduler.extend(&nothing, target, &|| self.is_late());
            let cost = |it: &Schedule| (steps_between(&it.end, target).count(), it.moves());
            schedule = if cost(&afresh) < cost(&schedule) { afresh } else { schedule };
        }
        let earlier = || progress.plan.moves().zip(&progress.moves);
        let all_ids = earlier().map(|it| it.0.id).chain(progress.plan.resumed.iter().map(|it| it.id));
        let pending = Vec::from_iter(earlier().filter_map(|(planned, it)| Some((it.1?, planned.id?))));
        let ids = Ids { earlier: pending.into_iter().rev().collect(), highest: all_ids.flatten().max().unwrap_or(0) };
        let (mut plan, planned) =
            (self.publish(&schedule, target, ids)?, FxHashSet::from_iter(schedule.bundles.steps()));
        let kept: FxHashSet<_> = plan.moves().filter_map(|step| step.id).collect();
        for (step, &(state, pending)) in earlier() {
            let mut told = EarlierMove::default();
            (told.id, told.object, told.from, told.to) =
                (step.id, step.object.clone(), step.from.clone(), step.to.clone());
            let is_kept = |it| step.id.map_or(planned.contains(&it), |id| kept.contains(&id));
            let is_safe = state == MoveState::Dropped && pending.is_some_and(is_kept);
            told.state = if is_safe { MoveState::Safe } else { state };
            plan.resumed.push(told);
        }
        plan.ruled_out = progress.ruled_out.clone();
        Ok(plan)
    }
}
