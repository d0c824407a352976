//! From a target to a safe order of moves.

use std::time::Instant;

use trimtab_model::{ContainerId, Invalid, Plan, Solution};
use trimtab_plan::{PlanOptions, Planner, Reachable};

use crate::{Checked, Error, Options, backend};

impl Checked {
    /// Orders the moves to `target`, which holds the container of each object, so that they are safe.
    ///
    /// Moves for which no safe order is found are in [`Plan::blocked`]. The plan has passed [`Self::replay`]. Look at
    /// [`Plan::is_ok`] before you run it.
    pub fn plan(&self, target: &[ContainerId], limits: &PlanOptions) -> Result<Plan, Error> {
        let planner = Planner::new(self.problem(), self.graph(), limits)?;
        planner.check_target(target)?;
        Ok(planner.plan(target)?)
    }

    /// Finds a good assignment among those that can be reached safely, and the plan that reaches it.
    ///
    /// The time limit covers both. The solution is `optimal` only if no assignment is better, reachable or not.
    pub fn solve_and_plan(&self, options: &Options, limits: &PlanOptions) -> Result<(Solution, Plan), Error> {
        let (began, inner) = (Instant::now(), backend::named(options.backend())?);
        let planner = Planner::new(self.problem(), self.graph(), limits)?;
        let reachable = Reachable::new(&planner, &*inner);
        let mut solution = self.solve_since(began, &reachable, options)?;
        let plan = reachable.into_plan(&solution.assignment)?;
        solution.stats.seconds = began.elapsed().as_secs_f64();
        Ok((solution, plan))
    }

    /// Checks a plan's waves, and that any order that heeds its dependencies is safe. Gives the assignment at which it ends.
    ///
    /// The error is the first thing that is not safe, or passes `limits`, with its path in the plan's file. A plan that
    /// is safe may still leave something undone: [`Self::recheck`] tells.
    pub fn replay(&self, plan: &Plan, limits: &PlanOptions) -> Result<Vec<ContainerId>, Invalid> {
        Planner::new(self.problem(), self.graph(), limits)?.replay(plan)
    }

    /// As [`Self::replay`], but gives the plan back with its [`Plan::ending`] worked out afresh for this problem.
    pub fn recheck(&self, mut plan: Plan, limits: &PlanOptions) -> Result<Plan, Invalid> {
        let planner = Planner::new(self.problem(), self.graph(), limits)?;
        plan.ending = Some(planner.ending(&planner.replay(&plan)?));
        Ok(plan)
    }
}
