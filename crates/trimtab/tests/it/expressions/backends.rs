//! Backends need nothing more to take a formula.

use trimtab::backend::BackendError;
use trimtab::{Error, Options};

use super::*;
use crate::spec_pages::examples::best_score;

/// Solves random formulas, and counts those that the backend took.
fn finds_the_best(backend: &str) -> usize {
    // Beside a huge constant, what a move changes is lost in rounding.
    let texts = fuzz::formulas(150).into_iter().filter(|text| !text.contains("1e49"));
    let solved = texts.filter(|text| {
        let Ok(checked) = as_goal(formula(text)) else { return false };
        let options = Options::default().with_backend(backend).with_threads(1).with_iterations(20_000);
        let found = match checked.solve(&options) {
            Err(Error::Backend(BackendError::Unsupported(_))) => return false,
            solution => solution.unwrap_or_else(|error| panic!("{text}: {error}")).final_score.objective[0],
        };
        let best = best_score(&checked).unwrap().objective[0];
        assert!(found - best <= 1e-6 * best.abs().max(1.0), "{text}: {found}, but {best} is possible");
        true
    });
    solved.count()
}

#[test]
#[cfg(feature = "local")]
fn local_search_finds_the_best_of_random_formulas() {
    assert!(finds_the_best("local") > 50);
}

#[test]
#[cfg(feature = "microlp")]
fn an_exact_backend_finds_the_best_of_random_formulas() {
    assert!(finds_the_best("microlp") > 50);
}
