//! Questions about a fleet that is not quite this one. Each answer rests on an assignment that was found, or on a proof.

mod buy;
mod grow;
mod lose;
mod moves;
mod text;

use std::time::Instant;

pub use buy::{Kind, Purchase, read_kinds};
pub use grow::Growth;
pub use lose::{Loss, Losses, Verdict};
pub use moves::{Budget, Budgets, Fullest};
use trimtab_backend::Run;
use trimtab_model::{Constraint, Invalid, Policy, Problem};

use crate::Options;

/// The problem of making every constraint hold that is not `SOFT`, with no goals.
fn strict(problem: &Problem) -> Result<Problem, Invalid> {
    let binding = problem.constraints().iter().filter(|it| it.policy != Policy::Soft);
    problem.with_specs(binding.map(|it| Constraint::policy(it.clone(), Policy::Hard)).collect(), Vec::new())
}

/// The terms of one search, which may take `share` of the time that `whole` has left, or of all its evaluations.
fn part(options: &Options, whole: &Run, share: f64) -> Options {
    let mut options = options.clone().with_until_converged();
    if let Some(end) = whole.deadline {
        options = options.with_time_limit(end.saturating_duration_since(Instant::now()).mul_f64(share.min(1.0)));
    }
    whole
        .iterations
        .into_iter()
        .fold(options, |options, all| options.with_iterations((all as f64 * share.min(1.0)) as u64))
}
