//! Questions about a fleet that is not quite this one.

use std::path::PathBuf;

use pyo3::prelude::*;
use trimtab::Name;
use trimtab::what_if::{Kind, read_kinds};

use crate::assignment::Assignment;
use crate::failure::fields;
use crate::problem::Problem;
use crate::review::Told;
use crate::search::{Terms, Watched, Watcher, told};
use crate::session::ContainerRow;

#[derive(FromPyObject)]
pub enum Question {
    Lose { lose: String, items: Option<Vec<String>> },
    Grow { grow: String },
    Moves { moves: Vec<usize> },
    BuyFrom { table: PathBuf },
    Buy { kinds: Vec<(ContainerRow, f64, usize)> },
}

/// The answer, and the assignments behind it.
#[pyfunction]
pub fn what_if(
    py: Python<'_>,
    problem: &Problem,
    question: Question,
    #[pyo3(from_py_with = fields)] terms: Terms,
    watcher: Watcher<'_>,
) -> PyResult<Watched<(Told, Vec<Assignment>)>> {
    watcher.run(py, (problem, terms), |Problem { checked, roster, .. }, options| {
        let kinds = match question {
            Question::Lose { lose, items } => {
                let items = items.map(|items| Vec::from_iter(items.iter().map(Name::from)));
                return Ok((told(&checked.what_if_lose(&lose, items.as_deref(), options)?)?, Vec::new()));
            }
            Question::Grow { grow } => {
                let growth = checked.what_if_grow(&grow, options)?;
                return Ok((told(&growth)?, vec![Assignment::new(roster, growth.assignment)]));
            }
            Question::Moves { moves } => {
                let budgets = checked.what_if_moves(&moves, options)?;
                let answer = told(&budgets)?;
                return Ok((
                    answer,
                    budgets.cases.into_iter().map(|it| Assignment::new(roster, it.assignment)).collect(),
                ));
            }
            Question::BuyFrom { table } => read_kinds(table, checked.problem(), &Default::default())?,
            Question::Buy { kinds } => {
                kinds.into_iter().map(|(row, price, most)| Kind::new(row.into(), price).at_most(most)).collect()
            }
        };
        Ok((told(&checked.what_if_buy(&kinds, options)?)?, Vec::new()))
    })
}
