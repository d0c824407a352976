//! What each budget of moves buys.

use std::time::Instant;

use serde::Serialize;
use trimtab_model::{ContainerId, Invalid, Name, Score};

use super::part;
use crate::{Checked, Error, Options};

/// The start, and the best that was found under each budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Budgets {
    /// The start, as a budget of 0.
    pub start: Budget,
    /// From the smallest budget to the largest. None is worse than one before it.
    pub cases: Vec<Budget>,
}

/// The best that was found under one budget.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Budget {
    /// The most objects that may move.
    pub max_moves: usize,
    /// How many do.
    pub moves: usize,
    /// The score of the assignment.
    #[serde(rename = "final")]
    pub final_score: Score,
    /// Its fullest container, if containers have capacities.
    pub fullest: Option<Fullest>,
    /// The assignment.
    #[serde(skip)]
    pub assignment: Vec<ContainerId>,
}

/// The container that uses the greatest share of any of its capacities.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fullest {
    /// What a container is called.
    pub noun: Name,
    /// The container.
    pub container: Name,
    /// The dimension.
    pub dimension: Name,
    /// The share.
    pub share: f64,
}

impl Checked {
    /// Solves the problem under each limit on moves. Each search goes on from the last, and they share the time limit.
    pub fn what_if_moves(&self, budgets: &[usize], options: &Options) -> Result<Budgets, Error> {
        let (whole, budgets) =
            (options.run(Instant::now()), std::collections::BTreeSet::from_iter(budgets.iter().copied()));
        let mut answer = Budgets { start: self.budget(0, self.initial().to_vec())?, cases: Vec::new() };
        for (at, &most) in budgets.iter().enumerate() {
            let left = if whole.deadline.is_some() { budgets.len() - at } else { budgets.len() };
            let terms = part(options, &whole, 1.0 / left as f64).with_max_moves(most);
            let start = &answer.cases.last().unwrap_or(&answer.start).assignment;
            answer.cases.push(self.budget(most, self.solve(&terms.with_start(start))?.assignment)?);
        }
        Ok(answer)
    }

    fn budget(&self, max_moves: usize, assignment: Vec<ContainerId>) -> Result<Budget, Invalid> {
        let (problem, mut fullest) = (self.problem(), None::<Fullest>);
        for gauge in trimtab_report::gauges(problem, &assignment, problem.container_scope(), None)? {
            let rooms = gauge.loads.iter().zip(gauge.capacities.iter().flatten()).zip(problem.containers().iter());
            for ((load, capacity), container) in rooms.filter(|((_, capacity), _)| **capacity > 0.0) {
                if fullest.as_ref().is_none_or(|it| load / capacity > it.share) {
                    let (noun, dimension) = (problem.container_name().into(), gauge.dimension.into());
                    fullest = Some(Fullest { noun, container: container.into(), dimension, share: load / capacity });
                }
            }
        }
        let moves = crate::steer::count_moves(self.graph(), &assignment);
        Ok(Budget { max_moves, moves, final_score: self.score(&assignment)?, fullest, assignment })
    }
}
