//! From a target to a plan that has been checked.

use std::time::Instant;

use rustc_hash::FxHashSet;
use trimtab_backend::{BackendError, check_shape};
use trimtab_ir::{Graph, Policy, Values, score};
use trimtab_model::suggest::quoted;
use trimtab_model::{ContainerId, Ending, Invalid, Plan, Problem};

use crate::options::PlanOptions;
use crate::publish::Ids;
use crate::replay::replay;
use crate::rules::{Rules, steps_between};
use crate::schedule::{Schedule, Scheduler};

/// Makes and checks plans for one problem.
#[derive(Debug)]
pub struct Planner<'a> {
    /// The graph of the whole problem, goals included.
    pub(crate) graph: &'a Graph,
    pub(crate) rules: Rules,
    /// When the search for an order must end.
    deadline: Option<Instant>,
}

impl<'a> Planner<'a> {
    /// `graph` is what `problem` lowers to.
    pub fn new(problem: &Problem, graph: &'a Graph, options: &PlanOptions) -> Result<Self, Invalid> {
        // Checking and writing the plan get the rest.
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit / 4 * 3));
        Ok(Self { graph, rules: Rules::new(problem, options)?, deadline })
    }

    pub(crate) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Refuses what is not an assignment of the problem, or takes an object's place away.
    pub fn check_target(&self, target: &[ContainerId]) -> Result<(), Invalid> {
        check_shape(self.graph, target).map_err(|fault| Invalid::new("", format!("the target {fault}")))?;
        let unplacing = steps_between(self.rules.start(), target).find(|step| !self.rules.is_container(step.to));
        unplacing.map_or(Ok(()), |step| {
            let object = quoted(self.rules.problem.objects().name(step.object.0));
            Err(Invalid::new("", format!("the target has no place for {object}, which has one now")))
        })
    }

    /// A plan that gets as near as it can to a target that has passed [`Self::check_target`].
    pub fn plan(&self, target: &[ContainerId]) -> Result<Plan, BackendError> {
        self.plan_in_stages(|_| None, target)
    }

    /// The same, but it first gets as near as it can to each stop that `next` gives, which is told where objects are.
    /// No wave has moves of two stages.
    pub fn plan_in_stages(
        &self,
        mut next: impl FnMut(&[ContainerId]) -> Option<Vec<ContainerId>>,
        target: &[ContainerId],
    ) -> Result<Plan, BackendError> {
        let (scheduler, mut schedule) = (Scheduler::new(&self.rules, self.graph), Schedule::empty(&self.rules));
        let mut stops = Vec::new();
        while let Some(stop) = next(&schedule.end) {
            schedule = scheduler.extend(&schedule, &stop, &|| self.is_late());
            stops.push(schedule.bundles.count() as u32);
        }
        schedule = scheduler.extend(&schedule, target, &|| self.is_late());
        schedule.stops = stops;
        self.publish(&schedule, target, Ids::default())
    }

    /// Carries out a plan from scratch, and gives where it ends, or else the first thing about it that is not safe.
    pub fn replay(&self, plan: &Plan) -> Result<Vec<ContainerId>, Invalid> {
        replay(&self.rules, &Values::new(&self.rules.graph, self.rules.start()), plan)
    }

    /// What is still broken or unplaced in an assignment of the problem.
    pub fn ending(&self, end: &[ContainerId]) -> Ending {
        let soft = self.graph.constraints().iter().filter(|constraint| constraint.policy == Policy::Soft);
        let soft: FxHashSet<&str> = soft.map(|constraint| constraint.name.as_str()).collect();
        let mut ending = Ending::default();
        ending.violations = score(self.graph, end).violations;
        ending.violations.retain(|row| !soft.contains(row.constraint.as_str()));
        let places = self.rules.problem.objects().iter().zip(end);
        ending.unplaced =
            places.filter(|(_, at)| !self.rules.is_container(**at)).map(|(name, _)| name.into()).collect();
        ending
    }
}
