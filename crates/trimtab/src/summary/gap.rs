//! How much better an answer could be, in the user's own terms where there are any.

use std::fmt;

use trimtab_model::{Goal, Solution, Spec, StopReason};

use super::Summary;
use super::text::{counted, name, number, percent};

/// A search without limits stops by itself within this share of its bound.
const SMALL_GAP: f64 = 5e-3;
/// A bound that is further below says more of itself than of the answer.
const WIDEST_GAP: f64 = 0.5;

/// Each position that has a bound, with how much it could still fall, as an amount and as a share.
fn gaps(solution: &Solution) -> impl Iterator<Item = (usize, f64, f64)> {
    let each = solution.final_score.objective.iter().zip(&solution.bound).enumerate();
    each.map(|(level, (&value, &bound))| {
        let gap = (value - bound).max(0.0);
        (level, gap, if gap > 0.0 { gap / value.abs().max(bound.abs()) } else { 0.0 })
    })
}

pub(super) fn is_small(solution: &Solution) -> bool {
    solution.final_score.feasible
        && solution.bound.len() == solution.final_score.objective.len()
        && gaps(solution).all(|(_, _, share)| share <= SMALL_GAP)
}

impl Summary<'_> {
    /// Says how much is left to gain on the first level that has not met its bound.
    pub(super) fn write_gap(&self, f: &mut fmt::Formatter<'_>, solution: &Solution) -> fmt::Result {
        if solution.stop_reason == StopReason::Proved || !solution.final_score.feasible {
            return Ok(());
        }
        let has_one_level = solution.final_score.objective.len() == 1;
        for (level, gap, share) in gaps(solution).take_while(|&(_, _, share)| share <= WIDEST_GAP) {
            let what = if has_one_level { "The objective".into() } else { format!("Level {level}") };
            if share <= 1e-6 {
                writeln!(f, "{what} is as low as it can be.")?;
                continue;
            }
            let plainly = self.sole_goal(solution, level).and_then(|goal| self.in_own_terms(goal, gap / goal.weight));
            let bound = number(solution.bound[level]);
            return writeln!(
                f,
                "{}{what} cannot fall below {bound}: a gap of {}.",
                plainly.unwrap_or_default(),
                percent(share)
            );
        }
        Ok(())
    }

    /// The goal that is all of a position's value, if there is one.
    fn sole_goal(&self, solution: &Solution, level: usize) -> Option<&Goal> {
        let mut goals = self.problem.goals().iter().filter(|goal| goal.tuple_pos == level && goal.weight != 0.0);
        let goal = goals.next().filter(|goal| goal.weight > 0.0 && goals.next().is_none())?;
        let (own, all) =
            (goal.weight * solution.final_score.goals.get(&goal.name)?, solution.final_score.objective[level]);
        ((own - all).abs() <= 1e-9 * all.abs()).then_some(goal)
    }

    /// A sentence that says what a goal that counts things would gain by falling this far.
    fn in_own_terms(&self, goal: &Goal, gap: f64) -> Option<String> {
        let (count, object) = ((gap + 1e-6) as usize, self.problem.object_name());
        let scope = |scope: &str| name(if scope.is_empty() { self.problem.container_name() } else { scope });
        let is_count = |dimension: &str| dimension.is_empty() || dimension == format!("{object}_count");
        match &goal.spec {
            _ if count == 0 => None,
            Spec::MinimizeContainers(spec) if spec.container_costs.is_empty() => {
                Some(format!("At most {} could be freed. ", counted(count, &format!("more {}", scope(&spec.scope)))))
            }
            Spec::MinimizeMovement(spec) if spec.do_not_normalize && is_count(&spec.dimension) => {
                Some(format!("At most {} could be saved. ", counted(count, "move")))
            }
            _ => None,
        }
    }
}
