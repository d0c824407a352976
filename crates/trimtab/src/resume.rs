//! The rest of a plan that has been run in part.

use std::sync::Arc;

use trimtab_ir::{PlaceSizes, Sizes, SparseRows, Values, lower};
use trimtab_model::specs::{AvoidAssignment, AvoidAssignmentsSpec};
use trimtab_model::{Constraint, ContainerId, Goal, Invalid, Name, Plan, Policy, Problem};
use trimtab_plan::{PlanOptions, Planner, Progress};

use crate::{Checked, Error, Options, check};

impl Checked {
    /// Says in [`Plan::resumed`] what has become of each move of `plan`, and plans the rest. This problem must have the
    /// fleet as it is now, with the moves that are still running as moves in progress.
    ///
    /// A move that is not done is tried again, unless its object is in `ruled_out`: that one is never sent there again.
    /// Only if the rest can no longer be reached, or would leave something broken, is there a search. It has the terms of
    /// `options`, and changes as few destinations as it can. The plan's own limits still apply, unless `limits` replace
    /// them.
    pub fn resume(
        &self,
        plan: &Plan,
        ruled_out: &[impl AsRef<str>],
        limits: &PlanOptions,
        options: &Options,
    ) -> Result<Plan, Error> {
        let failed = Vec::from_iter(ruled_out.iter().map(|name| Name::from(name.as_ref())));
        let limits = limits.clone().continuing(plan, self.problem());
        let planner = Planner::new(self.problem(), self.graph(), &limits)?;
        let progress = Progress::new(&planner, plan, &failed)?;
        let banned = (!progress.ruled_out.is_empty()).then(|| with_bans(self.problem(), &progress)).transpose()?;
        let checked = banned.as_ref().unwrap_or(self);
        let planner =
            if banned.is_some() { Planner::new(checked.problem(), checked.graph(), &limits)? } else { planner };

        let mut rest = planner.resume(&progress, &progress.target)?;
        if !rest.is_ok() || !progress.adrift.is_empty() {
            let search = keeping_to(checked.problem(), &progress)?;
            // The plan's own end may be no start that the policies allow.
            let is_allowed = Values::new(search.graph(), &progress.target).assess().feasible;
            let options = options.clone().with_until_converged();
            let options = if is_allowed { options.with_start(&progress.target) } else { options };
            let found = planner.resume(&progress, &search.solve_and_plan(&options, &limits)?.0.assignment)?;
            let score = |plan: &Plan| checked.score(&trimtab_report::end_of(plan, checked.problem(), checked.graph()));
            let [before, after] = [score(&rest)?, score(&found)?].map(|it| (it.unplaced, it.unmended, it.objective));
            let is_broken = rest.ending.as_ref().is_some_and(|it| !it.violations.is_empty() || !it.unplaced.is_empty());
            // What was blocked must not go missing from the plan, unless something has been gained in its place.
            if found.is_complete() && (rest.is_complete() || after < before) || found.is_ok() && is_broken {
                rest = found;
            }
        }
        rest.problem_digest = Some(self.problem().digest());
        Ok(rest)
    }
}

fn with_bans(problem: &Problem, progress: &Progress<'_>) -> Result<Checked, Invalid> {
    let ban = |(object, containers): (&Name, &Vec<Name>)| AvoidAssignment::new(object, containers.iter().cloned());
    let bans =
        AvoidAssignmentsSpec::default().scope(problem.container_name()).assignments(progress.ruled_out.iter().map(ban));
    // An object that has got there after all may stay.
    let bans = Constraint::new(bans.name("ruled out by a failed move")).policy(Policy::Default);
    check(&problem.with_specs([problem.constraints(), &[bans]].concat(), problem.goals().to_vec())?)
}

/// The problem with one more goal, ahead of all others: that the objects end where the plan has them.
fn keeping_to(problem: &Problem, progress: &Progress<'_>) -> Result<Checked, Invalid> {
    let mut prices = vec![1.0; progress.target.len()];
    progress.adrift.iter().for_each(|object| prices[object.index()] = 0.0);
    let places = progress.target.iter().zip(0..).map(|(at, object): (&ContainerId, _)| (object, (at.0, 0.0)));
    let table = Arc::new(PlaceSizes {
        item_of: (0..=problem.containers().len() as u32).take(problem.container_scope().item_of.len()).collect(),
        class_of: None,
        entries: SparseRows::new(prices.len(), places),
        default: Sizes::ByObject(prices.into()),
        floor: None,
    });
    let changes = lower::goal("changes to the plan", move |cx| cx.builder().load(Sizes::ByPlace(table.clone())).expr());
    let (mut constraints, mut goals) = (problem.constraints().to_vec(), problem.goals().to_vec());
    constraints.iter_mut().filter(|it| !it.comes_first()).for_each(|it| it.tuple_pos_if_broken += 1);
    goals.iter_mut().for_each(|goal| goal.tuple_pos += 1);
    goals.push(Goal::new(changes));
    check(&problem.with_specs(constraints, goals)?)
}
